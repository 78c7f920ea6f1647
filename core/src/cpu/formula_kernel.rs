//! Steps whole bands under a rule that is a formula. Margolus blocks are looked up with byte shuffles instead.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u64x4};

use super::bands::{Around, Beside, Vectors, Window, Writer, column, finish, stored};
use super::job::{Job, Pass};
use super::tiles::{BANDS, Inside, Plane};
use crate::engine::program::Registers;
use crate::engine::stages::Stages;
use crate::life::circuit::{BlockStep, Input};

const ODD_COLUMNS: u64 = 0xaaaa_aaaa_aaaa_aaaa;
/// The columns of every other block.
const FIRST_BLOCKS: u64 = 0x3333_3333_3333_3333;

pub fn run(
    stages: &Stages,
    (inputs, blocks): (&[Input], Option<&BlockStep>),
    pass: Pass,
    jobs: &mut [Job],
    to: &mut [Plane],
    first_slot: usize,
) {
    if let Some(blocks) = blocks {
        return dispatch!(stages.level, simd => match blocks.starts_odd {
            [false, false] => step_blocks::<_, false, false>(simd, blocks, pass, jobs, to, first_slot),
            [false, true] => step_blocks::<_, false, true>(simd, blocks, pass, jobs, to, first_slot),
            [true, false] => step_blocks::<_, true, false>(simd, blocks, pass, jobs, to, first_slot),
            [true, true] => step_blocks::<_, true, true>(simd, blocks, pass, jobs, to, first_slot),
        });
    }
    Registers::with(|registers| {
        dispatch!(stages.level, simd => {
            for job in jobs {
                gather(simd, stages, inputs, pass, job, registers);
                let tile = &mut to[(job.slot() as usize - first_slot) * stages.stored_planes()..];
                finish(simd, stages, pass, job, tile, registers);
            }
        })
    });
}

#[inline(always)]
fn gather<S: Simd>(simd: S, stages: &Stages, inputs: &[Input], pass: Pass, job: &Job, registers: &mut Registers) {
    for (register, &input) in (0..).zip(inputs) {
        for (place, band) in registers[register].iter_mut().zip(job.bands.clone()) {
            *place = match input {
                Input::Cell { line, offset } => {
                    let (planes, stride) = (&pass.from[line..], stages.stored_planes());
                    stored(Around { simd, planes, slots: &job.around, stride }.moved(band.into(), offset))
                }
                Input::Parity { axis: 0, is_odd } => [[if is_odd { ODD_COLUMNS } else { !ODD_COLUMNS }; 4]; 4],
                // A vector's rows are all even or all odd.
                Input::Parity { is_odd: true, .. } => [[0; 4], [!0; 4], [0; 4], [!0; 4]],
                Input::Parity { is_odd: false, .. } => [[!0; 4], [0; 4], [!0; 4], [0; 4]],
            };
        }
    }
}

#[inline(always)]
fn step_blocks<S: Simd, const ODD_COLUMN: bool, const ODD_ROW: bool>(
    simd: S,
    blocks: &BlockStep,
    pass: Pass,
    jobs: &mut [Job],
    to: &mut [Plane],
    first_slot: usize,
) {
    let entries = u8x32::load_array(simd, std::array::from_fn(|place| blocks.entries[place % 16]));
    let table = BlockTable { low: entries, high: (u64x4::from_bytes(entries) << 4).to_bytes() };
    for job in jobs {
        let around = Around { simd, planes: pass.from, slots: &job.around, stride: 1 };
        let (plane, mut writer) = (&mut to[job.slot() as usize - first_slot], Writer::new(simd, job.inside));
        let is_watched = pass.finds_changes || job.inside != Inside::WHOLE;
        around.walk(
            job.bands.start.into()..job.bands.end.into(),
            #[inline(always)]
            |band, window| {
                let next = table.next_band::<ODD_COLUMN, ODD_ROW>(window);
                if is_watched { writer.write(plane, band, next) } else { plane.0[band % BANDS] = stored(next) }
            },
        );
        job.changes = writer.changes();
    }
}

/// The sixteen entries, in the low half of a byte and in the high half.
struct BlockTable<S: Simd> {
    low: u8x32<S>,
    high: u8x32<S>,
}

impl<S: Simd> BlockTable<S> {
    #[inline(always)]
    fn next_band<const ODD_COLUMN: bool, const ODD_ROW: bool>(&self, window: Window<S>) -> Vectors<S> {
        let [_, a, b, c, d, _] = window;
        if !ODD_ROW {
            let ([first, second], [third, fourth]) =
                (self.next_rows::<ODD_COLUMN>(a, b), self.next_rows::<ODD_COLUMN>(c, d));
            return [first, second, third, fourth];
        }
        macro_rules! side {
            ($side:literal) => {
                column(
                    window,
                    #[inline(always)]
                    |row| row[$side],
                )
            };
        }
        let (west, own, east) = (side!(0), side!(1), side!(2));
        let [_, first] = self.next_rows::<ODD_COLUMN>([west[0][0], own[0][0], east[0][0]], a);
        let [second, third] = self.next_rows::<ODD_COLUMN>(b, c);
        let [fourth, _] = self.next_rows::<ODD_COLUMN>(d, [west[2][3], own[2][3], east[2][3]]);
        [first, second, third, fourth]
    }

    /// The upper and lower rows of some blocks.
    #[inline(always)]
    fn next_rows<const ODD_COLUMN: bool>(&self, upper: Beside<S>, lower: Beside<S>) -> [u64x4<S>; 2] {
        if !ODD_COLUMN {
            return self.next_aligned(upper[1], lower[1]);
        }
        // Seen from one cell further east the blocks are aligned, and only the first cell's block is left out.
        let [next_upper, next_lower] = self.next_aligned(upper[2], lower[2]);
        let first_block = (upper[0] & 3) | ((lower[0] & 3) << 2);
        let first = u64x4::from_bytes(self.low.swizzle_dyn_within_blocks(first_block.to_bytes()));
        [(next_upper << 1) | ((first >> 1) & 1), (next_lower << 1) | (first >> 3)]
    }

    #[inline(always)]
    fn next_aligned(&self, upper: u64x4<S>, lower: u64x4<S>) -> [u64x4<S>; 2] {
        let [first, second] = interleaved(upper, lower);
        interleaved(self.look_up(first), self.look_up(second))
    }

    /// Every four bits are a block.
    #[inline(always)]
    fn look_up(&self, blocks: u64x4<S>) -> u64x4<S> {
        let low = self.low.swizzle_dyn_within_blocks(blocks.to_bytes() & 15);
        u64x4::from_bytes(low | self.high.swizzle_dyn_within_blocks((blocks >> 4).to_bytes() & 15))
    }
}

/// Turns two rows into two words of whole blocks, or back.
#[inline(always)]
fn interleaved<S: Simd>(upper: u64x4<S>, lower: u64x4<S>) -> [u64x4<S>; 2] {
    let swapped = ((upper >> 2) ^ lower) & FIRST_BLOCKS;
    [upper ^ (swapped << 2), lower ^ swapped]
}
