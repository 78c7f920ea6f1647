//! The state machine that decides which engines run, and which leads. It reads no clock and holds no engine.
//!
//! ```text
//!            Start                 Pause                  Lead
//!    Idle ----------> Running -------------> Paused --------------> the leader
//!     ^                  ^   Resume or Start   | |
//!     |                  +---------------------+ |
//!     +------------------------------------------+
//!                          Drop
//! ```

use super::standings::Standings;
use super::verdict::{Adapter, Contest, Situation, State, Verdict};
use crate::engine::EngineKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Give it the leader's cells and run it, unless they would take it more than this many bytes.
    Start {
        most_bytes: u64,
    },
    Pause,
    Resume,
    Drop,
    Lead,
    /// Open a device, so that the GPU engine can be started later.
    OpenGpu,
}

/// What to do with a rival now, if anything. The standings take note that it is done.
pub fn order(standings: &mut Standings, kind: EngineKind, state: State, situation: Situation) -> Option<Order> {
    let contest = Contest::new(standings, kind, state, situation)?;
    let verdict = contest.verdict();
    let start = Order::Start { most_bytes: contest.most_bytes() };
    let needs_device = kind == EngineKind::Gpu && situation.adapter == Adapter::Unopened;
    let order = match (state, verdict) {
        (State::Idle, Verdict::Promising) if !contest.can_afford_to_start() => None,
        (State::Idle, Verdict::Promising) if needs_device => Some(Order::OpenGpu),
        (State::Idle, Verdict::Promising) => Some(start),
        (State::Idle, _) => None,

        (State::Running, Verdict::Promising) => None,
        (State::Running, _) => Some(Order::Pause),

        (State::Paused, Verdict::Won) => Some(Order::Lead),
        (State::Paused, Verdict::Promising) => Some(Order::Resume),
        (State::Paused, Verdict::OutOfStep) => Some(start),
        (State::Paused, Verdict::Finished) => None,
        // HashLife may yet speed up without bound, so it keeps what it has learnt.
        (State::Paused, Verdict::Losing | Verdict::Hopeless) if kind == EngineKind::HashLife => None,
        (State::Paused, Verdict::Losing | Verdict::Hopeless) => Some(Order::Drop),
    };

    let (cost, conditions) = (contest.cost_of_starting(), contest.conditions());
    if order == Some(start) {
        standings.restart(kind, cost);
    } else if verdict == Verdict::Hopeless {
        standings.of_mut(kind).ruled_out_at.get_or_insert(conditions);
    }
    order
}

/// How many threads a rival may use. It has the cores that the leader leaves, unless it has cost too much already.
pub fn threads_for(standings: &Standings, kind: EngineKind, situation: Situation) -> usize {
    let contest = Contest::new(standings, kind, State::Running, situation);
    if contest.is_some_and(|contest| contest.deserves_spare_cores()) { standings.spare_cores().max(1) } else { 1 }
}
