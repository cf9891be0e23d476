//! A 100 ms timer polled at 62.5 FPS, on made-up time: `cargo run --example interval --no-default-features`.

use std::time::Duration;

use framestamp::{Interval, Missed, Rate, Timestamp};

fn main() {
    let (start, rate) = (Timestamp::from_nanos(0), Rate::hz(10));
    let mut blink = Interval::new(rate, start, Missed::Skip);
    let mut income = Interval::new(rate, start, Missed::CatchUp);
    let (mut now, mut then) = (start, start);
    let (mut resets, mut blinks, mut coins) = (0, 0, 0);

    println!("   time   due  then = now  Skip  CatchUp");
    for frame in 1..=75 {
        let is_hitch = frame == 40;
        now += Duration::from_millis(if is_hitch { 450 } else { 16 });

        // The usual timer throws its overshoot away, and so fires every 112 ms.
        let reset = now.since(then) >= rate.period();
        if reset {
            then = now;
            resets += 1;
        }
        // Both of these keep to multiples of 100 ms. They differ only after the hitch.
        let (blinked, earned) = (blink.poll(now), income.poll(now));
        blinks += blinked;
        coins += earned;

        if reset || earned > 0 {
            let millis = now.since(start).as_millis();
            let note = if is_hitch { "  after a 450 ms frame" } else { "" };
            println!("{millis:4} ms {:5} {resets:11} {blinks:5} {coins:8}{note}", millis / 100);
        }
    }
}
