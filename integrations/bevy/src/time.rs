//! Gives Bevy's `Time` each frame's delta.
//!
//! Bevy's `time_system` cannot be replaced, since the renderer panics if nothing reads its channel. So the strategy
//! is swapped for as long as that system runs. Outside, any strategy other than `Automatic` is therefore the game's.

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time, TimeUpdateStrategy};

use crate::timing::Timing;

/// The frame that the main world is working on.
#[derive(Resource, Default)]
pub(crate) struct CurrentFrame {
    pub id: u64,
    /// Whether `Time` took this frame's delta, and not the game's own.
    pub drives_time: bool,
}

pub(crate) fn begin_frame(
    timing: Res<Timing>,
    real: Res<Time<Real>>,
    mut strategy: ResMut<TimeUpdateStrategy>,
    mut current: ResMut<CurrentFrame>,
) {
    let frame = timing.begin_frame();
    current.id = frame.id;
    // Bevy's first update only notes the real instant, which later deltas are added to.
    current.drives_time = matches!(*strategy, TimeUpdateStrategy::Automatic) && real.last_update().is_some();
    if current.drives_time {
        *strategy.bypass_change_detection() = TimeUpdateStrategy::ManualDuration(frame.delta);
    }
}

pub(crate) fn restore_strategy(current: Res<CurrentFrame>, mut strategy: ResMut<TimeUpdateStrategy>) {
    if current.drives_time {
        *strategy.bypass_change_detection() = TimeUpdateStrategy::Automatic;
    }
}
