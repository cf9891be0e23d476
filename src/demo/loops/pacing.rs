//! How a run is paced, and what the pacer decided for a frame.

use std::time::Duration;

use crate::{Frame, Pace, Pacer, Rate, Timestamp};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pacing {
    pub pace: Pace,
    pub max_fps: Option<Rate>,
}

impl Pacing {
    /// A cap needs pacing, so it turns `Off` into `Steady`.
    pub fn new(pace: Pace, max_fps: Option<Rate>) -> Self {
        let needs_steady = pace == Pace::Off && max_fps.is_some();
        Self { pace: if needs_steady { Pace::Steady } else { pace }, max_fps }
    }

    pub fn is_on(self) -> bool {
        self.pace != Pace::Off
    }

    /// What the key leads to. A capped run has no `Off`.
    pub fn next(self) -> Self {
        let pace = match self.pace {
            Pace::Off => Pace::Steady,
            Pace::Steady => Pace::LowLag,
            _ => Pace::Off,
        };
        Self::new(pace, self.max_fps)
    }

    pub fn apply_to(self, pacer: &mut Pacer) {
        pacer.set_pace(self.pace);
        pacer.set_max_fps(self.max_fps);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// The moment that the frame is drawn for.
    pub seen_at: Timestamp,
    /// How long each frame is meant to stay on the screen.
    pub frame_time: Duration,
    /// The same in refreshes. `None` with variable refresh.
    pub refreshes: Option<u32>,
}

impl Decision {
    /// The plan for the `frame` that `pacer` has just begun, unless it leaves that one to vsync.
    pub fn of(frame: Frame, pacer: &Pacer) -> Option<Self> {
        let choice = pacer.choice()?;
        Some(Self { seen_at: frame.time, frame_time: choice.frame_time, refreshes: choice.refreshes })
    }
}
