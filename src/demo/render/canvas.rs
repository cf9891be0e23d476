//! A part of one plane, painted at the art's resolution.

use std::{mem, ops::Range, sync::Once, time::Duration};

use wgpu::util::DeviceExt;

use super::atlas::{Atlas, Piece};
use super::gpu;
use super::lens::Lens;
use super::pipelines::{Pipelines, SpriteVertex};
use crate::demo::map::{Colour, Map, Painting, Parallelogram, Point, Quad, Rect};

/// The most texels that a pane shows each way. With its margins a canvas is then at most 1024, where `f32` still
/// resolves a ten-thousandth of a texel.
const PANE_TEXELS: f64 = 896.0;
/// Texels around a pane, both sides together, that let the camera move before the canvas must be painted again.
/// Travel is mostly sideways, and lanes are low.
const MARGINS: Point = [128.0, 24.0];
/// The most by which a canvas is laid ahead of a moving camera. What remains behind allows for a step back.
const LEAD: Point = [56.0, 6.0];
/// Texels around a pane that the filter may read.
const APRON: f64 = 2.0;
/// The vertices of 65,536 tiles, 19 MB. Beyond these the GPU must catch up, so that memory does not follow the tiles.
const BATCH_VERTICES: usize = 6 << 16;

pub struct Canvas {
    pub texture: wgpu::BindGroup,
    /// All that is not transparent lies within these of its texels. A sky of a few clouds then costs few pixels.
    pub inked: Rect,
    view: wgpu::TextureView,
    plane: usize,
    /// What it shows, in whole texels of the plane, and for how long that is true.
    region: Rect,
    lasts: Range<Duration>,
}

impl Canvas {
    /// Turns a lens on the plane into one on this canvas. Only here do the camera's large coordinates cancel.
    pub fn lens(&self, on_plane: &Lens) -> Lens {
        Lens { texel: [0, 1].map(|axis| on_plane.texel[axis] - self.region.min[axis]), ..*on_plane }
    }
}

/// The most pixels that one canvas can fill, each way.
pub fn pane_side(zoom: f64) -> f64 {
    (PANE_TEXELS * zoom).floor()
}

/// All that it takes to paint a canvas.
pub struct Studio<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub map: &'a Map,
    pub atlas: &'a Atlas,
    pub pipelines: &'a Pipelines,
    /// Under the backmost plane, premultiplied.
    pub ground: Colour,
    /// The vertices that `encoder` keeps alive.
    pub unsubmitted: usize,
}

impl Studio<'_> {
    /// A canvas for `pixels` of the window: `old` as it is, `old` painted again, or a new one.
    pub fn canvas(&mut self, old: Option<Canvas>, plane: usize, pixels: Rect, lens: &Lens, time: Duration) -> Canvas {
        let needed = Rect {
            min: lens.texel_at(pixels.min).map(|texel| texel - APRON),
            max: lens.texel_at(pixels.max).map(|texel| texel + APRON),
        };
        let size = [0, 1].map(|axis| (pixels.size()[axis] / lens.zoom).ceil() + MARGINS[axis]);
        let centre = [0, 1].map(|axis| {
            let travelled = old.as_ref().map_or(0.0, |old| needed.centre()[axis] - old.region.centre()[axis]);
            needed.centre()[axis] + travelled.max(-LEAD[axis]).min(LEAD[axis])
        });
        let (view, texture) = match old {
            Some(old) if old.plane == plane && old.region.contains(&needed) && old.lasts.contains(&time) => return old,
            Some(old) if old.region.size() == size => (old.view, old.texture),
            _ => {
                let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
                let view =
                    gpu::texture(self.device, size.map(|side| side as u32), usage).create_view(&Default::default());
                let texture = self.pipelines.textures.bind(self.device, &view);
                (view, texture)
            }
        };
        let region = Rect::new([0, 1].map(|axis| (centre[axis] - size[axis] / 2.0).round()), size);
        let (painting, inked) = self.paint(&view, plane, region, time);
        if !painting.complete {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| log::warn!("the map has too many tiles in view, and some are left out"));
        }
        Canvas { texture, inked, view, plane, region, lasts: painting.lasts }
    }

    /// Also gives the texels that were inked.
    fn paint(&mut self, view: &wgpu::TextureView, plane: usize, region: Rect, time: Duration) -> (Painting, Rect) {
        let Self { map, atlas, .. } = *self;
        let ground = if plane == 0 { self.ground } else { [0.0; 4] };
        let mut inked = (ground[3] > 0.0).then(|| Rect::new([0.0; 2], region.size()));
        let mut clear_to = Some(ground);
        let mut mesh = Mesh { size: region.size(), vertices: Vec::new(), runs: Vec::new() };
        let painting = map.paint(plane, region, time, &mut |quad| {
            inked = Some(quad.placement.bounds().joined_to(inked));
            for piece in &atlas.pieces[quad.sprite] {
                mesh.add(&quad, piece, map.sprites()[quad.sprite].size);
            }
            if self.unsubmitted + mesh.vertices.len() >= BATCH_VERTICES {
                self.draw(view, clear_to.take(), &mut mesh);
                self.catch_up();
            }
        });
        self.draw(view, clear_to, &mut mesh);
        let Rect { min, max } = inked.unwrap_or(Rect::new([0.0; 2], [0.0; 2]));
        (painting, Rect { min: min.map(f64::floor), max: max.map(f64::ceil) })
    }

    fn catch_up(&mut self) {
        let full = mem::replace(self.encoder, self.device.create_command_encoder(&Default::default()));
        self.queue.submit([full.finish()]);
        // A browser cannot wait, and a lost device is reported by the frame that follows.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.unsubmitted = 0;
    }

    /// Leaves `mesh` empty.
    fn draw(&mut self, view: &wgpu::TextureView, clear_to: Option<Colour>, mesh: &mut Mesh) {
        let mut pass = gpu::pass(self.encoder, "canvas", view, clear_to);
        if mesh.vertices.is_empty() {
            return;
        }
        let vertices = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("sprites"),
            contents: bytemuck::cast_slice(&mesh.vertices),
            usage: wgpu::BufferUsages::VERTEX,
        });
        pass.set_pipeline(&self.pipelines.sprites);
        pass.set_vertex_buffer(0, vertices.slice(..));
        for (page, vertices) in mesh.runs.drain(..) {
            pass.set_bind_group(0, &self.atlas.pages[page], &[]);
            pass.draw(vertices, 0..1);
        }
        self.unsubmitted += mesh.vertices.len();
        mesh.vertices.clear();
    }
}

