//! The bar along the top, and the menus of commands.

use egui::containers::menu::{SubMenuButton, menu_style};
use egui::{
    Align, Button, Context, Id, LayerId, Layout, Panel, Popup, PopupAnchor, PopupKind, Response, SetOpenCommand, Ui,
};

use super::commands::{self, Command};
use super::gui::Gui;
use super::menus::{menu_spacing, tick};
use super::widgets::{self, Flat};
use super::{icons, look, speed};

/// The widths, in points, below which the bar drops a long rule, its captions, and then what the menu also offers.
const ROOM_FOR_LONG_RULES: f32 = 1000.0;
const ROOM_FOR_CAPTIONS: f32 = 900.0;
const ROOM_FOR_EVERYTHING: f32 = 780.0;

/// The icons at the right end, each with its rank. Those of the highest ranks go first when room is short.
const PANELS: [(Command, usize); 8] = [
    (commands::APPEARANCE, 0),
    (commands::CENSUS, 1),
    (commands::SOUP_SEARCH, 7),
    (commands::GRAPH, 2),
    (commands::INFO, 3),
    (commands::TOUR_PANEL, 4),
    (commands::EXPORT, 5),
    (commands::HELP, 6),
];

/// `step` is the text of the speed menu's field.
pub fn show(ui: &mut Ui, gui: &mut Gui, step: &mut String) {
    Panel::top("bar").frame(look::dock(ui.visuals(), 7, 7)).show(ui, |ui| {
        let width = ui.available_width();
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            main_menu(&ui.add(Flat::new(icons::MENU, "Menu")), gui);
            if width >= ROOM_FOR_EVERYTHING {
                gui.icon(ui, &commands::OPEN);
                gui.icon(ui, &commands::SAVE);
            }
            widgets::divider(ui);
            transport(ui, gui);
            widgets::divider(ui);
            speed::show(ui, gui, step);
            widgets::divider(ui);
            let rule = &gui.tab.status().rule;
            let rule = rule.name().map_or_else(|| rule.automaton().to_string(), str::to_owned);
            let rule = if rule.len() <= 9 || width >= ROOM_FOR_LONG_RULES { &rule } else { "Rule" };
            gui.flat(ui, &commands::RULE, (width >= ROOM_FOR_EVERYTHING).then_some(rule));
            gui.flat(ui, &commands::SOUP, (width >= ROOM_FOR_CAPTIONS).then_some("Soup"));
            gui.flat(ui, &commands::LIBRARY, (width >= ROOM_FOR_CAPTIONS).then_some("Library"));
            let room = (ui.available_width() / 32.0) as usize;
            let shown = Vec::from_iter(PANELS.iter().filter(|(_, rank)| *rank < room));
            // Left to right, so that Tab visits them in that order.
            ui.add_space((ui.available_width() + 2.0 - 32.0 * shown.len() as f32).max(0.0));
            shown.into_iter().for_each(|(command, _)| gui.icon(ui, command));
        });
    });
}

fn transport(ui: &mut Ui, gui: &mut Gui) {
    gui.icon(ui, &commands::RESET);
    gui.icon(ui, &commands::STEP_BACK);
    let icon = if gui.tab.is_running() { icons::PAUSE } else { icons::PLAY };
    gui.bind(ui.add(Flat::new(icon, commands::RUN.label).prominent().min_width(44.0)), &commands::RUN);
    gui.icon(ui, &commands::STEP);
}

/// Opens under `button` when that is pressed.
pub fn menu(button: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::menu(button).gap(4.0).width(160.0).show(|ui| {
        menu_spacing(ui);
        contents(ui);
    });
}

fn main_menu(button: &Response, gui: &mut Gui) {
    menu(button, |ui| {
        for group in &commands::GROUPS {
            SubMenuButton::new(group.title).ui(ui, |ui| {
                sections(ui, group.sections.iter().copied(), gui);
            });
        }
        ui.add(egui::Separator::default().spacing(9.0));
        for command in [&commands::PALETTE, &commands::HELP] {
            gui.bind(ui.add(Button::new(command.label).shortcut_text(gui.keymap.shortcut(command))), command);
        }
    });
}

/// The menu of the right button. It opens at the pointer if it `is_wanted` in this frame.
pub fn context_menu(context: &Context, is_wanted: bool, gui: &mut Gui) {
    let popup =
        Popup::new(Id::unique("context menu"), context.clone(), PopupAnchor::PointerFixed, LayerId::background());
    let popup = popup.kind(PopupKind::Menu).layout(Layout::top_down_justified(Align::Min)).style(menu_style);
    popup.open_memory(is_wanted.then_some(SetOpenCommand::Bool(true))).show(|ui| {
        let is_enabled = |command: &&Command| (command.enabled)(gui.viewer);
        let offered = commands::CONTEXT_MENU.iter().map(|section| Vec::from_iter(section.iter().filter(is_enabled)));
        sections(ui, Vec::from_iter(offered.filter(|section| !section.is_empty())), gui);
    });
}

fn sections<'a>(ui: &mut Ui, sections: impl IntoIterator<Item = impl IntoIterator<Item = &'a Command>>, gui: &mut Gui) {
    menu_spacing(ui);
    ui.set_min_width(270.0);
    for (index, section) in sections.into_iter().enumerate() {
        if index > 0 {
            ui.add(egui::Separator::default().spacing(9.0));
        }
        section.into_iter().for_each(|command| item(ui, command, gui));
    }
}

fn item(ui: &mut Ui, command: &Command, gui: &mut Gui) {
    let button = Button::new((tick(command.is_on(gui.viewer, gui.layout) == Some(true)), command.label))
        .shortcut_text(gui.keymap.shortcut(command));
    if ui.add_enabled((command.enabled)(gui.viewer), button).clicked() {
        gui.run(command);
    }
}
