//! Which frame an X11 completion belongs to, and which refreshes to ask about.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{Stamp, Timestamp};

/// Matches completions to frames. The driver numbers its presents, from 1 for each swap chain, and does not tell us.
#[derive(Default)]
pub struct Presents {
    /// Each frame that has not completed, and when it was presented.
    waiting: VecDeque<(u64, Timestamp)>,
    last: Last,
}

/// What is known of the present before the first that waits.
#[derive(Clone, Copy, Default)]
enum Last {
    #[default]
    NoneYet,
    Completed {
        serial: u32,
        at: Timestamp,
    },
    /// So many went unreported that the count is lost.
    Forgotten,
}

impl Presents {
    /// Far more frames than any swap chain keeps in flight.
    const MAX_WAITING: usize = 32;

    /// Whether the driver presents through the extension. Software drivers do not.
    pub fn are_reported(&self) -> bool {
        matches!(self.last, Last::Completed { .. })
    }

    pub fn push(&mut self, frame: u64, now: Timestamp) {
        if self.waiting.len() == Self::MAX_WAITING {
            self.waiting.pop_front();
            self.last = Last::Forgotten;
        }
        self.waiting.push_back((frame, now));
    }

    pub fn complete(&mut self, serial: u32, at: Timestamp, skipped: bool) -> Option<Stamp> {
        let index = match std::mem::replace(&mut self.last, Last::Completed { serial, at }) {
            Last::NoneYet => 0,
            Last::Completed { serial: last, .. } if serial > last => {
                ((serial - last - 1) as usize).min(self.waiting.len().saturating_sub(1))
            }
            // A new swap chain. Mesa lets the old one's last present complete first, and drops those queued behind it.
            Last::Completed { at: last, .. } => {
                self.waiting.iter().position(|&(_, presented)| presented > last).unwrap_or(0)
            }
            Last::Forgotten => self.waiting.iter().rposition(|&(_, presented)| presented <= at)?,
        };
        self.waiting.drain(..index);
        // No frame is shown before it is presented: an earlier guess ran ahead, and waiting one turn puts it right.
        let (frame, _) = self.waiting.pop_front_if(|&mut (_, presented)| skipped || presented <= at)?;
        Some(if skipped { Stamp::Discarded { frame } } else { Stamp::Shown { frame, at } })
    }
}

/// Keeps a request waiting in the server for each coming refresh, so that none is missed between two slow frames.
///
/// Requests are only made when polled, so they run out by themselves when nobody is drawing.
#[derive(Default)]
pub struct RefreshRequests {
    /// The highest refresh number that the server has reported.
    latest: Option<u64>,
    /// The highest that has been asked for.
    asked: Option<u64>,
    stamped: Option<u64>,
}

impl RefreshRequests {
    /// At 144 Hz, this outlasts any frame that is not a stall.
    const AHEAD: u64 = 40;

    /// The refreshes to ask about now, each with its number's low half as the serial.
    pub fn due(&mut self) -> RangeInclusive<u64> {
        // The first request, for the long-gone refresh 0, only finds out where the count stands.
        let last = self.latest.map_or(0, |latest| latest.saturating_add(Self::AHEAD));
        let first = self.asked.max(self.latest).map_or(0, |done| done.saturating_add(1));
        self.asked = Some(last);
        first..=last
    }

    /// Whether this answer came at the refresh that it was asked for. A late one carries no refresh's time.
    pub fn complete(&mut self, serial: u32, refresh: u64) -> bool {
        self.latest = self.latest.max(Some(refresh));
        // Xwayland answers every request one refresh early, with that refresh's true number and time.
        let is_on_time = serial.wrapping_sub(refresh as u32) <= 1 && Some(refresh) > self.stamped;
        if is_on_time {
            self.stamped = Some(refresh);
        }
        is_on_time
    }
}

/// Notices that a window has come to rest in a new place, which may be on another monitor.
#[derive(Default)]
pub struct Moves {
    last: Option<Timestamp>,
}

impl Moves {
    const REST: Duration = Duration::from_millis(100);

    pub fn moved(&mut self, now: Timestamp) {
        self.last = Some(now);
    }

