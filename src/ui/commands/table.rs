//! The menus, and the commands for files, tabs, time and the view.

use egui::Key;

use super::census::*;
use super::command::{Command, Group, has_selection};
use super::editing::*;
use super::rules::*;
use super::scripts::*;
use super::watching::*;
use crate::theme::ColourMode;
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::intent::Intent::{self, Act, Choose, FullScreen, Graph, Help, OnTab, Panel, ReadClipboard};
use crate::ui::intent::{ClipboardUse, Prompt, Side};
use crate::ui::keys::Binding::Typed;
use crate::ui::keys::{control, control_shift, ctrl, ctrl_shift, key, shift};
use crate::viewer::{Action, Setting, TabAction, Viewer};

pub const GROUPS: [Group; 10] = [
    Group {
        title: "File",
        sections: &[
            &[NEW_EMPTY, SOUP, LIBRARY],
            &[NEW_TAB, CLOSE_TAB, NEXT_TAB, PREVIOUS_TAB, REOPEN_TABS],
            &[OPEN, OPEN_FOLDER, OPEN_CLIPBOARD, FILES, PREVIOUS_FILE, NEXT_FILE],
            &[SAVE, SAVE_AS, SAVE_SELECTION, EXPORT, EXPORT_POPULATION, EXPORT_CENSUS],
            &[QUIT],
        ],
    },
    Group {
        title: "Run",
        sections: &[
            &[RUN, RUN_BACKWARDS, STEP, LONG_STEP, STEP_BACK, RESET, GO_TO],
            &[FASTER, SLOWER, SPEED_BY_ZOOM, STEP_BY_PERIOD, PAUSE_WHEN_SETTLED],
        ],
    },
    Group {
        title: "Universe",
        sections: &[
            &[RULE, RANDOM_RULE, STAR_RULE, REVERSE_RULE, CLEAR_HISTORY],
            &[WALL, RESEED, RESEED_ON_DEATH],
            &[INFO, IDENTIFY, GRAPH],
            &[CENSUS, FIND_COPIES, NEXT_MARK, PREVIOUS_MARK, SHOW_BIRTH],
            &[SOUP_SEARCH],
        ],
    },
    Group {
        title: "Edit",
        sections: &[
            &[UNDO, REDO],
            &[CUT, COPY, PASTE, COPY_AS_POST],
            &[LAND_STAMP, NEXT_FIT, PREVIOUS_FIT, KEEP_STAMP],
            &[DRAW, ERASE, LINE, RECTANGLE, FLOOD_FILL, PICK, SELECT, PAN, ZOOM_BOX, RULER],
        ],
    },
    Group {
        title: "Selection",
        sections: &[
            &[SELECT_ALL, SHRINK, DESELECT],
            &[ADVANCE, RETREAT, ADVANCE_OUTSIDE],
            &[CLEAR, CROP, FILL, INVERT, TILE],
            &[ROTATE_LEFT, ROTATE_RIGHT, FLIP_ACROSS, FLIP_DOWN],
            &[MOVE_LEFT, MOVE_RIGHT, MOVE_UP, MOVE_DOWN],
        ],
    },
    Group {
        title: "Look around",
        sections: &[
            &[FIT, KEEP_FITTING, FIT_SELECTION, BUSIEST, FOLLOW],
            &[ZOOM_IN, ZOOM_OUT, ZOOM_1, ZOOM_2, ZOOM_4, ZOOM_8],
            &[LOOK_LEFT, LOOK_RIGHT, LOOK_UP, LOOK_DOWN],
        ],
    },
    Group {
        title: "Tour",
        sections: &[&[TOUR_PANEL, BOOKMARK, ARROW], &[NEXT_BOOKMARK, PREVIOUS_BOOKMARK, PLAY_TOUR]],
    },
    Group {
        title: "Panes",
        sections: &[&[SPLIT, CLOSE_PANE, NEXT_PANE], &[COMPARE, LINK_CAMERAS, LINK_CLOCKS, DIFFERENCE]],
    },
    Group {
        title: "View",
        sections: &[
            &[APPEARANCE, COLOUR_MODE, NEXT_THEME],
            &[KEY, GRID_LINES, NOTES, ICONS, MINIMAP, MAGNIFIER, TRUE_COLOURS],
            &[FULL_SCREEN, PALETTE, KEYS, HELP],
        ],
    },
    Group { title: "Scripts", sections: &[&[RUN_SCRIPT, RUN_CLIPBOARD, STOP_SCRIPT], &[CONSOLE]] },
];

