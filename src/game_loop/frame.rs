//! A frame between its start and its present, and its ticks.

use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

use super::GameLoop;
use super::phases::OpenFrame;
use crate::{TickSpans, Timestamp};

/// A frame that has begun: the result of [`GameLoop::begin`]. Run its [`ticks`](Self::ticks), draw, and
/// [`present`](Self::present) it.
///
/// Dropping it cancels it. If its ticks were not asked for, the next frame then gets them.
#[derive(Debug)]
#[must_use = "a frame that is dropped is cancelled"]
pub struct GameFrame<'a> {
    /// The frame's number, from 0, for [`GameLoop::gpu_time`] and for stamps.
    pub id: u64,
    /// Where to draw between the state before the last tick and the state after it. At least 0, and below 1.
    pub blend: f32,
    /// The time from the previous frame being seen to this one, for what moves without ticks.
    pub delta: Duration,
    /// When the frame should be seen. Animate by `delta`, and keep this for such things as lining up sound.
    pub time: Timestamp,
    /// Whether the next frame may have to start before the display has taken this one.
    /// Then leave out winit's `pre_present_notify`, which would hold it back.
    pub runs_ahead: bool,
    game: &'a mut GameLoop,
    open: OpenFrame,
    /// How long the ticks took. `None` until they are asked for.
    ticked: Cell<Option<Duration>>,
    is_presented: bool,
}

impl<'a> GameFrame<'a> {
    pub(super) fn begin(game: &'a mut GameLoop) -> Self {
        let open = game.open_frame();
        Self {
            id: open.frame.id,
            blend: open.advance.blend,
            delta: open.frame.delta,
            time: open.frame.time,
            runs_ahead: game.pacer.runs_ahead(),
            game,
            open,
            ticked: Cell::new(None),
            is_presented: false,
        }
    }

    /// The ticks to run before drawing. They are handed out once, and the time that they take is measured.
    pub fn ticks(&self) -> Ticks<'_> {
        let is_first_call = self.ticked.get().is_none();
        self.ticked.update(|span| span.or(Some(Duration::ZERO)));
        let spans = if is_first_call { self.open.spans.clone() } else { TickSpans::default() };
        Ticks { frame: self, spans, number: self.open.first_tick, begun: self.game.now() }
    }

    /// Calls `acquire`, and counts its time as a wait for the swap chain and not as work.
    ///
    /// Only a game that gets its texture after [`GameLoop::begin`] needs this.
    pub fn acquire<T>(&mut self, acquire: impl FnOnce() -> T) -> T {
        let begun = self.game.now();
        let texture = acquire();
        self.game.waited(self.open.frame.id, self.game.now() - begun);
        texture
    }

    /// Sleeps until the frame is due, and calls `present`, which must present or swap once.
    ///
    /// Submit or flush the drawing first, so that the GPU works during the sleep.
    pub fn present<T>(mut self, present: impl FnOnce() -> T) -> T {
        let id = self.open.frame.id;
        self.game.ticked(id, self.ticked.get().unwrap_or_default());
        self.game.before_present(id);
        let result = present();
        self.game.after_present(id);
        self.is_presented = true;
        result
    }

    /// The loop, to read its clock, its accumulator or its statistics during the frame.
    pub fn game(&self) -> &GameLoop {
        self.game
    }
}

impl Drop for GameFrame<'_> {
    fn drop(&mut self) {
        if self.is_presented {
            return;
        }
        self.game.cancel(self.open.frame.id);
        if self.ticked.get().is_none() {
            self.game.put_off_ticks(&self.open);
        }
    }
}

/// One update of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tick {
    /// How many ticks came before it.
    pub number: u64,
    /// The real time that it stands for, on [`GameLoop::now`]'s clock. Input stamped before its end belongs to it.
    pub span: Range<Timestamp>,
}

/// A frame's ticks: the result of [`GameFrame::ticks`]. The time until it is dropped counts as theirs.
#[derive(Debug)]
#[must_use = "the ticks are handed out only once"]
pub struct Ticks<'a> {
    frame: &'a GameFrame<'a>,
    spans: TickSpans,
    number: u64,
    begun: Timestamp,
}

impl Iterator for Ticks<'_> {
    type Item = Tick;

    fn next(&mut self) -> Option<Tick> {
        let tick = Tick { number: self.number, span: self.spans.next()? };
        self.number = self.number.saturating_add(1);
        Some(tick)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.spans.size_hint()
    }
}

impl ExactSizeIterator for Ticks<'_> {}

impl Drop for Ticks<'_> {
    fn drop(&mut self) {
        let span = self.frame.game.now() - self.begun;
        self.frame.ticked.update(|before| Some(before.unwrap_or_default() + span));
    }
}
