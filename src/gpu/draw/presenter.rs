//! Runs `shaders/present.wgsl`: the render pass that the window, the minimap and exports all share.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lifescope_core::camera::{Camera, CellShape, Position};
use lifescope_core::life::{COORDINATE_LIMIT, EngineError, Point};

use super::picture::Picture;
use super::wall::{WALL_SHADER, WallLayout, WallPicture};
use super::{cleared, unit_colour};
use crate::gpu::device::{Gpu, Readback, extent};
use crate::theme::Style;

/// Pixels a cell at which grid lines start to show, and at which they are full.
pub const LINES_FADE: [f64; 2] = [5.0, 14.0];

/// The zooms between which icons fade in.
const ICONS_FADE: [f64; 2] = [6.0, 8.0];

/// Smaller hexagons and triangles look no different from sheared or stretched squares.
const SHAPED_ZOOM: f64 = 3.0;

/// `Presentation` in present.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Presentation {
    pub grid_sides: [f32; 4],
    pub background: [f32; 4],
    pub outside: [f32; 4],
    pub line: [f32; 4],
    pub edge: [f32; 4],
    pub centre_pixel: [f32; 2],
    pub centre_texel: [f32; 2],
    pub centre_cell: [f32; 2],
    pub down: [f32; 2],
    pub picture_size: [f32; 2],
    pub pixels_a_cell: f32,
    pub pixels_a_texel: f32,
    pub has_backdrop: u32,
    pub icon_share: f32,
    pub is_origin_up: u32,
    padding: u32,
}

pub struct Presenter {
    gpu: Arc<Gpu>,
    format: wgpu::TextureFormat,
    sampler: wgpu::Sampler,
    pipelines: [std::sync::OnceLock<wgpu::RenderPipeline>; 6],
    wall_pipeline: std::sync::OnceLock<wgpu::RenderPipeline>,
}

pub fn shader(lines: bool, icons: bool) -> String {
    format!("const LINES = {lines};\nconst ICONS = {icons};\n{}", include_str!("../../../shaders/present.wgsl"))
}

impl Presenter {
    /// Colours are written as they are, so `format` should not be an sRGB one.
    pub fn new(gpu: &Arc<Gpu>, format: wgpu::TextureFormat) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        Self { gpu: gpu.clone(), format, sampler, pipelines: Default::default(), wall_pipeline: Default::default() }
    }

    /// Fills the camera's view, whose top left corner is at `origin` in the target. `backdrop` stands in wherever the
    /// camera has moved off `picture`.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        origin: [u32; 2],
        camera: &Camera,
        style: &Style,
        picture: &Picture,
        backdrop: Option<&Picture>,
    ) {
        let ([x, y], [width, height]) = (origin, camera.size);
        if width == 0 || height == 0 {
            return;
        }
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(x, y, width, height);
        let backdrop = backdrop.filter(|_| !covers(picture, camera));
        for (layer, picture) in backdrop.into_iter().chain([picture]).enumerate() {
            let view = Presentation { has_backdrop: layer as u32, ..presentation(origin, camera, style, picture) };
            let is_shaped =
                camera.cell_shape != CellShape::Square && camera.zoom >= SHAPED_ZOOM && picture.region.level == 0;
            let has_lines = view.line[3] > 0.0 && camera.cell_shape == CellShape::Square;
            let icons = picture.icons.as_ref().filter(|_| view.icon_share > 0.0 && !is_shaped);
            let (place, entry_point) = match camera.cell_shape {
                CellShape::Hexagon if is_shaped => (4, "hexagons"),
                CellShape::Triangle { .. } if is_shaped => (5, "triangles"),
                _ => (usize::from(has_lines) + 2 * usize::from(icons.is_some()), "squares"),
            };
            let pipeline = self.pipelines[place].get_or_init(|| {
                self.gpu.cover_pipeline(shader(has_lines, icons.is_some()), entry_point, &[self.format])
            });
            let uniform = self.gpu.buffer_of(&[view], wgpu::BufferUsages::UNIFORM);
            let resources =
                [uniform.as_entire_binding(), picture.image.binding(), wgpu::BindingResource::Sampler(&self.sampler)];
            let for_icons = (!is_shaped).then(|| icons.unwrap_or(&picture.image).binding());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &self.gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources.into_iter().chain(for_icons))),
                &[],
            );
            pass.draw(0..3, 0..1);
        }
    }

    /// Fills the pass's viewport, which has this `size`. A picture from before the device was lost is left out.
    pub fn draw_wall(&self, pass: &mut wgpu::RenderPass, size: [f32; 2], picture: &WallPicture, layout: &WallLayout) {
        if picture.is_on(&self.gpu) {
            let build = || self.gpu.render_pipeline(WALL_SHADER.into(), "tiles", &[self.format]);
            picture.draw(pass, self.wall_pipeline.get_or_init(build), size, layout);
        }
    }

    /// Draws off screen, and returns the pixels row by row, four bytes each.
    pub fn capture(&self, camera: &Camera, style: &Style, picture: &Picture) -> Result<Vec<u8>, EngineError> {
        self.capture_with(camera, style, picture, |_| {})
    }

    /// As [`capture`](Self::capture), with something more drawn over the cells.
    pub fn capture_with(
        &self,
        camera: &Camera,
        style: &Style,
        picture: &Picture,
        draw_over: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) -> Result<Vec<u8>, EngineError> {
        let (gpu, [width, height]) = (&self.gpu, camera.size);
        let target = gpu.allocate(|| gpu.texture(camera.size, self.format, wgpu::TextureUsages::RENDER_ATTACHMENT))?;
        let pitch = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = Readback::start(gpu, u64::from(pitch) * u64::from(height), |encoder, buffer| {
            let color_attachments = &[cleared(target.view(), picture.background)];
            let descriptor = wgpu::RenderPassDescriptor { color_attachments, ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
            self.draw(&mut pass, [0, 0], camera, style, picture, None);
            draw_over(&mut pass);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            encoder.copy_texture_to_buffer(
                target.at([0, 0]),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent(camera.size),
            );
        })?;
        readback.finish(gpu, |bytes| {
            Vec::from_iter(bytes.chunks(pitch as usize).map(|row| &row[..width as usize * 4])).concat()
        })
    }
}

