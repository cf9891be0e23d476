//! The game: in each lane a walker moves a fixed step a tick, and the camera follows.

use std::collections::VecDeque;

use crate::demo::loops::lane::LaneFrame;
use crate::demo::render::{Facing, Walker};

/// Map pixels walked in one frame of the walk cycle.
const STRIDE_LENGTH: f64 = 12.0;
/// Turns beyond this many, as typed in a pause, push out the oldest.
const MAX_WAITING_TURNS: usize = 8;

/// East and south, each -1, 0 or 1.
pub type Heading = [i8; 2];
/// The way in which every walker sets out.
pub const EAST: Heading = [1, 0];

pub struct Scene {
    movers: Vec<Mover>,
}

#[derive(Clone)]
struct Mover {
    previous: [f64; 2],
    current: [f64; 2],
    heading: Heading,
    /// Each tick takes one, so a tap between two ticks is not lost.
    turns: VecDeque<Heading>,
    /// Map pixels a tick.
    step: f64,
    walked: f64,
    blend: f64,
}

impl Scene {
    pub fn new(start: [f64; 2], lanes: usize) -> Self {
        let mover = Mover {
            previous: start,
            current: start,
            heading: EAST,
            turns: VecDeque::new(),
            step: 0.0,
            walked: 0.0,
            blend: 1.0,
        };
        Self { movers: vec![mover; lanes] }
    }

    /// Puts this many lanes where the last one is, which by default is the one that keeps time.
    pub fn line_up(&mut self, lanes: usize) {
        if let Some(leader) = self.movers.pop() {
            self.movers = vec![leader; lanes];
        }
    }

    pub fn steer(&mut self, heading: Heading) {
        for mover in &mut self.movers {
            mover.turns.push_back(heading);
            mover.turns.drain(..mover.turns.len().saturating_sub(MAX_WAITING_TURNS));
        }
    }

    /// Runs each lane's ticks, of `step` map pixels each.
    pub fn run(&mut self, lanes: &[LaneFrame], step: f64) {
        for (mover, lane) in self.movers.iter_mut().zip(lanes) {
            mover.step = step;
            (0..lane.ticks).for_each(|_| mover.tick());
            mover.blend = lane.blend;
        }
    }

    pub fn walker(&self, lane: usize) -> Walker {
        let mover = &self.movers[lane];
        if mover.blend > 1.0 { mover.predicted().walker() } else { mover.walker() }
    }
}

impl Mover {
    /// A copy that has run the next tick, with the input that is waiting for it.
    fn predicted(&self) -> Self {
        let mut copy = Self { blend: self.blend - 1.0, ..self.clone() };
        copy.tick();
        copy
    }

    fn walker(&self) -> Walker {
        let Self { previous, current, heading, walked, blend, .. } = self;
        let facing = match heading {
            [1, _] => Facing::Right,
            [-1, _] => Facing::Left,
            [_, -1] => Facing::Up,
            _ => Facing::Down,
        };
        let position = [0, 1].map(|axis| previous[axis] + (current[axis] - previous[axis]) * blend);
        Walker { position, facing, stride: (walked / STRIDE_LENGTH % f64::from(Walker::STRIDES)) as u32 }
    }

    fn tick(&mut self) {
        self.heading = self.turns.pop_front().unwrap_or(self.heading);
        let direction = self.heading.map(f64::from);
        let length = direction[0].hypot(direction[1]).max(1.0);
        self.previous = self.current;
        self.current = [0, 1].map(|axis| self.current[axis] + direction[axis] / length * self.step);
        self.walked += self.step;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lane(ticks: u32, blend: f64) -> LaneFrame {
        LaneFrame { ticks, blend, ..LaneFrame::default() }
    }

    #[test]
    fn a_tap_in_a_frame_with_no_tick_is_not_lost() {
        let mut scene = Scene::new([0.0, 0.0], 2);
        scene.steer([0, -1]);
        scene.steer([1, 0]);
        scene.run(&[lane(0, 1.0), lane(1, 1.0)], 4.0);
        assert_eq!([0, 1].map(|lane| scene.walker(lane).position), [[0.0, 0.0], [0.0, -4.0]]);
        scene.run(&[lane(2, 1.0), lane(1, 1.0)], 4.0);
        assert_eq!([0, 1].map(|lane| scene.walker(lane).position), [[4.0, -4.0]; 2]);
    }

    #[test]
    fn a_prediction_answers_a_key_at_once_and_leaves_it_for_the_real_tick() {
        let mut scene = Scene::new([0.0, 0.0], 2);
        let run = |scene: &mut Scene, ticks, phase: f64| {
            scene.run(&[lane(ticks, phase), lane(ticks, 1.0 + phase)], 4.0);
            [0, 1].map(|lane| scene.walker(lane).position[0])
        };
        assert_eq!(run(&mut scene, 1, 0.25), [1.0, 5.0]);
        scene.steer([-1, 0]);
        assert_eq!(run(&mut scene, 0, 0.75), [3.0, 1.0]);
        assert_eq!(run(&mut scene, 1, 0.25), [3.0, -1.0]);
    }

    #[test]
    fn a_slow_lane_falls_behind_until_it_is_lined_up() {
        let mut scene = Scene::new([0.0, 0.0], 2);
        scene.run(&[lane(1, 1.0), lane(3, 0.5)], 4.0);
        assert_eq!([0, 1].map(|lane| scene.walker(lane).position[0]), [4.0, 10.0]);
        scene.line_up(3);
        assert_eq!([0, 1, 2].map(|lane| scene.walker(lane).position[0]), [10.0; 3]);
    }
}
