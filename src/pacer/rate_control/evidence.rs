//! How uneven the frames have been since the rate last changed.

use crate::clock::history::FRAMES_KEPT;
use crate::clock::math::{Nanos, follow};
use crate::pacer::costs::RUN;
use crate::pacer::outcome::Outcome;

/// How many late frames beyond the tolerated share call for a change.
pub const TOO_MANY: f64 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// Frames before this one were made under other conditions.
    pub first_frame: u64,
    pub frames: f64,
    /// The share of them that were late.
    pub share: f64,
    /// Late frames, less the tolerated share: a cumulative sum, which also finds when a trouble began.
    pub excess: f64,
    pub trouble: Trouble,
}

/// The frames since the excess was last zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trouble {
    pub first_frame: u64,
    pub frames: f64,
    pub late: f64,
    pub unheeded: f64,
    pub shortest_late_gap: Option<Nanos>,
}

impl Evidence {
    pub fn starting_at(first_frame: u64) -> Self {
        Self { first_frame, trouble: Trouble { first_frame, ..Trouble::default() }, ..Self::default() }
    }

    /// A frame that is late by now may hold up the next two, which says nothing against a slower rate.
    pub fn after_late_frames(next_frame: u64) -> Self {
        Self::starting_at(next_frame + 2)
    }

    /// Whether there has just been a late frame, or its two judders.
    pub fn has_missed(&self) -> bool {
        self.excess > TOO_MANY / 3.0
    }

    pub fn is_ample(&self) -> bool {
        self.frames >= 8.0 * RUN as f64
    }

    pub fn add(&mut self, id: u64, outcome: Outcome, tolerated: f64) {
        // The frames that were still on their way may hold up the next two.
        if id < self.first_frame || outcome == Outcome::Skipped && id < self.first_frame + 2 {
            return;
        }
        if self.excess == 0.0 {
            self.trouble = Trouble { first_frame: id, ..Trouble::default() };
        }
        let late = match outcome {
            Outcome::Even | Outcome::Stall => 0.0,
            // A missed refresh is two judders.
            Outcome::Judder => 0.5,
            Outcome::Late(_) | Outcome::Skipped => 1.0,
            Outcome::Unheeded => 1.5,
        };
        self.frames += 1.0;
        follow(&mut self.share, late, 1.0 / self.frames.min(FRAMES_KEPT as f64 / 2.0));
        self.excess = (self.excess + late - tolerated).clamp(0.0, 2.0 * TOO_MANY);

        let trouble = &mut self.trouble;
        trouble.frames += 1.0;
        trouble.late += late;
        trouble.unheeded += if outcome == Outcome::Unheeded { late } else { 0.0 };
        if let Outcome::Late(gap) = outcome {
            trouble.shortest_late_gap = Some(gap.min(trouble.shortest_late_gap.unwrap_or(gap)));
        }
    }
}
