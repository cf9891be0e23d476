//! The pacer: decides when each frame starts, is presented and is seen. See docs/pacing.md.

mod aftermath;
mod backoff;
mod backstop;
mod call;
mod costs;
mod deadline;
mod display;
mod engine;
mod frame_log;
mod pace;
mod planner;
mod record;
mod settings;
mod status;
mod tempo;
mod trust;
mod units;

use core::time::Duration;

use crate::{Basis, Frame, FrameClock, Rate, Stamp, Timestamp};
pub use call::PacerCall;
use engine::{Engine, Wishes};
pub use frame_log::FrameLog;
pub use pace::{Backstop, Pace, PaceChoice, ParsePaceError};
use record::Plan;
pub(crate) use settings::Settings;
pub use status::{PaceReason, PaceState, PaceStatus};
use units::{MILLISECOND, Nanos, duration, nanos};

/// A frame that was late leaves the game behind the display. Catching up at once would be a second jerk, so up to this
/// much is made up for by running faster, by a share that is under half of what counts as a judder.
const MAX_ARREARS: Nanos = 50.0 * MILLISECOND;
const CATCH_UP: f64 = 0.04;
/// Each frame makes up for this much of what is left, so that noise in the stamps does not reach the deltas.
const EASING: f64 = 0.125;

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
    engine: Engine,
    pub(crate) settings: Settings,
    advertised: Option<Rate>,
    /// The first frame's reading, from which the engine counts.
    origin: Option<Timestamp>,
    /// The moment that the last frame was drawn for, if it was planned.
    drawn_for: Option<Nanos>,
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
        self.advertised
    }

    /// Gives the rate that the monitor claims, and again when the window moves to another one. It may be wrong.
    ///
    /// Paced frames cannot show that the display has become twice as fast, so give it if you can.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        if rate != self.advertised {
            self.advertised = rate;
            self.clock.set_advertised_rate(rate);
            self.engine.move_to_display(rate.map(|rate| nanos(rate.period())));
        }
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
        match self.choice() {
            Some(_) => PaceStatus { state: PaceState::Paced, reason: PaceReason::Cpu },
            None => PaceStatus::default(),
        }
    }

    /// Says how long the GPU worked on `frame`. It may come frames late, or never.
    pub fn gpu_time(&mut self, _frame: u64, _busy: Duration) {}

    /// Says that `span` of the work of `frame` went into ticks, of which a shorter frame runs fewer.
    pub fn ticked(&mut self, _frame: u64, _span: Duration) {}

    /// Forgets all that was measured, as after loading a level. The settings are kept, and frame ids run on.
    pub fn reset(&mut self) {
        self.clock.reset();
    }

    /// The clock inside, for its statistics.
    pub fn clock(&self) -> &FrameClock {
        &self.clock
    }

    /// What was decided for the last frame. `None` while the loop is left to vsync.
    pub fn choice(&self) -> Option<PaceChoice> {
        let frame = self.engine.last_frame()?;
        let Plan { frame_time, refreshes, seen_at, .. } = frame.plan?;
        Some(PaceChoice { frame_time: duration(frame_time), refreshes, lead: duration(seen_at - frame.begun) })
    }

    /// Takes a stamp, in the order of arrival.
    pub fn observe(&mut self, stamp: Stamp) {
        self.clock.observe(stamp);
        match stamp {
            Stamp::Shown { frame, at } => self.engine.shown(frame, self.since_origin(at)),
            Stamp::Refresh { at } => self.engine.refreshed(self.since_origin(at)),
            Stamp::Discarded { .. } => {}
        }
    }

    /// How long to sleep before the next frame. Read input after the sleep, or it is as old as ever.
    ///
    /// It changes nothing, so ask again if you wake early. The frame before need not have been presented yet.
    pub fn wait_before_frame(&self, now: Timestamp) -> Duration {
        let now = self.since_origin(now);
        duration(self.engine.next_start(self.wishes(), now) - now)
    }

    /// Starts a frame, as [`FrameClock::begin_frame`] does. While frames are paced, its delta is a decision.
    pub fn begin_frame(&mut self, now: Timestamp) -> Frame {
        let origin = *self.origin.get_or_insert(now);
        let begun = self.since_origin(now).max(self.engine.last_frame().map_or(0.0, |frame| frame.begun));
        let plan = self.engine.plan(self.wishes(), begun);
        self.drawn_for = plan.map(|plan| self.moment_to_draw(&plan));
        let frame = match self.drawn_for {
            Some(moment) => self.clock.begin_planned_frame(now, origin + duration(moment)),
            None => self.clock.begin_frame(now),
        };
        let estimated_period = self.clock.refresh_period().filter(|_| frame.basis == Basis::Estimated);
        self.engine.begin(self.wishes(), begun, plan, estimated_period.map(nanos));
        frame
    }

    /// Says that the main thread has done its share of `frame`, in an engine that draws on another thread.
    ///
    /// Call it before waiting for that thread. The slower of the two then sets the rate, and not their sum.
    pub fn hand_over(&mut self, frame: u64, now: Timestamp) {
        self.engine.hand_over(frame, self.since_origin(now));
    }

    /// Says that `frame` has just spent `span` waiting for the swap chain, which is no part of its cost.
    ///
    /// Only a loop that acquires its texture after [`begin_frame`](Self::begin_frame) needs this.
    pub fn waited(&mut self, frame: u64, span: Duration) {
        self.engine.waited(frame, nanos(span));
    }

    /// Says that the work of `frame` is submitted, and returns how long to sleep before presenting it.
    pub fn wait_before_present(&mut self, frame: u64, now: Timestamp) -> Duration {
        let now = self.since_origin(now);
        duration(self.engine.release(frame, now) - now)
    }

    /// Says that the present of `frame` has returned.
    pub fn presented(&mut self, frame: u64, now: Timestamp) {
        self.engine.presented(frame, self.since_origin(now));
    }

    /// Takes back a frame that was begun and will never be presented. See [`FrameClock::cancel_frame`].
    pub fn cancel_frame(&mut self, frame: u64) {
        self.clock.cancel_frame(frame);
        self.engine.cancel(frame);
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
        self.engine.runs_ahead()
    }

    fn wishes(&self) -> Wishes {
        let cap = if self.settings.is_pacing() { self.settings.cap() } else { 0.0 };
        Wishes { pace: self.settings.pace, cap, backstop: self.settings.backstop }
    }

    fn since_origin(&self, at: Timestamp) -> Nanos {
        at.nanos_after(self.origin.unwrap_or(at))
    }

    fn moment_to_draw(&self, plan: &Plan) -> Nanos {
        let Some(before) = self.drawn_for else { return plan.seen_at };
        let arrears = plan.seen_at - (before + plan.gap);
        if arrears.abs() > MAX_ARREARS {
            return plan.seen_at;
        }
        let most = CATCH_UP * plan.frame_time;
        before + plan.gap + (EASING * arrears).clamp(-most, most)
    }
}
