//! Numbers with no header: bare, in arrays, or with a log's words around them.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::ops::Range;
use std::ptr;

use anyhow::Result;

use super::columns::Candidate;
use super::fields::{Dialect, RowShapes, Splitter};
use super::line_kinds::LineSorter;
use super::names::{Column, Role, normalised};
use super::rows::Rows;
use super::table::Layout;
use super::text::{Head, Lines, is_comment, printable};
use super::tokens::{Notation, Token, Tokens, tokens};
use crate::demo::judge::median::median;

/// A line with this many bare numbers is a run of frames, and no row of a table.
const MIN_RUN: usize = 5;

pub struct List {
    first_line: u64,
    notation: Notation,
    shape: Shape,
    pub layout: Layout,
}

enum Shape {
    /// Each number is a frame. The runs that follow one of these labels are a column.
    Runs { labels: Vec<String> },
    /// A frame may print several lines. Their numbers are the columns, in the order of these kinds.
    Lines { sorter: LineSorter, kinds: Vec<LineKind> },
}

/// The lines from one `print`.
struct LineKind {
    pattern: String,
    columns: Range<usize>,
}

type NumberedLine<'a> = (u64, Tokens<'a>);

/// A list with the numbers and the times of day of its first lines.
pub type Found = (List, Vec<Candidate>, Vec<f64>);

impl List {
    /// `None` if most lines of `head` do not look alike and hold a number.
    pub fn detect(head: &Head, has_spans: bool) -> Option<Found> {
        let notation = Notation { decimal_mark: if has_decimal_commas(head) { ',' } else { '.' }, has_spans };
        let lines =
            head.iter().filter(|(_, text)| !is_comment(text)).map(|(line, text)| (*line, tokens(text, notation)));
        let lines: Vec<_> = lines.filter(|(_, found)| !found.numbers.is_empty()).collect();
        let sorter = LineSorter::for_lines(lines.iter().map(|(_, found)| &found.numbers[..]));
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for line in &lines {
            alike.entry(sorter.pattern(&line.1.numbers)).or_default().push(line);
        }
        let weight = |lines: &[&NumberedLine<'_>]| {
            let run = run(&lines[0].1.numbers);
            (lines.len() * run.as_ref().map_or(1, Vec::len), run.is_some())
        };
        let usual = alike.values().max_by_key(|lines| weight(lines))?;
        let run_length = run(&usual[0].1.numbers).map(|run| run.len());
        let candidates = candidates_of(usual, head);
        let is_wrapped =
            |length| usual.len() < 3 || length >= MIN_RUN && are_alike(&candidates[candidates.len() - length..]);
        if run_length.is_some_and(|length| length > 1 && is_wrapped(length)) {
            return Some(Self::of_runs(&lines, head, notation));
        }

        let is_frequent =
            |lines: &&Vec<_>| lines.len() >= 3 && lines.len() as f64 >= sorter.least_share() * usual.len() as f64;
        let mut frequent: Vec<_> =
            alike.values().filter(|lines| ptr::eq(*lines, usual) || is_frequent(lines)).collect();
        frequent.sort_by_key(|lines| lines[0].0);
        let count: usize = frequent.iter().map(|lines| lines.len()).sum();
        if run_length.is_none() && (count < 3 || count * 4 < head.len()) {
            return None;
        }
        let times_of_day = usual.iter().map(|(_, found)| found.time_of_day_ms).collect::<Option<_>>();
        let (list, candidates) = Self::of_lines(&frequent, head, notation, sorter);
        Some((list, candidates, times_of_day.unwrap_or_default()))
    }

