//! The live window. Its frames and stamps become the same events that the simulator makes.

//!
//! `app` is the event loop, and `live` runs each frame: `timing` says when, `input` changes the `controls`, and the
//! `stage` draws the lanes and the `overlay` on a surface from the `system`.

mod app;
#[cfg(any(target_family = "wasm", test))]
mod browser;
mod controls;
pub mod flags;
mod input;
mod live;
mod overlay;
mod stage;
mod system;
mod timing;
mod tour;

use anyhow::{Context, Result};
use winit::event_loop::EventLoop;

use app::App;
use flags::WindowArgs;
pub use live::WARM_UP_FRAMES;
#[cfg(all(unix, not(target_vendor = "apple")))]
use system::lost_server;
pub use system::monitors;
pub use system::no_screen::NoScreen;
use system::no_screen::event_loop;

/// Returns at once, and leaves the window to the browser's event loop. `on_exit` is given the outcome.
#[cfg(target_family = "wasm")]
pub fn spawn(args: &WindowArgs, on_exit: app::OnExit) -> Result<()> {
    let app = App::new(args, on_exit)?;
    winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop()?, app);
    Ok(())
}

/// Runs the window until it closes, and prints the summary.
///
/// After Quit in the macOS menu this never returns, and `on_exit` is given the outcome instead.
pub fn show(args: &WindowArgs, on_exit: app::OnExit) -> Result<()> {
    let mut app = App::new(args, on_exit)?;
    let ran = run(event_loop()?, &mut app);
    let finished = app.finish();
    ran.context("the connection to the display broke")?;
    finished.map(drop)
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn run(event_loop: EventLoop<()>, app: &mut App) -> Result<()> {
    lost_server::watch(&event_loop);
    let ran = lost_server::survive(|| event_loop.run_app(app));
    Ok(ran.filter(|_| !lost_server::is_lost()).context("the X server has gone")??)
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn run(event_loop: EventLoop<()>, app: &mut App) -> Result<()> {
    Ok(event_loop.run_app(app)?)
}
