//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

/// A film is held in memory.
const LONGEST_SECONDS: f64 = 600.0;

/// Runs a Wayland program on a virtual monitor, and measures from its pixels how evenly it scrolls sideways.
#[derive(Parser)]
#[command(version, allow_negative_numbers = true)]
#[command(after_help = "Status: 0 judged, 1 over a limit, 2 an error, 3 the film cannot be judged")]
pub struct Args {
    /// True refresh rate
    #[arg(long, default_value = "60", value_parser = rate, help_heading = "Monitor")]
    pub hz: f64,
    /// The rate that the monitor claims [default: --hz, rounded]
    #[arg(long, value_name = "HZ", value_parser = |text: &str| number(text, 0.0, 1000.0), help_heading = "Monitor")]
    pub claim_hz: Option<f64>,
    /// Change the refresh rate during the film
    #[arg(long, value_name = "SECOND:HZ", value_parser = |text: &str| pair(text, ':', seconds, rate))]
    #[arg(help_heading = "Monitor")]
    pub switch: Option<(f64, f64)>,
    /// Hide the window for a while: no frame callbacks, and every frame is discarded
    #[arg(long, value_name = "SECOND:DURATION", value_parser = |text: &str| pair(text, ':', seconds, seconds))]
    #[arg(help_heading = "Monitor")]
    pub hide: Option<(f64, f64)>,
    /// Refreshes between taking a frame and showing it, as in a compositor with a deep queue
    #[arg(long, value_name = "N", default_value = "0", help_heading = "Monitor")]
    pub delay: u8,
    /// Take each frame, and ask for the next, this long before the refresh that shows it, as desktop compositors do
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds, help_heading = "Monitor")]
    pub deadline: f64,
    /// Variable refresh: show a frame when it comes, at most at --hz, and repeat the last below this rate
    #[arg(long, value_name = "HZ", value_parser = rate, conflicts_with = "deadline", help_heading = "Monitor")]
    pub vrr_from: Option<f64>,
    /// Offer no wp_presentation
    #[arg(long, help_heading = "Monitor")]
    pub no_feedback: bool,
    /// Window size
    #[arg(long, value_name = "WxH", default_value = "320x240", value_parser = size, help_heading = "Monitor")]
    pub size: (i32, i32),

    /// Press the left and right arrows in turn, and measure the lag from key to picture in place of smoothness
    #[arg(long, requires = "speed", help_heading = "Film")]
    pub keys: bool,
    /// The band of the window to measure, as fractions of its height
    #[arg(long, value_name = "TOP:BOTTOM", default_value = "0.1:0.9", value_parser = band, help_heading = "Film")]
    pub band: (f64, f64),
    /// Seconds between the first frame and the start of the film
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds, help_heading = "Film")]
    pub warmup: f64,
    /// Length of the film
    #[arg(long, value_name = "S", default_value = "8", help_heading = "Film")]
    #[arg(value_parser = |text: &str| number(text, 0.1, LONGEST_SECONDS))]
    pub seconds: f64,
    /// The scroll speed to expect, in window pixels a second, either way [default: the film's mean]
    #[arg(long, value_name = "PX", value_parser = speed, help_heading = "Film")]
    pub speed: Option<f64>,

    /// Print the result as JSON
    #[arg(long, help_heading = "Result")]
    pub json: bool,
    /// End with status 1 if there are more judders than this
    #[arg(long, value_name = "N", conflicts_with = "keys", help_heading = "Result")]
    pub max_judders: Option<usize>,
    /// End with status 1 if the lag is longer than this
    #[arg(long, value_name = "MS", value_parser = milliseconds, requires = "keys", help_heading = "Result")]
    pub max_lag: Option<f64>,
    /// Write one row per refresh here
    #[arg(long, value_name = "FILE", value_parser = output, help_heading = "Result")]
    pub csv: Option<PathBuf>,
    /// Save the last frame here, as PNG
    #[arg(long, value_name = "FILE", value_parser = output, help_heading = "Result")]
    pub shot: Option<PathBuf>,

    /// The program to film, and its arguments. Its output goes to standard error
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

impl Args {
    /// Ends the process if the command line is wrong.
    pub fn read() -> Self {
        let args = Self::parse();
        if let Err(error) = args.check_together() {
            Self::command().error(ErrorKind::ArgumentConflict, error).exit();
        }
        args
    }

    fn check_together(&self) -> Result<()> {
        let later_hz = self.switch.map_or(self.hz, |(_, hz)| hz);
        let shortest_ms = 1e3 / self.hz.max(later_hz);
        ensure!(self.deadline < shortest_ms, "--deadline must be shorter than a refresh, {shortest_ms:.2} ms");
        let slowest_hz = self.hz.min(later_hz);
        ensure!(self.vrr_from.is_none_or(|hz| hz < slowest_hz), "--vrr-from must be below the rate, {slowest_hz} Hz");
        for (flag, event) in [("--switch", self.switch), ("--hide", self.hide)] {
            let in_time = event.is_none_or(|(second, _)| second < self.seconds);
            ensure!(in_time, "{flag} must come before the film ends, at {} s", self.seconds);
        }
        ensure!(self.csv.is_none() || self.csv != self.shot, "--csv and --shot name the same file");
        Ok(())
    }
}

fn number(text: &str, least: f64, most: f64) -> Result<f64> {
    let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
    value.with_context(|| format!("expected a number from {least} to {most}"))
}

fn rate(text: &str) -> Result<f64> {
    number(text, 1.0, 1000.0)
}

fn seconds(text: &str) -> Result<f64> {
    number(text, 0.0, LONGEST_SECONDS)
}

fn milliseconds(text: &str) -> Result<f64> {
    number(text, 0.0, 1000.0)
}

fn speed(text: &str) -> Result<f64> {
    number(text.trim().trim_start_matches('-'), 1.0, 100_000.0)
}

type Parse = fn(&str) -> Result<f64>;

fn pair(text: &str, separator: char, first: Parse, second: Parse) -> Result<(f64, f64)> {
    let (a, b) =
        text.split_once(separator).with_context(|| format!("expected two numbers with '{separator}' between"))?;
    Ok((first(a)?, second(b)?))
}

fn size(text: &str) -> Result<(i32, i32)> {
    let (width, height) = pair(text, 'x', |text| number(text, 128.0, 8192.0), |text| number(text, 1.0, 8192.0))?;
    Ok((width as i32, height as i32))
}

fn band(text: &str) -> Result<(f64, f64)> {
    let fraction = |text: &str| number(text, 0.0, 1.0);
    let (top, bottom) = pair(text, ':', fraction, fraction)?;
    ensure!(top <= bottom, "the top must be the smaller number");
    Ok((top, bottom))
}

/// Checked at once, so that no film is made in vain.
fn output(text: &str) -> Result<PathBuf> {
    let path = Path::new(".").join(text);
    ensure!(!path.is_dir(), "that is a folder");
    ensure!(path.parent().is_some_and(Path::is_dir), "its folder does not exist");
    Ok(text.into())
}
