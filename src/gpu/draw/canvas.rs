//! Runs `shaders/paint.wgsl` for one view, and keeps that view's memory of heat and trails.

use std::sync::Arc;

use bytemuck::Zeroable;
use lifescope_core::camera::{Camera, Position};
use lifescope_core::life::{EngineError, Point, Rect, Region, Rule};
use lifescope_core::session::requests::{Rasterise, RasteriseInHaste};
use lifescope_core::session::{self, Session};
use wgpu::{TextureFormat, TextureUsages};

use super::exposure::Exposure;
use super::meter::{Meter, Scene};
use super::painting::{Painting, shader};
use super::{cleared, palette};
use crate::gpu::device::{Gpu, Image};
use crate::gpu::raster::DeviceRaster;
use crate::theme::{Colour, ColourMode, Style, Theme};

const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8Unorm, TextureFormat::Rgba16Uint];

/// Pixels painted beyond the view, so that a slow pan never shows the picture's end.
const MARGIN: u32 = 24;

/// The facts about a universe that decide its colours.
struct Subject<'a> {
    rule: &'a Rule,
    generation: u64,
}

/// A finished, coloured image of a region.
#[derive(Clone)]
pub struct Picture {
    /// Shared with the canvas, which paints over it only once nobody else holds it.
    pub(super) image: Arc<Image>,
    pub(super) region: Region,
    pub(super) grid: Rect,
    pub(super) background: Colour,
    /// If it shows single cells of a rule that has icons.
    pub(super) icons: Option<Image>,
    generation: u64,
    is_adapting: bool,
}

impl Picture {
    /// Whether painting it again may change it: its exposure is on its way to another, or it was painted in haste.
    pub fn is_adapting(&self) -> bool {
        self.is_adapting
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }
}

#[derive(Clone)]
struct Memory {
    image: Image,
    region: Region,
    generation: u64,
    mode: ColourMode,
    /// The generations whose values it holds: an even one and an odd one.
    seen: [u64; 2],
}

pub struct Canvas {
    gpu: Arc<Gpu>,
    images: Vec<Arc<Image>>,
    memory: Option<Memory>,
    spare_memory: Option<Image>,
    /// With no memory, cells are taken to be old rather than new.
    has_past: bool,
    meter: Meter,
    /// Whether it paints without waiting for the GPU.
    is_in_haste: bool,
    pages: Option<Image>,
    tints: Option<Image>,
    icons: Option<(Rule, Arc<Theme>, Image)>,
}

/// Where `position` lies in a region, in squares.
pub(super) fn place_in(region: &Region, position: Position) -> [f64; 2] {
    let along = |cell: i64, fraction: f64, anchor: i64, first: i64| {
        let cells = i128::from(cell) - i128::from(anchor) - (i128::from(first) << region.level);
        (cells as f64 + fraction) / f64::from(region.level).exp2()
    };
    [
        along(position.cell.x, position.fraction[0], region.anchor.x, region.left),
        along(position.cell.y, position.fraction[1], region.anchor.y, region.top),
    ]
}

impl Canvas {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self {
            gpu: gpu.clone(),
            images: Vec::new(),
            memory: None,
            spare_memory: None,
            has_past: false,
            meter: Meter::default(),
            is_in_haste: false,
            pages: None,
            tints: None,
            icons: None,
        }
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// A canvas for one picture that shows this one's heat and trails.
    pub fn borrowing_memory(&self) -> Self {
        Self { memory: self.memory.clone(), has_past: self.has_past, ..Self::new(&self.gpu) }
    }

    /// As that, for a piece of a picture whose exposure this one has measured.
    pub fn for_piece(&self, of: &Self) -> Self {
        Self { meter: of.meter.held(), ..self.borrowing_memory() }
    }

    pub fn remembers(&self, mode: ColourMode) -> bool {
        self.memory.as_ref().is_some_and(|memory| memory.mode == mode)
    }

    /// Drops the trails and the exposure, which mean nothing after a jump or a load.
    pub fn forget(&mut self, has_past: bool) {
        (self.memory, self.has_past) = (None, has_past);
        self.meter.forget();
    }

    /// A picture that is painted in haste keeps no card waiting. Its exposure, and from afar its cells, may be those of a
    /// moment ago.
    pub fn set_haste(&mut self, is_in_haste: bool) {
        self.is_in_haste = is_in_haste;
    }

    /// What to paint for a camera: squares of about one to two pixels, or single cells, counted from `anchor`.
    fn region(&self, camera: &Camera, anchor: Point) -> Region {
        let visible = Camera { size: camera.size.map(|side| side.saturating_add(2 * MARGIN)), ..*camera }.visible();
        let level = (-camera.zoom.log2() - 0.15).ceil().clamp(0.0, 62.0) as u32;
        Region::covering(visible, anchor, level, self.gpu.device.limits().max_texture_dimension_2d)
    }

