//! Carries out the selector's orders: starts, pauses, drops and promotes the leader's rivals.

use std::mem;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::rival_thread::{Assignment, RivalThread};
use super::selector::{self, Order};
use super::verdict::{Adapter, CATCH_UP_SECONDS, Situation, State};
use super::{Race, SNAPSHOT_BYTES_A_SECOND};
use crate::engine::{Engine, EngineKind, GpuDevice};
use crate::life::Start;
use crate::threads;
use crate::universe::engines;

pub struct Rival {
    pub kind: EngineKind,
    /// Its part of the memory budget.
    pub bytes: u64,
    /// None while its thread has it.
    engine: Option<Box<dyn Engine>>,
    thread: Option<RivalThread>,
    /// It holds this universe's cells, at some generation.
    is_current: bool,
}

pub enum AdapterSearch {
    NotBegun,
    UnderWay(JoinHandle<Option<Arc<dyn GpuDevice>>>),
    Done,
}

impl Rival {
    pub fn new(kind: EngineKind) -> Self {
        Self { kind, bytes: 0, engine: None, thread: None, is_current: false }
    }

    fn state(&self) -> State {
        match (self.is_current, &self.thread) {
            (false, _) => State::Idle,
            (true, None) => State::Paused,
            (true, Some(_)) => State::Running,
        }
    }

    /// Makes it idle. Only HashLife's store is worth keeping for other cells.
    pub fn retire(&mut self) {
        self.thread.iter().for_each(RivalThread::stop);
        self.is_current = false;
        if self.kind != EngineKind::HashLife {
            self.engine = None;
        }
        if self.thread.is_none() {
            self.bytes = self.engine.as_ref().map_or(0, |engine| engine.bytes());
        }
    }

    /// Waits for its thread, if it has one.
    pub fn take_engine(&mut self) -> Option<Box<dyn Engine>> {
        self.is_current = false;
        self.thread.take().map_or(self.engine.take(), RivalThread::join)
    }
}

impl Race {
    pub(super) fn busy_rival_threads(&self) -> usize {
        let running = self.rivals.iter().filter(|rival| rival.thread.is_some());
        running.map(|rival| self.standings.of(rival.kind).last.busy_threads()).sum()
    }

    fn adapter(&mut self) -> Adapter {
        if matches!(&self.adapter_search, AdapterSearch::UnderWay(thread) if thread.is_finished()) {
            self.finish_adapter_search();
        }
        match (&self.options.gpu, &self.adapter_search) {
            (Some(gpu), _) if gpu.is_software() => Adapter::Software,
            (Some(_), _) => Adapter::Card,
            (None, AdapterSearch::NotBegun) => Adapter::Unopened,
            (None, _) => Adapter::Missing,
        }
    }

    fn finish_adapter_search(&mut self) {
        if let AdapterSearch::UnderWay(thread) = mem::replace(&mut self.adapter_search, AdapterSearch::Done) {
            self.options.gpu = thread.join().ok().flatten();
        }
    }

    /// Takes in what a rival has done, and carries out the selector's order for it.
    pub(super) fn direct(&mut self, index: usize) {
        let copying = self.leader.snapshot_bytes().map(|bytes| bytes as f64 / SNAPSHOT_BYTES_A_SECOND);
        let transfer_seconds = copying.unwrap_or(self.transfer_seconds);
        let situation = Situation { goal: self.goal, adapter: self.adapter(), transfer_seconds };
        let kind = self.rivals[index].kind;
        let threads = selector::threads_for(&self.standings, kind, situation);
        self.collect_work(index, threads);

        let rival = &mut self.rivals[index];
        let is_winding_down = rival.state() == State::Idle && rival.thread.is_some();
        if kind == self.leader.kind() || is_winding_down {
            return;
        }
        match selector::order(&mut self.standings, kind, rival.state(), situation) {
            None => {}
            Some(Order::Start { most_bytes }) => {
                let began = Instant::now();
                let Ok(pattern) = self.snapshot() else { return };
                self.transfer_seconds = began.elapsed().as_secs_f64();
                self.run_rival(index, threads, Some((Start::Pattern(pattern), most_bytes)));
            }
            Some(Order::Resume) => self.run_rival(index, threads, None),
            Some(Order::Pause) => rival.thread.iter().for_each(RivalThread::stop),
            Some(Order::Drop) => rival.retire(),
            Some(Order::Lead) => self.catch_up(index),
            Some(Order::OpenGpu) => {
                let mut options = self.options.clone();
                let thread = threads::spawn("adapter search", move || options.open_gpu().ok());
                self.adapter_search = thread.map_or(AdapterSearch::Done, AdapterSearch::UnderWay);
            }
        }
    }

