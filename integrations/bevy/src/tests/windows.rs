//! Which window is followed.

use std::sync::{Arc, Weak};

use bevy::prelude::*;
use bevy::window::{ClosingWindow, PrimaryWindow, RawHandleWrapper, WindowWrapper};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WebWindowHandle, WindowHandle};

use super::rig::{Rig, SETUPS};
use crate::Rate;
use crate::window::FollowedWindow;

/// A window of a system that has no stamps to give. The count shows whether it is still alive.
struct Foreign {
    _count: Arc<()>,
}

impl HasWindowHandle for Foreign {
    #[expect(unsafe_code)]
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: this kind of handle is a number, and points to nothing.
        Ok(unsafe { WindowHandle::borrow_raw(WebWindowHandle::new(1).into()) })
    }
}

impl HasDisplayHandle for Foreign {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::web())
    }
}

pub fn new_handle() -> (RawHandleWrapper, Weak<()>) {
    let count = Arc::new(());
    let alive = Arc::downgrade(&count);
    (RawHandleWrapper::new(&WindowWrapper::new(Foreign { _count: count })).unwrap(), alive)
}

fn followed(rig: &mut Rig) -> Option<Entity> {
    rig.app.update();
    rig.app.world().resource::<FollowedWindow>().entity()
}

#[test]
fn the_primary_window_is_followed_and_else_one_that_stays_open() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
    assert_eq!(followed(&mut rig), None);

    let first = rig.app.world_mut().spawn(new_handle().0).id();
    assert_eq!(followed(&mut rig), Some(first));
    let second = rig.app.world_mut().spawn(new_handle().0).id();
    assert_eq!(followed(&mut rig), Some(first));
    let primary = rig.app.world_mut().spawn((new_handle().0, PrimaryWindow)).id();
    assert_eq!(followed(&mut rig), Some(primary));

    rig.app.world_mut().despawn(first);
    rig.app.world_mut().entity_mut(primary).insert(ClosingWindow);
    assert_eq!(followed(&mut rig), Some(second));
}

#[test]
fn a_window_is_let_go_when_it_closes_or_gets_a_new_handle() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
    let (handle, old) = new_handle();
    let window = rig.app.world_mut().spawn((handle, PrimaryWindow)).id();
    rig.app.update();

    let (handle, new) = new_handle();
    rig.app.world_mut().entity_mut(window).insert(handle);
    assert_eq!(old.strong_count(), 1, "its stamps still point into it");
    assert_eq!(followed(&mut rig), Some(window));
    assert_eq!(old.strong_count(), 0);

    rig.app.world_mut().despawn(window);
    assert_eq!(followed(&mut rig), None);
    assert_eq!(new.strong_count(), 0);
}
