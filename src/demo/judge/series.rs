//! A quantity over time, in bounded memory and with its spikes kept.

use std::time::Duration;

/// Between half this and this many columns are in use, which is about one for each pixel of a plot.
const MAX_COLUMNS: usize = 1024;
/// A column starts at 2^20 ns, about a millisecond.
const FIRST_SHIFT: u32 = 20;

/// The lowest and the highest value in one stretch of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    pub low: f32,
    pub high: f32,
}

impl Extremes {
    pub const NONE: Self = Self { low: f32::INFINITY, high: f32::NEG_INFINITY };

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }
}

/// What is kept of the values in one stretch of time.
#[derive(Clone, Copy, Debug)]
pub struct Bucket {
    pub extremes: Extremes,
    pub count: u64,
    size_sum: f64,
}

impl Bucket {
    const EMPTY: Self = Self { extremes: Extremes::NONE, count: 0, size_sum: 0.0 };

    fn with(self, other: Self) -> Self {
        let extremes = self.extremes.with(other.extremes);
        Self { extremes, count: self.count + other.count, size_sum: self.size_sum + other.size_sum }
    }

    /// The mean of the values, without their signs.
    pub fn mean_size(self) -> f64 {
        self.size_sum / self.count as f64
    }
}

/// Sums up each column of time, and joins columns in pairs whenever time outgrows them.
#[derive(Clone, Debug)]
pub struct Series {
    columns: Vec<Bucket>,
    /// A column is 2^`shift` ns wide.
    shift: u32,
}

impl Default for Series {
    fn default() -> Self {
        Self { columns: vec![Bucket::EMPTY; MAX_COLUMNS], shift: FIRST_SHIFT }
    }
}

impl Series {
    pub fn add(&mut self, elapsed: Duration, value: f64) {
        let nanos = u64::try_from(elapsed.as_nanos()).unwrap_or(u64::MAX);
        while nanos >> self.shift >= MAX_COLUMNS as u64 {
            self.widen_columns();
        }
        let value = (value as f32).clamp(f32::MIN, f32::MAX);
        let column = &mut self.columns[(nanos >> self.shift) as usize];
        *column = column.with(Bucket {
            extremes: Extremes { low: value, high: value },
            count: 1,
            size_sum: value.abs().into(),
        });
    }

    #[cold]
    fn widen_columns(&mut self) {
        for index in 0..MAX_COLUMNS / 2 {
            self.columns[index] = self.columns[2 * index].with(self.columns[2 * index + 1]);
        }
        self.columns[MAX_COLUMNS / 2..].fill(Bucket::EMPTY);
        self.shift += 1;
    }

    /// Each column that holds anything, with its start in seconds.
    pub fn columns(&self) -> impl Iterator<Item = (f64, Bucket)> {
        let columns = self.columns.iter().enumerate().filter(|(_, column)| column.count > 0);
        columns.map(|(index, column)| (((index as u64) << self.shift) as f64 / 1e9, *column))
    }

    pub fn extremes(&self) -> Extremes {
        self.columns.iter().map(|column| column.extremes).fold(Extremes::NONE, Extremes::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_spikes_keep_their_height_and_place_through_a_day() {
        let mut series = Series::default();
        for second in 0..86_400 {
            let value = match second {
                3 => -7.5,
                50_000 => 33.0,
                _ => 0.0,
            };
            series.add(Duration::from_secs(second), value);
        }
        let spikes: Vec<_> = series.columns().filter(|(_, column)| column.mean_size() > 0.0).collect();
        assert_eq!(spikes.len(), 2);
        assert_eq!((spikes[0].0, spikes[0].1.extremes), (0.0, Extremes { low: -7.5, high: 0.0 }));
        assert_eq!(spikes[1].1.extremes, Extremes { low: 0.0, high: 33.0 });
        assert_eq!(spikes[1].1.mean_size(), 33.0 / spikes[1].1.count as f64);
        assert!((49_800.0..=50_000.0).contains(&spikes[1].0));
        assert!((MAX_COLUMNS / 2..=MAX_COLUMNS).contains(&series.columns().count()));
    }
}
