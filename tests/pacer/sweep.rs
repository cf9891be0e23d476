//! Random machines, each run with and without pacing on the same frames.

use crate::machines::random_case;

/// What pacing did wrong on each of these machines, if it did.
fn harms(seeds: &[u64]) -> Vec<String> {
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
    assert!(paced < unpaced, "pacing that does nothing does no harm either");
    harms
}

#[test]
fn pacing_does_no_harm_on_the_first_machines() {
    assert!(harms(&Vec::from_iter(0..100)).len() <= 2);
}

#[test]
fn pacing_does_no_harm_on_machines_that_invite_it() {
    let untold_gpu = [260, 346, 598, 736, 748];
    let skipped_sleeps = [150, 1348];
    let bursts_and_stalls = [220, 261, 822, 1907];
    assert!(harms(&[&untold_gpu[..], &skipped_sleeps, &bursts_and_stalls].concat()).is_empty());
}

#[test]
#[ignore = "it takes a minute unless it is optimised"]
fn pacing_does_no_harm_on_nearly_any_machine() {
    assert!(harms(&Vec::from_iter(0..1000)).len() <= 30);
}
