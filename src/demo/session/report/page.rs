//! The report's text.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::plot::{Plot, Strip};
use super::traces::Traces;
use crate::demo::judge::finding::{Answer, PacingTrial};
use crate::demo::judge::series::{Extremes, Series};
use crate::demo::judge::summary::{Evidence, ModeSummary, Summary};
use crate::demo::judge::verdict;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::demo::session::table;

/// Each entry is shown if the table has the column that it starts with.
const GLOSSARY: [(&str, &str); 8] = [
    ("speed, drift", "Game time over real time, and their difference, stalls apart. Negative drift is slow."),
    ("stalls", "The drift in stalls, which a sound loop does not make up."),
    ("dropped", "Time that the loop gave up after a stall, which is a gap of over 250 ms."),
    ("ticks, due", "The steps of game logic that ran, and those that the elapsed time called for."),
    (
        "mean, rms, max",
        "Animation error: how much further, or less far, a frame moved than its time on screen called for.",
    ),
    ("judders", "Frames whose error is over 10% of the time since the frame before."),
    ("latency", "How old the state that a frame drew was, on average, when it was shown."),
    ("input", "The mean time from a key press to the picture."),
];

pub struct Page<'a> {
    pub summary: &'a Summary,
    pub settings: &'a Settings,
    pub traces: &'a Traces,
    pub notes: &'a [String],
}

impl Render for Page<'_> {
    fn render(&self) -> Markup {
        let [errors, drifts, ticks, intervals] = self.plots();
        let answer = self.summary.faults.as_ref();
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "framestamp report" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { "framestamp report" }
                    @if let Some(subject) = self.notes.first() { p.notes { (subject) } }
                    @if let Some(answer) = answer {
                        (self.answer(answer)) (intervals)
                    } @else {
                        section #verdict { h2 { "Verdict" } (self.verdict()) }
                    }
                    (self.table())
                    @if !errors.strips.is_empty() { (errors) }
                    (drifts) (ticks)
                    @if answer.is_none() { (intervals) }
                    (self.conditions())
                }
            }
            "\n"
        }
    }
}

