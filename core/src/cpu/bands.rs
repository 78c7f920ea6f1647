//! How the kernels for circuits and formulas read and write the bands of a tile.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::job::{Job, Pass};
use super::tiles::{BANDS, Band, Changes, Inside, Plane};
use crate::engine::program::Registers;
use crate::engine::stages::Stages;

/// The four vectors of a band.
pub type Vectors<S> = [u64x4<S>; 4];

/// For four rows: each cell's western neighbour, the cell, and its eastern neighbour.
pub type Beside<S> = [u64x4<S>; 3];

/// A band's four vectors, after the last of the band above and before the first of the band below.
pub type Window<S> = [Beside<S>; 6];

/// Like `array::from_fn` for four, but sure to be inlined, as vector code must be.
macro_rules! four {
    (|$index:ident| $value:expr) => {
        four!($index, $value; 0 1 2 3)
    };
    ($index:ident, $value:expr; $($each:literal)*) => {
        [$({ let $index: usize = $each; $value }),*]
    };
}
pub(super) use four;

#[inline(always)]
pub fn stored<S: Simd>(cells: Vectors<S>) -> Band {
    four!(|index| cells[index].to_array())
}

/// One plane of nine tiles.
pub struct Around<'a, S> {
    pub simd: S,
    pub planes: &'a [Plane],
    pub slots: &'a [u32; 9],
    pub stride: usize,
}

impl<'a, S: Simd> Around<'a, S> {
    #[inline(always)]
    fn tiles(&self, row: usize) -> [&'a Plane; 3] {
        let plane = |column: usize| &self.planes[self.slots[row * 3 + column] as usize * self.stride];
        [plane(0), plane(1), plane(2)]
    }

    #[inline(always)]
    fn beside(&self, [west, own, east]: [&Plane; 3], band: usize, vector: usize) -> Beside<S> {
        let west = u64x4::load_array(self.simd, west.0[band % BANDS][vector]);
        let own = u64x4::load_array(self.simd, own.0[band % BANDS][vector]);
        let east = u64x4::load_array(self.simd, east.0[band % BANDS][vector]);
        [(own << 1) | (west >> 63), own, (own >> 1) | (east << 63)]
    }

    /// For each cell of a band, the one that lies up to two columns and one row away.
    #[inline(always)]
    pub fn moved(&self, band: usize, [dx, dy]: [i32; 2]) -> Vectors<S> {
        let level = self.tiles(1);
        let [a, b, c, d] = four!(|vector| self.across(level, band, vector, dx));
        match dy {
            0 => [a, b, c, d],
            1 => {
                let below = self.across(if band + 1 == BANDS { self.tiles(2) } else { level }, band + 1, 0, dx);
                [b, c, d, a.slide::<1>(below)]
            }
            _ => [self.across(self.tiles(usize::from(band > 0)), band + BANDS - 1, 3, dx).slide::<3>(d), a, b, c],
        }
    }

    #[inline(always)]
    fn across(&self, [west, own, east]: [&Plane; 3], band: usize, vector: usize, dx: i32) -> u64x4<S> {
        let (own, by) = (u64x4::load_array(self.simd, own.0[band % BANDS][vector]), dx.unsigned_abs());
        match dx {
            0 => own,
            1.. => (own >> by) | (u64x4::load_array(self.simd, east.0[band % BANDS][vector]) << (64 - by)),
            _ => (own << by) | (u64x4::load_array(self.simd, west.0[band % BANDS][vector]) >> (64 - by)),
        }
    }

    #[inline(always)]
    pub fn walk(&self, bands: Range<usize>, mut visit: impl FnMut(usize, Window<S>)) {
        let level = self.tiles(1);
        let mut above = self.beside(self.tiles(usize::from(bands.start > 0)), bands.start + BANDS - 1, 3);
        let mut first = self.beside(level, bands.start, 0);
        for band in bands {
            let [_, second, third, fourth] = four!(|vector| self.beside(level, band, vector));
            let below = self.beside(if band + 1 == BANDS { self.tiles(2) } else { level }, band + 1, 0);
            visit(band, [above, first, second, third, fourth, below]);
            (above, first) = (fourth, below);
        }
    }
}

/// Something about each row of a band: for the row above, the row itself, and the row below.
#[inline(always)]
pub fn column<S: Simd>(window: Window<S>, of: impl Fn(Beside<S>) -> u64x4<S>) -> [Vectors<S>; 3] {
    let [a, b, c, d] = four!(|index| of(window[index + 1]));
    [[of(window[0]).slide::<3>(d), a, b, c], [a, b, c, d], [b, c, d, a.slide::<1>(of(window[5]))]]
}

/// Stores the cells that are inside the grid, and notes which of them change.
pub struct Writer<S: Simd> {
    inside: Inside,
    rows: u16,
    columns: u64x4<S>,
}

impl<S: Simd> Writer<S> {
    #[inline(always)]
    pub fn new(simd: S, inside: Inside) -> Self {
        Self { inside, rows: 0, columns: u64x4::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn write(&mut self, plane: &mut Plane, band: usize, cells: Vectors<S>) {
        let (simd, place) = (self.columns.simd, &mut plane.0[band % BANDS]);
        let old = four!(|index| u64x4::load_array(simd, place[index]));
        let mut changed = four!(|index| cells[index] ^ old[index]);
        *place = if self.inside == Inside::WHOLE {
            stored(cells)
        } else {
            let inside = four!(|index| four!(|lane| self.inside.row(band * 16 + lane * 4 + index)));
            changed = four!(|index| changed[index] & u64x4::load_array(simd, inside[index]));
            stored(four!(|index| old[index] ^ changed[index]))
        };
        let any = changed[0] | changed[1] | changed[2] | changed[3];
        self.rows |= (any.simd_eq(0).to_bitmask() as u16 ^ 15) << (band % BANDS * 4);
        self.columns |= any;
    }

    #[inline(always)]
    pub fn changes(&self) -> Changes {
        let [a, b, c, d] = self.columns.to_array();
        Changes { rows: self.rows, columns: a | b | c | d }
    }
}

/// Runs the step's program on a job's bands, whose inputs are in the registers, and stores the results.
#[inline(always)]
pub fn finish<S: Simd>(
    simd: S,
    stages: &Stages,
    pass: Pass,
    job: &mut Job,
    to: &mut [Plane],
    registers: &mut Registers,
) {
    let (mut writer, first) = (Writer::new(simd, job.inside), usize::from(job.bands.start));
    let bands = first..job.bands.end.into();
    match bands.len() {
        1 => stages.step.run::<S, 1>(simd, registers),
        2 => stages.step.run::<S, 2>(simd, registers),
        3 => stages.step.run::<S, 3>(simd, registers),
        _ => stages.step.run::<S, 4>(simd, registers),
    }
    for (plane, &output) in to.iter_mut().zip(&stages.step.outputs) {
        for band in bands.clone() {
            let cells = &registers[output][(band - first) % BANDS];
            let cells = four!(|index| u64x4::load_array(simd, cells[index]));
            if pass.finds_changes || job.inside != Inside::WHOLE {
                writer.write(plane, band, cells);
            } else {
                plane.0[band % BANDS] = stored(cells);
            }
        }
    }
    job.changes = writer.changes();
}
