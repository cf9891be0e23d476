//! A run: events go in, and the summary and every file that was asked for come out.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::file::{Claims, LineWriter};
use super::flags::OutputArgs;
use super::report::Report;
use super::tick_log::TickLog;
use super::{frames, table};
use crate::Timestamp;
use crate::demo::judge::comparison::Comparison;
use crate::demo::judge::metrics::JudgedFrame;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::event::Event;
use crate::demo::loops::recording;
use crate::demo::loops::recording::EventRow;

/// A killed run loses no more than this of its recording.
const FLUSH_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Session {
    comparison: Comparison,
    json: bool,
    tick_log: TickLog,
    recording: Option<LineWriter>,
    frames: Option<LineWriter>,
    report: Option<Report>,
    flushed_at: Option<Timestamp>,
}

impl Session {
    /// Fails, with nothing overwritten, if an output cannot be written or is one of the `inputs`.
    pub fn new(args: &OutputArgs, record: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let mut claims = Claims::of_inputs(inputs.iter().copied());
        let recording = record.map(|path| claims.stream("--record", path)).transpose()?;
        let frames = args.frames.as_deref().map(|path| claims.output("--frames", path)).transpose()?;
        let report = args.report.as_deref().map(|path| claims.output("--report", path)).transpose()?.map(Report::new);
        drop(claims);
        let mut recording = recording.map(LineWriter::start).transpose()?;
        let mut frames = frames.map(LineWriter::start).transpose()?;
        if let Some(file) = &mut recording {
            file.line(format_args!("{}\n{},,,{}", recording::HEADER, recording::SIGNATURE, recording::VERSION));
        }
        if let Some(file) = &mut frames {
            file.line(format_args!("{}", frames::HEADER));
        }
        let tick_log = TickLog::new(args.log_ticks, args.log_irregular);
        Ok(Self { json: args.json, tick_log, recording, frames, report, ..Self::default() })
    }

    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// Tells the user something about the run, now and in the report.
    pub fn note(&mut self, level: log::Level, note: String) {
        log::log!(level, "{note}");
        if let Some(report) = &mut self.report {
            report.note(note);
        }
    }

    pub fn handle(&mut self, event: &Event) {
        self.handle_watching(event, |_| {});
    }

    /// Also shows `watch` each frame whose fate the event settles.
    pub fn handle_watching(&mut self, event: &Event, mut watch: impl FnMut(&JudgedFrame)) {
        if let Some(file) = &mut self.recording {
            file.line(format_args!("{}", EventRow(event)));
        }
        if let Event::Settings(settings) = event {
            self.comparison.flush();
            self.write_judged(&mut |_| {});
            self.tick_log.restart();
            self.report.iter_mut().for_each(|report| report.restart(settings));
        }
        self.comparison.handle(event);
        if let (&Event::Frame(now), Some(frame)) = (event, self.comparison.last_frame()) {
            self.tick_log.log(self.comparison.settings(), frame);
            if self.flushed_at.is_none_or(|then| now.since(then) >= FLUSH_INTERVAL) {
                self.flushed_at = Some(now);
                self.recording.iter_mut().chain(&mut self.frames).for_each(LineWriter::flush);
            }
        }
        self.write_judged(&mut watch);
    }

    fn write_judged(&mut self, watch: &mut impl FnMut(&JudgedFrame)) {
        while let Some(frame) = self.comparison.next_judged() {
            if let Some(file) = &mut self.frames {
                frames::write(file, &self.comparison.settings().modes, &frame);
            }
            self.report.iter_mut().for_each(|report| report.add(&frame));
            watch(&frame);
        }
    }

    /// The summary of everything so far, the frames still in flight included.
    pub fn conclude(&mut self) -> Summary {
        self.conclude_watching(|_| {})
    }

    /// Also shows `watch` each of the frames still in flight.
    pub fn conclude_watching(&mut self, mut watch: impl FnMut(&JudgedFrame)) -> Summary {
        self.comparison.flush();
        self.write_judged(&mut watch);
        self.comparison.summary()
    }

    pub fn finish(mut self) -> Result<()> {
        let summary = self.conclude();
        self.publish(&summary)
    }

    /// Prints the summary and completes the files. One that fails does not keep the others from being written.
    pub fn publish(self, summary: &Summary) -> Result<()> {
        let text = if self.json { serde_json::to_string(summary)? + "\n" } else { table::render(summary) };
        let files = [self.recording, self.frames].map(|file| file.map_or(Ok(()), LineWriter::finish));
        let report = self.report.map(|report| report.write(summary));
        print(&text)?;
        files.into_iter().chain(report).collect()
    }
}

/// Like `print!`, but a closed pipe is no panic and no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
