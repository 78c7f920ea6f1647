//! Drawing, in two render passes: a [`Canvas`] paints the cells in view into a [`Picture`], and a [`Presenter`] draws
//! that to a window or any other target.
//!
//! A picture costs what its pixels cost, whatever the size of the universe, and can be shown under a newer camera
//! while the next is being painted.

mod canvas;
mod exposure;
mod key;
mod memory;
mod meter;
mod painting;
mod palette;
mod picture;
mod presenter;
mod wall;

pub use canvas::{Canvas, Manner, level_for};
pub use key::Key;
pub use picture::Picture;
pub use presenter::{LINES_FADE, Presenter};
pub use wall::{WallLayout, WallPicture};

use super::device::Gpu;

impl Gpu {
    /// A pipeline that runs one fragment shader over the whole viewport.
    fn cover_pipeline(
        &self,
        source: String,
        entry_point: &str,
        formats: &[wgpu::TextureFormat],
    ) -> wgpu::RenderPipeline {
        self.render_pipeline(source + include_str!("../../../shaders/cover.wgsl"), entry_point, formats)
    }

    /// The source has one vertex shader, and `entry_point` names the fragment shader.
    fn render_pipeline(
        &self,
        source: String,
        entry_point: &str,
        formats: &[wgpu::TextureFormat],
    ) -> wgpu::RenderPipeline {
        let module = &self.module(source);
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn unit_colour(colour: crate::theme::Colour, alpha: f32) -> [f32; 4] {
    let [red, green, blue] = colour.0.map(|channel| f32::from(channel) / 255.0);
    [red, green, blue, alpha]
}

fn cleared(view: &wgpu::TextureView, colour: crate::theme::Colour) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    // In a picture, alpha is the cell's state.
    let [r, g, b, a] = unit_colour(colour, 0.0).map(f64::from);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

#[cfg(test)]
pub mod layouts {
    pub use super::painting::Painting;
    pub use super::presenter::{Presentation, shader as present_shader};
    pub use super::wall::{WALL_SHADER, WallUniform};
    use crate::gpu::raster::RasterSource;
    use crate::theme::ColourMode;

    pub fn paint_shaders() -> impl Iterator<Item = String> {
        [RasterSource::Cells, RasterSource::Counts, RasterSource::Samples].into_iter().flat_map(|source| {
            ColourMode::ALL.map(|mode| {
                super::painting::shader(crate::gpu::Dialect::CARD, source, 2, mode, mode == ColourMode::Plain)
            })
        })
    }
}
