//! The tools, the selection and the stamp, and what pressing, dragging and releasing do with them.

use super::camera_control::CameraControl;
use crate::camera::Pixel;
use crate::life::{Point, Rect, Rule, Symmetry};
use crate::viewer::editing::{Ghost, MAX_BRUSH, Operation, Placement, Stamp, Turn, brush_at, composed};
use crate::viewer::history::Id;
use crate::viewer::notices::Notices;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::Simulation;
use crate::viewer::tasks::Kind;

/// A press and a release closer than this many points are a click.
const CLICK: f64 = 3.0;
/// No screen is this large, so further coordinates are nonsense.
const FURTHEST: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Uses the tool, or lands the stamp.
    Primary,
    /// Erases with the drawing tools, drops the stamp, and otherwise pans.
    Secondary,
    /// Pans.
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pan,
    Draw,
    Erase,
    /// Takes a cell's state to draw with.
    Pick,
    /// Drags out a selection, or moves the selected cells.
    Select,
    /// Zooms to a dragged rectangle.
    Zoom,
}

/// What an edit acts on.
pub struct Surroundings<'a> {
    pub camera: &'a mut CameraControl,
    pub simulation: &'a mut Simulation,
    pub shared: &'a mut Shared,
}

#[derive(Default)]
pub struct Editor {
    pointer: Option<Pixel>,
    drag: Option<Drag>,
    tool: Tool,
    brush: u32,
    draw_state: Option<u8>,
    selection: Option<Rect>,
    stamp: Option<Box<Stamp>>,
}

