//! The solver's passes on their own, against problems with known answers. Whole fluids are tested in mote-stage.

use std::{f32::consts::PI, sync::LazyLock};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use half::f16;

use super::{
    grid::{Grid, ScratchCache},
    passes::{FluidDispatchCall, FluidPasses, FluidWork},
    records::{FLUID_HAS_WALLS, FluidStep},
    snapshot::{copy_slabs, unpadded},
};
use crate::{compile::FluidPipelines, gpu_util, records::hash, transform::Transform};

static GPU: LazyLock<(wgpu::Device, wgpu::Queue, FluidPipelines)> = LazyLock::new(|| {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let (device, queue) =
        pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let pipelines = FluidPipelines::new(&device);
    (device, queue, pipelines)
});

/// Whether a wall lies between two neighbouring cells, given by their centres in a box from 0 to 1.
type Wall = fn(Vec3, Vec3) -> bool;

/// A grid of cells one metre wide, with no force, no fading and no fire.
struct Bench {
    work: FluidWork,
    wall: Wall,
}

fn empty_heap() -> wgpu::Buffer {
    gpu_util::buffer(&GPU.0, "heap", 64, wgpu::BufferUsages::STORAGE)
}

fn submit<T>(record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
    let mut encoder = GPU.0.create_command_encoder(&Default::default());
    let result = record(&mut encoder);
    GPU.1.submit([encoder.finish()]);
    result
}

fn read(buffer: &wgpu::Buffer) -> Vec<u8> {
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.0.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

fn read_floats(buffer: &wgpu::Buffer) -> Vec<f32> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = gpu_util::buffer(&GPU.0, "floats", buffer.size(), usage);
    submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None));
    bytemuck::pod_collect_to_vec(&read(&staging))
}

fn read_texels(view: &wgpu::TextureView) -> Vec<Vec4> {
    let slabs = submit(|encoder| copy_slabs(&GPU.0, encoder, view.texture()));
    let texels = slabs.iter().flat_map(|slab| unpadded(&read(slab), view.texture().width()));
    texels.map(|texel| texel.map(f16::to_f32).into()).collect()
}

fn root_mean_square(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0), |(sum, count), it| (sum + f64::from(it * it), count + 1));
    (sum / f64::from(count)).sqrt() as f32
}

impl Bench {
    fn new(cells: [u32; 3], wall: Wall) -> Self {
        let grid = Grid::new(&GPU.0, cells.into(), &mut ScratchCache::default());
        let mut step = FluidStep {
            to_effect: Transform::IDENTITY.into(),
            instance: Transform::IDENTITY.into(),
            to_previous: Transform::IDENTITY.into(),
            cells: cells.into(),
            kept: Vec4::ONE,
            linger_steps: 10_000,
            flags: FLUID_HAS_WALLS,
            ..FluidStep::default()
        };
        step.levels[..grid.scratch.levels.len()].copy_from_slice(&grid.scratch.levels);
        GPU.1.write_buffer(&grid.status, 0, &step.linger_steps.to_le_bytes());
        let (sources, carried) = Default::default();
        let work =
            FluidWork { grid, step, sources, carried, rebuilds_walls: false, pressure_cycles: 1 };
        let bench = Self { work, wall };
        let word = |cell: UVec3| -> u32 {
            let bit = |face: usize| {
                let above = cell + UVec3::AXES[face % 3] * (face / 3) as u32;
                u32::from(bench.is_blocked(above, face % 3)) << face
            };
            (0..6).map(bit).sum()
        };
        let words: Vec<_> = bench.padded().map(word).collect();
        GPU.1.write_buffer(&bench.work.grid.walls.words, 0, bytemuck::cast_slice(&words));
        bench.run(|passes| passes.build_walls(&empty_heap()));
        bench
    }

    fn cells(&self) -> UVec3 {
        self.work.step.cells
    }

