//! Reads the rule files that are in use again when they change on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use lifescope_core::atomic_file::FileStamp;
use lifescope_core::life::{Finder, Rule, RuleText};
use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, Debouncer, new_debouncer};
use parking_lot::Mutex;

use super::channel::{Outbox, Wake, channel};
use super::rule_files;

/// A file is read once it has been quiet for this long, so that it is not caught half written.
const QUIET: Duration = Duration::from_millis(250);

pub struct Change {
    /// The file that changed, and its original or its installed copy.
    paths: Vec<PathBuf>,
    /// The new rule and what to tell the user, or what is wrong.
    pub result: Result<(Rule, String), String>,
}

impl Change {
    pub fn concerns(&self, rule: &Rule) -> bool {
        rule.file().and_then(RuleText::path).is_some_and(|path| self.paths.iter().any(|own| own == path))
    }
}

pub struct RuleWatcher {
    /// The files of the rules in use, each with the file name that its rule goes by.
    in_use: BTreeMap<PathBuf, String>,
    files: Arc<Mutex<Files>>,
    debouncer: Option<Debouncer<RecommendedWatcher>>,
    changes: Receiver<Change>,
}

/// What the watching thread works on.
struct Files {
    finder: Finder,
    outbox: Outbox<Change>,
    /// The file name of each one's rule, and its stamp when it was last read.
    watched: BTreeMap<PathBuf, (String, Option<FileStamp>)>,
    installed: Vec<Installed>,
}

/// A file whose copy in the user's folder must follow it.
struct Installed {
    original: PathBuf,
    copy: PathBuf,
    /// What the copy was last given. Anything else there is the user's own work.
    written: Rule,
}

impl RuleWatcher {
    pub fn new(finder: Finder, wake: &Wake) -> Self {
        let (outbox, changes) = channel(wake);
        let files = Files { finder, outbox, watched: BTreeMap::new(), installed: Vec::new() };
        Self { in_use: BTreeMap::new(), files: Arc::new(Mutex::new(files)), debouncer: None, changes }
    }

    pub fn keep_installed(&mut self, original: PathBuf, written: Rule) {
        let mut files = self.files.lock();
        let Some((folder, file)) = files.finder.own_folder.as_ref().zip(written.file()) else { return };
        let copy = folder.join(&file.file_name);
        files.installed.retain(|older| older.copy != copy);
        if fs::canonicalize(&copy).ok() != fs::canonicalize(&original).ok() {
            files.installed.push(Installed { original, copy, written });
        }
        self.in_use.clear();
    }

    /// Watches the files of these rules, and no others.
    pub fn watch<'a>(&mut self, rules: impl Iterator<Item = &'a Rule>) {
        let named = |file: &RuleText| Some((file.path()?.to_owned(), file.file_name.clone()));
        let in_use: BTreeMap<_, _> = rules.filter_map(Rule::file).filter_map(named).collect();
        if in_use == self.in_use {
            return;
        }
        let folders = self.files.lock().choose(&in_use);
        self.in_use = in_use;
        self.debouncer = None;
        if let Err(error) = self.watch_folders(folders) {
            let result = Err(format!("Changes to the rule's file will go unnoticed: {error}."));
            self.files.lock().outbox.send(Change { paths: Vec::new(), result });
        }
    }

    /// Editors often save by replacing a file, which only a watch on its folder outlasts.
    fn watch_folders(&mut self, folders: BTreeSet<PathBuf>) -> notify_debouncer_mini::notify::Result<()> {
        for folder in folders {
            let debouncer = match &mut self.debouncer {
                Some(debouncer) => debouncer,
                None => {
                    let files = self.files.clone();
                    self.debouncer
                        .insert(new_debouncer(QUIET, move |_: DebounceEventResult| files.lock().read_changed())?)
                }
            };
            debouncer.watcher().watch(&folder, RecursiveMode::NonRecursive)?;
        }
        Ok(())
    }

    pub fn take_changes(&self) -> Vec<Change> {
        self.changes.try_iter().collect()
    }
}

impl Files {
    /// A file, with its original or its installed copy if it has one.
    fn with_partner(&self, path: &Path) -> Vec<PathBuf> {
        let pair = self.installed.iter().find(|pair| pair.original == path || pair.copy == path);
        pair.map_or(vec![path.into()], |pair| vec![pair.original.clone(), pair.copy.clone()])
    }

    /// Returns the folders to watch.
    fn choose(&mut self, in_use: &BTreeMap<PathBuf, String>) -> BTreeSet<PathBuf> {
        let old = std::mem::take(&mut self.watched);
        for (path, name) in in_use {
            for path in self.with_partner(path) {
                let stamp = old.get(&path).map_or_else(|| FileStamp::of(&path), |(_, stamp)| *stamp);
                self.watched.insert(path, (name.clone(), stamp));
            }
        }
        self.watched.keys().filter_map(|path| Some(fs::canonicalize(path).ok()?.parent()?.into())).collect()
    }

    fn read_changed(&mut self) {
        for (path, (name, _)) in self.watched.clone() {
            let stamp = FileStamp::of(&path);
            if stamp.is_some() && self.note_stamp(&path) != stamp {
                let result =
                    self.read(&path, &name).map_err(|error| format!("The rule's file has changed, but {error}."));
                self.outbox.send(Change { paths: self.with_partner(&path), result });
            }
        }
    }

    /// Returns the stamp that the file had before.
    fn note_stamp(&mut self, path: &Path) -> Option<FileStamp> {
        std::mem::replace(&mut self.watched.get_mut(path)?.1, FileStamp::of(path))
    }

    fn read(&mut self, path: &Path, name: &str) -> Result<(Rule, String), String> {
        let rule = rule_files::read(path, name, &self.finder)?;
        let mut message = format!("Read {rule} again, as its file has changed.");
        if let Some((pair, file)) = self.installed.iter_mut().find(|pair| pair.original == path).zip(rule.file()) {
            let is_edited =
                rule_files::read(&pair.copy, name, &self.finder).ok().is_none_or(|copy| copy != pair.written);
            let written = rule_files::replace(&pair.copy, file, is_edited);
            message += &written.map_err(|error| format!("its installed copy cannot be written: {error}"))?;
            pair.written = rule.clone();
            let copy = pair.copy.clone();
            self.note_stamp(&copy);
        }
        Ok((rule, message))
    }
}
