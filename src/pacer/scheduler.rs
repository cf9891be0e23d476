//! The pacer behind its public face: learns from each frame that has ended, and decides for the next.

use super::backstop::VsyncWatch;
use super::costs::{Costs, Forecast};
use super::deadline::{Deadline, MARGIN};
use super::limiter::{Limit, Limiter};
use super::outcome::{LONGEST_FRAME, Outcome, Settled};
use super::pace::{Backstop, Pace};
use super::planner::{Planner, Progress, Tactic};
use super::rate_control::RateControl;
use super::rates::{CAP_TOLERANCE, LATE_SHARE, Rates};
use super::settings::Settings;
use super::situation::Situation;
use super::status::{PaceReason, PaceState, PaceStatus};
use crate::FrameClock;
use crate::clock::display::{DisplayModel, Refreshes, agree};
use crate::clock::history::{Fate, History, Plan, Record, Start};
use crate::clock::math::{Nanos, SECOND};

/// The frames that can be on their way to the screen at once, or wait for their stamps.
const IN_FLIGHT: u64 = 16;
/// With no rate known, a loop that must be held back gets the commonest.
const GUESSED_PERIOD: Nanos = SECOND / 60.0;
/// Whatever the readings and the stamps have said, no wait is as long as three frame times.
const LONGEST_WAIT: f64 = 2.9;

#[derive(Clone, Debug, Default)]
pub struct Scheduler {
    rate_control: RateControl,
    deadline: Deadline,
    limiter: Limiter,
    /// Holds the cap whatever else is decided.
    cap_guard: Limiter,
    vsync: VsyncWatch,
    forecast: Forecast,
    next_review: Nanos,
    /// The display that the rate was chosen for.
    rates: Option<Rates>,
    /// The first frame of which more may be heard, and how far the one before it got.
    unsettled: u64,
    progress: Progress,
    last_released: Option<Nanos>,
    pub newest_gpu_time: Option<u64>,
}

impl Scheduler {
    /// Forgets all but the cap's count.
    pub fn reset(&mut self, frame: u64) {
        *self = Self { limiter: self.limiter, cap_guard: self.cap_guard, unsettled: frame, ..Self::default() };
    }

    /// How long after `now` the next frame may start.
    pub fn wait(&self, clock: &FrameClock, settings: Settings, plan: Option<Plan>, now: Nanos) -> Nanos {
        let limit = self.limit(&clock.display, settings, now);
        let by_limit = bounded(self.limiter.next_start(limit) - now, limit.interval);
        // A long queue is drained over several frames.
        let latest = |plan: Plan| clock.history.last().map_or(now, Record::begun) + 2.5 * plan.frame_time;
        let by_plan = plan.map_or(0.0, |plan| bounded(plan.start.min(latest(plan)) - now, plan.frame_time));
        // A plan keeps the cap by itself, and may have to start one frame sooner after the one before.
        let cap = loosest_cap(settings);
        let by_cap = bounded(self.cap_guard.next_start(cap) - cap.interval - now, cap.interval);
        let is_held = plan.is_some_and(|plan| plan.release.is_some());
        by_plan.max(by_cap).max(if is_held { 0.0 } else { by_limit })
    }

    /// Whether a frame that begins `now` has not waited for the cap.
    pub fn breaks_cap(&self, settings: Settings, now: Nanos) -> bool {
        let cap = loosest_cap(settings);
        cap.interval > 0.0 && self.cap_guard.next_start(cap) - cap.interval > now + MARGIN
    }

