//! Finds the graphics adapters and chooses one.

use lifescope_core::life::EngineError;
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

use super::Pretence;

/// Which adapter the user asked for. With neither field, the fastest kind wins.
#[derive(Clone, Debug, Default)]
pub struct AdapterChoice {
    /// Part of the adapter's name, or its number in `lifescope doctor`.
    pub adapter: Option<String>,
    pub backend: Option<String>,
    /// The card that it is to pose as, in a benchmark or a test.
    pub pretence: Option<Pretence>,
}

pub const INSTALL_HINT: &str = if cfg!(target_os = "linux") {
    "install a Vulkan or OpenGL driver (on Debian or Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)"
} else {
    "install or update the graphics driver"
};

type Display = Box<dyn wgpu::wgt::WgpuHasDisplayHandle>;

pub(super) fn instance_descriptor(display: Option<Display>) -> InstanceDescriptor {
    let mut descriptor = InstanceDescriptor { display, ..InstanceDescriptor::new_without_display_handle_from_env() };
    // Checking indirect dispatches costs one more dispatch a pass, and the scheduler already bounds them.
    descriptor.flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor
}

pub fn instance(choice: &AdapterChoice, display: Option<Display>) -> Result<Instance, EngineError> {
    let mut descriptor = instance_descriptor(display);
    if let Some(name) = &choice.backend {
        descriptor.backends = Backends::from_comma_list(name);
        if descriptor.backends.is_empty() {
            return Err(EngineError::NoAdapter(format!("{name:?} is no backend; choose vulkan, metal, dx12 or gl")));
        }
    }
    Ok(Instance::new(descriptor))
}

/// The adapters that can run compute shaders, best first. Of one card's backends, Vulkan comes before Direct3D 12,
/// whose compiler may be the slow FXC.
pub fn ranked(instance: &Instance) -> Vec<Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    let needs = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needs));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        rank(info.device_type, info.backend)
    });
    adapters
}

fn rank(kind: DeviceType, backend: wgpu::Backend) -> impl Ord {
    let order = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Other, DeviceType::VirtualGpu];
    (
        order.iter().position(|&other| other == kind).unwrap_or(order.len()),
        backend == wgpu::Backend::Gl,
        backend == wgpu::Backend::Dx12,
    )
}

/// Those that the user allows and that can draw to `surface`, best first. There is at least one.
pub fn candidates(
    instance: &Instance,
    choice: &AdapterChoice,
    surface: Option<&wgpu::Surface>,
) -> Result<Vec<Adapter>, EngineError> {
    let adapters = ranked(instance);
    let is_wanted = |index: usize, adapter: &Adapter| match choice.adapter.as_deref() {
        None => true,
        Some(wanted) if wanted.len() == 1 && wanted.parse::<usize>().is_ok() => wanted == index.to_string(),
        Some(wanted) => adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()),
    };
    let usable = adapters.iter().enumerate().filter(|&(index, adapter)| {
        is_wanted(index, adapter) && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
    });
    let usable: Vec<_> = usable.map(|(_, adapter)| adapter.clone()).collect();
    if !usable.is_empty() {
        return Ok(usable);
    }
    let names: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    Err(EngineError::NoAdapter(match &choice.adapter {
        _ if adapters.is_empty() => format!("no graphics adapter was found; {INSTALL_HINT}"),
        Some(wanted) => format!("no usable adapter matches {wanted:?}; there are: {}", names.join(", ")),
        None => format!("no graphics adapter can draw to this display; {INSTALL_HINT}"),
    }))
}

pub fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} on {}", info.name, info.backend)
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Vulkan};

    use super::*;

    #[test]
    fn a_discrete_card_is_preferred_and_software_comes_last() {
        assert!(rank(DeviceType::DiscreteGpu, Vulkan) < rank(DeviceType::IntegratedGpu, Vulkan));
        assert!(rank(DeviceType::Other, Gl) < rank(DeviceType::Cpu, Vulkan));
        assert!(rank(DeviceType::Cpu, Vulkan) < rank(DeviceType::Cpu, Gl));
    }

    #[test]
    fn an_unknown_adapter_is_refused_with_the_list() {
        let choice = AdapterChoice { adapter: Some("Voodoo".into()), ..AdapterChoice::default() };
        let instance = instance(&choice, None).unwrap();
        let message = candidates(&instance, &choice, None).unwrap_err().to_string();
        assert!(message.contains("Voodoo") && message.contains(&ranked(&instance)[0].get_info().name), "{message}");
    }
}
