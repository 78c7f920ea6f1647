//! What pressing, dragging and releasing do with each tool.

use lifescope_core::camera::Pixel;
use lifescope_core::life::{Point, Rect, Symmetry};
use lifescope_core::session::requests::Reading;
use lifescope_core::session::{Figure, Operation, UndoGroup};

use super::{Button, Editor, Surroundings, Tool};
use crate::viewer::tab::camera_control::CameraControl;
use crate::viewer::tab::grip::Grip;
use crate::viewer::tab::trace::Trace;
use crate::viewer::tasks::Kind;

/// A press and a release closer than this many points are a click.
const CLICK: f64 = 3.0;
/// No screen is this large, so further coordinates are nonsense.
const FURTHEST: f64 = 1e6;

pub(super) enum Drag {
    Pan { last: Pixel },
    Stroke { group: UndoGroup, last: Point, state: u8 },
    Figure { figure: Figure, ends: [Point; 2], state: u8 },
    Select { pressed: Pixel, corner: Point },
    Resize { grip: Grip, area: Rect, from: Point },
    Ruler { tail: Point },
    Move { last: Point, has_moved: bool },
    Zoom { corners: [Pixel; 2] },
    Note { ends: [Point; 2] },
}

fn clamped(Pixel(pixel): Pixel) -> Pixel {
    Pixel(pixel.map(|coordinate| if coordinate.is_nan() { 0.0 } else { coordinate.clamp(-FURTHEST, FURTHEST) }))
}

impl Editor {
    pub fn pointer_left(&mut self, control: &CameraControl) {
        self.hand.parked = self.pointer.take().map(|pixel| control.camera().cell_at(pixel)).or(self.hand.parked);
    }

    pub fn press(&mut self, pixel: Pixel, button: Button, with: &mut Surroundings) {
        let pixel = clamped(pixel);
        (self.pointer, self.drag) = (Some(pixel), None);
        let (cell, state) = (with.camera.camera().cell_at(pixel), self.draw_state(&with.simulation.status().rule));
        let (is_shifted, button) = if button == Button::Shifted { (true, Button::Primary) } else { (false, button) };
        let grip = self.grip(with.camera);
        let grabs = self.tool == Tool::Select && !is_shifted && self.selection.is_some_and(|area| area.contains(cell));
        let looks = matches!(self.tool, Tool::Pan | Tool::Zoom) || button == Button::Middle;
        if self.has_stamp() || !(grabs || looks) {
            self.put_down(with.simulation);
        }
        if button != Button::Middle {
            let draws = self.tool.paints() && self.tool != Tool::Pick && !self.has_stamp();
            let is_far_out = with.camera.camera().zoom < with.camera.scale();
            self.trace = (draws && is_far_out).then(|| Trace::new(cell, with.simulation.status()));
        }
        self.drag = Some(match (button, self.tool) {
            (Button::Primary, _) if self.has_stamp() => return self.land_stamp(is_shifted, with),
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
            (Button::Primary, Tool::Select) if is_shifted && let Some(area) = self.selection => {
                let grip = Grip::towards(cell, area);
                self.resize(grip, area, [grip.corner(area), cell], with)
            }
            (Button::Primary, Tool::Select) if let Some((grip, area)) = grip.zip(self.selection) => {
                Drag::Resize { grip, area, from: cell }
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
            (Button::Primary, Tool::Ruler) => {
                self.ruler = None;
                Drag::Ruler { tail: cell }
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
            Drag::Resize { grip, area, from } => self.resize(grip, area, [from, cell], with),
            Drag::Ruler { tail } => {
                self.ruler = Some([tail, cell]).filter(|_| tail != cell);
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

    /// The edge or corner of the selection that is being dragged, or that a press would take hold of.
    pub fn grip(&self, control: &CameraControl) -> Option<Grip> {
        match self.drag {
            Some(Drag::Resize { grip, .. }) => Some(grip),
            None if self.tool == Tool::Select && !self.has_stamp() && !self.is_floating() => {
                Grip::at(self.pointer?, self.selection?, &control.camera(), control.scale())
            }
            _ => None,
        }
    }

    fn resize(&mut self, grip: Grip, area: Rect, [from, to]: [Point; 2], with: &Surroundings) -> Drag {
        self.selection = grip.dragged(area, from, to).intersection(&with.simulation.status().grid());
        Drag::Resize { grip, area, from }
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
                self.trace.iter_mut().for_each(|trace| trace.extend(figure, ends));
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

    fn stroke(&mut self, group: UndoGroup, [from, to]: [Point; 2], state: u8, with: &mut Surroundings) -> Drag {
        // The view must not slide from under the brush.
        with.camera.steer();
        self.trace.iter_mut().for_each(|trace| trace.extend(Figure::Line, [from, to]));
        with.simulation.operate_in(
            Some(group),
            Operation::Stroke { figure: Figure::Line, ends: [from, to], brush: self.brush(), state },
        );
        Drag::Stroke { group, last: to, state }
    }
}

impl Surroundings<'_> {
    fn is_click(&self, from: Pixel, to: Pixel) -> bool {
        let [across, down] = to.offset_from(from);
        across.hypot(down) < CLICK * self.camera.scale()
    }
}
