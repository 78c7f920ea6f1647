//! The population at the generations that have been shown.

use std::io::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const MOST_POINTS: usize = 4096;

#[derive(Clone, Default)]
pub struct Graph {
    exact: Vec<(u64, BigUint)>,
    points: Vec<[f64; 2]>,
}

impl Graph {
    /// Going back in time forgets what came after.
    pub fn note(&mut self, generation: u64, population: &BigUint) {
        let keep = self.exact.partition_point(|(earlier, _)| *earlier < generation);
        self.exact.truncate(keep);
        self.points.truncate(keep);
        if keep == MOST_POINTS {
            thin(&mut self.exact);
            thin(&mut self.points);
        }
        self.exact.push((generation, population.clone()));
        self.points.push([generation as f64, population.to_f64().unwrap_or(f64::MAX)]);
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "generation,population")?;
        self.exact.iter().try_for_each(|(generation, population)| writeln!(out, "{generation},{population}"))
    }
}

/// Drops every third point of the older half. Every other one would hide a period of 2.
fn thin<T>(points: &mut Vec<T>) {
    let mut index = 0;
    points.retain(|_| {
        index += 1;
        index > MOST_POINTS / 2 || index % 3 != 0
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_start_and_its_end_in_bounded_memory() {
        let mut graph = Graph::default();
        (0..50_000_u64).for_each(|generation| graph.note(generation, &(generation * 2).into()));
        assert!(graph.points().len() <= MOST_POINTS);
        assert_eq!((graph.points()[0], graph.points().last()), ([0.0, 0.0], Some(&[49_999.0, 99_998.0])));
    }

    #[test]
    fn the_csv_is_exact_and_ends_where_the_run_was_rewound_to() {
        let (mut graph, mut csv) = (Graph::default(), Vec::new());
        [(0, 5), (8, 6), (9, 7), (8, u128::MAX)].into_iter().for_each(|(at, count)| graph.note(at, &count.into()));
        graph.write_csv(&mut csv).unwrap();
        assert_eq!(String::from_utf8(csv).unwrap(), format!("generation,population\n0,5\n8,{}\n", u128::MAX));
    }
}
