//! `--report`: one HTML file with the verdict, the table and the plots, that needs nothing else.

mod page;
mod plot;
mod traces;

use anyhow::Result;
use maud::Render;

use super::file::Destination;
use crate::demo::judge::metrics::JudgedFrame;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::settings::Settings;
use page::Page;
use traces::Traces;

pub struct Report {
    destination: Destination,
    settings: Settings,
    traces: Traces,
    /// The first says what was run, and the rest what the reader should know about it.
    notes: Vec<String>,
}

impl Report {
    pub fn new(destination: Destination) -> Self {
        let settings = Settings::default();
        Self { destination, traces: Traces::new(settings.modes.len()), settings, notes: Vec::new() }
    }

    /// Like the summary, the report covers the frames since the last change of settings.
    pub fn restart(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.traces = Traces::new(settings.modes.len());
    }

    pub fn add(&mut self, frame: &JudgedFrame) {
        self.traces.add(frame);
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn write(mut self, summary: &Summary) -> Result<()> {
        let page = Page { summary, settings: &self.settings, traces: &self.traces, notes: &self.notes };
        self.destination.write_all(page.render().into_string().as_bytes())
    }
}
