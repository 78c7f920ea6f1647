//! The card that greets a launch with nothing to open, and its scenes.

use egui::{Align2, Area, Context, Id, Margin, Rect, Ui, vec2};
use lifescope_core::text::excerpt;

use super::gui::Gui;
use super::look::{self, GUTTER};
use super::widgets::{self, Flat};
use super::{commands, files, icons};
use crate::viewer::{Item, TabAction};

pub fn buttons(ui: &mut Ui, gui: &mut Gui) {
    for scene in gui.viewer.scenes() {
        if ui.button(scene.title()).on_hover_text(scene.description()).clicked() {
            gui.act(TabAction::OpenScene(scene));
        }
    }
}

/// Returns whether it is still wanted.
pub fn welcome(context: &Context, view: Rect, gui: &mut Gui) -> bool {
    let area =
        Area::new(Id::unique("welcome")).pivot(Align2::CENTER_TOP).fixed_pos(view.center_top() + vec2(0.0, GUTTER));
    let contents = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        let closed = ui.horizontal(|ui| {
            buttons(ui, gui);
            let last_pattern = gui.viewer.settings().recent.iter().find(|&path| !Item::File(path.clone()).is_script());
            if let Some(path) = last_pattern.filter(|_| view.width() > 820.0) {
                let last = ui.button(format!("Reopen {}", excerpt(&files::name_of(path), 20)));
                if last.on_hover_text(files::shown(path)).clicked() {
                    gui.act(TabAction::Open(Item::File(path.clone())));
                }
            }
            ui.add(Flat::new(icons::CLOSE, "Hide the hint")).clicked()
        });
        ui.horizontal(|ui| {
            ui.weak("Drop a pattern file here, or open copied text with");
            widgets::keycap(ui, &gui.keymap.shortcut(&commands::OPEN_CLIPBOARD));
            ui.weak("Help");
            widgets::keycap(ui, &gui.keymap.shortcut(&commands::HELP));
        });
        !closed.inner
    };
    let card = |ui: &mut Ui| {
        look::card(ui.visuals()).inner_margin(Margin { left: 10, right: 5, top: 8, bottom: 3 }).show(ui, contents).inner
    };
    view.width() < 600.0 || area.show(context, card).inner
}
