//! The one place where an [`Action`] is carried out.

use std::path::Path;

use lifescope_scripting::protocol::{Reply, ToWorker};

use super::library_index::{self, Thumbnail};
use super::notices::Cause;
use super::questions::{Answer, Pending, Scope};
use super::storage::{Orphan, Setting};
use super::tab::{Replacement, TabAction};
use super::tasks::Kind;
use super::{Action, Viewer};

impl Viewer {
    /// Never blocks. Call [`update`](Self::update) after a batch of these.
    pub fn apply(&mut self, action: Action) {
        let Some(action) = self.divert_for_scripts(action) else { return };
        match action {
            Action::Tab(id, action) => {
                if matches!(action, TabAction::Drop(_)) {
                    self.close_wall();
                }
                if let Some(place) = self.place_of(id) {
                    self.tabs[place].apply(action, &mut self.shared);
                }
            }

            Action::NewTab => self.add_empty_tab(),
            Action::CloseTab(id) => self.begin_closing(Scope::Tab(id)),
            Action::GoToTab(id) => self.go_to_tab(id),
            Action::CycleTabs(by) => {
                let place = (self.active_place() as i64 + i64::from(by)).rem_euclid(self.tabs.len() as i64);
                self.go_to_tab(self.tabs[place as usize].id());
            }

            Action::ResizePane(id, resize) => self.resize_pane(id, resize),
            Action::Split => _ = self.split(),
            Action::ClosePane(id) => self.close_pane(id),
            Action::FocusPane(id) => self.focus_pane(id),
            Action::FocusNextPane => self.focus_next_pane(),
            Action::SetLink(link, is_on) => self.links.set(link, is_on),

            Action::ScanLibrary => self.scan_library(),
            Action::AddLibraryFolder(folder) => {
                self.shared.change_settings(|settings| settings.add_library_folder(&folder));
                self.scan_library();
            }
            Action::RemoveLibraryFolder(folder) => {
                self.shared.change_settings(|settings| settings.library_folders.retain(|other| *other != folder));
                self.scan_library();
            }
            Action::RemoveStamp(path) => self.remove_stamp(&path),
            Action::WantThumbnails(items) => {
                self.library.want_thumbnails(items);
                self.draw_next_thumbnail();
            }

            Action::Script(action) => self.apply_to_scripts(action),
            Action::Search(action) => self.apply_to_search(action),
            Action::Wall(action) => self.apply_to_wall(action),
            Action::CopyText(text) => self.write_clipboard(text, None),
            Action::Set(setting) => {
                if matches!(setting, Setting::ColourMode(_)) {
                    for place in self.followers().into_iter().chain([self.active_place()]) {
                        self.tabs[place].drop_scene_colours();
                    }
                }
                self.shared.change_settings(|settings| settings.set(setting));
            }
            Action::SetStampMode(mode) => self.shared.change_settings(|settings| settings.stamp_mode = mode),
            Action::CheckEncoder(format) => {
                let check = move |_: &_| Ok(format.encoder().err().map(|error| (format, error.to_string())));
                self.start((Kind::Background, ""), check, |viewer, problem| viewer.encoder_problem = problem);
            }
            Action::ClipboardWritten(has_worked) => {
                self.shared.notices().resolve(|cause| has_worked && cause == Cause::Input);
                if let Some(tab) = self.clipboard_writes.pop_front().flatten().and_then(|id| self.tab_mut(id)) {
                    tab.simulation().settle_cut(has_worked);
                }
            }
            Action::CancelTask(id) => {
                self.tasks.cancel(id);
                self.tabs.iter().for_each(|tab| tab.tasks().cancel(id));
            }
            Action::DismissNotice(id) => self.shared.notices().remove(|notice| notice.id == id),
            Action::ShowWarning(text) => self.shared.notices().warning(&text),
            Action::ShowError(text) => self.shared.notices().error(Cause::Input, &text),
            Action::Answer(answer) if self.unsaved_document().is_some() => self.answer_closing(answer),
            Action::Answer(answer) => self.answer(answer),
            Action::Close => self.begin_closing(Scope::Window),
        }
        self.take_tab_events();
    }

