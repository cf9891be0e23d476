//! The command line. Flags are a contract: add to them, never rename them.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::render::RenderArgs;
use super::replay::ReplayArgs;
use super::{render, sim, terminal, window};
use crate::demo::session::interrupt;
use crate::demo::session::tick_log;
use crate::demo::window::flags::WindowArgs;
use crate::demo::window::monitors;

/// Compare game loops on a scrolling tile map: see why they drift and judder, and measure it.
#[derive(Parser, Debug)]
#[command(name = "framestamp", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Action>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Subcommand, Debug)]
pub enum Action {
    /// Run the loops on a simulated display: no window, no GPU, no waiting
    Sim(Box<sim::SimArgs>),
    /// Run the loops on the frames of a recording, of another tool's capture, or of your own game's log
    Replay(ReplayArgs),
    /// Draw a map into a PNG file
    Render(RenderArgs),
    /// List the monitors
    Monitors,
}

impl Cli {
    /// `arguments` begin with the program's name.
    pub fn read(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        // A negative number then reaches its parser, which says what range is allowed.
        let allow_negative = |command: clap::Command| {
            command.mut_args(|arg| {
                let is_option = arg.get_long().is_some() && arg.get_action().takes_values();
                let takes_numbers =
                    is_option && arg.get_value_parser().type_id() != clap::builder::ValueParser::path_buf().type_id();
                // A value that may be left out must not swallow the next flag.
                let needs_value = arg.get_num_args().is_none_or(|count| count.min_values() > 0);
                arg.allow_hyphen_values(takes_numbers && needs_value)
            })
        };
        let command = allow_negative(Self::command()).mut_subcommands(allow_negative);
        Self::from_arg_matches(&command.try_get_matches_from(arguments)?)
    }

    fn run(self) -> Result<()> {
        match self.command {
            None => {
                interrupt::catch();
                window::run(&self.window)
            }
            Some(Action::Sim(args)) => {
                interrupt::catch();
                args.run()
            }
            Some(Action::Replay(args)) => args.run(),
            Some(Action::Render(args)) => render::run(&args),
            Some(Action::Monitors) => monitors::print_list(),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::read(std::env::args_os()).unwrap_or_else(|error| safe_to_print(error).exit());
    start_logging();
    #[cfg(unix)]
    survive_file_size_limit();
    match cli.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = terminal::print_line(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// clap quotes arguments amid escape codes of its own, so it is asked for the same error about escaped arguments.
fn safe_to_print(error: clap::Error) -> clap::Error {
    let arguments = std::env::args_os().map(|argument| terminal::escape(&argument.to_string_lossy()));
    Cli::read(arguments).err().unwrap_or(error)
}

/// A write beyond `ulimit -f` then fails like one to a full disk, where it would have killed the process.
#[cfg(unix)]
fn survive_file_size_limit() {
    use nix::sys::signal::{SigSet, Signal};
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

fn start_logging() {
    // Drivers complain about every back end that is tried and not used, so they are heard only through RUST_LOG.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("framestamp=info"))
        .filter_module(tick_log::TARGET, log::LevelFilter::Info)
        .format(|_, record| print_record(record))
        .init();
}

fn print_record(record: &log::Record) -> std::io::Result<()> {
    if record.target() != tick_log::TARGET {
        return terminal::print_line(format_args!("{}: {}", record.level().as_str().to_lowercase(), record.args()));
    }
    terminal::print_line(record.args()).inspect_err(|error| {
        if error.kind() == ErrorKind::BrokenPipe {
            interrupt::reader_left();
        }
    })
}
