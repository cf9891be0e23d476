//! The result of a run. Field names are the JSON keys, which outside programs rely on: add, never rename.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::blind_score::BlindScore;
use super::finding::Answer;
use super::spread::Spread;
use crate::demo::loops::label::Label;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::pacing::{Decision, Pacing};
use crate::demo::loops::settings::Disturbances;
use crate::demo::milliseconds;
use crate::{Pace, Rate, RefusedStamps};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub display: DisplaySummary,
    /// In the order of the lanes.
    #[serde(serialize_with = "by_name")]
    pub modes: Vec<(Mode, ModeSummary)>,
    pub disturbances: DisturbanceSummary,
    pub pacing: PacingSummary,
    /// Only for another tool's capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deltas: Option<Spread>,
    /// What is wrong with the game, if another's was replayed.
    #[serde(flatten)]
    pub faults: Option<Answer>,
    /// Only after `--blind`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blind: Option<BlindScore>,
}

/// What the modes are judged against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    Shown,
    Refresh,
    #[default]
    None,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DisplaySummary {
    pub source: String,
    pub evidence: Evidence,
    /// The last fitted rate, or the mean rate of frames where it is not `steady`.
    pub hz: Option<f64>,
    pub steady: bool,
    /// Whether `hz` is a steady rate of frames, with no evidence that it is a display's.
    #[serde(skip)]
    pub is_games_rate: bool,
    pub frames: u64,
    pub missed: u64,
    pub stalls: u64,
    pub seconds: f64,
    pub tick_hz: f64,
    /// Whether `missed` means anything: that takes evidence and a steady grid.
    pub missed_counted: bool,
    pub unknown_frames: u64,
    pub stall_seconds: f64,
    /// Whether frames were judged by the refresh nearest to their stamp, and not by the stamp.
    pub judged_on_grid: bool,
    pub advertised_hz: Option<f64>,
    #[serde(flatten)]
    pub setup: Setup,
}

/// What drew the frames, and what became of their stamps.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Setup {
    pub adapter: Option<Label>,
    pub backend: Option<Label>,
    /// Why the system gives no stamps.
    pub no_source: Option<Label>,
    #[serde(serialize_with = "by_reason")]
    pub refused_stamps: RefusedStamps,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DisturbanceSummary {
    jitter_ms: f64,
    load_ms: [f64; 2],
    clock_res_ms: f64,
}

impl From<Disturbances> for DisturbanceSummary {
    fn from(disturbances: Disturbances) -> Self {
        Self {
            jitter_ms: milliseconds(disturbances.jitter),
            load_ms: [disturbances.load.0, disturbances.load.1].map(milliseconds),
            clock_res_ms: milliseconds(disturbances.clock_resolution),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PacingSummary {
    #[serde(serialize_with = "as_text")]
    pub pace: Pace,
    pub max_fps: Option<f64>,
    /// The frames that the pacer planned, and did not leave to vsync.
    pub paced_frames: u64,
    /// What it chose for the last frame, if it planned that.
    pub frame_time_ms: Option<f64>,
    pub refreshes: Option<u32>,
}

impl PacingSummary {
    pub fn new(pacing: Pacing, paced_frames: u64, last_plan: Option<Decision>) -> Self {
        Self {
            pace: pacing.pace,
            max_fps: pacing.max_fps.map(Rate::as_hz),
            paced_frames,
            frame_time_ms: last_plan.map(|plan| milliseconds(plan.frame_time)),
            refreshes: last_plan.and_then(|plan| plan.refreshes),
        }
    }

    /// What the pacer chose, in words.
    pub fn choice(&self) -> String {
        let Some(frame_time_ms) = self.frame_time_ms else { return "left to vsync".into() };
        let fps = 1e3 / frame_time_ms;
        match self.refreshes {
            Some(1) => format!("{fps:.1} FPS, every refresh"),
            Some(refreshes) => format!("{fps:.1} FPS, {refreshes} refreshes a frame"),
            None => format!("{fps:.1} FPS, {frame_time_ms:.1} ms a frame"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModeSummary {
    pub speed_percent: Option<f64>,
    pub drift_ms: f64,
    /// The part of the drift that `speed_percent` stands for.
    pub running_drift_ms: f64,
    /// The most that one frame was off by, stalls apart.
    #[serde(skip)]
    pub swing_ms: f64,
    pub dropped_ms: f64,
    pub ticks: u64,
    pub expected_ticks: u64,
    pub ticks_per_frame: BTreeMap<u32, u64>,
    pub judders: Option<u64>,
    /// The frames that have an error.
    pub judged_frames: u64,
    pub error_mean_ms: Option<f64>,
    pub error_rms_ms: Option<f64>,
    pub error_max_ms: Option<f64>,
    pub latency_ms: Option<f64>,
    pub input_lag_ms: Option<f64>,
}

impl Summary {
    pub fn mode(&self, mode: Mode) -> Option<&ModeSummary> {
        self.modes.iter().find(|(candidate, _)| *candidate == mode).map(|(_, summary)| summary)
    }
}

impl DisplaySummary {
    /// The count of missed refreshes, where they can be counted.
    pub fn counted_misses(&self) -> Option<u64> {
        self.missed_counted.then_some(self.missed)
    }
}

impl ModeSummary {
    pub fn judder_share(&self) -> Option<f64> {
        self.judders.map(|judders| judders as f64 / self.judged_frames as f64)
    }
}

fn as_text<S: Serializer>(pace: &Pace, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(pace)
}

fn by_name<S: Serializer>(modes: &[(Mode, ModeSummary)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(modes.iter().map(|(mode, summary)| (mode.name(), summary)))
}

fn by_reason<S: Serializer>(refused: &RefusedStamps, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([
        ("unknown_frame", refused.unknown_frame),
        ("out_of_order", refused.out_of_order),
        ("before_frame", refused.before_frame),
        ("future", refused.future),
        ("stale", refused.stale),
    ])
}