    pub fn plan(&self, clock: &FrameClock, settings: Settings, now: Nanos) -> Option<Plan> {
        let rates = self.rates.filter(|&rates| may_plan(rates, settings))?;
        let tactic = self.tactic(&clock.display, settings, rates, now)?;
        let planner = self.planner(rates);
        let history = &clock.history;
        let mut before = history
            .range(self.unsettled..history.pushed())
            .fold(self.progress, |before, frame| planner.follow(before, frame));
        let last = history.last().filter(|last| !last.work.was_rushed)?;
        // Nothing can be foreseen while frame after frame is far too slow, as on a loading screen.
        let costs = history.range(0..history.pushed()).rev().filter(|frame| frame.work.submitted.is_some()).take(2);
        if costs.filter(|frame| frame.work.cpu() > 2.0 * tactic.frame_time).count() == 2 {
            return None;
        }
        if last.plan.is_none() && tactic.holds {
            before = planner.make_way(tactic, before, now);
        }
        // Readings and times that cannot be true must not take the plan far from the present.
        let horizon = now + LONGEST_WAIT * rates.covering(settings.cap()).max(LONGEST_FRAME);
        let mut plan = Some(planner.plan(tactic, before, now)).filter(|plan| plan.seen_at < horizon)?;
        if !tactic.holds && !clock.display.sees_frames() {
            // A full swap chain let this frame begin late because an earlier one was. That has been seen by now.
            plan.gap = plan.frame_time;
        }
        Some(plan)
    }

    /// Learns from the frames that have ended by `now`.
    pub fn settle(&mut self, clock: &mut FrameClock, settings: Settings, now: Nanos) {
        let FrameClock { history, display, .. } = clock;
        if let Some(last) = history.last() {
            display.follow_refresh_stamps(last.reading);
        }
        while self.unsettled < history.pushed() && self.is_settled(history, display) {
            self.learn(history, display, settings, now);
            self.unsettled += 1;
        }
        let rates = Rates::of(display, settings);
        if !is_same_display(core::mem::replace(&mut self.rates, rates), rates) {
            match rates {
                Some(Rates::Variable { .. }) => self.rate_control.let_go(),
                _ => self.rate_control.restart(history.pushed()),
            }
            self.deadline = Deadline::default();
            self.next_review = now;
        }
    }

    /// Takes the frame that has just begun, and chooses for the next.
    pub fn begin_frame(&mut self, clock: &FrameClock, settings: Settings, reading: Nanos, now: Nanos) {
        self.limiter.begin_frame(reading, self.limit(&clock.display, settings, now));
        self.cap_guard.begin_frame(reading, loosest_cap(settings));
        let history = &clock.history;
        let Some(rates) = self.rates.filter(|&rates| may_plan(rates, settings)) else {
            if !settings.hidden {
                self.rate_control.restart(history.pushed());
            }
            return;
        };
        if now < self.next_review {
            return;
        }
        self.next_review = now + LONGEST_FRAME;
        let costs = Costs::new(history, self.rate_control.first_cost(), now);
        self.forecast = costs.forecast().unwrap_or(self.forecast);
        let tactic = self.tactic(&clock.display, settings, rates, now);
        let was_unexplained = self.rate_control.is_unexplained();
        self.rate_control.review(Situation {
            now,
            next_frame: history.pushed(),
            rates,
            costs,
            forecast: self.forecast,
            least_notice: self.planner(rates).least_notice(None),
            cap: cap_on(rates, settings),
            may_start_late: can_start_late(&clock.display, settings, rates),
            is_as_advertised: clock
                .display
                .advertised_rate()
                .is_some_and(|rate| agree(rates.shortest(), 1e9 / rate.as_hz())),
            is_blind: self.is_blind(&clock.display),
            may_vary_unseen: !clock.display.sees_frames()
                && (settings.variable_refresh || !clock.display.rounds_frames()),
            is_limited: history.last().is_some_and(|frame| frame.work.was_delayed),
            is_display_in_doubt: !settings.variable_refresh && clock.display.is_in_doubt(),
            starts_early: tactic.is_some_and(|tactic| tactic.timing == Start::Early),
        });
        // Work that was not told has passed for part of the deadline.
        if self.rate_control.is_unexplained() && !was_unexplained {
            self.deadline = Deadline::default();
        }
    }

    /// Whether a frame so planned has to start before the display has taken the one before.
    pub fn runs_ahead(&self, plan: Option<Plan>) -> bool {
        let Some(plan) = plan else {
            return self.rate_control.is_probing() || self.rate_control.frame_time().is_some();
        };
        plan.timing == Start::Early || plan.seen_at - plan.start > plan.gap + self.deadline.least_notice() - MARGIN
    }

