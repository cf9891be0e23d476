//! The summary as text.

use std::fmt::Write;

use super::answer;
use crate::Pace;
use crate::demo::judge::finding::PacingTrial;
use crate::demo::judge::summary::{DisplaySummary, Evidence, ModeSummary, Summary};
use crate::demo::judge::verdict;
use crate::demo::loops::mode::Mode;

const HEADINGS: [&str; 13] = [
    "speed %",
    "drift ms",
    "stalls ms",
    "dropped ms",
    "ticks",
    "due",
    "judders",
    "mean ms",
    "rms ms",
    "max ms",
    "latency ms",
    "input ms",
    "ticks:frames",
];

/// A lane's figures, under `HEADINGS`.
fn cells(display: &DisplaySummary, lane: &ModeSummary) -> [String; 13] {
    let number = |value: Option<f64>, decimals| value.map_or("-".into(), |value| format!("{value:.decimals$}"));
    // Adding zero turns a rounded -0.0 into 0.0.
    let tenths = |ms: f64| (ms * 10.0).round() / 10.0 + 0.0;
    let histogram: Vec<_> = lane.ticks_per_frame.iter().map(|(ticks, frames)| format!("{ticks}:{frames}")).collect();
    [
        number(lane.speed_percent, 2),
        number(Some(tenths(lane.running_drift_ms)), 1),
        number((display.stalls > 0).then(|| tenths(lane.drift_ms - lane.running_drift_ms)), 1),
        number(Some(lane.dropped_ms), 0),
        lane.ticks.to_string(),
        lane.expected_ticks.to_string(),
        number(lane.judders.map(|judders| judders as f64), 0),
        number(lane.error_mean_ms, 3),
        number(lane.error_rms_ms, 3),
        number(lane.error_max_ms, 2),
        number(lane.latency_ms, 1),
        number(lane.input_lag_ms, 1),
        histogram.join(" "),
    ]
}

/// The headings, and each lane's figures under them. A column in which no lane has a figure is left out.
pub fn columns(summary: &Summary) -> (Vec<String>, Vec<Vec<String>>) {
    let rows: Vec<_> = summary.modes.iter().map(|(_, lane)| cells(&summary.display, lane)).collect();
    let has_figures = |column: &usize| rows.iter().any(|row| row[*column] != "-");
    let kept = |row: &[String; 13]| (0..row.len()).filter(has_figures).map(|column| row[column].clone()).collect();
    (kept(&HEADINGS.map(String::from)), rows.iter().map(kept).collect())
}

pub fn which_is_ours(summary: &Summary) -> Option<&'static str> {
    let has_others = summary.modes.iter().any(|(mode, _)| *mode != Mode::Fixed);
    let has_both = summary.mode(Mode::Fixed).is_some() && has_others;
    has_both.then_some("The mode named fixed is the framestamp library's loop: FrameClock with FixedStep.")
}

pub fn describe_display(display: &DisplaySummary) -> String {
    let rate = match display.hz {
        Some(hz) if display.is_games_rate => format!("a steady {hz:.1} FPS on an unknown display"),
        Some(hz) if display.steady => format!("{hz:.3} Hz"),
        Some(hz) => format!("{hz:.1} FPS, no steady rate"),
        None => "rate unknown".into(),
    };
    let evidence = match display.evidence {
        Evidence::Shown => "shown",
        Evidence::Refresh => "refresh",
        Evidence::None => "none",
    };
    let missed = display.counted_misses().map_or("misses not countable".into(), |missed| format!("{missed} missed"));
    let unknown = match display.unknown_frames {
        unknown if unknown > 0 && display.evidence != Evidence::None => format!(" ({unknown} without a stamp)"),
        _ => String::new(),
    };
    let DisplaySummary { source, frames, seconds, stalls, .. } = display;
    format!(
        "{source}, {rate}, evidence {evidence}: {frames} frames{unknown} in {seconds:.1} s, {missed}, {stalls} stalls"
    )
}

pub fn render(summary: &Summary) -> String {
    let (headings, figures) = columns(summary);
    let mut rows = vec![("mode", headings)];
    rows.extend(summary.modes.iter().map(|(mode, _)| mode.name()).zip(figures));
    let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);

    let mut text =
        summary.faults.as_ref().map(|found| answer::render(found, summary.display.seconds)).unwrap_or_default();
    let _ = writeln!(text, "Display: {}", describe_display(&summary.display));
    if let Some(spread) = summary.deltas {
        let _ = writeln!(text, "{spread}");
    }
    let pacing = &summary.pacing;
    if pacing.pace != Pace::Off {
        let _ = writeln!(
            text,
            "Pacing: {}, {} frames paced; at the end {}",
            pacing.pace,
            pacing.paced_frames,
            pacing.choice()
        );
    }
    text.push('\n');
    if summary.faults.is_some() {
        text.push_str("What other loops would have drawn from the same frames:\n");
    }
    for (name, cells) in &rows {
        let [figures @ .., histogram] = &cells[..] else { continue };
        let figures = figures.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column) + 2));
        let _ = writeln!(text, "{name:<12}{}  {histogram}", figures.collect::<String>());
    }
    if let Some(note) = which_is_ours(summary) {
        let _ = writeln!(text, "{note}");
    }
    let _ = writeln!(text, "\n{}", verdict::sentences(summary).join("\n"));
    for (mode, lane) in &summary.modes {
        if let Some(complaint) = verdict::complaint(&summary.display, *mode, lane) {
            let _ = writeln!(text, "  {mode:<12}  {complaint}");
        }
    }
    if let Some(trial) = summary.faults.as_ref().and_then(|answer| answer.pacing.as_ref()) {
        let _ = writeln!(text, "\n{}\n  {}", PacingTrial::INTRODUCTION, trial.command(&trial.path));
    }
    text
}
