//! Steps a patch under a wide rule. It goes down the rows once, and keeps the running sums of the last few in a ring.

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8, u32x16};

use super::kernel::{Job, Pass};
use super::tiles::Plane;
use crate::engine::sums::{self, Line, Tap, Test};
use crate::life::{Automaton, Point, Rect, WideRule};
use crate::tiles::{EMPTY_SLOT, Slots, Stretch, TileId};

/// For each byte, the number of its bits that are set, up to and including each.
static BYTE_SUMS: [[u32; 8]; 256] = {
    let (mut sums, mut at) = ([[0; 8]; 256], 0);
    while at < 2048 {
        sums[at / 8][at % 8] = ((at / 8) & ((2 << (at % 8)) - 1)).count_ones();
        at += 1;
    }
    sums
};

pub struct WideKernel {
    pub level: Level,
    pub planes: usize,
    pub reach: [i64; 2],
    last_state: u8,
    /// What each state counts for, unless only state 1 does.
    values: Option<Vec<u8>>,
    lines: Vec<Line>,
    /// Each with its ring: the place of its line, or after those the row sums'.
    taps: Vec<Vec<(usize, Tap)>>,
    keeps_rows: bool,
    tests: [[Judge; 2]; 2],
}

struct Judge {
    test: Test,
    table: Option<(u32, Vec<u32>)>,
}

/// A tile of a patch, on the side that is written.
pub type Target<'a> = (&'a mut Job, &'a mut [Plane]);

#[derive(Default)]
struct Scratch {
    rings: Vec<u32>,
    row: Vec<u32>,
    columns: Vec<Stretch>,
    slots: Vec<u32>,
    /// Of each tap in this row: where its sums start, and its weight.
    starts: [Vec<(usize, u32)>; 2],
}

/// The sums of 32 cells.
type Sums<S> = [u32x16<S>; 2];

impl WideKernel {
    pub fn new(rule: &WideRule) -> Self {
        let taps = sums::taps(rule, &[Line::Down, Line::DownRight, Line::DownLeft, Line::Across], 3, 3);
        let lines = sums::lines_of(&taps);
        let ring = |&tap: &Tap| (lines.iter().position(|&line| Some(line) == tap.line).unwrap_or(lines.len()), tap);
        let judge =
            |test: Test| Judge { table: (test.spans.len() >= 4 * Test::MANY_SPANS).then(|| test.table()), test };
        Self {
            level: Level::new(),
            planes: rule.planes(),
            reach: rule.stencil.reach().map(i64::from),
            last_state: (rule.states - 1) as u8,
            values: rule.stencil.weighs_states().then(|| (0..=255).map(|state| rule.stencil.value(state)).collect()),
            keeps_rows: taps.iter().flatten().any(|tap| tap.line.is_none()),
            taps: taps.iter().map(|taps| taps.iter().map(ring).collect()).collect(),
            lines,
            tests: Test::all(rule).map(|tests| tests.map(judge)),
        }
    }

    /// For a patch of this size, in bands of Life.
    pub fn work(&self, width: u64, height: u64) -> usize {
        let summed = (width + 2 * self.reach[0] as u64) * (height + 2 * self.reach[1] as u64);
        let taps: usize = self.taps.iter().map(Vec::len).sum();
        (summed as usize * (2 + self.lines.len()) + (width * height) as usize * (4 + taps)) / 400
    }

