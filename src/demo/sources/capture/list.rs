//! A plain list of frame times or timestamps, bare or pasted with a log's words around them.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::{Result, bail, ensure};

use super::fields::{RowShapes, normalised};
use super::format::{Calibration, Format, counts_up, steps};
use super::names::{DELTA_NAMES, TIME_NAMES, unit_after};
use super::rows::{CELLS, Row, Rows};
use super::table::{cut_short, is_comment};
use super::text::{Lines, printable};
use super::tokens::{Token, tokens, words};
use super::units::{Unit, median};

/// A line with this many bare numbers is a run of frames, and no row of a table.
const MIN_RUN: usize = 5;

pub struct List {
    first_line: u64,
    decimal_comma: bool,
    shape: Shape,
    unit: Option<Unit>,
}

enum Shape {
    /// Every number is a frame.
    Run,
    /// Each line has the same `words` and `count` numbers, of which one is the frame's.
    Lines { words: String, count: usize, pick: usize },
}

impl List {
    /// `None` if most lines of `head` do not look alike and hold a number.
    pub fn detect(head: &[(u64, String)]) -> Result<Option<Self>> {
        let decimal_comma = has_decimal_commas(head);
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (number, text) in head.iter().filter(|(_, text)| !is_comment(text)) {
            let numbers: Vec<Token> = tokens(text, decimal_comma).collect();
            if !numbers.is_empty() {
                alike.entry((words(text, decimal_comma), numbers.len())).or_default().push((*number, numbers));
            }
        }
        let weight = |words: &str, count: usize, lines: usize| if words.is_empty() { lines * count } else { lines };
        let usual =
            alike.iter().max_by_key(|((words, count), lines)| (weight(words, *count, lines.len()), words.is_empty()));
        let Some(((words, count), lines)) = usual else { return Ok(None) };
        if !words.is_empty() && (lines.len() < 3 || lines.len() * 4 < head.len()) {
            return Ok(None);
        }

        let columns: Vec<Vec<Token>> = (0..*count).map(|at| lines.iter().map(|(_, line)| line[at]).collect()).collect();
        let is_run = words.is_empty() && *count > 1 && (lines.len() < 3 || (*count >= MIN_RUN && are_alike(&columns)));
        let (shape, example) = if is_run {
            (Shape::Run, lines[0].1[0])
        } else {
            let pick = pick_column(&columns, lines[0].0)?;
            (Shape::Lines { words: words.clone(), count: *count, pick }, columns[pick][0])
        };

        let bare_lines = alike.iter().filter(|((words, _), _)| is_run && words.is_empty());
        let first_line = bare_lines.map(|(_, lines)| lines[0].0).fold(lines[0].0, u64::min);
        let heading = head.iter().rfind(|(number, _)| *number < first_line).map_or("", |(_, text)| text);
        ensure!(
            ![normalised(heading), normalised(example.label), normalised(example.suffix)].contains(&"fps".to_owned()),
            "it lists frame rates, which are averages and skip frames. Log each frame's time instead"
        );
        let unit = example.unit().or_else(|| unit_in(example.label)).or_else(|| unit_in(heading));
        Ok(Some(Self { first_line, decimal_comma, shape, unit }))
    }

    pub fn read(&self, input: impl BufRead, rows: &mut Rows) -> Result<Vec<String>> {
        let (mut lines, mut shapes, mut notes) = (Lines::new(input), RowShapes::default(), Vec::new());
        while let Some(line) = lines.next()? {
            let text = line.text.trim();
            if line.number < self.first_line || is_comment(text) || text.trim_matches([']', ')', '}', ';']).is_empty() {
                continue;
            }
            let numbers = || tokens(text, self.decimal_comma);
            let mut push = |token: Token| rows.push(line.number, [""; 3], [self.in_usual_unit(token); CELLS]);
            let words_here = words(text, self.decimal_comma);
            match &self.shape {
                Shape::Run if words_here.is_empty() => numbers().try_for_each(push)?,
                Shape::Lines { words, count, pick } if *words == words_here && numbers().count() == *count => {
                    let Some(token) = numbers().nth(*pick) else { continue };
                    if shapes.is_cut_short(1, token.text, line.has_end) {
                        notes.push(cut_short(line.number));
                    } else {
                        push(token)?;
                    }
                }
                _ => rows.bad.add(line.number, format_args!("\"{}\" is not like the other lines", printable(text))),
            }
        }
        Ok(notes)
    }

    /// Rust and Go print each duration in the unit that suits it.
    fn in_usual_unit(&self, token: Token) -> f64 {
        match (token.unit(), self.unit) {
            (Some(own), Some(usual)) if own != usual => token.value * own.in_ms() / usual.in_ms(),
            _ => token.value,
        }
    }
}

