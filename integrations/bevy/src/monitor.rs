//! Tells the pacer the refresh rate that the followed window's monitor advertises.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::NonSendMarker;
use bevy_window::{Monitor, OnMonitor};
use framestamp::{Rate, Timestamp};

use crate::timing::Timing;
use crate::window::FollowedWindow;

/// No event says that a monitor's mode has changed, and asking is a system call.
const ASKING_INTERVAL: Duration = Duration::from_secs(1);

/// What the system last said.
pub(crate) struct Answer {
    /// The window, and the monitor on which Bevy had it.
    place: (Entity, Option<Entity>),
    at: Timestamp,
    millihertz: Option<u32>,
}

pub(crate) fn advertise_rate(
    followed: Res<FollowedWindow>,
    windows: Query<&OnMonitor>,
    monitors: Query<&Monitor>,
    timing: Res<Timing>,
    mut last_answer: Local<Option<Answer>>,
    _main_thread: NonSendMarker,
) {
    let Some(window) = followed.entity() else { return timing.set_advertised_rate(None) };
    let monitor = windows.get(window).ok().map(|on| on.0);
    let place = (window, monitor);
    let now = timing.now();
    last_answer.take_if(|answer| answer.place != place || now.since(answer.at) >= ASKING_INTERVAL);
    let answer = last_answer.get_or_insert_with(|| Answer { place, at: now, millihertz: current_millihertz(window) });

    // Bevy links a window to its monitor only when the window next changes.
    let first_read = monitor.map_or_else(|| monitors.single().ok(), |monitor| monitors.get(monitor).ok());
    let millihertz = answer.millihertz.or_else(|| first_read?.refresh_rate_millihertz);
    timing.set_advertised_rate(millihertz.and_then(|millihertz| Rate::new(millihertz, 1000)));
}

/// Asks winit, since Bevy's `Monitor` keeps the rate that it first read.
#[cfg(all(feature = "winit", not(target_family = "wasm")))]
fn current_millihertz(window: Entity) -> Option<u32> {
    bevy_winit::WINIT_WINDOWS.with_borrow(|windows| {
        let window = windows.get_window(window)?;
        // On X11 the window's own handle keeps its first rate too.
        let current = window.current_monitor()?;
        window.available_monitors().find(|monitor| *monitor == current)?.refresh_rate_millihertz()
    })
}

#[cfg(not(all(feature = "winit", not(target_family = "wasm"))))]
fn current_millihertz(_window: Entity) -> Option<u32> {
    None
}
