//! Finds a rule's files by its name.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;

use super::RuleFile;
use super::look::ListedColours;
use super::text::{Fault, MOST_BYTES, Origin, RuleText, file_stem};
use crate::folders;

/// Those that may define a rule, in the order they are tried, and then the one that only colours it.
pub const RULE_SUFFIXES: [&str; 4] = ["rule", "table", "tree", "colors"];

const BUILT_IN: [(&str, &str); 6] = [
    ("Banks-I.rule", include_str!("../../../../assets/rule-files/Banks-I.rule")),
    ("Codd.rule", include_str!("../../../../assets/rule-files/Codd.rule")),
    ("Langtons-Ant.rule", include_str!("../../../../assets/rule-files/Langtons-Ant.rule")),
    ("Langtons-Loops.rule", include_str!("../../../../assets/rule-files/Langtons-Loops.rule")),
    ("Serizawa.rule", include_str!("../../../../assets/rule-files/Serizawa.rule")),
    ("WireWorld.rule", include_str!("../../../../assets/rule-files/WireWorld.rule")),
];

/// Where to look, besides the built-in rules and an installed Golly's. The fields are in the order they are tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finder {
    /// What came in a pattern's file or its zip archive. These outrank even the rules that have a notation.
    pub carried: Vec<Arc<RuleText>>,
    /// The pattern's folder. Its files outrank the names of the catalogue.
    pub pattern_folder: Option<PathBuf>,
    /// The folders that the user named.
    pub folders: Vec<PathBuf>,
    /// Where the user's rules are installed.
    pub own_folder: Option<PathBuf>,
}

pub struct FindError {
    /// The line of the pattern's own text, if the fault is there.
    pub line: Option<usize>,
    pub cause: String,
}

enum Place<'a> {
    Carried(&'a [Arc<RuleText>]),
    Folder(PathBuf),
    BuiltIn,
}

impl Default for Finder {
    fn default() -> Self {
        Self {
            carried: Vec::new(),
            pattern_folder: None,
            folders: Vec::new(),
            own_folder: folders::config().map(|config| folders::rules(&config)),
        }
    }
}

impl Finder {
    /// This one, looking in a file's folder first.
    pub fn beside(&self, file: &Path) -> Self {
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self { pattern_folder: Some(folder.into()), ..self.clone() }
    }

    /// This one, with files that outrank all others.
    pub fn carrying(&self, files: impl IntoIterator<Item = RuleText>) -> Self {
        Self { carried: files.into_iter().map(Arc::new).chain(self.carried.clone()).collect(), ..self.clone() }
    }

    fn users_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.pattern_folder.iter().chain(&self.folders).chain(&self.own_folder)
    }

    fn places(&self) -> Vec<Place<'_>> {
        let own = self.users_folders().cloned().map(Place::Folder);
        let golly = folders::golly_rules().into_iter().map(Place::Folder);
        [Place::Carried(&self.carried)].into_iter().chain(own).chain([Place::BuiltIn]).chain(golly).collect()
    }

    pub fn carries(&self, name: &str) -> bool {
        let stem = file_stem(name);
        self.carried.iter().any(|file| file.name().eq_ignore_ascii_case(&stem) && file.definition().is_some())
    }

    /// The first file in the user's folders that defines a rule of just this name.
    pub fn users_definition(&self, name: &str) -> Option<PathBuf> {
        self.users_files(name).find(|file| file.definition().is_some())?.path().map(Path::to_owned)
    }

    /// The colours of the first file of just this name that has some and defines no rule.
    pub fn restyling(&self, name: &str, states: u16) -> Option<ListedColours> {
        let carried = self.carried.iter().filter(|file| file.name().eq_ignore_ascii_case(name));
        let files = carried.map(|file| (**file).clone()).chain(self.users_files(name));
        files.filter(|file| file.definition().is_none()).find_map(|file| ListedColours::of(&file, states.into()))
    }

    /// Most patterns that ask this have no such file, so no folder is listed for it.
    fn users_files(&self, name: &str) -> impl Iterator<Item = RuleText> {
        let names = RULE_SUFFIXES.map(|suffix| format!("{}.{suffix}", file_stem(name)));
        let paths = self.users_folders().flat_map(move |folder| names.clone().map(|name| folder.join(name)));
        paths.filter(|path| path.is_file()).filter_map(|path| RuleText::read(&path).ok())
    }

    /// None if no file defines the rule.
    pub fn find(&self, name: &str) -> Result<Option<RuleFile>, FindError> {
        let (stem, places) = (file_stem(name), self.places());
        // A file with no table or tree restyles the rule that is found further on.
        let mut restyling = Vec::new();
        for place in &places {
            for suffix in &RULE_SUFFIXES[..3] {
                let Some(file) = place.read(&format!("{stem}.{suffix}"))? else { continue };
                if file.definition().is_some() {
                    return assemble(&file, &restyling, place, &places).map(Some);
                }
                restyling.push(file);
            }
        }
        restyling.first().map_or(Ok(None), |file| assemble(file, &[], &Place::BuiltIn, &[]).map(Some))
    }

    /// The rule that this file defines, with the look that other files add.
    pub fn load(&self, file: &RuleText) -> Result<RuleFile, FindError> {
        let (place, places) = match &file.origin {
            Origin::File(path) => (path.parent().map(|folder| Place::Folder(folder.into())), self.beside(path)),
            _ => (None, self.clone()),
        };
        assemble(file, &[], &place.unwrap_or(Place::Carried(&self.carried)), &places.places())
    }

    /// Lists the places that are searched, for an error message.
    pub fn describe_places(&self) -> String {
        let described = self.places().into_iter().filter_map(|place| match place {
            Place::Carried([]) => None,
            Place::Carried(_) => Some("the pattern's own rules".into()),
            Place::Folder(folder) => Some(folder.display().to_string()),
            Place::BuiltIn => Some("the built-in rules".into()),
        });
        described.collect::<Vec<_>>().join(", ")
    }

    /// The names of the rules in every folder, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let in_folder = |place| if let Place::Folder(folder) = place { file_names(&folder) } else { Vec::new() };
        let stem = |name: String| {
            let (stem, suffix) = name.rsplit_once('.')?;
            (RULE_SUFFIXES[..3].contains(&suffix) && !stem.ends_with("-shared") && !stem.starts_with('.'))
                .then(|| stem.to_owned())
        };
        let mut names: Vec<_> = self.places().into_iter().flat_map(in_folder).filter_map(stem).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    }
}

