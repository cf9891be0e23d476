//! Films whose motion is known, on virtual time.

use crate::clock;
use crate::film::{Film, ROWS};
use crate::picture::{PIXEL_BYTES, Picture};

pub const WIDTH: usize = 200;
pub const WHOLE: (f64, f64) = (0.0, 1.0);

/// Random blocks three pixels wide, in linear light, as a pixel that begins at `x` sees them.
pub fn blocks(x: f64, y: usize) -> f64 {
    let texel = |x: f64| fastrand::Rng::with_seed(((x / 3.0).floor() as i64 * 1000 + y as i64) as u64).f64();
    let part = x - x.floor();
    texel(x.floor()) * (1.0 - part) + texel(x.floor() + 1.0) * part
}

pub fn picture(light: impl Fn(f64, usize) -> f64) -> Picture {
    let encode = |light: f64| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    let pixel = |index: usize| [(encode(light((index % WIDTH) as f64, index / WIDTH)) * 255.0).round() as u8; 4];
    let bgra = (0..WIDTH * ROWS).flat_map(pixel).collect();
    Picture { width: WIDTH, height: ROWS, stride: WIDTH * PIXEL_BYTES, bgra }
}

pub fn scrolled_to(position: f64) -> Option<Picture> {
    Some(picture(|x, y| blocks(x + position, y)))
}

/// A film at 60 Hz. `show` gives each refresh's new picture.
pub fn film(band: (f64, f64), refreshes: u32, mut show: impl FnMut(u32) -> Option<Picture>) -> Film {
    let mut film = Film::new(band);
    for refresh in 0..refreshes {
        film.expose(u64::from(refresh) * clock::period_of(60.0), false, show(refresh));
    }
    film
}

/// A film in which `light` gives each pixel of each refresh.
pub fn animation(band: (f64, f64), light: impl Fn(f64, usize, f64) -> f64) -> Film {
    film(band, 30, |refresh| Some(picture(|x, y| light(x, y, refresh.into()))))
}
