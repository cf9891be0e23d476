//! The fixed-step accumulator.

mod blend_hold;

use core::time::Duration;

use crate::{Rate, Timestamp};
use blend_hold::BlendHold;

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
    blend_hold: Option<BlendHold>,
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
            blend_hold: None,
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
        self.blend_hold.is_some()
    }

    /// Saves up to a tick of lag, by running the game at most 0.5% fast or slow until frames fall just before ticks.
    ///
    /// It acts only where the tick rate and the frame rate nearly agree or divide, as 60 and 59.94 or 120 do, and
    /// takes up to a few seconds. It is off at first. Leave it off if the game must keep time with a server or music.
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
        if hold != self.holds_blend() {
            self.blend_hold = if hold { Some(BlendHold::new()) } else { None };
        }
    }

    /// Takes in the time since the last frame, best [`Frame::delta`](crate::Frame::delta).
    pub fn advance(&mut self, delta: Duration) -> Advance {
        let taken = delta.min(self.max_delta);
        let passed = self.in_game_time(taken);
        self.game_time = self.game_time.saturating_add(passed);
        self.remainder += self.blended_rate.to_units(passed);
        let ticks = self.take_due_ticks();
        self.ticks = self.ticks.saturating_add(ticks.into());
        Advance { ticks, blend: self.blend(), dropped: delta - taken }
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

    /// The time that has passed in the game: it follows the time scale, and leaves out what was dropped.
    ///
    /// It moves in every frame, and not only at ticks, so it suits shaders, tweens and an [`Interval`](crate::Interval).
    pub const fn game_time(&self) -> Duration {
        self.game_time
    }

    fn in_game_time(&mut self, span: Duration) -> Duration {
        let nanos = Timestamp::from_duration(span).as_nanos();
        let scaled = (nanos as f64 * self.time_scale + 0.5) as u64;
        Duration::from_nanos(scaled.saturating_add_signed(self.bend(scaled)))
    }

    /// The nanoseconds to add to a frame in order to hold the blend.
    fn bend(&mut self, nanos: u64) -> i64 {
        let phase = self.phase();
        let length = nanos as f64 * self.blended_rate.as_hz() / 1e9;
        match &mut self.blend_hold {
            Some(hold) if nanos > 0 => (nanos as f64 * hold.bend(phase, length)) as i64,
            _ => 0,
        }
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
