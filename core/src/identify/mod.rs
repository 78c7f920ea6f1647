//! Says what a pattern is, or becomes, by running it on the CPU until its shape comes round again.

mod evolution;
mod growth;
mod identity;
mod lane;
mod measures;
mod objects;
mod shape;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::evolution::Evolution;
pub use self::growth::linear_name;
pub use self::identity::{Identity, Kind, gcd, heading, speed};
pub use self::lane::Lane;
pub use self::measures::Measures;
pub use self::objects::{first_repeat, objects_near};
use crate::census::{Census, Places};
use crate::engine::DEFAULT_CPU_MEMORY;
use crate::formats::apgcode;
use crate::life::{EngineError, Pattern};
use crate::progress::Progress;

/// Live cells.
const MOST_COUNTED: u32 = 200_000;
/// What has not repeated after so many generations is tried as a gun, puffer or rake, before the search goes on.
const BEFORE_GROWTH: u64 = 256;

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
        if now == BEFORE_GROWTH
            && let Some(identity) = growth::find(pattern, progress)?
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
