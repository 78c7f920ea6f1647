//! The list of engines, and which is likeliest to suit a pattern.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::options::Options;
use crate::cpu::CpuEngine;
use crate::engine::{Engine, EngineKind};
use crate::hashlife::HashLife;
use crate::life::{BLOCK_LEVEL, Block, Cells, EngineError, Optimisation, Point, Rule, Start, planes_for};

pub const ALL: [EngineKind; 3] = [EngineKind::HashLife, EngineKind::Cpu, EngineKind::Gpu];

/// Fewer cells than this cost little on any engine.
const MANY_CELLS: f64 = 1e5;
/// A card takes this many cells from the start if it is open, and `CELLS_WORTH_OPENING` if not.
const CELLS_FOR_A_CARD: f64 = 1e6;
const CELLS_WORTH_OPENING: f64 = 3e7;
const SAMPLED_BLOCKS: usize = 32;

pub fn supports(kind: EngineKind, rule: &Rule) -> Result<(), EngineError> {
    match kind {
        EngineKind::HashLife => HashLife::supports(rule),
        EngineKind::Cpu | EngineKind::Gpu | EngineKind::Auto => rule.logic(Optimisation::Quick).map(drop),
    }
}

/// Makes an engine that has no cells yet.
pub fn build(kind: EngineKind, rule: &Rule, options: &mut Options) -> Result<Box<dyn Engine>, EngineError> {
    Ok(match kind {
        EngineKind::HashLife => Box::new(HashLife::new(rule, options.budget(kind))?),
        EngineKind::Cpu | EngineKind::Auto => Box::new(CpuEngine::new(rule, options.budget(kind))?),
        EngineKind::Gpu => options.open_gpu()?.new_engine(rule, options.budget(kind))?,
    })
}

/// The engines that may run `start`, the likeliest first. It opens the GPU if that may be the one.
pub fn ranked(start: &Start, options: &mut Options) -> Vec<EngineKind> {
    if options.engine != EngineKind::Auto {
        return vec![options.engine];
    }
    let (mut kinds, chaos) = (ALL.to_vec(), chaotic_cells(start));
    if chaos >= MANY_CELLS {
        kinds.rotate_left(1);
    }
    let cells_for_the_gpu = if options.gpu.is_some() { CELLS_FOR_A_CARD } else { CELLS_WORTH_OPENING };
    if chaos >= cells_for_the_gpu && options.open_gpu().is_ok_and(|gpu| !gpu.is_software()) {
        kinds.swap(0, 1);
    }
    kinds.retain(|&kind| supports(kind, start.rule()).is_ok());
    kinds
}

/// The population, if the cells are close together and neither shared nor repetitive; or else 0.
fn chaotic_cells(start: &Start) -> f64 {
    let (population, room) = match start {
        Start::Soup { soup, .. } => {
            let area = soup.area.width() as f64 * soup.area.height() as f64;
            (area * soup.density, area)
        }
        Start::Pattern(pattern) => {
            let distinct = pattern.cells.bytes() as usize / size_of::<Block>();
            let Some(blocks) = pattern.cells.occupied_squares(pattern.cells.anchor(), BLOCK_LEVEL, 2 * distinct) else {
                return 0.0;
            };
            if start.rule().topology().is_unbounded() && is_repetitive(&pattern.cells, &blocks) {
                return 0.0;
            }
            (pattern.population().to_f64().unwrap_or(f64::MAX), (blocks.len() << (2 * BLOCK_LEVEL)) as f64)
        }
    };
    // On a bounded grid there is no HashLife to make light of ash.
    let least = if start.rule().topology().is_unbounded() { 0.06 } else { 0.0 };
    if population / room >= least { population } else { 0.0 }
}

/// Whether most of the 8×8 squares in a sample of the blocks are like others. In chaos hardly two are.
fn is_repetitive(cells: &Cells, blocks: &[Point]) -> bool {
    let (mut planes, mut squares) = (vec![[0; 64]; planes_for(cells.max_state())], Vec::new());
    for block in blocks.iter().step_by(blocks.len() / SAMPLED_BLOCKS + 1) {
        cells.read_block(Point::new(cells.anchor().x + block.x * 64, cells.anchor().y + block.y * 64), &mut planes);
        for (top, left) in (0..64).map(|square| (square / 8 * 8, square % 8 * 8)) {
            let rows = planes.iter().flat_map(|plane| &plane[top..top + 8]);
            squares.push(rows.map(|row| (row >> left) as u8).collect::<Vec<_>>());
        }
    }
    squares.retain(|square| square.iter().any(|&row| row != 0));
    2 * squares.iter().collect::<FxHashSet<_>>().len() < squares.len()
}
