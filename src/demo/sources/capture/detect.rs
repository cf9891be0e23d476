//! Tells the formats apart by content.

use anyhow::{Result, bail, ensure};

use super::columns::{Candidate, Sample};
use super::fields::{Dialect, Splitter};
use super::format::Format;
use super::game_log::GameLog;
use super::list::List;
use super::mangohud::MangoHud;
use super::names::{Column, Header, Role, normalised};
use super::presentmon::PresentMon;
use super::refusals;
use super::table::{Layout, Table};
use super::text::{Head, is_comment, printable};
use crate::demo::session::unit::Unit;

/// How many lines that are not empty may stand above a header.
const MAX_TITLE_LINES: usize = 200;

pub enum Kind {
    Json,
    Table(Box<dyn Format>, Box<Table>),
    List(Box<dyn Format>, Box<List>),
}

/// What a file is, from its first lines. `wanted` and `unit` are the flags.
pub fn detect(head: &Head, wanted: Option<&str>, unit: Option<Unit>) -> Result<Kind> {
    let Some((_, first)) = head.first() else { bail!("it is empty") };
    let top = &head[..head.len().min(MAX_TITLE_LINES + 1)];
    refusals::refuse_by_name(top)?;
    if let Some(kind) = is_json(top).then_some(Kind::Json).or_else(|| tools_table(head, top.len())) {
        ensure!(wanted.is_none(), "it is a tool's capture, whose columns are known, so --column does not apply");
        return Ok(kind);
    }
    let sample = |candidates, times_of_day_ms| Sample { candidates, times_of_day_ms, wanted, unit };
    if let Some((mut table, candidates)) = games_table(head, top.len(), wanted) {
        let has = |role| candidates.iter().any(|candidate| candidate.column.role == role);
        if has(Role::Timestamp) && has(Role::Ticks) != has(Role::Animation) && wanted.is_none() {
            let missing = if has(Role::Ticks) { "animation_ms" } else { "ticks" };
            bail!("it has no {missing} column. A log of your own loop needs now_ms,ticks,animation_ms");
        }
        let log = GameLog::new(&sample(candidates, Vec::new()))?;
        table.layout = log.layout.clone();
        return Ok(Kind::Table(Box::new(log), Box::new(table)));
    }
    let is_header = |text: &str| ["nowms", "processid"].iter().any(|name| normalised(text).contains(name));
    if let [(line, _)] = head[top.len()..].iter().filter(|(_, text)| is_header(text)).collect::<Vec<_>>()[..] {
        bail!("its header is on line {line}, below more than the limit of {MAX_TITLE_LINES} title lines");
    }
    refusals::refuse_surface_flinger(head)?;
    let as_list = |has_spans| {
        let (mut list, candidates, times_of_day_ms) = List::detect(head, has_spans)?;
        let sample = sample(candidates, times_of_day_ms);
        let has_times = sample.has_times();
        let kind = GameLog::new(&sample).map(|log| {
            list.layout = log.layout.clone();
            Kind::List(Box::new(log), Box::new(list))
        });
        Some((has_times, kind))
    };
    // What looks like a time of day is the frame's time only where no other number can be.
    let found = match as_list(false) {
        found @ Some((true, _)) => found,
        found => as_list(true).filter(|(has_times, _)| *has_times).or(found),
    };
    let Some((_, kind)) = found else {
        ensure!(head.len() > 1 || Column::new(0, first).role == Role::Other, "too few frames: it has only a heading");
        bail!(
            "it is in no known format; it starts \"{}\". replay reads framestamp's recordings, captures by PresentMon, \
             OCAT, FrameView, CapFrameX and MangoHud, lists of frame times, and logs headed now_ms,ticks,animation_ms. \
             Dates, times of day and source positions in a line are not frame times",
            printable(first)
        );
    };
    kind
}

/// One object, perhaps under a title. A log with an object on each line is a list, and so is an object's only array.
fn is_json(top: &Head) -> bool {
    let opens = |(_, text): &(u64, String)| text.trim_start().starts_with('{');
    let Some(start) = top.iter().position(opens) else { return false };
    let text: String = top[start..].iter().flat_map(|(_, text)| text.split_whitespace()).collect();
    let arrays: Vec<&str> = text.split('[').skip(1).collect();
    let is_one_list = matches!(arrays[..], [only] if only.starts_with(char::is_numeric));
    text[1..].starts_with(['"', '}']) && !top.get(start + 1).is_some_and(opens) && !is_one_list
}

fn header_of(text: &str, dialect: Dialect) -> Header {
    Header::new(&Splitter::new(dialect).all(text.trim_start_matches(['#', '/', ' '])))
}

