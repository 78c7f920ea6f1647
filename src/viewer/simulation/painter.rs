//! Paints the views, the minimap and the magnifier, each only when it is out of date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::camera::Camera;
use lifescope_core::life::{Rect, Rule};
use lifescope_core::session::{Error, Session, TimelineId};

use super::protocol::{Aim, Inset, PaintRequest, Pictures};
use crate::gpu::{Canvas, Gpu, Manner};
use crate::theme::Style;
use crate::viewer::pane_id::PaneId;

/// While the universe moves, the minimap waits this long, and takes at most one part in this many of the time.
const MINIMAP_WAIT: Duration = Duration::from_millis(300);
const MINIMAP_SHARE: u32 = 30;
/// Pixels a cell.
const MINIMAP_CLOSEST: f64 = 4.0;

struct CachedCanvas {
    canvas: Canvas,
    /// The last picture, with its style, and the revisions of the session and of its log of changes.
    last: Option<(Inset, Style, [u64; 2])>,
}

impl CachedCanvas {
    fn new(gpu: &Arc<Gpu>) -> Self {
        Self { canvas: Canvas::new(gpu), last: None }
    }

    fn paint(&mut self, session: &mut Session, camera: Camera, style: &Style, manner: Manner) -> Result<Inset, Error> {
        let revisions = [session.revision(), session.change_log().revision()];
        if let Some((inset, old_style, old_revisions)) = &self.last
            && (inset.camera, old_style, *old_revisions) == (camera, style, revisions)
            && !inset.picture.is_adapting()
        {
            return Ok(inset.clone());
        }
        self.canvas.set_manner(manner);
        let inset = Inset { camera, picture: self.canvas.paint(session, &camera, style)? };
        self.last = Some((inset.clone(), style.clone(), revisions));
        Ok(inset)
    }
}

pub struct Painter {
    gpu: Arc<Gpu>,
    /// One for each view, the main one first.
    views: Vec<(Option<PaneId>, CachedCanvas)>,
    minimap: CachedCanvas,
    magnifier: CachedCanvas,
    minimap_due: Instant,
    timeline: Option<TimelineId>,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        let [minimap, magnifier] = [(); 2].map(|()| CachedCanvas::new(gpu));
        Self { gpu: gpu.clone(), views: Vec::new(), minimap, magnifier, minimap_due: Instant::now(), timeline: None }
    }

    /// A canvas for a picture that looks as the main view does.
    pub fn canvas_like_the_view(&self) -> Canvas {
        let mut canvas = self.views.first().map_or_else(|| Canvas::new(&self.gpu), |(_, main)| main.canvas.for_piece());
        canvas.set_manner(Manner::Patient);
        canvas
    }

    /// Gives each view the canvas that it had, or a new one.
    fn arrange(&mut self, aims: &[Aim]) {
        let mut old = std::mem::take(&mut self.views);
        for aim in aims {
            let own = old.extract_if(.., |(pane, _)| *pane == aim.pane).next();
            self.views.push(own.unwrap_or_else(|| (aim.pane, CachedCanvas::new(&self.gpu))));
        }
    }

    pub fn paint(
        &mut self,
        session: &mut Session,
        request: &PaintRequest,
        bounds: Option<Rect>,
        moving: bool,
        manner: Manner,
    ) -> Result<Pictures, Error> {
        if self.timeline != Some(request.timeline) {
            *self = Self { timeline: Some(request.timeline), ..Self::new(&self.gpu) };
        }
        let (rule, generation) = (session.universe().rule().clone(), session.generation());
        let aimed = |Aim { camera, motion, .. }| {
            let camera = camera.on_lattice_of(&rule);
            motion.map_or(camera, |motion| motion.carry(camera, generation))
        };
        let aims = [&[Aim { camera: session.view(), ..request.main }], &request.others[..]].concat();
        self.arrange(&aims);
        let mut views = Vec::new();
        for (aim, (pane, canvas)) in aims.into_iter().zip(&mut self.views) {
            views.push((*pane, canvas.paint(session, aimed(aim), &request.style, manner)?.picture));
        }
        let magnified =
            |camera| self.magnifier.paint(session, aimed(Aim { camera, ..request.main }), &request.style, manner);
        let magnifier = request.magnifier.map(magnified).transpose()?;
        let last = self.minimap.last.as_ref().map(|(inset, ..)| inset.clone());
        let minimap = match request.minimap {
            None => None,
            Some(_) if moving && last.is_some() && Instant::now() < self.minimap_due => last,
            Some(size) => {
                let began = Instant::now();
                let camera = minimap_camera(size, &rule, bounds, last.map(|inset| inset.camera));
                let style = Style { grid_lines: false, ..request.style.clone() };
                // The first picture in a style may compile a shader, so it does not tell what the next will cost.
                let is_familiar = self.minimap.last.as_ref().is_some_and(|(_, old_style, _)| *old_style == style);
                let inset = self.minimap.paint(session, camera, &style, manner)?;
                let cost = if is_familiar { began.elapsed() } else { Duration::ZERO };
                self.minimap_due = began + MINIMAP_WAIT.max(cost * MINIMAP_SHARE);
                Some(inset)
            }
        };
        Ok(Pictures { gpu: self.gpu.clone(), views, minimap, magnifier })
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
        (last.size, last.cell_shape) == (size, blank.cell_shape)
            && last.zoom * 3.0 > tight.zoom
            && last.visible().intersection(&area) == Some(area)
    };
    last.filter(still_good).unwrap_or(Camera { zoom: (tight.zoom * 0.75).max(Camera::MIN_ZOOM), ..tight })
}
