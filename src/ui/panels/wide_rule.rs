//! The part of the rule panel for a wide rule: its neighbourhood, and sliders that act on the running universe.

use egui::{Color32, ColorImage, Response, TextureHandle, TextureOptions, Ui, vec2};
use lifescope_core::life::{Counts, Rule, RuleError, SHAPES, Stencil, WideRule};
use lifescope_core::session::UndoGroup;
use lifescope_core::text::grouped;

use crate::ui::gui::Gui;
use crate::ui::look;
use crate::ui::widgets::{self, Scale};
use crate::viewer::{Action, TabAction};

/// The side of the neighbourhood's picture, in points.
const PICTURE_SIDE: f32 = 96.0;
/// A list with more spans than this is only typed.
const MOST_SPANS: usize = 3;

#[derive(Default)]
pub struct WideForm {
    /// While a slider is held: the rule before it, so that roundings do not add up, and the rule that it has reached.
    drag: Option<(UndoGroup, WideRule, WideRule)>,
    /// The range that has been chosen, until the universe runs under it.
    new_range: Option<u32>,
    picture: Option<(Stencil, Color32, TextureHandle)>,
}

impl WideForm {
    /// `whole` gives the rule that is to run, of which this may be only a half.
    pub fn show(&mut self, ui: &mut Ui, gui: &mut Gui, rule: &Rule, whole: impl Fn(&Rule) -> Result<Rule, RuleError>) {
        let Some(running) = rule.wide() else { return };
        let (before, shown) =
            self.drag.clone().map_or_else(|| (running.clone(), running.clone()), |(_, before, now)| (before, now));
        let (mut wanted, mut is_held) = (None, false);
        let mut moved = |response: Response| {
            is_held |= response.is_pointer_button_down_on() || response.dragged();
            response.changed()
        };

        widgets::section(ui, "Neighbourhood");
        let (letter, range) = (shown.stencil.letter(), shown.stencil.range());
        let shape = SHAPES.iter().find(|shape| shape.0 == letter);
        ui.horizontal_top(|ui| {
            self.picture(ui, &shown.stencil);
            ui.vertical(|ui| {
                let name = shape.map_or(if letter == 'W' { "Weighted" } else { "Custom" }, |shape| shape.1);
                widgets::drop_down(ui, "Shape", name, ui.available_width(), |ui| {
                    for (other, name, longest) in SHAPES {
                        if ui.selectable_label(other == letter, name).clicked() {
                            wanted = Some(before.reshaped(other, range.min(longest)));
                        }
                    }
                });
                let own = if shown.counts_centre { ", the cell itself among them" } else { "" };
                widgets::note(ui, &format!("Counts go up to {}{own}.", grouped(&shown.most_count())));
            });
        });
        if let Some(&(.., longest)) = shape {
            let mut value = f64::from(range);
            if moved(widgets::labelled(ui, "Range", |ui| {
                widgets::slider(ui, &mut value, 1.0..=longest.into(), Scale::Logarithmic)
            })) {
                wanted = Some(before.reshaped(letter, value.round() as u32));
            }
        }

        let most = f64::from(shown.most_count().min(1 << 24));
        for (is_birth, title, counts) in [(true, "Birth", &shown.birth), (false, "Survival", &shown.survival)] {
            widgets::section(ui, title);
            if !(1..=MOST_SPANS).contains(&counts.spans().len()) {
                widgets::note(
                    ui,
                    if counts.spans().is_empty() { "On no count." } else { "On many counts, which are typed above." },
                );
                continue;
            }
            // Spans that touch are joined, so the rows are those from before the drag.
            let mut spans = if is_birth { &before.birth } else { &before.survival }.spans().to_vec();
            if spans.len() == counts.spans().len() {
                spans = counts.spans().to_vec();
            }
            let mut is_changed = false;
            for (index, span) in spans.iter_mut().enumerate() {
                for (end, label) in ["From", "To"].into_iter().enumerate() {
                    // Birth on 0 would turn the whole background over.
                    let (mut value, least) = (f64::from(span[end]), f64::from(u32::from(is_birth).min(span[0])));
                    let row = ui.push_id((title, index, end), |ui| {
                        widgets::labelled(ui, label, |ui| widgets::slider(ui, &mut value, least..=most, Scale::Whole))
                    });
                    if moved(row.inner) {
                        let count = value.round() as u32;
                        (*span, is_changed) =
                            (if end == 0 { [count, span[1].max(count)] } else { [span[0].min(count), count] }, true);
                    }
                }
            }
            if is_changed {
                let mut new = shown.clone();
                *(if is_birth { &mut new.birth } else { &mut new.survival }) = Counts::new(spans);
                wanted = Some(new.checked());
            }
        }

        let gesture = self.drag.as_ref().map_or_else(UndoGroup::fresh, |drag| drag.0);
        let now = match wanted {
            Some(Ok(new)) if new != shown => {
                match whole(&rule.with_wide(new.clone())) {
                    Ok(changed) => gui.act(TabAction::TuneRule(changed, gesture)),
                    Err(error) => return gui.act(Action::ShowError(error.to_string())),
                }
                new
            }
            Some(Err(error)) => return gui.act(Action::ShowError(error)),
            _ => shown,
        };
        // What has grown under one range dies under another, so a soup starts again once the new range is running.
        if now.stencil.range() != before.stencil.range() {
            self.new_range = Some(now.stencil.range());
        }
        let has_arrived = |range: &mut u32| !is_held && *range == running.stencil.range();
        if self.new_range.take_if(has_arrived).is_some()
            && gui.tab.status().document.is_soup()
            && !gui.tab.status().edited
        {
            gui.act(TabAction::Reseed);
        }
        self.drag = is_held.then_some((gesture, before, now));
    }

