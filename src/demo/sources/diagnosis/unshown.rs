//! Frames that were drawn and never reached the screen.

use std::collections::BTreeMap;

use super::block::MIN_SHARE;
use crate::demo::judge::finding::{Fault, Finding, Unshown};
use crate::demo::sources::capture::{CapturedFrame, PresentMode};

/// This many frames may still be on their way when a capture ends, or starts.
const IN_FLIGHT: u64 = 6;
/// Losses that lie further apart than this are told apart.
const APART_S: f64 = 1.0;
const MAX_LISTED: usize = 3;

#[derive(Default)]
pub struct UnshownLog {
    frames: u64,
    count: u64,
    since_shown: u64,
    by_mode: BTreeMap<PresentMode, u64>,
    /// When the first few runs of losses began and ended, and when the last loss was.
    runs: Vec<(f64, f64)>,
    last_s: f64,
}

impl UnshownLog {
    pub fn add(&mut self, frame: &CapturedFrame) {
        self.frames += 1;
        if !frame.is_dropped {
            return self.since_shown = 0;
        }
        self.count += 1;
        self.since_shown += 1;
        if let Some(mode) = frame.present.mode {
            *self.by_mode.entry(mode).or_default() += 1;
        }
        self.last_s = frame.now.as_duration().as_secs_f64();
        let has_room = self.runs.len() <= MAX_LISTED;
        match self.runs.last_mut() {
            Some((_, to_s)) if self.last_s - *to_s < APART_S => *to_s = self.last_s,
            _ if has_room => self.runs.push((self.last_s, self.last_s)),
            _ => {}
        }
    }

    /// `explained` of them belong to another fault.
    pub fn finding(&self, explained: u64, mean_fps: Option<f64>) -> Option<Finding> {
        let Self { frames, count, .. } = *self;
        let unexplained = count.saturating_sub(explained + self.since_shown.min(IN_FLIGHT));
        if unexplained < IN_FLIGHT || (unexplained as f64) < MIN_SHARE * frames as f64 || 2 * explained > count {
            return None;
        }
        let at_s = self.runs.first()?.0;
        let describe = |(from_s, to_s): &(f64, f64)| match to_s - from_s < 0.1 {
            true => format!("at {from_s:.1} s"),
            false => format!("from {from_s:.1} s to {to_s:.1} s"),
        };
        let mut when: Vec<String> = self.runs.iter().take(MAX_LISTED).map(describe).collect();
        if self.runs.len() > MAX_LISTED {
            when.push(format!("and again until {:.1} s", self.last_s));
        }
        let mode = self.by_mode.iter().max_by_key(|(_, count)| **count).map(|(mode, _)| *mode);
        let cause = match mode {
            Some(mode) if mode.is_composed() => format!(
                "The compositor has the window then (present mode \"{mode}\"), and takes only the newest frame at each \
                 of its refreshes."
            ),
            Some(mode) => format!("The present mode is \"{mode}\", so a newer frame took each one's place."),
            None => "Either newer frames took their place, or the window was hidden. PresentMon's PresentMode column \
                     shows whether the compositor had it."
                .into(),
        };
        let rate = mean_fps.map(|fps| format!(", drawn at {fps:.0} FPS,")).unwrap_or_default();
        let percent = 100.0 * count as f64 / frames as f64;
        let symptom = format!(
            "{count} of its {frames} frames ({percent:.1}%){rate} are never shown, {}. {cause}",
            when.join(", ")
        );
        let unshown = Unshown { count, until_s: self.last_s, present_mode: mode.map(|mode| mode.to_string()) };
        Some(Finding { unshown: Some(unshown), ..Finding::new(Fault::NeverShown, at_s, symptom) })
    }
}
