//! Puts cells into tiles, and takes them out again.

use bytemuck::{Pod, Zeroable};
use lifescope_core::life::{Block, Cells, CellsBuilder, EngineError, Point, Soup};
use lifescope_core::tiles::{TileId, Tiling};
use wgpu::BufferUsages;

use super::atlas::{Atlas, Changes, TEXEL_BYTES, TILE, TILE_TEXELS};
use crate::gpu::device::{Readback, extent};

/// Planes of tiles that move in one submission: 4 MiB. A staging buffer that cannot be had loses the device, and
/// a long submission holds up frames.
const BATCH: usize = 512;

/// Wakes the tile and whatever it can affect.
const EDITED: Changes = Changes { west_half: !0, east_half: !0, near_west: !0, near_east: !0, uncounted: 1 };
const BLANK: Changes = Changes { west_half: 0, east_half: 0, near_west: 0, near_east: 0, uncounted: 1 };

/// `Recipe` in soup.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SoupRecipe {
    pub keys: [u32; 2],
    pub size: [u32; 2],
    pub share: u32,
    pub fine_share: u32,
}

/// `Patch` in soup.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SoupPatch {
    pub corner: [i32; 2],
    pub slot: u32,
    pub extent: [u16; 2],
}

/// A tile is 4x4 blocks.
fn blocks() -> impl Iterator<Item = (usize, usize)> {
    (0..16).map(|index| (index % 4, index / 4))
}

/// Each method takes slots and their tiles, sorted by slot.
impl Atlas {
    /// 64-bit words in a tile.
    fn tile_words(&self) -> usize {
        (2 * TILE_TEXELS * self.planes) as usize
    }

    /// Where one row of one block's plane lies among its tile's words.
    fn word_at(&self, (column, row): (usize, usize), line: usize, plane: usize) -> usize {
        (((row * 64 + line) * 2 + column / 2) * self.planes as usize + plane) * 2 + column % 2
    }

