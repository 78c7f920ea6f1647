//! Everything that runs on the graphics adapter. `engine` and `draw` both use `device`, and not each other.

mod device;
mod draw;
mod engine;
mod opening;
mod plug_in;
mod raster;
#[cfg(test)]
mod shader_tests;
#[cfg(test)]
mod tests;
mod wall_cells;

pub use device::{AdapterChoice, Class, Dialect, Gpu, Pretence, Shape, Tally, Tuning, adapter};
pub use draw::{Canvas, Key, LINES_FADE, Manner, Picture, Presenter, WallLayout, WallPicture, level_for};
pub use engine::{GpuEngine, KernelSpec, Plan, WallKernel, soup_wgsl, tune_afresh, tune_once, wall_wgsl};
