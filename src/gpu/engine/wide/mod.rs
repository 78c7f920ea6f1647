//! Advances the tiles under a wide rule, in rounds. Each reads which tiles have changed, adds those that can change
//! within its generations, and runs `shaders/wide.wgsl` over them.

mod plan;

use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use lifescope_core::engine::Engine;
use lifescope_core::life::{EngineError, WideRule};
use rustc_hash::FxHashSet;
use wgpu::{BindingResource, BufferUsages};

use self::plan::{ENTRY_POINTS, Pass, Plan, Stage, patch_words};
use super::GpuEngine;
use super::atlas::{Atlas, TILE};
use super::passes::{MAX_SLICES, wide_layout};
use super::planner::refusal;
use super::throttle::{Work, patience};
use super::wide_program::Program;
use crate::gpu::device::{Compilation, Gpu, Shape, Steps};

/// Generations. A round ends in a wait for the GPU, but what has settled sleeps only from the next.
const LONGEST_ROUND: i64 = 32;
/// The wait costs a software driver little.
const SOFTWARE_ROUND: i64 = 8;

/// Patches go through the passes together until their scratch passes this many words.
const GROUP_WORDS: u64 = 8 << 20;
/// The scratch buffer grows in steps of so many bytes.
const SCRATCH_STEP: u64 = 1 << 16;

fn scratch_bytes(words: u32) -> u64 {
    (u64::from(words) * 4).next_multiple_of(SCRATCH_STEP)
}

/// `WideSlice` in wide.wgsl, padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WideSlice {
    pub first: u32,
    pub end: u32,
    pub records: u32,
    pub odd: u32,
    padding: [[u32; 4]; 15],
}

pub struct WideStepper {
    program: Program,
    pipelines: Option<[wgpu::ComputePipeline; 5]>,
    resources: Option<Resources>,
    round: Option<Round>,
    /// The tiles' changes were not made by this rule.
    wakes_all: bool,
}

struct Resources {
    slices: wgpu::Buffer,
    rule: wgpu::Buffer,
    scratch: wgpu::Buffer,
}

struct Round {
    passes: Vec<Pass>,
    /// There is one for each texture that may be read.
    bindings: [wgpu::BindGroup; 2],
    generations: u64,
    /// The pass that is next in this generation, and its first invocation that has not been submitted.
    next: (usize, u32),
}

