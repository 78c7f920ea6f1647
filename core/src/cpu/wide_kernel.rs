//! Steps a patch under a wide rule. It goes down the rows once, and keeps the running sums of the last few in
//! windows, which are moved up when they are full.

use fearless_simd::{Level, Simd, dispatch};
use parking_lot::Mutex;

use super::job::{Job, Pass};
use super::tiles::{BANDS, Plane};
use super::wide_sums::{Sum, running_sums};
use crate::engine::sums::{self, Line, Tap, Test};
use crate::life::{Point, Rect, WideRule};
use crate::tiles::{EMPTY_SLOT, Slots, Stretch, TileId};

/// Rows are summed and judged a band at a time, which spares each its own bookkeeping.
const BATCH_ROWS: usize = 16;

pub struct WideKernel {
    pub level: Level,
    pub planes: usize,
    pub reach: [i64; 2],
    last_state: u8,
    /// What each state counts for, unless only state 1 does.
    values: Option<Vec<u8>>,
    lines: Vec<Line>,
    /// In fours, each with its window: the place of its line, or after those the row sums'.
    taps: Vec<Vec<[(usize, Tap); 4]>>,
    keeps_rows: bool,
    /// Every count fits in 16 bits.
    is_short: bool,
    tests: [[Judge; 2]; 2],
    /// One for each thread that has stepped at once, except those that are in use.
    scratches: Mutex<Vec<Scratch>>,
}

struct Judge {
    test: Test,
    table: Option<(u32, Vec<u32>)>,
}

/// A tile of a patch, on the side that is written.
pub type Target<'a> = (&'a mut Job, &'a mut [Plane]);

#[derive(Default)]
struct Scratch {
    /// A window for each line, and then that of the row sums.
    windows: Vec<u32>,
    columns: Vec<Stretch>,
    /// The first plane of each column's tile.
    sources: Vec<usize>,
}

/// How the windows of one patch are laid out.
struct Windows {
    /// The sums in a row, the rows in a window, and the sums in a window.
    stride: usize,
    capacity: usize,
    size: usize,
    /// What they all take.
    words: usize,
}

/// The running sums, as seen from the first cell of a batch.
#[derive(Clone, Copy)]
struct View<'a, T> {
    windows: &'a [T],
    window_size: usize,
    stride: usize,
    at: usize,
    rows: usize,
}

/// For each row of a batch: the cells that would be born, and those that would survive.
type Verdicts = [[u64; BATCH_ROWS]; 2];

impl WideKernel {
    pub fn new(rule: &WideRule) -> Self {
        let taps = sums::taps(rule, &[Line::Down, Line::DownRight, Line::DownLeft, Line::Across], 3, 3);
        let lines = sums::lines_of(&taps);
        let window = |&tap: &Tap| (lines.iter().position(|&line| Some(line) == tap.line).unwrap_or(lines.len()), tap);
        let four =
            |taps: &[Tap]| std::array::from_fn(|at| window(taps.get(at).unwrap_or(&Tap { weight: 0, ..taps[0] })));
        let judge =
            |test: Test| Judge { table: (test.spans.len() >= 4 * Test::MANY_SPANS).then(|| test.table()), test };
        Self {
            level: Level::new(),
            planes: rule.planes(),
            reach: rule.stencil.reach().map(i64::from),
            last_state: (rule.states - 1) as u8,
            values: rule.stencil.weighs_states().then(|| (0..=255).map(|state| rule.stencil.value(state)).collect()),
            is_short: rule.stencil.letter() != 'W' && rule.stencil.total() < u16::MAX.into(),
            keeps_rows: taps.iter().flatten().any(|tap| tap.line.is_none()),
            taps: taps.iter().map(|taps| taps.chunks(4).map(four).collect()).collect(),
            lines,
            tests: Test::all(rule).map(|tests| tests.map(judge)),
            scratches: Mutex::default(),
        }
    }

    /// The work of a patch of this size, in bands of Life.
    pub fn work(&self, width: u64, height: u64) -> usize {
        let summed = (width + 2 * self.reach[0] as u64) * (height + 2 * self.reach[1] as u64);
        let taps: usize = self.taps.iter().map(|fours| 4 * fours.len()).sum();
        (summed as usize * (2 + self.lines.len()) + (width * height) as usize * (4 + taps)) / 400
    }

