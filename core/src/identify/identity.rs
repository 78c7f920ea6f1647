//! What a pattern is, and how that is put in words.

use std::fmt;

use crate::census::name_of;
use crate::text::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    /// It stays, and sends out spaceships.
    Gun,
    /// It moves, and leaves things that stay.
    Puffer,
    /// It moves, and sends out nothing but spaceships.
    Rake,
    Dies,
    Unknown,
}

impl Kind {
    pub fn grows(self) -> bool {
        matches!(self, Self::Gun | Self::Puffer | Self::Rake)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
            Self::Dies => "dies",
            Self::Unknown => "unknown",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub kind: Kind,
    pub period: Option<u64>,
    /// How far it moves in one period.
    pub displacement: [i64; 2],
    /// Missing for other rules of several live states than Generations, for what wraps round a grid, and for what is very large.
    pub apgcode: Option<String>,
    /// The generations that pass before it repeats, grows steadily or dies, or that were tried in vain.
    pub after: u64,
}

impl Identity {
    /// That of what moves.
    pub fn speed(&self) -> Option<String> {
        Some(speed(self.displacement, self.period.filter(|_| self.displacement != [0, 0])?))
    }

    /// That of the object which it is, or becomes.
    pub fn name(&self) -> Option<&'static str> {
        name_of(self.apgcode.as_deref()?)
    }

    pub(super) fn without_period(kind: Kind, after: u64) -> Self {
        Self { kind, period: None, displacement: [0, 0], apgcode: None, after }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let after = format!("{} generation{}", grouped(&self.after), if self.after == 1 { "" } else { "s" });
        match (self.kind, self.after) {
            (Kind::Dies, 0) => return write!(out, "empty"),
            (Kind::Dies, _) => return write!(out, "dies after {after}"),
            (Kind::Unknown, 0) => return write!(out, "unknown: too large to follow"),
            (Kind::Unknown, _) => return write!(out, "unknown: no repeat found in {after}"),
            (kind, _) => write!(out, "{kind}")?,
        }
        if let Some(speed) = self.speed() {
            write!(out, ", {speed} {}", heading(self.displacement))?;
        }
        if let Some(period) = self.period.filter(|_| self.kind != Kind::StillLife) {
            write!(out, ", period {}", grouped(&period))?;
        }
        if self.after > 0 { write!(out, ", after {after}") } else { Ok(()) }
    }
}

/// The point of the compass that something moves towards.
pub fn heading(displacement: [i64; 2]) -> &'static str {
    const HEADINGS: [[&str; 3]; 3] =
        [["north-west", "north", "north-east"], ["west", "", "east"], ["south-west", "south", "south-east"]];
    let [column, row] = displacement.map(|distance| (distance.signum() + 1) as usize);
    HEADINGS[row][column]
}

/// In lowest terms, such as `c/4`, `2c/7` or `(2,1)c/6`. The period is not 0.
pub fn speed(displacement: [i64; 2], period: u64) -> String {
    let [dx, dy] = displacement.map(i64::unsigned_abs);
    let common = gcd(gcd(dx, dy), period);
    let distance = match (dx.max(dy) / common, dx.min(dy) / common) {
        (long, short) if short != 0 && short != long => format!("({long},{short})"),
        (1, _) => String::new(),
        (long, _) => long.to_string(),
    };
    if period == common { format!("{distance}c") } else { format!("{distance}c/{}", period / common) }
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
