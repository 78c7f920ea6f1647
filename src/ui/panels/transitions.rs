//! The grid of pictures for switching an isotropic rule's transitions.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use lifescope_core::life::{Lattice, Rule, RuleError, Transition};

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
    /// Returns the rule that a click has made.
    pub fn show(&mut self, ui: &mut Ui, rule: &Rule) -> Option<Result<Rule, RuleError>> {
        let (transitions, mut changed) = (Some(rule.transitions()).filter(|all| !all.is_empty())?, None);
        self.is_open ^= widgets::switch(ui, "Each transition", self.is_open).clicked();
        if !self.is_open {
            return None;
        }
        let halves = [(false, "Birth"), (true, "Survival")];
        self.survives = widgets::segments(ui, ui.available_width(), self.survives, &halves).unwrap_or(self.survives);
        // The counts with few letters share their rows.
        let is_hexagonal = rule.properties().lattice == Lattice::Hexagonal;
        let rows = if is_hexagonal { vec![0..=3, 4..=6] } else { vec![0..=2, 3..=3, 4..=5, 6..=8] };
        for counts in rows {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
                for &transition in transitions.iter().filter(|transition| counts.contains(&transition.count)) {
                    if self.picture(ui, transition, is_hexagonal, rule.has_transition(transition, self.survives)) {
                        changed = Some(rule.toggled(transition, self.survives));
                    }
                }
            });
        }
        changed
    }

    fn picture(&self, ui: &mut Ui, transition: Transition, is_hexagonal: bool, on: bool) -> bool {
        let name = transition.name();
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
        let label = format!("{}{name}", if self.survives { 'S' } else { 'B' });
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, &label));
        ui.painter().rect_filled(rect, look::RADIUS, ui.visuals().faint_bg_color);
        let ink = Some(widgets::face(ui, &response, on)).filter(|_| on).unwrap_or(ui.visuals().weak_text_color());
        for place in (0..9).filter(|place| !(is_hexagonal && [2, 6].contains(place))) {
            let (column, row) = ((place % 3) as f32, (place / 3) as f32);
            let shear = if is_hexagonal { (1.0 - row) / 2.0 } else { 0.0 };
            let corner = rect.min + Vec2::splat(4.0) + vec2(column + shear, row) * CELL;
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
