//! The process that is filmed, and what it costs.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

pub const SOCKET: &str = "wayland-0";

#[derive(Default)]
pub struct Costs {
    /// From the launch to the first picture on the screen.
    pub first_frame_ms: f64,
    /// During the film.
    pub cpu: Duration,
    pub peak_rss_mb: Option<f64>,
    /// After the window was asked to close; `None` if the program had to be killed.
    pub exit_code: Option<i32>,
}

/// Killed when it is dropped.
pub struct Program(Child);

impl Program {
    /// Starts `command` with the monitor whose socket is in `folder` as its only display.
    pub fn start(command: &[OsString], folder: &Path) -> Result<Self> {
        let child = Command::new(&command[0])
            .args(&command[1..])
            .env("XDG_RUNTIME_DIR", folder)
            .env("WAYLAND_DISPLAY", SOCKET)
            .env_remove("WAYLAND_SOCKET")
            .env_remove("DISPLAY")
            .stdout(io::stderr())
            .spawn();
        child.map(Self).with_context(|| format!("cannot start {}", command[0].display()))
    }

    pub fn status(&mut self) -> Result<Option<ExitStatus>> {
        self.0.try_wait().context("cannot tell whether the program still runs")
    }

    /// Over all its threads, a software rasteriser's included.
    pub fn cpu_time(&self) -> Result<Duration> {
        let time = clock_getcpuclockid(Pid::from_raw(self.0.id() as i32)).and_then(|clock| clock.now());
        time.map(Duration::from).context("cannot read the program's CPU time")
    }

    pub fn peak_rss_mb(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        let kb: f64 = line.split_whitespace().next()?.parse().ok()?;
        Some(kb / 1024.0)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Either fails only if the process is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
