//! Draws what egui has laid out. egui-wgpu's general shader costs a software rasteriser more than a refresh.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};

use super::gpu;
use super::pipelines::{BLEND, build};
use super::textures::Textures;

const ATTRIBUTES: [wgpu::VertexAttribute; 3] = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];

pub struct Meshes {
    textures: Textures,
    pipeline: wgpu::RenderPipeline,
    images: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    vertices: gpu::GrowingBuffer,
    indices: gpu::GrowingBuffer,
    draws: Vec<Draw>,
}

struct Draw {
    /// Left, top, right and bottom, in pixels.
    clip: [u32; 4],
    image: wgpu::BindGroup,
    indices: Range<u32>,
}

impl Meshes {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let textures = Textures::new(device);
        let shader = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/meshes.wgsl"));
        Self {
            pipeline: build::<Vertex>(device, &textures.layout, (&shader, "mesh"), &ATTRIBUTES, format, BLEND),
            textures,
            images: HashMap::new(),
            vertices: gpu::GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX),
            indices: gpu::GrowingBuffer::new(device, wgpu::BufferUsages::INDEX),
            draws: Vec::new(),
        }
    }

    pub fn upload(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        mut changes: TexturesDelta,
        primitives: &[ClippedPrimitive],
        size: [u32; 2],
        pixels_per_point: f32,
    ) {
        for (id, deltas) in changes.set.drain() {
            deltas.iter().for_each(|delta| self.update_image(device, queue, id, delta));
        }
        let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::<u32>::new());
        let points = size.map(|side| f64::from(side as f32 / pixels_per_point));
        self.draws.clear();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some((_, image)) = self.images.get(&mesh.texture_id) else { continue };
            let (first_vertex, first_index) = (vertices.len() as u32, indices.len() as u32);
            let place = |pos: egui::Pos2| gpu::to_clip_space([pos.x.into(), pos.y.into()], points).into();
            vertices.extend(mesh.vertices.iter().map(|vertex| Vertex { pos: place(vertex.pos), ..*vertex }));
            // WebGL2 has no base vertex.
            indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            let edges = [clip_rect.min.x, clip_rect.min.y, clip_rect.max.x, clip_rect.max.y];
            let clip =
                std::array::from_fn(|edge| ((edges[edge] * pixels_per_point).round() as u32).min(size[edge % 2]));
            self.draws.push(Draw { clip, image: image.clone(), indices: first_index..indices.len() as u32 });
        }
        self.vertices.write(device, queue, bytemuck::cast_slice(&vertices));
        self.indices.write(device, queue, bytemuck::cast_slice(&indices));
        changes.free.drain().for_each(|id| drop(self.images.remove(&id)));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice());
        pass.set_index_buffer(self.indices.slice(), wgpu::IndexFormat::Uint32);
        for &Draw { clip: [left, top, right, bottom], ref image, ref indices } in &self.draws {
            if left < right && top < bottom {
                pass.set_scissor_rect(left, top, right - left, bottom - top);
                pass.set_bind_group(0, image, &[]);
                pass.draw_indexed(indices.clone(), 0, 0..1);
            }
        }
    }

    fn update_image(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let size = image.resolution().map(|side| side as u32);
        if delta.pos.is_none() {
            self.images.insert(id, self.textures.create(device, size));
        }
        if let Some((texture, _)) = self.images.get(&id) {
            let corner = delta.pos.unwrap_or_default().map(|texel| texel as u32);
            Textures::write(queue, texture, corner, size, bytemuck::cast_slice(image.pixels()));
        }
    }
}
