//! The two storage textures of tiles, and the buffers with an entry for each slot. `shaders/tiles.wgsl` has the layout.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lifescope_core::life::{EngineError, Rule};
use lifescope_core::tiles::{Slots, Tiling};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::gpu::device::{Gpu, Image, extent};

pub const TILE_LOG2: u32 = 8;
pub const TILE: i64 = 1 << TILE_LOG2;

/// Texels in one plane of a tile.
pub const TILE_TEXELS: u32 = 2 * TILE as u32;
pub const TEXEL_BYTES: u32 = 16;
const COUNT_TEXELS: u32 = 64;

/// Unused texels at the end of each row. With a power of two for a width, tiles that are stepped together would
/// compete for one set of a CPU's cache.
const PADDING: u32 = 12;

/// Room for this many more tiles must be left on the adapter, as a staging buffer that cannot be had loses the device.
const HEADROOM_TILES: u32 = 8192;

/// A strip names its slot in 19 bits.
const MAX_SLOTS: u32 = 1 << 19;

pub fn tiling(rule: &Rule) -> Tiling {
    // The apron covers the furthest that a change can wake, which is more than the deepest pass reads.
    Tiling::new(rule, TILE_LOG2, 32)
}

/// `Tile` in tiles.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TileRecord {
    /// The fourth of each row is padding.
    pub around: [[u32; 4]; 3],
    pub columns: [i16; 2],
    pub rows: [i16; 2],
    pub stepped: u32,
    padding: u32,
}

/// `Changes` in tiles.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Changes {
    pub west_half: u32,
    pub east_half: u32,
    pub near_west: u32,
    pub near_east: u32,
    pub uncounted: u32,
}

/// `TileStats` in stats.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TileStats {
    pub totals: u32,
    pub bounds: [u8; 4],
    pub fingerprint: u32,
    pub some_states: [u8; 4],
}

/// One of the two textures, and what is known about the cells in it.
pub struct Side {
    pub cells: Image,
    pub counts: Image,
    pub changes: wgpu::Buffer,
    pub stats: wgpu::Buffer,
}

pub struct Atlas {
    pub gpu: Arc<Gpu>,
    pub planes: u32,
    pub sides: [Side; 2],
    /// Which side holds the present generation.
    pub now: usize,
    pub records: wgpu::Buffer,
    /// How many tiles it has room for.
    pub capacity: u32,
    /// The slots of a column from here on are not used.
    pub column_height: u32,
    /// Goes up whenever the resources are replaced, which outdates their bind groups.
    pub edition: u64,
}

impl Gpu {
    /// The most slots that fit both the adapter and `budget` bytes.
    pub(super) fn slot_limit(&self, planes: u32, budget: u64) -> u32 {
        let column = 1 << self.dialect().slot_bits;
        let widest = (self.device.limits().max_texture_dimension_2d - PADDING) / (TILE_TEXELS * planes);
        // The software drivers address a texture with 31 bits, and on GL a larger one fails without an error.
        let largest = if self.is_emulated() { (1 << 30) / (TILE_TEXELS * TEXEL_BYTES * planes) - 1 } else { MAX_SLOTS };
        let slots = (budget / slot_bytes(planes)).min(largest.min(widest * column).into()) as u32;
        let columns = slots.div_ceil(column).max(1);
        slots / columns * columns
    }

    /// How many slots of each column are used, so that whole columns come to the budget.
    pub(super) fn column_height(&self, planes: u32, budget: u64) -> u32 {
        let (slots, column) = (self.slot_limit(planes, budget), 1 << self.dialect().slot_bits);
        if slots <= column { column } else { slots / slots.div_ceil(column) }
    }
}

fn slot_bytes(planes: u32) -> u64 {
    let texels = TILE_TEXELS * planes + COUNT_TEXELS + 2 * PADDING;
    2 * (u64::from(texels * TEXEL_BYTES) + (size_of::<Changes>() + size_of::<TileStats>()) as u64)
        + size_of::<TileRecord>() as u64
}

impl Side {
    fn new(gpu: &Gpu, planes: u32, capacity: u32, column: u32) -> Result<Self, EngineError> {
        let end = end_slot(gpu, capacity, column);
        let image = |tile_texels: u32| {
            let size = [capacity.div_ceil(column) * tile_texels + PADDING, capacity.min(column)];
            gpu.texture(size, TextureFormat::Rgba32Uint, TextureUsages::STORAGE_BINDING)
        };
        gpu.allocate(|| Self {
            cells: image(TILE_TEXELS * planes),
            counts: image(COUNT_TEXELS),
            changes: slot_buffer::<Changes>(gpu, end),
            stats: slot_buffer::<TileStats>(gpu, end),
        })
    }
}

/// One past the last slot of so many tiles.
fn end_slot(gpu: &Gpu, tiles: u32, column_height: u32) -> u32 {
    (((tiles - 1) / column_height) << gpu.dialect().slot_bits) + (tiles - 1) % column_height + 1
}