    fn batches<'a>(&self, tiles: &'a [(u32, TileId)]) -> std::slice::Chunks<'a, (u32, TileId)> {
        tiles.chunks(BATCH / self.planes as usize)
    }

    /// The texels across and down a run of slots.
    fn size_of_run(&self, run: &[(u32, TileId)]) -> [u32; 2] {
        [TILE_TEXELS * self.planes, run.len() as u32]
    }

    fn tile_bytes(&self) -> u32 {
        TILE_TEXELS * TEXEL_BYTES * self.planes
    }

    /// Replaces the tiles' cells.
    pub fn upload(&self, tiling: &Tiling, tiles: &[(u32, TileId)], cells: &Cells) -> Result<(), EngineError> {
        let mut planes: Vec<Block> = vec![[0; 64]; self.planes as usize];
        for batch in self.batches(tiles) {
            for run in self.rectangles(batch) {
                let mut words = vec![0; run.len() * self.tile_words()];
                for (&(_, tile), words) in run.iter().zip(words.chunks_mut(self.tile_words())) {
                    let area = tiling.area_of(tile);
                    for block in blocks() {
                        let corner = Point::new(area.left + 64 * block.0 as i64, area.top + 64 * block.1 as i64);
                        cells.read_block(corner, &mut planes);
                        for (plane, lines) in planes.iter().enumerate() {
                            (0..64).for_each(|line| words[self.word_at(block, line, plane)] = lines[line]);
                        }
                    }
                }
                self.gpu.write_texels(&self.current().cells, self.corner(run[0].0), self.size_of_run(run), &words);
                self.write_changes(self.now, run[0].0, run.len(), EDITED);
            }
            // Waiting after each full batch gives the staging memory back.
            if batch.len() == BATCH / self.planes as usize {
                self.gpu.wait(&self.gpu.flush())?;
            }
        }
        Ok(())
    }

    /// Empties slots on both sides, for new tiles to move in.
    pub fn wipe(&self, tiles: &[(u32, TileId)]) -> Result<(), EngineError> {
        let (gpu, runs) = (&self.gpu, || self.batches(tiles).flat_map(|batch| self.rectangles(batch)));
        let Some(longest) = runs().map(<[_]>::len).max() else { return Ok(()) };
        let zeros =
            gpu.allocate(|| gpu.buffer(longest as u64 * u64::from(self.tile_bytes()), BufferUsages::COPY_SRC))?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.tile_bytes()), ..Default::default() };
        gpu.copy(|encoder| {
            for (run, side) in runs().flat_map(|run| [(run, 0), (run, 1)]) {
                let (from, corner) = (wgpu::TexelCopyBufferInfo { buffer: &zeros, layout }, self.corner(run[0].0));
                encoder.copy_buffer_to_texture(from, self.sides[side].cells.at(corner), extent(self.size_of_run(run)));
                self.write_changes(side, run[0].0, run.len(), BLANK);
            }
        });
        Ok(())
    }

    pub fn download(&self, tiling: &Tiling, tiles: &[(u32, TileId)]) -> Result<Cells, EngineError> {
        let tile_bytes = self.tile_bytes();
        let mut builder = CellsBuilder::new(tiling.anchor);
        let mut planes: Vec<Block> = vec![[0; 64]; self.planes as usize];
        for batch in self.batches(tiles) {
            let readback =
                Readback::start(&self.gpu, batch.len() as u64 * u64::from(tile_bytes), |encoder, buffer| {
                    let mut layout =
                        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(tile_bytes), ..Default::default() };
                    for run in self.rectangles(batch) {
                        let (from, size) = (self.corner(run[0].0), self.size_of_run(run));
                        let to = wgpu::TexelCopyBufferInfo { buffer, layout };
                        encoder.copy_texture_to_buffer(self.current().cells.at(from), to, extent(size));
                        layout.offset += run.len() as u64 * u64::from(tile_bytes);
                    }
                })?;
            let words: Vec<u64> = readback.finish(&self.gpu, bytemuck::pod_collect_to_vec)?;
            for (&(_, tile), words) in batch.iter().zip(words.chunks(self.tile_words())) {
                for block in blocks() {
                    for (plane, lines) in planes.iter_mut().enumerate() {
                        *lines = std::array::from_fn(|line| words[self.word_at(block, line, plane)]);
                    }
                    builder.add_block(tile.x * 4 + block.0 as i64, tile.y * 4 + block.1 as i64, &planes);
                }
            }
        }
        // Tiles at a glued edge also hold copies of cells from across it.
        Ok(builder.finish().clipped(tiling.topology.area()))
    }

    /// Fills empty tiles with their part of a soup.
    pub fn fill_soup(&self, tiling: &Tiling, tiles: &[(u32, TileId)], soup: &Soup) -> Result<(), EngineError> {
        let gpu = &self.gpu;
        let pipeline = gpu.tile_pipeline("fill", include_str!("../../../shaders/soup.wgsl"), self.planes, None);
        let (recipe, size) = (soup.recipe(), [soup.area.width() as u32, soup.area.height() as u32]);
        let recipe = SoupRecipe { keys: recipe.keys, size, share: recipe.share, fine_share: recipe.fine_share };
        let recipe = gpu.buffer_of(&[recipe], BufferUsages::STORAGE);
        let patch = |&(slot, tile): &(u32, TileId)| {
            let area = tiling.area_of(tile);
            let corner = [(area.left - soup.area.left) as i32, (area.top - soup.area.top) as i32];
            SoupPatch { corner, slot, extent: tiling.spans(tile).map(|[_, end]| end.min(TILE as i16) as u16) }
        };
        for batch in self.batches(tiles) {
            let patches = gpu.buffer_of(&batch.iter().map(patch).collect::<Vec<_>>(), BufferUsages::STORAGE);
            let resources = [recipe.as_entire_binding(), patches.as_entire_binding(), self.current().cells.binding()];
            let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources));
            self.rectangles(batch).for_each(|run| self.write_changes(self.now, run[0].0, run.len(), EDITED));
            gpu.wait(&gpu.compute(|pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.dispatch_workgroups(batch.len() as u32, 1, 1);
            }))?;
        }
        Ok(())
    }
}
