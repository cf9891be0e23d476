//! A least-squares line through (refresh number, time), whose slope is the refresh period.

use crate::Timestamp;
use crate::clock::math::{fold, round};

/// A memory of about 1,000 samples: it averages 2 ms of jitter to microseconds, and follows a crystal that warms up.
const RETENTION: f64 = 0.999;

/// All sums are relative to the newest sample, so that precision does not depend on uptime.
#[derive(Clone, Copy, Debug)]
pub(in crate::clock) struct Line {
    newest: Timestamp,
    weight: f64,
    mean_number: f64,
    mean_time: f64,
    variance: f64,
    covariance: f64,
    period: f64,
}

impl Line {
    /// `period` is a guess, which the second sample replaces.
    pub fn through(first: Timestamp, period: f64) -> Self {
        Self { newest: first, weight: 1.0, mean_number: 0.0, mean_time: 0.0, variance: 0.0, covariance: 0.0, period }
    }

    /// Adds a sample that came `refreshes` after the newest.
    pub fn extend(&mut self, at: Timestamp, refreshes: f64) {
        let number_step = refreshes - self.mean_number;
        let time_step = at.nanos_after(self.newest) - self.mean_time;
        self.weight = self.weight * RETENTION + 1.0;
        let old_share = 1.0 - 1.0 / self.weight;
        self.variance = self.variance * RETENTION + old_share * number_step * number_step;
        self.covariance = self.covariance * RETENTION + old_share * number_step * time_step;
        self.mean_number = -old_share * number_step;
        self.mean_time = -old_share * time_step;
        self.period = self.covariance / self.variance;
        self.newest = at;
    }

    /// Counts `factor` refreshes where it counted one.
    pub fn rescale(&mut self, factor: f64) {
        self.mean_number *= factor;
        self.variance *= factor * factor;
        self.covariance *= factor;
        self.period /= factor;
    }

    pub fn newest(&self) -> Timestamp {
        self.newest
    }

    /// In nanoseconds.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// The number of the refresh nearest to `at`, counted from the newest sample's.
    pub fn number_at(&self, at: Timestamp) -> f64 {
        round(self.since_newest_refresh(at) / self.period)
    }

    /// How far after the nearest refresh the moment `lead` nanoseconds after `at` lies.
    pub fn offset(&self, at: Timestamp, lead: f64) -> f64 {
        fold(self.since_newest_refresh(at) + lead, self.period)
    }

    /// The lead from `at` to the refresh that is nearest to `lead` nanoseconds after it.
    pub fn snap(&self, at: Timestamp, lead: f64) -> f64 {
        lead - self.offset(at, lead)
    }

    fn since_newest_refresh(&self, at: Timestamp) -> f64 {
        at.nanos_after(self.newest) - (self.mean_time - self.mean_number * self.period)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missed_refreshes_and_uptime_do_not_bias_the_period() {
        let year = 365 * 86_400 * 1_000_000_000;
        let at = |number: u64| Timestamp::from_nanos(year + number * 6_944_444);
        let mut line = Line::through(at(0), 7e6);
        for number in [1, 2, 5, 6, 40, 41, 43] {
            line.extend(at(number), line.number_at(at(number)));
        }
        assert!((line.period() - 6_944_444.0).abs() < 1e-3);
        assert!((line.snap(at(100), 6e6) - 6_944_444.0).abs() < 1.0);
    }
}
