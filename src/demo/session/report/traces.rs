//! What the plots show, gathered frame by frame.

use std::time::Duration;

use crate::demo::judge::metrics::{DrawnFrame, JudgedFrame};
use crate::demo::judge::series::Series;
use crate::demo::milliseconds;

pub struct Traces {
    /// By the wall clock, pauses apart.
    pub elapsed: Duration,
    pub lanes: Vec<LaneTrace>,
    /// Which of these is plotted is known only at the end, from the evidence.
    pub by_display: ClockTrace,
    pub by_wall_clock: ClockTrace,
}

#[derive(Clone, Default)]
pub struct LaneTrace {
    pub errors_ms: Series,
    pub ticks: Series,
}

/// The time between frames on one clock, and each lane's drift from that clock.
#[derive(Clone)]
pub struct ClockTrace {
    pub intervals_ms: Series,
    pub drifts: Vec<Drift>,
}

#[derive(Clone, Default)]
pub struct Drift {
    pub series_ms: Series,
    total_ms: f64,
    last_animation_ms: Option<f64>,
}

impl Traces {
    pub fn new(lanes: usize) -> Self {
        let timeline = ClockTrace { intervals_ms: Series::default(), drifts: vec![Drift::default(); lanes] };
        let lanes = vec![LaneTrace::default(); lanes];
        Self { elapsed: Duration::ZERO, lanes, by_display: timeline.clone(), by_wall_clock: timeline }
    }

    pub fn add(&mut self, frame: &JudgedFrame) {
        let drawn = &frame.drawn;
        let delta = drawn.ran.then_some(drawn.wall_delta);
        self.elapsed = self.elapsed.saturating_add(delta.unwrap_or_default());
        self.by_wall_clock.add(self.elapsed, delta.map(milliseconds), drawn);
        if frame.displayed.is_some() {
            self.by_display.add(self.elapsed, frame.interval_ms, drawn);
        }
        for (index, lane) in self.lanes.iter_mut().enumerate().filter(|_| drawn.ran) {
            lane.ticks.add(self.elapsed, drawn.lanes[index].ticks.into());
            if let Some(errors_ms) = &frame.errors_ms {
                lane.errors_ms.add(self.elapsed, errors_ms[index]);
            }
        }
    }
}

impl ClockTrace {
    fn add(&mut self, elapsed: Duration, interval_ms: Option<f64>, frame: &DrawnFrame) {
        if let Some(interval_ms) = interval_ms {
            self.intervals_ms.add(elapsed, interval_ms);
        }
        for (drift, lane) in self.drifts.iter_mut().zip(&frame.lanes) {
            if let Some((before_ms, interval_ms)) = drift.last_animation_ms.replace(lane.animation_ms).zip(interval_ms)
            {
                drift.total_ms += lane.animation_ms - before_ms - interval_ms;
                drift.series_ms.add(elapsed, drift.total_ms);
            }
        }
    }
}
