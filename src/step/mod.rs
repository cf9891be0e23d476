//! The fixed-step accumulator.

mod follower;
mod phase_lock;
mod tick_spans;

use core::time::Duration;

use crate::{Rate, Timestamp};
use follower::{Follower, FrameTicks};
use phase_lock::{PhaseLock, Place};
use tick_spans::TickTimeline;

pub use tick_spans::TickSpans;

/// The held blend's tolerance: a twentieth of what counts as a judder, and five times the gap from 59.94 Hz to 60.
const HOLD_TOLERANCE: f64 = 0.005;
/// A greater change of speed would itself be a judder.
const MAX_LOCK_TOLERANCE: f64 = 0.1;
/// The speed is averaged over this many seconds, so that sound which is resampled by it does not waver.
const SPEED_SMOOTHING: f64 = 0.25;

/// Turns the time between frames into a whole number of ticks and a blend between the last two.
///
/// A *tick* is one update of the game, and always stands for the same length of time. Frames come at another rate,
/// so each runs the ticks that have fallen due, and then draws the game part of the way from the state before the
/// last tick to the state after it. That share is the *blend*.
///
/// ```
/// use core::time::Duration;
/// use framestamp::{FixedStep, Rate};
///
/// let mut step = FixedStep::new(Rate::hz(60));
/// let (mut previous, mut current) = (0.0, 0.0);
///
/// let advance = step.advance(Duration::from_millis(25));
/// for _ in 0..advance.ticks {
///     previous = current;
///     current += 2.0;
/// }
/// let drawn = previous + (current - previous) * advance.blend;
/// assert_eq!((advance.ticks, drawn), (1, 1.0));
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    /// The rate of the tick that is being blended.
    blended_rate: Rate,
    /// The rate of every tick from now on.
    rate: Rate,
    /// In `blended_rate`'s units, and less than one tick.
    remainder: u128,
    time_scale: f64,
    max_delta: Duration,
    holds_blend: bool,
    lock_tolerance: f64,
    lock: PhaseLock,
    follower: Option<Follower>,
    /// The recent mean of the factor by which the lock or the follower has stretched frames.
    stretch: f64,
    timeline: TickTimeline,
    ticks: u64,
    game_time: Duration,
}

/// What one frame has to do: the result of [`FixedStep::advance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// How many ticks to run.
    pub ticks: u32,
    /// Where to draw between the state before the last tick and the state after it. At least 0, and below 1.
    pub blend: f32,
    /// The part of the delta that was thrown away because it was over [`FixedStep::max_delta`].
    /// A step that [follows](FixedStep::follow) a server makes up for it in the next frames.
    pub dropped: Duration,
}

impl FixedStep {
    /// 250 ms. A longer frame is a stall: catching up on all of it would make the next frame longer still.
    pub const DEFAULT_MAX_DELTA: Duration = Duration::from_millis(250);

    /// An empty accumulator.
    pub const fn new(rate: Rate) -> Self {
        Self {
            blended_rate: rate,
            rate,
            remainder: 0,
            time_scale: 1.0,
            max_delta: Self::DEFAULT_MAX_DELTA,
            holds_blend: false,
            lock_tolerance: 0.0,
            lock: PhaseLock::new(),
            follower: None,
            stretch: 1.0,
            timeline: TickTimeline::new(),
            ticks: 0,
            game_time: Duration::ZERO,
        }
    }

    /// Starts `phase` of the way to the next tick, clamped to lie in one tick.
    ///
    /// A game that draws without blending wants 0.5, which is as far as can be from running two ticks or none.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let mut step = FixedStep::new(Rate::hz(60)).with_phase(0.5);
    /// assert_eq!(step.advance(Duration::from_millis(16)).ticks, 1);
    /// ```
    #[must_use]
    pub fn with_phase(mut self, phase: f64) -> Self {
        let tick = self.blended_rate.units_per_tick();
        self.remainder = ((phase * tick as f64) as u128).min(tick - 1);
        self
    }

