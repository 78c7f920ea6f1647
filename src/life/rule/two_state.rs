//! Rules of two states and the nearest neighbours. Other families are built on one.

use std::fmt;

use super::automaton::{Automaton, Ink};
use super::logic::Logic;
use super::notation::{self, Spelling};
use super::truth_table::{Neighbourhood, TruthTable};
use crate::life::circuit::Effort;
use crate::life::{Point, Symmetry};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TwoState {
    /// The true rule, whatever the background.
    pub table: TruthTable,
    pub neighbourhood: Neighbourhood,
    pub spelling: Spelling,
    /// Spelt as a Generations rule of two states.
    pub shows_states: bool,
}

impl TwoState {
    pub fn life() -> Self {
        let table = TruthTable::totalistic([0b1000, 0b1100], Neighbourhood::Moore);
        Self { table, neighbourhood: Neighbourhood::Moore, spelling: Spelling::Counts, shows_states: false }
    }

    /// The table that steps the stored cells of this generation. It never gives birth in empty space.
    pub fn stored_table(&self, generation: u64) -> TruthTable {
        let flip_before = if self.background_is_live(generation) { TruthTable::FULL } else { 0 };
        let flip_after = self.background_is_live(generation ^ 1);
        TruthTable::from_fn(|index| self.table.get(index ^ flip_before) != flip_after)
    }

    /// The rule with live and dead exchanged.
    pub fn reversed(&self) -> Self {
        let table = self.table.reversed();
        let number = (0..8).map(|above| u8::from(table.get(above << 6)) << above).sum::<u8>();
        let is_wolfram = self.neighbourhood == Neighbourhood::Moore
            && number.is_multiple_of(2)
            && table == TruthTable::wolfram(number);
        let spelling = match self.spelling {
            Spelling::Counts => Spelling::Counts,
            _ if is_wolfram => Spelling::Wolfram(number),
            _ => Spelling::Map,
        };
        Self { table, spelling, shows_states: false, ..*self }
    }

    /// Golly's canonical form, as a Generations rule if `states` are given.
    pub fn written(&self, states: Option<u16>) -> String {
        notation::write(&self.table, self.neighbourhood, self.spelling, states)
    }
}

impl fmt::Display for TwoState {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.written(self.shows_states.then_some(2)))
    }
}

impl Automaton for TwoState {
    fn states(&self) -> u16 {
        2
    }

    fn is_hexagonal(&self) -> bool {
        self.neighbourhood == Neighbourhood::Hexagonal
    }

    fn background_is_live(&self, generation: u64) -> bool {
        self.table.get(0) && (self.table.get(TruthTable::FULL) || generation % 2 == 1)
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        let moved: [i64; 9] = std::array::from_fn(|bit| {
            let Point { x, y } = symmetry.apply(Point::new(bit as i64 % 3 - 1, bit as i64 / 3 - 1));
            (y + 1) * 3 + x + 1
        });
        let turned = |index: usize| (0..9).map(|bit| (index >> bit & 1) << moved[bit]).sum();
        self.table == TruthTable::from_fn(|index| self.table.get(turned(index)))
    }

    fn colour(&self, state: u8) -> Ink {
        if state == 0 { Ink::Background } else { Ink::Live }
    }

    fn far_colour(&self, density: f32) -> (Ink, Ink, f32) {
        (Ink::Density(density), Ink::Live, 0.0)
    }

    fn golly_algorithm(&self) -> &'static str {
        if self.shows_states { "Generations" } else { "QuickLife" }
    }

    fn compile(&self, effort: Effort) -> Option<Logic> {
        let strobes = self.depends_on_parity();
        Some(Logic { strobes, ..Logic::new(effort, if strobes { self.table } else { self.stored_table(0) }) })
    }
}
