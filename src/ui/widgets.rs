//! The small controls that panels are made of.

use std::hash::Hash;

use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, Context, FontId, Id, Key, Label, Layout, Margin, Modal, ModalResponse, Pos2, Rect,
    Response, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2, Widget, WidgetInfo, pos2,
    vec2,
};

use super::icons::{self, Icon};
use super::look::{self, CONTROL, GUTTER, RADIUS};

/// A button with no frame until it is pointed at: an icon, a caption, or both.
pub struct Flat<'a> {
    icon: Icon,
    /// The name that screen readers and tests know it by.
    name: &'a str,
    caption: Option<&'a str>,
    selected: bool,
    prominent: bool,
    min_width: f32,
}

impl<'a> Flat<'a> {
    const SIDE: f32 = 30.0;
    const LONGEST_CAPTION: f32 = 150.0;
    const CAPTION_PADDING: f32 = 20.0;

    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self { icon, name, caption: None, selected: false, prominent: false, min_width: Self::SIDE }
    }

    pub fn caption(self, caption: Option<&'a str>) -> Self {
        Self { caption, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Filled with the accent colour: the one thing to press.
    pub fn prominent(self) -> Self {
        Self { prominent: true, ..self }
    }

    pub fn min_width(self, min_width: f32) -> Self {
        Self { min_width, ..self }
    }
}

impl Widget for Flat<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let font = if self.prominent { look::strong_font(13.0) } else { FontId::proportional(13.0) };
        let longest = Self::LONGEST_CAPTION.max(self.min_width - Self::CAPTION_PADDING);
        let caption = self.caption.map(|text| line(ui, text, font, longest));
        let icon_width =
            if self.icon.is_empty() { 0.0 } else { icons::SIDE + if caption.is_some() { 7.0 } else { 0.0 } };
        let content = icon_width + caption.as_ref().map_or(0.0, |text| text.size().x);
        let padding = if caption.is_some() { Self::CAPTION_PADDING } else { 0.0 };
        let size = vec2((content + padding).max(self.min_width).round(), Self::SIDE);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), self.selected, self.name));
        let ink = if self.prominent { prominent_face(ui, &response) } else { face(ui, &response, self.selected) };
        let left = rect.center().x - content / 2.0;
        icons::paint(ui.painter(), self.icon, pos2(left + icons::SIDE / 2.0, rect.center().y), icons::SIDE, ink);
        if let Some(text) = caption {
            ui.painter().galley(pos2(left + icon_width, rect.center().y - text.size().y / 2.0), text, ink);
        }
        response
    }
}

/// Paints the background of a frameless control, and returns the colour for what goes on it.
pub fn face(ui: &Ui, response: &Response, selected: bool) -> Color32 {
    let (visuals, state) = (ui.visuals(), ui.style().interact(response));
    if selected || response.hovered() || response.has_focus() {
        let fill = if selected { visuals.selection.bg_fill } else { state.weak_bg_fill };
        ui.painter().rect_filled(response.rect, RADIUS, fill);
    }
    focus_ring(ui, response, look::accent(visuals));
    if selected { look::accent(visuals) } else { state.text_color() }
}

fn prominent_face(ui: &Ui, response: &Response) -> Color32 {
    let visuals = ui.visuals();
    if !ui.is_enabled() {
        ui.painter().rect_filled(response.rect, RADIUS, visuals.widgets.active.weak_bg_fill);
        return visuals.strong_text_color();
    }
    let lift = if response.hovered() { 0.2 } else { 0.0 };
    ui.painter().rect_filled(response.rect, RADIUS, look::accent(visuals).lerp_to_gamma(Color32::WHITE, lift));
    focus_ring(ui, response, visuals.strong_text_color());
    visuals.extreme_bg_color
}

pub fn focus_ring(ui: &Ui, response: &Response, colour: Color32) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, Stroke::new(1.5, colour), StrokeKind::Inside);
    }
}

/// One line of text, cut short with an ellipsis if it is wider than `width`.
fn line(ui: &Ui, text: &str, font: FontId, width: f32) -> std::sync::Arc<egui::Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), font, Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width);
    ui.painter().layout_job(job)
}

