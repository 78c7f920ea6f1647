//! The open device: its faults, and the resources and pipelines that are made on it.

pub mod adapter;
mod cache;
mod dialect;
mod pretence;
mod queue;
mod readback;
mod receipts;
mod shape;
mod spare;
mod stopwatch;
mod tuning;

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::life::{EngineError, Logic};
use lifescope_core::tiles::Edges;
use parking_lot::{Mutex, MutexGuard};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

pub use self::adapter::AdapterChoice;
use self::cache::Cache;
pub(super) use self::cache::Compilation;
pub use self::dialect::Dialect;
use self::pretence::PretendCard;
pub use self::pretence::{Pretence, Tally};
pub(super) use self::queue::{Steps, Submission};
pub(super) use self::readback::Readback;
use self::receipts::Receipts;
#[cfg(test)]
pub(super) use self::receipts::SHADER as RECEIPT_SHADER;
pub use self::shape::{Class, Shape, Tuning};
use self::stopwatch::Stopwatch;
use self::tuning::Tuner;

pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    tuner: Tuner,
    /// The time between frames of the window that shares this device, if one does.
    frame_period: Mutex<Option<Duration>>,
    /// Why better adapters were passed over, until the user has been told.
    warnings: Mutex<Vec<String>>,
    receipts: Option<Receipts>,
    pub(super) kernels: Cache<(Arc<Logic>, Edges, Shape), Compilation<StepPipeline>>,
    /// The kernels of wide rules, by their source.
    pub(super) wide_kernels: Cache<String, Compilation<[wgpu::ComputePipeline; 5]>>,
    pub(super) render_pipelines: Cache<(&'static str, [u32; 4]), wgpu::RenderPipeline>,
    pub(super) pipelines: Cache<(&'static str, u32), wgpu::ComputePipeline>,
    faults: Arc<Mutex<Faults>>,
    submitting: Mutex<()>,
    /// Held while passes must wait.
    step_gate: Mutex<()>,
    stopwatch: Mutex<Option<Stopwatch>>,
    pretend_card: Option<PretendCard>,
}

#[derive(Default)]
struct Faults {
    lost: Option<String>,
    /// The first error that no scope caught. Later ones mostly follow from it.
    uncaught: Option<String>,
}

/// A step kernel, with its branches if the rule is a decision tree.
pub(super) type StepPipeline = (wgpu::ComputePipeline, Option<wgpu::BindGroup>);

impl Gpu {
    pub fn instance(
        choice: &AdapterChoice,
        display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
    ) -> Result<wgpu::Instance, EngineError> {
        adapter::instance(choice, display)
    }

    pub(super) fn on_adapter(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        pretence: Option<Pretence>,
    ) -> Result<Arc<Self>, EngineError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| EngineError::NoAdapter(format!("{} did not open: {error}", adapter.get_info().name)))?;
        let faults = Arc::<Mutex<Faults>>::default();
        let (on_loss, on_error) = (faults.clone(), faults.clone());
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lock().lost = Some(if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.lock().uncaught.get_or_insert(error.to_string());
        }));
        let mut gpu = Self {
            frame_period: Mutex::default(),
            warnings: Mutex::default(),
            receipts: None,
            info: adapter.get_info(),
            instance,
            adapter,
            device,
            queue,
            tuner: Tuner::default(),
            kernels: Cache::default(),
            wide_kernels: Cache::default(),
            render_pipelines: Cache::default(),
            pipelines: Cache::default(),
            faults,
            submitting: Mutex::new(()),
            step_gate: Mutex::new(()),
            stopwatch: Mutex::default(),
            pretend_card: pretence.map(PretendCard::new),
        };
        gpu.recall_tuning();
        if gpu.needs_workaround(wgpu::Backend::Metal) {
            gpu.receipts = Some(gpu.compile(|| Receipts::new(&gpu))?);
        }
        Ok(Arc::new(gpu))
    }

    /// One device for all tests, so that each kernel is compiled once.
    #[cfg(test)]
    pub fn for_tests() -> Arc<Self> {
        /// Makes the test's thread wait for the kernels that it has asked for, as the process may end with it.
        struct Guard;
        impl Drop for Guard {
            fn drop(&mut self) {
                lifescope_core::threads::join_background();
            }
        }
        thread_local!(static GUARD: Guard = const { Guard });
        GUARD.with(|_| {});
        static SHARED: std::sync::OnceLock<Arc<Gpu>> = std::sync::OnceLock::new();
        SHARED.get_or_init(|| Self::headless(&AdapterChoice::default()).unwrap()).clone()
    }

    /// As [`for_tests`](Self::for_tests), but posing as a card that really runs its kernels.
    #[cfg(test)]
    pub fn card_for_tests() -> Arc<Self> {
        static SHARED: std::sync::OnceLock<Arc<Gpu>> = std::sync::OnceLock::new();
        let Self { instance, adapter, .. } = &*Self::for_tests();
        let pretence =
            Pretence { latency: Duration::from_millis(1), generation_time: Duration::ZERO, is_hollow: false };
        SHARED.get_or_init(|| Self::on_adapter(instance.clone(), adapter.clone(), Some(pretence)).unwrap()).clone()
    }

    pub fn name(&self) -> String {
        self.info.name.clone()
    }

    /// The kind of adapter that it is treated as.
    fn kind(&self) -> wgpu::DeviceType {
        if self.pretend_card.is_some() { wgpu::DeviceType::DiscreteGpu } else { self.info.device_type }
    }

    pub fn is_discrete(&self) -> bool {
        self.kind() == wgpu::DeviceType::DiscreteGpu
    }

    pub fn is_software(&self) -> bool {
        self.kind() == wgpu::DeviceType::Cpu
    }

    /// Whether it has a software driver's limits, whatever it poses as.
    pub(super) fn is_emulated(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    fn pretence(&self) -> Option<Pretence> {
        self.pretend_card.as_ref().map(|card| card.pretence)
    }

    pub fn is_hollow(&self) -> bool {
        self.pretence().is_some_and(|pretence| pretence.is_hollow)
    }

    /// All zeros, unless it is a pretend card.
    pub fn tally(&self) -> Tally {
        self.pretend_card.as_ref().map(PretendCard::tally).unwrap_or_default()
    }

    /// Tests run every workaround on every backend.
    fn needs_workaround(&self, backend: wgpu::Backend) -> bool {
        self.info.backend == backend || cfg!(test)
    }

    pub fn frame_period(&self) -> Option<Duration> {
        *self.frame_period.lock()
    }

    pub fn set_frame_period(&self, period: Duration) {
        *self.frame_period.lock() = Some(period);
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().push(warning);
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }

    /// The side of a soup that this adapter runs smoothly.
    pub fn smooth_soup_side(&self) -> u32 {
        match self.kind() {
            wgpu::DeviceType::DiscreteGpu => 16_384,
            wgpu::DeviceType::Cpu => 2_048,
            _ => 4_096,
        }
    }

    pub fn dialect(&self) -> Dialect {
        Dialect {
            slot_bits: self.device.limits().max_texture_dimension_2d.min(1 << 15).ilog2(),
            // The software drivers run eight invocations at a time, and share out whole workgroups between cores.
            workgroup_size: if self.is_software() { 8 } else { Dialect::CARD.workgroup_size },
        }
    }

    /// wgpu cannot ask how much memory an adapter has. On a smaller card the driver's own budget comes first.
    pub fn default_memory(&self) -> u64 {
        if self.is_discrete() { 4 << 30 } else { 2 << 30 }
    }

    pub fn is_lost(&self) -> bool {
        self.faults.lock().lost.is_some()
    }

    /// A lost device stays lost; any other fault is reported once.
    pub fn health(&self) -> Result<(), EngineError> {
        let mut faults = self.faults.lock();
        match (faults.lost.clone(), faults.uncaught.take()) {
            (Some(reason), _) => Err(EngineError::DeviceLost(reason)),
            (None, Some(error)) => Err(self.explain(faults, error)),
            (None, None) => Ok(()),
        }
    }

    /// Treats the device as lost.
    fn give_up(&self, reason: &str) -> EngineError {
        EngineError::DeviceLost(self.faults.lock().lost.get_or_insert(reason.into()).clone())
    }

    /// A device that has just been lost refuses requests before it reports the loss.
    fn explain(&self, faults: MutexGuard<Faults>, error: String) -> EngineError {
        drop(faults);
        self.poll(None, None);
        self.faults.lock().lost.clone().map_or(EngineError::Driver(error), EngineError::DeviceLost)
    }

    /// Makes the next dispatch wait for all earlier uses of these storage textures. On Direct3D 12 wgpu puts no barrier
    /// between a write-only and a read-only use, but does on the way to and from another state.
    pub(super) fn barrier<'a>(&self, pass: &mut wgpu::ComputePass, images: impl Iterator<Item = &'a Image>) {
        if self.needs_workaround(wgpu::Backend::Dx12) {
            let state = wgpu::TextureUses::RESOURCE;
            let transitions =
                images.map(|image| wgpu::TextureTransition { texture: &image.view, selector: None, state });
            pass.transition_resources(std::iter::empty(), transitions);
        }
    }

    pub(super) fn out_of_memory(&self) -> EngineError {
        EngineError::TooLarge(format!("{} has run out of memory", self.name()))
    }

    /// Makes resources, and fails instead of returning ones that the driver refused.
    pub(super) fn allocate<T>(&self, make: impl FnOnce() -> T) -> Result<T, EngineError> {
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let validation = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let made = make();
        let (invalid, exhausted) = (pollster::block_on(validation.pop()), pollster::block_on(memory.pop()));
        match (exhausted, invalid) {
            (Some(_), _) => Err(self.out_of_memory()),
            (None, Some(error)) => Err(self.explain(self.faults.lock(), error.to_string())),
            (None, None) => self.health().map(|()| made),
        }
    }

    /// Makes pipelines, and fails instead of returning ones that the driver refused.
    pub(super) fn compile<T>(&self, make: impl FnOnce() -> T) -> Result<T, EngineError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, OutOfMemory, Validation].map(|filter| self.device.push_error_scope(filter));
        let made = make();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let Some(error) = errors.first().map(wgpu::Error::to_string) else { return Ok(made) };
        self.poll(None, None);
        let cause = error.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
        let refusal = format!("{} cannot build a kernel ({cause})", adapter::describe(&self.info));
        Err(self.faults.lock().lost.clone().map_or(EngineError::Unsupported(refusal), EngineError::DeviceLost))
    }

    pub(super) fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(super) fn buffer_of<T: bytemuck::Pod>(&self, contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(contents) as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    pub(super) fn texture(&self, [width, height]: [u32; 2], format: TextureFormat, usage: TextureUsages) -> Image {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Image { view: texture.create_view(&Default::default()), texture }
    }

    pub fn render_target(&self, size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
        self.texture(size, format, TextureUsages::RENDER_ATTACHMENT).texture
    }

    /// Replaces a rectangle of texels with rows that follow each other without gaps.
    pub(super) fn write_texels<T: bytemuck::Pod>(&self, image: &Image, corner: [u32; 2], size: [u32; 2], data: &[T]) {
        let bytes_per_row = Some((size_of_val(data) / size[1] as usize) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(image.at(corner), bytemuck::cast_slice(data), layout, extent(size));
    }

    pub(super) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub(super) fn module(&self, source: String) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: only the guard against endless loops is off, as it stops drivers from unrolling. Every loop in
        // `shaders/` counts up to a bound.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    pub(super) fn compute_pipeline(
        &self,
        entry_point: &str,
        source: String,
        layouts: &[wgpu::BindGroupLayout],
    ) -> wgpu::ComputePipeline {
        let layout = (!layouts.is_empty()).then(|| {
            let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
            self.device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: layout.as_ref(),
            module: &self.module(source),
            entry_point: Some(entry_point),
            // Our kernels write workgroup memory before they read it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// The pipeline of one of the passes that do not depend on the rule.
    pub(super) fn tile_pipeline(
        &self,
        entry_point: &'static str,
        shader: &str,
        planes: u32,
        layout: Option<&wgpu::BindGroupLayout>,
    ) -> wgpu::ComputePipeline {
        self.pipelines.get_or_make(&(entry_point, planes), || {
            self.compute_pipeline(entry_point, self.dialect().prelude(planes) + shader, layout.cloned().as_slice())
        })
    }
}

/// A texture and its only view.
#[derive(Clone)]
pub(super) struct Image {
    pub texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Image {
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn binding(&self) -> BindingResource<'_> {
        BindingResource::TextureView(&self.view)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    pub fn at(&self, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.texture.as_image_copy() }
    }
}

pub(super) fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
