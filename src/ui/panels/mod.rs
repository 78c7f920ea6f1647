//! The panels that dock on the right, one at a time.

mod appearance;
mod census;
mod counts;
mod edges;
mod entries;
mod export;
mod files;
mod go_to;
mod identify;
mod info;
mod keys;
mod library;
mod opened;
mod rule;
mod search;
mod soup;
mod symmetry;
mod tour;
mod transitions;
mod wide_rule;

use std::path::PathBuf;

use egui::{Margin, Panel, Ui};

use self::opened::Opened;
use super::gui::Gui;
use super::intent::{Intent, Side};
use super::{look, widgets};
use crate::viewer::{SoupRecipe, Tab};

const WIDTH: f32 = 312.0;

/// What has been typed into each panel.
#[derive(Default)]
pub struct Panels {
    opened: Opened,
    soup: soup::SoupForm,
    rule: rule::RuleForm,
    library: library::Library,
    census: census::CensusList,
    search: search::SearchPanel,
    info: info::Info,
    export: export::ExportForm,
    go_to: go_to::GoToForm,
    tour: tour::TourForm,
    keys: keys::KeyList,
}

impl Panels {
    pub fn opened(&mut self, by_keyboard: bool) {
        self.opened = if by_keyboard { Opened::ByKeyboard } else { Opened::ByPointer };
    }

    pub fn forget_textures(&mut self) {
        self.library.forget_textures();
        self.census.forget_textures();
        self.search.forget_textures();
    }

    /// Whether the soup panel is set to take its density from a picture.
    pub fn wants_picture(&self) -> bool {
        self.soup.wants_picture()
    }

    /// The soup that the panel describes, if what has been dropped is a picture.
    pub fn soup_of_picture(&self, dropped: &[PathBuf], tab: &Tab) -> Option<SoupRecipe> {
        self.soup.of_picture(dropped, tab)
    }

    pub fn show(&mut self, ui: &mut Ui, gui: &mut Gui) {
        let Some(side) = gui.layout.side else { return };
        let opened = std::mem::replace(&mut self.opened, Opened::Earlier);
        let frame = look::dock(ui.visuals(), 0, 0).inner_margin(Margin { left: 16, right: 6, top: 8, bottom: 0 });
        Panel::right("side").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
            if widgets::title(ui, side.title()) {
                gui.ask(Intent::Panel(side));
            }
            match side {
                Side::Library => body(ui, |ui| self.library.filters(ui, gui, opened)),
                Side::Census => body(ui, |ui| census::summary(ui, gui, opened)),
                Side::Search => body(ui, |ui| self.search.summary(ui, gui)),
                Side::Keys => body(ui, |ui| self.keys.filters(ui, gui)),
                _ => {}
            }
            widgets::scrolling(ui, side, f32::INFINITY, |ui| {
                body(ui, |ui| match side {
                    Side::Soup => self.soup.show(ui, gui, opened),
                    Side::Rule => self.rule.show(ui, gui, opened),
                    Side::Library => self.library.show(ui, gui),
                    Side::Census => self.census.show(ui, gui),
                    Side::Search => self.search.show(ui, gui),
                    Side::Files => files::show(ui, gui),
                    Side::Info => self.info.show(ui, gui, opened),
                    Side::Appearance => appearance::show(ui, gui),
                    Side::Export => self.export.show(ui, gui, opened),
                    Side::Tour => self.tour.show(ui, gui),
                    Side::Identify => identify::show(ui, gui),
                    Side::Keys => self.keys.show(ui, gui),
                    Side::GoTo => self.go_to.show(ui, gui, opened),
                });
                ui.add_space(look::GUTTER);
            });
        });
    }
}

/// Leaves a margin for the scroll bar.
fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(Margin { right: 10, ..Margin::ZERO }).show(ui, contents);
}
