//! lifescope's window on a private desktop, seen and driven from outside.

use std::path::Path;
use std::process::{Command, ExitStatus};

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::desktop::{Desktop, Process, wait_for};
use crate::drag::Drag;

/// The default theme's live cell.
pub const LIVE: [u8; 3] = [0xe8, 0xf6, 0xff];

pub struct App<'a> {
    desktop: &'a Desktop,
    process: Process,
    pub window: u32,
}

/// The pixels of one colour: how many, and the rectangle around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blot {
    pub pixels: usize,
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

pub fn command(desktop: &Desktop) -> Command {
    let mut command = desktop.command(env!("CARGO_BIN_EXE_lifescope"));
    // With no zenity to be found, files are chosen inside the window.
    command.env("LIFESCOPE_CONFIG_DIR", desktop.home().join("config")).env("PATH", desktop.home());
    command
}

fn find_window(desktop: &Desktop, other_than: u32) -> u32 {
    wait_for("a window", || {
        let found = desktop.try_xdotool("search --onlyvisible --name generation.*lifescope")?;
        found.lines().filter_map(|id| id.parse().ok()).find(|&id| id != other_than).ok_or(found)
    })
}

impl<'a> App<'a> {
    pub fn start(desktop: &'a Desktop, arguments: &[&str]) -> Self {
        Self::start_with(desktop, command(desktop).args(arguments))
    }

    pub fn start_with(desktop: &'a Desktop, command: &mut Command) -> Self {
        let app = Self { desktop, process: Process::spawn(command), window: find_window(desktop, 0) };
        app.focus();
        app
    }

    /// Waits for a new window to take the place of this one.
    pub fn find_again(&mut self) {
        self.window = find_window(self.desktop, self.window);
        self.focus();
    }

    pub fn focus(&self) {
        wait_for("the keyboard's focus", || {
            self.desktop.try_xdotool(&format!("windowfocus {}", self.window))?;
            let focused = self.desktop.try_xdotool("getwindowfocus -f")?;
            if focused == self.window.to_string() { Ok(()) } else { Err(focused) }
        });
    }

    /// Runs one of xdotool's window commands on this window.
    pub fn manage(&self, command: &str, arguments: &str) {
        self.desktop.xdotool(&format!("{command} {} {arguments}", self.window));
    }

    pub fn keys(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    pub fn type_text(&self, text: &str) {
        self.desktop.xdotool(&format!("type {text}"));
    }

    /// Moves the pointer to a pixel of the window, then does `action`, such as `click 1`.
    pub fn point(&self, [x, y]: [usize; 2], action: &str) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} {action}", self.window));
    }

    pub fn drag(&self, from: [usize; 2], to: [usize; 2]) {
        self.point(from, "mousedown 1");
        self.point(to, "mouseup 1");
    }

    pub fn hover_files(&self, files: &[&Path]) -> Drag {
        Drag::hover(&self.desktop.display, self.window, files)
    }

    pub fn title(&self) -> Result<String, String> {
        self.desktop.try_xdotool(&format!("getwindowname {}", self.window))
    }

    #[track_caller]
    pub fn expect_title(&self, part: &str) -> String {
        wait_for(part, || self.title().and_then(|title| if title.contains(part) { Ok(title) } else { Err(title) }))
    }

    pub fn generation(&self) -> u64 {
        let title = self.expect_title("generation");
        title.split(" · ").find_map(|part| part.strip_prefix("generation ")).unwrap().replace(',', "").parse().unwrap()
    }

    /// The window's rows of red, green and blue.
    fn screenshot(&self) -> Result<Vec<Vec<[u8; 3]>>, Box<dyn std::error::Error>> {
        let (connection, _) = x11rb::connect(Some(&self.desktop.display))?;
        let size = connection.get_geometry(self.window)?.reply()?;
        let (width, height) = (size.width.min(1900), size.height.min(1300));
        let image = connection.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, width, height, u32::MAX)?.reply()?;
        let row = |row: &[u8]| row.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        Ok(image.data.chunks(usize::from(width) * 4).map(row).collect())
    }

    /// Waits until the pixels of `colour` are as `wanted`.
    #[track_caller]
    pub fn expect_blot(&self, what: &str, colour: [u8; 3], wanted: impl Fn(Blot) -> bool) -> Blot {
        wait_for(what, || {
            let rows = self.screenshot().map_err(|error| error.to_string())?;
            let matching =
                |y: usize| rows[y].iter().enumerate().filter(|(_, pixel)| **pixel == colour).map(move |(x, _)| (x, y));
            let (xs, ys): (Vec<_>, Vec<_>) = (0..rows.len()).flat_map(matching).unzip();
            let span = |along: &[usize]| {
                along.iter().min().zip(along.iter().max()).map_or((0, 0), |(min, max)| (*min, max - min + 1))
            };
            let ((left, width), (top, height)) = (span(&xs), span(&ys));
            let blot = Blot { pixels: xs.len(), left, top, width, height };
            if wanted(blot) { Ok(blot) } else { Err(format!("{blot:?}")) }
        })
    }

    /// Clock ticks of CPU that the process has used.
    pub fn cpu_ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for("the app to end", || self.process.0.try_wait().unwrap().ok_or_else(|| "it running".into()))
    }
}
