//! The one place where a [`TabAction`] is carried out.

use lifescope_core::camera::Position;
use lifescope_core::life::{Rect, Soup, Symmetry};
use lifescope_core::session::Operation;
use lifescope_core::session::requests::{GoTo, Redo, Reset, Scrub, Step, Undo};
use lifescope_core::text::grouped;

use super::action::TabAction;
use super::editor::Tool;
use super::{Editor, Tab};
use crate::viewer::open_request::Occasion;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::Command;
use crate::viewer::tasks::Kind;

/// What the user is told cannot be done, if a move fails.
const MOVING: &str = "reach that generation";

impl Tab {
    pub(in crate::viewer) fn apply(&mut self, action: TabAction, shared: &mut Shared) {
        if !action.leaves_floating() {
            self.put_down();
        }
        if !action.leaves_trace() {
            self.editor.forget_trace();
        }
        let speed = self.simulation.speed();
        match action {
            TabAction::ToggleRun => self.toggle_run(),
            TabAction::RunBackwards => self.run_backwards(shared),
            TabAction::Step => self.simulation.tell(Step(1), MOVING),
            TabAction::StepBack => {
                self.warn_if_before_history(self.status().generation.saturating_sub(1), shared);
                self.simulation.tell(Step(-1), MOVING);
            }
            TabAction::LongStep => self.simulation.tell(Step(speed.exact_step().unwrap_or(1).into()), MOVING),
            TabAction::Reset => {
                self.simulation.tell(Reset, MOVING);
                self.camera.return_to_initial_view();
                self.restart_script();
            }
            TabAction::GoToGeneration(generation) => {
                self.warn_if_before_history(generation, shared);
                self.simulation.tell(GoTo(generation), MOVING);
            }
            TabAction::Scrub(generation) => self.simulation.tell(Scrub(generation), MOVING),
            TabAction::Faster => self.shift_speed(1),
            TabAction::Slower => self.shift_speed(-1),
            TabAction::SetSpeed(speed) => self.choose_speed(speed),
            TabAction::ToggleSpeedByZoom => self.toggle_speed_by_zoom(),
            TabAction::StepByPeriod => self.step_by_period(),
            TabAction::Undo if self.editor.put_back() => {}
            TabAction::Undo => self.simulation.tell(Undo, "go back"),
            TabAction::Redo => self.simulation.tell(Redo, "redo"),

            TabAction::Describe(about) => self.describe(about),
            TabAction::Compare => {
                self.simulation.pause();
                self.copy_for_comparison();
            }
            TabAction::OpenScene(scene) => self.open_scene(scene, true, shared),
            TabAction::NewSoup(recipe) => self.new_soup(recipe, shared),
            TabAction::Reseed => self.reseed(shared),
            TabAction::NewEmpty => self.new_empty(),
            TabAction::SetRule(rule) => self.simulation.operate(Operation::SetRule(rule)),
            TabAction::TuneRule(rule, group) => self.simulation.operate_in(Some(group), Operation::SetRule(rule)),
            TabAction::FindRule(name) => self.find_rule(name, shared),
            TabAction::ClearHistory => self.simulation.operate(Operation::ClearHistory(self.editor.selection())),
            TabAction::ReverseRule => self.simulation.operate(Operation::ReverseRule),
            TabAction::PinEngine(engine) => self.simulation.command(Command::Pin(engine)),

            TabAction::Open(item) => self.open_item(item, Occasion::Chosen, shared),
            TabAction::Drop(paths) => self.open_paths(paths, shared.read_options(), Occasion::Dropped),
            TabAction::OpenPaths(paths) => self.open_paths(paths, shared.read_options(), Occasion::Chosen),
            TabAction::NextFile => self.go_to_file(|current, count| (current + 1) % count, shared),
            TabAction::PreviousFile => self.go_to_file(|current, count| (current + count - 1) % count, shared),
            TabAction::GoToFile(place) => self.go_to_file(|_, _| place, shared),
            TabAction::Save(path) => self.save(&path, None, shared),
            TabAction::SaveToOwnFile(path) => self.save_to_own_file(&path, None, shared),
            TabAction::SaveSelection(path) => {
                if let Some(area) = self.editor.require_selection(shared.notices()) {
                    self.save(&path, Some(area), shared);
                }
            }
            TabAction::ExportPopulation(path) => self.export_population(path, shared),
            TabAction::Export(path, order) => self.export(path, order, shared),

            TabAction::Pan(pixels) => self.camera.steer().pan(pixels),
            TabAction::Nudge(direction) => self.edit(shared, |editor, with| editor.nudge(direction, with)),
            TabAction::ZoomBy(factor) => self.camera.zoom_by(factor, self.editor.pointer()),
            TabAction::Pinch(factor) => {
                self.camera.zoom_by(factor, self.editor.pointer());
                self.camera.arrive();
            }
            TabAction::SetZoom(zoom) => self.camera.set_zoom(zoom, None),
            TabAction::Fit => self.camera.fit(self.status().whole_pattern()),
            TabAction::FitSelection => self.with_selection(shared, |tab, area| tab.camera.fit(area)),
            TabAction::ToggleKeepFitting => self.camera.toggle_keep_fitting(self.status().whole_pattern()),
            TabAction::GoTo(cell) => self.camera.look_at(Position { cell, fraction: [0.5; 2] }),
            TabAction::LookAt(position) => {
                self.camera.look_at(position);
                self.camera.arrive();
            }
            TabAction::GoToBusiest => self.go_to_busy_place(shared),
            TabAction::ToggleFollow if !self.camera.is_following() => self.follow_spaceship(),
            TabAction::ToggleFollow | TabAction::StopTracking => {
                self.camera.stop_tracking();
                self.stop_tour();
            }

            TabAction::ToggleTour => self.toggle_tour(shared),
            TabAction::AddBookmark(name) => self.add_bookmark(&name, shared),
            TabAction::GoToBookmark(index) => self.visit_bookmark(index),
            TabAction::NextBookmark => self.step_bookmarks(true, shared),
            TabAction::PreviousBookmark => self.step_bookmarks(false, shared),
            TabAction::GoToNote(index) => self.visit_note(index),
            TabAction::HoldLabel(text) => {
                self.hold_label(text);
                self.editor.set_tool(Tool::Label);
            }
            TabAction::EditScript(edit) => self.edit_script(&edit),

            TabAction::PointerMoved(pixel) => self.edit(shared, |editor, with| editor.move_pointer(pixel, with)),
            TabAction::PointerLeft => self.editor.pointer_left(&self.camera),
            TabAction::Press(pixel, button) => self.edit(shared, |editor, with| editor.press(pixel, button, with)),
            TabAction::Release(pixel) => {
                self.edit(shared, |editor, with| editor.move_pointer(pixel, with));
                self.editor.finish_note().into_iter().for_each(|ends| self.add_note(ends));
                self.edit(shared, |editor, with| editor.release(pixel, with));
            }
            TabAction::SetTool(tool) => self.editor.set_tool(tool),
            TabAction::SetBrush(side) => self.editor.set_brush(side),
            TabAction::SetDrawState(state) => self.editor.set_draw_state(state),
            TabAction::LetGo => self.editor.let_go(),

            TabAction::SelectAll => self.editor.select(self.status().bounds),
            TabAction::Deselect => self.editor.select(None),
            TabAction::Copy => self.copy(Kind::Copy),
            TabAction::CopyAsPost => self.copy_as_post(),
            TabAction::Cut => self.with_selection(shared, |tab, area| {
                tab.copy(Kind::Cut);
                tab.simulation.command(Command::Cut(area));
            }),
            TabAction::ShrinkSelection => self.with_selection(shared, Self::shrink),
            TabAction::Advance(by) => self.edit(shared, |editor, with| editor.advance(by, with)),
            TabAction::AdvanceOutside => {
                self.with_selection(shared, |tab, area| tab.simulation.operate(Operation::AdvanceOutside(area)))
            }
            TabAction::InvertSelection => {
                self.with_selection(shared, |tab, area| tab.simulation.operate(Operation::Invert(area)))
            }
            TabAction::TileSelection => self.edit(shared, Editor::tile),
            TabAction::ClearSelection => {
                self.with_selection(shared, |tab, area| tab.simulation.operate(Operation::Clear(area)))
            }
            TabAction::CropToSelection => {
                self.with_selection(shared, |tab, area| tab.simulation.operate(Operation::Crop(area)))
            }
            TabAction::FillSelection(density) => self.with_selection(shared, |tab, area| {
                tab.simulation.operate(Operation::Fill(Soup { area, density, seed: fastrand::u64(..) }));
            }),
            TabAction::MoveSelection(shift) => {
                self.edit(shared, |editor, with| editor.shift_selection(Symmetry::Identity, shift, with))
            }
            TabAction::Turn(symmetry) => self.edit(shared, |editor, with| editor.turn(symmetry, with)),
            TabAction::Identify => self.identify(),
            TabAction::Stamp(item) => self.pick_up_item(item, shared),
            TabAction::LandStamp => self.edit(shared, |editor, with| editor.land_stamp(false, with)),
            TabAction::StepFit(by) => self.step_fit(by, shared),
            TabAction::SetGoal(goal) => self.set_goal(goal, shared),
            TabAction::KeepStamp(name) => self.keep_stamp(&name, shared),
            TabAction::UseOfferedRule => self.use_offered_rule(shared),
            TabAction::StampIntoPrevious => self.stamp_into_previous(shared),

            TabAction::TakeCensus => self.take_census(None),
            TabAction::OpenFoundSoup(soup) => self.open_found_soup(soup),
            TabAction::MarkKind(apgcode) => self.mark_kind(apgcode),
            TabAction::FindCopies => self.with_selection(shared, Self::find_copies),
            TabAction::NextMark => self.visit_mark(true),
            TabAction::PreviousMark => self.visit_mark(false),
            TabAction::Unmark => {
                self.tasks.cancel_all(Kind::Mark);
                self.marks = None;
            }
            TabAction::ShowBirth => self.show_birth(shared),
            TabAction::CopyKind(apgcode) => self.copy_kind(&apgcode, shared),
            TabAction::ExportCensus(path) => self.export_census(path, shared),
        }
    }

    fn toggle_run(&mut self) {
        if self.simulation.is_running() {
            self.simulation.pause();
        } else if self.status().is_moving() && self.tasks.has(Kind::Jump) {
            self.tasks.cancel_all(Kind::Jump);
        } else {
            self.simulation.command(Command::Run);
        }
    }

    fn run_backwards(&mut self, shared: &mut Shared) {
        match self.status().rule.backwards() {
            None => shared
                .notices()
                .info("Only a reversible rule runs backwards, such as Critters on the plane or a torus."),
            Some(_) if self.status().generation == 0 => shared.notices().info("There is no generation before 0."),
            Some(_) => self.simulation.command(Command::RunBackwards),
        }
    }

    fn warn_if_before_history(&self, generation: u64, shared: &mut Shared) {
        let [first, _] = self.status().timeline;
        if generation < first && self.status().rule.backwards().is_none() {
            shared.notices().info(&format!("History reaches back to generation {}.", grouped(&first)));
        }
    }

    fn with_selection(&mut self, shared: &mut Shared, act: impl FnOnce(&mut Self, Rect)) {
        if let Some(area) = self.editor.require_selection(shared.notices()) {
            act(self, area);
        }
    }
}
