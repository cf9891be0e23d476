//! Puts each system in its place in Bevy's frame.

use std::path::PathBuf;

use bevy_app::{App, First, Last, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_render::{Render, RenderApp, RenderSystems};
use bevy_time::{TimeSystems, time_system};
use bevy_window::WindowOccluded;

use crate::log_file::LogFile;
use crate::pacing::{self, Pacing};
use crate::time::{self, CurrentFrame};
use crate::timing::{self, SystemClock, Timing};
use crate::window::{self, FollowedWindow, WindowStamps, WindowState};
use crate::{diagnostics, monitor, overstep, render, ticks};

/// Advances `Time` by the display's time, and paces frames as [`Pacing`] says.
///
/// It needs Bevy's `TimePlugin`, and may be added before or after Bevy's own plugins.
#[derive(Clone, Debug, Default)]
pub struct FramestampPlugin {
    log: Option<PathBuf>,
}

impl FramestampPlugin {
    /// Writes the timing of every frame to `path`, for `framestamp replay`, in place of any file that is there.
    ///
    /// If the file cannot be written, the game logs an error and runs on.
    #[must_use]
    pub fn with_log(mut self, path: impl Into<PathBuf>) -> Self {
        self.log = Some(path.into());
        self
    }
}

impl Plugin for FramestampPlugin {
    fn build(&self, app: &mut App) {
        let mut timing = app.world_mut().get_resource_or_insert_with(|| Timing::new(SystemClock));
        if let Some(file) = self.log.as_deref().and_then(LogFile::create) {
            timing.set_log_file(file);
        }
        app.init_resource::<Pacing>()
            .init_resource::<CurrentFrame>()
            .init_resource::<FollowedWindow>()
            .init_resource::<WindowState>()
            .init_non_send::<WindowStamps>()
            .add_message::<WindowOccluded>();

        // Inside `TimeSystems`, so that a game which orders itself around that set never meets our strategy.
        let before_time = (
            window::follow,
            window::read_state,
            monitor::advertise_rate,
            window::collect_stamps,
            pacing::apply,
            time::begin_frame,
        );
        let after_time = (time::restore_strategy, diagnostics::measure);
        app.add_systems(First, before_time.chain().before(time_system).in_set(TimeSystems))
            .add_systems(First, after_time.after(time_system).in_set(TimeSystems))
            .add_systems(RunFixedMainLoop, overstep::hold.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
        ticks::set_up(app);
        diagnostics::register(app);
    }

    /// Only now is it known whether there is a renderer, and whether it has a thread of its own.
    fn finish(&self, app: &mut App) {
        let timing = app.world().resource::<Timing>().clone();
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render::set_up(render_app, timing);
            #[cfg(not(target_family = "wasm"))]
            crate::gpu_timer::set_up(render_app);
        }

        // The wait must come before winit reads the input, or that would be as old as ever.
        #[cfg(not(target_family = "wasm"))]
        if let Some(extract_app) = app.get_sub_app_mut(bevy_render::pipelined_rendering::RenderExtractApp) {
            return wait_after_hand_over(extract_app);
        }
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.add_systems(Render, timing::wait_before_frame.after(RenderSystems::PostCleanup));
        } else {
            app.add_systems(Last, timing::wait_before_frame);
        }
    }
}

/// Wraps the step in which the main thread waits for the render thread, and hands it the frame.
#[cfg(not(target_family = "wasm"))]
fn wait_after_hand_over(extract_app: &mut bevy_app::SubApp) {
    let Some(mut hand_over) = extract_app.take_extract() else { return };
    extract_app.set_extract(move |main_world, extract_world| {
        let timing = main_world.resource::<Timing>();
        let frame = main_world.resource::<CurrentFrame>().id;
        timing.tell(framestamp::PacerCall::HandOver { frame, now: timing.now() });
        hand_over(main_world, extract_world);
        main_world.run_system_cached(window::collect_stamps).expect("the plugin inserted its resources");
        timing::wait_before_frame(main_world);
    });
}