enum Drag {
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

fn clamped(Pixel(pixel): Pixel) -> Pixel {
    Pixel(pixel.map(|coordinate| if coordinate.is_nan() { 0.0 } else { coordinate.clamp(-FURTHEST, FURTHEST) }))
}

impl Editor {
    pub fn pointer(&self) -> Option<Pixel> {
        self.pointer
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn brush(&self) -> u32 {
        self.brush.clamp(1, MAX_BRUSH)
    }

    pub fn brush_area(&self, cell: Point) -> Option<Rect> {
        (matches!(self.tool, Tool::Draw | Tool::Erase) && !self.has_stamp()).then(|| brush_at(cell, self.brush()))
    }

    /// A state that the rule has.
    pub fn draw_state(&self, rule: &Rule) -> u8 {
        self.draw_state.filter(|&state| u16::from(state) < rule.states()).unwrap_or(1)
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    pub fn has_stamp(&self) -> bool {
        self.stamp.is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Two opposite corners, while dragging with the zoom tool.
    pub fn zoom_box(&self) -> Option<[Pixel; 2]> {
        if let Some(Drag::Zoom { corners }) = self.drag { Some(corners) } else { None }
    }

    pub fn ghost(&self, control: &CameraControl, rule: &Rule) -> Option<Ghost> {
        let (stamp, placement) = match &self.drag {
            Some(Drag::Move { placement, ghost, .. }) => (ghost, (*placement)?),
            _ => (&self.stamp, self.stamp_placement(control)?),
        };
        let bare = || Ghost { outline: control.camera().outline(placement.to), squares: Vec::new(), side: 1.0 };
        Some(stamp.as_ref().map_or_else(bare, |stamp| stamp.ghost(&placement, &control.camera(), rule)))
    }

    pub fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.stamp, self.drag) = (tool, None, None);
    }

    pub fn set_brush(&mut self, side: u32) {
        self.brush = side;
    }

    pub fn set_draw_state(&mut self, state: u8) {
        self.draw_state = Some(state);
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.selection = area;
    }

    /// The selection, or a reminder that one is needed.
    pub fn require_selection(&self, notices: &mut Notices) -> Option<Rect> {
        if self.selection.is_none() {
            notices.info("Select a rectangle first.");
        }
        self.selection
    }

    pub fn hold(&mut self, stamp: Option<Box<Stamp>>) {
        self.stamp = stamp;
    }

    /// Ends the drag, or if there is none drops the stamp.
    pub fn let_go(&mut self) {
        if self.drag.take().is_none() {
            self.stamp = None;
        }
    }

    /// The universe is being replaced.
    pub fn leave(&mut self) {
        (self.selection, self.drag) = (None, None);
    }

    pub fn lifted(&mut self, area: Rect, cells: Option<Box<Stamp>>) {
        match &mut self.drag {
            Some(Drag::Move { area: held, ghost, .. }) if *held == area => *ghost = cells,
            _ => {}
        }
    }

    pub fn pointer_left(&mut self) {
        self.pointer = None;
    }

    pub fn press(&mut self, pixel: Pixel, button: Button, with: &mut Surroundings) {
        let pixel = clamped(pixel);
        (self.pointer, self.drag) = (Some(pixel), None);
        let (cell, state) = (with.camera.camera().cell_at(pixel), self.draw_state(&with.simulation.status().rule));
        self.drag = Some(match (button, self.tool) {
            (Button::Primary, _) if self.has_stamp() => return self.land_stamp(with),
            (Button::Secondary, _) if self.has_stamp() => return self.stamp = None,
            (Button::Primary, Tool::Draw) => self.stroke(Id::fresh(), [cell; 2], state, with),
            (Button::Primary | Button::Secondary, Tool::Draw | Tool::Erase) => {
                self.stroke(Id::fresh(), [cell; 2], 0, with)
            }
            (Button::Primary, Tool::Select) => match self.selection.filter(|area| area.contains(cell)) {
                Some(area) => {
                    let (progress, read) = with.simulation.read(area);
                    let lift = move |_: &_| Ok(Outcome::Lifted(area, Stamp::new(read()?.pattern).map(Box::new)));
                    with.shared.tasks.spawn_with(progress, Kind::Background, String::new(), lift);
                    Drag::Move { area, grabbed: cell, placement: None, ghost: None }
                }
                None => {
                    self.selection = None;
                    Drag::Select { pressed: pixel, corner: cell }
                }
            },
            (Button::Primary, Tool::Pick) => {
                let (progress, read) = with.simulation.read(Rect::spanning(cell, cell));
                let pick = move |_: &_| Ok(Outcome::Picked(read()?.pattern.state(cell)));
                return with.shared.tasks.spawn_with(progress, Kind::Inspect, "Picking a state".into(), pick);
            }
            (Button::Primary, Tool::Zoom) => Drag::Zoom { corners: [pixel; 2] },
            _ => Drag::Pan { last: pixel },
        });
    }

    pub fn move_pointer(&mut self, pixel: Pixel, with: &mut Surroundings) {
        let pixel = clamped(pixel);
        self.pointer = Some(pixel);
        let cell = with.camera.camera().cell_at(pixel);
        let Some(drag) = self.drag.take() else { return };
        self.drag = Some(match drag {
            Drag::Pan { last } if last != pixel => {
                with.camera.steer().pan(pixel.offset_from(last));
                Drag::Pan { last: pixel }
            }
            Drag::Stroke { gesture, last, state } if last != cell => self.stroke(gesture, [last, cell], state, with),
            Drag::Select { pressed, corner } if self.selection.is_some() || !with.is_click(pressed, pixel) => {
                self.selection = Rect::spanning(corner, cell).intersection(&with.simulation.status().grid());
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

    pub fn release(&mut self, pixel: Pixel, with: &mut Surroundings) {
        self.move_pointer(pixel, with);
        match self.drag.take() {
            Some(Drag::Move { placement: None, .. }) => self.selection = None,
            Some(Drag::Move { placement, .. }) => self.relocate(placement, Operation::Move, with),
            Some(Drag::Zoom { corners: [from, to] }) if with.is_click(from, to) => {
                with.camera.zoom_by(2.0, self.pointer)
            }
            Some(Drag::Zoom { corners: [from, to] }) => {
                let camera = with.camera.camera();
                with.camera.stop_tracking();
                with.camera.steer().fill_with(Rect::spanning(camera.cell_at(from), camera.cell_at(to)));
            }
            _ => {}
        }
    }

    fn stroke(&self, gesture: Id, [from, to]: [Point; 2], state: u8, with: &mut Surroundings) -> Drag {
        // The view must not slide from under the brush.
        with.camera.steer();
        with.simulation.operate(Operation::Stroke { gesture, from, to, brush: self.brush(), state });
        Drag::Stroke { gesture, last: to, state }
    }

    pub fn turn(&mut self, turn: Turn, with: &mut Surroundings) {
        if let Some(stamp) = &mut self.stamp {
            stamp.symmetry = composed(stamp.symmetry, turn.into());
        } else if let Some(area) = self.require_selection(&mut with.shared.notices) {
            self.relocate(Placement::new(area, turn.into(), [0, 0]), Operation::Turn, with);
        }
    }

    pub fn move_selection(&mut self, shift: [i64; 2], with: &mut Surroundings) {
        if let Some(area) = self.require_selection(&mut with.shared.notices) {
            self.relocate(Placement::new(area, Symmetry::Identity, shift), Operation::Move, with);
        }
    }

    fn relocate(&mut self, to: Option<Placement>, operation: fn(Placement) -> Operation, with: &mut Surroundings) {
        match to.filter(|placement| placement.lands_within(with.simulation.status().grid())) {
            Some(placement) => {
                self.selection = Some(placement.to);
                with.simulation.operate(operation(placement));
            }
            None => with.shared.notices.warning("The selection would leave the grid."),
        }
    }

    fn stamp_placement(&self, control: &CameraControl) -> Option<Placement> {
        let stamp = self.stamp.as_ref()?;
        Placement::centred_on(stamp.area, stamp.symmetry, control.camera().cell_at(control.focus(self.pointer)))
    }

    pub fn land_stamp(&mut self, with: &mut Surroundings) {
        let grid = with.simulation.status().grid();
        let placement =
            self.stamp_placement(with.camera).filter(|placement| placement.to.intersection(&grid).is_some());
        if let Some((placement, stamp)) = placement.zip(self.stamp.take_if(|_| placement.is_some())) {
            let mode = with.shared.store.settings().stamp_mode;
            with.simulation.operate(Operation::Stamp { cells: stamp.cells, rule: stamp.rule, placement, mode });
        } else if self.has_stamp() {
            with.shared.notices.warning("The stamp is outside the grid.");
        }
    }
}

impl Surroundings<'_> {
    fn is_click(&self, from: Pixel, to: Pixel) -> bool {
        let [across, down] = to.offset_from(from);
        across.hypot(down) < CLICK * self.camera.scale()
    }
}