    /// True once after each move or drag.
    pub fn take_ended(&mut self, now: Timestamp) -> bool {
        self.last.take_if(|last| now.since(*last) > Self::REST).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> Timestamp {
        Timestamp::from_nanos(millis * 1_000_000)
    }

    fn shown(frame: u64, millis: u64) -> Option<Stamp> {
        Some(Stamp::Shown { frame, at: ms(millis) })
    }

    /// Frames from 100 on, presented 10 ms apart.
    fn presented(count: u64) -> Presents {
        let mut presents = Presents::default();
        (0..count).for_each(|index| presents.push(100 + index, ms(10 * index)));
        presents
    }

    #[test]
    fn queued_frames_complete_in_order() {
        let mut presents = presented(3);
        assert!(!presents.are_reported());
        assert_eq!(presents.complete(1, ms(25), false), shown(100, 25));
        assert_eq!(presents.complete(2, ms(0), true), Some(Stamp::Discarded { frame: 101 }));
        assert_eq!(presents.complete(3, ms(35), false), shown(102, 35));
        assert_eq!(presents.complete(4, ms(45), false), None);
        assert!(presents.are_reported());
    }

    #[test]
    fn a_gap_in_the_serials_passes_over_as_many_frames() {
        let mut presents = presented(4);
        presents.complete(1, ms(35), false);
        assert_eq!(presents.complete(3, ms(45), false), shown(102, 45));
    }

    #[test]
    fn frames_lost_with_their_swap_chain_do_not_shift_the_rest() {
        let mut presents = presented(3);
        assert_eq!(presents.complete(1, ms(25), false), shown(100, 25));
        // The new swap chain's queue fills at once, before its first frame is shown.
        (103..106).for_each(|frame| presents.push(frame, ms(frame - 75)));
        assert_eq!(presents.complete(1, ms(35), false), shown(103, 35));
        assert_eq!(presents.complete(2, ms(45), false), shown(104, 45));
    }

    #[test]
    fn no_frame_is_shown_before_it_was_presented() {
        let mut presents = presented(2);
        presents.complete(1, ms(5), false);
        assert_eq!(presents.complete(2, ms(8), false), None);
        assert_eq!(presents.complete(3, ms(15), false), shown(101, 15));
    }

    #[test]
    fn a_driver_that_falls_silent_is_noticed_and_fills_nothing() {
        let mut presents = presented(1);
        presents.complete(1, ms(5), false);
        (1..1000).for_each(|frame| presents.push(frame, ms(10 * frame)));
        assert!(!presents.are_reported());
        assert_eq!(presents.waiting.len(), Presents::MAX_WAITING);
        assert_eq!(presents.complete(2, ms(9995), false), shown(999, 9995));
    }

    #[test]
    fn a_drag_ends_once_when_the_window_has_come_to_rest() {
        let mut moves = Moves::default();
        for millis in [0, 80, 160] {
            assert!(!moves.take_ended(ms(millis)));
            moves.moved(ms(millis));
        }
        assert_eq!([200, 300, 400].map(|millis| moves.take_ended(ms(millis))), [false, true, false]);
    }

    /// Polls once at each of the refreshes `polls`, and returns those that were stamped.
    /// The server answers `early` by this many refreshes.
    fn stamped(polls: impl Iterator<Item = u64>, early: u64) -> Vec<u64> {
        let (mut requests, mut server, mut stamped) = (RefreshRequests::default(), VecDeque::new(), Vec::new());
        for current in polls {
            while let Some((serial, refresh)) = server.pop_front_if(|&mut (_, refresh)| refresh <= current) {
                stamped.extend(requests.complete(serial, refresh).then_some(refresh));
            }
            server.extend(requests.due().map(|target| (target as u32, target.max(current + 1) - early)));
            assert!(server.len() as u64 <= RefreshRequests::AHEAD);
        }
        stamped
    }

    #[test]
    fn every_refresh_is_stamped_once_at_any_frame_rate_on_xorg_and_xwayland() {
        // The count passes 2^32 on the way, where serials wrap.
        let start = (1 << 32) - 300;
        for (tenths_of_a_refresh, early) in [1, 10, 25, 150, 300].into_iter().flat_map(|step| [(step, 0), (step, 1)]) {
            let stamped = stamped((0..=6000).step_by(tenths_of_a_refresh).map(|tenths| start + tenths / 10), early);
            let settled: Vec<_> = stamped.into_iter().filter(|&refresh| refresh > start + 150).collect();
            assert_eq!(settled, Vec::from_iter(start + 151..=start + 600), "{tenths_of_a_refresh}, {early}");
        }
    }

    #[test]
    fn stamps_run_out_in_a_pause_and_come_back_after_it() {
        let expected: Vec<_> = (1002..=1010 + RefreshRequests::AHEAD).chain(5002..=5010).collect();
        assert_eq!(stamped((1000..=1010).chain(5000..=5010), 0), expected);
    }
}
