//! The one place where an [`Action`] is carried out.

use super::editing::{MAX_BRUSH, Operation};
use super::history::Direction;
use super::opening::Occasion;
use super::simulation::{Command, Message};
use super::tasks::Kind;
use super::{Action, Answer, Setting, Severity, Speed, Viewer};
use crate::export::Film;
use crate::formats::ReadOptions;
use crate::life::Soup;
use crate::view::Position;

impl Viewer {
    /// Never blocks. Call [`update`](Self::update) after a batch of these.
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::ToggleRun => self.toggle_run(),
            Action::Step => self.pause_for(Command::Step(1)),
            Action::StepBack => self.pause_for(Command::Step(-1)),
            Action::Reset => self.pause_for(Command::Reset),
            Action::GoToGeneration(generation) => self.pause_for(Command::GoTo(generation)),
            Action::Faster => self.set_speed(Speed::from_notch(self.speed.notch() + 1)),
            Action::Slower => self.set_speed(Speed::from_notch(self.speed.notch().saturating_sub(1))),
            Action::SetSpeed(speed) => self.set_speed(speed),
            Action::Undo => self.pause_for(Command::History(Direction::Undo)),
            Action::Redo => self.pause_for(Command::History(Direction::Redo)),

            Action::NewSoup(recipe) => self.new_soup(recipe),
            Action::NewEmpty => self.new_empty(),
            Action::SetRule(rule) => self.operate(Operation::SetRule(rule)),
            Action::ReverseRule => self.operate(Operation::ReverseRule),
            Action::PinEngine(engine) => self.simulation.command(Command::Pin(engine)),

            Action::Open(item) => self.open(item, ReadOptions::default(), Occasion::Chosen),
            Action::Drop(paths) => self.open_paths(paths, ReadOptions::default(), Occasion::Dropped),
            Action::OpenPaths(paths) => self.open_paths(paths, ReadOptions::default(), Occasion::Chosen),
            Action::NextFile => self.go_to_file(|current, count| (current + 1) % count),
            Action::PreviousFile => self.go_to_file(|current, count| (current + count - 1) % count),
            Action::GoToFile(place) => self.go_to_file(|_, _| place),
            Action::Save(path) => self.save(path, None),
            Action::SaveSelection(path) => {
                if let Some(area) = self.require_selection() {
                    self.save(path, Some(area));
                }
            }
            Action::ExportPopulation(path) => self.export_population(path),
            Action::ExportPng { path, size } => self.export_png(path, size),
            Action::ExportGif { path, size, frames, every, frames_per_second } => {
                self.export_gif(path, size, Film { frames, every, frames_per_second });
            }

            Action::Resize { size, scale } => {
                self.visible = !size.contains(&0);
                if self.visible {
                    self.navigator.resize(size, scale);
                }
            }
            Action::Pan(pixels) => {
                self.keep_fitting = false;
                self.navigator.pan(pixels);
            }
            Action::Nudge(direction) => {
                self.keep_fitting = false;
                self.navigator.nudge(direction);
            }
            Action::ZoomBy(factor) => self.zoom_by(factor),
            Action::Pinch(factor) => {
                self.zoom_by(factor);
                self.navigator.arrive();
            }
            Action::SetZoom(zoom) => {
                self.keep_fitting = false;
                self.navigator.zoom_about(self.navigator.middle(), zoom);
            }
            Action::Fit => self.fit(self.whole_pattern()),
            Action::FitSelection => {
                if let Some(area) = self.require_selection() {
                    self.fit(area);
                }
            }
            Action::ToggleKeepFitting => self.toggle_keep_fitting(),
            Action::GoTo(cell) => self.look_at(Position { cell, fraction: [0.5; 2] }),
            Action::LookAt(position) => {
                self.look_at(position);
                self.navigator.arrive();
            }
            Action::GoToBusiest => self.simulation.command(Command::FindBusiest),
            Action::ToggleFollow => self.toggle_follow(),

            Action::PointerMoved(pixel) => self.move_pointer(pixel),
            Action::PointerLeft => self.pointer.pixel = None,
            Action::Press(pixel, button) => self.press(pixel, button),
            Action::Release(pixel) => self.release(pixel),
            Action::SetTool(tool) => (self.tool, self.stamp, self.pointer.drag) = (tool, None, None),
            Action::SetBrush(side) => self.brush = side.clamp(1, MAX_BRUSH),
            Action::SetDrawState(state) => self.draw_state = state,

            Action::SelectAll => self.selection = self.status.bounds,
            Action::Deselect => self.selection = None,
            Action::Copy => self.copy(),
            Action::Cut => self.cut(),
            Action::ClearSelection => self.on_selection(Operation::Clear),
            Action::CropToSelection => self.on_selection(Operation::Crop),
            Action::FillSelection(density) => {
                self.on_selection(|area| Operation::Fill(Soup { area, density, seed: fastrand::u64(..) }));
            }
            Action::MoveSelection(shift) => self.move_selection(shift),
            Action::Turn(turn) => self.turn(turn),
            Action::Identify => self.identify(),
            Action::Stamp(item) => self.pick_up(item),
            Action::SetStampMode(mode) => self.store.change(|settings| settings.stamp_mode = mode),
            Action::LandStamp => self.land_stamp(),
            Action::StampIntoPrevious => self.stamp_into_previous(),

            Action::ScanLibrary => self.scan_library(),
            Action::AddLibraryFolder(folder) => {
                self.store.change(|settings| settings.add_library_folder(&folder));
                self.scan_library();
            }
            Action::RemoveLibraryFolder(folder) => {
                self.store.change(|settings| settings.library_folders.retain(|other| *other != folder));
                self.scan_library();
            }
            Action::WantThumbnails(items) => self.want_thumbnails(items),

            Action::Set(setting) => self.set(setting),
            Action::Escape => self.escape(),
            Action::CancelTask(id) => self.tasks.cancel(id),
            Action::DismissNotice(id) => self.notices.remove(|notice| notice.id == id),
            Action::ShowError(text) => self.notices.error(&text),
            Action::Answer(answer) => self.answer(answer),
            Action::Close => self.close(),
        }
    }

    pub(super) fn toggle_run(&mut self) {
        if self.running {
            self.pause();
        } else if self.status.moving && self.tasks.has(Kind::Jump) {
            self.tasks.cancel_all(Kind::Jump);
        } else {
            self.running = true;
            self.simulation.command(Command::Run);
        }
    }

    pub(super) fn pause(&mut self) {
        self.running = false;
        self.simulation.send(Message::Pause);
    }

    fn pause_for(&mut self, command: Command) {
        self.running = false;
        self.simulation.command(command);
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.simulation.send(Message::Speed(speed));
    }

    fn set(&mut self, setting: Setting) {
        let budget = self.settings().history_bytes();
        self.store.change(|settings| settings.set(setting));
        self.style = self.store.style();
        if self.settings().history_bytes() != budget {
            self.simulation.command(Command::HistoryBudget(self.settings().history_bytes()));
        }
    }

    fn escape(&mut self) {
        let task = self.tasks().last().map(|task| task.id);
        if self.question().is_some() {
            self.answer(Answer::Cancel);
        } else if self.pointer.drag.take().is_some() || self.stamp.take().is_some() {
            // Dropping it was all that was asked.
        } else if let Some(id) = task {
            self.tasks.cancel(id);
        } else if self.selection.take().is_none() {
            self.stop_tracking();
            self.notices.remove(|notice| notice.severity == Severity::Error);
        }
    }
}
