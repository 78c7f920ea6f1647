//! A two-state rule as a truth table over the 3×3 neighbourhood.

use crate::life::{HexSymmetry, Point, Symmetry};

/// The next state for each of the 512 neighbourhoods. Index bits, highest first: NW N NE W C E SW S SE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TruthTable([u64; 8]);

impl TruthTable {
    /// The index bit of the cell itself.
    pub const CENTRE: usize = 1 << 4;

    /// The index at which all nine cells are alive.
    pub const FULL: usize = 511;

    pub fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for index in (0..=Self::FULL).filter(|&index| next(index)) {
            words[index / 64] |= 1 << (index % 64);
        }
        Self(words)
    }

    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        let turned = |index: usize| (0..9).map(|bit| (index >> bit & 1) << symmetry.moved_place(bit)).sum();
        *self == Self::from_fn(|index| self.get(turned(index)))
    }

    /// False if a cell that is no neighbour on a hexagonal lattice matters.
    pub fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        let moved_bit = |place: usize| {
            let Point { x, y } = symmetry.apply(Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1));
            1 << (8 - (3 * (y + 1) + x + 1))
        };
        let turned = |index: usize| {
            let live = (0..9).filter(|&place| Neighbourhood::Hexagonal.holds(place) && index >> (8 - place) & 1 == 1);
            live.map(moved_bit).sum::<usize>() | (index & Self::CENTRE)
        };
        (0..=Self::FULL).all(|index| self.get(index) == self.get(turned(index)))
    }

    /// The rule with live and dead exchanged.
    pub fn reversed(&self) -> Self {
        Self::from_fn(|index| !self.get(index ^ Self::FULL))
    }

    /// `counts` is birth, then survival; bit n stands for n live neighbours.
    pub(super) fn totalistic(counts: [u16; 2], neighbourhood: Neighbourhood) -> Self {
        Self::from_fn(|index| {
            counts[usize::from(index & Self::CENTRE != 0)] >> (index & neighbourhood.mask()).count_ones() & 1 == 1
        })
    }

    /// The inverse of [`totalistic`](Self::totalistic), if only the number of neighbours matters.
    pub(super) fn counts(&self, neighbourhood: Neighbourhood) -> Option<[u16; 2]> {
        let mut counts = [0; 2];
        for index in neighbourhood.indices().filter(|&index| self.get(index)) {
            counts[usize::from(index & Self::CENTRE != 0)] |= 1 << (index & !Self::CENTRE).count_ones();
        }
        (Self::totalistic(counts, neighbourhood) == *self).then_some(counts)
    }

    /// Live cells stay alive, and the three cells above decide a birth.
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_fn(|index| index & Self::CENTRE != 0 || number >> (index >> 6) & 1 == 1)
    }
}

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    /// All but NE and SW.
    Hexagonal,
    /// N, E, S and W.
    VonNeumann,
    /// N, W and SE, on a hexagonal lattice.
    Tripod,
}

impl Neighbourhood {
    /// Those that Golly knows, and that a MAP rule can have.
    pub const OF_GOLLY: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// The neighbours' bits in a [`TruthTable`] index.
    pub fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
            Self::Tripod => 0b010_100_001,
        }
    }

    /// Whether one of nine cells, counted row by row, is a neighbour of the middle one.
    pub fn holds(self, place: usize) -> bool {
        self.mask() >> (8 - place) & 1 == 1
    }

    /// How many neighbours a cell has.
    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    pub(super) fn letter(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
            Self::Tripod => "HT",
        }
    }

    /// The [`TruthTable`] indices that use only these neighbours and the centre, in rising order.
    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        (0..=TruthTable::FULL).filter(move |index| index & !(self.mask() | TruthTable::CENTRE) == 0)
    }
}
