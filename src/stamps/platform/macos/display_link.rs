//! macOS 14 and later: the view's display link, which follows it from screen to screen and through changes of rate.

use std::cell::RefCell;

use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol};
use objc2::{DefinedClass, MainThreadOnly, define_class, msg_send, sel};
use objc2_app_kit::NSView;
use objc2_foundation::{NSRunLoop, NSRunLoopCommonModes};
use objc2_quartz_core::CADisplayLink;

use crate::Stamp;
use crate::stamps::feed::{Feed, Result, Status};
use crate::stamps::logic::callbacks::{RefreshLog, from_seconds};
use crate::stamps::source::Source;

pub fn open(view: &NSView) -> Result<Box<dyn Feed>> {
    if !view.respondsToSelector(sel!(displayLinkWithTarget:selector:)) {
        return Err("a view's display link needs macOS 14".into());
    }
    let listener = Listener::alloc(view.mtm()).set_ivars(RefCell::default());
    // SAFETY: this is `NSObject`'s `init`, which takes nothing and returns the object.
    let listener: Retained<Listener> = unsafe { msg_send![super(listener), init] };
    // SAFETY: `Listener` has this method, and it takes the link as its one argument.
    let link = unsafe { view.displayLinkWithTarget_selector(&listener, sel!(refreshed:)) };
    // SAFETY: the run loop is this thread's, and the mode is Foundation's constant. With the common modes, the link
    // goes on while the window is dragged or a menu is open.
    unsafe { link.addToRunLoop_forMode(&NSRunLoop::mainRunLoop(), NSRunLoopCommonModes) };
    Ok(Box::new(DisplayLink { link, listener }))
}

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and `Listener` does not implement `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = RefCell<RefreshLog>]
    struct Listener;

    impl Listener {
        // SAFETY: a display link calls its selector with itself, and expects no result.
        #[unsafe(method(refreshed:))]
        fn refreshed(&self, link: &CADisplayLink) {
            let mut log = self.ivars().borrow_mut();
            // This is the refresh that has happened. `targetTimestamp` is a forecast, and the clock makes its own.
            let at = from_seconds(link.timestamp());
            // The main run loop takes one message a pass, so a busy one loses some of the link's.
            // `duration` is that of the fastest rate, which a ProMotion display need not be at.
            log.fill_until(at, from_seconds(link.targetTimestamp()).since(at));
            log.record(at);
            if log.is_full() {
                link.setPaused(true);
            }
        }
    }
);

struct DisplayLink {
    link: Retained<CADisplayLink>,
    listener: Retained<Listener>,
}

impl Feed for DisplayLink {
    fn source(&self) -> Status {
        Ok(Source::DisplayLink)
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        self.listener.ivars().borrow_mut().drain_into(stamps);
        if self.link.isPaused() {
            self.link.setPaused(false);
        }
        Ok(())
    }
}

impl Drop for DisplayLink {
    /// The run loop holds the link, and the link holds the listener, until this.
    fn drop(&mut self) {
        self.link.invalidate();
    }
}