/// What the right button offers over the universe.
pub const CONTEXT_MENU: &[&[Command]] = &[
    &[CUT, COPY, PASTE, KEEP_STAMP],
    &[CLEAR, CROP, FILL, INVERT, TILE],
    &[ROTATE_RIGHT, FLIP_ACROSS, FLIP_DOWN],
    &[ADVANCE, ADVANCE_OUTSIDE],
    &[IDENTIFY, FIND_COPIES],
    &[SELECT_ALL, SHRINK, DESELECT],
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(Group::commands)
}

// Files
pub const NEW_EMPTY: Command =
    Command::new("New empty universe", "Start again with nothing, under the same rule", |_| OnTab(TabAction::NewEmpty))
        .keys(&[ctrl(Key::N)]);
pub const SOUP: Command = Command::new("New soup…", "Fill a grid at random", |_| Panel(Side::Soup))
    .keys(&[ctrl_shift(Key::N)])
    .icon(icons::SOUP)
    .on(|_, layout| layout.side == Some(Side::Soup));
pub const LIBRARY: Command =
    Command::new("Library", "Classic patterns, and your own folders", |_| Panel(Side::Library))
        .keys(&[ctrl(Key::L)])
        .icon(icons::GLIDER)
        .on(|_, layout| layout.side == Some(Side::Library));
pub const OPEN: Command =
    Command::new("Open…", "Open a pattern file, or several to flip through", |_| Choose(Purpose::Open))
        .keys(&[ctrl(Key::O)])
        .icon(icons::OPEN);
pub const OPEN_FOLDER: Command =
    Command::new("Open a folder…", "Flip through the patterns in a folder", |_| Choose(Purpose::OpenFolder));
pub const OPEN_CLIPBOARD: Command =
    Command::new("Open the clipboard", "Open copied pattern text as a new universe", |_| {
        ReadClipboard(ClipboardUse::Open)
    })
    .keys(&[ctrl_shift(Key::O)]);
pub const FILES: Command =
    Command::new("Recent files", "Files opened lately, and the list being flipped through", |_| Panel(Side::Files))
        .keys(&[ctrl(Key::P)])
        .on(|_, layout| layout.side == Some(Side::Files));
pub const PREVIOUS_FILE: Command =
    Command::new("Previous file", "The file before this one in the list", |_| OnTab(TabAction::PreviousFile))
        .keys(&[key(Key::PageUp)])
        .icon(icons::PREVIOUS)
        .when(has_playlist)
        .sums_up("Flip through files", 1);
pub const NEXT_FILE: Command =
    Command::new("Next file", "The file after this one in the list", |_| OnTab(TabAction::NextFile))
        .keys(&[key(Key::PageDown)])
        .icon(icons::NEXT)
        .when(has_playlist);
pub const SAVE: Command = Command::new("Save", "Save this generation to its file", |viewer| {
    viewer
        .active()
        .status()
        .document
        .own_file()
        .map_or(Choose(Purpose::Save), |path| OnTab(TabAction::SaveToOwnFile(path.into())))
})
.keys(&[ctrl(Key::S)])
.sums_up("Save, save as", 1)
.icon(icons::SAVE);
pub const SAVE_AS: Command =
    Command::new("Save as…", "Save this generation; the name's suffix picks the format", |_| Choose(Purpose::Save))
        .keys(&[ctrl_shift(Key::S)])
        .icon(icons::SAVE);
pub const SAVE_SELECTION: Command =
    Command::new("Save the selection…", "Save only the selected cells", |_| Choose(Purpose::SaveSelection))
        .icon(icons::SAVE)
        .when(has_selection);