fn assemble(file: &RuleText, restyling: &[RuleText], own: &Place, all: &[Place]) -> Result<RuleFile, FindError> {
    let (name, family) = (file.name(), file.name().rsplit_once('-').map(|(family, _)| family));
    let mut further = Vec::new();
    if !file.has_suffix("rule") {
        further.extend([Some(name), family].into_iter().flatten().map(|name| own.read(&format!("{name}.colors"))));
    }
    // What a pattern's own text holds is whole, so that it opens alike everywhere.
    if let Some(family) = family.filter(|_| !matches!(file.origin, Origin::Text { .. } | Origin::BuiltIn)) {
        further.extend(all.iter().map(|place| place.read(&format!("{family}-shared.rule"))));
    }
    let further: Vec<_> = further.into_iter().flatten().flatten().collect();
    let looks: Vec<_> = restyling.iter().chain([file]).chain(&further).collect();
    let compiled = |rule: RuleFile| rule.try_compiled().map(drop).map(|()| rule);
    RuleFile::parse(file, &looks).and_then(compiled).map_err(|Fault { line, cause }| {
        let place = match &file.origin {
            Origin::Text { .. } => return FindError { line: Some(line), cause },
            Origin::File(path) => path.display().to_string(),
            Origin::Archive(entry) => entry.clone(),
            Origin::BuiltIn => file.file_name.clone(),
        };
        FindError { line: None, cause: format!("{place}, line {line}: {cause}") }
    })
}

/// It is compiled when it is first needed.
pub fn built_in(name: &str) -> Option<RuleFile> {
    let file = Place::BuiltIn.read(&format!("{name}.rule")).ok()??;
    RuleFile::parse(&file, &[&file]).ok()
}

/// The one with exactly this name, or else one that differs in case.
fn pick<T>(items: impl Iterator<Item = T>, name_of: impl Fn(&T) -> &str, wanted: &str) -> Option<T> {
    items.filter(|item| name_of(item).eq_ignore_ascii_case(wanted)).min_by_key(|item| name_of(item) != wanted)
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(if folder == Path::new("") { Path::new(".") } else { folder }).into_iter().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names
}

impl Place<'_> {
    fn read(&self, name: &str) -> Result<Option<RuleText>, FindError> {
        match self {
            Self::Carried(files) => Ok(pick(files.iter(), |file| &file.file_name, name).map(|file| (**file).clone())),
            Self::BuiltIn => Ok(pick(BUILT_IN.iter(), |file| file.0, name)
                .map(|(name, text)| RuleText::new(name, text, Origin::BuiltIn))),
            // Only a name that the folder lists is opened, so none can lead out of it.
            Self::Folder(folder) => {
                let path = pick(file_names(folder).into_iter(), |name| name, name).map(|name| folder.join(name));
                let read = |path: PathBuf| {
                    RuleText::read(&path)
                        .map_err(|error| FindError { line: None, cause: format!("{}: {error}", path.display()) })
                };
                path.filter(|path| path.is_file()).map(read).transpose()
            }
        }
    }
}

impl RuleText {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        if fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {} for a rule",
                ByteSize(MOST_BYTES)
            )));
        }
        Ok(Self::from_bytes(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes, Origin::File(path.into())))
    }
}
