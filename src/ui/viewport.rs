//! The view of the universe: the picture, what is drawn over it, the minimap and the magnifier.

use egui::epaint::{Mesh, PaintCallbackInfo};
use egui::{Color32, CursorIcon, Id, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use lifescope_core::camera::{Camera, Pixel};

use super::gui::Gui;
use super::look::{self, GUTTER};
use crate::gpu::{Picture, Presenter};
use crate::theme::Style;
use crate::viewer::{Ghost, Inset, Ring, TabAction, Tool, Viewer};

/// The most of the view's width or height that the minimap takes.
const MINIMAP_SHARE: f32 = 0.27;

/// Where the view and its minimap are in this frame.
pub struct Viewport {
    rect: Rect,
    minimap: Option<Rect>,
    /// Pixels a point.
    scale: f32,
    /// The size and scale that the viewer was last told.
    reported: Option<([u32; 2], f32)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: Rect::ZERO, minimap: None, scale: 1.0, reported: None }
    }
}

impl Viewport {
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Beside the minimap if that leaves room to read, and otherwise above it.
    pub fn clear_of_minimap(&self) -> Rect {
        match self.minimap {
            Some(minimap) if minimap.left() - self.rect.left() > 480.0 => self.rect.with_max_x(minimap.left()),
            Some(minimap) => self.rect.with_max_y(minimap.top()),
            None => self.rect,
        }
    }

    /// Whether the universe itself is at `point`, and not a control over it.
    pub fn is_exposed_at(&self, context: &egui::Context, point: Pos2) -> bool {
        // A docked panel's resize handle reaches this far into the view.
        let overlap = context.global_style().interaction.resize_grab_radius_side;
        self.rect.with_max_y(self.rect.bottom() - overlap).contains(point)
            && !self.minimap.is_some_and(|minimap| minimap.contains(point))
            && context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
    }

    pub fn pixel(&self, point: Pos2) -> Pixel {
        pixel_in(self.rect, self.scale, point)
    }

    fn point(&self, pixel: Pixel) -> Pos2 {
        point_in(self.rect, self.scale, pixel)
    }

    /// Makes the next frame report the size again.
    pub fn forget_size(&mut self) {
        self.reported = None;
    }

