//! What holds frames apart without a plan: a cap, a hidden window, and a vsync that fails to.

use super::backstop::VsyncWatch;
use super::deadline::MARGIN;
use super::limiter::{Limit, Limiter};
use super::pace::Backstop;
use super::rates::{CAP_TOLERANCE, Rates};
use super::settings::Settings;
use crate::clock::display::{DisplayModel, Refreshes};
use crate::clock::math::{Nanos, SECOND};

/// With no rate known, a loop that must be held back gets the commonest.
const GUESSED_PERIOD: Nanos = SECOND / 60.0;
/// Whatever the readings and the stamps have said, no wait is as long as three frame times.
pub const LONGEST_WAIT: f64 = 2.9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    limiter: Limiter,
    /// Holds the cap whatever else is decided.
    cap_guard: Limiter,
    pub vsync: VsyncWatch,
}

impl Limits {
    /// The wait for an unplanned frame's turn.
    pub fn wait(&self, limit: Limit, now: Nanos) -> Nanos {
        bounded(self.limiter.next_start(limit) - now, limit.interval)
    }

    /// The wait that no frame may skip. A plan keeps the cap by itself, and may have to start one frame sooner.
    pub fn least_wait(&self, settings: Settings, now: Nanos) -> Nanos {
        let cap = loosest_cap(settings);
        bounded(self.cap_guard.next_start(cap) - cap.interval - now, cap.interval)
    }

    /// Whether a frame that begins `now` has not waited for the cap.
    pub fn is_broken(&self, settings: Settings, now: Nanos) -> bool {
        self.least_wait(settings, now) > MARGIN
    }

    pub fn begin_frame(&mut self, limit: Limit, settings: Settings, reading: Nanos) {
        self.limiter.begin_frame(reading, limit);
        self.cap_guard.begin_frame(reading, loosest_cap(settings));
    }

    pub fn stands_in_for_vsync(&self, settings: Settings, now: Nanos) -> bool {
        let is_outrun = self.vsync.is_outrun(now);
        let is_needed = match settings.backstop {
            Backstop::WhilePacing => is_outrun && settings.is_pacing(),
            Backstop::IfOutrun => is_outrun,
            Backstop::Always => true,
        };
        is_needed && !settings.vsync_off
    }

    /// `rates` are those at which frames may be planned.
    pub fn limit(&self, display: &DisplayModel, rates: Option<Rates>, settings: Settings, now: Nanos) -> Limit {
        let cap = settings.cap();
        let fitted = match rates {
            Some(rates @ Rates::Fixed(refreshes)) if rates.binding(cap) > 0.0 => {
                Limit { interval: rates.covering(cap), refreshes: Some(refreshes) }
            }
            Some(Rates::Fixed(refreshes)) => Limit { interval: cap.min(refreshes.period), refreshes: None },
            _ => Limit { interval: cap, refreshes: None },
        };
        let refreshes = display.refreshes().unwrap_or(Refreshes { anchor: 0.0, period: GUESSED_PERIOD });
        let is_once_per_refresh = settings.hidden || self.stands_in_for_vsync(settings, now);
        if is_once_per_refresh && fitted.interval <= refreshes.period {
            return Limit { interval: refreshes.period, refreshes: Some(refreshes) };
        }
        fitted
    }
}

/// A longer `wait` than any plan asks for comes of a wild reading, and would never end if it were asked for again.
pub fn bounded(wait: Nanos, frame_time: Nanos) -> Nanos {
    if wait < LONGEST_WAIT * frame_time { wait } else { 0.0 }
}

fn loosest_cap(settings: Settings) -> Limit {
    Limit { interval: settings.cap() * (1.0 - CAP_TOLERANCE), refreshes: None }
}
