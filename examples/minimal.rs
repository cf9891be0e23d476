//! A whole paced game loop: `cargo run --example minimal`. The left and right arrows turn the bar.
//!
//! All that concerns framestamp is in `Game`. `Graphics` is plain wgpu.

use std::error::Error;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use framestamp::{GameLoop, Pace, Rate};
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

const TICK_RATE: Rate = Rate::hz(60);
const PIXELS_PER_TICK: f32 = 4.0;
/// How long to rest when there is nothing to draw into, as while the window is hidden.
const REST: Duration = Duration::from_millis(50);

struct Game {
    game_loop: GameLoop,
    bar: Bar,
    graphics: Graphics,
    window: Arc<Window>,
}

impl Game {
    async fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("minimal"))?);
        let graphics = Graphics::new(window.clone(), events).await?;

        let mut game_loop = GameLoop::new(window.clone(), TICK_RATE);
        game_loop.set_surface(Some(graphics.surface.clone()));
        let tracked = window.clone();
        game_loop.track_advertised_rate(move || advertised_rate(&tracked));
        // Both of these cut lag. The second bends the game's speed a little, to show the newest tick where it can.
        game_loop.set_pace(Pace::LowLag);
        game_loop.step_mut().set_hold_blend(true);

        let bar = Bar { previous: 0.0, current: 0.0, velocity: PIXELS_PER_TICK };
        Ok(Self { game_loop, bar, graphics, window })
    }

    fn frame(&mut self) {
        // This can wait for the display, so the frame begins after it.
        let Some(target) = self.graphics.acquire(&self.window) else {
            sleep(REST);
            return;
        };

        let frame = self.game_loop.begin();
        for _ in frame.ticks() {
            self.bar.tick(target.texture.width() as f32);
        }
        self.graphics.draw(&target, self.bar.place(frame.blend));

        if !frame.runs_ahead {
            self.window.pre_present_notify();
        }
        frame.present(|| self.graphics.queue.present(target));

        // The event loop reads input after this, so the next frame gets the newest.
        self.game_loop.wait();
    }
}

fn advertised_rate(window: &Window) -> Option<Rate> {
    Rate::new(window.current_monitor()?.refresh_rate_millihertz()?, 1000)
}

/// The game's state: where the bar was before the last tick, and where it is after it.
struct Bar {
    previous: f32,
    current: f32,
    velocity: f32,
}

impl Bar {
    fn tick(&mut self, width: f32) {
        // Keep the old state at every tick, not once a frame: a frame can have two ticks, or none.
        self.previous = self.current;
        self.current += self.velocity;

        // A teleport moves both states, or the bar would be drawn somewhere on its way back.
        let jump = self.current.rem_euclid(width) - self.current;
        self.previous += jump;
        self.current += jump;
    }

    /// The blend is only drawn. It never goes back into the game's state.
    fn place(&self, blend: f32) -> f32 {
        self.previous + (self.current - self.previous) * blend
    }
}

#[derive(Default)]
struct App {
    game: Option<Game>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let game = pollster::block_on(Game::new(events)).expect("cannot start");
        game.window.request_redraw();
        self.game = Some(game);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::RedrawRequested => {
                game.frame();
                game.window.request_redraw();
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => match event.logical_key {
                Key::Named(NamedKey::ArrowLeft) => game.bar.velocity = -PIXELS_PER_TICK,
                Key::Named(NamedKey::ArrowRight) => game.bar.velocity = PIXELS_PER_TICK,
                _ => {}
            },
            WindowEvent::CloseRequested => {
                // The window and the GPU must go while the display is still connected.
                self.game = None;
                events.exit();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App::default())?)
}

/// Draws a bar at the instance's number, in 256ths of a pixel so that it can move by less than one.
const SHADER: &str = "
    struct Bar {
        @builtin(position) pixel: vec4f,
        @location(0) @interpolate(flat) x: f32,
    }

    @vertex
    fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) x: u32) -> Bar {
        return Bar(vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1), f32(x) / 256);
    }

    @fragment
    fn paint(bar: Bar) -> @location(0) vec4f {
        return vec4f(vec3f(saturate(20 - abs(bar.pixel.x - bar.x))), 1);
    }
";

struct Graphics {
    surface: Arc<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
}

impl Graphics {
    async fn new(window: Arc<Window>, events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(events.owned_display_handle()));
        if cfg!(windows) {
            // Only DX12 says when each frame was shown. FXC comes with Windows, where a DXC on the PATH may be too old.
            descriptor.backends = wgpu::Backends::DX12;
            descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::Fxc;
        }
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = Arc::new(instance.create_surface(window)?);
        let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&surface)).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;

        let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::Fifo;
        // Room for one frame that is ready early, which the pacer uses under load.
        config.desired_maximum_frame_latency = 2;

        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(config.format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self { surface, config, device, queue, pipeline })
    }

    fn acquire(&mut self, window: &Window) -> Option<wgpu::SurfaceTexture> {
        let size = window.inner_size();
        if size.width == 0 || size.height == 0 {
            return None;
        }
        if (size.width, size.height) != (self.config.width, self.config.height) {
            self.config.width = size.width;
            self.config.height = size.height;
            self.surface.configure(&self.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => Some(target),
            CurrentSurfaceTexture::Outdated => {
                self.surface.configure(&self.device, &self.config);
                None
            }
            _ => None,
        }
    }

    fn draw(&self, target: &wgpu::SurfaceTexture, x: f32) {
        let view = target.texture.create_view(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&descriptor);
        let instance = (x * 256.0) as u32;
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, instance..instance + 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}