    pub fn status(&self, clock: &FrameClock, settings: Settings) -> PaceStatus {
        let last = clock.history.last();
        let now = last.map_or(0.0, Record::begun);
        let plan = last.and_then(|frame| frame.plan);
        let needed = self.rate_control.frame_time().unwrap_or(0.0);
        let is_capped = |rates: Rates| cap_on(rates, settings) > 0.0 && rates.covering(settings.cap()) >= needed;
        let (state, reason) = match (plan, self.stands_in_for_vsync(settings, now)) {
            _ if settings.hidden => (PaceState::Paced, PaceReason::Hidden),
            _ if self.rate_control.is_probing() => (PaceState::Probing, self.rate_control.reason(now, self.forecast)),
            (None, true) => (PaceState::Paced, PaceReason::NoVsync),
            (None, _) if last.is_some_and(|frame| frame.work.was_delayed) => (PaceState::Paced, PaceReason::Cap),
            (None, _) if !settings.is_pacing() => (PaceState::Free, PaceReason::Off),
            (None, _) if settings.vsync_off => (PaceState::Free, PaceReason::NoVsync),
            (None, _) => (PaceState::Free, self.rate_control.reason(now, self.forecast)),
            _ if self.rates.is_some_and(is_capped) => (PaceState::Paced, PaceReason::Cap),
            (Some(Plan { timing: Start::Late, refreshes: Some(1), .. }), _) => (PaceState::Paced, PaceReason::LowLag),
            _ => (PaceState::Paced, self.rate_control.reason(now, self.forecast)),
        };
        PaceStatus { state, reason }
    }

    fn planner(&self, rates: Rates) -> Planner<'_> {
        Planner { rates, deadline: &self.deadline, forecast: self.forecast }
    }

    fn tactic(&self, display: &DisplayModel, settings: Settings, rates: Rates, now: Nanos) -> Option<Tactic> {
        let needed = rates.nearest(self.rate_control.frame_time()?);
        let frame_time = needed.max(rates.covering(settings.cap()));
        let is_full_rate = rates.refreshes_in(frame_time) == Some(1);
        // Where nothing would show a late frame, all the time there is must be used.
        let timing = if self.rate_control.must_start_early(self.unsettled, now) || self.is_blind(display) {
            Start::Early
        } else if can_start_late(display, settings, rates) {
            Start::Late
        } else if frame_time > needed {
            Start::InTime
        } else {
            Start::Early
        };
        let holds = !is_full_rate || timing == Start::Late || self.stands_in_for_vsync(settings, now);
        Some(Tactic { frame_time, timing, holds })
    }

    fn is_blind(&self, display: &DisplayModel) -> bool {
        !display.sees_frames() && self.newest_gpu_time.is_none()
    }

    fn stands_in_for_vsync(&self, settings: Settings, now: Nanos) -> bool {
        let is_outrun = self.vsync.is_outrun(now);
        let is_needed = match settings.backstop {
            Backstop::WhilePacing => is_outrun && settings.is_pacing(),
            Backstop::IfOutrun => is_outrun,
            Backstop::Always => true,
        };
        is_needed && !settings.vsync_off
    }

    fn limit(&self, display: &DisplayModel, settings: Settings, now: Nanos) -> Limit {
        let refreshes = display.refreshes().unwrap_or(Refreshes { anchor: 0.0, period: GUESSED_PERIOD });
        let fitted = match self.rates.filter(|&rates| may_plan(rates, settings)) {
            Some(rates @ Rates::Fixed(refreshes)) if cap_on(rates, settings) > 0.0 => {
                Limit { interval: rates.covering(settings.cap()), refreshes: Some(refreshes) }
            }
            Some(Rates::Fixed(refreshes)) => Limit { interval: settings.cap().min(refreshes.period), refreshes: None },
            _ => Limit { interval: settings.cap(), refreshes: None },
        };
        let is_once_per_refresh = settings.hidden || self.stands_in_for_vsync(settings, now);
        if is_once_per_refresh && fitted.interval <= refreshes.period {
            return Limit { interval: refreshes.period, refreshes: Some(refreshes) };
        }
        fitted
    }

    fn is_settled(&self, history: &History, display: &DisplayModel) -> bool {
        let id = self.unsettled;
        let Some(frame) = history.get(id).filter(|_| id + IN_FLIGHT > history.pushed()) else { return true };
        let awaits_gpu = self.newest_gpu_time.is_some_and(|told| told < id && id < told + IN_FLIGHT);
        let is_opening = history.get(history.pushed().wrapping_sub(IN_FLIGHT / 2)).is_none();
        match frame.fate {
            Fate::Shown(_) | Fate::Dropped => true,
            Fate::Unknown if display.sees_frames() => display.shown.filter.last_frame() > Some(id),
            // Until the first stamp is due, it is not known that none will come.
            Fate::Unknown if is_opening && display.refreshed.filter.last().is_none() => false,
            Fate::Unknown => frame.work.presented.is_some() && !(awaits_gpu && frame.plan.is_some()),
        }
    }

    fn learn(&mut self, history: &History, display: &mut DisplayModel, settings: Settings, now: Nanos) {
        let id = self.unsettled;
        let Some(frame) = history.get(id) else { return };
        let progress_before = self.progress;
        let rates = self.rates.unwrap_or(Rates::Variable { shortest: 0.0 });
        self.progress = self.planner(rates).follow(progress_before, frame);
        let Some(before) = history.get(id.wrapping_sub(1)) else { return };
        let settled = Settled {
            frame,
            progress: self.progress,
            before,
            progress_before,
            step_before: history.get(id.wrapping_sub(2)).map(|earlier| before.step_from(earlier)),
            last_released: self.last_released,
        };
        if settled.was_released() {
            self.last_released = Some(frame.begun());
        }
        let has_vsync = frame.shown().is_some() || settled.was_released() || display.readings.may_be_a_display();
        let interval = Some(settled.interval()).filter(|_| !has_vsync);
        self.vsync.count_frame(now, interval, display.refreshes());

        let outcome = if frame.work.was_hidden { Outcome::Stall } else { settled.outcome(self.rates) };
        // A late start is worth far fewer misses than the next slower rate is.
        let started_late = frame.plan.is_some_and(|plan| plan.timing == Start::Late);
        self.rate_control.count(id, outcome, if started_late { LATE_SHARE / 4.0 } else { rates.tolerated_share() });
        if outcome != Outcome::Even || self.rate_control.is_probing() {
            self.next_review = now;
        }
        if outcome == Outcome::Stall {
            return;
        }
        if frame.fate == Fate::Dropped && frame.work.presented.is_some() {
            self.vsync.count_discard(now);
        }
        if let Some(sighting) = settled.sighting(display.sees_frames()).filter(|_| !settings.vsync_off) {
            display.add(sighting);
        }
        settled.teach(&mut self.deadline, rates, self.newest_gpu_time.map(|_| self.forecast.typical.gpu));
    }
}

