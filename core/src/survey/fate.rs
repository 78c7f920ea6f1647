//! Judges a tile from a look at it now and then: whether it dies, settles, stays chaotic or explodes.

use std::collections::VecDeque;
use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::ships::{Ship, ShipSpotter};
use crate::engine::wall_card::{TILE_SIDE, TilePlane};
use crate::life::{Rule, RuleData};

/// A soup has exploded once this share of its tile's squares of 8×8 hold a cell. Life's ash leaves half of them empty.
const FILLED: f64 = 0.88;
/// Above this share there is no room for a spaceship to be seen alone.
const CROWDED: f64 = 0.7;
/// A period is found if it divides the generations between two of this many looks.
const LOOKS_KEPT: usize = 32;
/// Until this generation, what is still changing has no fate yet.
const PATIENCE: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Dies,
    Settles,
    /// It goes on changing, and does not fill its tile.
    Chaotic,
    Explodes,
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Chaotic => "chaotic",
            Self::Explodes => "explodes",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub fate: Option<Fate>,
    /// About when it died, settled or filled its tile. For one that is chaotic, the last look.
    pub generation: u64,
    /// In the order that they were first seen.
    pub ships: Vec<Ship>,
}

#[derive(Default)]
pub struct Watcher {
    pub findings: Findings,
    spotter: ShipSpotter,
    /// The generation of each recent look, and a fingerprint of all but its spaceships.
    looks: VecDeque<(u64, u64)>,
}

impl Watcher {
    /// A tile that has settled keeps that fate, though a spaceship may come round the torus and stir it up again.
    pub fn look(&mut self, cells: &[TilePlane], generation: u64, rule: &Rule, data: Option<&RuleData>) {
        let occupied: TilePlane = std::array::from_fn(|row| cells.iter().fold(0, |any, plane| any | plane[row]));
        let coverage = coverage(&occupied);
        let (fate, since) = match self.findings.fate {
            Some(Fate::Dies | Fate::Settles) => return,
            _ if coverage == 0.0 => (Some(Fate::Dies), generation),
            Some(Fate::Explodes) => return,
            _ if coverage >= FILLED => (Some(Fate::Explodes), generation),
            _ => {
                let mut rest = cells.to_vec();
                if let Some(data) = data.filter(|_| coverage < CROWDED) {
                    self.spotter.take_ships(&mut rest, occupied, (rule, data), &mut self.findings.ships);
                }
                match self.first_seen(FxBuildHasher.hash_one(&rest), generation) {
                    Some(earlier) => (Some(Fate::Settles), earlier),
                    None => ((generation >= PATIENCE).then_some(Fate::Chaotic), generation),
                }
            }
        };
        (self.findings.fate, self.findings.generation) = (fate, since);
    }

    fn first_seen(&mut self, fingerprint: u64, generation: u64) -> Option<u64> {
        let earlier = self.looks.iter().find(|look| look.1 == fingerprint).map(|look| look.0);
        self.looks.push_back((generation, fingerprint));
        self.looks.drain(..self.looks.len().saturating_sub(LOOKS_KEPT));
        earlier
    }
}

/// The share of the squares of 8×8 that hold a cell.
fn coverage(occupied: &TilePlane) -> f64 {
    let in_band = |rows: &[u128]| {
        rows.iter().fold(0, |any, row| any | row).to_le_bytes().iter().filter(|&&byte| byte != 0).count()
    };
    occupied.chunks(8).map(in_band).sum::<usize>() as f64 / (TILE_SIDE / 8).pow(2) as f64
}
