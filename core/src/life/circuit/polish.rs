//! Makes a circuit cheaper for a graphics card, by simulated annealing.
//!
//! A move picks a gate, finds the cases in which the output depends on it, and replaces it by anything that agrees with
//! it in those cases: another signal, a gate of two signals, or a gate of a signal and a new gate.

use fastrand::Rng;

use super::{Circuit, Operation, Truth};

type Gate = (Operation, usize, usize);

const OPERATIONS: [Operation; 4] = [Operation::And, Operation::Or, Operation::Xor, Operation::AndNot];

/// The random gates that each move may build on.
const NEW_GATES: usize = 24;

/// What an instruction costs on a card that fuses gates, and what a gate costs besides for the cards that do not.
const INSTRUCTION_COST: u32 = 8;
const GATE_COST: u32 = 2;

/// A move that raises the cost by this much is taken about two times in five.
const TEMPERATURE: f64 = 2.6;

pub struct Problem<'a> {
    /// The two constants, and then the inputs.
    pub given: &'a [Truth],
    /// The cases that can arise.
    pub care: Truth,
    /// The first so many inputs serve two rows, so a gate that needs no others is paid for by both.
    pub shared_inputs: usize,
}

impl Problem<'_> {
    /// The cheapest circuit that so many moves lead to. It must have one output.
    pub fn polish(&self, start: Circuit, moves: usize) -> Circuit {
        let mut rng = Rng::with_seed(0);
        let mut present = (self.cost(&start), start);
        let mut best = present.clone();
        for _ in 0..moves {
            let Some(changed) = self.changed(&present.1, &mut rng) else { continue };
            let cost = self.cost(&changed);
            let rise = f64::from(cost) - f64::from(present.0);
            // This stands in for `exp`, whose last digit may differ between platforms.
            if rng.f64() * (1.0 + rise.max(0.0) / TEMPERATURE / 4.0).powi(4) < 1.0 {
                present = (cost, changed);
            }
            if present.0 < best.0 {
                best = present.clone();
            }
        }
        best.1
    }

    /// A Radeon has one instruction each for `a ^ b ^ c`, `a | b | c` and `a & b | c`, and takes two for `a & !b`.
    pub fn cost(&self, circuit: &Circuit) -> u32 {
        use Operation::{And, AndNot, Or, Xor};
        let first_gate = self.given.len();
        let mut uses = vec![0; first_gate + circuit.gates.len()];
        circuit.gates.iter().flat_map(|&(_, a, b)| [a, b]).for_each(|operand| uses[operand] += 1);
        let mut is_shared: Vec<_> =
            (0..first_gate).map(|signal| signal < Circuit::FIRST_INPUT + self.shared_inputs).collect();
        // The operation of each signal that is a gate of two operands, and so could become part of the next.
        let mut fusible = vec![None; first_gate];
        let mut is_inverted = vec![false; uses.len()];
        let mut total = 0;
        for &(operation, a, b) in &circuit.gates {
            let shared = is_shared[a] && is_shared[b];
            let fuses = |operand: usize| {
                let is_pair = matches!((operation, fusible[operand]), (Xor, Some(Xor)) | (Or, Some(Or | And | AndNot)));
                is_pair && uses[operand] == 1 && is_shared[operand] == shared
            };
            let is_fused = fuses(a) || fuses(b);
            let inverts = operation == AndNot && !std::mem::replace(&mut is_inverted[b], true);
            let cost = INSTRUCTION_COST * (u32::from(!is_fused) + u32::from(inverts)) + GATE_COST;
            total += if shared { cost / 2 } else { cost };
            is_shared.push(shared);
            fusible.push((!is_fused).then_some(operation));
        }
        total
    }

    /// The circuit after one random move, if there is one for the gate that was picked.
    fn changed(&self, circuit: &Circuit, rng: &mut Rng) -> Option<Circuit> {
        let (first_gate, mut gates) = (self.given.len(), circuit.gates.clone());
        let target = first_gate + rng.choice(0..gates.len())?;
        let mut signals = self.given.to_vec();
        for &(operation, a, b) in &gates {
            signals.push(signals[a].with(operation, signals[b]));
        }

        // Invert the target, and follow that to the output.
        let (mut inverted, mut depends) = (signals.clone(), vec![false; signals.len()]);
        (inverted[target], depends[target]) = (signals[1].with(Operation::Xor, signals[target]), true);
        for (signal, &(operation, a, b)) in (first_gate..).zip(&gates) {
            if depends[a] || depends[b] {
                (inverted[signal], depends[signal]) = (inverted[a].with(operation, inverted[b]), true);
            }
        }
        let output = circuit.outputs[0];
        let matters = signals[output].with(Operation::Xor, inverted[output]).with(Operation::And, self.care);

        let mut usable: Vec<_> = (Circuit::FIRST_INPUT..signals.len()).filter(|&signal| !depends[signal]).collect();
        let old = usable.len();
        for _ in 0..NEW_GATES {
            let (operation, a, b) = (rng.choice(OPERATIONS)?, usable[rng.usize(..old)], usable[rng.usize(..old)]);
            usable.push(signals.len());
            signals.push(signals[a].with(operation, signals[b]));
            gates.push((operation, a, b));
        }
        let choices = replacements(&signals, &usable, signals[target], matters);
        gates[target - first_gate] = rng.choice(choices)?;
        Some(sorted(circuit.inputs, &gates, output))
    }
}

