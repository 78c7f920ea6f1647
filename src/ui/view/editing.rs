//! What the tools draw over the cells: the selection, the stamp, the brush, the rings, measurements and the pointer's shape.

use egui::epaint::Mesh;
use egui::{Color32, CursorIcon, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2};
use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::life::Point;

use super::screen::Screen;
use crate::gpu::Picture;
use crate::ui::look;
use crate::viewer::{Ghost, Grip, PaneView, Readout, Ring, Tab, Tool};

/// The smallest radius of a ring in a pane, in points.
const LEAST_RING: f32 = 12.0;
/// The dark band on each side of a ring.
const RING_RIM: f32 = 3.0;
/// Below this many pixels a cell, a preview has no room for a frame round a cell or a gap round a dot.
const ROOMY_CELL: f64 = 5.0;

pub fn paint(painter: &Painter, screen: Screen, PaneView { tab, camera, style, is_focused, .. }: &PaneView) {
    let (accent, visuals) = (look::colour(style.theme.accent), &painter.ctx().global_style().visuals);
    let pen = Pen { painter, screen };
    rings(painter, screen, camera, tab, LEAST_RING);
    if let Some(selection) = tab.editor().selection() {
        pen.marquee(camera.outline(selection), accent.gamma_multiply(0.12), accent);
    }
    if !is_focused {
        return;
    }
    if let Some(ghost) = tab.ghost() {
        pen.ghost(&ghost, accent, look::colour(style.theme.background));
    } else if let Some(brush) = tab.brush_area() {
        pen.marquee(camera.outline(brush), Color32::TRANSPARENT, accent);
    }
    if let Some([born, kept]) = tab.preview() {
        pen.preview(&born, &kept, visuals.warn_fg_color);
    }
    let middle_of = |cell: Point| screen.point(camera.pixel_of(Position::from(cell).moved([0.5; 2])));
    if let Some(trace) = tab.trace() {
        let brush = (f64::from(tab.editor().brush()) * camera.zoom) as f32 / screen.scale;
        pen.path(trace.path.iter().copied().map(middle_of).collect(), brush.max(2.0), accent);
    }
    if let Some(ends) = tab.editor().ruler() {
        pen.path(ends.map(middle_of).into(), 1.5, visuals.strong_text_color());
    }
    for Readout { area, text } in tab.readouts() {
        pen.readout(Rect::from_points(&camera.outline(area).map(|corner| screen.point(corner))), text);
    }
    if let Some([Pixel([left, top]), Pixel([right, bottom])]) = tab.editor().zoom_box() {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(Pixel);
        pen.marquee(corners, accent.gamma_multiply(0.08), accent);
    }
    if let Some(ends) = tab.editor().note_ends() {
        let [tail, head] = ends.map(middle_of);
        painter.arrow(tail, head - tail, Stroke::new(2.0, accent));
    }
}

/// `least` is the smallest radius, in points.
pub fn rings(painter: &Painter, screen: Screen, camera: &Camera, tab: &Tab, least: f32) {
    let Some(marks) = tab.marks() else { return };
    let generation = tab.picture().map_or(tab.status().generation, Picture::generation);
    let (painter, visuals) = (painter.with_clip_rect(screen.rect), &painter.ctx().global_style().visuals);
    let rings = marks.rings(camera, generation, f64::from(2.0 * least * screen.scale));
    for &Ring { middle, radius, is_current } in rings.iter().rev() {
        let (middle, radius) = (screen.point(middle), (radius as f32 / screen.scale).clamp(least, 1e4));
        // Light on dark shows against any colour of cell.
        let (width, colour) =
            if is_current { (3.0, look::accent(visuals)) } else { (2.0, visuals.strong_text_color()) };
        painter.circle_stroke(middle, radius - RING_RIM, Stroke::new(width + 2.0 * RING_RIM, visuals.extreme_bg_color));
        painter.circle_stroke(middle, radius, Stroke::new(width, colour));
    }
}

