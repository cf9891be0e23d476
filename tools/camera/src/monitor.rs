//! Refreshes on time, and serves the program in between.

use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};
use wayland_server::{Display, ListeningSocket};

use crate::args::Args;
use crate::clock::{self, MILLISECOND, SECOND};
use crate::compositor::{Compositor, Vblank};
use crate::film::Film;
use crate::keys::Presses;
use crate::picture::Picture;
use crate::program::{Program, SOCKET};
use crate::refusal::SOFTWARE_DRIVER;

const FIRST_FRAME_SECONDS: u64 = 30;
const CLOSING_TIME: u64 = 3 * SECOND;
const CLOSING_PERIOD: u64 = 10 * MILLISECOND;
/// The camera is late when it wakes this share of a refresh after its time.
const LATE: f64 = 0.25;

/// Runs the program of `args`, and films it.
pub fn film(args: &Args) -> Result<Film> {
    let folder = tempfile::tempdir().context("cannot make a folder for the monitor's socket")?;
    let path = folder.path().join(SOCKET);
    let socket = ListeningSocket::bind_absolute(path.clone());
    let socket = socket.with_context(|| format!("cannot listen on {}", path.display()))?;
    let mut monitor = Monitor::new(args, socket)?;
    let mut program = Program::start(&args.command, folder.path())?;
    let mut film = monitor.record(&mut program)?;
    film.presses = monitor.presses.take().map(|presses| presses.times);
    film.costs.exit_code = monitor.close(&mut program)?;
    Ok(film)
}

struct Monitor<'a> {
    args: &'a Args,
    socket: ListeningSocket,
    display: Display<Compositor>,
    compositor: Compositor,
    presses: Option<Presses>,
    hz: f64,
    /// The time of the last refresh, or of the coming one once its frame is due.
    vblank: u64,
    sequence: u64,
}

impl<'a> Monitor<'a> {
    fn new(args: &'a Args, socket: ListeningSocket) -> Result<Self> {
        let display = Display::new()?;
        let claimed_hz = args.claim_hz.unwrap_or(args.hz.round());
        let compositor = Compositor::new(&display.handle(), args.size, claimed_hz, args.delay, !args.no_feedback);
        Ok(Self { args, socket, display, compositor, presses: None, hz: args.hz, vblank: clock::now(), sequence: 0 })
    }

    fn record(&mut self, program: &mut Program) -> Result<Film> {
        let mut film = Film::new(self.args.band);
        let launch = self.vblank;
        let first_frame = self.wait_for_first_frame(program)?;
        film.costs.first_frame_ms = clock::to_ms(first_frame - launch);

        let mut cpu_at_start = None;
        loop {
            let late = self.wait_for_deadline()?;
            let second = clock::to_seconds(self.vblank - first_frame) - self.args.warmup;
            let picture = self.refresh(second)?;
            if let Some(status) = program.status()? {
                bail!("the program ended before the film did ({status})");
            }
            if second < 0.0 {
                continue;
            }
            if cpu_at_start.is_none() {
                cpu_at_start = Some(program.cpu_time()?);
                self.presses = self.args.keys.then(|| Presses::starting_at(self.vblank));
            }
            film.expose(self.vblank, late, picture);
            if second >= self.args.seconds {
                film.costs.cpu = program.cpu_time()? - cpu_at_start.unwrap_or_default();
                film.costs.peak_rss_mb = program.peak_rss_mb();
                return Ok(film);
            }
        }
    }

    fn wait_for_first_frame(&mut self, program: &mut Program) -> Result<u64> {
        let end = self.vblank + FIRST_FRAME_SECONDS * SECOND;
        loop {
            self.wait_for_deadline()?;
            if self.refresh(f64::NEG_INFINITY)?.is_some() {
                return Ok(self.vblank);
            }
            let advice = || match self.compositor.knows_of_gpu_buffers {
                true => SOFTWARE_DRIVER,
                false => "It must open a Wayland window, and draw in software",
            };
            if let Some(status) = program.status()? {
                bail!("the program ended before it showed a frame ({status}). {}", advice());
            }
            ensure!(self.vblank < end, "the program showed no frame in {FIRST_FRAME_SECONDS} s. {}", advice());
        }
    }

