//! What the loader has to say about a map that it opens all the same.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

/// A collection whose folder has moved would otherwise fill the terminal.
const MAX_LISTED: usize = 10;

#[derive(Default)]
pub struct Warnings {
    listed: RefCell<Vec<String>>,
    unlisted: Cell<usize>,
}

impl Warnings {
    pub fn add(&self, warning: impl Display) {
        let mut listed = self.listed.borrow_mut();
        if listed.len() < MAX_LISTED {
            listed.push(warning.to_string());
        } else {
            self.unlisted.update(|count| count + 1);
        }
    }

    pub fn about_unused(&self, error: &anyhow::Error) {
        self.add(format_args!("{error:#}; nothing that is drawn needs it"));
    }

    pub fn into_lines(self) -> Vec<String> {
        let mut lines = self.listed.into_inner();
        if self.unlisted.get() > 0 {
            lines.push(format!("the map has {} more such flaws", self.unlisted.get()));
        }
        lines
    }
}
