//! Says what a pattern is, or becomes, by running it on the CPU until its shape comes round again.

mod evolution;
mod objects;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;

use rustc_hash::FxHashMap;

use self::evolution::Evolution;
pub use self::objects::{first_repeat, objects_near};
use crate::census::{Census, Places, name_of};
use crate::engine::DEFAULT_CPU_MEMORY;
use crate::formats::apgcode;
use crate::life::{EngineError, Pattern};
use crate::progress::Progress;
use crate::text::grouped;

/// Live cells.
const MOST_COUNTED: u32 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    Dies,
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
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
    /// The generations that pass before it repeats or dies, or that were tried in vain.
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

    fn without_period(kind: Kind, after: u64) -> Self {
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
            const HEADINGS: [[&str; 3]; 3] =
                [["north-west", "north", "north-east"], ["west", "", "east"], ["south-west", "south", "south-east"]];
            let [column, row] = self.displacement.map(|distance| (distance.signum() + 1) as usize);
            write!(out, ", {speed} {}", HEADINGS[row][column])?;
        }
        if let Some(period) = self.period.filter(|_| self.kind != Kind::StillLife) {
            write!(out, ", period {}", grouped(&period))?;
        }
        if self.after > 0 { write!(out, ", after {after}") } else { Ok(()) }
    }
}

/// Gives up, with [`Kind::Unknown`], after a fixed amount of work that takes a few seconds.
pub fn identify(pattern: &Pattern, progress: &Progress) -> Result<Identity, EngineError> {
    let Some(mut evolution) = Evolution::start(pattern, progress)? else {
        return Ok(Identity::without_period(Kind::Unknown, 0));
    };
    let mut first_seen = FxHashMap::default();
    loop {
        let now = evolution.elapsed();
        if evolution.shape().is_dead(evolution.rule()) {
            return Ok(Identity::without_period(Kind::Dies, now));
        }
        if let Some(after) = first_seen.insert(evolution.shape().fingerprint(), now)
            && let Some(identity) = confirm(&mut evolution, after, now - after)?
        {
            return Ok(identity);
        }
        if evolution.is_exhausted() || !evolution.step()? {
            return Ok(Identity::without_period(Kind::Unknown, evolution.elapsed()));
        }
    }
}

/// The objects of a pattern that has several things in it, unless it is very large or its rule allows no census.
pub fn constituents(pattern: &Pattern, progress: &Progress) -> Option<Census> {
    let census = (pattern.population() <= MOST_COUNTED.into())
        .then(|| Census::take(pattern, &Places::FEW, DEFAULT_CPU_MEMORY, progress));
    census?.ok().filter(|census| census.total() + u64::from(census.unsettled_cells() > 0) > 1)
}

/// Runs one more period, to compare whole shapes where only fingerprints have matched, and to see every phase.
fn confirm(evolution: &mut Evolution, after: u64, period: u64) -> Result<Option<Identity>, EngineError> {
    let start = evolution.shape().clone();
    let orientations = apgcode::Orientations::of(evolution.rule().automaton());
    let mut picture = Some(None::<String>);
    for _ in 0..period {
        if evolution.phase() == 0 {
            picture = picture.and_then(|best| {
                let phase = evolution.shape().shortest_picture(evolution.rule(), &orientations)?;
                Some(best.into_iter().chain([phase]).min_by(|a, b| apgcode::canonical_order(a, b)))
            });
        }
        if !evolution.step()? {
            return Ok(None);
        }
    }
    let Some(displacement) = start.displacement_to(evolution.shape(), evolution.rule()) else { return Ok(None) };
    let kind = match (displacement, period) {
        ([0, 0], 1) => Kind::StillLife,
        ([0, 0], _) => Kind::Oscillator,
        _ => Kind::Spaceship,
    };
    let prefix = apgcode::prefix(period, displacement, start.live_cells(evolution.rule()) as u64);
    let apgcode = picture.flatten().map(|picture| format!("{prefix}_{picture}"));
    Ok(Some(Identity { kind, period: Some(period), displacement, apgcode, after }))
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
