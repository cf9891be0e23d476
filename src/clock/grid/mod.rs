//! Finds the refresh grid in a stream of instants, holds on to it through noise, and lets go when it breaks.

mod fit;
mod line;
mod random_walk;
mod search;

use core::time::Duration;

use super::math::{Nanos, SECOND, ceil, fold, instant, is_whole_milliseconds, round};
use crate::{Rate, Timestamp};
use fit::Fit;
pub(super) use line::Line;
use search::{Recent, WINDOW};

/// Faster displays are found where the evidence is plain, but never guessed at.
pub const FASTEST_DISPLAY: Nanos = SECOND / 600.0;
/// How far from their refresh stamps can lie, in periods: half a millisecond of wobble at 360 Hz.
const STAMP_OFFSET: f64 = 0.2;
/// The same for readings: two milliseconds of jitter at 240 Hz, with room for the fit to be off.
const READING_OFFSET: f64 = 0.35;
/// A rival's period must differ by this share. A nearer one is the same grid, fitted to fewer samples.
const RIVAL_DIFFERENCE: f64 = 0.08;
/// More samples than chance puts on a grid.
pub(super) const SAMPLES_TO_CONFIRM: u32 = 24;
/// What wanders and yet keeps to a line for this many samples is a display after all.
const SAMPLES_TO_CONFIRM_WANDERING: u32 = 1000;
/// Windows claims 59 Hz for 59.94.
const CLAIM_TOLERANCE_HZ: f64 = 1.0;
/// Where no grid has lasted for this many samples, as with variable refresh, a new one is not believed until it
/// has lasted, and the costly search runs less often.
const IDLE_AFTER: u64 = 128;
const IDLE_SEARCH_INTERVAL: u64 = 4;

/// The instants `anchor + n * period`.
#[derive(Clone, Copy, Debug)]
pub struct Refreshes {
    pub anchor: Nanos,
    pub period: Nanos,
}

impl Refreshes {
    pub fn nearest(self, at: Nanos) -> Nanos {
        at - fold(at - self.anchor, self.period)
    }

    pub fn first_from(self, at: Nanos) -> Nanos {
        self.anchor + ceil((at - self.anchor) / self.period) * self.period
    }
}

/// Where an instant fell: the result of [`RefreshGrid::add`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// On the grid.
    On,
    /// Off the grid, or there is none.
    Off,
    /// On a grid that was found with it, as after a move to another monitor.
    OnNewGrid,
}

/// Finds a display's refreshes in a stream of instants, some of which may be missing, noisy or wrong.
///
/// ```
/// use framestamp::{RefreshGrid, Timestamp};
///
/// let mut grid = RefreshGrid::new();
/// for refresh in (0..60).filter(|refresh| refresh % 7 != 6) {
///     grid.add(Timestamp::from_nanos(refresh * 10_000_000));
/// }
/// assert_eq!(grid.period().map(|period| period.as_millis()), Some(10));
/// assert_eq!(grid.next_after(Timestamp::from_nanos(612_000_000)), Some(Timestamp::from_nanos(620_000_000)));
/// ```
#[derive(Clone, Debug)]
pub struct RefreshGrid {
    /// How far from its refresh an instant can lie, in periods.
    max_offset: f64,
    least_offset: f64,
    advertised: Option<Rate>,
    recent: Recent,
    state: State,
    samples_since_lasting_grid: u64,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Searching,
    Held(Fit),
    /// Not in use, but it may yet recover.
    Broken {
        fit: Fit,
        samples: usize,
    },
}

impl State {
    fn fit(&self) -> Option<&Fit> {
        match self {
            Self::Searching => None,
            Self::Held(fit) | Self::Broken { fit, .. } => Some(fit),
        }
    }

    /// The state that follows, once a sample has been added to `fit`.
    fn after(self, fit: Fit) -> Self {
        match self {
            _ if !fit.is_broken() => Self::Held(fit),
            _ if !fit.has_lasted() => Self::Searching,
            // A burst of late samples often ends on the same grid, so it is kept until a search could replace it.
            Self::Broken { samples: WINDOW.., .. } => Self::Searching,
            Self::Broken { samples, .. } => Self::Broken { fit, samples: samples + 1 },
            _ => Self::Broken { fit, samples: 1 },
        }
    }
}

impl Default for RefreshGrid {
    fn default() -> Self {
        Self::new()
    }
}

impl RefreshGrid {
    /// A grid for the times of stamps, which lie within a fifth of a period of their refresh.
    pub fn new() -> Self {
        Self {
            max_offset: STAMP_OFFSET,
            least_offset: STAMP_OFFSET,
            advertised: None,
            recent: Recent::default(),
            state: State::Searching,
            samples_since_lasting_grid: 0,
        }
    }

    /// A grid for wall-clock readings at the starts of frames, which scatter by up to a third of a period.
    pub fn for_readings() -> Self {
        Self { least_offset: READING_OFFSET, ..Self::new() }
    }

