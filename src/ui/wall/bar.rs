//! The wall's controls: which rules it shows and how they run along the top, and the filters along the bottom.

use egui::{Button, Color32, Label, Panel, RichText, Ui};
use lifescope_core::survey::Fate;
use lifescope_core::text::{excerpt, grouped};

use crate::ui::gui::Gui;
use crate::ui::widgets::{self, Flat};
use crate::ui::{commands, icons, look};
use crate::viewer::{Arrangement, Filter, Order, Sight, WALL_SIZES, Wall, WallAction, WallKind};

const KINDS: [(WallKind, &str); 5] = [
    (WallKind::Neighbours, "Neighbours"),
    (WallKind::Random, "Random relatives"),
    (WallKind::Densities, "Densities"),
    (WallKind::Catalogue, "The catalogue"),
    (WallKind::Starred, "Starred rules"),
];

const ORDERS: [(Order, &str); 4] = [
    (Order::Listed, "Unsorted"),
    (Order::Fate, "By fate"),
    (Order::Lifetime, "Longest lived"),
    (Order::Spaceships, "Most ships"),
];

const FILTERS: [(Filter, &str, &str); 6] = [
    (Filter::All, "All", "Every tile"),
    (
        Filter::Promising,
        "Promising",
        "Settles slowly or not at all, and has made a spaceship that the middle rule has not",
    ),
    (Filter::Fate(Fate::Dies), "Dies", "No cell is left"),
    (Filter::Fate(Fate::Settles), "Settles", "All but its spaceships repeats"),
    (Filter::Fate(Fate::Chaotic), "Chaotic", "It goes on changing, and has not filled its tile"),
    (Filter::Fate(Fate::Explodes), "Explodes", "It has filled its tile"),
];

pub fn fate_colour(ui: &Ui, fate: Fate) -> Color32 {
    let visuals = ui.visuals();
    match fate {
        Fate::Dies => visuals.weak_text_color(),
        Fate::Settles => look::accent(visuals),
        Fate::Chaotic => visuals.warn_fg_color,
        Fate::Explodes => visuals.error_fg_color,
    }
}

/// A drop-down list of named values. Returns a newly picked one.
fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: T,
    choices: &[(T, impl AsRef<str>)],
) -> Option<T> {
    let shown = choices.iter().find(|(choice, _)| *choice == current).map_or("", |(_, text)| text.as_ref());
    let mut picked = None;
    widgets::drop_down(ui, name, shown, width, |ui| {
        for (choice, text) in choices {
            if ui.selectable_label(*choice == current, text.as_ref()).clicked() {
                picked = Some(*choice);
            }
        }
    });
    picked
}

pub fn show(ui: &mut Ui, gui: &mut Gui, wall: &Wall, sight: &Sight) {
    Panel::top("wall-bar").frame(look::dock(ui.visuals(), 7, 7)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal(|ui| {
            let back = ui.add_enabled(wall.can_go_back(), Flat::new(icons::PREVIOUS, "Back"));
            if back.on_hover_text("The wall before this one (Backspace)").clicked() {
                gui.act(WallAction::Back);
            }
            if let Some(kind) = choose(ui, "Rules", 140.0, wall.page.kind, &KINDS) {
                gui.act(WallAction::Show(kind));
            }
            let sizes =
                Vec::from_iter(WALL_SIZES.iter().map(|[columns, rows]| format!("{columns} × {rows}")).enumerate());
            if let Some(size) = choose(ui, "Tiles", 84.0, wall.page.size, &sizes) {
                gui.act(WallAction::Resize(size));
            }
            widgets::divider(ui);
            transport(ui, gui, wall);
            widgets::trailing(ui, |ui| {
                if ui.add(Flat::new(icons::CLOSE, "Close the wall")).on_hover_text("Close the wall (Esc)").clicked() {
                    gui.act(WallAction::Toggle);
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| caption(ui, wall, sight));
            });
        });
    });
}

fn transport(ui: &mut Ui, gui: &mut Gui, wall: &Wall) {
    let icon = if wall.is_paused { icons::PLAY } else { icons::PAUSE };
    if ui
        .add(Flat::new(icon, "Run or pause").prominent().min_width(44.0))
        .on_hover_text("Run or pause (Space)")
        .clicked()
    {
        gui.act(WallAction::TogglePause);
    }
    if ui.add(Flat::new(icons::MINUS, "Slower")).on_hover_text("Slower").clicked() {
        gui.act(WallAction::ShiftSpeed(-1));
    }
    ui.add_sized([52.0, look::CONTROL], Label::new(format!("{}/s", wall.rate())));
    if ui.add(Flat::new(icons::PLUS, "Faster")).on_hover_text("Faster").clicked() {
        gui.act(WallAction::ShiftSpeed(1));
    }
    gui.icon(ui, &commands::RESEED);
    widgets::divider(ui);
}

fn caption(ui: &mut Ui, wall: &Wall, sight: &Sight) {
    const LONGEST_LABEL: usize = 40;
    if !matches!(wall.page.kind, WallKind::Catalogue | WallKind::Starred) {
        let subject = RichText::new(excerpt(&wall.page.subject.label, LONGEST_LABEL)).font(look::strong_font(13.0));
        ui.add(Label::new(subject).truncate());
        ui.add_space(8.0);
    }
    ui.add(Label::new(RichText::new(format!("Generation {}", grouped(&sight.generation))).weak()).truncate());
}

pub fn filters(ui: &mut Ui, gui: &mut Gui, wall: &Wall, sight: &Sight) {
    let (arrangement, middle) =
        (wall.arrangement, sight.findings.first().filter(|_| wall.page.kind == WallKind::Neighbours));
    ui.spacing_mut().item_spacing.x = 4.0;
    if let Some(order) = choose(ui, "Order", 120.0, arrangement.order, &ORDERS) {
        gui.act(WallAction::Arrange(Arrangement { order, ..arrangement }));
    }
    for (filter, name, meaning) in FILTERS {
        let count = sight.findings.iter().filter(|findings| filter.passes(findings, middle)).count();
        let colour = if let Filter::Fate(fate) = filter { fate_colour(ui, fate) } else { ui.visuals().text_color() };
        let button =
            Button::new(RichText::new(format!("{name} {count}")).color(colour)).selected(filter == arrangement.filter);
        // A fixed width keeps the buttons still as their counts change.
        let button = ui.add(button.min_size(egui::vec2(44.0 + 6.5 * name.len() as f32, 0.0))).accessible_name(name);
        if button.on_hover_text(meaning).clicked() {
            gui.act(WallAction::Arrange(Arrangement { filter, ..arrangement }));
        }
    }
}
