//! What each refresh showed. It is measured only afterwards, so that the camera takes little time from the program.

use crate::picture::Picture;
use crate::program::Costs;

/// Rows of the band that are kept from each picture.
pub const ROWS: usize = 24;

pub struct Exposure {
    pub time: u64,
    /// The camera woke so late that it may have upset the program.
    pub late: bool,
    /// The rows of a new picture, or `None` if the last one stayed.
    pub rows: Option<Vec<Vec<u8>>>,
}

#[derive(Default)]
pub struct Film {
    band: (f64, f64),
    /// From the first new picture on.
    pub exposures: Vec<Exposure>,
    pub last_picture: Option<Picture>,
    /// When the arrows were pressed, if they were.
    pub presses: Option<Vec<u64>>,
    pub costs: Costs,
}

impl Film {
    pub fn new(band: (f64, f64)) -> Self {
        Self { band, ..Self::default() }
    }

    pub fn expose(&mut self, time: u64, late: bool, picture: Option<Picture>) {
        let rows = picture.as_ref().map(|picture| self.rows_of(picture));
        if rows.is_some() || !self.exposures.is_empty() {
            self.exposures.push(Exposure { time, late, rows });
        }
        self.last_picture = picture.or(self.last_picture.take());
    }

    fn rows_of(&self, picture: &Picture) -> Vec<Vec<u8>> {
        let (top, bottom) = self.band;
        let row = |index: usize| {
            let share = top + (bottom - top) * (index as f64 + 0.5) / ROWS as f64;
            let y = (share * picture.height as f64) as usize;
            picture.row(y.min(picture.height - 1)).to_vec()
        };
        (0..ROWS).map(row).collect()
    }
}
