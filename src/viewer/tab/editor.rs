//! The tools, the selection and the stamp, and what pressing, dragging and releasing do with them.

use lifescope_core::camera::Pixel;
use lifescope_core::life::{Point, Rect, Rule, Symmetry};
use lifescope_core::session::requests::Reading;
use lifescope_core::session::{Figure, MAX_BRUSH, Operation, Placement, UndoGroup, brush_at, composed};

use super::background::TabTasks;
use super::camera_control::CameraControl;
use super::held::{Floating, Hand, Landing, Load};
use crate::viewer::notices::Notices;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::{Simulation, Status};
use crate::viewer::stamp::{Ghost, Outline, Phase, Stamp};
use crate::viewer::storage::Settings;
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
    Figure(Figure),
    /// Floods the cells of one state, as far as the selection or else the view.
    Fill,
    /// Takes a cell's state to draw with.
    Pick,
    /// Drags out a selection, or moves the selected cells.
    Select,
    /// Zooms to a dragged rectangle.
    Zoom,
    /// These two make one note each.
    Label,
    Arrow,
}

impl Tool {
    /// Whether it changes cells to the state that is chosen, or chooses that state.
    pub fn paints(self) -> bool {
        matches!(self, Self::Draw | Self::Erase | Self::Figure(_) | Self::Fill | Self::Pick)
    }
}

/// What an edit acts on.
pub struct Surroundings<'a> {
    pub camera: &'a mut CameraControl,
    pub simulation: &'a mut Simulation,
    pub tasks: &'a mut TabTasks,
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
    hand: Hand,
}

