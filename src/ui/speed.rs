//! The speed control, and its menu.

use egui::{Button, Popup, PopupCloseBehavior, Ui};
use lifescope_core::text::whole_number;

use super::gui::Gui;
use super::widgets::{self, Flat};
use super::{commands, menus};
use crate::viewer::{Speed, TabAction};

/// `step` is the text of the field for a step of one's own.
pub fn show(ui: &mut Ui, gui: &mut Gui, step: &mut String) {
    let current = gui.tab.speed();
    gui.icon(ui, &commands::SLOWER);
    let button = ui.add(Flat::new(&[], "Speed").caption(Some(&current.to_string())).min_width(104.0));
    if button.clicked() {
        *step = current.own_step().map(|step| step.to_string()).unwrap_or_default();
    }
    Popup::menu(&button).gap(4.0).width(260.0).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let height = ui.ctx().content_rect().height() - 80.0;
        ui.set_max_height(height);
        own_step(ui, gui, step);
        menus::menu_spacing(ui);
        ui.add(egui::Separator::default().spacing(9.0));
        // Past flat out there is a notch for every power of two; a few of them are enough here.
        let flat_out = Speed::FLAT_OUT.notch();
        let notches = (0..flat_out).chain((flat_out..=Speed::FASTEST.notch()).step_by(8));
        widgets::scrolling(ui, "speeds", height - 115.0, |ui| {
            for speed in notches.map(Speed::from_notch) {
                if ui.add(Button::new((menus::tick(speed == current), speed.to_string()))).clicked() {
                    gui.act(TabAction::SetSpeed(speed));
                    ui.close();
                }
            }
        });
    });
    gui.icon(ui, &commands::FASTER);
}

fn own_step(ui: &mut Ui, gui: &mut Gui, text: &mut String) {
    let field = widgets::field(ui, text, "A step of your own, such as 30").accessible_name("Step");
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        widgets::focus_and_select(&field, text);
    }
    let step = whole_number(text).and_then(|step| u64::try_from(step).ok()).filter(|&step| step > 0);
    if step.is_none() && !text.trim().is_empty() {
        widgets::problem(ui, "A step is a whole number, from 1 up.");
    } else if widgets::entered(&field) {
        gui.act(TabAction::SetSpeed(gui.tab.speed().with_step(step)));
        ui.close();
    }
    for command in [&commands::STEP_BY_PERIOD, &commands::SPEED_BY_ZOOM] {
        let tick = menus::tick(command.is_on(gui.viewer, gui.layout) == Some(true));
        let button = ui.add(Button::new((tick, command.label)).shortcut_text(gui.keymap.shortcut(command)));
        if button.clicked() {
            ui.close();
        }
        gui.bind(button, command);
    }
}
