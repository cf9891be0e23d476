//! Finds the objects in a rectangle without looking at the others.

use std::collections::{BTreeMap, HashMap};

use super::geometry::Rect;

/// The smallest bucket is 2⁸ pixels wide.
const FINEST: u32 = 8;

/// Each item sits in the one bucket that holds its top left corner, in the finest grid whose buckets are as big as it.
#[derive(Default)]
pub struct ObjectIndex {
    bounds: Vec<Rect>,
    grids: BTreeMap<u32, HashMap<[i64; 2], Vec<usize>>>,
}

impl FromIterator<Rect> for ObjectIndex {
    fn from_iter<I: IntoIterator<Item = Rect>>(items: I) -> Self {
        let mut built = Self { bounds: items.into_iter().collect(), ..Self::default() };
        for (index, bounds) in built.bounds.iter().enumerate() {
            let [width, height] = bounds.size();
            let level = (width.max(height).log2().ceil() as u32).max(FINEST);
            let bucket = bounds.min.map(|start| (start / side(level)).floor() as i64);
            built.grids.entry(level).or_default().entry(bucket).or_default().push(index);
        }
        built
    }
}

impl ObjectIndex {
    /// The indices of the items that overlap `region`, in rising order.
    pub fn overlapping(&self, region: &Rect) -> Vec<usize> {
        let mut found = Vec::new();
        for (&level, grid) in &self.grids {
            let reach = Rect::new([0.0; 2], [2.0 * side(level); 2]);
            let [columns, rows] = [0, 1].map(|axis| region.steps_overlapped(&reach, side(level), axis));
            let buckets = rows.flat_map(|y| columns.clone().filter_map(move |x| grid.get(&[x, y])));
            found.extend(buckets.flatten().filter(|&&index| self.bounds[index].overlaps(region)));
        }
        found.sort_unstable();
        found
    }
}

fn side(level: u32) -> f64 {
    f64::from(level).exp2()
}
