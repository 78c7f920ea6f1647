//! A file chooser inside the window, for desktops that offer none.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use egui::{Context, Label, Ui};

use super::files::{self, FileKind, FileRequest};
use super::gui::Gui;
use super::row::Row;
use super::widgets::{self, Flat};
use super::{icons, look};

struct Entry {
    path: PathBuf,
    name: String,
    is_folder: bool,
}

/// Filled in by another thread, as a folder may be huge or on a slow network.
type Listing = Arc<OnceLock<std::io::Result<Vec<Entry>>>>;

pub struct Chooser {
    request: FileRequest,
    listing: Listing,
    focus_name: bool,
    problem: Option<String>,
    /// The existing file that the user has been warned about; accepting again replaces it.
    replacing: Option<PathBuf>,
    chosen: Option<PathBuf>,
}

fn list(folder: &Path) -> Listing {
    let read = |folder: PathBuf| {
        let paths = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let entries = paths.map(|path| Entry { name: files::name_of(&path), is_folder: path.is_dir(), path });
        let mut entries: Vec<_> = entries.filter(|entry| !entry.name.starts_with('.')).collect();
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        Ok(entries)
    };
    let listing = Listing::default();
    let (result, folder) = (listing.clone(), folder.to_owned());
    std::thread::spawn(move || result.get_or_init(|| read(folder)).is_ok());
    listing
}

impl Chooser {
    pub fn new(request: FileRequest) -> Self {
        Self { listing: list(&request.folder), request, focus_name: true, problem: None, replacing: None, chosen: None }
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, context: &Context, gui: &mut Gui) -> bool {
        let dialog = widgets::dialog(context, "chooser", 540.0, |ui| {
            let closed = widgets::title(ui, self.request.title);
            self.location(ui);
            let height = (context.content_rect().height() - 320.0).clamp(60.0, 340.0);
            look::card(ui.visuals()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
                ui.set_height(height);
                widgets::scrolling(ui, ("chooser", self.request.folder.clone()), height, |ui| self.entries(ui));
            });
            self.name(ui);
            self.buttons(ui) || closed
        });
        if let Some(action) = self.chosen.take().and_then(|path| self.request.action(vec![path])) {
            gui.act(action);
            return false;
        }
        !dialog.inner && !dialog.should_close()
    }

    fn enter(&mut self, folder: PathBuf) {
        let folder = std::fs::canonicalize(&folder).unwrap_or(folder);
        (self.listing, self.problem, self.replacing) = (list(&folder), None, None);
        self.request.folder = folder;
        self.focus_name = true;
    }

    fn location(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let parent = self.request.folder.parent().map(Path::to_owned);
            let up =
                ui.add_enabled(parent.is_some(), Flat::new(icons::UP, "Up one folder")).on_hover_text("Up one folder");
            let home = ui.add(Flat::new(&[], "Home").caption(Some("Home")));
            if let Some(folder) =
                parent.filter(|_| up.clicked()).or_else(|| home.clicked().then(dirs::home_dir).flatten())
            {
                self.enter(folder);
            }
            ui.add(Label::new(egui::RichText::new(files::shown(&self.request.folder)).weak()).truncate());
        });
    }

    fn entries(&mut self, ui: &mut Ui) {
        let listing = self.listing.clone();
        let entries = match listing.get() {
            None => return ui.ctx().request_repaint_after(Duration::from_millis(30)),
            Some(Err(error)) => return widgets::problem(ui, &format!("Cannot list this folder: {error}")),
            Some(Ok(entries)) => entries,
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let kind = self.request.kind;
        for entry in entries.iter().filter(|entry| entry.is_folder || kind != FileKind::Folder) {
            if Row::skip(ui, Row::height(false, icons::SIDE)) {
                continue;
            }
            let selected = entry.name == self.request.name;
            let shown = Row { title: &entry.name, selected, picture: icons::SIDE, ..Row::default() }.show(ui);
            if ui.is_rect_visible(shown.picture) {
                let (icon, colour) = match entry.is_folder {
                    true => (icons::OPEN, look::accent(ui.visuals())),
                    false => (icons::FILE, ui.visuals().weak_text_color()),
                };
                icons::paint(ui.painter(), icon, shown.picture.center(), icons::SIDE, colour);
            }
            match (shown.row.clicked(), entry.is_folder) {
                (false, _) => {}
                (true, true) => self.enter(entry.path.clone()),
                (true, false) if kind == FileKind::Existing => self.chosen = Some(entry.path.clone()),
                (true, false) => (self.request.name, self.replacing) = (entry.name.clone(), None),
            }
        }
    }

    fn name(&mut self, ui: &mut Ui) {
        let field = widgets::field(ui, &mut self.request.name, "Name or path");
        if std::mem::take(&mut self.focus_name) || ui.is_sizing_pass() {
            self.focus_name = ui.is_sizing_pass();
            widgets::focus_and_select(&field, &self.request.name);
        }
        if field.changed() {
            (self.problem, self.replacing) = (None, None);
        }
        if widgets::entered(&field) {
            self.accept();
            field.request_focus();
        }
        if let FileKind::New(formats @ [_, _, ..]) = self.request.kind {
            let path = self.request.completed(Path::new(&self.request.name));
            let current = path.extension().and_then(|suffix| suffix.to_str()).unwrap_or_default();
            let choices: Vec<_> = formats.iter().map(|&(name, suffix)| (suffix, name)).collect();
            if let Some(suffix) = widgets::segments(ui, ui.available_width(), current, &choices) {
                (self.request.name, self.replacing) = (path.with_extension(suffix).to_string_lossy().into(), None);
            }
        }
    }

    /// Returns whether the user cancelled.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        let accept = match self.request.kind {
            FileKind::Existing => "Open",
            FileKind::Folder => "Choose",
            FileKind::New(_) if self.replacing.is_some() => "Replace",
            FileKind::New(_) => "Save",
        };
        ui.add_space(6.0);
        ui.spacing_mut().interact_size.y = 30.0;
        let row = |ui: &mut Ui| {
            if ui.add(widgets::primary(accept).min_width(90.0)).clicked() {
                self.accept();
            }
            let cancelled = ui.button("Cancel").clicked();
            if let Some(problem) = &self.problem {
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| widgets::problem(ui, problem));
            }
            cancelled
        };
        ui.horizontal(|ui| widgets::trailing(ui, row)).inner
    }

    fn accept(&mut self) {
        let typed = self.request.name.trim();
        let path = match (Path::new(typed).strip_prefix("~"), dirs::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.request.folder.join(typed),
        };
        let file = self.request.completed(&path);
        let name = files::name_of(&file);
        match self.request.kind {
            FileKind::Folder if path.is_dir() => self.chosen = Some(path),
            _ if path.is_dir() => {
                self.request.name.clear();
                self.enter(path);
            }
            FileKind::Existing if path.exists() => self.chosen = Some(path),
            FileKind::Existing => self.problem = Some(format!("There is no file called {name}.")),
            FileKind::Folder => self.problem = Some(format!("There is no folder called {name}.")),
            FileKind::New(_) if !file.parent().is_some_and(Path::is_dir) => {
                self.problem = Some("That folder does not exist.".into());
            }
            FileKind::New(_) if file.exists() && self.replacing.as_ref() != Some(&file) => {
                (self.problem, self.replacing) = (Some(format!("{name} already exists.")), Some(file));
            }
            FileKind::New(_) => self.chosen = Some(file),
        }
    }
}