    fn windows(&self, width: usize, height: usize) -> Windows {
        let [across, down] = self.reach.map(|reach| reach as usize);
        // Sums are read and written 32 at a time, which may pass a row's end.
        let stride = (width + 2 * (across + 2)).next_multiple_of(32) + 32;
        let capacity = 2 * down + 2 + height.min((2 * down).max(64));
        let size = (capacity + 1) * stride;
        let sums = self.lines.len() * size + if self.keeps_rows { size } else { BATCH_ROWS * stride };
        Windows { stride, capacity, size, words: if self.is_short { sums.div_ceil(2) } else { sums } }
    }

    /// What one thread's sums take for a patch of this size.
    pub fn sum_bytes(&self, width: u64, height: u64) -> u64 {
        4 * self.windows(width as usize, height as usize).words as u64
    }

    /// What all threads' sums take now.
    pub fn bytes(&self) -> u64 {
        self.scratches.lock().iter().map(|scratch| 4 * scratch.windows.capacity() as u64).sum()
    }

    pub fn free_sums(&self) {
        self.scratches.lock().clear();
    }

    /// `targets` are the tiles that `patch` touches, row by row.
    pub fn run(&self, pass: Pass, slots: &Slots, patch: Rect, targets: &mut [Target]) {
        let mut own = self.scratches.lock().pop().unwrap_or_default();
        let scratch = &mut own;
        match self.is_short {
            true => dispatch!(self.level, simd => self.step::<_, u16>(simd, pass, slots, patch, targets, scratch)),
            false => dispatch!(self.level, simd => self.step::<_, u32>(simd, pass, slots, patch, targets, scratch)),
        }
        self.scratches.lock().push(own);
    }

    #[inline(always)]
    fn step<S: Simd, T: Sum>(
        &self,
        simd: S,
        pass: Pass,
        slots: &Slots,
        patch: Rect,
        targets: &mut [Target],
        scratch: &mut Scratch,
    ) {
        let (tiling, [across, down]) = (&slots.tiling, self.reach.map(|reach| reach as usize));
        let (x, y) = ((patch.left - tiling.anchor.x) as usize % 64, (patch.top - tiling.anchor.y) as usize % 64);
        let (width, height, margin) = (patch.width() as usize, patch.height() as usize, across + 2);
        let Windows { stride, capacity, size: window_size, words } = self.windows(width, height);
        let (kept, lines) = (2 * down + 2, self.lines.len());
        let Scratch { windows, columns, sources } = scratch;
        // Only differences of sums are used, so what the windows hold at first does not matter.
        if windows.len() < words {
            *windows = vec![0; words];
        }
        let windows: &mut [T] = bytemuck::cast_slice_mut(windows);
        columns.clear();
        columns.extend(tiling.stretches(0, patch.left - margin as i64, width + 2 * margin, 64));

        let (mut filled, mut summed, mut judged, mut source_tile) = (2, 0, 0, None);
        for stretch in tiling.stretches(1, patch.top - down as i64, height + 2 * down, BATCH_ROWS as i64) {
            if source_tile.replace(stretch.tile) != Some(stretch.tile) {
                let slot =
                    |column: &Stretch| column.tile.zip(stretch.tile).and_then(|(x, y)| slots.of(TileId { x, y }));
                sources.clear();
                sources.extend(columns.iter().map(|column| slot(column).unwrap_or(EMPTY_SLOT) as usize * self.planes));
            }
            if filled + stretch.length > capacity {
                for window in windows.chunks_mut(window_size).take(lines + usize::from(self.keeps_rows)) {
                    window.copy_within((filled - kept) * stride..filled * stride, 0);
                }
                filled = kept;
            }
            let (line_sums, row_sums) = windows.split_at_mut(lines * window_size);
            let row_sums =
                &mut row_sums[if self.keeps_rows { filled * stride } else { 0 }..][..stretch.length * stride];
            self.sum_rows(simd, pass.from, columns, sources, stretch, row_sums);
            for (window, &line) in line_sums.chunks_mut(window_size).zip(&self.lines) {
                sum_along(simd, line, row_sums, &mut window[(filled - 2) * stride..], stride);
            }
            (filled, summed) = (filled + stretch.length, summed + stretch.length);

            let tiles_across = (x + width).div_ceil(64);
            while judged + 2 * down < summed {
                let (row, centre) = (y + judged, filled + judged + down - summed);
                let rows = (summed - 2 * down - judged).min(64 - row % 64);
                for (index, (job, planes)) in targets[row / 64 * tiles_across..][..tiles_across].iter_mut().enumerate()
                {
                    let columns = x.max(64 * index)..(x + width).min(64 * index + 64);
                    let view =
                        View { windows, window_size, stride, at: centre * stride + margin + columns.start - x, rows };
                    let first = Point::new(patch.left + (columns.start - x) as i64, patch.top + judged as i64);
                    let [born, survives] = self.judge_tile(simd, pass, view, columns.len(), tiling.is_odd(first));
                    let (shift, wanted) = (columns.start % 64, u64::MAX >> (64 - columns.len()));
                    for at in 0..rows.min(BATCH_ROWS) {
                        let verdicts = [born[at] << shift, survives[at] << shift];
                        match planes {
                            [plane] => self.write(
                                pass,
                                job,
                                std::slice::from_mut(plane),
                                (row + at) % 64,
                                verdicts,
                                wanted << shift,
                            ),
                            _ => self.write(pass, job, planes, (row + at) % 64, verdicts, wanted << shift),
                        }
                    }
                }
                judged += rows;
            }
        }
    }

