//! The game's own drawing. Nothing here knows of Mote.

use std::{error::Error, sync::Arc};

use glam::{Mat4, Vec3};
use wgpu::{BufferUsages, TextureUsages, util::DeviceExt};
use winit::window::Window;

pub struct Screen {
    pub window: Arc<Window>,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub depth: wgpu::TextureView,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pipeline: wgpu::RenderPipeline,
}

impl Screen {
    pub fn new(window: Window) -> Result<Self, Box<dyn Error>> {
        let (window, instance) = (Arc::new(window), wgpu::Instance::default());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        // Optional: it lets materials be drawn in tiles.
        let required_features = adapter.features() & wgpu::Features::SUBGROUP;
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot present")?;
        config.format = config.format.add_srgb_suffix();
        surface.configure(&device, &config);

        let module = &device.create_shader_module(wgpu::include_wgsl!("level.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x3];
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: 12,
            step_mode: Default::default(),
            attributes,
        })];
        let targets = &[Some(config.format.into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("level"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: wgpu::TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self {
            depth: depth_buffer(&device, &config),
            window,
            device,
            queue,
            surface,
            config,
            pipeline,
        })
    }

    /// The window's next picture, if it has one to give.
    pub fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        let size = self.window.inner_size();
        if (size.width, size.height) == (self.config.width, self.config.height)
            && let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture()
        {
            return Some(frame);
        }
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
        self.depth = depth_buffer(&self.device, &self.config);
        None
    }

    /// Clears the picture and the depth, and draws the triangles.
    pub fn draw_level(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        triangles: &[[Vec3; 3]],
        world_to_clip: Mat4,
    ) {
        let upload = |contents, usage| {
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let camera = upload(bytemuck::bytes_of(&world_to_clip), BufferUsages::UNIFORM);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }];
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            ..Default::default()
        };
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(
            0,
            upload(bytemuck::cast_slice(triangles), BufferUsages::VERTEX).slice(..),
        );
        pass.draw(0..triangles.len() as u32 * 3, 0..1);
    }
}

fn depth_buffer(device: &wgpu::Device, config: &wgpu::SurfaceConfiguration) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("depth"),
        size: wgpu::Extent3d { width: config.width, height: config.height, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        // Soft particles read the depth.
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
