//! Margolus rules: the grid is cut into blocks of 2×2 cells, and each is replaced as a table says. In the next generation
//! the blocks lie one cell further right and down.
//!
//! A block's value is NW + 2·NE + 4·SW + 8·SE.

use std::{array, fmt};

use super::automaton::{Automaton, Ink};
use super::data::{Reading, RuleData, Tap};
use super::logic::{Formulas, Logic};
use super::properties::Properties;
use super::self_contained::{Form, Member, SelfContained, inverse, parse_entries, plane_or_torus, write_entries};
use crate::life::circuit::{BlockStep, Circuit, Formula, FormulaBuilder, Input, Optimisation};
use crate::life::{Point, Symmetry, Topology};

const FULL: u8 = 15;

/// The column and row of each of a block's cells, by its bit.
const CORNERS: [[i64; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

#[derive(Clone, Copy)]
struct Margolus {
    entries: [u8; 16],
    /// What steps the stored cells at even and at odd generations. Neither fills an empty block.
    stored: [[u8; 16]; 2],
    is_backwards: bool,
}

/// Reads `M0,8,4,…`, and MCell's `MS,D0;8;4;…`.
pub fn parse(text: &str) -> Option<Result<Member, String>> {
    let text = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let list = text.strip_prefix("ms,d").or(text.strip_prefix('m'))?;
    let is_list = list.starts_with(|first: char| first.is_ascii_digit()) && list.contains([',', ';']);
    is_list.then(|| parse_entries(list).and_then(with_entries))
}

fn with_entries(entries: [u8; 16]) -> Result<Member, String> {
    let stored = match (entries[0], entries[usize::from(FULL)]) {
        (0, _) => [entries; 2],
        // Empty space is alive at odd generations, which are stored inverted.
        (FULL, 0) => [entries.map(|entry| FULL - entry), array::from_fn(|block| entries[usize::from(FULL) - block])],
        (FULL, _) => return Err("if the first entry is 15, the last must be 0".into()),
        _ => return Err("the first entry must be 0 or 15".into()),
    };
    Ok(Member::new(Margolus { entries, stored, is_backwards: false }))
}

impl Margolus {
    fn formula(&self, optimisation: Optimisation, generation: usize) -> Formula {
        let (entries, starts_odd) = (self.stored[generation], generation == 1);
        let mut builder = FormulaBuilder::default();
        let [north_west, north_east, south_west, south_east] = array::from_fn(|own| {
            let offset = |corner: [i64; 2]| [0, 1].map(|axis| (corner[axis] - CORNERS[own][axis]) as i32);
            let block = CORNERS.map(|corner| builder.cell(0, offset(corner)));
            let circuit = Circuit::new(optimisation, 4, 1, |value| Some((entries[value] >> own & 1).into()));
            builder.apply(&circuit, &block)[0]
        });
        let [is_east, is_south] = [0, 1].map(|axis| builder.input(Input::Parity { axis, is_odd: !starts_odd }));
        let north = builder.choose(is_east, north_east, north_west);
        let south = builder.choose(is_east, south_east, south_west);
        let next = builder.choose(is_south, south, north);
        Formula { blocks: Some(BlockStep { entries, starts_odd: [starts_odd; 2] }), ..builder.finish(vec![next]) }
    }
}

impl fmt::Display for Margolus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "M{}{}", write_entries(&self.entries), if self.is_backwards { " backwards" } else { "" })
    }
}

impl SelfContained for Margolus {
    fn family_name(&self) -> String {
        "Margolus".into()
    }

    fn next_state(&self, cell: Point, generation: u64, state_at: &dyn Fn([i64; 2]) -> u8) -> u8 {
        let phase = (generation % 2) as i64;
        let [column, row] = [cell.x, cell.y].map(|coordinate| (coordinate - phase) & 1);
        let block: u8 = (0..).zip(CORNERS).map(|(bit, [x, y])| state_at([x - column, y - row]) << bit).sum();
        self.stored[phase as usize][usize::from(block)] >> (column + 2 * row) & 1
    }

    fn form(&self) -> Form {
        Form::Entries(self.entries)
    }

    fn with_form(&self, form: Form) -> Result<Member, String> {
        with_entries(if let Form::Entries(entries) = form { entries } else { self.entries })
    }

    fn backwards(&self) -> Option<Member> {
        let stored = [inverse(&self.stored[0])?, inverse(&self.stored[1])?];
        Some(Member::new(Self { stored, is_backwards: !self.is_backwards, ..*self }))
    }
}

impl Automaton for Margolus {
    fn states(&self) -> u16 {
        2
    }

    fn properties(&self) -> Properties {
        Properties { time_period: 2, space_period: 2, ..Properties::LIFE }
    }

    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        plane_or_torus(self, topology)
    }

    fn background_is_live(&self, generation: u64) -> bool {
        self.entries[0] == FULL && generation % 2 == 1
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        let moved_bit = |bit: usize| {
            let [x, y] = CORNERS[bit].map(|side| 2 * side - 1);
            let Point { x, y } = symmetry.apply(Point::new(x, y));
            u8::from(x > 0) + 2 * u8::from(y > 0)
        };
        let turned = |block: u8| (0..4).map(|bit| (block >> bit & 1) << moved_bit(bit)).sum::<u8>();
        (0..16).all(|block| self.entries[usize::from(turned(block))] == turned(self.entries[usize::from(block)]))
    }

    fn colour(&self, state: u8) -> Ink {
        if state == 0 { Ink::Background } else { Ink::Live }
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some((Ink::Density(density), Ink::Live, 0.0))
    }

    fn golly_algorithm(&self) -> &'static str {
        "QuickLife"
    }

    fn data(&self) -> Option<RuleData> {
        // The index has a digit for each of the nine cells, and then whether the column and the row are odd.
        let digit = |[dx, dy]: [i64; 2]| (3 * (dy + 1) + dx + 1) as u32;
        let cells = (0..9).map(|place| Tap::alive([place % 3 - 1, place / 3 - 1], place as u32));
        let parities = [(9, 0b1010), (10, 0b1100)].map(|(digit, places)| Tap {
            reads: Reading::Always,
            offset: [0, 0],
            digit,
            places,
        });
        Some(RuleData::new(cells.chain(parities).collect(), 11, |generation, index| {
            let cell = Point::new(index as i64 >> 9 & 1, index as i64 >> 10);
            self.next_state(cell, generation, &|offset| (index >> digit(offset) & 1) as u8) == 1
        }))
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        let phases = [0, 1].map(|generation| self.formula(optimisation, generation)).into();
        Logic::Formulas(Formulas::new(phases, None, 1))
    }
}
