//! The whole loop: stamps, pacer, accumulator, clock and sleeping. See docs/library.md.

mod frame;
mod log_writer;
mod monitor;
mod options;
mod phases;
mod time;

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::stamps::Stamps;
use crate::{ClockStats, FixedStep, FrameLog, Pace, Pacer, PacerCall, Rate, Stamp, Timestamp};
pub use frame::{GameFrame, Tick, Ticks};
use log_writer::LogWriter;
use monitor::Monitor;
pub use phases::OpenFrame;
pub use time::VirtualTime;
use time::{CAN_SLEEP, Time};

/// A game's whole loop: [`wait`](Self::wait), [`begin`](Self::begin) and [`present`](GameFrame::present).
///
/// It reads the clock, collects the window's stamps, paces the frames, counts the ticks and sleeps.
/// It stays on the thread that made it, which on macOS must be the main thread.
///
/// ```
/// # use std::time::Duration;
/// # use framestamp::{GameLoop, Rate, VirtualTime};
/// # let time = VirtualTime::new();
/// # let mut game = GameLoop::on_virtual_time(&time, Rate::hz(60));
/// # let (read_input, draw, swap) = (|| 4.0, |_| (), || time.advance(Duration::from_millis(20)));
/// let (mut previous, mut current) = (0.0, 0.0);
/// while current < 100.0 {
///     game.wait();
///     let velocity = read_input();
///     let frame = game.begin();
///     for _ in frame.ticks() {
///         previous = current;
///         current += velocity;
///     }
///     draw(previous + (current - previous) * frame.blend);
///     frame.present(swap);
/// }
/// ```
///
/// A frame borrows the loop, so another cannot begin before it has ended:
///
/// ```compile_fail,E0499
/// # let mut game = framestamp::GameLoop::without_window(framestamp::Rate::hz(60));
/// let first = game.begin();
/// let second = game.begin();
/// ```
pub struct GameLoop {
    /// Boxed, since it is large and the main thread on Windows has 1 MB of stack.
    pacer: Box<Pacer>,
    step: FixedStep,
    time: Time,
    stamps: Option<Stamps>,
    #[cfg(feature = "stamps-wgpu")]
    surface: Option<std::sync::Arc<wgpu::Surface<'static>>>,
    monitor: Option<Monitor>,
    log: Option<LogWriter>,
    /// The time of frames that were dropped before their ticks ran.
    unspent: Duration,
    needs_wait: bool,
    skipped_waits: u64,
}

impl GameLoop {
    /// A loop with [`Pace::Steady`] that takes its stamps from `window`, and keeps that alive. Pass an `Arc` or an `Rc`.
    ///
    /// Make it before the window's first present. Where the system has no stamps, it works without.
    /// In a browser, which cannot sleep, the pace starts as [`Pace::Off`].
    pub fn new(window: impl HasWindowHandle + HasDisplayHandle + 'static, tick_rate: Rate) -> Self {
        Self::with_stamps(Stamps::new(window), tick_rate)
    }

    /// As [`new`](Self::new), with stamps that you have opened, such as [`Stamps::with_metal_layer`]'s.
    pub fn with_stamps(stamps: Stamps, tick_rate: Rate) -> Self {
        Self { stamps: Some(stamps), ..Self::without_window(tick_rate) }
    }

    /// A loop with no stamps but those that you pass to [`observe`](Self::observe).
    pub fn without_window(tick_rate: Rate) -> Self {
        Self {
            pacer: Box::new(Pacer::new(if CAN_SLEEP { Pace::Steady } else { Pace::Off })),
            step: FixedStep::new(tick_rate),
            time: Time::System,
            stamps: None,
            #[cfg(feature = "stamps-wgpu")]
            surface: None,
            monitor: None,
            log: None,
            unspent: Duration::ZERO,
            needs_wait: false,
            skipped_waits: 0,
        }
    }

    /// A loop for tests, which reads `time` and moves it on in place of sleeping.
    pub fn on_virtual_time(time: &VirtualTime, tick_rate: Rate) -> Self {
        Self { time: Time::Virtual(time.clone()), ..Self::without_window(tick_rate) }
    }

    /// Sleeps until the next frame is due. Read input after it, so that the frame shows the newest.
    pub fn wait(&mut self) {
        self.needs_wait = false;
        self.collect_stamps();
        let now = self.now();
        self.time.sleep_until(now + self.pacer.wait_before_frame(now));
    }

