//! The window's surface and GPU, kept usable through resizes and losses.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::no_screen::NoScreen;
use crate::demo::render::{DeviceErrors, backends, choose_adapter, instance_descriptor, request_device};
use crate::demo::window::flags::PresentMode;

pub struct Screen {
    pub surface: wgpu::Surface<'static>,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    errors: DeviceErrors,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Screen {
    pub async fn new(window: Arc<Window>, display: OwnedDisplayHandle, present_mode: PresentMode) -> Result<Self> {
        let open = async |backend| Self::open(backend, window.clone(), display.clone()).await;
        let opened = backends::first_working(&backends::to_try()?, open).await?;
        let (mut screen, present_modes) = opened.with_context(no_adapter)?;
        screen.config.present_mode = supported(present_mode, &present_modes)?;
        Ok(screen)
    }

    /// Also returns the present modes on offer. `None` if the back end has no adapter for the window.
    async fn open(
        backend: wgpu::Backends,
        window: Arc<Window>,
        display: OwnedDisplayHandle,
    ) -> Result<Option<(Self, Vec<wgpu::PresentMode>)>> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        let instance = wgpu::util::new_instance_with_webgpu_detection(instance_descriptor(descriptor, backend)).await;
        let Ok(surface) = instance.create_surface(window.clone()) else { return Ok(None) };
        let Some(adapter) = choose_adapter(&instance, Some(&surface)).await? else { return Ok(None) };
        log::debug!("drawing with {:?}", adapter.get_info());
        let (device, queue) = request_device(&adapter).await?;
        let errors = DeviceErrors::watch(&device);
        let capabilities = surface.get_capabilities(&adapter);
        let is_plain = |format: &_| matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm);
        let format = capabilities.formats.iter().copied().find(is_plain);
        let config = wgpu::SurfaceConfiguration {
            format: format.context("the display offers no 8-bit format without sRGB conversion")?,
            // A deeper queue only adds lag, but Metal with two drawables can fall to half the rate.
            desired_maximum_frame_latency: if cfg!(target_vendor = "apple") { 2 } else { 1 },
            ..surface.get_default_config(&adapter, 1, 1).context("the GPU cannot draw to this window")?
        };
        let screen = Self { surface, device, queue, window, instance, errors, config, configured: false };
        Ok(Some((screen, capabilities.present_modes)))
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// DXGI queues no more frames than it is told to, and a pacer needs room for one that is ready early.
    ///
    /// The room is never taken back: each change waits for the GPU, and Windows seems not to lower it anyway.
    pub fn make_room_for_pacing(&mut self) {
        if cfg!(windows) && self.config.desired_maximum_frame_latency < 2 {
            self.config.desired_maximum_frame_latency = 2;
            self.configured = false;
        }
    }

    pub fn resized(&mut self) {
        self.configured = false;
    }

    /// Waits for a texture to draw into. `None` means that there is none just now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        self.errors.check()?;
        // A resize can overtake `configure`, which then fails. An error that lasts shows in the result.
        #[cfg(not(target_family = "wasm"))]
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let texture = self.next_texture();
        #[cfg(not(target_family = "wasm"))]
        if let Some(error) = pollster::block_on(scope.pop()) {
            log::warn!("{error}");
        }
        texture
    }

    fn next_texture(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        if !self.configured && !self.configure() {
            return Ok(None);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = false;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = false,
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).context("the surface was lost")?;
                self.configured = false;
            }
            CurrentSurfaceTexture::Validation if self.wanted_size() != self.size() => self.configured = false,
            CurrentSurfaceTexture::Validation => bail!("the GPU can no longer draw to the window"),
        }
        Ok(None)
    }

    fn wanted_size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(self.device.limits().max_texture_dimension_2d))
    }

    fn configure(&mut self) -> bool {
        let size = self.wanted_size();
        self.configured = !size.contains(&0);
        if self.configured {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        self.configured
    }
}

fn no_adapter() -> NoScreen {
    NoScreen(if cfg!(target_family = "wasm") {
        "this browser can draw with neither WebGPU nor WebGL2; is hardware acceleration turned off?".into()
    } else {
        format!("there is no graphics adapter that can draw to a window ({})", backends::advice())
    })
}

fn supported(wanted: PresentMode, offered: &[wgpu::PresentMode]) -> Result<wgpu::PresentMode> {
    let convert = |mode: PresentMode| match mode {
        PresentMode::Fifo => wgpu::PresentMode::Fifo,
        PresentMode::FifoRelaxed => wgpu::PresentMode::FifoRelaxed,
        PresentMode::Mailbox => wgpu::PresentMode::Mailbox,
        PresentMode::Immediate => wgpu::PresentMode::Immediate,
    };
    let name = |mode: &PresentMode| mode.to_possible_value().map_or(String::new(), |value| value.get_name().into());
    let names: Vec<_> =
        PresentMode::value_variants().iter().filter(|&&mode| offered.contains(&convert(mode))).map(name).collect();
    ensure!(
        offered.contains(&convert(wanted)),
        "--present-mode {}: this display offers only {}",
        name(&wanted),
        names.join(", ")
    );
    Ok(convert(wanted))
}
