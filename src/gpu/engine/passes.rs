//! Records passes: for each slice of tiles, `shaders/schedule.wgsl` if its strips are to be listed, and the step kernel.

use bytemuck::{Pod, Zeroable};
use lifescope_core::life::EngineError;
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages};

use super::atlas::Atlas;
use super::glue::Glue;
use super::kernel::Kernel;
use crate::gpu::device::{Gpu, Steps, Submission};

/// Slices in one submission.
pub const MAX_SLICES: usize = 128;

/// `GROUP_LANES` in team_step.wgsl.
const TEAM_GROUP: u32 = 64;

/// Workgroups in one dispatch.
pub const MAX_GROUPS: u32 = 32_768;

pub const SCHEDULE: &str = concat!(
    include_str!("../../../shaders/dispatch.wgsl"),
    include_str!("../../../shaders/waking.wgsl"),
    include_str!("../../../shaders/schedule.wgsl")
);

/// `Dispatch` in dispatch.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Dispatch {
    pub workgroups: u32,
    pub height: u32,
    pub depth: u32,
    pub strips: u32,
    pub tall_strips: u32,
    pub short_strips: u32,
}

/// `Slice` in tiles.wgsl, padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SliceRecord {
    pub first_slot: u32,
    pub end_slot: u32,
    pub dispatch: u32,
    pub wake_all: u32,
    pub odd: u32,
    pub strip_rows: u32,
    pub strips_across: u32,
    pub wake_bands: u32,
    pub gap_bands: u32,
    pub strips_a_group: u32,
    pub unlisted: u32,
    pub padding: [u32; 53],
}

/// One step of every tile, which may be spread over several submissions.
#[derive(Clone)]
pub struct Pass {
    pub kernel: Kernel,
    /// The side that it reads.
    pub side: usize,
    pub odd: bool,
    pub wake_all: bool,
    /// It steps every tile whole, in one slice and one dispatch.
    pub is_unlisted: bool,
    pub strip_rows: u32,
}

pub struct Slice {
    pub pass: Pass,
    pub slots: std::ops::Range<u32>,
}

impl Pass {
    /// Whether it needs a list of strips. A team finds out for itself whether its tile is awake.
    pub fn is_listed(&self) -> bool {
        !self.is_unlisted && !self.kernel.shape.is_team()
    }

    /// The most strips of a tile that is stepped in so many runs of bands.
    fn strips_a_tile(&self, runs: u32) -> u32 {
        (256 / self.strip_rows + runs - 1).min(64) * (256 / self.kernel.shape.width)
    }

    /// A strip computes its depth in rows above and below.
    fn gap_bands(&self) -> u32 {
        (self.kernel.shape.depth / 4).max(1)
    }

    fn strips_a_group(&self, gpu: &Gpu) -> u32 {
        match self.kernel.shape.lanes {
            0 => gpu.dialect().workgroup_size,
            lanes => TEAM_GROUP.div_ceil(lanes),
        }
    }
}

/// The buffers and bindings that passes over one edition of an atlas use.
pub struct Passes {
    pub edition: u64,
    /// The most strips that one slice may list.
    max_strips: u32,
    slices: wgpu::Buffer,
    dispatches: wgpu::Buffer,
    schedule: wgpu::ComputePipeline,
    scheduling: [wgpu::BindGroup; 2],
    stepping: [wgpu::BindGroup; 2],
    team_stepping: [wgpu::BindGroup; 2],
}

const SLICE: BindingType =
    BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size: None };
const READ: BindingType = storage(true);
const WRITE: BindingType = storage(false);

