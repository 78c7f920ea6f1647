//! Turns truth tables into small boolean circuits, so that a rule can run on whole words of cells.
//!
//! The search splits a function on one input, builds one half, and then builds only the correction that the other
//! half needs. Cases that no longer matter let it reuse earlier gates. It keeps the best of several seeded tries.

mod formula;
mod polish;
mod row_sums;

pub use self::formula::{BlockStep, Formula, FormulaBuilder, Input};

/// A circuit's cases have at most this many inputs.
const MAX_INPUTS: usize = 9;

/// One bit for each combination of inputs.
#[derive(Clone, Copy, PartialEq)]
struct Truth([u64; 1 << (MAX_INPUTS - 6)]);

impl Truth {
    const NEVER: Self = Self([0; 8]);

    fn from_fn(value: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(value(word * 64 + bit)) << bit).sum()))
    }

    fn with(self, operation: Operation, other: Self) -> Self {
        Self(std::array::from_fn(|word| operation.apply(self.0[word], other.0[word])))
    }

    fn meets(self, other: Self) -> bool {
        self.with(Operation::And, other) != Self::NEVER
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    And,
    Or,
    Xor,
    /// The first and not the second.
    AndNot,
}

impl Operation {
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
        }
    }
}

/// How hard to look for a small circuit.
#[derive(Clone, Copy)]
pub enum Optimisation {
    /// Milliseconds, for about a tenth more gates.
    Quick,
    /// Hundredths of a second, which is little beside compiling a shader.
    Thorough,
}

/// Signals are numbered: constant 0, constant 1, the inputs, then each gate's result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Circuit {
    pub inputs: usize,
    pub gates: Vec<(Operation, usize, usize)>,
    pub outputs: Vec<usize>,
}

impl Circuit {
    /// The number of the first input.
    pub const FIRST_INPUT: usize = 2;

    /// Bit i of `function`'s argument is input i, and bit j of its result is output j. None is a case that cannot
    /// arise.
    pub fn new(
        optimisation: Optimisation,
        inputs: usize,
        outputs: usize,
        function: impl Fn(usize) -> Option<u32>,
    ) -> Self {
        assert!(inputs <= MAX_INPUTS);
        let results: Vec<_> = (0..1 << MAX_INPUTS).map(|case| function(case % (1 << inputs))).collect();
        let care = Truth::from_fn(|case| results[case].is_some());
        let wanted: Vec<_> =
            (0..outputs).map(|bit| Truth::from_fn(|case| results[case].unwrap_or(0) >> bit & 1 == 1)).collect();
        let mut given = vec![Truth::NEVER, Truth::from_fn(|_| true)];
        given.extend((0..inputs).map(|input| Truth::from_fn(|case| case >> input & 1 == 1)));

        let attempt = |seed| {
            let mut search = Search { signals: given.clone(), gates: Vec::new(), rng: fastrand::Rng::with_seed(seed) };
            let mut order: Vec<_> = (Self::FIRST_INPUT..given.len()).collect();
            search.rng.shuffle(&mut order);
            // Most rules that people use count their neighbours, apart from a few arrangements.
            if inputs == MAX_INPUTS && seed % 2 == 1 {
                let mut first = search.count_neighbours();
                search.rng.shuffle(&mut first);
                order.splice(..0, first);
            }
            let outputs = wanted.iter().map(|&wanted| search.build(wanted, care, &order)).collect();
            Self { inputs, gates: search.gates, outputs }.pruned()
        };
        // A try costs about the square of its gates.
        let budget = [40_000, 1_000_000][optimisation as usize];
        let mut best = attempt(0);
        for seed in 1..(budget / (best.gates.len().pow(2) + 500)).max(2) as u64 {
            best = std::cmp::min_by_key(best, attempt(seed), |circuit| circuit.gates.len());
        }
        best
    }

