//! Where the view points, and what the simulation is asked to paint.

use super::follow::{self, Found};
use super::simulation::{Message, View, finite_grid};
use super::tasks::Kind;
use super::{Pixel, Viewer};
use crate::life::{Point, Rect};
use crate::view::{Camera, Position};

/// In points.
const MINIMAP_SIZE: [f64; 2] = [200.0, 150.0];
const MAGNIFIER_SIDE: f64 = 180.0;
/// Points a cell in the magnifier. It shows while the view is at less than half of this.
const MAGNIFIED: f64 = 4.0;
/// How far from the pointer a spaceship is looked for, in cells.
const SEARCH_REACH: f64 = 200.0;

impl Viewer {
    /// The pointer if it is in the view, and otherwise the middle.
    pub(super) fn focus(&self) -> Pixel {
        self.pointer.pixel.unwrap_or_else(|| self.navigator.middle())
    }

    /// Gives the camera back to the user, where it now is.
    pub(super) fn stop_tracking(&mut self) {
        self.keep_fitting = false;
        if let Some(drift) = self.drift.take() {
            let generation = self.shown_generation();
            self.navigator.adjust(|camera| *camera = drift.carry(*camera, generation));
        }
    }

    pub(super) fn shown_generation(&self) -> u64 {
        self.picture().map_or(self.status.generation, |picture| picture.generation())
    }

    pub(super) fn zoom_by(&mut self, factor: f64) {
        self.keep_fitting = false;
        self.navigator.zoom_about(self.focus(), self.navigator.target().zoom * factor);
    }

    pub(super) fn look_at(&mut self, centre: Position) {
        self.stop_tracking();
        self.navigator.go_to(centre, self.navigator.target().zoom);
    }

    pub(super) fn whole_pattern(&self) -> Rect {
        // An empty universe is for drawing in, so its cells must be large enough to see.
        let small_grid = finite_grid(&self.status.rule).filter(|grid| grid.width().max(grid.height()) <= 200);
        self.status.bounds.or(small_grid).unwrap_or(Rect::centred(64, 48))
    }

    pub(super) fn fit(&mut self, area: Rect) {
        self.stop_tracking();
        self.navigator.fit(area);
    }

    pub(super) fn toggle_keep_fitting(&mut self) {
        if std::mem::take(&mut self.keep_fitting) {
            return;
        }
        self.fit(self.whole_pattern());
        self.keep_fitting = true;
    }

    /// Moves only when the pattern nears the view's edge or shrinks well inside it, so that the view does not shake.
    pub(super) fn keep_fit(&mut self) {
        let Some(bounds) = self.status.bounds.filter(|_| self.keep_fitting) else { return };
        let (target, tight) = (self.navigator.target(), self.navigator.fitting(bounds));
        let inner = Camera { zoom: target.zoom / 0.92, ..target }.visible();
        if inner.intersection(&bounds) != Some(bounds) || target.zoom < tight.zoom * 0.6 {
            self.navigator.go_to(tight.centre, tight.zoom * 0.8);
        }
    }

    pub(super) fn show_busiest(&mut self, area: Option<Rect>) {
        let Some(area) = area else { return self.notices.info("Nothing is changing.") };
        self.fit(area);
    }

    pub(super) fn toggle_follow(&mut self) {
        if self.drift.is_some() {
            return self.stop_tracking();
        }
        let (selection, focus) = (self.selection, self.camera().position_at(self.focus()));
        let near = Rect::spanning(focus.moved([-SEARCH_REACH; 2]).cell, focus.moved([SEARCH_REACH; 2]).cell);
        let small = self.status.population < 100_000_u32.into();
        let area = selection.unwrap_or(if small { Rect::EVERYWHERE } else { near });
        let (timeline, to): (_, Point) = (self.timeline, focus.cell);
        self.spawn_on_cells(
            area,
            Kind::Inspect,
            "Looking for a spaceship".into(),
            move |reading, progress| {
                let pattern = &reading.pattern;
                let whole = || (selection.is_some() || small).then(|| follow::whole(pattern, progress)).flatten();
                Ok(follow::nearest(pattern, to, progress).or_else(whole))
            },
            move |viewer, found| match found {
                Some(found) if viewer.timeline == timeline => viewer.follow(found),
                _ => viewer.notices.info("No spaceship found. Point at one, or select the whole of it, and try again."),
            },
        );
    }

    fn follow(&mut self, (drift, ship): Found) {
        self.stop_tracking();
        // From here on the navigator works in the ship's frame, so take off the way that the ship has come.
        let aimed = Camera { centre: ship, ..self.navigator.target() };
        let come = ship.offset_from(drift.carry(aimed, self.shown_generation()).centre);
        self.navigator.adjust(|camera| camera.centre = camera.centre.moved(come));
        self.navigator.go_to(ship, aimed.zoom.max(2.0 * self.navigator.scale()));
        (self.drift, self.selection) = (Some(drift), None);
    }

    /// Before any drift.
    pub(super) fn magnifier_camera(&self) -> Option<Camera> {
        let (camera, scale) = (self.navigator.camera(), self.navigator.scale());
        let pixel =
            self.pointer.pixel.filter(|_| self.settings().magnifier && camera.zoom < MAGNIFIED * scale / 2.0)?;
        let (centre, size) = (camera.position_at(pixel).cell.into(), [(MAGNIFIER_SIDE * scale / 2.0) as u32 * 2; 2]);
        Some(Camera { centre, zoom: (MAGNIFIED * scale).round(), size, ..camera })
    }

    pub(super) fn send_view(&mut self) {
        let view = self.timeline.filter(|_| self.visible).map(|timeline| View {
            timeline,
            camera: self.navigator.camera(),
            drift: self.drift,
            style: self.style.clone(),
            minimap: self.settings().minimap.then(|| MINIMAP_SIZE.map(|side| (side * self.navigator.scale()) as u32)),
            magnifier: self.magnifier_camera(),
        });
        if view != self.sent_view {
            self.sent_view.clone_from(&view);
            self.simulation.send(Message::View(view));
        }
    }
}
