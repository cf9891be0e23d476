//! The running sums of a run, which start again with new settings.

use std::time::Duration;

use super::frames::{DrawnFrame, Passage, STALL};
use super::lane_totals::{Elapsed, LaneTotals, Timeline};
use crate::demo::judge::summary::Evidence;
use crate::demo::loops::mode::Mode;
use crate::demo::milliseconds;

#[derive(Default)]
pub struct Totals {
    pub frames: u64,
    pub paced: u64,
    pub unknown: u64,
    pub missed: u64,
    pub stalls: u64,
    pub wall: Elapsed,
    pub lanes: Vec<LaneTotals>,
    display: Elapsed,
    shown: u64,
    assumed: u64,
    on_grid: u64,
    /// From reading to screen, stalls apart: the sum, the number of frames in it, and the last frame's.
    age_sum: Duration,
    aged: u32,
    last_age: Duration,
}

impl Totals {
    pub fn new(lanes: usize) -> Self {
        Self { lanes: vec![LaneTotals::default(); lanes], ..Self::default() }
    }

    /// `before_ms` is each lane's animation time in the frame before.
    pub fn ran(&mut self, frame: &DrawnFrame, before_ms: &[f64]) {
        let is_stall = frame.wall_delta > STALL;
        self.wall.add(frame.wall_delta, is_stall);
        for ((totals, lane), before_ms) in self.lanes.iter_mut().zip(&frame.lanes).zip(before_ms) {
            totals.ran(lane, lane.animation_ms - before_ms, frame.wall_delta, is_stall);
        }
    }

    pub fn displayed(&mut self, evidence: Evidence, on_grid: bool) {
        self.shown += u64::from(evidence == Evidence::Shown);
        self.assumed += u64::from(evidence != Evidence::Shown);
        self.on_grid += u64::from(on_grid);
    }

    pub fn step(&mut self, frame: &DrawnFrame, step: &Passage) {
        self.display.add(step.interval, step.is_stall);
        self.missed += step.missed;
        self.last_age = if step.is_stall { Duration::ZERO } else { step.age };
        self.age_sum = self.age_sum.saturating_add(self.last_age);
        self.aged = self.aged.saturating_add(u32::from(!step.is_stall));
        let errors_ms = step.errors_ms();
        for (index, (totals, lane)) in self.lanes.iter_mut().zip(&frame.lanes).enumerate() {
            totals.displayed(step.moved_ms[index], step.is_stall);
            if let Some(errors_ms) = errors_ms {
                totals.judge(errors_ms[index], milliseconds(step.interval), milliseconds(step.age) + lane.lag_ms);
            }
        }
    }

    pub fn evidence(&self) -> Evidence {
        // A few stamps in a run that had next to none say nothing about it.
        if self.display.whole.is_zero() || self.unknown > self.frames / 10 * 9 + 9 {
            Evidence::None
        } else if self.shown >= self.assumed {
            Evidence::Shown
        } else {
            Evidence::Refresh
        }
    }

    /// The display's time if that is known, and else the wall clock's.
    pub fn elapsed(&self) -> Elapsed {
        if self.evidence() == Evidence::None { self.wall } else { self.display }
    }

    pub fn timeline(&self, mode: Mode) -> Timeline {
        let mean = |total: Duration| total.checked_div(self.aged).unwrap_or_default();
        let lateness = self.last_age.saturating_sub(mean(self.age_sum));
        let is_late = self.evidence() != Evidence::None && lateness > mean(self.display.whole) / 2;
        Timeline {
            elapsed: self.elapsed(),
            makes_up_stalls: !matches!(mode, Mode::Locked | Mode::Yours),
            last_late_by: if is_late { lateness } else { Duration::ZERO },
        }
    }

    pub fn mean_hz(&self) -> Option<f64> {
        let pictures = if self.evidence() == Evidence::None { self.frames } else { self.shown + self.assumed };
        let elapsed = self.elapsed().whole;
        (!elapsed.is_zero()).then(|| pictures.saturating_sub(1) as f64 / elapsed.as_secs_f64())
    }

    pub fn is_mostly_on_grid(&self) -> bool {
        2 * self.on_grid > self.shown + self.assumed
    }
}