fn covers(picture: &Picture, camera: &Camera) -> bool {
    let (region, visible) = (&picture.region, camera.visible());
    let [first, last] =
        [visible.top_left(), Point::new(visible.right, visible.bottom)].map(|cell| picture.place_of(cell.into()));
    first[0] >= 0.0 && first[1] >= 0.0 && last[0] < region.width.into() && last[1] < region.height.into()
}

fn presentation(origin: [u32; 2], camera: &Camera, style: &Style, picture: &Picture) -> Presentation {
    // Far enough to be off any screen, and near enough for a float to add pixels to.
    const OFF_SCREEN: f64 = 1e6;
    let (theme, region, grid, centre) = (&style.theme, &picture.region, picture.grid, camera.centre);
    let first = Position::from(grid.top_left()).offset_from(centre);
    let last = Position::from(Point::new(grid.right + 1, grid.bottom + 1)).offset_from(centre);
    let side = |cell: i64, offset: f64| {
        let pixels = if cell.abs() == COORDINATE_LIMIT { cell as f64 } else { offset * camera.zoom };
        pixels.clamp(-OFF_SCREEN, OFF_SCREEN) as f32
    };
    let faded_in = |[from, to]: [f64; 2]| ((camera.zoom - from) / (to - from)).clamp(0.0, 1.0) as f32;
    let (centre_texel, pixels_a_texel) = (picture.place_of(centre), camera.zoom * f64::from(region.level).exp2());
    // At a whole zoom, moving by under half a pixel makes every edge sharp.
    let centre_pixel = |axis: usize| {
        let (pixel, offset) =
            (f64::from(origin[axis]) + f64::from(camera.size[axis]) / 2.0, centre_texel[axis] * pixels_a_texel);
        (if pixels_a_texel.fract() == 0.0 && camera.cell_shape == CellShape::Square {
            (pixel - offset + 0.5).floor() + offset
        } else {
            pixel
        }) as f32
    };
    let within_ten = |cell: i64, fraction: f64| (cell.rem_euclid(10) as f64 + fraction) as f32;
    Presentation {
        grid_sides: [
            side(grid.left, first[0]),
            side(grid.top, first[1]),
            side(grid.right, last[0]),
            side(grid.bottom, last[1]),
        ],
        background: unit_colour(picture.background, 1.0),
        outside: unit_colour(theme.outside, 1.0),
        line: unit_colour(theme.grid, if style.grid_lines { faded_in(LINES_FADE) } else { 0.0 }),
        edge: unit_colour(theme.outside.mixed(theme.accent, 0.6), 1.0),
        centre_pixel: [0, 1].map(centre_pixel),
        centre_texel: centre_texel.map(|place| place as f32),
        centre_cell: [within_ten(centre.cell.x, centre.fraction[0]), within_ten(centre.cell.y, centre.fraction[1])],
        down: camera.cells_in([0.0, camera.zoom]).map(|cells| cells as f32),
        picture_size: [region.width as f32, region.height as f32],
        pixels_a_cell: camera.zoom as f32,
        pixels_a_texel: pixels_a_texel as f32,
        has_backdrop: 0,
        icon_share: faded_in(ICONS_FADE),
        is_origin_up: (camera.cell_shape == CellShape::Triangle { is_origin_up: true }).into(),
        padding: 0,
    }
}
