//! The status lines: what the display does, which disturbances are injected, and whether to trust the comparison.

use super::history::History;
use super::strip;
use super::style::{BAD, BRIGHT, DIM, GOOD, KEY, TEXT, Text};
use crate::Pace;
use crate::demo::judge::summary::{DisplaySummary, Evidence, Summary};
use crate::demo::judge::verdict::MAX_MISSED_SHARE;
use crate::demo::milliseconds;
use crate::demo::window::controls::Controls;

pub fn lines(summary: &Summary, history: &History, controls: &Controls) -> [Text; 2] {
    let Summary { display, pacing, .. } = summary;
    let rate = match display.hz {
        Some(hz) if display.steady => format!("{hz:.3} Hz"),
        Some(hz) => format!("{hz:.1} FPS"),
        None => "measuring".into(),
    };
    let mut facts = Text::new(TEXT).add(BRIGHT, &rate).add(DIM, "    stamps ").add(BRIGHT, &display.source);
    let missed = display.counted_misses().map_or("-".into(), |missed| missed.to_string());
    facts = facts.add(DIM, "    missed ").add(BRIGHT, &missed);
    facts = facts.add(DIM, "    ticks ").add(BRIGHT, &format!("{} Hz", (display.tick_hz * 1e3).round() / 1e3));
    if pacing.pace != Pace::Off {
        facts = facts.add(DIM, "    pace ").add(BRIGHT, &format!("{}: {}", pacing.pace, pacing.choice()));
    }
    let disturbances = disturbances(controls);
    if !disturbances.is_empty() {
        facts = facts.add(DIM, "    injected ").add(KEY, &disturbances.join(", "));
    }

    let light = Text::new(TEXT).add(KEY, if controls.paused { "PAUSED    " } else { "" });
    let light = match validity(display, history.missed_share(), pacing.pace) {
        Ok(()) => {
            let legend = format!(
                "  Plots: error of each frame, to ±{:.1} ms; flat is smooth. Dot below: 0 ticks. Wedge above: 2 or more.",
                strip::scale_ms(display)
            );
            light.badge(GOOD, "VALID").add(DIM, &legend)
        }
        Err(doubt) => light.badge(BAD, "CAUTION").add(BAD, &format!("  {doubt}")),
    };
    [facts, light]
}

fn disturbances(controls: &Controls) -> Vec<String> {
    let disturbances = controls.settings.disturbances;
    let [jitter, least, most, resolution] =
        [disturbances.jitter, disturbances.load.0, disturbances.load.1, disturbances.clock_resolution]
            .map(milliseconds);
    let load = if least == most { format!("load {most} ms") } else { format!("load {least}-{most} ms") };
    let all = [
        (jitter > 0.0, format!("jitter {jitter} ms")),
        (most > 0.0, load),
        (controls.has_workload, "a capture's load".into()),
        (resolution > 0.0, format!("{resolution} ms clock")),
        (controls.snap_pixels, "whole pixels".into()),
        (!controls.settings.use_stamps, "stamps hidden".into()),
    ];
    all.into_iter().filter_map(|(injected, fault)| injected.then_some(fault)).collect()
}

fn validity(display: &DisplaySummary, missed_share: Option<f64>, pace: Pace) -> Result<(), String> {
    Err(match missed_share {
        _ if display.seconds < 1.0 => "Still measuring".into(),
        _ if display.evidence == Evidence::None => {
            "No display times here: speed is measured, but judder only your eyes can judge".into()
        }
        _ if !display.steady && pace == Pace::Off => {
            "No steady refresh (variable refresh, or vsync off): fixed has little to gain. Press V to pace".into()
        }
        Some(share) if share > MAX_MISSED_SHARE => {
            let cure = if pace == Pace::Off { ". Press V to pace" } else { ", even paced" };
            format!("This machine misses {:.0}% of refreshes, which makes every lane judder{cure}", share * 100.0)
        }
        _ => return Ok(()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_names_what_is_wrong() {
        let good = DisplaySummary {
            source: "wayland".into(),
            evidence: Evidence::Shown,
            hz: Some(60.0),
            steady: true,
            frames: 600,
            seconds: 10.0,
            tick_hz: 60.0,
            ..DisplaySummary::default()
        };
        assert_eq!(validity(&good, Some(0.01), Pace::Off), Ok(()));
        assert!(validity(&good, Some(0.2), Pace::Off).unwrap_err().contains("misses 20%"));
        assert!(validity(&good, Some(0.2), Pace::Off).unwrap_err().contains("Press V"));
        assert!(!validity(&good, Some(0.2), Pace::Steady).unwrap_err().contains("Press V"));
        assert!(
            validity(&DisplaySummary { steady: false, ..good.clone() }, None, Pace::Off)
                .unwrap_err()
                .contains("variable refresh")
        );
        assert!(
            validity(&DisplaySummary { evidence: Evidence::None, ..good }, None, Pace::Off)
                .unwrap_err()
                .contains("No display times")
        );
    }
}
