//! Runs a rule's circuits on a processor, a few vectors of cells at a time.
//!
//! The gates become instructions for a machine with one accumulator, which stays in vector registers. Most gates use
//! the result of the one before, so they cost one load a vector.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Index, IndexMut, Not};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::life::circuit::{Circuit, Operation};

/// The registers that hold the constants.
const ZERO: u8 = 254;
const ONE: u8 = 255;

/// What a program reads and writes: up to four groups of four vectors each. Its inputs are the first.
#[repr(align(64))]
pub struct Registers([Register; 256]);

type Register = [[[u64; 4]; 4]; 4];

impl Registers {
    pub fn new() -> Box<Self> {
        let mut registers = Box::new(Self([Default::default(); 256]));
        registers[ONE] = [[[!0; 4]; 4]; 4];
        registers
    }

    /// Lends this thread's.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static OWN: RefCell<Box<Registers>> = RefCell::new(Registers::new()));
        OWN.with_borrow_mut(|registers| work(registers))
    }
}

impl Index<u8> for Registers {
    type Output = Register;

    #[inline(always)]
    fn index(&self, register: u8) -> &Self::Output {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<u8> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: u8) -> &mut Self::Output {
        &mut self.0[usize::from(register)]
    }
}

#[derive(Clone, Copy)]
enum Instruction {
    Load,
    Store,
    And,
    Or,
    Xor,
    AndNot,
    NotAnd,
}

pub struct Program {
    instructions: Vec<(Instruction, u8)>,
    /// The registers that hold the results.
    pub outputs: Vec<u8>,
}

impl Program {
    pub fn new(circuit: &Circuit) -> Self {
        let first_gate = Circuit::FIRST_INPUT + circuit.inputs;
        let mut last_use = vec![0; first_gate + circuit.gates.len()];
        for (signal, &(_, a, b)) in (first_gate..).zip(&circuit.gates) {
            (last_use[a], last_use[b]) = (signal, signal);
        }
        circuit.outputs.iter().for_each(|&output| last_use[output] = usize::MAX);

        let mut register: Vec<u8> = [ZERO, ONE].into_iter().chain(0..circuit.inputs as u8).collect();
        let (mut free, mut instructions): (Vec<u8>, _) = ((circuit.inputs as u8..ZERO).rev().collect(), Vec::new());
        for (signal, &(operation, a, b)) in (first_gate..).zip(&circuit.gates) {
            let held = (signal > first_gate).then(|| signal - 1);
            let swapped = held == Some(b) && a != b;
            if held != Some(a) && !swapped {
                instructions.push((Instruction::Load, register[a]));
            }
            let instruction = match operation {
                Operation::And => Instruction::And,
                Operation::Or => Instruction::Or,
                Operation::Xor => Instruction::Xor,
                Operation::AndNot if swapped => Instruction::NotAnd,
                Operation::AndNot => Instruction::AndNot,
            };
            instructions.push((instruction, register[if swapped { a } else { b }]));
            let dead = [a, b].map(|used| (last_use[used] == signal && register[used] < ZERO).then_some(register[used]));
            free.extend(dead[0].into_iter().chain(dead[1].filter(|_| a != b)));
            let is_squared = circuit.gates.get(signal + 1 - first_gate).is_some_and(|&(_, a, b)| a == b);
            let kept = (last_use[signal] > signal + 1 || is_squared)
                .then(|| free.pop().expect("a circuit of nine inputs has few signals in use at a time"));
            instructions.extend(kept.map(|kept| (Instruction::Store, kept)));
            register.push(kept.unwrap_or(ZERO));
        }
        Self { instructions, outputs: circuit.outputs.iter().map(|&output| register[output]).collect() }
    }

    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    #[inline(always)]
    pub fn run<S: Simd, const GROUPS: usize>(&self, simd: S, registers: &mut Registers) {
        let mut held = [[u64x4::splat(simd, 0); 4]; GROUPS];
        for &(instruction, register) in &self.instructions {
            let operand = &mut registers[register];
            macro_rules! each {
                (|$a:pat_param, $b:ident| $result:expr) => {
                    for (held, operand) in held.as_flattened_mut().iter_mut().zip(operand.as_flattened()) {
                        let ($a, $b) = (*held, u64x4::load_array(simd, *operand));
                        *held = $result;
                    }
                };
            }
            match instruction {
                Instruction::Store => {
                    for (held, operand) in held.as_flattened().iter().zip(operand.as_flattened_mut()) {
                        *operand = held.to_array();
                    }
                }
                Instruction::Load => each!(|_, b| b),
                Instruction::And => each!(|a, b| a & b),
                Instruction::Or => each!(|a, b| a | b),
                Instruction::Xor => each!(|a, b| a ^ b),
                Instruction::AndNot => each!(|a, b| a & !b),
                Instruction::NotAnd => each!(|a, b| !a & b),
            }
        }
    }
}

/// The sum and the carry.
#[inline(always)]
pub fn add_three<V: Copy + BitAnd<Output = V> + BitOr<Output = V> + BitXor<Output = V>>(a: V, b: V, c: V) -> (V, V) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// Whether a cell lives under Conway's rule. The digits of its number of neighbours are worth 1, 2, 2 and 4.
#[inline(always)]
pub fn conway<V>([ones, twos, other_twos, fours, alive]: [V; 5]) -> V
where
    V: BitAnd<Output = V> + BitOr<Output = V> + BitXor<Output = V> + Not<Output = V>,
{
    (twos ^ other_twos) & !fours & (ones | alive)
}

/// Whether the `cells` of two rows live under Conway's rule. It takes the ones and twos of four rows' sums of three cells,
/// from the row above them to the row below.
///
/// It has twelve gates a row, where adding up the neighbours takes fourteen. They were found by annealing, so the
/// values between them have no simple meaning.
#[inline(always)]
pub fn conway_for_pair<V>([above, upper, lower, below]: [(V, V); 4], cells: [V; 2]) -> [V; 2]
where
    V: Copy + BitAnd<Output = V> + BitOr<Output = V> + BitXor<Output = V> + Not<Output = V>,
{
    let (pair_ones, either_twos) = (upper.0 ^ lower.0, upper.1 ^ lower.1);
    let pair_twos = (upper.0 & lower.0) ^ either_twos;
    let pair_is_middling = (pair_twos ^ upper.1) | either_twos;
    let [first, second] = cells;
    [
        finish_conway([pair_ones, pair_twos, pair_is_middling], above, first),
        finish_conway([pair_ones, pair_twos, pair_is_middling], below, second),
    ]
}

#[inline(always)]
fn finish_conway<V>([pair_ones, pair_twos, pair_is_middling]: [V; 3], (far_ones, far_twos): (V, V), alive: V) -> V
where
    V: Copy + BitAnd<Output = V> + BitOr<Output = V> + BitXor<Output = V> + Not<Output = V>,
{
    let (ones, any_ones) = (pair_ones ^ far_ones, pair_ones | far_ones);
    let is_in_range = pair_is_middling ^ (any_ones & !pair_twos);
    is_in_range & (ones | alive) & !(pair_twos ^ any_ones ^ far_twos)
}
