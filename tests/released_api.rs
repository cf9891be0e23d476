//! A program that uses every public item of every release. It must keep compiling and passing: only ever add to it.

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

/// What e309437 added. Each `let _: fn(..)` holds a whole signature, and each `const` a `const fn`.
mod second_release {
    use std::fmt::Display;

    use framestamp::{
        Backstop, ClockStats, FrameLog, Pace, PaceChoice, Pacer, ParsePaceError, Placement, RefreshGrid, RefusedStamps,
    };

    use super::*;

    #[test]
    fn the_features() {
        let manifest = include_str!("../Cargo.toml");
        for feature in ["default", "demo", "stamps", "stamps-core", "stamps-wayland", "stamps-x11", "stamps-wgpu"] {
            assert!(manifest.contains(&format!("\n{feature} = [")), "{feature}");
        }
    }

    #[test]
    fn the_types_keep_their_traits() {
        fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
        fn value<T: Copy + Eq>() {}
        fn figures<T: Copy + PartialEq>() {}
        fn key<T: Hash + Default>() -> T {
            T::default()
        }
        plain::<(Pacer, FrameLog, RefreshGrid, ClockStats, RefusedStamps)>();
        plain::<(Pace, PaceChoice, Backstop, ParsePaceError, Placement)>();
        value::<(Pace, PaceChoice, Backstop, ParsePaceError, Placement, RefusedStamps)>();
        figures::<ClockStats>();
        assert_eq!(key::<(Pace, Backstop)>(), (Pace::Off, Backstop::WhilePacing));
    }

    #[test]
    fn instants_and_rates() {
        const FROM_SPAN: Timestamp = Timestamp::from_duration(ms(1000));
        const SPAN: Duration = START.as_duration();
        const FROM_PERIOD: Option<Rate> = Rate::from_period(ms(20));
        const RATIO: (u32, u32) = RATE.as_ratio();
        assert_eq!((FROM_SPAN, SPAN, FROM_PERIOD, RATIO), (START, ms(1000), Some(RATE), (50, 1)));
        assert_eq!((RATE.ticks_in(ms(70)), RATE.span_of(3_u64)), (3_u64, ms(60)));

        let mut at = Timestamp::from(ms(1000));
        at += ms(7);
        at -= ms(2);
        assert_eq!((at - START, at - ms(5)), (ms(5), START));
    }

    #[test]
    fn the_accumulator() {
        const STEP: FixedStep = {
            let mut step = FixedStep::new(RATE);
            step.set_max_delta(ms(50));
            step.set_hold_blend(true);
            step
        };
        const SETTINGS: (Rate, Duration, f64, Duration, bool) =
            (STEP.rate(), STEP.tick_length(), STEP.time_scale(), STEP.max_delta(), STEP.holds_blend());
        const PROGRESS: (u64, Duration) = (STEP.ticks(), STEP.game_time());
        assert_eq!((SETTINGS, PROGRESS), ((RATE, ms(20), 1.0, ms(50), true), (0, ms(0))));
        assert_eq!(FixedStep::DEFAULT_MAX_DELTA, ms(250));

        let mut step = STEP;
        let () = step.set_hold_blend(false);
        step.advance(ms(80));
        assert_eq!((step.ticks(), step.game_time(), step.blend(), step.phase()), (2, ms(50), 0.5_f32, 0.5_f64));
    }

    #[test]
    fn the_timer() {
        const TIMER: Interval = {
            let mut timer = Interval::every(ms(30), Timestamp::from_nanos(0), Missed::CatchUp);
            timer.reset(START);
            timer
        };
        let mut timer = TIMER;
        assert_eq!(timer.poll(START + ms(70)), 2);
    }

