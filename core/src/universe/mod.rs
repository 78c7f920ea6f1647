//! One face over the engines.

mod auto;
mod engines;
mod lone_ship;
mod options;
mod repeats;
pub mod scratch;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use self::auto::Race;
pub use self::engines::{ALL as ALL_ENGINES, build as build_engine, supports};
pub use self::options::Options;
use self::repeats::Repeats;
use crate::engine::{EngineKind, GpuDevice, Raster, Summary};
use crate::life::{
    Cells, Edit, EngineError, GENERATION_LIMIT, Pattern, Point, Rect, Region, Rule, Start, StateColours,
};
use crate::progress::Progress;
use crate::text::grouped;

/// How long a blocking run goes between looks at its progress handle.
pub const WATCHED_SLICE: Duration = Duration::from_millis(50);

/// A pattern that is being run. A call that fails leaves it intact, at an exact generation.
pub struct Universe {
    race: Race,
    repeats: Repeats,
    notices: Vec<String>,
}

/// Drops cells outside the rule's grid, and turns states that it lacks into state 1.
fn fitted(cells: &Cells, rule: &Rule) -> Cells {
    let (inside, states) = (cells.clipped(rule.topology().area()), rule.states());
    if u16::from(inside.max_state()) < states {
        return inside;
    }
    inside.map_states(|state| if u16::from(state) < states { state } else { 1 })
}

/// The start with its cells fitted to the rule, and a notice if any were dropped.
fn fitted_start(start: &Start) -> Result<(Start, Option<String>), EngineError> {
    let pattern = match start {
        Start::Pattern(pattern) => pattern,
        // An engine makes only soups of one plane by itself.
        Start::Soup { rule, .. } if rule.automaton().soup_planes() == 1 => return Ok((start.clone(), None)),
        Start::Soup { rule, .. } => &Pattern { cells: start.cells()?, rule: rule.clone(), ..Pattern::default() },
    };
    let cells = fitted(&pattern.cells, &pattern.rule);
    let dropped = pattern.cells.population() - cells.population();
    let notice = (dropped.bits() > 0).then(|| format!("{} cells outside the grid were dropped", grouped(&dropped)));
    Ok((Start::Pattern(Pattern { cells, ..pattern.clone() }), notice))
}

impl Universe {
    /// Starts running a pattern, from the generation that it is at.
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self, EngineError> {
        Self::start(&Start::Pattern(pattern.clone()), options)
    }

    pub fn start(start: &Start, options: &Options) -> Result<Self, EngineError> {
        let ((start, dropped), mut options) = (fitted_start(start)?, options.clone());
        // An adapter that was asked for by name is opened at once, so that a slip in the name is not overlooked.
        let mut notices = Vec::from_iter(dropped);
        let is_named = options.gpu_opener.as_ref().is_some_and(|opener| opener.is_named());
        if options.engine == EngineKind::Auto
            && is_named
            && let Err(error) = options.open_gpu()
        {
            notices.push(format!("using the CPU, because {error}"));
        }
        let race = Race::start(&start, options)?;
        Ok(Self { race, repeats: Repeats::default(), notices })
    }

