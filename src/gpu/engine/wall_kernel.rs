//! Runs `shaders/wall.wgsl`. It is compiled once, since the rules are data.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use lifescope_core::engine::wall_card::{TILE_SIDE, TileOrder, TilePlane, WallCard};
use lifescope_core::life::{EngineError, INDEX_DIGITS, Reading, Tap, planes_for};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::batch::Batch;
use crate::gpu::device::{Dialect, Gpu, extent};
use crate::gpu::wall_cells::WallCells;

const SIDE: u32 = TILE_SIDE as u32;
/// `ALWAYS` in the shader.
const ALWAYS: u32 = 15;

/// `WallTile` in wall.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WallTile {
    pub first_tap: u32,
    pub end_tap: u32,
    pub entries: [u32; 2],
    pub planes: u32,
    pub last_state: u32,
}

pub struct WallKernel {
    /// A round is an even generation, and then an odd one.
    batch: Batch,
    cells: Arc<WallCells>,
}

pub fn wall_wgsl(dialect: Dialect) -> String {
    let constants =
        format!("const WORKGROUP_SIZE = {}u;\nconst INDEX_DIGITS = {INDEX_DIGITS}u;\n", dialect.workgroup_size);
    constants + include_str!("../../../shaders/wall.wgsl")
}

fn packed(&Tap { reads, offset: [dx, dy], digit, places }: &Tap) -> u32 {
    let line = match reads {
        Reading::Alive => 0,
        Reading::Plane(plane) => 1 + u32::from(plane),
        Reading::Always => ALWAYS,
    };
    u32::from(dx as u8) | u32::from(dy as u8) << 8 | line << 16 | digit << 20 | u32::from(places) << 24
}

/// Adds a tile's taps and entries to the words.
fn describe(order: &TileOrder, words: &mut Vec<u32>) -> WallTile {
    let Some(data) = order.data else { return WallTile::zeroed() };
    let (first_tap, mut taps) = (words.len() as u32, data.taps.clone());
    taps.sort_by_key(|tap| tap.offset[1]);
    words.extend(taps.iter().map(packed));
    let end_tap = words.len() as u32;
    let entries = data.entries.each_ref().map(|entries| {
        let first_byte = 4 * words.len() as u32;
        words.extend(entries.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        first_byte
    });
    let last_state = u32::from(order.states - 1);
    WallTile {
        first_tap,
        end_tap,
        entries,
        planes: last_state.ilog2() + 1,
        last_state: if data.decays { last_state } else { 0 },
    }
}

impl WallKernel {
    /// There must be at least one tile.
    pub fn new(gpu: &Arc<Gpu>, orders: &[TileOrder]) -> Result<Self, EngineError> {
        let compile = || gpu.compute_pipeline("step", wall_wgsl(gpu.dialect()), &[]);
        let pipeline = gpu.compile(|| gpu.pipelines.get_or_make(&("wall", 0), compile))?;
        // A buffer cannot be empty.
        let mut words = vec![0];
        let tiles = Vec::from_iter(orders.iter().map(|order| describe(order, &mut words)));
        let planes = Vec::from_iter(orders.iter().map(|order| planes_for((order.states - 1) as u8) as u32));
        let size = [SIDE * (1 + planes.iter().copied().fold(1, u32::max)), orders.len() as u32];
        gpu.allocate(|| {
            let sides = [(); 2].map(|()| gpu.texture(size, TextureFormat::Rgba32Uint, TextureUsages::STORAGE_BINDING));
            let (tiles, words) =
                (gpu.buffer_of(&tiles, BufferUsages::STORAGE), gpu.buffer_of(&words, BufferUsages::STORAGE));
            let mut batch = Batch::new(gpu.clone(), [SIDE, size[1]], sides.to_vec());
            for side in 0..2 {
                let is_odd = gpu.buffer_of(&[side as u32; 4], BufferUsages::UNIFORM);
                let images = [sides[side].binding(), sides[1 - side].binding()];
                let rules = [tiles.as_entire_binding(), words.as_entire_binding()];
                batch.add(pipeline.clone(), [is_odd.as_entire_binding()].into_iter().chain(images).chain(rules));
            }
            Self { batch, cells: Arc::new(WallCells { gpu: gpu.clone(), sides, now: 0.into(), planes }) }
        })
    }

    pub fn cells(&self) -> Arc<WallCells> {
        self.cells.clone()
    }
}

impl WallCard for WallKernel {
    /// Both sides get the cells, so that a tile which the processor steps is there to be drawn from either.
    fn write(&mut self, tile: usize, planes: &[TilePlane]) {
        let alive =
            (0..TILE_SIDE).map(|row| planes[1..].iter().fold(planes[0][row], |alive, plane| alive & !plane[row]));
        let rows = Vec::from_iter(alive.chain(planes.as_flattened().iter().copied()));
        for side in &self.cells.sides {
            self.batch.gpu.write_texels(side, [0, tile as u32], [rows.len() as u32, 1], &rows);
        }
    }

    fn step(&mut self, generations: u64) -> Result<(), EngineError> {
        let now = self.cells.now.load(Relaxed);
        let submission = self.batch.run(now, generations as usize);
        self.cells.now.store((now + generations as usize) % 2, Relaxed);
        self.batch.gpu.wait(&submission)
    }

    fn read(&mut self) -> Result<Vec<Vec<TilePlane>>, EngineError> {
        let (image, plane_bytes) = (self.cells.present(), size_of::<TilePlane>());
        let tile_bytes = image.size()[0] / SIDE * plane_bytes as u32;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(tile_bytes), ..Default::default() };
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_texture_to_buffer(
                image.at([0, 0]),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent(image.size()),
            );
        };
        self.batch.read(u64::from(tile_bytes) * u64::from(image.size()[1]), copy, |bytes| {
            let of_tile = |(lines, &planes): (&[u8], &u32)| {
                lines.chunks(plane_bytes).skip(1).take(planes as usize).map(bytemuck::pod_read_unaligned).collect()
            };
            bytes.chunks(tile_bytes as usize).zip(&self.cells.planes).map(of_tile).collect()
        })
    }
}
