//! Makes exact milliseconds of a column of PresentMon's times, with the help of the durations beside it.

use anyhow::{Result, bail, ensure};

use super::names::Column;
use crate::demo::judge::median::median;
use crate::demo::session::unit::Unit;

/// The rate of the performance counter on nearly all Windows machines.
const USUAL_QPC_TICK_MS: f64 = 1e-4;
/// Times and deltas that are both exact differ by less than this.
const EXACT_MS: f64 = 0.05;

/// A stretch of time, in a column's own unit and in milliseconds.
pub type Span = (f64, f64);

/// Milliseconds in one unit of `column`. A name can mislead, so the `spans` come first.
pub fn scale(column: &Column, spans: &[Span], unit: Option<Unit>) -> Result<f64> {
    let mut ratios: Vec<f64> =
        spans.iter().filter(|(own, ms)| *own > 0.0 && *ms > 0.0).map(|(own, ms)| ms / own).collect();
    ratios.sort_by(f64::total_cmp);
    let Some(rough) = median(ratios.iter().copied()) else {
        return match unit {
            Some(unit) => Ok(unit.in_ms()),
            None if column.key.ends_with("inms") || column.key.ends_with("datetime") => Ok(1.0),
            None if column.key.ends_with("qpc") => bail!(
                "the unit of {} is unclear: no column of frame times gives the rate of its ticks. \
                 Capture again without --qpc_time, or give it with --unit",
                column.name
            ),
            None => Ok(Unit::guess(spans.iter().map(|(own, _)| *own))?.in_ms()),
        };
    };
    // Rows that were left out, and rounding, lengthen steps, and so only ever lower the ratio.
    let mut units = Unit::ALL.map(Unit::in_ms).into_iter();
    if !column.key.ends_with("qpc") && column.key != "qpctime" {
        return Ok(units.find(|unit| (0.004..4.0).contains(&(rough / unit))).unwrap_or(rough));
    }
    // A counter can tick at any rate, so it has the highest that many spans agree on, unless that is nearly round.
    let many = ratios.windows(ratios.len().div_ceil(10).max(2)).rfind(|some| some[some.len() - 1] / some[0] < 1.002);
    let agreed = many.map_or(rough, |some| some[0]);
    let agreeing = spans.iter().filter(|(own, ms)| (ms / own / agreed - 1.0).abs() < 0.005);
    let total = agreeing.fold((0.0, 0.0), |total, (own, ms)| (total.0 + own, total.1 + ms));
    let scale = total.1 / total.0;
    Ok(units.chain([USUAL_QPC_TICK_MS]).find(|round| (scale / round - 1.0).abs() < 1e-4).unwrap_or(scale))
}

/// Gives a column's times, or the sum of its deltas where the times are rounded.
pub struct Times {
    pub scale: f64,
    /// The most that rounding has cut off a step, if it does.
    rounding_ms: Option<f64>,
    last_ms: f64,
}

impl Times {
    /// `steps` go from row to row.
    pub fn new(scale: f64, steps: &[Span]) -> Result<Self> {
        let shortfalls = steps.iter().filter(|(own, _)| *own >= 0.0).map(|(own, ms)| ms - own * scale);
        let shortfalls: Vec<f64> = shortfalls.filter(|ms| *ms > EXACT_MS).collect();
        // Rounded times are multiples of their last digit, which times that merely disagree with the deltas are not.
        let is_round = |(own, _): &&Span| !(1e-3..0.999).contains(&(own * scale * 10.0).fract());
        let is_rounded = shortfalls.len() * 10 > steps.len() && steps.iter().filter(is_round).count() * 2 > steps.len();
        let total = steps
            .iter()
            .filter(|(_, ms)| ms.is_finite())
            .fold((0.0, 0.0), |sum, (own, ms)| (sum.0 + own * scale, sum.1 + ms));
        let longest_ms = steps.iter().map(|(own, _)| own * scale).fold(0.0, f64::max);
        ensure!(
            !is_rounded || total.0 < 1.05 * total.1 + longest_ms,
            "its times are rounded and rows are missing, so its deltas do not add up to its timestamps. Capture again \
             with every frame"
        );
        let rounding_ms = is_rounded.then(|| shortfalls.into_iter().fold(0.0, f64::max));
        Ok(Self { scale, rounding_ms, last_ms: f64::NAN })
    }

    pub fn are_rounded(&self) -> bool {
        self.rounding_ms.is_some()
    }

    /// The time that is `written`, or is NaN if there is none, and comes `delta_ms` after the last.
    pub fn next(&mut self, written: f64, delta_ms: f64) -> f64 {
        let written_ms = written * self.scale;
        let summed_ms = self.last_ms + delta_ms;
        // With four significant digits the rounding grows with the time.
        let is_within = |rounding_ms: f64| (summed_ms - written_ms).abs() <= 2.0 * rounding_ms.max(1e-3 * written_ms);
        self.last_ms = match written_ms.is_nan() {
            true if summed_ms.is_nan() => 0.0,
            true => summed_ms,
            false if self.rounding_ms.is_some_and(is_within) => summed_ms,
            false => written_ms,
        };
        self.last_ms
    }
}
