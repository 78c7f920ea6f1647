//! Whether this is a panel's first frame, and if so how it was opened.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Opened {
    #[default]
    ByPointer,
    /// The panel's text field, if it leads with one, takes the keyboard.
    ByKeyboard,
    Earlier,
}
