//! What the overlay is given to show.

use super::history::History;
use crate::demo::judge::comparison::Comparison;

/// What there is to show.
pub struct Situation<'a> {
    pub comparison: &'a Comparison,
    pub history: &'a History,
    pub notice: Option<&'a str>,
}
