//! The wall's tiles: their cells, their marks, and what a click on one does.

use egui::epaint::PaintCallbackInfo;
use egui::{Align2, CursorIcon, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};
use lifescope_core::survey::{Fate, Findings, Trial};
use lifescope_core::text::{excerpt, grouped};

use super::bar::fate_colour;
use crate::gpu::{Presenter, WallLayout, WallPicture};
use crate::ui::gui::Gui;
use crate::ui::view::Screen;
use crate::ui::{icons, look, menus, widgets};
use crate::viewer::{Action, Sight, WALL_SIZES, Wall, WallAction, WallKind, new_ships};

/// The line between two tiles, and the height of a tile's label, in points.
const SEAM: f32 = 2.0;
const LABEL_HEIGHT: f32 = 19.0;
/// A narrower tile shows its fate only as a colour.
const ROOM_FOR_FATES: f32 = 150.0;
/// A lower tile has only marks, each in a square of this side, and leaves the words to its tooltip.
const ROOM_FOR_WORDS: f32 = 60.0;
const MARK: f32 = 15.0;

/// Returns the tile that the pointer is on.
pub fn show(ui: &mut Ui, gui: &mut Gui, wall: &Wall, sight: &Sight) -> Option<usize> {
    let screen = Screen::within(ui.available_rect_before_wrap(), ui.pixels_per_point());
    let (grid @ [columns, rows], has_middle) = (WALL_SIZES[wall.page.size], wall.page.kind == WallKind::Neighbours);
    let slots = wall.arrangement.slots(&sight.findings, grid, has_middle);
    let pitch = (screen.rect.size() + Vec2::splat(SEAM)) / vec2(columns as f32, rows as f32);
    let shown = (pitch - Vec2::splat(SEAM)).max(Vec2::splat(1.0));
    ui.painter().rect_filled(
        screen.rect,
        0,
        ui.visuals().window_stroke.color.lerp_to_gamma(ui.visuals().panel_fill, 0.4),
    );
    if let Some(picture) = sight.picture.clone() {
        let [pitch, shown] = [pitch, shown].map(|points| (points * screen.scale).into());
        let layout = WallLayout { columns, pitch, shown, slots: slots.clone() };
        ui.painter().add(egui_wgpu::Callback::new_paint_callback(screen.rect, WallCallback { picture, layout }));
    }
    let is_filtered_out = !sight.findings.is_empty() && slots.iter().all(Option::is_none);
    if let Some(text) = sight.problem.as_deref().or(is_filtered_out.then_some("No tile passes this filter yet.")) {
        let font = FontId::proportional(14.0);
        ui.painter().text(screen.rect.center(), Align2::CENTER_CENTER, text, font, ui.visuals().text_color());
    }

    let (middle, mut pointed_at) = (sight.findings.first().filter(|_| has_middle), None);
    for (slot, tile) in slots.into_iter().enumerate().filter_map(|(slot, tile)| Some((slot, tile?))) {
        let corner = screen.rect.min + pitch * vec2((slot % columns) as f32, (slot / columns) as f32);
        let (trial, findings) = (&sight.trials[tile], &sight.findings[tile]);
        let shown =
            Tile { rect: Rect::from_min_size(corner, shown), trial, findings, is_middle: has_middle && tile == 0 };
        shown.paint_label(ui, new_ships(findings, middle) > 0);
        pointed_at = pointed_at.or(shown.interact(ui, gui, tile).then_some(tile));
    }
    pointed_at
}

struct Tile<'a> {
    rect: Rect,
    trial: &'a Trial,
    findings: &'a Findings,
    is_middle: bool,
}

