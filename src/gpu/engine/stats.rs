//! Runs `shaders/stats.wgsl`, and adds up what it finds.

use std::hash::BuildHasher;

use lifescope_core::engine::Summary;
use lifescope_core::life::{EngineError, Rect};
use lifescope_core::tiles::{Slots, TileId};
use wgpu::BufferUsages;

use super::atlas::{Atlas, TileStats};
use super::passes::MAX_GROUPS;
use crate::gpu::device::{Gpu, Readback, Steps};

pub const SHADER: &str =
    concat!(include_str!("../../../shaders/stats.wgsl"), include_str!("../../../shaders/occupied.wgsl"));

/// Planes of tiles that a software driver counts in one submission, so that frames can pass in between.
const SOFTWARE_SLICE: u32 = 2048;

/// A tile that holds cells, or did until the last pass.
#[derive(Clone, Copy)]
pub struct Occupied {
    pub slot: u32,
    pub tile: TileId,
    pub population: u32,
    pub bounds: Option<Rect>,
    /// How many of its bands are changing.
    pub activity: u32,
    /// Those of up to four of its cells, and otherwise 0.
    pub some_states: [u8; 4],
}

#[derive(Clone, Default)]
pub struct Stats {
    pub generation: u64,
    pub tiles: Vec<Occupied>,
    pub population: u64,
    pub bounds: Option<Rect>,
    /// How many tiles are changing.
    pub awake: usize,
    pub awake_bands: usize,
    /// Equal for equal cells, and almost never otherwise.
    pub fingerprint: u64,
}

impl Stats {
    pub fn summary(&self) -> Summary {
        Summary { generation: self.generation, population: self.population.into(), bounds: self.bounds, period: None }
    }
}

/// A count that the GPU has been asked for. Until it is finished or dropped, only tiles that it finds empty may go.
pub struct PendingStats {
    pub generation: u64,
    readback: Readback,
}

impl PendingStats {
    /// A hollow card leaves out a count that `is_routine`, and so gives the last one again.
    pub fn start(atlas: &Atlas, slots: &Slots, generation: u64, is_routine: bool) -> Result<Self, EngineError> {
        let (gpu, side, end) = (&atlas.gpu, atlas.current(), slots.end());
        let pipeline = gpu.tile_pipeline("count_tiles", SHADER, atlas.planes, None);
        let slice = if gpu.is_software() { SOFTWARE_SLICE / atlas.planes } else { MAX_GROUPS };
        for first in (0..end).step_by(slice as usize) {
            let first_slot = gpu.buffer_of(&[first, 0, 0, 0], BufferUsages::UNIFORM);
            let buffers =
                [&atlas.records, &side.changes, &side.stats, &first_slot].map(wgpu::Buffer::as_entire_binding);
            let resources = [side.cells.binding(), side.counts.binding()].into_iter().chain(buffers);
            let count = |pass: &mut wgpu::ComputePass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources)), &[]);
                pass.dispatch_workgroups(slice.min(end - first), 1, 1);
            };
            let submission = if is_routine { gpu.step(Steps::default(), count) } else { gpu.compute(count) };
            if gpu.is_software() && first + slice < end {
                gpu.wait(&submission)?;
            }
        }
        let size = u64::from(end) * size_of::<TileStats>() as u64;
        let readback = Readback::start(gpu, size, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(&side.stats, 0, buffer, 0, size);
        })?;
        Ok(Self { generation, readback })
    }

    pub fn has_arrived(&self, gpu: &Gpu) -> bool {
        self.readback.has_arrived(gpu)
    }

    pub fn finish(self, atlas: &Atlas, slots: &Slots) -> Result<Stats, EngineError> {
        let records: Vec<TileStats> = self.readback.finish(&atlas.gpu, bytemuck::pod_collect_to_vec)?;
        let mut stats = Stats { generation: self.generation, ..Stats::default() };
        for (slot, tile) in slots.stepped() {
            let Some(record) = records.get(slot as usize).filter(|record| record.totals != 0) else { continue };
            let (population, activity) = (record.totals & 0xf_ffff, record.totals >> 20);
            let ([left, top, right, bottom], area) = (record.bounds.map(i64::from), slots.tiling.area_of(tile));
            let bounds = (population > 0).then_some(Rect {
                left: area.left + left,
                top: area.top + top,
                right: area.left + right,
                bottom: area.top + bottom,
            });
            stats.tiles.push(Occupied { slot, tile, population, bounds, activity, some_states: record.some_states });
            stats.population += u64::from(population);
            stats.awake += usize::from(activity > 0);
            stats.awake_bands += activity as usize;
            if let Some(bounds) = bounds {
                let own = rustc_hash::FxBuildHasher.hash_one((tile, population, record.bounds, record.fingerprint));
                stats.fingerprint = stats.fingerprint.wrapping_add(own.wrapping_mul(own >> 32 | 1));
                stats.bounds = Some(stats.bounds.map_or(bounds, |all| all.union(&bounds)));
            }
        }
        Ok(stats)
    }
}
