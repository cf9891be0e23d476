//! The lie of the land. Each corner of the grid has one kind of ground, and a tile blends its four corners.

use framestamp::demo::map::Image;

use crate::brush::{Art, Colour, GRASS, Ramp, STONE, ramp, rgb, roll};

pub const TILE: i32 = 16;
pub const COLUMNS: i32 = 128;
pub const ROWS: i32 = 32;
/// The row of corners along which the endless road runs.
pub const ROAD: i32 = 16;
/// Where the walker starts, in pixels. A low lane centred here shows both the road and what stands along it.
pub const START: [i32; 2] = [15 * TILE, ROAD * TILE - 10];

/// The middle column of each river, for every second row.
const RIVERS: [[i32; 16]; 2] = [
    [36, 37, 38, 38, 37, 36, 35, 34, 34, 34, 33, 32, 32, 33, 34, 35],
    [116, 115, 114, 114, 115, 116, 117, 118, 118, 118, 119, 120, 120, 119, 118, 117],
];
/// The column, row, half width and half height of each lake.
const LAKES: [[i32; 4]; 6] =
    [[73, 12, 7, 4], [77, 16, 3, 4], [81, 20, 6, 3], [52, 21, 4, 3], [12, 28, 4, 3], [98, 4, 5, 3]];
/// The first column and row, and the last, of each stretch of path.
const PATHS: [[i32; 4]; 9] = [
    [0, ROAD, COLUMNS - 1, ROAD],
    [13, 9, 13, 23],
    [3, 9, 26, 9],
    [4, 23, 24, 23],
    [45, 10, 45, 16],
    [45, 10, 50, 10],
    [62, 16, 62, 26],
    [99, 10, 99, 23],
    [11, 17, 17, 19],
];
/// The columns between which the paths are paved.
const PAVED: [i32; 2] = [2, 28];

const DIRT: Ramp = ramp([0x8f6644, 0xbd8f58, 0xdeb676, 0xf6dfa4]);
const WATER: Ramp = ramp([0x2f6cb3, 0x3f8fd4, 0x7cc6ea, 0xe4f8fb]);
const SAND: Colour = rgb(0xf0dca0);

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Grass,
    Path,
    Water,
}

pub struct Terrain(Vec<Ground>);

impl Terrain {
    pub fn new() -> Self {
        Self((0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| ground_at(column, row))).collect())
    }

    pub fn corner(&self, column: i32, row: i32) -> Ground {
        self.0[(row.rem_euclid(ROWS) * COLUMNS + column.rem_euclid(COLUMNS)) as usize]
    }

    /// How much of a pixel's surroundings is of one kind, in percent.
    pub fn share(&self, kind: Ground, x: i32, y: i32) -> i32 {
        let weight = |along: i32, far: i32| (2 * TILE * (1 - far) - (2 * along.rem_euclid(TILE) + 1)).abs();
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter();
        let matching = corners.filter(|[i, j]| self.corner(x.div_euclid(TILE) + i, y.div_euclid(TILE) + j) == kind);
        matching.map(|[i, j]| weight(x, i) * weight(y, j)).sum::<i32>() * 100 / (4 * TILE * TILE)
    }

    pub fn paint(&self) -> Image {
        let mut art = Art::new(COLUMNS * TILE, ROWS * TILE);
        art.shade([0, 0, COLUMNS * TILE, ROWS * TILE], |x, y| Some(self.colour(x, y)));
        art.0
    }

    fn colour(&self, x: i32, y: i32) -> Colour {
        let (column, row, u, v) = (x / TILE, y / TILE, x % TILE, y % TILE);
        let variant = 2 * roll([column, row, 1], 5) + (column + row) % 2;
        let ragged = roll([u / 2, v / 2, 2], 11) - 5;
        let water = self.share(Ground::Water, x, y) + ragged / 2;
        let path = self.share(Ground::Path, x, y) + ragged;
        match (water, path) {
            (78.., _) => speckled(&WATER, 1, &WAVE, [u, v, variant]),
            (60.., _) => WATER[2],
            (52.., _) => WATER[3],
            (46.., _) => DIRT[1],
            (_, 52..) if (PAVED[0]..PAVED[1]).contains(&column) => cobble(u, v, variant),
            (_, 50..) => speckled(&DIRT, 2, &PEBBLE, [u, v, variant]),
            (22.., _) => {
                if roll([u, v, 3], 14) == 0 {
                    DIRT[1]
                } else {
                    SAND
                }
            }
            (_, 42..) => DIRT[1],
            (16.., _) | (_, 36..) => GRASS[0],
            _ => speckled(&GRASS, 2, &TUFT, [u, v, variant]),
        }
    }
}

fn ground_at(column: i32, row: i32) -> Ground {
    let in_river = |course: &[i32; 16]| {
        let [here, next] = [row / 2, (row + 1) / 2 % 16].map(|index| course[index as usize]);
        (2 * column - here - next).abs() <= 3
    };
    let in_lake = |&[x, y, a, b]: &[i32; 4]| ((column - x) * b).pow(2) + ((row - y) * a).pow(2) < (a * b).pow(2);
    let on_path =
        |&[left, top, right, bottom]: &[i32; 4]| (left..=right).contains(&column) && (top..=bottom).contains(&row);
    if RIVERS.iter().any(in_river) || LAKES.iter().any(in_lake) {
        Ground::Water
    } else if PATHS.iter().any(on_path) {
        Ground::Path
    } else {
        Ground::Grass
    }
}

/// Small marks, as offsets and shades.
type Mark = [[i32; 3]; 5];
const TUFT: Mark = [[0, 0, 0], [1, 1, 0], [2, 1, 0], [3, 0, 3], [4, 0, 3]];
const PEBBLE: Mark = [[0, 0, 3], [1, 0, 3], [0, 1, 1], [1, 1, 0], [2, 1, 1]];
const WAVE: Mark = [[0, 1, 2], [1, 0, 3], [2, 0, 3], [3, 1, 2], [2, 1, 0]];

/// A flat shade with marks. Between an odd and an even variant they reach every row, so that none is featureless.
fn speckled(ramp: &Ramp, base: usize, mark: &Mark, [u, v, variant]: [i32; 3]) -> Colour {
    let spots = (0..4).map(|band| [roll([variant, band, 4], TILE), 4 * band + 2 * ((variant + band) % 2)]);
    let mut parts = spots.flat_map(|[x, y]| mark.map(|[dx, dy, shade]| [(x + dx) % TILE, (y + dy) % TILE, shade]));
    ramp[parts.find(|&[x, y, _]| [x, y] == [u, v]).map_or(base, |part| part[2] as usize)]
}

fn cobble(u: i32, v: i32, variant: i32) -> Colour {
    let along = (u + [0, 5, 2, 6][v as usize / 4]) % TILE;
    let (x, y) = (along % 8, v % 4);
    match (x, y, roll([along / 8, v / 4, variant], 5)) {
        (0, 3, _) => STONE[0],
        (0, ..) | (_, 3, _) | (1 | 7, 2, _) => STONE[1],
        (_, _, 0) | (2..=4, 0, _) => STONE[3],
        (_, _, 1) => rgb(0xcdbfa8),
        _ => STONE[2],
    }
}
