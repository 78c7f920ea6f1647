//! The commands for tools, selections and stamps.

use egui::Key;
use lifescope_core::life::Symmetry;
use lifescope_core::session::Figure;

use super::command::{Command, has_selection};
use crate::ui::icons;
use crate::ui::intent::Intent::{self, OnTab, ReadClipboard};
use crate::ui::intent::{ClipboardUse, Prompt};
use crate::ui::keys::Binding::Typed;
use crate::ui::keys::{control, control_shift, ctrl, ctrl_shift, key, shift};
use crate::viewer::{TabAction, Tool, Viewer};

// Tools
pub const PAN: Command = Command::new("Pan", "Drag to move the view", |_| OnTab(TabAction::SetTool(Tool::Pan)))
    .keys(&[key(Key::H), key(Key::F5)])
    .icon(icons::PAN)
    .on(|viewer, _| viewer.active().editor().tool() == Tool::Pan);
pub const DRAW: Command =
    Command::new("Draw", "Drag to draw cells; the right button erases", |_| OnTab(TabAction::SetTool(Tool::Draw)))
        .keys(&[key(Key::Q), key(Key::F2)])
        .icon(icons::PENCIL)
        .on(|viewer, _| viewer.active().editor().tool() == Tool::Draw)
        .sums_up("Draw, erase", 1);
pub const ERASE: Command = Command::new("Erase", "Drag to clear cells", |_| OnTab(TabAction::SetTool(Tool::Erase)))
    .keys(&[key(Key::E), key(Key::F3)])
    .icon(icons::ERASER)
    .on(|viewer, _| viewer.active().editor().tool() == Tool::Erase);
pub const LINE: Command =
    Command::new("Line", "Drag from end to end", |_| OnTab(TabAction::SetTool(Tool::Figure(Figure::Line))))
        .keys(&[shift(Key::Q), key(Key::F7)])
        .icon(icons::LINE)
        .on(|viewer, _| viewer.active().editor().tool() == Tool::Figure(Figure::Line))
        .sums_up("Line, rectangle", 1);
pub const RECTANGLE: Command = Command::new("Rectangle", "Drag from corner to corner", |_| {
    OnTab(TabAction::SetTool(Tool::Figure(Figure::Rectangle)))
})
.keys(&[shift(Key::D), key(Key::F8)])
.icon(icons::RECTANGLE)
.on(|viewer, _| viewer.active().editor().tool() == Tool::Figure(Figure::Rectangle));
pub const FLOOD_FILL: Command =
    Command::new("Flood fill", "Click to fill a region, as far as the selection or the view", |_| {
        OnTab(TabAction::SetTool(Tool::Fill))
    })
    .keys(&[shift(Key::E), key(Key::F9)])
    .icon(icons::BUCKET)
    .on(|viewer, _| viewer.active().editor().tool() == Tool::Fill);
pub const PICK: Command =
    Command::new("Pick a state", "Click a cell to draw in its state", |_| OnTab(TabAction::SetTool(Tool::Pick)))
        .keys(&[key(Key::P)])
        .icon(icons::DROPPER)
        .on(|viewer, _| viewer.active().editor().tool() == Tool::Pick);
pub const SELECT: Command =
    Command::new("Select", "Drag out a rectangle, drag its edges, or drag its cells. Shift+click extends it", |_| {
        OnTab(TabAction::SetTool(Tool::Select))
    })
    .keys(&[key(Key::A), key(Key::F4)])
    .icon(icons::SELECT)
    .sums_up("Select, pan", 1)
    .on(|viewer, _| viewer.active().editor().tool() == Tool::Select);
pub const ZOOM_BOX: Command =
    Command::new("Zoom to a rectangle", "Drag out the part to look at", |_| OnTab(TabAction::SetTool(Tool::Zoom)))
        .keys(&[shift(Key::G), key(Key::F6)])
        .icon(icons::ZOOM)
        .sums_up("Zoom box, ruler", 1)
        .on(|viewer, _| viewer.active().editor().tool() == Tool::Zoom);
