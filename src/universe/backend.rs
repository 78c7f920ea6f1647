//! The two engines, behind the calls that they have in common.

use std::time::Duration;

use num_bigint::BigUint;

use super::Engine;
use crate::gpu::Grid;
use crate::hashlife::HashLife;
use crate::life::{Cells, Edit, EngineError, Rect};

pub enum Backend {
    Gpu(Box<Grid>),
    HashLife(Box<HashLife>),
}

/// The figures of one generation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub generation: u64,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    /// Seen to repeat itself.
    pub settled: bool,
}

impl Backend {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Gpu(_) => Engine::Gpu,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    pub fn generation(&self) -> u64 {
        match self {
            Self::Gpu(grid) => grid.generation(),
            Self::HashLife(tree) => tree.generation(),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Gpu(grid) => grid.bytes(),
            Self::HashLife(tree) => tree.bytes(),
        }
    }

    pub fn set_budget(&mut self, bytes: u64) {
        match self {
            Self::Gpu(grid) => grid.set_budget(bytes),
            Self::HashLife(tree) => tree.set_budget(bytes),
        }
    }

    pub fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        match self {
            Self::Gpu(grid) => grid.work(generations, slice),
            Self::HashLife(tree) => tree.work(generations, slice),
        }
    }

    pub fn summary(&mut self) -> Result<Summary, EngineError> {
        let (population, bounds, settled) = match self {
            Self::Gpu(grid) => {
                let census = grid.census()?;
                (census.population.into(), census.bounds, grid.repeats())
            }
            Self::HashLife(tree) => (tree.population(), tree.bounds(), false),
        };
        Ok(Summary { generation: self.generation(), population, bounds, settled })
    }

    pub fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        match self {
            Self::Gpu(grid) => grid.cells(within),
            Self::HashLife(tree) => Ok(tree.cells(within)),
        }
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        match self {
            Self::Gpu(grid) => grid.edit(edit),
            Self::HashLife(tree) => tree.edit(edit),
        }
    }
}
