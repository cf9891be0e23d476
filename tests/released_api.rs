//! A program that uses every public item of the first release. It must keep compiling and passing: never edit it.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use framestamp::{
    Advance, Basis, FixedStep, Frame, FrameClock, Interval, Missed, ParseRateError, Rate, Stamp, Timestamp,
};

const START: Timestamp = Timestamp::from_nanos(1_000_000_000);
const RATE: Rate = Rate::hz(50);

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[test]
fn the_types_keep_their_traits() {
    fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn value<T: Copy + Eq + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn key<T: Hash + Ord + Default>() -> T {
        T::default()
    }
    plain::<(FrameClock, FixedStep, Interval, Advance)>();
    value::<(Frame, Basis, Stamp, Missed, Rate, Timestamp, ParseRateError)>();
    assert_eq!(key::<Timestamp>().as_nanos(), 0);
    assert_eq!(HashSet::from([RATE, Rate::hz(50)]).len(), 1);
    assert_eq!(Basis::default(), Basis::WallClock);
}

#[test]
fn instants_and_rates() {
    const NANOS: u64 = START.as_nanos();
    const SPAN: Duration = START.since(Timestamp::from_nanos(0));
    const NTSC: Option<Rate> = Rate::new(60_000, 1001);
    const PERIOD: Duration = RATE.period();
    const HZ: f64 = RATE.as_hz();
    assert_eq!((NANOS, SPAN, PERIOD, HZ), (1_000_000_000, ms(1000), ms(20), 50.0));
    // The type of what is added is inferred.
    assert_eq!(START + Default::default(), START);
    assert_eq!((START + ms(5)).since(START), ms(5));
    assert_eq!(NTSC.unwrap().to_string(), "60000/1001");
    assert_eq!("50".parse(), Ok(RATE));
    let error: ParseRateError = "0".parse::<Rate>().unwrap_err();
    let error: Box<dyn Error + Send + Sync> = error.into();
    assert!(error.to_string().contains("rate"));
}

#[test]
fn the_accumulator() {
    const STEP: FixedStep = FixedStep::new(RATE);
    let mut step = STEP.with_phase(0.25_f64);
    let advance: Advance = step.advance(ms(300));
    let copy = advance;
    assert_eq!(copy, advance);
    let Advance { ticks, blend, dropped, .. } = advance;
    assert_eq!((ticks, blend, dropped), (12_u32, 0.75_f32, ms(50)));

    let () = step.set_rate(Rate::hz(100));
    let () = step.set_time_scale(0.5_f64);
    assert_eq!(step.advance(ms(30)).ticks, 2);
}

#[test]
fn the_timer() {
    const TIMERS: [Interval; 2] =
        [Interval::new(RATE, START, Missed::Skip), Interval::new(RATE, START, Missed::CatchUp)];
    let poll: fn(&mut Interval, Timestamp) -> u64 = Interval::poll;
    assert_eq!(TIMERS.map(|mut timer| poll(&mut timer, START + ms(70))), [1, 3]);
}

/// The last of 200 frames on a 50 Hz display, and the period that the clock found.
fn run(mut clock: FrameClock, stamp: impl Fn(u64, Timestamp) -> Option<Stamp>) -> (Frame, Option<Duration>) {
    let mut frame = clock.begin_frame(START + ms(1));
    for refresh in 1..200 {
        let at = START + ms(20 * refresh);
        if let Some(stamp) = stamp(frame.id, at) {
            let () = clock.observe(stamp);
        }
        frame = clock.begin_frame(at + ms(1));
    }
    (frame, clock.refresh_period())
}

#[test]
fn the_clock() {
    let (frame, period) = run(FrameClock::new(), |frame, at| Some(Stamp::Shown { frame, at }));
    let Frame { id, delta, time, basis, .. } = frame;
    assert_eq!((id, delta, basis, period), (199_u64, ms(20), Basis::Shown, Some(ms(20))));
    assert_eq!(time, START + ms(4000));

    assert_eq!(run(FrameClock::default(), |_, at| Some(Stamp::Refresh { at })).0.basis, Basis::Refresh);
    assert_eq!(run(FrameClock::new(), |_, _| None).0.basis, Basis::Estimated);
    assert_eq!(run(FrameClock::new(), |frame, _| Some(Stamp::Discarded { frame })).0.delta, ms(20));
}

#[cfg(feature = "stamps")]
mod stamps {
    use std::rc::Rc;

    use framestamp::stamps::{self, Source, Stamps};
    use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

    use super::*;

    struct NoWindow;

    impl HasWindowHandle for NoWindow {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }

    impl HasDisplayHandle for NoWindow {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }

    #[test]
    fn the_stamps() {
        #[cfg(feature = "stamps-wgpu")]
        let _: fn(&mut Stamps, &wgpu::Surface<'_>) = Stamps::after_present;
        let start: Timestamp = stamps::now();
        // A window need not be `Send`.
        let mut stamps = Stamps::new(Rc::new(NoWindow));
        let () = stamps.before_present(0_u64);
        assert_eq!(stamps.poll().collect::<Vec<Stamp>>(), []);
        assert_eq!(stamps.source(), None::<Source>);
        assert!(format!("{stamps:?}").starts_with("Stamps"));
        assert!(stamps::now() >= start);
    }

    #[test]
    fn the_sources() {
        let sources = [Source::Wayland, Source::X11, Source::Dxgi, Source::Dwm, Source::DisplayLink, Source::Browser];
        assert_eq!(HashSet::from(sources).len(), 6);
        let names = sources.map(|source| source.to_string());
        assert_eq!(names, ["wayland", "x11", "dxgi", "dwm", "display-link", "browser"]);
    }
}
