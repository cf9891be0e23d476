//! What is kept of each block of frames, once it has been judged.

use std::collections::BTreeMap;

use super::block::Block;
use super::cap;
use super::hitches::{self, HitchLog};
use super::limit::Costs;
use super::periods::{Grid, Period};
use super::step::Step;
use super::stretch::Stretch;

#[derive(Default)]
pub struct Tally {
    pub stretches: Vec<Stretch>,
    pub periods: Vec<Period>,
    pub hitches: HitchLog,
    /// Of the frames that the GPU held up, and the CPU.
    pub costs: [Costs; 2],
    /// Ticks, or frames under a cap, and refreshes a second, when they last did not fit.
    pub tick_rates: (f64, f64),
    pub cap_rates: (f64, f64),
    /// Frames that a cap pushed out.
    pub dropped_by_cap: u64,
    /// The seconds from one late frame to the next, where that was always the same, and how many steps had it.
    pub late_spacing: (f64, usize),
    /// The longest time for which every frame was late.
    pub longest_late_s: f64,
}

impl Tally {
    pub fn add_block(&mut self, all: &[Step], are_display_times: bool) {
        let (Some(first), Some(last)) = (all.first(), all.last()) else { return };
        let is_hitch = hitches::mark(all);
        let marked: Vec<(&Step, bool)> = all.iter().zip(is_hitch).collect();
        for run in marked.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            self.hitches.add(run[0].0.at_s, run.iter().map(|(step, _)| step.display_ms).fold(0.0, f64::max));
        }
        let steps = hitches::calm_steps(all);
        let last_period_ms = self.periods.last().and_then(|period| Some(period.grid.as_ref()?.period_ms));
        let block = Block::new(&steps, are_display_times, last_period_ms);
        let stretches = block.stretches(&mut self.costs);
        self.note_causes(&block, &steps);

        let count = |test: fn(&Step) -> bool| all.iter().filter(|step| test(step)).count();
        self.periods.push(Period {
            // The first frames are not judged, but belong to the first rate.
            from_s: if self.periods.is_empty() { 0.0 } else { first.at_s },
            to_s: last.end_s(),
            steps: all.len(),
            frames: all.iter().map(|step| step.frames).sum(),
            ms: all.iter().map(|step| step.display_ms).sum(),
            grid: summarise(&block, &steps, all),
            rhythm: block.rhythm,
            is_metered: cap::is_metered(&steps),
            synced: count(|step| step.present.sync_interval.is_some_and(|interval| interval > 0)),
            torn: count(|step| step.present.may_tear()),
        });
        self.stretches.extend(stretches);
    }

    fn note_causes(&mut self, block: &Block<'_>, steps: &[Step]) {
        let hz = 1e3 / block.period_ms;
        self.tick_rates = block.misfit_tick_ms.map_or(self.tick_rates, |tick_ms| (1e3 / tick_ms, hz));
        if let Some(fps) = block.cap_fps {
            self.cap_rates = (fps, hz);
            self.dropped_by_cap += steps.iter().map(|step| step.frames - 1).sum::<u64>();
        }
        let Some(grid) = &block.grid else { return };
        if let Some(frames) = cap::spacing(grid) {
            self.late_spacing = ((frames * grid.cadence + 1.0) / hz, self.late_spacing.1 + steps.len());
        }
        let marked: Vec<(&Step, &bool)> = steps.iter().zip(&block.is_late).collect();
        for run in marked.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1) {
            self.longest_late_s = self.longest_late_s.max(run[run.len() - 1].0.end_s() - run[0].0.at_s);
        }
    }
}

/// Counts `all` the steps by their length: the `calm` ones as the grid has them, and those around hitches as they came.
fn summarise(block: &Block<'_>, calm: &[Step], all: &[Step]) -> Option<Grid> {
    let grid = block.grid.as_ref()?;
    let mut counted = calm.iter().zip(&grid.counts).peekable();
    let mut lengths = BTreeMap::new();
    for step in all {
        let is_same = |(other, _): &(&Step, _)| (other.at_s, other.display_ms) == (step.at_s, step.display_ms);
        let count = counted.next_if(is_same).map_or((step.display_ms / grid.period_ms).round(), |(_, count)| *count);
        *lengths.entry((count - grid.cadence * (step.frames - 1) as f64) as u32).or_default() += 1;
    }
    let shows_refreshes = |(step, is_late): &(&Step, &bool)| block.is_exact && (**is_late || step.frames > 1);
    let evidence = calm.iter().zip(&block.is_late).filter(shows_refreshes).count();
    Some(Grid { period_ms: grid.period_ms, cadence: grid.cadence as u32, lengths, evidence })
}
