//! Matches stamps to frames, to learn when each was displayed.

use std::collections::VecDeque;
use std::time::Duration;

use super::frames::DrawnFrame;
use crate::demo::judge::summary::Evidence;
use crate::{Stamp, Timestamp};

/// How long a frame waits for its stamp, in frames and in wall-clock time.
const MAX_WAITING: usize = 1024;
const MIN_WAITING: usize = 16;
const MAX_WAIT: Duration = Duration::from_secs(1);
/// A stamp this long after its frame is on another clock.
const MAX_LATENCY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Copy)]
pub enum Fate {
    Displayed(Timestamp, Evidence),
    NeverShown,
    Unknown,
}

struct Waiting {
    frame: DrawnFrame,
    presented: Option<Timestamp>,
    fate: Option<Fate>,
}

impl Waiting {
    fn is_presented_before(&self, at: Timestamp) -> bool {
        self.presented.is_some_and(|presented| presented < at)
    }
}

#[derive(Default)]
pub struct DisplayTimes {
    waiting: VecDeque<Waiting>,
    last_shown: Option<Timestamp>,
    last_refresh: Option<Timestamp>,
}

impl DisplayTimes {
    pub fn drawn(&mut self, frame: DrawnFrame) {
        let count = self.waiting.len();
        if let Some(oldest) = self.waiting.front_mut()
            && (count >= MAX_WAITING || count >= MIN_WAITING && frame.reading.since(oldest.frame.reading) > MAX_WAIT)
        {
            oldest.fate.get_or_insert(Fate::Unknown);
        }
        self.waiting.push_back(Waiting { frame, presented: None, fate: None });
    }

    pub fn presented(&mut self, at: Timestamp) {
        if let Some(newest) = self.waiting.back_mut() {
            newest.presented = Some(at);
        }
    }

    /// Returns the time of the refresh that the stamp tells of, if that is believable and news.
    /// `period` is the time between refreshes, in seconds.
    pub fn observe(&mut self, stamp: Stamp, period: Option<f64>) -> Option<Timestamp> {
        let at = match stamp {
            Stamp::Shown { frame, at } => self.shown(frame, at)?,
            Stamp::Refresh { at } => self.refreshed(at, period),
            Stamp::Discarded { frame } => {
                let index = self.index_of(frame)?;
                self.waiting[index].fate.get_or_insert(Fate::NeverShown);
                return None;
            }
        };
        // One refresh may be reported twice, as a frame's and as the screen's.
        let is_news = self.last_refresh.is_none_or(|last| at.since(last) > Duration::from_micros(200));
        is_news.then(|| *self.last_refresh.insert(at))
    }

    /// How many frames that have no fate yet were presented before `at`.
    pub fn presented_before(&self, at: Timestamp) -> usize {
        self.waiting.iter().filter(|waiting| waiting.fate.is_none() && waiting.is_presented_before(at)).count()
    }

    pub fn next_settled(&mut self) -> Option<(DrawnFrame, Fate)> {
        let fate = self.waiting.front()?.fate?;
        self.waiting.pop_front().map(|waiting| (waiting.frame, fate))
    }

    pub fn give_up(&mut self) {
        self.settle_before(self.waiting.len(), Fate::Unknown);
    }

    pub fn forget_frames(&mut self) {
        self.waiting.clear();
    }

    fn index_of(&self, frame: u64) -> Option<usize> {
        let index = frame.checked_sub(self.waiting.front()?.frame.id)?;
        usize::try_from(index).ok().filter(|&index| index < self.waiting.len())
    }

    fn shown(&mut self, frame: u64, at: Timestamp) -> Option<Timestamp> {
        let index = self.index_of(frame)?;
        let reading = self.waiting[index].frame.reading;
        if at < reading || at.since(reading) > MAX_LATENCY || Some(at) < self.last_shown {
            return None;
        }
        self.waiting[index].fate = Some(Fate::Displayed(at, Evidence::Shown));
        self.settle_before(index, Fate::Unknown);
        Some(*self.last_shown.insert(at))
    }

    fn refreshed(&mut self, at: Timestamp, period: Option<f64>) -> Timestamp {
        let has_better = self.last_shown.is_some_and(|shown| at.since(shown) < MAX_WAIT);
        if !has_better && let Some(index) = self.waiting.iter().rposition(|waiting| waiting.is_presented_before(at)) {
            // After a gap in the stamps, this refresh is not the one that showed the frames from before it.
            let fresh = at.since(self.waiting[index].frame.reading) < MAX_WAIT;
            self.waiting[index].fate.get_or_insert(if fresh {
                Fate::Displayed(at, Evidence::Refresh)
            } else {
                Fate::Unknown
            });
            // A refresh that went unstamped may have shown one of the frames before.
            let gap = self.last_refresh.map(|last| at.since(last).as_secs_f64());
            let has_skipped = gap.zip(period).is_some_and(|(gap, period)| gap > 1.5 * period);
            self.settle_before(index, if has_skipped { Fate::Unknown } else { Fate::NeverShown });
        }
        at
    }

    fn settle_before(&mut self, index: usize, fate: Fate) {
        for waiting in self.waiting.range_mut(..index) {
            waiting.fate.get_or_insert(fate);
        }
    }
}
