//! What stands where: a village, a wood, a lake and a farm along the road.

use std::collections::HashSet;

use framestamp::demo::map::Image;

use crate::{
    brush::{Art, BLUE, LEAF, RED, STRAW, WHITE, roll},
    buildings::{bridge, house},
    plants::{AUTUMN, BLOSSOM, bed, bush, pine, tree, wheat},
    small_things::*,
    terrain::{COLUMNS, Ground, ROAD, ROWS, TILE, Terrain},
};

/// Things stand on the corners of the grid, and their feet are this far below. The row above the road then lines it.
const FOOTING: i32 = 7;

struct Scenery<'a> {
    terrain: &'a Terrain,
    /// The column and row of each thing.
    things: Vec<([i32; 2], Art)>,
    taken: HashSet<[i32; 2]>,
}

pub fn paint(terrain: &Terrain) -> Image {
    let mut scenery = Scenery { terrain, things: Vec::new(), taken: HashSet::new() };
    scenery.village();
    scenery.farm();
    for (column, row) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row))) {
        scenery.wild(column, row);
    }

    let mut art = Art::new(COLUMNS * TILE, ROWS * TILE);
    let wet: Vec<_> = (0..COLUMNS).filter(|&column| terrain.corner(column, ROAD) == Ground::Water).collect();
    for span in wet.chunk_by(|a, b| a + 1 == *b) {
        art.stamp((span[0] - 1) * TILE - 1, ROAD * TILE - 16, &bridge((span.len() as i32 + 1) * TILE));
    }
    scenery.things.sort_by_key(|([_, row], _)| *row);
    for ([column, row], thing) in &scenery.things {
        let [width, height] = thing.size();
        art.stamp(column * TILE - width / 2, row * TILE + FOOTING - height, thing);
    }
    art.0
}

impl Scenery<'_> {
    fn put(&mut self, column: i32, row: i32, art: Art) {
        self.taken.insert([column, row]);
        self.things.push(([column, row], art));
    }

    fn put_all(&mut self, text: &str, places: &[[i32; 2]]) {
        for &[column, row] in places {
            self.put(column, row, Art::from_text(text));
        }
    }

    fn fill(&mut self, [left, top, right, bottom]: [i32; 4], art: impl Fn(i32) -> Art) {
        for (column, row) in (top..=bottom).flat_map(|row| (left..=right).map(move |column| (column, row))) {
            self.put(column, row, art(roll([column, row, 9], 3)));
        }
    }

    fn fence(&mut self, left: i32, right: i32, row: i32) {
        self.fill([left, row, right, row], |_| Art::from_text(FENCE));
    }

    fn house(&mut self, column: i32, row: i32, art: Art) {
        let reach = art.size()[0] / 2 / TILE;
        // The rows in front stay clear too, or a tree would hide the door.
        self.taken.extend((-2..=1).flat_map(|dy| (-reach..=reach).map(move |dx| [column + dx, row + dy])));
        self.put(column, row, art);
    }

    fn village(&mut self) {
        let houses = [
            (5, 15, 3, BLUE),
            (10, 15, 3, RED),
            (18, 15, 4, BLUE),
            (24, 15, 3, STRAW),
            (6, 8, 4, RED),
            (13, 8, 5, BLUE),
            (21, 8, 3, RED),
            (7, 22, 3, STRAW),
            (21, 22, 3, RED),
            (49, 9, 3, STRAW),
            (64, 15, 2, BLUE),
        ];
        for (column, row, bays, roof) in houses {
            self.house(column, row, house(bays, &roof));
        }
        self.put_all(WELL, &[[15, 18]]);
        self.put_all(LAMP, &[[12, 15], [15, 15], [27, 15], [2, 15], [10, 18], [18, 18], [73, 17], [114, 15]]);
        self.put_all(BARREL, &[[7, 15], [21, 15], [12, 19], [9, 22], [66, 15]]);
        self.put_all(SIGN, &[[14, 15], [30, 15], [44, 15], [60, 15], [88, 15], [123, 15]]);
        self.put_all(HEN, &[[20, 17], [19, 19], [8, 18], [100, 15], [97, 17]]);
        self.put(15, 13, tree(&BLOSSOM, None));
        self.put(25, 19, tree(&BLOSSOM, None));
        self.fill([3, 18, 6, 19], |variant| bed(&LEAF, variant));
        self.fence(3, 6, 17);
    }

    fn farm(&mut self) {
        self.house(96, 15, house(4, &STRAW));
        self.fill([101, 11, 109, 14], wheat);
        self.fence(101, 104, 15);
        self.fence(107, 110, 15);
        self.put_all(HAYSTACK, &[[105, 15], [93, 15], [111, 14], [111, 12]]);
        self.fill([90, 18, 93, 20], |variant| bed(&AUTUMN, variant));
        self.fill([95, 18, 97, 20], |variant| bed(&LEAF, variant));
        self.fence(101, 105, 17);
        self.fence(107, 111, 17);
        self.fence(101, 107, 22);
        self.fence(109, 111, 22);
        self.put_all(SHEEP, &[[102, 19], [105, 20], [109, 18], [108, 21], [86, 15], [85, 13]]);
        for [column, row] in [[88, 12], [91, 11], [91, 14], [94, 10], [88, 9]] {
            self.put(column, row, tree(&LEAF, Some(RED[2])));
        }
    }

    /// Lets something grow on a corner, perhaps.
    fn wild(&mut self, column: i32, row: i32) {
        let dice = |salt, range| roll([column, row, salt], range);
        let all_around = |kind| {
            [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]
                .iter()
                .all(|[dx, dy]| self.terrain.corner(column + dx, row + dy) == kind)
        };
        if all_around(Ground::Water) && (row - ROAD).abs() > 1 && dice(10, 6) == 0 {
            return self.put_all(if dice(11, 4) == 0 { DUCK } else { LILY }, &[[column, row]]);
        }
        let shore = (-1..=1).any(|dx| self.terrain.corner(column + dx, row) == Ground::Water);
        if self.taken.contains(&[column, row]) || self.terrain.corner(column, row) != Ground::Grass || shore {
            return;
        }

        let in_wood = (38..64).contains(&column) || (row - ROAD).abs() > 10;
        let headroom = (1..=2).all(|up| {
            self.terrain.corner(column, row - up) == Ground::Grass && !self.taken.contains(&[column, row - up])
        });
        let tree_fits = (column + row / 2) % 2 == 0 && row % 2 == 1 && headroom;
        let art = if tree_fits && dice(12, 100) < if in_wood { 85 } else { 22 } {
            match (in_wood, dice(13, 10)) {
                (true, 0..5) => pine(),
                (true, 5) | (false, 0) => tree(&AUTUMN, None),
                (false, 1 | 2) => tree(&BLOSSOM, None),
                _ => tree(&LEAF, None),
            }
        } else {
            // The verge is all that a low lane shows, so it is the busiest.
            match dice(14, if row == ROAD - 1 { 12 } else { 44 }) {
                0 => bush(None),
                1 => bush(Some(if dice(15, 2) == 0 { RED[2] } else { WHITE })),
                2 => Art::from_text(ROCK),
                3 | 4 if in_wood => Art::from_text(MUSHROOMS),
                5 if in_wood => Art::from_text(STUMP),
                3..10 => Art::from_text(&FLOWERS.replace('*', ["W", "P", "z", "r", "h"][dice(16, 5) as usize])),
                _ => return,
            }
        };
        self.things.push(([column, row], art));
    }
}
