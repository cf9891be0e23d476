//! An X server with the program's window on it, and the eyes and hands of a user.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use framestamp::demo::map::Image;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::rust_connection::RustConnection;

use crate::program::{Process, Program, eventually};

pub struct Xvfb {
    pub connection: RustConnection,
    pub display: String,
    pub root: Window,
    _server: Process,
}

impl Xvfb {
    pub fn start(hz: u32) -> Self {
        let arguments = format!("-displayfd 1 -nolisten tcp -screen 0 800x600x24 -fakescreenfps {hz}");
        let mut server = Command::new("Xvfb").args(arguments.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
        let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let (connection, screen) = RustConnection::connect(Some(&display)).unwrap();
        let root = connection.setup().roots[screen].root;
        Self { connection, display, root, _server: Process(server) }
    }

    pub fn run(&self, arguments: &str) -> Program {
        Program::start(&[("DISPLAY", &self.display)], arguments)
    }

    pub fn window(&self) -> Window {
        let children = self.connection.query_tree(self.root).unwrap().reply().unwrap().children;
        let title = |&window: &Window| {
            self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 16).unwrap().reply()
        };
        children.into_iter().find(|window| title(window).is_ok_and(|title| title.value == b"framestamp")).unwrap()
    }

    pub fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments.split(' ')).status();
        assert!(status.unwrap().success(), "xdotool {arguments}");
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("windowfocus --sync {} key {keys}", self.window()));
    }

    pub fn screenshot(&self) -> Image {
        let window = self.window();
        let size = self.connection.get_geometry(window).unwrap().reply().unwrap();
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let mut pixels = bytes.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0], 255]);
        Image::from_fn([size.width.into(), size.height.into()], |_| pixels.next().unwrap())
    }

    pub fn atom(&self, name: &str) -> Atom {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn next_event<T>(&self, what: &str, pick: impl Fn(Event) -> Option<T>) -> T {
        eventually(what, || std::iter::from_fn(|| self.connection.poll_for_event().unwrap()).find_map(&pick))
    }

    /// Plays the source's side of the XDND protocol.
    pub fn drop_file(&self, path: &Path) {
        let (connection, target, source) = (&self.connection, self.window(), self.connection.generate_id().unwrap());
        let attributes = CreateWindowAux::new();
        connection.create_window(0, source, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &attributes).unwrap();
        connection.set_selection_owner(source, self.atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let send = |kind: &str, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, target, self.atom(kind), data);
            connection.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        };
        send("XdndEnter", [source, 5 << 24, self.atom("text/uri-list"), 0, 0]);
        send("XdndPosition", [source, 0, 0, 0, self.atom("XdndActionCopy")]);
        let request = self.next_event("a request for the file", |event| match event {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        });
        let SelectionRequestEvent { time, requestor, selection, target: kind, property, .. } = request;
        let uri = format!("file://{}\r\n", path.display());
        connection
            .change_property(PropMode::REPLACE, requestor, property, kind, 8, uri.len() as u32, uri.as_bytes())
            .unwrap();
        let response_type = SELECTION_NOTIFY_EVENT;
        let answer =
            SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target: kind, property };
        connection.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
        send("XdndDrop", [source, 0, 0, 0, 0]);
    }
}
