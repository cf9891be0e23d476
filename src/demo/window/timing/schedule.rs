//! When to draw: not while hidden, not before the pacer's time, and not after `--seconds`.

use std::time::Duration;

use winit::monitor::MonitorHandle;
use winit::window::Window;

use super::pacer::WindowPacer;
use crate::demo::window::flags::WindowArgs;
use crate::demo::window::system::monitors;
use crate::demo::window::system::visibility::Visibility;
use crate::{Rate, Timestamp, stamps};

/// How often the system is asked about the window's monitor and visibility.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// After a frame that found no surface, so that a window of zero size does not spin.
const RETRY: Duration = Duration::from_millis(10);
/// A longer wait is taken in pieces, so that a window with a low cap still answers.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub struct Schedule {
    visibility: Visibility,
    monitor: Option<(MonitorHandle, Option<f64>)>,
    next_check: Timestamp,
    retry_at: Timestamp,
    is_paced_frame_due: bool,
    length: Option<Duration>,
    opened: Timestamp,
    first_frame: Option<Timestamp>,
}

impl Schedule {
    pub fn new(window: &Window, args: &WindowArgs) -> Self {
        let now = stamps::now();
        Self {
            visibility: Visibility::new(window),
            monitor: None,
            next_check: now,
            retry_at: now,
            is_paced_frame_due: true,
            length: args.run.seconds,
            opened: now,
            first_frame: None,
        }
    }

    pub fn set_occluded(&mut self, occluded: bool) {
        self.visibility.occluded = occluded;
    }

    pub fn is_due(&self, now: Timestamp) -> bool {
        self.is_paced_frame_due && now >= self.retry_at && !self.visibility.is_hidden()
    }

    /// A window that never gets a frame ends too, but a page waits until it is first seen.
    pub fn is_over(&self, now: Timestamp) -> bool {
        let without_frames = (!cfg!(target_family = "wasm")).then(|| self.opened + Duration::from_secs(2));
        let start = self.first_frame.or(without_frames);
        self.length.zip(start).is_some_and(|(length, start)| now.since(start) >= length)
    }

    /// Waits for the pacer and asks for the next frame, or returns when to come back.
    pub fn request_frame(&mut self, window: &Window, pacer: &WindowPacer, now: Timestamp) -> Option<Duration> {
        self.is_paced_frame_due = self.is_paced_frame_due || pacer.wait_for_frame(LONGEST_WAIT);
        if !self.is_paced_frame_due {
            return Some(Duration::ZERO);
        }
        // A browser's loop has no timer to come back by.
        if self.is_due(now) || cfg!(target_family = "wasm") {
            window.request_redraw();
        }
        (now < self.retry_at).then(|| self.retry_at.since(now))
    }

    pub fn retry_soon(&mut self, now: Timestamp) {
        self.retry_at = now + RETRY;
    }

    pub fn started(&mut self, now: Timestamp) {
        self.first_frame.get_or_insert(now);
        self.is_paced_frame_due = false;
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
        before.is_some() && before != self.monitor
    }
}
