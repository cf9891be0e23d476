//! The browser: the argument of a `requestAnimationFrame` callback. The wall clock is `performance.now()`.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;

use crate::stamps::feed::{Feed, Result, Status, Window};
use crate::stamps::logic::callbacks::{RefreshLog, from_seconds};
use crate::stamps::source::Source;
use crate::{Stamp, Timestamp};

// These are globals both in a page and in a worker.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;

    #[wasm_bindgen(catch, js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &Closure<dyn Fn(f64)>) -> std::result::Result<u32, JsValue>;

    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    fn cancel_animation_frame(request: u32);
}

pub fn now() -> Timestamp {
    from_seconds(performance_now() / 1000.0)
}

pub(in crate::stamps) fn open(_: &dyn Window) -> Result<Box<dyn Feed>> {
    let listener = Rc::new_cyclic(|listener: &Weak<Listener>| {
        let listener = listener.clone();
        let callback = Closure::new(move |millis| {
            if let Some(listener) = listener.upgrade() {
                listener.refreshed(millis);
            }
        });
        Listener { callback, log: RefCell::default(), from_callback: Cell::default(), from_poll: Cell::default() }
    });
    listener.request(&listener.from_callback)?;
    Ok(Box::new(listener))
}

/// Callbacks run in the order in which they were requested, and ours must run before the one that draws.
///
/// The first of ours in a frame requests the next, which keeps its place in the order. Each poll requests one too,
/// ahead of the game's request for its next frame, which wins that place and restarts a chain that has stopped.
struct Listener {
    callback: Closure<dyn Fn(f64)>,
    log: RefCell<RefreshLog>,
    from_callback: Cell<Option<u32>>,
    from_poll: Cell<Option<u32>>,
}

impl Listener {
    fn refreshed(&self, millis: f64) {
        let mut log = self.log.borrow_mut();
        if log.record(from_seconds(millis / 1000.0)) && !log.is_full() {
            // The next poll makes the same call, and reports a failure.
            let _ = self.request(&self.from_callback);
        }
    }

    /// Replaces the request in `slot`. Cancelling one that has run does nothing.
    fn request(&self, slot: &Cell<Option<u32>>) -> Result<()> {
        let request = request_animation_frame(&self.callback).map_err(|_| "there is no requestAnimationFrame here")?;
        if let Some(replaced) = slot.replace(Some(request)) {
            cancel_animation_frame(replaced);
        }
        Ok(())
    }
}

impl Feed for Rc<Listener> {
    fn source(&self) -> Status {
        Ok(Source::Browser)
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        self.log.borrow_mut().drain_into(stamps);
        self.request(&self.from_poll)
    }
}

impl Drop for Listener {
    /// A call to a dropped closure would throw.
    fn drop(&mut self) {
        [self.from_callback.get(), self.from_poll.get()].into_iter().flatten().for_each(cancel_animation_frame);
    }
}
