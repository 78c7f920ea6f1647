//! Which tiles of a wall are shown, and where.

use std::cmp::Reverse;

use lifescope_core::survey::{Fate, Findings};

/// A soup that settles no sooner than this settles slowly.
const SLOW: u64 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    Fate(Fate),
    /// It has not died or exploded or settled at once, and has made a spaceship that the middle rule has not.
    Promising,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As the wall lists them.
    #[default]
    Listed,
    Fate,
    /// The longest first.
    Lifetime,
    /// The most kinds first.
    Spaceships,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrangement {
    pub filter: Filter,
    pub order: Order,
}

/// How many of a tile's kinds of spaceship the middle tile lacks. With no middle, all are new.
pub fn new_ships(findings: &Findings, middle: Option<&Findings>) -> usize {
    findings.ships.iter().filter(|ship| middle.is_none_or(|middle| !middle.ships.contains(ship))).count()
}

impl Filter {
    pub fn passes(self, findings: &Findings, middle: Option<&Findings>) -> bool {
        match self {
            Self::All => true,
            Self::Fate(fate) => findings.fate == Some(fate),
            Self::Promising => {
                let is_slow =
                    matches!(findings.fate, Some(Fate::Settles | Fate::Chaotic)) && findings.generation >= SLOW;
                is_slow && new_ships(findings, middle) > 0
            }
        }
    }
}

impl Arrangement {
    /// The tile in each slot, row by row. If the wall `has_middle`, that is its first tile, and the others lie round it.
    pub fn slots(self, all: &[Findings], [columns, rows]: [usize; 2], has_middle: bool) -> Vec<Option<usize>> {
        let middle = all.first().filter(|_| has_middle);
        let mut tiles = Vec::from_iter((0..all.len()).filter(|&tile| self.filter.passes(&all[tile], middle)));
        let lifetime =
            |findings: &Findings| if findings.fate == Some(Fate::Explodes) { 0 } else { findings.generation };
        match self.order {
            Order::Listed => {}
            Order::Fate => tiles.sort_by_key(|&tile| (all[tile].fate.unwrap_or(Fate::Chaotic), all[tile].generation)),
            Order::Lifetime => tiles.sort_by_key(|&tile| Reverse(lifetime(&all[tile]))),
            Order::Spaceships => tiles.sort_by_key(|&tile| Reverse(all[tile].ships.len())),
        }
        let mut places = Vec::from_iter(0..columns * rows);
        if has_middle && self == Self::default() {
            let squared_distance = |slot: usize| {
                (slot % columns).abs_diff((columns - 1) / 2).pow(2) + (slot / columns).abs_diff((rows - 1) / 2).pow(2)
            };
            places.sort_by_key(|&slot| squared_distance(slot));
        }
        let mut slots = vec![None; places.len()];
        places.into_iter().zip(tiles).for_each(|(slot, tile)| slots[slot] = Some(tile));
        slots
    }
}
