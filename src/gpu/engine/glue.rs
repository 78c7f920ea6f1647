//! Runs `shaders/glue.wgsl`, which copies cells across a grid's glued edges.

use bytemuck::{Pod, Zeroable};
use lifescope_core::life::{EngineError, Point};
use lifescope_core::tiles::{EMPTY_SLOT, Slots};
use wgpu::BufferUsages;

use super::atlas::{Atlas, TEXEL_BYTES, TILE};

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
            .map(|entry| gpu.tile_pipeline(entry, include_str!("../../../shaders/glue.wgsl"), atlas.planes, None));
        gpu.allocate(|| {
            let workgroups = seams.len().div_ceil(64) as u32;
            let gathered =
                gpu.buffer(seams.len() as u64 * u64::from((atlas.planes + 1) * TEXEL_BYTES), BufferUsages::STORAGE);
            let seams = gpu.buffer_of(&seams, BufferUsages::STORAGE);
            let runs = gpu.buffer_of(&runs, BufferUsages::STORAGE);
            let shared = || [(0, seams.as_entire_binding()), (2, gathered.as_entire_binding())].into_iter();
            let gathering = atlas.sides.each_ref().map(|side| {
                let own =
                    [(1, runs.as_entire_binding()), (3, side.cells.binding()), (4, side.changes.as_entire_binding())];
                gpu.bind(&gather.get_bind_group_layout(0), shared().chain(own))
            });
            let scattering = atlas.sides.each_ref().map(|side| {
                let own = [(5, side.cells.binding()), (6, side.changes.as_entire_binding())];
                gpu.bind(&scatter.get_bind_group_layout(0), shared().chain(own))
            });
            Some(Self { dispatches: [(gather, gathering), (scatter, scattering)], workgroups })
        })
    }

    pub fn record(&self, atlas: &Atlas, pass: &mut wgpu::ComputePass, side: usize) {
        for (pipeline, bindings) in &self.dispatches {
            atlas.barrier(pass);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings[side], &[]);
            pass.dispatch_workgroups(self.workgroups, 1, 1);
        }
    }
}

fn plan(slots: &Slots) -> Result<(Vec<Seam>, Vec<Run>), EngineError> {
    let (tiling, mut seams, mut runs) = (&slots.tiling, Vec::<Seam>::new(), Vec::new());
    let within = |cell: Point| [cell.x - tiling.anchor.x, cell.y - tiling.anchor.y].map(|place| place & (TILE - 1));
    // One cell of apron is too little to tell what may sleep beside a twisted edge.
    let keeps_awake = i64::from(tiling.is_twisted());
    for (slot, tile) in slots.iter().filter(|&(_, tile)| tiling.is_near_glue(tile, 1)) {
        for run in tiling.runs_into(tile, 32) {
            let ([from_x, from_y], [column, row]) = (within(run.from.unwrap_or(tiling.anchor)), within(run.to));
            let (place, index) = ((row * 2 + column / 128) as u32, runs.len() as u32);
            match seams.last_mut() {
                Some(seam) if (seam.slot, seam.place) == (slot, place) => seam.end_run += 1,
                _ => seams.push(Seam { slot, place, first_run: index, end_run: index + 1 }),
            }
            runs.push(Run {
                slot: run.from.and_then(|from| slots.of(tiling.tile_of(from))).unwrap_or(EMPTY_SLOT),
                layout_bits: (from_x | from_y << 8 | (column % 128) << 16 | run.length << 23 | keeps_awake << 29)
                    as u32,
            });
        }
        if runs.len() > MAX_RUNS {
            return Err(EngineError::TooLarge("too many cells lie along the joined edges of this grid".into()));
        }
    }
    Ok((seams, runs))
}
