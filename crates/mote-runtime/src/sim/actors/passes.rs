//! Records the passes that pose actors, for a step or for a view.

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::jobs::ActorJobs;
use crate::{
    compile::SharedPipelines,
    draw::DATA_TEXTURE_WIDTH,
    gpu::{ComputeStage, GrowableBuffer, Pass, PassRecorder, Uploader, max_binding_bytes},
    gpu_util,
    records::DispatchRange,
    timer::Timer,
};

/// The rows of a vertex for the stage, and for a look, which has a velocity too.
const STAGE_ROWS: u32 = 3;
const DRAWN_ROWS: u32 = 4;
const TEXTURE_ROW_BYTES: u64 = DATA_TEXTURE_WIDTH as u64 * 16;

/// What the passes need of the simulation.
pub(in crate::sim) struct PassInputs<'a> {
    pub pipelines: &'a SharedPipelines,
    pub heap: &'a wgpu::Buffer,
    pub uploader: &'a mut Uploader,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a Timer>,
}

pub(in crate::sim) struct ActorPasses {
    step_recorder: PassRecorder,
    view_recorder: PassRecorder,
    stage_vertices: GrowableBuffer,
    drawn_vertices: GrowableBuffer,
    /// A copy of `drawn_vertices`, since drawing has no storage binding to spare.
    drawn_texture: Option<wgpu::TextureView>,
}

impl ActorPasses {
    pub fn new(device: &wgpu::Device) -> Self {
        let stage_usage = BufferUsages::STORAGE | BufferUsages::VERTEX;
        Self {
            step_recorder: PassRecorder::new(device, "actors' step upload"),
            view_recorder: PassRecorder::new(device, "actors' view upload"),
            stage_vertices: GrowableBuffer::new(device, "actors on the stage", stage_usage),
            drawn_vertices: GrowableBuffer::new(device, "drawn actors", BufferUsages::STORAGE),
            drawn_texture: None,
        }
    }

    /// The most vertices that one view can pose. Shaders number them in floats.
    pub fn max_vertices(device: &wgpu::Device) -> u32 {
        let rows = (max_binding_bytes(device) / TEXTURE_ROW_BYTES) as u32;
        let rows = rows.min(device.limits().max_texture_dimension_2d);
        (rows * (DATA_TEXTURE_WIDTH / DRAWN_ROWS)).min(1 << 23)
    }

    pub fn step(&mut self, jobs: &ActorJobs, inputs: PassInputs<'_>) {
        let PassInputs { pipelines, heap, uploader, encoder, timer } = inputs;
        let ([poses, refits, areas], data) = (jobs.ranges(), jobs.data());
        let uploaded = self.step_recorder.reserve(&uploader.device, &data, 5);
        let buffers = [&uploaded, heap];
        let mut passes: Vec<Pass<'_>> =
            vec![pipelines.pose_actors().dispatch(jobs.poses.threads(), poses, &buffers).into()];
        if areas.table_length > 0 {
            let threads = u64::from(areas.table_length * ComputeStage::GROUP_THREADS);
            let blocks = DispatchRange { first: jobs.max_area_blocks, ..areas };
            passes.push(
                pipelines
                    .sum_triangle_areas()
                    .dispatch(jobs.areas.threads(), areas, &buffers)
                    .into(),
            );
            passes.push(pipelines.sum_block_areas().dispatch(threads, blocks, &buffers).into());
        }
        if refits.table_length > 0 {
            for stage in [pipelines.fit_chunks(), pipelines.fit_across_chunks()] {
                passes.push(stage.dispatch(jobs.refits.threads(), refits, &buffers).into());
            }
        }
        self.step_recorder.record((uploader, encoder), ("pose actors", timer), &data, &passes);
    }

    /// Gives a vertex buffer of `vertices`.
    pub fn pose_for_stage(
        &mut self,
        jobs: &ActorJobs,
        vertices: u32,
        inputs: PassInputs<'_>,
    ) -> wgpu::Buffer {
        self.stage_vertices.fit(&inputs.uploader.device, u64::from(vertices * STAGE_ROWS) * 16);
        let output = self.stage_vertices.buffer.clone();
        self.pose_into(&output, STAGE_ROWS, jobs, inputs);
        output
    }

    /// Gives `posed_vertices` of `shaders/draw/records.wgsl`.
    pub fn pose_for_looks(
        &mut self,
        jobs: &ActorJobs,
        vertices: u32,
        inputs: PassInputs<'_>,
    ) -> wgpu::TextureView {
        let (device, rows) =
            (inputs.uploader.device.clone(), (vertices * DRAWN_ROWS).div_ceil(DATA_TEXTURE_WIDTH));
        self.drawn_vertices.fit(&device, u64::from(rows) * TEXTURE_ROW_BYTES);
        let output = self.drawn_vertices.buffer.clone();
        let PassInputs { encoder, .. } = inputs;
        self.pose_into(&output, DRAWN_ROWS, jobs, PassInputs { encoder: &mut *encoder, ..inputs });

        self.drawn_texture.take_if(|it| !(rows..=rows * 4).contains(&it.texture().height()));
        let view = self.drawn_texture.get_or_insert_with(|| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            gpu_util::texture(
                &device,
                "drawn actors",
                [DATA_TEXTURE_WIDTH, rows],
                TextureFormat::Rgba32Uint,
                usage,
            )
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(TEXTURE_ROW_BYTES as u32),
            ..Default::default()
        };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &output, layout },
            view.texture().as_image_copy(),
            wgpu::Extent3d { height: rows, ..view.texture().size() },
        );
        view.clone()
    }

    fn pose_into(
        &mut self,
        output: &wgpu::Buffer,
        rows: u32,
        jobs: &ActorJobs,
        inputs: PassInputs<'_>,
    ) {
        let PassInputs { pipelines, heap, uploader, encoder, timer } = inputs;
        let (data, range) = (jobs.data(), DispatchRange { first: rows, ..jobs.ranges()[0] });
        let uploaded = self.view_recorder.reserve(&uploader.device, &data, 1);
        let pass = pipelines.pose_drawn_actors().dispatch(
            jobs.poses.threads(),
            range,
            &[&uploaded, heap, output],
        );
        self.view_recorder.record(
            (uploader, encoder),
            ("pose actors", timer),
            &data,
            &[pass.into()],
        );
    }
}
