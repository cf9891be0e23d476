//! Holds the loop to the display's rate where the swap chain fails to, as with a software driver on X11.

use std::time::Duration;

use crate::{RefreshGrid, Stamp, Timestamp};

/// Long enough that a queue which fills at start-up does not look like a loop that runs free.
const SAMPLE: Duration = Duration::from_millis(300);
const TOO_FAST: f64 = 1.25;
/// With no rate known, only a loop faster than any display is held back, and then to the commonest rate.
const FASTEST_DISPLAY_HZ: f64 = 600.0;
const GUESSED_HZ: f64 = 60.0;
/// Stamps, if there are any, have given the rate by then.
const GUESSES_TO_WARN: u32 = 120;
/// A frame starts this share of a period after its refresh, so that a stamp which wobbles still comes before it.
const MARGIN: f64 = 0.15;

#[derive(Default)]
pub struct Pacer {
    refreshes: RefreshGrid,
    advertised_hz: Option<f64>,
    /// The last rate that the stamps confirmed.
    measured_hz: Option<f64>,
    /// Known beforehand, so that slow frames are put on the grid too.
    never_blocks: bool,
    sample: Option<(Timestamp, u32)>,
    guessed_frames: u32,
    /// While pacing, when the next frame is due.
    due: Option<Timestamp>,
}

impl Pacer {
    pub fn new(never_blocks: bool) -> Self {
        Self { never_blocks, ..Self::default() }
    }

    pub fn on_monitor(self, advertised_hz: Option<f64>) -> Self {
        Self { advertised_hz, ..Self::new(self.never_blocks) }
    }

    pub fn observe(&mut self, stamp: Stamp) {
        if let Stamp::Refresh { at } | Stamp::Shown { at, .. } = stamp {
            self.refreshes.add(at);
            self.measured_hz = self.refreshes.hz().or(self.measured_hz);
        }
    }

    /// Says that a frame has been presented, and returns when to start the next.
    pub fn next_frame(&mut self, now: Timestamp) -> Timestamp {
        // Stamps may be another monitor's and a claim may be wrong, so the slower of the two never holds frames back.
        let stamps_win =
            self.measured_hz.is_some_and(|hz| self.advertised_hz.is_none_or(|claim| claim < hz * TOO_FAST));
        let hz = if stamps_win { self.measured_hz } else { self.advertised_hz };
        if !(self.due.is_some() || self.never_blocks || self.runs_free(now, hz)) {
            return now;
        }
        self.guessed_frames = if hz.is_some() { 0 } else { self.guessed_frames.saturating_add(1) };
        if self.guessed_frames == GUESSES_TO_WARN {
            log::warn!("the refresh rate is unknown, so frames are paced at a guessed {GUESSED_HZ} Hz");
        }
        let period = Duration::from_secs_f64(1.0 / hz.unwrap_or(GUESSED_HZ));
        let on_grid = self.refreshes.next_after(now).filter(|_| stamps_win).map(|at| at + period.mul_f64(MARGIN));
        *self.due.insert(on_grid.unwrap_or_else(|| self.due.map_or(now, |due| now.max(due + period))))
    }

    fn runs_free(&mut self, now: Timestamp, hz: Option<f64>) -> bool {
        let (start, frames) = self.sample.get_or_insert((now, 0));
        *frames += 1;
        if now.since(*start) < SAMPLE {
            return false;
        }
        let fps = f64::from(*frames) / now.since(*start).as_secs_f64();
        self.sample = None;
        let runs_free = fps > hz.map_or(FASTEST_DISPLAY_HZ, |hz| hz * TOO_FAST);
        if runs_free {
            log::info!("vsync does not hold frames back here ({fps:.0} FPS), so the program paces them");
        }
        runs_free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames in the last of three seconds, when each takes at least `frame_ms`.
    fn fps(advertised_hz: Option<f64>, stamp_hz: Option<f64>, frame_ms: f64) -> usize {
        let at = |seconds: f64| Timestamp::from_nanos((seconds * 1e9) as u64);
        let mut refreshes = (1..).map_while(|number| Some(at(f64::from(number) / stamp_hz?))).peekable();
        let (mut pacer, mut now, mut frames) = (Pacer::new(false).on_monitor(advertised_hz), at(0.0), 0);
        while now < at(3.0) {
            while let Some(at) = refreshes.next_if(|&at| at <= now) {
                pacer.observe(Stamp::Refresh { at });
            }
            frames += usize::from(now >= at(2.0));
            now = pacer.next_frame(now + Duration::from_secs_f64(frame_ms / 1e3));
        }
        frames
    }

    #[test]
    fn a_free_loop_is_held_to_the_best_known_rate() {
        assert_eq!(fps(None, Some(144.0), 2.0), 144);
        assert_eq!(fps(Some(60.0), Some(144.0), 2.0), 144);
        assert_eq!(fps(Some(75.0), None, 2.0), 75);
        assert_eq!(fps(None, None, 1.0), 60);
    }

    #[test]
    fn a_loop_that_vsync_paces_is_left_alone() {
        assert_eq!(fps(Some(125.0), Some(60.0), 8.0), 125);
        assert_eq!(fps(Some(60.0), Some(125.0), 8.0), 125);
        assert_eq!(fps(None, None, 4.0), 250);
    }
}