impl Page<'_> {
    fn answer(&self, answer: &Answer) -> Markup {
        let parts = answer.parts();
        html! {
            section #verdict {
                h2 { "Verdict" }
                @for finding in &answer.faults {
                    h3 { (finding.headline()) }
                    p { (finding.symptom) }
                    p { b { "Cure: " } (finding.cure) }
                }
                @if answer.faults.is_empty() { p { (answer.all_clear) } }
                @for remark in &answer.remarks { p { (remark) } }
                @if let Some(trial) = &answer.pacing {
                    p { (PacingTrial::INTRODUCTION) br; code { (trial.command(&trial.file_name)) } }
                }
                @if !parts.is_empty() {
                    p { (Answer::PARTS_HEADING) }
                    dl { @for (name, meaning) in parts { dt { (name) } dd { (meaning) } } }
                }
            }
            section #figures {
                h2 { "Figures" }
                dl.figures { @for (name, figure) in answer.figures() { dt { (name) } dd { (figure) } } }
                @if let Some(times) = answer.frame_times { p { (times.definitions) } }
            }
        }
    }

    fn verdict(&self) -> Markup {
        html! { @for sentence in verdict::sentences(self.summary) { p { (sentence) } } }
    }

    fn table(&self) -> Markup {
        let Summary { display, modes, deltas, faults, .. } = self.summary;
        let (mut headings, rows) = table::columns(self.summary);
        // The last column, of ticks per frame, stands beside its plot instead.
        headings.pop();
        let has_column =
            |term: &str| headings.iter().any(|heading| heading.split(' ').next() == term.split(',').next());
        html! {
            section #table {
                h2 { @if faults.is_some() { "What other loops would have drawn" } @else { "The loops" } }
                @if let Some(note) = table::which_is_ours(self.summary) { p { (note) } }
                p { "Display: " (table::describe_display(display)) ". " @if let Some(spread) = deltas { (spread) } }
                @if faults.is_some() { (self.verdict()) }
                div.wide { table {
                    thead { tr { th { "mode" } @for heading in &headings { th { (heading) } } } }
                    tbody {
                        @for ((mode, lane), cells) in modes.iter().zip(&rows) {
                            tr {
                                th scope="row" {
                                    (mode) " " small { (mode.rule()) }
                                    @if let Some(complaint) = verdict::complaint(display, *mode, lane) { " " em { (complaint) } }
                                }
                                @for cell in &cells[..headings.len()] { td { (cell) } }
                            }
                        }
                    }
                } }
                dl { @for (term, meaning) in GLOSSARY { @if has_column(term) { dt { (term) } dd { (meaning) } } } }
            }
        }
    }

    fn plots(&self) -> [Plot<'_>; 4] {
        let traces = self.traces;
        let is_known = self.summary.display.evidence != Evidence::None;
        let timeline = if is_known { &traces.by_display } else { &traces.by_wall_clock };
        let plot = |id, title, explanation, (mean, knee), (low, high), strips| {
            let seconds = traces.elapsed.as_secs_f64().max(1e-3);
            Plot { id, title, explanation, mean, knee, at_least: Extremes { low, high }, seconds, strips }
        };
        let either = |known, unknown| if is_known { known } else { unknown };

        let errors = plot(
            "error",
            "Animation error, in ms",
            "A flat line is smooth motion. Above zero a frame moved too far, and below it not far enough. \
             All strips share one scale, which is compressed away from zero so that spikes and ripples both show.",
            (Some("mean size of the error"), 1.0),
            (-2.0, 2.0),
            self.strips(traces.lanes.iter().map(|lane| &lane.errors_ms).filter(|_| is_known), describe_errors),
        );
        let drifts = plot(
            "drift",
            "Drift, in ms",
            "How far game time is ahead of real time, stalls included. A line that sinks is a game that runs slow. \
             The scale is compressed away from zero, so a steady loss looks like a curve.",
            (None, 10.0),
            (-20.0, 20.0),
            self.strips(timeline.drifts.iter().map(|drift| &drift.series_ms), describe_speed),
        );
        let ticks = plot(
            "ticks",
            "Ticks per frame",
            "Uneven counts show as judder, unless the loop draws between ticks.",
            (Some("mean"), 2.0),
            (0.0, 2.0),
            self.strips(traces.lanes.iter().map(|lane| &lane.ticks), describe_ticks),
        );
        let range = timeline.intervals_ms.extremes();
        let caption =
            if range.is_empty() { "no frames".into() } else { format!("{:.2} to {:.2} ms", range.low, range.high) };
        let intervals = plot(
            "intervals",
            either("Time on screen, in ms", "Frame times, in ms"),
            either(
                "The time from each displayed frame to the next, which is the same for every loop. \
                 A spike is a frame that came late.",
                "The time between readings of the wall clock, since no display times are known.",
            ),
            (Some("mean"), 10.0),
            (0.0, 20.0),
            vec![Strip { name: "frames", caption, series: &timeline.intervals_ms }],
        );
        [errors, drifts, ticks, intervals]
    }

    fn strips<'a>(
        &self,
        series: impl Iterator<Item = &'a Series>,
        describe: fn(&ModeSummary) -> String,
    ) -> Vec<Strip<'a>> {
        let lanes = self.summary.modes.iter().zip(series);
        lanes.map(|((mode, lane), series)| Strip { name: mode.name(), caption: describe(lane), series }).collect()
    }

    fn conditions(&self) -> Markup {
        let Settings { tick_rate, phase, use_stamps, disturbances, .. } = self.settings;
        let span = |flag: &str, span| Some(milliseconds(span)).filter(|ms| *ms > 0.0).map(|ms| format!("{flag}{ms}"));
        let flags = [
            Some(format!("--tick-hz {tick_rate}")),
            phase.map(|phase| format!("--phase {phase}")),
            (!use_stamps).then(|| "--stamps estimate".into()),
            span("--jitter ", disturbances.jitter),
            span(&format!("--load {}:", milliseconds(disturbances.load.0)), disturbances.load.1),
            span("--clock-res ", disturbances.clock_resolution),
        ];
        let flags: Vec<String> = flags.into_iter().flatten().collect();
        html! {
            section #conditions {
                h2 { "About this run" }
                ul.notes {
                    @for note in self.notes.iter().skip(1) { li { (note) } }
                    li { "framestamp " (env!("CARGO_PKG_VERSION")) ", with " (flags.join(" ")) }
                }
            }
        }
    }
}

fn describe_errors(lane: &ModeSummary) -> String {
    match lane.judder_share().zip(lane.error_max_ms) {
        Some((share, max_ms)) => {
            format!("{:.1}% of frames judder; the worst is off by {max_ms:.2}\u{a0}ms", 100.0 * share)
        }
        None => "no frame could be judged".into(),
    }
}

fn describe_speed(lane: &ModeSummary) -> String {
    lane.speed_percent.map_or("no frames".into(), |percent| format!("{percent:.2}% speed"))
}

fn describe_ticks(lane: &ModeSummary) -> String {
    const MOST_LISTED: usize = 4;
    let frames: u64 = lane.ticks_per_frame.values().sum();
    let mut commonest: Vec<_> = lane.ticks_per_frame.iter().collect();
    commonest.sort_by_key(|(_, frames)| std::cmp::Reverse(**frames));
    commonest.truncate(MOST_LISTED);
    commonest.sort();
    let share = |(ticks, count): (&u32, &u64)| {
        let (plural, percent) = (if *ticks == 1 { "" } else { "s" }, 100.0 * *count as f64 / frames as f64);
        let share = if percent < 0.01 { "under\u{a0}0.01".into() } else { format!("{percent:.2}") };
        format!("{ticks}\u{a0}tick{plural}:\u{a0}{share}%")
    };
    commonest.into_iter().map(share).collect::<Vec<_>>().join("\n")
}
