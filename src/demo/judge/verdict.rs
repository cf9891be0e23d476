//! What a summary means, in plain words.

use super::metrics::is_same_rate;
use super::summary::{DisplaySummary, Evidence, ModeSummary, Summary};
use crate::Pace;
use crate::demo::loops::mode::Mode;
use crate::stamps::Source;

/// A game further than this from 100% runs at the wrong speed.
const SPEED_TOLERANCE_PERCENT: f64 = 1.0;
/// Fewer frames say nothing of how uneven frames can be, and so nothing of speed.
const MIN_SPEED_FRAMES: u64 = 16;
/// A lane with more judders than this, beyond what missed refreshes force on any loop, does badly.
pub const JUDDER_TOLERANCE: f64 = 0.02;
/// Above this share of missed refreshes, the machine hides the differences between loops.
pub const MAX_MISSED_SHARE: f64 = 0.05;
/// Errors below this many milliseconds cannot be told apart.
const NEGLIGIBLE_MS: f64 = 0.005;

/// How far from 100% a lane runs, if more than stalls, a part of a tick and its worst frame explain.
pub fn speed_fault(display: &DisplaySummary, lane: &ModeSummary) -> Option<f64> {
    let off_percent = lane.speed_percent? - 100.0;
    let running_seconds = display.seconds - display.stall_seconds;
    let frame_seconds = display.hz?.recip().max(running_seconds / display.frames as f64);
    // Each stretch between stalls can end a tick and a frame out, and the run can end on its worst frame.
    let in_stretches = (display.stalls + 1) as f64 * (display.tick_hz.recip() + frame_seconds);
    let explained_seconds = in_stretches + lane.swing_ms / 1e3;
    let beyond_tolerance = (off_percent.abs() - SPEED_TOLERANCE_PERCENT) / 100.0;
    // Display times move with the latency. Ticks are held against the wall clock, which has to agree.
    let extra_ticks = lane.ticks as f64 - lane.expected_ticks as f64;
    let ticks_agree = display.stalls > 0 || extra_ticks * off_percent.signum() > 1.0;
    let is_proven = display.frames >= MIN_SPEED_FRAMES
        && running_seconds > 0.0
        && beyond_tolerance * running_seconds > explained_seconds
        && ticks_agree;
    is_proven.then_some(off_percent)
}

/// Why a lane does badly, in a few words, or `None` if it does well.
pub fn complaint(display: &DisplaySummary, mode: Mode, lane: &ModeSummary) -> Option<&'static str> {
    // The diagnosis says more of that lane, and knows a pause from drift.
    if mode == Mode::Yours {
        return None;
    }
    if let Some(off_percent) = speed_fault(display, lane) {
        return Some(match mode {
            Mode::Naive => "slow: each tick is a little late, and it never catches up",
            Mode::Compensated => "slow: it ticks once a frame at most, and skips the rest",
            Mode::Locked => "wrong speed: it runs as fast as the frames come",
            _ if off_percent < 0.0 => "slow: it loses time",
            _ => "fast: it gains time",
        });
    }
    let forced = 2 * display.missed;
    if (lane.judders?.saturating_sub(forced) as f64) <= JUDDER_TOLERANCE * lane.judged_frames as f64 {
        return None;
    }
    let ticks_per_refresh = display.tick_hz / display.hz?;
    let ticks_fit = ticks_per_refresh > 0.9 && (ticks_per_refresh - ticks_per_refresh.round()).abs() < 0.01;
    Some(match mode {
        _ if !display.steady => "judders: frame times vary, and no loop can foresee them",
        Mode::Fixed | Mode::Ahead => "judders: frames reach the screen unevenly",
        _ if mode.interpolates() => "judders: it reads the clock at uneven moments",
        _ if !ticks_fit => "judders: ticks do not fit the frames, so it moves in jerks",
        _ => "judders: some frames run no tick, and others two",
    })
}