    /// The rate of the ticks that [`advance`](Self::advance) hands out next.
    pub const fn rate(&self) -> Rate {
        self.rate
    }

    /// The time that each of those ticks stands for, to the nearest nanosecond: what to multiply a velocity by.
    pub const fn tick_length(&self) -> Duration {
        self.rate.period()
    }

    /// Changes the rate from the next tick on. The blend under way ends at the old pace, so nothing jumps.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let mut step = FixedStep::new(Rate::hz(10)).with_phase(0.5);
    /// step.set_rate(Rate::hz(100));
    /// assert_eq!(step.advance(Duration::from_millis(25)).blend, 0.75);
    /// assert_eq!(step.advance(Duration::from_millis(45)).ticks, 3);
    /// ```
    pub fn set_rate(&mut self, rate: Rate) {
        self.rate = rate;
    }

    /// How fast game time passes: 1 at first, and 0 in a pause.
    pub const fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// Makes game time pass `scale` times as fast, from 0, which pauses it, to 1,000. Ticks keep their length.
    ///
    /// Keep calling [`advance`](Self::advance) while paused: the blend then holds still.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let mut step = FixedStep::new(Rate::hz(60)).with_phase(0.25);
    /// step.set_time_scale(0.0);
    /// let paused = step.advance(Duration::from_millis(100));
    /// assert_eq!((paused.ticks, paused.blend), (0, 0.25));
    /// ```
    pub fn set_time_scale(&mut self, scale: f64) {
        self.time_scale = if scale > 0.0 { scale.min(1000.0) } else { 0.0 };
    }

    /// The most of one frame's delta that is taken in.
    pub const fn max_delta(&self) -> Duration {
        self.max_delta
    }

    /// Sets that limit. A lower one slows the game down sooner; with `Duration::MAX` no time is ever dropped.
    pub const fn set_max_delta(&mut self, limit: Duration) {
        self.max_delta = limit;
    }

    /// Whether [`set_hold_blend`](Self::set_hold_blend) is on.
    pub const fn holds_blend(&self) -> bool {
        self.holds_blend
    }

    /// Saves up to a tick of lag, by running the game at most 0.5% fast or slow until frames fall just before ticks.
    ///
    /// It acts only where the tick rate and the frame rate nearly agree or divide, as 60 and 59.94 or 120 do, and
    /// takes up to a few seconds. It is off at first. Leave it off if the game must keep time with a server or music.
    /// A [lock tolerance](Self::set_lock_tolerance) takes the place of the 0.5%.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let mut step = FixedStep::new(Rate::hz(60));
    /// step.set_hold_blend(true);
    /// for _ in 0..600 {
    ///     step.advance(Duration::from_secs_f64(1.0 / 59.94));
    /// }
    /// assert!(step.blend() > 0.95);
    /// ```
    pub const fn set_hold_blend(&mut self, hold: bool) {
        self.holds_blend = hold;
        self.forget_unused_lock();
    }

    /// The last [`set_lock_tolerance`](Self::set_lock_tolerance), or 0.
    pub const fn lock_tolerance(&self) -> f64 {
        self.lock_tolerance
    }

    /// Locks ticks to frames, where running the game at most this `share` fast or slow can. For games that draw whole
    /// ticks, such as emulators: each tick is then on the screen for as long as every other.
    ///
    /// 0.01 suits most, 0 turns it off, and the most is 0.1. The rates must nearly agree or divide, so 60 locks to 120
    /// but not to 144. Frames are kept midway between ticks, unless the [blend is held](Self::set_hold_blend).
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let game_boy = Rate::new(4_194_304, 70_224).unwrap();
    /// let mut step = FixedStep::new(game_boy);
    /// step.set_lock_tolerance(0.01);
    /// for _ in 0..600 {
    ///     step.advance(Duration::from_secs_f64(1.0 / 60.05));
    /// }
    /// assert!(step.is_locked());
    /// let samples_in_a_tick = 48_000.0 / (game_boy.as_hz() * step.speed());
    /// assert!((samples_in_a_tick - 48_000.0 / 60.05).abs() < 0.01);
    /// ```
    pub const fn set_lock_tolerance(&mut self, share: f64) {
        self.lock_tolerance = if share > 0.0 { share.min(MAX_LOCK_TOLERANCE) } else { 0.0 };
        self.forget_unused_lock();
    }

