//! How a tab is addressed.

lifescope_core::id_type! {
    /// Names a tab for as long as it is open, wherever it is in the row.
    TabId
}
