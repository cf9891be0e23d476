//! Follows one window: its presentation timestamps, and the refresh rate that its monitor advertises.

use bevy_ecs::prelude::*;
use bevy_window::{ClosingWindow, Monitor, OnMonitor, PrimaryWindow, RawHandleWrapper};
use framestamp::Rate;
use framestamp::stamps::{Presenter, Stamps};

use crate::timing::Timing;

/// The window whose frames are timed: the primary one, or else any one for as long as it is open.
#[derive(Resource, Clone, Default)]
pub(crate) struct FollowedWindow(pub Option<(Entity, Presenter)>);

/// Non-send, since it keeps the window alive, and macOS hangs if a window is dropped off the main thread.
#[derive(Default)]
pub(crate) struct WindowStamps(Option<Stamps>);

impl FollowedWindow {
    pub fn entity(&self) -> Option<Entity> {
        self.0.as_ref().map(|(entity, _)| *entity)
    }
}

pub(crate) fn follow(
    windows: Query<(Entity, Ref<RawHandleWrapper>, Has<PrimaryWindow>), Without<ClosingWindow>>,
    mut followed: ResMut<FollowedWindow>,
    mut stamps: NonSendMut<WindowStamps>,
) {
    let before = followed.entity();
    let chosen = windows.iter().max_by_key(|&(entity, _, is_primary)| (is_primary, Some(entity) == before));
    let Some((entity, handle, _)) = chosen else {
        followed.0 = None;
        stamps.0 = None;
        return;
    };
    // Android gives the same window a new handle when the app resumes.
    if Some(entity) != before || handle.is_changed() {
        #[expect(unsafe_code, reason = "Bevy gives out a window's handle in no other way")]
        // SAFETY: the handle may be used on the main thread. This system runs there, as it takes non-send data,
        // and `Stamps` cannot leave it.
        let opened = Stamps::new(unsafe { handle.get_handle() });
        followed.0 = Some((entity, opened.presenter()));
        stamps.0 = Some(opened);
    }
}

pub(crate) fn advertise_rate(
    followed: Res<FollowedWindow>,
    windows: Query<&OnMonitor>,
    monitors: Query<&Monitor>,
    timing: Res<Timing>,
) {
    // Bevy links a window to its monitor only when the window next changes.
    let monitor = followed.entity().and_then(|window| match windows.get(window) {
        Ok(on) => monitors.get(on.0).ok(),
        Err(_) => monitors.single().ok(),
    });
    let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz);
    timing.set_advertised_rate(millihertz.and_then(|millihertz| Rate::new(millihertz, 1000)));
}

pub(crate) fn collect_stamps(mut stamps: NonSendMut<WindowStamps>, timing: Res<Timing>) {
    for stamp in stamps.0.iter_mut().flat_map(Stamps::poll) {
        timing.observe(stamp);
    }
}
