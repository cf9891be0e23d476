//! Holds `Time<Fixed>`'s overstep just under one tick, where interpolation adds the least lag.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use framestamp::{FixedStep, Pace, Rate};

use crate::pacing::Pacing;
use crate::time::CurrentFrame;

/// Runs the library's accumulator from where Bevy's stands, and gives Bevy's whatever the library's gained or lost.
pub(crate) fn hold(
    pacing: Res<Pacing>,
    current: Res<CurrentFrame>,
    game: Res<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut kept: Local<Option<FixedStep>>,
) {
    let wanted = pacing.pace == Pace::LowLag && pacing.hold_overstep && current.drives_time;
    let Some(rate) = Rate::from_period(fixed.timestep()).filter(|_| wanted) else {
        *kept = None;
        return;
    };
    let step = kept.take().filter(|step| step.rate() == rate).unwrap_or_else(|| holding_step(rate));
    let step = kept.insert(step.with_phase(fixed.overstep_fraction_f64()));

    let before = step.game_time();
    let advance = step.advance(game.delta());
    let passed = step.game_time() - before + advance.dropped;
    fixed.accumulate_overstep(passed.saturating_sub(game.delta()));
    fixed.discard_overstep(game.delta().saturating_sub(passed));
}

fn holding_step(rate: Rate) -> FixedStep {
    let mut step = FixedStep::new(rate);
    step.set_hold_blend(true);
    step
}