/// The table whose header is `head[at]`, with the fields of its rows up to `end`.
fn table_at(head: &Head, at: usize, end: usize, dialect: Dialect, layout: Layout) -> (Table, Vec<Vec<String>>) {
    let (header_line, header_text) = head[at].clone();
    let mut splitter = Splitter::new(dialect);
    let rows = head[at + 1..end].iter().filter(|(_, text)| !is_comment(text) && *text != header_text);
    let rows: Vec<_> = rows.map(|(_, text)| splitter.all(text)).collect();
    (Table { header_line, header_text, dialect: dialect.with_numbers_of(rows.iter().flatten()), layout }, rows)
}

fn tools_table(head: &Head, top: usize) -> Option<Kind> {
    fn boxed<F: Format + 'static>((format, layout): (F, Layout)) -> (Box<dyn Format>, Layout) {
        (Box::new(format), layout)
    }
    let tables = (0..top).rev().filter_map(|at| {
        let dialect = Dialect::of_header(&head[at].1);
        let header = header_of(&head[at].1, dialect);
        let (format, layout) =
            PresentMon::detect(&header).map(boxed).or_else(|| MangoHud::detect(&header).map(boxed))?;
        let known = layout.cells.iter().flatten().count();
        (!is_prose(dialect, known, &header)).then_some((known, at, dialect, format, layout))
    });
    let (_, at, dialect, format, layout) = tables.max_by_key(|(known, ..)| *known)?;
    Some(Kind::Table(format, Box::new(table_at(head, at, head.len(), dialect, layout).0)))
}

/// Of the headers that name a time, the one with the most numbers under such names. A summary may stand above it.
fn games_table(head: &Head, top: usize, wanted: Option<&str>) -> Option<(Table, Vec<Candidate>)> {
    let is_time = |column: &Column| {
        let is_wanted = wanted.is_some_and(|wanted| wanted.parse::<usize>().is_err() && column.answers_to(wanted));
        let is_frame_time = column.role == Role::Frame && column.unit.is_some();
        is_wanted
            || is_frame_time
            || matches!(column.role, Role::Delta | Role::FrameTime | Role::Timestamp | Role::Time)
    };
    let is_known = |column: &Column| column.role != Role::Other || is_time(column);
    let mut headers = Vec::new();
    for (at, (_, text)) in head[..top].iter().enumerate() {
        for is_wrapped in [false, true] {
            let dialect = Dialect::of_header(text).wrapped(is_wrapped);
            let header = header_of(text, dialect);
            // A title can hold a word such as "time" too, but then the lines below do not fit it.
            let fits = |(_, row): &(u64, String)| Splitter::new(dialect).split(row).count() >= header.0.len().min(3);
            let are_names =
                header.0.len() > 1 && !header.0.iter().any(|column| column.name.starts_with(char::is_numeric));
            let known = header.0.iter().filter(|column| is_known(column)).count();
            let is_header = are_names && header.0.iter().any(is_time) && !is_prose(dialect, known, &header);
            let is_new = !head[..at].iter().any(|(_, earlier)| earlier == text);
            if is_header && is_new && (at + 1 == head.len() || head[at + 1..].iter().take(3).any(fits)) {
                headers.push((at, dialect, header));
            }
        }
    }
    let tables = headers.iter().rev().map(|(at, dialect, header)| {
        let end = headers.iter().map(|(next, ..)| *next).find(|next| next > at).unwrap_or(head.len());
        let (table, rows) = table_at(head, *at, end, *dialect, Layout::default());
        let candidates = header.0.iter().filter_map(|column| {
            let values: Vec<_> = rows.iter().map(|row| table.dialect.value(row.get(column.index)?)).collect();
            let has_numbers = values.iter().flatten().any(|value| value.is_finite());
            let values = values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
            // A column that should hold numbers and does not is an error, and no reason to take another.
            let is_meant = column.role != Role::Time && is_time(column)
                || matches!(column.role, Role::Ticks | Role::Animation | Role::Displayed | Role::Camera);
            (has_numbers || is_meant || rows.is_empty()).then(|| Candidate { column: column.clone(), values })
        });
        let candidates: Vec<_> = candidates.collect();
        (table, candidates)
    });
    tables.max_by_key(|(_, candidates)| {
        let known = candidates.iter().filter(|candidate| is_known(&candidate.column));
        known.flat_map(|candidate| &candidate.values).filter(|value| value.is_finite()).count()
    })
}

fn is_prose(dialect: Dialect, known_names: usize, header: &Header) -> bool {
    dialect.is_spaced() && known_names * 2 <= header.0.len()
}
