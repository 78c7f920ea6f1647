//! The mapping between cells and pixels. It stays exact at any distance from the origin.

use crate::life::{COORDINATE_LIMIT, Lattice, Point, Rect, Rule};

/// The distance between rows of regular hexagons that are one unit wide.
const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;

/// The height of a row of regular triangles that are two units wide.
const TRIANGLE_ROW: f64 = 2.0 * HEXAGON_ROW;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellShape {
    Square,
    /// Each row sits half a cell left of the one above, so that a cell touches its six neighbours.
    Hexagon,
    /// Each is two columns wide. It points down where x + y is even, unless they are the other way up.
    Triangle {
        is_origin_up: bool,
    },
}

/// A place in the universe: a cell, and how far into it, from 0 up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub cell: Point,
    pub fraction: [f64; 2],
}

impl Position {
    pub fn middle_of(area: Rect) -> Self {
        let half = |start: i64, length: u64| (start.saturating_add_unsigned(length / 2), (length % 2) as f64 / 2.0);
        let ((x, across), (y, down)) = (half(area.left, area.width()), half(area.top, area.height()));
        Self { cell: Point::new(x, y), fraction: [across, down] }
    }

    /// Stops at the coordinate limit.
    pub fn moved(self, cells: [f64; 2]) -> Self {
        let along = |cell: i64, fraction: f64, by: f64| {
            let sum = fraction + if by.is_finite() { by } else { 0.0 };
            let limit = i128::from(COORDINATE_LIMIT);
            let cell = i128::from(cell).saturating_add(sum.floor() as i128).clamp(-limit, limit);
            (cell as i64, (sum - sum.floor()).min(1.0 - f64::EPSILON))
        };
        let (x, across) = along(self.cell.x, self.fraction[0], cells[0]);
        let (y, down) = along(self.cell.y, self.fraction[1], cells[1]);
        Self { cell: Point::new(x, y), fraction: [across, down] }
    }

    /// The place at these coordinates, in which cell (0, 0) covers 0 to 1.
    pub fn at(coordinates: [f64; 2]) -> Self {
        Self::default().moved(coordinates)
    }

    pub fn coordinates(self) -> [f64; 2] {
        self.offset_from(Self::default())
    }

    /// How many cells lie from `origin` to here.
    pub fn offset_from(self, origin: Self) -> [f64; 2] {
        let whole = |to: i64, from: i64| (i128::from(to) - i128::from(from)) as f64;
        [
            whole(self.cell.x, origin.cell.x) + (self.fraction[0] - origin.fraction[0]),
            whole(self.cell.y, origin.cell.y) + (self.fraction[1] - origin.fraction[1]),
        ]
    }
}

impl From<Point> for Position {
    /// The cell's top left corner.
    fn from(cell: Point) -> Self {
        Self { cell, fraction: [0.0; 2] }
    }
}

/// A place in a view: physical pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel(pub [f64; 2]);

impl Pixel {
    pub fn offset_from(self, origin: Self) -> [f64; 2] {
        [0, 1].map(|axis| self.0[axis] - origin.0[axis])
    }
}

/// What a view shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub centre: Position,
    /// Pixels a cell.
    pub zoom: f64,
    pub size: [u32; 2],
    pub cell_shape: CellShape,
}

impl Camera {
    /// Shows every coordinate in a few pixels.
    pub const MIN_ZOOM: f64 = 1.0 / (1_u64 << 60) as f64;
    /// 64 points a cell, on screens of up to four pixels a point.
    pub const MAX_ZOOM: f64 = 256.0;

    pub fn new(size: [u32; 2]) -> Self {
        Self { centre: Position::default(), zoom: 1.0, size, cell_shape: CellShape::Square }
    }

    /// The step through the universe, in cells, that a step across the view makes.
    pub fn cells_in(&self, pixels: [f64; 2]) -> [f64; 2] {
        let [x, y] = pixels.map(|length| length / self.zoom);
        match self.cell_shape {
            CellShape::Square => [x, y],
            CellShape::Hexagon => [x + y / HEXAGON_ROW / 2.0, y / HEXAGON_ROW],
            CellShape::Triangle { .. } => [x, y / TRIANGLE_ROW],
        }
    }

    fn pixels_in(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let widths = match self.cell_shape {
            CellShape::Square => [x, y],
            CellShape::Hexagon => [x - y / 2.0, y * HEXAGON_ROW],
            CellShape::Triangle { .. } => [x, y * TRIANGLE_ROW],
        };
        widths.map(|length| length * self.zoom)
    }

