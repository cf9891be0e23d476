//! What `replay` found in a game, as text: the faults, then a plot of its frame times.

use std::fmt::Write;

use crate::demo::judge::finding::Answer;

pub const PLOT_WIDTH: usize = 72;
const PLOT_HEIGHT: usize = 4;
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The scale ends at this many times the usual frame, so that a pause does not flatten all else.
const MAX_SCALE: f32 = 8.0;

pub fn render(answer: &Answer, seconds: f64) -> String {
    let mut paragraphs: Vec<String> = answer.faults.iter().map(ToString::to_string).collect();
    if paragraphs.is_empty() {
        paragraphs.push(answer.all_clear.into());
    }
    paragraphs.extend_from_slice(&answer.remarks);
    let parts = answer.parts();
    if !parts.is_empty() {
        paragraphs.push(Answer::PARTS_HEADING.into());
        paragraphs.extend(parts.iter().map(|(name, meaning)| format!("  {name} {meaning}")));
    }
    format!("{}\n\n{}\n{}\n", paragraphs.join("\n"), figures(answer), plot(&answer.peaks_ms, seconds))
}

fn figures(answer: &Answer) -> String {
    let lines = answer.figures().into_iter().map(|(name, figure)| format!("{name:<12}{figure}\n"));
    lines.chain(answer.frame_times.map(|times| format!("{}\n", times.definitions))).collect()
}

fn plot(peaks_ms: &[f32], seconds: f64) -> String {
    let least_ms = peaks_ms.iter().copied().filter(|ms| *ms > 0.0).fold(f32::MAX, f32::min);
    let most_ms = peaks_ms.iter().copied().fold(0.0, f32::max);
    if most_ms == 0.0 {
        return String::new();
    }
    let top_ms = most_ms.max(2.0 * least_ms).min(MAX_SCALE * least_ms);
    let mut text = String::from("Frame times by the wall clock, the longest in each column:\n");
    for row in (0..PLOT_HEIGHT).rev() {
        let bar = |ms: &f32| match (ms / top_ms * PLOT_HEIGHT as f32 - row as f32) * 8.0 {
            _ if row + 1 == PLOT_HEIGHT && *ms > top_ms => '^',
            eighths => BARS[(eighths.round() as usize).min(8)],
        };
        let label_ms = top_ms * (row + 1) as f32 / PLOT_HEIGHT as f32;
        let _ = writeln!(text, "{label_ms:6.1} ms |{}", peaks_ms.iter().map(bar).collect::<String>().trim_end());
    }
    let _ = writeln!(text, "{:11}0 s{:>2$.1} s", "", seconds, PLOT_WIDTH - 5);
    text
}
