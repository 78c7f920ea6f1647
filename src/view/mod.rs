//! How a universe is looked at: the camera and the colours. Nothing here touches a GPU or a window.

mod camera;
mod theme;

pub use camera::{Camera, Position};
pub use theme::{Colour, ColourMode, Style, Theme};