    /// Whether the [lock](Self::set_lock_tolerance) or the [held blend](Self::set_hold_blend) keeps ticks to frames.
    pub const fn is_locked(&self) -> bool {
        self.lock.is_locked()
    }

    /// Seconds of game time in a real second: the time scale, as bent by a lock or by following a server.
    ///
    /// Resample sound by it, locked or not. It is smoothed in such a way that it adds up to the game's time.
    pub const fn speed(&self) -> f64 {
        self.time_scale * self.stretch
    }

    /// Keeps to a server: `tick` is what [`ticks`](Self::ticks) plus [`phase`](Self::phase) should be after the next
    /// [`advance`](Self::advance). Call it in each frame or for each packet; in between, `tick` moves on with time.
    ///
    /// A difference of up to 100 ms, or four ticks if that is more, is closed by running at most 4% fast or slow.
    /// Further behind, or after a stall, each frame runs [`max_delta`](Self::max_delta) until the game has caught up.
    /// Further ahead, the game waits. Meanwhile there is no lock and no held blend. A `tick` that is not finite is
    /// ignored.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate};
    /// let mut step = FixedStep::new(Rate::hz(50));
    /// step.set_ticks(9000);
    /// for frame in 1..=200 {
    ///     step.follow(9002.5 + f64::from(frame));
    ///     step.advance(Duration::from_millis(20));
    /// }
    /// assert_eq!(step.ticks(), 9202);
    /// ```
    pub fn follow(&mut self, tick: f64) {
        if tick.is_finite() {
            self.follower.get_or_insert_default().aim_at(tick);
            self.lock = PhaseLock::new();
        }
    }

    /// Ends [`follow`](Self::follow).
    pub const fn stop_following(&mut self) {
        self.follower = None;
    }

    /// How far the game is behind the tick that it [follows](Self::follow), if any. Negative if it is ahead.
    ///
    /// Where that is too far to run or to wait, load the server's state and call [`set_ticks`](Self::set_ticks).
    pub fn ticks_behind(&self) -> Option<f64> {
        self.follower.map(|follower| follower.target() - self.position())
    }

    /// Takes in the time since the last frame, best [`Frame::delta`](crate::Frame::delta).
    pub fn advance(&mut self, delta: Duration) -> Advance {
        let taken = delta.min(self.max_delta);
        let passed = self.in_game_time(delta);
        self.game_time = self.game_time.saturating_add(passed);
        self.remainder += self.blended_rate.to_units(passed);
        let ticks = self.take_due_ticks();
        self.ticks = self.ticks.saturating_add(ticks.into());
        Advance { ticks, blend: self.blend(), dropped: delta - taken }
    }

    /// [`advance`](Self::advance), and the span of real time that each of its ticks stands for.
    ///
    /// `now` is when the frame read its input, on the input's clock. [`Frame::time`](crate::Frame::time) will not do:
    /// it lies ahead, where no input is known. An event after the last span waits for a later frame's tick.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::{FixedStep, Rate, Timestamp};
    /// let ms = |millis| Timestamp::from(Duration::from_millis(millis));
    /// let mut step = FixedStep::new(Rate::hz(100));
    /// let (_, spans) = step.advance_at(Duration::from_millis(25), ms(1025));
    /// assert!(spans.eq([ms(1000)..ms(1010), ms(1010)..ms(1020)]));
    /// ```
    pub fn advance_at(&mut self, delta: Duration, now: Timestamp) -> (Advance, TickSpans) {
        let phase_before = self.phase();
        let advance = self.advance(delta);
        let spans = self.timeline.add_frame(now, delta, phase_before..self.phase(), advance.ticks);
        (advance, spans)
    }

