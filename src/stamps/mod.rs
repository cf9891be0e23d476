//! Asks the window system when frames reach the screen.
//!
//! ```no_run
//! # use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
//! # fn run(window: std::rc::Rc<impl HasWindowHandle + HasDisplayHandle + 'static>) {
//! use framestamp::FrameClock;
//! use framestamp::stamps::{self, Stamps};
//!
//! let mut clock = FrameClock::new();
//! let mut stamps = Stamps::new(window.clone());
//! loop {
//!     // Wait for the swap chain, then:
//!     stamps.poll().for_each(|stamp| clock.observe(stamp));
//!     let frame = clock.begin_frame(stamps::now());
//!     // Tick and draw, then:
//!     stamps.before_present(frame.id);
//!     // Present.
//! }
//! # }
//! ```

mod feed;
mod logic;
mod platform;
mod presenter;
mod source;

use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::{Stamp, Timestamp};
use feed::{Feed, Window};
pub use presenter::Presenter;
pub use source::Source;

/// Reads the wall clock that every stamp is converted to.
///
/// It is monotonic, and its origin is the system's: the boot, or the page load in a browser.
///
/// ```
/// let start = framestamp::stamps::now();
/// assert!(framestamp::stamps::now() >= start);
/// ```
pub fn now() -> Timestamp {
    platform::now()
}

/// The [`Stamp`]s of one window, for [`FrameClock::observe`](crate::FrameClock::observe), which vets them.
///
/// It stays on the thread that made it, which on macOS must be the main thread. If another thread presents, give that
/// one a [`Presenter`]. The [module's documentation](self) has an example.
pub struct Stamps {
    /// The feed, or why there is none. It holds pointers into `_window`, so it is declared first and dropped first.
    feed: Result<Box<dyn Feed>, String>,
    _window: Box<dyn Window>,
    presenter: Presenter,
    ready: Vec<Stamp>,
}

impl Stamps {
    /// Starts listening, and keeps `window` alive until dropped. Pass an `Arc` or an `Rc` of it.
    ///
    /// Make it before the window's first present: X11 tells frames apart only by counting them.
    /// Where the system has nothing to offer, this yields no stamps, and the clock estimates.
    /// [`why_no_source`](Self::why_no_source) then has the reason.
    pub fn new(window: impl HasWindowHandle + HasDisplayHandle + 'static) -> Self {
        Self::open(Box::new(window), platform::open)
    }

    /// As [`new`](Self::new), but on macOS it also gives the view a `CAMetalLayer` that says when each frame was shown.
    ///
    /// Call it before you create the surface, which must draw to the view's layer, as wgpu's does. While the layer
    /// gives no times, the display link stands in. This has been compiled, but not yet run on a Mac.
    pub fn with_metal_layer(window: impl HasWindowHandle + HasDisplayHandle + 'static) -> Self {
        Self::open(Box::new(window), platform::open_with_metal_layer)
    }

    fn open(window: Box<dyn Window>, open_feed: fn(&dyn Window) -> feed::Result<Box<dyn Feed>>) -> Self {
        let feed = open_feed(&*window).map_err(|why| why.to_string());
        if let Err(why) = &feed {
            log::info!("no presentation timestamps: {why}");
        }
        let presenter = Presenter::new(feed.as_ref().ok().and_then(|feed| feed.slot()));
        Self { feed, _window: window, presenter, ready: Vec::new() }
    }

    /// A handle that another thread can report its presents through.
    pub fn presenter(&self) -> Presenter {
        self.presenter.clone()
    }

    /// Says that the next present shows the frame with this [`Frame::id`](crate::Frame::id).
    ///
    /// Call it once for each present, just before it.
    pub fn before_present(&mut self, frame_id: u64) {
        self.presenter.before_present(frame_id);
    }

    /// Reads the swap chain's statistics on Windows with DX12, and does nothing elsewhere.
    ///
    /// Call it just after each present.
    #[cfg(feature = "stamps-wgpu")]
    pub fn after_present(&mut self, surface: &wgpu::Surface<'_>) {
        self.presenter.after_present(surface);
    }

    /// Reads those statistics again, so that the refresh which ended the wait for the swap chain is in this frame's
    /// [`poll`](Self::poll), and not the next one's.
    ///
    /// Call it just after `get_current_texture`.
    #[cfg(feature = "stamps-wgpu")]
    pub fn after_acquire(&mut self, surface: &wgpu::Surface<'_>) {
        self.presenter.after_acquire(surface);
    }

    /// Reads the statistics of a raw DXGI swap chain, as [`Presenter::read_dxgi`] does.
    ///
    /// # Safety
    ///
    /// `swap_chain` must point to an `IDXGISwapChain` that stays alive during the call.
    #[allow(unsafe_code, reason = "it takes a foreign handle")]
    pub unsafe fn read_dxgi(&mut self, swap_chain: NonNull<c_void>) {
        // SAFETY: the caller promises the same.
        unsafe { self.presenter.read_dxgi(swap_chain) }
    }

    /// The stamps that have arrived since the last call, oldest first. It never waits.
    ///
    /// Call it as late as you can: after the wait for the swap chain, and just before [`now`].
    pub fn poll(&mut self) -> impl Iterator<Item = Stamp> + '_ {
        if let Ok(feed) = &mut self.feed
            && let Err(why) = feed.collect(&mut self.ready)
        {
            log::warn!("no more presentation timestamps: {why}");
            self.feed = Err(why.to_string());
        }
        self.ready.iter().for_each(|stamp| log::trace!("{stamp:?}"));
        self.ready.drain(..)
    }

    /// Where stamps are asked for at present. On Windows it can change from frame to frame.
    ///
    /// Whether they arrive and are believed is for [`Frame::basis`](crate::Frame::basis) to say.
    pub fn source(&self) -> Option<Source> {
        self.feed.as_ref().ok()?.source().ok()
    }

    /// Why [`source`](Self::source) is `None`, such as "the compositor does not offer wp_presentation".
    ///
    /// It is for people to read, and its words may change.
    pub fn why_no_source(&self) -> Option<&str> {
        match &self.feed {
            Ok(feed) => feed.source().err(),
            Err(why) => Some(why),
        }
    }
}

impl fmt::Debug for Stamps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stamps").field("source", &self.source()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use raw_window_handle::{DisplayHandle, HandleError, WindowHandle};

    use super::*;

    struct NoHandles;

    impl HasWindowHandle for NoHandles {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }

    impl HasDisplayHandle for NoHandles {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }

    #[test]
    fn a_window_without_a_source_yields_nothing_and_says_why() {
        let mut stamps = Stamps::new(NoHandles);
        stamps.before_present(0);
        assert_eq!((stamps.poll().count(), stamps.source()), (0, None));
        assert_eq!(stamps.why_no_source().map(str::is_empty), Some(false));
    }

    #[test]
    fn the_window_lives_as_long_as_its_stamps() {
        let window = Rc::new(NoHandles);
        let weak = Rc::downgrade(&window);
        let stamps = Stamps::new(window);
        assert!(weak.upgrade().is_some());
        drop(stamps);
        assert!(weak.upgrade().is_none());
    }
}