/// Paints one line of text from the middle of its left end.
pub fn paint_line(ui: &Ui, text: &str, start: Pos2, width: f32, colour: Color32) {
    let galley = line(ui, text, FontId::proportional(13.0), width);
    ui.painter().galley(start - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

pub fn paint_small_line(ui: &Ui, text: &str, start: Pos2, width: f32, colour: Color32) {
    let galley = line(ui, text, FontId::proportional(11.5), width);
    ui.painter().galley(start - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

pub fn primary(text: &str) -> Flat<'_> {
    Flat::new(&[], text).caption(Some(text)).prominent()
}

/// The main button of a form, as wide as the form.
pub fn submit(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    ui.add_space(6.0);
    ui.add_enabled(enabled, primary(text).min_width(ui.available_width()))
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(icons::SIDE), Sense::hover());
    icons::paint(ui.painter(), icon, rect.center(), icons::SIDE, colour);
}

/// A short rule between groups of buttons, across the direction that they run in.
pub fn divider(ui: &mut Ui) {
    let across = ui.layout().is_horizontal();
    let size = if across { vec2(11.0, Flat::SIDE) } else { vec2(Flat::SIDE, 11.0) };
    let middle = ui.painter().round_to_pixel_center(0.0);
    let centre = ui.allocate_exact_size(size, Sense::hover()).0.center().floor() + Vec2::splat(middle);
    let arm = if across { vec2(0.0, 9.0) } else { vec2(9.0, 0.0) };
    ui.painter().line_segment([centre - arm, centre + arm], ui.visuals().window_stroke);
}

/// A heading, with a close button at the far end. Returns whether that was pressed.
pub fn title(ui: &mut Ui, text: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.heading(RichText::new(text).strong());
        trailing(ui, |ui| ui.add(Flat::new(icons::CLOSE, "Close")).clicked())
    });
    row.inner
}

/// Lays out the rest of a row from its right end.
pub fn trailing<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).font(look::strong_font(12.0)).weak());
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}

pub fn problem(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().color(ui.visuals().error_fg_color)).wrap());
}

/// A row of a form: a label in a column of its own, then the controls.
pub fn labelled<T>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let start = ui.cursor().left();
        let id = ui.weak(label).id;
        ui.add_space((start + 76.0 - ui.cursor().left()).max(0.0));
        ui.label_inputs_by(id, contents)
    });
    row.inner
}

/// A name in a column of its own, and a value that may take several lines.
pub fn fact(ui: &mut Ui, name: &str, value: &str) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        let start = ui.cursor().left();
        ui.weak(name);
        ui.add_space((start + 84.0 - ui.cursor().left()).max(0.0));
        ui.add(Label::new(value).wrap());
    });
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Percent,
    Whole,
    /// Whole numbers, with more room for the small ones.
    Logarithmic,
}

/// A slider and its number, which fill their row.
pub fn slider(ui: &mut Ui, value: &mut f64, range: std::ops::RangeInclusive<f64>, scale: Scale) -> Response {
    let number_width = (28.0 + 9.0 * range.end().max(1.0).log10().ceil() as f32).max(64.0);
    let (decimals, suffix) = if scale == Scale::Percent { (2, "%") } else { (0, "") };
    let slider = ui.scope(|ui| {
        // The height of a slider's row sets the size of its knob.
        let width = ui.available_width() - number_width - ui.spacing().item_spacing.x;
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (width, 18.0);
        ui.visuals_mut().selection.bg_fill = look::accent(ui.visuals());
        let slider = egui::Slider::new(value, range.clone()).clamping(egui::SliderClamping::Edits).show_value(false);
        let slider = slider.logarithmic(scale == Scale::Logarithmic).smart_aim(scale == Scale::Percent);
        ui.add(if scale == Scale::Percent { slider.max_decimals(1) } else { slider.integer().smart_aim(false) })
    });
    let number = egui::DragValue::new(value).range(range).clamp_existing_to_range(false).speed(0.2);
    slider.inner
        | ui.add_sized(
            [number_width, look::CONTROL],
            number.max_decimals(decimals).suffix(suffix).update_while_editing(scale == Scale::Percent),
        )
}

/// A text field that fills its row.
pub fn field(ui: &mut Ui, text: &mut String, hint: &'static str) -> Response {
    let margin = Margin::symmetric(8, 6);
    ui.add(TextEdit::singleline(text).hint_text(hint).margin(margin).char_limit(2000).desired_width(f32::INFINITY))
}

/// Gives a text field the keyboard, with its text selected so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Whether Enter has just been pressed in a text field.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Width and height, in cells or pixels.
pub fn size(ui: &mut Ui, size: &mut [u32; 2], range: std::ops::RangeInclusive<u32>) -> bool {
    let width = ((ui.available_width() - 22.0) / 2.0).floor();
    let [across, down] = size;
    let side = |ui: &mut Ui, value: &mut u32, name: &str| {
        let value = egui::DragValue::new(value).range(range.clone()).speed(4).update_while_editing(false);
        ui.add_sized([width, CONTROL], value).accessible_name(name).changed()
    };
    let changed = side(ui, across, "Width");
    ui.add_sized([10.0, CONTROL], Label::new(RichText::new("×").weak()));
    side(ui, down, "Height") || changed
}