    /// Gives the rate that the monitor claims.
    ///
    /// Instants at every second refresh of 120 Hz look like 60 Hz. Where they fit the claim as well as they fit a
    /// whole multiple or fraction of it, the claim decides. Any other claim is ignored.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.advertised = rate;
    }

    /// Takes the next instant.
    pub fn add(&mut self, at: Timestamp) -> Placement {
        // Rounded stamps are a browser's, which are the times of callbacks and scatter as readings do.
        let is_rounded = self.recent.last().is_some_and(|&last| is_whole_milliseconds(at.nanos_after(last)));
        self.max_offset = if is_rounded { READING_OFFSET } else { self.least_offset };
        self.recent.push(at);
        self.samples_since_lasting_grid += 1;
        let placement = self.place(at);
        let better = match (self.state, placement) {
            (State::Held(fit), Placement::On) => self.at_advertised_rate(fit),
            (State::Held(fit), _) if fit.is_shaken() => self.search().filter(|rival| differ(rival, &fit)),
            (State::Held(_), _) => None,
            (State::Searching | State::Broken { .. }, _) => self.search(),
        };
        let Some(fit) = better else { return placement };
        self.state = State::Held(fit);
        Placement::OnNewGrid
    }

    /// The time between refreshes, once more instants have confirmed it than chance would supply.
    pub fn period(&self) -> Option<Duration> {
        self.confirmed_period().map(|nanos| Duration::from_nanos((nanos + 0.5) as u64))
    }

    /// Refreshes a second, without the rounding of [`period`](Self::period).
    pub fn hz(&self) -> Option<f64> {
        self.confirmed_period().map(|nanos| 1e9 / nanos)
    }

    /// The refresh that is nearest to `at`. It is known from the first few instants, before the period is confirmed.
    pub fn nearest(&self, at: Timestamp) -> Option<Timestamp> {
        let nanos = at.as_nanos().saturating_add_signed(round(self.line()?.snap(at, 0.0)) as i64);
        Some(Timestamp::from_nanos(nanos))
    }

    /// The first refresh after `at`. It is known whenever [`nearest`](Self::nearest) is.
    pub fn next_after(&self, at: Timestamp) -> Option<Timestamp> {
        let line = self.line()?;
        Some(at + Duration::from_nanos(round(line.snap(at, line.period() / 2.0 + 1.0)) as u64))
    }

    /// The refreshes around `at`, once the period is confirmed.
    pub(super) fn refreshes_near(&self, at: Timestamp) -> Option<Refreshes> {
        Some(Refreshes { period: self.confirmed_period()?, anchor: instant(self.nearest(at)?) })
    }

    pub(super) fn line(&self) -> Option<&Line> {
        match &self.state {
            State::Held(fit) => Some(&fit.line),
            _ => None,
        }
    }

    /// Whether the grid has the rate that the monitor claims. `None` without both a grid and a claim.
    pub(super) fn is_as_advertised(&self) -> Option<bool> {
        Some(agrees(self.line()?.period(), self.advertised?))
    }

    /// Whether the grid has held for longer than frames of steady cost usually pass for one.
    pub(super) fn has_lasted(&self) -> bool {
        self.confirmed_period().is_some() && self.state.fit().is_some_and(Fit::has_lasted)
    }

    /// Whether the latest instants keep to a grid as a display's do, confirmed or not.
    pub(crate) fn may_be_a_display(&self) -> bool {
        matches!(self.state, State::Held(fit) if !fit.is_random_walk() && fit.line.period() > FASTEST_DISPLAY)
    }

    /// Whether a grid is to be expected: at the start, and where one has lasted lately.
    pub(super) fn is_likely(&self) -> bool {
        self.samples_since_lasting_grid <= IDLE_AFTER
    }

    fn confirmed_period(&self) -> Option<f64> {
        let State::Held(fit) = &self.state else { return None };
        let is_unlikely = fit.is_random_walk() || !self.is_likely();
        let is_suspect = is_unlikely && self.is_as_advertised() != Some(true);
        let needed = if is_suspect { SAMPLES_TO_CONFIRM_WANDERING } else { SAMPLES_TO_CONFIRM };
        (fit.inliers >= needed).then(|| fit.line.period())
    }

    fn place(&mut self, at: Timestamp) -> Placement {
        let Some(mut fit) = self.state.fit().copied() else { return Placement::Off };
        let is_inlier = fit.add(at, self.max_offset);
        self.state = self.state.after(fit);
        if fit.has_lasted() && !fit.is_random_walk() {
            self.samples_since_lasting_grid = 0;
        }
        if is_inlier { Placement::On } else { Placement::Off }
    }

    fn search(&self) -> Option<Fit> {
        if !self.is_likely() && !self.samples_since_lasting_grid.is_multiple_of(IDLE_SEARCH_INTERVAL) {
            return None;
        }
        let is_start = self.recent.pushed() < 5;
        let follows_a_display = self.state.fit().is_some_and(Fit::has_lasted);
        let quick = if is_start || follows_a_display { search::search_two_gaps(&self.recent) } else { None };
        quick.or_else(|| search::search(&self.recent, self.max_offset))
    }

    /// The same grid at the advertised rate, if that is a multiple or a fraction of it which the instants fit.
    fn at_advertised_rate(&self, mut fit: Fit) -> Option<Fit> {
        let advertised = self.advertised?;
        let ratio = advertised.as_hz() * fit.line.period() / 1e9;
        let factor = if ratio >= 1.0 { round(ratio) } else { 1.0 / round(1.0 / ratio) };
        let period = fit.line.period() / factor;
        if factor == 1.0 || !agrees(period, advertised) || fit.inliers < SAMPLES_TO_CONFIRM || fit.is_random_walk() {
            return None;
        }
        Fit::through(&self.recent.newest::<WINDOW>()?, period, self.max_offset / 2.0)?;
        fit.line.rescale(factor);
        Some(fit)
    }
}

fn differ(rival: &Fit, held: &Fit) -> bool {
    (rival.line.period() / held.line.period() - 1.0).abs() > RIVAL_DIFFERENCE
}

fn agrees(period: f64, advertised: Rate) -> bool {
    (1e9 / period - advertised.as_hz()).abs() < CLAIM_TOLERANCE_HZ
}
