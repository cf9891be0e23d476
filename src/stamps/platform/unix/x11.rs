//! X11's Present extension, on a second connection to `$DISPLAY`.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::present::{CompleteKind, CompleteMode, CompleteNotifyEvent, ConnectionExt as _, EventMask};
use x11rb::protocol::xproto::{
    self, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::clock::now;
use crate::stamps::feed::{Feed, PresentFeed, Result, Status, share};
use crate::stamps::logic::x11::{Moves, Presents, RefreshRequests};
use crate::stamps::source::Source;
use crate::{Stamp, Timestamp};

pub fn open(window: Window) -> Result<Box<dyn Feed>> {
    Ok(share(X11::open(None, window)?))
}

struct X11 {
    connection: RustConnection,
    /// An unmapped child as large as the window, and so on the same monitor. Refreshes are asked for on it because
    /// the server tells everyone who listens to a window, and a driver that does not read them would pile them up.
    probe: Window,
    window: Window,
    moves: Moves,
    presents: Presents,
    refreshes: RefreshRequests,
}

fn create_probe(connection: &RustConnection, window: Window) -> Result<Window> {
    let size = connection.get_geometry(window)?.reply()?;
    let probe = connection.generate_id()?;
    let (class, attributes) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    connection.create_window(0, probe, window, 0, 0, size.width, size.height, 0, class, 0, &attributes)?;
    connection.present_select_input(connection.generate_id()?, probe, EventMask::COMPLETE_NOTIFY)?;
    Ok(probe)
}

impl X11 {
    /// `display` is a name such as `:0`, or `None` for `$DISPLAY`.
    fn open(display: Option<&str>, window: Window) -> Result<Self> {
        let (connection, _) = RustConnection::connect(display)?;
        connection.present_query_version(1, 0).map_err(|_| "the X server has no Present extension")?.reply()?;
        let probe = create_probe(&connection, window)?;
        let moves = ChangeWindowAttributesAux::new().event_mask(xproto::EventMask::STRUCTURE_NOTIFY);
        connection.change_window_attributes(window, &moves)?;
        connection.present_select_input(connection.generate_id()?, window, EventMask::COMPLETE_NOTIFY)?.check()?;
        let (presents, refreshes) = Default::default();
        Ok(Self { connection, probe, window, moves: Moves::default(), presents, refreshes })
    }

    /// The server keeps a window that presents nothing on the monitor where it first asked for a refresh.
    fn replace_probe(&mut self) -> Result<()> {
        self.connection.destroy_window(self.probe)?;
        self.probe = create_probe(&self.connection, self.window)?;
        self.refreshes = RefreshRequests::default();
        Ok(())
    }

    fn complete(&mut self, event: &CompleteNotifyEvent) -> Option<Stamp> {
        // A local server counts microseconds on `CLOCK_MONOTONIC`.
        let at = Timestamp::from_nanos(event.ust.saturating_mul(1000));
        if event.kind == CompleteKind::PIXMAP {
            return self.presents.complete(event.serial, at, event.mode == CompleteMode::SKIP);
        }
        let on_time = event.window == self.probe && self.refreshes.complete(event.serial, event.msc);
        (on_time && !self.presents.are_reported()).then_some(Stamp::Refresh { at })
    }
}

impl PresentFeed for X11 {
    fn before_present(&mut self, frame: u64) {
        self.presents.push(frame, now());
    }
}

impl Feed for X11 {
    fn source(&self) -> Status {
        Ok(Source::X11)
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        while let Some(event) = self.connection.poll_for_event()? {
            match event {
                Event::PresentCompleteNotify(event) => stamps.extend(self.complete(&event)),
                Event::ConfigureNotify(_) => self.moves.moved(now()),
                Event::Error(error) => return Err(format!("the X server answered {:?}", error.error_kind).into()),
                _ => {}
            }
        }
        if !self.presents.are_reported() {
            if self.moves.take_ended(now()) {
                self.replace_probe()?;
            }
            for refresh in self.refreshes.due() {
                // With a divisor of 1, a refresh that has passed means the next one, and not this very moment.
                self.connection.present_notify_msc(self.probe, refresh as u32, refresh, 1, 0)?;
            }
        }
        Ok(self.connection.flush()?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    /// A window on an X server of its own, which refreshes at 144 Hz.
    struct TestWindow {
        server: Child,
        connection: RustConnection,
        window: Window,
        feed: X11,
    }

    impl TestWindow {
        fn start() -> Self {
            let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-fakescreenfps", "144"];
            let mut server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().unwrap();
            let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
            let display = format!(":{number}");
            let (connection, screen) = RustConnection::connect(Some(&display)).unwrap();
            let (window, root) = (connection.generate_id().unwrap(), connection.setup().roots[screen].root);
            let (class, attributes) = (WindowClass::INPUT_OUTPUT, CreateWindowAux::new());
            connection.create_window(0, window, root, 0, 0, 64, 64, 0, class, 0, &attributes).unwrap();
            connection.map_window(window).unwrap().check().unwrap();
            Self { server, connection, window, feed: X11::open(Some(&display), window).unwrap() }
        }

        fn poll_after(&mut self, wait: Duration, stamps: &mut Vec<Stamp>) {
            sleep(wait);
            self.feed.collect(stamps).unwrap();
        }
    }

    impl Drop for TestWindow {
        fn drop(&mut self) {
            // Unlike `Child::kill`, this lets the server remove its socket.
            Command::new("kill").arg(self.server.id().to_string()).status().unwrap();
            self.server.wait().unwrap();
        }
    }

    fn refresh_time(stamp: &Stamp) -> Timestamp {
        if let Stamp::Refresh { at } = stamp { *at } else { panic!("{stamp:?}") }
    }

    /// Whether two in three of the last 200 stamps came one refresh after the one before.
    fn end_one_by_one(stamps: &[Stamp]) -> bool {
        let Some(last) = stamps.last_chunk::<200>() else { return false };
        let gaps = last.array_windows().map(|[a, b]| refresh_time(b).since(refresh_time(a)).as_secs_f64() * 144.0);
        let single = gaps.filter(|refreshes| (0.5..1.5).contains(refreshes)).count();
        single > last.len() * 2 / 3
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn refreshes_are_stamped_one_by_one_however_often_they_are_polled() {
        for wait in [1, 50].map(Duration::from_millis) {
            let (mut screen, mut stamps, start) = (TestWindow::start(), Vec::new(), now());
            // A busy machine makes the server miss refreshes, so wait for a calm stretch.
            while !end_one_by_one(&stamps) && now().since(start).as_secs() < 60 {
                screen.poll_after(wait, &mut stamps);
            }
            assert!(end_one_by_one(&stamps), "no even stretch in {} stamps at {wait:?}", stamps.len());
            let times: Vec<_> = stamps.iter().map(refresh_time).collect();
            assert!(start < times[0] && times[times.len() - 1] < now());
        }
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn a_moved_window_gets_a_new_probe_and_refreshes_go_on() {
        let (mut screen, mut stamps, start) = (TestWindow::start(), Vec::new(), now());
        let first = screen.feed.probe;
        let place = xproto::ConfigureWindowAux::new().x(300);
        screen.connection.configure_window(screen.window, &place).unwrap().check().unwrap();
        while stamps.len() < 60 && now().since(start).as_secs() < 20 {
            screen.poll_after(Duration::from_millis(5), &mut stamps);
            stamps.retain(|_| screen.feed.probe != first);
        }
        let children = screen.connection.query_tree(screen.window).unwrap().reply().unwrap().children;
        assert!(stamps.len() >= 60 && children == [screen.feed.probe]);
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn presented_pixmaps_are_shown_under_their_frames_ids() {
        let (mut screen, mut stamps, start) = (TestWindow::start(), Vec::new(), now());
        let (window, pixmap) = (screen.window, screen.connection.generate_id().unwrap());
        screen.connection.create_pixmap(24, pixmap, window, 64, 64).unwrap().check().unwrap();
        for serial in 1..=20 {
            screen.feed.before_present(u64::from(serial) + 500);
            let request =
                screen.connection.present_pixmap(window, pixmap, serial, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, &[]);
            request.unwrap().check().unwrap();
            while stamps.len() < serial as usize && now().since(start).as_secs() < 20 {
                screen.poll_after(Duration::from_millis(1), &mut stamps);
                stamps.retain(|stamp| serial > 1 || !matches!(stamp, Stamp::Refresh { .. }));
            }
        }
        let frame = |stamp: &Stamp| if let Stamp::Shown { frame, .. } = stamp { *frame } else { panic!("{stamp:?}") };
        assert_eq!(Vec::from_iter(stamps.iter().map(frame)), Vec::from_iter(501..=520));
    }
}
