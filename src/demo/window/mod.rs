//! The live window. Its frames and stamps become the same events that the simulator makes.

mod app;
mod blind;
mod controls;
pub mod flags;
mod keys;
mod live;
pub mod monitors;
mod no_screen;
mod overlay;
mod pacer;
mod scene;
mod schedule;
mod screen;
mod stage;
mod visibility;

use anyhow::{Context, Result};

use app::App;
use flags::WindowArgs;
pub use no_screen::NoScreen;
use no_screen::event_loop;

/// Returns at once, and leaves the window to the browser's event loop. `on_exit` is given the outcome.
#[cfg(target_family = "wasm")]
pub fn spawn(args: &WindowArgs, on_exit: app::OnExit) -> Result<()> {
    let mut app = App::new(args)?;
    app.on_exit = Some(on_exit);
    winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop()?, app);
    Ok(())
}

/// Runs the window until it closes, and prints the summary.
pub fn show(args: &WindowArgs) -> Result<()> {
    let mut app = App::new(args)?;
    let ran = event_loop()?.run_app(&mut app);
    app.finish()?;
    ran.context("the connection to the display broke")
}
