//! Runs `shaders/present_wall.wgsl`, which draws a wall of rules.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lifescope_core::engine::wall_card::TILE_SIDE;
use lifescope_core::life::{EngineError, Rule};
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::device::{Gpu, Image};
use crate::gpu::wall_cells::WallCells;
use crate::theme::Theme;

pub const WALL_SHADER: &str = include_str!("../../../shaders/present_wall.wgsl");
const MOST_SLOTS: usize = 256;

/// `Wall` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WallUniform {
    pub size: [f32; 2],
    pub pitch: [f32; 2],
    pub shown: [f32; 2],
    pub pixels_a_cell: f32,
    pub columns: u32,
    pub slots: [[u32; 4]; MOST_SLOTS],
}

/// Where the tiles go. Lengths are in pixels.
pub struct WallLayout {
    pub columns: usize,
    /// From one slot to the next, and the part of that which shows a tile.
    pub pitch: [f32; 2],
    pub shown: [f32; 2],
    /// The tile in each slot, row by row.
    pub slots: Vec<Option<usize>>,
}

/// A wall's cells as they are at any moment, with their colours.
#[derive(Clone)]
pub struct WallPicture {
    cells: Arc<WallCells>,
    palette: Image,
}

impl WallPicture {
    pub fn new<'a>(
        cells: Arc<WallCells>,
        rules: impl Iterator<Item = &'a Rule>,
        theme: &Theme,
    ) -> Result<Self, EngineError> {
        let colours =
            rules.flat_map(|rule| theme.state_colours(rule)).map(|[red, green, blue]| [red, green, blue, 255]);
        let (gpu, size) = (&cells.gpu, [256, cells.planes.len() as u32]);
        let palette = gpu.allocate(|| gpu.texture(size, TextureFormat::Rgba8Unorm, TextureUsages::empty()))?;
        gpu.write_texels(&palette, [0, 0], size, &Vec::from_iter(colours));
        Ok(Self { cells, palette })
    }

    pub(super) fn is_on(&self, gpu: &Arc<Gpu>) -> bool {
        Arc::ptr_eq(&self.cells.gpu, gpu)
    }

    /// Fills the pass's viewport, which has this `size`. Each tile spans the longer side of its slot.
    pub(super) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        size: [f32; 2],
        layout: &WallLayout,
    ) {
        let WallLayout { columns, pitch, shown, .. } = *layout;
        let pixels_a_cell = shown[0].max(shown[1]) / TILE_SIDE as f32;
        let mut uniform =
            WallUniform { size, pitch, shown, pixels_a_cell, columns: columns as u32, ..Zeroable::zeroed() };
        let filled =
            |(slot, tile): (u32, &Option<usize>)| Some([slot, (*tile)? as u32, *self.cells.planes.get((*tile)?)?, 0]);
        let filled = Vec::from_iter((0..).zip(&layout.slots).filter_map(filled).take(MOST_SLOTS));
        uniform.slots[..filled.len()].copy_from_slice(&filled);

        let gpu = &self.cells.gpu;
        let uniform = gpu.buffer_of(&[uniform], wgpu::BufferUsages::UNIFORM);
        let resources = [uniform.as_entire_binding(), self.cells.present().binding(), self.palette.binding()];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources)), &[]);
        pass.draw(0..6 * filled.len() as u32, 0..1);
    }
}
