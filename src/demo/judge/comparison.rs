//! Feeds one stream of events to the frame clock, to a lane for each mode, and to the metrics.

use std::time::Duration;

use super::metrics::{DrawnFrame, JudgedFrame, Metrics, Span};
use super::summary::{Setup, Summary};
use crate::demo::loops::event::Event;
use crate::demo::loops::lane::{FrameTiming, Lane, LaneFrame};
use crate::demo::loops::mode::Mode;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::pacing::Decision;
use crate::demo::loops::settings::Settings;
use crate::{Basis, FixedStep, Frame, FrameClock, Pace, PacerCall, RefreshGrid, Stamp, Timestamp};

/// The source that is named changes only when the clock has kept to another for this long, so that it is logged once.
const SOURCE_SETTLES: Duration = Duration::from_millis(500);
const SOURCE_SETTLES_IN_FRAMES: u64 = 30;

pub struct Comparison {
    settings: Settings,
    /// Boxed, since it is large and the main thread on Windows has 1 MB of stack.
    clock: Box<FrameClock>,
    /// Where the clock finds no display's rate, `snapped` still gets the frame rate, if that is steady.
    readings: RefreshGrid,
    lanes: Vec<Lane>,
    metrics: Metrics,
    last_frame: Option<DrawnFrame>,
    /// The first frame of new lanes only starts their clocks.
    started: bool,
    paused: bool,
    /// For the next frame.
    plan: Option<Decision>,
    yours: (u32, f64),
    source: Origin,
    setup: Setup,
    /// The last reading before the last stamp that the clock was given.
    last_stamp: Option<Timestamp>,
    /// Whether the clock goes by the source's stamps, and the frame in which it last agreed with that.
    on_stamps: Option<(bool, Frame)>,
}

impl Default for Comparison {
    fn default() -> Self {
        let settings = Settings::default();
        Self {
            clock: Box::default(),
            readings: RefreshGrid::for_readings(),
            lanes: lanes_for(&settings),
            metrics: Metrics::new(&settings),
            settings,
            last_frame: None,
            started: false,
            paused: false,
            plan: None,
            yours: (0, 0.0),
            source: Origin::Estimated,
            setup: Setup::default(),
            last_stamp: None,
            on_stamps: None,
        }
    }
}

fn lanes_for(settings: &Settings) -> Vec<Lane> {
    settings.modes.iter().map(|&mode| Lane::new(mode, settings.tick_rate, settings.phase)).collect()
}

impl Comparison {
    pub fn handle(&mut self, event: &Event) {
        match event {
            Event::Source(source) => {
                self.source.clone_from(source);
                self.setup.no_source = None;
                self.metrics.set_source(source);
            }
            Event::NoSource(why) => self.setup.no_source = Some(why.clone()),
            Event::Adapter(name) => self.setup.adapter = Some(name.clone()),
            Event::Backend(name) => self.setup.backend = Some(name.clone()),
            &Event::Advertised(rate) => {
                self.clock.set_advertised_rate(rate);
                self.metrics.set_advertised_rate(rate);
            }
            Event::Settings(settings) => self.apply(settings),
            Event::NewLanes => self.start_lanes(&self.settings.clone()),
            &Event::Paused(paused) => self.paused = paused,
            &Event::PacerCall(PacerCall::Cancel { frame }) => {
                self.clock.cancel_frame(frame);
                self.metrics.observe(Stamp::Discarded { frame });
            }
            Event::PacerCall(PacerCall::Reset) => self.clock.reset(),
            Event::PacerSettings(_) | Event::PacerCall(_) => {}
            &Event::Planned(plan) => self.plan = Some(plan),
            &Event::Frame(now) => self.run_frame(now),
            &Event::Presented(at) => self.metrics.presented(at),
            &Event::Stamp(stamp) => {
                if self.settings.use_stamps {
                    self.clock.observe(stamp);
                    self.last_stamp = self.last_frame.as_ref().map(|frame| frame.reading);
                }
                if self.source != Origin::Simulated {
                    self.metrics.observe(stamp);
                }
            }
            &Event::Truth(stamp) => self.metrics.observe(stamp),
            &Event::Yours { ticks, animation_ms } => self.yours = (ticks, animation_ms),
        }
    }

