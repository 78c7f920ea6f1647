//! The slider that scrubs through the run.

use egui::{EventFilter, Key, Rangef, Rect, Sense, Ui, WidgetInfo, pos2, vec2};
use lifescope_core::text::grouped;

use super::gui::Gui;
use super::look;
use crate::viewer::TabAction;

const KNOB: f32 = 5.0;
/// How many presses of an arrow key cross the run.
const KEY_STEPS: f32 = 50.0;
/// A longer run gives up to half of the track to a logarithmic scale, which spreads out its start.
const LONGEST_LINEAR: f64 = 5000.0;

/// How far along the track it is, from 0 to 1, after some of a run's generations.
fn share_of(elapsed: u64, length: u64) -> f64 {
    let (elapsed, length) = (elapsed.min(length) as f64, length.max(1) as f64);
    let spread = ((length / LONGEST_LINEAR).log10() / 3.0).clamp(0.0, 0.5);
    (1.0 - spread) * elapsed / length + spread * (elapsed / 100.0).ln_1p() / (length / 100.0).ln_1p()
}

fn elapsed_at(share: f64, length: u64) -> u64 {
    let (mut low, mut high) = (0, length);
    while low < high && share < 1.0 {
        let middle = low + (high - low) / 2;
        if share_of(middle, length) + share_of(middle + 1, length) < 2.0 * share {
            low = middle + 1
        } else {
            high = middle
        }
    }
    high
}

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let status = gui.tab.status();
    let [first, last] = status.timeline;
    let length = last.saturating_sub(first);
    let sense = if length == 0 { Sense::hover() } else { Sense::click_and_drag() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), sense);
    response.widget_info(|| WidgetInfo::slider(length > 0, status.generation as f64, "Timeline"));
    let track = Rangef::new(rect.left() + KNOB, rect.right() - KNOB);
    let generation_at = |x: f32| first + elapsed_at(f64::from((x - track.min) / track.span().max(1.0)), length);
    let x_of = |generation: u64| egui::lerp(track, share_of(generation.saturating_sub(first), length) as f32);

    let held = response.interact_pointer_pos().map(|pointer| generation_at(pointer.x));
    let stirred = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != egui::Vec2::ZERO);
    if let Some(generation) = held.filter(|_| stirred) {
        gui.act(TabAction::Scrub(generation));
    }
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let (now, step) = (status.generation, track.span() / KEY_STEPS);
        let keys = [
            (Key::ArrowLeft, generation_at(x_of(now) - step).min(now.saturating_sub(1)).max(first)),
            (Key::ArrowRight, generation_at(x_of(now) + step).max(now + 1).min(last)),
            (Key::Home, first),
            (Key::End, last),
        ];
        if let Some((_, generation)) = keys.into_iter().find(|(key, _)| ui.input(|input| input.key_pressed(*key))) {
            gui.act(TabAction::Scrub(generation));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_run_is_linear_and_the_start_of_a_long_one_can_be_reached() {
        assert_eq!([0.0, 0.25, 1.0].map(|share| elapsed_at(share, 1000)), [0, 250, 1000]);
        let pixels = [0.0, 1.0, 60.0, 1200.0].map(|pixel| elapsed_at(pixel / 1200.0, 1_000_000_000));
        assert!(matches!(pixels, [0, 1..=4, 100..=1000, 1_000_000_000]), "{pixels:?}");
    }
}
