//! What a system supplies, and the lock through which two threads share it.

#![allow(unsafe_code, reason = "a swap chain is a foreign handle")]

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::source::Source;
use crate::Stamp;

/// After this many frames that nobody polled for, their stamps are thrown away, so that no queue grows without end.
const MAX_UNPOLLED_FRAMES: u32 = 256;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A feed's source, or why it has none at present.
pub type Status = std::result::Result<Source, &'static str>;

pub trait Window: HasWindowHandle + HasDisplayHandle {}

impl<T: HasWindowHandle + HasDisplayHandle> Window for T {}

/// One window's connection to one system. It may point into the window, which `Stamps` keeps alive.
pub trait Feed {
    fn source(&self) -> Status;

    /// Appends what has arrived, without waiting. An error ends the feed.
    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()>;

    /// Where to report presents, if it needs to hear of them.
    fn slot(&self) -> Option<Arc<Slot>> {
        None
    }
}

/// A feed that hears of presents, from whichever thread makes them. `Stamps` holds it as a [`Shared`].
pub trait PresentFeed: Feed + Send {
    fn before_present(&mut self, frame: u64);

    #[cfg(feature = "stamps-wgpu")]
    fn read_surface(&mut self, _surface: &wgpu::Surface<'_>) {}

    /// # Safety
    ///
    /// The pointer must be to a live `IDXGISwapChain`.
    unsafe fn read_dxgi(&mut self, _swap_chain: NonNull<c_void>) {}
}

/// Holds a feed until its [`Shared`] is dropped, so that no other thread can reach a window that has gone.
pub struct Slot(Mutex<Option<Held>>);

struct Held {
    feed: Box<dyn PresentFeed>,
    unpolled_frames: u32,
}

impl Slot {
    pub fn before_present(&self, frame: u64) {
        let Some(held) = &mut *self.lock() else { return };
        held.unpolled_frames += 1;
        if held.unpolled_frames > MAX_UNPOLLED_FRAMES {
            held.unpolled_frames = 0;
            // A lasting error is met again by the next poll, which reports it.
            let _ = held.feed.collect(&mut Vec::new());
        }
        held.feed.before_present(frame);
    }

    pub fn with_feed(&self, action: impl FnOnce(&mut dyn PresentFeed)) {
        if let Some(held) = &mut *self.lock() {
            action(&mut *held.feed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Held>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The owner of a [`Slot`].
pub struct Shared(Arc<Slot>);

#[allow(dead_code, reason = "some systems have no feed that hears of presents")]
pub fn share(feed: impl PresentFeed + 'static) -> Box<dyn Feed> {
    let held = Held { feed: Box::new(feed), unpolled_frames: 0 };
    Box::new(Shared(Arc::new(Slot(Mutex::new(Some(held))))))
}

impl Feed for Shared {
    fn source(&self) -> Status {
        self.0.lock().as_ref().ok_or("the window has closed")?.feed.source()
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        let Some(held) = &mut *self.0.lock() else { return Ok(()) };
        held.unpolled_frames = 0;
        held.feed.collect(stamps)
    }

    fn slot(&self) -> Option<Arc<Slot>> {
        Some(self.0.clone())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        *self.0.lock() = None;
    }
}
