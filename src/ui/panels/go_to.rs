//! Jumps, in time and in space.

use egui::{DragValue, Ui};
use lifescope_core::life::{COORDINATE_LIMIT, GENERATION_LIMIT, Point};
use lifescope_core::text::{grouped, whole_number};

use super::opened::Opened;
use crate::ui::gui::Gui;
use crate::ui::{commands, look, widgets};
use crate::viewer::{Setting, TabAction};

#[derive(Default)]
pub struct GoToForm {
    generation: String,
    cell: [String; 2],
}

/// A generation, or with a sign a distance from `now`.
fn generation(text: &str, now: u64) -> Option<u64> {
    let text = text.trim();
    let start = if text.starts_with(['+', '-']) { i128::from(now) } else { 0 };
    let target = start.checked_add(whole_number(text.trim_start_matches('+'))?)?;
    u64::try_from(target).ok().filter(|&target| target <= GENERATION_LIMIT)
}

fn coordinate(text: &str) -> Option<i64> {
    let value = if text.trim().is_empty() { 0 } else { whole_number(text)? };
    i64::try_from(value).ok().filter(|value| (-COORDINATE_LIMIT..=COORDINATE_LIMIT).contains(value))
}

impl GoToForm {
    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        self.time(ui, gui, opened);
        ui.add_space(6.0);
        self.place(ui, gui);
        ui.add_space(6.0);
        history(ui, gui);
    }

    fn time(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        let field = widgets::labelled(ui, "Generation", |ui| {
            widgets::field(ui, &mut self.generation, "1000, +50, 1e9 or 2^40")
        });
        if opened == Opened::ByKeyboard {
            widgets::focus_and_select(&field, &self.generation);
        }
        let target = generation(&self.generation, gui.tab.status().generation);
        if target.is_none() && !self.generation.trim().is_empty() {
            widgets::problem(ui, "A generation is a whole number from 0 to 2^63.");
        }
        let pressed = widgets::submit(ui, "Go to generation", target.is_some()).clicked();
        if let Some(target) = target.filter(|_| pressed || widgets::entered(&field)) {
            gui.act(TabAction::GoToGeneration(target));
        }
        gui.switch(ui, &commands::PAUSE_WHEN_SETTLED);
    }

    fn place(&mut self, ui: &mut Ui, gui: &mut Gui) {
        widgets::section(ui, "Place");
        let mut entered = false;
        for (label, text) in ["Column x", "Row y"].into_iter().zip(&mut self.cell) {
            entered |= widgets::entered(&widgets::labelled(ui, label, |ui| {
                widgets::field(ui, text, "0").accessible_name(label)
            }));
        }
        let cell = coordinate(&self.cell[0]).zip(coordinate(&self.cell[1]));
        if cell.is_none() {
            widgets::problem(ui, "A coordinate is a whole number within 2^62 of zero.");
        }
        ui.horizontal(|ui| {
            let pressed = ui.add_enabled(cell.is_some(), egui::Button::new("Go to cell")).clicked();
            if let Some((x, y)) = cell.filter(|_| pressed || entered) {
                gui.act(TabAction::GoTo(Point::new(x, y)));
            }
            gui.button(ui, &commands::BUSIEST);
        });
    }
}

fn history(ui: &mut Ui, gui: &mut Gui) {
    widgets::section(ui, "History");
    let mut budget = gui.viewer.settings().history_mib;
    let value = DragValue::new(&mut budget).range(16..=1 << 20).clamp_existing_to_range(false).speed(4).suffix(" MiB");
    let value = value.update_while_editing(false);
    if widgets::labelled(ui, "Memory", |ui| ui.add_sized([ui.available_width(), look::CONTROL], value)).changed() {
        gui.set(Setting::HistoryMib(budget));
    }
    widgets::note(ui, &format!("Rewinding reaches back to generation {}.", grouped(&gui.tab.status().timeline[0])));
}
