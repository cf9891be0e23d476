//! The 2-1-0 judder shows only while an accumulator's remainder is at the edge of a tick, and that is luck: its first
//! reading decides, and a monitor that is not quite at the tick rate carries it away. This notices when the luck is out.

/// Right on the edge, a quarter of the frames run no tick. A new start must come near that, so that it will last.
const AT_FIRST: Demand = Demand { frames: 40, idle_frames: 7 };
/// It is then kept until the judder has gone.
const ONCE_PROVEN: Demand = Demand { frames: 80, idle_frames: 1 };
/// With more ticks to a frame than this, the frames are too slow for any start to help.
const MOST_TICKS_A_FRAME: f64 = 1.1;
/// Each new start clears the counters, so they must not go on for ever.
const MOST_TRIES_IN_A_ROW: u32 = 20;

/// In each block of `frames`, at least `idle_frames` must run no tick.
struct Demand {
    frames: u32,
    idle_frames: u32,
}

#[derive(Default)]
pub struct EdgeWatch {
    block: FrameBlock,
    /// Whether this start has shown the judder.
    is_proven: bool,
    tries: u32,
}

#[derive(Default)]
struct FrameBlock {
    frames: u32,
    idle_frames: u32,
    ticks: u32,
}

impl EdgeWatch {
    /// Takes the `ticks` that the accumulator ran in a frame, and says whether it should start afresh.
    pub fn wants_new_start(&mut self, ticks: u32) -> bool {
        self.block.frames += 1;
        self.block.idle_frames += u32::from(ticks == 0);
        self.block.ticks += ticks;
        let demand = if self.is_proven { ONCE_PROVEN } else { AT_FIRST };
        if self.block.frames < demand.frames {
            return false;
        }
        let block = std::mem::take(&mut self.block);
        self.is_proven = block.idle_frames >= demand.idle_frames;
        if self.is_proven {
            self.tries = 0;
            return false;
        }
        let keeps_up = f64::from(block.ticks) <= MOST_TICKS_A_FRAME * f64::from(block.frames);
        let is_worth_a_try = keeps_up && self.tries < MOST_TRIES_IN_A_ROW;
        self.tries += u32::from(is_worth_a_try);
        is_worth_a_try
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_starts(pattern: &[u32]) -> usize {
        let mut watch = EdgeWatch::default();
        pattern.iter().cycle().take(4000).map(|&ticks| usize::from(watch.wants_new_start(ticks))).sum()
    }

    #[test]
    fn only_a_smooth_accumulator_starts_afresh_and_not_for_ever() {
        assert_eq!(new_starts(&[2, 1, 0]), 0);
        assert_eq!(new_starts(&[2, 1, 1]), 0);
        assert_eq!(new_starts(&[1]), MOST_TRIES_IN_A_ROW as usize);
    }
}