pub const RULER: Command =
    Command::new("Ruler", "Drag to measure. From one spaceship to another, it compares their lanes", |_| {
        OnTab(TabAction::SetTool(Tool::Ruler))
    })
    .keys(&[shift(Key::U)])
    .icon(icons::RULER)
    .on(|viewer, _| viewer.active().editor().tool() == Tool::Ruler);

// Editing
pub const UNDO: Command =
    Command::new("Undo", "Take back the last edit, drop, soup or rule change", |_| OnTab(TabAction::Undo))
        .keys(&[ctrl(Key::Z)])
        .icon(icons::UNDO)
        .sums_up("Undo, redo", 1)
        .when(|viewer| viewer.active().status().undo.is_some() || viewer.active().editor().is_floating());
pub const REDO: Command = Command::new("Redo", "Do again what was undone", |_| OnTab(TabAction::Redo))
    .keys(&[ctrl_shift(Key::Z), ctrl(Key::Y)])
    .icon(icons::REDO)
    .when(|viewer| viewer.active().status().redo.is_some());
pub const CUT: Command =
    Command::new("Cut", "Move the selected cells to the clipboard, as RLE", |_| OnTab(TabAction::Cut))
        .keys(&[ctrl(Key::X)])
        .icon(icons::CUT)
        .when(has_selection)
        .sums_up("Cut, copy, paste", 2);
pub const COPY: Command = Command::new("Copy", "Copy the selection, or everything, as RLE", |_| OnTab(TabAction::Copy))
    .keys(&[ctrl(Key::C)])
    .icon(icons::COPY);
pub const COPY_AS_POST: Command =
    Command::new("Copy as a forum post", "RLE in code tags, with the name, author and comments", |_| {
        OnTab(TabAction::CopyAsPost)
    })
    .keys(&[ctrl_shift(Key::C)]);
pub const PASTE: Command =
    Command::new("Paste", "Pick up the clipboard's pattern; a click lands it", |_| ReadClipboard(ClipboardUse::Stamp))
        .keys(&[ctrl(Key::V)]);
pub const LAND_STAMP: Command =
    Command::new("Put it down", "Land the stamp or the floating selection where it is", |_| {
        OnTab(TabAction::LandStamp)
    })
    .keys(&[ctrl(Key::Enter)])
    .icon(icons::STAMP)
    .when(|viewer| viewer.active().editor().has_stamp() || viewer.active().editor().is_floating());
pub const SELECT_ALL: Command =
    Command::new("Select all", "Select every live cell", |_| OnTab(TabAction::SelectAll)).keys(&[ctrl(Key::A)]);
pub const SHRINK: Command =
    Command::new("Shrink to its cells", "Drop the selection's empty margins", |_| OnTab(TabAction::ShrinkSelection))
        .keys(&[shift(Key::A)])
        .icon(icons::SHRINK)
        .when(has_selection);
pub const ADVANCE: Command =
    Command::new("Advance it", "Run the stamp or the selection alone, for one generation", |_| {
        OnTab(TabAction::Advance(1))
    })
    .keys(&[control(Key::Space)])
    .icon(icons::STEP)
    .when(can_turn);
pub const RETREAT: Command =
    Command::new("Take it back", "One generation nearer to the phase that it began in", |_| {
        OnTab(TabAction::Advance(-1))
    })
    .keys(&[control_shift(Key::Space), control(Key::Backspace)])
    .icon(icons::BACK)
    .when(|viewer| viewer.active().editor().phase() > 0);
pub const DESELECT: Command =
    Command::new("Deselect", "Drop the selection and keep its cells", |_| OnTab(TabAction::Deselect))
        .keys(&[ctrl_shift(Key::A)])
        .icon(icons::CLOSE)
        .when(has_selection);
pub const CLEAR: Command = Command::new("Clear", "Empty the selection", |_| OnTab(TabAction::ClearSelection))
    .keys(&[key(Key::Delete)])
    .icon(icons::BIN)
    .sums_up("Clear, crop", 1)
    .when(has_selection);
pub const CROP: Command =
    Command::new("Crop", "Empty everything outside the selection", |_| OnTab(TabAction::CropToSelection))
        .keys(&[shift(Key::Delete)])
        .icon(icons::CROP)
        .when(has_selection);