    /// Starts a frame. If the swap chain gives you a texture, acquire that first, or with [`GameFrame::acquire`].
    ///
    /// If [`wait`](Self::wait) was left out, this waits, and [reports it](Self::skipped_waits).
    pub fn begin(&mut self) -> GameFrame<'_> {
        GameFrame::begin(self)
    }

    /// Reads the clock that stamps and ticks' spans are on. Unless time is virtual, it is [`stamps::now`](crate::stamps::now).
    pub fn now(&self) -> Timestamp {
        self.time.now()
    }

    /// Takes a stamp from a source of your own, on the clock of [`now`](Self::now).
    pub fn observe(&mut self, stamp: Stamp) {
        self.pacer.observe(stamp);
        self.write_log(|log| log.stamp(stamp));
    }

    /// Says how long the GPU worked on the frame with this [`id`](GameFrame::id). It may come frames late, or never.
    pub fn gpu_time(&mut self, frame: u64, busy: Duration) {
        self.tell_pacer(PacerCall::GpuTime { frame, busy });
    }

    /// Forgets what was measured, and the time since the last frame, as after loading a level. The settings are kept.
    pub fn reset(&mut self) {
        self.tell_pacer(PacerCall::Reset);
        self.unspent = Duration::ZERO;
    }

    /// The accumulator, for game time and the count of ticks.
    pub fn step(&self) -> &FixedStep {
        &self.step
    }

    /// The accumulator, to pause, to change the tick rate, to lock to the display or to follow a server.
    pub fn step_mut(&mut self) -> &mut FixedStep {
        &mut self.step
    }

    /// The pacer, for its settings and its [`status`](Pacer::status).
    pub fn pacer(&self) -> &Pacer {
        &self.pacer
    }

    /// The window's stamps, for their [`source`](Stamps::source) or a [`presenter`](Stamps::presenter).
    pub fn stamps(&self) -> Option<&Stamps> {
        self.stamps.as_ref()
    }

    /// Whether the loop is working, and how well.
    pub fn stats(&self) -> ClockStats {
        self.pacer.clock().stats()
    }

    /// How many frames began with no [`wait`](Self::wait) since the one before, and so showed older input than they
    /// could have. The first is also logged as a warning.
    pub fn skipped_waits(&self) -> u64 {
        self.skipped_waits
    }

    /// Starts writing a log for `framestamp replay` to `out`, through a buffer. It replaces any other.
    pub fn start_log(&mut self, out: impl Write + 'static) {
        self.log = Some(LogWriter::new(out));
        let rate = self.pacer.advertised_rate();
        self.write_log(|log| log.advertised_rate(rate));
    }

    /// Ends the log, as dropping the loop does.
    ///
    /// # Errors
    ///
    /// The first error in writing it, at which the log stopped.
    pub fn finish_log(&mut self) -> io::Result<()> {
        self.log.take().map_or(Ok(()), LogWriter::finish)
    }

    /// Returns the wait that the pacer asks for, if any.
    fn tell_pacer(&mut self, call: PacerCall) -> Duration {
        self.write_log(|log| log.call(call));
        self.pacer.apply(call)
    }

    fn log_settings(&mut self) {
        if let Some(log) = &mut self.log {
            log.write(|log| log.settings(&self.pacer));
        }
    }

    fn write_log<T: fmt::Display>(&mut self, lines: impl FnOnce(&mut FrameLog) -> T) {
        if let Some(log) = &mut self.log {
            log.write(lines);
        }
    }

    fn collect_stamps(&mut self) {
        self.read_swap_chain();
        let Some(mut stamps) = self.stamps.take() else { return };
        stamps.poll().for_each(|stamp| self.observe(stamp));
        self.stamps = Some(stamps);
    }

    fn read_swap_chain(&mut self) {
        #[cfg(feature = "stamps-wgpu")]
        if let (Some(stamps), Some(surface)) = (&mut self.stamps, &self.surface) {
            stamps.after_present(surface);
        }
    }

    fn poll_monitor(&mut self) {
        let now = self.now();
        if let Some(rate) = self.monitor.as_mut().and_then(|monitor| monitor.poll(now)) {
            self.set_advertised_rate(Some(rate));
        }
    }
}

impl fmt::Debug for GameLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameLoop")
            .field("status", &self.pacer.status())
            .field("step", &self.step)
            .field("stamps", &self.stamps)
            .finish_non_exhaustive()
    }
}
