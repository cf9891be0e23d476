//! Tells a machine that has no display from a window that fails.

use std::fmt;

use anyhow::{Context, Result};
use winit::event_loop::EventLoop;

/// This machine cannot show a window at all, as opposed to something going wrong in one.
#[derive(Debug)]
pub struct NoScreen(pub String);

impl fmt::Display for NoScreen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn event_loop() -> Result<EventLoop<()>> {
    // winit's own message names a line of its source.
    let opened = EventLoop::new().inspect_err(|error| log::debug!("{error}"));
    opened.ok().context(NoScreen("there is no display to open a window on".into()))
}
