//! Rules of two states and the nearest neighbours. Other families are built on one.

use std::fmt;

use super::automaton::{Automaton, Ink};
use super::data::{RuleData, Tap};
use super::decision_tree::{DecisionTree, Reader, place};
use super::logic::{Circuits, Logic};
use super::notation::{self, Spelling};
use super::properties::{Lattice, Properties};
use super::truth_table::{Neighbourhood, TruthTable};
use crate::life::circuit::Optimisation;
use crate::life::{HexSymmetry, Symmetry};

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

    /// What steps the stored cells, asking about the centre first. The rule must not depend on parity.
    pub fn tree(&self) -> DecisionTree {
        let neighbours = (0..9).filter(|&place| self.neighbourhood.holds(place));
        let places: Vec<_> = [place::CENTRE].into_iter().chain(neighbours).collect();
        DecisionTree::of(&(self.stored_table(0), &places[..]), 0, 2, &places)
    }

    /// As it is written before the name of a family that is built on it.
    pub fn as_prefix(&self) -> String {
        Some(self.written(None)).filter(|written| written != "B3/S23").unwrap_or("Life".into())
    }

    /// Golly's canonical form, as a Generations rule if `states` are given.
    pub fn written(&self, states: Option<u16>) -> String {
        notation::write(&self.table, self.neighbourhood, self.spelling, states)
    }
}

impl Reader for (TruthTable, &[usize]) {
    type Memory = usize;

    fn read(&self, index: &usize, level: usize, state: u8) -> usize {
        index | usize::from(state) << (8 - self.1[level])
    }

    fn result(&self, &index: &usize) -> u32 {
        self.0.get(index).into()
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

    fn properties(&self) -> Properties {
        let flashes = self.background_is_live(0) != self.background_is_live(1);
        let is_hexagonal = matches!(self.neighbourhood, Neighbourhood::Hexagonal | Neighbourhood::Tripod);
        Properties {
            time_period: if flashes { 2 } else { 1 },
            lattice: if is_hexagonal { Lattice::Hexagonal } else { Lattice::Square },
            ..Properties::LIFE
        }
    }

    fn background_is_live(&self, generation: u64) -> bool {
        self.table.get(0) && (self.table.get(TruthTable::FULL) || generation % 2 == 1)
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        self.table.is_symmetric(symmetry)
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.table.has_hex_symmetry(symmetry)
    }

    fn colour(&self, state: u8) -> Ink {
        if state == 0 { Ink::Background } else { Ink::Live }
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some((Ink::Density(density), Ink::Live, 0.0))
    }

    fn golly_algorithm(&self) -> &'static str {
        if self.shows_states { "Generations" } else { "QuickLife" }
    }

    fn data(&self) -> Option<RuleData> {
        let taps = (0..9).map(|place| Tap::alive([place % 3 - 1, place / 3 - 1], 8 - place as u32));
        let tables = [0, 1].map(|generation| self.stored_table(generation));
        Some(RuleData::new(taps.collect(), 9, |generation, index| tables[generation as usize].get(index)))
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        let tables = (0..self.properties().time_period).map(|phase| self.stored_table(phase));
        Logic::Circuits(Circuits::new(optimisation, tables))
    }
}
