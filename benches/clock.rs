//! The cost of one frame of the clock and of the pacer, beside that of reading the system's clock.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use framestamp::{FixedStep, FrameClock, Pace, Pacer, Rate, Stamp, Timestamp};

fn clock(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frame");
    group.bench_function("reference: Instant::now", |bencher| bencher.iter(Instant::now));
    let (steady, variable) = (6_944_444..=6_944_444, 7_000_000..=18_000_000);
    // Variable refresh is the worst case: the search for a grid never ends.
    for (name, stamped, interval) in
        [("stamps", true, &steady), ("estimator", false, &steady), ("variable refresh", true, &variable)]
    {
        let (mut clock, mut step) = (FrameClock::new(), FixedStep::new(Rate::hz(60)));
        let (mut random, mut refresh) = (fastrand::Rng::with_seed(1), 0);
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let frame = clock.begin_frame(Timestamp::from_nanos(refresh + random.u64(..2_000_000)));
                refresh += random.u64(interval.clone());
                if stamped {
                    clock.observe(Stamp::Shown { frame: frame.id, at: Timestamp::from_nanos(refresh) });
                }
                black_box(step.advance(frame.delta))
            });
        });
    }
}

/// Every call of a paced frame, the clock's share included. Costs are in hundredths of a refresh.
fn pacer(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("paced frame");
    let cases = [
        ("low-lag", Pace::LowLag, 10..20, false),
        ("load", Pace::Steady, 80..150, false),
        ("variable", Pace::Steady, 110..400, true),
    ];
    for hz in [60, 144, 360, 1000] {
        for (name, pace, costs, is_variable) in cases.clone() {
            let period = Rate::hz(hz).period().as_nanos() as u64;
            let mut pacer = Pacer::new(pace);
            pacer.set_advertised_rate(Some(Rate::hz(hz)));
            let mut random = fastrand::Rng::with_seed(1);
            let mut now = Timestamp::from_nanos(period);
            let mut shown = now;
            group.bench_function(format!("{name} at {hz} Hz"), |bencher| {
                bencher.iter(|| {
                    now += pacer.wait_before_frame(now);
                    let frame = pacer.begin_frame(now).id;
                    now += Duration::from_nanos(period * random.u64(costs.clone()) / 100);
                    now += pacer.wait_before_present(frame, now);
                    now = now.max(shown);
                    pacer.presented(frame, now);
                    pacer.gpu_time(frame, Duration::ZERO);
                    pacer.observe(Stamp::Shown { frame: frame.wrapping_sub(1), at: shown });
                    shown =
                        if is_variable { now } else { Timestamp::from_nanos((now.as_nanos() / period + 1) * period) };
                    if !pacer.runs_ahead() {
                        now = shown;
                    }
                });
                assert!(pacer.clock().stats().frames < 100 || pacer.choice().is_some(), "it must be pacing");
            });
        }
    }
}

criterion_group!(benches, clock, pacer);
criterion_main!(benches);
