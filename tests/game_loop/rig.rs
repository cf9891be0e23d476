//! A game on a display whose swap returns when the frame is shown.

use std::time::Duration;

use framestamp::{GameLoop, Rate, Stamp, Timestamp, VirtualTime};

pub fn ms(millis: f64) -> Duration {
    Duration::from_secs_f64(millis / 1e3)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Swap {
    Vsync,
    Immediate,
    /// Variable refresh, of which the stamps tell nothing.
    Variable,
}

pub struct Rig {
    pub game: GameLoop,
    pub time: VirtualTime,
    pub swap: Swap,
    pub work: Duration,
    refresh: Rate,
    last_shown: Timestamp,
}

pub struct Seen {
    pub begun: Timestamp,
    pub shown: Timestamp,
    /// In ticks.
    pub drawn: f64,
}

impl Rig {
    pub fn new(hz: u32, swap: Swap) -> Self {
        let time = VirtualTime::new();
        let mut game = GameLoop::on_virtual_time(&time, Rate::hz(60));
        game.set_advertised_rate(Some(Rate::hz(hz)));
        Self { game, time, swap, work: ms(2.0), refresh: Rate::hz(hz), last_shown: Timestamp::default() }
    }

    pub fn frame(&mut self) -> Seen {
        self.game.wait();
        self.frame_without_wait()
    }

    pub fn frame_without_wait(&mut self) -> Seen {
        let frame = self.game.begin();
        let (id, begun) = (frame.id, self.time.now());
        frame.ticks().for_each(drop);
        let drawn = frame.game().step().ticks() as f64 + f64::from(frame.blend);
        self.time.advance(self.work);
        let shown = frame.present(|| {
            let now = self.time.now();
            let shown = match self.swap {
                Swap::Vsync => self.refresh.span_of(self.refresh.ticks_in(now.as_duration()) + 1).into(),
                Swap::Immediate => now,
                Swap::Variable => now.max(self.last_shown + self.refresh.period()),
            };
            self.time.advance(shown - now);
            shown
        });
        self.last_shown = shown;
        if self.swap == Swap::Vsync {
            self.game.observe(Stamp::Shown { frame: id, at: shown });
        }
        Seen { begun, shown, drawn }
    }

    pub fn run(&mut self, seconds: u64) -> Vec<Seen> {
        let end = self.time.now() + Duration::from_secs(seconds);
        std::iter::from_fn(|| (self.time.now() < end).then(|| self.frame())).collect()
    }
}

pub fn fps(frames: &[Seen]) -> f64 {
    (frames.len() - 1) as f64 / (frames[frames.len() - 1].shown - frames[0].shown).as_secs_f64()
}
