//! What engines, tools and views need to know about a rule, whatever its family.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    /// The rule does the same thing again after this many generations. Each generation of the period is a phase.
    pub time_period: u64,
    /// The rule does the same thing again this many cells away. See [`allows_shift`](Self::allows_shift).
    pub space_period: i64,
    pub lattice: Lattice,
    /// How far away, along either axis, a cell's neighbours can be.
    pub reach: u32,
    pub counting: Counting,
}

/// The shape of a cell. Every lattice is stored as squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    Square,
    Hexagonal,
    /// A cell points up or down by whether its x + y is odd.
    Triangular,
}

/// How an engine learns what is around a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// It reads each of the cells close by.
    Adjacent,
    /// It looks a total up in running sums, as for Larger than Life.
    Summed,
}

impl Properties {
    /// The properties of Conway's Life, from which a family states its differences.
    pub const LIFE: Self =
        Self { time_period: 1, space_period: 1, lattice: Lattice::Square, reach: 1, counting: Counting::Adjacent };

    pub fn phase(&self, generation: u64) -> u64 {
        generation % self.time_period
    }

    /// Whether cells evolve in the same way when they start this many generations later.
    pub fn allows_delay(&self, generations: u64) -> bool {
        self.phase(generations) == 0
    }

    /// Whether blocks or triangles are counted from cell (0, 0) on every grid. Other programs count them from a file's
    /// first cell, so that must be an even one.
    pub fn needs_even_corner(&self) -> bool {
        self.space_period == 2 && self.counting == Counting::Adjacent
    }

    /// Whether it works on blocks of 2×2 cells, which lie one cell further right and down in every other generation.
    pub fn has_blocks(&self) -> bool {
        self.space_period == 2 && self.lattice == Lattice::Square
    }

    /// The nearest allowed shift that goes no further than this one, or else no less far.
    pub fn rounded_shift(&self, shift: [i64; 2], is_outwards: bool) -> [i64; 2] {
        let mut wrong = self.misalignment(shift);
        if self.lattice == Lattice::Triangular && shift[0] == 0 {
            wrong.reverse();
        }
        [0, 1].map(|axis| {
            shift[axis].saturating_add(wrong[axis] * shift[axis].signum() * if is_outwards { 1 } else { -1 })
        })
    }

    /// How many cells a generation a change can travel, in a kernel that reads cells one by one.
    pub fn kernel_reach(&self) -> u32 {
        if self.counting == Counting::Adjacent { self.reach } else { 1 }
    }

    /// Whether cells evolve in the same way when they are moved by this much.
    pub fn allows_shift(&self, shift: [i64; 2]) -> bool {
        self.misalignment(shift) == [0, 0]
    }

    /// The least that must be added to a shift for it to be allowed.
    pub fn misalignment(&self, shift: [i64; 2]) -> [i64; 2] {
        let [across, down] = shift.map(|cells| cells.rem_euclid(self.space_period));
        match self.lattice {
            Lattice::Triangular => [across ^ down, 0],
            Lattice::Square | Lattice::Hexagonal => [across, down],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    #[test]
    fn each_family_states_how_it_differs_from_life() {
        let of = |rule: &str| rule.parse::<Rule>().unwrap().properties();
        let (life, summed) = (Properties::LIFE, Properties { counting: Counting::Summed, ..Properties::LIFE });
        assert_eq!(["Life", "LifeHistory", "JvN29", "WireWorld", "B0123478/S01234678"].map(of), [life; 5]);
        assert_eq!(of("B0/S"), Properties { time_period: 2, ..life });
        assert_eq!(of("34/2/5H"), Properties { lattice: Lattice::Hexagonal, ..life });
        assert_eq!(of("Bosco"), Properties { reach: 5, ..summed });
        let triangular = of("R1,C0,S1,B4,NL");
        assert_eq!(triangular, Properties { lattice: Lattice::Triangular, space_period: 2, reach: 2, ..summed });
        assert_eq!([[1, -1], [2, 0], [0, 1]].map(|shift| triangular.allows_shift(shift)), [true, true, false]);
    }
}