    /// The same camera, for the shape of a rule's cells.
    pub fn on_lattice_of(self, rule: &Rule) -> Self {
        let (properties, corner) = (rule.properties(), rule.topology().anchor());
        let cell_shape = match properties.lattice {
            Lattice::Square => CellShape::Square,
            Lattice::Hexagonal => CellShape::Hexagon,
            // Golly's triangles are counted from the corner of a bounded grid.
            Lattice::Triangular => {
                CellShape::Triangle { is_origin_up: !properties.needs_even_corner() && (corner.x ^ corner.y) & 1 == 1 }
            }
        };
        Self { cell_shape, ..self }
    }

    pub fn middle(&self) -> Pixel {
        Pixel(self.size.map(|side| f64::from(side) / 2.0))
    }

    pub fn position_at(&self, pixel: Pixel) -> Position {
        self.centre.moved(self.cells_in(pixel.offset_from(self.middle())))
    }

    pub fn pixel_of(&self, position: Position) -> Pixel {
        let ([x, y], half) = (self.pixels_in(position.offset_from(self.centre)), self.middle().0);
        Pixel([x + half[0], y + half[1]])
    }

    /// The cell that is drawn at a pixel.
    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let position = self.position_at(pixel);
        match self.cell_shape {
            CellShape::Square => position.cell,
            CellShape::Hexagon => self.hexagon_at(position),
            CellShape::Triangle { is_origin_up } => {
                let Position { cell, fraction: [across, down] } = position;
                let half_width = if ((cell.x ^ cell.y) & 1 == 1) != is_origin_up { down } else { 1.0 - down };
                let step = if (across - 0.5).abs() <= half_width { 0.0 } else { (across - 0.5).signum() };
                Position::from(cell).moved([step, 0.0]).cell
            }
        }
    }

    fn hexagon_at(&self, position: Position) -> Point {
        let gap = |step: &[f64; 2]| {
            let [x, y] = self.pixels_in([0, 1].map(|axis| step[axis] + 0.5 - position.fraction[axis]));
            x.hypot(y)
        };
        let steps = [[0.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
        let nearest = steps.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
        Position::from(position.cell).moved(nearest).cell
    }

    /// Every cell that shows, even in part.
    pub fn visible(&self) -> Rect {
        let [x, y] = self.cells_in(self.middle().0).map(|cells| cells + 1.0);
        Rect::spanning(self.centre.moved([-x, -y]).cell, self.centre.moved([x, y]).cell)
    }

    /// The corners of `area`, clockwise. Sides far beyond the view are pulled in to just beyond it.
    pub fn outline(&self, area: Rect) -> [Pixel; 4] {
        let near = Self { size: self.size.map(|side| side.saturating_add(64)), ..*self }.visible();
        let [left, right] = [area.left, area.right + 1].map(|x| x.clamp(near.left, near.right + 1));
        let [top, bottom] = [area.top, area.bottom + 1].map(|y| y.clamp(near.top, near.bottom + 1));
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.pixel_of(Point::new(x, y).into()))
    }

    /// Moves the picture by this many pixels, as a drag does.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = self.centre.moved(self.cells_in(pixels).map(|cells| -cells));
    }

    /// Changes the zoom while what is at `pixel` stays there.
    pub fn zoom_about(&mut self, pixel: Pixel, zoom: f64) {
        if zoom.is_nan() {
            return;
        }
        let arm = pixel.offset_from(self.middle());
        let before = self.cells_in(arm);
        self.zoom = zoom.clamp(Self::MIN_ZOOM, Self::MAX_ZOOM);
        let after = self.cells_in(arm);
        self.centre = self.centre.moved([before[0] - after[0], before[1] - after[1]]);
    }

    /// The camera a share of the way to another. The zoom moves evenly on a log scale, and a point that is in the same
    /// place in both views stays there.
    pub fn towards(&self, to: &Self, gone: f64) -> Self {
        let (ratio, left) = (to.zoom / self.zoom, 1.0 - gone);
        let way_left = if (ratio - 1.0).abs() < 1e-9 { left } else { (ratio.powf(left) - 1.0) / (ratio - 1.0) };
        // Counting from the closer view keeps its place exact, however far away the other is.
        let centre = match ratio < 1.0 && way_left > 0.5 {
            true => self.centre.moved(to.centre.offset_from(self.centre).map(|cells| cells * (1.0 - way_left))),
            false => to.centre.moved(self.centre.offset_from(to.centre).map(|cells| cells * way_left)),
        };
        Self { centre, zoom: to.zoom / ratio.powf(left), ..*to }
    }

    /// The zoom at which this camera's view would reach to another centre.
    pub fn zoom_to_see(&self, centre: Position) -> f64 {
        let [across, down] = centre.offset_from(self.centre);
        f64::from(self.size[0].min(self.size[1])) / across.hypot(down)
    }

    /// This camera, showing all of `area` with a small margin, at no more than `closest` pixels a cell.
    pub fn fitted(&self, area: Rect, closest: f64) -> Self {
        const FILLED: f64 = 0.94;
        let extent = self.extent_of(area);
        let zoom = FILLED * (f64::from(self.size[0]) / extent[0]).min(f64::from(self.size[1]) / extent[1]);
        // Whole pixels make every cell the same size.
        let zoom = if zoom >= 3.0 { zoom.floor() } else { zoom };
        let zoom = zoom.min(closest).clamp(Self::MIN_ZOOM, Self::MAX_ZOOM);
        Self { centre: Position::middle_of(area), zoom, ..*self }
    }

    /// A camera of just the size that shows `area` at this zoom.
    pub fn cropped_to(&self, area: Rect, zoom: f64) -> Self {
        let size = self.extent_of(area).map(|cells| ((cells * zoom).ceil() as u32).max(1));
        Self { centre: Position::middle_of(area), zoom, size, ..*self }
    }

    /// The width and height that an area takes on the screen, in cell widths.
    fn extent_of(&self, area: Rect) -> [f64; 2] {
        let (width, height) = (area.width() as f64, area.height() as f64);
        match self.cell_shape {
            CellShape::Square => [width, height],
            CellShape::Hexagon => [width + height / 2.0, height * HEXAGON_ROW],
            CellShape::Triangle { .. } => [width + 1.0, height * TRIANGLE_ROW],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn far_away(cell_shape: CellShape) -> Camera {
        let centre = Position { cell: Point::new(1 << 40, -(1 << 61)), fraction: [0.25, 0.5] };
        Camera { centre, zoom: 16.0, size: [800, 600], cell_shape }
    }

    #[test]
    fn zoom_keeps_the_cell_under_the_pointer_far_from_the_origin() {
        for mut camera in [far_away(CellShape::Square), far_away(CellShape::Hexagon)] {
            let before = camera.position_at(Pixel([123.0, 456.0]));
            for zoom in [64.0, 0.001, 3.7, 64.0] {
                camera.zoom_about(Pixel([123.0, 456.0]), zoom);
            }
            let [x, y] = camera.position_at(Pixel([123.0, 456.0])).offset_from(before);
            assert!(x.hypot(y) < 1e-6, "drifted by {x}, {y}");
        }
    }

    #[test]
    fn a_cell_is_found_where_it_is_drawn() {
        for camera in [far_away(CellShape::Square), far_away(CellShape::Hexagon)] {
            let cell = Point::new((1 << 40) + 7, -(1 << 61) - 9);
            let Pixel([x, y]) = camera.pixel_of(Position { cell, fraction: [0.5; 2] });
            for (dx, dy) in [(0.0, 0.0), (7.0, 0.0), (-5.0, 5.0), (5.0, 5.0), (0.0, -7.5)] {
                assert_eq!(camera.cell_at(Pixel([x + dx, y + dy])), cell);
            }
        }
    }

    #[test]
    fn a_triangle_reaches_into_the_columns_beside_it_at_its_wide_end() {
        let camera =
            Camera { zoom: 16.0, cell_shape: CellShape::Triangle { is_origin_up: false }, ..Camera::new([99; 2]) };
        let column_at = |place: [f64; 2]| camera.cell_at(camera.pixel_of(Position::at(place))).x;
        assert_eq!([[-0.2, 0.1], [1.2, 0.1], [0.2, 0.9], [0.5, 0.9], [0.8, 0.9]].map(column_at), [0, 0, -1, 0, 1]);
    }

    #[test]
    fn every_coordinate_fits() {
        assert_eq!(far_away(CellShape::Square).fitted(Rect::EVERYWHERE, 64.0).visible(), Rect::EVERYWHERE);
    }
}
