//! Puts the icon and the version into the Windows app.

fn main() {
    println!("cargo::rerun-if-changed=packaging/lifescope.ico");
    #[cfg(feature = "windows-app")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some()
        && let Err(error) = winresource::WindowsResource::new().set_icon("packaging/lifescope.ico").compile()
    {
        println!("cargo::error=cannot compile the icon: {error}");
    }
}
