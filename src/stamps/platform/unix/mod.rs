//! Linux and the BSDs: the window says which protocol it speaks.

mod clock;
#[cfg(feature = "stamps-wayland")]
mod wayland;
#[cfg(feature = "stamps-x11")]
mod x11;

use raw_window_handle::RawWindowHandle;

use crate::stamps::feed::{Feed, Result, Window};
pub use clock::now;

pub(in crate::stamps) fn open(window: &dyn Window) -> Result<Box<dyn Feed>> {
    match window.window_handle()?.as_raw() {
        #[cfg(feature = "stamps-wayland")]
        RawWindowHandle::Wayland(surface) => {
            let raw_window_handle::RawDisplayHandle::Wayland(display) = window.display_handle()?.as_raw() else {
                return Err("the window is Wayland's, but its display is not".into());
            };
            // SAFETY: both handles come from `window`, which `Stamps` drops after the feed.
            unsafe { wayland::open(display, surface) }
        }
        #[cfg(not(feature = "stamps-wayland"))]
        RawWindowHandle::Wayland(_) => Err("the window is Wayland's, and the feature stamps-wayland is off".into()),
        #[cfg(feature = "stamps-x11")]
        RawWindowHandle::Xlib(handle) => x11::open(u32::try_from(handle.window)?),
        #[cfg(feature = "stamps-x11")]
        RawWindowHandle::Xcb(handle) => x11::open(handle.window.get()),
        #[cfg(not(feature = "stamps-x11"))]
        RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_) => {
            Err("the window is X11's, and the feature stamps-x11 is off".into())
        }
        _ => Err("the window is neither Wayland's nor X11's".into()),
    }
}
