//! What files are asked for, and what is done with the answer. The desktop's dialog and our own share this.

use std::path::{Path, PathBuf};

use lifescope_core::formats::check_suffix;
use lifescope_core::session::file_name;
use lifescope_core::text::printable;
use lifescope_scripting::protocol::WantedFile;

use crate::export;
use crate::viewer::{
    Action, Answer, ExportOrder, Question, SearchAction, Setting, SoupRecipe, TabAction, TabId, Texture, Viewer,
    suggested_file_name,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    OpenFolder,
    LibraryFolder,
    Save,
    SaveSelection,
    SaveInAnswer,
    SaveAllAndClose,
    Population,
    Census,
    Haul,
    Export(ExportOrder),
    /// The picture that this soup's density is to follow.
    SoupPicture(Box<SoupRecipe>),
    Script,
    Python,
    /// A script asks for it, and suggests this folder and name.
    ForScript(WantedFile, PathBuf, String),
}

/// A name for a type of file, and its suffix.
pub type Format = (&'static str, &'static str);

const PATTERNS: &[Format] =
    &[("RLE", "rle"), ("Macrocell", "mc"), ("Plaintext", "cells"), ("Life 1.06", "lif"), ("Compressed", "gz")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Files of any name, since formats are told by content.
    Existing,
    Folder,
    /// A file to write, in one of these formats. The first is the default. With none, any name will do.
    New(&'static [Format]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileRequest {
    purpose: Purpose,
    /// The tab that asked. Another may be active by the time that the answer comes.
    tab: TabId,
    pub title: &'static str,
    pub kind: FileKind,
    /// Where to start.
    pub folder: PathBuf,
    /// The name that is suggested for a new file.
    pub name: String,
}

impl FileRequest {
    pub fn new(purpose: Purpose, viewer: &Viewer) -> Self {
        let (title, kind) = match &purpose {
            Purpose::Open => ("Open a pattern", FileKind::Existing),
            Purpose::OpenFolder => ("Open a folder", FileKind::Folder),
            Purpose::LibraryFolder => ("Add a folder to the library", FileKind::Folder),
            Purpose::Save | Purpose::SaveInAnswer => ("Save the pattern", FileKind::New(PATTERNS)),
            Purpose::SaveAllAndClose => ("A folder for the patterns that have no file", FileKind::Folder),
            Purpose::SaveSelection => ("Save the selection", FileKind::New(PATTERNS)),
            Purpose::Population => ("Export the population", FileKind::New(&[("CSV", "csv")])),
            Purpose::Census => ("Export the census", FileKind::New(&[("CSV", "csv")])),
            Purpose::Haul => ("Save the haul", FileKind::New(&[("Text", "txt")])),
            Purpose::Export(order) => match order.format {
                export::Format::Png => ("Export a picture", FileKind::New(&[("PNG", "png")])),
                export::Format::Gif => ("Export an animation", FileKind::New(&[("GIF", "gif")])),
                export::Format::Mp4 => ("Export a film", FileKind::New(&[("MP4", "mp4")])),
                export::Format::WebM => ("Export a film", FileKind::New(&[("WebM", "webm")])),
                export::Format::NumberedPngs => ("Export frames; each gets a number", FileKind::New(&[("PNG", "png")])),
            },
            Purpose::SoupPicture(_) => ("A picture for the soup's density", FileKind::Existing),
            Purpose::Script => ("Run a script", FileKind::Existing),
            Purpose::Python => ("The Python interpreter", FileKind::Existing),
            Purpose::ForScript(wanted, folder, name) => {
                let (title, kind) = match wanted {
                    WantedFile::Existing => ("A file for the script to read", FileKind::Existing),
                    WantedFile::Folder => ("A folder for the script", FileKind::Folder),
                    WantedFile::New => ("A file for the script to write", FileKind::New(&[])),
                };
                let (folder, name) = (folder.clone(), name.clone());
                return Self { purpose, tab: viewer.active().id(), title, kind, folder, name };
            }
        };
        let (document, settings) = (viewer.document_to_save(), viewer.settings());
        let own = document.own_file().filter(|_| matches!(purpose, Purpose::Save | Purpose::SaveInAnswer));
        let folder = if matches!(kind, FileKind::New(_)) || purpose == Purpose::SaveAllAndClose {
            folder_to_write_in([own.and_then(Path::parent), settings.save_folder.as_deref()])
        } else {
            let last = settings.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_absolute());
            last.map(Path::to_owned).or_else(|| std::env::current_dir().ok())
        };
        let folder = folder.unwrap_or_default();
        let name = match kind {
            _ if let Some(Question::Save(doubts)) = viewer.question() => {
                format!(
                    "{}-generation-{}.rle",
                    suggested_file_name(document, "rle").trim_end_matches(".rle"),
                    doubts.generation
                )
            }
            _ if let Some(own) = own => name_of(own),
            _ if let (Purpose::Haul, Some(searching)) = (&purpose, viewer.searching()) => {
                format!("haul-{}.txt", searching.symmetry.name)
            }
            FileKind::New([(_, suffix), ..]) => suggested_file_name(document, suffix),
            _ => String::new(),
        };
        Self { purpose, tab: viewer.active().id(), title, kind, folder, name }
    }

    /// `path`, with the default suffix if it is a new file that lacks one of the right ones.
    pub fn completed(&self, path: &Path) -> PathBuf {
        let FileKind::New(formats @ [(_, default), ..]) = self.kind else { return path.into() };
        let suffix = path.extension().unwrap_or_default();
        let has_suffix =
            if formats == PATTERNS { check_suffix(path).is_ok() } else { suffix.eq_ignore_ascii_case(default) };
        if has_suffix { path.into() } else { path.with_added_extension(default) }
    }

    /// A dialog asks about replacing the name as it was typed, but not the name with its suffix added. If that file
    /// exists, this is a request that offers it by name.
    pub fn to_confirm(&self, typed: &Path) -> Option<Self> {
        let completed = self.completed(typed);
        let folder = completed.parent().filter(|_| completed != typed && completed.exists())?;
        Some(Self { folder: folder.into(), name: completed.file_name()?.to_string_lossy().into(), ..self.clone() })
    }

    /// What to do with the chosen paths; nothing if there are none.
    pub fn action(&self, paths: Vec<PathBuf>) -> Option<Action> {
        let path = self.completed(paths.first()?);
        let on_tab = |action| Action::Tab(self.tab, action);
        Some(match &self.purpose {
            Purpose::Open | Purpose::OpenFolder | Purpose::Script => on_tab(TabAction::OpenPaths(paths)),
            Purpose::Python => Action::Set(Setting::Python(Some(path))),
            Purpose::ForScript(..) => Action::Answer(Answer::Text(path.to_string_lossy().into())),
            Purpose::LibraryFolder => Action::AddLibraryFolder(path),
            Purpose::Save => on_tab(TabAction::Save(path)),
            Purpose::SaveSelection => on_tab(TabAction::SaveSelection(path)),
            Purpose::SaveInAnswer => Action::Answer(Answer::Save(path)),
            Purpose::SaveAllAndClose => Action::Answer(Answer::SaveAll(Some(path))),
            Purpose::Population => on_tab(TabAction::ExportPopulation(path)),
            Purpose::Census => on_tab(TabAction::ExportCensus(path)),
            Purpose::Haul => Action::Search(SearchAction::SaveHaul(path)),
            Purpose::Export(order) => on_tab(TabAction::Export(order.format.name_for(path), *order)),
            Purpose::SoupPicture(recipe) => {
                on_tab(TabAction::NewSoup(SoupRecipe { texture: Texture::Picture(path), ..(**recipe).clone() }))
            }
        })
    }
}

/// The first of these folders, and then of the user's usual ones, that takes a new file.
fn folder_to_write_in(preferred: [Option<&Path>; 2]) -> Option<PathBuf> {
    let usual = [dirs::document_dir(), std::env::current_dir().ok(), dirs::home_dir()];
    let mut folders = preferred.map(|folder| folder.map(Path::to_owned)).into_iter().chain(usual).flatten();
    folders.find(|folder| tempfile::tempfile_in(folder).is_ok())
}

/// Whether its name is that of a picture that a soup can be made of.
pub fn is_picture(path: &Path) -> bool {
    let suffix = path.extension().unwrap_or_default();
    ["png", "jpg", "jpeg", "gif", "bmp"].iter().any(|known| suffix.eq_ignore_ascii_case(known))
}

/// The last part of a path, safe to show.
pub fn name_of(path: &Path) -> String {
    printable(&file_name(path))
}

/// A whole path, safe to show.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