    /// Every cell, with the ghosts, in the order of the buffers.
    fn padded(&self) -> impl Iterator<Item = UVec3> + use<> {
        let UVec3 { x, y, z } = self.cells() + 2;
        (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| UVec3::new(i, j, k))))
    }

    fn is_interior(&self, cell: UVec3) -> bool {
        cell.min_element() > 0 && cell.cmple(self.cells()).all()
    }

    fn interior(&self) -> impl Iterator<Item = UVec3> {
        self.padded().filter(|cell| self.is_interior(*cell))
    }

    fn index(&self, cell: UVec3) -> usize {
        let size = self.cells() + 2;
        (cell.x + size.x * (cell.y + size.y * cell.z)) as usize
    }

    fn unit_center(&self, cell: UVec3) -> Vec3 {
        (cell.as_vec3() - 0.5) / self.cells().as_vec3()
    }

    /// These two are of a cell's low face.
    fn is_blocked(&self, cell: UVec3, axis: usize) -> bool {
        (1..self.cells()[axis] + 2).contains(&cell[axis])
            && (self.wall)(self.unit_center(cell - UVec3::AXES[axis]), self.unit_center(cell))
    }

    fn conductance(&self, cell: UVec3, axis: usize) -> f32 {
        let sides = [cell.saturating_sub(UVec3::AXES[axis]), cell].map(|it| self.is_interior(it));
        match sides {
            _ if self.is_blocked(cell, axis) => 0.0,
            [true, true] => 1.0,
            [false, false] => 0.0,
            _ => 2.0,
        }
    }

    /// The differences of a pressure over a cell's low faces.
    fn gradient(&self, cell: UVec3, pressure: &[f32]) -> Vec3 {
        let below = |axis: usize| pressure[self.index(cell.saturating_sub(UVec3::AXES[axis]))];
        Vec3::from(
            [0, 1, 2].map(|axis| {
                self.conductance(cell, axis) * (pressure[self.index(cell)] - below(axis))
            }),
        )
    }

    fn divergence(&self, cell: UVec3, faces: impl Fn(UVec3) -> Vec3) -> f32 {
        (0..3).map(|axis| faces(cell + UVec3::AXES[axis])[axis]).sum::<f32>()
            - faces(cell).element_sum()
    }

    fn write(&self, view: &wgpu::TextureView, texel: impl Fn(UVec3) -> Vec4) {
        let bits: Vec<_> = self
            .padded()
            .map(|it| texel(it).to_array().map(|it| f16::from_f32(it).to_bits()))
            .collect();
        let (texture, size) = (view.texture(), view.texture().size());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.width * 8),
            rows_per_image: Some(size.height),
        };
        GPU.1.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&bits), layout, size);
    }

    fn run(&self, calls: impl FnOnce(&FluidPasses<'_>) -> Vec<FluidDispatchCall>) {
        let passes = FluidPasses::new(&GPU.0, &GPU.2, &self.work);
        submit(|encoder| passes.record(encoder, &calls(&passes), None));
    }

    /// Projects the forced velocity. Returns the pressure, and the residual that it leaves.
    fn solve(&self, cycles: u32) -> (Vec<f32>, f32) {
        self.run(|passes| passes.project(cycles));
        let scratch = &self.work.grid.scratch;
        let [pressure, right_sides] = [&scratch.pressure, &scratch.right_sides].map(read_floats);
        let residual = |cell| {
            right_sides[self.index(cell)] + self.divergence(cell, |it| self.gradient(it, &pressure))
        };
        let residual = root_mean_square(self.interior().map(residual));
        (pressure, residual)
    }

    /// Makes the forced velocity a rising plume with noise on it, which no wall is crossed by. Returns its divergence.
    fn stir(&self) -> f32 {
        let noise = |cell, axis: usize| {
            (hash(3 * self.index(cell) as u32 + axis as u32) % 256) as f32 / 256.0 - 0.5
        };
        self.write(&self.work.grid.scratch.forced_velocity, |cell| {
            let plume = Vec3::Y * (-20.0 * (self.unit_center(cell) - 0.45).length_squared()).exp();
            let faces = [0, 1, 2].map(|axis| {
                (plume[axis] + 0.02 * noise(cell, axis)) * self.conductance(cell, axis).min(1.0)
            });
            Vec3::from(faces).extend(0.0)
        });
        self.divergence_of(&self.work.grid.scratch.forced_velocity)
    }

    fn divergence_of(&self, view: &wgpu::TextureView) -> f32 {
        let faces = read_texels(view);
        root_mean_square(
            self.interior()
                .map(|cell| self.divergence(cell, |it| faces[self.index(it)].truncate())),
        )
    }
}

#[test]
fn each_v_cycle_cuts_the_residual_of_a_manufactured_problem_several_times_at_any_resolution() {
    for cells in [[8; 3], [16; 3], [33, 21, 27], [70, 9, 3], [48; 3]] {
        let bench = Bench::new(cells, |_, _| false);
        let wave = |cell| {
            (bench.unit_center(cell) * PI * Vec3::new(1.0, 2.0, 1.0))
                .map(f32::sin)
                .element_product()
        };
        let exact: Vec<_> = bench
            .padded()
            .map(|cell| if bench.is_interior(cell) { wave(cell) } else { 0.0 })
            .collect();
        let forced = &bench.work.grid.scratch.forced_velocity;
        bench.write(forced, |cell| bench.gradient(cell, &exact).extend(0.0));
        let mut last = bench.divergence_of(forced);
        for cycles in 1..=3 {
            let (pressure, residual) = bench.solve(cycles);
            assert!(residual < last / 5.0, "{cells:?}: cycle {cycles} takes {last} to {residual}");
            last = residual;
            let error = root_mean_square(pressure.iter().zip(&exact).map(|(a, b)| a - b));
            assert!(cycles < 3 || error < 2e-3, "{cells:?}: the pressure is off by {error}");
        }
    }
}

