//! The two best-known filters for frame times, behind the modes `snapped` and `smoothed`.

use std::time::Duration;

/// Tyler Glaiel's: a delta near a whole number of refreshes becomes exactly that, then the last four are averaged.
#[derive(Default)]
pub struct Snapper {
    last_four: Option<[Duration; 4]>,
}

impl Snapper {
    const NEAR: Duration = Duration::from_micros(200);

    /// `refresh` is the measured period, which is kinder to it than an advertised one.
    pub fn filter(&mut self, delta: Duration, refresh: Option<Duration>) -> Duration {
        let near = |refresh| (1..=8).map(|count| refresh * count).find(|whole| delta.abs_diff(*whole) <= Self::NEAR);
        let snapped = refresh.and_then(near).unwrap_or(delta);
        let last_four = self.last_four.get_or_insert([snapped; 4]);
        last_four.rotate_left(1);
        last_four[3] = snapped;
        last_four.iter().sum::<Duration>() / 4
    }
}

/// sokol's: a moving average, which a delta far from it resets.
#[derive(Default)]
pub struct Smoother {
    average_nanos: Option<f64>,
}

impl Smoother {
    const WEIGHT: f64 = 0.025;
    const FAR_NANOS: f64 = 4e6;

    pub fn filter(&mut self, delta: Duration) -> Duration {
        let delta = delta.as_nanos() as f64;
        let average = self.average_nanos.filter(|average| (delta - average).abs() <= Self::FAR_NANOS);
        let average = average.map_or(delta, |average| average + (delta - average) * Self::WEIGHT);
        self.average_nanos = Some(average);
        Duration::from_nanos((average + 0.5) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_snapper_snaps_only_what_is_near_and_averages_four() {
        let mut snapper = Snapper::default();
        let filter =
            |micros| snapper.filter(Duration::from_micros(micros), Some(Duration::from_millis(10))).as_micros();
        assert_eq!([10_150, 19_900, 10_400, 9_800, 10_000].map(filter), [10_000, 12_500, 12_600, 12_600, 12_600]);
    }

    #[test]
    fn the_smoother_averages_until_a_delta_is_far_off() {
        let mut smoother = Smoother::default();
        let filter = |micros| smoother.filter(Duration::from_micros(micros)).as_micros();
        assert_eq!([10_000, 14_000, 14_200].map(filter), [10_000, 10_100, 14_200]);
    }
}
