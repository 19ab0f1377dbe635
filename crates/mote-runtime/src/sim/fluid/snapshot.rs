//! Reads a fluid's cells back, for commands and tests. Playing never does.

use glam::{DAffine3, DVec3, UVec3, Vec3, Vec4};
use half::f16;
use wgpu::BufferUsages;

use super::FluidSimulator;
use crate::{gpu_util, transform::Transform};

/// A large grid is copied in slabs of about this size, which is far below any device's largest buffer.
const SLAB_BYTES: u32 = 64 << 20;
/// [`SmokeSummary::bounds`] leaves out the cells with no more than this share of the peak density.
const FAINTEST_SMOKE: f32 = 1e-3;

type Texel = [f16; 4];

/// A fluid as its last step left it.
#[derive(Clone, Debug, PartialEq)]
pub struct FluidCells {
    pub name: String,
    pub cells: UVec3,
    /// From a cell's index to its centre in the world.
    pub to_world: DAffine3,
    /// From a stored velocity to the world's.
    velocity_to_world: Transform,
    /// With the ghost cells. Each is empty if it was not read, or the fluid does not run.
    gas: Vec<Texel>,
    faces: Vec<Texel>,
}

/// Where a fluid's smoke is, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SmokeSummary {
    /// Its density, summed over its volume.
    pub total: f64,
    /// Its centre of mass, and the corners of a box around it. Both are `None` with no smoke.
    pub center: Option<DVec3>,
    pub bounds: Option<[DVec3; 2]>,
}

impl FluidCells {
    fn texel(&self, grid: &[Texel], cell: UVec3) -> Vec4 {
        let (size, at) = ((self.cells + 2).as_usizevec3(), (cell + 1).as_usizevec3());
        let texel = grid.get(at.x + size.x * (at.y + size.y * at.z));
        texel.map_or(Vec4::ZERO, |it| it.map(f16::to_f32).into())
    }

    /// A cell's smoke, heat, fuel and flame.
    pub fn gas(&self, cell: UVec3) -> Vec4 {
        self.texel(&self.gas, cell)
    }

    /// The velocity at a cell's centre, in the world's axes.
    pub fn velocity(&self, cell: UVec3) -> Vec3 {
        let high = [0, 1, 2].map(|axis| self.texel(&self.faces, cell + UVec3::AXES[axis])[axis]);
        self.velocity_to_world
            .vector(self.texel(&self.faces, cell).truncate().midpoint(high.into()))
    }

    /// Every cell, with X changing fastest.
    pub fn all(&self) -> impl Iterator<Item = UVec3> + use<> {
        let UVec3 { x, y, z } = self.cells;
        (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| UVec3::new(i, j, k))))
    }

    pub fn smoke(&self) -> SmokeSummary {
        // The bits of numbers that are not negative have the same order as they do.
        let peak = self
            .gas
            .iter()
            .map(|it| it[0].to_bits())
            .max()
            .map_or(0.0, |it| f16::from_bits(it).to_f32());
        let size = (self.cells + 2).as_usizevec3();
        let (mut sum, mut moment) = (0.0, DVec3::ZERO);
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (index, [smoke, ..]) in
            self.gas.iter().enumerate().filter(|(_, it)| it[0].to_bits() != 0)
        {
            let cell = [index % size.x, index / size.x % size.y, index / (size.x * size.y)];
            let center = self.to_world.transform_point3(cell.map(|it| it as f64 - 1.0).into());
            (sum, moment) = (sum + smoke.to_f64(), moment + center * smoke.to_f64());
            if smoke.to_f32() > peak * FAINTEST_SMOKE {
                (low, high) = (low.min(center), high.max(center));
            }
        }
        let reach = self.to_world.matrix3.abs() * DVec3::splat(0.5);
        SmokeSummary {
            total: sum * self.to_world.matrix3.determinant(),
            center: (sum > 0.0).then(|| moment / sum),
            bounds: (sum > 0.0).then(|| [low - reach, high + reach]),
        }
    }
}