    #[test]
    fn the_clock() {
        let _: fn(&mut FrameClock, Option<Rate>) = FrameClock::set_advertised_rate;
        let _: fn(&mut FrameClock, Timestamp, Timestamp) -> Frame = FrameClock::begin_planned_frame;
        let _: fn(&mut FrameClock, u64) = FrameClock::cancel_frame;
        let _: fn(&mut FrameClock) = FrameClock::reset;
        let _: fn(&FrameClock) -> ClockStats = FrameClock::stats;
        let _: fn(&RefusedStamps) -> u64 = RefusedStamps::total;

        let mut clock = FrameClock::new();
        clock.set_advertised_rate(Some(RATE));
        for refresh in 0..100 {
            let frame = clock.begin_frame(START + ms(20 * refresh + 2));
            clock.observe(Stamp::Shown { frame: frame.id, at: START + ms(20 * refresh + 20) });
        }
        clock.observe(Stamp::Discarded { frame: 5000 });
        clock.begin_frame(START + ms(2002));
        let ClockStats { basis, refresh_hz, latency, frames, shown, missed_refreshes, judders, refused, .. } =
            clock.stats();
        assert_eq!((basis, refresh_hz.map(f64::round), latency), (Basis::Shown, Some(50.0), Some(ms(18))));
        assert_eq!([frames, shown, missed_refreshes, judders], [101_u64, 100, 0, 0]);
        let RefusedStamps { unknown_frame, out_of_order, before_frame, future, stale, .. } = refused;
        assert_eq!([unknown_frame, out_of_order, before_frame, future, stale, refused.total()], [1, 0, 0, 0, 0, 1]);

        let planned = clock.begin_planned_frame(START + ms(2022), START + ms(2040));
        assert_eq!((planned.basis, planned.time), (Basis::Planned, START + ms(2040)));
        clock.cancel_frame(planned.id);
        clock.reset();
        assert_eq!((clock.stats(), clock.stats().refused), (ClockStats::default(), RefusedStamps::default()));
    }

    #[test]
    fn the_grid() {
        let _: fn(&mut RefreshGrid, Option<Rate>) = RefreshGrid::set_advertised_rate;
        let _: fn(&mut RefreshGrid, Timestamp) -> Placement = RefreshGrid::add;
        let _: fn(&RefreshGrid) -> Option<Duration> = RefreshGrid::period;
        let _: fn(&RefreshGrid) -> Option<f64> = RefreshGrid::hz;
        let _: [fn(&RefreshGrid, Timestamp) -> Option<Timestamp>; 2] = [RefreshGrid::nearest, RefreshGrid::next_after];

        for mut grid in [RefreshGrid::new(), RefreshGrid::default(), RefreshGrid::for_readings()] {
            let placements: Vec<_> = (0..100).map(|refresh| grid.add(START + ms(20 * refresh))).collect();
            assert_eq!((placements[0], placements[99]), (Placement::Off, Placement::On));
            assert!(placements.contains(&Placement::OnNewGrid));
            assert_eq!((grid.period(), grid.hz().map(f64::round)), (Some(ms(20)), Some(50.0)));
            assert_eq!(grid.nearest(START + ms(2003)), Some(START + ms(2000)));
            assert_eq!(grid.next_after(START + ms(2003)), Some(START + ms(2020)));
        }
    }

    #[test]
    fn the_log() {
        // The rows borrow nothing, and callers can rely on their auto traits.
        fn row(row: impl Display + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static) -> String {
            row.to_string()
        }
        for mut log in [FrameLog::new(), FrameLog::default()] {
            assert!(row(log.advertised_rate(Some(RATE))).starts_with("event,frame,time_ns,detail\n"));
            assert_eq!(row(log.frame(7_u64, START)), "frame,,1000000000,\n");
            assert_eq!(row(log.stamp(Stamp::Discarded { frame: 7 })), "discarded,0,,\n");
        }
    }

    #[test]
    fn the_paces() {
        for (pace, name) in [(Pace::Off, "off"), (Pace::Steady, "steady"), (Pace::LowLag, "low-lag")] {
            assert_eq!((pace.to_string().as_str(), name.parse()), (name, Ok(pace)));
        }
        let error: ParsePaceError = "fast".parse::<Pace>().unwrap_err();
        let error: Box<dyn Error + Send + Sync> = error.into();
        assert!(error.to_string().contains("steady"));
    }

