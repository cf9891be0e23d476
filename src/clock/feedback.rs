//! Matches the stamps of shown frames to what was predicted for them, and learns from the difference.

use core::time::Duration;

use super::contest::{Contest, Entry};
use super::grid::RefreshGrid;
use super::math::{follow, median_of_three, round};
use super::prediction::{Prediction, Readings};
use super::ring::Ring;
use super::stats::{ClockStats, Refusal};
use super::vetting::{STALL, Vetting};
use crate::Timestamp;

/// Enough for 2,000 frames a second that take 60 ms to be shown.
const FRAMES_KEPT: usize = 128;
/// Averages here remember about twenty frames.
const WEIGHT: f64 = 0.05;
/// The longest latency is remembered for about a hundred frames.
const PEAK_RETENTION: f64 = 0.99;
/// A reading that comes this many usual frames after the one before is a hitch. A missed refresh is less.
const HITCH: f64 = 2.5;
/// Stamps that pass over frames this often, and call none discarded, may be about another display.
const MAX_SKIPPED: f64 = 0.2;
/// A frame judders when its step is off by more than one part in this many.
const JUDDER_PARTS: u32 = 10;

/// What is remembered of a frame until its stamp comes.
#[derive(Clone, Copy, Debug)]
struct Past {
    reading: Timestamp,
    /// The first reading, and every delta since.
    game_time: Timestamp,
    planned: Option<Timestamp>,
    entry: Entry,
    is_dropped: bool,
}

#[derive(Clone, Copy, Debug)]
struct Shown {
    frame: u64,
    at: Timestamp,
    past: Past,
}

impl Shown {
    fn latency(&self) -> f64 {
        self.at.nanos_after(self.past.reading)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Feedback {
    frames: Ring<Past, FRAMES_KEPT>,
    vetting: Vetting,
    contest: Contest,
    last: Option<Shown>,
    /// The usual time from a reading to the screen.
    latency: Option<f64>,
    peak_latency: f64,
    /// From game time to the screen, for the last three frames shown.
    offsets: [f64; 3],
    /// The recent share of stamps that passed over a frame.
    skipped: f64,
}

impl Feedback {
    pub fn starting_at(frame: u64) -> Self {
        Self { frames: Ring::starting_at(frame), ..Self::default() }
    }

    pub fn next_frame(&self) -> u64 {
        self.frames.pushed()
    }

    pub fn grid(&self) -> &RefreshGrid {
        self.contest.grid()
    }

    pub fn grid_mut(&mut self) -> &mut RefreshGrid {
        self.contest.grid_mut()
    }

    pub fn latency(&self) -> Option<f64> {
        self.latency
    }

    pub fn is_live(&self, now: Timestamp) -> bool {
        self.vetting.is_live(now)
    }

    pub fn skips_frames(&self) -> bool {
        self.skipped > MAX_SKIPPED
    }

    pub fn remember(&mut self, reading: Timestamp, game_time: Timestamp, planned: Option<Timestamp>) {
        self.frames.push(Past { reading, game_time, planned, entry: self.contest.entry(), is_dropped: false });
        self.vetting.count_frame();
    }

    /// The frame will never be seen.
    pub fn drop_frame(&mut self, frame: u64) -> Result<(), Refusal> {
        self.frames.get_mut(frame).ok_or(Refusal::UnknownFrame)?.is_dropped = true;
        self.contest.frame_not_shown();
        Ok(())
    }

    pub fn shown(&mut self, frame: u64, at: Timestamp, now: Timestamp, stats: &mut ClockStats) -> Result<(), Refusal> {
        let shown = self.vet(frame, at, now)?;
        stats.shown += 1;
        self.contest.frame_shown(at);
        follow(self.latency.get_or_insert(shown.latency()), shown.latency(), WEIGHT);
        self.peak_latency = shown.latency().max(self.peak_latency * PEAK_RETENTION);
        let offset = at.nanos_after(shown.past.game_time);
        let Some(before) = self.last.replace(shown) else {
            self.offsets = [offset; 3];
            return Ok(());
        };
        self.offsets = [self.offsets[1], self.offsets[2], offset];
        let is_unreported = |frame: &u64| self.frames.get(*frame).is_some_and(|past| !past.is_dropped);
        let unreported = (before.frame + 1..frame).rev().take(FRAMES_KEPT).filter(is_unreported).count();
        follow(&mut self.skipped, f64::from(unreported > 0), WEIGHT);
        if at.since(before.at) <= STALL {
            self.contest.score(&before.past.entry, &shown.past.entry, shown.latency() - before.latency());
            self.contest.charge_overtaking(frame - before.frame, at.nanos_after(before.at));
            self.count(&before, &shown, unreported as u64, stats);
        }
        Ok(())
    }

    pub fn predict(&mut self, readings: Readings) -> Prediction {
        let usual = self.contest.usual_interval();
        let prediction = self.contest.predict(readings, self.peak_latency);
        let is_hitch = readings.elapsed() > HITCH * usual && readings.now.since(readings.before) <= STALL;
        if !is_hitch {
            return prediction;
        }
        // In a long pipeline a hitch reaches the readings frames after it froze the screen. A jump now would be a
        // second hitch, so the leash makes up that time gently.
        let echo = self.delay_on_screen().min(prediction.delta() - usual);
        prediction.shortened_by(echo.max(0.0))
    }

    /// When a frame at this `game_time` will be seen.
    pub fn display_time(&self, game_time: Timestamp) -> Timestamp {
        let offset = round(median_of_three(self.offsets)) as i64;
        let time = Timestamp::from_nanos(game_time.as_nanos().saturating_add_signed(offset));
        self.grid().nearest(time).unwrap_or(time)
    }

    fn vet(&mut self, frame: u64, at: Timestamp, now: Timestamp) -> Result<Shown, Refusal> {
        let past = *self.frames.get(frame).ok_or(Refusal::UnknownFrame)?;
        if self.last.is_some_and(|last| frame <= last.frame) {
            return Err(Refusal::OutOfOrder);
        }
        if at < past.reading {
            return Err(Refusal::BeforeFrame);
        }
        if at.since(past.reading) > STALL {
            return Err(if at > now { Refusal::Future } else { Refusal::Stale });
        }
        self.vetting.admit(at, now)?;
        Ok(Shown { frame, at, past })
    }

    /// By how much the last frame shown was later than usual, unless it is the previous frame.
    fn delay_on_screen(&self) -> f64 {
        let earlier = self.last.filter(|last| last.frame + 1 < self.next_frame());
        earlier.zip(self.latency).map_or(0.0, |(last, usual)| last.latency() - usual)
    }

    /// `unreported` frames in between may each have had a refresh.
    fn count(&self, before: &Shown, shown: &Shown, unreported: u64, stats: &mut ClockStats) {
        let interval = shown.at.since(before.at);
        let step = shown.past.game_time.since(before.past.game_time);
        stats.judders += u64::from(step.abs_diff(interval) > interval / JUDDER_PARTS);
        let Some(period) = self.grid().period() else { return };
        let refreshes_in = |span: Duration| round(span.div_duration_f64(period)) as u64;
        let planned = shown.past.planned.zip(before.past.planned);
        let expected = planned.map_or(1 + unreported, |(now, before)| refreshes_in(now.since(before)));
        stats.missed_refreshes += refreshes_in(interval).saturating_sub(expected);
    }
}
