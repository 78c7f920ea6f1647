//! Rules on a grid of triangles, with two states or with dying ones. A triangle points down where x + y is even.

use std::fmt;

use super::automaton::{Automaton, Ink};
use super::data::{RuleData, Tap};
use super::generations::{decay_circuits, decay_colour, decay_far_colour, decayed};
use super::logic::{Formulas, Logic};
use super::notation::{self, CountLists};
use super::properties::{Lattice, Properties};
use super::self_contained::{Form, Member, SelfContained, plane_or_torus};
use crate::life::circuit::{Circuit, Formula, FormulaBuilder, Input, Operation, Optimisation};
use crate::life::{Point, Symmetry, Topology};

/// The neighbours of a triangle that points down: those that share an edge, those across its corners, and the others.
const EDGES: &[[i32; 2]] = &[[-1, 0], [1, 0], [0, -1]];
const RADIAL: &[[i32; 2]] = &[[-2, -1], [2, -1], [0, 1]];
const OUTER: &[[i32; 2]] = &[[-1, -1], [1, -1], [-1, 1], [1, 1], [-2, 0], [2, 0]];

/// A suffix, and the groups of neighbours that it counts.
type Neighbourhood = (&'static str, &'static [&'static [[i32; 2]]]);

const NEIGHBOURHOODS: [Neighbourhood; 7] = [
    ("L", &[EDGES, RADIAL, OUTER]),
    ("LE", &[EDGES]),
    ("LV", &[RADIAL, OUTER]),
    ("LI", &[EDGES, RADIAL]),
    ("LO", &[OUTER]),
    ("LB", &[EDGES, OUTER]),
    ("LR", &[RADIAL]),
];

/// How each number of neighbours is written.
const DIGITS: &str = "0123456789XYZ";

#[derive(Clone, Copy)]
struct Triangular {
    neighbourhood: Neighbourhood,
    /// Birth, then survival. Bit n stands for n neighbours in state 1.
    counts: [u16; 2],
    states: u16,
}

/// Reads `B4/S345L`, `345/4/4LE` and the other spellings of birth and survival, with one of the suffixes.
pub fn parse(text: &str) -> Option<Result<Member, String>> {
    let text = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let ends_in =
        |neighbourhood: Neighbourhood| Some((text.strip_suffix(&neighbourhood.0.to_ascii_lowercase())?, neighbourhood));
    let (lists, neighbourhood) = NEIGHBOURHOODS.into_iter().find_map(ends_in)?;
    let after_letters = lists.trim_start_matches(['b', 's', 'g', 'x', 'y', 'z']);
    let is_counts = after_letters.starts_with(|first: char| first.is_ascii_digit() || first == '/');
    is_counts.then(|| parse_counts(lists, neighbourhood))
}

fn parse_counts(lists: &str, neighbourhood: Neighbourhood) -> Result<Member, String> {
    let CountLists { birth, survival, states } = notation::count_lists(notation::split_parts(lists))?;
    let blank = Triangular { neighbourhood, counts: [0; 2], states: states.unwrap_or(2) };
    let most = blank.most();
    let mask = |list: &str, meaning: &str| {
        list.chars().map(|digit| digit.to_ascii_uppercase()).try_fold(0_u16, |mask, digit| match DIGITS.find(digit) {
            Some(count) if count as u32 <= most => Ok(mask | 1 << count),
            Some(count) => {
                Err(format!("in the {meaning} counts, a cell has {most} neighbours, so it cannot count {count}"))
            }
            None => Err(format!("in the {meaning} counts, \"{digit}\" is not a digit, or X, Y or Z for 10 to 12")),
        })
    };
    Triangular { counts: [mask(birth, "birth")?, mask(survival, "survival")?], ..blank }.checked()
}

impl Triangular {
    fn checked(self) -> Result<Member, String> {
        if self.holds(false, 0) && self.states > 2 {
            return Err("birth on 0 neighbours (B0) needs a two-state rule".into());
        }
        Ok(Member::new(self))
    }

    fn neighbours(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        self.neighbourhood.1.iter().copied().flatten().copied()
    }

    fn most(&self) -> u32 {
        self.neighbours().count() as u32
    }

    fn holds(&self, is_alive: bool, count: u32) -> bool {
        self.counts[usize::from(is_alive)] >> count & 1 == 1
    }

    /// All three are about stored cells, which are inverted while empty space is alive.
    fn lives(&self, generation: u64, is_alive: bool, count: u32) -> bool {
        let [was_inverted, is_inverted] = [generation, generation ^ 1].map(|parity| self.background_is_live(parity));
        self.holds(is_alive != was_inverted, if was_inverted { self.most() - count } else { count }) != is_inverted
    }

    /// `next` gives the planes of a state from the present ones and whether the cell would live.
    fn formula(&self, optimisation: Optimisation, generation: u64, next: Option<&Circuit>) -> Formula {
        let mut builder = FormulaBuilder::default();
        let counted_line = if next.is_some() { self.planes() } else { 0 };
        let [column, row] = [0, 1].map(|axis| builder.input(Input::Parity { axis, is_odd: true }));
        let points_up = builder.gate(Operation::Xor, column, row);
        let mut neighbour = |[dx, dy]: [i32; 2]| {
            let if_down = builder.cell(counted_line, [dx, dy]);
            if self.neighbours().any(|other| other == [dx, -dy]) {
                return if_down;
            }
            let if_up = builder.cell(counted_line, [dx, -dy]);
            builder.choose(points_up, if_up, if_down)
        };
        let neighbours = self.neighbours().map(&mut neighbour).collect();
        let inputs = [vec![builder.cell(counted_line, [0, 0])], builder.count(neighbours)].concat();
        let lives = Circuit::new(optimisation, inputs.len(), 1, |case| {
            let (is_alive, count) = (case % 2 == 1, case as u32 / 2);
            (count <= self.most()).then(|| self.lives(generation, is_alive, count).into())
        });
        let mut outputs = builder.apply(&lives, &inputs);
        if let Some(next) = next {
            let planes = Vec::from_iter((0..self.planes()).map(|plane| builder.cell(plane, [0, 0])));
            outputs = builder.apply(next, &[planes, outputs].concat());
        }
        builder.finish(outputs)
    }
}

impl fmt::Display for Triangular {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [birth, survival] = self.counts.map(|mask| {
            String::from_iter(DIGITS.char_indices().filter(|(count, _)| mask >> count & 1 == 1).map(|(_, digit)| digit))
        });
        match (self.states, self.neighbourhood.0) {
            (2, suffix) => write!(out, "B{birth}/S{survival}{suffix}"),
            (states, suffix) => write!(out, "{survival}/{birth}/{states}{suffix}"),
        }
    }
}

impl SelfContained for Triangular {
    fn family_name(&self) -> String {
        format!("triangular ({})", self.neighbourhood.0)
    }

    fn next_state(&self, cell: Point, generation: u64, state_at: &dyn Fn([i64; 2]) -> u8) -> u8 {
        let down = if (cell.x ^ cell.y) & 1 == 0 { 1 } else { -1 };
        let count = self.neighbours().filter(|&[dx, dy]| state_at([dx.into(), (dy * down).into()]) == 1).count();
        let state = state_at([0, 0]);
        decayed(state, self.lives(generation, state == 1, count as u32), self.states)
    }

    fn form(&self) -> Form {
        Form::Counts { counts: self.counts, most: self.most(), states: self.states }
    }

    fn with_form(&self, form: Form) -> Result<Member, String> {
        let Form::Counts { counts, states, .. } = form else { return self.checked() };
        Self { counts, states, ..*self }.checked()
    }
}

impl Automaton for Triangular {
    fn states(&self) -> u16 {
        self.states
    }

    fn properties(&self) -> Properties {
        let flashes = self.background_is_live(0) != self.background_is_live(1);
        Properties {
            time_period: if flashes { 2 } else { 1 },
            space_period: 2,
            lattice: Lattice::Triangular,
            reach: self.neighbours().map(|[dx, _]| dx.unsigned_abs()).fold(1, u32::max),
            ..Properties::LIFE
        }
    }

    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        plane_or_torus(self, topology)
    }

    fn background_is_live(&self, generation: u64) -> bool {
        self.holds(false, 0) && (self.holds(true, self.most()) || generation % 2 == 1)
    }

    fn has_dying_states(&self) -> bool {
        self.states > 2
    }

    /// Provided that the turned triangles land on triangles that point their way.
    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        matches!(symmetry, Symmetry::Identity | Symmetry::FlipX | Symmetry::FlipY | Symmetry::HalfTurn)
    }

    fn colour(&self, state: u8) -> Ink {
        decay_colour(state, self.states)
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some(if self.states == 2 { (Ink::Density(density), Ink::Live, 0.0) } else { decay_far_colour(density) })
    }

    fn golly_algorithm(&self) -> &'static str {
        if self.states == 2 { "QuickLife" } else { "Generations" }
    }

    fn data(&self) -> Option<RuleData> {
        let taps = self.neighbours().flat_map(|offset| Tap::of_triangles(offset, 1)).chain([Tap::alive([0, 0], 0)]);
        Some(RuleData::new(taps.collect(), 5, |generation, index| {
            self.lives(generation, index % 2 == 1, (index as u32 / 2).min(self.most()))
        }))
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        let decay = (self.states > 2).then(|| decay_circuits(optimisation, self.states));
        let Properties { time_period, reach, .. } = self.properties();
        let phase = |generation| self.formula(optimisation, generation, decay.as_ref().map(|decay| &decay.next));
        let phases = (0..time_period).map(phase).collect();
        Logic::Formulas(Formulas::new(phases, decay.map(|decay| decay.classify), reach))
    }
}
