//! Lends the engine's kernel to those who keep their cells in plain rows of bits, as the census does.

use super::job::{Job, Pass};
use super::kernel::BandKernel;
use super::tiles::{Changes, Inside, Plane};
use crate::engine::stages::Stages;
use crate::life::{Circuits, Optimisation, TruthTable};

pub struct BitmapStepper(BandKernel);

impl BitmapStepper {
    /// Takes a table for each phase of a two-state rule.
    pub fn new(tables: &[TruthTable]) -> Self {
        let circuits = Circuits::new(Optimisation::Quick, tables.iter().copied());
        Self(BandKernel::Circuits(Stages::of_each_phase(&circuits)))
    }

    /// The next generation of rows that have `words` words each, with empty space around them.
    pub fn step(&self, bits: &[u64], words: usize, generation: u64) -> Vec<u64> {
        let height = bits.len() / words;
        let tile_rows = height.div_ceil(64);
        // Slot 0 is an empty tile, and the others follow row by row.
        let slot =
            |column: usize, row: usize| if column < words && row < tile_rows { 1 + row * words + column } else { 0 };
        let mut from = vec![Plane::EMPTY; 1 + words * tile_rows];
        let mut to = from.clone();
        for (y, row) in bits.chunks(words).enumerate() {
            for (column, &word) in row.iter().enumerate() {
                *from[slot(column, y / 64)].row_mut(y % 64) = word;
            }
        }
        for row in 0..tile_rows {
            let bands = (height - row * 64).min(64).div_ceil(16) as u8;
            for column in 0..words {
                let neighbour =
                    |place: usize| slot((column + place % 3).wrapping_sub(1), (row + place / 3).wrapping_sub(1));
                let around = std::array::from_fn(|place| neighbour(place) as u32);
                let job =
                    Job { around, bands: 0..bands, inside: Inside::WHOLE, changes: Changes::default(), lookups: 0 };
                let pass = Pass { from: &from, generation, finds_changes: false, follows_edit: true };
                self.0.run(pass, &mut [job], &mut to, 0);
            }
        }
        let mut next = Vec::with_capacity(bits.len());
        for y in 0..height {
            next.extend((0..words).map(|column| to[slot(column, y / 64)].row(y % 64)));
        }
        next
    }
}