/// Speed first, then what interpolation gained, then what stamps gained.
pub fn sentences(summary: &Summary) -> Vec<String> {
    let display = &summary.display;
    if display.seconds == 0.0 {
        return vec!["There were too few frames to judge.".into()];
    }
    let mut sentences = Vec::from_iter(summary.blind.as_ref().map(ToString::to_string));
    sentences.push(speeds(summary));
    sentences.extend(other_rate(display));
    sentences.extend(display.setup.no_source.as_ref().map(|why| format!("The system gives no stamps: {why}.")));
    if display.evidence == Evidence::None {
        sentences.push(
            "No display times are known, so the modes cannot be judged for smoothness and no winner is named.".into(),
        );
        return sentences;
    }
    let stepped = [Mode::Accumulator, Mode::FrameStamp].into_iter().find(|&mode| summary.mode(mode).is_some());
    sentences.extend(stepped.and_then(|stepped| gain(summary, "Drawing between ticks", stepped, Mode::Interpolated)));
    let by_display = "Going by the display's time";
    let stamps = gain(summary, by_display, Mode::Interpolated, Mode::Fixed);
    sentences.extend(stamps.or_else(|| gain(summary, by_display, Mode::Accumulator, Mode::FrameStamp)));
    sentences.extend(smoothest(summary));
    if display.judged_on_grid {
        sentences.push("These stamps can wobble, so frames are judged against the steady grid through them.".into());
    }
    let is_paced = summary.pacing.pace != Pace::Off;
    if !display.steady && !is_paced {
        sentences.push(
            "The display kept no steady rate (variable refresh, or vsync off), so there is little to predict.".into(),
        );
    } else if display.missed as f64 > MAX_MISSED_SHARE * (display.frames + display.missed) as f64 {
        let can_pace = !is_paced && display.source != Source::Browser.to_string();
        let cure = if can_pace { "only pacing or faster frames can" } else { "only faster frames can" };
        sentences.push(format!("{} refreshes showed no new frame. No clock can fix that: {cure}.", display.missed));
    }
    sentences
}

fn other_rate(display: &DisplaySummary) -> Option<String> {
    let (claimed, hz) = display.advertised_hz.zip(display.hz)?;
    (display.steady && !is_same_rate(claimed, hz)).then(|| {
        format!(
            "The monitor claims {claimed:.1} Hz, but frames kept to {hz:.1} Hz. \
             With several monitors, a window can be paced at another one's rate."
        )
    })
}

fn speeds(summary: &Summary) -> String {
    let describe = |(mode, lane): &(Mode, ModeSummary)| {
        let off = speed_fault(&summary.display, lane)?;
        Some(format!("{mode} runs {:.1}% {}", off.abs(), if off < 0.0 { "slow" } else { "fast" }))
    };
    let ours = || summary.modes.iter().filter(|(mode, _)| *mode != Mode::Yours);
    let is_in_doubt = |(_, lane): &(Mode, ModeSummary)| {
        let is_off = lane.speed_percent.is_some_and(|percent| (percent - 100.0).abs() > 5.0 * SPEED_TOLERANCE_PERCENT);
        is_off && lane.ticks.abs_diff(lane.expected_ticks) > 1
    };
    let wrong: Vec<_> = ours().filter_map(describe).collect();
    let stalls_apart = if summary.display.stalls > 0 { ", stalls apart" } else { "" };
    match (wrong.len(), summary.modes.len()) {
        (0, _) if ours().any(is_in_doubt) => "The run is too short or too uneven to judge the speeds.".into(),
        (0, _) if summary.mode(Mode::Yours).is_some() => {
            format!("Every other mode runs at the right speed{stalls_apart}.")
        }
        (0, 1) if summary.faults.is_none() => format!("The game runs at the right speed{stalls_apart}."),
        (0, _) => format!("Every mode runs at the right speed{stalls_apart}."),
        _ => format!("Speed comes first: {}.", wrong.join(", ")),
    }
}

/// By the mean error, since one wild frame would decide the rms.
fn gain(summary: &Summary, change: &str, from: Mode, to: Mode) -> Option<String> {
    let (before, after) = (summary.mode(from)?.error_mean_ms?, summary.mode(to)?.error_mean_ms?);
    let verb = match after - before {
        difference if difference.abs() < NEGLIGIBLE_MS.max(0.05 * before) => "gains nothing here: the error goes",
        difference if difference < 0.0 => "cuts the error",
        _ => "raises the error",
    };
    Some(format!("{change} {verb} from {before:.3} ms ({from}) to {after:.3} ms ({to}), on average."))
}

fn smoothest(summary: &Summary) -> Option<String> {
    // `locked` has the right speed only by luck, on this display.
    let usable = summary.modes.iter().filter(|(mode, _)| *mode != Mode::Locked);
    let on_time = usable.filter(|(_, lane)| speed_fault(&summary.display, lane).is_none());
    let errors: Vec<_> = on_time.filter_map(|(mode, lane)| Some((mode.name(), lane.error_mean_ms?))).collect();
    let least = errors.iter().map(|&(_, error)| error).min_by(f64::total_cmp).filter(|_| summary.modes.len() > 1)?;
    let best: Vec<_> =
        errors.iter().filter(|(_, error)| error - least < NEGLIGIBLE_MS).map(|&(name, _)| name).collect();
    Some(format!("Smoothest at the right speed: {}.", best.join(", ")))
}
