//! The slider that scrubs through the run.

use egui::{EventFilter, Key, Rangef, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::gui::Gui;
use super::look;
use crate::text::grouped;
use crate::viewer::Action;

const KNOB: f32 = 5.0;
/// How many presses of an arrow key cross the run.
const KEY_STEPS: u64 = 50;

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let status = gui.viewer.status();
    let [first, last] = status.timeline;
    let length = last.saturating_sub(first);
    let sense = if length == 0 { Sense::hover() } else { Sense::click_and_drag() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), sense);
    response.widget_info(|| WidgetInfo::slider(length > 0, status.generation as f64, "Timeline"));
    let track = Rangef::new(rect.left() + KNOB, rect.right() - KNOB);
    let generation_at = |x: f32| {
        let share = f64::from((x - track.min) / track.span().max(1.0));
        first + ((share * length as f64).round() as u64).min(length)
    };
    let x_of = |generation: u64| {
        egui::lerp(track, (generation.saturating_sub(first) as f64 / length.max(1) as f64).min(1.0) as f32)
    };

    let held = response.interact_pointer_pos().map(|pointer| generation_at(pointer.x));
    let stirred = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != egui::Vec2::ZERO);
    if let Some(generation) = held.filter(|_| stirred) {
        gui.act(Action::Scrub(generation));
    }
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let (now, step) = (status.generation, (length / KEY_STEPS).max(1));
        let keys = [
            (Key::ArrowLeft, now.saturating_sub(step).max(first)),
            (Key::ArrowRight, now.saturating_add(step).min(last)),
            (Key::Home, first),
            (Key::End, last),
        ];
        if let Some((_, generation)) = keys.into_iter().find(|(key, _)| ui.input(|input| input.key_pressed(*key))) {
            gui.act(Action::Scrub(generation));
        }
    }

    let (visuals, painter) = (ui.visuals(), ui.painter());
    let active = length > 0 && (response.hovered() || response.has_focus() || held.is_some());
    let (middle, thickness) = (rect.center().y + 1.0, if active { 2.0 } else { 1.0 });
    let bar = |to: f32| Rect::from_x_y_ranges(rect.left()..=to, middle - thickness..=middle + thickness);
    painter.rect_filled(bar(rect.right()), 2, visuals.widgets.inactive.bg_fill);
    if length == 0 {
        return;
    }
    let (accent, now) = (look::accent(visuals), x_of(held.unwrap_or(status.generation)));
    painter.rect_filled(bar(now), 2, visuals.panel_fill.lerp_to_gamma(accent, if active { 1.0 } else { 0.55 }));
    for &generation in &status.change_generations {
        painter.rect_filled(
            Rect::from_center_size(pos2(x_of(generation), middle), vec2(2.0, 8.0)),
            1,
            visuals.warn_fg_color,
        );
    }
    painter.circle_filled(pos2(now, middle), if active { KNOB + 1.0 } else { KNOB - 1.0 }, accent);
    if let Some(pointer) = response.hover_pos() {
        let text = format!("Go to generation {}", grouped(&generation_at(pointer.x)));
        response.on_hover_text_at_pointer(text);
    }
}