    /// Serves the program until the next refresh's frame is due. Returns whether the camera woke late.
    fn wait_for_deadline(&mut self) -> Result<bool> {
        let period = clock::period_of(self.hz);
        let latest = self.args.vrr_from.map(|hz| self.vblank + clock::period_of(hz));
        self.vblank += period;
        let mut deadline = self.vblank - clock::from_ms(self.args.deadline);
        self.serve(deadline, false)?;
        if let Some(latest) = latest.filter(|_| !self.compositor.has_frame()) {
            let overslept = clock::now() - deadline;
            self.serve(latest, true)?;
            self.vblank = latest.min(clock::now());
            deadline = self.vblank - overslept;
        }
        Ok((clock::now() - deadline) as f64 > LATE * period as f64)
    }

    /// Takes the frame that is due at this second of the film. Returns the picture shown, if that is a new one.
    fn refresh(&mut self, second: f64) -> Result<Option<Picture>> {
        let hidden = self.args.hide.is_some_and(|(start, length)| (start..start + length).contains(&second));
        self.compositor.take_frame()?;
        if !hidden {
            self.compositor.release_frame_callbacks();
        }
        if self.args.deadline > 0.0 {
            self.serve(self.vblank, false)?;
        }
        if let Some((_, hz)) = self.args.switch.filter(|&(start, hz)| second >= start && hz != self.hz) {
            self.hz = hz;
            self.compositor.claim_rate(hz.round());
        }
        let period = if self.args.vrr_from.is_some() { 0 } else { clock::period_of(self.hz) as u32 };
        let vblank = Vblank { time: self.vblank, period, sequence: self.sequence };
        self.sequence += 1;
        let picture = self.compositor.show((!hidden).then_some(vblank));
        self.display.flush_clients()?;
        Ok(picture)
    }

    /// Answers the program and presses keys until `end`, or with `or_frame` until a frame is there.
    fn serve(&mut self, end: u64, or_frame: bool) -> Result<()> {
        loop {
            if let Some(stream) = self.socket.accept()? {
                self.display.handle().insert_client(stream, Arc::new(()))?;
            }
            // What arrived after a late wake-up has missed this refresh.
            if clock::now() >= end {
                return Ok(self.display.flush_clients()?);
            }
            self.display.dispatch_clients(&mut self.compositor)?;
            if let Some(key) = self.presses.as_mut().and_then(|presses| presses.poll(clock::now())) {
                self.compositor.hold_key(key);
            }
            self.display.flush_clients()?;
            if or_frame && self.compositor.has_frame() {
                return Ok(());
            }
            self.sleep(self.presses.as_ref().map_or(end, |presses| presses.next.min(end)))?;
        }
    }

    /// Sleeps until `end`, or until the program says something.
    fn sleep(&self, end: u64) -> Result<()> {
        let mut files = [self.socket.as_fd(), self.display.as_fd()].map(|file| PollFd::new(file, PollFlags::POLLIN));
        let timeout = Duration::from_nanos(end.saturating_sub(clock::now()));
        match ppoll(&mut files, Some(timeout.into()), None) {
            Ok(_) | Err(Errno::EINTR) => Ok(()),
            Err(error) => Err(error).context("cannot wait for the program"),
        }
    }

    /// Asks the window to close, and returns the program's exit code if it ends in time.
    fn close(&mut self, program: &mut Program) -> Result<Option<i32>> {
        self.compositor.ask_to_close();
        let end = clock::now() + CLOSING_TIME;
        while clock::now() < end {
            self.serve(clock::now() + CLOSING_PERIOD, false)?;
            // A program that waits for its frame would never see the request.
            self.compositor.take_frame()?;
            self.compositor.show(None);
            self.compositor.release_frame_callbacks();
            if let Some(status) = program.status()? {
                return Ok(status.code());
            }
        }
        Ok(None)
    }
}
