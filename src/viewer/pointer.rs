//! What pressing, dragging and releasing do with each tool.

use super::editing::{Operation, Placement, Stamp};
use super::history::Id;
use super::tasks::Kind;
use super::{Button, Pixel, Tool, Viewer};
use crate::life::{Point, Rect, Symmetry};

/// A press and a release closer than this many points are a click.
const CLICK: f64 = 3.0;
/// No screen is this large, so further coordinates are nonsense.
const FURTHEST: f64 = 1e6;

#[derive(Default)]
pub struct Pointer {
    pub pixel: Option<Pixel>,
    pub drag: Option<Drag>,
}

pub enum Drag {
    Pan {
        last: Pixel,
    },
    Stroke {
        gesture: Id,
        last: Point,
        state: u8,
    },
    Select {
        pressed: Pixel,
        corner: Point,
    },
    /// The ghost comes once the cells have been read.
    Move {
        area: Rect,
        grabbed: Point,
        placement: Option<Placement>,
        ghost: Option<Box<Stamp>>,
    },
    Zoom {
        corners: [Pixel; 2],
    },
}

fn tamed(pixel: Pixel) -> Pixel {
    pixel.map(|coordinate| if coordinate.is_nan() { 0.0 } else { coordinate.clamp(-FURTHEST, FURTHEST) })
}

impl Viewer {
    pub(super) fn press(&mut self, pixel: Pixel, button: Button) {
        let pixel = tamed(pixel);
        self.pointer = Pointer { pixel: Some(pixel), drag: None };
        let cell = self.camera().cell_at(pixel);
        self.pointer.drag = Some(match (button, self.tool) {
            (Button::Primary, _) if self.stamp.is_some() => return self.land_stamp(),
            (Button::Secondary, _) if self.stamp.is_some() => return self.stamp = None,
            (Button::Primary, Tool::Draw) => self.stroke(Id::fresh(), cell, cell, self.draw_state()),
            (Button::Primary | Button::Secondary, Tool::Draw | Tool::Erase) => self.stroke(Id::fresh(), cell, cell, 0),
            (Button::Primary, Tool::Select) => match self.selection.filter(|area| area.contains(cell)) {
                Some(area) => self.grab(area, cell),
                None => {
                    self.selection = None;
                    Drag::Select { pressed: pixel, corner: cell }
                }
            },
            (Button::Primary, Tool::Zoom) => Drag::Zoom { corners: [pixel; 2] },
            _ => Drag::Pan { last: pixel },
        });
    }

    pub(super) fn move_pointer(&mut self, pixel: Pixel) {
        let pixel = tamed(pixel);
        self.pointer.pixel = Some(pixel);
        let cell = self.camera().cell_at(pixel);
        let Some(drag) = self.pointer.drag.take() else { return };
        self.pointer.drag = Some(match drag {
            Drag::Pan { last } if last != pixel => {
                self.keep_fitting = false;
                self.navigator.pan([pixel[0] - last[0], pixel[1] - last[1]]);
                Drag::Pan { last: pixel }
            }
            Drag::Stroke { gesture, last, state } if last != cell => self.stroke(gesture, last, cell, state),
            Drag::Select { pressed, corner } if self.selection.is_some() || !self.is_click(pressed, pixel) => {
                self.selection = Rect::spanning(corner, cell).intersection(&self.grid());
                drag
            }
            Drag::Move { area, grabbed, ghost, .. } => {
                let shift = [cell.x.saturating_sub(grabbed.x), cell.y.saturating_sub(grabbed.y)];
                let placement = Placement::new(area, Symmetry::Identity, shift).filter(|_| cell != grabbed);
                Drag::Move { area, grabbed, placement, ghost }
            }
            Drag::Zoom { corners } => Drag::Zoom { corners: [corners[0], pixel] },
            unchanged => unchanged,
        });
    }

    pub(super) fn release(&mut self, pixel: Pixel) {
        self.move_pointer(pixel);
        match self.pointer.drag.take() {
            Some(Drag::Move { placement: Some(placement), .. }) => self.relocate(Some(placement), Operation::Move),
            Some(Drag::Move { .. }) => self.selection = None,
            Some(Drag::Zoom { corners: [from, to] }) if self.is_click(from, to) => self.zoom_by(2.0),
            Some(Drag::Zoom { corners: [from, to] }) => {
                let camera = self.camera();
                self.stop_tracking();
                self.navigator.fill_with(Rect::spanning(camera.cell_at(from), camera.cell_at(to)));
            }
            _ => {}
        }
    }

    fn is_click(&self, from: Pixel, to: Pixel) -> bool {
        (to[0] - from[0]).hypot(to[1] - from[1]) < CLICK * self.navigator.scale()
    }

    fn stroke(&mut self, gesture: Id, from: Point, to: Point, state: u8) -> Drag {
        // The view must not slide from under the brush.
        self.keep_fitting = false;
        self.operate(Operation::Stroke { gesture, from, to, brush: self.brush, state });
        Drag::Stroke { gesture, last: to, state }
    }

    fn grab(&mut self, area: Rect, grabbed: Point) -> Drag {
        let lifted = move |viewer: &mut Viewer, stamp: Option<Stamp>| match &mut viewer.pointer.drag {
            Some(Drag::Move { area: held, ghost, .. }) if *held == area => *ghost = stamp.map(Box::new),
            _ => {}
        };
        self.spawn_on_cells(
            area,
            Kind::Background,
            String::new(),
            |reading, _| Ok(Stamp::new(reading.pattern)),
            lifted,
        );
        Drag::Move { area, grabbed, placement: None, ghost: None }
    }
}
