//! The camera, and its eased moves.

use std::time::{Duration, Instant};

use lifescope_core::camera::{Camera, CellShape, Pixel, Position};
use lifescope_core::life::Rect;

const SHORT_MOVE: Duration = Duration::from_millis(140);
const LONG_MOVE: Duration = Duration::from_millis(380);
const JOURNEY: Duration = Duration::from_millis(1100);
/// Points a cell.
const CLOSEST: f64 = 64.0;
const CLOSEST_FIT: f64 = 24.0;

#[derive(Clone)]
pub struct Navigator {
    current: Camera,
    target: Camera,
    /// Where the move under way began, when, and how long it takes.
    flight: Option<(Camera, Instant, Duration)>,
    /// Pixels a point.
    scale: f64,
    /// What was last fitted, until the user moves. It stays fitted as the window finds its size.
    fitted: Option<Rect>,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::new([1280, 800]);
        Self { current: camera, target: camera, flight: None, scale: 1.0, fitted: None }
    }
}

impl Navigator {
    /// At whole zooms, it is nudged so that cells meet between pixels.
    pub fn camera(&self) -> Camera {
        let mut camera = self.current;
        if camera.zoom.fract() == 0.0 && camera.cell_shape == CellShape::Square {
            camera.pan(camera.pixel_of(camera.centre.cell.into()).0.map(|pixel| pixel.round() - pixel));
        }
        camera
    }

    pub fn target(&self) -> Camera {
        self.target
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn middle(&self) -> Pixel {
        self.current.middle()
    }

    /// Changes every camera alike, without disturbing a move.
    pub fn adjust(&mut self, change: impl Fn(&mut Camera)) {
        change(&mut self.current);
        change(&mut self.target);
        self.flight.iter_mut().for_each(|(from, ..)| change(from));
    }

    pub fn resize(&mut self, size: [u32; 2], scale: f64) {
        let scale = if scale.is_finite() { scale.clamp(0.25, 8.0) } else { 1.0 };
        let factor = scale / self.scale;
        self.scale = scale;
        self.adjust(|camera| {
            camera.size = size;
            camera.zoom = (camera.zoom * factor).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        });
        if let Some(area) = self.fitted {
            self.fit(area);
            self.arrive();
        }
    }

    /// Takes a new size while every cell stays where it is on the screen. The view's middle has moved by `shift` pixels.
    pub fn reframe(&mut self, size: [u32; 2], shift: [f64; 2]) {
        self.adjust(|camera| {
            camera.size = size;
            camera.centre = camera.centre.moved(camera.cells_in(shift));
        });
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        let cells = self.current.cells_in(pixels).map(|cells| -cells);
        self.adjust(|camera| camera.centre = camera.centre.moved(cells));
        self.fitted = None;
    }

    pub fn nudge(&mut self, direction: [i8; 2]) {
        let mut target = self.target;
        target.pan([0, 1].map(|axis| (-f64::from(direction[axis]) * f64::from(target.size[axis]) / 10.0).round()));
        self.fly(target, SHORT_MOVE);
    }

    pub fn zoom_about(&mut self, pixel: Pixel, zoom: f64) {
        let mut target = self.target;
        if zoom > 0.0 {
            target.zoom_about(pixel, zoom.min(CLOSEST * self.scale));
            self.fly(target, SHORT_MOVE);
        }
    }

    pub fn fitting(&self, area: Rect) -> Camera {
        self.target.fitted(area, CLOSEST_FIT * self.scale)
    }

    pub fn fit(&mut self, area: Rect) {
        self.fly(self.fitting(area), LONG_MOVE);
        self.fitted = Some(area);
    }

    /// As `fit`, but if that is far away, it draws back on the way to show where it is going.
    pub fn travel_to(&mut self, area: Rect) {
        let Camera { centre, zoom, .. } = self.fitting(area);
        self.travel(centre, zoom);
    }

    /// As `go_to`, and likewise.
    pub fn travel(&mut self, centre: Position, zoom: f64) {
        let target = Camera { centre, zoom: zoom.min(CLOSEST * self.scale), ..self.target };
        let is_far = target.zoom_to_see(self.current.centre) < self.current.zoom.min(target.zoom) / 2.0;
        self.fly(target, if is_far { JOURNEY } else { LONG_MOVE });
    }

    /// As `fit`, but as close as the view goes.
    pub fn fill_with(&mut self, area: Rect) {
        self.fly(self.target.fitted(area, CLOSEST * self.scale), LONG_MOVE);
    }

    pub fn go_to(&mut self, centre: Position, zoom: f64) {
        self.go_to_in(LONG_MOVE, centre, zoom);
    }

    pub fn go_to_in(&mut self, time: Duration, centre: Position, zoom: f64) {
        let zoom = zoom.min(CLOSEST * self.scale).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        self.fly(Camera { centre: centre.moved([0.0; 2]), zoom, ..self.target }, time);
    }

    fn fly(&mut self, target: Camera, time: Duration) {
        self.flight = (target != self.current).then(|| (self.current, Instant::now(), time));
        (self.target, self.fitted) = (target, None);
    }

    pub fn arrive(&mut self) {
        (self.current, self.flight) = (self.target, None);
    }

    pub fn is_moving(&self) -> bool {
        self.flight.is_some()
    }

    pub fn update(&mut self, now: Instant) {
        let Some((from, began, time)) = self.flight else { return };
        match now.saturating_duration_since(began).div_duration_f64(time) {
            gone if gone >= 1.0 || time.is_zero() => self.arrive(),
            gone if time == JOURNEY => self.current = on_a_journey(&from, &self.target, gone),
            gone => self.current = from.towards(&self.target, 1.0 - (1.0 - gone).powi(3)),
        }
    }
}

/// It crosses over in the middle of its time, while it is furthest out.
fn on_a_journey(from: &Camera, to: &Camera, gone: f64) -> Camera {
    let ease = |share: f64| (1.0 - (share.clamp(0.0, 1.0) * std::f64::consts::PI).cos()) / 2.0;
    let (end, top) = (if gone < 0.5 { from.zoom } else { to.zoom }, to.zoom_to_see(from.centre));
    let zoom = end * (top / end).powf(ease(2.0 * gone.min(1.0 - gone)));
    let way_left = 1.0 - ease(ease((gone - 0.2) / 0.6));
    Camera { centre: to.centre.moved(from.centre.offset_from(to.centre).map(|cells| cells * way_left)), zoom, ..*to }
}

#[cfg(test)]
mod tests {
    use lifescope_core::life::Point;

