//! The help view: every key, straight from the command table.

use egui::{Context, Key, Ui};

use super::commands::{GROUPS, Group, Keymap};
use super::widgets;

const COLUMN: f32 = 250.0;
const GESTURES: [(&str, &str); 6] = [
    ("Use the tool", "Drag"),
    ("Pan, with any tool", "Middle drag"),
    ("Zoom", "Wheel or pinch"),
    ("Open a file or folder", "Drop it"),
    ("Move between controls", "Tab"),
    ("Cancel, or leave a control", "Esc"),
];

/// Returns whether it is still open.
pub fn show(context: &Context, keymap: &Keymap) -> bool {
    let screen = context.content_rect();
    let columns = ((screen.width() - 60.0) / (COLUMN + 28.0)).clamp(1.0, 4.0) as usize;
    let dialog = widgets::dialog(context, "help", columns as f32 * (COLUMN + 28.0), |ui| {
        let closed = widgets::title(ui, "Keys and gestures");
        widgets::scrolling(ui, "help", screen.height() - 130.0, |ui| {
            scroll_by_keys(ui);
            ui.spacing_mut().item_spacing = egui::vec2(28.0, 1.0);
            ui.spacing_mut().interact_size.y = 18.0;
            ui.set_width(ui.available_width() - 10.0);
            ui.columns(columns, |columns| {
                gestures(shortest(columns));
                // With the longest first, the columns come out about even.
                let mut groups = Vec::from_iter(&GROUPS);
                groups.sort_by_key(|group| std::cmp::Reverse(rows(group, keymap).len()));
                groups.into_iter().for_each(|group| keys(shortest(columns), group, keymap));
            });
        });
        closed
    });
    !dialog.inner && !dialog.should_close()
}

fn scroll_by_keys(ui: &Ui) {
    for (key, distance) in
        [(Key::ArrowUp, 60.0), (Key::ArrowDown, -60.0), (Key::PageUp, 300.0), (Key::PageDown, -300.0)]
    {
        if ui.input(|input| input.key_pressed(key)) {
            ui.scroll_with_delta(egui::vec2(0.0, distance));
        }
    }
}

fn shortest(columns: &mut [Ui]) -> &mut Ui {
    let height = |index: &usize| columns[*index].min_rect().height() as u32;
    &mut columns[(0..columns.len()).min_by_key(height).unwrap_or_default()]
}

fn gestures(ui: &mut Ui) {
    widgets::section(ui, "Basics");
    for (label, gesture) in GESTURES {
        row(ui, label, &[gesture.into()]);
    }
    ui.add_space(8.0);
}

fn keys(ui: &mut Ui, group: &Group, keymap: &Keymap) {
    widgets::section(ui, group.title);
    for (label, keys, tooltip) in rows(group, keymap) {
        row(ui, label, &keys).on_hover_text(tooltip);
    }
    ui.add_space(6.0);
}

/// Each with its label, its keys and its tooltip.
fn rows(group: &Group, keymap: &Keymap) -> Vec<(&'static str, Vec<String>, &'static str)> {
    let mut rows = Vec::new();
    let mut commands = group.commands().filter(|command| keymap.keys_of(command).next().is_some());
    while let Some(command) = commands.next() {
        // Only the usual keys are known to go well together in one row.
        let (label, following) = command.summary.filter(|_| keymap.is_usual()).unwrap_or((command.title(), 0));
        let mut keys = vec![keymap.shortcut(command)];
        keys.extend(commands.by_ref().take(following).map(|other| keymap.shortcut(other)));
        // Four arrows fit a row only if what they have in common is written once.
        let arrow = |key: &String| key.chars().last().filter(|last| "←→↑↓".contains(*last));
        keys.iter_mut().skip(1).for_each(|key| *key = arrow(key).map_or(key.clone(), String::from));
        rows.push((label, keys, command.tooltip));
    }
    rows
}

fn row(ui: &mut Ui, label: &str, keys: &[String]) -> egui::Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let label = ui.label(label);
        widgets::trailing(ui, |ui| keys.iter().rev().for_each(|key| widgets::keycap(ui, key)));
        label
    });
    row.inner
}