fn in_room(at: Vec3) -> bool {
    at.cmpgt(Vec3::splat(0.11)).all() && at.cmplt(Vec3::new(0.8, 0.66, 0.83)).all()
}

#[test]
fn projection_leaves_a_small_share_of_the_divergence_among_thin_walls() {
    let walls: [(&str, Wall); 6] = [
        ("no wall", |_, _| false),
        ("a floor", |a, b| a.y < 0.04 && b.y >= 0.04),
        ("a closed room", |a, b| in_room(a) != in_room(b)),
        ("a room with a door", |a, b| {
            in_room(a) != in_room(b) && a.distance(Vec3::new(0.8, 0.3, 0.5)) > 0.1
        }),
        ("a sloping roof", |a, b| (a.y + 0.4 * a.x < 0.8) != (b.y + 0.4 * b.x < 0.8)),
        ("a ball", |a, b| {
            (a.distance(Vec3::splat(0.55)) < 0.2) != (b.distance(Vec3::splat(0.55)) < 0.2)
        }),
    ];
    for (name, wall) in walls {
        let bench = Bench::new([36, 38, 33], wall);
        let before = bench.stir();
        let shares = [1, 4].map(|cycles| {
            bench.run(|passes| passes.project(cycles));
            bench.divergence_of(&bench.work.grid.velocity) / before
        });
        println!("{name}: {shares:?}");
        assert!(shares[0] < 0.15 && shares[1] < 0.02, "with {name}, {shares:?} is left");
    }
}

#[test]
fn a_blob_carried_once_around_comes_back_much_sharper_than_semi_lagrangian_advection_leaves_it() {
    const SIDE: usize = 48;
    const STEPS: u32 = 90;
    let mut bench = Bench::new([SIDE as u32, SIDE as u32, 1], |_, _| false);
    let (middle, turn) = (Vec2::splat(SIDE as f32 / 2.0 + 1.0), 2.0 * PI / STEPS as f32);
    let center = |cell: UVec3| cell.xy().as_vec2() + 0.5;
    let blob = |cell| (-center(cell).distance_squared(middle + Vec2::X * 11.0) / 20.0).exp();
    let grid = bench.work.grid.clone();
    bench.write(&grid.gas, |cell| Vec4::X * if bench.is_interior(cell) { blob(cell) } else { 0.0 });
    bench.write(&grid.velocity, |cell| {
        ((center(cell) - middle).perp() * turn * 60.0).extend(0.0).extend(0.0)
    });
    let mut plain: Vec<_> = bench.padded().map(blob).collect();
    for step in 0..STEPS {
        bench.work.step.step = step;
        bench.run(|passes| passes.advect_and_react(&empty_heap()));
        let carried = |cell| {
            let from = middle + Vec2::from_angle(-turn).rotate(center(cell) - middle) - 0.5;
            let from = from.clamp(Vec2::ZERO, Vec2::splat(SIDE as f32));
            let at = |x, y| plain[bench.index(from.as_uvec2().extend(1) + UVec3::new(x, y, 0))];
            let row = |y| at(0, y) + (at(1, y) - at(0, y)) * from.x.fract();
            row(0) + (row(1) - row(0)) * from.y.fract()
        };
        plain = bench.padded().map(carried).collect();
    }
    let solved: Vec<_> = read_texels(&grid.gas).iter().map(|it| it.x).collect();
    let error = |smoke: &[f32]| {
        root_mean_square(bench.interior().map(|it| smoke[bench.index(it)] - blob(it)))
    };
    let peak = |smoke: &[f32]| smoke.iter().copied().fold(0.0, f32::max);
    assert!(
        error(&solved) < error(&plain) / 3.0,
        "errors of {} and {}",
        error(&solved),
        error(&plain)
    );
    assert!(
        peak(&solved) > 0.75 && peak(&plain) < 0.5,
        "peaks of {} and {}",
        peak(&solved),
        peak(&plain)
    );
    assert!(peak(&solved) <= 1.0 && solved.iter().all(|it| *it >= 0.0), "it overshoots");
}
