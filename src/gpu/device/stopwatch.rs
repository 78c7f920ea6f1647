//! Times a run's passes by the device's own clock, which leaves out the host and the gaps between submissions.

use std::time::Duration;

use lifescope_core::life::EngineError;
use wgpu::{BufferUsages, QUERY_SET_MAX_QUERIES, QUERY_SIZE};

use super::{Gpu, Readback};

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    /// The timestamps that have been wanted, which may be more than there is room for.
    wanted: u32,
}

impl Stopwatch {
    /// Where the next pass is to note its start and its end.
    pub fn next_lap(&mut self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        self.wanted = self.wanted.saturating_add(2);
        (self.wanted <= QUERY_SET_MAX_QUERIES).then(|| wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(self.wanted - 2),
            end_of_pass_write_index: Some(self.wanted - 1),
        })
    }
}

impl Gpu {
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Also returns how long the passes of `run` kept the device busy, unless it has no clock or they were too many.
    pub fn timed<T>(&self, run: impl FnOnce() -> T) -> Result<(T, Option<Duration>), EngineError> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: QUERY_SET_MAX_QUERIES };
        let queries = self.has_timestamps().then(|| self.allocate(|| self.device.create_query_set(&descriptor)));
        *self.stopwatch.lock() = queries.and_then(Result::ok).map(|queries| Stopwatch { queries, wanted: 0 });
        let outcome = run();
        let stopwatch =
            self.stopwatch.lock().take().filter(|watch| (1..=QUERY_SET_MAX_QUERIES).contains(&watch.wanted));
        Ok((outcome, stopwatch.map(|stopwatch| self.read_stopwatch(&stopwatch)).transpose()?))
    }

    fn read_stopwatch(&self, Stopwatch { queries, wanted }: &Stopwatch) -> Result<Duration, EngineError> {
        let size = u64::from(wanted * QUERY_SIZE);
        let resolved = self.allocate(|| self.buffer(size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC))?;
        self.wait(&self.flush())?;
        let readback = Readback::start(self, size, |encoder, buffer| {
            encoder.resolve_query_set(queries, 0..*wanted, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        })?;
        let laps: Vec<[u64; 2]> = readback.finish(self, bytemuck::pod_collect_to_vec)?;
        let ticks: f64 = laps.iter().map(|&[start, end]| end.saturating_sub(start) as f64).sum();
        Ok(Duration::from_nanos((ticks * f64::from(self.queue.get_timestamp_period())) as u64))
    }
}
