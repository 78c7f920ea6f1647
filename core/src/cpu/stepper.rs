//! Wakes the rows near what has changed, steps them for a few generations, and frees the tiles that are left empty.
//!
//! A cell that equals its state of two generations ago, as do all within n of it, goes on repeating for n more. The
//! other side already holds its next state, so it sleeps.

use std::mem;

use super::glue::Glue;
use super::job::{Job, Pass};
use super::kernel::{BandKernel, Kernel};
use super::patches::Patches;
use super::tiles::{Changes, Plane, Tiles};
use crate::life::{EngineError, Rect};
use crate::threads;
use crate::tiles::EMPTY_SLOT;

/// Generations between looks at what has changed. More of them wake more rows, which costs nothing where all are awake.
const SPARSE_BATCH: u64 = 4;
const DENSE_BATCH: u64 = 16;
/// More work than this at a stretch would hold up a pause. Work is counted in bands of Life, about 15 ns each.
const MOST_WORK: u64 = 1 << 21;
/// Less work than this is not worth handing to another thread.
const THREAD_WORK: usize = 1024;
const PARTS_A_THREAD: usize = 8;

pub struct Stepper {
    pub kernel: Kernel,
    /// The work of one band.
    weight: usize,
    /// The most threads that it may use.
    pub threads: usize,
    /// None unless the grid has glued edges.
    glue: Option<Glue>,
    changed: Vec<(u32, Changes)>,
    /// The other side is not the past of edited cells, so they stay awake for a second generation.
    edited: Vec<(u32, Changes)>,
    /// The generations since the last edit.
    since_edit: u64,
    /// For each slot the bands to step, and a bit for each slot that has any.
    awake_bands: Vec<u8>,
    awake_slots: Vec<u64>,
    jobs: Vec<Job>,
    /// What a wide rule steps in the present generation.
    patches: Patches,
    /// The generations for which the jobs still hold. A batch outlasts a short step, so that it is scheduled once.
    batch_left: u64,
    /// The work of one generation in the last batch.
    work: usize,
    /// Empty tiles are looked for when there are this many.
    sweep_at: usize,
    /// A tile has been woken that touches the coordinate limit.
    pub is_near_limit: bool,
}

impl Stepper {
    pub fn new(kernel: Kernel, tiles: &Tiles) -> Self {
        let (changed, edited, awake_bands, awake_slots, jobs, work, sweep_at, is_near_limit) = Default::default();
        let (glue, threads) = (tiles.slots.tiling.is_glued().then(Glue::default), threads::budget());
        Self {
            weight: kernel.weight(&[]),
            kernel,
            since_edit: 0,
            threads,
            glue,
            changed,
            edited,
            awake_bands,
            awake_slots,
            jobs,
            patches: Patches::default(),
            batch_left: 0,
            work,
            sweep_at,
            is_near_limit,
        }
    }

    /// Call it when every tile has been removed.
    pub fn clear(&mut self) {
        (self.changed, self.edited, self.awake_bands, self.awake_slots, self.jobs) = Default::default();
        (self.batch_left, self.work, self.sweep_at, self.is_near_limit) = Default::default();
        self.glue.iter_mut().for_each(|glue| *glue = Glue::default());
    }

    pub fn is_asleep(&self) -> bool {
        self.changed.is_empty()
    }

    pub fn changed(&self) -> &[(u32, Changes)] {
        &self.changed
    }

    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// The work of one generation.
    pub fn work(&self) -> usize {
        self.work
    }

    pub fn wanted_threads(&self) -> usize {
        (self.work / THREAD_WORK).max(1)
    }

    /// Adds the tiles that a change to this one needs.
    pub fn prepare(&mut self, tiles: &mut Tiles, slot: u32) -> Result<(), EngineError> {
        self.glue.as_mut().map_or(Ok(()), |glue| glue.prepare(tiles, slot))
    }

    /// Takes note of new cells in a prepared tile.
    pub fn edited(&mut self, tiles: &mut Tiles, slot: u32) {
        (self.batch_left, self.since_edit) = (0, 0);
        let first = self.edited.len();
        self.edited.push((slot, Changes::EVERYWHERE));
        self.glue.iter().for_each(|glue| glue.copy(tiles, slot, !0, &mut self.edited));
        self.changed.extend_from_slice(&self.edited[first..]);
        self.note_place(tiles, slot);
    }

