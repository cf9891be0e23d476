//! Numbers as people type them into Settings.

use std::ops::RangeInclusive;

use crate::demo::loops::values::Parsed;

/// Takes a decimal point or comma, or a fraction such as 60000/1001.
pub fn read(typed: &str, range: RangeInclusive<f64>) -> Parsed<f64> {
    let (least, most) = (range.start(), range.end());
    let value_of = |text: &str| {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let [above, below] = [above, below].map(|part| part.trim().parse::<f64>().ok());
        Some(above? / below?).filter(|value| range.contains(value))
    };
    let may_group_thousands = typed.trim().split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    let as_thousands = value_of(&typed.replace(',', "")).filter(|_| may_group_thousands);
    match (value_of(&typed.replace(',', ".")), as_thousands) {
        (Some(decimal), Some(thousands)) => Err(format!("{typed:?} could be {decimal} or {thousands}")),
        (Some(value), _) => Ok(value),
        (None, _) => Err(format!("{typed:?} is not a number from {least} to {most}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_and_a_fraction_are_read_and_the_rest_is_refused() {
        for (typed, wanted) in [("59,94", 59.94), (" 59.94 ", 59.94), ("143,998", 143.998), ("120 / 2", 60.0)] {
            assert_eq!(read(typed, 1.0..=240.0), Ok(wanted));
        }
        for typed in ["", "59x", "0", "241", "-60", "NaN", "60/0", "1,2,3", "5 9"] {
            assert!(read(typed, 1.0..=240.0).unwrap_err().ends_with("from 1 to 240"), "{typed}");
        }
        assert_eq!(read("0,125", 0.0..=2000.0), Ok(0.125));
        assert_eq!(read("1,500", 0.0..=2000.0), Err("\"1,500\" could be 1.5 or 1500".into()));
    }
}
