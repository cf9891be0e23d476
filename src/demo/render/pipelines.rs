//! The shaders in shaders/, and the vertices that they take.

use bytemuck::{Pod, Zeroable};

use super::gpu;
use super::lens::Lens;
use super::textures::Textures;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SpriteVertex {
    pub position: [f32; 2],
    pub texel: [f32; 2],
    pub limits: [f32; 4],
    pub tint: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ScrollVertex {
    pub position: [f32; 2],
    pub texel: [f32; 2],
    pub zoom: f32,
}

const SPRITE_ATTRIBUTES: [wgpu::VertexAttribute; 4] =
    wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4, 3 => Float32x4];
const SCROLL_ATTRIBUTES: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32];
pub const BLEND: Option<wgpu::BlendState> = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);

/// The entry points of scroll.wgsl. All are the same box filter; they differ in the work that they can skip.
#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    OpaqueSideways,
    Opaque,
    TranslucentSideways,
    Translucent,
    Shrunk,
}

impl Filter {
    pub fn choose(lens: &Lens, opaque: bool) -> Self {
        match opaque {
            _ if lens.zoom < 1.0 => Self::Shrunk,
            true if lens.rows_align() => Self::OpaqueSideways,
            true => Self::Opaque,
            false if lens.rows_align() => Self::TranslucentSideways,
            false => Self::Translucent,
        }
    }
}

pub struct Pipelines {
    pub sprites: wgpu::RenderPipeline,
    pub textures: Textures,
    scroll_shader: wgpu::ShaderModule,
    target_format: wgpu::TextureFormat,
    scroll: [Option<wgpu::RenderPipeline>; 5],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target_format: wgpu::TextureFormat) -> Self {
        let textures = Textures::new(device);
        let sprite_shader = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/sprites.wgsl"));
        let mut pipelines = Self {
            sprites: build::<SpriteVertex>(
                device,
                &textures.layout,
                (&sprite_shader, "sprite"),
                &SPRITE_ATTRIBUTES,
                gpu::ART_FORMAT,
                BLEND,
            ),
            scroll_shader: device.create_shader_module(wgpu::include_wgsl!("../../../shaders/scroll.wgsl")),
            textures,
            target_format,
            scroll: Default::default(),
        };
        // These are first needed in mid-run, when the camera leaves its row, and should not cost a frame then.
        for filter in [Filter::Opaque, Filter::Translucent] {
            pipelines.scroll(device, filter);
        }
        pipelines
    }

    pub fn scroll(&mut self, device: &wgpu::Device, filter: Filter) -> &wgpu::RenderPipeline {
        self.scroll[filter as usize].get_or_insert_with(|| {
            let (entry, blend) = match filter {
                Filter::OpaqueSideways => ("opaque_sideways", None),
                Filter::Opaque => ("opaque", None),
                Filter::TranslucentSideways => ("translucent_sideways", BLEND),
                Filter::Translucent => ("translucent", BLEND),
                Filter::Shrunk => ("shrunk", BLEND),
            };
            build::<ScrollVertex>(
                device,
                &self.textures.layout,
                (&self.scroll_shader, entry),
                &SCROLL_ATTRIBUTES,
                self.target_format,
                blend,
            )
        })
    }
}

pub fn build<Vertex>(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    (module, fragment): (&wgpu::ShaderModule, &str),
    attributes: &[wgpu::VertexAttribute],
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
) -> wgpu::RenderPipeline {
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
