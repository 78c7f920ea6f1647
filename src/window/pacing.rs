//! Spaces frames by the monitor's refresh rate. Waiting in `present` instead would hold a lock that the engine needs.

use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::message::Message;

/// A software driver's frames take CPU from the simulation, so it gets no more than this either.
const USUAL_MILLIHERTZ: u32 = 60_000;

pub fn frame_period(window: &Window, is_software: bool) -> Duration {
    let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    let rate = rate.filter(|rate| (20_000..=1_000_000).contains(rate) && !is_software);
    Duration::from_secs(1000) / rate.unwrap_or(USUAL_MILLIHERTZ)
}

/// When the frame after one that begins `now` may begin. One that was a little late for its `turn` keeps the beat.
pub fn next_turn(turn: Instant, now: Instant, period: Duration) -> Instant {
    (if now.max(turn) - now.min(turn) < period / 2 { turn } else { now }) + period
}

/// Wakes the event loop from another thread. While a title bar is dragged, Windows runs a loop of its own that passes
/// messages on, but keeps none of winit's appointments.
pub struct Alarm(Sender<Instant>);

impl Alarm {
    pub fn new(proxy: EventLoopProxy<Message>) -> Self {
        let (sender, times) = channel::<Instant>();
        // Without this thread, frames only pause while the title bar is dragged.
        _ = lifescope_core::threads::spawn("alarm", move || {
            while let Ok(mut time) = times.recv() {
                while let Ok(other) = times.recv_timeout(time.saturating_duration_since(Instant::now())) {
                    time = other;
                }
                _ = proxy.send_event(Message::Alarm);
            }
        });
        // Otherwise Windows rounds every thread's waits up to 16 ms.
        // SAFETY: it takes a plain number, and lasts until the process ends.
        #[cfg(windows)]
        unsafe {
            windows_sys::Win32::Media::timeBeginPeriod(1);
        }
        Self(sender)
    }

    /// Replaces any earlier time.
    pub fn set(&self, time: Instant) {
        _ = self.0.send(time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_timers_do_not_lower_the_rate_and_a_rest_is_not_made_up() {
        let (start, period, late) = (Instant::now(), Duration::from_millis(7), Duration::from_millis(2));
        let turn = (0..100).fold(start, |turn, _| next_turn(turn, turn + late, period));
        assert_eq!(turn, start + 100 * period);
        assert_eq!(next_turn(start, turn, period), turn + period);
    }
}
