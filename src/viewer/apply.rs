//! The one place where an [`Action`] is carried out.

use super::editing::Operation;
use super::history::Direction;
use super::notices::Cause;
use super::questions::{Answer, Pending};
use super::shared::Outcome;
use super::simulation::Command;
use super::source::{Occasion, Opening};
use super::tab::{self, findings, inspecting, saving};
use super::tasks::Kind;
use super::{Action, Offer, Setting, Viewer, library_index};
use crate::camera::Position;
use crate::export::Film;
use crate::life::{Rule, Soup, Symmetry, Topology};

impl Viewer {
    /// Never blocks. Call [`update`](Self::update) after a batch of these.
    pub fn apply(&mut self, action: Action) {
        let Self { tab, shared, .. } = self;
        let speed = tab.simulation.speed();
        if !action.leaves_floating() {
            tab.editor.put_down(&mut tab.simulation);
        }
        match action {
            Action::ToggleRun => tab.toggle_run(shared),
            Action::Step => tab.simulation.command(Command::Step(1)),
            Action::StepBack => tab.simulation.command(Command::Step(-1)),
            Action::LongStep => tab.simulation.command(Command::Step(speed.exact_step().unwrap_or(1) as i64)),
            Action::Reset => {
                tab.simulation.command(Command::Reset);
                tab.camera.return_to_opening();
            }
            Action::GoToGeneration(generation) => tab.simulation.command(Command::GoTo(generation)),
            Action::Scrub(generation) => tab.simulation.command(Command::Scrub(generation)),
            Action::Faster => tab.simulation.set_speed(speed.shifted(1)),
            Action::Slower => tab.simulation.set_speed(speed.shifted(-1)),
            Action::SetSpeed(speed) => tab.simulation.set_speed(speed),
            Action::StepByPeriod => inspecting::find_period(tab.editor.selection(), &mut tab.simulation, shared),
            Action::Undo if tab.editor.put_back() => {}
            Action::Undo => tab.simulation.command(Command::History(Direction::Undo)),
            Action::Redo => tab.simulation.command(Command::History(Direction::Redo)),

            Action::NewTab => self.add_empty_tab(),
            Action::CloseTab(place) => {
                let id = self.all_tabs().nth(place).map(|tab| tab.id);
                id.into_iter().for_each(|id| self.begin_closing(Some(id)));
            }
            Action::GoToTab(place) => self.go_to_tab(place),
            Action::CycleTabs(by) => {
                self.go_to_tab((self.place as i64 + i64::from(by)).rem_euclid(self.hidden.len() as i64 + 1) as usize);
            }

            Action::Describe(about) => tab.simulation.command(Command::Describe(about)),
            Action::OpenScene(scene) => {
                if let Some(content) = scene.content(&self.outfit.soup, self.outfit.options.memory) {
                    tab.file.open_scene(scene, content, &mut tab.simulation, shared);
                    tab.simulation.command(Command::Run);
                }
            }
            Action::NewSoup(recipe) => tab.file.new_soup(recipe, &mut tab.simulation, shared),
            Action::NewEmpty => tab.file.new_empty(&mut tab.simulation, shared),
            Action::SetRule(rule) => tab.simulation.operate(Operation::SetRule(rule)),
            Action::TuneRule(rule, gesture) => tab.simulation.operate(Operation::TuneRule(rule, gesture)),
            Action::FindRule(name) => {
                let finder = shared.finder.clone();
                shared.tasks.spawn(Kind::Open, "Reading the rule".into(), move |_| {
                    let rule = Rule::parse_on(&name, Topology::UNBOUNDED, &finder);
                    rule.map(Outcome::RuleFound).map_err(|error| error.to_string())
                });
            }
            Action::ClearHistory => tab.simulation.operate(Operation::ClearHistory(tab.editor.selection())),
            Action::ReverseRule => tab.simulation.operate(Operation::ReverseRule),
            Action::PinEngine(engine) => tab.simulation.command(Command::Pin(engine)),

            Action::Open(item) => {
                let options = shared.read_options();
                self.open(Opening { item, options, occasion: Occasion::Chosen });
            }
            Action::Drop(paths) => tab::list(paths, shared.read_options(), Occasion::Dropped, shared),
            Action::OpenPaths(paths) => tab::list(paths, shared.read_options(), Occasion::Chosen, shared),
            Action::NextFile => self.go_to_file(|current, count| (current + 1) % count),
            Action::PreviousFile => self.go_to_file(|current, count| (current + count - 1) % count),
            Action::GoToFile(place) => self.go_to_file(|_, _| place),
            Action::Save(path) => saving::save(path, None, &mut tab.simulation, shared),
            Action::SaveSelection(path) => {
                if let Some(area) = tab.editor.require_selection(&mut shared.notices) {
                    saving::save(path, Some(area), &mut tab.simulation, shared);
                }
            }
            Action::ExportPopulation(path) => saving::export_population(path, tab.graph().clone(), shared),
            Action::ExportPng { path, size } => {
                saving::export_png(path, tab.shot(size, shared), &mut tab.simulation, shared)
            }
            Action::ExportGif { path, size, frames, every, frames_per_second } => {
                let film = Film { frames, every, frames_per_second };
                saving::export_gif(path, tab.shot(size, shared), film, &mut tab.simulation, shared);
            }

            Action::Resize { size, scale } => tab.camera.resize(size, scale),
            Action::Pan(pixels) => tab.camera.steer().pan(pixels),
            Action::Nudge(direction) => tab.edit(shared, |editor, with| editor.nudge(direction, with)),
            Action::ZoomBy(factor) => tab.camera.zoom_by(factor, tab.editor.pointer()),
            Action::Pinch(factor) => {
                tab.camera.zoom_by(factor, tab.editor.pointer());
                tab.camera.arrive();
            }
            Action::SetZoom(zoom) => tab.camera.set_zoom(zoom, None),
            Action::Fit => tab.camera.fit(tab.simulation.status().whole_pattern()),
            Action::FitSelection => {
                tab.editor.require_selection(&mut shared.notices).into_iter().for_each(|area| tab.camera.fit(area));
            }
            Action::ToggleKeepFitting => tab.camera.toggle_keep_fitting(tab.simulation.status().whole_pattern()),
            Action::GoTo(cell) => tab.camera.look_at(Position { cell, fraction: [0.5; 2] }),
            Action::LookAt(position) => {
                tab.camera.look_at(position);
                tab.camera.arrive();
            }
            Action::GoToBusiest => tab.simulation.command(Command::FindBusiest),
            Action::ToggleFollow if !tab.camera.is_following() => {
                let focus = tab.camera.camera().position_at(tab.camera.focus(tab.editor.pointer()));
                inspecting::find_spaceship(tab.editor.selection(), focus, &mut tab.simulation, shared);
            }
            Action::ToggleFollow | Action::StopTracking => tab.camera.stop_tracking(),

            Action::PointerMoved(pixel) => tab.edit(shared, |editor, with| editor.move_pointer(pixel, with)),
            Action::PointerLeft => tab.editor.pointer_left(&tab.camera),
            Action::Press(pixel, button) => tab.edit(shared, |editor, with| editor.press(pixel, button, with)),
            Action::Release(pixel) => tab.edit(shared, |editor, with| editor.release(pixel, with)),
            Action::SetTool(tool) => tab.editor.set_tool(tool),
            Action::SetBrush(side) => tab.editor.set_brush(side),
            Action::SetDrawState(state) => tab.editor.set_draw_state(state),
            Action::LetGo => tab.editor.let_go(),

            Action::SelectAll => tab.editor.select(tab.simulation.status().bounds),
            Action::Deselect => tab.editor.select(None),
            Action::Copy => inspecting::copy(Kind::Copy, tab.editor.selection(), &mut tab.simulation, shared),
            Action::CopyAsPost => inspecting::copy_as_post(tab.editor.selection(), &mut tab.simulation, shared),
            Action::ShrinkSelection => {
                if let Some(area) = tab.editor.require_selection(&mut shared.notices) {
                    inspecting::shrink(area, &mut tab.simulation, shared);
                }
            }
            Action::Advance(by) => tab.edit(shared, |editor, with| editor.advance(by, with)),
            Action::Cut => {
                if let Some(area) = tab.editor.require_selection(&mut shared.notices) {
                    inspecting::copy(Kind::Cut, Some(area), &mut tab.simulation, shared);
                    tab.simulation.command(Command::Cut(area));
                }
            }
            Action::ClipboardWritten(has_worked) => {
                shared.notices.resolve(|cause| has_worked && cause == Cause::Input);
                if let Some((owner, Kind::Cut)) = self.clipboard_writes.pop_front() {
                    self.in_tab(owner, |viewer| viewer.tab.simulation.settle_cut(has_worked));
                }
            }
            Action::UseOfferedRule => {
                shared.notices.remove(|notice| notice.offer == Some(Offer::UseRule));
                if let Some(rule) = self.offered_rule.take() {
                    self.switch_to(&rule, None);
                }
            }
            Action::ClearSelection => tab.on_selection(shared, Operation::Clear),
            Action::CropToSelection => tab.on_selection(shared, Operation::Crop),
            Action::FillSelection(density) => {
                tab.on_selection(shared, |area| Operation::Fill(Soup { area, density, seed: fastrand::u64(..) }));
            }
            Action::MoveSelection(shift) => {
                tab.edit(shared, |editor, with| editor.shift_selection(Symmetry::Identity, shift, with))
            }
            Action::Turn(turn) => tab.edit(shared, |editor, with| editor.turn(turn, with)),
            Action::Identify => inspecting::identify(tab.editor.selection(), &mut tab.simulation, shared),
            Action::Stamp(item) => inspecting::pick_up_item(item, shared),
            Action::SetStampMode(mode) => shared.store.change(|settings| settings.stamp_mode = mode),
            Action::LandStamp => tab.edit(shared, |editor, with| editor.land_stamp(with)),
            Action::StampIntoPrevious => {
                if let (Some(pattern), Some(timeline)) = (tab.file.withdraw_offer(shared), tab.simulation.timeline()) {
                    tab.simulation.command(Command::Unopen(timeline));
                    inspecting::pick_up(pattern, shared);
                }
            }

            Action::TakeCensus => findings::take_census(tab.editor.selection(), &mut tab.simulation, shared),
            Action::MarkKind(apgcode) => tab.findings.mark_kind(apgcode, shared),
            Action::FindCopies => {
                if let Some(area) = tab.editor.require_selection(&mut shared.notices) {
                    findings::find_copies(area, &mut tab.simulation, shared);
                }
            }
            Action::NextMark | Action::PreviousMark => {
                tab.findings.visit(action == Action::NextMark, &mut tab.camera, tab.simulation.status().generation);
            }
            Action::Unmark => {
                shared.tasks.cancel_all(Kind::Mark);
                tab.findings.set_marks(None);
            }
            Action::ShowBirth => tab.findings.show_birth(&mut tab.simulation, shared),
            Action::CopyKind(apgcode) => {
                if let Some(text) = tab.findings.text_of(&apgcode) {
                    shared.notices.info("Copied as RLE.");
                    self.on_outcome(Outcome::Copied(text, Kind::Copy));
                }
            }
            Action::ExportCensus(path) => tab.findings.export(path, shared),

            Action::ScanLibrary => self.scan_library(),
            Action::AddLibraryFolder(folder) => {
                shared.store.change(|settings| settings.add_library_folder(&folder));
                self.scan_library();
            }
            Action::RemoveLibraryFolder(folder) => {
                shared.store.change(|settings| settings.library_folders.retain(|other| *other != folder));
                self.scan_library();
            }
            Action::WantThumbnails(items) => {
                self.library.want_thumbnails(items);
                self.draw_next_thumbnail();
            }

            Action::Set(setting) => {
                tab.colours.take_if(|_| matches!(setting, Setting::ColourMode(_)));
                shared.store.change(|settings| settings.set(setting));
                self.share_memory();
            }
            Action::CancelTask(id) => shared.tasks.cancel(id),
            Action::DismissNotice(id) => shared.notices.remove(|notice| notice.id == id),
            Action::ShowError(text) => shared.notices.error(Cause::Input, &text),
            Action::Answer(answer) => self.answer(answer),
            Action::Close => self.begin_closing(None),
        }
    }