    fn of_lines(
        frequent: &[&Vec<&NumberedLine<'_>>],
        head: &Head,
        notation: Notation,
        sorter: LineSorter,
    ) -> (Self, Vec<Candidate>) {
        let mut kinds = Vec::new();
        let mut candidates = Vec::new();
        for lines in frequent {
            let first_column = candidates.len();
            for mut candidate in candidates_of(lines, head) {
                candidate.column.index += first_column;
                candidates.push(candidate);
            }
            if let Some(name) = sorter.name(&lines[0].1.numbers) {
                let column = &mut candidates[first_column].column;
                (column.key, column.name) = (normalised(&name), name);
            }
            kinds.push(LineKind {
                pattern: sorter.pattern(&lines[0].1.numbers),
                columns: first_column..candidates.len(),
            });
        }
        let first_line = frequent[0][0].0;
        (Self { first_line, notation, shape: Shape::Lines { sorter, kinds }, layout: Layout::default() }, candidates)
    }

    fn of_runs(lines: &[NumberedLine<'_>], head: &Head, notation: Notation) -> Found {
        let runs: Vec<_> = lines.iter().filter_map(|(line, found)| Some((*line, run(&found.numbers)?))).collect();
        let first_line = runs[0].0;
        let mut labels: Vec<String> = Vec::new();
        let mut candidates = Vec::new();
        let mut index = 0;
        for (_, run) in &runs {
            let label = run[0].word();
            // A run with no label goes on from the one before.
            if labels.is_empty() || !label.is_empty() {
                index = labels.iter().position(|known| known == label).unwrap_or(labels.len());
            }
            if index == labels.len() {
                labels.push(label.to_owned());
                candidates.extend(columns(&run[..1], heading(head, first_line)));
                candidates[index].column.index = index;
            }
            let candidate = &mut candidates[index];
            candidate.values.extend(run.iter().map(|token| in_unit_of(&candidate.column, token)));
        }
        let list = Self { first_line, notation, shape: Shape::Runs { labels }, layout: Layout::default() };
        (list, candidates, Vec::new())
    }

    pub fn read(&self, input: impl BufRead, rows: &mut Rows) -> Result<()> {
        let mut lines = Lines::new(input);
        let mut shapes = RowShapes::default();
        let mut run_index = 0;
        while let Some(line) = lines.next()? {
            let text = line.text.trim();
            if line.number < self.first_line || is_comment(text) || text.trim_matches([']', ')', '}', ';']).is_empty() {
                continue;
            }
            let numbers = tokens(text, self.notation).numbers;
            match &self.shape {
                Shape::Lines { sorter, kinds } if let Some(columns) = columns_of(kinds, &sorter.pattern(&numbers)) => {
                    if !self.layout.cells[0].as_ref().is_some_and(|time| columns.contains(&time.index)) {
                        continue;
                    }
                    if shapes.is_cut_short(1, numbers[numbers.len() - 1].text, line.has_end) {
                        rows.bad.cut_short = Some(line.number);
                        continue;
                    }
                    let cells = self.layout.gather(|column| match columns.contains(&column.index) {
                        true => Ok(in_unit_of(column, &numbers[column.index - columns.start])),
                        false => Err(format!("{} is on another line; write one line for each frame", column.name)),
                    });
                    rows.push(line.number, [""; 3], cells)?;
                }
                Shape::Runs { labels } if let Some(run) = run(&numbers) => {
                    let word = run[0].word();
                    if !word.is_empty() {
                        run_index = labels.iter().position(|label| label == word).unwrap_or(usize::MAX);
                    }
                    for token in run.iter().filter(|_| self.layout.reads(run_index)) {
                        rows.push(line.number, [""; 3], self.layout.gather(|column| Ok(in_unit_of(column, token))))?;
                    }
                }
                _ => rows.bad.add(line.number, format_args!("\"{}\" is not like the other lines", printable(text))),
            }
        }
        Ok(())
    }
}

fn columns_of<'a>(kinds: &'a [LineKind], pattern: &str) -> Option<&'a Range<usize>> {
    kinds.iter().find(|kind| kind.pattern == pattern).map(|kind| &kind.columns)
}