    /// Gives up waiting for the frames whose fate is not known yet.
    pub fn flush(&mut self) {
        self.metrics.flush();
    }

    /// The next frame whose fate has become known. Frames count in the summary once they have been taken.
    pub fn next_judged(&mut self) -> Option<JudgedFrame> {
        self.metrics.next_judged()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its index in each frame's lanes, if it runs.
    pub fn lane_of(&self, mode: Mode) -> Option<usize> {
        self.settings.modes.iter().position(|&other| other == mode)
    }

    pub fn last_frame(&self) -> Option<&DrawnFrame> {
        self.last_frame.as_ref()
    }

    pub fn summary(&self) -> Summary {
        self.summary_of(Span::Whole)
    }

    pub fn summary_of(&self, span: Span) -> Summary {
        let setup = Setup { refused_stamps: self.clock.stats().refused, ..self.setup.clone() };
        self.metrics.summary(span, &self.source_in_use().to_string(), setup, &self.settings)
    }

    fn source_in_use(&self) -> &Origin {
        let on_stamps = self.on_stamps.is_some_and(|(on_stamps, _)| on_stamps);
        if on_stamps || !self.source.is_live() { &self.source } else { &Origin::Estimated }
    }

    fn apply(&mut self, settings: &Settings) {
        let old = &self.settings;
        if (&old.modes, old.tick_rate, old.phase) != (&settings.modes, settings.tick_rate, settings.phase) {
            self.start_lanes(settings);
        }
        for lane in &mut self.lanes {
            lane.set_hold_blend(settings.pacing.pace == Pace::LowLag);
        }
        self.metrics.restart(settings);
        self.settings = settings.clone();
    }

    fn start_lanes(&mut self, settings: &Settings) {
        self.lanes = lanes_for(settings);
        self.started = false;
    }

    fn run_frame(&mut self, now: Timestamp) {
        let before = self.last_frame.as_ref().map_or(now, |frame| frame.reading);
        // As in the clock: after a wild reading, time goes on from the next one.
        let before = if before.since(now) > FixedStep::DEFAULT_MAX_DELTA { now } else { before };
        let plan = self.plan.take();
        let frame = match plan {
            Some(plan) => self.clock.begin_planned_frame(now, plan.seen_at),
            None => self.clock.begin_frame(now),
        };
        self.follow_source(frame);
        self.readings.add(now.max(before));
        let refresh_period = self.clock.refresh_period().or(self.readings.period());
        let timing = FrameTiming { wall_delta: now.since(before), predicted_delta: frame.delta, refresh_period };
        let ran = std::mem::replace(&mut self.started, true) && !self.paused;

        let mut lanes = [LaneFrame::default(); Mode::MAX_LANES];
        for ((drawn, lane), &mode) in lanes.iter_mut().zip(&mut self.lanes).zip(&self.settings.modes) {
            *drawn = lane.run(ran.then_some(&timing));
            if mode == Mode::Yours {
                (drawn.ticks, drawn.animation_ms) = (self.yours.0 * u32::from(ran), self.yours.1);
            }
        }
        let drawn =
            DrawnFrame { id: frame.id, reading: now.max(before), wall_delta: timing.wall_delta, ran, plan, lanes };
        self.metrics.drawn(&drawn, refresh_period);
        self.last_frame = Some(drawn);
    }

    fn follow_source(&mut self, frame: Frame) {
        let on_stamps = match frame.basis {
            Basis::Planned => self.last_stamp.is_some_and(|reading| frame.time.since(reading) < SOURCE_SETTLES),
            basis => matches!(basis, Basis::Shown | Basis::Refresh),
        };
        let Some((named, agreed)) = self.on_stamps else {
            // The first stamps are named at once, so that a short run is not put down as estimated.
            self.on_stamps = on_stamps.then_some((true, frame));
            return;
        };
        let settled = frame.time.since(agreed.time) > SOURCE_SETTLES && frame.id - agreed.id > SOURCE_SETTLES_IN_FRAMES;
        if named == on_stamps || settled {
            self.on_stamps = Some((on_stamps, frame));
            if named != on_stamps && self.source.is_live() {
                log::info!("the frame clock's source is now: {}", self.source_in_use());
            }
        }
    }
}