    fn go_to_file(&mut self, place: impl FnOnce(usize, usize) -> usize) {
        self.tab.file.go_to_file(place, &self.shared).into_iter().for_each(|opening| self.open(opening));
    }

    fn scan_library(&mut self) {
        let (scan, folders) = (self.library.next_scan(), self.shared.store.settings().library_folders.clone());
        let list = move |progress: &_| Ok(Outcome::Scanned(scan, library_index::scan(folders, progress)));
        self.shared.tasks.spawn(Kind::Background, String::new(), list);
    }

    fn answer(&mut self, answer: Answer) {
        let Some(pending) = self.questions.take() else { return };
        match (pending, answer) {
            (_, Answer::Cancel) => {}
            (Pending::Entry(mut opening, entries), Answer::Entry(place)) if place < entries.len() => {
                opening.options.entry = entries.into_iter().nth(place);
                self.open(opening);
            }
            (Pending::Recover(orphan), Answer::Recover) => {
                let load = |progress: &_| Ok(Outcome::Recovered(Box::new(orphan.load(progress)?)));
                self.shared.tasks.spawn(Kind::Open, "Recovering".into(), load);
            }
            (Pending::Recover(orphan), Answer::Discard) => self.shared.store.autosaves().delete(orphan),
            (Pending::Unsaved(closing), answer) => self.answer_closing(closing, answer),
            (pending, _) => self.questions.ask(pending),
        }
    }
}
