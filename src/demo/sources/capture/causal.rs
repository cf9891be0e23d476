//! Turns captured frames into events, in the order in which a running game would have learnt of them.

use std::collections::VecDeque;

use super::frame::CapturedFrame;
use crate::demo::loops::event::Event;
use crate::{Stamp, Timestamp};

/// A frame that is still not shown after this many others never will be.
const MAX_IN_FLIGHT: usize = 1024;

#[derive(Default)]
pub struct CausalOrder {
    frames: u64,
    /// Each shown frame's number and display time, until that time has passed.
    in_flight: VecDeque<(u64, Timestamp)>,
    /// The first frame whose fate has not been told.
    untold: u64,
}

impl CausalOrder {
    pub fn push(&mut self, frame: &CapturedFrame, emit: &mut impl FnMut(Event)) {
        self.tell_until(frame.now, emit);
        if let Some(own) = frame.own {
            emit(Event::Yours { ticks: own.ticks, animation_ms: own.animation_ms });
        }
        emit(Event::Frame(frame.now));
        if let Some(at) = frame.displayed {
            // Frames are shown in order, so one that a later frame overtakes was never seen.
            while self.in_flight.pop_back_if(|(_, earlier)| *earlier > at).is_some() {}
            if self.in_flight.len() == MAX_IN_FLIGHT {
                self.in_flight.pop_front();
            }
            self.in_flight.push_back((self.frames, at));
        }
        self.frames += 1;
    }

    /// Tells the fate of the last frames, which only the metrics can still use.
    pub fn finish(mut self, emit: &mut impl FnMut(Event)) {
        self.tell_until(Timestamp::from_nanos(u64::MAX), emit);
    }

    fn tell_until(&mut self, now: Timestamp, emit: &mut impl FnMut(Event)) {
        while let Some((frame, at)) = self.in_flight.pop_front_if(|(_, at)| *at <= now) {
            // That a frame was passed over is known once a later one is shown.
            for frame in self.untold.max(frame.saturating_sub(MAX_IN_FLIGHT as u64))..frame {
                emit(Event::Stamp(Stamp::Discarded { frame }));
            }
            emit(Event::Stamp(Stamp::Shown { frame, at }));
            self.untold = frame + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(frames: &[(u64, Option<u64>)]) -> String {
        let (mut order, mut log) = (CausalOrder::default(), Vec::new());
        let mut emit = |event| {
            log.push(match event {
                Event::Frame(now) => format!("read {}", now.as_nanos()),
                Event::Stamp(Stamp::Shown { frame, at }) => format!("#{frame} at {}", at.as_nanos()),
                Event::Stamp(Stamp::Discarded { frame }) => format!("#{frame} never"),
                other => panic!("{other:?}"),
            });
        };
        for &(now, displayed) in frames {
            let (now, displayed) = (Timestamp::from_nanos(now), displayed.map(Timestamp::from_nanos));
            order.push(&CapturedFrame { now, displayed, ..CapturedFrame::default() }, &mut emit);
        }
        order.finish(&mut emit);
        log.join(", ")
    }

    #[test]
    fn a_fate_is_told_only_once_it_has_come_about() {
        assert_eq!(
            events(&[(0, Some(25)), (10, None), (20, Some(40)), (30, Some(55)), (40, None)]),
            "read 0, read 10, read 20, #0 at 25, read 30, #1 never, #2 at 40, read 40, #3 at 55"
        );
    }

    #[test]
    fn a_wild_display_time_holds_up_no_other() {
        assert_eq!(
            events(&[(0, Some(999)), (10, Some(15)), (20, None)]),
            "read 0, read 10, #0 never, #1 at 15, read 20"
        );
    }
}
