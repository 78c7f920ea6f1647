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
    /// It reads the eight adjacent cells.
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

    /// Whether cells evolve in the same way when they are moved by this much.
    pub fn allows_shift(&self, shift: [i64; 2]) -> bool {
        let [across, down] = shift.map(|cells| cells.rem_euclid(self.space_period));
        match self.lattice {
            Lattice::Triangular => across == down,
            Lattice::Square | Lattice::Hexagonal => across == 0 && down == 0,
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
