//! Notices when the memory budget is what slows a run, so that the user can be told once.

use bytesize::ByteSize;

/// A jump that fills the whole budget this many times keeps forgetting results that it still needs.
const FILLINGS_IN_A_JUMP: u64 = 4;

#[derive(Default)]
pub enum Pressure {
    #[default]
    Unnoticed,
    Noticed,
    Told,
}

impl Pressure {
    /// Notes a collection with the whole budget in use. The jump in hand has had so many.
    pub fn note_collection(&mut self, collections: u64) {
        if collections >= FILLINGS_IN_A_JUMP && matches!(self, Self::Unnoticed) {
            *self = Self::Noticed;
        }
    }

    pub fn take_notice(&mut self, budget: u64) -> Option<String> {
        matches!(self, Self::Noticed).then(|| {
            *self = Self::Told;
            format!(
                "memory is what slows this run: HashLife keeps filling its {} and working the same things out again; \
                 raise it with --memory",
                ByteSize(budget)
            )
        })
    }
}
