//! Runs and counts the soups of a search, thousands at once. The kernels are in `shaders/search`.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::engine::soup_card::{Lesson, Record, Seed, SoupCard};
use lifescope_core::life::{EngineError, SoupImage, TruthTable};
use wgpu::BufferUsages;

use super::batch::Batch;
use super::soup_source::{HASH_FACTOR, LESSON_BITS, MOST_PROBES, TILES_ALONG, soup_wgsl};
use crate::gpu::device::Gpu;

/// A field has two sides, and a tile 24 rows.
const FIELD_BYTES: u64 = 2 * TILES_ALONG * TILES_ALONG * 24 * 4;
/// The shader's `Slot` has 24 ships, 32 other words, and three words for each row of tiles.
pub const SLOT_BYTES: u64 = (24 * 32 + 4 * (32 + 3 * TILES_ALONG)).next_multiple_of(16);
/// The four counts before the records in the shader's `Exchange`.
const HEADER_BYTES: u64 = 16;
const LESSON_PLACES: u32 = 1 << LESSON_BITS;

/// A window's frames wait for a round, and the card stands idle between two.
const ROUND_TIME: Duration = Duration::from_millis(8);
const MOST_PASSES: u32 = 32;

pub struct SoupKernels {
    /// A round is `tend`, and then `run`.
    batch: Batch,
    lessons: wgpu::Buffer,
    seeds: wgpu::Buffer,
    exchange: wgpu::Buffer,
    is_place_taken: Vec<bool>,
    slots: usize,
    running: usize,
    /// How many soups ended in the last round, and how often it dispatched both kernels.
    last_ended: usize,
    passes: u32,
}

fn slots_on(gpu: &Gpu, budget: u64) -> u64 {
    let (limits, workgroup) = (gpu.device.limits(), u64::from(gpu.dialect().workgroup_size));
    let wanted = match () {
        () if gpu.is_discrete() => 16_384,
        () if gpu.is_software() => 256,
        () => 2048,
    };
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(budget / 2);
    (bytes / FIELD_BYTES).min(wanted).max(workgroup) / workgroup * workgroup
}

impl SoupKernels {
    pub fn new(gpu: Arc<Gpu>, tables: &[TruthTable], images: &[SoupImage], budget: u64) -> Result<Self, EngineError> {
        let (slots, source) = (slots_on(&gpu, budget), soup_wgsl(tables, images, gpu.dialect()));
        let sizes = [
            slots * FIELD_BYTES,
            slots * SLOT_BYTES,
            u64::from(LESSON_PLACES) * size_of::<Lesson>() as u64,
            slots * size_of::<Seed>() as u64,
            HEADER_BYTES + slots * size_of::<Record>() as u64,
        ];
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let buffers = gpu.allocate(|| sizes.map(|size| gpu.buffer(size, usage)))?;
        let mut batch = Batch::new(gpu.clone(), [slots as u32, 1], Vec::new());
        gpu.compile(|| {
            for (entry_point, bindings) in [("tend", buffers.len()), ("run", 2)] {
                let resources = buffers[..bindings].iter().map(wgpu::Buffer::as_entire_binding);
                batch.add(gpu.compute_pipeline(entry_point, source.clone(), &[]), resources);
            }
        })?;
        let ([_, _, lessons, seeds, exchange], is_place_taken) = (buffers, vec![false; LESSON_PLACES as usize]);
        let slots = slots as usize;
        Ok(Self { batch, lessons, seeds, exchange, is_place_taken, slots, running: 0, last_ended: 0, passes: 1 })
    }
}

impl SoupCard for SoupKernels {
    fn capacity(&self) -> usize {
        self.slots
    }

    /// A lesson that finds no free place is left out. The hash is that of the shader's `look_up`.
    fn teach(&mut self, lesson: &Lesson) {
        let pairs: [u32; 8] = bytemuck::cast(lesson.rows);
        let hash = pairs.iter().fold(0_u32, |hash, pair| (hash.rotate_right(15) ^ pair).wrapping_mul(HASH_FACTOR));
        let mut places = (0..MOST_PROBES).map(|probe| ((hash >> (32 - LESSON_BITS)) + probe) % LESSON_PLACES);
        if let Some(place) = places.find(|&place| !self.is_place_taken[place as usize]) {
            self.is_place_taken[place as usize] = true;
            let offset = u64::from(place) * size_of::<Lesson>() as u64;
            self.batch.gpu.queue.write_buffer(&self.lessons, offset, bytemuck::bytes_of(lesson));
        }
    }

    fn advance(&mut self, queue: &mut VecDeque<Seed>) -> Result<Vec<Record>, EngineError> {
        // Only about as much as is needed crosses to the card and back.
        let room = (2 * self.last_ended + self.slots / 8).min(self.slots);
        let offered = (self.slots - self.running + room).min(self.slots).min(queue.len());
        let (gpu, began) = (&self.batch.gpu, Instant::now());
        gpu.queue.write_buffer(&self.seeds, 0, bytemuck::cast_slice(&queue.make_contiguous()[..offered]));
        gpu.queue.write_buffer(&self.exchange, 0, bytemuck::cast_slice(&[offered as u32, room as u32, 0, 0]));
        self.batch.run(0, 2 * self.passes as usize);

        let size = HEADER_BYTES + (room * size_of::<Record>()) as u64;
        let copy =
            |encoder: &mut wgpu::CommandEncoder, to: &_| encoder.copy_buffer_to_buffer(&self.exchange, 0, to, 0, size);
        let (taken, records) = self.batch.read(size, copy, |bytes| {
            let (header, records) = bytes.split_at(HEADER_BYTES as usize);
            let [_, _, taken, reported] = bytemuck::pod_read_unaligned::<[u32; 4]>(header).map(|count| count as usize);
            let records = records.chunks(size_of::<Record>()).take(reported).map(bytemuck::pod_read_unaligned);
            (taken.min(offered), Vec::from_iter(records))
        })?;
        queue.drain(..taken);
        (self.running, self.last_ended) = ((self.running + taken).saturating_sub(records.len()), records.len());
        let is_short = began.elapsed() < ROUND_TIME;
        self.passes = if is_short { self.passes + 1 } else { self.passes - 1 }.clamp(1, MOST_PASSES);
        Ok(records)
    }
}
