//! Every command with its keys, to be changed.

use egui::{Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use crate::ui::commands::{Command, GROUPS};
use crate::ui::gui::Gui;
use crate::ui::intent::{Intent, Prompt};
use crate::ui::{look, widgets};
use crate::viewer::{KeyPreset, Setting};

#[derive(Default)]
pub struct KeyList {
    search: String,
}

impl KeyList {
    /// The part that does not scroll.
    pub(super) fn filters(&mut self, ui: &mut Ui, gui: &mut Gui) {
        let (settings, presets) =
            (gui.viewer.settings(), [(KeyPreset::Lifescope, "lifescope's keys"), (KeyPreset::Golly, "Golly's keys")]);
        if let Some(preset) = widgets::segments(ui, ui.available_width(), settings.key_preset, &presets) {
            gui.set(Setting::KeyPreset(preset));
        }
        widgets::field(ui, &mut self.search, "Search commands and keys");
    }

    pub(super) fn show(&self, ui: &mut Ui, gui: &mut Gui) {
        let (search, own) = (self.search.trim().to_lowercase(), &gui.viewer.settings().keys);
        gui.keymap.problems.iter().for_each(|problem| widgets::problem(ui, &lifescope_core::text::printable(problem)));
        widgets::note(ui, "Click a command to give it another key.");
        if !own.is_empty() && ui.button("Take back all my changes").clicked() {
            own.keys().for_each(|name| gui.set(Setting::Keys(name.clone(), None)));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for group in &GROUPS {
            let is_found = |command: &&Command| {
                let mut keys = gui.keymap.keys_of(command);
                command.label.to_lowercase().contains(&search)
                    || keys.any(|key| key.to_string().to_lowercase() == search)
            };
            let found = Vec::from_iter(group.commands().filter(is_found));
            if !found.is_empty() {
                widgets::section(ui, group.title);
                ui.add_space(4.0);
            }
            found.into_iter().for_each(|command| row(ui, command, gui));
        }
    }
}

fn row(ui: &mut Ui, command: &Command, gui: &mut Gui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), look::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Key of {}", command.title())));
    let ink = widgets::face(ui, &response, false);
    let mut end = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(4.0, 0.0))));
    end.spacing_mut().item_spacing.x = 4.0;
    let keys = Vec::from_iter(gui.keymap.keys_of(command));
    let taken = widgets::trailing(&mut end, |ui| {
        keys.iter().rev().for_each(|key| widgets::keycap(ui, &key.to_string()));
        ui.min_rect().width()
    });
    widgets::paint_line(ui, command.title(), rect.left_center() + vec2(6.0, 0.0), rect.width() - taken - 16.0, ink);
    if response.on_hover_text(command.tooltip).clicked() {
        gui.ask(Intent::Prompt(Prompt::Key(command.name())));
    }
}
