//! One face over the engines.

mod auto;
mod options;

use std::sync::Arc;
use std::time::Duration;

use num_traits::ToPrimitive;

pub use self::options::Options;
use crate::camera::Camera;
use crate::engine::{Engine, EngineKind, Summary};
use crate::gpu::{Canvas, Gpu, GpuEngine, Picture, Subject};
use crate::hashlife::HashLife;
use crate::life::{Cells, Edit, EngineError, GENERATION_LIMIT, Pattern, Rect, Rule, Start};
use crate::progress::Progress;
use crate::text::grouped;
use crate::theme::Style;

/// How long a blocking run goes between looks at its progress handle.
const WATCHED_SLICE: Duration = Duration::from_millis(50);

type Backend = Box<dyn Engine>;

/// A pattern that is being run. A call that fails leaves it intact, at an exact generation.
pub struct Universe {
    backend: Backend,
    rule: Rule,
    options: Options,
    notices: Vec<String>,
    race: auto::Race,
}

/// The cells of `start` must fit its rule.
fn build(kind: EngineKind, start: &Start, options: &mut Options) -> Result<Backend, EngineError> {
    let mut engine: Backend = match kind {
        EngineKind::HashLife => Box::new(HashLife::new(start.rule(), options.budget(kind))?),
        _ => Box::new(GpuEngine::new(&options.open_gpu()?, start.rule(), options.budget(kind))?),
    };
    engine.restore(start).map(|()| engine)
}

/// Drops cells outside the rule's grid, and turns states that it lacks into state 1.
fn fitted(cells: &Cells, rule: &Rule) -> Cells {
    let (inside, states) = (cells.clipped(rule.topology().area()), rule.states());
    if u16::from(inside.max_state()) < states {
        return inside;
    }
    inside.map_states(|state| if u16::from(state) < states { state } else { 1 })
}

fn open(pattern: &Pattern, options: &mut Options, notices: &mut Vec<String>) -> Result<Backend, EngineError> {
    let cells = fitted(&pattern.cells, &pattern.rule);
    let dropped = pattern.cells.population() - cells.population();
    let backend = open_fitted(&Start::Pattern(Pattern { cells, ..pattern.clone() }), options, notices)?;
    if dropped.bits() > 0 {
        notices.push(format!("{} cells outside the grid were dropped", grouped(&dropped)));
    }
    Ok(backend)
}

fn open_fitted(start: &Start, options: &mut Options, notices: &mut Vec<String>) -> Result<Backend, EngineError> {
    match options.engine {
        EngineKind::Auto => auto::first_backend(start, options, notices),
        engine => build(engine, start, options),
    }
}

impl Universe {
    /// Starts running a pattern, from the generation that it is at.
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self, EngineError> {
        Self::start(&Start::Pattern(pattern.clone()), options)
    }

    pub(crate) fn start(start: &Start, options: &Options) -> Result<Self, EngineError> {
        let (mut options, mut notices) = (options.clone(), Vec::new());
        let backend = match start {
            Start::Pattern(pattern) => open(pattern, &mut options, &mut notices)?,
            Start::Soup { .. } => open_fitted(start, &mut options, &mut notices)?,
        };
        Ok(Self { backend, rule: start.rule().clone(), options, notices, race: Default::default() })
    }

