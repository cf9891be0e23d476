//! When to draw: not while hidden, not faster than the display, and not after `--seconds`.

use std::time::Duration;

use winit::monitor::MonitorHandle;
use winit::window::Window;

use super::flags::WindowArgs;
use super::monitors;
use super::pacer::Pacer;
use super::screen::Screen;
use super::visibility::Visibility;
use crate::{Rate, Stamp, Timestamp, stamps};

/// How often the system is asked about the window's monitor and visibility.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// After a frame that found no surface, so that a window of zero size does not spin.
const RETRY: Duration = Duration::from_millis(10);

pub struct Schedule {
    vsync: bool,
    /// `None` without vsync, and where the system's frame callbacks pace the loop.
    pacer: Option<Pacer>,
    visibility: Visibility,
    monitor: Option<(MonitorHandle, Option<f64>)>,
    next_check: Timestamp,
    due: Timestamp,
    length: Option<Duration>,
    opened: Timestamp,
    first_frame: Option<Timestamp>,
}

impl Schedule {
    pub fn new(screen: &Screen, args: &WindowArgs) -> Self {
        let window = &*screen.window;
        let never_blocks = cfg!(all(unix, not(target_vendor = "apple"))) && screen.is_software();
        let (vsync, now) = (args.present_mode.waits_for_refresh(), stamps::now());
        let has_callbacks = monitors::is_wayland(window) || cfg!(target_family = "wasm");
        Self {
            vsync,
            pacer: (vsync && !has_callbacks).then(|| Pacer::new(never_blocks)),
            visibility: Visibility::new(window),
            monitor: None,
            next_check: now,
            due: now,
            length: args.run.seconds,
            opened: now,
            first_frame: None,
        }
    }

    pub fn set_occluded(&mut self, occluded: bool) {
        self.visibility.occluded = occluded;
    }

    pub fn is_due(&self, now: Timestamp) -> bool {
        now >= self.due && !self.visibility.is_hidden()
    }

    /// A window that never gets a frame ends too.
    pub fn is_over(&self, now: Timestamp) -> bool {
        let start = self.first_frame.unwrap_or(self.opened + Duration::from_secs(2));
        self.length.is_some_and(|length| now.since(start) >= length)
    }

    pub fn request_frame(&self, window: &Window, now: Timestamp) -> Option<Duration> {
        // A browser's loop has no timer to come back by.
        if self.is_due(now) || cfg!(target_family = "wasm") {
            window.request_redraw();
        }
        (now < self.due).then(|| self.due.since(now))
    }

    pub fn retry_soon(&mut self, now: Timestamp) {
        self.due = now + RETRY;
    }

    pub fn started(&mut self, now: Timestamp) {
        self.first_frame.get_or_insert(now);
    }

    pub fn observe(&mut self, stamp: Stamp) {
        if let Some(pacer) = &mut self.pacer {
            pacer.observe(stamp);
        }
    }

    pub fn before_present(&self, window: &Window) {
        if self.vsync {
            window.pre_present_notify();
        }
    }

    pub fn presented(&mut self, now: Timestamp) {
        self.due = self.pacer.as_mut().map_or(now, |pacer| pacer.next_frame(now));
    }

    /// The rate that the window's monitor claimed when it was last asked.
    pub fn advertised_rate(&self) -> Option<Rate> {
        let hz = self.monitor.as_ref()?.1?;
        Rate::new((hz * 1e3).round() as u32, 1000)
    }

    /// Whether the window has gone to another monitor, or its monitor to another rate.
    pub fn monitor_changed(&mut self, window: &Window, now: Timestamp) -> bool {
        if now < self.next_check {
            return false;
        }
        self.next_check = now + CHECK_INTERVAL;
        self.visibility.refresh(window);
        let Some(handle) = window.current_monitor() else { return false };
        let hz = monitors::advertised_hz(&handle);
        let before = self.monitor.replace((handle, hz));
        if before != self.monitor {
            self.pacer = self.pacer.take().map(|pacer| pacer.on_monitor(hz));
        }
        before.is_some() && before != self.monitor
    }
}
