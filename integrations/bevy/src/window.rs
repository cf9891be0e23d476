//! Follows one window: its presentation timestamps, and whether it is hidden or has vsync off.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_window::{ClosingWindow, PresentMode, PrimaryWindow, RawHandleWrapper, Window, WindowOccluded};
use framestamp::stamps::{Presenter, Stamps};

use crate::timing::Timing;

/// The window whose frames are timed: the primary one, or else any one for as long as it is open.
#[derive(Resource, Clone, Default)]
pub(crate) struct FollowedWindow(pub Option<(Entity, Presenter)>);

/// What Bevy knows of that window.
#[derive(Resource, Default)]
pub(crate) struct WindowState {
    pub is_hidden: bool,
    /// Whether presents do not wait, which includes `Mailbox`.
    pub is_vsync_off: bool,
}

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

pub(crate) fn read_state(
    mut state: ResMut<WindowState>,
    followed: Res<FollowedWindow>,
    windows: Query<&Window>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut occluded: Local<EntityHashSet>,
) {
    for occlusion in occlusions.read() {
        if occlusion.occluded {
            occluded.insert(occlusion.window);
        } else {
            occluded.remove(&occlusion.window);
        }
    }
    occluded.retain(|&entity| windows.contains(entity));

    let Some((entity, window)) = followed.entity().and_then(|entity| Some((entity, windows.get(entity).ok()?))) else {
        *state = WindowState::default();
        return;
    };
    // Windows says that a window is minimised only by its size.
    let is_minimised = window.physical_width() == 0 || window.physical_height() == 0;
    state.is_hidden = !window.visible || is_minimised || occluded.contains(&entity);
    state.is_vsync_off =
        matches!(window.present_mode, PresentMode::AutoNoVsync | PresentMode::Immediate | PresentMode::Mailbox);
}

pub(crate) fn collect_stamps(mut stamps: NonSendMut<WindowStamps>, timing: Res<Timing>) {
    for stamp in stamps.0.iter_mut().flat_map(Stamps::poll) {
        timing.observe(stamp);
    }
}
