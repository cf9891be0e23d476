//! The rates of a run, and which of them are a display's.
//!
//! A steady rate is the game's own until there is evidence for a display: a rate that displays have, or frames that
//! last whole multiples of it.

use std::collections::BTreeMap;

use super::display_rates::{self, FAR_APART, LEAST_USUAL_HZ, POSSIBLE_HZ};
use super::rhythm::Rhythm;
use crate::demo::judge::finding::{RatePeriod, Refresh};

/// One frame can last whole refreshes more by chance.
const MIN_EVIDENCE: usize = 2;

/// A part of the run with one rate.
#[derive(Clone, Debug)]
pub struct Period {
    pub from_s: f64,
    pub to_s: f64,
    pub steps: usize,
    /// With those that were never shown.
    pub frames: u64,
    pub ms: f64,
    pub grid: Option<Grid>,
    pub rhythm: Option<Rhythm>,
    /// Whether its frames are as even as a limiter's.
    pub is_metered: bool,
    /// The steps that asked for vsync, and those that asked to tear.
    pub synced: usize,
    pub torn: usize,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub period_ms: f64,
    /// The refreshes to a frame that the game aims at.
    pub cadence: u32,
    /// How many frames lasted each number of refreshes.
    pub lengths: BTreeMap<u32, u64>,
    /// Frames that lasted whole refreshes more, or pushed another out. Hitches do not count.
    pub evidence: usize,
}

impl Grid {
    /// Each length beyond the cadence, in refreshes, with its number of frames.
    fn excesses(&self) -> impl Iterator<Item = (u64, u64)> {
        self.lengths.range(self.cadence + 1..).map(|(length, frames)| (u64::from(length - self.cadence), *frames))
    }

    /// Takes in the frames of the same display, of which `other` may have seen only every second refresh.
    fn join(&mut self, mut other: Self, other_share: f64) {
        if other.period_ms < 0.75 * self.period_ms {
            std::mem::swap(self, &mut other);
            return self.join(other, 1.0 - other_share);
        }
        let times = (other.period_ms / self.period_ms).round();
        self.period_ms += other_share * (other.period_ms / times - self.period_ms);
        // A game aims at the fastest that it keeps for a good part of the time.
        let cadence = other.cadence * times as u32;
        if other_share > if cadence < self.cadence { 0.1 } else { 0.9 } {
            self.cadence = cadence;
        }
        self.evidence += other.evidence;
        for (length, frames) in other.lengths {
            *self.lengths.entry(length * times as u32).or_default() += frames;
        }
    }
}

impl Period {
    pub fn fps(&self) -> Option<f64> {
        (self.ms > 0.0).then(|| 1e3 * self.frames as f64 / self.ms)
    }

    fn shows_refreshes(&self) -> bool {
        self.grid.as_ref().is_some_and(|grid| grid.evidence >= MIN_EVIDENCE)
    }

    pub fn display_hz(&self) -> Option<f64> {
        let grid = self.grid.as_ref()?;
        let hz = 1e3 / grid.period_ms;
        let is_asked_for = 2 * self.synced > self.steps && self.is_metered && hz > LEAST_USUAL_HZ;
        (self.shows_refreshes() || is_asked_for || display_rates::may_be_common(hz, self.steps)).then_some(hz)
    }

    /// Whether its frames, or those of it that are shown, come faster than `hz`.
    pub fn is_faster_than(&self, hz: f64) -> bool {
        1e3 * self.steps as f64 > hz * self.ms
    }

    fn is_too_fast(&self) -> bool {
        self.is_faster_than(*POSSIBLE_HZ.end())
    }

    /// Whether each keeps a steady rate of its own, and the two are far apart.
    pub fn is_held_apart_from(&self, other: &Self) -> bool {
        let ratio = self.fps().zip(other.fps()).map_or(1.0, |(a, b)| a.max(b) / a.min(b));
        self.grid.is_some() && other.grid.is_some() && ratio > FAR_APART
    }

    fn has_rate_of(&self, other: &Self) -> bool {
        let are_alike = |a: f64, b: f64| (a / b - 1.0).abs() < 0.01;
        let frame_ms = |grid: &Grid| grid.period_ms * f64::from(grid.cadence);
        let both = self.grid.as_ref().zip(other.grid.as_ref());
        // No display changes to 30 Hz: that is every second refresh of the same one.
        let is_share = |slow: &Grid, fast: &Grid| {
            let times = (slow.period_ms / fast.period_ms).round();
            1e3 / slow.period_ms < LEAST_USUAL_HZ && are_alike(slow.period_ms, times * fast.period_ms)
        };
        both.is_some_and(|(a, b)| {
            are_alike(a.period_ms, b.period_ms)
                || are_alike(frame_ms(a), frame_ms(b))
                || is_share(a, b)
                || is_share(b, a)
        })
    }

