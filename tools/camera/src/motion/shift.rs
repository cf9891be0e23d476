//! How far one picture lies to the left of another, to a small fraction of a pixel.

use crate::picture::PIXEL_BYTES;

/// The middle of every row is left out, since the sprite that a game's view follows stands there.
const SPRITE_PERCENT: usize = 20;
/// Passes of a 1-2-1 blur. They make a shift by a fraction of a pixel close to a linear change.
const BLUR_PASSES: usize = 8;
/// The largest shift that is tried, in pixels.
const REACH: usize = 64;
/// Less detail than this is rounding.
const LEAST_DETAIL: f64 = 1e-6;

/// A row's brightness in linear light, blurred. It is NaN where it is left out.
pub type Row = Vec<f32>;

pub fn brightness(bgra: &[u8]) -> Row {
    let linear = |value: u8| match f32::from(value) / 255.0 {
        v if v <= 0.04045 => v / 12.92,
        v => ((v + 0.055) / 1.055).powf(2.4),
    };
    let luminance = |pixel: &[u8]| 0.07 * linear(pixel[0]) + 0.72 * linear(pixel[1]) + 0.21 * linear(pixel[2]);
    let mut row: Row = bgra.chunks(PIXEL_BYTES).map(luminance).collect();
    let width = row.len();
    row[width * (50 - SPRITE_PERCENT / 2) / 100..width * (50 + SPRITE_PERCENT / 2) / 100].fill(f32::NAN);
    for _ in 0..BLUR_PASSES {
        row = row.windows(3).map(|w| 0.25 * w[0] + 0.5 * w[1] + 0.25 * w[2]).collect();
    }
    row
}

/// The sums of a least-squares fit, in which the change from one row to another is their slope times a shift.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// The two rows' slopes squared, whether or not they match.
    pub detail: f64,
    slope_squared: f64,
    change_by_slope: f64,
    change_squared: f64,
}

impl Fit {
    fn between(a: &[f32], b: &[f32]) -> Self {
        let derivative = |w: &[f32]| f64::from(8.0 * (w[3] - w[1]) - (w[4] - w[0])) / 12.0;
        let mut fit = Self::default();
        for (a, b) in a.windows(5).zip(b.windows(5)) {
            let (slope_a, slope_b) = (derivative(a), derivative(b));
            let slope = (slope_a + slope_b) / 2.0;
            let change = f64::from(b[2] - a[2]);
            if !(slope + change).is_nan() {
                fit.detail += (slope_a * slope_a + slope_b * slope_b) / 2.0;
                fit.slope_squared += slope * slope;
                fit.change_by_slope += change * slope;
                fit.change_squared += change * change;
            }
        }
        fit
    }

    fn join([left, right]: [Self; 2]) -> Self {
        Self {
            detail: left.detail + right.detail,
            slope_squared: left.slope_squared + right.slope_squared,
            change_by_slope: left.change_by_slope + right.change_by_slope,
            change_squared: left.change_squared + right.change_squared,
        }
    }

    pub fn has_detail(&self) -> bool {
        self.slope_squared > LEAST_DETAIL
    }

    /// The shift that fits best, in pixels.
    pub fn fraction(&self) -> f64 {
        self.change_by_slope / self.slope_squared
    }

    /// The change that a shift by `fraction` leaves unexplained, as the shift in pixels that would make as much.
    pub fn misfit(&self, fraction: f64) -> f64 {
        let explained = fraction * (2.0 * self.change_by_slope - fraction * self.slope_squared);
        ((self.change_squared - explained).max(0.0) / self.detail).sqrt()
    }
}

pub struct Shift {
    whole: isize,
    pub fraction: f64,
    /// The left and right half of each row, after the shift by whole pixels.
    pub halves: Vec<[Fit; 2]>,
}

impl Shift {
    /// Tiles repeat, so several shifts can fit equally well: it takes the one nearest to `expected`.
    pub fn between(before: &[Row], after: &[Row], expected: isize) -> Self {
        let pair = Pair { before, after, width: before[0].len().min(after[0].len()) };
        let whole = pair.whole_shift(expected);
        let fit_halves = |(a, b): (&[f32], &[f32])| {
            let middle = a.len() / 2;
            [Fit::between(&a[..middle], &b[..middle]), Fit::between(&a[middle..], &b[middle..])]
        };
        let halves: Vec<_> = pair.overlaps(whole).map(fit_halves).collect();
        Self { whole, fraction: median_fraction(&halves), halves }
    }

    pub fn pixels(&self) -> f64 {
        self.whole as f64 + self.fraction
    }
}

struct Pair<'a> {
    before: &'a [Row],
    after: &'a [Row],
    width: usize,
}

impl Pair<'_> {
    /// The parts of each row that show the same place, if the picture moved by `shift`.
    fn overlaps(&self, shift: isize) -> impl Iterator<Item = (&[f32], &[f32])> {
        let (left, right) = (shift.max(0) as usize, (-shift).max(0) as usize);
        let rows = self.before.iter().zip(self.after);
        rows.map(move |(a, b)| (&a[left..self.width - right], &b[right..self.width - left]))
    }

    /// Relative to the detail compared, so that an overlap of two flat stretches is no match.
    fn mismatch(&self, shift: isize) -> f32 {
        let (mut difference, mut detail) = (0.01, 0.001);
        for (a, b) in self.overlaps(shift).flat_map(|(a, b)| a.windows(2).zip(b.windows(2))) {
            let slopes = (a[1] - a[0]).abs() + (b[1] - b[0]).abs();
            if !slopes.is_nan() {
                difference += (a[0] - b[0]).abs();
                detail += slopes;
            }
        }
        difference / detail
    }

    fn whole_shift(&self, expected: isize) -> isize {
        let reach = REACH.min(self.width / 4) as isize;
        let scores: Vec<f32> = (-reach..=reach).map(|shift| self.mismatch(shift)).collect();
        let best = scores.iter().copied().fold(f32::MAX, f32::min);
        let is_good_dip = |w: &[f32]| w[1] <= w[0].min(w[2]) && w[1] <= 1.5 * best + 0.05;
        let dips = scores.windows(3).zip(1 - reach..).filter(|(w, _)| is_good_dip(w));
        dips.map(|(_, shift)| shift).min_by_key(|shift| (shift - expected).abs()).unwrap_or(0)
    }
}

/// The median over the rows, weighted by their detail, so that a few that move otherwise do not count.
fn median_fraction(halves: &[[Fit; 2]]) -> f64 {
    let mut rows: Vec<_> = halves.iter().copied().map(Fit::join).filter(Fit::has_detail).collect();
    rows.sort_by(|a, b| a.fraction().total_cmp(&b.fraction()));
    let mut half = rows.iter().map(|row| row.slope_squared).sum::<f64>() / 2.0;
    let median = rows.iter().find(|row| {
        half -= row.slope_squared;
        half <= 0.0
    });
    median.map_or(0.0, Fit::fraction)
}
