//! The tool in use, the selection and the stamp.

mod dragging;
mod tool;

use lifescope_core::camera::Pixel;
use lifescope_core::fit::{Fit, Goal};
use lifescope_core::life::{Point, Rect, Rule, Symmetry};
use lifescope_core::session::{MAX_BRUSH, Operation, Placement, brush_at, composed};

use self::dragging::Drag;
pub use self::tool::{Button, Tool};
use super::background::TabTasks;
use super::camera_control::CameraControl;
use super::held::{Floating, Hand, Landing, Load};
use super::trace::Trace;
use crate::viewer::notices::Notices;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::{Simulation, Status};
use crate::viewer::stamp::{Ghost, Outline, Phase, Stamp};
use crate::viewer::storage::Settings;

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
    /// What a stamp is made to fit.
    goal: Goal,
    /// Its two ends.
    ruler: Option<[Point; 2]>,
    trace: Option<Trace>,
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

    pub fn stamp(&self) -> Option<&Stamp> {
        self.hand.load.stamp.as_deref()
    }

    pub fn stamp_phase(&self) -> Option<Phase> {
        Some(Phase { stamp: self.stamp()?.id, generations: self.hand.load.generations })
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    pub fn set_goal(&mut self, goal: Goal) {
        self.goal = goal;
    }

    pub fn ruler(&self) -> Option<[Point; 2]> {
        self.ruler
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_ref()
    }

    pub fn forget_trace(&mut self) {
        self.trace = None;
    }

    /// Whether `let_go` would do anything.
    pub fn holds_anything(&self) -> bool {
        self.is_dragging() || self.has_stamp() || self.ruler.is_some() || self.trace.is_some()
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

    /// Where the stamp or the floating selection is.
    pub fn placement(&self, control: &CameraControl, status: &Status) -> Option<Placement> {
        if self.has_stamp() { self.stamp_placement(control, status) } else { Some(self.floating.as_ref()?.placement) }
    }

    /// What putting down the stamp or the floating selection would do.
    pub fn landing(
        &self,
        control: &CameraControl,
        status: &Status,
        settings: &Settings,
    ) -> Option<(Landing, Operation)> {
        let (load, mode) = (self.load()?, settings.stamp_mode);
        let placement = self.placement(control, status)?;
        let stamping = self.hand.stamping(placement, mode, status);
        let operation = stamping.map_or(Operation::Move(placement, load.generations), Operation::Stamp);
        let phase = load.stamp.as_ref().map(|stamp| Phase { stamp: stamp.id, generations: load.generations });
        Some((
            Landing { placement, phase, mode, generations: settings.preview_generations, tip: status.tip },
            operation,
        ))
    }

    /// The pointer, the tool and the stamp go with the user from one tab to another.
    pub fn take_over(&mut self, other: &mut Self) {
        (self.pointer, self.tool, self.brush, self.drag) = (other.pointer, other.tool, other.brush, None);
        self.goal = other.goal.clone();
        (self.hand, other.drag) = (Hand { parked: None, pinned: None, ..std::mem::take(&mut other.hand) }, None);
    }

    pub fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.hand, self.drag, self.ruler) = (tool, Hand::default(), None, None);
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

    /// Ends the drag. If there is none, it frees the stamp from its fit, or else drops it, the ruler and the trace.
    pub fn let_go(&mut self) {
        if self.drag.take().is_some() {
            return;
        }
        if self.is_pinned() {
            return self.unpin();
        }
        (self.hand, self.ruler, self.trace) = Default::default();
    }

    /// Turns, advances and moves the stamp, and holds it there.
    pub fn pin(&mut self, fit: &Fit, generations: u64, with: &mut Surroundings) {
        let Placement { symmetry, to, .. } = fit.placement;
        let Some(stamp) = &mut self.hand.load.stamp else { return };
        let middle = to.top_left().moved([to.width(), to.height()].map(|side| (side / 2) as i64));
        (stamp.symmetry, self.hand.load.generations) = (symmetry, generations);
        (self.hand.pinned, self.hand.nudge) = (Some(middle), [0, 0]);
        let ships = fit.erases.iter().flatten().map(|&cell| (cell, 1)).collect();
        self.hand.in_the_way = Some((self.hand.spot(fit.placement, with.simulation.status()), ships));
        self.hand.load.redraw(with.simulation.status(), with.tasks);
    }

    pub fn is_pinned(&self) -> bool {
        self.hand.pinned.is_some()
    }

    pub fn unpin(&mut self) {
        (self.hand.pinned, self.hand.in_the_way) = (None, None);
    }

    /// The universe is being replaced.
    pub fn leave(&mut self) {
        (self.selection, self.floating, self.drag, self.ruler, self.trace, self.hand.pinned) = Default::default();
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

    /// If it `is_kept`, it stays in the hand for another click.
    pub fn land_stamp(&mut self, is_kept: bool, with: &mut Surroundings) {
        let grid = with.simulation.status().grid();
        let placement = self
            .stamp_placement(with.camera, with.simulation.status())
            .filter(|placement| placement.to.intersection(&grid).is_some());
        let mode = with.shared.settings().stamp_mode;
        if let Some(stamping) =
            placement.and_then(|placement| self.hand.stamping(placement, mode, with.simulation.status()))
        {
            if is_kept {
                self.unpin()
            } else {
                self.hold(None)
            }
            with.simulation.operate(Operation::Stamp(stamping));
        } else if self.has_stamp() {
            with.shared.notices().warning("The stamp is outside the grid.");
        }
    }

    /// Fills the selection with copies of the stamp, or else of its own cells.
    pub fn tile(&mut self, with: &mut Surroundings) {
        let Some(area) = self.require_selection(with.shared.notices()) else { return };
        let placement = self.stamp_placement(with.camera, with.simulation.status());
        let stamping = placement.and_then(|placement| {
            self.hand.stamping(placement, with.shared.settings().stamp_mode, with.simulation.status())
        });
        self.hold(None);
        with.simulation.operate(Operation::Tile(area, stamping));
    }
}