enum Drag {
    Pan { last: Pixel },
    Stroke { group: UndoGroup, last: Point, state: u8 },
    Figure { figure: Figure, ends: [Point; 2], state: u8 },
    Select { pressed: Pixel, corner: Point },
    Move { last: Point, has_moved: bool },
    Zoom { corners: [Pixel; 2] },
    Note { ends: [Point; 2] },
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
        (matches!(self.tool, Tool::Draw | Tool::Erase | Tool::Figure(_)) && !self.has_stamp())
            .then(|| brush_at(cell, self.brush()))
    }

    /// A state that the rule has.
    pub fn draw_state(&self, rule: &Rule) -> u8 {
        self.draw_state.filter(|&state| u16::from(state) < rule.states()).unwrap_or(1)
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    pub fn has_stamp(&self) -> bool {
        self.hand.load.stamp.is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Two opposite corners, while dragging with the zoom tool.
    pub fn zoom_box(&self) -> Option<[Pixel; 2]> {
        if let Some(Drag::Zoom { corners }) = self.drag { Some(corners) } else { None }
    }

    pub fn ghost(&self, control: &CameraControl, status: &Status) -> Option<Ghost> {
        let (camera, rule) = (&control.camera(), &status.rule);
        match (&self.drag, &self.hand.load.stamp) {
            (&Some(Drag::Figure { figure, ends, .. }), _) => {
                let cells = figure.cells(ends, self.brush(), 1, camera.visible()).ok()?;
                let area = Rect::spanning(ends[0], ends[1]);
                Some(Outline::new(&cells, rule, area).ghost(&Placement::at_rest(area), camera, rule))
            }
            (_, Some(stamp)) => Some(stamp.outline.ghost(&self.stamp_placement(control, status)?, camera, rule)),
            _ => Some(self.floating.as_ref()?.ghost(camera, rule)),
        }
    }

    fn load(&self) -> Option<&Load> {
        if self.has_stamp() { Some(&self.hand.load) } else { self.floating.as_ref().map(|floating| &floating.load) }
    }

    /// The generations that the stamp or the floating selection has been advanced by.
    pub fn phase(&self) -> u64 {
        self.load().map_or(0, |load| load.generations)
    }

    /// What putting down the stamp or the floating selection would do.
    pub fn landing(
        &self,
        control: &CameraControl,
        status: &Status,
        settings: &Settings,
    ) -> Option<(Landing, Operation)> {
        let (load, mode) = (self.load()?, settings.stamp_mode);
        let (placement, operation) = if self.has_stamp() {
            self.stamp_placement(control, status)
                .and_then(|placement| Some((placement, self.hand.operation(placement, mode)?)))?
        } else {
            self.floating
                .as_ref()
                .map(|floating| (floating.placement, Operation::Move(floating.placement, load.generations)))?
        };
        let phase = load.stamp.as_ref().map(|stamp| Phase { stamp: stamp.id, generations: load.generations });
        Some((
            Landing { placement, phase, mode, generations: settings.preview_generations, tip: status.tip },
            operation,
        ))
    }

    /// The pointer, the tool and the stamp go with the user from one tab to another.
    pub fn take_over(&mut self, other: &mut Self) {
        (self.pointer, self.tool, self.brush, self.drag) = (other.pointer, other.tool, other.brush, None);
        (self.hand, other.drag) = (Hand { parked: None, ..std::mem::take(&mut other.hand) }, None);
    }

    pub fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.hand, self.drag) = (tool, Hand::default(), None);
    }

    pub fn set_brush(&mut self, side: u32) {
        self.brush = side;
    }

    pub fn set_draw_state(&mut self, state: u8) {
        self.draw_state = Some(state);
    }

    fn pick(&mut self, state: u8) {
        self.set_tool(if state == 0 { Tool::Erase } else { Tool::Draw });
        if state != 0 {
            self.set_draw_state(state);
        }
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
        if let Some(floating) = self.floating.take() {
            self.selection = floating.area().intersection(&simulation.status().grid());
            floating.operation().into_iter().for_each(|operation| simulation.operate(operation));
        }
    }

    /// Takes a floating selection back to where its cells are. Says whether there was one.
    pub fn put_back(&mut self) -> bool {
        self.drag.take_if(|drag| matches!(drag, Drag::Move { .. }));
        let Some(floating) = self.floating.take() else { return false };
        self.selection = Some(floating.placement.from);
        true
    }

    /// The selection, or a reminder that one is needed.
    pub fn require_selection(&self, notices: &mut Notices) -> Option<Rect> {
        if self.selection.is_none() {
            notices.info("Select a rectangle first.");
        }
        self.selection
    }

    pub fn hold(&mut self, stamp: Option<Box<Stamp>>) {
        self.hand = Hand { load: Load { stamp, generations: 0 }, ..Hand::default() };
    }

    /// Ends the drag, or if there is none drops the stamp.
    pub fn let_go(&mut self) {
        if self.drag.take().is_none() {
            self.hold(None);
        }
    }

    /// The universe is being replaced.
    pub fn leave(&mut self) {
        (self.selection, self.floating, self.drag) = (None, None, None);
    }

    pub fn lifted(&mut self, area: Rect, cells: Option<Box<Stamp>>, with: &mut Surroundings) {
        if let Some(Floating { load, .. }) = self.floating.as_mut().filter(|floating| floating.placement.from == area) {
            load.stamp = cells;
            if load.generations > 0 {
                load.redraw(with.simulation.status(), with.tasks);
            }
        }
    }

    pub fn on_advanced(&mut self, phase: Phase, outline: &Outline) {
        let loads = self.floating.iter_mut().map(|floating| &mut floating.load).chain([&mut self.hand.load]);
        loads.for_each(|load| load.on_advanced(phase, outline));
    }

    /// The stamp if there is one, and otherwise the selected cells.
    pub fn advance(&mut self, by: i8, with: &mut Surroundings) {
        if !self.has_stamp() {
            self.shift_selection(Symmetry::Identity, [0, 0], with);
        }
        let load = if self.has_stamp() {
            Some(&mut self.hand.load)
        } else {
            self.floating.as_mut().map(|floating| &mut floating.load)
        };
        load.into_iter().for_each(|load| load.advance(by, with.simulation.status(), with.tasks));
    }

    /// Moves the stamp or the floating selection by a cell. With neither, it moves the view.
    pub fn nudge(&mut self, direction: [i8; 2], with: &mut Surroundings) {
        if self.has_stamp() {
            let step = with.simulation.status().rule.properties().rounded_shift(direction.map(i64::from), true);
            self.hand.nudge = [0, 1].map(|axis| self.hand.nudge[axis] + step[axis]);
        } else if self.is_floating() {
            self.shift_selection(Symmetry::Identity, direction.map(i64::from), with);
        } else {
            with.camera.steer().nudge(direction);
        }
    }

    pub fn pointer_left(&mut self, control: &CameraControl) {
        self.hand.parked = self.pointer.take().map(|pixel| control.camera().cell_at(pixel)).or(self.hand.parked);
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
            (Button::Secondary, _) if self.has_stamp() => return self.hold(None),
            (Button::Primary, Tool::Draw) => self.stroke(UndoGroup::fresh(), [cell; 2], state, with),
            (Button::Primary | Button::Secondary, Tool::Draw | Tool::Erase) => {
                self.stroke(UndoGroup::fresh(), [cell; 2], 0, with)
            }
            (Button::Primary | Button::Secondary, Tool::Figure(figure)) => {
                Drag::Figure { figure, ends: [cell; 2], state: if button == Button::Primary { state } else { 0 } }
            }
            (Button::Primary | Button::Secondary, Tool::Fill) => {
                let within =
                    self.selection.filter(|area| area.contains(cell)).unwrap_or(with.camera.camera().visible());
                let (seed, state) = (cell, if button == Button::Primary { state } else { 0 });
                let within = within.intersection(&with.simulation.status().grid());
                if let Some(within) = within {
                    with.simulation.operate(Operation::FloodFill { seed, within, state });
                }
                return;
            }
            (Button::Primary, Tool::Select) if grabs => Drag::Move { last: cell, has_moved: false },
            (Button::Primary, Tool::Select) => {
                self.selection = None;
                Drag::Select { pressed: pixel, corner: cell }
            }
            (Button::Primary, Tool::Pick) => {
                let cells = (&mut *with.simulation, Some(Rect::spanning(cell, cell)));
                let pick = move |reading: Reading, _: &_| Ok(reading.pattern.state(cell));
                return with.tasks.start_on_cells(cells, (Kind::Inspect, "Picking a state"), pick, |tab, _, state| {
                    tab.editor.pick(state)
                });
            }
            (Button::Primary, Tool::Zoom) => Drag::Zoom { corners: [pixel; 2] },
            (Button::Primary, Tool::Label | Tool::Arrow) => Drag::Note { ends: [cell; 2] },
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
            Drag::Stroke { group, last, state } if last != cell => self.stroke(group, [last, cell], state, with),
            Drag::Select { pressed, corner } if self.selection.is_some() || !with.is_click(pressed, pixel) => {
                self.selection = Rect::spanning(corner, cell).intersection(&with.simulation.status().grid());
                drag
            }
            Drag::Move { last, .. } if last != cell => {
                let shift = [cell.x.saturating_sub(last.x), cell.y.saturating_sub(last.y)];
                let shift = with.simulation.status().rule.properties().rounded_shift(shift, false);
                let fits = self.float(Symmetry::Identity, shift, with);
                Drag::Move { last: if fits { last.moved(shift) } else { last }, has_moved: true }
            }
            Drag::Figure { figure, ends, state } => Drag::Figure { figure, ends: [ends[0], cell], state },
            Drag::Zoom { corners } => Drag::Zoom { corners: [corners[0], pixel] },
            Drag::Note { ends } if self.tool == Tool::Arrow => Drag::Note { ends: [ends[0], cell] },
            unchanged => unchanged,
        });
    }

    /// The two ends of the arrow that is being drawn. A label's are the same cell.
    pub fn note_ends(&self) -> Option<[Point; 2]> {
        if let Some(Drag::Note { ends }) = self.drag { Some(ends) } else { None }
    }

    /// Ends the drag of a note, if that is under way, and goes back to panning.
    pub fn finish_note(&mut self) -> Option<[Point; 2]> {
        self.note_ends().inspect(|_| self.set_tool(Tool::Pan))
    }

    pub fn release(&mut self, pixel: Pixel, with: &mut Surroundings) {
        self.move_pointer(pixel, with);
        match self.drag.take() {
            Some(Drag::Move { has_moved: false, .. }) => {
                self.put_down(with.simulation);
                self.selection = None;
            }
            Some(Drag::Figure { figure, ends, state }) => {
                with.simulation.operate(Operation::Stroke { figure, ends, brush: self.brush(), state });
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

    fn stroke(&self, group: UndoGroup, [from, to]: [Point; 2], state: u8, with: &mut Surroundings) -> Drag {
        // The view must not slide from under the brush.
        with.camera.steer();
        with.simulation.operate_in(
            Some(group),
            Operation::Stroke { figure: Figure::Line, ends: [from, to], brush: self.brush(), state },
        );
        Drag::Stroke { group, last: to, state }
    }

    pub fn turn(&mut self, turn: Symmetry, with: &mut Surroundings) {
        if let Some(stamp) = &mut self.hand.load.stamp {
            stamp.symmetry = composed(stamp.symmetry, turn);
        } else {
            self.shift_selection(turn, [0, 0], with);
        }
    }

    pub fn shift_selection(&mut self, symmetry: Symmetry, shift: [i64; 2], with: &mut Surroundings) {
        if self.require_selection(with.shared.notices()).is_some() && !self.float(symmetry, shift, with) {
            with.shared.notices().warning("The selection would leave the grid.");
        }
    }

    /// Lifts the selection if it is not floating yet. Says whether it could go there.
    fn float(&mut self, symmetry: Symmetry, shift: [i64; 2], with: &mut Surroundings) -> bool {
        let present =
            self.floating.as_ref().map(|floating| floating.placement).or(self.selection.map(Placement::at_rest));
        let rule = &with.simulation.status().rule;
        let shift = rule.properties().rounded_shift(shift, true);
        let wanted = present.and_then(|placement| Some(placement.then(symmetry, shift)?.aligned(rule, 0)));
        let Some(placement) = wanted.filter(|placement| placement.lands_within(with.simulation.status().grid())) else {
            return false;
        };
        self.floating.get_or_insert_with(|| Floating::lift(placement, with.simulation, with.tasks)).placement =
            placement;
        self.selection = Some(placement.to);
        true
    }

    fn stamp_placement(&self, control: &CameraControl, status: &Status) -> Option<Placement> {
        let parked = self.hand.parked.filter(|_| self.pointer.is_none());
        self.hand.placement(parked.unwrap_or_else(|| control.camera().cell_at(control.focus(self.pointer))), status)
    }

    pub fn land_stamp(&mut self, with: &mut Surroundings) {
        let grid = with.simulation.status().grid();
        let placement = self
            .stamp_placement(with.camera, with.simulation.status())
            .filter(|placement| placement.to.intersection(&grid).is_some());
        let mode = with.shared.settings().stamp_mode;
        if let Some(operation) = placement.and_then(|placement| self.hand.operation(placement, mode)) {
            self.hold(None);
            with.simulation.operate(operation);
        } else if self.has_stamp() {
            with.shared.notices().warning("The stamp is outside the grid.");
        }
    }
}

impl Surroundings<'_> {
    fn is_click(&self, from: Pixel, to: Pixel) -> bool {
        let [across, down] = to.offset_from(from);
        across.hypot(down) < CLICK * self.camera.scale()
    }
}
