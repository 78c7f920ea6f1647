//! Partitioned automata (PCA): each quarter of a cell may hold a particle. Every particle crosses the edge that it
//! touches, and then a table says what those that have arrived in a cell become.

use std::sync::LazyLock;
use std::{array, fmt};

use super::automaton::{Automaton, Ink};
use super::data::{Reading, RuleData, Tap};
use super::icons::Icons;
use super::logic::{Formulas, Logic};
use super::properties::Properties;
use super::self_contained::{Form, Member, SelfContained, inverse, parse_entries, plane_or_torus, write_entries};
use crate::life::circuit::{Circuit, FormulaBuilder, Optimisation};
use crate::life::{Point, Symmetry, Topology};

/// The neighbour that each quarter touches, by its bit of the state.
const SIDES: [[i64; 2]; 4] = [[0, 1], [-1, 0], [0, -1], [1, 0]];
const SIDE_NAMES: [&str; 4] = ["bottom", "left", "top", "right"];

/// The entries that change nothing.
const UNCHANGED: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The dark line between two quarters, as a share of half a cell.
const GAP: f32 = 0.06;

#[derive(Clone, Copy)]
struct Partitioned {
    /// What is done to each cell before its particles cross. Only a step backwards does anything.
    before: [u8; 16],
    after: [u8; 16],
}

/// Reads `2PCA4,0,2,4,…`.
pub fn parse(text: &str) -> Option<Result<Member, String>> {
    let text = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    Some(parse_entries(text.strip_prefix("2pca4,")?).and_then(with_entries))
}

fn with_entries(entries: [u8; 16]) -> Result<Member, String> {
    if entries[0] != 0 {
        return Err("the first entry must be 0".into());
    }
    Ok(Member::new(Partitioned { before: UNCHANGED, after: entries }))
}

fn opposite(quarter: usize) -> usize {
    quarter ^ 2
}

impl fmt::Display for Partitioned {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "2PCA4,{}", write_entries(&self.after))?;
        if self.before == UNCHANGED { Ok(()) } else { write!(out, " after {}", write_entries(&self.before)) }
    }
}

impl SelfContained for Partitioned {
    fn family_name(&self) -> String {
        "partitioned (PCA)".into()
    }

    fn next_state(&self, _: Point, _: u64, state_at: &dyn Fn([i64; 2]) -> u8) -> u8 {
        let arrives = |quarter: usize| self.before[usize::from(state_at(SIDES[quarter]))] >> opposite(quarter) & 1;
        self.after[(0..4).map(|quarter| usize::from(arrives(quarter)) << quarter).sum::<usize>()]
    }

    fn form(&self) -> Form {
        Form::Entries(self.after)
    }

    fn with_form(&self, form: Form) -> Result<Member, String> {
        with_entries(if let Form::Entries(entries) = form { entries } else { self.after })
    }

    /// Crossing twice puts every particle back.
    fn backwards(&self) -> Option<Member> {
        Some(Member::new(Self { before: inverse(&self.after)?, after: inverse(&self.before)? }))
    }
}

impl Automaton for Partitioned {
    fn states(&self) -> u16 {
        16
    }

    fn properties(&self) -> Properties {
        Properties::LIFE
    }

    /// Particles that all went one way would never meet.
    fn soup_planes(&self) -> usize {
        self.planes()
    }

    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        plane_or_torus(self, topology)
    }

    fn turned_state(&self, state: u8, symmetry: Symmetry) -> u8 {
        let moved = |quarter: usize| {
            let Point { x, y } = symmetry.apply(Point::new(SIDES[quarter][0], SIDES[quarter][1]));
            SIDES.iter().position(|&side| side == [x, y]).unwrap_or(quarter)
        };
        (0..4).map(|quarter| (state >> quarter & 1) << moved(quarter)).sum()
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        let turned = |state: u8| self.turned_state(state, symmetry);
        (0..16).all(|state| self.after[usize::from(turned(state))] == turned(self.after[usize::from(state)]))
    }

    /// Fuller cells are brighter.
    fn colour(&self, state: u8) -> Ink {
        if state == 0 { Ink::Background } else { Ink::Density(0.4 + 0.15 * state.count_ones() as f32) }
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some((Ink::Density(density), Ink::Live, 0.0))
    }

    fn icons(&self) -> Option<&Icons> {
        static QUARTERS: LazyLock<Icons> = LazyLock::new(|| {
            Icons::drawn(15, |state, [x, y]| {
                let depth = |[dx, dy]: [i64; 2]| x * dx as f32 + y * dy as f32 - (x * dy as f32 + y * dx as f32).abs();
                f32::from((0..4).any(|quarter| state >> quarter & 1 == 1 && depth(SIDES[quarter]) > GAP))
            })
        });
        Some(&QUARTERS)
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        static NAMES: LazyLock<[String; 16]> = LazyLock::new(|| {
            array::from_fn(|state| {
                let held = (0..4).filter(|quarter| state >> quarter & 1 == 1).map(|quarter| SIDE_NAMES[quarter]);
                Vec::from_iter(held).join(", ")
            })
        });
        NAMES.get(usize::from(state)).filter(|_| state > 0).map(String::as_str)
    }

    fn golly_algorithm(&self) -> &'static str {
        "RuleLoader"
    }

    fn data(&self) -> Option<RuleData> {
        let tap = |quarter: usize| Tap {
            reads: Reading::Plane(opposite(quarter) as u8),
            ..Tap::alive(SIDES[quarter].map(|step| step as i32), quarter as u32)
        };
        let entries = [self.after.into(), self.after.into()];
        (self.before == UNCHANGED).then(|| RuleData { taps: (0..4).map(tap).collect(), entries, decays: false })
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        let [before, after] = [self.before, self.after]
            .map(|entries| Circuit::new(optimisation, 4, 4, |state| Some(entries[state].into())));
        let mut builder = FormulaBuilder::default();
        let arrived: [usize; 4] = array::from_fn(|quarter| {
            let neighbour: [usize; 4] =
                array::from_fn(|plane| builder.cell(plane, SIDES[quarter].map(|step| step as i32)));
            builder.apply(&before, &neighbour)[opposite(quarter)]
        });
        let next = builder.apply(&after, &arrived);
        Logic::Formulas(Formulas::new(vec![builder.finish(next)], None, 1))
    }
}