/// A longer `wait` than any plan asks for comes of a wild reading, and would never end if it were asked for again.
pub fn bounded(wait: Nanos, frame_time: Nanos) -> Nanos {
    if wait < LONGEST_WAIT * frame_time { wait } else { 0.0 }
}

fn loosest_cap(settings: Settings) -> Limit {
    Limit { interval: settings.cap() * (1.0 - CAP_TOLERANCE), refreshes: None }
}

/// Frames are planned only to be even, which they cannot be without vsync, or at an exact cap between whole refreshes.
fn may_plan(rates: Rates, settings: Settings) -> bool {
    let is_between = settings.exact_cap && rates.is_fixed() && settings.cap() > rates.shortest();
    settings.is_pacing() && !settings.vsync_off && !settings.hidden && !is_between
}

/// The cap, or zero if the display is no faster.
fn cap_on(rates: Rates, settings: Settings) -> Nanos {
    if rates.covering(settings.cap()) > rates.shortest() { settings.cap() } else { 0.0 }
}

/// Only stamps of frames can say that a late start was too late.
fn can_start_late(display: &DisplayModel, settings: Settings, rates: Rates) -> bool {
    settings.pace == Pace::LowLag && display.sees_frames() && rates.is_fixed()
}

fn is_same_display(before: Option<Rates>, now: Option<Rates>) -> bool {
    match (before, now) {
        (Some(Rates::Fixed(before)), Some(Rates::Fixed(now))) => agree(now.period, before.period),
        (Some(Rates::Variable { .. }), Some(Rates::Variable { .. })) | (None, None) => true,
        _ => false,
    }
}
