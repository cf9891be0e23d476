//! Puts the rates of a run into words.

use super::periods::{Period, Periods};
use super::rhythm::{Rhythm, TIMER_MS, burst_ms};
use crate::demo::judge::finding::{Fault, Finding};

const MAX_LISTED: usize = 6;
/// Motion is plainly jerky below this many frames a second.
pub const SLOW_FPS: f64 = 23.0;

pub fn no_vsync(periods: &Periods, has_display_times: bool) -> Option<Finding> {
    if let Some(free) = periods.all.iter().find(|period| periods.runs_free(period) && period.steps >= 16) {
        let pace = describe_fps(free);
        let Period { from_s, frames, .. } = *free;
        let held = periods.all.iter().filter(|period| !periods.runs_free(period) && period.grid.is_some());
        let symptom = match held.max_by_key(|period| (period.from_s < from_s, period.steps)) {
            Some(held) => {
                let order = if held.from_s < from_s { "Before" } else { "After" };
                format!(
                    "From {from_s:.1} s, {frames} frames come at {pace}. {order} that they keep to {}. Vsync can stop \
                     when a window is hidden or moved, or the display sleeps.",
                    describe_rate(held)
                )
            }
            None => format!(
                "From {from_s:.1} s, {frames} frames come at {pace}, which is faster than displays refresh. If it draws \
                 fewer than that, these are the times of its work, or are in another unit."
            ),
        };
        return Some(Finding::new(Fault::NoVsync, from_s, symptom));
    }
    // A cap below the display's rate, with tearing allowed, is how variable refresh is meant to be used.
    let tears = |period: &Period| 2 * period.torn > period.steps && !period.is_metered && period.display_hz().is_none();
    let first = periods.all.iter().find(|period| tears(period) && period.ms > 1e3 && has_display_times)?;
    let symptom = format!(
        "From {:.1} s it presents with a sync interval of 0 and tearing allowed, and its frames reach the screen as \
         they come. A fixed display tears them. One with variable refresh does not, within its range: see \
         whether the rate in the monitor's own menu follows the game's.",
        first.from_s
    );
    Some(Finding::new(Fault::NoVsync, first.from_s, symptom))
}

fn describe_rate(period: &Period) -> String {
    period.display_hz().map_or_else(|| describe_fps(period), |hz| format!("{hz:.1} Hz"))
}

fn describe_fps(period: &Period) -> String {
    period.fps().filter(|fps| *fps < 1e4).map_or("over 10,000 FPS".into(), |fps| format!("{fps:.1} FPS"))
}

/// `moves_by_readings` is false where the file shows that it does not, or cannot show it.
pub fn of_rhythm(periods: &Periods, moves_by_readings: bool) -> Option<Finding> {
    let period = periods.all.iter().filter(|period| period.rhythm.is_some()).max_by_key(|period| period.steps)?;
    let steps =
        format!("Its frame times are whole steps of {TIMER_MS} ms, which is Windows' timer and no display's rate.");
    let finding = |fault, symptom| Finding::new(fault, period.from_s, symptom);
    match period.rhythm? {
        Rhythm::TimerSleep => Some(finding(
            Fault::FrameCap,
            format!(
                "{steps} Either a sleep ends on that timer, or the clock is read from it, as GetTickCount is. Log \
                 QueryPerformanceCounter: if the steps stay, it is the sleep."
            ),
        )),
        Rhythm::TimerClock => moves_by_readings.then(|| {
            let symptom = format!("{steps} The clock is read from it, as GetTickCount is. Read QueryPerformanceCounter.");
            finding(Fault::ClockNoise, symptom)
        }),
        Rhythm::Bursts { size, long_ms, short_ms } => moves_by_readings.then(|| {
            let name = if size == 2 { "pairs".into() } else { format!("bursts of {size}") };
            let symptom = format!(
                "Its frames come in {name}, {:.0} {name} a second: one takes {long_ms:.1} ms, and the next {short_ms:.1}. \
                 Either the driver lets several through at a time, and a game that moves by these deltas judders, or \
                 each frame is logged more than once. Log a frame counter beside them to tell which.",
                1e3 / burst_ms(size, long_ms, short_ms)
            );
            finding(Fault::ClockNoise, symptom)
        }),
    }
}

pub fn describe_changes(periods: &Periods) -> Option<String> {
    let held: Vec<&Period> = periods.all.iter().filter(|period| !periods.runs_free(period)).collect();
    let describe = |period: &&Period| format!("{} for {:.1} s", describe_rate(period), period.to_s - period.from_s);
    let mut listed: Vec<String> = held.iter().take(MAX_LISTED).map(describe).collect();
    if held.len() > MAX_LISTED {
        listed.push(format!("{} more", held.len() - MAX_LISTED));
    }
    let rates: Vec<f64> = held.iter().filter_map(|period| period.display_hz()).collect();
    let changes_display = rates.windows(2).any(|pair| (pair[0] / pair[1] - 1.0).abs() > 0.01);
    let causes = match changes_display {
        true => {
            " Either the display changed, as with another monitor or power saving, or the game fell to a share of \
             its rate. Log the display's rate, or the time of the work, to tell which."
        }
        false => "",
    };
    let has_changed = changes_display
        || !rates.is_empty() && rates.len() < held.len()
        || held.windows(2).any(|pair| pair[0].is_held_apart_from(pair[1]));
    has_changed.then(|| format!("Its rate changes: {}.{causes}", listed.join(", then ")))
}

pub fn describe_own_rate(fps: f64) -> String {
    match fps < SLOW_FPS {
        true => format!(
            "It keeps a steady {fps:.1} FPS, which is slow, and the display is unknown. A cap, power saving, steady work \
             or a log of only some frames would all do that. Time the work in each frame to tell which."
        ),
        false => format!(
            "It keeps a steady {fps:.1} FPS, and the display is unknown. A cap at that rate judders unless it is a whole \
             share of the display's rate, or the refresh is variable."
        ),
    }
}
