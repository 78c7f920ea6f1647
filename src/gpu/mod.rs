//! Everything that runs on the graphics adapter. `engine` and `draw` both use `device`, and not each other.

mod device;
mod draw;
mod engine;
mod opening;
#[cfg(test)]
mod shader_tests;

pub use device::{AdapterChoice, Class, Dialect, Gpu, Shape, Tuning, adapter};
pub use draw::{Canvas, Picture, Presenter, Subject};
pub use engine::{GpuEngine, KernelSpec, Plan, tune_afresh, tune_once};