pub fn cursor(tab: &Tab, held: bool) -> CursorIcon {
    let over_selection =
        tab.editor().selection().zip(tab.pointer_cell()).is_some_and(|(area, cell)| area.contains(cell));
    match tab.editor().tool() {
        _ if tab.editor().has_stamp() => CursorIcon::Crosshair,
        Tool::Pan if held => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Default,
        Tool::Select if let Some(Grip([across, down])) = tab.editor().grip(tab.camera_control()) => match across * down
        {
            1 => CursorIcon::ResizeNwSe,
            -1 => CursorIcon::ResizeNeSw,
            _ if across == 0 => CursorIcon::ResizeVertical,
            _ => CursorIcon::ResizeHorizontal,
        },
        Tool::Select if over_selection && !held => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    screen: Screen,
}

impl Pen<'_> {
    fn marquee(&self, corners: [Pixel; 4], fill: Color32, line: Color32) {
        let corners = corners.map(|corner| self.screen.point(corner));
        let bounds = Rect::from_points(&corners);
        if bounds.size().max_elem() < 4.0 {
            let marker = Rect::from_center_size(bounds.center(), Vec2::splat(4.0));
            self.painter.rect_stroke(marker, 0, Stroke::new(1.0, line), StrokeKind::Outside);
        } else {
            // A rim in the background's colour sets the line off from a dense soup.
            let rim_colour = self.painter.ctx().global_style().visuals.extreme_bg_color;
            let rim = Stroke::new(bounds.size().min_elem().min(5.5), rim_colour);
            self.painter.add(Shape::convex_polygon(corners.into(), fill, rim));
            self.painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, line)));
        }
    }

    /// Nothing is drawn on a cell that is alive now. Those that would be born get dots, and those that would still be
    /// alive get frames.
    fn preview(&self, born: &Ghost, kept: &Ghost, colour: Color32) {
        if born.side >= ROOMY_CELL {
            self.squares(born, (born.side * 0.4).round(), colour);
            let (size, line) = (Vec2::splat(kept.side as f32 / self.screen.scale), Stroke::new(1.0, colour));
            let frame = |&square: &Pixel| Rect::from_center_size(self.screen.point(square), size);
            self.painter.extend(
                kept.squares.iter().map(|square| Shape::rect_stroke(frame(square), 0, line, StrokeKind::Inside)),
            );
        } else {
            self.squares(born, born.side, colour.gamma_multiply(0.6));
        }
        let corners = born.outline.map(|corner| self.screen.point(corner));
        self.painter.add(Shape::closed_line(corners.into(), Stroke::new(1.0, colour.gamma_multiply(0.45))));
    }

    /// A line with a dot at each end, set off from the cells by a rim.
    fn path(&self, points: Vec<Pos2>, width: f32, colour: Color32) {
        let rim_colour = self.painter.ctx().global_style().visuals.extreme_bg_color;
        for (width, colour) in [(width + 3.0, rim_colour), (width, colour)] {
            self.painter.extend(
                points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], Stroke::new(width, colour))),
            );
            let ends = points.first().into_iter().chain(points.last());
            self.painter.extend(ends.map(|&end| Shape::circle_filled(end, width / 2.0 + 1.5, colour)));
        }
    }

    /// Text under a rectangle, or as near to that as the view allows.
    fn readout(&self, subject: Rect, text: String) {
        const PADDING: Vec2 = Vec2::new(7.0, 4.0);
        let (visuals, view) = (&self.painter.ctx().global_style().visuals, self.screen.rect.shrink(6.0));
        if !view.intersects(subject) {
            return;
        }
        let text = self.painter.layout_no_wrap(text, FontId::proportional(12.0), visuals.strong_text_color());
        let size = text.size() + 2.0 * PADDING;
        let wanted = pos2(subject.center().x - size.x / 2.0, subject.bottom() + 14.0);
        let card = Rect::from_min_size(wanted.min(view.max - size).max(view.min).round(), size);
        self.painter.rect(
            card,
            look::RADIUS,
            visuals.panel_fill.gamma_multiply(0.92),
            visuals.window_stroke,
            StrokeKind::Inside,
        );
        self.painter.galley(card.min + PADDING, text, Color32::PLACEHOLDER);
    }

    fn squares(&self, ghost: &Ghost, side: f64, colour: Color32) {
        let (mut mesh, size) = (Mesh::default(), Vec2::splat(side as f32 / self.screen.scale));
        for &square in &ghost.squares {
            mesh.add_colored_rect(Rect::from_center_size(self.screen.point(square), size), colour);
        }
        self.painter.add(mesh);
    }

    fn ghost(&self, ghost: &Ghost, colour: Color32, background: Color32) {
        let gap = if ghost.side >= 6.0 { 1.0 } else { 0.0 };
        ghost.hole.into_iter().for_each(|hole| self.marquee(hole, background, Color32::TRANSPARENT));
        self.marquee(ghost.outline, background.gamma_multiply(0.45), colour.gamma_multiply(0.6));
        self.squares(ghost, ghost.side - gap, colour);
    }
}
