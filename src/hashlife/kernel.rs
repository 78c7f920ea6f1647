//! The base case: up to eight generations of 32×32 cells, all cells at once.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::leaf::{self, Field, Plane};
use crate::life::circuit::{Circuit, Operation};
use crate::life::{Family, Rule, Table};

pub struct Kernel {
    logic: Logic,
    family: Family,
    states: u16,
}

impl Kernel {
    pub fn new(rule: &Rule) -> Self {
        Self { logic: Logic::new(rule.stored_table(0)), family: rule.family(), states: rule.states() }
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    pub fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }

    /// Writes the planes of the leaf at the middle of `quadrants`, `generations` later.
    pub fn step(&mut self, quadrants: [&[Plane]; 4], generations: u32, result: &mut [Plane]) {
        let [nw, ne, sw, se] = quadrants;
        let spread = |bit: usize| Bits(leaf::spread([&nw[bit], &ne[bit], &sw[bit], &se[bit]]));
        if let [plane] = result {
            let mut cells = spread(0);
            if matches!(self.logic, Logic::Life) {
                (0..generations).for_each(|_| cells = life(cells));
            } else {
                (0..generations).for_each(|_| cells = self.logic.next(cells));
            }
            *plane = leaf::middle(&cells.0);
            return;
        }
        let mut planes: [Bits; 8] = array::from_fn(|bit| if bit < result.len() { spread(bit) } else { Bits::NONE });
        for _ in 0..generations {
            match self.family {
                Family::History => self.step_history(&mut planes),
                _ => self.step_generations(&mut planes[..result.len()]),
            }
        }
        for (plane, bits) in result.iter_mut().zip(&planes) {
            *plane = leaf::middle(&bits.0);
        }
    }

    fn step_generations(&mut self, planes: &mut [Bits]) {
        let dying = planes[1..].iter().fold(Bits::NONE, |any, &plane| any | plane);
        let occupied = planes[0] | dying;
        let lives = self.logic.next(planes[0] & !dying) & !dying;
        // Every other occupied cell counts up by one, and is emptied when the count reaches the number of states.
        let (mut carry, mut expired) = (occupied & !lives, !Bits::NONE);
        for (bit, plane) in planes.iter_mut().enumerate() {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
            expired = expired & if self.states >> bit & 1 == 1 { *plane } else { !*plane };
        }
        planes.iter_mut().for_each(|plane| *plane = *plane & !expired);
        planes[0] = planes[0] | lives;
    }

    fn step_history(&mut self, [alive, twos, fours, ..]: &mut [Bits; 8]) {
        let boundary = *twos & *fours;
        let beside_boundary = boundary.west() | boundary | boundary.east();
        let killed = *alive & (beside_boundary.north() | beside_boundary | beside_boundary.south());
        let lives = self.logic.next(*alive) & !killed & !boundary;
        let (marked, original) = (*alive & *twos | *fours, *alive & *fours);
        *twos = boundary | lives & marked & !original | !lives & !marked & (*alive | *twos);
        *fours = lives & original | !lives & marked;
        *alive = lives;
    }
}

/// Says which cells are alive next.
enum Logic {
    Life,
    /// Its inputs are the cell, and the four bits of the number of live cells among the nine.
    Counting(Interpreter),
    /// Its inputs are the nine cells.
    General(Interpreter),
}

impl Logic {
    fn new(table: Table) -> Self {
        let is_alive = |index: usize| index & Table::CENTRE != 0;
        if table == Table::from_fn(|index| index.count_ones() == 3 || (index.count_ones() == 4 && is_alive(index))) {
            return Self::Life;
        }
        let case = |index: usize| (index.count_ones() as usize) << 1 | usize::from(is_alive(index));
        let mut by_count = [None; 32];
        if (0..=Table::FULL).all(|index| *by_count[case(index)].get_or_insert(table.get(index)) == table.get(index)) {
            Self::Counting(Interpreter::new(Circuit::new(5, 1, |case| by_count[case].map(u32::from))))
        } else {
            Self::General(Interpreter::new(Circuit::new(9, 1, |index| Some(table.get(index).into()))))
        }
    }

