//! The row of tabs, which shows while there are several.

use egui::{Panel, PointerButton, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::gui::Gui;
use super::{commands, icons, look, widgets};
use crate::viewer::{Action, Status, TabId};

const WIDEST: f32 = 200.0;
const HEIGHT: f32 = 26.0;

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let (viewer, count) = (gui.viewer, gui.viewer.tabs().len());
    if count < 2 {
        return;
    }
    Panel::top("tabs").frame(look::dock(ui.visuals(), 7, 2)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().interact_size.y = 30.0;
        ui.horizontal(|ui| {
            let width = ((ui.available_width() - 34.0) / count as f32 - 2.0).min(WIDEST).floor();
            for own in viewer.tabs() {
                tab(ui, gui, own.id(), own.status(), width);
            }
            gui.icon(ui, &commands::NEW_TAB);
        });
    });
}

fn tab(ui: &mut Ui, gui: &mut Gui, id: TabId, status: &Status, width: f32) {
    let (name, is_current) = (&status.document.name, id == gui.tab.id());
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, name));
    let ink = widgets::face(ui, &response, is_current);
    let has_button = width > 70.0;
    widgets::paint_line(
        ui,
        name,
        rect.left_center() + vec2(10.0, 0.0),
        width - if has_button { 38.0 } else { 14.0 },
        ink,
    );
    let end = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), Vec2::splat(20.0));
    let close = has_button.then(|| ui.interact(end, response.id.with("close"), Sense::CLICK));
    if let Some(close) = &close {
        close.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {name}")));
        if status.edited && !response.contains_pointer() {
            ui.painter().circle_filled(end.center(), 3.5, ink);
        } else if is_current || response.contains_pointer() {
            icons::paint(ui.painter(), icons::CLOSE, end.center(), 13.0, widgets::face(ui, close, false));
        }
    }
    if response.clicked_by(PointerButton::Middle) || close.is_some_and(|close| close.clicked()) {
        gui.act(Action::CloseTab(id));
    } else if response.on_hover_text(name).clicked() {
        gui.act(Action::GoToTab(id));
    }
}
