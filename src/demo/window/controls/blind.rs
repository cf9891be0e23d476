//! The blind test: can the user tell two modes apart without their labels?

use std::time::Duration;

use crate::Timestamp;
use crate::demo::judge::blind_score::BlindScore;
use crate::demo::loops::mode::Mode;

pub const ROUNDS: usize = 10;
/// Longer than the gap in a double tap, and shorter than anyone needs to judge two lanes.
const SHORTEST_LOOK: Duration = Duration::from_millis(400);

pub struct BlindTest {
    modes: [Mode; 2],
    /// For each round, the mode that is shown on top.
    on_top: [usize; ROUNDS],
    picked: Vec<usize>,
    /// When this round's first and latest frames were drawn.
    shown: Option<(Timestamp, Timestamp)>,
}

impl BlindTest {
    pub fn new(modes: [Mode; 2], random: &mut fastrand::Rng) -> Self {
        Self { modes, on_top: std::array::from_fn(|_| random.usize(..2)), picked: Vec::new(), shown: None }
    }

    /// From 1, or `None` after the last.
    pub fn round(&self) -> Option<usize> {
        (self.picked.len() < ROUNDS).then_some(self.picked.len() + 1)
    }

    /// The lane that is shown in a `place`, counted from the top.
    pub fn lane_at(&self, place: usize) -> usize {
        self.on_top.get(self.picked.len()).map_or(place, |top| top ^ place)
    }

    pub fn shown_at(&mut self, now: Timestamp) {
        self.shown.get_or_insert((now, now)).1 = now;
    }

    /// Until then, a tap was meant for what was on the screen before this round.
    pub fn has_been_seen(&self) -> bool {
        self.shown.is_some_and(|(first, latest)| latest.since(first) >= SHORTEST_LOOK)
    }

    pub fn pick(&mut self, place: usize) {
        if self.round().is_some() {
            self.picked.push(self.lane_at(place));
            self.shown = None;
        }
    }

    pub fn score(&self) -> BlindScore {
        let rounds = self.picked.len();
        let counts = [0, 1].map(|lane| self.picked.iter().filter(|&&picked| picked == lane).count());
        let as_uneven =
            |guesses: &u32| (2 * guesses.count_ones() as usize).abs_diff(rounds) >= counts[0].abs_diff(counts[1]);
        let chance = (0..1_u32 << rounds).filter(as_uneven).count() as f64 / f64::from(1 << rounds);
        BlindScore { rounds, picked: self.modes.map(Mode::name).into_iter().zip(counts).collect(), chance }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score_with_mistakes(mistakes: usize) -> BlindScore {
        let mut test = BlindTest::new([Mode::Naive, Mode::Fixed], &mut fastrand::Rng::with_seed(1));
        assert!(test.on_top.contains(&0) && test.on_top.contains(&1));
        while let Some(round) = test.round() {
            let wanted = usize::from(round > mistakes);
            test.pick(usize::from(test.lane_at(0) != wanted));
        }
        test.pick(0);
        test.score()
    }

    #[test]
    fn the_chance_is_that_of_the_binomial_distribution() {
        for (mistakes, outcomes) in [(0, 2.0), (1, 22.0), (5, 1024.0), (8, 112.0)] {
            let score = score_with_mistakes(mistakes);
            assert_eq!((score.picked["naive"], score.picked["fixed"]), (mistakes, ROUNDS - mistakes));
            assert_eq!(score.chance, outcomes / 1024.0);
        }
    }
}
