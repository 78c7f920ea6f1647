//! Choosing the display server, and saying plainly what is missing when there is none.

use winit::event_loop::{EventLoop, EventLoopBuilder};

use super::error::WindowError;

pub fn event_loop<T>(mut builder: EventLoopBuilder<T>, native_wayland: bool) -> Result<EventLoop<T>, WindowError> {
    #[cfg(target_os = "linux")]
    linux::choose(&mut builder, native_wayland)?;
    #[cfg(not(target_os = "linux"))]
    let _ = native_wayland;
    Ok(builder.build()?)
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::{c_char, c_int, c_void};

    use libloading::Library;
    use winit::event_loop::EventLoopBuilder;
    use winit::platform::wayland::EventLoopBuilderExtWayland;
    use winit::platform::x11::EventLoopBuilderExtX11;

    use crate::window::error::WindowError;

    /// What winit loads at run time, and the Debian package of each. It panics without some of them.
    const X11: [(&str, &str); 6] = [
        ("libX11.so.6", "libx11-6"),
        ("libX11-xcb.so.1", "libx11-xcb1"),
        ("libXcursor.so.1", "libxcursor1"),
        ("libXi.so.6", "libxi6"),
        ("libxkbcommon.so.0", "libxkbcommon0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ];
    const WAYLAND: [(&str, &str); 2] =
        [("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")];

    /// X11 is preferred, even under Wayland, because winit delivers dropped files only there. An event loop cannot be
    /// built twice, so the choice is checked first.
    pub fn choose<T>(builder: &mut EventLoopBuilder<T>, native_wayland: bool) -> Result<(), WindowError> {
        let wayland = variable("WAYLAND_DISPLAY").or_else(|| variable("WAYLAND_SOCKET")).is_some();
        let x11 = if native_wayland { Err(WindowError::NoWayland) } else { check_x11() };
        match x11 {
            Ok(()) => _ = builder.with_x11(),
            Err(_) if wayland => {
                check_libraries(&WAYLAND)?;
                builder.with_wayland();
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn variable(name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    fn check_x11() -> Result<(), WindowError> {
        let display = variable("DISPLAY").ok_or(WindowError::NoDisplay)?;
        check_libraries(&X11)?;
        if x11_connects().unwrap_or(false) { Ok(()) } else { Err(WindowError::DisplayRefused(display)) }
    }

    fn check_libraries(needed: &[(&str, &str)]) -> Result<(), WindowError> {
        let (libraries, packages): (Vec<_>, Vec<_>) =
            needed.iter().copied().filter(|(name, _)| load(name).is_err()).unzip();
        if libraries.is_empty() {
            return Ok(());
        }
        Err(WindowError::MissingLibraries { libraries: libraries.join(", "), packages: packages.join(" ") })
    }

    /// The library stays loaded, as winit is about to need it.
    fn load(name: &str) -> Result<&'static Library, libloading::Error> {
        // SAFETY: these are the system libraries that winit loads anyway.
        Ok(Box::leak(Box::new(unsafe { Library::new(name) }?)))
    }

    fn x11_connects() -> Result<bool, libloading::Error> {
        let xlib = load(X11[0].0)?;
        // SAFETY: the signatures are Xlib's, and the display is used only to close it.
        unsafe {
            xlib.get::<unsafe extern "C" fn() -> c_int>(b"XInitThreads\0")?();
            let open = xlib.get::<unsafe extern "C" fn(*const c_char) -> *mut c_void>(b"XOpenDisplay\0")?;
            let close = xlib.get::<unsafe extern "C" fn(*mut c_void) -> c_int>(b"XCloseDisplay\0")?;
            let display = open(std::ptr::null());
            if !display.is_null() {
                close(display);
            }
            Ok(!display.is_null())
        }
    }
}
