//! A set of tile ids that takes a bit for each, so that too many are counted before they take any room.

use std::collections::BTreeMap;

const WORD: u32 = u64::BITS;

#[derive(Default)]
pub struct IdSet {
    words: BTreeMap<u32, u64>,
}

impl IdSet {
    pub fn insert(&mut self, id: u32) {
        *self.words.entry(id / WORD).or_default() |= 1 << (id % WORD);
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.words.iter().flat_map(|(index, word)| {
            (0..WORD).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * WORD + bit)
        })
    }
}
