//! Paints the main view, the minimap and the magnifier, each only when it is out of date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::protocol::{Pictures, View};
use super::session::Session;
use crate::gpu::{Canvas, Gpu};
use crate::life::{EngineError, Rect, Rule};
use crate::view::{Camera, Style};
use crate::viewer::Inset;

/// While the universe moves, the minimap waits this long, and takes at most one part in this many of the time.
const MINIMAP_WAIT: Duration = Duration::from_millis(300);
const MINIMAP_SHARE: u32 = 30;
/// Pixels a cell.
const MINIMAP_CLOSEST: f64 = 4.0;

struct Easel {
    canvas: Canvas,
    /// The last picture, with its style and the session's revision.
    last: Option<(Inset, Style, u64)>,
}

impl Easel {
    fn paint(&mut self, session: &mut Session, camera: Camera, style: &Style) -> Result<Inset, EngineError> {
        if let Some((inset, old_style, revision)) = &self.last
            && (inset.camera, old_style, *revision) == (camera, style, session.revision)
        {
            return Ok(inset.clone());
        }
        let inset = Inset { camera, picture: session.universe.paint(&mut self.canvas, &camera, style)? };
        self.last = Some((inset.clone(), style.clone(), session.revision));
        Ok(inset)
    }
}

pub struct Painter {
    main: Easel,
    minimap: Easel,
    magnifier: Easel,
    minimap_due: Instant,
    restarts: u64,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        let [main, minimap, magnifier] = [(); 3].map(|()| Easel { canvas: Canvas::new(gpu), last: None });
        Self { main, minimap, magnifier, minimap_due: Instant::now(), restarts: 0 }
    }

    pub fn main_canvas(&mut self) -> &mut Canvas {
        self.main.last = None;
        &mut self.main.canvas
    }

    pub fn paint(
        &mut self,
        session: &mut Session,
        view: &View,
        bounds: Option<Rect>,
        moving: bool,
    ) -> Result<Pictures, EngineError> {
        if self.restarts != session.restarts {
            self.restarts = session.restarts;
            for easel in [&mut self.main, &mut self.minimap, &mut self.magnifier] {
                easel.canvas.forget();
                easel.last = None;
            }
        }
        let (rule, generation) = (session.universe.rule().clone(), session.generation());
        let aimed = |camera: Camera| {
            let camera = Camera { hexagonal: is_hexagonal(&rule), ..camera };
            view.drift.map_or(camera, |drift| drift.carry(camera, generation))
        };
        let main = self.main.paint(session, aimed(view.camera), &view.style)?.picture;
        let magnifier = view.magnifier.map(|camera| self.magnifier.paint(session, aimed(camera), &view.style));
        let last = self.minimap.last.as_ref().map(|(inset, ..)| inset.clone());
        let minimap = match view.minimap {
            None => None,
            Some(_) if moving && last.is_some() && Instant::now() < self.minimap_due => last,
            Some(size) => {
                let began = Instant::now();
                let camera = minimap_camera(size, &rule, bounds, last.map(|inset| inset.camera));
                let inset = self.minimap.paint(session, camera, &Style { grid_lines: false, ..view.style.clone() })?;
                self.minimap_due = began + MINIMAP_WAIT.max(began.elapsed() * MINIMAP_SHARE);
                Some(inset)
            }
        };
        Ok(Pictures { main, minimap, magnifier: magnifier.transpose()? })
    }
}

pub fn is_hexagonal(rule: &Rule) -> bool {
    rule.neighbourhood() == crate::life::Neighbourhood::Hexagonal
}

/// The whole of a grid that is finite both ways.
pub fn finite_grid(rule: &Rule) -> Option<Rect> {
    (!rule.topology().size().contains(&0)).then(|| rule.topology().area())
}

/// Shows a finite grid whole. Otherwise it shows the pattern, and holds still until that outgrows it or shrinks.
fn minimap_camera(size: [u32; 2], rule: &Rule, bounds: Option<Rect>, last: Option<Camera>) -> Camera {
    let blank = Camera { hexagonal: is_hexagonal(rule), ..Camera::new(size) };
    if let Some(grid) = finite_grid(rule) {
        return blank.fitted(grid, Camera::MAX_ZOOM);
    }
    let area = bounds.unwrap_or(Rect::centred(1, 1));
    let tight = blank.fitted(area, MINIMAP_CLOSEST);
    let still_good = |last: &Camera| {
        (last.size, last.hexagonal) == (size, blank.hexagonal)
            && last.zoom * 3.0 > tight.zoom
            && last.visible().intersection(&area) == Some(area)
    };
    last.filter(still_good).unwrap_or(Camera { zoom: (tight.zoom * 0.75).max(Camera::MIN_ZOOM), ..tight })
}