    /// Heavier cells are brighter, those that count against are red, and the cell itself is in the text's colour.
    fn picture(&mut self, ui: &mut Ui, stencil: &Stencil) {
        let (accent, visuals) = (look::accent(ui.visuals()), ui.visuals().clone());
        self.picture.take_if(|(drawn, colour, _)| drawn != stencil || *colour != accent);
        let (.., texture) = self.picture.get_or_insert_with(|| {
            let heaviest = stencil.offsets().map(|[dx, dy]| stencil.weight(dx, dy).abs()).fold(1, i32::max);
            // Small cells are drawn with gaps, so that they can be counted.
            let ([across, down], empty) = (stencil.reach(), visuals.widgets.inactive.weak_bg_fill);
            let cell = if across <= 12 { 8 } else { 1 };
            let size = [across, down].map(|reach| (2 * reach + 1) * cell);
            let colour = |(x, y): (i32, i32)| match (x / cell - across, y / cell - down) {
                _ if cell > 1 && (x % cell == 0 || y % cell == 0) => Color32::TRANSPARENT,
                (dx, dy) if dx.abs().max(dy.abs()) <= across / 40 => visuals.strong_text_color(),
                (dx, dy) => match stencil.weight(dx, dy) {
                    0 => empty,
                    weight => {
                        let ink = if weight < 0 { visuals.error_fg_color } else { accent };
                        empty.lerp_to_gamma(ink, 0.15 + 0.6 * weight.abs() as f32 / heaviest as f32)
                    }
                },
            };
            let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))).map(colour).collect();
            let image = ColorImage::new(size.map(|side| side as usize), pixels);
            let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
            (stencil.clone(), accent, ui.ctx().load_texture("neighbourhood", image, options))
        });
        ui.add(
            egui::Image::new(&*texture)
                .maintain_aspect_ratio(false)
                .fit_to_exact_size(vec2(PICTURE_SIDE, PICTURE_SIDE))
                .alt_text("The neighbourhood"),
        );
    }
}
