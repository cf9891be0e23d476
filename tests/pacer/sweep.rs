//! Random machines, each run with and without pacing on the same frames.

use crate::machines::random_case;

struct Sweep {
    /// What pacing did wrong on each machine where it did.
    harms: Vec<String>,
    /// Pacing that does nothing does no harm either.
    judders_left: f64,
}

fn sweep(seeds: &[u64]) -> Sweep {
    let mut harms = Vec::new();
    let mut judders = [0, 0];
    for &seed in seeds {
        let case = random_case(seed);
        let paced = case.run();
        let unpaced = case.clone().unpaced().run();
        judders[0] += paced.judders();
        judders[1] += unpaced.judders();
        let frames = unpaced.frames.len() as f64;
        let adds_judders = paced.judders() as f64 > unpaced.judders() as f64 + 0.01 * frames;
        let was_even = unpaced.judder_share() <= 0.01 && case.settings.pacing.max_fps.is_none();
        if adds_judders || was_even && (paced.frames.len() as f64) < 0.95 * frames {
            harms.push(format!("seed {seed}: {paced}; unpaced {unpaced}"));
        }
    }
    let [paced, unpaced] = judders;
    println!("{}\n{} of {}; {paced} judders, and {unpaced} unpaced", harms.join("\n"), harms.len(), seeds.len());
    Sweep { harms, judders_left: paced as f64 / unpaced as f64 }
}

#[test]
fn pacing_does_no_harm_on_the_first_machines() {
    let Sweep { harms, judders_left } = sweep(&Vec::from_iter(0..100));
    assert!(harms.len() <= 2 && judders_left < 0.75);
}

#[test]
fn pacing_does_no_harm_on_machines_that_invite_it() {
    let untold_gpu = [260, 346, 598, 736, 748];
    let skipped_sleeps = [150, 1348];
    let bursts_and_stalls = [220, 261, 822, 1907];
    let variable_refresh = [14000, 17407];
    let late_starts = [10832, 16628];
    let seeds = [&untold_gpu[..], &skipped_sleeps, &bursts_and_stalls, &variable_refresh, &late_starts].concat();
    assert!(sweep(&seeds).harms.is_empty());
}

#[test]
#[ignore = "it takes a minute unless it is optimised"]
fn pacing_does_no_harm_on_nearly_any_machine() {
    let Sweep { harms, judders_left } = sweep(&Vec::from_iter(0..1000));
    assert!(harms.len() <= 30 && judders_left < 0.5);
}