    #[inline(always)]
    fn sum_rows<S: Simd, T: Sum>(
        &self,
        simd: S,
        from: &[Plane],
        columns: &[Stretch],
        sources: &[usize],
        rows: Stretch,
        sums: &mut [T],
    ) {
        let (mut at, mut totals, stride) = (0, [0; BATCH_ROWS], sums.len() / rows.length);
        for (column, &source) in columns.iter().zip(sources) {
            let (planes, totals) = (&from[source..][..self.planes], &mut totals[..rows.length]);
            if let Some(values) = &self.values {
                for ((row, total), sums) in (rows.first..).zip(totals).zip(sums.chunks_exact_mut(stride)) {
                    for (bit, sum) in (column.first..).zip(&mut sums[at..][..column.length]) {
                        let state = planes.iter().rev().fold(0, |state, plane| state << 1 | plane.row(row) >> bit & 1);
                        *total += u32::from(values[state as usize]);
                        *sum = T::wrapped(*total);
                    }
                }
            } else {
                let mut cells = planes[0].0[rows.first / BATCH_ROWS % BANDS];
                for plane in &planes[1..] {
                    for (cells, higher) in
                        cells.as_flattened_mut().iter_mut().zip(plane.0[rows.first / BATCH_ROWS % BANDS].as_flattened())
                    {
                        *cells &= !higher;
                    }
                }
                // A stretch may write past its end, where the next one starts.
                for half in (0..column.length).step_by(32) {
                    let mask = u32::MAX >> (32 - (column.length - half).min(32));
                    for ((row, total), sums) in (rows.first..).zip(&mut *totals).zip(sums.chunks_exact_mut(stride)) {
                        let cells = (cells[row % 4][row / 4 % 4] >> (column.first + half)) as u32 & mask;
                        sums[at + half..][..32]
                            .copy_from_slice(&T::stored(T::widened(running_sums(simd, cells, *total))));
                        *total += cells.count_ones();
                    }
                }
            }
            at += column.length;
        }
    }

