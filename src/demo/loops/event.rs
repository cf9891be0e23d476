//! The one stream that the window, the simulator and replay all produce, and that a recording writes down.

use super::label::Label;
use super::origin::Origin;
use super::pacing::Decision;
use super::settings::Settings;
use crate::pacer::Settings as PacerSettings;
use crate::{PacerCall, Rate, Stamp, Timestamp};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Source(Origin),
    /// Why the system gives no stamps, until the next `Source`.
    NoSource(Label),
    /// The GPU and its driver.
    Adapter(Label),
    /// The graphics API.
    Backend(Label),
    /// The rate that the monitor claims from here on, which may be wrong.
    Advertised(Option<Rate>),
    /// Starts the counters again.
    Settings(Settings),
    /// Starts every lane afresh, from its phase. `Settings` follows.
    NewLanes,
    /// While paused, frames reach the clock and not the lanes.
    Paused(bool),
    /// How a pacer is set from here on. With the calls, it is enough to decide again what the pacer decided.
    PacerSettings(PacerSettings),
    PacerCall(PacerCall),
    /// What the pacer decided for the next frame.
    Planned(Decision),
    /// A frame's wall-clock reading. Frames are numbered from 0.
    Frame(Timestamp),
    /// When the last frame was handed over. Only `refresh` evidence needs it.
    Presented(Timestamp),
    Stamp(Stamp),
    /// What a simulated display really did. The metrics take this instead of its stamps; the clock never sees it.
    Truth(Stamp),
    /// What the lane `yours` does in the next frame.
    Yours {
        ticks: u32,
        animation_ms: f64,
    },
}
