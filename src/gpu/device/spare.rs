//! More devices on the same adapter, for work that must not disturb the one in use.

use std::sync::Arc;

use lifescope_core::life::EngineError;
use wgpu::{Backend, BufferUsages};

use super::{Gpu, adapter};

/// Opening a device takes a while, so only growth by this much is asked about.
const LARGE_GROWTH: u64 = 256 << 20;

/// The share of the driver's budget, in hundredths, that a universe may fill.
const MOST_FILLED: u8 = 95;

impl Gpu {
    /// Another device, with a queue of its own. GL's devices share their instance's context, and the lock on it, so
    /// there it has an instance of its own too.
    pub fn spare_device(&self) -> Result<Arc<Self>, EngineError> {
        match self.info.backend {
            Backend::Gl => self.in_new_instance(None),
            _ => Self::on_adapter(self.instance.clone(), self.adapter.clone(), self.pretence()),
        }
    }

    fn in_new_instance(&self, memory_threshold: Option<u8>) -> Result<Arc<Self>, EngineError> {
        let mut descriptor = adapter::instance_descriptor(None);
        descriptor.backends = self.info.backend.into();
        descriptor.memory_budget_thresholds.for_resource_creation = memory_threshold;
        let instance = wgpu::Instance::new(descriptor);
        let same = adapter::ranked(&instance).into_iter().find(|adapter| adapter.get_info() == self.info);
        let same = same.ok_or_else(|| EngineError::NoAdapter(format!("{} did not open twice", self.name())))?;
        Self::on_adapter(instance, same, self.pretence())
    }

    /// Whether the driver's budget has room for so many more bytes. Past it, a driver would page to main memory and crawl.
    ///
    /// wgpu can only refuse what passes a threshold, and it loses the device if that is one of its own staging buffers.
    /// So the threshold is set on a spare device, which tries for the memory and gives it back.
    pub(in crate::gpu) fn has_room_for(&self, bytes: u64) -> bool {
        let knows_budget = matches!(self.info.backend, Backend::Vulkan | Backend::Dx12) && !self.is_emulated();
        bytes < LARGE_GROWTH || !knows_budget || self.spare_device_gets(bytes)
    }

    /// A device that does not open says nothing against it.
    fn spare_device_gets(&self, bytes: u64) -> bool {
        let Ok(spare) = self.in_new_instance(Some(MOST_FILLED)) else { return true };
        let parts = (0..bytes).step_by(LARGE_GROWTH as usize).map(|first| LARGE_GROWTH.min(bytes - first));
        let buffers = parts.map(|size| spare.allocate(|| spare.buffer(size, BufferUsages::STORAGE)));
        buffers.collect::<Result<Vec<_>, _>>().is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_tried_for_on_a_device_with_an_instance_of_its_own() {
        let gpu = Gpu::for_tests();
        let spare = gpu.in_new_instance(Some(MOST_FILLED)).unwrap();
        assert!(spare.info == gpu.info && spare.instance != gpu.instance);
        assert!(gpu.spare_device_gets(LARGE_GROWTH + 4096));
    }
}