    /// The last [`Advance::blend`], for code that draws far from where the ticks run.
    pub fn blend(&self) -> f32 {
        // Rounding to `f32` could reach 1.
        (self.phase() as f32).min(1.0_f32.next_down())
    }

    /// The share of the way to the next tick: the blend, in full precision.
    pub fn phase(&self) -> f64 {
        // A tick fits in 63 bits, and converting from those is several times as fast as from 128.
        self.remainder as i64 as f64 / self.blended_rate.units_per_tick() as i64 as f64
    }

    /// How many ticks have been handed out.
    pub const fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Counts on from `ticks`, as a client does that joins a server. No tick is run, and nothing else changes.
    pub const fn set_ticks(&mut self, ticks: u64) {
        self.ticks = ticks;
    }

    /// The time that has passed in the game: it follows the time scale, and leaves out what was dropped.
    ///
    /// It moves in every frame, and not only at ticks, so it suits shaders, tweens and an [`Interval`](crate::Interval).
    pub const fn game_time(&self) -> Duration {
        self.game_time
    }

    fn position(&self) -> f64 {
        self.ticks as f64 + self.phase()
    }

    const fn wants_lock(&self) -> bool {
        self.holds_blend || self.lock_tolerance > 0.0
    }

    const fn forget_unused_lock(&mut self) {
        if !self.wants_lock() {
            self.lock = PhaseLock::new();
        }
    }

    fn in_game_time(&mut self, delta: Duration) -> Duration {
        let taken = delta.min(self.max_delta);
        let nanos = self.scaled_nanos(taken);
        if self.follower.is_none() && !self.wants_lock() {
            self.stretch = 1.0;
            return Duration::from_nanos(nanos);
        }
        let bent = nanos.saturating_add_signed(self.bend(delta, nanos));
        if nanos > 0 {
            let seconds = taken.as_secs_f64();
            self.stretch += (bent as f64 / nanos as f64 - self.stretch) * seconds / (SPEED_SMOOTHING + seconds);
        }
        Duration::from_nanos(bent)
    }

    fn scaled_nanos(&self, span: Duration) -> u64 {
        (Timestamp::from_duration(span).as_nanos() as f64 * self.time_scale + 0.5) as u64
    }

    /// The nanoseconds to add to the `nanos` that were taken of `delta`, in order to follow or to lock.
    fn bend(&mut self, delta: Duration, nanos: u64) -> i64 {
        let hz = self.blended_rate.as_hz();
        let in_ticks = |nanos: u64| nanos as f64 * hz / 1e9;
        let length = in_ticks(nanos);
        if let Some(mut follower) = self.follower {
            let frame = FrameTicks {
                passed: in_ticks(self.scaled_nanos(delta)),
                taken: length,
                most: in_ticks(self.scaled_nanos(self.max_delta)),
            };
            let ticks = follower.correction(self.position(), frame, hz);
            self.follower = Some(follower);
            return (ticks / hz * 1e9) as i64;
        }
        if nanos == 0 {
            return 0;
        }
        let tolerance = if self.lock_tolerance > 0.0 { self.lock_tolerance } else { HOLD_TOLERANCE };
        let place = if self.holds_blend { Place::BeforeEdge } else { Place::Midway };
        (nanos as f64 * self.lock.bend(self.phase(), length, tolerance, place)) as i64
    }

    fn take_due_ticks(&mut self) -> u32 {
        let Some(mut beyond) = self.remainder.checked_sub(self.blended_rate.units_per_tick()) else { return 0 };
        if self.rate != self.blended_rate {
            beyond = self.rate.to_units(self.blended_rate.to_span(beyond));
            self.blended_rate = self.rate;
        }
        self.remainder = beyond % self.blended_rate.units_per_tick();
        let ticks = 1 + beyond / self.blended_rate.units_per_tick();
        ticks.try_into().unwrap_or(u32::MAX)
    }
}

#[cfg(test)]
mod tests;