/// One of a few choices, side by side. Returns a newly picked one.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, width: f32, current: T, choices: &[(T, &str)]) -> Option<T> {
    let (whole, _) = ui.allocate_exact_size(vec2(width, CONTROL), Sense::hover());
    ui.painter().rect_filled(whole, RADIUS, ui.visuals().widgets.inactive.weak_bg_fill);
    let (each, id) = (width / choices.len() as f32, ui.next_auto_id());
    let mut picked = None;
    for (index, &(choice, name)) in choices.iter().enumerate() {
        let rect = Rect::from_min_size(whole.min + vec2(each * index as f32, 0.0), vec2(each, CONTROL));
        let response = ui.interact(rect, id.with(index), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, choice == current, name));
        let ink = face(ui, &response, choice == current);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, name, FontId::proportional(13.0), ink);
        picked = picked.or(response.clicked().then_some(choice));
    }
    picked
}

/// A drop-down list.
pub fn drop_down(ui: &mut Ui, name: &str, current: &str, width: f32, choices: impl FnOnce(&mut Ui)) {
    let chevron = |ui: &Ui, rect: Rect, state: &egui::style::WidgetVisuals, _open: bool| {
        icons::paint(ui.painter(), icons::DOWN, rect.center(), 14.0, state.text_color());
    };
    let list = egui::ComboBox::from_id_salt(name).selected_text(current).width(width).truncate().icon(chevron);
    let shown = list.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        choices(ui);
    });
    shown.response.accessible_name(name);
}

pub fn switch(ui: &mut Ui, label: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, label));
    let (visuals, state) = (ui.visuals(), ui.style().interact(&response));
    paint_line(ui, label, rect.left_center(), rect.width() - 40.0, state.text_color());
    let track = Rect::from_center_size(rect.right_center() - vec2(16.0, 0.0), vec2(32.0, 18.0));
    let (fill, knob, shift) = if on {
        (look::accent(visuals), visuals.panel_fill, 7.0)
    } else {
        (state.bg_fill, visuals.weak_text_color(), -7.0)
    };
    let outline = if response.has_focus() { Stroke::new(1.5, visuals.strong_text_color()) } else { Stroke::NONE };
    ui.painter().rect(track, 9, fill, outline, StrokeKind::Inside);
    ui.painter().circle_filled(track.center() + vec2(shift, 0.0), 6.0, knob);
    response
}

pub fn keycap(ui: &mut Ui, text: &str) {
    let galley = line(ui, text, FontId::proportional(11.5), f32::INFINITY);
    let (rect, _) = ui.allocate_exact_size(vec2((galley.size().x + 10.0).max(18.0), 18.0), Sense::hover());
    ui.painter().rect_filled(rect, 4, ui.visuals().widgets.hovered.weak_bg_fill);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ui.visuals().text_color());
}

/// A vertical scroll area that keeps the keyboard's focus in sight.
pub fn scrolling(ui: &mut Ui, name: impl Hash + std::fmt::Debug, height: f32, contents: impl FnOnce(&mut Ui)) {
    let id = Id::unique(name);
    ScrollArea::vertical().id_salt(id).max_height(height).auto_shrink([false, true]).show(ui, |ui| {
        contents(ui);
        let focused = ui.memory(|memory| memory.focused());
        let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), focused));
        if focused != before
            && let Some(control) = focused.and_then(|id| ui.ctx().read_response(id))
            && ui.min_rect().contains_rect(control.rect.shrink(1.0))
        {
            ui.scroll_to_rect(control.rect, None);
        }
    });
}

/// A box in the middle of the window that holds all input until it is answered.
pub fn dialog<T>(context: &Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> ModalResponse<T> {
    let frame = look::card(&context.global_style().visuals).inner_margin(18);
    let modal = Modal::new(Id::unique(name)).frame(frame).backdrop_color(Color32::from_black_alpha(130));
    modal.show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 5.0 * GUTTER).max(CONTROL));
        ui.set_max_height(context.content_rect().height());
        contents(ui)
    })
}

/// The heading of a dialog, and the text under it.
pub fn explain(ui: &mut Ui, title: &str, text: &str) {
    ui.heading(egui::RichText::new(title).strong());
    ui.label(text);
    ui.add_space(12.0);
}

/// Gives a dialog's first control the keyboard, so that Enter takes it.
pub fn focus_by_default(control: &Response) {
    let context = &control.ctx;
    if context.memory(|memory| memory.focused().is_none()) && !context.input(|input| input.key_pressed(egui::Key::Tab))
    {
        control.request_focus();
    }
}