/// The gates of `usable` signals that equal `wanted` wherever it `matters`. A signal alone is its own AND.
fn replacements(signals: &[Truth], usable: &[usize], wanted: Truth, matters: Truth) -> Vec<Gate> {
    use Operation::{And, AndNot, Or, Xor};
    let on = wanted.with(And, matters);
    let (mut covering, mut inside, mut apart, mut digests) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut found = Vec::new();
    for &signal in usable {
        let own = signals[signal].with(And, matters);
        let common = own.with(And, on);
        match (common == on, common == own) {
            (true, true) => found.push((And, signal, signal)),
            (true, false) => covering.push(signal),
            (false, true) => inside.push(signal),
            (false, false) => {}
        }
        apart.extend((common == Truth::NEVER).then_some(signal));
        digests.push((signal, digest(own)));
    }
    let mut consider = |(operation, a, b): Gate| {
        if signals[a].with(operation, signals[b]).with(And, matters) == on {
            found.push((operation, a, b));
        }
    };
    for (operation, firsts, seconds) in
        [(And, &covering, &covering), (Or, &inside, &inside), (AndNot, &covering, &apart)]
    {
        for &a in firsts {
            seconds.iter().filter(|&&b| b < a || operation == AndNot).for_each(|&b| consider((operation, a, b)));
        }
    }
    for (place, &(a, own)) in digests.iter().enumerate() {
        let other = own ^ digest(on);
        digests[..place].iter().filter(|&&(_, digest)| digest == other).for_each(|&(b, _)| consider((Xor, a, b)));
    }
    found
}

/// The digest of two truths' XOR is the XOR of their digests.
fn digest(truth: Truth) -> u64 {
    truth.0.iter().fold(0, |digest, word| digest.rotate_left(13) ^ word)
}

/// The gates that `output` depends on, each after its operands.
fn sorted(inputs: usize, gates: &[Gate], output: usize) -> Circuit {
    fn visit(signal: usize, gates: &[Gate], numbers: &mut [Option<usize>], circuit: &mut Circuit) -> usize {
        let first_gate = Circuit::FIRST_INPUT + circuit.inputs;
        let Some(index) = signal.checked_sub(first_gate) else { return signal };
        numbers[index].unwrap_or_else(|| {
            let (operation, a, b) = gates[index];
            let [a, b] = [a, b].map(|operand| visit(operand, gates, numbers, circuit));
            if (operation, a) == (Operation::And, b) {
                return *numbers[index].insert(a);
            }
            circuit.gates.push((operation, a, b));
            *numbers[index].insert(first_gate + circuit.gates.len() - 1)
        })
    }
    let mut circuit = Circuit { inputs, gates: Vec::new(), outputs: Vec::new() };
    let output = visit(output, gates, &mut vec![None; gates.len()], &mut circuit);
    Circuit { outputs: vec![output], ..circuit }
}
