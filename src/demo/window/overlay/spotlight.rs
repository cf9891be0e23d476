//! The one large figure in a lane that shows what a scenario or a stop of the tour is about.

use super::history::History;
use super::style::{BRIGHT, DIM, LARGE, Text};
use crate::demo::judge::summary::Summary;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Scenario;
use crate::demo::window::controls::Activity;
use crate::demo::window::tour::Stop;

/// The label, and the figure.
pub type Spotlight = (&'static str, String);

#[derive(Default)]
pub struct Spotlights {
    /// Shown again beside the lag of the cure.
    unpaced_lag_ms: Option<f64>,
}

impl Spotlights {
    /// One for each lane that runs.
    pub fn read(&mut self, activity: &Activity, summary: &Summary, history: &History) -> Vec<Option<Spotlight>> {
        if matches!(activity, Activity::Tour(Stop::Lag)) {
            self.unpaced_lag_ms = summary.mode(Mode::Fixed).and_then(|lane| lane.input_lag_ms);
        }
        (0..summary.modes.len()).map(|lane| self.of_lane(lane, activity, summary, history)).collect()
    }

    fn of_lane(&self, lane: usize, activity: &Activity, summary: &Summary, history: &History) -> Option<Spotlight> {
        let (mode, figures) = &summary.modes[lane];
        match activity {
            Activity::Scenario(Scenario::Cocos2d) | Activity::Tour(Stop::Drift | Stop::DriftCure) => {
                Some(("ticks run", format!("{} of {} due", figures.ticks, figures.expected_ticks)))
            }
            // A lane that draws between ticks moves in every frame, however its ticks fall.
            Activity::Scenario(Scenario::RpgMaker)
            | Activity::Tour(Stop::Judder | Stop::JudderCure | Stop::FastMonitor | Stop::FastMonitorCure)
                if !mode.interpolates() =>
            {
                let ticks = history.newest_first().map(|frame| frame.drawn.lanes[lane].ticks.to_string());
                Some(("ticks in each frame", latest(ticks, 12)))
            }
            Activity::Tour(Stop::Load | Stop::LoadCure) => {
                let intervals = history.newest_first().filter_map(|frame| frame.interval_ms);
                Some(("ms between frames", latest(intervals.map(|ms| format!("{ms:.0}")), 8)))
            }
            Activity::Tour(stop @ (Stop::Lag | Stop::LagCure)) => {
                let before = self.unpaced_lag_ms.filter(|_| *stop == Stop::LagCure);
                let before = before.map(|ms| format!(", was {ms:.0}")).unwrap_or_default();
                Some(("from key to screen", format!("{:.0} ms{before}", figures.input_lag_ms?)))
            }
            _ => None,
        }
    }
}

pub fn text((label, figure): &Spotlight) -> Text {
    Text::new(LARGE - 1.0).add(DIM, label).add(DIM, "   ").sized(LARGE + 3.0).add(BRIGHT, figure)
}

/// Oldest first, as they are read.
fn latest(newest_first: impl Iterator<Item = String>, count: usize) -> String {
    let mut figures: Vec<_> = newest_first.take(count).collect();
    figures.reverse();
    figures.join(" ")
}
