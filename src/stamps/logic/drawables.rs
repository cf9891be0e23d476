//! Which frame a Metal drawable showed.

use std::collections::VecDeque;

use crate::{Stamp, Timestamp};

/// Far more frames than a layer has drawables. After this many without a time, the layer is taken to give none.
const PATIENCE: usize = 16;

/// Names one drawable.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Ticket(u64);

#[derive(Default)]
pub struct Drawables {
    newest: Ticket,
    /// Each drawable that has been presented and not yet reported, with its frame.
    presented: VecDeque<(Ticket, u64)>,
    /// Presents left before the layer is given up.
    credit: usize,
    stamps: Vec<Stamp>,
}

impl Drawables {
    pub fn are_reported(&self) -> bool {
        self.credit > 0
    }

    pub fn acquire(&mut self) -> Ticket {
        self.newest = Ticket(self.newest.0 + 1);
        self.newest
    }

    /// The newest drawable is about to be presented with this frame.
    pub fn present(&mut self, frame: u64) {
        self.credit = self.credit.saturating_sub(1);
        if self.presented.len() == PATIENCE {
            self.presented.pop_front();
        }
        self.presented.push_back((self.newest, frame));
    }

    /// `at` is the drawable's `presentedTime`, which is zero for one that was dropped.
    pub fn report(&mut self, ticket: Ticket, at: Timestamp) {
        let index = self.presented.iter().position(|&(presented, _)| presented == ticket);
        let Some((_, frame)) = index.and_then(|index| self.presented.remove(index)) else { return };
        if at != Timestamp::default() {
            self.credit = PATIENCE;
            self.stamps.push(Stamp::Shown { frame, at });
        } else if self.are_reported() {
            self.stamps.push(Stamp::Discarded { frame });
        }
    }

    pub fn drain_into(&mut self, stamps: &mut Vec<Stamp>) {
        stamps.append(&mut self.stamps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn present(drawables: &mut Drawables, frame: u64) -> Ticket {
        let ticket = drawables.acquire();
        drawables.present(frame);
        ticket
    }

    #[test]
    fn three_drawables_in_flight_keep_their_frames() {
        let mut drawables = Drawables::default();
        let unused = drawables.acquire();
        let tickets = [7, 8, 9].map(|frame| present(&mut drawables, frame));
        let [early, zero, late] = [100, 0, 200].map(Timestamp::from_nanos);
        for (ticket, at) in [(unused, zero), (tickets[0], early), (tickets[1], zero), (tickets[2], late)] {
            drawables.report(ticket, at);
        }
        let mut stamps = Vec::new();
        drawables.drain_into(&mut stamps);
        let shown = |frame, at| Stamp::Shown { frame, at };
        assert_eq!(stamps, [shown(7, early), Stamp::Discarded { frame: 8 }, shown(9, late)]);
    }

    #[test]
    fn a_layer_that_gives_only_zeroes_is_not_believed() {
        let mut drawables = Drawables::default();
        for frame in 0..100 {
            let ticket = present(&mut drawables, frame);
            drawables.report(ticket, Timestamp::default());
        }
        assert!(!drawables.are_reported() && drawables.stamps.is_empty());
    }
}
