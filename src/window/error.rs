//! Why the window cannot open or go on.

use lifescope_core::life::EngineError;

use crate::gpu::adapter::INSTALL_HINT;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[cfg(target_os = "linux")]
    #[error(
        "no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. Start lifescope from a desktop, \
         or install xvfb and use xvfb-run; `lifescope run` and `lifescope render` need no display"
    )]
    NoDisplay,
    #[cfg(target_os = "linux")]
    #[error("cannot connect to the display {0:?}: check that DISPLAY names a running X server that you may use")]
    DisplayRefused(String),
    #[cfg(target_os = "linux")]
    #[error("native Wayland was asked for, but WAYLAND_DISPLAY is not set")]
    NoWayland,
    #[cfg(target_os = "linux")]
    #[error("the window needs {libraries}, which cannot be loaded. On Debian or Ubuntu: sudo apt install {packages}")]
    MissingLibraries { libraries: String, packages: String },
    #[error("no graphics driver can draw to the window; {INSTALL_HINT}")]
    NoDriver(#[source] wgpu::CreateSurfaceError),
    #[error("{0} cannot draw to the window; choose another with --adapter or --backend")]
    CannotPresent(String),
    #[error("the window keeps losing {0} or its surface; any edits will be offered back at the next start")]
    KeepsFailing(String),
    #[error("the window could not be measured: {0}")]
    Unmeasured(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    #[error("the display failed: {0}")]
    EventLoop(#[from] winit::error::EventLoopError),
}
