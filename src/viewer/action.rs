//! Everything that a user can ask of the viewer. Keys, buttons, drops and pastes all become an [`Action`].

use std::path::PathBuf;

use lifescope_core::session::StampMode;

use super::links::Link;
use super::pane_id::PaneId;
use super::panes::Resize;
use super::questions::Answer;
use super::scripting::ScriptAction;
use super::searching::SearchAction;
use super::source::Item;
use super::storage::Setting;
use super::tab::TabAction;
use super::tab_id::TabId;
use super::tasks::TaskId;
use super::wall::WallAction;
use crate::export::Format;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Nothing is done if the tab has been closed.
    Tab(TabId, TabAction),

    // The row of tabs
    NewTab,
    /// It asks first about unsaved edits.
    CloseTab(TabId),
    GoToTab(TabId),
    /// Goes this many places along the row, round and round.
    CycleTabs(i8),

    // The panes
    ResizePane(PaneId, Resize),
    /// Adds a pane on the active tab.
    Split,
    ClosePane(PaneId),
    FocusPane(PaneId),
    FocusNextPane,
    SetLink(Link, bool),

    // The library
    /// Lists the library's folders. Send it when the library opens.
    ScanLibrary,
    AddLibraryFolder(PathBuf),
    RemoveLibraryFolder(PathBuf),
    /// Deletes the file of one of the user's own stamps.
    RemoveStamp(PathBuf),
    /// The items that are on screen and have no thumbnail yet. It replaces the last such list; repeats cost nothing.
    WantThumbnails(Vec<Item>),

    // Everything else
    Script(ScriptAction),
    Search(SearchAction),
    Wall(WallAction),
    CopyText(String),
    Set(Setting),
    SetStampMode(StampMode),
    /// Finds out whether films of this format can be written, for `Viewer::encoder_problem`.
    CheckEncoder(Format),
    /// The window's answer to each `Request::SetClipboard`: whether it worked.
    ClipboardWritten(bool),
    CancelTask(TaskId),
    DismissNotice(u64),
    /// Shows an error from outside the viewer, such as the clipboard's.
    ShowError(String),
    ShowWarning(String),
    Answer(Answer),
    /// Leads to `Request::Close`, once saves have finished and any question about unsaved edits is answered.
    Close,
}
