//! Opens a GPU, and turns its errors and its loss into values.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
};

/// Features that Mote uses where the adapter has them, and does without elsewhere.
const WANTED_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(wgpu::Features::SUBGROUP)
    .union(wgpu::Features::SHADER_INT64)
    .union(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);

const OTHER_DRIVER: &str = match cfg!(windows) {
    true => "for DirectX 12 put dxcompiler.dll beside mote.exe",
    false => "Mesa's software one (mesa-vulkan-drivers)",
};

/// One fault tends to set off many more, and the first ones name the cause.
const MAX_KEPT_ERRORS: usize = 8;

/// Why the GPU could not be opened, or could not finish its work.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no GPU with Vulkan, Metal or DirectX 12 was found; install your card's driver, or {OTHER_DRIVER}"
    )]
    NoAdapter,
    #[error("no adapter's name contains \"{wanted}\"; the adapters are: {}", available.join(", "))]
    NoSuchAdapter { wanted: String, available: Vec<String> },
    #[error("{} cannot draw to this window", adapters.join(", "))]
    CannotPresent { adapters: Vec<String> },
    #[error("{adapter} could not be opened: {cause}")]
    Open { adapter: String, cause: String },
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("; "))]
    AllFailed(Vec<Self>),
    #[error("the GPU was lost: {0}")]
    Lost(String),
    #[error("the GPU refused some work: {0}")]
    Refused(String),
}

#[derive(Debug, Default)]
struct Faults {
    errors: Vec<String>,
    lost: Option<String>,
}

#[derive(Debug, Clone, Default)]
struct SharedFaults(Arc<Mutex<Faults>>);

impl SharedFaults {
    fn lock(&self) -> MutexGuard<'_, Faults> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record_from(&self, device: &wgpu::Device) {
        let faults = self.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let (message, errors) = (error.to_string(), &mut faults.lock().errors);
            if errors.len() < MAX_KEPT_ERRORS && !errors.contains(&message) {
                errors.push(message);
            }
        }));
        let faults = self.clone();
        device.set_device_lost_callback(move |reason, message| {
            let cause = if message.is_empty() { format!("{reason:?}") } else { message };
            faults.lock().lost.get_or_insert(cause);
        });
    }
}

/// An open device. Clones share it.
#[derive(Debug, Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    faults: SharedFaults,
}

impl Gpu {
    /// The log target of the warning that an adapter failed and which one serves instead, which users should see.
    pub const LOG_TARGET: &str = "mote::adapter";

    /// Opens the fastest adapter that works and whose name contains `adapter`, in any case, for work without a window.
    pub fn new(adapter: Option<&str>) -> Result<Self, GpuError> {
        Self::open(Self::create_instance(), None, adapter)
    }

    /// Another device on the same adapter, with no optional feature and only the default limits.
    pub fn baseline(&self) -> Result<Self, GpuError> {
        let (features, limits) = Default::default();
        Self::with_device(self.instance.clone(), self.adapter.clone(), features, limits)
    }

    /// The instance on which to create a window's surface before [`Gpu::for_surface`].
    pub fn create_instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // wgpu's default falls back on FXC, which takes half a minute over one step's shader and refuses some kernels.
        descriptor.backend_options.dx12.shader_compiler = match cfg!(feature = "static-dxc") {
            true => wgpu::Dx12Compiler::StaticDxc,
            false => wgpu::Dx12Compiler::default_dynamic_dxc(),
        };
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Like [`Gpu::new`], among the adapters that can present to `surface`.
    pub fn for_surface(
        instance: wgpu::Instance,
        surface: &wgpu::Surface<'_>,
        adapter: Option<&str>,
    ) -> Result<Self, GpuError> {
        Self::open(instance, Some(surface), adapter)
    }

    fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        name: Option<&str>,
    ) -> Result<Self, GpuError> {
        Self::first_that_opens(candidates(&instance, surface, name)?, |adapter| {
            let (features, limits) = (adapter.features() & WANTED_FEATURES, adapter.limits());
            Self::with_device(instance.clone(), adapter, features, limits)
        })
    }

    /// Warns of each adapter that is passed over, under [`Gpu::LOG_TARGET`].
    fn first_that_opens(
        adapters: Vec<wgpu::Adapter>,
        mut open: impl FnMut(wgpu::Adapter) -> Result<Self, GpuError>,
    ) -> Result<Self, GpuError> {
        let mut failures = Vec::new();
        for adapter in adapters {
            match open(adapter) {
                Ok(gpu) => {
                    for failure in failures {
                        tracing::warn!(target: Gpu::LOG_TARGET, "{failure}; using {}", gpu.name());
                    }
                    return Ok(gpu);
                }
                Err(failure) => failures.push(failure),
            }
        }
        Err(GpuError::AllFailed(failures))
    }

    fn with_device(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        required_features: wgpu::Features,
        required_limits: wgpu::Limits,
    ) -> Result<Self, GpuError> {
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("mote"),
            required_features,
            required_limits,
            // The default's blocks of 64 MiB and more each take a driver a frame or two to allocate.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| GpuError::Open {
            adapter: describe(&adapter),
            cause: error.to_string(),
        })?;
        let faults = SharedFaults::default();
        faults.record_from(&device);
        Ok(Self { instance, adapter, device, queue, faults })
    }

    /// Opens a browser's GPU. Its errors and its loss are left to the page, which hears of them by WebGPU's own events.
    #[cfg(target_arch = "wasm32")]
    pub async fn in_browser() -> Result<Self, String> {
        let instance = wgpu::Instance::default();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|it| it.to_string())?;
        // The page's own renderer shares the device, and may want any of its features.
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("mote"),
            required_features: adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|it| it.to_string())?;
        Ok(Self { instance, adapter, device, queue, faults: SharedFaults::default() })
    }

    /// The adapter's name and its graphics API.
    pub fn name(&self) -> String {
        describe(&self.adapter)
    }

    /// Whether the adapter is a program running on the CPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The errors that no error scope has caught since the last call, oldest first.
    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock().errors)
    }

    /// Why the device was lost, if it was. A lost device never recovers: open another.
    pub fn lost(&self) -> Option<String> {
        self.faults.lock().lost.clone()
    }

    /// Fails if the device is lost, or has refused work since the errors were last taken.
    pub fn check(&self) -> Result<(), GpuError> {
        if let Some(cause) = self.lost() {
            return Err(GpuError::Lost(cause));
        }
        self.take_errors().into_iter().next().map_or(Ok(()), |first| Err(GpuError::Refused(first)))
    }

    /// Runs the callbacks of finished work, without waiting.
    pub fn poll(&self) {
        self.maintain(wgpu::PollType::Poll);
    }

    /// Waits for all submitted work, then does a [`Gpu::check`].
    pub fn wait(&self) -> Result<(), GpuError> {
        self.maintain(wgpu::PollType::wait_indefinitely());
        self.check()
    }

    /// Like [`Gpu::wait`], for the work up to one submission.
    pub fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
        self.maintain(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None });
        self.check()
    }

    /// Waits for all submitted work and returns the contents of a `MAP_READ` buffer.
    pub fn read(&self, staging: &wgpu::Buffer) -> Result<Vec<u8>, GpuError> {
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.wait()?;
        let refused = |error: &dyn std::error::Error| GpuError::Refused(error.to_string());
        mapped.recv().map_err(|error| refused(&error))?.map_err(|error| refused(&error))?;
        let bytes = staging.get_mapped_range(..).map_err(|error| refused(&error))?.to_vec();
        staging.unmap();
        Ok(bytes)
    }

    /// wgpu panics when a driver reports the device lost during a poll.
    fn maintain(&self, how: wgpu::PollType) {
        if catch_unwind(AssertUnwindSafe(|| self.device.poll(how))).is_err() {
            self.faults.lock().lost.get_or_insert_with(|| "the driver stopped answering".into());
        }
    }
}

/// The usable adapters, fastest first. There is at least one.
fn candidates(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    name: Option<&str>,
) -> Result<Vec<wgpu::Adapter>, GpuError> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    if adapters.is_empty() {
        return Err(GpuError::NoAdapter);
    }
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        rank(info.device_type, info.backend)
    });
    if let Some(wanted) = name {
        let available = adapters.iter().map(describe).collect();
        adapters.retain(|it| describe(it).to_lowercase().contains(&wanted.to_lowercase()));
        if adapters.is_empty() {
            return Err(GpuError::NoSuchAdapter { wanted: wanted.into(), available });
        }
    }
    let names = adapters.iter().map(describe).collect();
    adapters.retain(|it| surface.is_none_or(|to| it.is_surface_supported(to)));
    if adapters.is_empty() {
        Err(GpuError::CannotPresent { adapters: names })
    } else {
        Ok(adapters)
    }
}

/// Lower is better. Windows lists each card twice, and Vulkan is the API that Mote is tested on.
fn rank(kind: wgpu::DeviceType, backend: wgpu::Backend) -> (u8, bool) {
    let speed = match kind {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    };
    (speed, backend != wgpu::Backend::Vulkan)
}

fn describe(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({:?})", info.name, info.backend)
}

#[test]
fn an_adapter_that_cannot_be_opened_is_passed_over() -> Result<(), GpuError> {
    let Gpu { instance, adapter, .. } = Gpu::new(None)?;
    let with_failures = |mut failures: u32| {
        Gpu::first_that_opens(vec![adapter.clone(); 2], |adapter| {
            let max_bind_groups = if failures > 0 { u32::MAX } else { 4 };
            failures = failures.saturating_sub(1);
            let limits = wgpu::Limits { max_bind_groups, ..Default::default() };
            Gpu::with_device(instance.clone(), adapter, Default::default(), limits)
        })
    };
    with_failures(1)?.wait()?;
    let message = with_failures(2).err().map(|error| error.to_string()).unwrap_or_default();
    assert_eq!(message.matches(&describe(&adapter)).count(), 2, "{message}");
    Ok(())
}

#[test]
fn the_fastest_card_comes_first_and_on_vulkan() {
    use wgpu::{Backend::*, DeviceType::*};
    let mut found =
        [(Cpu, Vulkan), (IntegratedGpu, Vulkan), (DiscreteGpu, Dx12), (DiscreteGpu, Vulkan)];
    found.sort_by_key(|&(kind, backend)| rank(kind, backend));
    assert_eq!(
        found,
        [(DiscreteGpu, Vulkan), (DiscreteGpu, Dx12), (IntegratedGpu, Vulkan), (Cpu, Vulkan)]
    );
}

#[test]
fn work_is_timed_where_only_passes_can_write_timestamps() -> Result<(), GpuError> {
    use mote_runtime::authoring::Timer;

    let Gpu { instance, adapter, .. } = Gpu::new(None)?;
    let gpu =
        Gpu::with_device(instance, adapter, wgpu::Features::TIMESTAMP_QUERY, Default::default())?;
    let timer = Timer::new(&gpu.device, &gpu.queue).expect("the device has timestamps");
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    Timer::measure(Some(&timer), &mut encoder, "work", |_| {});
    timer.finish_frame(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait()?;
    assert!(matches!(timer.take().as_deref(), Some([("work", _)])));
    Ok(())
}