    /// Adds another circuit's gates, fed by these signals, and returns the signals of its outputs.
    pub fn append(&mut self, other: &Self, inputs: &[usize]) -> Vec<usize> {
        let mut signals = [&[0, 1], &inputs[..other.inputs]].concat();
        for &(operation, a, b) in &other.gates {
            signals.push(Self::FIRST_INPUT + self.inputs + self.gates.len());
            self.gates.push((operation, signals[a], signals[b]));
        }
        other.outputs.iter().map(|&output| signals[output]).collect()
    }

    /// Drops the gates that no output depends on.
    fn pruned(self) -> Self {
        let first_gate = Self::FIRST_INPUT + self.inputs;
        let mut is_used = vec![false; first_gate + self.gates.len()];
        self.outputs.iter().for_each(|&output| is_used[output] = true);
        for (index, &(_, a, b)) in self.gates.iter().enumerate().rev() {
            if is_used[first_gate + index] {
                (is_used[a], is_used[b]) = (true, true);
            }
        }
        let (mut numbers, mut gates): (Vec<_>, _) = ((0..first_gate).collect(), Vec::new());
        for (&(operation, a, b), &is_used) in self.gates.iter().zip(&is_used[first_gate..]) {
            numbers.push(first_gate + gates.len());
            gates.extend(is_used.then(|| (operation, numbers[a], numbers[b])));
        }
        Self { inputs: self.inputs, gates, outputs: self.outputs.iter().map(|&output| numbers[output]).collect() }
    }
}

struct Search {
    signals: Vec<Truth>,
    gates: Vec<(Operation, usize, usize)>,
    rng: fastrand::Rng,
}

impl Search {
    fn gate(&mut self, operation: Operation, a: usize, b: usize) -> usize {
        self.signals.push(self.signals[a].with(operation, self.signals[b]));
        self.gates.push((operation, a, b));
        self.signals.len() - 1
    }

    /// The ones and the twos of a sum.
    fn add(&mut self, [a, b, c]: [usize; 3]) -> [usize; 2] {
        let (either, both) = (self.gate(Operation::Xor, a, b), self.gate(Operation::And, a, b));
        if c == 0 {
            return [either, both];
        }
        let carry = self.gate(Operation::And, either, c);
        [self.gate(Operation::Xor, either, c), self.gate(Operation::Or, both, carry)]
    }

    /// For nine inputs that are a cell's neighbourhood: the cell, and the three low bits of its neighbours' number.
    fn count_neighbours(&mut self) -> Vec<usize> {
        let cell = |index: usize| Circuit::FIRST_INPUT + index;
        let rows = [[0, 1, 2].map(cell), [6, 7, 8].map(cell), [cell(3), cell(5), 0]].map(|row| self.add(row));
        let ([ones, carry], [twos, fours]) = (self.add(rows.map(|row| row[0])), self.add(rows.map(|row| row[1])));
        let [twos, carry] = self.add([twos, carry, 0]);
        vec![cell(4), ones, twos, self.gate(Operation::Xor, fours, carry)]
    }

