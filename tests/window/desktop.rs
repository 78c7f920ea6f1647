//! A private X server with its own home folder, and the tools that act on it.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;

/// Long enough for a software driver on a busy machine. Only a failing test waits it out.
const DEADLINE: Duration = Duration::from_secs(90);

/// Polls until `look` gives Ok. Its last Err says what was seen instead.
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < DEADLINE, "waited for {what}, but saw {seen}"),
        }
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A process that ends with its test.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    pub display: String,
    manager: Option<Process>,
    server: Process,
    home: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new() -> Self {
        let mut desktop = Self::without_window_manager();
        desktop.manager = Some(Process::spawn(desktop.command("openbox").stdout(Stdio::null()).stderr(Stdio::null())));
        wait_for("the window manager", || desktop.try_xdotool("get_num_desktops"));
        desktop
    }

    /// Here a window takes any size it is given.
    pub fn without_window_manager() -> Self {
        // One window at a time: a software driver takes every core.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock();
        let arguments = ["-displayfd", "1", "-screen", "0", "2000x1400x24", "-nolisten", "tcp", "-noreset"];
        let mut server =
            Process::spawn(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            display: format!(":{}", number.trim()),
            manager: None,
            server,
            home: TempDir::new().unwrap(),
            _turn: turn,
        }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn file(&self, name: &str, text: &str) -> PathBuf {
        let path = self.home().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    /// A command that sees this display and home, and nothing of the user's desktop.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env("HOME", self.home()).current_dir(self.home());
        for name in ["CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME"] {
            command.env_remove(format!("XDG_{name}"));
        }
        command.env("XDG_RUNTIME_DIR", self.home()).env("WINIT_X11_SCALE_FACTOR", "1").env("LC_ALL", "C.UTF-8");
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", self.home().display()));
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    fn output(&self, program: &str, arguments: &str) -> Result<String, String> {
        let output = self.command(program).args(arguments.split_whitespace()).output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
        if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(format!("a failure: {}", text(&output.stderr)))
        }
    }

    pub fn try_xdotool(&self, arguments: &str) -> Result<String, String> {
        self.output("xdotool", arguments)
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(arguments).unwrap()
    }

    pub fn clipboard(&self) -> Result<String, String> {
        self.output("xclip", "-selection clipboard -out")
    }

    /// The text stays on the clipboard while the returned process lives.
    pub fn set_clipboard(&self, text: &str) -> Process {
        let mut xclip = self.command("xclip");
        let mut owner = Process::spawn(
            xclip.args(["-selection", "clipboard", "-quiet"]).stdin(Stdio::piped()).stderr(Stdio::null()),
        );
        owner.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        wait_for("the clipboard", || {
            self.clipboard().and_then(|seen| if seen == text.trim_end() { Ok(()) } else { Err(seen) })
        });
        owner
    }

    /// Does what Copy does in a file manager.
    pub fn copy_file(&self, path: &std::path::Path) -> Process {
        let mut xclip = self.command("xclip");
        xclip.args(["-selection", "clipboard", "-quiet", "-target", "text/uri-list"]);
        let mut owner = Process::spawn(xclip.stdin(Stdio::piped()).stderr(Stdio::null()));
        write!(owner.0.stdin.take().unwrap(), "file://{}\r\n", path.display().to_string().replace(' ', "%20")).unwrap();
        wait_for("the clipboard", || self.output("xclip", "-selection clipboard -out -target text/uri-list"));
        owner
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.manager = None;
        // Asked politely, the server removes its socket and lock file.
        if Command::new("kill").arg(self.server.0.id().to_string()).status().is_ok_and(|status| status.success()) {
            let _ = self.server.0.wait();
        }
    }
}
