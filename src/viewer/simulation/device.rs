//! What the simulation does when its graphics device is lost, and when a new one comes.

use std::sync::Arc;

use lifescope_core::life::EngineError;
use lifescope_core::session::Session;
use lifescope_core::text::grouped;

use super::protocol::Event;
use super::worker::Worker;
use crate::gpu::Gpu;
use crate::viewer::notices::Severity;

impl Worker {
    pub fn has_lost_device(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| gpu.is_lost())
    }

    pub fn lose_device(&mut self) {
        self.release_device();
        self.reporter.outbox.send(Event::DeviceLost);
    }

    /// Direct3D 12 opens no new device while anything holds the old one.
    pub fn release_device(&mut self) {
        self.abandon_device();
        self.autosave(true);
        self.gpu = None;
        self.reporter.set_gpu(None);
        self.session.iter_mut().for_each(Session::release_gpu);
    }

    /// Stops trusting whatever has come from the device.
    pub fn abandon_device(&mut self) {
        self.checkpoint = None;
        if let Some(job) = self.reading.take() {
            self.finish(job, Some(EngineError::DeviceLost("try again".into()).into()));
        }
        self.session.iter_mut().for_each(Session::break_down);
    }

    pub fn recover(&mut self, gpu: Arc<Gpu>) {
        self.abandon_device();
        self.reporter.set_gpu(Some(&gpu));
        self.gpu = Some(gpu.clone());
        let Some(session) = &mut self.session else { return };
        let restored = session.replace_gpu(gpu);
        if restored.is_ok() {
            let [checkpoint, place] = [session.generation(), session.place()].map(|generation| grouped(&generation));
            let text = format!(
                "The graphics device was lost and has been restarted. Generation {place} is restored, with every \
                 edit, from the checkpoint at generation {checkpoint}."
            );
            self.reporter.notice(Severity::Warning, text);
        }
        self.attempt(|_| Ok(restored?));
    }
}