    /// `targets` are the tiles that `patch` touches, row by row.
    pub fn run(&self, pass: Pass, slots: &Slots, patch: Rect, targets: &mut [Target]) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(
            |scratch| dispatch!(self.level, simd => self.step(simd, pass, slots, patch, targets, scratch)),
        );
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        pass: Pass,
        slots: &Slots,
        patch: Rect,
        targets: &mut [Target],
        scratch: &mut Scratch,
    ) {
        let (lattice, [across, down]) = (&slots.lattice, self.reach.map(|reach| reach as usize));
        let Point { x, y } = Point::new(patch.left - lattice.anchor.x, patch.top - lattice.anchor.y);
        // In halves of a tile's row, from the first tile's edge.
        let halves = (x & 63) as usize / 32..((x & 63) as usize + patch.width() as usize).div_ceil(32);
        let (left, margin) = (patch.left - (x & 31), across + 2);
        let width = 32 * halves.len() + 2 * margin;
        let (stride, rows) = (width.next_multiple_of(16) + 16, 2 * down + 2);
        let Scratch { rings, row: row_sums, columns, slots: sources, starts } = scratch;
        // Only differences of sums are used, so what the rings hold at first does not matter.
        rings.resize(rings.len().max((self.lines.len() + usize::from(self.keeps_rows)) * rows * stride), 0);
        row_sums.resize(stride + 64, 0);
        columns.clear();
        columns.extend(lattice.stretches(0, left - margin as i64, width, 64));

        let (mut summed, mut newest) = (0_usize, 0);
        for stretch in lattice.stretches(1, patch.top - down as i64, patch.height() as usize + 2 * down, 64) {
            let slot = |column: &Stretch| column.tile.zip(stretch.tile).and_then(|(x, y)| slots.of(TileId { x, y }));
            sources.clear();
            sources.extend(columns.iter().map(|column| slot(column).unwrap_or(EMPTY_SLOT)));
            for source_row in stretch.first..stretch.first + stretch.length {
                self.sum_row(simd, pass.from, columns, sources, source_row, row_sums);
                let previous = newest;
                newest = if previous + 1 == rows { 0 } else { previous + 1 };
                self.add_to_rings(simd, rings, &row_sums[..stride], rows, [previous, newest]);
                summed += 1;
                let Some(row) = summed.checked_sub(2 * down + 1) else { continue };

                for (starts, taps) in starts.iter_mut().zip(&self.taps) {
                    starts.clear();
                    for &(ring, Tap { dx, dy, weight, .. }) in taps {
                        let at = newest + (down as i32 + 2 + dy) as usize;
                        let at = ring * rows + if at >= rows { at - rows } else { at };
                        starts.push((at * stride + (margin as i32 + dx) as usize, weight as u32));
                    }
                }
                let odd_cells =
                    if lattice.is_odd(Point::new(left, patch.top + row as i64)) { 0x5555_5555 } else { 0xaaaa_aaaa };
                let (row, tiles_across) = ((y & 63) as usize + row, halves.end.div_ceil(2));
                for (index, (job, planes)) in targets[row / 64 * tiles_across..][..tiles_across].iter_mut().enumerate()
                {
                    let (mut verdicts, mut wanted) = ([0; 2], 0);
                    for half in (2 * index).max(halves.start)..(2 * index + 2).min(halves.end) {
                        let (sums, shift) = (&rings[32 * (half - halves.start)..], half % 2 * 32);
                        let mut passed = self.judge(simd, pass, sums, &starts[0]);
                        if self.taps.len() == 2 {
                            let odd = self.judge(simd, pass, sums, &starts[1]);
                            passed = [0, 1].map(|state| passed[state] & !odd_cells | odd[state] & odd_cells);
                        }
                        verdicts = [0, 1].map(|state| verdicts[state] | u64::from(passed[state]) << shift);
                        wanted |= 0xffff_ffff << shift;
                    }
                    self.write(pass, job, planes, row % 64, verdicts, wanted);
                }
            }
        }
    }

    #[inline(always)]
    fn sum_row<S: Simd>(
        &self,
        simd: S,
        from: &[Plane],
        columns: &[Stretch],
        sources: &[u32],
        row: usize,
        sums: &mut [u32],
    ) {
        let (mut at, mut total) = (0, 0);
        for (column, &slot) in columns.iter().zip(sources) {
            let planes = &from[slot as usize * self.planes..][..self.planes];
            // A stretch may write past its end, where the next one starts.
            let sums = &mut sums[at..][..64];
            at += column.length;
            if let Some(values) = &self.values {
                for (bit, sum) in (column.first..).zip(&mut sums[..column.length]) {
                    let state = planes.iter().rev().fold(0, |state, plane| state << 1 | plane.row(row) >> bit & 1);
                    total += u32::from(values[state as usize]);
                    *sum = total;
                }
                continue;
            }
            let mut cells = planes[0].row(row);
            for plane in &planes[1..] {
                cells &= !plane.row(row);
            }
            cells = cells >> column.first & u64::MAX >> (64 - column.length);
            for (byte, sums) in cells.to_le_bytes().into_iter().zip(sums.as_chunks_mut::<8>().0) {
                *sums = (u32x8::from_slice(simd, &BYTE_SUMS[usize::from(byte)]) + total).to_array();
                total += byte.count_ones();
            }
        }
    }

    #[inline(always)]
    fn add_to_rings<S: Simd>(
        &self,
        simd: S,
        rings: &mut [u32],
        sums: &[u32],
        rows: usize,
        [previous, newest]: [usize; 2],
    ) {
        let stride = sums.len();
        let row = |ring: usize, row: usize| (ring * rows + row) * stride..(ring * rows + row + 1) * stride;
        if self.keeps_rows {
            rings[row(self.lines.len(), newest)].copy_from_slice(sums);
        }
        for (ring, &line) in self.lines.iter().enumerate() {
            let [above, new] =
                rings.get_disjoint_mut([row(ring, previous), row(ring, newest)]).expect("a ring has two rows");
            if line == Line::Across {
                let mut total = 0_u32;
                for (new, &sum) in new.iter_mut().zip(sums) {
                    total = total.wrapping_add(sum);
                    *new = total;
                }
                continue;
            }
            let (first, above) = (usize::from(line == Line::DownRight), &above[usize::from(line == Line::DownLeft)..]);
            let terms = sums[first..].as_chunks::<16>().0.iter().zip(above.as_chunks::<16>().0);
            for (new, (sum, above)) in new[first..].as_chunks_mut::<16>().0.iter_mut().zip(terms) {
                *new = (u32x16::from_slice(simd, sum) + u32x16::from_slice(simd, above)).to_array();
            }
        }
    }

    /// Which of 32 cells would be born, and which would survive.
    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, pass: Pass, rings: &[u32], starts: &[(usize, u32)]) -> [u32; 2] {
        let mut sums = [u32x16::splat(simd, 0); 2];
        for &(start, weight) in starts {
            let (west, east) = rings[start..start + 32].split_at(16);
            sums =
                [sums[0] + u32x16::from_slice(simd, west) * weight, sums[1] + u32x16::from_slice(simd, east) * weight];
        }
        let [birth, survival] = &self.tests[usize::from(pass.is_odd)];
        [birth.passed(sums), survival.passed(sums)]
    }

    /// Writes the `wanted` cells of a row, and notes which differ from two generations before.
    #[inline(always)]
    fn write(&self, pass: Pass, job: &mut Job, to: &mut [Plane], row: usize, [born, survives]: [u64; 2], wanted: u64) {
        let from = &pass.from[job.around[4] as usize * self.planes..][..self.planes];
        let (mut higher, mut last) = (0, u64::MAX);
        for (index, plane) in from.iter().enumerate() {
            higher |= if index > 0 { plane.row(row) } else { 0 };
            last &= if self.last_state >> index & 1 == 1 { plane.row(row) } else { !plane.row(row) };
        }
        let (lowest, wanted) = (from[0].row(row), wanted & job.inside.row(row));
        let mut carry = higher | lowest & !survives;
        let (mut births, ending, mut changed) = (born & !(lowest | higher), carry & last, 0);
        for (old, plane) in from.iter().zip(to) {
            let new = (old.row(row) ^ carry) & !ending | std::mem::take(&mut births);
            let difference = (new ^ plane.row(row)) & wanted;
            *plane.row_mut(row) ^= difference;
            (carry, changed) = (carry & old.row(row), changed | difference);
        }
        job.changes.rows |= u16::from(changed != 0) << (row / 4);
        job.changes.columns |= changed;
    }
}

impl Judge {
    #[inline(always)]
    fn passed<S: Simd>(&self, [west, east]: Sums<S>) -> u32 {
        let mut passed = 0;
        if let Some((first, words)) = &self.table {
            for (cell, sum) in [west.to_array(), east.to_array()].as_flattened().iter().enumerate() {
                let bit = (sum.wrapping_sub(*first) as usize).min(32 * words.len() - 1);
                passed |= (words[bit / 32] >> (bit % 32) & 1) << cell;
            }
        } else {
            for &[first, more] in &self.test.spans {
                passed |= ((west - first).simd_le(more).to_bitmask() | (east - first).simd_le(more).to_bitmask() << 16)
                    as u32;
            }
        }
        if self.test.is_inverted { !passed } else { passed }
    }
}
