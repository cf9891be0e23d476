//! The status: whether to trust the comparison, what the display and the pacer do, and which disturbances are injected.

use std::time::Duration;

use super::history::History;
use super::style::{BAD, BRIGHT, DIM, GOOD, KEY, TEXT, Text, unbroken};
use crate::Pace;
use crate::demo::judge::summary::{DisplaySummary, Evidence, Summary};
use crate::demo::judge::verdict::MAX_MISSED_SHARE;
use crate::demo::milliseconds;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::tour::Stop;

/// A browser decides when frames start.
const CAN_PACE: bool = !cfg!(target_family = "wasm");

/// In the first second, one late frame would swing every verdict.
pub fn has_measured(display: &DisplaySummary) -> bool {
    display.seconds >= 1.0
}

pub fn text(summary: &Summary, history: &History, controls: &Controls) -> Text {
    let Summary { display, pacing, .. } = summary;
    // Here the misses are the point, and the headline has said so.
    let is_judged = has_measured(display) && !matches!(controls.activity, Activity::Tour(Stop::Load));
    let light = is_judged.then(|| validity(display, history.missed_share(), CAN_PACE.then_some(pacing.pace)));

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
    facts.extend(history.mean_gpu_time().map(|busy| ("GPU ", BRIGHT, format!("{:.1} ms", milliseconds(busy)))));
    if pacing.pace != Pace::Off && !CAN_PACE {
        facts.push(("pace ", BRIGHT, format!("{}: a page cannot pace", pacing.pace)));
    } else if pacing.pace != Pace::Off {
        facts.push(("pace ", BRIGHT, format!("{}: {}", pacing.pace, pacing.choice())));
        facts.push(("", BRIGHT, history.pace_status.to_string()));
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
    let [jitter, tick_load, resolution] =
        [disturbances.jitter, disturbances.tick_load, disturbances.clock_resolution].map(milliseconds);
    let load = |name: &str, (least, most): (Duration, Duration)| {
        let [least, most] = [least, most].map(milliseconds);
        let words = if least == most { format!("{name} {most} ms") } else { format!("{name} {least}-{most} ms") };
        (most > 0.0, words)
    };
    let all = [
        (jitter > 0.0, format!("jitter {jitter} ms")),
        load("load", disturbances.load),
        load("GPU load", disturbances.gpu_load),
        (tick_load > 0.0, format!("{tick_load} ms a tick")),
        (controls.flags.run.load_from.is_some(), "a capture's load".into()),
        (resolution > 0.0, format!("{resolution} ms clock")),
        (controls.snap_pixels, "whole pixels".into()),
        (!controls.settings.use_stamps, "stamps hidden".into()),
    ];
    all.into_iter().filter_map(|(injected, words)| injected.then_some(words)).collect()
}

/// `pace` is `None` where there can be no pacing.
fn validity(display: &DisplaySummary, missed_share: Option<f64>, pace: Option<Pace>) -> Result<(), String> {
    let is_paced = pace.is_some_and(|pace| pace != Pace::Off);
    let cure = match pace {
        None => "",
        Some(Pace::Off) => ". Press V to pace",
        Some(_) => ", even paced",
    };
    Err(match missed_share {
        _ if display.evidence == Evidence::None => {
            "No display times here: speed is measured, but judder only your eyes can judge".into()
        }
        _ if !display.steady && !is_paced => {
            format!("No steady refresh (variable refresh, or vsync off): fixed has little to gain{cure}")
        }
        Some(share) if share > MAX_MISSED_SHARE => {
            format!(
                "This machine misses {:.0}% of refreshes unevenly, which makes every lane judder{cure}",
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
        let unsteady = DisplaySummary { steady: false, ..good.clone() };
        let untimed = DisplaySummary { evidence: Evidence::None, ..good.clone() };
        assert_eq!(validity(&good, Some(0.01), Some(Pace::Off)), Ok(()));
        assert_eq!(validity(&unsteady, None, Some(Pace::Steady)), Ok(()));
        for (display, missed_share, pace, start, end) in [
            (&good, Some(0.2), Some(Pace::Off), "This machine misses 20%", "Press V to pace"),
            (&good, Some(0.2), Some(Pace::Steady), "This machine misses 20%", "even paced"),
            (&good, Some(0.2), None, "This machine misses 20%", "every lane judder"),
            (&unsteady, None, Some(Pace::Off), "No steady refresh", "Press V to pace"),
            (&unsteady, None, None, "No steady refresh", "little to gain"),
            (&untimed, None, Some(Pace::Off), "No display times", "your eyes can judge"),
        ] {
            let doubt = validity(display, missed_share, pace).unwrap_err();
            assert!(doubt.starts_with(start) && doubt.ends_with(end), "{doubt}");
        }
    }
}
