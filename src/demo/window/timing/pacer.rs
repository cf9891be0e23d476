//! The library's pacer at work in the window: what it is told, and the sleeping that it asks for.

use std::time::Duration;

use winit::window::Window;

use crate::demo::loops::event::Event;
use crate::demo::loops::pacing::Decision;
use crate::demo::window::flags::WindowArgs;
use crate::demo::window::system::monitors;
use crate::demo::window::system::screen::Screen;
use crate::{Backstop, PaceStatus, Pacer, PacerCall, Stamp, Timestamp, stamps};

/// A browser's main thread cannot sleep.
const CAN_SLEEP: bool = !cfg!(target_family = "wasm");
/// Stamps, if there are any, have given the rate by this frame.
const FRAME_TO_WARN: u64 = 120;

pub struct WindowPacer {
    /// Boxed, since it is large and the main thread on Windows has 1 MB of stack.
    pacer: Box<Pacer>,
    vsync: bool,
    /// `--stamps estimate` hides stamps from pacing, but not from the stand-in for vsync.
    hides_stamps: bool,
    has_stamps: bool,
    /// The pacer's inputs, until the session has been told of them.
    inputs: Vec<Event>,
}

impl WindowPacer {
    pub fn new(screen: &Screen, args: &WindowArgs) -> Self {
        let vsync = args.present_mode.waits_for_refresh();
        let has_callbacks = monitors::is_wayland(&screen.window) || cfg!(target_family = "wasm");
        let never_blocks = cfg!(all(unix, not(target_vendor = "apple"))) && screen.is_software();
        let mut pacer = Box::<Pacer>::default();
        pacer.set_vsync(vsync);
        if vsync && !has_callbacks {
            pacer.set_backstop(if never_blocks { Backstop::Always } else { Backstop::IfOutrun });
        }
        Self { pacer, vsync, hides_stamps: false, has_stamps: false, inputs: Vec::new() }
    }

    /// Takes what the session is told.
    pub fn handle(&mut self, event: &Event) {
        match event {
            Event::Settings(settings) if CAN_SLEEP => {
                settings.pacing.apply_to(&mut self.pacer);
                self.inputs.push(Event::PacerSettings(self.pacer.settings));
                self.hides_stamps = settings.pacing.is_on() && !settings.use_stamps;
            }
            Event::Settings(settings) if settings.pacing.is_on() => {
                log::warn!("a browser decides when frames start, so they are not paced here");
            }
            &Event::Advertised(rate) => self.pacer.set_advertised_rate(rate),
            &Event::Stamp(stamp) => self.observe(stamp),
            _ => {}
        }
    }

    pub fn status(&self) -> PaceStatus {
        self.pacer.status()
    }

    pub fn gpu_time(&mut self, frame: u64, busy: Duration) {
        self.call(PacerCall::GpuTime { frame, busy });
    }

    pub fn ticked(&mut self, frame: u64, span: Duration) {
        self.call(PacerCall::Ticked { frame, span });
    }

    /// Sleeps until the next frame is due, but for at most `limit`. Returns whether it is due.
    ///
    /// The event loop's own timer is too coarse on Windows. It reads input after this, and before the frame.
    pub fn wait_for_frame(&self, limit: Duration) -> bool {
        let wait = self.pacer.wait_before_frame(stamps::now());
        sleep(wait.min(limit));
        wait <= limit
    }

    pub fn begin_frame(&mut self, now: Timestamp) -> Option<Decision> {
        let frame = self.pacer.begin_frame(now);
        let is_guessing = !self.has_stamps && self.pacer.advertised_rate().is_none();
        if frame.id == FRAME_TO_WARN && is_guessing && self.pacer.backstop() == Backstop::Always {
            log::warn!("the refresh rate is unknown, so frames are paced at a guessed 60 Hz");
        }
        Decision::of(frame, &self.pacer)
    }

    /// `frame` is `None` during the warm-up.
    pub fn before_present(&mut self, frame: Option<u64>, window: &Window) {
        if let Some(frame) = frame {
            sleep(self.call(PacerCall::Submitted { frame, now: stamps::now() }));
        }
        if self.vsync && !self.pacer.runs_ahead() {
            window.pre_present_notify();
        }
    }

    pub fn presented(&mut self, frame: u64, now: Timestamp) {
        self.call(PacerCall::Presented { frame, now });
    }

    /// What the pacer has been told since this was last called, for a recording.
    pub fn take_inputs(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.inputs)
    }

    fn call(&mut self, call: PacerCall) -> Duration {
        if self.pacer.settings.is_pacing() {
            self.inputs.push(Event::PacerCall(call));
        }
        self.pacer.apply(call)
    }

    fn observe(&mut self, stamp: Stamp) {
        self.has_stamps = true;
        if !self.hides_stamps {
            self.pacer.observe(stamp);
        }
    }
}

fn sleep(span: Duration) {
    if CAN_SLEEP && !span.is_zero() {
        std::thread::sleep(span);
    }
}
