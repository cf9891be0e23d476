//! The last few values of a stream, without allocating.

use core::ops::Range;

#[derive(Clone, Debug)]
pub struct Ring<T, const N: usize> {
    items: [Option<T>; N],
    pushed: u64,
}

impl<T: Copy, const N: usize> Ring<T, N> {
    /// An empty ring whose first value gets the number `first`.
    pub fn starting_at(first: u64) -> Self {
        Self { items: [None; N], pushed: first }
    }

    pub fn push(&mut self, item: T) {
        self.items[(self.pushed % N as u64) as usize] = Some(item);
        self.pushed += 1;
    }

    /// How many values there have been, which is the number of the next.
    pub fn pushed(&self) -> u64 {
        self.pushed
    }

    pub fn get(&self, number: u64) -> Option<&T> {
        self.items[self.index_of(number)?].as_ref()
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut T> {
        self.items[self.index_of(number)?].as_mut()
    }

    /// Those of these `numbers` that are still kept, oldest first.
    pub fn range(&self, numbers: Range<u64>) -> impl DoubleEndedIterator<Item = &T> + Clone {
        let oldest = self.pushed.saturating_sub(N as u64);
        (numbers.start.max(oldest)..numbers.end.min(self.pushed)).filter_map(|number| self.get(number))
    }

    pub fn last(&self) -> Option<&T> {
        self.get(self.pushed.checked_sub(1)?)
    }

    /// The newest `count` values, oldest first.
    pub fn newest<const COUNT: usize>(&self) -> Option<[T; COUNT]> {
        let first = self.pushed.checked_sub(COUNT as u64)?;
        let mut values = [*self.get(first)?; COUNT];
        for (value, number) in values.iter_mut().zip(first..) {
            *value = *self.get(number)?;
        }
        Some(values)
    }

    fn index_of(&self, number: u64) -> Option<usize> {
        let is_kept = number < self.pushed && self.pushed - number <= N as u64;
        is_kept.then_some((number % N as u64) as usize)
    }
}

impl<T: Copy, const N: usize> Default for Ring<T, N> {
    fn default() -> Self {
        Self::starting_at(0)
    }
}
