//! The base case: up to eight generations of 32×32 cells, all cells at once.
//!
//! Each generation spoils one more cell from every side, so the middle 16×16 come out exact.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use super::leaf::{self, Field, Plane};
use crate::life::Logic;
use crate::life::circuit::{Circuit, Operation};

pub struct Kernel {
    logic: Arc<Logic>,
    /// The signals of whichever circuit is running.
    signals: Vec<Bits>,
}

impl Kernel {
    pub fn new(logic: Arc<Logic>) -> Self {
        let mut signals = vec![Bits::NONE; logic.weight() as usize + 16];
        signals[1] = !Bits::NONE;
        Self { logic, signals }
    }

    /// Writes the planes of the leaf at the middle of `quadrants`, `generations` later.
    pub fn step(&mut self, quadrants: [&[Plane]; 4], generations: u32, result: &mut [Plane]) {
        let ([nw, ne, sw, se], Self { logic, signals }) = (quadrants, self);
        let spread = |bit: usize| Bits(leaf::spread([&nw[bit], &ne[bit], &sw[bit], &se[bit]]));
        let Some(states) = &logic.states else {
            let cells = (0..generations).fold(spread(0), |cells, _| lives(logic, cells, signals));
            return result[0] = leaf::middle(&cells.0);
        };
        let planes = result.len();
        let mut inputs: [Bits; 9] = array::from_fn(|bit| if bit < planes { spread(bit) } else { Bits::NONE });
        for _ in 0..generations {
            run(&states.classify, &inputs, signals);
            if let Some(&boundary) = states.classify.outputs.get(1) {
                let beside = signals[boundary].west() | signals[boundary] | signals[boundary].east();
                inputs[planes + 1] = beside.north() | beside | beside.south();
            }
            inputs[planes] = lives(logic, signals[states.classify.outputs[0]], signals);
            run(&states.next, &inputs, signals);
            inputs.iter_mut().zip(&states.next.outputs).for_each(|(plane, &output)| *plane = signals[output]);
        }
        result.iter_mut().zip(&inputs).for_each(|(plane, bits)| *plane = leaf::middle(&bits.0));
    }
}

#[inline(always)]
fn lives(logic: &Logic, alive: Bits, signals: &mut [Bits]) -> Bits {
    let (north, south) = (alive.north(), alive.south());
    if logic.is_totalistic {
        let (column_ones, column_twos) = full_adder(north, south, alive);
        let (ones, twos) = full_adder(column_ones.west(), column_ones.east(), north ^ south);
        let (other_twos, fours) = full_adder(column_twos.west(), column_twos.east(), north & south);
        if logic.is_life {
            return (twos ^ other_twos) & !fours & (ones | alive);
        }
        run(&logic.lives, &[ones, twos, other_twos, fours, alive], signals);
    } else {
        run(&logic.lives, [south, alive, north].map(|row| [row.east(), row, row.west()]).as_flattened(), signals);
    }
    signals[logic.lives.outputs[0]]
}

/// The sum and the carry.
#[inline(always)]
fn full_adder(a: Bits, b: Bits, c: Bits) -> (Bits, Bits) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

#[inline(always)]
fn run(circuit: &Circuit, inputs: &[Bits], signals: &mut [Bits]) {
    signals[Circuit::FIRST_INPUT..][..circuit.inputs].copy_from_slice(&inputs[..circuit.inputs]);
    for (gate, &(operation, a, b)) in circuit.gates.iter().enumerate() {
        signals[Circuit::FIRST_INPUT + circuit.inputs + gate] = match operation {
            Operation::And => signals[a] & signals[b],
            Operation::Or => signals[a] | signals[b],
            Operation::Xor => signals[a] ^ signals[b],
            Operation::AndNot => signals[a] & !signals[b],
        };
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
