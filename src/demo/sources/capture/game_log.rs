//! What a game wrote itself: a list or a table of its frames, or a log of its own loop.

use anyhow::{Result, ensure};

use super::columns::Sample;
use super::format::{Calibration, Format, Order, RawFrame, counts_up, steps};
use super::frame::{Contents, OwnLoop};
use super::names::{Column, Role};
use super::rows::Row;
use super::table::Layout;
use crate::demo::judge::median::median;
use crate::demo::session::unit::Unit;

/// Deltas or timestamps.
const TIME: usize = 0;
const TICKS: usize = 1;
const ANIMATION: usize = 2;
const DISPLAYED: usize = 3;
const CAMERA: usize = 4;

pub struct GameLog {
    pub layout: Layout,
    holds_timestamps: bool,
    /// The other columns that could have been meant.
    others: String,
    warning: Option<String>,
}

impl GameLog {
    pub fn new(sample: &Sample<'_>) -> Result<Self> {
        sample.ensure_no_skips()?;
        let column = |role| sample.with_role(&[role]).map(|candidate| candidate.column.clone());
        let mut layout = Layout { required: vec![TIME, TICKS, ANIMATION], ..Layout::default() };
        let has_loop = column(Role::Ticks).and(column(Role::Animation)).is_some();
        let clock = sample.wanted()?.or(sample.with_role(&[Role::Timestamp, Role::Time]));
        let clock = clock.filter(|clock| clock.holds_timestamps() || clock.column.role == Role::Time);
        if let Some(clock) = clock.filter(|_| has_loop || column(Role::Displayed).is_some()) {
            layout.cells[TIME] = Some(clock.column.clone());
            layout.cells[TICKS] = column(Role::Ticks).filter(|_| has_loop);
            layout.cells[ANIMATION] = column(Role::Animation).filter(|_| has_loop);
            layout.cells[DISPLAYED] = column(Role::Displayed);
            layout.cells[CAMERA] = column(Role::Camera);
            return Ok(Self { layout, holds_timestamps: true, others: String::new(), warning: None });
        }
        let (chosen, warning) = sample.choose()?;
        layout.cells[TIME] = Some(chosen.column.clone());
        Ok(Self { layout, holds_timestamps: chosen.holds_timestamps(), others: sample.list(Some(chosen)), warning })
    }

    fn named_unit(&self, cell: usize) -> Option<Unit> {
        self.layout.cells[cell].as_ref()?.unit
    }

    fn timed_frames(&self, sample: &[Row], flag: Option<Unit>, unit: Unit) -> Result<Calibration> {
        let scale = |cell| flag.or(self.named_unit(cell)).unwrap_or(unit).in_ms();
        let [now_scale, animation_scale, displayed_scale] = [TIME, ANIMATION, DISPLAYED].map(scale);
        let frame_ms = median(steps(sample, TIME).filter(|step| *step > 0.0)).unwrap_or(0.0) * now_scale;
        let latency = |row: &Row| row.cells[DISPLAYED] * displayed_scale - row.cells[TIME] * now_scale;
        let latency_ms = median(sample.iter().filter(|row| row.cells[DISPLAYED] > 0.0).map(latency)).unwrap_or(0.0);
        ensure!(
            (-frame_ms..1000.0).contains(&latency_ms),
            "displayed_ms is typically {latency_ms:.1} ms from now_ms. \
             It has to be on the same clock, and to say when that row's own frame was shown"
        );

        let has_loop = self.layout.has(TICKS);
        let ticks_are_totals = counts_up(steps(sample, TICKS));
        let tells_fates = sample.iter().any(|row| row.cells[DISPLAYED] > 0.0);
        let mut last_total = None;
        let calibration = Calibration::new(Order::Rising { cell: TIME }, move |cells| {
            let total = cells[TICKS];
            let ticks = if ticks_are_totals { total - last_total.replace(total).unwrap_or(total) } else { total };
            let known = |value: f64| Some(value).filter(|value| value.is_finite());
            let now_ms = cells[TIME] * now_scale;
            // Games write 0 or -1 for a time that they never learnt.
            let is_placeholder = cells[DISPLAYED] <= 0.0 && cells[DISPLAYED] * displayed_scale < now_ms;
            let own = OwnLoop {
                ticks: ticks as u32,
                animation_ms: cells[ANIMATION] * animation_scale,
                camera_x: known(cells[CAMERA]),
            };
            let displayed_ms = known(cells[DISPLAYED] * displayed_scale).filter(|_| !is_placeholder);
            let is_dropped = tells_fates && cells[DISPLAYED].is_nan();
            Some(RawFrame { displayed_ms, is_dropped, own: has_loop.then_some(own), ..RawFrame::at(now_ms) })
        });
        Ok(Calibration { contents: if has_loop { Contents::OwnLoop } else { Contents::Readings }, ..calibration })
    }

    fn describe(&self, column: &Column, unit: Unit, is_guessed: bool) -> String {
        let which = if column.role == Role::Other && column.index == 0 && self.others.is_empty() {
            "".into()
        } else {
            format!(" column {column}")
        };
        let kind = if self.holds_timestamps { "timestamps" } else { "frame deltas" };
        let unit_advice = if is_guessed { "; if the unit is wrong, give --unit" } else { "" };
        let others =
            if self.others.is_empty() { "".into() } else { format!("; --column takes another: {}", self.others) };
        format!("read{which} as {kind} in {unit}{unit_advice}{others}")
    }
}

impl Format for GameLog {
    fn name(&self) -> &'static str {
        if self.layout.has(TICKS) { "a log of your own loop" } else { "a list of frames" }
    }

    fn calibrate(&self, sample: &[Row], flag: Option<Unit>) -> Result<Calibration> {
        let deltas: Vec<f64> = match self.holds_timestamps {
            true => steps(sample, TIME).map(f64::abs).collect(),
            false => sample.iter().map(|row| row.cells[TIME]).collect(),
        };
        ensure!(deltas.iter().any(|delta| *delta > 0.0), "time never moves on from one frame to the next");
        let given = flag.or(self.named_unit(TIME));
        let unit = given.map_or_else(|| Unit::guess(deltas.into_iter()), Ok)?;
        let mut calibration = match self.holds_timestamps {
            true => self.timed_frames(sample, flag, unit)?,
            false => Calibration::of_deltas(TIME, unit),
        };
        let taken = self.layout.cells[TIME].iter().map(|column| self.describe(column, unit, given.is_none()));
        calibration.notes.extend(taken.chain(self.warning.clone()));
        Ok(calibration)
    }
}
