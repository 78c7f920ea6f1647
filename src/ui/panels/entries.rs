//! The sixteen entries of a Margolus or partitioned rule, as pictures of what each arrangement becomes.

use egui::{Color32, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};
use lifescope_core::life::{Form, Rule, RuleError};

use crate::ui::{icons, look, widgets};

/// The room for one entry, and the side of each of its two pictures, in points.
const ENTRY: Vec2 = vec2(68.0, 30.0);
const PICTURE: f32 = 20.0;

/// Returns the rule that a click has made.
pub fn show(ui: &mut Ui, rule: &Rule) -> Option<Result<Rule, RuleError>> {
    let Some(Form::Entries(entries)) = rule.form() else { return None };
    let (has_blocks, mut changed) = (rule.properties().has_blocks(), None);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for (before, after) in (0..).zip(entries) {
            let (rect, response) = ui.allocate_exact_size(ENTRY, Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{before} becomes {after}")));
            ui.painter().rect_filled(rect, look::RADIUS, ui.visuals().faint_bg_color);
            widgets::face(ui, &response, false);
            let [left, right] = [-1.0, 1.0].map(|side| rect.center() + vec2(side * (PICTURE - 2.0), 0.0));
            paint(ui, left, before, has_blocks, ui.visuals().text_color());
            icons::paint(ui.painter(), icons::NEXT, rect.center(), 9.0, ui.visuals().weak_text_color());
            paint(ui, right, after, has_blocks, look::accent(ui.visuals()));
            if response.clicked() {
                // With no pointer on the picture, as from the keyboard, it goes through the sixteen in turn.
                let offset = response.interact_pointer_pos().map(|pointer| pointer - right);
                let part = offset
                    .filter(|offset| offset.abs().max_elem() <= PICTURE / 2.0)
                    .map(|offset| part_at(offset, has_blocks));
                let mut new = entries;
                new[usize::from(before)] = part.map_or((after + 1) % 16, |part| after ^ 1 << part);
                changed = Some(rule.with_form(Form::Entries(new)));
            }
        }
    });
    let reversibility =
        if rule.backwards().is_some() { "It runs backwards too." } else { "It cannot run backwards here." };
    widgets::note(ui, &format!("Click a result to change it. {reversibility}"));
    changed
}

/// The direction of each of a picture's four parts from its middle, by its bit.
fn directions(has_blocks: bool) -> [Vec2; 4] {
    let parts = if has_blocks { [[-1, -1], [1, -1], [-1, 1], [1, 1]] } else { [[0, 1], [-1, 0], [0, -1], [1, 0]] };
    parts.map(|[x, y]: [i8; 2]| vec2(x.into(), y.into()))
}

fn part_at(offset: Vec2, has_blocks: bool) -> usize {
    let alignment = |part: &usize| directions(has_blocks)[*part].dot(offset);
    (0..4).max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(0)
}

fn paint(ui: &Ui, middle: Pos2, parts: u8, has_blocks: bool, ink: Color32) {
    for (bit, direction) in directions(has_blocks).into_iter().enumerate() {
        let colour = if parts >> bit & 1 == 1 { ink } else { ink.gamma_multiply(0.14) };
        let (near, far) = (middle + 0.6 * direction, middle + PICTURE / 2.0 * direction);
        if has_blocks {
            ui.painter().rect_filled(Rect::from_two_pos(near, far), 1, colour);
        } else {
            let arm = (PICTURE / 2.0 - 1.0) * direction.rot90();
            ui.painter().add(Shape::convex_polygon(vec![near, far + arm, far - arm], colour, Stroke::NONE));
        }
    }
}