impl WideStepper {
    pub fn new(gpu: &Gpu, rule: &WideRule) -> Self {
        Self {
            program: Program::new(rule, gpu.is_software()),
            pipelines: None,
            resources: None,
            round: None,
            wakes_all: true,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.resources.as_ref().map_or(0, |resources| resources.scratch.size() + resources.rule.size())
    }

    /// The part of the budget that tiles must leave: what it holds, or what one tile's sums take if that is more.
    pub fn bytes_reserved(&self) -> u64 {
        self.bytes().max(self.bytes_for(patch_words(&self.program, TILE)))
    }

    /// What it would hold with so many words of scratch.
    fn bytes_for(&self, scratch_words: u32) -> u64 {
        scratch_bytes(scratch_words) + size_of_val(&self.program.data[..]) as u64
    }

    /// The side of the largest patches whose sums fit in so many bytes, and the words that a group of them may fill.
    fn patch_sizes(&self, bytes: u64) -> (i64, u32) {
        let Program { lines, reach, .. } = &self.program;
        // A whole tile on each side wakes in any case. Line sums take a word a cell, so their patches are smaller.
        let mut side = if lines.is_empty() || (lines.len() < 3 && reach[0] > TILE) { 2048 } else { 1024 };
        while side > TILE && self.bytes_for(patch_words(&self.program, side)) > bytes {
            side /= 2;
        }
        let spare =
            bytes.saturating_sub(self.bytes_for(patch_words(&self.program, side))) / SCRATCH_STEP * SCRATCH_STEP;
        (side, (spare / 4).min(GROUP_WORDS) as u32)
    }

    pub fn abandon_round(&mut self, wakes_all: bool) {
        self.round = None;
        self.wakes_all |= wakes_all;
    }

    /// Says whether the kernels are ready within `patience`.
    fn compile(&mut self, atlas: &Atlas, patience: Duration) -> Result<bool, EngineError> {
        if self.pipelines.is_none() {
            let source = atlas.gpu.dialect().prelude(atlas.planes) + &self.program.source;
            let compilation = atlas.gpu.wide_kernels.get_or_make(&source, || {
                let (gpu, source) = (atlas.gpu.clone(), source.clone());
                Compilation::start(move || {
                    let compile_on = |gpu: &Gpu| {
                        gpu.compile(|| {
                            ENTRY_POINTS.map(|entry| gpu.compute_pipeline(entry, source.clone(), &[wide_layout(gpu)]))
                        })
                    };
                    if gpu.compiling_holds_up_frames() && gpu.info.backend == wgpu::Backend::Gl {
                        // This fills the driver's cache. Failing only means that frames wait for the compiler.
                        gpu.spare_device().and_then(|spare| compile_on(&spare)).ok();
                    }
                    compile_on(&gpu)
                })
            });
            self.pipelines = compilation.wait(patience)?;
        }
        Ok(self.pipelines.is_some())
    }

    fn start_round(&mut self, atlas: &Atlas, plan: Plan, generations: u64) -> Result<(), EngineError> {
        let (gpu, scratch_bytes) = (&atlas.gpu, scratch_bytes(plan.scratch_words));
        let resources = match self.resources.take() {
            Some(resources) if resources.scratch.size() >= scratch_bytes => resources,
            too_small => {
                drop(too_small);
                Resources::new(gpu, &self.program, scratch_bytes)?
            }
        };
        let bindings = gpu.allocate(|| {
            let (numbers, layout) = (gpu.buffer_of(&plan.numbers, BufferUsages::STORAGE), wide_layout(gpu));
            let size = wgpu::BufferSize::new(size_of::<WideSlice>() as u64);
            [[0, 1], [1, 0]].map(|order| order.map(|side| &atlas.sides[side])).map(|[from, to]| {
                let slice = BindingResource::Buffer(wgpu::BufferBinding { buffer: &resources.slices, offset: 0, size });
                let buffers =
                    [&resources.rule, &numbers, &resources.scratch, &to.changes].map(wgpu::Buffer::as_entire_binding);
                gpu.bind(
                    &layout,
                    (0..).zip([slice, from.cells.binding(), to.cells.binding()].into_iter().chain(buffers)),
                )
            })
        })?;
        let forget = Pass { stage: Stage::ForgetChanges, records: 0, invocations: atlas.end_slot(), work: 0.01 };
        let passes = [forget].into_iter().chain(plan.passes).collect();
        (self.resources, self.round) = (Some(resources), Some(Round { passes, bindings, generations, next: (0, 0) }));
        Ok(())
    }
}

impl Resources {
    fn new(gpu: &Gpu, program: &Program, scratch_bytes: u64) -> Result<Self, EngineError> {
        gpu.allocate(|| Self {
            slices: gpu.buffer((MAX_SLICES * size_of::<WideSlice>()) as u64, BufferUsages::UNIFORM),
            rule: gpu.buffer_of(&program.data, BufferUsages::STORAGE),
            scratch: gpu.buffer(scratch_bytes, BufferUsages::STORAGE),
        })
    }
}

impl GpuEngine {
    pub(super) fn step_wide(&mut self, goal: u64, slice: Duration) -> Result<(), EngineError> {
        let began = Instant::now();
        if self.gpu().has_failed(Shape::WIDE) && !self.stepper.is_forced() {
            return Err(refusal(self.gpu(), Shape::WIDE));
        }
        if let Some(wide) = &mut self.stepper.wide
            && self.generation < goal
            && !wide.compile(&self.atlas, patience(slice, began))?
        {
            return Ok(());
        }
        while self.generation < goal && self.gpu().may_step(patience(slice, began)) {
            if self.stepper.wide.as_ref().is_some_and(|wide| wide.round.is_none()) && !self.plan_round()? {
                self.skip(goal - self.generation);
                break;
            }
            self.submit_round(goal)?;
            if began.elapsed() >= slice {
                break;
            }
        }
        Ok(())
    }

