//! Names for things that are told apart by identity. Each kind has a type of its own.

/// Declares a type of which no two fresh values are alike.
#[doc(hidden)]
#[macro_export]
macro_rules! id_type {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u64);

        impl $name {
            pub fn fresh() -> Self {
                static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
                Self(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
            }
        }
    };
}

id_type! {
    /// Names one run of a universe, from when it was opened.
    TimelineId
}

id_type! {
    /// Names the cells that a base holds, or that a change leads to.
    StateId
}

id_type! {
    /// Edits in a row that carry the same one undo together, as the pieces of a stroke do.
    UndoGroup
}