    /// Reuses `old` if it is large enough and not wastefully so.
    fn image(&self, old: Option<Image>, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> Image {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let fits = |image: &Image| (0..2).all(|axis| (size[axis]..2 * size[axis] + 256).contains(&image.size()[axis]));
        let roomy = size.map(|side| side.next_multiple_of(128).min(largest));
        old.filter(fits).unwrap_or_else(|| self.gpu.texture(roomy, format, usage))
    }

    fn icons(&mut self, rule: &Rule, theme: &Arc<Theme>) -> Result<Option<Image>, EngineError> {
        let Some(icons) = rule.automaton().icons() else { return Ok(None) };
        if self.icons.as_ref().is_none_or(|(old_rule, old_theme, _)| (old_rule, old_theme) != (rule, theme)) {
            let (size, texels) = palette::icon_texels(theme, rule, icons);
            let image =
                self.gpu.allocate(|| self.gpu.texture(size, TextureFormat::Rgba8Unorm, TextureUsages::empty()))?;
            self.gpu.write_texels(&image, [0, 0], size, &texels);
            self.icons = Some((rule.clone(), theme.clone(), image));
        }
        Ok(self.icons.as_ref().map(|(.., image)| image.clone()))
    }

    /// Paints the generation that a session has reached, and unless in haste waits for the GPU to finish it.
    pub fn paint(&mut self, session: &mut Session, camera: &Camera, style: &Style) -> Result<Picture, session::Error> {
        let (region, rule) = (self.region(camera, session.universe().anchor()), session.universe().rule().clone());
        let is_blended = region.level > 0 && rule.far_colour(0.0).is_none() && style.mode == ColourMode::Plain;
        let colours = is_blended.then(|| style.theme.state_colours(&rule));
        let raster = match self.is_in_haste {
            true => session.request_now(RasteriseInHaste(&region, colours.as_ref()))?.try_into()?,
            false => session.request_now(Rasterise(&region, colours.as_ref()))?.try_into()?,
        };
        Ok(self.paint_raster(&raster, &Subject { rule: &rule, generation: session.generation() }, style)?)
    }

    fn paint_raster(
        &mut self,
        raster: &DeviceRaster,
        subject: &Subject,
        style: &Style,
    ) -> Result<Picture, EngineError> {
        let (gpu, region, rule) = (self.gpu.clone(), raster.region, subject.rule);
        let size = [region.width, region.height];
        let past = self.memory.take().filter(|past| past.mode == style.mode && past.generation <= subject.generation);
        let mut painting = painting(raster, subject, style, past.as_ref());
        painting.unseen_heat = (style.mode == ColourMode::Age && !self.has_past).into();
        let background = if painting.inverted == 0 { style.theme.background } else { style.theme.live };
        let remembers = style.mode != ColourMode::Plain;
        let pipeline = pipeline(&gpu, raster, style.mode);

        let unheld = self.images.iter().position(|image| Arc::strong_count(image) == 1);
        let old = unheld.and_then(|index| Arc::into_inner(self.images.swap_remove(index)));
        let (old_memory, old_pages) = (self.spare_memory.take(), self.pages.take());
        let (image, memory, pages, colours) = gpu.allocate(|| {
            let target = TextureUsages::RENDER_ATTACHMENT;
            (
                self.image(old, size, FORMATS[0], target),
                remembers.then_some(old_memory),
                self.image(old_pages, raster.pages_size, TextureFormat::R32Uint, TextureUsages::empty()),
                gpu.texture(palette::SIZE, TextureFormat::Rgba8Unorm, TextureUsages::empty()),
            )
        })?;
        // Attachments of one pass must be the same size.
        let memory = gpu.allocate(|| {
            let new = || gpu.texture(image.size(), FORMATS[1], TextureUsages::RENDER_ATTACHMENT);
            memory.map(|old| old.filter(|old| old.size() == image.size()).unwrap_or_else(new))
        })?;
        gpu.write_texels(&pages, [0, 0], raster.pages_size, &raster.pages);
        gpu.write_texels(&colours, [0, 0], palette::SIZE, &palette::texels(&style.theme, rule));

        if !raster.tints.is_empty() {
            let old = self.tints.take();
            let tints = gpu.allocate(|| self.image(old, size, TextureFormat::R32Uint, TextureUsages::empty()))?;
            gpu.write_texels(self.tints.insert(tints), [0, 0], size, &raster.tints);
        }
        let has_icons = style.icons && region.level == 0 && !remembers;
        let icons = if has_icons { self.icons(rule, &style.theme)? } else { None };

        let scene = Scene { raster, painting: &painting, pages: &pages };
        let (exposure, is_adapting) = self.meter.expose(&gpu, &scene, self.is_in_haste)?;
        Exposure { populations: painting.populations, shades: painting.shades, company: painting.company } = exposure;
        let uniform = gpu.buffer_of(&[painting], wgpu::BufferUsages::UNIFORM);
        let source = wgpu::BindingResource::TextureView(raster.texture.as_ref().unwrap_or(pages.view()));
        let resources = [uniform.as_entire_binding(), source, pages.binding(), colours.binding()];
        let last = match (remembers, &raster.cells) {
            (true, _) => (4, past.as_ref().map_or(&pages, |past| &past.image).binding()),
            (false, Some(cells)) => (5, wgpu::BindingResource::TextureView(cells)),
            (false, None) => (5, self.tints.as_ref().unwrap_or(&pages).binding()),
        };
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources).chain([last]));