    /// Records a rival's timings, and takes its engine back if its thread has ended.
    fn collect_work(&mut self, index: usize, threads: usize) {
        let rival = &mut self.rivals[index];
        let Some(thread) = &rival.thread else { return };
        // Asked in this order, a thread that has ended has no timings left.
        let (has_ended, timings) = (thread.has_ended(), thread.renew(threads));
        if rival.is_current {
            timings.into_iter().for_each(|timing| self.standings.record(rival.kind, timing));
        }
        if has_ended {
            rival.engine = rival.thread.take().and_then(RivalThread::join);
            if rival.engine.is_none() || !rival.is_current {
                rival.retire();
            }
        }
    }

    /// `fresh` are new cells, and the most bytes that they may take.
    fn run_rival(&mut self, index: usize, threads: usize, fresh: Option<(Start, u64)>) {
        let held = self.leader.bytes() + self.rivals.iter().map(|rival| rival.bytes).sum::<u64>();
        let (rival, rule, mut options) = (&mut self.rivals[index], self.rule.clone(), self.options.clone());
        let (kind, engine) = (rival.kind, rival.engine.take());
        // It gets half of what nobody holds, so that the leader can grow too.
        let free = options.budget(kind).saturating_sub(held - rival.bytes);
        let bytes = engine.as_ref().map_or(0, |engine| engine.bytes()).max(free / 2);
        let prepare = move || {
            let mut engine = engine.map_or_else(|| engines::build(kind, &rule, &mut options), Ok)?;
            if let Some((start, most_bytes)) = fresh {
                engine.set_threads(threads);
                engine.set_budget(bytes.min(most_bytes));
                engine.restore(&start)?;
            }
            engine.set_budget(bytes);
            Ok(engine)
        };
        rival.thread = RivalThread::start(prepare, Assignment { goal: self.goal, step: self.step, threads });
        (rival.is_current, rival.bytes) = (rival.thread.is_some(), bytes);
    }

    /// Makes a paused rival the leader, once it has come at least as far.
    fn catch_up(&mut self, index: usize) {
        let (goal, rival) = (self.leader.generation(), &mut self.rivals[index]);
        let Some(mut engine) = rival.engine.take() else { return };
        if engine.generation() < goal {
            let assignment = Assignment { goal, step: self.step, threads: self.standings.cores };
            match assignment.work(&mut *engine, Duration::from_secs_f64(CATCH_UP_SECONDS)) {
                Ok(timing) => self.standings.record(rival.kind, timing),
                Err(_) => return rival.retire(),
            }
        }
        if (goal..=self.goal).contains(&engine.generation()) {
            self.promote(engine, true);
        } else {
            rival.engine = Some(engine);
        }
    }

    /// The old leader becomes a rival, which `is_current` if it holds the same universe.
    pub(super) fn promote(&mut self, engine: Box<dyn Engine>, is_current: bool) {
        let mut old = Some(mem::replace(&mut self.leader, engine));
        for rival in &mut self.rivals {
            if let Some(old) = old.take_if(|old| old.kind() == rival.kind) {
                (rival.bytes, rival.engine, rival.is_current) = (old.bytes(), Some(old), is_current);
            } else if rival.kind == self.leader.kind() {
                (rival.bytes, rival.is_current) = (0, false);
            }
        }
        self.standings.set_leader(self.leader.kind());
    }

    pub(super) fn drop_rivals(&mut self) {
        for rival in &mut self.rivals {
            rival.take_engine();
            rival.bytes = 0;
        }
        self.share_budget();
    }
}

impl Drop for Race {
    /// A thread must not be inside a graphics driver when the process ends. The others end by themselves.
    fn drop(&mut self) {
        for rival in &mut self.rivals {
            rival.retire();
            if rival.kind == EngineKind::Gpu {
                rival.take_engine();
            }
        }
        self.finish_adapter_search();
    }
}