    fn next(&mut self, alive: Bits) -> Bits {
        match self {
            Self::Life => life(alive),
            Self::Counting(circuit) => {
                let (ones, twos, other_twos, fours) = count_nine(alive);
                let carry = twos & other_twos;
                circuit.run([alive, ones, twos ^ other_twos, fours ^ carry, fours & carry])
            }
            Self::General(circuit) => {
                let (north, south) = (alive.north(), alive.south());
                let [[se, s, sw], [e, c, w], [ne, n, nw]] =
                    [south, alive, north].map(|row| [row.east(), row, row.west()]);
                circuit.run([se, s, sw, e, c, w, ne, n, nw])
            }
        }
    }
}

#[inline(always)]
fn life(alive: Bits) -> Bits {
    let (ones, twos, other_twos, fours) = count_nine(alive);
    // The nine add up to 3, or to 4 around a live cell.
    let odd_twos = twos ^ other_twos;
    ones & odd_twos & !fours | alive & !(ones | odd_twos) & (twos ^ fours)
}

/// The number of live cells among each nine, as digits worth 1, 2, 2 and 4.
#[inline(always)]
fn count_nine(alive: Bits) -> (Bits, Bits, Bits, Bits) {
    let (column_ones, column_twos) = full_adder(alive.north(), alive, alive.south());
    let (ones, twos) = full_adder(column_ones.west(), column_ones, column_ones.east());
    let (other_twos, fours) = full_adder(column_twos.west(), column_twos, column_twos.east());
    (ones, twos, other_twos, fours)
}

/// The sum and the carry.
#[inline(always)]
fn full_adder(a: Bits, b: Bits, c: Bits) -> (Bits, Bits) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

struct Interpreter {
    circuit: Circuit,
    signals: Vec<Bits>,
}

impl Interpreter {
    fn new(circuit: Circuit) -> Self {
        let mut signals = vec![Bits::NONE; Circuit::FIRST_INPUT + circuit.inputs + circuit.gates.len()];
        signals[1] = !Bits::NONE;
        Self { circuit, signals }
    }

    #[inline(always)]
    fn run<const INPUTS: usize>(&mut self, inputs: [Bits; INPUTS]) -> Bits {
        let signals = &mut self.signals[..];
        signals[Circuit::FIRST_INPUT..][..INPUTS].copy_from_slice(&inputs);
        for (gate, &(operation, a, b)) in self.circuit.gates.iter().enumerate() {
            signals[Circuit::FIRST_INPUT + INPUTS + gate] = match operation {
                Operation::And => signals[a] & signals[b],
                Operation::Or => signals[a] | signals[b],
                Operation::Xor => signals[a] ^ signals[b],
                Operation::AndNot => signals[a] & !signals[b],
            };
        }
        signals[self.circuit.outputs[0]]
    }
}

/// One bit for each cell. Its operations are plain loops, which the compiler turns into vector instructions.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bits(Field);

impl Bits {
    const NONE: Self = Self([[0; 8]; 4]);

    /// Each cell's western neighbour.
    #[inline(always)]
    fn west(self) -> Self {
        self.zip(self, |row, _| row << 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.zip(self, |row, _| row >> 1)
    }

    #[inline(always)]
    fn north(self) -> Self {
        let [first, second, third, [a, b, c, d, e, f, g, h]] = self.0;
        Self([[h, a, b, c, d, e, f, g], first, second, third])
    }

    #[inline(always)]
    fn south(self) -> Self {
        let [[a, b, c, d, e, f, g, h], second, third, fourth] = self.0;
        Self([second, third, fourth, [b, c, d, e, f, g, h, a]])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        for hand in 0..4 {
            for lane in 0..8 {
                self.0[hand][lane] = operation(self.0[hand][lane], other.0[hand][lane]);
            }
        }
        self
    }
}

macro_rules! bitwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Bits {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u32::$method)
            }
        }
    )*};
}

bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Bits {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |row, _| !row)
    }
}
