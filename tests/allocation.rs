//! The clock, the pacer and the accumulator allocate nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use framestamp::{FixedStep, FrameClock, Interval, Missed, Pace, Pacer, Rate, Stamp, Timestamp};

thread_local! {
    /// Per thread, since the test harness allocates on its own.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system allocator unchanged, and the counter itself does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises about `layout` are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System.alloc` above, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn a_run_through_steady_varying_and_silent_stretches_allocates_nothing() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(1)))), 1);
    let run = || {
        let (mut clock, mut step) = (FrameClock::new(), FixedStep::new(Rate::hz(60)));
        let mut timer = Interval::new(Rate::hz(10), Timestamp::from_nanos(0), Missed::Skip);
        let (mut random, mut nanos) = (fastrand::Rng::with_seed(1), 0);
        for id in 0..8000 {
            let frame = clock.begin_frame(Timestamp::from_nanos(nanos + random.u64(..2_000_000)));
            black_box((step.advance(frame.delta), timer.poll(frame.time), clock.refresh_period()));
            nanos += if id / 1000 % 2 == 0 { 6_944_444 } else { random.u64(7_000_000..18_000_000) };
            let at = Timestamp::from_nanos(nanos);
            let stamps = [Stamp::Shown { frame: id, at }, Stamp::Refresh { at }, Stamp::Discarded { frame: id }];
            stamps.get(id as usize / 2000).into_iter().for_each(|&stamp| clock.observe(stamp));
        }
    };
    assert_eq!(allocations_in(run), 0);
}

#[test]
fn pacing_allocates_nothing() {
    let run = || {
        let mut pacer = Pacer::new(Pace::LowLag);
        let mut now = Timestamp::from_nanos(0);
        for id in 0..500 {
            now += pacer.wait_before_frame(now);
            pacer.begin_frame(now);
            now += std::time::Duration::from_millis(7 + id * 7 % 11);
            now += pacer.wait_before_present(id, now);
            pacer.presented(id, now);
            pacer.observe(Stamp::Shown { frame: id, at: now });
        }
        assert!(pacer.choice().is_some());
    };
    assert_eq!(allocations_in(run), 0);
}

#[test]
fn a_pacer_can_be_moved_a_few_times_on_the_1_mb_stack_of_windows() {
    assert!(size_of::<Pacer>() < 72_000, "{}", size_of::<Pacer>());
}
