//! A client in the same thread, on virtual time.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use wayland_client::protocol::{
    wl_buffer::WlBuffer, wl_compositor::WlCompositor, wl_keyboard, wl_registry, wl_seat::WlSeat, wl_shm,
    wl_shm_pool::WlShmPool, wl_surface::WlSurface,
};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols::wp::linux_dmabuf::zv1::client::{zwp_linux_buffer_params_v1, zwp_linux_dmabuf_v1};
use wayland_protocols::wp::presentation_time::client::{wp_presentation::WpPresentation, wp_presentation_feedback};
use wayland_protocols::xdg::shell::client::xdg_wm_base::XdgWmBase;
use wayland_server::Display;

use super::{Compositor, Vblank};
use crate::refusal::Refusal;

/// The events that the client got.
#[derive(Default)]
struct Log {
    globals: Vec<(String, u32)>,
    events: Vec<String>,
}

/// Marks an object whose events do not matter.
struct Quiet;

impl<I: Proxy> Dispatch<I, Quiet> for Log {
    fn event(_: &mut Self, _: &I, _: I::Event, _: &Quiet, _: &Connection, _: &QueueHandle<Self>) {}
}

macro_rules! note {
    ($interface:ty, |$log:ident| { $($event:pat => $body:expr),* $(,)? }) => {
        impl Dispatch<$interface, ()> for Log {
            fn event($log: &mut Self, _: &$interface, event: <$interface as Proxy>::Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
                match event {
                    $($event => $body,)*
                    _ => {}
                }
            }
        }
    };
}

note!(wl_registry::WlRegistry, |log| {
    wl_registry::Event::Global { name, interface, .. } => log.globals.push((interface, name)),
});
note!(wl_keyboard::WlKeyboard, |log| {
    wl_keyboard::Event::Key { key, state, .. } => log.events.push(format!("{key} {:?}", state.into_result().unwrap())),
});
note!(wp_presentation_feedback::WpPresentationFeedback, |log| {
    wp_presentation_feedback::Event::Discarded => log.events.push("discarded".into()),
    wp_presentation_feedback::Event::Presented { tv_sec_lo, tv_nsec, seq_lo, .. } => {
        log.events.push(format!("refresh {seq_lo} at {tv_sec_lo} s {tv_nsec} ns"))
    },
});

struct Session {
    display: Display<Compositor>,
    compositor: Compositor,
    queue: EventQueue<Log>,
    registry: wl_registry::WlRegistry,
    log: Log,
    sequence: u64,
}

impl Session {
    fn new(delay: u8) -> Self {
        let display = Display::new().unwrap();
        let compositor = Compositor::new(&display.handle(), (2, 1), 60.0, delay, true);
        let (ours, theirs) = UnixStream::pair().unwrap();
        display.handle().insert_client(ours, Arc::new(())).unwrap();
        let connection = Connection::from_socket(theirs).unwrap();
        let queue = connection.new_event_queue();
        let registry = connection.display().get_registry(&queue.handle(), ());
        let mut session = Self { display, compositor, queue, registry, log: Log::default(), sequence: 0 };
        session.exchange();
        session
    }

    fn exchange(&mut self) {
        self.queue.flush().unwrap();
        self.display.dispatch_clients(&mut self.compositor).unwrap();
        self.display.flush_clients().unwrap();
        // Fails if there is nothing to read.
        let _ = self.queue.prepare_read().unwrap().read();
        self.queue.dispatch_pending(&mut self.log).unwrap();
    }

