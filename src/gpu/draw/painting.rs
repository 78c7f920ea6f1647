//! `shaders/paint.wgsl`, and what it is told about a picture.

use bytemuck::{Pod, Zeroable};

use crate::gpu::device::Dialect;
use crate::gpu::raster::RasterSource;
use crate::theme::ColourMode;

const SHADER: &str =
    concat!(include_str!("../../../shaders/paint.wgsl"), include_str!("../../../shaders/occupied.wgsl"));

/// `Painting` in paint.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Painting {
    pub first_square: [i32; 2],
    pub grid_end: [i32; 2],
    pub past_offset: [f32; 2],
    pub past_size: [f32; 2],
    pub past_scale: f32,
    pub level: u32,
    pub side: f32,
    pub gamma: f32,
    pub cooling: f32,
    pub fading: f32,
    pub inverted: u32,
    pub multi_state: u32,
    pub odd: [u32; 2],
    pub size: [f32; 2],
    pub populations: [f32; 3],
    pub unseen_heat: f32,
    pub shades: [f32; 2],
    pub trust: f32,
    pub company: f32,
}

pub(super) fn shader(dialect: Dialect, source: RasterSource, planes: u32, mode: ColourMode, is_tinted: bool) -> String {
    format!(
        "const SOURCE = {};\nconst MODE = {};\nconst TINTED = {is_tinted};\n{}{SHADER}",
        source as u32,
        mode as u32,
        dialect.prelude(planes)
    )
}
