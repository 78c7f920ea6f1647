//! The tools, the selection and the stamp, and what pressing, dragging and releasing do with them.

use super::camera_control::CameraControl;
use super::floating::Floating;
use crate::camera::Pixel;
use crate::life::{Point, Rect, Rule, Symmetry};
use crate::viewer::editing::{Ghost, MAX_BRUSH, Operation, Stamp, brush_at};
use crate::viewer::history::Id;
use crate::viewer::notices::Notices;
use crate::viewer::placement::{Placement, Turn, composed};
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
    floating: Option<Floating>,
    stamp: Option<Box<Stamp>>,
}

enum Drag {
    Pan { last: Pixel },
    Stroke { gesture: Id, last: Point, state: u8 },
    Select { pressed: Pixel, corner: Point },
    Move { last: Point, has_moved: bool },
    Zoom { corners: [Pixel; 2] },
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
        match (&self.stamp, &self.floating) {
            (Some(stamp), _) => Some(stamp.ghost(&self.stamp_placement(control)?, &control.camera(), rule)),
            (None, floating) => Some(floating.as_ref()?.ghost(&control.camera(), rule)),
        }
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
        self.floating.take_if(|_| area != self.selection);
        self.selection = area;
    }

    pub fn is_floating(&self) -> bool {
        self.floating.is_some()
    }

    /// Moves the cells of a floating selection, as one step of undo.
    pub fn put_down(&mut self, simulation: &mut Simulation) {
        let placement = self.floating.take().map(|floating| floating.placement);
        if let Some(placement) = placement.filter(|placement| *placement != Placement::at_rest(placement.from)) {
            simulation.operate(Operation::Move(placement));
        }
    }

    /// Takes a floating selection back to where its cells are. Says whether there was one.
    pub fn put_back(&mut self) -> bool {
        self.drag.take_if(|drag| matches!(drag, Drag::Move { .. }));
        self.floating.take().map(|floating| self.selection = Some(floating.placement.from)).is_some()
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
        (self.selection, self.floating, self.drag) = (None, None, None);
    }

    pub fn lifted(&mut self, area: Rect, cells: Option<Box<Stamp>>) {
        if let Some(floating) = self.floating.as_mut().filter(|floating| floating.placement.from == area) {
            floating.cells = cells;
        }
    }

    pub fn pointer_left(&mut self) {
        self.pointer = None;
    }

    pub fn press(&mut self, pixel: Pixel, button: Button, with: &mut Surroundings) {
        let pixel = clamped(pixel);
        (self.pointer, self.drag) = (Some(pixel), None);
        let (cell, state) = (with.camera.camera().cell_at(pixel), self.draw_state(&with.simulation.status().rule));
        let grabs = self.tool == Tool::Select && self.selection.is_some_and(|area| area.contains(cell));
        let looks = matches!(self.tool, Tool::Pan | Tool::Zoom) || button == Button::Middle;
        if self.has_stamp() || !(grabs || looks) {
            self.put_down(with.simulation);
        }
        self.drag = Some(match (button, self.tool) {
            (Button::Primary, _) if self.has_stamp() => return self.land_stamp(with),
            (Button::Secondary, _) if self.has_stamp() => return self.stamp = None,
            (Button::Primary, Tool::Draw) => self.stroke(Id::fresh(), [cell; 2], state, with),
            (Button::Primary | Button::Secondary, Tool::Draw | Tool::Erase) => {
                self.stroke(Id::fresh(), [cell; 2], 0, with)
            }
            (Button::Primary, Tool::Select) if grabs => Drag::Move { last: cell, has_moved: false },
            (Button::Primary, Tool::Select) => {
                self.selection = None;
                Drag::Select { pressed: pixel, corner: cell }
            }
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
            Drag::Move { last, .. } if last != cell => {
                let shift = [cell.x.saturating_sub(last.x), cell.y.saturating_sub(last.y)];
                let fits = self.float(Symmetry::Identity, shift, with);
                Drag::Move { last: if fits { cell } else { last }, has_moved: true }
            }
            Drag::Zoom { corners } => Drag::Zoom { corners: [corners[0], pixel] },
            unchanged => unchanged,
        });
    }

    pub fn release(&mut self, pixel: Pixel, with: &mut Surroundings) {
        self.move_pointer(pixel, with);
        match self.drag.take() {
            Some(Drag::Move { has_moved: false, .. }) => {
                self.put_down(with.simulation);
                self.selection = None;
            }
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
        } else {
            self.shift_selection(turn.into(), [0, 0], with);
        }
    }

    pub fn shift_selection(&mut self, symmetry: Symmetry, shift: [i64; 2], with: &mut Surroundings) {
        if self.require_selection(&mut with.shared.notices).is_some() && !self.float(symmetry, shift, with) {
            with.shared.notices.warning("The selection would leave the grid.");
        }
    }

    /// Lifts the selection if it is not floating yet. Says whether it could go there.
    fn float(&mut self, symmetry: Symmetry, shift: [i64; 2], with: &mut Surroundings) -> bool {
        let present =
            self.floating.as_ref().map(|floating| floating.placement).or(self.selection.map(Placement::at_rest));
        let wanted = present.and_then(|placement| placement.then(symmetry, shift));
        let Some(placement) = wanted.filter(|placement| placement.lands_within(with.simulation.status().grid())) else {
            return false;
        };
        self.floating.get_or_insert_with(|| Floating::lift(placement, with.simulation, with.shared)).placement =
            placement;
        self.selection = Some(placement.to);
        true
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
