//! Copies a rule file to the user's folder, without ever losing one that is there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use lifescope_core::atomic_file;
use lifescope_core::life::{Finder, Rule, RuleText};
use lifescope_core::session::file_name;

/// Returns the rule, as coming from a file that can be watched, and what to tell the user.
pub fn install(rule: Rule, finder: &Finder) -> Result<(Rule, String), String> {
    let (Some(file), Some(folder)) = (rule.file(), &finder.own_folder) else {
        return Ok((rule.clone(), format!("Switched to {rule}.")));
    };
    let path = folder.join(&file.file_name);
    let message = if read(&path, &file.file_name, finder).is_ok_and(|old| old == rule) {
        format!("Switched to {rule}, which was installed already.")
    } else {
        let written = fs::create_dir_all(folder).and_then(|()| replace(&path, file, true));
        let kept = written.map_err(|error| format!("Cannot install {rule} as {}: {error}.", path.display()))?;
        format!("Switched to {rule}, and installed it in {}.{kept}", folder.display())
    };
    Ok((if file.path().is_some() { rule.clone() } else { read(&path, &file.file_name, finder)? }, message))
}

/// Writes a rule file. If it `keeps_old` and there is one, that is copied aside, and the result says where.
pub fn replace(path: &Path, file: &RuleText, keeps_old: bool) -> io::Result<String> {
    let mut message = String::new();
    if keeps_old && path.exists() {
        let mut names = (1..1000).map(|number| path.with_added_extension(format!("old-{number}")));
        let aside: PathBuf = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
        fs::copy(path, &aside)?;
        message = format!(" The one before is kept as {}.", file_name(&aside));
    }
    atomic_file::write(path, |out| out.write_all(file.text.as_bytes())).map(|()| message)
}

/// The rule keeps the name of `file_name`, whatever the file is called.
pub fn read(path: &Path, file_name: &str, finder: &Finder) -> Result<Rule, String> {
    let file = RuleText::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let file_name = Path::new(file_name).with_extension(path.extension().unwrap_or_default());
    Rule::from_file(&RuleText { file_name: file_name.to_string_lossy().into(), ..file }, finder)
        .map_err(|error| error.to_string())
}
