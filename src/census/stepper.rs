//! Steps bitmaps under any two-state rule of the nearest neighbours.

use std::array;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bitmap::Bitmap;
use crate::life::circuit::{Circuit, Operation};
use crate::life::{Effort, EngineError, Point, Rule, Topology, reference};

/// Words that go through a gate together.
const LANES: usize = 8;
type Lanes = [u64; LANES];

/// Nothing larger is followed. It is also the most that an apgcode is given for.
pub const LARGEST: u64 = 1024;

pub struct Stepper {
    pub rule: Rule,
    /// One, or one for even generations and one for odd.
    steps: Vec<Step>,
    /// Where the cells lie that a cell acts on, or that act on it.
    pub neighbours: Vec<[i64; 2]>,
}

struct Step {
    /// Indexed by the nine cells, of which the first, row by row, is the lowest bit.
    table: Vec<bool>,
    /// Its inputs are the number of neighbours in binary and then the cell, or else the nine cells.
    circuit: Circuit,
}

/// The place of one of nine cells, counted row by row.
pub fn offset(place: usize) -> [i64; 2] {
    [place as i64 % 3 - 1, place as i64 / 3 - 1]
}

impl Stepper {
    pub fn new(rule: &Rule) -> Result<Self, EngineError> {
        let (rule, automaton) = (rule.with_topology(Topology::UNBOUNDED), rule.automaton());
        let is_two_state = automaton.states() == 2 || automaton.annotates();
        if !is_two_state || automaton.range() > 1 || automaton.is_triangular() || automaton.is_born_from_nothing() {
            return Err(EngineError::Unsupported(format!(
                "a census needs a two-state rule of the nearest neighbours, which {automaton} is not"
            )));
        }
        let steps: Vec<_> = (0..=automaton.depends_on_parity().into()).map(|parity| Step::new(&rule, parity)).collect();
        let matters = |place: usize| {
            steps.iter().any(|step| (0..512).any(|nine| step.table[nine] != step.table[nine ^ 1 << place]))
        };
        let neighbours = (0..9).filter(|&place| place != 4 && (matters(place) || matters(8 - place))).map(offset);
        Ok(Self { neighbours: neighbours.collect(), rule, steps })
    }

    /// Every period is a multiple of this.
    pub fn cycle(&self) -> u64 {
        self.steps.len() as u64
    }

    fn at(&self, generation: u64) -> &Step {
        &self.steps[(generation % self.cycle()) as usize]
    }

    pub fn lives(&self, nine: usize, generation: u64) -> bool {
        self.at(generation).table[nine]
    }

    /// In the same rectangle. Cells on its border, and bits past it, are right only if the border was empty.
    pub fn step(&self, cells: &Bitmap, generation: u64) -> Bitmap {
        let (circuit, words, length) = (&self.at(generation).circuit, cells.words(), cells.bits.len());
        // The rows are taken as one long row, in which the rows above and below are `words` away.
        let mut padded = vec![0; length + LANES + 2 * (words + 1)];
        padded[words + 1..][..length].copy_from_slice(&cells.bits);
        let mut signals = vec![[0; LANES]; Circuit::FIRST_INPUT + circuit.inputs + circuit.gates.len()];
        signals[1] = [!0; LANES];
        let mut bits = vec![0; length.next_multiple_of(LANES)];
        for (start, next) in (0..).step_by(LANES).zip(bits.chunks_exact_mut(LANES)) {
            let rows: [&[u64]; 3] = array::from_fn(|row| &padded[start + row * words..][..LANES + 2]);
            if rows.iter().any(|row| row.iter().fold(0, |any, word| any | word) != 0) {
                set_inputs(&mut signals[Circuit::FIRST_INPUT..][..circuit.inputs], rows);
                run_gates(circuit, &mut signals);
                next.copy_from_slice(&signals[circuit.outputs[0]]);
            }
        }
        bits.truncate(length);
        Bitmap { area: cells.area, bits }
    }

    /// The next generation of cells that are alone on the plane, trimmed. None if they die.
    pub fn step_alone(&self, cells: &Bitmap, generation: u64) -> Option<Bitmap> {
        self.step(&cells.framed(cells.area.grown(1)), generation).trimmed()
    }

    /// Trimmed cells and the generations after them, until they die or grow too large.
    pub fn phases(&self, cells: Bitmap, mut generation: u64) -> impl Iterator<Item = Bitmap> {
        let next = move |cells: &Bitmap| {
            generation += 1;
            self.step_alone(cells, generation - 1)
        };
        std::iter::successors(Some(cells), next).take_while(|cells| cells.area.longer_side() <= LARGEST)
    }

