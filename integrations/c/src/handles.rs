//! What C holds is a number that is never used again, so that a stale one is an error and not a crash.

use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::arguments::non_null;
use crate::error::{FRAMESTAMP_ERROR_HANDLE, Result, fail};

static COUNT: AtomicUsize = AtomicUsize::new(0);
/// A number stands in for a pointer, so it is aligned as one.
const ALIGNMENT: usize = 16;

pub struct Handles<T> {
    name: &'static str,
    why_missing: &'static str,
    entries: Vec<(usize, T)>,
}

impl<T> Handles<T> {
    pub const fn new(name: &'static str, why_missing: &'static str) -> Self {
        Self { name, why_missing, entries: Vec::new() }
    }

    pub fn insert<H>(&mut self, value: T) -> *mut H {
        let number = (COUNT.fetch_add(1, Ordering::Relaxed) + 1).wrapping_mul(ALIGNMENT);
        self.entries.push((number, value));
        ptr::without_provenance_mut(number)
    }

    pub fn get<H>(&mut self, handle: *const H) -> Result<&mut T> {
        let index = self.find(handle)?;
        Ok(&mut self.entries[index].1)
    }

    pub fn remove<H>(&mut self, handle: *const H) -> Result<T> {
        let (_, value) = self.entries.swap_remove(self.find(handle)?);
        // The table itself is never dropped.
        self.entries.shrink_to_fit();
        Ok(value)
    }

    fn find<H>(&self, handle: *const H) -> Result<usize> {
        let wanted = non_null(self.name, handle.cast_mut())?.addr().get();
        match self.entries.iter().position(|&(number, _)| number == wanted) {
            Some(index) => Ok(index),
            None => fail(FRAMESTAMP_ERROR_HANDLE, self.why_missing),
        }
    }
}
