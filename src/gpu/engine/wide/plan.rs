//! Lays patches out in the scratch buffer, and lists the passes of one generation over them.

use std::ops::Range;

use lifescope_core::life::{Point, Rect};
use lifescope_core::tiles::{EMPTY_SLOT, Slots, TileId};

use super::super::atlas::TILE;
use crate::gpu::engine::wide_program::Program;

/// Two verdicts a cell.
const TILE_RESULT_WORDS: u32 = 2 * 8 * TILE as u32;

/// The work of one tap for 32 cells, in the throttle's generations of one tile of Life.
const TAP_WORK: f64 = 0.006;

/// The stages of a generation, in the order of `ENTRY_POINTS`.
#[derive(Clone, Copy)]
pub enum Stage {
    SumRows,
    SumLines,
    Count,
    Advance,
    ForgetChanges,
}

pub const ENTRY_POINTS: [&str; 5] = ["sum_rows", "sum_lines", "count", "advance", "forget_changes"];

#[derive(Clone, Copy)]
pub struct Pass {
    pub stage: Stage,
    /// Where its records start in the plan.
    pub records: u32,
    pub invocations: u32,
    /// The work of one invocation.
    pub work: f64,
}

/// Each record has these numbers:
///
/// | Stage | A record stands for | Numbers |
/// |---|---|---|
/// | `SumRows` | rows of one row of tiles | start and end of its stretches, first row, rows, row sums, words a row |
/// | `SumLines` | 256 lines | row sums, line sums, words a row, rows, the step's x and y, first line |
/// | `Count`, `Advance` | a tile | slot, row sums, line sums, results, words a row, columns, rows to the patch's end, parity |
type Record = [u32; 8];

#[derive(Default)]
pub struct Plan {
    pub numbers: Vec<u32>,
    pub passes: Vec<Pass>,
    pub scratch_words: u32,
}

/// Patches that share the scratch buffer.
#[derive(Default)]
struct Group {
    rows: Vec<Record>,
    lines: Vec<Record>,
    tiles: Vec<Record>,
    /// The tiles in which strips start.
    strips: Vec<Record>,
    words: u32,
    /// The most words in a row, and the most rows.
    largest: [u32; 2],
}

/// The words west of a patch that its taps can reach, and as many east of it.
fn margin_words(program: &Program) -> u32 {
    (program.reach[0] as u32 + 2).div_ceil(32)
}

/// The words in a row of a patch's sums, and its rows. A tap reads the word after its own.
fn with_margins(program: &Program, width: u32, height: u32) -> [u32; 2] {
    [width.div_ceil(32) + 2 * margin_words(program) + 1, height + 2 * program.reach[1] as u32 + 1]
}

/// The scratch words that a square patch takes.
pub fn patch_words(program: &Program, side: i64) -> u32 {
    let [words, rows] = with_margins(program, side as u32, side as u32);
    rows * words * (2 * program.value_bits + 32 * program.lines.len() as u32)
        + (side / TILE).pow(2) as u32 * TILE_RESULT_WORDS
}

impl Plan {
    /// Each patch is given by its tiles, row by row, which must all exist. A group ends once it passes `group_words`.
    pub fn new(program: &Program, slots: &Slots, patches: &[Vec<TileId>], group_words: u32) -> Self {
        let (mut plan, mut group) = (Self::default(), Group::default());
        for tiles in patches {
            let area = tiles.iter().map(|&tile| slots.tiling.area_of(tile)).reduce(|all, area| all.union(&area));
            let Some(area) = area.and_then(|area| area.intersection(&slots.tiling.topology.area())) else { continue };
            plan.add(program, slots, area, tiles, &mut group);
            if group.words > group_words {
                plan.finish(program, std::mem::take(&mut group));
            }
        }
        plan.finish(program, group);
        plan
    }

