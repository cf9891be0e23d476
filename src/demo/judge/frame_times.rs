//! The figures that people quote of a capture: its mean rate, its lows and its percentiles.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use crate::Timestamp;
use crate::demo::milliseconds;

/// A longer gap between frames is a pause, as when the window is hidden, and no frame's time.
pub const PAUSE: Duration = Duration::from_secs(2);
/// Times that differ only in these last bits of an `f32`, by 0.025% at most, share a bucket.
const BUCKET_BITS: u32 = 11;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FrameTimes {
    pub mean_fps: f64,
    /// `None` under 100 frames, and under 1,000.
    pub low_1_percent_fps: Option<f64>,
    pub low_0_1_percent_fps: Option<f64>,
    pub p50_ms: f64,
    pub p90_ms: f64,
    pub p95_ms: f64,
    pub p99_ms: f64,
    pub p99_9_ms: f64,
    pub pauses_left_out: u64,
    pub definitions: &'static str,
}

const DEFINITIONS: &str = "A frame's time runs from the present before it, or else from the clock reading before. Gaps \
    of over 2 s are left out. The mean is frames over time, and a low is the mean rate of the slowest 1% or 0.1% of \
    the frames. A percentile is the least time that so many frames in a hundred do not exceed.";

impl FrameTimes {
    pub fn describe_rates(&self) -> String {
        let low = |name, fps: Option<f64>| fps.map(|fps| format!(", {name} low {fps:.1}")).unwrap_or_default();
        let lows = low("1%", self.low_1_percent_fps) + &low("0.1%", self.low_0_1_percent_fps);
        format!("mean {:.1} FPS{lows}", self.mean_fps)
    }

    pub fn describe_percentiles(&self) -> String {
        let Self { p50_ms, p90_ms, p95_ms, p99_ms, p99_9_ms, .. } = self;
        format!(
            "median {p50_ms:.2} ms; 90th percentile {p90_ms:.2}, 95th {p95_ms:.2}, 99th {p99_ms:.2}, 99.9th {p99_9_ms:.2}"
        )
    }
}

/// Counts frame times in bounded memory.
#[derive(Default)]
pub struct Histogram {
    last: Option<Timestamp>,
    /// Each bucket's count and total milliseconds.
    buckets: BTreeMap<u32, (u64, f64)>,
    count: u64,
    pauses: u64,
}

impl Histogram {
    pub fn add_present(&mut self, at: Timestamp) {
        let Some(last) = self.last else { return self.last = Some(at) };
        self.last = Some(at.max(last));
        if at.since(last) > PAUSE {
            return self.pauses += 1;
        }
        let ms = milliseconds(at.since(last));
        let (count, total_ms) = self.buckets.entry((ms as f32).to_bits() >> BUCKET_BITS).or_default();
        *count += 1;
        *total_ms += ms;
        self.count += 1;
    }

    pub fn figures(&self) -> Option<FrameTimes> {
        let low = |one_in: u64| self.fps_of_slowest(self.count.div_ceil(one_in)).filter(|_| self.count >= one_in);
        Some(FrameTimes {
            mean_fps: self.fps_of_slowest(self.count)?,
            low_1_percent_fps: low(100),
            low_0_1_percent_fps: low(1000),
            p50_ms: self.percentile(500)?,
            p90_ms: self.percentile(900)?,
            p95_ms: self.percentile(950)?,
            p99_ms: self.percentile(990)?,
            p99_9_ms: self.percentile(999)?,
            pauses_left_out: self.pauses,
            definitions: DEFINITIONS,
        })
    }

    fn fps_of_slowest(&self, frames: u64) -> Option<f64> {
        let mut left = frames;
        let mut sum_ms = 0.0;
        for (count, total_ms) in self.buckets.values().rev() {
            let taken = left.min(*count);
            sum_ms += total_ms * taken as f64 / *count as f64;
            left -= taken;
        }
        (sum_ms > 0.0).then(|| 1e3 * frames as f64 / sum_ms)
    }

    fn percentile(&self, per_thousand: u64) -> Option<f64> {
        let rank = (self.count * per_thousand).div_ceil(1000);
        let mut seen = 0;
        let (count, total_ms) = self.buckets.values().find(|(count, _)| {
            seen += count;
            seen >= rank
        })?;
        Some(total_ms / *count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(times_ms: impl Iterator<Item = u64>) -> FrameTimes {
        let mut histogram = Histogram::default();
        let mut now = Timestamp::default();
        for ms in [0].into_iter().chain(times_ms) {
            now += Duration::from_millis(ms);
            histogram.add_present(now);
        }
        histogram.figures().unwrap()
    }

    #[test]
    fn a_thousand_times_give_the_figures_of_their_definitions() {
        let found = figures((1..=1000).rev().chain([2001]));
        assert_eq!([found.p50_ms, found.p90_ms, found.p99_ms, found.p99_9_ms], [500.0, 900.0, 990.0, 999.0]);
        assert_eq!((found.mean_fps, found.pauses_left_out), (1e3 / 500.5, 1));
        assert_eq!([found.low_1_percent_fps, found.low_0_1_percent_fps], [Some(1e3 / 995.5), Some(1.0)]);
    }

    #[test]
    fn a_low_needs_enough_frames_to_have_that_share() {
        assert_eq!(figures(1..=99).low_1_percent_fps, None);
        assert_eq!(figures(1..=999).low_0_1_percent_fps, None);
    }
}
