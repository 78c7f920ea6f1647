//! Steps the awake bands of tiles by one generation.

use std::ops::Range;

use fearless_simd::Level;

use super::tiles::{Changes, Inside, Plane};
use super::wide_kernel::WideKernel;
use super::{circuit_kernel, tree_kernel};
use crate::engine::stages::Stages;
use crate::engine::walker::Walker;
use crate::life::Logic;

/// The part of a tile that is awake.
#[derive(Clone)]
pub struct Job {
    /// The slots of the nine tiles, row by row.
    pub around: [u32; 9],
    pub bands: Range<u8>,
    pub inside: Inside,
    /// What differs from two generations before, if that was asked for.
    pub changes: Changes,
    /// The cells that were looked up in a tree.
    pub lookups: u16,
}

/// One generation.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub from: &'a [Plane],
    pub is_odd: bool,
    pub finds_changes: bool,
    /// One of the last two generations was edited, so no cell of an awake band is sure to repeat.
    pub follows_edit: bool,
}

pub enum Kernel {
    Circuits(Stages),
    Tree(Walker),
    Wide(WideKernel),
}

impl Kernel {
    pub fn new(logic: &Logic) -> Self {
        match logic {
            Logic::Circuits(circuits) => Self::Circuits(Stages::new(circuits)),
            Logic::Tree(tree) => Self::Tree(Walker::new(tree)),
            Logic::Wide(rule) => Self::Wide(WideKernel::new(rule)),
        }
    }

    pub fn level(&self) -> Level {
        let (Self::Circuits(Stages { level, .. })
        | Self::Tree(Walker { level, .. })
        | Self::Wide(WideKernel { level, .. })) = self;
        *level
    }

    #[cfg(test)]
    pub fn set_level(&mut self, wanted: Level) {
        let (Self::Circuits(Stages { level, .. })
        | Self::Tree(Walker { level, .. })
        | Self::Wide(WideKernel { level, .. })) = self;
        *level = wanted;
    }

    /// The planes of a state.
    pub fn planes(&self) -> usize {
        let (Self::Circuits(Stages { planes, .. })
        | Self::Tree(Walker { planes, .. })
        | Self::Wide(WideKernel { planes, .. })) = self;
        *planes
    }

    /// Those, and then the kernel's own.
    pub fn stored_planes(&self) -> usize {
        match self {
            Self::Circuits(stages) => stages.stored_planes(),
            Self::Tree(walker) => walker.planes + 1,
            Self::Wide(kernel) => kernel.planes,
        }
    }

    /// About how many times as long as in Life a band takes, going by what these jobs last did.
    pub fn weight(&self, jobs: &[Job]) -> usize {
        match self {
            Self::Circuits(stages) => stages.weight(),
            Self::Wide(kernel) => kernel.work(64, 16),
            Self::Tree(_) if jobs.is_empty() => tree_kernel::DENSE_WEIGHT,
            Self::Tree(_) => {
                let lookups: usize = jobs.iter().map(|job| usize::from(job.lookups)).sum();
                let bands: usize = jobs.iter().map(|job| job.bands.len()).sum();
                2 + (lookups / bands / 2).min(tree_kernel::DENSE_WEIGHT)
            }
        }
    }

    /// Fills in the planes that follow from a tile's states.
    pub fn derive(&self, tile: &mut [Plane]) {
        if let Self::Circuits(stages) = self {
            circuit_kernel::derive(stages, tile);
        }
    }

    /// `to` starts at `first_slot`, and holds the generation before that of `pass.from`.
    pub fn run(&self, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize) {
        match self {
            Self::Circuits(stages) => circuit_kernel::run(stages, pass, jobs, to, first_slot),
            Self::Tree(walker) => tree_kernel::run(walker, pass, jobs, to, first_slot),
            Self::Wide(_) => unreachable!("a wide rule is stepped in patches"),
        }
    }
}
