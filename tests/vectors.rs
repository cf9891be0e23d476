//! The accumulator and the timer give the results in vectors.txt, as their JavaScript ports must.

use core::time::Duration;

use framestamp::{FixedStep, Interval, Missed, Rate, Timestamp};

/// The cases of one kind: each is its arguments, and its rows as words.
fn cases(kind: &str) -> Vec<(Vec<&'static str>, Vec<Vec<&'static str>>)> {
    let lines: Vec<&str> = include_str!("vectors.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let mut cases = Vec::new();
    for block in lines.split(|line| line.is_empty()) {
        let mut rows = block.iter().map(|line| line.split(' ').collect::<Vec<_>>());
        if let Some(head) = rows.next().filter(|head| head[0] == kind) {
            cases.push((head[1..].to_vec(), rows.collect()));
        }
    }
    assert!(!cases.is_empty(), "no case of {kind}");
    cases
}

fn number(word: &str) -> f64 {
    word.parse().unwrap()
}

fn span(millis: &str) -> Duration {
    Duration::from_nanos((number(millis) * 1e6).round() as u64)
}

fn time(millis: &str) -> Timestamp {
    span(millis).into()
}

#[test]
fn the_accumulator_gives_the_shared_results() {
    for (arguments, rows) in cases("step") {
        let mut step = FixedStep::new(Rate::hz(arguments[0].parse().unwrap()));
        step.set_time_scale(number(arguments[1]));
        for row in rows {
            let ["frame", delta, ticks, blend] = row[..] else { panic!("unknown row {row:?}") };
            let advance = step.advance(span(delta));
            assert_eq!(f64::from(advance.ticks), number(ticks), "{arguments:?} {row:?}");
            assert!((f64::from(advance.blend) - number(blend)).abs() < 1e-6, "{arguments:?} {row:?}: {advance:?}");
        }
    }
}

#[test]
fn the_timer_gives_the_shared_results() {
    for (arguments, rows) in cases("interval") {
        let missed = if arguments[2] == "skip" { Missed::Skip } else { Missed::CatchUp };
        let mut timer = Interval::every(span(arguments[0]), time(arguments[1]), missed);
        for row in rows {
            match row[..] {
                ["poll", now, firings] => {
                    assert_eq!(timer.poll(time(now)).to_string(), firings, "{arguments:?} {row:?}")
                }
                ["reset", now] => timer.reset(time(now)),
                _ => panic!("unknown row {row:?}"),
            }
        }
    }
}