pub const FILL: Command = Command::new("Fill at random", "Fill the selection as densely as the last soup", |viewer| {
    OnTab(TabAction::FillSelection(viewer.active().soup_recipe().density))
})
.keys(&[ctrl(Key::F)])
.icon(icons::SOUP)
.when(has_selection);
pub const ROTATE_LEFT: Command = Command::new("Rotate anticlockwise", "Turn the stamp or the selection", |_| {
    OnTab(TabAction::Turn(Symmetry::Anticlockwise))
})
.keys(&[Typed('<')])
.icon(icons::RESET)
.when(can_turn)
.sums_up("Rotate", 1);
pub const ROTATE_RIGHT: Command = Command::new("Rotate clockwise", "Turn the stamp or the selection", |_| {
    OnTab(TabAction::Turn(Symmetry::Clockwise))
})
.keys(&[Typed('>')])
.icon(icons::CLOCKWISE)
.when(can_turn);
pub const FLIP_ACROSS: Command = Command::new("Flip left to right", "Mirror the stamp or the selection", |_| {
    OnTab(TabAction::Turn(Symmetry::FlipX))
})
.keys(&[key(Key::X)])
.icon(icons::FLIP_ACROSS)
.when(can_turn)
.sums_up("Flip", 1);
pub const FLIP_DOWN: Command = Command::new("Flip top to bottom", "Mirror the stamp or the selection", |_| {
    OnTab(TabAction::Turn(Symmetry::FlipY))
})
.keys(&[key(Key::Y)])
.icon(icons::FLIP_DOWN)
.when(can_turn);
pub const MOVE_LEFT: Command =
    Command::new("Move left", "Move the selected cells by one", |_| OnTab(TabAction::MoveSelection([-1, 0])))
        .keys(&[shift(Key::ArrowLeft)])
        .when(has_selection)
        .sums_up("Move its cells", 3);
pub const MOVE_RIGHT: Command =
    Command::new("Move right", "Move the selected cells by one", |_| OnTab(TabAction::MoveSelection([1, 0])))
        .keys(&[shift(Key::ArrowRight)])
        .when(has_selection);
pub const MOVE_UP: Command =
    Command::new("Move up", "Move the selected cells by one", |_| OnTab(TabAction::MoveSelection([0, -1])))
        .keys(&[shift(Key::ArrowUp)])
        .when(has_selection);
pub const MOVE_DOWN: Command =
    Command::new("Move down", "Move the selected cells by one", |_| OnTab(TabAction::MoveSelection([0, 1])))
        .keys(&[shift(Key::ArrowDown)])
        .when(has_selection);

pub const ADVANCE_OUTSIDE: Command =
    Command::new("Advance outside", "Run all but the selection, for one generation", |_| {
        OnTab(TabAction::AdvanceOutside)
    })
    .when(has_selection);
pub const INVERT: Command =
    Command::new("Invert", "Swap the selection's live and dead cells", |_| OnTab(TabAction::InvertSelection))
        .when(has_selection);
pub const TILE: Command =
    Command::new("Tile", "Fill the selection with copies of the stamp, or else of the cells in it", |_| {
        OnTab(TabAction::TileSelection)
    })
    .when(has_selection);

// Stamps
pub const NEXT_FIT: Command = Command::new(
    "Make it fit",
    "Move, turn and advance the stamp so that it reaches the goal; again for the next way",
    |_| OnTab(TabAction::StepFit(1)),
)
.keys(&[Typed('.')])
.icon(icons::WAND)
.when(|viewer| viewer.active().editor().has_stamp())
.sums_up("Make it fit, previous fit", 1);
pub const PREVIOUS_FIT: Command =
    Command::new("Previous fit", "Go back to the way before", |_| OnTab(TabAction::StepFit(-1)))
        .keys(&[Typed(',')])
        .icon(icons::PREVIOUS)
        .when(|viewer| viewer.active().fits().is_some());
pub const KEEP_STAMP: Command =
    Command::new("Keep as a stamp…", "Put the selection, or everything, in the library", |_| {
        Intent::Prompt(Prompt::StampName)
    })
    .icon(icons::STAMP)
    .when(|viewer| viewer.active().status().bounds.is_some());

fn can_turn(viewer: &Viewer) -> bool {
    viewer.active().editor().has_stamp() || has_selection(viewer)
}