    use super::*;

    #[test]
    fn an_eased_zoom_keeps_the_cell_under_the_pointer_all_the_way() {
        let (mut navigator, pointer) = (Navigator::default(), Pixel([100.0, 700.0]));
        navigator.go_to(Point::new(1 << 40, -(1 << 40)).into(), 0.3);
        navigator.arrive();
        let under_pointer = navigator.current.position_at(pointer);
        navigator.zoom_about(pointer, 40.5);
        let (began, mut zooms) = (navigator.flight.unwrap().1, Vec::new());
        for millisecond in (0..=140).step_by(20) {
            navigator.update(began + Duration::from_millis(millisecond));
            let [x, y] = navigator.current.position_at(pointer).offset_from(under_pointer);
            assert!(x.hypot(y) < 1e-6);
            zooms.push(navigator.current.zoom);
        }
        assert!(zooms.windows(2).all(|pair| pair[0] < pair[1]) && !navigator.is_moving());
        assert_eq!(navigator.current.zoom, 40.5);
    }

    #[test]
    fn a_fit_follows_the_window_until_the_user_moves() {
        let mut navigator = Navigator::default();
        navigator.fit(Rect::centred(1000, 1000));
        navigator.resize([500, 500], 1.0);
        assert_eq!(navigator.camera().zoom, 0.47);
        navigator.pan([1.0, 0.0]);
        navigator.resize([900, 900], 1.0);
        assert_eq!(navigator.camera().zoom, 0.47);
    }
}