    /// Takes the room that the panels have left.
    pub fn place(&mut self, ui: &mut Ui, gui: &mut Gui) {
        self.scale = ui.pixels_per_point();
        let room = ui.available_rect_before_wrap().intersect(ui.ctx().content_rect());
        let (corner, far) = ((room.min * self.scale).round(), (room.max * self.scale).round());
        let pixels = (far - corner).max(Vec2::ZERO);
        self.rect = Rect::from_min_size(corner / self.scale, pixels / self.scale);
        let size = [pixels.x as u32, pixels.y as u32];
        if self.reported.replace((size, self.scale)) != Some((size, self.scale)) {
            gui.act(TabAction::Resize { size, scale: f64::from(self.scale) });
        }

        let id = Id::unique("minimap");
        let inset = gui.tab.minimap(gui.viewer.settings()).filter(|_| !gui.layout.full_screen);
        self.minimap = inset.and_then(|inset| {
            let full = self.size_of(inset);
            let shrink = (MINIMAP_SHARE * self.rect.size() / full).min_elem().min(1.0);
            let size = (full * shrink * self.scale).round() / self.scale;
            let rect = self.snapped(self.rect.max - size - Vec2::splat(GUTTER), size);
            (shrink > 0.4 && (ui.ctx().is_being_dragged(id) || !self.is_in_the_way(rect, gui.viewer))).then_some(rect)
        });
        if let (Some(rect), Some(inset)) = (self.minimap, inset) {
            let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
            let stirred = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != Vec2::ZERO);
            if let Some(pointer) =
                response.on_hover_cursor(CursorIcon::PointingHand).interact_pointer_pos().filter(|_| stirred)
            {
                gui.act(TabAction::LookAt(self.minimap_camera(rect, inset).position_at(pixel_in(
                    rect,
                    self.scale,
                    rect.clamp(pointer),
                ))));
            }
        }
    }

    /// A minimap that would cover part of a pattern that is all in view only hides what it shows.
    fn is_in_the_way(&self, minimap: Rect, viewer: &Viewer) -> bool {
        let outline = |all| Rect::from_points(&viewer.active().camera().outline(all).map(|corner| self.point(corner)));
        all_in_view(viewer) && viewer.active().status().bounds.is_some_and(|all| outline(all).intersects(minimap))
    }

    /// The inset's camera, for the size that the minimap is shown at.
    fn minimap_camera(&self, rect: Rect, inset: &Inset) -> Camera {
        let size = [rect.width(), rect.height()].map(|side| (side * self.scale).round() as u32);
        let zoom = inset.camera.zoom * f64::from(size[0]) / f64::from(inset.camera.size[0]);
        Camera { size, zoom, ..inset.camera }
    }

    fn size_of(&self, inset: &Inset) -> Vec2 {
        Vec2::from(inset.camera.size.map(|side| side as f32)) / self.scale
    }

    fn snapped(&self, corner: Pos2, size: Vec2) -> Rect {
        Rect::from_min_size((corner * self.scale).round() / self.scale, size)
    }

    pub fn paint(&self, ui: &Ui, viewer: &Viewer) {
        let painter = ui.painter().with_clip_rect(self.rect);
        let (style, accent) = (&viewer.style(), look::colour(viewer.style().theme.accent));
        match viewer.active().picture() {
            Some(picture) => cells(
                &painter,
                self.rect,
                viewer.active().camera(),
                style,
                picture,
                viewer.active().minimap(viewer.settings()).map(|inset| &inset.picture),
            ),
            None => _ = painter.rect_filled(self.rect, 0, look::colour(style.theme.background)),
        }
        self.rings(&painter, self.rect, &viewer.active().camera(), viewer, 9.0);
        if let Some(selection) = viewer.active().editor().selection() {
            self.marquee(&painter, viewer.active().camera().outline(selection), accent.gamma_multiply(0.12), accent);
        }
        if let Some(ghost) = viewer.active().ghost() {
            self.ghost(&painter, &ghost, accent, look::colour(style.theme.background));
        } else if let Some(brush) = viewer.active().brush_area() {
            self.marquee(&painter, viewer.active().camera().outline(brush), Color32::TRANSPARENT, accent);
        }
        if let Some(preview) = viewer.active().preview() {
            self.preview(&painter, &preview, ui.visuals().warn_fg_color, ui.visuals().extreme_bg_color);
        }
        if let Some([Pixel([left, top]), Pixel([right, bottom])]) = viewer.active().editor().zoom_box() {
            let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(Pixel);
            self.marquee(&painter, corners, accent.gamma_multiply(0.08), accent);
        }
        if let (Some(rect), Some(inset)) = (self.minimap, viewer.active().minimap(viewer.settings())) {
            self.paint_minimap(ui, &painter, rect, inset, viewer);
        }
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| viewer.active().pointer_cell().is_some()) {
            ui.ctx().set_cursor_icon(cursor(viewer, ui.input(|input| input.pointer.any_down())));
            if let Some(inset) = viewer.active().magnifier(viewer.settings()) {
                self.paint_magnifier(&painter, pointer, &inset, style);
            }
        }
    }

    fn marquee(&self, painter: &Painter, corners: [Pixel; 4], fill: Color32, line: Color32) {
        let corners = corners.map(|corner| self.point(corner));
        let bounds = Rect::from_points(&corners);
        if bounds.size().max_elem() < 4.0 {
            let marker = Rect::from_center_size(bounds.center(), Vec2::splat(4.0));
            painter.rect_stroke(marker, 0, Stroke::new(1.0, line), StrokeKind::Outside);
        } else {
            // A rim in the background's colour sets the line off from a dense soup.
            let rim = painter.ctx().global_style().visuals.extreme_bg_color;
            painter.add(Shape::convex_polygon(
                corners.into(),
                fill,
                Stroke::new(bounds.size().min_elem().min(5.5), rim),
            ));
            painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, line)));
        }
    }

    /// `least` is the smallest radius, in points.
    fn rings(&self, painter: &Painter, rect: Rect, camera: &Camera, viewer: &Viewer, least: f32) {
        let Some(marks) = viewer.active().marks() else { return };
        let generation = viewer.active().picture().map_or(viewer.active().status().generation, Picture::generation);
        let (painter, visuals) = (painter.with_clip_rect(rect), &painter.ctx().global_style().visuals);
        let rings = marks.rings(camera, generation, f64::from(2.0 * least * self.scale));
        for &Ring { middle, radius, is_current } in rings.iter().rev() {
            let (middle, radius) = (point_in(rect, self.scale, middle), (radius as f32 / self.scale).clamp(least, 1e4));
            let colour = if is_current { visuals.strong_text_color() } else { visuals.warn_fg_color };
            painter.circle_stroke(middle, radius - 1.0, Stroke::new(4.0, visuals.extreme_bg_color));
            painter.circle_stroke(middle, radius, Stroke::new(2.0, colour));
        }
    }

    /// Smaller than the cells of the present, so that both can be seen where they coincide.
    fn preview(&self, painter: &Painter, preview: &Ghost, colour: Color32, rim: Color32) {
        let side = if preview.side >= 5.0 { (preview.side * 0.5).round() } else { preview.side };
        painter.add(self.squares(preview, (side + 2.0).min(preview.side), rim));
        painter.add(self.squares(preview, side, colour));
        let corners = preview.outline.map(|corner| self.point(corner));
        painter.add(Shape::closed_line(corners.into(), Stroke::new(1.0, colour.gamma_multiply(0.45))));
    }

    fn squares(&self, ghost: &Ghost, side: f64, colour: Color32) -> Mesh {
        let mut mesh = Mesh::default();
        for &square in &ghost.squares {
            mesh.add_colored_rect(
                Rect::from_center_size(self.point(square), Vec2::splat(side as f32 / self.scale)),
                colour,
            );
        }
        mesh
    }

    fn ghost(&self, painter: &Painter, ghost: &Ghost, colour: Color32, background: Color32) {
        let gap = if ghost.side >= 6.0 { 1.0 } else { 0.0 };
        ghost.hole.into_iter().for_each(|hole| self.marquee(painter, hole, background, Color32::TRANSPARENT));
        self.marquee(painter, ghost.outline, background.gamma_multiply(0.45), colour.gamma_multiply(0.6));
        painter.add(self.squares(ghost, ghost.side - gap, colour));
    }

    fn paint_minimap(&self, ui: &Ui, painter: &Painter, rect: Rect, inset: &Inset, viewer: &Viewer) {
        let map = self.minimap_camera(rect, inset);
        cells(painter, rect, map, &viewer.style(), &inset.picture, None);
        self.rings(painter, rect, &map, viewer, 3.0);
        painter.rect_stroke(rect, 0, Stroke::new(3.0, ui.visuals().window_fill), StrokeKind::Outside);
        painter.rect_stroke(rect.expand(3.0), 4, ui.visuals().window_stroke, StrokeKind::Middle);
        let camera = viewer.active().camera();
        let [near, far] = [[0.0; 2], camera.size.map(f64::from)]
            .map(|corner| point_in(rect, self.scale, map.pixel_of(camera.position_at(Pixel(corner)))));
        // Kept on the map, and large enough to find, however small or far off the view is.
        let inner = rect.shrink(3.0);
        let seen = Rect::from_two_pos(inner.clamp(near), inner.clamp(far));
        let seen = Rect::from_center_size(seen.center(), seen.size().max(Vec2::splat(5.0)));
        if !all_in_view(viewer) {
            painter.rect_stroke(seen, 0, Stroke::new(1.0, ui.visuals().extreme_bg_color), StrokeKind::Inside);
            painter.rect_stroke(seen, 1, Stroke::new(1.5, ui.visuals().strong_text_color()), StrokeKind::Outside);
        }
    }

    /// Beside the pointer, on whichever side has room.
    fn paint_magnifier(&self, painter: &Painter, pointer: Pos2, inset: &Inset, style: &Style) {
        const GAP: f32 = 22.0;
        let size = self.size_of(inset);
        let x = if pointer.x + GAP + size.x < self.rect.right() { pointer.x + GAP } else { pointer.x - GAP - size.x };
        let y = if pointer.y - GAP - size.y > self.rect.top() { pointer.y - GAP - size.y } else { pointer.y + GAP };
        let rect = self.snapped(egui::pos2(x, y), size);
        if self.rect.contains_rect(rect) {
            cells(painter, rect, inset.camera, style, &inset.picture, None);
            let line = Stroke::new(1.5, look::colour(style.theme.accent));
            painter.rect_stroke(rect, 0, line, StrokeKind::Outside);
            // Ticks at the sides line up on the cell under the pointer, without hiding it.
            for direction in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
                let side = rect.center() + direction * size / 2.0;
                painter.line_segment([side, side - direction * 8.0], line);
            }
        }
    }
}

