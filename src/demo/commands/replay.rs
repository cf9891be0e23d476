//! `framestamp replay`: runs the modes on the frames of a recording or of another tool's capture.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use log::Level::{Info, Warn};

use crate::Timestamp;
use crate::demo::judge::finding::{Answer, Fault, PacingTrial};
use crate::demo::judge::metrics::JudgedFrame;
use crate::demo::judge::spread::Deltas;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::event::Event;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::settings::Settings;
use crate::demo::session::flags::{CaptureArgs, LoopArgs, OutputArgs};
use crate::demo::session::{Session, answer};
use crate::demo::sources::capture::{
    Capture, CapturedFrame, CausalOrder, Contents, Input, Options, Recording, printable,
};
use crate::demo::sources::diagnosis::{Diagnosis, Outcome};
use crate::demo::sources::pacer_replay::PacerReplay;

#[derive(Args, Debug)]
pub struct ReplayArgs {
    /// A recording; a capture by PresentMon, OCAT, FrameView, CapFrameX or MangoHud; a list of frame deltas or
    /// timestamps; or your own loop's log, headed now_ms,ticks,animation_ms. - is standard input
    file: PathBuf,
    #[command(flatten)]
    capture: CaptureArgs,
    #[command(flatten)]
    loops: LoopArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Run the pacer on a recording's inputs, and log each change in what it does and why
    #[arg(long, help_heading = "Output")]
    log_pacing: bool,
}

impl ReplayArgs {
    pub fn run(&self) -> Result<()> {
        let (session, summary) = self
            .open()
            .and_then(|(bytes, size)| self.replay(bytes, size))
            .with_context(|| format!("cannot replay {}", self.name()))?;
        session.publish(&summary)
    }

    /// Replays `bytes` in place of the file, and leaves the summary to be published.
    pub fn replay(&self, bytes: impl Read, size: Option<u64>) -> Result<(Session, Summary)> {
        let input = Input::read(bytes, &Options::new(&self.capture, size))?;
        let mut session = Session::new(&self.output, None, &[&self.file])?;
        let summary = match input {
            Input::Recording(recording) => self.replay_recording(recording, &mut session)?,
            Input::Capture(capture) => self.replay_capture(*capture, &mut session)?,
        };
        Ok((session, summary))
    }

    fn name(&self) -> String {
        if self.file == *"-" { "standard input".into() } else { self.file.display().to_string() }
    }

    fn open(&self) -> Result<(Box<dyn Read>, Option<u64>)> {
        if self.file == *"-" {
            if io::stdin().is_terminal() {
                log::info!("paste the frames, then press Ctrl-D (on Windows, Ctrl-Z and Enter)");
            }
            return Ok((Box::new(io::stdin().lock()), None));
        }
        let file = File::open(&self.file)?;
        let metadata = file.metadata()?;
        Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
    }

    /// The file's name without its folders, which a report that is passed on should not give away.
    fn short_name(&self) -> String {
        let name = self.file.file_name().filter(|name| *name != "-");
        name.map_or_else(|| self.name(), |name| printable(&name.to_string_lossy()))
    }

    fn replay_recording(&self, recording: Recording<'_>, session: &mut Session) -> Result<Summary> {
        if self.capture != CaptureArgs::default() {
            log::warn!("--process, --column and --unit do not apply to a recording");
        }
        session.note(Info, format!("{}: replaying a recording", self.short_name()));
        session.handle(&Event::Settings(self.loops.apply(Settings::default())));
        // Our own window and simulator have no loop to diagnose, and replay to the summary that they printed.
        let mut game = None;
        let mut pacer = Box::<PacerReplay>::default();
        let left_out = recording.play(|event| {
            if matches!(&event, Event::Source(origin) if origin.to_string() == "game") {
                game.get_or_insert_with(Observer::default);
            }
            let plan = (self.log_pacing || game.is_some()).then(|| pacer.handle(&event)).flatten();
            // A game's log has the pacer's inputs, and not its plans.
            if let Some(plan) = plan.filter(|_| game.is_some()) {
                session.handle(&Event::Planned(plan));
            }
            if let (true, Event::Frame(now)) = (self.log_pacing, &event) {
                pacer.news(*now).inspect(|news| log::info!("{news}"));
            }
            match event {
                Event::Settings(recorded) => session.handle(&Event::Settings(self.loops.apply(recorded))),
                event => {
                    session.handle_watching(&event, |frame| game.iter_mut().for_each(|game| game.add_judged(frame)))
                }
            }
        })?;
        left_out.into_iter().for_each(|note| session.note(Warn, note));
        let mut summary = session.conclude_watching(|frame| game.iter_mut().for_each(|game| game.add_judged(frame)));
        if let Some(game) = game {
            game.add_to(&mut summary, Contents::FramesOnly);
        }
        Ok(summary)
    }

