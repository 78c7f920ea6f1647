//! A row of a list: a title, and perhaps a detail, a picture and a second button.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Color32, ColorImage, FontId, Galley, Rect, Response, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};

use super::icons::{self, Icon};
use super::look::{self, CONTROL};
use super::widgets::face;
use crate::theme::Theme;
use crate::viewer::Thumbnail;

#[derive(Default)]
pub struct Row<'a> {
    pub title: &'a str,
    /// A second, fainter line, unless empty.
    pub detail: &'a str,
    pub selected: bool,
    /// Room to leave on the left for a picture, of which the row is at least the height.
    pub picture: f32,
    /// A second button at the right end: its icon and its tooltip.
    pub extra: Option<(Icon, &'a str)>,
}

pub struct RowResponse {
    pub row: Response,
    pub extra_clicked: bool,
    /// The square left for the picture.
    pub picture: Rect,
}

fn text(ui: &Ui, text: &str, size: f32, width: f32, lines: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple(text.into(), FontId::proportional(size), Color32::PLACEHOLDER, width);
    (job.wrap.max_rows, job.wrap.break_anywhere) = (lines, lines == 1);
    ui.painter().layout_job(job)
}

pub fn upload(ui: &Ui, thumbnail: &Thumbnail) -> TextureHandle {
    let pixels = thumbnail.coverage.iter().map(|&coverage| Color32::from_white_alpha(coverage)).collect();
    ui.ctx().load_texture("thumbnail", ColorImage::new([Thumbnail::SIDE; 2], pixels), TextureOptions::LINEAR)
}

pub fn paint_thumbnail(ui: &Ui, texture: &TextureHandle, place: Rect, theme: &Theme) {
    ui.painter().rect_filled(place, 5, look::colour(theme.background));
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(texture.id(), place.shrink(3.0), whole, look::colour(theme.live));
}

impl Row<'_> {
    /// Leaves room for the next row, if it is so far out of sight that not even the keyboard's next move can reach it.
    /// This keeps a list of many thousands quick.
    pub fn skip(ui: &mut Ui, height: f32) -> bool {
        let far = !ui.clip_rect().y_range().expand(1000.0).contains(ui.cursor().top());
        if far {
            ui.allocate_space(vec2(0.0, height));
        }
        far
    }

    pub fn height(has_detail: bool, picture: f32) -> f32 {
        if has_detail { 60.0 } else { CONTROL }.max(picture + 10.0)
    }

    pub fn show(self, ui: &mut Ui) -> RowResponse {
        let height = Self::height(!self.detail.is_empty(), self.picture);
        let (rect, mut row) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        row.widget_info(|| WidgetInfo::selected(Role::Button, true, self.selected, self.title));
        let picture =
            Rect::from_min_size(rect.left_center() + vec2(6.0, -self.picture / 2.0), Vec2::splat(self.picture));
        let end = Rect::from_center_size(rect.right_center() - vec2(16.0, 0.0), Vec2::splat(CONTROL));
        let extra = self.extra.map(|(icon, name)| (icon, name, ui.interact(end, row.id.with("extra"), Sense::click())));
        if let Some((_, name, button)) = &extra {
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name}: {}", self.title)));
        }
        let extra_clicked = extra.as_ref().is_some_and(|(.., button)| button.clicked());
        if ui.is_rect_visible(rect) {
            let ink = face(ui, &row, self.selected);
            let active = row.contains_pointer() || row.has_focus();
            let left = picture.right() + if self.picture > 0.0 { 10.0 } else { 2.0 };
            let width = if extra.is_some() { end.left() } else { rect.right() - 6.0 } - left;
            // Beside a picture there is room for it to show all the time. In a dense list it would be clutter.
            let extra = extra.filter(|(.., button)| active || button.has_focus() || self.picture > CONTROL);
            let title = text(ui, self.title, 13.0, width, 1);
            let detail = text(ui, self.detail, 11.5, width, 2);
            let detail_height = if self.detail.is_empty() { 0.0 } else { detail.size().y + 2.0 };
            let top = rect.center().y - (title.size().y + detail_height) / 2.0;
            if title.elided || detail.elided {
                row = row.on_hover_text(format!("{}\n{}", self.title, self.detail).trim_end());
            }
            ui.painter().galley(pos2(left, top + title.size().y + 2.0), detail, ui.visuals().weak_text_color());
            ui.painter().galley(pos2(left, top), title, ink);
            if let Some((icon, name, button)) = extra {
                icons::paint(ui.painter(), icon, end.center(), icons::SIDE, face(ui, &button, false));
                button.on_hover_text(name);
            }
        }
        RowResponse { row, extra_clicked, picture }
    }
}
