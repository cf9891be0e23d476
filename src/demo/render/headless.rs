//! Drawing with no window.

use std::sync::mpsc;

use anyhow::{Context, Result, ensure};

use super::adapter::{choose_adapter, instance_descriptor};
use super::backends;
use super::canvas;
use super::errors::DeviceErrors;
use super::gpu;
use super::gpu::request_device;
use super::renderer::{Renderer, View};
use crate::demo::map::{Image, Map, Rect};

/// The most pixels of a picture that are drawn at a time, each way. Every WebGL2 device takes such a texture.
const PART_SIDE: f64 = 2048.0;

pub struct Headless {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    errors: DeviceErrors,
}

impl Headless {
    /// Uses the first back end that works, of those that the window would try.
    pub fn new() -> Result<Self> {
        Self::with_backends(&backends::to_try()?)
    }

    pub fn with_backends(to_try: &[wgpu::Backends]) -> Result<Self> {
        let opened = pollster::block_on(backends::first_working(to_try, Self::open))?;
        opened.with_context(|| format!("no graphics adapter was found; {}", backends::advice()))
    }

    async fn open(backend: wgpu::Backends) -> Result<Option<Self>> {
        let descriptor = instance_descriptor(wgpu::InstanceDescriptor::new_without_display_handle_from_env(), backend);
        let Some(adapter) = choose_adapter(&wgpu::Instance::new(descriptor), None).await? else { return Ok(None) };
        let (device, queue) = request_device(&adapter).await?;
        Ok(Some(Self { errors: DeviceErrors::watch(&device), device, queue }))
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
        self.draw_part(renderer, target, [0; 2], views)
    }

    /// `corner` is where `target` lies in the picture that `views` describe.
    fn draw_part(
        &self,
        renderer: &mut Renderer,
        target: &wgpu::Texture,
        corner: [u32; 2],
        views: &[View],
    ) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let part = Rect::new(corner.map(f64::from), [target.width(), target.height()].map(f64::from));
        let target = target.create_view(&Default::default());
        drop(renderer.draw_part(&self.device, &self.queue, &mut encoder, &target, part, views));
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    /// Draws one frame and reads it back, with straight alpha.
    ///
    /// It is drawn in parts that need one canvas for each plane, so that only the picture itself grows with `size`.
    pub fn picture(&self, renderer: &mut Renderer, size: [u32; 2], views: &[View]) -> Result<Image> {
        let side = views.iter().map(|view| canvas::pane_side(view.held_zoom())).fold(PART_SIDE, f64::min);
        let mut picture = Image::new(size);
        for part in Rect::new([0.0; 2], size.map(f64::from)).split(side) {
            let corner = part.min.map(|start| start as u32);
            let target = self.target(part.size().map(|length| length as u32))?;
            self.draw_part(renderer, &target, corner, views)?;
            self.read_back(&target, &mut picture, corner)?;
        }
        for [colour @ .., alpha] in picture.pixels_mut().iter_mut().filter(|pixel| matches!(pixel[3], 1..=254)) {
            *colour = colour.map(|channel| (f32::from(channel) * 255.0 / f32::from(*alpha)).round() as u8);
        }
        Ok(picture)
    }

    fn read_back(&self, texture: &wgpu::Texture, picture: &mut Image, [left, top]: [u32; 2]) -> Result<()> {
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu::buffer(&self.device, (stride * texture.height()) as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait()?;
        mapped.recv()?.context("cannot read the picture back from the GPU")?;
        for (row, y) in buffer.get_mapped_range(..)?.chunks(stride as usize).zip(top..) {
            let bytes = picture.run_mut([left, y], texture.width()).as_flattened_mut();
            bytes.copy_from_slice(&row[..bytes.len()]);
        }
        Ok(())
    }

    /// Waits for all that was submitted.
    pub fn wait(&self) -> Result<()> {
        let finished = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.errors.check()?;
        finished.map(drop).context("the GPU did not finish")
    }
}