    fn add(&mut self, program: &Program, slots: &Slots, area: Rect, tiles: &[TileId], group: &mut Group) {
        let (tiling, bits, lines) = (&slots.tiling, program.value_bits, program.lines.len() as u32);
        let [words, rows] = with_margins(program, area.width() as u32, area.height() as u32);
        let corner = Point::new(area.left - 32 * i64::from(margin_words(program)), area.top - program.reach[1] - 1);
        let row_sums = group.words;
        let line_sums = row_sums + rows * bits * words * 2;
        let results = line_sums + rows * lines * words * 32;
        group.words = results + tiles.len() as u32 * TILE_RESULT_WORDS;
        group.largest = [group.largest[0].max(words), group.largest[1].max(rows)];

        let mut at = row_sums;
        for stretch in tiling.stretches(1, corner.y, rows as usize, TILE) {
            let Range { start, end } = self.list_stretches(slots, corner.x, words, stretch.tile);
            group.rows.push([start, end, stretch.first as u32, stretch.length as u32, at, words, 0, 0]);
            at += stretch.length as u32 * bits * words * 2;
        }
        for (index, [dx, dy]) in (0..).zip(program.lines.iter().map(|line| line.step())) {
            let (sums, dx) = (line_sums + index * words * 32, dx.rem_euclid(words as i32 * 32) as u32);
            let firsts = (0..if dy == 0 { rows } else { words * 32 }).step_by(256);
            group.lines.extend(firsts.map(|first| [row_sums, sums, words, rows, dx, dy as u32, first, 0]));
        }
        // Column by column, so that a strip can run on into the tile below.
        let mut tiles = tiles.to_vec();
        tiles.sort_unstable_by_key(|tile| (tile.x, tile.y));
        for (index, &tile) in (0..).zip(&tiles) {
            let cell = tiling.area_of(tile).top_left();
            let (word, row) = ((cell.x - corner.x) as u32 / 32, (cell.y - corner.y) as u32);
            let (columns, rows) = ((area.right - cell.x + 1).min(TILE) as u32, (area.bottom - cell.y + 1) as u32);
            let record = [
                slots.of(tile).unwrap_or(EMPTY_SLOT),
                row_sums + (row * bits * words + word) * 2,
                line_sums + (row * lines * words + word) * 32,
                results + index * TILE_RESULT_WORDS,
                words,
                columns,
                rows,
                tiling.is_odd(cell).into(),
            ];
            group.tiles.push(record);
            group.strips.extend(((cell.y - area.top) as u32).is_multiple_of(program.strip_rows).then_some(record));
        }
    }

    /// Where the `words` of a row come from, in one row of tiles. No stretch crosses the end of a word.
    fn list_stretches(&mut self, slots: &Slots, left: i64, words: u32, tile_row: Option<i64>) -> Range<u32> {
        let (start, mut filled) = (self.numbers.len() as u32, 0);
        for stretch in slots.tiling.stretches(0, left, 32 * words as usize, 32) {
            let slot = stretch.tile.zip(tile_row).and_then(|(x, y)| slots.of(TileId { x, y })).unwrap_or(EMPTY_SLOT);
            let (first, fitting) = (stretch.first, stretch.length.min(32 - filled));
            let parts =
                [(first, fitting), (first + fitting, stretch.length - fitting)].into_iter().filter(|part| part.1 > 0);
            self.numbers.extend(parts.map(|(first, length)| slot << 13 | (first << 5 | (length - 1)) as u32));
            filled = (filled + stretch.length) % 32;
        }
        start..self.numbers.len() as u32
    }

    fn finish(&mut self, program: &Program, Group { rows, lines, tiles, strips, words, largest }: Group) {
        self.scratch_words = self.scratch_words.max(words);
        let mut list = |records: &[Record]| {
            self.numbers.extend_from_slice(records.as_flattened());
            [(self.numbers.len() - records.as_flattened().len()) as u32, records.len() as u32]
        };
        let [rows, lines, tiles, strips] = [list(&rows), list(&lines), list(&tiles), list(&strips)];
        for (stage, [records, count], each, taps) in [
            (Stage::SumRows, rows, 256 * program.value_bits, largest[0] as usize),
            (Stage::SumLines, lines, 256, largest[1] as usize / 2),
            (Stage::Count, strips, 8 * (256 / program.strip_rows).max(1), program.strip_cost),
            (Stage::Advance, tiles, 64, 16),
        ] {
            let pass = Pass { stage, records, invocations: count * each, work: taps as f64 * TAP_WORK };
            self.passes.extend((count > 0).then_some(pass));
        }
    }
}
