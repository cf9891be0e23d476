//! The status lines: what the display does, which disturbances are injected, and whether to trust the comparison.

use super::history::History;
use super::strip;
use super::style::{BAD, BRIGHT, DIM, GOOD, KEY, TEXT, Text};
use crate::demo::judge::summary::{DisplaySummary, Evidence};
use crate::demo::judge::verdict::MAX_MISSED_SHARE;
use crate::demo::milliseconds;
use crate::demo::window::controls::Controls;

pub fn lines(display: &DisplaySummary, history: &History, controls: &Controls) -> [Text; 2] {
    let rate = match display.hz {
        Some(hz) if display.steady => format!("{hz:.3} Hz"),
        Some(hz) => format!("{hz:.1} FPS"),
        None => "measuring".into(),
    };
    let mut facts = Text::new(TEXT).add(BRIGHT, &rate).add(DIM, "    stamps ").add(BRIGHT, &display.source);
    let missed = display.counted_misses().map_or("-".into(), |missed| missed.to_string());
    facts = facts.add(DIM, "    missed ").add(BRIGHT, &missed);
    facts = facts.add(DIM, "    ticks ").add(BRIGHT, &format!("{} Hz", (display.tick_hz * 1e3).round() / 1e3));
    let disturbances = disturbances(controls);
    if !disturbances.is_empty() {
        facts = facts.add(DIM, "    injected ").add(KEY, &disturbances.join(", "));
    }

    let light = Text::new(TEXT).add(KEY, if controls.paused { "PAUSED    " } else { "" });
    let light = match validity(display, history.missed_share()) {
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
        (resolution > 0.0, format!("{resolution} ms clock")),
        (controls.snap_pixels, "whole pixels".into()),
        (!controls.settings.use_stamps, "stamps hidden".into()),
    ];
    all.into_iter().filter_map(|(injected, fault)| injected.then_some(fault)).collect()
}

fn validity(display: &DisplaySummary, missed_share: Option<f64>) -> Result<(), String> {
    Err(match missed_share {
        _ if display.seconds < 1.0 => "Still measuring".into(),
        _ if display.evidence == Evidence::None => {
            "No display times here: speed is measured, but judder only your eyes can judge".into()
        }
        _ if !display.steady => {
            "No steady refresh (variable refresh, or vsync off): fixed has little or nothing to gain".into()
        }
        Some(share) if share > MAX_MISSED_SHARE => {
            format!(
                "Not to be trusted: this machine misses {:.0}% of refreshes, which makes every lane judder",
                share * 100.0
            )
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
        assert_eq!(validity(&good, Some(0.01)), Ok(()));
        assert!(validity(&good, Some(0.2)).unwrap_err().contains("misses 20%"));
        assert!(
            validity(&DisplaySummary { steady: false, ..good.clone() }, None).unwrap_err().contains("variable refresh")
        );
        assert!(
            validity(&DisplaySummary { evidence: Evidence::None, ..good }, None)
                .unwrap_err()
                .contains("No display times")
        );
    }
}