    /// For up to 64 columns. `is_odd` is said of the first cell.
    #[inline(always)]
    fn judge_tile<S: Simd, T: Sum>(
        &self,
        simd: S,
        pass: Pass,
        view: View<T>,
        columns: usize,
        is_odd: bool,
    ) -> Verdicts {
        let mut verdicts = [[0; BATCH_ROWS]; 2];
        for (parity, taps) in self.taps.iter().enumerate() {
            for half in (0..columns).step_by(32) {
                let sums = View { at: view.at + half, ..view }.sums(simd, taps);
                for (judge, verdicts) in self.tests[usize::from(pass.generation % 2 == 1)].iter().zip(&mut verdicts) {
                    let mut own = match self.taps.len() {
                        1 => [u32::MAX; 2],
                        _ if is_odd == (parity == 1) => [0x5555_5555, 0xaaaa_aaaa],
                        _ => [0xaaaa_aaaa, 0x5555_5555],
                    };
                    for (verdict, passed) in verdicts.iter_mut().zip(judge.passed::<S, T>(&sums[..view.rows])) {
                        *verdict |= u64::from(passed & own[0]) << half;
                        own.reverse();
                    }
                }
            }
        }
        verdicts
    }

    /// Writes the `wanted` cells of a row, and notes which differ from two generations before.
    #[inline(always)]
    fn write(&self, pass: Pass, job: &mut Job, to: &mut [Plane], row: usize, [born, survives]: [u64; 2], wanted: u64) {
        let from = &pass.from[job.slot() as usize * to.len()..][..to.len()];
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

/// `window` starts two rows above the new ones.
#[inline(always)]
fn sum_along<S: Simd, T: Sum>(simd: S, line: Line, row_sums: &[T], window: &mut [T], stride: usize) {
    if line == Line::Across {
        let mut total = T::wrapped(0);
        for (new, sum) in window[2 * stride..].iter_mut().zip(row_sums) {
            total = total.wrapping_add(sum);
            *new = total;
        }
        return;
    }
    let above = stride.wrapping_add_signed(-line.step()[0] as isize);
    for (at, sums) in (0..).step_by(32).zip(row_sums.as_chunks().0) {
        let span = &mut window[at + above..at + 2 * stride + 32];
        let Some(old) = span.first_chunk() else { return };
        let new = T::stored::<S>(T::plus(T::loaded(simd, old), T::loaded(simd, sums), 1));
        span.last_chunk_mut().into_iter().for_each(|last| *last = new);
    }
}

impl<T: Sum> View<'_, T> {
    /// The sums of 32 cells in each row.
    #[inline(always)]
    fn sums<S: Simd>(self, simd: S, taps: &[[(usize, Tap); 4]]) -> [T::Vector<S>; BATCH_ROWS] {
        let mut sums = [T::loaded(simd, &[T::wrapped(0); 32]); BATCH_ROWS];
        for four in taps {
            let terms = |&(window, Tap { dx, dy, .. }): &(usize, Tap)| {
                let first = (window * self.window_size + self.at)
                    .wrapping_add_signed(dy as isize * self.stride as isize + dx as isize);
                &self.windows[first..][..(self.rows - 1) * self.stride + 32]
            };
            let terms = [terms(&four[0]), terms(&four[1]), terms(&four[2]), terms(&four[3])];
            for (row, sum) in sums[..self.rows].iter_mut().enumerate() {
                for (terms, (_, tap)) in terms.iter().zip(four) {
                    let Some(terms) = terms[row * self.stride..].first_chunk() else { continue };
                    *sum = T::plus(*sum, T::loaded(simd, terms), tap.weight as u32);
                }
            }
        }
        sums
    }
}

impl Judge {
    #[inline(always)]
    fn passed<S: Simd, T: Sum>(&self, sums: &[T::Vector<S>]) -> [u32; BATCH_ROWS] {
        let mut rows = [if self.test.is_inverted { u32::MAX } else { 0 }; BATCH_ROWS];
        if let Some((first, words)) = &self.table {
            for (passed, &sums) in rows.iter_mut().zip(sums) {
                for (cell, sum) in T::stored::<S>(sums).into_iter().enumerate() {
                    let bit = (sum.wrapping_sub(&T::wrapped(*first)).into() as usize).min(32 * words.len() - 1);
                    *passed ^= (words[bit / 32] >> (bit % 32) & 1) << cell;
                }
            }
        } else {
            for &span in &self.test.spans {
                for (passed, &sums) in rows.iter_mut().zip(sums) {
                    *passed ^= T::within::<S>(sums, span);
                }
            }
        }
        rows
    }
}
