//! `framestamp monitors`, and the window that `--monitor`, `--size` and `--fullscreen` ask for.

use anyhow::{Context, Result, ensure};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Window, WindowId};

use super::no_screen::event_loop;
use crate::demo::session::print;
use crate::demo::window::flags::WindowArgs;

const DEFAULT_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);

pub fn print_list() -> Result<()> {
    struct Lister(String);
    impl ApplicationHandler for Lister {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            self.0 = list(event_loop);
            event_loop.exit();
        }
        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }
    let mut lister = Lister(String::new());
    event_loop()?.run_app(&mut lister)?;
    print(&(lister.0 + "\n"))
}

fn list(event_loop: &ActiveEventLoop) -> String {
    let describe = |(number, monitor): (usize, MonitorHandle)| {
        let (name, size, scale) = (monitor.name().unwrap_or_default(), monitor.size(), monitor.scale_factor());
        let rate = advertised_hz(&monitor).map_or("claims no rate".into(), |hz| format!("claims {hz:.3} Hz"));
        format!("{number}  {name}  {}x{}  scale {scale}  {rate}", size.width, size.height)
    };
    let lines: Vec<_> = event_loop.available_monitors().enumerate().map(describe).collect();
    if lines.is_empty() { "the system lists no monitor".into() } else { lines.join("\n") }
}

pub fn advertised_hz(monitor: &MonitorHandle) -> Option<f64> {
    monitor.refresh_rate_millihertz().filter(|&millihertz| millihertz > 0).map(|millihertz| f64::from(millihertz) / 1e3)
}

pub fn is_wayland(display: &impl HasDisplayHandle) -> bool {
    display.display_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)))
}

fn find(event_loop: &ActiveEventLoop, wanted: &str) -> Result<MonitorHandle> {
    let is_wanted = |(number, monitor): &(usize, MonitorHandle)| {
        wanted.parse() == Ok(*number) || monitor.name().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    let found = event_loop.available_monitors().enumerate().find(is_wanted).map(|(_, monitor)| monitor);
    found.with_context(|| {
        format!("--monitor {wanted}: there is no such monitor. These are the ones:\n{}", list(event_loop))
    })
}

pub fn open_window(event_loop: &ActiveEventLoop, args: &WindowArgs) -> Result<Window> {
    let monitor = args.monitor.as_deref().map(|wanted| find(event_loop, wanted)).transpose()?;
    let size = args.size.map_or(Size::from(DEFAULT_SIZE), |size| PhysicalSize::<u32>::from(size).into());
    let mut attributes = Window::default_attributes().with_title("framestamp").with_inner_size(size);
    #[cfg(target_family = "wasm")]
    {
        use winit::platform::web::WindowAttributesExtWebSys;
        // The canvas fills the page unless told otherwise, and the browser keeps its own keys, such as reload.
        attributes.inner_size.take_if(|_| args.size.is_none());
        attributes = attributes.with_append(true).with_prevent_default(false);
    }
    if args.fullscreen {
        attributes = attributes.with_fullscreen(Some(Fullscreen::Borderless(monitor)));
    } else if let Some(monitor) = monitor {
        let can_place = !is_wayland(event_loop) || event_loop.available_monitors().count() == 1;
        ensure!(can_place, "--monitor: Wayland lets a program choose its monitor only with --fullscreen");
        attributes = attributes.with_position(monitor.position());
    }
    event_loop.create_window(attributes).context("cannot open a window")
}
