//! How a processor's engines step a rule: what decides whether a cell lives, and the programs that follow.

use fearless_simd::Level;

use super::lookup::Lookup;
use super::program::Program;
use crate::life::circuit::{BlockStep, Circuit, Formula, Input};
use crate::life::{Circuits, Formulas, Phase};

pub enum Lives {
    /// Conway's rule has code of its own.
    Life,
    /// `step` starts from the digits of the number of neighbours, and the cell.
    Counted,
    LookedUp(Lookup),
    /// `step` is a formula, and starts from just these. Blocks may be stepped without it.
    Gathered(Vec<Input>, Option<BlockStep>),
}

pub struct Stages {
    pub level: Level,
    pub lives: Lives,
    /// The planes of a state.
    pub planes: usize,
    /// One generation. Its inputs are what `lives` gives. Unless it is a formula, any planes of the cell follow, and whether
    /// it is beside a boundary. Its outputs are the next planes, and then those of `classify`.
    pub step: Program,
    /// From a cell's planes, all that its neighbours need. None with two states.
    pub classify: Option<Program>,
}

impl Stages {
    /// One for each phase of the rule. They all store the same planes.
    pub fn of_each_phase(logic: &Circuits) -> Vec<Self> {
        logic.phases.iter().map(|phase| Self::new(logic, phase)).collect()
    }

    pub fn of_formulas(logic: &Formulas) -> Vec<Self> {
        let of_phase = |Formula { inputs, circuit, blocks }: &Formula| {
            let (mut step, next) = (circuit.clone(), &circuit.outputs);
            let classes = logic.classify.as_ref().map_or(Vec::new(), |classify| step.append(classify, next));
            step.outputs.extend(classes);
            let (lives, classify) =
                (Lives::Gathered(inputs.clone(), *blocks), logic.classify.as_ref().map(Program::new));
            Self { level: Level::new(), lives, planes: logic.planes(), step: Program::new(&step), classify }
        };
        logic.phases.iter().map(of_phase).collect()
    }

    fn new(logic: &Circuits, phase: &Phase) -> Self {
        let lives = if phase.is_life {
            Lives::Life
        } else if phase.is_totalistic {
            Lives::Counted
        } else {
            Lives::LookedUp(Lookup::new(&phase.table))
        };
        let (given, planes) = (lives.registers(), logic.planes());
        let mut step = Circuit { inputs: given + planes + 1, gates: Vec::new(), outputs: vec![Circuit::FIRST_INPUT] };
        let inputs: Vec<_> = (Circuit::FIRST_INPUT..).take(step.inputs).collect();
        if matches!(lives, Lives::Counted) {
            step.outputs = step.append(phase.lives(), &inputs);
        }
        if let Some(states) = &logic.states {
            let (own, beside) = inputs[given..].split_at(planes);
            let next = step.append(&states.next, &[own, &step.outputs, beside].concat());
            let classes = step.append(&states.classify, &next);
            step.outputs = [next, classes].concat();
        }
        let classify = logic.states.as_ref().map(|states| Program::new(&states.classify));
        Self { level: Level::new(), lives, planes, step: Program::new(&step), classify }
    }

    pub fn is_plain_life(&self) -> bool {
        matches!(self.lives, Lives::Life) && self.classify.is_none()
    }

    /// The planes of a state, and those that `classify` derives.
    pub fn stored_planes(&self) -> usize {
        self.step.outputs.len()
    }

    /// The stored plane of the cells that count as neighbours.
    pub fn counted_plane(&self) -> usize {
        if self.classify.is_some() { self.planes } else { 0 }
    }

    pub fn boundary_plane(&self) -> Option<usize> {
        (self.stored_planes() > self.planes + 1).then_some(self.planes + 1)
    }

    /// About how many times as long as Life a cell takes.
    pub fn weight(&self) -> usize {
        let gathering = match &self.lives {
            Lives::Gathered(_, Some(_)) => return 1,
            Lives::Gathered(inputs, None) => inputs.len() / 4,
            Lives::LookedUp(_) => 3,
            Lives::Life | Lives::Counted => 0,
        };
        gathering + self.stored_planes() + self.step.instruction_count() / 10
    }
}

impl Lives {
    /// How many of `step`'s inputs it gives.
    pub fn registers(&self) -> usize {
        match self {
            Self::Counted => 5,
            Self::Gathered(inputs, _) => inputs.len(),
            Self::Life | Self::LookedUp(_) => 1,
        }
    }
}
