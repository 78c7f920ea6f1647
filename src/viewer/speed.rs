//! The notches of the speed control.

use std::fmt;
use std::time::Duration;

/// Steps a second, for the speeds that show every generation.
const SLOW: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
const FRAMES_A_SECOND: u32 = 60;
/// Generations a frame, as powers of two, for the speeds above those. The GPU engine rarely keeps up with 2^12, so
/// that is "flat out"; the rest are for HashLife.
const STEADY_POWERS: u8 = 6;
const FLAT_OUT_POWER: u8 = 12;
const LAST_POWER: u8 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(u8);

impl Speed {
    const EVERY_FRAME: Self = Self(SLOW.len() as u8 - 1);
    pub const FLAT_OUT: Self = Self(Self::EVERY_FRAME.0 + STEADY_POWERS + 1);
    pub const FASTEST: Self = Self(Self::FLAT_OUT.0 + LAST_POWER - FLAT_OUT_POWER);

    pub fn from_notch(notch: u8) -> Self {
        Self(notch).min(Self::FASTEST)
    }

    pub fn notch(self) -> u8 {
        self.0
    }

    /// The notch that comes closest to this many generations a second.
    pub fn nearest(rate: f64) -> Self {
        let miss = |speed: &Self| (speed.rate() / rate).ln().abs();
        (0..=Self::FASTEST.0).map(Self).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_default()
    }

    /// Generations a second.
    pub fn rate(self) -> f64 {
        let steps = SLOW.get(usize::from(self.0)).unwrap_or(&FRAMES_A_SECOND);
        f64::from(*steps) * (1_u64 << self.power()) as f64
    }

    /// The generations in one step, and the time between steps. Long steps are made multiples of `stride`.
    pub fn step(self, stride: u64) -> (u64, Duration) {
        let count = 1_u64 << self.power();
        let count = if count > stride && stride > 0 { count - count % stride } else { count };
        (count, Duration::from_secs_f64(count as f64 / self.rate()))
    }

    fn power(self) -> u8 {
        match self.0.checked_sub(Self::FLAT_OUT.0) {
            Some(beyond) => FLAT_OUT_POWER + beyond,
            None => self.0.saturating_sub(Self::EVERY_FRAME.0),
        }
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::EVERY_FRAME
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.cmp(&Self::FLAT_OUT) {
            std::cmp::Ordering::Less => write!(formatter, "{} gen/s", crate::text::grouped(&self.rate())),
            std::cmp::Ordering::Equal => formatter.write_str("flat out"),
            std::cmp::Ordering::Greater => write!(formatter, "2^{} a frame", self.power()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notch_is_faster_than_the_last() {
        let rates: Vec<_> = (0..=Speed::FASTEST.0).map(|notch| Speed(notch).rate()).collect();
        assert!(rates.windows(2).all(|pair| pair[0] < pair[1]));
        let named = [0, 12, 13, 14, 255].map(|notch| Speed::from_notch(notch).to_string());
        assert_eq!(named, ["1 gen/s", "3,840 gen/s", "flat out", "2^13 a frame", "2^50 a frame"]);
    }

    #[test]
    fn long_steps_are_multiples_of_the_stride_at_the_same_rate() {
        let (count, interval) = Speed::nearest(2000.0).step(12);
        assert_eq!((count, interval), (24, Duration::from_micros(12_500)));
        assert_eq!(Speed::nearest(240.0).step(12).0, 4);
    }
}
