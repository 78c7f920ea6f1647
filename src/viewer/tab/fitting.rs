//! Looks for the ways in which the stamp does what is wanted, and steps through them.

use lifescope_core::fit::{self, Fit, Goal};
use lifescope_core::library;
use lifescope_core::life::Rect;
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::Reading;
use lifescope_core::session::{StateId, advanced};

use super::Tab;
use crate::viewer::shared::Shared;
use crate::viewer::source::Item;
use crate::viewer::stamp::Phase;
use crate::viewer::tasks::Kind;

pub struct Fits {
    found: Vec<Fit>,
    current: usize,
    /// The stamp as it was when they were looked for, where that was, and in which universe.
    held: Phase,
    area: Rect,
    tip: Option<StateId>,
    generation: u64,
}

impl Fits {
    /// Which one is shown, counted from 1, and of how many.
    pub fn place(&self) -> [usize; 2] {
        [self.current + 1, self.found.len()]
    }

    pub fn current(&self) -> &Fit {
        &self.found[self.current]
    }
}

impl Tab {
    /// There are none once the stamp has been moved off them, or the universe has changed.
    pub fn fits(&self) -> Option<&Fits> {
        let status = self.status();
        self.fits.as_ref().filter(|fits| {
            let fit = fits.current();
            let phase = Phase { generations: fits.held.generations + fit.generations, ..fits.held };
            (fits.tip, fits.generation) == (status.tip, status.generation)
                && self.editor.stamp_phase() == Some(phase)
                && self.editor.is_pinned()
                && self.editor.placement(&self.camera, status) == Some(fit.placement)
        })
    }

    /// Goes on to another of the fits. It looks for some if there are none, or if the pointer has gone elsewhere.
    pub(super) fn step_fit(&mut self, by: i8, shared: &mut Shared) {
        let is_here = self.fits().is_some_and(|fits| self.pointer_cell().is_none_or(|cell| fits.area.contains(cell)));
        match self.fits.as_mut().filter(|_| is_here) {
            Some(fits) => {
                fits.current = (fits.current as isize + isize::from(by)).rem_euclid(fits.found.len() as isize) as usize;
                self.show_fit(shared);
            }
            // An impatient second press would only start the search again.
            None if self.tasks.has(Kind::Fit) => {}
            None => self.find_fits(shared),
        }
    }

    /// The fits that are shown give way to those of the new goal.
    pub(super) fn set_goal(&mut self, goal: Goal, shared: &mut Shared) {
        self.editor.set_goal(goal);
        if self.editor.is_pinned() {
            self.find_fits(shared);
        }
    }

    /// A reflector from the library is meant to turn a stream, and the part after it is not.
    pub(super) fn suggest_goal(&mut self, item: &Item) {
        let Some(entry) = (if let Item::BuiltIn(name) = item { library::find(name) } else { None }) else { return };
        if entry.is_reflector() {
            self.editor.set_goal(Goal::Turns);
        } else if *self.editor.goal() == Goal::Turns {
            self.editor.set_goal(Goal::Eats);
        }
    }

    fn find_fits(&mut self, shared: &mut Shared) {
        if self.fits().is_some() && self.pointer_cell().is_some() {
            self.editor.unpin();
        }
        let placement = self.editor.placement(&self.camera, self.status());
        let (Some(stamp), Some(held), Some(placement)) =
            (self.editor.stamp().cloned(), self.editor.stamp_phase(), placement)
        else {
            return shared.notices().info("Pick up a stamp first: paste one, or take one from the library.");
        };
        let (goal, needed) = (self.editor.goal().clone(), fit::needed_area(&placement, self.status().rule.topology()));
        let search = move |Reading { pattern, .. }, progress: &Progress| {
            let cells = advanced(&stamp.cells, &stamp.rule, &pattern.rule, pattern.generation, held.generations);
            let found = cells.and_then(|cells| fit::find(&pattern, &cells, &placement, &goal, progress));
            Ok((found.map_err(|error| format!("Cannot make it fit: {error}."))?, pattern.generation))
        };
        self.simulation.hold_still();
        let cells = (&mut self.simulation, Some(needed));
        self.tasks.start_on_cells(
            cells,
            (Kind::Fit, "Trying to make it fit"),
            search,
            move |tab, shared, (found, generation)| {
                if found.is_empty() {
                    shared.notices().info(why_none(tab.editor.goal()));
                } else if tab.editor.stamp_phase().is_some_and(|now| now.stamp == held.stamp) {
                    let (area, tip) = (fit::search_area(&placement), tab.status().tip);
                    tab.fits = Some(Fits { found, current: 0, held, area, tip, generation });
                    tab.show_fit(shared);
                }
            },
        );
    }

    fn show_fit(&mut self, shared: &mut Shared) {
        let Some(fits) = &self.fits else { return };
        let fit = fits.current().clone();
        let generations = fits.held.generations + fit.generations;
        self.edit(shared, |editor, with| editor.pin(&fit, generations, with));
    }
}

fn why_none(goal: &Goal) -> &'static str {
    match goal {
        Goal::Eats => "It eats no stream near here. Hold it over the stream's path, or choose another goal above.",
        Goal::Turns => {
            "It turns no stream near here. Hold it over the stream's path. A reflector may also be too slow for the stream."
        }
        Goal::Vanishes => "No collision near here leaves nothing.",
        Goal::Leaves(_) => "No collision near here settles into that object.",
    }
}