    fn note_place(&mut self, tiles: &Tiles, slot: u32) {
        let Some(Rect { left, top, right, bottom }) =
            tiles.slots.tile(slot).map(|tile| tiles.slots.tiling.area_of(tile))
        else {
            return;
        };
        self.is_near_limit |= [left, top, right, bottom].iter().any(|side| side.abs() > Rect::EVERYWHERE.right - 64);
    }

    /// Makes sure of jobs for the next few generations, and returns how many to run at a stretch.
    pub fn schedule(&mut self, tiles: &mut Tiles) -> Result<u64, EngineError> {
        if self.batch_left == 0 {
            self.start_batch(tiles)?;
        }
        Ok(self.batch_left.min((MOST_WORK / (self.work as u64 + 1)).max(1)))
    }

    fn start_batch(&mut self, tiles: &mut Tiles) -> Result<(), EngineError> {
        let is_dense = self.work * 2 > 7 * self.weight * self.jobs.len();
        self.weight = self.kernel.weight(&self.jobs);
        // Across a glued edge, a change does not stay near where it began.
        let generations = if self.glue.is_some() || tiles.slots.tiling.uses_patches {
            1
        } else if is_dense {
            DENSE_BATCH
        } else {
            SPARSE_BATCH
        };
        if tiles.slots.count() > self.sweep_at {
            self.sweep(tiles);
        }
        let distance = (generations * tiles.slots.tiling.reach) as u32;
        self.list_jobs(tiles, distance).or_else(|_| {
            self.sweep(tiles);
            self.list_jobs(tiles, distance)
        })?;
        self.batch_left = generations;
        Ok(())
    }

