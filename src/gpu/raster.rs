//! What an engine hands over to be painted.

use lifescope_core::engine::Raster;
use lifescope_core::life::{EngineError, Rect, Region, Samples};

/// The numbers are those of paint.wgsl.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RasterSource {
    Cells = 0,
    Counts = 1,
    Samples = 2,
}

/// The cells of a region, wherever they are kept.
pub struct DeviceRaster {
    pub region: Region,
    pub source: RasterSource,
    pub planes: u32,
    pub texture: Option<wgpu::TextureView>,
    /// The cells, if their colours are to be blended. Samples have `tints` instead, laid out as `pages` are.
    pub cells: Option<wgpu::TextureView>,
    pub tints: Vec<u32>,
    /// The slot of each tile in view, or the bits of each sample.
    pub pages: Vec<u32>,
    pub pages_size: [u32; 2],
    pub first_square: [i32; 2],
    pub grid_end: [i32; 2],
    /// The squares outside which all is empty, counted from the region's first.
    pub occupied: Option<Rect>,
}

impl TryFrom<Raster> for DeviceRaster {
    type Error = EngineError;

    fn try_from(raster: Raster) -> Result<Self, EngineError> {
        match raster {
            Raster::Samples(samples) => Ok(samples.into()),
            Raster::OnDevice(raster) => raster
                .downcast()
                .map(|own| *own)
                .map_err(|_| EngineError::Unsupported("this engine cannot be drawn".into())),
        }
    }
}

impl From<Samples> for DeviceRaster {
    fn from(Samples { region, values, tints }: Samples) -> Self {
        let rows = || values.chunks(region.width as usize).map(|row| row.iter().any(|&value| value != 0.0));
        let occupied = rows().position(|used| used).zip(rows().rposition(|used| used)).map(|(top, bottom)| Rect {
            left: 0,
            top: top as i64,
            right: i64::from(region.width) - 1,
            bottom: bottom as i64,
        });
        Self {
            region,
            source: RasterSource::Samples,
            planes: 1,
            texture: None,
            cells: None,
            pages_size: [region.width, region.height],
            pages: values.into_iter().map(f32::to_bits).collect(),
            tints: tints.into_iter().map(|[red, green, blue]| u32::from_le_bytes([red, green, blue, 255])).collect(),
            first_square: [0; 2],
            grid_end: [0; 2],
            occupied,
        }
    }
}