impl Tile<'_> {
    fn paint_label(&self, ui: &Ui, has_new_ship: bool) {
        let (painter, visuals) = (ui.painter(), ui.visuals());
        let has_words = self.rect.height() >= ROOM_FOR_WORDS;
        let mut strip = self.rect.with_min_y(self.rect.bottom() - LABEL_HEIGHT);
        if !has_words {
            let marks = u8::from(self.findings.fate.is_some()) + u8::from(has_new_ship);
            strip = Rect::from_min_max(strip.max - vec2(f32::from(marks) * MARK, MARK), strip.max);
        }
        let (font, y, mut right) = (FontId::proportional(11.5), strip.center().y, strip.right() - 5.0);
        painter.rect_filled(strip, 0, visuals.panel_fill.gamma_multiply(0.86));
        match self.findings.fate {
            Some(fate) if strip.width() >= ROOM_FOR_FATES => {
                right = painter
                    .text(pos2(right, y), Align2::RIGHT_CENTER, fate, font.clone(), fate_colour(ui, fate))
                    .left()
                    - 6.0;
            }
            Some(fate) => {
                painter.circle_filled(pos2(right - 3.0, y), 3.5, fate_colour(ui, fate));
                right -= 10.0;
            }
            None => {}
        }
        if has_new_ship || (has_words && !self.findings.ships.is_empty()) {
            let ink =
                if has_new_ship { visuals.strong_text_color() } else { visuals.weak_text_color().gamma_multiply(0.6) };
            if self.findings.ships.len() > 1 && strip.width() >= ROOM_FOR_FATES {
                right = painter.text(pos2(right, y), Align2::RIGHT_CENTER, self.findings.ships.len(), font, ink).left()
                    - 2.0;
            }
            icons::paint(painter, icons::GLIDER, pos2(right - 5.5, y), 11.0, ink);
            right -= 14.0;
        }
        let (start, ink) =
            (strip.left() + 5.0, if self.is_middle { look::accent(visuals) } else { visuals.text_color() });
        if has_words {
            widgets::paint_small_line(ui, &self.trial.label, pos2(start, y), right - start, ink);
        }
    }

    /// Says whether the pointer is on it.
    fn interact(&self, ui: &Ui, gui: &mut Gui, number: usize) -> bool {
        let response = ui.interact(self.rect, egui::Id::unique(("tile", number)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.trial.label));
        if self.is_middle || response.hovered() {
            let colour = if self.is_middle { look::accent(ui.visuals()) } else { ui.visuals().strong_text_color() };
            ui.painter().rect_stroke(self.rect, 0, Stroke::new(SEAM, colour), StrokeKind::Outside);
        }
        if response.clicked() && !self.is_middle {
            gui.act(WallAction::Centre(self.trial.clone()));
        }
        response.context_menu(|ui| self.menu(ui, gui));
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| self.explain(ui)).hovered()
    }

    fn menu(&self, ui: &mut Ui, gui: &mut Gui) {
        let (rule, settings) = (&self.trial.rule, gui.viewer.settings());
        menus::menu_spacing(ui);
        if ui.button("Open in a tab").clicked() {
            gui.act(WallAction::Open(self.trial.clone()));
        }
        if ui.button(if settings.is_starred(rule) { "Take its star away" } else { "Star this rule" }).clicked() {
            gui.set(settings.toggled_star(rule));
        }
        if ui.button("Copy the rule").clicked() {
            gui.act(Action::CopyText(rule.automaton().to_string()));
        }
    }

    fn explain(&self, ui: &mut Ui) {
        const LONGEST_LINE: usize = 120;
        let Findings { fate, generation, ships } = self.findings;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let written = excerpt(&self.trial.rule.automaton().to_string(), LONGEST_LINE);
        ui.strong(self.trial.rule.name().map_or(written.clone(), |name| format!("{name}  ·  {written}")));
        if self.rect.height() < ROOM_FOR_WORDS {
            ui.label(excerpt(&self.trial.label, LONGEST_LINE));
        }
        let when = grouped(generation);
        ui.label(match fate {
            None => "Still changing".into(),
            Some(Fate::Dies) => format!("Died by generation {when}"),
            Some(Fate::Settles) => format!("Settled by generation {when}"),
            Some(Fate::Chaotic) => format!("Still chaotic at generation {when}"),
            Some(Fate::Explodes) => format!("Filled its tile by generation {when}"),
        });
        ships.iter().for_each(|ship| _ = ui.weak(excerpt(&ship.to_string(), LONGEST_LINE / 2)));
    }
}

struct WallCallback {
    picture: WallPicture,
    layout: WallLayout,
}

impl egui_wgpu::CallbackTrait for WallCallback {
    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &egui_wgpu::CallbackResources,
    ) {
        let viewport = info.viewport_in_pixels();
        if let Some(presenter) = resources.get::<Presenter>() {
            presenter.draw_wall(
                pass,
                [viewport.width_px as f32, viewport.height_px as f32],
                &self.picture,
                &self.layout,
            );
        }
    }
}
