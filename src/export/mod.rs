//! PNG pictures and GIF animations, drawn by the window's own render passes.

#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use lifescope_core::atomic_file;
use lifescope_core::camera::{Camera, Pixel};
use lifescope_core::life::EngineError;
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::Step;
use lifescope_core::session::{self, Session};
use lifescope_core::text::printable;

use crate::gpu::{Canvas, Gpu, Presenter};
use crate::theme::{ColourMode, Style};

/// A picture is drawn in pieces of at most this side, so that it may be larger than any texture.
const PIECE: u32 = 4096;

const MAX_PNG_SIDE: u32 = 65_536;

/// A frame is held whole while its palette is chosen.
const MAX_GIF_SIDE: u32 = PIECE;

#[derive(Clone, Debug)]
pub struct Shot {
    pub camera: Camera,
    pub style: Style,
}

#[derive(Clone, Copy, Debug)]
pub struct Film {
    pub frames: u32,
    /// Generations from one frame to the next.
    pub every: u64,
    pub frames_per_second: f64,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Session(#[from] session::Error),
    #[error("a {format} must be from 1x1 to {most}x{most} pixels")]
    Size { format: &'static str, most: u32 },
    #[error("cannot write {path}: {cause}")]
    File { path: String, cause: io::Error },
}

impl From<io::Error> for ExportError {
    fn from(cause: io::Error) -> Self {
        Self::File { path: String::new(), cause }
    }
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<(), ExportError>) -> Result<(), ExportError> {
    atomic_file::write(path, fill).map_err(|error| match error {
        ExportError::File { cause, .. } => ExportError::File { path: printable(&path.to_string_lossy()), cause },
        other => other,
    })
}

pub fn check_size(size: [u32; 2], is_gif: bool) -> Result<(), ExportError> {
    let (format, most) = if is_gif { ("GIF", MAX_GIF_SIDE) } else { ("PNG", MAX_PNG_SIDE) };
    if size.iter().all(|side| (1..=most).contains(side)) { Ok(()) } else { Err(ExportError::Size { format, most }) }
}

fn check_cancelled(progress: &Progress) -> Result<(), session::Error> {
    if progress.is_cancelled() { Err(EngineError::Cancelled.into()) } else { Ok(()) }
}

/// Generations that must be painted before the first picture, for heat and trails to build up.
pub fn warm_up(style: &Style) -> u64 {
    if style.mode == ColourMode::Plain { 0 } else { 64 }
}

/// Advances, painting each generation unseen, so that the canvas has heat and trails to show.
pub fn approach(
    session: &mut Session,
    canvas: &mut Canvas,
    shot: &Shot,
    generations: u64,
) -> Result<(), session::Error> {
    for _ in 0..generations {
        canvas.paint(session, &shot.camera, &shot.style)?;
        session.request(Step(1))?;
    }
    Ok(())
}

/// Rows of RGBA pixels.
fn pixels(
    session: &mut Session,
    canvas: &mut Canvas,
    presenter: &Presenter,
    shot: &Shot,
) -> Result<Vec<u8>, session::Error> {
    Ok(presenter.capture(&shot.camera, &shot.style, &canvas.paint(session, &shot.camera, &shot.style)?)?)
}

fn presenter(gpu: &Arc<Gpu>) -> Presenter {
    Presenter::new(gpu, wgpu::TextureFormat::Rgba8Unorm)
}

/// Writes the present generation, with whatever heat and trails `canvas` holds.
pub fn png(
    session: &mut Session,
    canvas: &mut Canvas,
    shot: &Shot,
    path: &Path,
    progress: &Progress,
) -> Result<(), ExportError> {
    check_size(shot.camera.size, false)?;
    let (presenter, [width, height]) = (presenter(canvas.gpu()), shot.camera.size);
    // Bands of about one piece's pixels, so that memory does not grow with the picture.
    let piece_rows = (PIECE * PIECE / width).min(PIECE);
    // All the pieces get the exposure of one in the middle.
    let mut meter = canvas.borrowing_memory();
    meter.paint(session, &Camera { size: shot.camera.size.map(|side| side.min(PIECE)), ..shot.camera }, &shot.style)?;
    write(path, |file| {
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        let mut stream = writer.stream_writer().map_err(io::Error::from)?;
        for top in (0..height).step_by(piece_rows as usize) {
            let mut rows = vec![Vec::new(); piece_rows.min(height - top) as usize];
            for left in (0..width).step_by(PIECE as usize) {
                check_cancelled(progress)?;
                let size = [PIECE.min(width - left), rows.len() as u32];
                let middle = [f64::from(left) + f64::from(size[0]) / 2.0, f64::from(top) + f64::from(size[1]) / 2.0];
                let camera = Camera { centre: shot.camera.position_at(Pixel(middle)), size, ..shot.camera };
                // Each piece starts from the same memory, and leaves the view's own as it was.
                let piece =
                    pixels(session, &mut canvas.for_piece(&meter), &presenter, &Shot { camera, ..shot.clone() })?;
                for (row, part) in rows.iter_mut().zip(piece.chunks(size[0] as usize * 4)) {
                    row.extend(part.chunks(4).flat_map(|pixel| &pixel[..3]));
                }
            }
            rows.iter().try_for_each(|row| stream.write_all(row))?;
            progress.report(u64::from(top) + rows.len() as u64, height.into());
        }
        stream.finish().map_err(io::Error::from)?;
        Ok(writer.finish().map_err(io::Error::from)?)
    })
}

/// Writes an endless animation that starts at the present generation, and leaves the universe at the last frame's.
pub fn gif(
    session: &mut Session,
    canvas: &mut Canvas,
    shot: &Shot,
    film: &Film,
    path: &Path,
    progress: &Progress,
) -> Result<(), ExportError> {
    check_size(shot.camera.size, true)?;
    let (presenter, [width, height]) = (presenter(canvas.gpu()), shot.camera.size.map(|side| side as u16));
    // In hundredths of a second. Browsers slow anything under two down to ten.
    let delay = ((100.0 / film.frames_per_second).round() as u16).max(2);
    write(path, |file| {
        let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        for index in 0..film.frames {
            let generations = if index == 0 { 0 } else { film.every };
            session.request_watched(Step(generations.into()), &progress.part())?;
            let mut frame =
                gif::Frame::from_rgba_speed(width, height, &mut pixels(session, canvas, &presenter, shot)?, 10);
            frame.delay = delay;
            encoder.write_frame(&frame).map_err(io::Error::other)?;
            progress.report(u64::from(index) + 1, film.frames.into());
        }
        encoder.into_inner().map_err(io::Error::other)?;
        Ok(())
    })
}
