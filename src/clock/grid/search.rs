//! Looks for the slowest grid that fits the latest instants. The fewer they are, the better they must agree.

use super::FASTEST_DISPLAY;
use super::fit::Fit;
use crate::Timestamp;
use crate::clock::math::round;
use crate::clock::ring::Ring;

pub(super) const WINDOW: usize = 16;
/// In periods: stamps that are good to 0.05 ms pass at 144 Hz, and late readings hardly ever do.
const TWO_GAPS_TOLERANCE: f64 = 0.008;
/// The most refreshes that the shortest frame can take: 30 frames a second at 240 Hz.
const MAX_DIVISOR: u32 = 8;

pub(super) type Recent = Ring<Timestamp, WINDOW>;

/// `max_offset` is how far from its refresh an instant can lie, in periods.
pub(super) fn search(recent: &Recent, max_offset: f64) -> Option<Fit> {
    let tolerance = 0.85 * max_offset;
    one_gap_a_refresh::<WINDOW>(recent, tolerance)
        .or_else(|| finer_than_the_gaps(recent, tolerance / 4.0))
        .or_else(|| one_gap_a_refresh::<8>(recent, 0.25 * max_offset))
        .or_else(|| one_gap_a_refresh::<5>(recent, 0.04 * max_offset))
}

/// Two gaps that agree are enough only where a grid is likely.
pub(super) fn search_two_gaps(recent: &Recent) -> Option<Fit> {
    one_gap_a_refresh::<3>(recent, TWO_GAPS_TOLERANCE)
}

/// The grid whose period is the typical gap between the last `N` instants.
fn one_gap_a_refresh<const N: usize>(recent: &Recent, tolerance: f64) -> Option<Fit> {
    let samples = recent.newest::<N>()?;
    // The first is a filler, since there is one gap fewer than there are samples.
    let mut gaps = [0; N];
    for (gap, pair) in gaps[1..].iter_mut().zip(samples.windows(2)) {
        *gap = pair[1].as_nanos().saturating_sub(pair[0].as_nanos());
    }
    gaps.sort_unstable();
    let middle = &gaps[N / 4 + 1..N - N / 4];
    let typical = middle.iter().map(|&gap| gap as f64).sum::<f64>() / middle.len() as f64;
    Fit::through(&samples, typical, tolerance)
}

/// Under load, no gap need be a single refresh.
fn finer_than_the_gaps(recent: &Recent, tolerance: f64) -> Option<Fit> {
    let samples = recent.newest::<WINDOW>()?;
    let shortest = gaps(&samples).fold(f64::INFINITY, f64::min);
    let fit = (1..=MAX_DIVISOR).find_map(|divisor| Fit::through(&samples, shortest / f64::from(divisor), tolerance))?;
    // Across a change of rate, a common multiple of both rates fits too. Each half alone then fits a slower grid.
    let (older, newer) = samples.split_at(WINDOW / 2);
    let period = fit.line.period();
    // Times that are rounded all lie on the grid of their clock's steps.
    (period > FASTEST_DISPLAY && needs_every_refresh(older, period) && needs_every_refresh(newer, period))
        .then_some(fit)
}

fn needs_every_refresh(samples: &[Timestamp], period: f64) -> bool {
    gaps(samples).map(|gap| round(gap / period) as u64).fold(0, greatest_common_divisor) == 1
}

fn gaps(samples: &[Timestamp]) -> impl Iterator<Item = f64> {
    samples.windows(2).map(|pair| pair[1].nanos_after(pair[0]))
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
