use mote_stage::{Gpu, GpuError};

#[test]
fn an_adapter_is_chosen_by_part_of_its_name() {
    let name = Gpu::new(None).unwrap().name();
    assert_eq!(Gpu::new(Some(&name[1..].to_uppercase())).unwrap().name(), name);
    let message = Gpu::new(Some("Voodoo 2")).unwrap_err().to_string();
    assert!(message.contains("Voodoo 2") && message.contains(&name), "{message}");
}

#[test]
fn errors_and_loss_are_recorded_without_a_panic() {
    let gpu = Gpu::new(None).unwrap();
    let _ = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("unusable"),
        size: 4,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    });
    assert!(matches!(gpu.wait(), Err(GpuError::Refused(cause)) if cause.contains("unusable")));
    assert_eq!(gpu.wait(), Ok(()));
    gpu.device.destroy();
    assert!(matches!(gpu.wait(), Err(GpuError::Lost(_))));
}
