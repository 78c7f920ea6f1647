//! The states to draw with.

use egui::{Align2, FontId, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use lifescope_core::life::{Rule, StateColours};

use super::gui::Gui;
use super::widgets::{self, Flat};
use super::{bar, icons, look};
use crate::theme::{Colour, Theme};
use crate::viewer::{TabAction, Tool};

/// With more states than this, they are in a menu.
const MOST_IN_A_ROW: u8 = 9;
const MENU_COLUMNS: usize = 8;

pub fn name(rule: &Rule, state: u8) -> String {
    format!("State {state}{}", rule.automaton().state_name(state).map_or(String::new(), |name| format!(": {name}")))
}

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let rule = &gui.tab.status().rule;
    let colours = &gui.viewer.style().theme.state_colours(rule);
    let states: Vec<_> = (1..=(rule.states() - 1) as u8).collect();
    if states.len() <= MOST_IN_A_ROW.into() {
        return states.into_iter().for_each(|state| choice(ui, gui, colours, state, false));
    }
    let chosen = gui.tab.editor().draw_state(rule);
    let current = swatch(ui, gui, colours, chosen, false);
    let button = ui.add(Flat::new(icons::DOWN, "All states")).on_hover_text("All states");
    bar::menu(&(button | current), |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for row in states.chunks(MENU_COLUMNS) {
                ui.horizontal(|ui| row.iter().for_each(|&state| choice(ui, gui, colours, state, true)));
            }
        });
    });
}

fn choice(ui: &mut Ui, gui: &mut Gui, colours: &StateColours, state: u8, is_numbered: bool) {
    if swatch(ui, gui, colours, state, is_numbered).clicked() {
        gui.act(TabAction::SetDrawState(state));
        if !matches!(gui.tab.editor().tool(), Tool::Figure(_) | Tool::Fill) {
            gui.act(TabAction::SetTool(Tool::Draw));
        }
    }
}

fn swatch(ui: &mut Ui, gui: &Gui, colours: &StateColours, state: u8, is_numbered: bool) -> Response {
    let (rule, theme) = (&gui.tab.status().rule, gui.viewer.style().theme);
    let (name, is_chosen) = (name(rule, state), state == gui.tab.editor().draw_state(rule));
    let (rect, response) =
        ui.allocate_exact_size(if is_numbered { vec2(32.0, 42.0) } else { vec2(28.0, 28.0) }, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, &name));
    if ui.is_rect_visible(rect) {
        let ink = widgets::face(ui, &response, is_chosen);
        let square =
            Rect::from_center_size(rect.min + Vec2::splat(rect.width() / 2.0), Vec2::splat(rect.width() - 12.0));
        picture(ui, square, rule, &theme, state, Colour(colours[usize::from(state)]));
        let outline = if is_chosen { Stroke::new(1.5, ink) } else { ui.visuals().window_stroke };
        ui.painter().rect_stroke(square, 2, outline, StrokeKind::Outside);
        if is_numbered {
            ui.painter().text(
                rect.center_bottom() - vec2(0.0, 1.0),
                Align2::CENTER_BOTTOM,
                state,
                FontId::proportional(10.5),
                ink,
            );
        }
    }
    response.on_hover_text(name)
}

/// The state's icon, or else its colour.
fn picture(ui: &Ui, square: Rect, rule: &Rule, theme: &Theme, state: u8, colour: Colour) {
    let Some(icons) = rule.automaton().icons() else {
        ui.painter().rect_filled(square, 2, look::colour(colour));
        return;
    };
    let (mut mesh, dot) = (egui::Mesh::default(), square.width() / icons.side as f32);
    for (at, &pixel) in icons.of(state).iter().enumerate() {
        let corner = square.min + vec2((at % icons.side) as f32, (at / icons.side) as f32) * dot;
        let shown = theme.icon_colour(icons, pixel, colour);
        mesh.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(dot)), look::colour(shown));
    }
    ui.painter().add(mesh);
}
