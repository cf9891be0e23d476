//! What a diagnosis found, and what that corrects in the summary of the modes.

use super::periods::DisplayRate;
use super::rate_findings::SLOW_FPS;
use crate::demo::judge::finding::{Finding, RatePeriod, Refresh};
use crate::demo::judge::frame_times::FrameTimes;
use crate::demo::judge::pipeline::Pipeline;
use crate::demo::judge::summary::{DisplaySummary, Evidence, ModeSummary};

/// The diagnosis leaves out the first frames, which the metrics count.
const MAX_MISSED_AT_START: u64 = 30;

pub struct Outcome {
    /// Speed first.
    pub findings: Vec<Finding>,
    /// What else the frames show, though it is no fault.
    pub remarks: Vec<String>,
    /// The display's, if most frames kept to one.
    pub rate: Option<DisplayRate>,
    pub rates: Vec<RatePeriod>,
    pub refresh: Refresh,
    pub frame_times: Option<FrameTimes>,
    pub pipeline: Pipeline,
    /// Whether frames keep a steady rate that is not known to be a display's.
    pub is_own_rate: bool,
    /// Whether frames reach the screen unevenly, which no clock can mend.
    pub needs_pacing: bool,
    /// Ticks in a second of animation.
    pub tick_hz: Option<f64>,
    /// The time that the loop gave up in stalls.
    pub dropped_ms: f64,
}

impl Outcome {
    pub fn mean_fps(&self) -> Option<f64> {
        self.frame_times.map(|times| times.mean_fps)
    }

    pub fn is_slow(&self) -> bool {
        self.mean_fps().is_some_and(|fps| fps < SLOW_FPS)
    }

    /// The metrics go frame by frame. The whole run shows better whether a rate held, and which repeats were meant.
    pub fn correct_display(&mut self, display: &mut DisplaySummary) {
        let has_display_times = display.evidence != Evidence::None;
        let mean_fps = self.mean_fps();
        // Without display times, frames of several refreshes each are better told by their own rate.
        let Some(rate) = self.rate.as_mut().filter(|rate| has_display_times || rate.cadence == 1) else {
            // With variable refresh, a capped game keeps a steady rate of its own.
            let is_its_own = display.hz.zip(mean_fps).is_some_and(|(hz, fps)| (hz / fps - 1.0).abs() < 0.01);
            display.steady &= is_its_own && self.is_own_rate && has_display_times;
            display.is_games_rate = self.is_own_rate;
            display.hz = mean_fps;
            display.missed = 0;
            display.missed_counted = false;
            return;
        };
        // The few frames that fell between two of ours have told the metrics of a faster display.
        let has_one_rate = self.rates.iter().filter_map(|period| period.hz).all(|hz| (hz / rate.hz - 1.0).abs() < 0.01);
        let ratio =
            display.hz.filter(|_| has_display_times && display.steady && has_one_rate).map_or(0.0, |hz| hz / rate.hz);
        let is_same_grid = (ratio - ratio.round()).abs() < 0.01 && (1.0..=8.0).contains(&ratio.round());
        if is_same_grid {
            let times = ratio.round() as u32;
            *rate = DisplayRate {
                hz: rate.hz * ratio,
                cadence: rate.cadence * times,
                missed: rate.missed * u64::from(times),
                ..*rate
            };
        }
        // Only the metrics know which frames merely lack a stamp.
        let is_complete = display.unknown_frames * 20 < display.frames;
        if !is_same_grid
            || is_complete && (rate.cadence > 1 || display.missed.abs_diff(rate.missed) > MAX_MISSED_AT_START)
        {
            display.missed = rate.missed;
        }
        display.hz = Some(rate.hz);
        display.steady = true;
        display.missed_counted = true;
        if let DisplayRate { hz, cadence: cadence @ 2.., .. } = *rate
            && is_complete
            && !self.needs_pacing
        {
            let fps = hz / f64::from(cadence);
            self.remarks
                .push(format!("It shows an even {fps:.1} FPS on {hz:.1} Hz: each frame lasts {cadence} refreshes."));
        }
    }

    /// Corrects those figures of the lane `yours` that depend on how its loop works. Returns a note if there is one.
    pub fn correct_yours(&self, yours: &mut ModeSummary, display: &DisplaySummary) -> Option<String> {
        // The log does not say how far behind its clock it draws.
        yours.latency_ms = None;
        yours.dropped_ms = self.dropped_ms;
        let others_hz = display.tick_hz;
        let tick_hz = self.tick_hz.filter(|tick_hz| (tick_hz / others_hz - 1.0).abs() > 0.01)?;
        yours.expected_ticks = (display.seconds * tick_hz) as u64;
        Some(format!(
            "your loop's ticks come to {tick_hz:.1} Hz; the other modes run at {others_hz:.1} unless --tick-hz says"
        ))
    }

    /// The flag of `sim` for a display like the game's.
    pub fn display_flag(&self) -> String {
        match (self.rate, self.mean_fps()) {
            (Some(rate), _) => format!("--hz {}", (rate.hz * 100.0).round() / 100.0),
            (None, Some(fps)) if fps > 144.0 => "--vrr 30:360".into(),
            (None, _) => "--vrr 30:144".into(),
        }
    }
}