/// A column for each number of these lines, which are alike.
fn candidates_of(lines: &[&NumberedLine<'_>], head: &Head) -> Vec<Candidate> {
    let (first_line, example) = lines[0];
    let mut candidates = columns(&example.numbers, heading(head, *first_line));
    for (_, found) in lines {
        for (candidate, token) in candidates.iter_mut().zip(&found.numbers) {
            candidate.values.push(in_unit_of(&candidate.column, token));
        }
    }
    candidates
}

fn heading(head: &Head, line: u64) -> &str {
    head.iter().rfind(|(number, _)| *number < line).map_or("", |(_, text)| text)
}

/// The numbers of a line that has no words between them, if it is bare or they are many.
fn run<'a>(numbers: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let run: Vec<_> = numbers.iter().copied().filter(|token| !token.is_id).collect();
    let is_bare = run.first()?.word().is_empty() && run.last()?.suffix.is_empty();
    (run[1..].iter().all(|token| token.word().is_empty()) && (is_bare || run.len() >= MIN_RUN)).then_some(run)
}

/// Names each number by the words before it, or by the `heading` above if that has a name for each.
fn columns(numbers: &[Token<'_>], heading: &str) -> Vec<Candidate> {
    let names = match numbers.len() {
        1 => vec![heading.to_owned()],
        _ => Splitter::new(Dialect::of_header(heading)).all(heading),
    };
    // A title such as "Level 2, 30 s" gives no unit.
    let is_heading = names.len() == numbers.len() && !heading.contains(char::is_numeric);
    let column = |(index, token): (usize, &Token<'_>)| {
        let labelled = Column::labelled(index, token.label);
        let headed = is_heading.then(|| Column::labelled(index, &names[index]));
        let says_more =
            |headed: &Column| labelled.name.is_empty() || labelled.role == Role::Other && headed.role != Role::Other;
        let column = headed.filter(says_more).unwrap_or(labelled.clone());
        let role = match column.role {
            Role::Rate | Role::Id if token.unit.is_some() => Role::Other,
            Role::Id if token.value.fract() != 0.0 => Role::Other,
            Role::Other if token.is_id => Role::Id,
            Role::Other if token.unit.is_none() && normalised(token.suffix) == "fps" => Role::Rate,
            role => role,
        };
        Candidate { column: Column { role, unit: token.unit.or(column.unit), ..column }, values: Vec::new() }
    };
    numbers.iter().enumerate().map(column).collect()
}

/// Rust and Go print each duration in the unit that suits it.
fn in_unit_of(column: &Column, token: &Token<'_>) -> f64 {
    match (token.unit, column.unit) {
        (Some(own), Some(usual)) if own != usual => token.value * own.in_ms() / usual.in_ms(),
        _ => token.value,
    }
}

/// `16,7` on every line is one number, unless the part before the comma numbers the lines.
fn has_decimal_commas(head: &Head) -> bool {
    let mut wholes = Vec::new();
    let mut others = 0;
    for word in head.iter().flat_map(|(_, text)| text.split(|c: char| !c.is_ascii_digit() && !",.:".contains(c))) {
        let word = word.trim_matches([',', '.', ':']);
        let is_time_or_date = word.contains(':') || !word.contains(',') && word.matches('.').count() > 1;
        match word.split_once(',') {
            _ if is_time_or_date => {}
            Some((whole, rest)) if !word.contains('.') && !rest.contains(',') => wholes.extend(whole.parse::<f64>()),
            _ => others += usize::from(word.contains(['.', ','])),
        }
    }
    wholes.len() > others && !(wholes.len() > 2 && wholes.windows(2).all(|pair| pair[1] == pair[0] + 1.0))
}

/// Whether the columns are one list wrapped over lines: none stands out from its neighbour.
fn are_alike(columns: &[Candidate]) -> bool {
    let typical = |column: &Candidate| median(column.values.iter().copied()).unwrap_or(0.0);
    columns.windows(2).all(|pair| (0.4..2.5).contains(&(typical(&pair[1]) / typical(&pair[0]))))
}
