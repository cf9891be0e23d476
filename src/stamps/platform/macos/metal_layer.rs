//! A `CAMetalLayer` that asks each of its drawables when it was shown.

use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObject};
use objc2::{AnyThread, DefinedClass, define_class, msg_send};
use objc2_app_kit::NSView;
use objc2_quartz_core::{CALayer, CAMetalLayer};

use crate::Stamp;
use crate::stamps::feed::{Feed, PresentFeed, Result, Status, share};
use crate::stamps::logic::callbacks::from_seconds;
use crate::stamps::logic::drawables::Drawables;
use crate::stamps::source::Source;

/// Makes the layer the view's own. wgpu draws to a view's layer if that is a Metal layer, and else adds one.
pub fn install(view: &NSView) -> Box<dyn Feed> {
    let reports = Reports::default();
    let layer = ReportingLayer::alloc().set_ivars(reports.clone());
    // SAFETY: this is `CAMetalLayer`'s `init`, which takes nothing and returns the object.
    let layer: Retained<ReportingLayer> = unsafe { msg_send![super(layer), init] };
    view.setLayer(Some(&layer));
    view.setWantsLayer(true);
    share(reports)
}

/// Shared with the thread that draws, and with the one on which Metal calls its handlers.
#[derive(Clone, Default)]
struct Reports(Arc<Mutex<Drawables>>);

impl Reports {
    fn lock(&self) -> MutexGuard<'_, Drawables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, drawable: &AnyObject) {
        let ticket = self.lock().acquire();
        let reports = self.clone();
        let handler = RcBlock::new(move |drawable: NonNull<AnyObject>| {
            // SAFETY: Metal passes the live `MTLDrawable`, whose `presentedTime` is a `CFTimeInterval`.
            let seconds: f64 = unsafe { msg_send![drawable.as_ref(), presentedTime] };
            reports.lock().report(ticket, from_seconds(seconds));
        });
        // SAFETY: an `MTLDrawable` takes a block of this type, and copies it. What the block holds is `Send + Sync`.
        let _: () = unsafe { msg_send![drawable, addPresentedHandler: &*handler] };
    }
}

define_class!(
    // SAFETY: `CAMetalLayer` may be subclassed, and `ReportingLayer` does not implement `Drop`. The copies that
    // Core Animation makes for its animations have no ivars, but nobody asks those for a drawable.
    #[unsafe(super(CAMetalLayer, CALayer, NSObject))]
    #[ivars = Reports]
    struct ReportingLayer;

    impl ReportingLayer {
        // SAFETY: the method takes nothing, and returns a drawable that the caller does not own, or nil.
        #[unsafe(method(nextDrawable))]
        fn next_drawable(&self) -> *mut AnyObject {
            // SAFETY: as above.
            let drawable: *mut AnyObject = unsafe { msg_send![super(self), nextDrawable] };
            // SAFETY: the drawable lives at least until the caller's autorelease pool ends.
            if let Some(drawable) = unsafe { drawable.as_ref() } {
                self.ivars().watch(drawable);
            }
            drawable
        }
    }
);

impl Feed for Reports {
    fn source(&self) -> Status {
        self.lock().are_reported().then_some(Source::Metal).ok_or("the Metal layer has given no time")
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        self.lock().drain_into(stamps);
        Ok(())
    }
}

impl PresentFeed for Reports {
    fn before_present(&mut self, frame: u64) {
        self.lock().present(frame);
    }
}