    /// A signal that equals `wanted` wherever `care` is set.
    fn build(&mut self, wanted: Truth, care: Truth, splits: &[usize]) -> usize {
        use Operation::{And, AndNot, Or, Xor};
        let (on, off) = (care.with(And, wanted), care.with(AndNot, wanted));
        if let Some(signal) = self.signals.iter().position(|signal| signal.with(And, care) == on) {
            return signal;
        }
        if let Some((operation, a, b)) = self.single_gate(on, off) {
            return self.gate(operation, a, b);
        }
        // An input that settles half of the cases costs one gate instead of two.
        for (place, &split) in splits.iter().enumerate() {
            let truth = self.signals[split];
            let (set, clear) = (care.with(And, truth), care.with(AndNot, truth));
            let (operation, rest) = match () {
                () if set == Truth::NEVER || clear == Truth::NEVER => continue,
                () if !on.meets(clear) => (And, set),
                () if !on.meets(set) => (AndNot, clear),
                () if !off.meets(set) => (Or, clear),
                () => continue,
            };
            let rest = self.build(wanted, rest, &[&splits[..place], &splits[place + 1..]].concat());
            return self.gate(operation, rest, split);
        }
        // With every input split on, one case is left, and a constant has matched it above.
        let (split, splits) = (splits[0], &splits[1..]);
        let (first_side, other_side) = if self.rng.bool() { (And, AndNot) } else { (AndNot, And) };
        let first = self.build(wanted, care.with(first_side, self.signals[split]), splits);
        let wrong = wanted.with(Xor, self.signals[first]).with(And, care);
        if wrong == Truth::NEVER {
            return first;
        }
        let (mend, correction, matters) = match () {
            () if !wrong.meets(off) => (Or, wanted, care.with(AndNot, self.signals[first])),
            () if !wrong.meets(on) => (AndNot, off, care.with(And, self.signals[first])),
            () => (Xor, wrong, care),
        };
        let correction = self.build(correction, matters.with(other_side, self.signals[split]), splits);
        let needs_masking = self.signals[correction].meets(matters.with(first_side, self.signals[split]));
        let correction = match correction {
            1 if other_side == And => split,
            _ if needs_masking => self.gate(other_side, correction, split),
            _ => correction,
        };
        self.gate(mend, first, correction)
    }

    fn single_gate(&self, on: Truth, off: Truth) -> Option<(Operation, usize, usize)> {
        use Operation::{And, AndNot, Or, Xor};
        let those = |test: &dyn Fn(Truth) -> bool| (0..self.signals.len()).filter(|&s| test(self.signals[s])).collect();
        let covering: Vec<_> = those(&|signal| signal.with(And, on) == on);
        let inside: Vec<_> = those(&|signal| !signal.meets(off));
        let apart: Vec<_> = those(&|signal| !signal.meets(on));
        let all: Vec<_> = those(&|_| true);
        let care = on.with(Or, off);
        // Most pairs fail on one word, so that word is tried first.
        let word = (0..care.0.len()).max_by_key(|&word| care.0[word].count_ones())?;
        let choices =
            [(And, &covering, &covering), (Or, &inside, &inside), (AndNot, &covering, &apart), (Xor, &all, &all)];
        choices.into_iter().find_map(|(operation, firsts, seconds)| {
            firsts.iter().find_map(|&a| {
                let fits = |&&b: &&usize| {
                    let (a, b) = (&self.signals[a], &self.signals[b]);
                    operation.apply(a.0[word], b.0[word]) & care.0[word] == on.0[word]
                        && a.with(operation, *b).with(And, care) == on
                };
                seconds.iter().find(fits).map(|&b| (operation, a, b))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn evaluate(circuit: &Circuit, case: usize) -> u32 {
        let mut signals = vec![0, 1];
        signals.extend((0..circuit.inputs).map(|input| case as u64 >> input & 1));
        for &(operation, a, b) in &circuit.gates {
            signals.push(operation.apply(signals[a], signals[b]));
        }
        circuit.outputs.iter().enumerate().map(|(bit, &signal)| (signals[signal] as u32) << bit).sum()
    }

    #[test]
    fn a_circuit_computes_its_function_wherever_that_is_defined() {
        let mut rng = fastrand::Rng::with_seed(1);
        for inputs in (1..=MAX_INPUTS).chain(3..=6) {
            let outputs = rng.usize(1..=2);
            let table: Vec<_> = (0..1 << inputs).map(|_| (rng.u8(..8) > 0).then(|| rng.u32(..1 << outputs))).collect();
            let circuit =
                Circuit::new([Optimisation::Quick, Optimisation::Thorough][inputs % 2], inputs, outputs, |case| {
                    table[case]
                });
            for (case, wanted) in table.iter().enumerate() {
                assert!(wanted.is_none_or(|wanted| wanted == evaluate(&circuit, case)), "{inputs} inputs, case {case}");
            }
        }
    }
}
