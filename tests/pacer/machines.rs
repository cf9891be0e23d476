//! Random machines, games and troubles, each from a seed.

use std::time::Duration;

use fastrand::Rng;
use framestamp::Pace;
use framestamp::demo::sources::sim::{Advertised, Blocking, Presentation, StampKind, TroubleKind};

use crate::rig::{Case, hz, more_work, ms};

const RATES: [f64; 12] = [59.94, 60.0, 60.0, 60.05, 75.0, 90.0, 119.88, 120.0, 144.0, 144.0, 165.0, 240.0];

pub fn random_case(seed: u64) -> Case {
    let mut dice = Dice(Rng::with_seed(seed));
    let pace = dice.pick([Pace::Steady, Pace::Steady, Pace::LowLag]);
    let mut case = Case::new(pace, dice.pick(RATES)).with(|machine| machine.seed = seed);
    add_display(&mut case, &mut dice);
    add_swap_chain(&mut case, &mut dice);
    add_stamps(&mut case, &mut dice);
    case = add_work(case, &mut dice);
    if dice.chance(0.15) {
        case = case.cap(dice.pick([30.0, 60.0, 60.0, 120.0, 141.0]));
    }
    (0..dice.pick([0, 1, 1, 2])).fold(case, |case, _| add_trouble(case, &mut dice))
}

struct Dice(Rng);

impl Dice {
    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.0.choice(choices).unwrap()
    }

    fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.0.f64()
    }

    /// Zero, but in this `share` of cases up to `most`.
    fn sometimes(&mut self, share: f64, most: f64) -> Duration {
        if self.chance(share) { ms(self.between(0.0, most)) } else { Duration::ZERO }
    }
}

fn period(case: &Case) -> f64 {
    1e3 / case.machine.rate.as_hz()
}

fn add_display(case: &mut Case, dice: &mut Dice) {
    let period = period(case);
    let machine = &mut case.machine;
    if dice.chance(0.2) {
        machine.vrr = Some((hz(dice.pick([30.0, 40.0, 48.0])), machine.rate));
    } else {
        machine.deadline = dice.sometimes(0.4, (0.9 * period).min(4.0));
        machine.queue = dice.pick([0, 0, 0, 1, 2]);
        if dice.chance(0.12) {
            machine.switch = Some((ms(dice.between(3e3, 12e3)), hz(dice.pick(RATES))));
        }
    }
    let whole = hz(machine.rate.as_hz().floor());
    let stale = Advertised::Claim(Some(machine.rate));
    let truth = Advertised::TrueRate;
    machine.advertised =
        dice.pick([truth, truth, truth, stale, Advertised::Claim(Some(whole)), Advertised::Claim(None)]);
}

fn add_swap_chain(case: &mut Case, dice: &mut Dice) {
    use Blocking::{Acquire, Callback, MidFrame, Software, Swap};
    let machine = &mut case.machine;
    machine.blocking = dice.pick([Callback, Callback, Acquire, Acquire, Acquire, MidFrame, Swap, Swap, Software]);
    machine.depth = match machine.blocking {
        Callback | Software => 1,
        Swap => dice.pick([1, 2]),
        Acquire | MidFrame => dice.pick([1, 2, 2, 3]),
    };
    if machine.blocking == MidFrame && dice.chance(0.7) {
        machine.render_thread = Some(ms(dice.between(0.3, 3.0)));
    }
    if dice.chance(0.04) {
        machine.presentation = Presentation::Mailbox;
    }
    machine.oversleep = ms(dice.pick([0.05, 0.1, 0.3, 1.0]));
    case.settings.disturbances.jitter = dice.sometimes(0.5, 1.0);
}

fn add_stamps(case: &mut Case, dice: &mut Dice) {
    use StampKind::{LastRefresh, None, Refresh, Shown};
    let machine = &mut case.machine;
    machine.stamps = dice.pick([Shown, Shown, Shown, Refresh, LastRefresh, None]);
    machine.stamp_noise = dice.sometimes(0.3, 0.3);
    machine.stamp_resolution = ms(f64::from(dice.chance(0.08)));
    machine.stamp_delay = dice.sometimes(0.4, 20.0);
    machine.tells_gpu_time = dice.chance(0.5);
    machine.tells_tick_time = dice.chance(0.5);
    machine.tells_variable_refresh = dice.chance(0.25);
}

/// From a tenth of a refresh to three, on the CPU, the GPU or both.
fn add_work(mut case: Case, dice: &mut Dice) -> Case {
    let period = period(&case);
    let cost = period * dice.pick([0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.5, 2.0, 3.0]) * dice.between(0.85, 1.15);
    let spread = dice.pick([0.0, 0.03, 0.1, 0.2, 0.4]);
    let (cpu, gpu) = dice.pick([(1.0, 0.0), (1.0, 0.2), (0.3, 1.0), (0.3, 1.0), (0.7, 0.7)]);
    case = case.cpu(cpu * cost * (1.0 - spread), cpu * cost * (1.0 + spread));
    case = case.gpu(gpu * cost * (1.0 - spread), gpu * cost * (1.0 + spread));
    if dice.chance(0.25) {
        case = case.tick(dice.between(0.5, 9.0).min(cost));
    }
    if dice.chance(0.25) {
        let (share, most) = (dice.pick([0.002, 0.01, 0.03]), dice.pick([0.5, 1.0, 4.0]) * period);
        case.machine.workload = Vec::from_iter((0..5000).map(|_| dice.sometimes(share, most))).into();
    }
    case
}

fn add_trouble(case: Case, dice: &mut Dice) -> Case {
    let burst = period(&case) * dice.between(0.3, 2.0);
    let loading = dice.between(40.0, 400.0);
    let kind = dice.pick([
        TroubleKind::Stall,
        TroubleKind::Hidden,
        TroubleKind::SkippedSleeps,
        more_work(burst, 0.0),
        more_work(0.0, burst),
        more_work(loading, 0.0),
    ]);
    case.trouble(dice.between(0.0, 12.0), dice.between(0.2, 3.0), kind)
}