impl Format for List {
    fn name(&self) -> &'static str {
        "a plain list"
    }

    fn calibrate(&self, sample: &[Row], unit: Option<Unit>) -> Result<Calibration> {
        calibration(sample, 0, unit.or(self.unit))
    }
}

/// Frames from one column, which holds timestamps if it counts up and frame times if it does not.
pub fn calibration(sample: &[Row], cell: usize, unit: Option<Unit>) -> Result<Calibration> {
    let are_timestamps = counts_up(steps(sample, cell));
    let deltas: Vec<f64> =
        if are_timestamps { steps(sample, cell).collect() } else { sample.iter().map(|row| row.cells[cell]).collect() };
    let guess = Unit::guess(deltas.iter().copied());
    ensure!(deltas.iter().any(|delta| *delta > 0.0), "time never moves on from one frame to the next");
    let (unit, advice) = match unit {
        Some(unit) => (unit, ""),
        None => (guess?, "; if that is wrong, give --unit"),
    };
    let (calibration, kind) = match are_timestamps {
        true => (Calibration::of_timestamps(cell, unit), "timestamps"),
        false => (Calibration::of_deltas(cell, unit), "frame deltas"),
    };
    Ok(Calibration { note: Some(format!("read as {kind} in {unit}{advice}")), ..calibration })
}

/// Refuses a log whose frame numbers, which change by `steps`, often jump.
pub fn ensure_no_skips(steps: impl Iterator<Item = f64> + Clone) -> Result<()> {
    let jumps = steps.clone().filter(|step| *step > 1.0).count();
    ensure!(
        jumps * 10 <= steps.count(),
        "its frame numbers jump, so it skips frames, and replay needs every one. Log each frame"
    );
    Ok(())
}

/// `16,7` on every line is one number, unless the part before the comma numbers the lines.
fn has_decimal_commas(head: &[(u64, String)]) -> bool {
    let (mut wholes, mut others) = (Vec::new(), 0);
    for (_, text) in head {
        for word in text.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.') {
            let word = word.trim_matches([',', '.']);
            match word.split_once(',') {
                Some((whole, rest)) if !word.contains('.') && !rest.contains(',') => {
                    wholes.extend(whole.parse::<f64>())
                }
                _ => others += usize::from(word.contains(['.', ','])),
            }
        }
    }
    wholes.len() > others && !(wholes.len() > 2 && wholes.windows(2).all(|pair| pair[1] == pair[0] + 1.0))
}

/// Whether the columns are one list wrapped over lines: none stands out from its neighbour.
fn are_alike(columns: &[Vec<Token>]) -> bool {
    let typical = |column: &Vec<Token>| median(column.iter().map(|token| token.value)).unwrap_or(0.0);
    columns.windows(2).all(|pair| (0.4..2.5).contains(&(typical(&pair[1]) / typical(&pair[0]))))
}

/// Which of each line's numbers is the frame's time.
fn pick_column(columns: &[Vec<Token>], line: u64) -> Result<usize> {
    if columns.len() == 1 {
        return Ok(0);
    }
    let changes = |at: usize| columns[at].windows(2).map(|pair| pair[1].value - pair[0].value);
    let is_whole = |at: usize| columns[at].iter().all(|token| token.text.bytes().all(|byte| byte.is_ascii_digit()));
    let label = |at: usize| normalised(columns[at][0].label);
    let is_counter = |at: usize| {
        is_whole(at) && counts_up(changes(at)) && (label(at) == "frame" || median(changes(at)) == Some(1.0))
    };
    let all = 0..columns.len();
    if let Some(counter) = all.clone().find(|at| is_counter(*at)) {
        ensure_no_skips(changes(counter))?;
    }
    let is_named = |at: usize, names| unit_after(names, &label(at)).is_some();
    let clues: [&dyn Fn(usize) -> bool; 5] = [
        &|at| is_named(at, DELTA_NAMES),
        &|at| is_named(at, TIME_NAMES),
        &|at| columns[at][0].unit().is_some(),
        &|_| true,
        &|at| changes(at).any(|change| change != 0.0),
    ];
    for clue in clues {
        if let [only] = all.clone().filter(|at| !is_counter(*at) && clue(*at)).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
    }
    bail!(
        "line {line} has {} numbers, and it is unclear which is the frame's time. \
         Keep one, or add a header that calls it delta_ms or now_ms (for your own loop: now_ms,ticks,animation_ms)",
        columns.len()
    )
}

/// The unit that a heading such as `Frame time (ms)` or `dt_us` ends in.
fn unit_in(heading: &str) -> Option<Unit> {
    let last_word = heading.split(|c: char| !c.is_alphanumeric()).rfind(|word| !word.is_empty())?;
    let is_a_length = heading.contains(|c: char| c.is_ascii_digit());
    let named = || unit_after(&[TIME_NAMES, DELTA_NAMES].concat(), &normalised(heading))?;
    Unit::named(&normalised(last_word)).filter(|_| !is_a_length).or_else(named)
}