    fn bind<I: Proxy + 'static>(&self, version: u32) -> I {
        let (_, name) = self.log.globals.iter().find(|global| global.0 == I::interface().name).unwrap();
        self.registry.bind(*name, version, &self.queue.handle(), Quiet)
    }

    fn open_window(&mut self) -> WlSurface {
        let queue = self.queue.handle();
        let surface = self.bind::<WlCompositor>(4).create_surface(&queue, Quiet);
        self.bind::<XdgWmBase>(2).get_xdg_surface(&surface, &queue, Quiet).get_toplevel(&queue, Quiet);
        surface.commit();
        self.exchange();
        surface
    }

    /// A buffer that claims `height` rows, in memory that holds one.
    fn buffer(&self, grey: u8, height: i32) -> WlBuffer {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[grey; 8]).unwrap();
        let pool: WlShmPool = self.bind::<wl_shm::WlShm>(1).create_pool(file.as_fd(), 8, &self.queue.handle(), Quiet);
        pool.create_buffer(0, 2, height, 8, wl_shm::Format::Xrgb8888, &self.queue.handle(), Quiet)
    }

    fn present(&mut self, surface: &WlSurface, buffer: WlBuffer) {
        self.bind::<WpPresentation>(1).feedback(surface, &self.queue.handle(), ());
        surface.attach(Some(&buffer), 0, 0);
        surface.commit();
        self.exchange();
    }

    /// The grey of the new picture, if there is one.
    fn refresh(&mut self, hidden: bool) -> Option<u8> {
        self.sequence += 1;
        let vblank = Vblank { time: self.sequence * 1_000_000_005, period: 0, sequence: self.sequence };
        self.compositor.take_frame().unwrap();
        let picture = self.compositor.show((!hidden).then_some(vblank));
        self.exchange();
        picture.map(|picture| picture.bgra[0])
    }
}

#[test]
fn a_frame_is_stamped_with_the_refresh_that_shows_it() {
    let mut session = Session::new(2);
    let window = session.open_window();
    session.present(&window, session.buffer(7, 1));
    assert_eq!([(); 4].map(|()| session.refresh(false)), [None, None, Some(7), None]);
    assert_eq!(session.log.events, ["refresh 3 at 3 s 15 ns"]);
}

#[test]
fn a_frame_that_is_replaced_or_hidden_is_discarded() {
    let mut session = Session::new(0);
    let window = session.open_window();
    session.present(&window, session.buffer(1, 1));
    session.present(&window, session.buffer(2, 1));
    assert_eq!(session.refresh(false), Some(2));
    session.present(&window, session.buffer(3, 1));
    assert_eq!(session.refresh(true), None);
    assert_eq!(session.log.events, ["discarded", "refresh 1 at 1 s 5 ns", "discarded"]);
}

#[test]
fn a_key_is_let_go_before_the_next_is_held() {
    let mut session = Session::new(0);
    session.bind::<WlSeat>(5).get_keyboard(&session.queue.handle(), ());
    session.open_window();
    session.compositor.hold_key(105);
    session.compositor.hold_key(106);
    session.exchange();
    assert_eq!(session.log.events, ["105 Pressed", "105 Released", "106 Pressed"]);
}

#[test]
fn a_buffer_beyond_its_memory_is_an_error() {
    for height in [2, 0, -1, i32::MAX] {
        let mut session = Session::new(0);
        let window = session.open_window();
        session.present(&window, session.buffer(1, height));
        let error = session.compositor.take_frame().unwrap_err();
        assert!(error.to_string().contains("does not fit"), "{error}");
    }
}

#[test]
fn gpu_buffers_are_refused() {
    let xrgb = u32::from_le_bytes(*b"XR24");
    let flags = zwp_linux_buffer_params_v1::Flags::empty();
    for at_once in [false, true] {
        let mut session = Session::new(0);
        let queue = session.queue.handle();
        let parameters = session.bind::<zwp_linux_dmabuf_v1::ZwpLinuxDmabufV1>(3).create_params(&queue, Quiet);
        parameters.add(tempfile::tempfile().unwrap().as_fd(), 0, 0, 8, 0, 0);
        if at_once {
            parameters.create_immed(2, 1, xrgb, flags, &queue, Quiet);
        } else {
            parameters.create(2, 1, xrgb, flags);
        }
        session.exchange();
        assert_eq!(session.compositor.take_frame().unwrap_err().downcast_ref(), Some(&Refusal::GpuBuffers));
    }
}
