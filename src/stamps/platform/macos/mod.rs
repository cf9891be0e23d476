//! macOS: the view's display link and, if asked for, a Metal layer that says when its drawables were shown.

mod display_link;
mod metal_layer;

use std::sync::Arc;

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::NSView;
use objc2_quartz_core::CACurrentMediaTime;
use raw_window_handle::RawWindowHandle;

use crate::stamps::feed::{Feed, Result, Slot, Status, Window};
use crate::stamps::logic::callbacks::from_seconds;
use crate::{Stamp, Timestamp};

/// The clock of the display link's timestamps, and of the drawables'.
pub fn now() -> Timestamp {
    from_seconds(CACurrentMediaTime())
}

pub(in crate::stamps) fn open(window: &dyn Window) -> Result<Box<dyn Feed>> {
    display_link::open(&*view(window)?)
}

pub(in crate::stamps) fn open_with_metal_layer(window: &dyn Window) -> Result<Box<dyn Feed>> {
    let view = view(window)?;
    let layer = metal_layer::install(&view);
    Ok(Box::new(LayerThenLink { layer, link: display_link::open(&view).ok() }))
}

fn view(window: &dyn Window) -> Result<Retained<NSView>> {
    MainThreadMarker::new().ok_or("a view can only be used on the main thread")?;
    let RawWindowHandle::AppKit(handle) = window.window_handle()?.as_raw() else {
        return Err("the window is not an AppKit window".into());
    };
    // SAFETY: the handle points to a live `NSView`, and this is the main thread.
    Ok(unsafe { Retained::retain(handle.ns_view.cast().as_ptr()) }.ok_or("the window has no view")?)
}

/// The link stands in while the layer gives no times.
struct LayerThenLink {
    layer: Box<dyn Feed>,
    link: Option<Box<dyn Feed>>,
}

impl Feed for LayerThenLink {
    fn source(&self) -> Status {
        self.layer.source().or_else(|why| self.link.as_ref().ok_or(why)?.source())
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        self.layer.collect(stamps)?;
        let from_layer = stamps.len();
        if let Some(link) = &mut self.link {
            link.collect(stamps)?;
        }
        if self.layer.source().is_ok() {
            stamps.truncate(from_layer);
        }
        Ok(())
    }

    fn slot(&self) -> Option<Arc<Slot>> {
        self.layer.slot()
    }
}
