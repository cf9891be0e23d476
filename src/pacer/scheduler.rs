//! The pacer behind its public face: learns from each frame that has ended, and decides for the next.

use super::costs::{Costs, Forecast};
use super::deadline::{Deadline, MARGIN};
use super::limiter::Limit;
use super::limits::{LONGEST_WAIT, Limits, bounded};
use super::outcome::{LONGEST_FRAME, Outcome, Settled};
use super::pace::Pace;
use super::planner::{Planner, Progress, Tactic};
use super::rate_control::{RateControl, Situation};
use super::rates::{LATE_SHARE, Rates};
use super::settings::Settings;
use super::status::{PaceReason, PaceState, PaceStatus};
use crate::FrameClock;
use crate::clock::display::{DisplayModel, agree};
use crate::clock::history::{Fate, History, Plan, Record, Start};
use crate::clock::math::Nanos;

/// The frames that can be on their way to the screen at once, or wait for their stamps.
const IN_FLIGHT: u64 = 16;

#[derive(Clone, Debug, Default)]
pub struct Scheduler {
    rate_control: RateControl,
    deadline: Deadline,
    pub limits: Limits,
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
        *self = Self { limits: self.limits, unsettled: frame, ..Self::default() };
        self.limits.vsync = Default::default();
    }

    /// How long after `now` the next frame may start.
    pub fn wait(&self, clock: &FrameClock, settings: Settings, plan: Option<Plan>, now: Nanos) -> Nanos {
        // A long queue is drained over several frames.
        let latest = |plan: Plan| clock.history.last().map_or(now, Record::begun) + 2.5 * plan.frame_time;
        let by_plan = plan.map_or(0.0, |plan| bounded(plan.start.min(latest(plan)) - now, plan.frame_time));
        let is_held = plan.is_some_and(|plan| plan.release.is_some());
        let by_limit = if is_held { 0.0 } else { self.limits.wait(self.limit(&clock.display, settings, now), now) };
        by_plan.max(by_limit).max(self.limits.least_wait(settings, now))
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
        let too_slow = if rates.is_fixed() { rates.slower(tactic.frame_time) } else { 2.0 * tactic.frame_time };
        let costs = history.range(0..history.pushed()).rev().filter(|frame| frame.work.submitted.is_some()).take(2);
        if costs.filter(|frame| frame.work.cpu() > too_slow).count() == 2 {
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
        let before = core::mem::replace(&mut self.rates, rates);
        let is_same =
            before.zip(rates).map_or(before.is_none() && rates.is_none(), |(old, new)| old.is_same_display(new));
        if !is_same {
            let is_variable = rates.is_some_and(|rates| !rates.is_fixed());
            let last_timing = history.last().and_then(|frame| frame.plan).map(|plan| plan.timing);
            // At its top rate a variable display looks fixed, and each late start would find it out anew.
            if is_variable && last_timing == Some(Start::Late) {
                self.rate_control.start_frames_early(now);
            }
            self.rate_control.change_display(is_variable, history.pushed());
            self.deadline = Deadline::default();
            self.next_review = now;
        }
    }

    /// Takes the frame that has just begun, and chooses for the next.
    pub fn begin_frame(&mut self, clock: &FrameClock, settings: Settings, reading: Nanos, now: Nanos) {
        self.limits.begin_frame(self.limit(&clock.display, settings, now), settings, reading);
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
            has_enough_costs: false,
            forecast: self.forecast,
            least_notice: self.planner(rates).least_notice(None),
            cap: rates.binding(settings.cap()),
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

    /// Whether the frame after `last` has to start before the display has taken that one.
    pub fn runs_ahead(&self, last: Option<&Record>) -> bool {
        let Some(plan) = last.and_then(|frame| frame.plan) else {
            // A game that skips its sleeps has nothing but vsync to hold it back.
            return self.rate_control.runs_ahead() && !last.is_some_and(|frame| frame.work.was_rushed);
        };
        plan.timing == Start::Early || plan.seen_at - plan.start > plan.gap + self.deadline.least_notice() - MARGIN
    }

    pub fn status(&self, clock: &FrameClock, settings: Settings) -> PaceStatus {
        let last = clock.history.last();
        let now = last.map_or(0.0, Record::begun);
        let plan = last.and_then(|frame| frame.plan);
        let needed = self.rate_control.frame_time().unwrap_or(0.0);
        let is_capped = |rates: Rates| rates.binding(settings.cap()) > 0.0 && rates.covering(settings.cap()) >= needed;
        let (state, reason) = match (plan, self.limits.stands_in_for_vsync(settings, now)) {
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
        let holds = !is_full_rate || timing == Start::Late || self.limits.stands_in_for_vsync(settings, now);
        Some(Tactic { frame_time, timing, holds })
    }

    fn is_blind(&self, display: &DisplayModel) -> bool {
        !display.sees_frames() && self.newest_gpu_time.is_none()
    }

    fn limit(&self, display: &DisplayModel, settings: Settings, now: Nanos) -> Limit {
        self.limits.limit(display, self.rates.filter(|&rates| may_plan(rates, settings)), settings, now)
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
        self.limits.vsync.count_frame(now, interval, display.refreshes());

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
            self.limits.vsync.count_discard(now);
        }
        if let Some(sighting) = settled.sighting(display.sees_frames()).filter(|_| !settings.vsync_off) {
            display.add(sighting);
        }
        settled.teach(&mut self.deadline, rates, self.newest_gpu_time.map(|_| self.forecast.typical.gpu));
    }
}

/// Frames are planned only to be even, which they cannot be without vsync, or at an exact cap between whole refreshes.
fn may_plan(rates: Rates, settings: Settings) -> bool {
    let is_between = settings.exact_cap && rates.is_fixed() && settings.cap() > rates.shortest();
    settings.is_pacing() && !settings.vsync_off && !settings.hidden && !is_between
}

/// Only stamps of frames can say that a late start was too late.
fn can_start_late(display: &DisplayModel, settings: Settings, rates: Rates) -> bool {
    settings.pace == Pace::LowLag && display.sees_frames() && rates.is_fixed()
}
