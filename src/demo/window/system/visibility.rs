//! Whether anyone can see the window. Wayland and browsers need no asking: they stop sending redraws.

use winit::window::Window;

pub struct Visibility {
    pub occluded: bool,
    withdrawn: bool,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    x11: Option<x11::MapState>,
}

impl Visibility {
    #[cfg_attr(not(all(unix, not(target_vendor = "apple"))), expect(unused_variables))]
    pub fn new(window: &Window) -> Self {
        Self {
            occluded: false,
            withdrawn: false,
            #[cfg(all(unix, not(target_vendor = "apple")))]
            x11: x11::MapState::new(window),
        }
    }

    /// Asks the system, which takes a round trip.
    pub fn refresh(&mut self, window: &Window) {
        self.withdrawn = window.is_minimized() == Some(true);
        #[cfg(all(unix, not(target_vendor = "apple")))]
        if let Some(x11) = &self.x11 {
            self.withdrawn |= x11.is_unmapped();
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.occluded || self.withdrawn
    }
}

/// winit says nothing when a window is unmapped, as it is on another workspace.
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11 {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::{self, ConnectionExt};
    use x11rb::rust_connection::RustConnection;

    pub struct MapState(RustConnection, xproto::Window);

    impl MapState {
        pub fn new(window: &impl HasWindowHandle) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
            Some(Self(RustConnection::connect(None).ok()?.0, handle.window as xproto::Window))
        }

        pub fn is_unmapped(&self) -> bool {
            let attributes = self.0.get_window_attributes(self.1).ok().and_then(|cookie| cookie.reply().ok());
            attributes.is_some_and(|attributes| attributes.map_state != xproto::MapState::VIEWABLE)
        }
    }
}
