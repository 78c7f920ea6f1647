//! The commands that have yet to be carried out, and which of them may go next.

use std::collections::VecDeque;

use lifescope_core::life::Rect;
use lifescope_core::session::Effect;

use super::protocol::Command;

/// What the commands must wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    None,
    /// Edits and reads wait until it has arrived. Another move redirects it.
    Jump,
    /// The universe is being read, or its device is lost, so nothing may touch it.
    Universe,
}

/// Each command has the number of its message.
#[derive(Default)]
pub struct Queue(VecDeque<(u64, Command)>);

impl Queue {
    pub fn push(&mut self, number: u64, command: Command) {
        self.0.push_back((number, command));
    }

    /// Returns a command that has to be tried again to the front.
    pub fn put_back(&mut self, number: u64, command: Command) {
        self.0.push_front((number, command));
    }

    /// Notes overtake whatever has to wait, so that the window can always close.
    fn next_place(&self, obstacle: Obstacle) -> Option<usize> {
        let waits_for_jump = obstacle == Obstacle::Jump && self.first_needs_cells();
        if obstacle == Obstacle::Universe || waits_for_jump || self.is_cutting() {
            return self.0.iter().position(|(_, command)| command.effect() == Effect::Note);
        }
        self.0.front().map(|_| 0)
    }

    pub fn has_next(&self, obstacle: Obstacle) -> bool {
        self.next_place(obstacle).is_some()
    }

    pub fn take_next(&mut self, obstacle: Obstacle) -> Option<(u64, Command)> {
        self.0.remove(self.next_place(obstacle)?)
    }

    pub fn first_number(&self) -> Option<u64> {
        self.0.front().map(|(number, _)| *number)
    }

    pub fn first_needs_cells(&self) -> bool {
        self.0.front().is_some_and(|(_, command)| command.effect().needs_cells())
    }

    pub fn is_cutting(&self) -> bool {
        matches!(self.0.front(), Some((_, Command::Cut(_))))
    }

    pub fn has_edits(&self) -> bool {
        self.0.iter().any(|(_, command)| command.effect() == Effect::Edit)
    }

    pub fn remove(&mut self, which: impl Fn(&Command) -> bool) {
        self.0.retain(|(_, command)| !which(command));
    }

    /// Puts a command in the place of the first cut, or with None drops the cut.
    pub fn settle_cut(&mut self, replacement: impl FnOnce(Rect) -> Option<Command>) {
        let Some(place) = self.0.iter().position(|(_, command)| matches!(command, Command::Cut(_))) else { return };
        if let Some((number, Command::Cut(area))) = self.0.remove(place)
            && let Some(command) = replacement(area)
        {
            self.0.insert(place, (number, command));
        }
    }
}
