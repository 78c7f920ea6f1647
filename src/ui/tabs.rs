//! The row of tabs, which shows while there are several.

use egui::{Button, Id, Panel, PointerButton, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use lifescope_core::text::excerpt;

use super::gui::Gui;
use super::widgets::{self, Flat};
use super::{bar, commands, icons, look, menus};
use crate::viewer::{Action, Status, TabId};

const WIDEST: f32 = 200.0;
const NARROWEST: f32 = 120.0;
/// The room for an icon at the end of the row.
const BUTTON: f32 = 34.0;
const LIST_BUTTON: f32 = 62.0;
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
            let width = ((ui.available_width() - BUTTON) / count as f32 - 2.0).min(WIDEST).floor();
            if width >= NARROWEST {
                viewer.tabs().iter().for_each(|own| tab(ui, gui, own.id(), own.status(), width));
            } else {
                crowded(ui, gui);
            }
            gui.icon(ui, &commands::NEW_TAB);
        });
    });
}

/// As many as can be read, the current one among them, and a list of all.
fn crowded(ui: &mut Ui, gui: &mut Gui) {
    let (viewer, room, memory) = (gui.viewer, ui.available_width() - BUTTON - LIST_BUTTON, Id::unique("first tab"));
    let (count, shown) = (viewer.tabs().len(), ((room / (NARROWEST + 2.0)) as usize).max(1));
    let current = viewer.tabs().iter().position(|own| own.id() == gui.tab.id()).unwrap_or(0);
    // The row slides only as far as it must, so that a tab stays under the pointer that has clicked it.
    let first = ui.data(|data| data.get_temp(memory)).unwrap_or(0_usize);
    let first = first.min(count.saturating_sub(shown)).clamp((current + 1).saturating_sub(shown), current);
    ui.data_mut(|data| data.insert_temp(memory, first));
    let width = (room / shown as f32 - 2.0).floor().max(1.0);
    viewer.tabs().iter().skip(first).take(shown).for_each(|own| tab(ui, gui, own.id(), own.status(), width));

    let caption = count.to_string();
    let button = ui.add(Flat::new(icons::DOWN, "All tabs").caption(Some(&caption))).on_hover_text("All tabs");
    bar::menu(&button, |ui| {
        ui.set_min_width(260.0);
        widgets::scrolling(ui, "all tabs", ui.ctx().content_rect().height() - 140.0, |ui| {
            for own in viewer.tabs() {
                let (name, mark) =
                    (excerpt(&own.status().document.name, 40), if own.status().edited { "unsaved" } else { "" });
                if ui.add(Button::new((menus::tick(own.id() == gui.tab.id()), name)).shortcut_text(mark)).clicked() {
                    gui.act(Action::GoToTab(own.id()));
                }
            }
        });
    });
}

fn tab(ui: &mut Ui, gui: &mut Gui, id: TabId, status: &Status, width: f32) {
    let (name, is_current) = (&status.document.name, id == gui.tab.id());
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, name));
    let ink = widgets::face(ui, &response, is_current);
    widgets::paint_line(ui, name, rect.left_center() + vec2(10.0, 0.0), width - 36.0, ink);
    let end = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), Vec2::splat(20.0));
    let close = ui.interact(end, response.id.with("close"), Sense::CLICK);
    close.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {name}")));
    if status.edited && !close.contains_pointer() {
        ui.painter().circle_filled(end.center(), 3.5, ink);
    } else if is_current || response.contains_pointer() {
        icons::paint(ui.painter(), icons::CLOSE, end.center(), 13.0, widgets::face(ui, &close, false));
    }
    if response.clicked_by(PointerButton::Middle) || close.clicked() {
        gui.act(Action::CloseTab(id));
    } else if response.on_hover_text(name).clicked() {
        gui.act(Action::GoToTab(id));
    }
}
