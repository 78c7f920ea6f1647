//! Runs one soup under many rules side by side, and says what becomes of it under each.

mod fate;
mod ships;
#[cfg(test)]
mod tests;
mod trial;

use std::time::Duration;

use self::fate::Watcher;
pub use self::fate::{Fate, Findings};
pub use self::ships::Ship;
pub use self::trial::{DEFAULT_SEED, Trial};
use crate::cpu::CpuEngine;
use crate::engine::wall_card::{TILE_SIDE, TileOrder, TilePlane, WallCard};
use crate::engine::{DEFAULT_CPU_MEMORY, Engine};
use crate::life::{Cells, EngineError, Pattern, Point, Rect, RuleData, Start};

/// A survey with no window gives its verdicts at this generation.
pub const LAST_GENERATION: u64 = 4096;

/// Tiles are looked at only at multiples of this, so the verdicts do not depend on how a run is cut up.
const BETWEEN_LOOKS: u64 = 32;

pub struct Survey {
    tiles: Vec<Tile>,
    card: Option<Box<dyn WallCard>>,
    generation: u64,
}

struct Tile {
    trial: Trial,
    data: Option<RuleData>,
    /// It steps the tile unless a card does.
    engine: Option<CpuEngine>,
    watcher: Watcher,
}

impl Survey {
    /// `open_card` may make a card for these tiles. The processor runs whatever that does not.
    pub fn new(
        trials: Vec<Trial>,
        seed: u64,
        open_card: impl FnOnce(&[TileOrder]) -> Result<Option<Box<dyn WallCard>>, EngineError>,
    ) -> Result<Self, EngineError> {
        let tile = |trial: Trial| Tile {
            data: trial.rule.automaton().data(),
            trial,
            engine: None,
            watcher: Watcher::default(),
        };
        let mut tiles = Vec::from_iter(trials.into_iter().map(tile));
        let orders = tiles.iter().map(|tile| TileOrder { data: tile.data.as_ref(), states: tile.trial.rule.states() });
        let mut card = open_card(&Vec::from_iter(orders))?;
        for (place, tile) in tiles.iter_mut().enumerate() {
            let rule = tile.trial.rule.clone();
            let cells = Start::Soup { soup: tile.trial.soup(seed), rule: rule.clone() }.cells()?;
            if let Some(card) = &mut card {
                card.write(place, &planes_of(&cells, rule.automaton().planes()));
            }
            if card.is_none() || tile.data.is_none() {
                let engine = tile.engine.insert(CpuEngine::new(&rule, DEFAULT_CPU_MEMORY)?);
                engine.restore(&Start::Pattern(Pattern { cells, rule, ..Pattern::default() }))?;
            }
        }
        Ok(Self { tiles, card, generation: 0 })
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// In the order of the trials.
    pub fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.tiles.iter().map(|tile| &tile.watcher.findings)
    }

    /// Afterwards a card holds the cells of every tile, whatever has stepped them.
    pub fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        let goal = self.generation + generations;
        while self.generation < goal {
            let stop = (self.generation + 1).next_multiple_of(BETWEEN_LOOKS).min(goal);
            self.step_to(stop)?;
            if stop.is_multiple_of(BETWEEN_LOOKS) {
                let all = self.cells()?;
                for (Tile { trial, data, watcher, .. }, cells) in self.tiles.iter_mut().zip(all) {
                    watcher.look(&cells, stop, &trial.rule, data.as_ref());
                }
            }
        }
        Ok(())
    }

    fn step_to(&mut self, generation: u64) -> Result<(), EngineError> {
        self.card.iter_mut().try_for_each(|card| card.step(generation - self.generation))?;
        self.generation = generation;
        for (place, tile) in self.tiles.iter_mut().enumerate() {
            let Some(engine) = &mut tile.engine else { continue };
            while engine.generation() < generation {
                engine.work(generation - engine.generation(), Duration::MAX)?;
            }
            if let Some(card) = &mut self.card {
                card.write(place, &tile.engine_cells()?);
            }
        }
        Ok(())
    }

    /// The planes of each tile.
    pub fn cells(&mut self) -> Result<Vec<Vec<TilePlane>>, EngineError> {
        match &mut self.card {
            Some(card) => card.read(),
            None => self.tiles.iter_mut().map(Tile::engine_cells).collect(),
        }
    }
}

impl Tile {
    fn engine_cells(&mut self) -> Result<Vec<TilePlane>, EngineError> {
        let cells = self.engine.as_mut().map(|engine| engine.cells(Rect::EVERYWHERE)).transpose()?;
        Ok(planes_of(&cells.unwrap_or_default(), self.trial.rule.automaton().planes()))
    }
}

/// The cells of a tile's torus, from its top left corner.
pub fn planes_of(cells: &Cells, planes: usize) -> Vec<TilePlane> {
    let (mut tile, mut blocks) = (vec![[0; TILE_SIDE]; planes], vec![[0; 64]; planes]);
    for (left, top) in [(0, 0), (64, 0), (0, 64), (64, 64)] {
        cells.read_block(Point::new(left - 64, top - 64), &mut blocks);
        for (plane, block) in tile.iter_mut().zip(&blocks) {
            plane[top as usize..].iter_mut().zip(block).for_each(|(row, &bits)| *row |= u128::from(bits) << left);
        }
    }
    tile
}
