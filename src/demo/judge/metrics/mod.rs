//! Judges each lane against the times at which frames were displayed. See docs/metrics.md.

mod display_times;
mod frames;
mod input_lag;
mod lane_totals;
mod refreshes;
mod skipped_refreshes;
mod totals;

use std::time::Duration;

use super::summary::{DisplaySummary, Evidence, PacingSummary, Setup, Summary};
use crate::demo::loops::mode::Mode;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::pacing::Decision;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::stamps::Source;
use crate::{Rate, Stamp, Timestamp};
use display_times::{DisplayTimes, Fate};
use frames::Passage;
pub use frames::{DrawnFrame, JUDDER, JudgedFrame, STALL, is_judder, is_same_rate};
use refreshes::{Gap, RefreshTracker};
use skipped_refreshes::SkippedRefreshes;
use totals::Totals;

/// After a gap this long, the window has been away, and the user starts watching afresh.
const AWAY: Duration = Duration::from_secs(1);
/// A window's first stamps wait for this many frames, or this long, so that they too are read with the grid known.
const OPENING_FRAMES: u64 = 64;
const OPENING: Duration = Duration::from_millis(750);

/// Which frames a summary covers.
#[derive(Clone, Copy)]
pub enum Span {
    /// Since the last settings.
    Whole,
    /// Since the window last came back, if it has been away.
    SinceReturn,
}

struct Displayed {
    at: Timestamp,
    evidence: Evidence,
    animation_ms: [f64; Mode::MAX_LANES],
}

#[derive(Default)]
enum Opening {
    #[default]
    NoFrameYet,
    Holding {
        until: Timestamp,
        stamps: Vec<Stamp>,
    },
    Over,
}

