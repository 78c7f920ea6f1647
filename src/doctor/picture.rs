//! Checks the two render passes: at a pixel a cell, a picture must show exactly the live cells.

use std::sync::Arc;
use std::time::Instant;

use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::engine::EngineKind;
use lifescope_core::life::{Point, Rule, Soup, Start};
use lifescope_core::session::{self, Session};
use lifescope_core::universe::Options;

use super::report::{Checked, Verdict};
use crate::gpu::{Canvas, Gpu, Presenter};
use crate::theme::Style;

const SIZE: [u32; 2] = [320, 200];

pub fn check(gpu: &Arc<Gpu>) -> Checked {
    let (began, verdict) = (Instant::now(), Verdict::of(shows_the_cells(gpu)));
    Checked { subject: "a picture".into(), shape: None, verdict, seconds: began.elapsed().as_secs_f64() }
}

fn shows_the_cells(gpu: &Arc<Gpu>) -> Result<bool, session::Error> {
    let soup = Soup::new(SIZE[0] - 20, SIZE[1] - 20, 0.4, 1);
    let options = Options { engine: EngineKind::Gpu, gpu: Some(gpu.clone()), ..Options::default() };
    let mut session = Session::of(Start::Soup { soup, rule: Rule::default() }, &options, 0)?;
    let (camera, style) = (Camera { zoom: 1.0, ..Camera::new(SIZE) }, Style { grid_lines: false, ..Style::default() });
    let picture = Canvas::new(gpu).paint(&mut session, &camera, &style)?;
    let pixels = Presenter::new(gpu, wgpu::TextureFormat::Rgba8Unorm).capture(&camera, &style, &picture)?;

    let is_lit = |cell: Point| {
        let Pixel([x, y]) = camera.pixel_of(Position { cell, fraction: [0.5; 2] });
        let colour = &pixels[4 * (y as usize * SIZE[0] as usize + x as usize)..][..3];
        let distance = |other: [u8; 3]| colour.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
        distance(style.theme.live.0) < distance(style.theme.background.0)
    };
    let (cells, area) = (soup.cells()?, soup.area);
    let mut all = (area.top..=area.bottom).flat_map(|y| (area.left..=area.right).map(move |x| Point::new(x, y)));
    Ok(all.all(|cell| is_lit(cell) == (cells.get(cell) != 0)))
}
