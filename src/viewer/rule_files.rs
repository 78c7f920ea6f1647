//! Installing a rule file, and reading it again when it changes on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use super::channel::{Outbox, Wake, channel, spawn};
use crate::atomic_file;
use crate::life::{Finder, Rule, RuleText};

/// How often a file is looked at. It is read once it has been the same twice, so that it is not caught half written.
const INTERVAL: Duration = Duration::from_millis(250);

/// Copies a rule to the user's folder. Returns it, as coming from a file that can be watched, and what to tell the user.
pub fn install(rule: Rule, finder: &Finder) -> Result<(Rule, String), String> {
    let (Some(file), Some(folder)) = (rule.file(), &finder.own_folder) else {
        return Ok((rule.clone(), format!("Switched to {rule}.")));
    };
    let path = folder.join(&file.file_name);
    let fault = |error: std::io::Error| format!("Cannot install {rule} as {}: {error}.", path.display());
    let mut news = format!("Switched to {rule}, and installed it in {}.", folder.display());
    match read(&path, &file.file_name, finder) {
        Ok(old) if old == rule => news = format!("Switched to {rule}, which was installed already."),
        _ if path.exists() => {
            let mut names = (1..1000).map(|number| path.with_added_extension(format!("old-{number}")));
            let aside =
                names.find(|name| !name.exists()).ok_or_else(|| fault(std::io::ErrorKind::AlreadyExists.into()))?;
            fs::copy(&path, &aside).and_then(|_| write(file, &path)).map_err(fault)?;
            news += &format!(" The one before is kept as {}.", super::source::file_name(&aside));
        }
        _ => fs::create_dir_all(folder).and_then(|()| write(file, &path)).map_err(fault)?,
    }
    Ok((if file.path().is_some() { rule.clone() } else { read(&path, &file.file_name, finder)? }, news))
}

fn write(file: &RuleText, path: &Path) -> std::io::Result<()> {
    atomic_file::write(path, |out| out.write_all(file.text.as_bytes()))
}

/// The rule keeps the name of `file_name`, whatever the file is called.
fn read(path: &Path, file_name: &str, finder: &Finder) -> Result<Rule, String> {
    let file = RuleText::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let file_name = Path::new(file_name).with_extension(path.extension().unwrap_or_default());
    Rule::from_file(&RuleText { file_name: file_name.to_string_lossy().into(), ..file }, finder)
        .map_err(|error| error.to_string())
}

/// Watches the file of the rule in use.
pub struct Watcher {
    /// With its rule's own file name.
    watched: Option<(PathBuf, String)>,
    orders: Sender<Order>,
    changes: Receiver<Result<Rule, String>>,
}

enum Order {
    Watch(Option<(PathBuf, String)>),
    /// This file has been installed, so its copy must follow it.
    KeepInstalled(PathBuf),
}

impl Watcher {
    pub fn new(finder: Finder, wake: &Wake) -> Self {
        let ((orders, receiver), (outbox, changes)) = (mpsc::channel(), channel(wake));
        let own = outbox.clone();
        spawn("rule watcher", move || watch(&receiver, &finder, &own)).map_err(|error| outbox.send(Err(error))).ok();
        Self { watched: None, orders, changes }
    }

    pub fn keep_installed(&self, rule: &Rule) {
        rule.file().and_then(RuleText::path).map(|path| self.orders.send(Order::KeepInstalled(path.into())));
    }

    /// Turns to the file of `rule`, and returns what that has become if it has changed.
    pub fn poll(&mut self, rule: &Rule) -> Option<Result<Rule, String>> {
        let wanted = rule.file().and_then(|file| Some((file.path()?.to_owned(), file.file_name.clone())));
        if wanted != self.watched {
            self.watched.clone_from(&wanted);
            self.orders.send(Order::Watch(wanted)).ok();
        }
        let is_current =
            |new: &Rule| new.file().and_then(RuleText::path) == self.watched.as_ref().map(|(path, _)| &**path);
        self.changes.try_iter().filter(|change| change.as_ref().ok().is_none_or(is_current)).last()
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|about| Ok((about.modified()?, about.len()))).ok()
}

fn watch(orders: &Receiver<Order>, finder: &Finder, outbox: &Outbox<Result<Rule, String>>) {
    let (mut watched, mut installed, mut read_at, mut seen_at) = (None, Vec::new(), None, None);
    loop {
        match orders.recv_timeout(if watched.is_some() { INTERVAL } else { Duration::MAX }) {
            Ok(Order::Watch(file)) => (read_at, watched) = (file.as_ref().and_then(|(path, _)| stamp(path)), file),
            Ok(Order::KeepInstalled(path)) => installed.push(path),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {}
        }
        let Some((path, file_name)) = &watched else { continue };
        let now = stamp(path);
        if std::mem::replace(&mut seen_at, now) != now || now == read_at || now.is_none() {
            continue;
        }
        read_at = now;
        let copy = finder.own_folder.as_ref().map(|folder| folder.join(file_name));
        let copy =
            copy.filter(|copy| installed.contains(path) && fs::canonicalize(copy).ok() != fs::canonicalize(path).ok());
        outbox.send(read(path, file_name, finder).and_then(|rule| {
            let copied = rule.file().zip(copy).map_or(Ok(()), |(file, copy)| write(file, &copy));
            copied.map(|()| rule).map_err(|error| format!("its installed copy cannot be written: {error}"))
        }));
    }
}
