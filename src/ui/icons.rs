//! Icons, painted as lines and polygons on a grid of 32 by 32 so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

/// An icon's side, in points.
pub const SIDE: f32 = 16.0;

pub type Icon = &'static [Part];

/// Lists of numbers are x, y, x, y and so on.
pub enum Part {
    Line(&'static [u8]),
    Outline(&'static [u8]),
    /// Convex.
    Solid(&'static [u8]),
    /// Centre and radius.
    Ring(u8, u8, u8),
    Dot(u8, u8, u8),
    /// Centre, radius, and from and to in degrees clockwise from east.
    Arc(u8, u8, u8, i16, i16),
    /// Left, top, right, bottom.
    Block(u8, u8, u8, u8),
    Frame(u8, u8, u8, u8),
}

use Part::{Arc, Block, Dot, Frame, Line, Outline, Ring, Solid};

pub const WALL: Icon = &[Frame(3, 3, 14, 14), Frame(18, 3, 29, 14), Frame(3, 18, 14, 29), Block(17, 17, 30, 30)];
pub const STAR: Icon = &[Outline(&[16, 3, 20, 12, 30, 13, 22, 19, 25, 29, 16, 23, 7, 29, 10, 19, 2, 13, 12, 12])];
pub const MENU: Icon = &[Line(&[3, 7, 29, 7]), Line(&[3, 17, 29, 17]), Line(&[3, 27, 29, 27])];
pub const PLAY: Icon = &[Solid(&[8, 3, 29, 16, 8, 29])];
pub const STOP: Icon = &[Block(6, 6, 26, 26)];
pub const SCRIPT: Icon = &[Line(&[4, 7, 14, 16, 4, 25]), Line(&[17, 26, 29, 26])];
pub const PAUSE: Icon = &[Block(6, 4, 14, 28), Block(18, 4, 26, 28)];
pub const STEP: Icon = &[Solid(&[6, 6, 21, 16, 6, 26]), Block(22, 6, 26, 26)];
pub const BACK: Icon = &[Solid(&[26, 6, 26, 26, 11, 16]), Block(6, 6, 10, 26)];
pub const RESET: Icon = &[Arc(16, 16, 12, -155, 165), Line(&[4, 3, 4, 12, 13, 12])];
pub const PLUS: Icon = &[Line(&[7, 17, 27, 17]), Line(&[17, 7, 17, 27])];
pub const MINUS: Icon = &[Line(&[7, 17, 27, 17])];
pub const OPEN: Icon = &[Outline(&[3, 5, 12, 5, 16, 9, 29, 9, 29, 27, 3, 27])];
pub const FILE: Icon = &[Outline(&[7, 3, 19, 3, 27, 11, 27, 29, 7, 29]), Line(&[17, 3, 17, 13, 27, 13])];
pub const SAVE: Icon = &[Line(&[16, 2, 16, 20]), Line(&[9, 13, 16, 20, 23, 13]), Line(&[3, 20, 3, 29, 29, 29, 29, 20])];
pub const UNDO: Icon =
    &[Line(&[11, 4, 4, 11, 11, 18]), Line(&[4, 11, 20, 11]), Arc(20, 19, 8, -90, 90), Line(&[20, 27, 11, 27])];
pub const REDO: Icon =
    &[Line(&[21, 4, 28, 11, 21, 18]), Line(&[28, 11, 12, 11]), Arc(12, 19, 8, 90, 270), Line(&[12, 27, 21, 27])];
pub const SOUP: Icon =
    &[Frame(3, 3, 29, 29), Dot(10, 10, 2), Dot(22, 10, 2), Dot(16, 16, 2), Dot(10, 22, 2), Dot(22, 22, 2)];
pub const RULE: Icon = &[
    Line(&[2, 9, 16, 9]),
    Ring(21, 9, 4),
    Line(&[26, 9, 30, 9]),
    Line(&[2, 23, 6, 23]),
    Ring(11, 23, 4),
    Line(&[16, 23, 30, 23]),
];
pub const GLIDER: Icon =
    &[Block(12, 2, 20, 10), Block(22, 12, 30, 20), Block(2, 22, 10, 30), Block(12, 22, 20, 30), Block(22, 22, 30, 30)];
pub const EYE: Icon = &[Arc(16, 23, 17, -155, -25), Arc(16, 9, 17, 25, 155), Dot(16, 16, 5)];
pub const CENSUS: Icon = &[Ring(11, 11, 10), Block(8, 8, 14, 14), Ring(24, 24, 7), Dot(24, 24, 2)];
pub const GEM: Icon =
    &[Outline(&[9, 5, 23, 5, 30, 13, 16, 29, 2, 13]), Line(&[3, 13, 29, 13]), Line(&[11, 13, 16, 27, 21, 13])];
pub const LINE: Icon = &[Line(&[6, 26, 26, 6]), Dot(6, 26, 3), Dot(26, 6, 3)];
pub const RECTANGLE: Icon = &[Frame(3, 7, 29, 25)];
pub const BUCKET: Icon = &[Outline(&[13, 4, 25, 16, 13, 28, 2, 17]), Solid(&[3, 17, 24, 17, 13, 28]), Dot(28, 25, 3)];
pub const SHRINK: Icon = &[
    Line(&[3, 11, 11, 11, 11, 3]),
    Line(&[29, 11, 21, 11, 21, 3]),
    Line(&[3, 21, 11, 21, 11, 29]),
    Line(&[29, 21, 21, 21, 21, 29]),
];
pub const GRAPH: Icon = &[Line(&[3, 3, 3, 29, 30, 29]), Line(&[8, 22, 14, 12, 20, 18, 28, 6])];
pub const INFO: Icon = &[Ring(16, 16, 13), Dot(16, 10, 2), Line(&[16, 15, 16, 24])];
pub const HELP: Icon = &[Ring(16, 16, 13), Arc(16, 13, 4, -180, 70), Line(&[17, 16, 16, 20]), Dot(16, 23, 2)];
pub const WARNING: Icon = &[Outline(&[16, 3, 30, 28, 2, 28]), Line(&[16, 12, 16, 20]), Dot(16, 23, 2)];
pub const CAMERA: Icon = &[Frame(3, 5, 29, 27), Line(&[4, 24, 12, 15, 19, 22, 23, 18, 29, 24]), Dot(22, 11, 2)];
pub const PAN: Icon = &[
    Line(&[16, 3, 16, 29]),
    Line(&[3, 16, 29, 16]),
    Line(&[12, 7, 16, 3, 20, 7]),
    Line(&[12, 25, 16, 29, 20, 25]),
    Line(&[7, 12, 3, 16, 7, 20]),
    Line(&[25, 12, 29, 16, 25, 20]),
];
pub const PENCIL: Icon = &[Outline(&[22, 3, 29, 10, 12, 27, 3, 29, 5, 20]), Line(&[18, 7, 25, 14])];
pub const ERASER: Icon =
    &[Outline(&[19, 3, 30, 14, 17, 27, 9, 27, 2, 20]), Line(&[10, 12, 21, 23]), Line(&[17, 27, 30, 27])];
pub const DROPPER: Icon =
    &[Line(&[17, 9, 5, 21, 3, 29, 11, 27, 23, 15]), Line(&[14, 6, 26, 18]), Solid(&[19, 8, 25, 2, 30, 7, 24, 13])];
pub const SELECT: Icon = &[
    Line(&[3, 8, 3, 3, 8, 3]),
    Line(&[24, 3, 29, 3, 29, 8]),
    Line(&[29, 24, 29, 29, 24, 29]),
    Line(&[8, 29, 3, 29, 3, 24]),
    Line(&[12, 3, 20, 3]),
    Line(&[12, 29, 20, 29]),
    Line(&[3, 12, 3, 20]),
    Line(&[29, 12, 29, 20]),
];
pub const SEARCH: Icon = &[Ring(14, 14, 10), Line(&[21, 21, 29, 29])];
pub const ZOOM: Icon = &[Ring(13, 13, 11), Line(&[21, 21, 30, 30]), Line(&[8, 13, 18, 13]), Line(&[13, 8, 13, 18])];
pub const FIT: Icon = &[
    Line(&[3, 11, 3, 3, 11, 3]),
    Line(&[21, 3, 29, 3, 29, 11]),
    Line(&[29, 21, 29, 29, 21, 29]),
    Line(&[11, 29, 3, 29, 3, 21]),
    Block(12, 12, 20, 20),
];
pub const TARGET: Icon = &[
    Ring(16, 16, 10),
    Dot(16, 16, 3),
    Line(&[16, 1, 16, 7]),
    Line(&[16, 25, 16, 31]),
    Line(&[1, 16, 7, 16]),
    Line(&[25, 16, 31, 16]),
];
pub const SPARK: Icon = &[Outline(&[18, 2, 5, 19, 15, 19, 14, 30, 27, 13, 17, 13])];
pub const CUT: Icon = &[Ring(8, 24, 5), Ring(24, 24, 5), Line(&[11, 20, 24, 2]), Line(&[21, 20, 8, 2])];
pub const COPY: Icon = &[Frame(11, 11, 29, 29), Line(&[7, 21, 3, 21, 3, 3, 21, 3, 21, 7])];
pub const BIN: Icon = &[Line(&[3, 9, 29, 9]), Line(&[11, 9, 11, 3, 21, 3, 21, 9]), Line(&[7, 9, 8, 29, 24, 29, 25, 9])];
pub const CROP: Icon = &[Line(&[9, 1, 9, 23, 31, 23]), Line(&[1, 9, 23, 9, 23, 31])];
pub const CLOCKWISE: Icon = &[Arc(16, 16, 12, 15, 335), Line(&[28, 3, 28, 12, 19, 12])];
pub const FLIP_ACROSS: Icon = &[Solid(&[13, 5, 13, 27, 2, 27]), Outline(&[19, 8, 29, 26, 19, 26])];
pub const FLIP_DOWN: Icon = &[Solid(&[5, 13, 27, 2, 27, 13]), Outline(&[8, 19, 26, 19, 26, 29])];
pub const STAMP: Icon =
    &[Ring(16, 8, 5), Line(&[16, 13, 16, 19]), Outline(&[5, 19, 27, 19, 27, 25, 5, 25]), Line(&[7, 30, 25, 30])];
pub const RULER: Icon = &[
    Outline(&[2, 22, 22, 2, 30, 10, 10, 30]),
    Line(&[7, 17, 11, 21]),
    Line(&[12, 12, 16, 16]),
    Line(&[17, 7, 21, 11]),
];
pub const WAND: Icon =
    &[Line(&[4, 28, 19, 13]), Line(&[24, 2, 24, 14]), Line(&[18, 8, 30, 8]), Dot(9, 6, 2), Dot(26, 23, 2)];
pub const CLOSE: Icon = &[Line(&[8, 8, 24, 24]), Line(&[24, 8, 8, 24])];
pub const TICK: Icon = &[Line(&[6, 17, 13, 24, 27, 8])];
pub const PREVIOUS: Icon = &[Line(&[20, 6, 10, 16, 20, 26])];
pub const NEXT: Icon = &[Line(&[12, 6, 22, 16, 12, 26])];
pub const DOWN: Icon = &[Line(&[6, 12, 16, 22, 26, 12])];
pub const UP: Icon = &[Line(&[6, 20, 16, 10, 26, 20])];
pub const BOOKMARK: Icon = &[Outline(&[7, 3, 25, 3, 25, 29, 16, 21, 7, 29])];
pub const SPLIT: Icon = &[Frame(3, 5, 29, 27), Line(&[16, 5, 16, 27])];
pub const LINK: Icon = &[Frame(2, 10, 19, 22), Frame(13, 10, 30, 22)];
pub const CLOCK: Icon = &[Ring(16, 16, 14), Line(&[16, 8, 16, 17, 23, 20])];
pub const DIFFERENCE: Icon = &[Frame(3, 3, 21, 21), Block(21, 11, 30, 30), Block(11, 21, 22, 30)];

pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, side: f32, colour: Color32) {
    let (unit, pixels) = (side / 32.0, painter.pixels_per_point());
    let corner = ((centre - Vec2::splat(side / 2.0)) * pixels).round() / pixels;
    let at = |x: u8, y: u8| corner + vec2(f32::from(x), f32::from(y)) * unit;
    let path = |numbers: &[u8]| numbers.chunks_exact(2).map(|pair| at(pair[0], pair[1])).collect::<Vec<_>>();
    let stroke = Stroke::new(2.6 * unit, colour);
    painter.extend(icon.iter().map(|part| match *part {
        Line(numbers) => Shape::line(path(numbers), stroke),
        Outline(numbers) => Shape::closed_line(path(numbers), stroke),
        Solid(numbers) => Shape::convex_polygon(path(numbers), colour, Stroke::NONE),
        Ring(x, y, radius) => Shape::circle_stroke(at(x, y), f32::from(radius) * unit - stroke.width / 2.0, stroke),
        Dot(x, y, radius) => Shape::circle_filled(at(x, y), (f32::from(radius) + 0.3) * unit, colour),
        Arc(x, y, radius, from, to) => {
            let angle = |step: u8| egui::lerp(f32::from(from)..=f32::from(to), f32::from(step) / 20.0).to_radians();
            let points = (0..=20).map(|step| at(x, y) + Vec2::angled(angle(step)) * f32::from(radius) * unit);
            Shape::line(points.collect(), stroke)
        }
        Block(left, top, right, bottom) => {
            Shape::rect_filled(egui::Rect::from_min_max(at(left, top), at(right, bottom)), 1, colour)
        }
        Frame(left, top, right, bottom) => {
            let rect = egui::Rect::from_min_max(at(left, top), at(right, bottom));
            Shape::rect_stroke(rect, 2, stroke, egui::StrokeKind::Middle)
        }
    }));
}
