//! The rows of neighbour counts to tick for birth and for survival.

use egui::{Align2, FontId, Role, Sense, Ui, WidgetInfo, vec2};
use lifescope_core::life::{Form, Rule, RuleError};

use crate::ui::{look, widgets};

/// The width of all the boxes of a row, and the most that one takes, in points.
const ROW: f32 = 225.0;
const WIDEST: f32 = 25.0;

#[derive(Clone, Copy, PartialEq)]
enum Tick {
    Off,
    /// Some arrangements of this many neighbours count, and some do not.
    Partly,
    On,
}

/// Returns the rule that a click has made. An isotropic rule keeps both rows, so nothing below them ever moves.
pub fn show(ui: &mut Ui, rule: &Rule) -> Option<Result<Rule, RuleError>> {
    let (form, transitions) = (rule.form(), rule.transitions());
    let most = if let Some(Form::Counts { most, .. }) = form { most } else { transitions.last()?.count };
    let (pitch, mut changed) = ((ROW / (most + 1) as f32).min(WIDEST), None);
    for (survives, label) in [(false, "Birth"), (true, "Survival")] {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.weak(label);
            ui.add_space(ui.available_width() - ROW + 2.0);
            for count in 0..=most {
                let of_count = || transitions.iter().copied().filter(move |transition| transition.count == count);
                let tick = match (form, of_count().filter(|&each| rule.has_transition(each, survives)).count()) {
                    (Some(Form::Counts { counts, .. }), _) if counts[usize::from(survives)] >> count & 1 == 1 => {
                        Tick::On
                    }
                    (_, 0) => Tick::Off,
                    (_, held) if held < of_count().count() => Tick::Partly,
                    _ => Tick::On,
                };
                if !tick_box(ui, pitch - 2.0, label, count, tick) {
                    continue;
                }
                changed = Some(if let Some(Form::Counts { mut counts, most, states }) = form {
                    counts[usize::from(survives)] ^= 1 << count;
                    rule.with_form(Form::Counts { counts, most, states })
                } else {
                    let mut wrong =
                        of_count().filter(|&each| rule.has_transition(each, survives) == (tick == Tick::On));
                    wrong.try_fold(rule.clone(), |rule, each| rule.toggled(each, survives))
                });
            }
        });
    }
    changed
}

fn tick_box(ui: &mut Ui, width: f32, row: &str, count: u32, tick: Tick) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, tick == Tick::On, format!("{row} on {count}")));
    ui.painter().rect_filled(rect, look::RADIUS, ui.visuals().widgets.inactive.weak_bg_fill);
    let (ink, size) = (widgets::face(ui, &response, tick == Tick::On), if count < 10 { 13.0 } else { 11.0 });
    let (font, ink) = match tick {
        Tick::On => (look::strong_font(size), ink),
        Tick::Partly => (FontId::proportional(size), look::accent(ui.visuals())),
        Tick::Off => (FontId::proportional(size), ui.visuals().weak_text_color()),
    };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, count, font, ink);
    if tick == Tick::Partly {
        ui.painter().circle_filled(rect.center_bottom() - vec2(0.0, 3.5), 1.5, ink);
    }
    response.clicked()
}
