//! The window: winit's event loop, the surface, the clipboard and the desktop's file dialogs.

mod app;
mod clipboard;
mod dialogs;
mod display;
mod error;
mod event_loop;
mod graphics;
#[cfg(target_os = "macos")]
mod macos;
mod measure;
mod message;
mod pacing;
mod recovery;
mod shell;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use self::app::Launch;
pub use self::dialogs::show_fatal_error;
pub use self::event_loop::open;
pub use self::measure::{Measurement, Script, Usage, measure};