    fn join(&mut self, other: &Self) {
        let other_share = other.steps as f64 / (self.steps + other.steps) as f64;
        match (self.has_rate_of(other), &mut self.grid, &other.grid) {
            (true, Some(grid), Some(other)) => grid.join(other.clone(), other_share),
            _ => self.grid = None,
        }
        if other_share > 0.5 {
            (self.rhythm, self.is_metered) = (other.rhythm, other.is_metered);
        }
        self.to_s = other.to_s;
        self.steps += other.steps;
        self.frames += other.frames;
        self.ms += other.ms;
        self.synced += other.synced;
        self.torn += other.torn;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct DisplayRate {
    pub hz: f64,
    /// The refreshes to a frame that the game aims at.
    pub cadence: u32,
    /// The frames that lasted longer, the refreshes by which they did, and all the frames on a display.
    pub late: u64,
    pub missed: u64,
    pub frames: u64,
}

pub struct Periods {
    pub all: Vec<Period>,
    /// The fastest display that held the frames back. A compositor that drops some says nothing of the display.
    pub held_to_hz: Option<f64>,
}

impl Periods {
    /// Joins the blocks that have one display's rate, and then those that have none.
    pub fn of(blocks: &[Period]) -> Self {
        let mut periods = blocks.to_vec();
        let mut join_where = |belong: &dyn Fn(&Period, &Period) -> bool| {
            periods.dedup_by(|next, last| {
                belong(last, next) && {
                    last.join(next);
                    true
                }
            });
        };
        join_where(&Period::has_rate_of);
        let kind = |period: &Period| {
            (period.rhythm.as_ref().map(std::mem::discriminant), period.is_too_fast(), 2 * period.torn > period.steps)
        };
        join_where(&|a, b| {
            a.display_hz().or(b.display_hz()).is_none() && kind(a) == kind(b) && !a.is_held_apart_from(b)
        });
        let holding = periods.iter().filter(|period| period.frames == period.steps as u64 && period.ms > 1e3);
        Self { held_to_hz: holding.filter_map(Period::display_hz).reduce(f64::max), all: periods }
    }

    pub fn on_display(&self) -> impl Iterator<Item = (&Period, &Grid)> {
        self.all
            .iter()
            .filter(|period| period.display_hz().is_some())
            .filter_map(|period| Some((period, period.grid.as_ref()?)))
    }

    /// Whether most of the steps are such, apart from those that ran free.
    pub fn is_mostly(&self, test: impl Fn(&Period) -> bool) -> bool {
        let held = || self.all.iter().filter(|period| !self.runs_free(period));
        2 * held().filter(|period| test(period)).map(|period| period.steps).sum::<usize>()
            > held().map(|period| period.steps).sum()
    }

    /// Whether `period` is too fast for any display, or for the one that the same run kept to.
    pub fn runs_free(&self, period: &Period) -> bool {
        let outruns = || self.held_to_hz.is_some_and(|hz| period.is_faster_than(1.5 * hz));
        period.display_hz().is_none() && (period.is_too_fast() || outruns())
    }

    /// The display's rate that held longest, if most frames kept to a display.
    pub fn display_rate(&self) -> Option<DisplayRate> {
        let time_at =
            |rate: &Period| self.all.iter().filter(|other| other.has_rate_of(rate)).map(|other| other.ms).sum::<f64>();
        let (_, main) = self.on_display().max_by_key(|(period, _)| (time_at(period) as u64, period.steps))?;
        let excesses = || self.on_display().flat_map(|(_, grid)| grid.excesses());
        self.is_mostly(|period| period.display_hz().is_some()).then(|| DisplayRate {
            hz: 1e3 / main.period_ms,
            cadence: main.cadence,
            late: excesses().map(|(_, frames)| frames).sum(),
            missed: excesses().map(|(refreshes, frames)| refreshes * frames).sum(),
            frames: self.on_display().map(|(period, _)| period.steps as u64).sum(),
        })
    }

    /// What display times with these rates say of the display.
    pub fn refresh(&self, is_even: bool) -> Refresh {
        let is_synced = |period: &Period| 2 * period.synced > period.steps;
        let is_on_display = |period: &Period| period.display_hz().is_some();
        if self.is_mostly(|period| period.shows_refreshes() || is_synced(period) && is_on_display(period)) {
            Refresh::Fixed
        } else if self.is_mostly(|period| is_on_display(period) || is_even && period.is_metered) {
            Refresh::FixedOrCapped
        } else if self.is_mostly(|period| is_synced(period) && period.is_faster_than(LEAST_USUAL_HZ / 2.0)) {
            Refresh::Variable
        } else if self.is_mostly(|period| period.is_faster_than(LEAST_USUAL_HZ / 2.0) && period.steps > 50) {
            Refresh::VariableOrTearing
        } else {
            Refresh::Unknown
        }
    }

    pub fn list(&self) -> Vec<RatePeriod> {
        let of = |period: &Period| RatePeriod {
            from_s: period.from_s,
            to_s: period.to_s,
            hz: period.display_hz(),
            fps: period.fps(),
        };
        self.all.iter().map(of).collect()
    }
}
