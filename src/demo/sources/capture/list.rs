//! Numbers with no header: bare, in arrays, or with a log's words around them.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::Result;

use super::columns::Candidate;
use super::fields::{Dialect, RowShapes, Splitter};
use super::names::{Column, Role, normalised};
use super::rows::Rows;
use super::table::Layout;
use super::text::{Lines, is_comment, printable};
use super::tokens::{Token, Tokens, tokens};
use super::units::median;

/// A line with this many bare numbers is a run of frames, and no row of a table.
const MIN_RUN: usize = 5;

pub struct List {
    first_line: u64,
    mark: char,
    shape: Shape,
    pub layout: Layout,
}

enum Shape {
    /// Each number is a frame. The runs that follow one of these labels are a column.
    Runs { labels: Vec<String> },
    /// Each line that has this pattern is a frame.
    Lines { pattern: String },
}

/// A list with the numbers and the times of day of its first lines.
pub type Found = (List, Vec<Candidate>, Vec<f64>);

impl List {
    /// `None` if most lines of `head` do not look alike and hold a number.
    pub fn detect(head: &[(u64, String)]) -> Option<Found> {
        let mark = if has_decimal_commas(head) { ',' } else { '.' };
        let lines = head.iter().filter(|(_, text)| !is_comment(text)).map(|(line, text)| (*line, tokens(text, mark)));
        let lines: Vec<_> = lines.filter(|(_, found)| !found.numbers.is_empty()).collect();
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for line in &lines {
            alike.entry(pattern(&line.1.numbers)).or_default().push(line);
        }
        let weight = |lines: &[&(u64, Tokens<'_>)]| {
            let run = run(&lines[0].1.numbers);
            (lines.len() * run.as_ref().map_or(1, Vec::len), run.is_some())
        };
        let (pattern, usual) = alike.into_iter().max_by_key(|(_, lines)| weight(lines))?;
        let (first_line, example) = usual[0];
        let run_length = run(&example.numbers).map(|run| run.len());
        if run_length.is_none() && (usual.len() < 3 || usual.len() * 4 < head.len()) {
            return None;
        }

        let heading = |line: u64| head.iter().rfind(|(number, _)| *number < line).map_or("", |(_, text)| text);
        let mut candidates = columns(&example.numbers, heading(*first_line));
        for (_, found) in &usual {
            for (candidate, token) in candidates.iter_mut().zip(&found.numbers) {
                candidate.values.push(in_unit_of(&candidate.column, token));
            }
        }
        let is_wrapped =
            |length| usual.len() < 3 || length >= MIN_RUN && are_alike(&candidates[candidates.len() - length..]);
        if !run_length.is_some_and(|length| length > 1 && is_wrapped(length)) {
            let times_of_day = usual.iter().map(|(_, found)| found.time_of_day_ms).collect::<Option<_>>();
            let list =
                Self { first_line: *first_line, mark, shape: Shape::Lines { pattern }, layout: Layout::default() };
            return Some((list, candidates, times_of_day.unwrap_or_default()));
        }

        let runs: Vec<_> = lines.iter().filter_map(|(line, found)| Some((*line, run(&found.numbers)?))).collect();
        let first_line = runs[0].0;
        let mut labels = Vec::new();
        let mut candidates = Vec::new();
        for (_, run) in &runs {
            if labels.is_empty() || !run[0].word().is_empty() && !labels.iter().any(|label| label == run[0].word()) {
                labels.push(run[0].word().to_owned());
                candidates.extend(columns(&run[..1], heading(first_line)));
                candidates[labels.len() - 1].column.index = labels.len() - 1;
            }
            let candidate =
                &mut candidates[labels.iter().position(|label| label == run[0].word()).unwrap_or(labels.len() - 1)];
            candidate.values.extend(run.iter().map(|token| in_unit_of(&candidate.column, token)));
        }
        Some((
            Self { first_line, mark, shape: Shape::Runs { labels }, layout: Layout::default() },
            candidates,
            Vec::new(),
        ))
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
            let numbers = tokens(text, self.mark).numbers;
            match &self.shape {
                Shape::Lines { pattern: usual } if pattern(&numbers) == *usual => {
                    if shapes.is_cut_short(1, numbers[numbers.len() - 1].text, line.has_end) {
                        rows.bad.cut_short = Some(line.number);
                    } else {
                        let cells = self.layout.gather(|column| Ok(in_unit_of(column, &numbers[column.index])));
                        rows.push(line.number, [""; 3], cells)?;
                    }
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

/// The words next to a line's numbers. Lines from one `print` have the same.
fn pattern(numbers: &[Token<'_>]) -> String {
    numbers.iter().flat_map(|token| [token.word(), "#", token.suffix]).collect()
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
fn has_decimal_commas(head: &[(u64, String)]) -> bool {
    let (mut wholes, mut others) = (Vec::new(), 0);
    for word in head.iter().flat_map(|(_, text)| text.split(|c: char| !c.is_ascii_digit() && !",.:".contains(c))) {
        let word = word.trim_matches([',', '.', ':']);
        match word.split_once(',') {
            _ if word.contains(':') => {}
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
