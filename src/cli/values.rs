//! Parsers for the values of options.

use bytesize::ByteSize;
use lifescope_core::life::{GENERATION_LIMIT, Point, Rect, Topology};
use lifescope_core::text::whole_number;

/// A number of generations: `1000000`, `1,000,000`, `1e6` or `10^6`.
pub fn generations(text: &str) -> Result<u64, String> {
    let within = whole_number(text).and_then(|value| value.try_into().ok()).filter(|&value| value <= GENERATION_LIMIT);
    within.ok_or_else(|| "expected a whole number from 0 to 2^63, such as 1000, 1e9 or 2^40".into())
}

/// A number of [`generations`] that is not 0.
pub fn interval(text: &str) -> Result<u64, String> {
    Some(generations(text)?).filter(|&count| count > 0).ok_or_else(|| "expected at least 1".into())
}

/// `WxH`, or one number for a square.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=Topology::MAX_SIDE).contains(side));
    let sides = side(width).zip(side(height)).map(<[u32; 2]>::from);
    sides.ok_or_else(|| format!("expected a size such as 1920x1080, with sides from 1 to {}", Topology::MAX_SIDE))
}

/// `0.35` or `35%`.
pub fn density(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole).filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "expected a number from 0 to 1, or a percentage such as 35%".into())
}

/// `X,Y`.
pub fn cell(text: &str) -> Result<Point, String> {
    let coordinates = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    let cell = coordinates.map(|(x, y)| Point::new(x, y)).filter(|&cell| Rect::EVERYWHERE.contains(cell));
    cell.ok_or_else(|| "expected a cell such as -20,35, within ±2^62".into())
}

/// `8`, `0.25` or `1/4`.
pub fn positive(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let number = above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map(|(above, below)| above / below);
    number.filter(|number| number.is_finite() && *number > 0.0).ok_or_else(|| "expected a number above 0".into())
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size such as 512MiB or 2GiB".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generations_may_be_written_as_powers() {
        for text in ["1000000", "1,000,000", "1_000_000", "1e6", "10^6"] {
            assert_eq!(generations(text), Ok(1_000_000));
        }
        assert_eq!(generations("2^63"), Ok(1 << 63));
        for text in ["", "-1", "1.5", "2^64", "1e19", "ten"] {
            assert!(generations(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_and_densities_are_held_to_their_ranges() {
        assert_eq!((size("30x20"), size("7"), density("25%")), (Ok([30, 20]), Ok([7, 7]), Ok(0.25)));
        assert!(size("0x5").is_err() && size("5x").is_err() && density("1.1").is_err() && density("NaN").is_err());
    }
}
