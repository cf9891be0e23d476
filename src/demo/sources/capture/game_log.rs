//! A table that a game wrote itself: `now_ms,ticks,animation_ms`, or any with a column of times or frame times.

use anyhow::{Result, bail, ensure};

use super::fields::normalised;
use super::format::{Calibration, Format, Order, OwnLoop, RawFrame, counts_up, steps};
use super::list;
use super::names::{DELTA_NAMES, TIME_NAMES, unit_after};
use super::rows::Row;
use super::table::{Column, Header, Layout};
use super::units::{Unit, median};

const NOW: usize = 0;
const DELTA: usize = 1;
const FRAME: usize = 2;
const TICKS: usize = 3;
const ANIMATION: usize = 4;
const DISPLAYED: usize = 5;
const CAMERA: usize = 6;

pub struct GameLog {
    layout: Layout,
}

/// Whether `line` names a single column of times or frame times.
pub fn is_heading(line: &str) -> bool {
    unit_after(&[TIME_NAMES, DELTA_NAMES].concat(), &normalised(line)).is_some()
}

impl GameLog {
    pub fn detect(header: &Header) -> Option<(Self, Layout)> {
        let timed = |stems: &[&str]| stems.iter().find_map(|stem| header.find_by(|n| unit_after(&[stem], n).is_some()));
        let mut layout = Layout::default();
        let cells = &mut layout.cells;
        cells[NOW] = timed(TIME_NAMES);
        cells[DELTA] = timed(DELTA_NAMES);
        cells[FRAME] = header.find(&["frame", "framenumber", "frameindex"]);
        if cells[NOW].as_ref().is_some_and(|now| now.key.starts_with("now")) || timed(&["animation"]).is_some() {
            cells[TICKS] = header.find(&["ticks"]);
            cells[ANIMATION] = timed(&["animation"]);
            cells[DISPLAYED] = timed(&["displayed"]);
            cells[CAMERA] = header.find(&["camerax"]);
            cells[NOW].as_ref()?;
        } else if cells[DELTA].is_some() {
            // Frame times are usually the finer of the two, and a `time` beside them may be the time of day.
            cells[NOW] = None;
        }
        let clock = [NOW, DELTA].into_iter().find(|cell| layout.has(*cell))?;
        layout.required = vec![clock, TICKS, ANIMATION];
        Some((Self { layout: layout.clone() }, layout))
    }

    fn named_unit(&self, cell: usize) -> Option<Unit> {
        let Column { key, .. } = self.layout.cells[cell].as_ref()?;
        unit_after(&[TIME_NAMES, DELTA_NAMES, &["animation", "displayed"]].concat(), key)?
    }

    fn own_loop(&self, sample: &[Row], flag: Option<Unit>) -> Result<Calibration> {
        let has_loop = self.layout.has(TICKS);
        if has_loop != self.layout.has(ANIMATION) {
            let missing = if has_loop { "animation_ms" } else { "ticks" };
            bail!("it has no {missing} column. A log of your own loop needs now_ms,ticks,animation_ms");
        }
        let unit = flag.or(self.named_unit(NOW)).map_or_else(|| Unit::guess(steps(sample, NOW)), Ok)?;
        let scale = |cell| flag.or(self.named_unit(cell)).unwrap_or(unit).in_ms();
        let [now_scale, animation_scale, displayed_scale] = [NOW, ANIMATION, DISPLAYED].map(scale);
        let frame_ms = median(steps(sample, NOW).filter(|step| *step > 0.0)).unwrap_or(0.0) * now_scale;
        ensure!(frame_ms > 0.0, "time never moves on from one frame to the next");
        ensure!(
            flag.is_some() || (0.1..=1000.0).contains(&frame_ms),
            "the unit is unclear: frames would be {} ms apart. Give it with --unit s, ms, us or ns",
            frame_ms as f32
        );

        let latency = |row: &Row| row.cells[DISPLAYED] * displayed_scale - row.cells[NOW] * now_scale;
        let latency_ms = median(sample.iter().map(latency)).unwrap_or(0.0);
        ensure!(
            (-frame_ms..1000.0).contains(&latency_ms),
            "displayed_ms is typically {latency_ms:.1} ms from now_ms. \
             It has to be on the same clock, and to say when that row's own frame was shown"
        );

        let ticks_are_totals = counts_up(steps(sample, TICKS));
        let mut last_total = None;
        let calibration = Calibration::new(Order::Rising { cell: NOW }, move |cells| {
            let total = cells[TICKS];
            let ticks = if ticks_are_totals { total - last_total.replace(total).unwrap_or(total) } else { total };
            let known = |value: f64| Some(value).filter(|value| value.is_finite());
            let now_ms = cells[NOW] * now_scale;
            // Games write 0 or -1 for a time that they never learnt.
            let is_placeholder = cells[DISPLAYED] <= 0.0 && cells[DISPLAYED] * displayed_scale < now_ms;
            let own = OwnLoop {
                ticks: ticks as u32,
                animation_ms: cells[ANIMATION] * animation_scale,
                camera_x: known(cells[CAMERA]),
            };
            let displayed_ms = known(cells[DISPLAYED] * displayed_scale).filter(|_| !is_placeholder);
            Some(RawFrame { now_ms, presented_ms: None, displayed_ms, own: has_loop.then_some(own) })
        });
        Ok(Calibration { has_own_loop: has_loop, ..calibration })
    }
}

impl Format for GameLog {
    fn name(&self) -> &'static str {
        if self.layout.has(TICKS) { "a log of your own loop" } else { "a table of frames" }
    }

    fn calibrate(&self, sample: &[Row], unit: Option<Unit>) -> Result<Calibration> {
        list::ensure_no_skips(steps(sample, FRAME))?;
        if [TICKS, ANIMATION, DISPLAYED].iter().any(|cell| self.layout.has(*cell)) {
            return self.own_loop(sample, unit);
        }
        let cell = if self.layout.has(NOW) { NOW } else { DELTA };
        list::calibration(sample, cell, unit.or(self.named_unit(cell)))
    }
}
