//! Tells the formats apart by content.

use anyhow::{Result, bail, ensure};

use super::fields::{Dialect, normalised};
use super::format::Format;
use super::game_log::{GameLog, is_heading};
use super::list::List;
use super::mangohud::MangoHud;
use super::presentmon::PresentMon;
use super::table::{Header, Layout, Table};
use super::text::printable;

/// How far down a header may lie, in lines that are not empty.
const MAX_TITLE_LINES: usize = 200;

pub enum Kind {
    Json,
    Table(Box<dyn Format>, Box<Table>),
    List(List),
}

/// What a file is, from its first lines.
pub fn detect(head: &[(u64, String)]) -> Result<Kind> {
    let Some((_, first)) = head.first() else { bail!("it is empty") };
    if is_json(head) {
        return Ok(Kind::Json);
    }
    refuse_summaries(head)?;
    let table = find_table(head, PresentMon::detect)
        .or_else(|| find_table(head, MangoHud::detect))
        .or_else(|| find_table(head, GameLog::detect));
    if let Some(table) = table {
        return Ok(table);
    }
    match List::detect(head)? {
        Some(list) => Ok(Kind::List(list)),
        None if head.len() == 1 && is_heading(first) => bail!("too few frames: it has only a heading"),
        None => bail!(
            "it is in no known format; it starts \"{}\". replay reads framestamp's recordings, captures by PresentMon, \
             OCAT, FrameView, CapFrameX and MangoHud, lists of frame times, and logs headed now_ms,ticks,animation_ms",
            printable(first)
        ),
    }
}

/// One object, perhaps under a title. A log with an object on each line is a list.
fn is_json(head: &[(u64, String)]) -> bool {
    let opens = |(_, text): &(u64, String)| text.trim_start().starts_with('{');
    let Some(start) = head.iter().take(MAX_TITLE_LINES).position(opens) else { return false };
    let mut characters = head[start..].iter().flat_map(|(_, text)| text.chars()).filter(|c| !c.is_whitespace());
    matches!(characters.nth(1), Some('"' | '}')) && !head[start + 1..].first().is_some_and(opens)
}

fn find_table<F: Format + 'static>(head: &[(u64, String)], detect: fn(&Header) -> Option<(F, Layout)>) -> Option<Kind> {
    let rows_after = |index: usize| head[index + 1..].iter().map(|(_, text)| text.as_str());
    let candidates = head.iter().enumerate().take(MAX_TITLE_LINES).filter_map(|(index, (line, text))| {
        let dialect = Dialect::of_header(text);
        let names = dialect.fields(text.trim_start_matches(['#', '/', ' ']));
        let (format, layout) = detect(&Header::new(&names))?;
        // A title can hold a word such as "time" too, but then the lines below do not fit it.
        let is_name = |name: &&str| !name.starts_with(|c: char| c.is_ascii_digit());
        let fits = |row: &str| dialect.fields(row).len() >= names.len().min(3);
        let heads_rows = index + 1 == head.len() || rows_after(index).take(3).any(fits);
        let is_header = layout.written_by_tool || (names.len() > 1 && names.iter().all(is_name) && heads_rows);
        let columns = layout.cells.iter().flatten().count();
        let is_prose = dialect.is_spaced() && columns * 2 <= names.len();
        (is_header && !is_prose).then_some((columns, index, *line, text, dialect, format, layout))
    });
    let (_, index, header_line, text, dialect, format, layout) =
        candidates.min_by_key(|candidate| std::cmp::Reverse(candidate.0))?;
    let dialect = dialect.with_numbers_of(rows_after(index));
    Some(Kind::Table(Box::new(format), Box::new(Table { header_line, header_text: text.clone(), dialect, layout })))
}

/// Files that lie beside a capture or look like one, but do not hold every frame.
fn refuse_summaries(head: &[(u64, String)]) -> Result<()> {
    for (_, text) in head.iter().take(MAX_TITLE_LINES) {
        let letters: String = normalised(text).chars().filter(|c| c.is_alphabetic()).collect();
        ensure!(
            !letters.starts_with("framemodeticksanimationms"),
            "it is the output of --frames, which has no clock readings. Make a recording with --record"
        );
        ensure!(
            !letters.ends_with("frameticksdeltamsaccumulatorms"),
            "it is the output of --log-irregular, which skips frames. Make a recording with --record"
        );
        ensure!(
            !letters.ends_with("elapsedmstotaldriftmscount"),
            "it is the output of --log-ticks, which skips frames. Make a recording with --record"
        );
        ensure!(
            !letters.starts_with("minfpsminfps"),
            "it is MangoHud's summary, which has no frames. Replay the log beside it, without _summary in its name"
        );
    }
    Ok(())
}