pub const EXPORT: Command =
    Command::new("Export a picture or film…", "A PNG, a GIF or a video of the view", |_| Panel(Side::Export))
        .keys(&[ctrl(Key::E)])
        .icon(icons::CAMERA)
        .on(|_, layout| layout.side == Some(Side::Export));
pub const EXPORT_POPULATION: Command =
    Command::new("Export the population…", "Save the graph's numbers as CSV", |_| Choose(Purpose::Population))
        .icon(icons::SAVE);
pub const QUIT: Command = Command::new("Quit", "Close the window", |_| Act(Action::Close)).keys(&[ctrl(Key::Q)]);

// Tabs
pub const NEW_TAB: Command = Command::new("New tab", "Another universe, with its own history", |_| Act(Action::NewTab))
    .keys(&[ctrl(Key::T)])
    .icon(icons::PLUS)
    .sums_up("New tab, close it", 1);
pub const CLOSE_TAB: Command = Command::new("Close the tab", "It asks first about unsaved edits", |viewer| {
    Act(Action::CloseTab(viewer.active().id()))
})
.keys(&[ctrl(Key::W)]);
pub const NEXT_TAB: Command = Command::new("Next tab", "A stamp comes along", |_| Act(Action::CycleTabs(1)))
    .keys(&[control(Key::Tab)])
    .when(has_tabs);
pub const PREVIOUS_TAB: Command = Command::new("Previous tab", "A stamp comes along", |_| Act(Action::CycleTabs(-1)))
    .keys(&[control_shift(Key::Tab)])
    .when(has_tabs);

// Time
pub const RUN: Command = Command::new("Run or pause", "Start or stop the generations", |_| OnTab(TabAction::ToggleRun))
    .keys(&[key(Key::Enter)])
    .sums_up("Run, backwards", 1);
pub const STEP: Command = Command::new("Step", "Go on one generation", |_| OnTab(TabAction::Step))
    .keys(&[key(Key::Space)])
    .icon(icons::STEP)
    .sums_up("Step, whole step", 1);
pub const LONG_STEP: Command =
    Command::new("One whole step", "Go on by the step that is set", |_| OnTab(TabAction::LongStep))
        .keys(&[shift(Key::Space)])
        .when(|viewer| viewer.active().speed().exact_step().is_some());
pub const STEP_BY_PERIOD: Command =
    Command::new("Step by the period", "Show only every period of the selection, so that a gun stands still", |_| {
        OnTab(TabAction::StepByPeriod)
    })
    .keys(&[key(Key::S)]);
pub const STEP_BACK: Command = Command::new("Step back", "Go back one generation", |_| OnTab(TabAction::StepBack))
    .keys(&[key(Key::Backspace)])
    .icon(icons::BACK);
pub const RESET: Command = Command::new(
    "Back to the start",
    "Return to the first generation of this run, and the view that it opened on",
    |_| OnTab(TabAction::Reset),
)
.keys(&[ctrl(Key::R)])
.icon(icons::RESET);
pub const FASTER: Command =
    Command::new("Faster", "Up to flat out, then in powers of two a frame", |_| OnTab(TabAction::Faster))
        .keys(&[Typed('+'), Typed('=')])
        .icon(icons::PLUS)
        .sums_up("Faster, slower", 1);
pub const SLOWER: Command = Command::new("Slower", "Down to one generation a second", |_| OnTab(TabAction::Slower))
    .keys(&[Typed('-'), Typed('_')])
    .icon(icons::MINUS);
pub const PAUSE_WHEN_SETTLED: Command =
    Command::new("Pause when settled", "Pause once the universe has died out, or only repeats itself", |viewer| {
        set(Setting::PauseWhenSettled(!viewer.settings().pause_when_settled))
    })
    .keys(&[shift(Key::P)])
    .on(|viewer, _| viewer.settings().pause_when_settled);
pub const GO_TO: Command = Command::new("Go to…", "Jump to a generation, or to a cell", |_| Panel(Side::GoTo))
    .keys(&[ctrl(Key::G)])
    .on(|_, layout| layout.side == Some(Side::GoTo));

