//! The pacer: decides when each frame starts, is presented and is seen. See docs/pacing.md.

mod backoff;
mod backstop;
mod call;
mod costs;
mod deadline;
mod frame_log;
mod limiter;
mod limits;
mod outcome;
mod pace;
mod planner;
mod rate_control;
mod rates;
mod scheduler;
mod settings;
mod status;

use core::time::Duration;

use crate::clock::drift_limit::catch_up;
use crate::clock::history::{Plan, Work};
use crate::clock::math::{duration, instant, nanos};
use crate::{Frame, FrameClock, Rate, Stamp, Timestamp};
pub use call::PacerCall;
pub use frame_log::FrameLog;
use limits::bounded;
pub use pace::{Backstop, Pace, PaceChoice, ParsePaceError};
use scheduler::Scheduler;
pub(crate) use settings::Settings;
pub use status::{PaceReason, PaceState, PaceStatus};

/// A [`FrameClock`] that also decides when each frame is shown, so that motion stays even under load.
///
/// It chooses how many refreshes each frame lasts, or with variable refresh a steady frame time, from what recent
/// frames cost. It does no I/O: it says how long to wait, and you sleep. Stamps make it better, and it works without.
///
/// ```
/// use core::time::Duration;
/// use framestamp::{Pace, Pacer, Rate, Timestamp};
///
/// let mut pacer = Pacer::new(Pace::Steady);
/// pacer.set_advertised_rate(Some(Rate::hz(144)));
/// pacer.set_max_fps(Some(Rate::hz(60)));
///
/// // A game reads its clock and sleeps, where this adds to `now`.
/// let mut now = Timestamp::from_nanos(0);
/// for _ in 0..100 {
///     now += pacer.wait_before_frame(now);
///     let frame = pacer.begin_frame(now);
///     now += Duration::from_millis(7); // Read input, advance by `frame.delta`, and draw.
///     now += pacer.wait_before_present(frame.id, now);
///     pacer.presented(frame.id, now);
/// }
/// // 60 frames a second cannot be even at 144 Hz. 48 can.
/// assert_eq!(pacer.choice().and_then(|choice| choice.refreshes), Some(3));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pacer {
    clock: FrameClock,
    scheduler: Scheduler,
    pub(crate) settings: Settings,
}

impl Pacer {
    /// A pacer that has seen no frame. With [`Pace::Off`] it times frames exactly as a [`FrameClock`] does.
    pub fn new(pace: Pace) -> Self {
        Self { settings: Settings { pace, ..Settings::default() }, ..Self::default() }
    }

    /// How much the pacer may decide.
    pub fn pace(&self) -> Pace {
        self.settings.pace
    }

    /// Changes how much the pacer may decide. Like every setter here, it can be called in each frame.
    pub fn set_pace(&mut self, pace: Pace) {
        self.settings.pace = pace;
    }

    /// The cap on the frame rate.
    pub fn max_fps(&self) -> Option<Rate> {
        self.settings.max_fps
    }

    /// Caps the frame rate, at the fastest rate within `max_fps` that gives each frame as many refreshes as the next.
    ///
    /// With a cap, [`Pace::Off`] acts as [`Pace::Steady`].
    pub fn set_max_fps(&mut self, max_fps: Option<Rate>) {
        self.settings.max_fps = max_fps;
    }

    /// The rate that the monitor claims.
    pub fn advertised_rate(&self) -> Option<Rate> {
        self.clock.display.advertised_rate()
    }