    fn list_jobs(&mut self, tiles: &mut Tiles, distance: u32) -> Result<(), EngineError> {
        if let Kernel::Patches(kernel) = &self.kernel {
            self.patches.list(kernel, tiles, &self.changed, &mut self.jobs, MOST_WORK as usize, self.threads)?;
            self.work = self.patches.work();
            return Ok(());
        }
        for index in 0..self.changed.len() {
            let (slot, Changes { rows, columns }) = self.changed[index];
            // With a tile's worth of rows on either side.
            let mut near = u64::from(rows) << 16;
            (0..distance.div_ceil(4)).for_each(|_| near |= near << 1 | near >> 1);
            let any = (near | near >> 1 | near >> 2 | near >> 3) & 0x1111_1111_1111;
            let [north, level, south] = [0, 16, 32].map(|shift| (((any >> shift & 0xffff) * 0x1248) >> 12) as u8 & 15);
            let across =
                usize::from(columns.trailing_zeros() >= distance)..2 + usize::from(columns.leading_zeros() < distance);
            for (row, bands) in [north, level, south].into_iter().enumerate().filter(|&(_, bands)| bands != 0) {
                across.clone().try_for_each(|column| self.wake(tiles, slot, row * 3 + column, bands))?;
            }
        }
        self.jobs.clear();
        self.work = 0;
        for word in 0..self.awake_slots.len() {
            while self.awake_slots[word] != 0 {
                let slot = word as u32 * 64 + self.awake_slots[word].trailing_zeros();
                self.prepare(tiles, slot)?;
                self.awake_slots[word] &= self.awake_slots[word] - 1;
                let inside = tiles.inside[slot as usize];
                let bands = mem::take(&mut self.awake_bands[slot as usize]) & inside.bands();
                if bands != 0 {
                    let bands = bands.trailing_zeros() as u8..bands.ilog2() as u8 + 1;
                    self.work += bands.len() * self.weight;
                    self.jobs.push(Job {
                        around: tiles.slots.around(slot),
                        bands,
                        inside,
                        changes: Changes::default(),
                        lookups: 0,
                    });
                }
            }
        }
        if self.glue.is_some() {
            // Preparing one tile may have added a neighbour to another.
            self.jobs.iter_mut().for_each(|job| job.around = tiles.slots.around(job.slot()));
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, tiles: &mut Tiles, beside: u32, place: usize, bands: u8) -> Result<(), EngineError> {
        let mut slot = tiles.slots.around(beside)[place];
        if slot == EMPTY_SLOT {
            let neighbour = tiles.slots.tile(beside).map(|tile| tiles.slots.tiling.neighbour(tile, place));
            let Some(tile) = neighbour.filter(|&tile| tiles.slots.tiling.holds(tile)) else { return Ok(()) };
            slot = tiles.slot_for(tile)?;
            self.note_place(tiles, slot);
        }
        if slot as usize >= self.awake_bands.len() {
            self.awake_bands.resize(tiles.slots.end() as usize, 0);
            self.awake_slots.resize(self.awake_bands.len().div_ceil(64), 0);
        }
        self.awake_bands[slot as usize] |= bands;
        self.awake_slots[slot as usize / 64] |= 1 << (slot % 64);
        Ok(())
    }

    fn sweep(&mut self, tiles: &mut Tiles) {
        let mut is_changed = vec![false; tiles.slots.end() as usize];
        self.changed.iter().for_each(|&(slot, _)| is_changed[slot as usize] = true);
        let blank = tiles
            .slots
            .iter()
            .filter(|&(slot, _)| !is_changed[slot as usize] && tiles.is_blank(slot, self.kernel.planes()));
        blank.collect::<Vec<_>>().into_iter().for_each(|(_, tile)| tiles.slots.remove(tile));
        (self.awake_bands, self.awake_slots) = Default::default();
        self.glue.iter_mut().for_each(|glue| glue.forget_removed(&tiles.slots));
        self.sweep_at = tiles.slots.count() * 3 / 2 + 64;
    }

    /// Runs the jobs from generation `first` for at least one more, and no more than they hold for. Returns how many it
    /// did, which is none if only part of a long generation is done.
    pub fn run(&mut self, tiles: &mut Tiles, first: u64, generations: u64, threads: usize) -> u64 {
        // More parts than threads let a core that is ahead take work from one that is held up.
        let parts = if threads > 1 { self.wanted_threads().min(PARTS_A_THREAD * threads) } else { 1 };
        for generation in first..first + generations {
            let [even, odd] = &mut tiles.sides;
            let (from, to) = if tiles.now == 0 { (even, odd) } else { (odd, even) };
            let pass = Pass {
                from,
                generation,
                finds_changes: generation + 1 == first + generations,
                follows_edit: self.since_edit < 2,
            };
            match &self.kernel {
                Kernel::Bands(kernel) => share_out(kernel, pass, &mut self.jobs, to, 0, parts),
                Kernel::Patches(kernel) => {
                    let batch = self.patches.take(MOST_WORK as usize, threads.min(parts));
                    let jobs = &mut self.jobs[batch.jobs()];
                    batch.run(kernel, pass, &tiles.slots, jobs, to);
                    if !self.patches.are_done() {
                        // If an edit makes the generation start again, these changes will not be found a second time.
                        let found =
                            jobs.iter().filter(|job| job.changes.rows != 0).map(|job| (job.slot(), job.changes));
                        self.edited.extend(found.clone());
                        self.changed.extend(found);
                        return 0;
                    }
                }
            }
            self.since_edit += 1;
            tiles.now = 1 - tiles.now;
        }
        self.batch_left -= generations;
        self.changed.clear();
        for Job { around, changes, .. } in self.jobs.iter().filter(|job| job.changes.rows != 0) {
            self.changed.push((around[4], *changes));
            self.glue.iter().for_each(|glue| glue.copy(tiles, around[4], changes.rows, &mut self.changed));
        }
        self.changed.extend(mem::take(&mut self.edited).into_iter().filter(|_| generations == 1));
        generations
    }
}

/// Jobs are in the order of their slots, so each thread gets a part of `to` of its own.
fn share_out(kernel: &BandKernel, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize, parts: usize) {
    if parts == 1 || jobs.len() < parts {
        return kernel.run(pass, jobs, to, first_slot);
    }
    let (early, late) = jobs.split_at_mut(jobs.len() * (parts / 2) / parts);
    let middle = late[0].slot() as usize;
    let (low, high) = to.split_at_mut((middle - first_slot) * kernel.stored_planes());
    rayon::join(
        || share_out(kernel, pass, early, low, first_slot, parts / 2),
        || share_out(kernel, pass, late, high, middle, parts - parts / 2),
    );
}
