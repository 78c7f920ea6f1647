//! Works out which cells `shaders/glue.wgsl` copies across a grid's glued edges.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::atlas::{Atlas, TEXEL_BYTES};
use super::lattice::TILE;
use super::slots::{EMPTY_SLOT, Slots};
use crate::life::{EngineError, Point, Rect};

/// Bounds the tables at 200 MiB or so, and their dispatch at the most workgroups that one may have.
const MAX_RUNS: usize = 65_535 * 64;

/// `Seam` in glue.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Seam {
    pub slot: u32,
    pub place: u32,
    pub first_run: u32,
    pub end_run: u32,
}

/// `Run` in glue.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Run {
    pub slot: u32,
    pub layout_bits: u32,
}

/// The two dispatches that refresh the copies, with their bindings for each side of the atlas.
pub struct Glue {
    dispatches: [(wgpu::ComputePipeline, [wgpu::BindGroup; 2]); 2],
    workgroups: u32,
}

impl Glue {
    /// None if no tile lies at a glued edge.
    pub fn new(atlas: &Atlas, slots: &Slots) -> Result<Option<Self>, EngineError> {
        let (seams, runs) = plan(slots)?;
        if seams.is_empty() {
            return Ok(None);
        }
        let gpu = &atlas.gpu;
        let [gather, scatter] = ["gather", "scatter"]
            .map(|entry| gpu.tile_pipeline(entry, include_str!("../../shaders/glue.wgsl"), atlas.planes, None));
        gpu.allocate(|| {
            let workgroups = seams.len().div_ceil(64) as u32;
            let gathered =
                gpu.buffer(seams.len() as u64 * u64::from((atlas.planes + 1) * TEXEL_BYTES), BufferUsages::STORAGE);
            let seams = gpu.buffer_of(&seams, BufferUsages::STORAGE);
            let runs = gpu.buffer_of(&runs, BufferUsages::STORAGE);
            let shared = || [(0, seams.as_entire_binding()), (2, gathered.as_entire_binding())].into_iter();
            let gathering = atlas.sides.each_ref().map(|side| {
                let own =
                    [(1, runs.as_entire_binding()), (3, side.cells.binding()), (4, side.marks.as_entire_binding())];
                gpu.bind(&gather.get_bind_group_layout(0), shared().chain(own))
            });
            let scattering = atlas.sides.each_ref().map(|side| {
                let own = [(5, side.cells.binding()), (6, side.marks.as_entire_binding())];
                gpu.bind(&scatter.get_bind_group_layout(0), shared().chain(own))
            });
            Some(Self { dispatches: [(gather, gathering), (scatter, scattering)], workgroups })
        })
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass, side: usize) {
        for (pipeline, bindings) in &self.dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings[side], &[]);
            pass.dispatch_workgroups(self.workgroups, 1, 1);
        }
    }
}

fn plan(slots: &Slots) -> Result<(Vec<Seam>, Vec<Run>), EngineError> {
    let (lattice, mut seams, mut runs) = (&slots.lattice, Vec::<Seam>::new(), Vec::new());
    let (grid, [across, down]) = (lattice.topology.area(), lattice.aprons());
    let with_apron =
        Rect { left: grid.left - across, top: grid.top - down, right: grid.right + across, bottom: grid.bottom + down };
    for (slot, tile) in slots.iter().filter(|&(_, tile)| lattice.is_near_glue(tile, 1)) {
        let whole = lattice.area_of(tile);
        let Some(area) = whole.intersection(&with_apron) else { continue };
        for y in area.top..=area.bottom {
            let mut x = area.left;
            while x <= area.right {
                if grid.contains(Point::new(x, y)) {
                    x = grid.right + 1;
                    continue;
                }
                let column = x - whole.left;
                let (run, length) = run_to(slots, Point::new(x, y), column, area.right - x + 1);
                let (place, index) = (((y - whole.top) * 2 + column / 128) as u32, runs.len() as u32);
                match seams.last_mut() {
                    Some(seam) if (seam.slot, seam.place) == (slot, place) => seam.end_run += 1,
                    _ => seams.push(Seam { slot, place, first_run: index, end_run: index + 1 }),
                }
                runs.push(run);
                x += length;
            }
        }
        if runs.len() > MAX_RUNS {
            return Err(EngineError::TooLarge("too many cells lie along the joined edges of this grid".into()));
        }
    }
    Ok((seams, runs))
}

/// The longest run, of up to `most` cells, that starts at `cell`, which is in `column` of its tile.
fn run_to(slots: &Slots, cell: Point, column: i64, most: i64) -> (Run, i64) {
    let lattice = &slots.lattice;
    let source = lattice.topology.resolve(cell);
    let slot = source.and_then(|source| slots.of(lattice.tile_of(source))).unwrap_or(EMPTY_SLOT);
    let source = source.unwrap_or(lattice.anchor);
    let (from_x, from_y) = ((source.x - lattice.anchor.x) & (TILE - 1), (source.y - lattice.anchor.y) & (TILE - 1));
    let to_edge = lattice.topology.area().right.saturating_sub(source.x).saturating_add(1);
    let length = if lattice.is_twisted() { 1 } else { most.min(to_edge).min(32 - column % 32).min(32 - from_x % 32) };
    // One cell of apron is too little for the marks beside a twisted edge to be right, so it never sleeps.
    let keeps_awake = i64::from(lattice.is_twisted());
    let layout_bits = from_x | from_y << 8 | (column % 128) << 16 | length << 23 | keeps_awake << 29;
    (Run { slot, layout_bits: layout_bits as u32 }, length)
}