    /// Gives the rate that the monitor claims, and again when the window moves to another one. It may be wrong.
    ///
    /// Paced frames cannot show that the display has become twice as fast, so give it if you can.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.clock.set_advertised_rate(rate);
    }

    /// When the pacer stands in for vsync.
    pub fn backstop(&self) -> Backstop {
        self.settings.backstop
    }

    /// Says when to stand in for a vsync that does not hold the loop back.
    pub fn set_backstop(&mut self, backstop: Backstop) {
        self.settings.backstop = backstop;
    }

    /// Whether the cap is met exactly on a display with a fixed rate.
    pub fn exact_cap(&self) -> bool {
        self.settings.exact_cap
    }

    /// Meets the cap exactly, even where that cannot give each frame as many refreshes as the next.
    pub fn set_exact_cap(&mut self, exact: bool) {
        self.settings.exact_cap = exact;
    }

    /// Whether presents are said to wait for the display.
    pub fn vsync(&self) -> bool {
        !self.settings.vsync_off
    }

    /// Says whether presents wait for the display, as they do by default. If not, only a cap holds the loop.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.settings.vsync_off = !vsync;
    }

    /// Whether the display is said to have variable refresh.
    pub fn variable_refresh(&self) -> bool {
        self.settings.variable_refresh
    }

    /// Says that the display has variable refresh. Otherwise the pacer finds that out, where the stamps can show it.
    pub fn set_variable_refresh(&mut self, variable: bool) {
        self.settings.variable_refresh = variable;
    }

    /// Whether the window is said to be hidden.
    pub fn hidden(&self) -> bool {
        self.settings.hidden
    }

    /// Says that the window is hidden. Its frames then teach the pacer nothing, and come at most once a refresh.
    pub fn set_hidden(&mut self, hidden: bool) {
        self.settings.hidden = hidden;
    }

    /// What the pacer is doing, and why.
    pub fn status(&self) -> PaceStatus {
        self.scheduler.status(&self.clock, self.settings)
    }

    /// Says how long the GPU worked on `frame`. It may come frames late, or never.
    pub fn gpu_time(&mut self, frame: u64, busy: Duration) {
        if let Some(work) = self.work_of(frame) {
            work.gpu = Some(nanos(busy));
            self.scheduler.newest_gpu_time = self.scheduler.newest_gpu_time.max(Some(frame));
        }
    }

    /// Says that `span` of the work of `frame` went into ticks, of which a shorter frame runs fewer.
    pub fn ticked(&mut self, frame: u64, span: Duration) {
        if let Some(work) = self.work_of(frame) {
            *work.ticks.get_or_insert(0.0) += nanos(span);
        }
    }

    /// Forgets all that was measured, as after loading a level. The settings are kept, and frame ids run on.
    pub fn reset(&mut self) {
        self.clock.reset();
    }

    /// The clock inside, for its statistics.
    pub fn clock(&self) -> &FrameClock {
        &self.clock
    }

    /// What was decided for the last frame. `None` while the loop is left to vsync, or only held to an exact cap.
    pub fn choice(&self) -> Option<PaceChoice> {
        let frame = self.clock.history.last()?;
        let Plan { frame_time, refreshes, seen_at, .. } = frame.plan?;
        Some(PaceChoice { frame_time: duration(frame_time), refreshes, lead: duration(seen_at - frame.begun()) })
    }

    /// Takes a stamp, in the order of arrival.
    pub fn observe(&mut self, stamp: Stamp) {
        self.clock.observe(stamp);
    }

    /// How long to sleep before the next frame. Read input after the sleep, or it is as old as ever.
    ///
    /// It changes nothing, so ask again if you wake early. The frame before need not have been presented yet.
    pub fn wait_before_frame(&self, now: Timestamp) -> Duration {
        let now = instant(now);
        let plan = self.scheduler.plan(&self.clock, self.settings, now);
        duration(self.scheduler.wait(&self.clock, self.settings, plan, now))
    }

    /// Starts a frame, as [`FrameClock::begin_frame`] does. While frames are paced, its delta is a decision.
    pub fn begin_frame(&mut self, now: Timestamp) -> Frame {
        let begun = instant(self.clock.take_reading(now));
        if self.clock.history.last().is_none() {
            self.scheduler.reset(self.clock.history.pushed());
        }
        self.scheduler.settle(&mut self.clock, self.settings, begun);
        let plan = self.scheduler.plan(&self.clock, self.settings, begun);
        let ended = self.clock.history.last().map_or(begun, |before| before.work.presented.unwrap_or(before.begun()));
        let work = Work {
            was_delayed: self.scheduler.wait(&self.clock, self.settings, plan, ended) > 0.0,
            was_rushed: self.scheduler.limits.is_broken(self.settings, begun),
            was_hidden: self.settings.hidden,
            ..Work::default()
        };
        let frame = match plan {
            Some(plan) => self.clock.begin_planned_frame(now, self.moment_to_draw(plan)),
            None => self.clock.begin_frame(now),
        };
        if let Some(record) = self.clock.history.get_mut(frame.id) {
            record.plan = plan;
            record.work = work;
        }
        self.scheduler.begin_frame(&self.clock, self.settings, instant(now), begun);
        frame
    }

    /// Says that the main thread has done its share of `frame`, in an engine that draws on another thread.
    ///
    /// Call it before waiting for that thread. The slower of the two then sets the rate, and not their sum.
    pub fn hand_over(&mut self, frame: u64, now: Timestamp) {
        if let Some(record) = self.clock.history.get_mut(frame) {
            record.work.first_stage = (instant(now) - record.begun()).max(0.0);
        }
    }

    /// Says that `frame` has just spent `span` waiting for the swap chain, which is no part of its cost.
    ///
    /// Only a loop that acquires its texture after [`begin_frame`](Self::begin_frame) needs this.
    pub fn waited(&mut self, frame: u64, span: Duration) {
        if let Some(work) = self.work_of(frame) {
            work.waited += nanos(span);
        }
    }

    /// Says that the work of `frame` is submitted, and returns how long to sleep before presenting it.
    ///
    /// Ask again if you wake early: only the first call ends the work.
    pub fn wait_before_present(&mut self, frame: u64, now: Timestamp) -> Duration {
        let now = instant(now);
        let before = self.clock.history.get(frame.wrapping_sub(1)).and_then(|before| before.work.presented);
        let Some(record) = self.clock.history.get_mut(frame) else { return Duration::ZERO };
        if record.work.submitted.is_none() {
            // A thread that draws cannot have begun on this frame while the one before was still with it.
            let stage_begun = (record.begun() + record.work.first_stage).max(before.unwrap_or(0.0));
            record.work.last_stage = (now - stage_begun - record.work.waited).max(0.0);
            record.work.submitted = Some(now);
        }
        record.plan.and_then(|plan| Some(duration(bounded(plan.release? - now, plan.frame_time)))).unwrap_or_default()
    }

    /// Says that the present of `frame` has returned.
    pub fn presented(&mut self, frame: u64, now: Timestamp) {
        if let Some(work) = self.work_of(frame) {
            work.presented = Some(instant(now));
        }
    }

    /// Takes back a frame that was begun and will never be presented. See [`FrameClock::cancel_frame`].
    pub fn cancel_frame(&mut self, frame: u64) {
        self.clock.cancel_frame(frame);
    }

    /// Makes the call, and returns the wait that it asks for: zero, but for [`PacerCall::Submitted`].
    pub fn apply(&mut self, call: PacerCall) -> Duration {
        match call {
            PacerCall::Submitted { frame, now } => return self.wait_before_present(frame, now),
            PacerCall::HandOver { frame, now } => self.hand_over(frame, now),
            PacerCall::Waited { frame, span } => self.waited(frame, span),
            PacerCall::Ticked { frame, span } => self.ticked(frame, span),
            PacerCall::Presented { frame, now } => self.presented(frame, now),
            PacerCall::GpuTime { frame, busy } => self.gpu_time(frame, busy),
            PacerCall::Cancel { frame } => self.cancel_frame(frame),
            PacerCall::Reset => self.reset(),
        }
        Duration::ZERO
    }

    /// Whether the next frame may have to start before the display has taken this one.
    ///
    /// Then leave out winit's `pre_present_notify`, which would hold the next redraw back until it has.
    pub fn runs_ahead(&self) -> bool {
        self.scheduler.runs_ahead(self.clock.history.last())
    }

    fn work_of(&mut self, frame: u64) -> Option<&mut Work> {
        Some(&mut self.clock.history.get_mut(frame)?.work)
    }

    /// The planned moment, unless a late frame has left the game behind the display.
    fn moment_to_draw(&self, plan: Plan) -> Timestamp {
        let Some(before) = self.clock.history.last().and_then(|frame| frame.planned) else {
            return Timestamp::from_duration(duration(plan.seen_at));
        };
        let arrears = plan.seen_at - plan.gap - instant(before);
        before + duration(plan.gap + catch_up(arrears, plan.frame_time))
    }
}
