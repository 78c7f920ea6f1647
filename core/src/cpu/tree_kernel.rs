//! Steps single cells under a rule that is a decision tree.
//!
//! A lookup costs too much to spend on a whole band. So one more plane marks the cells that differ from two generations
//! before, and only cells beside a mark are looked up. A mark that is left over from earlier only costs a lookup.

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32};

use super::circuit_kernel::beside_any;
use super::job::{Job, Pass};
use super::tiles::{BANDS, Changes, Plane};
use crate::engine::walker::{Sheet, Walker, plane_of, push_plane};

/// How many times as long as in Life a band takes when every cell is looked up.
pub const DENSE_WEIGHT: usize = 100;

pub fn run(walker: &Walker, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize) {
    thread_local!(static SHEETS: RefCell<[Box<Sheet>; 2]> = RefCell::new([Sheet::new(), Sheet::new()]));
    let stride = walker.planes + 1;
    SHEETS.with_borrow_mut(|sheets| {
        dispatch!(walker.level, simd => {
            let mut near = Plane([[[!0; 4]; 4]; BANDS]);
            for job in jobs {
                if !pass.follows_edit {
                    beside_any(simd, &pass.from[walker.planes..], stride, job, walker.has_corners, &mut near);
                }
                let tile = &mut to[(job.slot() as usize - first_slot) * stride..][..stride];
                step_tile(simd, walker, pass, job, &near, tile, sheets);
            }
        })
    });
}

/// The set bits, lowest first.
#[inline(always)]
fn each(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

#[inline(always)]
fn step_tile<S: Simd>(
    simd: S,
    walker: &Walker,
    pass: Pass,
    job: &mut Job,
    near: &Plane,
    tile: &mut [Plane],
    [from, to]: &mut [Box<Sheet>; 2],
) {
    let (planes, marks) = tile.split_at_mut(walker.planes);
    let (marks, wanted) = (&mut marks[0], |row: usize| near.row(row) & job.inside.row(row));
    let (mut rows, mut columns) = (0_u64, 0_u64);
    for band in job.bands.clone().map(usize::from) {
        marks.0[band % BANDS] = [[0; 4]; 4];
        if near.0[band % BANDS].as_flattened().iter().fold(0, |any, cells| any | cells) != 0 {
            for row in band * 16..band * 16 + 16 {
                (rows, columns) = (rows | u64::from(wanted(row) != 0) << row, columns | wanted(row));
            }
        }
    }
    let (mut changes, mut lookups) = (Changes::default(), 0);
    if rows != 0 {
        let unpacker = Unpacker { simd, from: pass.from, around: &job.around, planes: walker.planes, columns };
        for row in each(rows | rows << 1 | rows >> 1) {
            unpacker.unpack(1, row, from, row + 1);
        }
        if rows & 1 != 0 {
            unpacker.unpack(0, 63, from, 0);
        }
        if rows >> 63 != 0 {
            unpacker.unpack(2, 0, from, 65);
        }
    }
    for row in each(rows) {
        for (half, wanted) in [wanted(row) as u32, (wanted(row) >> 32) as u32].into_iter().enumerate() {
            if wanted != 0 {
                walker.step(from, to, row + 1, half, wanted);
            }
        }
    }
    for row in each(rows) {
        let ([west, east], mut changed) = ([to.load(simd, row + 1, 0), to.load(simd, row + 1, 1)], 0);
        for (index, plane) in planes.iter_mut().enumerate() {
            let cells = u64::from(plane_of(west, index)) | u64::from(plane_of(east, index)) << 32;
            let difference = (cells ^ plane.row(row)) & wanted(row);
            *plane.row_mut(row) ^= difference;
            changed |= difference;
        }
        *marks.row_mut(row) = changed;
        changes.rows |= u16::from(changed != 0) << (row / 4);
        changes.columns |= changed;
        lookups += wanted(row).count_ones() as u16;
    }
    (job.changes, job.lookups) = (changes, lookups);
}

struct Unpacker<'a, S> {
    simd: S,
    from: &'a [Plane],
    around: &'a [u32; 9],
    planes: usize,
    /// Those that will be looked up.
    columns: u64,
}

impl<S: Simd> Unpacker<'_, S> {
    /// A row of the tiles above, beside or below, by `tiles` from 0 to 2.
    #[inline(always)]
    fn unpack(&self, tiles: usize, row: usize, sheet: &mut Sheet, sheet_row: usize) {
        let tile =
            |column: usize| &self.from[self.around[tiles * 3 + column] as usize * (self.planes + 1)..][..self.planes];
        let mut halves = [u8x32::splat(self.simd, 0); 2];
        for plane in tile(1).iter().rev() {
            halves =
                [push_plane(halves[0], plane.row(row) as u32), push_plane(halves[1], (plane.row(row) >> 32) as u32)];
        }
        sheet.store(sheet_row, 0, halves[0]);
        sheet.store(sheet_row, 1, halves[1]);
        let cell = |column: usize, own: u32, bit: u32| match self.columns >> own & 1 {
            0 => 0,
            _ => tile(column).iter().rev().fold(0, |state, plane| state << 1 | (plane.row(row) >> bit) as u8 & 1),
        };
        sheet.set_borders(sheet_row, [cell(0, 0, 63), cell(2, 63, 0)]);
    }
}
