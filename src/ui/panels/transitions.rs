//! The grid of pictures for switching an isotropic rule's transitions.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use lifescope_core::life::{Rule, Transition};

use crate::ui::gui::Gui;
use crate::ui::{look, widgets};

/// A picture's size and that of one of its cells, in points.
const TILE: Vec2 = vec2(26.0, 38.0);
const CELL: f32 = 6.0;

#[derive(Default)]
pub struct Transitions {
    is_open: bool,
    survives: bool,
}

impl Transitions {
    pub fn show(&mut self, ui: &mut Ui, gui: &mut Gui, rule: &Rule) {
        if Transition::of_count(0).iter().all(|&first| rule.has_transition(first, false).is_none()) {
            return;
        }
        self.is_open ^= widgets::switch(ui, "Each transition", self.is_open).clicked();
        if !self.is_open {
            return;
        }
        let halves = [(false, "Birth"), (true, "Survival")];
        self.survives = widgets::segments(ui, ui.available_width(), self.survives, &halves).unwrap_or(self.survives);
        // The counts with few letters share their rows.
        for counts in [0..=2, 3..=3, 4..=5, 6..=8] {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
                for transition in counts.flat_map(Transition::of_count) {
                    if self.picture(ui, transition, rule.has_transition(transition, self.survives) == Some(true)) {
                        let changed = rule.toggled(transition, self.survives);
                        gui.set_rule(changed);
                    }
                }
            });
        }
    }

    fn picture(&self, ui: &mut Ui, transition: Transition, on: bool) -> bool {
        let name = format!("{}{}", transition.count, String::from_iter(transition.letter));
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
        let label = format!("{}{name}", if self.survives { 'S' } else { 'B' });
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, &label));
        ui.painter().rect_filled(rect, look::RADIUS, ui.visuals().faint_bg_color);
        let ink = Some(widgets::face(ui, &response, on)).filter(|_| on).unwrap_or(ui.visuals().weak_text_color());
        for place in 0..9 {
            let corner = rect.min + Vec2::splat(4.0) + vec2((place % 3) as f32, (place / 3) as f32) * CELL;
            let is_alive = if place == 4 { self.survives } else { transition.has_neighbour(place) };
            let colour = if is_alive { ink } else { ink.gamma_multiply(0.14) };
            ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(CELL - 1.0)), 0, colour);
        }
        ui.painter().text(
            rect.center_bottom() - vec2(0.0, 8.0),
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(10.5),
            ink,
        );
        response.clicked()
    }
}
