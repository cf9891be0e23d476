//! Checks what C passes in, and writes what it gets back.

use std::ops::RangeInclusive;
use std::ptr::NonNull;
use std::time::Duration;

use framestamp_rust::{Rate, Timestamp};

use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, FRAMESTAMP_ERROR_NULL, Result, fail};

pub fn non_null<T>(name: &str, pointer: *mut T) -> Result<NonNull<T>> {
    NonNull::new(pointer).map_or_else(|| fail(FRAMESTAMP_ERROR_NULL, format!("{name} is NULL")), Ok)
}

pub fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    fail(FRAMESTAMP_ERROR_ARGUMENT, format!("{name} is {value}, and must be from {} to {}", range.start(), range.end()))
}

/// To a millionth of a hertz, or a thousandth where that would not fit.
pub fn rate(name: &str, hz: f64) -> Result<Rate> {
    let hz = within(name, hz, 0.001..=1e6)?;
    let seconds = if hz < 4000.0 { 1_000_000 } else { 1000 };
    Ok(Rate::new((hz * f64::from(seconds)).round() as u32, seconds).expect("the range leaves out zero"))
}

pub fn rate_or_none(name: &str, hz: f64) -> Result<Option<Rate>> {
    (hz != 0.0).then(|| rate(name, hz)).transpose()
}

pub fn nanos(span: Duration) -> u64 {
    Timestamp::from(span).as_nanos()
}

/// A place for a result. It is zeroed at once, so that a caller who ignores an error reads no garbage.
pub struct Out<T> {
    place: NonNull<T>,
    size: usize,
}

impl<T> Out<T> {
    /// # Safety
    ///
    /// `place` must be null, or writable while the result lives.
    pub unsafe fn new(name: &str, place: *mut T) -> Result<Self> {
        // SAFETY: the caller promises the same.
        unsafe { Self::sized(name, place, size_of::<T>(), 0) }
    }

    /// For a struct that had `first_size` in its first release, and has `size` in the caller's header.
    ///
    /// # Safety
    ///
    /// `place` must be null, or writable for `size` bytes while the result lives.
    pub unsafe fn sized(name: &str, place: *mut T, size: usize, first_size: usize) -> Result<Self> {
        let place = non_null(name, place)?;
        if size < first_size {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, format!("size is {size}, and must be sizeof *{name}"));
        }
        // SAFETY: the caller promises `size` bytes.
        unsafe { place.cast::<u8>().write_bytes(0, size) };
        Ok(Self { place, size })
    }

    pub fn set(self, value: T) -> Result {
        let size = self.size.min(size_of::<T>());
        // SAFETY: both have `size` bytes, and `value` is our own.
        unsafe { self.place.cast::<u8>().copy_from_nonoverlapping(NonNull::from(&value).cast(), size) };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_struct_that_has_grown_stays_within_an_older_programs() {
        let mut place = [9_u64; 3];
        // SAFETY: `place` is larger than the size.
        let out = unsafe { Out::sized("place", &raw mut place, 16, 8) };
        out.unwrap().set([1, 2, 3]).unwrap();
        assert_eq!(place, [1, 2, 9]);
    }
}