// The universe
pub const INFO: Command =
    Command::new("About this pattern", "Its name, author, comments and size", |_| Panel(Side::Info))
        .keys(&[key(Key::I)])
        .sums_up("About, identify", 1)
        .icon(icons::INFO)
        .on(|_, layout| layout.side == Some(Side::Info));
pub const IDENTIFY: Command =
    Command::new("Identify", "Find what the selection, or everything, is: its period, speed, heat and rules", |_| {
        OnTab(TabAction::Identify)
    })
    .keys(&[ctrl(Key::I)])
    .icon(icons::SEARCH);
pub const GRAPH: Command = Command::new("Population graph", "Plot the population against the generation", |_| Graph)
    .keys(&[key(Key::G)])
    .icon(icons::GRAPH)
    .on(|_, layout| layout.graph);

// The camera
pub const FIT: Command = Command::new("Fit", "Show the whole pattern", |_| OnTab(TabAction::Fit))
    .keys(&[key(Key::F)])
    .icon(icons::FIT)
    .sums_up("Fit, keep fitting", 1);
pub const KEEP_FITTING: Command = Command::new("Keep fitting", "Go on showing the whole pattern as it grows", |_| {
    OnTab(TabAction::ToggleKeepFitting)
})
.keys(&[shift(Key::F)])
.on(|viewer, _| viewer.active().camera_control().is_keeping_fit());
pub const FIT_SELECTION: Command =
    Command::new("Fit the selection", "Fill the view with the selection", |_| OnTab(TabAction::FitSelection))
        .keys(&[shift(Key::S)])
        .icon(icons::FIT)
        .when(has_selection);
pub const BUSIEST: Command =
    Command::new("Find the action", "Fly to where most keeps changing; again for the next such place", |_| {
        OnTab(TabAction::GoToBusiest)
    })
    .keys(&[key(Key::B)])
    .icon(icons::SPARK);
pub const FOLLOW: Command =
    Command::new("Follow a spaceship", "Keep the selected spaceship, or the nearest, still on screen", |_| {
        OnTab(TabAction::ToggleFollow)
    })
    .keys(&[key(Key::T)])
    .icon(icons::TARGET)
    .on(|viewer, _| viewer.active().camera_control().is_following());
pub const ZOOM_IN: Command =
    Command::new("Zoom in", "Twice as close, about the pointer", |_| OnTab(TabAction::ZoomBy(2.0)))
        .keys(&[Typed(']')])
        .icon(icons::PLUS)
        .sums_up("Zoom in, out", 1);
pub const ZOOM_OUT: Command =
    Command::new("Zoom out", "Twice as far, about the pointer", |_| OnTab(TabAction::ZoomBy(0.5)))
        .keys(&[Typed('[')])
        .icon(icons::MINUS);
pub const ZOOM_1: Command = Command::new("1 pixel a cell", "Set the zoom", |_| OnTab(TabAction::SetZoom(1.0)))
    .keys(&[Typed('1')])
    .sums_up("Pixels a cell", 3);
pub const ZOOM_2: Command =
    Command::new("2 pixels a cell", "Set the zoom", |_| OnTab(TabAction::SetZoom(2.0))).keys(&[Typed('2')]);
pub const ZOOM_4: Command =
    Command::new("4 pixels a cell", "Set the zoom", |_| OnTab(TabAction::SetZoom(4.0))).keys(&[Typed('4')]);
pub const ZOOM_8: Command =
    Command::new("8 pixels a cell", "Set the zoom", |_| OnTab(TabAction::SetZoom(8.0))).keys(&[Typed('8')]);
pub const LOOK_LEFT: Command = Command::new("Pan left", "Move the view", |_| OnTab(TabAction::Nudge([-1, 0])))
    .keys(&[key(Key::ArrowLeft)])
    .sums_up("Pan, or nudge a stamp", 3);
pub const LOOK_RIGHT: Command =
    Command::new("Pan right", "Move the view", |_| OnTab(TabAction::Nudge([1, 0]))).keys(&[key(Key::ArrowRight)]);
pub const LOOK_UP: Command =
    Command::new("Pan up", "Move the view", |_| OnTab(TabAction::Nudge([0, -1]))).keys(&[key(Key::ArrowUp)]);
