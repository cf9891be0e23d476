//! Tells a game that runs at the wrong speed from one that was paused or slowed on purpose.

use super::step::{Step, quantile};
use super::stretch::Stretch;
use crate::demo::judge::finding::{Fault, Finding};

/// A loop that takes 59.94 Hz for 60 is off by 0.1%, and nobody can tell.
const MAX_SPEED_ERROR: f64 = 0.005;
/// Nobody slows a game on purpose by less than this share.
const MIN_SCALING: f64 = 0.08;
/// A game has shown that it can keep time once it has for this long.
const MIN_PROOF_MS: f64 = 900.0;
/// Game time is paused if it stands still for this many frames, and this many times as long as it usually moves by.
const MIN_PAUSE_FRAMES: usize = 4;
const MIN_PAUSE_MOVES: f64 = 3.0;

pub struct Speed {
    /// The stretches in which the game was meant to keep time.
    pub running: Vec<Stretch>,
    pub drift: Option<Finding>,
    /// On pauses and slow motion, each with its time.
    pub remarks: Vec<(f64, String)>,
}

/// Which of `steps` belong to a pause.
pub fn mark_pauses(steps: &[Step]) -> Vec<bool> {
    let stands_still = |step: &Step| step.animation_ms == 0.0;
    let usual_ms = quantile(steps.iter().filter(|step| !stands_still(step)).map(|step| step.animation_ms), 0.5);
    let is_pause = |run: &[Step]| {
        let is_long =
            usual_ms.is_nan() || run.iter().map(|step| step.display_ms).sum::<f64>() > MIN_PAUSE_MOVES * usual_ms;
        stands_still(&run[0]) && run.len() >= MIN_PAUSE_FRAMES && is_long
    };
    steps.chunk_by(|a, b| stands_still(a) == stands_still(b)).flat_map(|run| vec![is_pause(run); run.len()]).collect()
}

pub fn judge(stretches: &[Stretch]) -> Speed {
    let tick_ms = stretches.iter().sum::<Stretch>().tick_ms().unwrap_or(0.0);
    let is_off =
        |stretch: &Stretch| stretch.drift_ms().abs() > MIN_SCALING * stretch.display_ms + slack_ms(stretch, tick_ms);
    // A loop that follows the frame rate also slows down, but only while its frames are late.
    let is_scaled = |stretch: &Stretch| {
        is_off(stretch) && (stretch.symptoms.late + stretch.symptoms.uneven / 4) * 4 < stretch.steps
    };

    let mut speed = set_aside(stretches, is_scaled);
    let keeps_time = speed.running.iter().sum::<Stretch>().display_ms > MIN_PROOF_MS && speed.drift.is_none();
    if !keeps_time {
        speed = Speed { running: stretches.to_vec(), drift: drift(stretches), remarks: Vec::new() };
    }
    for run in stretches.chunk_by(|a, b| a.pause.is_some() && b.pause.is_some()) {
        let seconds = run.iter().filter_map(|stretch| stretch.pause).map(|(_, ms)| ms / 1e3).sum::<f64>();
        speed.remarks.extend(run[0].pause.map(|(at_s, _)| (at_s, format!("a pause of {seconds:.1} s"))));
    }
    speed
}

/// Judges all but the stretches that are `on_purpose` and their neighbours, in which the change began and ended.
fn set_aside(stretches: &[Stretch], on_purpose: impl Fn(&Stretch) -> bool) -> Speed {
    let is_aside = |at: usize| stretches[at.saturating_sub(1)..stretches.len().min(at + 2)].iter().any(&on_purpose);
    let marked: Vec<(bool, &Stretch)> = (0..stretches.len()).map(|at| (is_aside(at), &stretches[at])).collect();
    let mut running = Vec::new();
    let mut remarks = Vec::new();
    for run in marked.chunk_by(|a, b| a.0 == b.0) {
        let is_aside = run[0].0;
        let run: Vec<Stretch> = run.iter().map(|(_, stretch)| **stretch).collect();
        if is_aside {
            remarks.extend(remark(&run, &on_purpose));
        } else {
            running.push(Stretch { breaks: run[0].breaks + 1, ..run[0] });
            running.extend(&run[1..]);
        }
    }
    Speed { drift: drift(&running), running, remarks }
}

fn remark(run: &[Stretch], on_purpose: impl Fn(&Stretch) -> bool) -> Option<(f64, String)> {
    let at_s = run.iter().find(|stretch| on_purpose(stretch))?.at_s;
    let seconds = run.iter().sum::<Stretch>().drift_ms() / 1e3;
    let remark = match seconds < 0.0 {
        true => format!("slow motion, which holds it back {:.1} s", -seconds),
        false => format!("fast motion, which gains it {seconds:.1} s"),
    };
    Some((at_s, remark))
}

/// A sound loop is behind or ahead by up to a tick and a frame wherever counting starts or stops.
fn slack_ms(stretch: &Stretch, tick_ms: f64) -> f64 {
    (tick_ms + stretch.display_ms / f64::from(stretch.steps)) * f64::from(stretch.breaks + 1).sqrt()
}

fn drift(running: &[Stretch]) -> Option<Finding> {
    let total: Stretch = running.iter().sum();
    let drift_ms = total.drift_ms();
    let allowed_ms = slack_ms(&total, total.tick_ms().unwrap_or(0.0)).max(MAX_SPEED_ERROR * total.display_ms);
    (drift_ms.abs() > allowed_ms && total.display_ms > 0.0).then(|| {
        let speed = 100.0 * total.animation_ms / total.display_ms;
        let verb = if drift_ms < 0.0 { "loses" } else { "gains" };
        let seconds = total.display_ms / 1e3;
        let symptom = format!("It runs at {speed:.1}% speed: it {verb} {:.0} ms in {seconds:.1} s.", drift_ms.abs());
        Finding::new(Fault::Drift, running[0].at_s, symptom)
    })
}
