//! Draws views of a map into a target, from its canvases.

use std::{ops::RangeInclusive, time::Duration};

use anyhow::Result;

use super::atlas::Atlas;
use super::canvas::{self, Canvas, Studio};
use super::gpu;
use super::lens::Lens;
use super::pipelines::{Filter, Pipelines, ScrollVertex};
use super::walker::{self, Walker};
use crate::demo::map::{Colour, Map, Rect};

/// Window pixels to a map pixel. A [`View`]'s zoom is held to this range.
pub const ZOOM: RangeInclusive<f64> = 0.25..=256.0;
/// Behind a map that sets no colour, and around the views.
const BACKDROP: Colour = [0.125, 0.125, 0.16, 1.0];

/// One lane's look at the map.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Left, top, width and height in window pixels.
    pub viewport: [u32; 4],
    /// The point of the map in the middle of the viewport, or half a pixel up or left of it where a side is odd.
    pub centre: [f64; 2],
    pub zoom: f64,
    /// Runs the animated tiles.
    pub time: Duration,
    /// Move by whole window pixels only.
    pub snap_pixels: bool,
    pub walker: Option<Walker>,
}

impl View {
    pub(super) fn held_zoom(&self) -> f64 {
        self.zoom.max(*ZOOM.start()).min(*ZOOM.end())
    }
}

/// A rectangle of the window, filled from one texture.
struct Pane {
    pixels: Rect,
    lens: Lens,
    filter: Filter,
    texture: wgpu::BindGroup,
}

pub struct Renderer {
    map: Map,
    backdrop: Colour,
    pipelines: Pipelines,
    atlas: Atlas,
    walker_sheet: wgpu::BindGroup,
    /// In the order in which a frame uses them.
    canvases: Vec<Canvas>,
    vertices: gpu::GrowingBuffer,
}

impl Renderer {
    /// `target_format` must not be an sRGB format: the shaders encode for themselves.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        target_format: wgpu::TextureFormat,
        map: &Map,
    ) -> Result<Self> {
        anyhow::ensure!(!target_format.is_srgb(), "cannot draw to {target_format:?}, which would encode sRGB twice");
        let pipelines = Pipelines::new(device, target_format);
        Ok(Self {
            atlas: Atlas::new(map, |page| pipelines.textures.upload(device, queue, page)),
            walker_sheet: pipelines.textures.upload(device, queue, &walker::sheet()?),
            map: map.clone(),
            backdrop: BACKDROP,
            pipelines,
            canvases: Vec::new(),
            vertices: gpu::GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX),
        })
    }

    /// Leaves the target transparent where the map is.
    pub fn without_backdrop(self) -> Self {
        Self { backdrop: [0.0; 4], canvases: Vec::new(), ..self }
    }

    /// Fills the whole target, and gives back the open pass: add an overlay's draws to it, or just drop it.
    ///
    /// Submit `encoder` before the next call, which relies on what this one painted. Where there is very much to
    /// paint, this call submits what `encoder` holds so far.
    pub fn draw(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        target_size: [u32; 2],
        views: &[View],
    ) -> wgpu::RenderPass<'static> {
        self.draw_part(device, queue, encoder, target, Rect::new([0.0; 2], target_size.map(f64::from)), views)
    }

    /// Like [`Self::draw`], for a target that holds only the pixels `window` of what the views cover.
    pub(super) fn draw_part(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        window: Rect,
        views: &[View],
    ) -> wgpu::RenderPass<'static> {
        let panes = self.lay_out(device, queue, encoder, window, views);
        let vertices: Vec<_> = panes.iter().flat_map(|pane| pane.vertices(&window)).collect();

        let mut pass = gpu::pass(encoder, "scroll", target, Some(self.backdrop)).forget_lifetime();
        self.vertices.write(device, queue, bytemuck::cast_slice(&vertices));
        pass.set_vertex_buffer(0, self.vertices.slice());
        let mut first = 0;
        for alike in panes.chunk_by(|a, b| a.filter == b.filter && a.texture == b.texture) {
            let end = first + (alike.len() * gpu::QUAD.len()) as u32;
            pass.set_pipeline(self.pipelines.scroll(device, alike[0].filter));
            pass.set_bind_group(0, &alike[0].texture, &[]);
            pass.draw(first..end, 0..1);
            first = end;
        }
        pass
    }

    /// Brings the canvases up to date, and says where they go, back to front.
    fn lay_out(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        window: Rect,
        views: &[View],
    ) -> Vec<Pane> {
        let ground = over(self.map.background().unwrap_or_default(), self.backdrop);
        let mut studio = Studio {
            device,
            queue,
            encoder,
            map: &self.map,
            atlas: &self.atlas,
            pipelines: &self.pipelines,
            ground,
            unsubmitted: 0,
        };
        let mut old_canvases = std::mem::take(&mut self.canvases).into_iter();
        let (mut panes, mut walkers) = (Vec::new(), Vec::new());
        for view in views {
            let [left, top, width, height] = view.viewport.map(f64::from);
            let pixels = Rect::new([left, top], [width, height]).intersection(&window);
            let middle = [left + (width / 2.0).floor(), top + (height / 2.0).floor()];
            let zoom = view.held_zoom();
            let snap = |texels: f64| if view.snap_pixels { (texels * zoom).round() / zoom } else { texels };

            for plane in 0..self.map.plane_count() {
                let lens = Lens { pixel: middle, texel: self.map.plane_centre(plane, view.centre).map(snap), zoom };
                let filter = Filter::choose(&lens, plane == 0 && ground[3] == 1.0);
                for pixels in pixels.split(canvas::pane_side(zoom)) {
                    let canvas = studio.canvas(old_canvases.next(), plane, pixels, &lens, view.time);
                    let lens = canvas.lens(&lens);
                    let pixels = lens.pixels_touched(&canvas.inked).intersection(&pixels);
                    panes.push(Pane { pixels, lens, filter, texture: canvas.texture.clone() });
                    self.canvases.push(canvas);
                }
            }
            if let Some(walker) = &view.walker {
                let spot = [0, 1].map(|axis| middle[axis] + snap(walker.position[axis] - view.centre[axis]) * zoom);
                let (covered, lens) = walker.place(spot, zoom);
                let (pixels, filter) = (covered.intersection(&pixels), Filter::choose(&lens, false));
                walkers.push(Pane { pixels, lens, filter, texture: self.walker_sheet.clone() });
            }
        }
        // Views do not overlap, so the walkers can come last and share one draw.
        panes.append(&mut walkers);
        panes.retain(|pane| !pane.pixels.is_empty());
        panes
    }
}

impl Pane {
    fn vertices(&self, window: &Rect) -> [ScrollVertex; 6] {
        gpu::QUAD.map(|corner| {
            let pixel = [0, 1].map(|axis| [self.pixels.min, self.pixels.max][corner[axis]][axis]);
            let texel = self.lens.texel_at(pixel).map(|texel| texel as f32);
            let on_target = [0, 1].map(|axis| pixel[axis] - window.min[axis]);
            ScrollVertex { position: gpu::to_clip_space(on_target, window.size()), texel, zoom: self.lens.zoom as f32 }
        })
    }
}

/// A straight colour over a premultiplied one.
fn over(top: Colour, under: Colour) -> Colour {
    let opaque = [top[0], top[1], top[2], 1.0];
    [0, 1, 2, 3].map(|channel| under[channel] + (opaque[channel] - under[channel]) * top[3])
}
