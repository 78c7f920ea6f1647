//! The library: patterns and scripts, with search and thumbnails.

use std::collections::HashMap;

use egui::{Rect, TextureHandle, Ui};
use lifescope_core::text::printable;

use super::opened::Opened;
use crate::ui::files::{self, Purpose};
use crate::ui::gui::Gui;
use crate::ui::intent::Intent;
use crate::ui::row::{self, Row};
use crate::ui::widgets::{self, Flat};
use crate::ui::{icons, look, menus, scenes};
use crate::viewer::{Action, Item, Listing, OWN_STAMPS, TabAction};

const EVERYTHING: &str = "Everything";
const THUMBNAIL: f32 = 52.0;

#[derive(Default)]
pub struct Library {
    search: String,
    category: Option<String>,
    /// The thumbnails of the rows in sight.
    textures: HashMap<Item, TextureHandle>,
    wanted: Vec<Item>,
}

impl Library {
    pub fn forget_textures(&mut self) {
        self.textures.clear();
    }

    fn found<'a>(&self, gui: &Gui<'a>) -> Vec<&'a Listing> {
        let mut found = gui.viewer.library().search(&self.search);
        found.retain(|listing| self.category.as_ref().is_none_or(|category| listing.category == *category));
        found
    }

    /// The part that does not scroll.
    pub(super) fn filters(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        let field = widgets::field(ui, &mut self.search, "Search patterns and scripts");
        if opened != Opened::Earlier {
            gui.act(Action::ScanLibrary);
            self.wanted.clear();
        }
        if opened == Opened::ByKeyboard {
            widgets::focus_and_select(&field, &self.search);
        }
        if field.changed() {
            self.category = None;
        }
        if widgets::entered(&field)
            && let Some(first) = self.found(gui).first()
        {
            gui.act(TabAction::Open(first.item.clone()));
        }
        ui.horizontal(|ui| {
            let current = printable(self.category.as_deref().unwrap_or(EVERYTHING));
            widgets::drop_down(ui, "Category", &current, ui.available_width() - 36.0, |ui| {
                ui.selectable_value(&mut self.category, None, EVERYTHING);
                for group in gui.viewer.library().search(&self.search).chunk_by(|a, b| a.category == b.category) {
                    ui.selectable_value(
                        &mut self.category,
                        Some(group[0].category.clone()),
                        printable(&group[0].category),
                    );
                }
            });
            folders(
                &ui.add(Flat::new(icons::OPEN, "Folders")).on_hover_text("Your folders of patterns and scripts"),
                gui,
            );
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui) {
        let found = self.found(gui);
        if found.is_empty() {
            widgets::note(ui, "No pattern or script matches.");
        }
        if self.search.is_empty() && self.category.is_none() {
            widgets::section(ui, "Scenes");
            ui.horizontal_wrapped(|ui| scenes::buttons(ui, gui));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut before, mut wanted) = (std::mem::take(&mut self.textures), Vec::new());
        for group in found.chunk_by(|a, b| a.category == b.category) {
            widgets::section(ui, &printable(&group[0].category));
            ui.add_space(4.0);
            for listing in group {
                let Some(place) = row(ui, gui, listing) else { continue };
                let (item, theme) = (&listing.item, &gui.viewer.style().theme);
                ui.painter().rect_filled(place, 5, look::colour(theme.background));
                if item.is_script() {
                    icons::paint(ui.painter(), icons::SCRIPT, place.center(), 20.0, look::accent(ui.visuals()));
                    continue;
                }
                // A file that cannot be read has a blank thumbnail.
                if gui
                    .viewer
                    .library()
                    .thumbnail(item)
                    .is_some_and(|thumbnail| thumbnail.coverage.iter().all(|&ink| ink == 0))
                {
                    icons::paint(ui.painter(), icons::FILE, place.center(), 20.0, ui.visuals().weak_text_color());
                    continue;
                }
                match before.remove(item).or_else(|| Some(row::upload(ui, gui.viewer.library().thumbnail(item)?))) {
                    Some(texture) => {
                        row::paint_thumbnail(ui, &texture, place, theme);
                        self.textures.insert(item.clone(), texture);
                    }
                    None => wanted.push(item.clone()),
                }
            }
        }
        if wanted != self.wanted {
            self.wanted.clone_from(&wanted);
            gui.act(Action::WantThumbnails(wanted));
        }
    }
}

/// Returns where the thumbnail goes, if the row is in sight.
fn row(ui: &mut Ui, gui: &mut Gui, listing: &Listing) -> Option<Rect> {
    if Row::skip(ui, Row::height(true, THUMBNAIL)) {
        return None;
    }
    let title = &printable(&listing.name);
    let extra = (!listing.item.is_script()).then_some((icons::STAMP, "Stamp into this universe"));
    let selected = match &listing.item {
        Item::File(path) => gui.tab.status().document.path() == Some(path),
        _ => gui.tab.status().document.name == listing.name,
    };
    let shown = Row { title, detail: &listing.description, selected, picture: THUMBNAIL, extra }.show(ui);
    if shown.row.clicked() {
        gui.act(TabAction::Open(listing.item.clone()));
    } else if shown.extra_clicked {
        gui.act(TabAction::Stamp(listing.item.clone()));
    }
    if let Some(path) = listing.item.path().filter(|_| listing.category == OWN_STAMPS) {
        shown.row.context_menu(|ui| {
            menus::menu_spacing(ui);
            if ui.button("Delete this stamp").clicked() {
                gui.act(Action::RemoveStamp(path.into()));
            }
        });
    }
    Some(shown.picture).filter(|&place| ui.is_rect_visible(place))
}

fn folders(button: &egui::Response, gui: &mut Gui) {
    crate::ui::bar::menu(button, |ui| {
        if ui.button("Add a folder…").clicked() {
            gui.ask(Intent::Choose(Purpose::LibraryFolder));
        }
        for folder in &gui.viewer.settings().library_folders {
            let remove = ui.button(format!("Stop listing {}", files::name_of(folder)));
            if remove.on_hover_text(files::shown(folder)).clicked() {
                gui.act(Action::RemoveLibraryFolder(folder.clone()));
            }
        }
    });
}
