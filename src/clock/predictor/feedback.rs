//! Compares the stamps of shown frames with what was predicted for them, and learns from the difference.

use super::contest::{Contest, Entry};
use super::prediction::{BEYOND_A_MISS, Prediction, Readings};
use super::queue::SWAP_CHAIN_FRAMES;
use crate::Timestamp;
use crate::clock::display::STALL;
use crate::clock::grid::{Placement, RefreshGrid};
use crate::clock::history::{FRAMES_KEPT, Fate, History};
use crate::clock::math::{LONG_MEMORY, MEDIUM_MEMORY, Nanos, follow, median_of_three, round};
use crate::clock::ring::Ring;
use crate::clock::stats::ClockStats;

/// Stamps that pass over frames this often, and call none discarded, may be about another display.
const MAX_SKIPPED: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
struct Shown {
    id: u64,
    at: Timestamp,
    latency: Nanos,
}

#[derive(Clone, Debug, Default)]
pub struct Feedback {
    contest: Contest,
    /// By frame. They are large, so only those of the frames that can be on their way are kept.
    entries: Ring<Entry, { FRAMES_KEPT / 4 }>,
    last: Option<Shown>,
    /// Whether a frame has begun since that one.
    is_last_outdated: bool,
    /// The usual time from a reading to the screen.
    latency: Option<Nanos>,
    peak_latency: Nanos,
    /// From game time to the screen, for the last three frames shown.
    offsets: [Nanos; 3],
    /// The recent share of stamps that passed over a frame.
    skipped: f64,
}

impl Feedback {
    pub fn latency(&self) -> Option<Nanos> {
        self.latency
    }

    pub fn skips_frames(&self) -> bool {
        self.skipped > MAX_SKIPPED
    }

    /// Keeps what the predictors have said of the frame `id`, which is the newest.
    pub fn remember(&mut self, id: u64) {
        if self.entries.pushed() != id {
            self.entries = Ring::starting_at(id);
        }
        self.entries.push(self.contest.entry());
    }

    pub fn frame_not_shown(&mut self) {
        self.contest.frame_not_shown();
    }

    pub fn shown(&mut self, id: u64, at: Timestamp, history: &History, grid: &mut RefreshGrid, stats: &mut ClockStats) {
        let Some(frame) = history.get(id) else { return };
        if grid.add(at) == Placement::OnNewGrid {
            self.contest.move_to_new_grid(grid);
        }
        let latency = at.nanos_after(frame.reading);
        // Latency grows while the first frames fill the swap chain, so theirs is not yet the usual one.
        let weight = if stats.shown as f64 <= SWAP_CHAIN_FRAMES { 1.0 } else { MEDIUM_MEMORY };
        follow(self.latency.get_or_insert(latency), latency, weight);
        self.peak_latency = latency.max(self.peak_latency * (1.0 - LONG_MEMORY));
        self.is_last_outdated = id + 1 < history.pushed();
        let offset = at.nanos_after(frame.game_time);
        let Some(last) = self.last.replace(Shown { id, at, latency }) else {
            self.offsets = [offset; 3];
            return;
        };
        self.offsets = [self.offsets[1], self.offsets[2], offset];
        let unreported = history.range(last.id + 1..id).filter(|frame| frame.fate == Fate::Unknown).count();
        follow(&mut self.skipped, f64::from(unreported > 0), MEDIUM_MEMORY);

        let interval = at.since(last.at);
        let Some(before) = history.get(last.id).filter(|_| interval <= STALL) else { return };
        if let Some((before, entry)) = self.entries.get(last.id).zip(self.entries.get(id)) {
            self.contest.score(before, entry, latency - last.latency, grid);
        }
        self.contest.charge_overtaking(id - last.id, at.nanos_after(last.at), grid);
        stats.count_step(before, frame, interval, unreported as u64, grid.period());
    }

    pub fn predict(&mut self, readings: Readings, grid: &RefreshGrid) -> Prediction {
        let usual = self.contest.usual_interval(grid);
        let prediction = self.contest.predict(readings, self.peak_latency, grid);
        let earlier = self.last.filter(|_| core::mem::replace(&mut self.is_last_outdated, true));
        let is_hitch = readings.elapsed() > BEYOND_A_MISS * usual && readings.now.since(readings.before) <= STALL;
        if !is_hitch {
            return prediction;
        }
        // In a long pipeline a hitch reaches the readings frames after it froze the screen. A jump now would be a
        // second hitch, so the drift limit makes up that time gently.
        let delay_on_screen = earlier.zip(self.latency).map_or(0.0, |(earlier, usual)| earlier.latency - usual);
        prediction.shortened_by(delay_on_screen.min(prediction.delta() - usual).max(0.0))
    }

    /// When a frame at this `game_time` will be seen.
    pub fn display_time(&self, game_time: Timestamp, grid: &RefreshGrid) -> Timestamp {
        let offset = round(median_of_three(self.offsets)) as i64;
        let time = Timestamp::from_nanos(game_time.as_nanos().saturating_add_signed(offset));
        grid.nearest(time).unwrap_or(time)
    }
}
