//! The least of a Wayland compositor: one output, one window, shared-memory buffers.

mod buffer;
mod keyboard;
mod protocol;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::mem;

use anyhow::Result;
use wayland_protocols::wp::presentation_time::server::wp_presentation_feedback::{Kind, WpPresentationFeedback};
use wayland_protocols::xdg::shell::server::xdg_surface::XdgSurface;
use wayland_protocols::xdg::shell::server::xdg_toplevel::{State, XdgToplevel};
use wayland_server::protocol::wl_buffer::WlBuffer;
use wayland_server::protocol::wl_callback::WlCallback;
use wayland_server::protocol::wl_output::{self, WlOutput};
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{DisplayHandle, Resource};

use crate::clock::{self, MILLISECOND, SECOND};
use crate::picture::Picture;
use buffer::Buffer;
use keyboard::Keyboard;

pub struct Vblank {
    pub time: u64,
    /// Zero with variable refresh.
    pub period: u32,
    pub sequence: u64,
}

struct Window {
    surface: WlSurface,
    xdg_surface: XdgSurface,
    toplevel: XdgToplevel,
    configured: bool,
}

#[derive(Default)]
struct Commit {
    buffer: Option<WlBuffer>,
    callbacks: Vec<WlCallback>,
    feedback: Vec<WpPresentationFeedback>,
}

#[derive(Default)]
struct Frame {
    picture: Option<Picture>,
    feedback: Vec<WpPresentationFeedback>,
}

#[derive(Default)]
pub struct Compositor {
    size: (i32, i32),
    claimed_hz: f64,
    outputs: Vec<WlOutput>,
    keyboards: Vec<Keyboard>,
    window: Option<Window>,
    pending: Commit,
    committed: Commit,
    /// Frames taken from the program and not yet shown, one for each refresh of delay.
    queue: VecDeque<Frame>,
    /// What went wrong in a request, whose handler can return nothing.
    fault: Option<anyhow::Error>,
    /// The program asked which kinds of GPU buffer it may use. The answer is none.
    pub knows_of_gpu_buffers: bool,
}

impl Compositor {
    pub fn new(display: &DisplayHandle, size: (i32, i32), claimed_hz: f64, delay: u8, feedback: bool) -> Self {
        protocol::offer_globals(display, feedback);
        let queue = (0..delay).map(|_| Frame::default()).collect();
        Self { size, claimed_hz, queue, ..Self::default() }
    }

    pub fn has_frame(&self) -> bool {
        self.committed.buffer.is_some()
    }

    /// The deadline of a refresh: takes the frame that has been committed, if any.
    pub fn take_frame(&mut self) -> Result<()> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let mut frame = Frame { picture: None, feedback: mem::take(&mut self.committed.feedback) };
        if let Some(buffer) = self.committed.buffer.take() {
            frame.picture = buffer.data().map(Buffer::read).transpose()?;
            buffer.release();
        }
        self.queue.push_back(frame);
        Ok(())
    }

    /// Shows the oldest frame taken, or without a `vblank` discards it. Returns the picture shown, if it is a new one.
    pub fn show(&mut self, vblank: Option<Vblank>) -> Option<Picture> {
        let frame = self.queue.pop_front()?;
        let Some(Vblank { time, period, sequence }) = vblank else {
            frame.feedback.iter().for_each(WpPresentationFeedback::discarded);
            return None;
        };
        let halves = |value: u64| ((value >> 32) as u32, value as u32);
        let (seconds, nanos, sequence) = (halves(time / SECOND), (time % SECOND) as u32, halves(sequence));
        let kind = Kind::Vsync | Kind::HwClock | Kind::HwCompletion;
        for feedback in frame.feedback {
            feedback.presented(seconds.0, seconds.1, nanos, period, sequence.0, sequence.1, kind);
        }
        frame.picture
    }

    pub fn release_frame_callbacks(&mut self) {
        for callback in self.committed.callbacks.drain(..) {
            callback.done(event_time());
        }
    }

    pub fn hold_key(&mut self, code: u32) {
        let Some(window) = &self.window else { return };
        for keyboard in &mut self.keyboards {
            keyboard.hold(code, &window.surface);
        }
    }

    pub fn claim_rate(&mut self, hz: f64) {
        self.claimed_hz = hz;
        for output in &self.outputs {
            output.mode(wl_output::Mode::Current, self.size.0, self.size.1, (hz * 1000.0).round() as i32);
            if output.version() >= wl_output::EVT_DONE_SINCE {
                output.done();
            }
        }
    }

    pub fn ask_to_close(&self) {
        if let Some(window) = &self.window {
            window.toplevel.close();
        }
    }

    fn is_window(&self, surface: &WlSurface) -> bool {
        self.window.as_ref().is_some_and(|window| window.surface == *surface)
    }

    fn configure(&mut self) {
        let Some(window) = self.window.as_mut().filter(|window| !window.configured) else { return };
        window.configured = true;
        let states = [State::Fullscreen, State::Activated].map(|state| (state as u32).to_ne_bytes());
        window.toplevel.configure(self.size.0, self.size.1, states.concat());
        window.xdg_surface.configure(1);
        for output in self.outputs.iter().filter(|output| output.id().same_client_as(&window.surface.id())) {
            window.surface.enter(output);
        }
    }

    fn commit(&mut self) {
        self.configure();
        let Commit { buffer, callbacks, feedback } = mem::take(&mut self.pending);
        if let Some(buffer) = buffer {
            if let Some(unseen) = self.committed.buffer.take().filter(|unseen| *unseen != buffer) {
                unseen.release();
            }
            self.committed.buffer = Some(buffer);
            self.committed.feedback.drain(..).for_each(|feedback| feedback.discarded());
        }
        self.committed.callbacks.extend(callbacks);
        self.committed.feedback.extend(feedback);
    }
}

fn event_time() -> u32 {
    (clock::now() / MILLISECOND) as u32
}