pub const LOOK_DOWN: Command =
    Command::new("Pan down", "Move the view", |_| OnTab(TabAction::Nudge([0, 1]))).keys(&[key(Key::ArrowDown)]);

// Appearance
pub const APPEARANCE: Command =
    Command::new("Appearance…", "Colours, themes and overlays", |_| Panel(Side::Appearance))
        .keys(&[key(Key::V)])
        .icon(icons::EYE)
        .on(|_, layout| layout.side == Some(Side::Appearance));
pub const COLOUR_MODE: Command = Command::new("Next colour mode", "Plain, activity, age or last change", |viewer| {
    set(Setting::ColourMode(next_mode(viewer.style().mode)))
})
.keys(&[key(Key::C)])
.sums_up("Next colours, theme", 1);
pub const NEXT_THEME: Command =
    Command::new("Next theme", "Try the next set of colours", next_theme).keys(&[shift(Key::C)]);
pub const GRID_LINES: Command = Command::new("Grid lines", "Lines between cells, when close", |viewer| {
    set(Setting::GridLines(!viewer.settings().grid_lines))
})
.keys(&[key(Key::L)])
.sums_up("Grid lines, notes", 1)
.on(|viewer, _| viewer.settings().grid_lines);
pub const MINIMAP: Command = Command::new("Minimap", "The whole pattern in a corner; click or drag it", |viewer| {
    set(Setting::Minimap(!viewer.settings().minimap))
})
.keys(&[key(Key::M)])
.sums_up("Minimap, magnifier", 1)
.on(|viewer, _| viewer.settings().minimap);
pub const MAGNIFIER: Command =
    Command::new("Magnifier", "Single cells under the pointer, while zoomed out", |viewer| {
        set(Setting::Magnifier(!viewer.settings().magnifier))
    })
    .keys(&[key(Key::Z)])
    .on(|viewer, _| viewer.settings().magnifier);
pub const ICONS: Command =
    Command::new("Icons", "Show a rule's pictures of its states when cells are large", |viewer| {
        set(Setting::Icons(!viewer.settings().icons))
    })
    .on(|viewer, _| viewer.settings().icons);
pub const TRUE_COLOURS: Command =
    Command::new("True colours for B0 rules", "Show a live background as live, even if it flashes", |viewer| {
        set(Setting::TrueColours(!viewer.settings().true_colours))
    })
    .on(|viewer, _| viewer.settings().true_colours);
pub const FULL_SCREEN: Command =
    Command::new("Full screen", "The universe alone, with the controls hidden", |_| FullScreen)
        .keys(&[key(Key::F11)])
        .on(|_, layout| layout.full_screen);
pub const PALETTE: Command =
    Command::new("Find anything…", "Search every command, rule and pattern", |_| Intent::Prompt(Prompt::Palette))
        .keys(&[ctrl(Key::K), ctrl_shift(Key::P)])
        .icon(icons::SEARCH);
pub const KEYS: Command =
    Command::new("Change keys…", "Give commands other keys, or take Golly's", |_| Panel(Side::Keys))
        .on(|_, layout| layout.side == Some(Side::Keys));
pub const HELP: Command =
    Command::new("Help", "Every key and gesture", |_| Help).keys(&[key(Key::F1)]).icon(icons::HELP);

fn has_playlist(viewer: &Viewer) -> bool {
    viewer.active().playlist().is_some()
}

fn has_tabs(viewer: &Viewer) -> bool {
    viewer.tabs().len() > 1
}

fn set(setting: Setting) -> Intent {
    Act(Action::Set(setting))
}

fn next_mode(mode: ColourMode) -> ColourMode {
    ColourMode::ALL.into_iter().skip_while(|&other| other != mode).nth(1).unwrap_or_default()
}

fn next_theme(viewer: &Viewer) -> Intent {
    let (themes, current) = (viewer.themes(), &viewer.style().theme);
    let next = themes.iter().skip_while(|theme| theme.name != current.name).nth(1).or(themes.first());
    set(Setting::Theme(next.unwrap_or(current).name.clone()))
}