#[derive(Default)]
pub struct Metrics {
    source: Origin,
    advertised: Option<Rate>,
    opening: Opening,
    display_times: DisplayTimes,
    refreshes: RefreshTracker,
    skipped_refreshes: SkippedRefreshes,
    last_displayed: Option<Displayed>,
    /// Frames since that one whose fate is not known.
    unknown_since: u64,
    last_animation_ms: Option<[f64; Mode::MAX_LANES]>,
    /// The clock's own fit, for when no display times are known.
    estimated_period: Option<Duration>,
    last_plan: Option<Decision>,
    wall_stalled: bool,
    display_stalled: bool,
    totals: Totals,
    since_return: Option<Totals>,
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
        self.last_displayed = None;
        self.last_animation_ms = None;
        self.totals = Totals::new(settings.modes.len());
        self.since_return = None;
    }

    pub fn set_source(&mut self, source: &Origin) {
        self.source.clone_from(source);
    }

    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.advertised = rate;
        self.refreshes.set_advertised_rate(rate);
    }

    pub fn drawn(&mut self, frame: &DrawnFrame, estimated_period: Option<Duration>) {
        match self.opening {
            Opening::NoFrameYet if self.source.is_live() => {
                self.opening = Opening::Holding { until: frame.reading + OPENING, stamps: Vec::new() };
            }
            Opening::Holding { until, .. } if frame.reading < until && frame.id < OPENING_FRAMES => {}
            _ => self.end_opening(),
        }
        if self.may_skip_refreshes() {
            self.skipped_refreshes.add_reading(frame.reading);
        }
        self.estimated_period = estimated_period.or(self.estimated_period);
        self.last_plan = frame.plan;
        self.display_times.drawn(frame.clone());
    }

    pub fn presented(&mut self, at: Timestamp) {
        self.display_times.presented(at);
    }

    pub fn observe(&mut self, stamp: Stamp) {
        if let Opening::Holding { stamps, .. } = &mut self.opening {
            return stamps.push(stamp);
        }
        if let Stamp::Refresh { at } = stamp
            && self.may_skip_refreshes()
        {
            let frames = self.display_times.presented_before(at);
            for at in self.skipped_refreshes.before(at, frames, self.advertised) {
                self.match_to_frames(Stamp::Refresh { at });
            }
        }
        self.match_to_frames(stamp);
    }

    pub fn flush(&mut self) {
        if matches!(self.opening, Opening::Holding { .. }) {
            self.end_opening();
        }
        self.display_times.give_up();
    }

    pub fn next_judged(&mut self) -> Option<JudgedFrame> {
        let (drawn, fate) = self.display_times.next_settled()?;
        self.count_ticks(&drawn);
        let mut judged =
            JudgedFrame { drawn, displayed: None, is_dropped: false, interval_ms: None, errors_ms: None, missed: 0 };
        match fate {
            Fate::Displayed(at, evidence) => self.judge(&mut judged, at, evidence),
            Fate::NeverShown => judged.is_dropped = true,
            Fate::Unknown => {
                self.unknown_since += 1;
                self.count(|totals| totals.unknown += 1);
            }
        }
        // The gap reaches the screen with the next frame that is displayed, which may be a later one.
        let is_back = judged.errors_ms.is_none() && judged.interval_ms > Some(milliseconds(AWAY));
        if judged.drawn.wall_delta > AWAY || is_back {
            self.since_return = Some(Totals::new(self.totals.lanes.len()));
        }
        Some(judged)
    }

    fn end_opening(&mut self) {
        if let Opening::Holding { stamps, .. } = std::mem::replace(&mut self.opening, Opening::Over) {
            stamps.into_iter().for_each(|stamp| self.observe(stamp));
        }
    }

    /// X11's refreshes are asked for by number, so none goes unnoticed.
    fn may_skip_refreshes(&self) -> bool {
        self.source.is_live() && self.source != Origin::Platform(Source::X11)
    }

    fn match_to_frames(&mut self, stamp: Stamp) {
        match self.display_times.observe(stamp, self.refreshes.period()) {
            Some(_) if self.last_plan.is_some_and(|plan| plan.refreshes.is_none()) => self.refreshes.add_paced(),
            Some(at) => self.refreshes.add(at),
            None => {}
        }
    }

    fn count(&mut self, mut change: impl FnMut(&mut Totals)) {
        change(&mut self.totals);
        self.since_return.iter_mut().for_each(change);
    }

    fn count_ticks(&mut self, frame: &DrawnFrame) {
        self.count(|totals| totals.frames += 1);
        self.count(|totals| totals.paced += u64::from(frame.plan.is_some()));
        let before = self.last_animation_ms.replace(frame.lanes.map(|lane| lane.animation_ms));
        let Some(before) = before.filter(|_| frame.ran) else { return };
        self.count(|totals| totals.ran(frame, &before));
        // A frame that hangs is shown late, and the next is read late: that is one stall.
        let already_counted = std::mem::take(&mut self.display_stalled);
        if frame.wall_delta > STALL {
            self.count(|totals| totals.stalls += u64::from(!already_counted));
            self.wall_stalled = true;
        }
    }

    /// The refresh that a stamp stands for, if the stamp may be only a callback's time and the grid is steady.
    fn on_grid(&self, at: Timestamp, evidence: Evidence) -> Option<Timestamp> {
        let wobbles = match evidence {
            Evidence::Refresh => self.source.is_live(),
            // Xwayland's are a callback's too. At another rate than the monitor's, the refresh may really vary.
            _ if self.source == Origin::Platform(Source::X11) => {
                let hz = self.refreshes.period()?.recip();
                self.advertised.is_none_or(|rate| is_same_rate(rate.as_hz(), hz))
            }
            _ => false,
        };
        let is_later = |refresh: &Timestamp| {
            let since_last = self.last_displayed.as_ref().map(|last| refresh.since(last.at).as_secs_f64());
            since_last.zip(self.refreshes.period()).is_none_or(|(since_last, period)| since_last > period / 2.0)
        };
        wobbles.then(|| self.refreshes.nearest(at))?.filter(is_later)
    }

    fn judge(&mut self, judged: &mut JudgedFrame, stamped: Timestamp, evidence: Evidence) {
        let on_grid = self.on_grid(stamped, evidence);
        let at = on_grid.unwrap_or(stamped);
        judged.displayed = Some(at);
        self.count(|totals| totals.displayed(evidence, on_grid.is_some()));

        let frame = &judged.drawn;
        let animation_ms = frame.lanes.map(|lane| lane.animation_ms);
        let before = self.last_displayed.replace(Displayed { at, evidence, animation_ms });
        let wall_stalled = std::mem::take(&mut self.wall_stalled);
        let unknown = std::mem::take(&mut self.unknown_since);
        let Some(before) = before.filter(|before| frame.ran && before.evidence == evidence) else { return };

        let interval = at.since(before.at);
        // Where frames went unstamped, a long interval is a gap in the stamps, and the picture may have moved on.
        let display_stalled = interval > STALL && !wall_stalled && unknown == 0;
        let is_stall = wall_stalled || display_stalled;
        let frame_time = frame.plan.map_or(Duration::ZERO, |plan| plan.frame_time);
        let step = Passage {
            interval,
            age: at.since(frame.reading),
            moved_ms: std::array::from_fn(|lane| animation_ms[lane] - before.animation_ms[lane]),
            missed: if is_stall { 0 } else { self.refreshes.missed_in(Gap { interval, unknown, frame_time }) },
            is_stall,
        };
        self.display_stalled = display_stalled;
        self.count(|totals| totals.stalls += u64::from(display_stalled));
        self.count(|totals| totals.step(frame, &step));
        judged.missed = step.missed;
        judged.interval_ms = Some(milliseconds(interval));
        judged.errors_ms = step.errors_ms();
    }

    pub fn summary(&self, span: Span, source: &str, setup: Setup, settings: &Settings) -> Summary {
        let totals = match (span, &self.since_return) {
            (Span::SinceReturn, Some(totals)) => totals,
            _ => &self.totals,
        };
        let evidence = totals.evidence();
        let known = evidence != Evidence::None;
        let period = if known { self.refreshes.period() } else { self.estimated_period.map(|span| span.as_secs_f64()) };
        let steady = if known { self.refreshes.is_steady() } else { period.is_some() };
        let display = DisplaySummary {
            source: source.into(),
            evidence,
            hz: period.map(f64::recip).or(totals.mean_hz()),
            steady,
            is_games_rate: false,
            frames: totals.frames,
            missed: totals.missed,
            stalls: totals.stalls,
            seconds: totals.wall.whole.as_secs_f64(),
            tick_hz: settings.tick_rate.as_hz(),
            missed_counted: known && steady,
            unknown_frames: totals.unknown,
            stall_seconds: totals.elapsed().in_stalls.as_secs_f64(),
            judged_on_grid: known && totals.is_mostly_on_grid(),
            advertised_hz: self.advertised.map(Rate::as_hz),
            setup,
        };
        let expected_ticks = settings.tick_rate.ticks_in(totals.wall.whole);
        let lanes = settings.modes.iter().zip(&totals.lanes).map(|(&mode, lane)| {
            let mut summary = lane.summary(known, totals.timeline(mode), expected_ticks);
            // A log does not say in which tick a game acts on its input.
            summary.input_lag_ms = summary.input_lag_ms.filter(|_| mode != Mode::Yours);
            (mode, summary)
        });
        Summary {
            display,
            modes: lanes.collect(),
            disturbances: settings.disturbances.into(),
            pacing: PacingSummary::new(settings.pacing, totals.paced, self.last_plan),
            deltas: None,
            faults: None,
            blind: None,
        }
    }
}
