//! A virtual monitor with a camera in front of it. README.md is the manual.

mod args;
mod clock;
mod compositor;
mod film;
mod keys;
mod monitor;
mod motion;
mod picture;
mod program;
mod refusal;
mod summary;
#[cfg(test)]
mod test_films;

use std::fs;
use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::{Context, Result};

use args::Args;
use motion::Motion;
use refusal::Refusal;
use summary::Summary;

const OVER_LIMIT: u8 = 1;
/// The status that clap gives a wrong flag.
const ERROR: u8 = 2;
const CANNOT_JUDGE: u8 = 3;

fn main() -> ExitCode {
    run(&Args::read()).unwrap_or_else(|error| {
        let (label, status) = if error.is::<Refusal>() { ("cannot judge", CANNOT_JUDGE) } else { ("error", ERROR) };
        eprintln!("{label}: {error:#}");
        ExitCode::from(status)
    })
}

fn run(args: &Args) -> Result<ExitCode> {
    let film = monitor::film(args)?;
    let motion = Motion::of(&film);

    // Written first, since they show why a film cannot be judged.
    if let Some((path, picture)) = args.shot.as_ref().zip(film.last_picture.as_ref()) {
        picture.save(path).with_context(|| format!("--shot: cannot write {}", path.display()))?;
    }
    if let Some(path) = &args.csv {
        fs::write(path, motion.to_csv()).with_context(|| format!("--csv: cannot write {}", path.display()))?;
    }

    let summary = Summary::of(&film, &motion, args.speed)?;
    let text = if args.json { serde_json::to_string(&summary)? } else { summary.to_string() };
    writeln!(stdout(), "{text}").context("cannot print the result")?;

    match summary.excess(args.max_judders, args.max_lag) {
        Some(excess) => {
            eprintln!("failed: {excess}");
            Ok(ExitCode::from(OVER_LIMIT))
        }
        None => Ok(ExitCode::SUCCESS),
    }
}
