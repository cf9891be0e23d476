//! Wayland's `wp_presentation`, on the window's own connection but with a queue of its own.

use std::io::ErrorKind;
use std::time::Duration;

use raw_window_handle::{WaylandDisplayHandle, WaylandWindowHandle};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::time::ClockId;
use wayland_backend::client::{Backend, ObjectId, WaylandError};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{self, WpPresentationFeedback};

use super::clock::{now, read};
use crate::stamps::feed::{Feed, PresentFeed, Result, Status, share};
use crate::stamps::logic::wayland::{Patience, to_wall_clock};
use crate::stamps::source::Source;
use crate::{Stamp, Timestamp};

struct Wayland {
    queue: EventQueue<Inbox>,
    presentation: WpPresentation,
    surface: WlSurface,
    inbox: Inbox,
}

#[derive(Default)]
struct Inbox {
    /// The compositor names its clock before it sends any feedback.
    clock: Option<ClockId>,
    patience: Patience,
    stamps: Vec<Stamp>,
}

/// # Safety
///
/// The display and the surface must outlive the result.
pub unsafe fn open(display: WaylandDisplayHandle, window: WaylandWindowHandle) -> Result<Box<dyn Feed>> {
    // SAFETY: the caller keeps the `wl_display` alive. A backend made this way does not close it.
    let backend = unsafe { Backend::from_foreign_display(display.display.as_ptr().cast()) };
    // SAFETY: the caller keeps the `wl_surface` alive.
    let surface = unsafe { ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()) }?;
    let connection = Connection::from_backend(backend);
    let surface = WlSurface::from_id(&connection, surface)?;
    let (globals, queue) = registry_queue_init(&connection)?;
    let presentation =
        globals.bind(&queue.handle(), 1..=1, ()).map_err(|_| "the compositor does not offer wp_presentation")?;
    Ok(share(Wayland { queue, presentation, surface, inbox: Inbox::default() }))
}

impl Wayland {
    /// Takes in what came after the event loop last read the socket, such as the refresh that ended a wait in the driver.
    fn read_socket(&self) -> Result<()> {
        let Some(guard) = self.queue.prepare_read() else { return Ok(()) };
        // A read waits for every other thread that has prepared one, and those wake only if there is something to read.
        let socket = guard.connection_fd();
        if poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&Timespec::default())) != Ok(1) {
            return Ok(());
        }
        match guard.read() {
            Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            other => Ok(other.map(drop)?),
        }
    }
}

impl PresentFeed for Wayland {
    /// The request goes out with the driver's commit, which follows it on the same connection.
    fn before_present(&mut self, frame: u64) {
        if self.inbox.patience.should_ask() {
            self.presentation.feedback(&self.surface, &self.queue.handle(), frame);
        }
    }
}

impl Feed for Wayland {
    fn source(&self) -> Status {
        Ok(Source::Wayland)
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        // No read can be prepared while events wait in the queue.
        self.queue.dispatch_pending(&mut self.inbox)?;
        self.read_socket()?;
        self.queue.dispatch_pending(&mut self.inbox)?;
        stamps.append(&mut self.inbox.stamps);
        Ok(())
    }
}

impl Drop for Wayland {
    fn drop(&mut self) {
        self.presentation.destroy();
    }
}

impl Dispatch<WpPresentation, ()> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentation,
        event: wp_presentation::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wp_presentation::Event::ClockId { clk_id } = event {
            inbox.clock = ClockId::try_from(clk_id.cast_signed()).ok();
            if inbox.clock.is_none() {
                log::info!("no presentation timestamps: the compositor uses the unknown clock {clk_id}");
            }
        }
    }
}

impl Dispatch<WpPresentationFeedback, u64> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentationFeedback,
        event: wp_presentation_feedback::Event,
        &frame: &u64,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let stamp = match (event, inbox.clock) {
            (wp_presentation_feedback::Event::Presented { tv_sec_hi, tv_sec_lo, tv_nsec, .. }, Some(clock)) => {
                let seconds = Duration::from_secs(u64::from(tv_sec_hi) << 32 | u64::from(tv_sec_lo));
                let at = Timestamp::from_nanos(tv_nsec.into()) + seconds;
                let at = if clock == ClockId::Monotonic { at } else { to_wall_clock(at, || read(clock), now) };
                Stamp::Shown { frame, at }
            }
            (wp_presentation_feedback::Event::Discarded, _) => Stamp::Discarded { frame },
            _ => return,
        };
        inbox.patience.answered();
        inbox.stamps.push(stamp);
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Inbox {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
