//! One game loop: each mode's rule for turning time into ticks.

use std::time::Duration;

use super::filters::{Smoother, Snapper};
use super::mode::Mode;
use crate::demo::milliseconds;
use crate::{FixedStep, Rate};

/// What every lane is told about a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameTiming {
    pub wall_delta: Duration,
    pub predicted_delta: Duration,
    pub refresh_period: Option<Duration>,
}

/// What a lane did in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LaneFrame {
    pub ticks: u32,
    /// Where it drew, from the tick before last (0) to the last (1), and on to a predicted one (2).
    pub blend: f64,
    pub animation_ms: f64,
    /// The time that it was fed.
    pub delta_ms: f64,
    /// The time that it holds towards the next tick.
    pub remainder_ms: f64,
    /// How far what it drew is behind the time that it was fed.
    pub lag_ms: f64,
    /// How far the start of this frame's first tick is behind the time that it was fed.
    pub first_tick_ms: f64,
    pub dropped_ms: f64,
}

impl LaneFrame {
    /// Whether it drew towards a tick that has not run yet.
    pub fn is_predicted(&self) -> bool {
        self.blend > 1.0
    }
}

pub struct Lane {
    mode: Mode,
    rate: Rate,
    step: FixedStep,
    /// `now - then` of the two timers, in nanoseconds times the rate's ticks, so that nothing is rounded.
    waited: u128,
    snapper: Snapper,
    smoother: Smoother,
    ticks: u64,
}

impl Lane {
    pub fn new(mode: Mode, rate: Rate, phase: Option<f64>) -> Self {
        let phase = phase.unwrap_or(if mode == Mode::FrameStamp { 0.5 } else { 0.0 });
        Self {
            mode,
            rate,
            step: FixedStep::new(rate).with_phase(phase),
            waited: (phase * units_per_tick(rate) as f64) as u128,
            snapper: Snapper::default(),
            smoother: Smoother::default(),
            ticks: 0,
        }
    }

    /// Only `fixed` has that option. It would only lengthen `ahead`'s jumps, and the rest are loops as games have them.
    pub fn set_hold_blend(&mut self, hold: bool) {
        self.step.set_hold_blend(hold && self.mode == Mode::Fixed);
    }

    /// Runs a frame. With no `timing`, as in the first frame or a pause, the lane only draws.
    pub fn run(&mut self, timing: Option<&FrameTiming>) -> LaneFrame {
        let delta = timing.map_or(Duration::ZERO, |timing| self.delta(timing));
        let mut dropped = Duration::ZERO;
        let (ticks, phase) = match self.mode {
            Mode::Naive | Mode::Compensated => self.poll_timer(delta),
            Mode::Locked | Mode::Yours => (timing.is_some().into(), 0.0),
            _ => {
                let advance = self.step.advance(delta);
                dropped = advance.dropped;
                (advance.ticks, self.step.phase())
            }
        };
        self.ticks += u64::from(ticks);

        let period_ms = 1e3 / self.rate.as_hz();
        let blend = match self.mode {
            Mode::Ahead => 1.0 + phase,
            mode if mode.interpolates() => phase,
            _ => 1.0,
        };
        LaneFrame {
            ticks,
            blend,
            animation_ms: (self.ticks as f64 - 1.0 + blend) * period_ms,
            delta_ms: milliseconds(delta),
            remainder_ms: phase * period_ms,
            lag_ms: (phase + 1.0 - blend) * period_ms,
            first_tick_ms: (f64::from(ticks) + phase) * period_ms,
            dropped_ms: milliseconds(dropped),
        }
    }

    fn delta(&mut self, timing: &FrameTiming) -> Duration {
        match self.mode {
            Mode::FrameStamp | Mode::Fixed | Mode::Ahead => timing.predicted_delta,
            Mode::Snapped => self.snapper.filter(timing.wall_delta, timing.refresh_period),
            Mode::Smoothed => self.smoother.filter(timing.wall_delta),
            _ => timing.wall_delta,
        }
    }

    fn poll_timer(&mut self, delta: Duration) -> (u32, f64) {
        let interval = units_per_tick(self.rate);
        self.waited += delta.as_nanos() * u128::from(self.rate.as_ratio().0);
        let naive = self.mode == Mode::Naive;
        let fires = if naive { self.waited >= interval } else { self.waited > interval };
        if fires {
            self.waited = if naive { 0 } else { self.waited % interval };
        }
        (fires.into(), self.waited as i64 as f64 / interval as i64 as f64)
    }
}

fn units_per_tick(rate: Rate) -> u128 {
    u128::from(rate.as_ratio().1) * 1_000_000_000
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run<const N: usize>(mode: Mode, tick_hz: u32, deltas_ms: [u64; N]) -> [LaneFrame; N] {
        let mut lane = Lane::new(mode, Rate::hz(tick_hz), None);
        let timing = |delta| FrameTiming { wall_delta: delta, predicted_delta: delta, refresh_period: None };
        deltas_ms.map(|ms| lane.run(Some(&timing(Duration::from_millis(ms)))))
    }

    #[test]
    fn naive_forgets_its_overshoot_and_compensated_keeps_it() {
        assert_eq!(run(Mode::Naive, 10, [60; 6]).map(|frame| frame.ticks), [0, 1, 0, 1, 0, 1]);
        assert_eq!(run(Mode::Compensated, 10, [70; 6]).map(|frame| frame.ticks), [0, 1, 1, 0, 1, 1]);
    }

    #[test]
    fn compensated_discards_whole_intervals() {
        assert_eq!(run(Mode::Compensated, 10, [250, 40, 20]).map(|frame| frame.ticks), [1, 0, 1]);
    }

    #[test]
    fn drawing_between_ticks_is_one_tick_behind() {
        let frames = run(Mode::Interpolated, 10, [25, 100]);
        assert_eq!(frames.map(|frame| (frame.animation_ms, frame.lag_ms)), [(-75.0, 100.0), (25.0, 100.0)]);
        let frames = run(Mode::Accumulator, 10, [25, 100]);
        assert_eq!(frames.map(|frame| (frame.animation_ms, frame.lag_ms)), [(0.0, 25.0), (100.0, 25.0)]);
    }

    #[test]
    fn drawing_ahead_is_not_behind_and_runs_no_more_ticks() {
        let frames = run(Mode::Ahead, 10, [25, 100]);
        let figures = frames.map(|frame| (frame.ticks, frame.animation_ms, frame.lag_ms));
        assert_eq!(figures, [(0, 25.0, 0.0), (1, 125.0, 0.0)]);
    }
}
