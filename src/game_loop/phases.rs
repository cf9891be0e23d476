//! The steps of a frame. [`GameFrame`](super::GameFrame) keeps them in order for Rust, and the C library for C.

use std::mem;
use std::time::Duration;

use super::GameLoop;
use crate::{Advance, FixedStep, Frame, PacerCall, TickSpans};

/// No API: a frame that has begun, and does not borrow its loop.
#[doc(hidden)]
#[derive(Debug)]
pub struct OpenFrame {
    pub frame: Frame,
    pub advance: Advance,
    pub spans: TickSpans,
    pub first_tick: u64,
    step_before: FixedStep,
}

/// No API: for the C library.
#[doc(hidden)]
impl GameLoop {
    pub fn open_frame(&mut self) -> OpenFrame {
        if self.needs_wait {
            self.report_skipped_wait();
            self.wait();
        }
        self.needs_wait = true;
        self.collect_stamps();

        let now = self.now();
        self.log_settings();
        let mut frame = self.pacer.begin_frame(now);
        self.write_log(|log| log.frame(frame.id, now));

        frame.delta = frame.delta.saturating_add(mem::take(&mut self.unspent));
        let first_tick = self.step.ticks();
        let step_before = self.step.clone();
        let (advance, spans) = self.step.advance_at(frame.delta, now);
        OpenFrame { frame, advance, spans, first_tick, step_before }
    }

    pub fn ticked(&mut self, frame: u64, span: Duration) {
        self.tell_pacer(PacerCall::Ticked { frame, span });
    }

    pub fn waited(&mut self, frame: u64, span: Duration) {
        self.tell_pacer(PacerCall::Waited { frame, span });
    }

    pub fn before_present(&mut self, frame: u64) {
        let now = self.now();
        let wait = self.tell_pacer(PacerCall::Submitted { frame, now });
        self.time.sleep_until(now + wait);
        if let Some(stamps) = &mut self.stamps {
            stamps.before_present(frame);
        }
    }

    pub fn after_present(&mut self, frame: u64) {
        self.tell_pacer(PacerCall::Presented { frame, now: self.now() });
        self.read_swap_chain();
        self.poll_monitor();
    }

    pub fn cancel(&mut self, frame: u64) {
        self.tell_pacer(PacerCall::Cancel { frame });
    }
}

impl GameLoop {
    /// Leaves a frame's time and ticks to the next.
    pub(super) fn put_off_ticks(&mut self, open: &OpenFrame) {
        self.step = open.step_before.clone();
        self.unspent = open.frame.delta;
    }

    fn report_skipped_wait(&mut self) {
        if self.skipped_waits == 0 {
            log::warn!("a frame began with no GameLoop::wait before it, so its input is older than it need be");
        }
        self.skipped_waits += 1;
    }
}
