//! Two rules of one family that take turns, written `A|B`.

use std::fmt;
use std::sync::Arc;

use super::automaton::{Automaton, Ink};
use super::data::RuleData;
use super::icons::Icons;
use super::logic::{Circuits, Formulas, Logic};
use super::properties::{Counting, Properties};
use super::wide::WideRule;
use crate::life::circuit::Optimisation;
use crate::life::{HexSymmetry, Symmetry, Topology};

/// The halves are in the order that they are written in. They have the same neighbourhood and states, and under neither
/// is empty space ever alive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Alternating<Half>(pub [Half; 2]);

impl<Half: AsRef<dyn Automaton>> Alternating<Half> {
    /// The first half steps the even generations, except that LifeViewer starts two wide rules with the second.
    pub fn half_at(&self, generation: u64) -> &Half {
        let is_wide = self.first().properties().counting == Counting::Summed;
        &self.0[usize::from((generation % 2 == 1) != is_wide)]
    }

    fn first(&self) -> &dyn Automaton {
        self.0[0].as_ref()
    }
}

impl<Half: AsRef<dyn Automaton>> fmt::Display for Alternating<Half> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}|{}", self.first().to_string().trim_end_matches("History"), self.0[1].as_ref())
    }
}

impl<Half: AsRef<dyn Automaton>> Automaton for Alternating<Half> {
    fn states(&self) -> u16 {
        self.first().states()
    }

    fn properties(&self) -> Properties {
        Properties { time_period: 2, ..self.first().properties() }
    }

    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        self.first().grid_for(topology)
    }

    fn is_alive(&self, state: u8) -> bool {
        self.first().is_alive(state)
    }

    fn is_trail(&self, state: u8) -> bool {
        self.first().is_trail(state)
    }

    fn plain_state(&self, state: u8) -> u8 {
        self.first().plain_state(state)
    }

    fn has_dying_states(&self) -> bool {
        self.first().has_dying_states()
    }

    fn soup_planes(&self) -> usize {
        self.first().soup_planes()
    }

    fn turned_state(&self, state: u8, symmetry: Symmetry) -> u8 {
        self.first().turned_state(state, symmetry)
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        self.0.iter().all(|half| half.as_ref().is_symmetric(symmetry))
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.0.iter().all(|half| half.as_ref().has_hex_symmetry(symmetry))
    }

    fn colour(&self, state: u8) -> Ink {
        self.first().colour(state)
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        self.first().far_colour(density)
    }

    fn icons(&self) -> Option<&Icons> {
        self.first().icons()
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        self.first().state_name(state)
    }

    fn golly_algorithm(&self) -> &'static str {
        self.first().golly_algorithm()
    }

    fn data(&self) -> Option<RuleData> {
        let (even, odd) = (self.half_at(0).as_ref().data()?, self.half_at(1).as_ref().data()?);
        let ([even_entries, _], [_, odd_entries]) = (even.entries, odd.entries);
        Some(RuleData { entries: [even_entries, odd_entries], ..even })
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        match [0, 1].map(|generation| self.half_at(generation).as_ref().compile(optimisation)) {
            [Logic::Circuits(even), Logic::Circuits(odd)] => {
                Logic::Circuits(Circuits { phases: [even.phases, odd.phases].concat(), sleep_period: 2, ..even })
            }
            [Logic::Formulas(even), Logic::Formulas(odd)] => {
                let phases = even.phases.first().into_iter().chain(odd.phases.last()).cloned().collect();
                Logic::Formulas(Formulas::new(phases, even.classify, even.reach))
            }
            [Logic::Wide(even), Logic::Wide(odd)] => {
                let odd_counts = Some([odd.birth.clone(), odd.survival.clone()]);
                Logic::Wide(Arc::new(WideRule { odd_counts, ..WideRule::clone(&even) }))
            }
            _ => unreachable!("no halves are paired whose logic has no phases"),
        }
    }
}