    /// Only a file in the folder of stamps is ever removed.
    fn remove_stamp(&mut self, path: &Path) {
        let is_stamp = path.parent() == self.shared.stamps_folder().as_deref();
        if let Some(Err(error)) = is_stamp.then(|| std::fs::remove_file(path)) {
            self.shared.notices().error(Cause::Input, &format!("Cannot remove {}: {error}.", path.display()));
        }
        self.scan_library();
    }

    pub(super) fn scan_library(&mut self) {
        let stamps = self.shared.stamps_folder();
        let (scan, folders) = (self.library.next_scan(), self.settings().library_folders.clone());
        let list = move |progress: &_| Ok(library_index::scan(stamps, folders, progress));
        self.start((Kind::Background, ""), list, move |viewer, listings| viewer.library.scanned(scan, listings));
    }

    fn draw_next_thumbnail(&mut self) {
        let Some(item) = self.library.next_thumbnail() else { return };
        let options = self.shared.read_options();
        let draw = move |progress: &_| Ok((Thumbnail::of_item(&item, &options, progress), item));
        self.start((Kind::Background, ""), draw, |viewer, (thumbnail, item)| {
            viewer.library.add_thumbnail(item, thumbnail);
            viewer.draw_next_thumbnail();
        });
    }

    fn answer(&mut self, answer: Answer) {
        let Some(pending) = self.questions.take() else { return };
        match (pending, answer) {
            (Pending::Prompt { request, .. }, answer @ (Answer::Text(_) | Answer::Cancel)) => {
                let text = if let Answer::Text(text) = answer { Some(text) } else { None };
                self.send_to_script(ToWorker::Reply(request, Reply::Answer(text)));
            }
            (_, Answer::Cancel) => {}
            (Pending::Script(offered, _), Answer::RunScript) => self.trust_and_start_script(offered.0, offered.1),
            (Pending::Entry(id, mut request, entries), Answer::Entry(place)) if place < entries.len() => {
                request.options.entry = entries.into_iter().nth(place);
                if let Some(tab) = self.tab_mut(id) {
                    tab.open(request);
                }
            }
            (Pending::Recover(orphan), Answer::Recover) => self.recover(orphan),
            (Pending::Recover(orphan), Answer::RecoverAll) => {
                self.recover(orphan);
                self.questions.take_orphans().into_iter().for_each(|orphan| self.recover(orphan));
            }
            (Pending::Recover(orphan), Answer::Discard) => self.shared.autosaves().delete(orphan),
            (Pending::Save(id, conflict, closing), answer @ (Answer::Replace | Answer::SaveStart)) => {
                let Some(tab) = self.tab_mut(id) else { return };
                if answer == Answer::Replace {
                    tab.save_anyway(*conflict)
                } else {
                    tab.save_start(*conflict)
                }
                if let Some(scope) = closing {
                    self.begin_closing(scope);
                }
            }
            (Pending::Save(id, _, closing), Answer::Save(path)) => {
                self.apply(Action::Tab(id, TabAction::Save(path)));
                if let Some(scope) = closing {
                    self.begin_closing(scope);
                }
            }
            (pending, _) => self.questions.ask(pending),
        }
    }

    fn recover(&mut self, orphan: Orphan) {
        self.start(
            (Kind::Recover, "Recovering"),
            |progress| orphan.load(progress),
            |viewer, (work, orphan)| {
                let (timeline, autosaves) = (work.timeline, viewer.shared.autosaves());
                // What the tab was opening at launch would otherwise get a tab of its own, in front of this.
                viewer.active().tasks().cancel_all(Kind::Open);
                autosaves.adopt(timeline, orphan);
                if !viewer.replace(viewer.active, Replacement::recovered(work)) {
                    autosaves.disown(timeline);
                }
            },
        );
    }
}
