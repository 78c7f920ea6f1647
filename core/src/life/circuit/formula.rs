//! A whole generation as one circuit, for rules that do more than ask whether a cell lives.

use super::{Circuit, Operation};

/// More than any rule reads.
const MOST_INPUTS: usize = 64;
const NEVER: usize = 0;
const ALWAYS: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// One bit of a cell that is at most two columns and one row away. The lines are the planes of a state, and then
    /// those that the rule derives from them.
    Cell { line: usize, offset: [i32; 2] },
    /// Whether the cell's x (axis 0) or y (axis 1) is odd, or else whether it is even.
    Parity { axis: usize, is_odd: bool },
}

/// A Margolus rule's step, for which a kernel may have code of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockStep {
    /// What each block of 2×2 cells becomes.
    pub entries: [u8; 16],
    /// Whether the blocks start at odd columns, and at odd rows.
    pub starts_odd: [bool; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    pub inputs: Vec<Input>,
    /// Its outputs are the planes of the next state.
    pub circuit: Circuit,
    pub blocks: Option<BlockStep>,
}

impl Formula {
    /// The same step, in coordinates whose origin lies at an odd column, an odd row, both or neither.
    pub fn seen_from(&self, is_origin_odd: [bool; 2]) -> Self {
        let moved = |&input: &Input| match input {
            Input::Parity { axis, is_odd } => Input::Parity { axis, is_odd: is_odd != is_origin_odd[axis] },
            Input::Cell { .. } => input,
        };
        let blocks = self.blocks.map(|blocks| BlockStep {
            starts_odd: [0, 1].map(|axis| blocks.starts_odd[axis] != is_origin_odd[axis]),
            ..blocks
        });
        Self { inputs: self.inputs.iter().map(moved).collect(), circuit: self.circuit.clone(), blocks }
    }

    /// The shorter formula for cells of which it is known whether they are in an odd column, or an odd row.
    pub fn at_parity(&self, known: [Option<bool>; 2]) -> Self {
        let mut builder = FormulaBuilder::default();
        let mut signal = |&input: &Input| match input {
            Input::Parity { axis, is_odd } if known[axis] == Some(is_odd) => ALWAYS,
            Input::Parity { axis, .. } if known[axis].is_some() => NEVER,
            _ => builder.input(input),
        };
        let inputs = Vec::from_iter(self.inputs.iter().map(&mut signal));
        let outputs = builder.apply(&self.circuit, &inputs);
        builder.finish(outputs)
    }
}

/// Each method returns the number of a signal.
#[derive(Default)]
pub struct FormulaBuilder {
    inputs: Vec<Input>,
    gates: Vec<(Operation, usize, usize)>,
}

impl FormulaBuilder {
    pub fn input(&mut self, input: Input) -> usize {
        let place = self.inputs.iter().position(|&known| known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        assert!(place < MOST_INPUTS);
        Circuit::FIRST_INPUT + place
    }

    pub fn cell(&mut self, line: usize, offset: [i32; 2]) -> usize {
        self.input(Input::Cell { line, offset })
    }

    /// A gate whose result is known already is left out.
    pub fn gate(&mut self, operation: Operation, a: usize, b: usize) -> usize {
        use Operation::{And, AndNot, Or, Xor};
        match (operation, a, b) {
            (And, NEVER, _) | (And, _, NEVER) | (AndNot, NEVER, _) | (AndNot, _, ALWAYS) => NEVER,
            (Or, ALWAYS, _) | (Or, _, ALWAYS) => ALWAYS,
            (And, ALWAYS, other) | (Or | Xor, NEVER, other) => other,
            (And, other, ALWAYS) | (Or | Xor | AndNot, other, NEVER) => other,
            gate => {
                self.gates.push(gate);
                Circuit::FIRST_INPUT + MOST_INPUTS + self.gates.len() - 1
            }
        }
    }

    pub fn choose(&mut self, condition: usize, if_set: usize, if_clear: usize) -> usize {
        let set = self.gate(Operation::And, if_set, condition);
        let clear = self.gate(Operation::AndNot, if_clear, condition);
        self.gate(Operation::Or, set, clear)
    }

    /// The outputs of a circuit that is fed by these signals.
    pub fn apply(&mut self, circuit: &Circuit, inputs: &[usize]) -> Vec<usize> {
        let mut signals = [&[NEVER, ALWAYS], &inputs[..circuit.inputs]].concat();
        for &(operation, a, b) in &circuit.gates {
            signals.push(self.gate(operation, signals[a], signals[b]));
        }
        circuit.outputs.iter().map(|&output| signals[output]).collect()
    }

    /// How many of the signals are set, as binary digits from the lowest.
    pub fn count(&mut self, mut addends: Vec<usize>) -> Vec<usize> {
        use Operation::{And, Or, Xor};
        let mut digits = Vec::new();
        while let Some(mut sum) = addends.pop() {
            let mut carries = Vec::new();
            for pair in addends.chunks(2) {
                let (a, b) = (pair[0], pair.get(1).copied().unwrap_or(NEVER));
                let (either, both) = (self.gate(Xor, a, b), self.gate(And, a, b));
                let with_sum = self.gate(And, either, sum);
                carries.push(self.gate(Or, both, with_sum));
                sum = self.gate(Xor, either, sum);
            }
            digits.push(sum);
            addends = carries;
        }
        digits
    }

    /// Keeps only the gates and inputs that these planes of the next state depend on.
    pub fn finish(self, outputs: Vec<usize>) -> Formula {
        let padded = Circuit { inputs: MOST_INPUTS, gates: self.gates, outputs }.pruned();
        let is_read = |signal: usize| {
            padded.outputs.contains(&signal) || padded.gates.iter().any(|&(_, a, b)| a == signal || b == signal)
        };
        let (mut inputs, mut signals) = (Vec::new(), [NEVER; MOST_INPUTS]);
        for (place, &input) in self.inputs.iter().enumerate() {
            if is_read(Circuit::FIRST_INPUT + place) {
                signals[place] = Circuit::FIRST_INPUT + inputs.len();
                inputs.push(input);
            }
        }
        let mut circuit = Circuit { inputs: inputs.len(), gates: Vec::new(), outputs: Vec::new() };
        circuit.outputs = circuit.append(&padded, &signals);
        Formula { inputs, circuit, blocks: None }
    }
}
