//! The simulated display and its swap chain: takes a finished frame at each deadline, and shows it at a refresh.

use std::collections::VecDeque;

use super::spec::{Advertised, START, Simulation};
use super::stamps::StampFeed;
use crate::demo::loops::event::Event;
use crate::{Rate, Stamp, Timestamp};

/// Enough repeated refreshes in a row for the metrics to see the rate. A night of them would only fill a recording.
const MAX_REPEATS_TOLD: u32 = 16;

#[derive(Clone, Copy)]
pub struct Offer {
    pub frame: u64,
    /// When it is both presented and drawn.
    pub ready: Timestamp,
    /// Whether it takes the place of the frames that still wait, and does not queue behind them.
    pub overtakes: bool,
}

pub struct SimulatedDisplay<'a> {
    spec: &'a Simulation,
    rate: Rate,
    has_switched: bool,
    feed: StampFeed<'a>,
    /// What happened, until the game next looks.
    news: VecDeque<Event>,
    last_refresh: Timestamp,
    /// The refresh whose deadline has passed, until it has happened.
    closed_refresh: Option<Timestamp>,
    /// Refresh times are multiplied out from here, so that rounding does not add up.
    origin: Timestamp,
    count: u64,
    /// The frames that wait for a deadline, oldest first.
    offered: VecDeque<Offer>,
    /// A slot for each refresh between a frame being taken and being shown.
    in_flight: VecDeque<Option<u64>>,
    repeats: u32,
}

impl<'a> SimulatedDisplay<'a> {
    pub fn new(spec: &'a Simulation, noise: fastrand::Rng) -> Self {
        let mut display = Self {
            spec,
            rate: spec.vrr.map_or(spec.rate, |(_, fastest)| fastest),
            has_switched: false,
            feed: StampFeed::new(spec, noise),
            news: VecDeque::new(),
            last_refresh: START,
            closed_refresh: None,
            origin: START,
            count: 0,
            offered: VecDeque::new(),
            in_flight: vec![None; spec.queue].into(),
            repeats: 0,
        };
        display.advertise();
        display
    }

    pub fn present(&mut self, offer: Offer, now: Timestamp) {
        self.run_until(now);
        self.offered.push_back(offer);
        self.discard_overtaken(now);
    }

    pub fn discard(&mut self, frame: u64, now: Timestamp) {
        self.news.push_back(Event::Truth(Stamp::Discarded { frame }));
        self.feed.frame_ended(Stamp::Discarded { frame }, now);
    }

    /// Returns the first moment from `now` at which fewer than `depth` frames wait.
    pub fn wait_for_room(&mut self, depth: usize, mut now: Timestamp) -> Timestamp {
        self.run_until(now);
        while self.offered.len() >= depth {
            now = self.step();
        }
        now
    }

    /// The next thing that the game or the metrics have yet to hear of by `now`.
    pub fn next_news(&mut self, now: Timestamp) -> Option<Event> {
        self.run_until(now);
        self.feed.refreshed(self.origin, self.rate, now);
        self.news.pop_front().or_else(|| self.feed.next_arrived(now).map(Event::Stamp))
    }

    /// Shows the frames that are left, and returns when that is done.
    pub fn drain(&mut self) -> Timestamp {
        while !self.offered.is_empty() || self.in_flight.iter().any(Option::is_some) {
            self.step();
        }
        self.last_refresh
    }

    fn advertise(&mut self) {
        self.news.push_back(Event::Advertised(match self.spec.advertised {
            Advertised::TrueRate => Some(self.rate),
            Advertised::Claim(rate) => rate,
        }));
    }

    fn run_until(&mut self, end: Timestamp) {
        while self.next_step() < end {
            self.step();
        }
    }

    /// The time of the next deadline or refresh.
    fn next_step(&mut self) -> Timestamp {
        self.switch_if_due();
        self.closed_refresh.unwrap_or_else(|| self.next_refresh() - self.spec.deadline)
    }

    fn step(&mut self) -> Timestamp {
        let now = self.next_step();
        if self.closed_refresh.is_none() {
            self.closed_refresh = Some(now + self.spec.deadline);
            self.discard_overtaken(now);
            let taken = self.offered.pop_front_if(|offer| offer.ready <= now);
            self.in_flight.push_back(taken.map(|offer| offer.frame));
        }
        if self.closed_refresh == Some(now) {
            self.refresh(now);
        }
        now
    }

    fn discard_overtaken(&mut self, now: Timestamp) {
        while self.offered.get(1).is_some_and(|next| next.overtakes && next.ready <= now)
            && let Some(overtaken) = self.offered.pop_front()
        {
            self.discard(overtaken.frame, now);
        }
    }

    fn refresh(&mut self, now: Timestamp) {
        self.closed_refresh = None;
        self.last_refresh = now;
        self.count += 1;
        if let Some(frame) = self.in_flight.pop_front().flatten() {
            self.news.push_back(Event::Truth(Stamp::Shown { frame, at: now }));
            self.feed.frame_ended(Stamp::Shown { frame, at: now }, now);
            self.repeats = 0;
        } else if self.repeats < MAX_REPEATS_TOLD {
            self.news.push_back(Event::Truth(Stamp::Refresh { at: now }));
            self.repeats += 1;
        }
    }

    fn switch_if_due(&mut self) {
        let Some((after, rate)) = self.spec.switch.filter(|_| !self.has_switched) else { return };
        if self.last_refresh.since(START) >= after {
            self.has_switched = true;
            self.rate = rate;
            self.origin = self.last_refresh;
            self.count = 0;
            self.advertise();
        }
    }

    fn next_refresh(&self) -> Timestamp {
        let Some((slowest, fastest)) = self.spec.vrr else {
            return self.origin + self.rate.span_of(self.count + 1);
        };
        // Below its range a panel repeats the picture by itself.
        let latest = self.last_refresh + slowest.period();
        self.offered.front().map_or(latest, |offer| offer.ready.clamp(self.last_refresh + fastest.period(), latest))
    }
}
