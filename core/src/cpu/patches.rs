//! One generation of a wide rule: lists its patches and their tiles, and steps them a few at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::job::{Job, Pass};
use super::tiles::{Changes, Plane, Tiles};
use super::wide_kernel::{Target, WideKernel};
use crate::life::{EngineError, Rect};
use crate::tiles::Slots;

/// Up to this side, the window of a short range stays in the nearer caches.
const USUAL_SIDE: i64 = 512;
const LONGEST_SIDE: i64 = 1024;

#[derive(Default)]
pub struct Patches {
    all: Vec<Patch>,
    /// How many have been stepped.
    done: usize,
    /// The budget has room for the sums of only one thread.
    is_cramped: bool,
}

struct Patch {
    area: Rect,
    jobs: Range<usize>,
    work: usize,
}

impl Patches {
    /// Adds the tiles that are needed, and fills `jobs` with them. No patch takes much over `most_work`.
    pub fn list(
        &mut self,
        kernel: &WideKernel,
        tiles: &mut Tiles,
        changed: &[(u32, Changes)],
        jobs: &mut Vec<Job>,
        most_work: usize,
        threads: usize,
    ) -> Result<(), EngineError> {
        let tiling = tiles.slots.tiling.clone();
        let area = |&(slot, Changes { rows, columns }): &(u32, Changes)| {
            let Rect { left, top, .. } = tiling.area_of(tiles.slots.tile(slot)?);
            let [first_column, last_column, first_row, last_row] =
                [columns.trailing_zeros(), columns.ilog2(), 4 * rows.trailing_zeros(), 4 * rows.ilog2() + 3]
                    .map(i64::from);
            let area = Rect {
                left: left + first_column,
                top: top + first_row,
                right: left + last_column,
                bottom: top + last_row,
            };
            area.intersection(&tiling.topology.area())
        };
        // A longer side wastes less on margins, and a shorter one less on what is asleep.
        let busy: u32 =
            changed.iter().map(|(_, changes)| changes.rows.count_ones() * changes.columns.count_ones() / 64).sum();
        let least = if busy as usize > 6 * changed.len() { USUAL_SIDE } else { 64 };
        let mut side = (((8 * kernel.reach[0]) as u64).next_power_of_two() as i64).clamp(least, LONGEST_SIDE);
        let cells = changed.len() as i64 * 4096;
        let patches_wanted = if changed.len() > 64 { threads as i64 } else { 0 };
        while side > 64
            && (kernel.work(side as u64, side as u64) > most_work
                || kernel.sum_bytes(side as u64, side as u64) > tiles.spare_bytes()
                || (side > 2 * kernel.reach[0] && cells < side * side * patches_wanted))
        {
            side /= 2;
        }
        let areas = tiling.patches(changed.iter().filter_map(area), kernel.reach, side)?;
        jobs.clear();
        self.all.clear();
        self.done = 0;
        for area in areas {
            let first = jobs.len();
            for tile in tiling.tiles_over(area, usize::MAX).unwrap_or_default() {
                let slot = tiles.slot_for(tile)?;
                jobs.push(Job {
                    around: [slot; 9],
                    bands: 0..4,
                    inside: tiles.inside[slot as usize],
                    changes: Changes::default(),
                    lookups: 0,
                });
            }
            self.all.push(Patch { area, jobs: first..jobs.len(), work: kernel.work(area.width(), area.height()) });
        }
        self.make_room_for_sums(kernel, tiles, threads)
    }

    fn make_room_for_sums(&mut self, kernel: &WideKernel, tiles: &Tiles, threads: usize) -> Result<(), EngineError> {
        let each = self.all.iter().map(|patch| kernel.sum_bytes(patch.area.width(), patch.area.height())).max();
        let (each, spare) = (each.unwrap_or(0), tiles.spare_bytes());
        let for_all = each * threads.min(self.all.len()) as u64;
        self.is_cramped = for_all > spare;
        // Those of earlier patches may be larger, or more.
        if kernel.bytes() + for_all > spare {
            kernel.free_sums();
        }
        if each > spare { Err(tiles.no_room()) } else { Ok(()) }
    }

    pub fn work(&self) -> usize {
        self.all.iter().map(|patch| patch.work).sum()
    }

    pub fn are_done(&self) -> bool {
        self.done == self.all.len()
    }

    /// Takes the next patches, for about `most_work` on each of so many threads.
    pub fn take(&mut self, most_work: usize, threads: usize) -> Batch<'_> {
        let (first, mut work, threads) = (self.done, 0, if self.is_cramped { 1 } else { threads });
        while !self.are_done() && work < most_work * threads {
            work += self.all[self.done].work;
            self.done += 1;
        }
        Batch { patches: &self.all[first..self.done], threads }
    }
}

pub struct Batch<'a> {
    patches: &'a [Patch],
    threads: usize,
}

impl Batch<'_> {
    pub fn jobs(&self) -> Range<usize> {
        self.patches.first().zip(self.patches.last()).map_or(0..0, |(first, last)| first.jobs.start..last.jobs.end)
    }

    /// `jobs` are its own.
    pub fn run(&self, kernel: &WideKernel, pass: Pass, slots: &Slots, jobs: &mut [Job], to: &mut [Plane]) {
        // Each tile is borrowed once, in the order of the slots.
        let mut targets: Vec<Target> = jobs.iter_mut().map(|job| (job, &mut [][..])).collect();
        let mut by_slot: Vec<_> = targets.iter_mut().collect();
        by_slot.sort_unstable_by_key(|(job, _)| job.slot());
        let (mut tiles, mut passed) = (to.chunks_mut(kernel.planes), 0);
        for (job, planes) in by_slot {
            *planes = tiles.nth(job.slot() as usize - passed).unwrap_or_default();
            passed = job.slot() as usize + 1;
        }
        let mut rest = &mut targets[..];
        let parts = self.patches.iter().filter_map(|patch| Some((patch.area, rest.split_off_mut(..patch.jobs.len())?)));
        let step = |(area, targets): (Rect, &mut [Target])| kernel.run(pass, slots, area, targets);
        if self.threads == 1 {
            parts.for_each(step);
        } else {
            parts.collect::<Vec<_>>().into_par_iter().for_each(step);
        }
    }
}
