//! Paints the main view, the minimap and the magnifier, each only when it is out of date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::camera::Camera;
use lifescope_core::life::{Rect, Rule};
use lifescope_core::session::requests::Summarise;
use lifescope_core::session::{Error, Session, TimelineId};

use super::protocol::{Inset, PaintRequest, Pictures};
use crate::gpu::{Canvas, Gpu};
use crate::theme::{ColourMode, Style};

/// While the universe moves, the minimap waits this long, and takes at most one part in this many of the time.
const MINIMAP_WAIT: Duration = Duration::from_millis(300);
const MINIMAP_SHARE: u32 = 30;
/// Pixels a cell.
const MINIMAP_CLOSEST: f64 = 4.0;

struct CachedCanvas {
    canvas: Canvas,
    /// The last picture, with its style and the session's revision.
    last: Option<(Inset, Style, u64)>,
}

impl CachedCanvas {
    fn paint(&mut self, session: &mut Session, camera: Camera, style: &Style) -> Result<Inset, Error> {
        if let Some((inset, old_style, revision)) = &self.last
            && (inset.camera, old_style, *revision) == (camera, style, session.revision())
            && !inset.picture.is_adapting()
        {
            return Ok(inset.clone());
        }
        let inset = Inset { camera, picture: self.canvas.paint(session, &camera, style)? };
        self.last = Some((inset.clone(), style.clone(), session.revision()));
        Ok(inset)
    }
}

pub struct Painter {
    main: CachedCanvas,
    minimap: CachedCanvas,
    magnifier: CachedCanvas,
    minimap_due: Instant,
    timeline: Option<TimelineId>,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        let [main, minimap, magnifier] = [(); 3].map(|()| CachedCanvas { canvas: Canvas::new(gpu), last: None });
        Self { main, minimap, magnifier, minimap_due: Instant::now(), timeline: None }
    }

    pub fn main_canvas(&mut self) -> &mut Canvas {
        self.main.last = None;
        self.set_haste(false);
        &mut self.main.canvas
    }

    /// See [`Canvas::set_haste`].
    pub fn set_haste(&mut self, is_in_haste: bool) {
        [&mut self.main, &mut self.minimap, &mut self.magnifier]
            .into_iter()
            .for_each(|cached| cached.canvas.set_haste(is_in_haste));
    }

    fn forget(&mut self, has_past: bool) {
        [&mut self.main, &mut self.minimap, &mut self.magnifier]
            .into_iter()
            .for_each(|cached| cached.canvas.forget(has_past));
        (self.main.last, self.magnifier.last) = (None, None);
    }

    /// Whether the last picture was in other colours, so that it has left nothing to go on.
    pub fn lacks_memory(&self, request: &PaintRequest) -> bool {
        request.style.mode != ColourMode::Plain && !self.main.canvas.remembers(request.style.mode)
    }

    pub fn paint_run_up(&mut self, session: &mut Session, request: &PaintRequest, is_first: bool) -> Result<(), Error> {
        if is_first {
            self.timeline = Some(request.timeline);
            self.forget(session.generation() > session.history().first_generation());
        }
        let bounds = session.request_now(Summarise)?.bounds;
        self.set_haste(false);
        self.paint(session, request, bounds, false).map(drop)
    }

    pub fn paint(
        &mut self,
        session: &mut Session,
        request: &PaintRequest,
        bounds: Option<Rect>,
        moving: bool,
    ) -> Result<Pictures, Error> {
        if self.timeline != Some(request.timeline) {
            self.timeline = Some(request.timeline);
            self.forget(false);
            self.minimap.last = None;
        }
        let (rule, generation) = (session.universe().rule().clone(), session.generation());
        let aimed = |camera: Camera| {
            let camera = camera.on_lattice_of(&rule);
            request.motion.map_or(camera, |motion| motion.carry(camera, generation))
        };
        let main = self.main.paint(session, aimed(session.view()), &request.style)?.picture;
        let magnifier = request.magnifier.map(|camera| self.magnifier.paint(session, aimed(camera), &request.style));
        let last = self.minimap.last.as_ref().map(|(inset, ..)| inset.clone());
        let minimap = match request.minimap {
            None => None,
            Some(_) if moving && last.is_some() && Instant::now() < self.minimap_due => last,
            Some(size) => {
                let began = Instant::now();
                let camera = minimap_camera(size, &rule, bounds, last.map(|inset| inset.camera));
                let inset =
                    self.minimap.paint(session, camera, &Style { grid_lines: false, ..request.style.clone() })?;
                self.minimap_due = began + MINIMAP_WAIT.max(began.elapsed() * MINIMAP_SHARE);
                Some(inset)
            }
        };
        Ok(Pictures { gpu: self.main.canvas.gpu().clone(), main, minimap, magnifier: magnifier.transpose()? })
    }
}

/// Shows a finite grid whole. Otherwise it shows the pattern, and holds still until that outgrows it or shrinks.
fn minimap_camera(size: [u32; 2], rule: &Rule, bounds: Option<Rect>, last: Option<Camera>) -> Camera {
    let blank = Camera::new(size).on_lattice_of(rule);
    if let Some(grid) = rule.topology().finite_area() {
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
