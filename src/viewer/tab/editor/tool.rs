//! The tools, and the buttons that work them.

use lifescope_core::session::Figure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Uses the tool, or lands the stamp.
    Primary,
    /// The same with Shift held. It extends the selection, or keeps the stamp for another click.
    Shifted,
    /// Erases with the drawing tools, drops the stamp, and otherwise pans.
    Secondary,
    /// Pans.
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pan,
    Draw,
    Erase,
    Figure(Figure),
    /// Floods the cells of one state, as far as the selection or else the view.
    Fill,
    /// Takes a cell's state to draw with.
    Pick,
    /// Drags out a selection, drags its edges, or moves the selected cells.
    Select,
    /// Measures from one cell to another.
    Ruler,
    /// Zooms to a dragged rectangle.
    Zoom,
    /// These two make one note each.
    Label,
    Arrow,
}

impl Tool {
    /// Whether it changes cells to the state that is chosen, or chooses that state.
    pub fn paints(self) -> bool {
        matches!(self, Self::Draw | Self::Erase | Self::Figure(_) | Self::Fill | Self::Pick)
    }
}
