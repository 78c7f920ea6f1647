//! Everything that can be asked of a [`Session`](super::Session). To add a request, add a type to one of these files.

/// Implements [`Request`](super::Request) for one that is served in a single part.
macro_rules! request {
    ($name:ty: $effect:ident -> $reply:ty, |$request:pat_param, $session:ident| $body:expr) => {
        impl $crate::session::Request for $name {
            type Reply = $reply;
            const EFFECT: $crate::session::Effect = $crate::session::Effect::$effect;

            fn serve(
                &mut self,
                $session: &mut $crate::session::Session,
                _: &$crate::progress::Progress,
            ) -> $crate::session::Served<$reply> {
                let $request = &*self;
                Ok(std::task::Poll::Ready($body))
            }
        }
    };
}

mod adopt;
mod birth;
mod changing;
mod first_settled;
mod keeping;
mod moving;
mod reading;
mod settle;

pub use self::adopt::Adopt;
pub use self::birth::{Birth, FindBirth};
pub use self::changing::{Apply, Open, Select, SetView, Unopen};
pub use self::first_settled::RewindToSettling;
pub use self::keeping::{Checkpoint, Describe, Discard, MarkSaved, Pin, Rest, SetShare, Share};
pub use self::moving::{Approach, GoTo, Play, PlayBackwards, Redo, Reset, Scrub, StartRun, Step, Undo};
pub use self::reading::{
    CopyTimeline, Flush, Fork, Forked, Glance, Rasterise, RasteriseAlike, RasteriseInHaste, Read, ReadBusyParts,
    ReadCells, Reading, Snapshot, Summarise,
};
pub use self::settle::Settle;