    /// Says whether anything can still change.
    fn plan_round(&mut self) -> Result<bool, EngineError> {
        self.stats()?;
        let Some(wide @ WideStepper { program, wakes_all, .. }) = &self.stepper.wide else { return Ok(false) };
        let (tiling, was_woken, tile_bytes) = (&self.slots.tiling, *wakes_all, self.atlas.bytes());
        let is_changed = |activity: u32| activity > 0 || was_woken || program.strobes;
        let mut changed: Vec<_> =
            self.stats.tiles.iter().filter(|tile| is_changed(tile.activity)).map(|tile| tile.tile).collect();
        if was_woken && self.fills_space {
            changed = tiling.tiles_over(tiling.topology.area(), self.slot_limit()).ok_or_else(|| self.no_room())?;
        }
        let areas = || changed.iter().filter_map(|&tile| tiling.area_of(tile).intersection(&tiling.topology.area()));
        let (side, group_words) = wide.patch_sizes(self.budget.saturating_sub(tile_bytes));
        let longest = if self.gpu().is_software() { SOFTWARE_ROUND } else { LONGEST_ROUND };
        let mut generations = (TILE / program.reach[0]).clamp(1, longest);
        let within = |generations: i64| tiling.patches(areas(), program.reach.map(|reach| reach * generations), side);
        let patches = within(generations).or_else(|_| {
            generations = 1;
            within(1)
        })?;
        let patches: Vec<_> = patches.into_iter().filter_map(|area| tiling.tiles_over(area, usize::MAX)).collect();
        let awake = patches.iter().map(Vec::len).sum::<usize>() as i64;
        if awake == 0 {
            return Ok(false);
        } else if tiling.size().is_some_and(|[across, down]| across * down == awake) {
            generations = longest;
        }

        let occupied = self.stats.tiles.iter().map(|tile| tile.tile);
        let missing = self.slots.keep_only(patches.iter().flatten().copied().chain(occupied).collect::<FxHashSet<_>>());
        self.add_tiles(missing)?;
        let Some(wide) = &mut self.stepper.wide else { return Ok(false) };
        if self.atlas.bytes() != tile_bytes || (wide.wakes_all && !was_woken) {
            // The atlas has grown, which wakes every tile and leaves less room for the sums.
            return self.plan_round();
        }
        let plan = Plan::new(&wide.program, &self.slots, &patches, group_words);
        if tile_bytes + wide.bytes_for(plan.scratch_words) > self.budget {
            return Err(EngineError::over_budget(self.budget));
        }
        wide.start_round(&self.atlas, plan, generations as u64)?;
        Ok(true)
    }

    fn submit_round(&mut self, goal: u64) -> Result<(), EngineError> {
        let Some(WideStepper {
            pipelines: Some(pipelines),
            resources: Some(resources),
            round: Some(round),
            wakes_all,
            ..
        }) = &mut self.stepper.wide
        else {
            return Ok(());
        };
        let (gpu, allowance, first_generation) = (&self.atlas.gpu, self.stepper.throttle.allowance(), self.generation);
        let (group, mut slices, mut work) = (gpu.dialect().workgroup_size, Vec::new(), 0.0);
        while self.generation < goal && round.generations > 0 && slices.len() < MAX_SLICES && work < allowance {
            // Only the last generation's changes are wanted.
            let (index, first) = if round.generations > 1 { round.next.max((1, 0)) } else { round.next };
            let pass = round.passes[index];
            let groups = ((allowance / pass.work) as u32 / group).clamp(4, 32_768);
            let end = pass.invocations.min(first + groups * group);
            let odd = (self.generation % 2) as u32;
            slices.push((
                pass.stage,
                self.atlas.now,
                WideSlice { first, end, records: pass.records, odd, ..Zeroable::zeroed() },
            ));
            work += f64::from(end - first) * pass.work;
            round.next = if end < pass.invocations { (index, end) } else { ((index + 1) % round.passes.len(), 0) };
            if round.next == (0, 0) {
                (self.generation, self.atlas.now) = (self.generation + 1, 1 - self.atlas.now);
                (round.generations, *wakes_all) = (round.generations - 1, false);
            }
        }
        let records: Vec<_> = slices.iter().map(|&(.., slice)| slice).collect();
        gpu.queue.write_buffer(&resources.slices, 0, bytemuck::cast_slice(&records));
        let steps = Steps { passes: slices.len() as u64, generations: self.generation - first_generation };
        let submission = gpu.step(steps, |commands| {
            for (index, &(stage, side, WideSlice { first, end, .. })) in slices.iter().enumerate() {
                self.atlas.barrier(commands);
                commands.set_pipeline(&pipelines[stage as usize]);
                commands.set_bind_group(0, &round.bindings[side], &[(index * size_of::<WideSlice>()) as u32]);
                commands.dispatch_workgroups((end - first).div_ceil(group), 1, 1);
            }
        });
        self.stepper.traffic.dispatches += slices.len() as u64;
        if round.generations == 0 {
            self.stepper.abandon_pass();
        }
        self.stepper.throttle.follow(gpu, submission, Work { all: work, awake: work })
    }
}