/// A corner of a polygon: where it is on the canvas, and where in the atlas.
type Corner = [Point; 2];

struct Mesh {
    size: Point,
    vertices: Vec<SpriteVertex>,
    /// Runs of vertices that use one page of the atlas.
    runs: Vec<(usize, Range<u32>)>,
}

impl Mesh {
    fn add(&mut self, quad: &Quad, piece: &Piece, sprite_size: [u32; 2]) {
        let start = self.vertices.len();
        let source = Parallelogram::upright(piece.on_page.map(f64::from), piece.size.map(f64::from));
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|corner: [u32; 2]| {
            let share =
                [0, 1].map(|i| f64::from(piece.in_sprite[i] + corner[i] * piece.size[i]) / f64::from(sprite_size[i]));
            [quad.placement.at(share), source.at(corner.map(f64::from))]
        });
        let clipped;
        let polygon: &[Corner] = if quad.clip.contains(&quad.placement.bounds()) {
            &corners
        } else {
            clipped = clip(&corners, &quad.clip);
            &clipped
        };

        let Rect { min, max } = source.bounds();
        let limits = [min[0], min[1], max[0] - 1.0, max[1] - 1.0].map(|limit| limit as f32);
        let fan = polygon.windows(2).skip(1).flat_map(|edge| [polygon[0], edge[0], edge[1]]);
        self.vertices.extend(fan.map(|[position, texel]| SpriteVertex {
            position: gpu::to_clip_space(position, self.size),
            texel: texel.map(|texel| texel as f32),
            limits,
            tint: quad.tint,
        }));
        let end = self.vertices.len() as u32;
        match self.runs.last_mut() {
            Some((page, run)) if *page == piece.page => run.end = end,
            _ => self.runs.push((piece.page, start as u32..end)),
        }
    }
}

/// The part of a convex polygon that is inside `rect`, by Sutherland and Hodgman's method.
fn clip(polygon: &[Corner], rect: &Rect) -> Vec<Corner> {
    let sides = [0, 1].into_iter().flat_map(|axis| [(axis, rect.min[axis], 1.0), (axis, rect.max[axis], -1.0)]);
    sides.fold(polygon.to_vec(), |polygon, (axis, edge, inwards)| {
        let depth = |corner: &Corner| (corner[0][axis] - edge) * inwards;
        let mut kept = Vec::new();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if depth(from) >= 0.0 {
                kept.push(*from);
            }
            if depth(from) * depth(to) < 0.0 {
                let share = depth(from) / (depth(from) - depth(to));
                kept.push([0, 1].map(|space| [0, 1].map(|i| from[space][i] + (to[space][i] - from[space][i]) * share)));
            }
        }
        kept
    })
}