fn slot_buffer<T>(gpu: &Gpu, capacity: u32) -> wgpu::Buffer {
    gpu.buffer(u64::from(capacity) * size_of::<T>() as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
}

impl Atlas {
    pub fn new(gpu: &Arc<Gpu>, planes: u32, budget: u64) -> Result<Self, EngineError> {
        Ok(Self {
            sides: [Side::new(gpu, planes, 1, 1)?, Side::new(gpu, planes, 1, 1)?],
            records: gpu.allocate(|| slot_buffer::<TileRecord>(gpu, 1))?,
            gpu: gpu.clone(),
            planes,
            now: 0,
            capacity: 1,
            column_height: gpu.column_height(planes, budget),
            edition: 0,
        })
    }

    pub fn current(&self) -> &Side {
        &self.sides[self.now]
    }

    /// Makes the side that a pass has written the present one. A hollow card has written nothing.
    pub fn swap_sides(&mut self) {
        if !self.gpu.is_hollow() {
            self.now = 1 - self.now;
        }
    }

    /// Goes before each dispatch that may use the cells as storage textures.
    pub fn barrier(&self, pass: &mut wgpu::ComputePass) {
        self.gpu.barrier(pass, self.sides.iter().map(|side| &side.cells));
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.capacity) * slot_bytes(self.planes)
    }

    /// Makes room for `slots`, keeping the present generation. The other side comes out blank, so every tile must be
    /// woken, even after a failure.
    ///
    /// The old spare side goes first, so that no more than the final size is ever held, unless a bind group keeps it.
    pub fn grow(&mut self, slots: u32) -> Result<(), EngineError> {
        let column = self.column_height;
        let capacity = if slots > column { slots.next_multiple_of(column) } else { slots };
        let (gpu, spare) = (self.gpu.clone(), 1 - self.now);
        if !gpu.has_room_for(u64::from(capacity.saturating_sub(self.capacity)) * slot_bytes(self.planes)) {
            return Err(gpu.out_of_memory());
        }
        self.edition += 1;
        self.sides[spare] = Side::new(&gpu, self.planes, 1, 1)?;
        let grown = self.grow_current(capacity).and_then(|()| {
            let _headroom =
                gpu.allocate(|| gpu.buffer(u64::from(capacity.min(HEADROOM_TILES)) << 13, BufferUsages::STORAGE))?;
            Side::new(&gpu, self.planes, capacity, column)
        });
        match grown {
            Ok(side) => (self.sides[spare], self.capacity) = (side, capacity),
            Err(error) => {
                // Without a spare side the cells can still be read and saved; `can_step` tells.
                if let Ok(side) = Side::new(&gpu, self.planes, self.capacity, column) {
                    self.sides[spare] = side;
                }
                return Err(error);
            }
        }
        Ok(())
    }

    pub fn end_slot(&self) -> u32 {
        end_slot(&self.gpu, self.capacity, self.column_height)
    }

    pub fn can_step(&self) -> bool {
        self.sides[1 - self.now].changes.size() >= u64::from(self.end_slot()) * size_of::<Changes>() as u64
    }

    fn grow_current(&mut self, capacity: u32) -> Result<(), EngineError> {
        let gpu = &self.gpu;
        gpu.wait(&gpu.flush())?;
        let (old, new) = (&self.sides[self.now], Side::new(gpu, self.planes, capacity, self.column_height)?);
        let records = gpu.allocate(|| slot_buffer::<TileRecord>(gpu, end_slot(gpu, capacity, self.column_height)))?;
        let copied = gpu.copy(|encoder| {
            for (from, to) in [(&old.cells, &new.cells), (&old.counts, &new.counts)] {
                let size = [0, 1].map(|axis| from.size()[axis].min(to.size()[axis]));
                encoder.copy_texture_to_texture(from.at([0, 0]), to.at([0, 0]), extent(size));
            }
            for (from, to) in [(&old.changes, &new.changes), (&old.stats, &new.stats), (&self.records, &records)] {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()));
            }
        });
        gpu.wait(&copied)?;
        (self.sides[self.now], self.records) = (new, records);
        Ok(())
    }

    /// The first texel of a slot.
    pub fn corner(&self, slot: u32) -> [u32; 2] {
        let bits = self.gpu.dialect().slot_bits;
        [(slot >> bits) * TILE_TEXELS * self.planes, slot & ((1 << bits) - 1)]
    }

    /// Cuts tiles, sorted by slot, into runs that each fill one rectangle of the texture.
    pub fn rectangles<'a, T>(&self, tiles: &'a [(u32, T)]) -> impl Iterator<Item = &'a [(u32, T)]> + use<'a, T> {
        let bits = self.gpu.dialect().slot_bits;
        tiles.chunk_by(move |(a, _), (b, _)| a + 1 == *b && a >> bits == b >> bits)
    }

    pub fn write_changes(&self, side: usize, first_slot: u32, count: usize, changes: Changes) {
        let offset = u64::from(first_slot) * size_of::<Changes>() as u64;
        self.gpu.queue.write_buffer(&self.sides[side].changes, offset, bytemuck::cast_slice(&vec![changes; count]));
    }

    /// Hands the GPU the tiles and neighbours that have changed.
    pub fn write_records(&self, slots: &mut Slots) {
        let Some(changed) = slots.take_changes() else { return };
        let record = |slot: u32| {
            let Some(tile) = slots.tile(slot) else { return TileRecord::zeroed() };
            let ([columns, rows], around) = (slots.tiling.spans(tile), slots.around(slot));
            let around = [0, 3, 6].map(|first| [around[first], around[first + 1], around[first + 2], 0]);
            TileRecord { around, columns, rows, stepped: slots.tiling.holds(tile).into(), padding: 0 }
        };
        let offset = u64::from(*changed.start()) * size_of::<TileRecord>() as u64;
        self.gpu.queue.write_buffer(
            &self.records,
            offset,
            bytemuck::cast_slice(&changed.map(record).collect::<Vec<_>>()),
        );
    }
}
