//! A file dialog inside the window, for desktops that offer none.

use std::path::PathBuf;

use egui::{Align2, Context, Id, LayerId, Order, TextEdit, Vec2, vec2};
use egui_file::{FileDialog, State};

use super::files::{self, FileKind, FileRequest};
use super::gui::Gui;
use super::widgets;

const SIZE: Vec2 = vec2(540.0, 420.0);

pub struct Chooser {
    request: FileRequest,
    dialog: FileDialog,
    /// The name field has yet to be given the keyboard.
    wants_name: bool,
    /// The file that has been chosen, while the user is asked whether to replace it.
    replacing: Option<PathBuf>,
}

fn window_id() -> Id {
    Id::unique("chooser")
}

impl Chooser {
    pub fn new(request: FileRequest) -> Self {
        let dialog = match request.kind {
            FileKind::Existing => FileDialog::open_file(),
            FileKind::Folder => FileDialog::select_folder(),
            FileKind::New(_) => FileDialog::save_file(),
        };
        let mut dialog = dialog
            .id(window_id())
            .title(request.title)
            .initial_path(&request.folder)
            .default_filename(&request.name)
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .default_size(SIZE)
            .keep_on_top(true)
            .show_rename(false)
            .show_new_folder(request.kind != FileKind::Existing);
        dialog.open();
        Self { wants_name: request.kind != FileKind::Folder, request, dialog, replacing: None }
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, context: &Context, gui: &mut Gui) -> bool {
        let path = match self.replacing.take() {
            Some(path) => self.confirm(context, path),
            None => self.choose(context),
        };
        let Some(action) = path.and_then(|path| self.request.action(vec![path])) else {
            return self.replacing.is_some() || self.dialog.visible();
        };
        gui.act(action);
        false
    }

    fn choose(&mut self, context: &Context) -> Option<PathBuf> {
        let layer = LayerId::new(Order::Middle, window_id());
        context.memory_mut(|memory| memory.set_modal_layer(layer));
        if self.dialog.show(context).state() != State::Selected {
            if self.wants_name && select_name(context, layer, &self.request.name) {
                self.wants_name = false;
            }
            return None;
        }
        let path = self.request.completed(self.dialog.path().unwrap_or(self.dialog.directory()));
        if matches!(self.request.kind, FileKind::New(_)) && path.exists() {
            self.replacing = Some(path);
            return None;
        }
        Some(path)
    }

    /// Returns the path once the user has agreed to replace its file.
    fn confirm(&mut self, context: &Context, path: PathBuf) -> Option<PathBuf> {
        let dialog = widgets::dialog(context, "replace", 420.0, |ui| {
            widgets::explain(ui, "Replace the file?", &format!("{} already exists.", files::name_of(&path)));
            let buttons =
                |ui: &mut egui::Ui| (ui.add(widgets::primary("Replace")).clicked(), ui.button("Back").clicked());
            ui.horizontal(|ui| widgets::trailing(ui, buttons)).inner
        });
        let (replaces, goes_back) = dialog.inner;
        if replaces {
            return Some(path);
        }
        if goes_back || dialog.should_close() {
            self.dialog.open();
            self.wants_name = true;
        } else {
            self.replacing = Some(path);
        }
        None
    }
}

/// Lets typing replace the name, which is in the dialog's lowest text field. Says whether that was there yet.
fn select_name(context: &Context, layer: LayerId, name: &str) -> bool {
    let widgets: Vec<_> = context.viewport(|viewport| viewport.this_pass.widgets.get_layer(layer).copied().collect());
    let usable = widgets.into_iter().filter(|widget| widget.enabled);
    let fields = usable.filter_map(|widget| Some((widget, TextEdit::load_state(context, widget.id)?)));
    let Some((field, mut state)) = fields.max_by(|a, b| a.0.rect.top().total_cmp(&b.0.rect.top())) else {
        return false;
    };
    let [start, end] = [0, name.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(context, field.id);
    context.memory_mut(|memory| memory.request_focus(field.id));
    true
}
