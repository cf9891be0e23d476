//! Judges each lane against the times at which frames were displayed. See docs/metrics.md.

mod display_times;
mod frames;
mod lane_totals;
mod refreshes;

use std::time::Duration;

use super::summary::{DisplaySummary, Evidence, Summary};
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::{FixedStep, Stamp, Timestamp};
use display_times::{DisplayTimes, Fate};
pub use frames::{DrawnFrame, JUDDER, JudgedFrame, is_judder};
use lane_totals::LaneTotals;
use refreshes::Refreshes;

struct Displayed {
    at: Timestamp,
    evidence: Evidence,
    animation_ms: [f64; Mode::MAX_LANES],
}

#[derive(Default)]
pub struct Metrics {
    display_times: DisplayTimes,
    refreshes: Refreshes,
    last_displayed: Option<Displayed>,
    last_animation_ms: Option<[f64; Mode::MAX_LANES]>,
    /// The clock's own fit, for when no display times are known.
    estimated_period: Option<Duration>,
    wall_stalled: bool,
    display_stalled: bool,
    totals: Totals,
}

/// What starts again with new settings.
#[derive(Default)]
struct Totals {
    frames: u64,
    shown: u64,
    assumed: u64,
    unknown: u64,
    missed: u64,
    stalls: u64,
    wall: Duration,
    display: Duration,
    lanes: Vec<LaneTotals>,
}

impl Metrics {
    pub fn new(settings: &Settings) -> Self {
        let mut metrics = Self::default();
        metrics.restart(settings);
        metrics
    }

    pub fn restart(&mut self, settings: &Settings) {
        self.display_times.forget_frames();
        self.refreshes.restart();
        (self.last_displayed, self.last_animation_ms) = (None, None);
        self.totals = Totals { lanes: vec![LaneTotals::default(); settings.modes.len()], ..Totals::default() };
    }

    pub fn drawn(&mut self, frame: &DrawnFrame, estimated_period: Option<Duration>) {
        self.estimated_period = estimated_period.or(self.estimated_period);
        self.display_times.drawn(frame.clone());
    }

    pub fn presented(&mut self, at: Timestamp) {
        self.display_times.presented(at);
    }

    pub fn observe(&mut self, stamp: Stamp) {
        if let Some(at) = self.display_times.observe(stamp) {
            self.refreshes.add(at);
        }
    }

    pub fn flush(&mut self) {
        self.display_times.give_up();
    }

    pub fn next_judged(&mut self) -> Option<JudgedFrame> {
        let (drawn, fate) = self.display_times.next_settled()?;
        self.count_ticks(&drawn);
        let mut judged = JudgedFrame { drawn, displayed: None, interval_ms: None, errors_ms: None, missed: 0 };
        match fate {
            Fate::Displayed(at, evidence) => self.judge(&mut judged, at, evidence),
            Fate::NeverShown => {}
            Fate::Unknown => self.totals.unknown += 1,
        }
        Some(judged)
    }

    fn count_ticks(&mut self, frame: &DrawnFrame) {
        self.totals.frames += 1;
        let before = self.last_animation_ms.replace(frame.lanes.map(|lane| lane.animation_ms));
        let Some(before) = before.filter(|_| frame.ran) else { return };
        self.totals.wall += frame.wall_delta;
        for ((totals, lane), before) in self.totals.lanes.iter_mut().zip(&frame.lanes).zip(before) {
            totals.ran(lane, lane.animation_ms - before);
        }
        // A frame that hangs is shown late, and the next is read late: that is one stall.
        let already_counted = std::mem::take(&mut self.display_stalled);
        if frame.wall_delta > FixedStep::MAX_DELTA {
            self.totals.stalls += u64::from(!already_counted);
            self.wall_stalled = true;
        }
    }

    fn judge(&mut self, judged: &mut JudgedFrame, at: Timestamp, evidence: Evidence) {
        let (frame, totals) = (&judged.drawn, &mut self.totals);
        judged.displayed = Some(at);
        *(if evidence == Evidence::Shown { &mut totals.shown } else { &mut totals.assumed }) += 1;
        let animation_ms = frame.lanes.map(|lane| lane.animation_ms);
        let before = self.last_displayed.replace(Displayed { at, evidence, animation_ms });
        let wall_stalled = std::mem::take(&mut self.wall_stalled);
        let Some(before) = before.filter(|before| frame.ran && before.evidence == evidence) else { return };

        let interval = at.since(before.at);
        totals.display += interval;
        judged.missed = self.refreshes.missed_in(interval);
        totals.missed += judged.missed;
        self.display_stalled = interval > FixedStep::MAX_DELTA && !wall_stalled;
        totals.stalls += u64::from(self.display_stalled);

        let (interval_ms, age_ms) = (milliseconds(interval), milliseconds(at.since(frame.reading)));
        let moved_ms: [f64; Mode::MAX_LANES] =
            std::array::from_fn(|lane| animation_ms[lane] - before.animation_ms[lane]);
        let stalled = wall_stalled || self.display_stalled;
        for ((totals, lane), moved_ms) in totals.lanes.iter_mut().zip(&frame.lanes).zip(moved_ms) {
            totals.displayed(moved_ms);
            if !stalled {
                totals.judge(moved_ms - interval_ms, interval_ms, age_ms + lane.lag_ms);
            }
        }
        judged.interval_ms = Some(interval_ms);
        judged.errors_ms = (!stalled).then(|| moved_ms.map(|moved_ms| moved_ms - interval_ms));
    }

    pub fn summary(&self, source: &str, settings: &Settings) -> Summary {
        let totals = &self.totals;
        // A few stamps in a run that had next to none say nothing about it.
        let evidence = if totals.display.is_zero() || totals.unknown > totals.frames / 10 * 9 + 9 {
            Evidence::None
        } else if totals.shown >= totals.assumed {
            Evidence::Shown
        } else {
            Evidence::Refresh
        };
        let known = evidence != Evidence::None;
        let period = if known { self.refreshes.period() } else { self.estimated_period.map(|span| span.as_secs_f64()) };
        let (elapsed, pictures) =
            if known { (totals.display, totals.shown + totals.assumed) } else { (totals.wall, totals.frames) };
        let mean_hz = (!elapsed.is_zero()).then(|| (pictures - 1) as f64 / elapsed.as_secs_f64());
        let display = DisplaySummary {
            source: source.into(),
            evidence,
            hz: period.map(f64::recip).or(mean_hz),
            steady: if known { self.refreshes.is_steady() } else { period.is_some() },
            frames: totals.frames,
            missed: totals.missed,
            stalls: totals.stalls,
            seconds: totals.wall.as_secs_f64(),
            tick_hz: settings.tick_rate.as_hz(),
        };
        let rate = settings.tick_rate;
        let expected_ticks = (rate.to_units(totals.wall) / rate.units_per_tick()) as u64;
        let lanes = totals.lanes.iter().map(|lane| lane.summary(known, milliseconds(elapsed), expected_ticks));
        Summary {
            display,
            modes: settings.modes.iter().copied().zip(lanes).collect(),
            deltas: None,
            faults: None,
            blind: None,
        }
    }
}
