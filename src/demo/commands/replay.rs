//! `framestamp replay`: runs the modes on the frames of a recording or of another tool's capture.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use log::Level::{Info, Warn};

use crate::demo::judge::spread::Deltas;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::event::Event;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::settings::Settings;
use crate::demo::session::Session;
use crate::demo::session::flags::{LoopArgs, OutputArgs};
use crate::demo::sources::capture::{Capture, CausalOrder, Input, Options, Recording, Unit, printable};
use crate::demo::sources::diagnosis::{Diagnosis, Outcome};

#[derive(Args, Debug)]
pub struct ReplayArgs {
    /// A recording; a capture by PresentMon, OCAT, FrameView, CapFrameX or MangoHud; a list of frame deltas or
    /// timestamps; or your own loop's log, headed now_ms,ticks,animation_ms. - is standard input
    file: PathBuf,
    /// The process to replay [default: the busiest that is not the desktop compositor]
    #[arg(long, value_name = "NAME|ID", help_heading = "Capture")]
    process: Option<String>,
    /// The unit of the times, where the file leaves it unclear
    #[arg(long, help_heading = "Capture")]
    unit: Option<Unit>,
    #[command(flatten)]
    loops: LoopArgs,
    #[command(flatten)]
    output: OutputArgs,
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
        let input = Input::read(bytes, &Options { process: self.process.clone(), unit: self.unit, size })?;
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
        if self.process.is_some() || self.unit.is_some() {
            log::warn!("--process and --unit do not apply to a recording");
        }
        session.note(Info, format!("{}: replaying a recording", self.short_name()));
        session.handle(&Event::Settings(self.loops.apply(Settings::default())));
        let left_out = recording.play(|event| match event {
            Event::Settings(recorded) => session.handle(&Event::Settings(self.loops.apply(recorded))),
            event => session.handle(&event),
        })?;
        left_out.into_iter().for_each(|note| session.note(Warn, note));
        Ok(session.conclude())
    }

    fn replay_capture(&self, mut capture: Capture, session: &mut Session) -> Result<Summary> {
        session.note(Info, format!("{}: replaying {}", self.short_name(), capture.description));
        capture.notes.drain(..).for_each(|note| session.note(Info, note));
        let mut settings = self.loops.apply(Settings::default());
        let mut diagnosis = capture.has_own_loop().then(Diagnosis::default);
        settings.modes.splice(0..0, diagnosis.as_ref().map(|_| Mode::Yours));

        let mut emit = |event| session.handle(&event);
        emit(Event::Source(Origin::Capture));
        emit(Event::Settings(settings));
        let (mut order, mut deltas) = (CausalOrder::default(), Deltas::default());
        let left_out = capture.play(|frame| {
            order.push(&frame, &mut emit);
            deltas.add_reading(frame.now);
            diagnosis.iter_mut().for_each(|diagnosis| diagnosis.add(&frame));
        })?;
        order.finish(&mut emit);
        left_out.into_iter().for_each(|note| session.note(Warn, note));

        let mut summary = Summary { deltas: deltas.spread(), ..session.conclude() };
        if let Some(diagnosis) = diagnosis {
            add_diagnosis(diagnosis.finish(), &mut summary, session);
        }
        Ok(summary)
    }
}

/// Also corrects those figures of the lane `yours` that depend on how its loop works.
fn add_diagnosis(outcome: Outcome, summary: &mut Summary, session: &mut Session) {
    summary.faults = Some(outcome.findings);
    let Some((_, yours)) = summary.modes.iter_mut().find(|(mode, _)| *mode == Mode::Yours) else { return };
    // The log does not say how far behind its clock it draws.
    yours.latency_ms = None;
    yours.dropped_ms = outcome.dropped_ms;
    let others_hz = summary.display.tick_hz;
    if let Some(tick_hz) = outcome.tick_hz.filter(|tick_hz| (tick_hz / others_hz - 1.0).abs() > 0.01) {
        yours.expected_ticks = (summary.display.seconds * tick_hz) as u64;
        session.note(
            Info,
            format!(
                "your loop's ticks come to {tick_hz:.1} Hz; the other modes run at {others_hz:.1} unless --tick-hz says"
            ),
        );
    }
}
