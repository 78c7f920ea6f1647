//! What controls and keys ask for, and which parts of the interface show.

use super::files::{FileRequest, Purpose};
use crate::viewer::{Action, ScriptAction, TabAction, WallAction};

/// What the interface asks of the window.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Act(Action),
    ChooseFile(FileRequest),
    ReadClipboard(ClipboardUse),
    FullScreen(bool),
}

/// What the clipboard's text is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipboardUse {
    Open,
    Stamp,
    /// It is typed into the focused text field.
    Type,
    /// It is run as a script.
    Run,
    /// A running script has asked for it.
    Script,
}

/// What a control or a key asks for. The last five toggle.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Act(Action),
    /// An action for the active tab.
    OnTab(TabAction),
    Choose(Purpose),
    ReadClipboard(ClipboardUse),
    Prompt(Prompt),
    Panel(Side),
    Graph,
    Console,
    Help,
    FullScreen,
}

/// A small dialog that waits for typing.
#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Palette,
    StampName,
    /// A key for the command of this name.
    Key(String),
}

impl From<Action> for Intent {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl From<ScriptAction> for Intent {
    fn from(action: ScriptAction) -> Self {
        Self::Act(Action::Script(action))
    }
}

impl From<WallAction> for Intent {
    fn from(action: WallAction) -> Self {
        Self::Act(Action::Wall(action))
    }
}

impl From<TabAction> for Intent {
    fn from(action: TabAction) -> Self {
        Self::OnTab(action)
    }
}

/// Which parts of the interface are showing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub side: Option<Side>,
    pub graph: bool,
    pub console: bool,
    pub help: bool,
    pub full_screen: bool,
}

/// A side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Soup,
    Rule,
    Library,
    Files,
    Info,
    Appearance,
    Export,
    GoTo,
    Census,
    Search,
    Tour,
    Identify,
    Keys,
}

impl Side {
    pub const ALL: [Self; 13] = [
        Self::Soup,
        Self::Rule,
        Self::Library,
        Self::Files,
        Self::Info,
        Self::Appearance,
        Self::Export,
        Self::GoTo,
        Self::Census,
        Self::Search,
        Self::Tour,
        Self::Identify,
        Self::Keys,
    ];

    /// The name that is stored in the settings.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Soup => ("soup", "New soup"),
            Self::Rule => ("rule", "Rule"),
            Self::Library => ("library", "Library"),
            Self::Files => ("files", "Files"),
            Self::Info => ("info", "Pattern"),
            Self::Appearance => ("appearance", "Appearance"),
            Self::Export => ("export", "Export"),
            Self::GoTo => ("go-to", "Go to"),
            Self::Census => ("census", "Census"),
            Self::Search => ("search", "Soup search"),
            Self::Tour => ("tour", "Bookmarks and notes"),
            Self::Identify => ("identify", "Identify"),
            Self::Keys => ("keys", "Keys"),
        }
    }
}
