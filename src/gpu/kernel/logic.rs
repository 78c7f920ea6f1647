//! A rule as boolean circuits over bit planes.

use crate::life::circuit::Circuit;
use crate::life::{Family, Rule, Table};

/// Bit of a table's index that holds the cell itself.
const CENTRE: usize = 1 << 4;

/// The History state that never changes and kills its neighbours.
const BOUNDARY: usize = 6;

/// All that the kernel needs to know of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Logic {
    table: Table,
    pub family: Family,
    /// The result is inverted at even generations, and the input at odd ones.
    pub strobes: bool,
}

impl Logic {
    pub fn of(rule: &Rule) -> Self {
        let table = if rule.strobes() { rule.table() } else { rule.stored_table(0) };
        Self { table, family: rule.family(), strobes: rule.strobes() }
    }

    pub fn planes(&self) -> u32 {
        match self.family {
            Family::TwoState => 1,
            Family::Generations { states } => u32::from(states).next_power_of_two().ilog2(),
            Family::History => 3,
        }
    }

    /// The period at which cells may sleep. With a dying state nothing can have period 2, and not looking for it
    /// saves the registers that many planes need.
    pub fn period(&self) -> u32 {
        if matches!(self.family, Family::Generations { states: 3.. }) { 1 } else { 2 }
    }

    /// About how many operations one word and generation take.
    pub fn weight(&self) -> u32 {
        let gates: usize = [Some(self.rule()), self.derived(), self.next_state()]
            .iter()
            .flatten()
            .map(|circuit| circuit.gates.len())
            .sum();
        let gathering = if self.is_totalistic() { 20 } else { 12 };
        let boundaries = if self.family == Family::History { 10 } else { 0 };
        gates as u32 + gathering + boundaries
    }

    /// Whether only the number of live neighbours matters.
    pub fn is_totalistic(&self) -> bool {
        (0..512)
            .all(|index| self.table.get(index) == self.lives_with((index & !CENTRE).count_ones(), index & CENTRE != 0))
    }

    fn lives_with(&self, neighbours: u32, alive: bool) -> bool {
        let ring = (1 << neighbours) - 1;
        self.table.get(ring & 15 | (ring >> 4) << 5 | if alive { CENTRE } else { 0 })
    }

    /// Whether a cell would live next. The inputs are those of totalistic.wgsl or of arrangement.wgsl.
    pub fn rule(&self) -> Circuit {
        if !self.is_totalistic() {
            return Circuit::new(9, 1, |index| Some(self.table.get(index).into()));
        }
        Circuit::new(5, 1, |case| {
            let neighbours = [1, 2, 2, 4].into_iter().enumerate().map(|(bit, worth)| (case as u32 >> bit & 1) * worth);
            Some(neighbours.sum())
                .filter(|&count| count <= 8)
                .map(|count| self.lives_with(count, case >> 4 == 1).into())
        })
    }

    /// From a cell's planes: whether its neighbours count it, and for History whether it is a boundary.
    pub fn derived(&self) -> Option<Circuit> {
        let planes = self.planes() as usize;
        match self.family {
            Family::TwoState => None,
            Family::Generations { states } => {
                Some(Circuit::new(planes, 1, |state| (state < states.into()).then_some((state == 1).into())))
            }
            Family::History => Some(Circuit::new(planes, 2, |state| {
                (state <= BOUNDARY).then_some(state as u32 & 1 | u32::from(state == BOUNDARY) << 1)
            })),
        }
    }

    /// A cell's next planes. The inputs are its planes, whether it would live, and for History whether a boundary
    /// cell is beside it.
    pub fn next_state(&self) -> Option<Circuit> {
        let planes = self.planes() as usize;
        let parts = |case: usize| (case as u32 % (1 << planes), case >> planes & 1 == 1, case >> planes > 1);
        match self.family {
            Family::TwoState => None,
            Family::Generations { states } => Some(Circuit::new(planes + 1, planes, |case| match parts(case) {
                (state, ..) if state >= states.into() => None,
                (0 | 1, true, _) => Some(1),
                (0, false, _) => Some(0),
                (state, ..) => Some((state + 1) % u32::from(states)),
            })),
            Family::History => Some(Circuit::new(planes + 2, planes, |case| {
                let (state, lives, beside_boundary) = parts(case);
                let lives = lives && !(beside_boundary && state % 2 == 1);
                let next = if lives { [1, 1, 1, 3, 3, 5, 6] } else { [0, 2, 2, 4, 4, 4, 6] };
                next.get(state as usize).copied()
            })),
        }
    }
}
