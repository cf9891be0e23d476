//! An element's attributes as numbers, flags, choices and colours.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use super::colour::Colour;
use super::geometry::Point;
use super::limits::COORDINATE;
use super::tree::Element;

impl Element<'_> {
    fn read<T>(self, key: &str, expected: impl Fn() -> String, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let complain = |text| format!("the {}'s {key} is {text:?}, but must be {}", self.name, expected());
        self.get(key).map(|text| parse(text.trim()).with_context(|| complain(text))).transpose()
    }

    pub fn integer(self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let fits = |number: &f64| {
            number.fract() == 0.0 && (f64::from(*range.start())..=f64::from(*range.end())).contains(number)
        };
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        self.read(key, expected, |text| text.parse().ok().filter(fits).map(|number| number as u32))
    }

    pub fn required(self, key: &str, range: RangeInclusive<u32>) -> Result<u32> {
        self.integer(key, range)?.with_context(|| format!("the {} has no {key}", self.name))
    }

    pub fn number(self, key: &str, default: f64) -> Result<f64> {
        let expected = || format!("a number from -{COORDINATE} to {COORDINATE}");
        let number =
            self.read(key, expected, |text| text.parse().ok().filter(|number: &f64| number.abs() <= COORDINATE));
        Ok(number?.unwrap_or(default))
    }

    pub fn point(self, [x, y]: [&str; 2], default: f64) -> Result<Point> {
        Ok([self.number(x, default)?, self.number(y, default)?])
    }

    pub fn flag(self, key: &str, default: bool) -> Result<bool> {
        Ok(self.choice(key, &[("0", false), ("1", true), ("false", false), ("true", true)])?.unwrap_or(default))
    }

    pub fn choice<T: Copy>(self, key: &str, options: &[(&str, T)]) -> Result<Option<T>> {
        let expected = || format!("one of {}", options.iter().map(|option| option.0).collect::<Vec<_>>().join(", "));
        self.read(key, expected, |text| options.iter().find(|option| option.0 == text).map(|option| option.1))
    }

    /// A colour as red, green, blue and alpha. The `#` is optional, as it is for a colour key.
    pub fn colour_bytes(self, key: &str) -> Result<Option<[u8; 4]>> {
        let parse = |text: &str| {
            let digits = text.strip_prefix('#').unwrap_or(text);
            let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            match digits.len() {
                6 => Some([red, green, blue, u8::MAX]),
                8 => Some([red, green, blue, alpha]),
                _ => None,
            }
        };
        self.read(key, || "#RRGGBB or #AARRGGBB".to_owned(), parse)
    }

    pub fn colour(self, key: &str) -> Result<Option<Colour>> {
        let colour = self.colour_bytes(key)?;
        if let Some(text) = self.get(key).filter(|text| !text.starts_with('#')) {
            log::warn!("the {}'s {key} {text:?} has no #, so it is ignored, as it is in Tiled", self.name);
            return Ok(None);
        }
        Ok(colour.map(|bytes| bytes.map(|byte| f32::from(byte) / 255.0)))
    }
}