fn all_in_view(viewer: &Viewer) -> bool {
    let fits = |all| viewer.active().camera().visible().intersection(&all) == Some(all);
    viewer.active().camera_control().is_keeping_fit() || viewer.active().status().bounds.is_none_or(fits)
}

fn pixel_in(rect: Rect, scale: f32, point: Pos2) -> Pixel {
    let offset = (point - rect.min) * scale;
    Pixel([f64::from(offset.x), f64::from(offset.y)])
}

fn point_in(rect: Rect, scale: f32, Pixel([x, y]): Pixel) -> Pos2 {
    rect.min + vec2(x as f32, y as f32) / scale
}

fn cursor(viewer: &Viewer, held: bool) -> CursorIcon {
    let over_selection = viewer
        .active()
        .editor()
        .selection()
        .zip(viewer.active().pointer_cell())
        .is_some_and(|(area, cell)| area.contains(cell));
    match viewer.active().editor().tool() {
        _ if viewer.active().editor().has_stamp() => CursorIcon::Crosshair,
        Tool::Pan if held => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Default,
        Tool::Select if over_selection && !held => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    }
}

fn cells(painter: &Painter, rect: Rect, camera: Camera, style: &Style, picture: &Picture, backdrop: Option<&Picture>) {
    let cells = CellsCallback { camera, style: style.clone(), picture: picture.clone(), backdrop: backdrop.cloned() };
    painter.add(egui_wgpu::Callback::new_paint_callback(rect, cells));
}

/// Draws a picture with the [`Presenter`] that the window keeps among the renderer's callback resources.
struct CellsCallback {
    camera: Camera,
    style: Style,
    picture: Picture,
    backdrop: Option<Picture>,
}

impl egui_wgpu::CallbackTrait for CellsCallback {
    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &egui_wgpu::CallbackResources,
    ) {
        // The viewport, unlike the camera, is sure to lie inside the target.
        let viewport = info.viewport_in_pixels();
        let origin = [viewport.left_px, viewport.top_px].map(i32::unsigned_abs);
        let camera = Camera { size: [viewport.width_px, viewport.height_px].map(i32::unsigned_abs), ..self.camera };
        if let Some(presenter) = resources.get::<Presenter>() {
            presenter.draw(pass, origin, &camera, &self.style, &self.picture, self.backdrop.as_ref());
        }
    }
}
