//! Tells the pacer how much of a frame went into `FixedMain`, of which a shorter frame runs less.

use bevy_app::{App, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use framestamp::{PacerCall, Timestamp};

use crate::time::CurrentFrame;
use crate::timing::Timing;

#[derive(Resource, Default)]
struct TicksBegan(Timestamp);

pub(crate) fn set_up(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    let around_ticks = (
        before_ticks.after(BeforeFixedMainLoop).before(FixedMainLoop),
        after_ticks.after(FixedMainLoop).before(AfterFixedMainLoop),
    );
    app.init_resource::<TicksBegan>().add_systems(RunFixedMainLoop, around_ticks.chain());
}

fn before_ticks(timing: Res<Timing>, mut began: ResMut<TicksBegan>) {
    began.0 = timing.now();
}

fn after_ticks(timing: Res<Timing>, began: Res<TicksBegan>, current: Res<CurrentFrame>) {
    timing.tell(PacerCall::Ticked { frame: current.id, span: timing.now().since(began.0) });
}
