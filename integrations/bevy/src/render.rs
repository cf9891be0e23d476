//! Follows a frame through the render world, up to its present.
//!
//! With pipelined rendering the main world is a frame ahead by now, so the frame's number is extracted with it.

use bevy_app::SubApp;
use bevy_camera::NormalizedRenderTarget;
use bevy_ecs::prelude::*;
use bevy_render::camera::ExtractedCamera;
use bevy_render::renderer::{RenderGraph, RenderGraphSystems};
use bevy_render::view::{ExtractedWindows, ViewTarget, create_surfaces, prepare_windows};
use bevy_render::{Extract, ExtractSchedule, Render, RenderSystems};
use framestamp::{PacerCall, Timestamp};

use crate::time::CurrentFrame;
use crate::timing::Timing;
use crate::window::FollowedWindow;

/// The frame that the render world is working on.
#[derive(Resource, Default)]
pub(crate) struct RenderedFrame {
    pub id: u64,
    pub is_presented: bool,
    window: FollowedWindow,
    acquire_began: Timestamp,
}

pub(crate) fn set_up(render_app: &mut SubApp, timing: Timing) {
    let around_acquire =
        (before_acquire.after(create_surfaces).before(prepare_windows), after_acquire.after(prepare_windows));
    render_app
        .insert_resource(timing)
        .init_resource::<RenderedFrame>()
        .add_systems(ExtractSchedule, extract_frame)
        .add_systems(Render, around_acquire.chain().in_set(RenderSystems::PrepareViews))
        .add_systems(RenderGraph, (foresee_present, before_present).chain().after(RenderGraphSystems::Finish))
        .add_systems(Render, after_present.after(RenderSystems::Render).before(RenderSystems::Cleanup));
}

fn extract_frame(
    current: Extract<Res<CurrentFrame>>,
    window: Extract<Res<FollowedWindow>>,
    mut rendered: ResMut<RenderedFrame>,
) {
    *rendered = RenderedFrame { id: current.id, window: window.clone(), ..RenderedFrame::default() };
}

pub(crate) fn before_acquire(timing: Res<Timing>, mut frame: ResMut<RenderedFrame>) {
    frame.acquire_began = timing.now();
}

/// Most drivers make a frame wait for the display here, which must not count as its cost.
pub(crate) fn after_acquire(timing: Res<Timing>, frame: Res<RenderedFrame>) {
    timing.tell(PacerCall::Waited { frame: frame.id, span: timing.now().since(frame.acquire_began) });
}

/// Asks what Bevy's `render_system` is about to ask. A stamp requested for a skipped present would go to the next one.
fn foresee_present(
    windows: Option<Res<ExtractedWindows>>,
    views: Query<(&ViewTarget, &ExtractedCamera)>,
    mut frame: ResMut<RenderedFrame>,
) {
    let Some(window) = windows.as_ref().zip(frame.window.entity()).and_then(|(all, entity)| all.get(&entity)) else {
        return;
    };
    let is_drawn = views.iter().any(|(view, camera)| match camera.target {
        Some(NormalizedRenderTarget::Window(target)) => target.entity() == window.entity && view.needs_present(),
        _ => false,
    });
    frame.is_presented = window.swap_chain_texture.is_some() && (is_drawn || window.needs_initial_present);
}

fn before_present(world: &mut World) {
    let frame = world.resource::<RenderedFrame>();
    if !frame.is_presented {
        return;
    }
    let timing = world.resource::<Timing>();
    let wait = timing.tell(PacerCall::Submitted { frame: frame.id, now: timing.now() });
    timing.sleep(wait);
    if let Some((_, presenter)) = &frame.window.0 {
        presenter.before_present(frame.id);
    }
}

fn after_present(timing: Res<Timing>, frame: Res<RenderedFrame>) {
    if frame.is_presented {
        timing.tell(PacerCall::Presented { frame: frame.id, now: timing.now() });
    } else {
        timing.tell(PacerCall::Cancel { frame: frame.id });
    }
}
