//! Everything that runs on the graphics adapter: the engine ([`Grid`]), and drawing ([`Canvas`], [`Presenter`]).

pub mod adapter;
mod atlas;
mod census;
mod device;
mod draw;
mod glue;
mod grid;
mod kernel;
mod lattice;
mod passes;
mod planner;
mod readback;
#[cfg(test)]
mod shader_tests;
mod slots;
mod throttle;
mod transfer;
mod tuning;

pub use adapter::AdapterChoice;
pub use atlas::Dialect;
pub use device::Gpu;
pub use draw::{Canvas, Picture, Presenter, Subject};
pub use grid::Grid;
pub use kernel::KernelSpec;
pub use lattice::TILE_LOG2;
pub use planner::Plan;
pub use tuning::Tuning;