    /// Advances by exactly this many generations. After an error, [`generation`](Self::generation) tells how far it
    /// got.
    pub fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        self.advance_watched(generations, &Progress::default())
    }

    pub fn advance_watched(&mut self, generations: u64, progress: &Progress) -> Result<(), EngineError> {
        let mut done = 0;
        while done < generations {
            if progress.is_cancelled() {
                return Err(EngineError::Cancelled);
            }
            done += self.work(generations - done, WATCHED_SLICE)?;
            progress.report(done, generations);
        }
        self.finish()
    }

    /// Waits for work that the engine has queued.
    pub fn finish(&mut self) -> Result<(), EngineError> {
        self.race.leader.finish()
    }

    /// Advances by at most `generations`, and returns soon after `slice` with how many it did, which may be none.
    /// Unfinished work is kept, so repeated calls always get there.
    pub fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        let (start, engine) = (self.generation(), self.engine());
        let goal = start.checked_add(generations).filter(|&goal| goal <= GENERATION_LIMIT);
        let goal = goal.ok_or(EngineError::GenerationLimit)?;
        if let Some(period) = self.repeats.period() {
            self.race.leader.skip(generations - generations % period);
            self.race.leader.work(generations % period, slice)?;
        } else if let Some(later) = self.repeats.lone_ship.leap(&mut *self.race.leader, &self.race.rule, generations)? {
            self.race.forget();
            self.race.leader.restore(&Start::Pattern(later))?;
            self.repeats = Repeats::with(std::mem::take(&mut self.repeats.lone_ship));
        } else if generations > 0 {
            let stop = self.repeats.next_stop().map_or(goal, |stop| stop.min(goal));
            self.race.work(goal, stop, slice.min(self.repeats.patience()))?;
            if self.engine() != engine {
                self.repeats.on_new_engine();
            } else if self.generation() > start {
                self.repeats.look(&mut *self.race.leader, self.race.rule.properties())?;
                self.repeats.lone_ship.look(&mut *self.race.leader, &self.race.rule)?;
            }
            if self.repeats.period().is_some() {
                self.race.forget();
            }
        }
        Ok(self.generation() - start)
    }

    /// Counts that are a multiple of this run fastest, and let tiles sleep. So does a steady count below it.
    pub fn stride(&self) -> u64 {
        self.race.leader.stride()
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u64 {
        self.race.leader.generation()
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.race.rule
    }

    /// The engine that is running now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.race.leader.kind()
    }

    /// The present generation, to inspect or save. It has no name or comments.
    pub fn snapshot(&mut self) -> Result<Pattern, EngineError> {
        self.race.snapshot()
    }

    pub fn options(&self) -> &Options {
        &self.race.options
    }

    /// Sets the device for the engines that are started from now on.
    pub fn set_gpu(&mut self, gpu: Arc<dyn GpuDevice>) {
        self.race.options.gpu = Some(gpu);
    }

    /// The part of the memory budget that other universes hold.
    pub fn set_reserved(&mut self, bytes: u64) {
        self.race.set_reserved(bytes);
    }

    /// Frees what only makes a run faster.
    pub fn rest(&mut self) {
        self.race.rest();
        self.repeats.on_new_engine();
    }

    /// Lets go of a lost device, and with it any cells that it held.
    pub fn release_gpu(&mut self) {
        self.race.release_gpu();
    }

    pub fn adapter(&self) -> Option<String> {
        self.race.leader.adapter()
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        self.notices.extend(self.race.take_warning());
        self.notices.extend(self.race.leader.take_notice());
        self.notices.extend(self.race.options.gpu.iter().flat_map(|gpu| gpu.take_warnings()));
        std::mem::take(&mut self.notices)
    }

    pub fn bytes(&self) -> u64 {
        self.race.leader.bytes()
    }

    /// About the memory that a snapshot would take, or None if it would share what repeats.
    pub fn snapshot_bytes(&self) -> Option<u64> {
        self.race.leader.snapshot_bytes()
    }

    /// The corner that the squares of a [`Region`] must be counted from.
    pub fn anchor(&self) -> Point {
        self.race.leader.anchor()
    }

    /// With `colours`, each square also gets a blend of those of its cells.
    pub fn raster(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        self.race.leader.raster(region, colours)
    }

    /// See [`Engine::raster_in_haste`](crate::engine::Engine::raster_in_haste).
    pub fn raster_in_haste(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        self.race.leader.raster_in_haste(region, colours)
    }

    pub fn busy_places(&mut self) -> Result<Vec<Rect>, EngineError> {
        self.race.leader.busy_places()
    }

    /// Goes to another state in place, keeping what the engine has learnt if the rule is the same.
    pub fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        let (start, _) = fitted_start(start)?;
        if start.rule() == self.rule() {
            self.race.restore(&start)?;
        } else {
            self.race = Race::start(&start, self.options().clone())?;
        }
        self.repeats = Repeats::default();
        Ok(())
    }

    pub fn summary(&mut self) -> Result<Summary, EngineError> {
        Ok(Summary { period: self.repeats.period(), ..self.race.leader.summary()? })
    }

    /// The summary of a generation a moment ago, if that of the present would keep a card waiting.
    pub fn recent_summary(&mut self) -> Result<Option<Summary>, EngineError> {
        Ok(self.race.leader.recent()?.map(|recent| Summary { period: self.repeats.period(), ..recent.summary }))
    }

    pub fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        self.race.leader.cells(within)
    }

    /// New cells outside the grid are dropped, and states that the rule lacks become state 1.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        self.race.forget();
        self.repeats = Repeats::default();
        self.race.leader.edit(&match edit {
            Edit::Over(cells) => Edit::Over(fitted(cells, &self.race.rule)),
            Edit::Xor(cells) => Edit::Xor(fitted(cells, &self.race.rule)),
            Edit::Clear(_) | Edit::Crop(_) | Edit::Erase(_) => edit.clone(),
        })
    }

    /// `states` says what each becomes. State 0 stays, and so do those past its end.
    pub fn map_states(&mut self, states: &[u8]) -> Result<(), EngineError> {
        let pattern = self.snapshot()?;
        let cells = pattern.cells.map_states(|state| states.get(usize::from(state)).copied().unwrap_or(state));
        self.restore(&Start::Pattern(Pattern { cells, ..pattern }))
    }

    /// Cells outside the new grid are dropped, and states that the rule lacks become state 1.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        let keeps_its_tiles = (rule.states(), rule.topology()) == (self.rule().states(), self.rule().topology());
        if keeps_its_tiles && self.race.set_rule(rule) {
            self.repeats = Repeats::default();
            return Ok(());
        }
        let (start, notice) = fitted_start(&Start::Pattern(Pattern { rule: rule.clone(), ..self.snapshot()? }))?;
        self.restore(&start).map(|()| self.notices.extend(notice))
    }

    /// Keeps to one engine from now on, or with [`EngineKind::Auto`] frees the choice again.
    pub fn pin(&mut self, engine: EngineKind) -> Result<(), EngineError> {
        self.race.pin(engine).map(|()| self.repeats.on_new_engine())
    }
}
