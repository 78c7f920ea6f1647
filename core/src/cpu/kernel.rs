//! Chooses the kernel that steps a rule, and answers for it.

use super::job::{Job, Pass};
use super::tiles::Plane;
use super::wide_kernel::WideKernel;
use super::{circuit_kernel, tree_kernel};
use crate::engine::stages::Stages;
use crate::engine::walker::Walker;
use crate::life::Logic;

pub enum Kernel {
    /// Steps the awake bands of single tiles.
    Bands(BandKernel),
    /// Steps rectangles of many tiles, since its neighbours may be many tiles away.
    Patches(Box<WideKernel>),
}

pub enum BandKernel {
    /// It holds the stages of each phase of the rule.
    Circuits(Vec<Stages>),
    Tree(Box<Walker>),
}

impl Kernel {
    pub fn new(logic: &Logic) -> Self {
        match logic {
            Logic::Circuits(circuits) => Self::Bands(BandKernel::Circuits(Stages::of_each_phase(circuits))),
            Logic::Formulas(formulas) => Self::Bands(BandKernel::Circuits(Stages::of_formulas(formulas))),
            Logic::Tree(tree) => Self::Bands(BandKernel::Tree(Walker::of_tree(tree).into())),
            Logic::Table(matcher) => Self::Bands(BandKernel::Tree(Walker::of_table(matcher).into())),
            Logic::Wide(rule) => Self::Patches(WideKernel::new(rule).into()),
        }
    }

    #[cfg(test)]
    pub fn set_level(&mut self, level: fearless_simd::Level) {
        match self {
            Self::Bands(BandKernel::Circuits(phases)) => phases.iter_mut().for_each(|stages| stages.level = level),
            Self::Bands(BandKernel::Tree(walker)) => walker.level = level,
            Self::Patches(kernel) => kernel.level = level,
        }
    }

    /// The planes of a state.
    pub fn planes(&self) -> usize {
        match self {
            Self::Bands(BandKernel::Circuits(phases)) => phases[0].planes,
            Self::Bands(BandKernel::Tree(walker)) => walker.planes,
            Self::Patches(kernel) => kernel.planes,
        }
    }

    /// The planes of a state, and then the kernel's own.
    pub fn stored_planes(&self) -> usize {
        match self {
            Self::Bands(kernel) => kernel.stored_planes(),
            Self::Patches(kernel) => kernel.planes,
        }
    }

    /// About how many times as long as in Life a band takes, going by what these jobs last did.
    pub fn weight(&self, jobs: &[Job]) -> usize {
        match self {
            Self::Bands(BandKernel::Circuits(phases)) => phases[0].weight(),
            Self::Bands(BandKernel::Tree(_)) if jobs.is_empty() => tree_kernel::DENSE_WEIGHT,
            Self::Bands(BandKernel::Tree(_)) => {
                let lookups: usize = jobs.iter().map(|job| usize::from(job.lookups)).sum();
                let bands: usize = jobs.iter().map(|job| job.bands.len()).sum();
                2 + (lookups / bands / 2).min(tree_kernel::DENSE_WEIGHT)
            }
            Self::Patches(kernel) => kernel.work(64, 16),
        }
    }

    /// The memory that it holds besides the tiles.
    pub fn bytes(&self) -> u64 {
        if let Self::Patches(kernel) = self { kernel.bytes() } else { 0 }
    }

    /// The least that it can step in.
    pub fn least_bytes(&self) -> u64 {
        if let Self::Patches(kernel) = self { kernel.sum_bytes(64, 64) } else { 0 }
    }

    /// Fills in the planes that follow from a tile's states.
    pub fn derive(&self, tile: &mut [Plane]) {
        if let Self::Bands(BandKernel::Circuits(phases)) = self {
            circuit_kernel::derive(&phases[0], tile);
        }
    }
}

impl BandKernel {
    pub fn stored_planes(&self) -> usize {
        match self {
            Self::Circuits(phases) => phases[0].stored_planes(),
            Self::Tree(walker) => walker.planes + 1,
        }
    }

    /// `to` starts at `first_slot`, and holds the generation before that of `pass.from`.
    pub fn run(&self, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize) {
        match self {
            Self::Circuits(phases) => {
                // Most rules have one phase, and a small pattern would feel the division.
                let phase = if phases.len() == 1 { 0 } else { pass.generation % phases.len() as u64 };
                circuit_kernel::run(&phases[phase as usize], pass, jobs, to, first_slot)
            }
            Self::Tree(walker) => tree_kernel::run(walker, pass, jobs, to, first_slot),
        }
    }
}
