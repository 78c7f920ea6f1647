//! What can be done with the selection and the stamp.

use super::editing::{Operation, Placement, Stamp, composed};
use super::opening::read;
use super::simulation::Command;
use super::tasks::Kind;
use super::{Item, Request, Turn, Viewer};
use crate::formats::{self, ReadOptions};
use crate::identify::identify;
use crate::life::{About, Pattern, Rect, Symmetry, Topology};

impl Viewer {
    pub(super) fn operate(&mut self, operation: Operation) {
        self.simulation.command(Command::Operate(operation));
    }

    pub(super) fn grid(&self) -> Rect {
        self.status.rule.topology().area()
    }

    /// The selection, or a reminder that one is needed.
    pub(super) fn require_selection(&mut self) -> Option<Rect> {
        if self.selection.is_none() {
            self.notices.info("Select a rectangle first.");
        }
        self.selection
    }

    pub(super) fn on_selection(&mut self, operation: impl FnOnce(Rect) -> Operation) {
        if let Some(area) = self.require_selection() {
            self.operate(operation(area));
        }
    }

    pub(super) fn copy(&mut self) {
        let selection = self.selection;
        self.spawn_on_cells(
            selection.unwrap_or(Rect::EVERYWHERE),
            Kind::Copy,
            "Copying".into(),
            move |reading, _| {
                let pattern = if selection.is_some() { excerpt(reading.pattern) } else { reading.pattern };
                formats::to_rle(&pattern).map_err(|error| format!("Cannot copy: {error}."))
            },
            |viewer, text| viewer.requests.push(Request::SetClipboard(text)),
        );
    }

    pub(super) fn cut(&mut self) {
        if let Some(area) = self.require_selection() {
            self.copy();
            self.operate(Operation::Cut(area));
        }
    }

    pub(super) fn identify(&mut self) {
        let selection = self.selection;
        self.spawn_on_cells(
            selection.unwrap_or(Rect::EVERYWHERE),
            Kind::Inspect,
            "Identifying".into(),
            move |reading, progress| {
                let pattern = if selection.is_some() { excerpt(reading.pattern) } else { reading.pattern };
                identify(&pattern, progress).map_err(|error| format!("Cannot identify it: {error}."))
            },
            move |viewer, identity| {
                let subject = if selection.is_some() { "The selection" } else { "The pattern" };
                let code = identity.apgcode.as_ref().map(|code| format!(" ({code})")).unwrap_or_default();
                viewer.notices.info(&format!("{subject}: {identity}{code}"));
            },
        );
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        if let Some(stamp) = &mut self.stamp {
            stamp.symmetry = composed(stamp.symmetry, turn.into());
        } else if let Some(area) = self.require_selection() {
            self.relocate(Placement::new(area, turn.into(), [0, 0]), Operation::Turn);
        }
    }

    pub(super) fn move_selection(&mut self, shift: [i64; 2]) {
        if let Some(area) = self.require_selection() {
            self.relocate(Placement::new(area, Symmetry::Identity, shift), Operation::Move);
        }
    }

    pub(super) fn relocate(&mut self, placement: Option<Placement>, operation: fn(Placement) -> Operation) {
        match placement.filter(|placement| placement.lands_within(self.grid())) {
            Some(placement) => {
                self.selection = Some(placement.to);
                self.operate(operation(placement));
            }
            None => self.notices.warning("The selection would leave the grid."),
        }
    }

    pub(super) fn pick_up(&mut self, item: Item) {
        self.pick_up_from(move |progress| {
            let loaded = read(&item, &ReadOptions::default(), progress).map_err(|error| error.to_string())?;
            Ok((loaded.pattern, loaded.warnings))
        });
    }

    /// `source` gives a pattern and any warnings.
    pub(super) fn pick_up_from(
        &mut self,
        source: impl FnOnce(&crate::progress::Progress) -> Result<(Pattern, Vec<String>), String> + Send + 'static,
    ) {
        self.spawn(
            Kind::Stamp,
            "Reading the pattern".into(),
            |progress| source(progress).map(|(pattern, warnings)| (Stamp::new(pattern), warnings)),
            |viewer, (stamp, warnings)| {
                warnings.iter().for_each(|warning| viewer.notices.warning(warning));
                if stamp.is_none() {
                    viewer.notices.info("That pattern has no live cells.");
                }
                viewer.stamp = stamp;
            },
        );
    }

    pub(super) fn stamp_placement(&self) -> Option<Placement> {
        let stamp = self.stamp.as_ref()?;
        Placement::centred_on(stamp.area, stamp.symmetry, self.camera().cell_at(self.focus()))
    }

    pub(super) fn land_stamp(&mut self) {
        let placement = self.stamp_placement().filter(|placement| placement.to.intersection(&self.grid()).is_some());
        match (placement, self.stamp.take()) {
            (Some(placement), Some(Stamp { cells, family, .. })) => {
                self.operate(Operation::Stamp { cells, family, placement, mode: self.settings().stamp_mode });
            }
            (None, Some(stamp)) => {
                self.notices.warning("The stamp is outside the grid.");
                self.stamp = Some(stamp);
            }
            (_, None) => {}
        }
    }
}

/// Part of a universe, as a pattern of its own: free of the grid, and without the whole's description.
pub fn excerpt(pattern: Pattern) -> Pattern {
    // A strobing rule's cells mean different things in odd and even generations.
    let generation = if pattern.rule.strobes() { pattern.generation % 2 } else { 0 };
    let rule = pattern.rule.with_topology(Topology::UNBOUNDED);
    Pattern { cells: pattern.cells, rule, generation, about: About::default() }
}
