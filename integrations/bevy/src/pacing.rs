//! The settings that a game can change while it runs.

use bevy_ecs::prelude::*;
use framestamp::{Pace, Rate};

use crate::timing::Timing;

/// How frames are paced. Insert it or change it at any time; it takes effect with the next frame.
///
/// A browser paces its pages itself and does not let them sleep, so `pace` and `max_fps` delay no frame there.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_framestamp::{Pace, Pacing, Rate};
///
/// App::new().insert_resource(Pacing::new(Pace::LowLag).with_max_fps(Rate::hz(60)));
///
/// fn lift_the_cap(mut pacing: ResMut<Pacing>) {
///     pacing.max_fps = None;
/// }
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pacing {
    /// [`Pace::Steady`] by default. `Time` follows the display even with [`Pace::Off`].
    pub pace: Pace,
    /// The most frames a second. It is fitted to whole refreshes, so 60 on a 144 Hz display gives 48.
    pub max_fps: Option<Rate>,
    /// Whether [`Pace::LowLag`] may run `Time<Fixed>` up to 0.5% fast or slow, so that `overstep_fraction` stays
    /// just under 1 and the newest tick is what is drawn. On by default; turn it off if ticks must keep to a server's.
    ///
    /// It works only where the tick rate nearly equals or divides the frame rate. Bevy's 64 Hz never does with 60.
    pub hold_overstep: bool,
}

impl Pacing {
    /// This pace, with no cap.
    pub const fn new(pace: Pace) -> Self {
        Self { pace, max_fps: None, hold_overstep: true }
    }

    /// Sets [`max_fps`](Self::max_fps).
    #[must_use]
    pub const fn with_max_fps(mut self, cap: Rate) -> Self {
        self.max_fps = Some(cap);
        self
    }
}

impl Default for Pacing {
    fn default() -> Self {
        Self::new(Pace::Steady)
    }
}

pub(crate) fn apply(pacing: Res<Pacing>, timing: Res<Timing>) {
    // A plan that nobody waits for would only make the deltas wrong.
    let can_sleep = cfg!(not(target_family = "wasm"));
    if can_sleep {
        let mut pacer = timing.pacer();
        pacer.set_pace(pacing.pace);
        pacer.set_max_fps(pacing.max_fps);
    }
}
