//! The report's text.

use std::fmt::{self, Formatter};

use super::html::Escaped;
use super::plot::{Plot, Strip};
use super::traces::Traces;
use crate::demo::judge::series::{Extremes, Series};
use crate::demo::judge::summary::{Evidence, ModeSummary, Summary};
use crate::demo::judge::verdict;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::demo::session::table;

const GLOSSARY: [(&str, &str); 6] = [
    ("speed, drift", "Game time over real time, and their difference. Negative drift is slow."),
    ("dropped", "Time that the loop gave up after a stall, which is a gap of over 250 ms."),
    ("ticks, due", "The steps of game logic that ran, and those that the elapsed time called for."),
    (
        "mean, rms, max",
        "Animation error: how much further, or less far, a frame moved than its time on screen called for.",
    ),
    ("judders", "Frames whose error is over 10% of the time since the frame before."),
    ("latency", "How old the state that a frame drew was, on average, when it was shown."),
];

pub struct Page<'a> {
    pub summary: &'a Summary,
    pub settings: &'a Settings,
    pub traces: &'a Traces,
    pub notes: &'a [String],
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>framestamp report</title>\n<style>\n{}</style></head>\n<body><h1>framestamp report</h1>",
            include_str!("style.css")
        )?;
        if let Some(subject) = self.notes.first() {
            writeln!(f, "<p class=\"notes\">{}</p>", Escaped(subject))?;
        }
        self.write_verdict(f)?;
        self.write_table(f)?;
        self.plots().iter().try_for_each(|plot| plot.fmt(f))?;
        self.write_conditions(f)?;
        f.write_str("</body></html>\n")
    }
}

impl Page<'_> {
    fn write_verdict(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("<section id=\"verdict\"><h2>Verdict</h2>\n")?;
        let faults = self.summary.faults.iter().flat_map(|answer| &answer.faults).map(ToString::to_string);
        for sentence in faults.chain(verdict::sentences(self.summary)) {
            writeln!(f, "<p>{}</p>", Escaped(&sentence))?;
        }
        f.write_str("</section>\n")
    }

    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Summary { display, modes, .. } = self.summary;
        writeln!(f, "<section id=\"table\"><h2>The loops</h2>")?;
        writeln!(f, "<p>Display: {}.</p>", Escaped(&table::describe_display(display)))?;
        // The last column, of ticks per frame, stands beside its plot instead.
        let (mut headings, rows) = table::columns(self.summary);
        headings.pop();
        f.write_str("<div class=\"wide\"><table><thead><tr><th>mode</th>")?;
        headings.iter().try_for_each(|heading| write!(f, "<th>{heading}</th>"))?;
        f.write_str("</tr></thead><tbody>\n")?;
        for ((mode, lane), cells) in modes.iter().zip(rows) {
            write!(f, "<tr><th scope=\"row\">{mode} <small>{}</small>", Escaped(mode.rule()))?;
            if let Some(complaint) = verdict::complaint(display, *mode, lane) {
                write!(f, " <em>{}</em>", Escaped(complaint))?;
            }
            f.write_str("</th>")?;
            cells[..headings.len()].iter().try_for_each(|cell| write!(f, "<td>{cell}</td>"))?;
            f.write_str("</tr>\n")?;
        }
        f.write_str("</tbody></table></div>\n<dl>")?;
        GLOSSARY.iter().try_for_each(|(term, meaning)| write!(f, "<dt>{term}</dt><dd>{meaning}</dd>"))?;
        f.write_str("</dl></section>\n")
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
            either(
                "A flat line is smooth motion. Above zero a frame moved too far, and below it not far enough. \
                 All strips share one scale, which is compressed away from zero so that spikes and ripples both show.",
                "Errors cannot be plotted, since no display times are known.",
            ),
            (Some("mean size of the error"), 1.0),
            (-2.0, 2.0),
            self.strips(traces.lanes.iter().map(|lane| &lane.errors_ms).filter(|_| is_known), describe_errors),
        );
        let drifts = plot(
            "drift",
            "Drift, in ms",
            "How far game time is ahead of real time. A line that sinks is a game that runs slow. \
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
            either("Display intervals, in ms", "Frame intervals, in ms"),
            either(
                "The time from each displayed frame to the next, which is the same for every loop. \
                 A spike is a frame that came late.",
                "The time between readings of the wall clock, since the display intervals are not known.",
            ),
            (Some("mean"), 10.0),
            (0.0, 20.0),
            vec![Strip { name: "all loops", caption, series: &timeline.intervals_ms }],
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

    fn write_conditions(&self, f: &mut Formatter<'_>) -> fmt::Result {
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
        f.write_str("<section id=\"conditions\"><h2>About this run</h2><ul class=\"notes\">\n")?;
        self.notes.iter().skip(1).try_for_each(|note| writeln!(f, "<li>{}</li>", Escaped(note)))?;
        writeln!(f, "<li>framestamp {}, with {}</li></ul></section>", env!("CARGO_PKG_VERSION"), flags.join(" "))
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
