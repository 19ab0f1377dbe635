//! Guesses the shape of a dispatch and the size of a writable texture, from how the thread ids index them.

use mote_effect::{FullKernel, TextureSize, Threads, Value};

use super::{
    EntryPoint, Full,
    data_flow::{Stride, without_component},
    names::rank,
    tracer::Source,
};
use crate::uniforms::UniformLayout;

pub(super) const WIDTH: &str = "width w texwidth texturewidth mapwidth resolutionx resx sizex resolution res rez texres \
                                texresolution textureresolution texturesize texsize trailres trailresolution dimensions";
pub(super) const HEIGHT: &str = "height h texheight textureheight mapheight resolutiony resy sizey";
/// The sides of a texture that nothing gives the size of.
const FLAT_SIDE: u32 = 256;
const VOLUME_SIDE: u32 = 32;

/// What the effect or the code sets a uniform, or one component of it, to. `None` unless it is a usable size.
fn size_in(name: &str, settings: &FullKernel, uniforms: &UniformLayout) -> Option<u32> {
    let uniform = uniforms.find(without_component(name))?;
    let number = match settings.values.get(&uniform.field.name).unwrap_or(&uniform.field.default) {
        Value::Number(number) => *number,
        Value::Numbers(all) => *all.get(uniforms.component(name).map_or(0, |(_, lane)| lane))?,
        _ => return None,
    };
    (1.0..=8192.0).contains(&number).then_some(number as u32)
}

/// The side of the smallest square or cube that has `cells`.
fn side(cells: u32, dimensions: u32) -> u32 {
    (1..).find(|side: &u32| side.pow(dimensions) >= cells).unwrap_or(1)
}

impl Full {
    /// The texture in which each thread takes a texel.
    pub(super) fn walked_texture(&self, entry: &EntryPoint) -> Option<usize> {
        let walked = entry.flow.indices.iter().filter_map(|(name, sources)| {
            let index = self
                .buffer_named(name)
                .filter(|&it| self.buffers[it].is_texture() && !self.buffers[it].is_depth())?;
            let last_axis = self.buffers[index].dimensions.min(2) - 1;
            sources.contains(&Source::Thread(last_axis)).then_some(index)
        });
        // A pass over agents may pass its whole id to a hash. It has one row, and indexes a buffer too.
        let walks_buffer = entry.group_size[1] == 1
            && entry.flow.indices.iter().any(|(name, _)| {
                self.buffer_named(name)
                    .is_some_and(|it| !self.buffers[it].is_texture() && entry.writes(it))
            });
        walked.max_by_key(|&index| entry.writes(index)).filter(|_| !walks_buffer)
    }

    /// The threads of a pass that visits every slot or texel.
    pub(super) fn guess_extent(
        &self,
        entry: &EntryPoint,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Threads {
        if let Some(texture) = self.walked_texture(entry) {
            return Threads::Texels { of: self.buffers[texture].name.clone() };
        }
        let (flow, has_rows) = (&entry.flow, entry.group_size[1..] != [1, 1]);
        let indexes_by = |axis| flow.indices.iter().any(|it| it.1.contains(&Source::Thread(axis)));
        let is_cube = indexes_by(2) && entry.group_size[2] > 1;
        let length = |stride: &Stride| match stride {
            Stride::Constant(length) => Some(*length),
            Stride::Uniform(name) => size_in(name, settings, uniforms),
        };
        let rows = flow.strides.iter().find(|(sources, _)| sources.contains(&Source::Thread(1)));
        match rows.filter(|_| has_rows && indexes_by(1)) {
            Some((row, stride)) => {
                let even = side(settings.capacity, 2 + u32::from(is_cube));
                let width = length(stride).filter(|it| *it > 0).unwrap_or(even);
                let width = width.min(settings.capacity).max(1);
                // Either `z * width * height + y * width`, or `(z * height + y) * width`.
                let slices = flow.strides.iter().filter(|it| !it.0.contains(&Source::Thread(1)));
                let area =
                    slices.map(|it| length(&it.1)).try_fold(1u32, |all, it| all.checked_mul(it?));
                let height =
                    area.map(|it| if row.contains(&Source::Thread(2)) { it } else { it / width });
                let height =
                    height.filter(|it| (1..=settings.capacity).contains(it)).unwrap_or(width);
                Threads::Grid { width: Some(width), height: is_cube.then_some(height) }
            }
            None if has_rows
                && indexes_by(0)
                && !flow.uses_axis(1)
                && !flow.uses_axis(2)
                && !flow.read.contains(&Source::GroupId) =>
            {
                Threads::Grid { width: None, height: None }
            }
            None => Threads::Capacity,
        }
    }

    /// Gives a size to each writable texture that has none.
    pub(super) fn guess_sizes(&self, settings: &mut FullKernel, uniforms: &UniformLayout) {
        let named = |list, suffix: &str| {
            // A uniform with a range is a setting of the artist's, such as a width in metres.
            let mut names = uniforms
                .list
                .iter()
                .filter(|it| it.field.slider.is_none())
                .map(|it| &it.field.name);
            names.find_map(|name| {
                let name = rank(name, list).map(|_| format!("{name}{suffix}"))?;
                (suffix.is_empty() || uniforms.component(&name).is_some()).then_some(())?;
                size_in(&name, settings, uniforms)
            })
        };
        let (width, height) = (named(WIDTH, ""), named(HEIGHT, "").or(named(WIDTH, ".y")));
        let main = settings.particles.buffer.as_deref().and_then(|name| self.buffer_named(name));
        let holds_particles = main.is_some_and(|main| self.buffers[main].is_texture());
        for texture in self.buffers.iter().filter(|it| it.is_texture() && !it.is_depth()) {
            let alike = settings.sizes.iter().find(|(name, _)| {
                self.buffer_named(name)
                    .is_some_and(|it| self.buffers[it].dimensions == texture.dimensions)
            });
            let usual = match texture.dimensions {
                _ if holds_particles => side(settings.capacity, texture.dimensions),
                3 => VOLUME_SIDE,
                _ => FLAT_SIDE,
            };
            let width =
                width.filter(|&it| texture.dimensions < 3 || it <= FLAT_SIDE).unwrap_or(usual);
            let size = alike.map_or_else(
                || TextureSize {
                    width,
                    height: if texture.dimensions > 1 { height.unwrap_or(width) } else { 1 },
                    depth: if texture.dimensions > 2 { width } else { 1 },
                },
                |(_, size)| size.clone(),
            );
            settings.sizes.entry(texture.name.clone()).or_insert(size);
        }
    }
}