    fn replay_capture(&self, mut capture: Capture, session: &mut Session) -> Result<Summary> {
        session.note(Info, format!("{}: replaying {}", self.short_name(), capture.description));
        capture.notes.drain(..).for_each(|note| session.note(Info, note));
        if self.log_pacing {
            log::warn!("--log-pacing applies only to a recording");
        }
        let contents = capture.contents();
        let mut settings = self.loops.apply(Settings::default());
        settings.modes.splice(0..0, (contents == Contents::OwnLoop).then_some(Mode::Yours));

        let mut emit = |event| session.handle(&event);
        emit(Event::Source(Origin::Capture));
        emit(Event::Settings(settings));
        let mut order = CausalOrder::default();
        let mut game = Observer::default();
        let left_out = capture.play(|frame| {
            order.push(&frame, &mut emit);
            game.add(&frame);
        })?;
        order.finish(&mut emit);
        left_out.into_iter().for_each(|note| session.note(Warn, note));

        let mut summary = session.conclude();
        let outcome = game.add_to(&mut summary, contents);
        let yours = summary.modes.iter_mut().find(|(mode, _)| *mode == Mode::Yours);
        if let Some(note) = yours.and_then(|(_, yours)| outcome.correct_yours(yours, &summary.display)) {
            session.note(Info, note);
        }
        if let Some(answer) = &mut summary.faults {
            answer.pacing = self.pacing_trial(&outcome);
        }
        Ok(summary)
    }

    fn pacing_trial(&self, outcome: &Outcome) -> Option<PacingTrial> {
        let judders = outcome.needs_pacing || outcome.findings.iter().any(|finding| finding.fault == Fault::ClockNoise);
        if !judders {
            return None;
        }
        let shown = |path: &OsStr| {
            if path == "-" { "FILE".into() } else { path.to_string_lossy().replace(char::is_control, "?") }
        };
        Some(PacingTrial {
            path: shown(self.file.as_os_str()),
            file_name: shown(self.file.file_name()?),
            display_flag: outcome.display_flag(),
            arguments: self.capture.arguments(),
        })
    }
}

/// Follows the frames of the game itself.
#[derive(Default)]
struct Observer {
    diagnosis: Diagnosis,
    deltas: Deltas,
    first_reading: Option<Timestamp>,
}

impl Observer {
    fn add(&mut self, frame: &CapturedFrame) {
        self.diagnosis.add(frame);
        self.deltas.add_reading(frame.now);
    }

    fn add_judged(&mut self, frame: &JudgedFrame) {
        let first_reading = *self.first_reading.get_or_insert(frame.drawn.reading);
        let from_start = |at: Timestamp| Timestamp::from_duration(at.since(first_reading));
        let now = from_start(frame.drawn.reading);
        let displayed = frame.displayed.map(from_start);
        self.add(&CapturedFrame {
            now,
            presented: now,
            displayed,
            is_dropped: frame.is_dropped,
            ..CapturedFrame::default()
        });
    }

    fn add_to(self, summary: &mut Summary, contents: Contents) -> Outcome {
        let mut outcome = self.diagnosis.finish(contents);
        outcome.correct_display(&mut summary.display);
        summary.deltas = self.deltas.spread();
        summary.faults = Some(Answer {
            faults: outcome.findings.clone(),
            remarks: outcome.remarks.clone(),
            frame_times: outcome.frame_times,
            pipeline: outcome.pipeline,
            refresh: outcome.refresh,
            rates: outcome.rates.clone(),
            all_clear: match contents {
                _ if outcome.is_slow() => "Your game is slow, and the file does not show why.",
                Contents::OwnLoop => "No fault was found in your loop.",
                _ => "No fault was found in when the frames came. What they drew shows only in a log of your own loop.",
            },
            peaks_ms: self.deltas.peaks_ms(answer::PLOT_WIDTH),
            pacing: None,
        });
        outcome
    }
}
