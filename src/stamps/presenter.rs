//! The part of `Stamps` that belongs to the thread that presents.

use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;
use std::sync::Arc;

use super::feed::Slot;

/// Reports presents to a [`Stamps`](super::Stamps) from any thread, for an engine that renders on one of its own.
///
/// It does not keep the window alive, and does nothing once its `Stamps` is dropped.
///
/// ```no_run
/// # fn run(stamps: framestamp::stamps::Stamps, frame_ids: std::sync::mpsc::Receiver<u64>) {
/// let presenter = stamps.presenter();
/// std::thread::spawn(move || {
///     for frame_id in frame_ids {
///         // Draw, then:
///         presenter.before_present(frame_id);
///         // Present.
///     }
/// });
/// # }
/// ```
#[derive(Clone)]
pub struct Presenter {
    slot: Option<Arc<Slot>>,
}

impl Presenter {
    pub(super) fn new(slot: Option<Arc<Slot>>) -> Self {
        Self { slot }
    }

    /// Says that the next present shows the frame with this [`Frame::id`](crate::Frame::id).
    ///
    /// Call it once for each present, just before it. Send the id along with the frame's data: by now the game may
    /// have begun a later frame.
    pub fn before_present(&self, frame_id: u64) {
        if let Some(slot) = &self.slot {
            slot.before_present(frame_id);
        }
    }

    /// As [`Stamps::after_present`](super::Stamps::after_present).
    #[cfg(feature = "stamps-wgpu")]
    pub fn after_present(&self, surface: &wgpu::Surface<'_>) {
        if let Some(slot) = &self.slot {
            slot.with_feed(|feed| feed.read_surface(surface));
        }
    }

    /// As [`Stamps::after_acquire`](super::Stamps::after_acquire).
    #[cfg(feature = "stamps-wgpu")]
    pub fn after_acquire(&self, surface: &wgpu::Surface<'_>) {
        self.after_present(surface);
    }

    /// Reads the statistics of a DXGI swap chain on Windows, from Direct3D or any version of wgpu.
    /// It keeps no reference to the swap chain, and does nothing on other systems.
    ///
    /// Call it just after each present. Calling it after the wait for the swap chain as well brings stamps a frame
    /// sooner. With the `windows` crate, the pointer is `swap_chain.as_raw()`.
    ///
    /// # Safety
    ///
    /// `swap_chain` must point to an `IDXGISwapChain`, or a later version of it, that stays alive during the call.
    #[allow(unsafe_code, reason = "it takes a foreign handle")]
    pub unsafe fn read_dxgi(&self, swap_chain: NonNull<c_void>) {
        if let Some(slot) = &self.slot {
            // SAFETY: the caller promises the same.
            slot.with_feed(|feed| unsafe { feed.read_dxgi(swap_chain) });
        }
    }
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::Stamp;
    use crate::stamps::feed::{Feed, PresentFeed, Result, Status, share};
    use crate::stamps::source::Source;

    /// Discards every frame.
    #[derive(Default)]
    struct Echo {
        frames: Vec<u64>,
        window: Arc<()>,
    }

    impl Feed for Echo {
        fn source(&self) -> Status {
            Ok(Source::Wayland)
        }

        fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
            stamps.extend(self.frames.drain(..).map(|frame| Stamp::Discarded { frame }));
            Ok(())
        }
    }

    impl PresentFeed for Echo {
        fn before_present(&mut self, frame: u64) {
            self.frames.push(frame);
        }
    }

    fn stamps_after_another_thread_presents(frames: u64) -> Vec<Stamp> {
        let mut feed = share(Echo::default());
        let presenter = Presenter::new(feed.slot());
        thread::spawn(move || (0..frames).for_each(|frame| presenter.before_present(frame))).join().unwrap();
        let mut stamps = Vec::new();
        feed.collect(&mut stamps).unwrap();
        stamps
    }

    #[test]
    fn presents_on_another_thread_are_stamped_on_this_one() {
        assert_eq!(stamps_after_another_thread_presents(2), [0, 1].map(|frame| Stamp::Discarded { frame }));
    }

    #[test]
    fn stamps_that_nobody_polls_for_do_not_pile_up() {
        assert!(stamps_after_another_thread_presents(10_000).len() <= 257);
    }

    #[test]
    fn a_presenter_lets_go_of_the_window_with_its_stamps() {
        let echo = Echo::default();
        let window = Arc::downgrade(&echo.window);
        let feed = share(echo);
        let presenter = Presenter::new(feed.slot());
        drop(feed);
        presenter.before_present(0);
        assert!(window.upgrade().is_none());
    }
}
