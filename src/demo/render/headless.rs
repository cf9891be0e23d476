//! Drawing with no window.

use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;

use super::gpu;
use super::gpu::request_device;
use super::renderer::{Renderer, View};
use crate::demo::map::Map;

/// Rows that are read back at a time, so that the buffer stays small for any picture.
const STRIP_ROWS: u32 = 512;

pub struct Headless {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Headless {
    /// Uses any adapter, or one of the kind that `WGPU_BACKEND` asks for.
    pub fn new() -> Result<Self> {
        Self::with_backends(wgpu::Backends::from_env().unwrap_or_default())
    }

    pub fn with_backends(backends: wgpu::Backends) -> Result<Self> {
        let descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle_from_env() };
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()));
        let adapter =
            adapter.ok().context("no GPU was found; a software one will do, such as Debian's mesa-vulkan-drivers")?;
        let (device, queue) = pollster::block_on(request_device(&adapter))?;
        Ok(Self { device, queue })
    }

    pub fn renderer(&self, map: &Map) -> Result<Renderer> {
        Renderer::new(&self.device, &self.queue, gpu::ART_FORMAT, map)
    }

    pub fn target(&self, size @ [width, height]: [u32; 2]) -> Result<wgpu::Texture> {
        let limit = self.device.limits().max_texture_dimension_2d;
        ensure!(
            width.max(height) <= limit,
            "this GPU cannot draw {width}×{height} pixels: its limit is {limit} a side"
        );
        Ok(gpu::texture(&self.device, size, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC))
    }

    /// Draws one frame and waits for it.
    pub fn draw(&self, renderer: &mut Renderer, target: &wgpu::Texture, views: &[View]) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let (view, size) = (target.create_view(&Default::default()), [target.width(), target.height()]);
        drop(renderer.draw(&self.device, &self.queue, &mut encoder, &view, size, views));
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    /// Draws one frame and reads it back, with straight alpha.
    pub fn picture(
        &self,
        renderer: &mut Renderer,
        size @ [width, height]: [u32; 2],
        views: &[View],
    ) -> Result<RgbaImage> {
        let target = self.target(size)?;
        self.draw(renderer, &target, views)?;
        let mut bytes = Vec::with_capacity(4 * width as usize * height as usize);
        for top in (0..height).step_by(STRIP_ROWS as usize) {
            self.read_rows(&target, top, STRIP_ROWS.min(height - top), &mut bytes)?;
        }
        for [colour @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| matches!(pixel[3], 1..=254))
        {
            *colour = colour.map(|channel| (f32::from(channel) * 255.0 / f32::from(*alpha)).round() as u8);
        }
        RgbaImage::from_raw(width, height, bytes).context("the GPU gave back too few pixels")
    }

    fn read_rows(&self, texture: &wgpu::Texture, top: u32, rows: u32, bytes: &mut Vec<u8>) -> Result<()> {
        let row_bytes = 4 * texture.width();
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu::buffer(&self.device, (stride * rows) as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: rows, ..texture.size() },
        );
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait()?;
        mapped.recv()?.context("cannot read the picture back from the GPU")?;
        buffer.get_mapped_range(..)?.chunks(stride as usize).for_each(|row| bytes.extend(&row[..row_bytes as usize]));
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).context("the GPU did not finish")
    }
}
