//! The device, and the few shapes of wgpu call that the renderer repeats.

use anyhow::{Context, Result};

use crate::GpuTimer;
use crate::demo::map::{Colour, Point};

/// The format of the atlas and the canvases. It is not sRGB, so that blending matches Tiled's.
pub const ART_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The corners of the unit square, as two triangles.
pub const QUAD: [[usize; 2]; 6] = [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]];

/// Asks for no more than WebGL2 promises, except for timing, and a window as large as the adapter can draw.
pub async fn request_device(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue)> {
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() & GpuTimer::FEATURES,
        required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
    adapter.request_device(&descriptor).await.with_context(|| format!("cannot use the GPU {name} with {backend}"))
}

pub fn texture(device: &wgpu::Device, [width, height]: [u32; 2], usage: wgpu::TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("art"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: ART_FORMAT,
        usage,
        view_formats: &[],
    })
}

pub fn buffer(device: &wgpu::Device, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: bytes as u64, usage, mapped_at_creation: false })
}

/// A buffer that is filled anew for each frame, and grows when it must.
pub struct GrowingBuffer(wgpu::Buffer);

impl GrowingBuffer {
    pub fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        Self(buffer(device, 4096, usage))
    }

    pub fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, bytes: &[u8]) {
        if self.0.size() < bytes.len() as u64 {
            self.0 = buffer(device, 2 * bytes.len(), self.0.usage());
        }
        queue.write_buffer(&self.0, 0, bytes);
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.0.slice(..)
    }
}

/// `clear_to` is premultiplied. With none, the pass adds to what `view` holds.
pub fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    clear_to: Option<Colour>,
) -> wgpu::RenderPass<'a> {
    let clear = |[r, g, b, a]: [f64; 4]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
    let load = clear_to.map_or(wgpu::LoadOp::Load, |colour| clear(colour.map(f64::from)));
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

pub fn to_clip_space([x, y]: Point, [width, height]: Point) -> [f32; 2] {
    [(2.0 * x / width - 1.0) as f32, (1.0 - 2.0 * y / height) as f32]
}
