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

#[test]
fn playing_on_after_the_device_is_lost_is_an_error_and_no_panic() {
    let gpu = Gpu::new(None).unwrap();
    let campfire = mote_assets::Assets::open("builtin:campfire.ron".as_ref()).unwrap();
    let mut assets = mote_assets::Assets::new(Default::default(), None);
    let bundle = assets.load(&campfire.content, campfire.folder()).bundle;
    let (stage, frame) = (mote_stage::Stage::new(&gpu), mote_stage::Frame::new(&gpu, [8, 8]));
    let mut player = mote_playback::Player::new(&gpu);
    player.load(&bundle).unwrap();
    player.settle().unwrap();

    gpu.device.destroy();
    for _ in 0..3 {
        player.advance(0.1);
        assert!(matches!(player.settle(), Err(GpuError::Lost(_))));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let view =
            stage.begin(&gpu, &mut encoder, &frame, &Default::default(), &Default::default());
        player.draw(&mut encoder, &view);
        gpu.queue.submit([encoder.finish()]);
    }
}
