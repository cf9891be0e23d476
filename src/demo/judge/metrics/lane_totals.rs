//! One lane's running sums.

use std::ops::AddAssign;
use std::time::Duration;

use super::frames::is_judder;
use super::input_lag::InputLag;
use crate::demo::judge::summary::ModeSummary;
use crate::demo::loops::lane::LaneFrame;
use crate::demo::milliseconds;

/// Frames with more ticks than this share the last bucket, so that a hostile log cannot grow the table.
const MAX_TICKS_COUNTED: usize = 10_000;

/// A sum, and the part of it that fell in stalls.
#[derive(Clone, Copy, Default)]
pub struct Sum<T> {
    pub whole: T,
    pub in_stalls: T,
}

pub type Elapsed = Sum<Duration>;

/// The time that a lane is held against.
#[derive(Clone, Copy)]
pub struct Timeline {
    pub elapsed: Elapsed,
    /// Whether the loop knows of the time that it lost in a stall, and so can make up for it.
    pub makes_up_stalls: bool,
    /// How much later than usual the last frame was shown, which no loop has had the chance to make up.
    pub last_late_by: Duration,
}

impl<T: AddAssign + Copy> Sum<T> {
    pub fn add(&mut self, amount: T, is_stall: bool) {
        self.whole += amount;
        if is_stall {
            self.in_stalls += amount;
        }
    }
}

#[derive(Clone, Default)]
pub struct LaneTotals {
    ticks: u64,
    frames_by_ticks: Vec<u64>,
    dropped_ms: f64,
    /// Animation time over all frames, and over those that were displayed.
    drawn_ms: Sum<f64>,
    displayed_ms: Sum<f64>,
    judged: u64,
    judders: u64,
    error_sum: f64,
    error_squares: f64,
    error_max: f64,
    wall_error_max: f64,
    latency_sum: f64,
    input_lag: InputLag,
}

impl LaneTotals {
    pub fn ran(&mut self, frame: &LaneFrame, moved_ms: f64, wall_delta: Duration, is_stall: bool) {
        let bucket = (frame.ticks as usize).min(MAX_TICKS_COUNTED);
        if self.frames_by_ticks.len() <= bucket {
            self.frames_by_ticks.resize(bucket + 1, 0);
        }
        self.frames_by_ticks[bucket] += 1;
        self.ticks += u64::from(frame.ticks);
        self.dropped_ms += frame.dropped_ms;
        self.drawn_ms.add(moved_ms, is_stall);
        if !is_stall {
            self.wall_error_max = self.wall_error_max.max((moved_ms - milliseconds(wall_delta)).abs());
            self.input_lag.ran(frame, milliseconds(wall_delta));
        }
    }

    pub fn displayed(&mut self, moved_ms: f64, is_stall: bool) {
        self.displayed_ms.add(moved_ms, is_stall);
    }

    pub fn judge(&mut self, error_ms: f64, interval_ms: f64, latency_ms: f64) {
        self.judged += 1;
        self.judders += u64::from(is_judder(error_ms, interval_ms));
        self.error_sum += error_ms.abs();
        self.error_squares += error_ms * error_ms;
        self.error_max = self.error_max.max(error_ms.abs());
        self.latency_sum += latency_ms;
    }

    /// `timeline` is display time if that is `known`, and else the wall clock's.
    pub fn summary(&self, known: bool, timeline: Timeline, expected_ticks: u64) -> ModeSummary {
        let animation_ms = if known { self.displayed_ms } else { self.drawn_ms };
        let judged = (known && self.judged > 0).then_some(self.judged as f64);
        let frames_by_ticks = (0..).zip(self.frames_by_ticks.iter().copied());
        let (running_drift_ms, running_ms) = running_drift(animation_ms, timeline);
        let speed_percent = (running_ms > 0.0).then(|| 100.0 + 100.0 * running_drift_ms / running_ms);
        let latency_ms = judged.map(|count| self.latency_sum / count);
        let input_lag_ms = || self.input_lag.mean_ms(latency_ms?, speed_percent? / 100.0);
        ModeSummary {
            speed_percent,
            drift_ms: animation_ms.whole - milliseconds(timeline.elapsed.whole),
            running_drift_ms,
            swing_ms: self.error_max.max(self.wall_error_max),
            dropped_ms: self.dropped_ms,
            ticks: self.ticks,
            expected_ticks,
            ticks_per_frame: frames_by_ticks.filter(|&(_, frames)| frames > 0).collect(),
            judders: judged.map(|_| self.judders),
            judged_frames: judged.map_or(0, |_| self.judged),
            error_mean_ms: judged.map(|count| self.error_sum / count),
            error_rms_ms: judged.map(|count| (self.error_squares / count).sqrt()),
            error_max_ms: judged.map(|_| self.error_max),
            latency_ms,
            input_lag_ms: input_lag_ms(),
        }
    }
}

/// The drift, and the milliseconds in which it came about. Stalls are left out, unless there is nothing else.
fn running_drift(animation_ms: Sum<f64>, timeline: Timeline) -> (f64, f64) {
    let Timeline { elapsed, makes_up_stalls, last_late_by } = timeline;
    let running_ms = milliseconds(elapsed.whole - elapsed.in_stalls);
    let in_stalls_ms = animation_ms.in_stalls - milliseconds(elapsed.in_stalls);
    if running_ms == 0.0 {
        return (in_stalls_ms, milliseconds(elapsed.whole));
    }
    let drift_ms = animation_ms.whole - animation_ms.in_stalls - running_ms;
    // A loop that spreads a stall's time over the next frames is not fast.
    let drift_ms = if makes_up_stalls { offset(drift_ms, in_stalls_ms) } else { drift_ms };
    (offset(drift_ms, milliseconds(last_late_by)), running_ms)
}

/// What is left of `drift_ms` when `other_ms` has cancelled what it can.
fn offset(drift_ms: f64, other_ms: f64) -> f64 {
    (drift_ms + other_ms).max(drift_ms.min(0.0)).min(drift_ms.max(0.0))
}