    /// The period and displacement of trimmed cells, if their shape comes back in time when they are left alone.
    pub fn repeat(&self, cells: &Bitmap, generation: u64, longest: u64) -> Option<(u64, [i64; 2])> {
        let mut later = (0..=longest).zip(self.phases(cells.clone(), generation)).skip(1);
        let (period, again) = later.find(|(time, later)| time % self.cycle() == 0 && later.has_shape_of(cells))?;
        Some((period, [again.area.left - cells.area.left, again.area.top - cells.area.top]))
    }

    /// If the cells soon become something that repeats, that thing as it would be now.
    pub fn completed(&self, cells: &Bitmap, generation: u64, longest: u64) -> Option<Bitmap> {
        let (mut first_seen, mut phases) = (FxHashMap::default(), Vec::<Bitmap>::new());
        for (time, phase) in (0..=longest as usize).zip(self.phases(cells.clone(), generation)) {
            if let Some(first) =
                first_seen.insert((FxBuildHasher.hash_one(&phase.bits), time as u64 % self.cycle()), time)
            {
                let (periods, before) = (first.div_ceil(time - first), phases[first].area);
                let back =
                    [before.left - phase.area.left, before.top - phase.area.top].map(|step| step * periods as i64);
                let later = phases.swap_remove(periods * (time - first));
                let corner = later.area.top_left().moved(back);
                return Some(later.moved_to(corner));
            }
            phases.push(phase);
        }
        None
    }
}

impl Step {
    /// Asks the reference, so that the rule may be of any family.
    fn new(rule: &Rule, generation: u64) -> Self {
        let middle = |nine: usize| Point::new(4 * (nine as i64 % 32), 4 * (nine as i64 / 32));
        let cells = |nine: usize| {
            (0..9).filter(move |place| nine >> place & 1 == 1).map(move |place| (middle(nine).moved(offset(place)), 1))
        };
        let next = reference::step(&(0..512).flat_map(cells).collect(), rule, generation);
        let lives = |nine| next.get(&middle(nine)).is_some_and(|&state| rule.automaton().plain_state(state) == 1);
        let table: Vec<bool> = (0..512).map(lives).collect();
        let case = |nine: usize| (nine & !16).count_ones() as usize | nine & 16;
        let mut by_count = [None; 32];
        let is_totalistic = (0..512).all(|nine| *by_count[case(nine)].get_or_insert(table[nine]) == table[nine]);
        let circuit = if is_totalistic {
            Circuit::new(Effort::Quick, 5, 1, |case| by_count[case].map(u32::from))
        } else {
            Circuit::new(Effort::Quick, 9, 1, |nine| Some(table[nine].into()))
        };
        Self { table, circuit }
    }
}

/// Each row has one more word at either end.
#[inline(always)]
fn set_inputs(inputs: &mut [Lanes], rows: [&[u64]; 3]) {
    let three = |row: &[u64], lane: usize| {
        [row[lane + 1] << 1 | row[lane] >> 63, row[lane + 1], row[lane + 1] >> 1 | row[lane + 2] << 63]
    };
    let add = |[a, b, c]: [u64; 3]| (a ^ b ^ c, a & b | c & (a ^ b));
    if let [ones, twos, fours, eights, own] = inputs {
        for lane in 0..LANES {
            let [west, cell, east] = three(rows[1], lane);
            let (above, below) = (add(three(rows[0], lane)), add(three(rows[2], lane)));
            let (low, high) = (add([above.0, below.0, west ^ east]), add([above.1, below.1, west & east]));
            (ones[lane], twos[lane], own[lane]) = (low.0, low.1 ^ high.0, cell);
            (fours[lane], eights[lane]) = (high.1 ^ low.1 & high.0, high.1 & low.1 & high.0);
        }
    } else {
        for (place, input) in inputs.iter_mut().enumerate() {
            *input = array::from_fn(|lane| three(rows[place / 3], lane)[place % 3]);
        }
    }
}

#[inline(always)]
fn run_gates(circuit: &Circuit, signals: &mut [Lanes]) {
    for (result, &(operation, a, b)) in (Circuit::FIRST_INPUT + circuit.inputs..).zip(&circuit.gates) {
        let (a, b) = (signals[a], signals[b]);
        let all = |operation: Operation| array::from_fn(|lane| operation.apply(a[lane], b[lane]));
        signals[result] = match operation {
            Operation::And => all(Operation::And),
            Operation::Or => all(Operation::Or),
            Operation::Xor => all(Operation::Xor),
            Operation::AndNot => all(Operation::AndNot),
        };
    }
}
