//! The status: whether to trust the comparison, what the display does, and which disturbances are injected.

use super::history::History;
use super::style::{BAD, BRIGHT, DIM, GOOD, KEY, TEXT, Text, unbroken};
use crate::Pace;
use crate::demo::judge::summary::{DisplaySummary, Evidence, Summary};
use crate::demo::judge::verdict::MAX_MISSED_SHARE;
use crate::demo::milliseconds;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::tour::Stop;

/// In the first second, one late frame would swing every verdict.
pub fn has_measured(display: &DisplaySummary) -> bool {
    display.seconds >= 1.0
}

pub fn text(summary: &Summary, history: &History, controls: &Controls) -> Text {
    let Summary { display, pacing, .. } = summary;
    // Here the misses are the point, and the headline has said so.
    let is_judged = has_measured(display) && !matches!(controls.activity, Activity::Tour(Stop::Load));
    let light = is_judged.then(|| validity(display, history.missed_share(), pacing.pace));

    let mut text = Text::new(TEXT - 1.0);
    if controls.paused {
        text = text.badge(KEY, "PAUSED").add(DIM, "   ");
    }
    let rate = match display.hz {
        Some(hz) if display.steady => format!("{hz:.3} Hz"),
        Some(hz) => format!("{hz:.1} FPS"),
        None => "measuring".into(),
    };
    let mut facts = vec![
        ("screen ", BRIGHT, rate),
        ("ticks ", BRIGHT, format!("{} Hz", (display.tick_hz * 1e3).round() / 1e3)),
        ("missed ", BRIGHT, display.counted_misses().map_or("-".into(), |missed| missed.to_string())),
        ("stamps ", BRIGHT, display.source.clone()),
    ];
    if pacing.pace != Pace::Off {
        facts.push(("pace ", BRIGHT, format!("{}: {}", pacing.pace, pacing.choice())));
    }
    facts.extend(disturbances(controls).into_iter().map(|disturbance| ("added ", KEY, disturbance)));
    for (label, colour, value) in facts {
        text = text.add(DIM, &unbroken(label)).add(colour, &unbroken(&value)).add(DIM, "    ");
    }
    match light {
        None => text,
        Some(Ok(())) => text.badge(GOOD, "VALID"),
        Some(Err(doubt)) => text.add(DIM, "\n").badge(BAD, "CAUTION").add(BAD, &format!("  {doubt}")),
    }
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
        (controls.flags.run.load_from.is_some(), "a capture's load".into()),
        (resolution > 0.0, format!("{resolution} ms clock")),
        (controls.snap_pixels, "whole pixels".into()),
        (!controls.settings.use_stamps, "stamps hidden".into()),
    ];
    all.into_iter().filter_map(|(injected, words)| injected.then_some(words)).collect()
}

fn validity(display: &DisplaySummary, missed_share: Option<f64>, pace: Pace) -> Result<(), String> {
    Err(match missed_share {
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
