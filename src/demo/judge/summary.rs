//! The result of a run. Field names are the JSON keys, which outside programs rely on: add, never rename.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::blind_score::BlindScore;
use super::finding::Finding;
use super::spread::Spread;
use crate::demo::loops::mode::Mode;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub display: DisplaySummary,
    /// In the order of the lanes.
    #[serde(serialize_with = "by_name")]
    pub modes: Vec<(Mode, ModeSummary)>,
    /// Only for another tool's capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deltas: Option<Spread>,
    /// What is wrong with the lane `yours`, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<Vec<Finding>>,
    /// Only after `--blind`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blind: Option<BlindScore>,
}

/// What the modes are judged against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    Shown,
    Refresh,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DisplaySummary {
    pub source: String,
    pub evidence: Evidence,
    /// The last fitted rate, or the mean rate of frames where it is not `steady`.
    pub hz: Option<f64>,
    pub steady: bool,
    pub frames: u64,
    pub missed: u64,
    pub stalls: u64,
    pub seconds: f64,
    pub tick_hz: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModeSummary {
    pub speed_percent: Option<f64>,
    pub drift_ms: f64,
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
}

impl Summary {
    pub fn mode(&self, mode: Mode) -> Option<&ModeSummary> {
        self.modes.iter().find(|(candidate, _)| *candidate == mode).map(|(_, summary)| summary)
    }
}

impl ModeSummary {
    pub fn judder_share(&self) -> Option<f64> {
        self.judders.map(|judders| judders as f64 / self.judged_frames as f64)
    }
}

fn by_name<S: Serializer>(modes: &[(Mode, ModeSummary)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(modes.iter().map(|(mode, summary)| (mode.name(), summary)))
}