/// A fluid's cells, on their way to buffers that can be mapped.
#[derive(Debug)]
pub struct FluidSnapshot {
    empty: FluidCells,
    /// The slabs of the gas, and those of the velocity.
    slabs: [Vec<wgpu::Buffer>; 2],
}

fn row_bytes(width: u32) -> u32 {
    (width * size_of::<Texel>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

pub(super) fn copy_slabs(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> Vec<wgpu::Buffer> {
    let (size, row_bytes) = (texture.size(), row_bytes(texture.width()));
    let layers = (SLAB_BYTES / (row_bytes * size.height)).max(1);
    let slab = |z: u32| {
        let depth_or_array_layers = layers.min(size.depth_or_array_layers - z);
        let bytes = u64::from(row_bytes * size.height * depth_or_array_layers);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = gpu_util::buffer(device, "fluid snapshot", bytes, usage);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: Some(size.height),
        };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { depth_or_array_layers, ..size },
        );
        buffer
    };
    (0..size.depth_or_array_layers).step_by(layers as usize).map(slab).collect()
}

/// The texels of a slab of a texture that is `width` wide.
pub(super) fn unpadded(slab: &[u8], width: u32) -> Vec<Texel> {
    let rows = slab.chunks(row_bytes(width) as usize);
    let rows: Vec<_> = rows.map(|row| &row[..width as usize * size_of::<Texel>()]).collect();
    let bits: Vec<[u16; 4]> = bytemuck::pod_collect_to_vec(&rows.concat());
    bits.into_iter().map(|texel| texel.map(f16::from_bits)).collect()
}

impl FluidSnapshot {
    /// `read` waits for one of its buffers, and gives the contents.
    pub fn read<E>(
        self,
        read: impl Fn(&wgpu::Buffer) -> Result<Vec<u8>, E>,
    ) -> Result<FluidCells, E> {
        let mut cells = self.empty;
        for (texels, slabs) in [&mut cells.gas, &mut cells.faces].into_iter().zip(&self.slabs) {
            for slab in slabs {
                texels.extend(unpadded(&read(slab)?, cells.cells.x + 2));
            }
        }
        Ok(cells)
    }
}

impl FluidSimulator {
    /// From a cell's index to its centre in the world.
    fn index_to_world(&self, instance: Transform) -> DAffine3 {
        instance.affine()
            * self.settings.to_effect.affine()
            * DAffine3::from_translation(DVec3::splat(1.5))
    }

    /// The lowest and the highest corner of a box around its own, while it runs.
    pub fn bounds(&self, instance: Transform) -> Option<[Vec3; 2]> {
        let (to_world, cells) = (self.index_to_world(instance), self.settings.cells.as_dvec3());
        let center = to_world.transform_point3((cells - 1.0) / 2.0);
        let reach = to_world.matrix3.abs() * cells / 2.0;
        self.is_running().then(|| [center - reach, center + reach].map(|it| it.as_vec3()))
    }

    pub fn snapshot(
        &self,
        (device, encoder): (&wgpu::Device, &mut wgpu::CommandEncoder),
        instance: Transform,
        with_velocity: bool,
    ) -> FluidSnapshot {
        let rotation = instance.rotation * self.settings.to_effect.rotation;
        let empty = FluidCells {
            name: self.name().to_owned(),
            cells: self.settings.cells,
            to_world: self.index_to_world(instance),
            velocity_to_world: Transform { rotation, ..instance },
            gas: Vec::new(),
            faces: Vec::new(),
        };
        let grid = self.current_grid();
        let views = [grid.map(|it| &it.gas), grid.filter(|_| with_velocity).map(|it| &it.velocity)];
        let slabs = views
            .map(|view| view.map_or_else(Vec::new, |it| copy_slabs(device, encoder, it.texture())));
        FluidSnapshot { empty, slabs }
    }
}