    #[test]
    fn the_pacers_settings() {
        let _: fn(Pace) -> Pacer = Pacer::new;
        let mut pacer = Pacer::default();
        let settings = |pacer: &Pacer| (pacer.pace(), pacer.max_fps(), pacer.advertised_rate(), pacer.backstop());
        assert_eq!(settings(&pacer), (Pace::Off, None, None, Backstop::WhilePacing));
        for backstop in [Backstop::IfOutrun, Backstop::Always] {
            let () = pacer.set_pace(Pace::LowLag);
            let () = pacer.set_max_fps(Some(Rate::hz(25)));
            let () = pacer.set_advertised_rate(Some(RATE));
            let () = pacer.set_backstop(backstop);
            assert_eq!(settings(&pacer), (Pace::LowLag, Some(Rate::hz(25)), Some(RATE), backstop));
        }
    }

    #[test]
    fn the_pacer() {
        let _: fn(&Pacer) -> &FrameClock = Pacer::clock;
        let _: fn(&Pacer) -> Option<PaceChoice> = Pacer::choice;
        let _: fn(&Pacer) -> bool = Pacer::runs_ahead;
        let _: fn(&mut Pacer, Stamp) = Pacer::observe;
        let _: fn(&Pacer, Timestamp) -> Duration = Pacer::wait_before_frame;
        let _: fn(&mut Pacer, Timestamp) -> Frame = Pacer::begin_frame;
        let _: [fn(&mut Pacer, u64, Timestamp); 2] = [Pacer::hand_over, Pacer::presented];
        let _: fn(&mut Pacer, u64, Duration) = Pacer::waited;
        let _: fn(&mut Pacer, u64, Timestamp) -> Duration = Pacer::wait_before_present;
        let _: fn(&mut Pacer, u64) = Pacer::cancel_frame;

        // A cap of 30 on a 50 Hz display.
        let mut pacer = Pacer::new(Pace::Steady);
        pacer.set_advertised_rate(Some(RATE));
        pacer.set_max_fps(Some(Rate::hz(30)));
        let mut now = START;
        for _ in 0..200 {
            now += pacer.wait_before_frame(now);
            let frame = pacer.begin_frame(now);
            now += ms(3);
            now += pacer.wait_before_present(frame.id, now);
            now = START + RATE.span_of(RATE.ticks_in(now - START) + 1);
            pacer.presented(frame.id, now);
            pacer.observe(Stamp::Shown { frame: frame.id, at: now });
        }
        let PaceChoice { frame_time, refreshes, lead, .. } = pacer.choice().unwrap();
        assert_eq!(refreshes, Some(2_u32));
        assert!(frame_time.abs_diff(ms(40)) < ms(1) && lead >= ms(3));
        assert_eq!(pacer.clock().stats().frames, 200);
    }

    #[cfg(feature = "stamps-core")]
    #[test]
    fn the_stamps() {
        use std::ffi::c_void;
        use std::ptr::NonNull;

        use framestamp::stamps::{self, Presenter, Source, Stamps};
        use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

        /// It need not be `Send`.
        struct NoWindow(std::marker::PhantomData<*const ()>);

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

        fn shared<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
        fn value<T: Copy + Eq + Hash>() {}
        shared::<(Presenter, Source)>();
        value::<Source>();
        assert_eq!(Source::Metal.to_string(), "metal");
        let _: fn() -> Timestamp = stamps::now;
        let _: fn(&Stamps) -> Presenter = Stamps::presenter;
        let _: fn(&Stamps) -> Option<&str> = Stamps::why_no_source;
        let _: fn(&Presenter, u64) = Presenter::before_present;
        let _: unsafe fn(&mut Stamps, NonNull<c_void>) = Stamps::read_dxgi;
        let _: unsafe fn(&Presenter, NonNull<c_void>) = Presenter::read_dxgi;
        #[cfg(feature = "stamps-wgpu")]
        {
            let _: fn(&mut Stamps, &wgpu::Surface<'_>) = Stamps::after_acquire;
            let _: [fn(&Presenter, &wgpu::Surface<'_>); 2] = [Presenter::after_present, Presenter::after_acquire];
        }

        let mut stamps = Stamps::with_metal_layer(NoWindow(std::marker::PhantomData));
        let presenter = stamps.presenter();
        std::thread::spawn(move || presenter.before_present(0)).join().unwrap();
        assert_eq!(stamps.poll().count(), 0);
        assert!(stamps.why_no_source().is_some());
    }
}
