//! Draws a plot as one strip for each lane, all on one scale. A strip is told by its name, never by a colour.

use maud::{Markup, Render, html};

use crate::demo::judge::series::{Extremes, Series};

/// A strip's own coordinates, which the page stretches to whatever room it has.
const WIDTH: f64 = 2000.0;
const HEIGHT: f64 = 200.0;
/// Labels on the scale stay this share of its height apart.
const MIN_LABEL_GAP: f64 = 0.15;
/// With this many frames in a column, extremes alone would make a rare judder look like a constant one.
const CROWDED: u64 = 8;

pub struct Strip<'a> {
    pub name: &'a str,
    /// What the strip shows, in figures.
    pub caption: String,
    pub series: &'a Series,
}

/// Linear around zero and logarithmic beyond `knee`, so that one spike does not flatten all else.
struct Axis {
    knee: f64,
    low: f64,
    high: f64,
}

impl Axis {
    /// From 0 at the top to 1 at the bottom.
    fn depth(&self, value: f64) -> f64 {
        let place = |value: f64| (value / self.knee).asinh();
        0.05 + 0.9 * (place(self.high) - place(value)) / (place(self.high) - place(self.low))
    }

    fn y(&self, value: f64) -> f64 {
        (HEIGHT * self.depth(value)).round()
    }

    /// Round values, the roundest first, for as long as their labels have room.
    fn marks(&self) -> Vec<f64> {
        let sizes = [1.0, 5.0, 2.0].map(|digit| (0..12).map(move |power| digit * 10_f64.powi(power)));
        let candidates = [0.0].into_iter().chain(sizes.into_iter().flatten().flat_map(|size| [size, -size]));
        let mut marks: Vec<f64> = Vec::new();
        for value in candidates.filter(|value| (self.low..=self.high).contains(value)) {
            if marks.iter().all(|mark| (self.depth(*mark) - self.depth(value)).abs() >= MIN_LABEL_GAP) {
                marks.push(value);
            }
        }
        marks
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power)
}

pub struct Plot<'a> {
    pub id: &'static str,
    pub title: &'static str,
    pub explanation: &'static str,
    /// What to call the mean of the values' sizes, if that is worth showing.
    pub mean: Option<&'static str>,
    /// The scale is compressed beyond this.
    pub knee: f64,
    /// The scale reaches this far even if no value does, so that nothing negligible looks large.
    pub at_least: Extremes,
    pub seconds: f64,
    pub strips: Vec<Strip<'a>>,
}

impl Render for Plot<'_> {
    fn render(&self) -> Markup {
        let is_crowded = |strip: &Strip<'_>| strip.series.columns().any(|(_, column)| column.count >= CROWDED);
        let mean = self.mean.filter(|_| self.strips.iter().any(is_crowded));
        let all = self.strips.iter().map(|strip| strip.series.extremes()).fold(self.at_least, Extremes::with);
        let axis = Axis { knee: self.knee, low: all.low.into(), high: all.high.into() };
        html! {
            section id=(self.id) {
                h2 { (self.title) }
                p {
                    (self.explanation)
                    @if let Some(mean) = mean { " The thick line is the " (mean) ", and the pale one reaches every extreme." }
                }
                @for strip in &self.strips { (self.strip(strip, &axis, mean.is_some())) }
                (self.times())
            }
        }
    }
}

impl Plot<'_> {
    fn strip(&self, strip: &Strip<'_>, axis: &Axis, with_mean: bool) -> Markup {
        let marks = axis.marks();
        let grid: String = marks.iter().map(|mark| format!("M0 {}H{WIDTH}", axis.y(*mark))).collect();
        let mut extremes = String::new();
        let mut means = String::from("M");
        let mut last_y = 0.0;
        for (seconds, column) in strip.series.columns() {
            let x = (WIDTH * seconds / self.seconds).round();
            // The line goes to the nearer extreme first, so that it never crosses a column twice.
            let mut ends = [column.extremes.low, column.extremes.high].map(|value| axis.y(value.into()));
            ends.sort_by(|a, b| (a - last_y).abs().total_cmp(&(b - last_y).abs()));
            extremes.extend(ends[usize::from(ends[0] == ends[1])..].iter().map(|y| format!("{x},{y} ")));
            last_y = ends[1];
            means += &format!("{x},{} ", axis.y(column.mean_size().min(axis.high)));
        }
        html! {
            figure {
                figcaption { b { (strip.name) } " " (strip.caption) }
                div.strip {
                    @for mark in marks { span style=(format!("top:{:.1}%", 100.0 * axis.depth(mark))) { (mark) } }
                    svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img"
                        aria-label={ (self.title) ", " (strip.name) ": " (strip.caption) } {
                        path.grid d=(grid) {}
                        polyline class=(if with_mean { "pale" } else { "plain" }) points=(extremes) {}
                        @if with_mean { path.mean d=(means) {} }
                    }
                }
            }
        }
    }

    fn times(&self) -> Markup {
        let (unit_seconds, unit) = match self.seconds {
            ..300.0 => (1.0, "s"),
            ..18_000.0 => (60.0, "min"),
            _ => (3600.0, "h"),
        };
        let length = self.seconds / unit_seconds;
        let step = round_step(length / 6.0);
        html! {
            div.times {
                @for time in (0..=6).map(|count| f64::from(count) * step).filter(|time| *time <= length) {
                    span style=(format!("left:{:.1}%", 100.0 * time / length)) { (time as f32) " " (unit) }
                }
            }
        }
    }
}