        let whole = Rect { left: 0, top: 0, right: i64::from(size[0]) - 1, bottom: i64::from(size[1]) - 1 };
        let is_all_needed = remembers || painting.inverted != 0;
        let drawn =
            if is_all_needed { Some(whole) } else { raster.occupied.and_then(|area| area.intersection(&whole)) };
        let painted = gpu.draw(|encoder| {
            let targets: Vec<_> = [Some(&image), memory.as_ref()]
                .into_iter()
                .flatten()
                .map(|image| cleared(image.view(), background))
                .collect();
            let mut pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &targets, ..Default::default() });
            if let Some(area) = drawn {
                pass.set_scissor_rect(area.left as u32, area.top as u32, area.width() as u32, area.height() as u32);
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.draw(0..3, 0..1);
            }
        });
        if !self.is_in_haste {
            gpu.wait(&painted)?;
        }

        let (image, generation) = (Arc::new(image), subject.generation);
        self.images.push(image.clone());
        self.pages = Some(pages);
        let mut seen = past.as_ref().map_or([generation; 2], |past| past.seen);
        seen[generation as usize % 2] = generation;
        self.has_past |= past.as_ref().is_some_and(|past| past.generation < generation);
        self.spare_memory = past.map(|past| past.image);
        self.memory = memory.map(|image| Memory { image, region, generation, mode: style.mode, seen });
        let is_adapting = is_adapting || self.is_in_haste;
        Ok(Picture { image, region, grid: rule.topology().area(), background, icons, generation, is_adapting })
    }
}

fn pipeline(gpu: &Gpu, raster: &DeviceRaster, mode: ColourMode) -> wgpu::RenderPipeline {
    let (planes, is_tinted) = (raster.planes, raster.cells.is_some() || !raster.tints.is_empty());
    gpu.render_pipelines.get_or_make(&("paint", [raster.source as u32, planes, mode as u32, is_tinted.into()]), || {
        let wgsl = shader(gpu.dialect(), raster.source, planes, mode, is_tinted);
        match mode {
            ColourMode::Plain => gpu.cover_pipeline(wgsl, "plain", &FORMATS[..1]),
            ColourMode::Activity | ColourMode::Age => gpu.cover_pipeline(wgsl, "with_memory", &FORMATS),
        }
    })
}

fn painting(raster: &DeviceRaster, subject: &Subject, style: &Style, past: Option<&Memory>) -> Painting {
    let region = &raster.region;
    // Long steps fade things faster, but never so fast that a trail cannot be seen.
    let pace = past.map_or(0.0, |past| ((subject.generation - past.generation) as f32).powf(0.25).min(3.0));
    let cooling: f32 = if style.mode == ColourMode::Age { 0.955 } else { 0.9 };
    // Pictures come at even generations for a long while, say, and then one is odd.
    let is_stale = |past: &Memory| {
        let (alike, last) = (past.seen[subject.generation as usize % 2], past.generation);
        last - alike > (subject.generation - last).max(2).saturating_mul(4)
    };
    let past_offset = |past: &Region| {
        let along = |anchors: [i64; 2], firsts: [i64; 2]| {
            let cells = i128::from(anchors[0]) - i128::from(anchors[1]) + (i128::from(firsts[0]) << region.level)
                - (i128::from(firsts[1]) << past.level);
            (cells as f64 / f64::from(past.level).exp2()) as f32
        };
        [
            along([region.anchor.x, past.anchor.x], [region.left, past.left]),
            along([region.anchor.y, past.anchor.y], [region.top, past.top]),
        ]
    };
    Painting {
        first_square: raster.first_square,
        grid_end: raster.grid_end,
        past_offset: past.map_or([0.0; 2], |past| past_offset(&past.region)),
        past_size: past.map_or([0.0; 2], |past| [past.region.width as f32, past.region.height as f32]),
        past_scale: past.map_or(0.0, |past| (region.level as f32 - past.region.level as f32).exp2()),
        level: region.level,
        side: (region.level as f32).exp2(),
        gamma: (-f32::from(style.brightness) / 60.0).exp2(),
        cooling: cooling.powf(pace),
        fading: 0.95_f32.powf(pace),
        inverted: (style.true_colours && subject.rule.automaton().background_is_live(subject.generation)).into(),
        multi_state: (subject.rule.states() > 2).into(),
        odd: [subject.generation, past.map_or(0, |past| past.generation)].map(|generation| generation as u32 % 2),
        size: [region.width as f32, region.height as f32],
        trust: (!past.is_some_and(is_stale)).into(),
        ..Painting::zeroed()
    }
}
