//! Opens the best adapter that works.

use std::sync::Arc;

use lifescope_core::life::EngineError;

use super::device::{AdapterChoice, Class, Gpu, Pretence, adapter};
use super::engine::build_a_kernel;

impl Gpu {
    pub fn headless(choice: &AdapterChoice) -> Result<Arc<Self>, EngineError> {
        Self::open(Self::instance(choice, None)?, choice, None)
    }

    /// [`take_warnings`](Self::take_warnings) tells of any adapter that was passed over.
    pub fn open(
        instance: wgpu::Instance,
        choice: &AdapterChoice,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Arc<Self>, EngineError> {
        let adapters = adapter::candidates(&instance, choice, surface)?;
        // Mesa's software drivers are known to work, and slow to compile.
        first_that_works(&instance, adapters, choice.pretence, |gpu| {
            if gpu.class() == Class::Mesa { Ok(()) } else { build_a_kernel(gpu) }
        })
    }
}

fn first_that_works(
    instance: &wgpu::Instance,
    adapters: Vec<wgpu::Adapter>,
    pretence: Option<Pretence>,
    mut test: impl FnMut(&Gpu) -> Result<(), EngineError>,
) -> Result<Arc<Gpu>, EngineError> {
    let mut faults = Vec::new();
    for adapter in adapters {
        match Gpu::on_adapter(instance.clone(), adapter, pretence).and_then(|gpu| test(&gpu).map(|()| gpu)) {
            Ok(gpu) => {
                let name = adapter::describe(&gpu.info);
                faults.iter().for_each(|fault| gpu.warn(format!("using {name}, because {fault}")));
                return Ok(gpu);
            }
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    Err(EngineError::NoAdapter(format!("{}; {}", faults.join("; "), adapter::INSTALL_HINT)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_that_cannot_build_a_kernel_is_passed_over_and_named() {
        let Gpu { instance, adapter, info, .. } = &*Gpu::for_tests();
        let refuse = |gpu: &Gpu| gpu.compile(|| drop(gpu.compute_pipeline("absent", String::new(), &[])));
        let mut tried = 0;
        let second = first_that_works(instance, vec![adapter.clone(); 3], None, |gpu| {
            tried += 1;
            if tried == 1 { refuse(gpu) } else { build_a_kernel(gpu) }
        });
        let (warnings, refusal) =
            (second.unwrap().take_warnings(), format!("{} cannot build", adapter::describe(info)));
        assert!(tried == 2 && warnings.len() == 1 && warnings[0].contains(&refusal), "{warnings:?}");
        let error = first_that_works(instance, vec![adapter.clone()], None, refuse).err().unwrap();
        assert!(error.to_string().contains(&refusal), "{error}");
    }
}