const fn storage(read_only: bool) -> BindingType {
    BindingType::Buffer {
        ty: BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

fn layout(gpu: &Gpu, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// The texture that is read, and the one that is written.
fn ping_pong() -> [BindingType; 2] {
    let (format, view_dimension) = (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureViewDimension::D2);
    [wgpu::StorageTextureAccess::ReadOnly, wgpu::StorageTextureAccess::WriteOnly]
        .map(|access| BindingType::StorageTexture { access, format, view_dimension })
}

/// A team has no list of strips, and only reads the old changes, which Direct3D's FXC needs in order to branch on them
/// around a barrier.
pub fn step_layout(gpu: &Gpu, is_team: bool) -> wgpu::BindGroupLayout {
    let [source, destination] = ping_pong();
    let own = if is_team { &[READ][..] } else { &[WRITE, READ, READ] };
    layout(gpu, &[&[SLICE, source, destination, READ, WRITE], own].concat())
}

pub fn wide_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let [source, destination] = ping_pong();
    layout(gpu, &[SLICE, source, destination, READ, READ, WRITE, WRITE])
}

/// The second group of the kernel for a decision tree or a table.
pub fn bind_branches(gpu: &Gpu, branches: &[u32]) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let (layout, buffer) = (layout(gpu, &[READ]), gpu.buffer_of(branches, BufferUsages::STORAGE));
    let group = gpu.bind(&layout, [(0, buffer.as_entire_binding())]);
    (layout, group)
}

impl Passes {
    pub fn new(atlas: &Atlas) -> Result<Self, EngineError> {
        let gpu = &atlas.gpu;
        let schedule_layout = layout(gpu, &[SLICE, READ, READ, WRITE, WRITE, WRITE]);
        let schedule = gpu.tile_pipeline("schedule", SCHEDULE, 1, Some(&schedule_layout));
        let max_strips = (atlas.capacity * 128).min(MAX_GROUPS * gpu.dialect().workgroup_size);
        gpu.allocate(|| {
            let slices = gpu.buffer((MAX_SLICES * size_of::<SliceRecord>()) as u64, BufferUsages::UNIFORM);
            let dispatches =
                gpu.buffer((MAX_SLICES * size_of::<Dispatch>()) as u64, BufferUsages::STORAGE | BufferUsages::INDIRECT);
            let strips = gpu.buffer(u64::from(max_strips) * 4, BufferUsages::STORAGE);
            let size = wgpu::BufferSize::new(size_of::<SliceRecord>() as u64);
            let slice = || BindingResource::Buffer(wgpu::BufferBinding { buffer: &slices, offset: 0, size });
            let sides = [[0, 1], [1, 0]].map(|order| order.map(|side| &atlas.sides[side]));
            let scheduling = sides.map(|[from, to]| {
                let buffers = [&atlas.records, &from.changes, &to.changes, &strips, &dispatches]
                    .map(wgpu::Buffer::as_entire_binding);
                gpu.bind(&schedule_layout, (0..).zip([slice()].into_iter().chain(buffers)))
            });
            let bind_steps = |is_team: bool| {
                sides.map(|[from, to]| {
                    let list = [&strips, &dispatches].into_iter().filter(|_| !is_team);
                    let buffers = [&atlas.records, &to.changes, &from.changes].into_iter().chain(list);
                    let buffers = buffers.map(wgpu::Buffer::as_entire_binding);
                    let resources = [slice(), from.cells.binding(), to.cells.binding()].into_iter().chain(buffers);
                    gpu.bind(&step_layout(gpu, is_team), (0..).zip(resources))
                })
            };
            let (stepping, team_stepping) = (bind_steps(false), bind_steps(true));
            Self {
                edition: atlas.edition,
                max_strips,
                slices,
                dispatches,
                schedule,
                scheduling,
                stepping,
                team_stepping,
            }
        })
    }

    /// The most slots in one slice of this pass.
    pub fn max_slots(&self, gpu: &Gpu, pass: &Pass) -> u32 {
        if pass.kernel.shape.is_team() {
            return MAX_GROUPS * pass.strips_a_group(gpu);
        }
        let runs = 32_u32.div_ceil(pass.gap_bands() + 2);
        self.max_strips.min(MAX_GROUPS * pass.strips_a_group(gpu)) / pass.strips_a_tile(runs)
    }

    pub fn submit(&self, atlas: &Atlas, glue: Option<&Glue>, slices: &[Slice], steps: Steps) -> Submission {
        let gpu = &atlas.gpu;
        let record = |(dispatch, Slice { pass, slots }): (u32, &Slice)| SliceRecord {
            first_slot: slots.start,
            end_slot: slots.end,
            dispatch,
            wake_all: if pass.wake_all { !0 } else { 0 },
            odd: if pass.odd { !0 } else { 0 },
            strip_rows: pass.strip_rows,
            strips_across: 256 / pass.kernel.shape.width,
            wake_bands: pass.kernel.wake_distance.div_ceil(8),
            gap_bands: pass.gap_bands(),
            strips_a_group: pass.strips_a_group(gpu),
            unlisted: pass.is_unlisted.into(),
            padding: [0; _],
        };
        let records: Vec<_> = (0..).zip(slices).map(record).collect();
        gpu.queue.write_buffer(&self.slices, 0, bytemuck::cast_slice(&records));
        if slices.iter().any(|slice| slice.pass.is_listed()) {
            let empty = Dispatch { height: 1, depth: 1, ..Zeroable::zeroed() };
            gpu.queue.write_buffer(&self.dispatches, 0, bytemuck::cast_slice(&vec![empty; slices.len()]));
        }
        gpu.step(steps, |commands| {
            for (index, slice) in slices.iter().enumerate() {
                if let Some(glue) = glue.filter(|_| slice.slots.start == 0) {
                    glue.record(atlas, commands, slice.pass.side);
                }
                self.record(atlas, commands, index, slice);
            }
        })
    }

    /// The slice has this `index` in its submission.
    fn record(&self, atlas: &Atlas, commands: &mut wgpu::ComputePass, index: usize, Slice { pass, slots }: &Slice) {
        let (offset, tiles) = ([(index * size_of::<SliceRecord>()) as u32], slots.len() as u32);
        if pass.is_listed() {
            commands.set_pipeline(&self.schedule);
            commands.set_bind_group(0, &self.scheduling[pass.side], &offset);
            commands.dispatch_workgroups(tiles.div_ceil(64), 1, 1);
        }
        atlas.barrier(commands);
        let bindings = if pass.kernel.shape.is_team() { &self.team_stepping } else { &self.stepping };
        commands.set_pipeline(&pass.kernel.pipeline);
        commands.set_bind_group(0, &bindings[pass.side], &offset);
        pass.kernel.branches.iter().for_each(|branches| commands.set_bind_group(1, branches, &[]));
        if pass.is_listed() {
            commands.dispatch_workgroups_indirect(&self.dispatches, (index * size_of::<Dispatch>()) as u64);
        } else {
            commands.dispatch_workgroups(
                (tiles * pass.strips_a_tile(1)).div_ceil(pass.strips_a_group(&atlas.gpu)),
                1,
                1,
            );
        }
    }
}