    /// Advances by exactly this many generations. After an error, [`generation`](Self::generation) tells how far it
    /// got.
    pub fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        self.advance_watched(generations, &Progress::default())
    }

    pub(crate) fn advance_watched(&mut self, generations: u64, progress: &Progress) -> Result<(), EngineError> {
        let mut done = 0;
        while done < generations {
            if progress.is_cancelled() {
                return Err(EngineError::Cancelled);
            }
            done += self.work(generations - done, WATCHED_SLICE)?;
            progress.report(done, generations);
        }
        self.backend.finish()
    }

    /// Advances by at most `generations`, and returns soon after `slice` with how many it did, which may be none.
    /// Unfinished work is kept, so repeated calls always get there.
    pub(crate) fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        if generations > GENERATION_LIMIT.saturating_sub(self.generation()) {
            return Err(EngineError::GenerationLimit);
        }
        match self.options.engine {
            EngineKind::Auto => self.work_on_either(generations, slice),
            _ => self.backend.work(generations, slice),
        }
    }

    /// Counts that are a multiple of this run fastest, and let tiles sleep. So does a steady count below it.
    pub(crate) fn stride(&self) -> u64 {
        self.backend.stride()
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u64 {
        self.backend.generation()
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The engine that is running now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.backend.kind()
    }

    /// The present generation, to inspect or save. It has no name or comments.
    pub fn snapshot(&mut self) -> Result<Pattern, EngineError> {
        let cells = self.cells(Rect::EVERYWHERE)?;
        Ok(Pattern { cells, rule: self.rule.clone(), generation: self.generation(), about: Default::default() })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// For engines that are started from now on.
    pub(crate) fn set_gpu(&mut self, gpu: Arc<Gpu>) {
        self.options.gpu = Some(gpu);
    }

    pub(crate) fn adapter(&self) -> Option<String> {
        self.backend.adapter()
    }

    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.backend.bytes()
    }

    /// About the memory that a snapshot would take, or None if it would share what repeats.
    pub(crate) fn snapshot_bytes(&self) -> Option<u64> {
        self.backend.snapshot_bytes()
    }

    /// The canvas must be on the same device as the universe.
    pub(crate) fn paint(
        &mut self,
        canvas: &mut Canvas,
        camera: &Camera,
        style: &Style,
    ) -> Result<Picture, EngineError> {
        let raster = self.backend.raster(&canvas.region(camera, self.backend.anchor()))?;
        let population = self.backend.summary()?.population.to_f64().unwrap_or(f64::MAX);
        canvas.paint(&raster, &Subject { rule: &self.rule, generation: self.generation(), population }, style)
    }

    pub(crate) fn busiest(&mut self) -> Result<Option<Rect>, EngineError> {
        self.backend.busiest()
    }

    /// Goes to another state in place, keeping what the engine has learnt if the rule is the same.
    pub(crate) fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        self.forget_race();
        let start = match start {
            Start::Pattern(pattern) => {
                &Start::Pattern(Pattern { cells: fitted(&pattern.cells, &pattern.rule), ..pattern.clone() })
            }
            soup => soup,
        };
        if *start.rule() != self.rule || self.backend.restore(start).is_err() {
            self.backend = open_fitted(start, &mut self.options, &mut Vec::new())?;
            self.rule = start.rule().clone();
        }
        Ok(())
    }

    pub(crate) fn summary(&mut self) -> Result<Summary, EngineError> {
        self.backend.summary()
    }

    pub(crate) fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        self.backend.cells(within)
    }

    /// New cells outside the grid are dropped, and states that the rule lacks become state 1.
    pub(crate) fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        self.forget_race();
        self.backend.edit(&match edit {
            Edit::Over(cells) => Edit::Over(fitted(cells, &self.rule)),
            Edit::Xor(cells) => Edit::Xor(fitted(cells, &self.rule)),
            Edit::Clear(_) | Edit::Crop(_) | Edit::Erase(_) => edit.clone(),
        })
    }

    /// Cells outside the new grid are dropped, and states that the rule lacks become state 1.
    pub(crate) fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        self.forget_race();
        let keeps_its_tiles = (rule.states(), rule.topology()) == (self.rule.states(), self.rule.topology());
        if !(keeps_its_tiles && self.backend.set_rule(rule)) {
            let pattern = Pattern { rule: rule.clone(), ..self.snapshot()? };
            self.backend = open(&pattern, &mut self.options, &mut self.notices)?;
        }
        self.rule = rule.clone();
        Ok(())
    }

    /// Keeps to one engine from now on, or with [`EngineKind::Auto`] frees the choice again.
    pub(crate) fn pin(&mut self, engine: EngineKind) -> Result<(), EngineError> {
        self.forget_race();
        if engine != EngineKind::Auto {
            self.move_to(engine)?;
        }
        self.options.engine = engine;
        Ok(())
    }

    fn move_to(&mut self, engine: EngineKind) -> Result<(), EngineError> {
        if engine != self.engine() {
            self.backend = build(engine, &Start::Pattern(self.snapshot()?), &mut self.options)?;
        }
        Ok(())
    }
}
