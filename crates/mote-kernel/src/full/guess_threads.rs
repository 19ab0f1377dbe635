//! Guesses the shape of a dispatch and the size of a writable texture, from how the thread ids index them.

use mote_effect::{FullKernel, TextureSize, Threads, Value};

use super::{
    EntryPoint, Full,
    data_flow::without_component,
    strides::Stride,
    tracer::{Source, Sources},
};
use crate::names::{has_word, rank, words};
use crate::uniforms::UniformLayout;

pub(super) const WIDTH: &str = "width w texwidth texturewidth mapwidth resolutionx resx sizex resolution res rez texres \
                                texresolution textureresolution texturesize texsize trailres trailresolution dimensions";
pub(super) const HEIGHT: &str = "height h texheight textureheight mapheight resolutiony resy sizey";
/// The sides of a texture that nothing gives the size of.
const FLAT_SIDE: u32 = 256;
const VOLUME_SIDE: u32 = 32;

/// What the effect or the code sets a uniform, or one component of it, to.
pub(super) fn number_in(
    name: &str,
    settings: &FullKernel,
    uniforms: &UniformLayout,
) -> Option<f64> {
    let uniform = uniforms.find(without_component(name))?;
    match settings.values.get(&uniform.field.name).unwrap_or(&uniform.field.default) {
        Value::Number(number) => Some(*number),
        Value::Flag(flag) => Some((*flag).into()),
        Value::Numbers(all) => all.get(uniforms.component(name).map_or(0, |it| it.1)).copied(),
        _ => None,
    }
}

/// Like [`number_in`], but `None` unless it is a usable size.
pub(super) fn size_in(name: &str, settings: &FullKernel, uniforms: &UniformLayout) -> Option<u32> {
    let number = number_in(name, settings, uniforms)?;
    (1.0..=8192.0).contains(&number).then_some(number as u32)
}

/// The value of a stride, if all its factors have one. A uniform named like a width has that of the textures.
pub(super) fn stride_length(
    stride: &Stride,
    settings: &FullKernel,
    uniforms: &UniformLayout,
) -> Option<u32> {
    let of_texture =
        |name| rank(name, WIDTH).and(settings.sizes.values().next()).map(|it| it.width);
    let mut factors =
        stride.uniforms.iter().map(|it| size_in(it, settings, uniforms).or(of_texture(it)));
    factors.try_fold(stride.constant?, |all, it| all.checked_mul(it?)).filter(|it| *it > 0)
}

/// Whether a value depends on this axis of the thread's id, and on no other.
pub(super) fn is_only_axis(sources: &Sources, axis: u32) -> bool {
    sources.iter().filter(|it| it.is_id()).eq([&Source::Thread(axis)])
}

/// The side of the smallest square or cube that has `cells`.
pub(super) fn side(cells: u32, dimensions: u32) -> u32 {
    (1..).find(|side: &u32| side.pow(dimensions) >= cells).unwrap_or(1)
}

impl Full {
    /// The texture in which each thread takes a texel.
    pub(super) fn walked_texture(&self, entry: &EntryPoint) -> Option<usize> {
        let walked = entry.flow.indices.iter().filter_map(|used| {
            let index = self
                .buffer_named(&used.buffer)
                .filter(|&it| self.buffers[it].is_texture() && !self.buffers[it].is_depth)?;
            let last_axis = self.buffers[index].dimensions.min(2) - 1;
            used.sources.contains(&Source::Thread(last_axis)).then_some(index)
        });
        // A pass over agents may pass its whole id to a hash. It has one row, and indexes a buffer too.
        let walks_buffer = entry.group_size[1] == 1
            && entry.flow.indices.iter().any(|used| {
                self.buffer_named(&used.buffer)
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
        let (flow, capacity) = (&entry.flow, settings.capacity);
        let (stride, length) =
            (|axis| flow.stride(axis), |it| stride_length(it, settings, uniforms));
        let has_rows = entry.group_size[1..] != [1, 1];
        // Groups of one row also serve a grid, if the code knows where its rows end or X skips whole columns.
        let is_grid = has_rows
            || entry.group_threads() == 1
            || flow.bounds.iter().any(|(_, other)| is_only_axis(other, 1))
            || (flow.indexes_by(1)
                && !flow.operands.wrapped.iter().any(Source::is_id)
                && stride(1).is_none()
                && stride(0).and_then(length).is_some());
        let is_cube = flow.indexes_by(2) && entry.group_size[2] > 1;
        let even = side(capacity, 2 + u32::from(is_cube));
        // Some kernels number their particles along Y or Z alone.
        if let Some(axis) =
            [1, 2].into_iter().find(|&it| (0..3).all(|axis| flow.indexes_by(axis) == (axis == it)))
        {
            let [y, z] = [1, 2].map(|it| {
                if it == axis {
                    capacity.div_ceil(entry.group_size[it as usize]).min(65_535)
                } else {
                    1
                }
            });
            return Threads::Groups { x: 1, y, z };
        }
        match (stride(0), stride(1)) {
            (_, Some(row)) if is_grid => {
                let width = length(row).unwrap_or(match (row.constant, row.uniforms.len()) {
                    (Some(1), 1) => even,
                    (Some(threads), 1) if threads == entry.group_size[0] => {
                        even.next_multiple_of(threads)
                    }
                    // Within one row, the stride does not matter.
                    _ => capacity,
                });
                let width = width.min(capacity).max(1);
                let height = stride(2).and_then(length).map(|area| area / width);
                let height = height.filter(|it| (1..=capacity).contains(it)).unwrap_or(width);
                Threads::Grid { width: Some(width), height: is_cube.then_some(height) }
            }
            (Some(column), None) if is_grid && !is_cube => {
                let width = capacity.div_ceil(length(column).unwrap_or(even));
                Threads::Grid { width: Some(width), height: None }
            }
            _ if has_rows
                && flow.indexes_by(0)
                && !flow.uses_axis(1)
                && !flow.uses_axis(2)
                && !flow.read.contains(&Source::GroupId) =>
            {
                Threads::Grid { width: None, height: None }
            }
            _ => Threads::Capacity,
        }
    }

    /// The uniforms that hold a texture's width or height: those that bound a thread of a pass over
    /// its texels, and those with such a word in their name that go into a texel's index or name a texture.
    fn texture_extents(&self, axis: u32) -> impl Iterator<Item = &str> {
        let over_texels = self.entries.iter().filter(|it| self.walked_texture(it).is_some());
        let bounds = over_texels.flat_map(|entry| &entry.flow.bounds);
        let bounds = bounds.filter(move |it| is_only_axis(&it.1, axis)).map(|it| it.0.as_str());
        let indices = self.entries.iter().flat_map(|entry| &entry.flow.indices);
        let of_textures = indices.filter(|index| {
            self.buffer_named(&index.buffer).is_some_and(|it| self.buffers[it].is_texture())
        });
        let sources = of_textures.flat_map(|it| &it.sources).filter_map(Source::uniform);
        let read = self.entries.iter().flat_map(|entry| entry.flow.uniforms());
        let sources = sources.chain(read.filter(|name| has_word(name, "tex texture")));
        let (side, component) = [("width", "x"), ("height", "y")][axis as usize];
        let is_extent = move |name: &&str| {
            let is_of_axis = match words(name).last().map(String::as_str) {
                Some(last @ ("x" | "y" | "z" | "w")) => last == component,
                _ => axis == 0,
            };
            has_word(name, side)
                || (is_of_axis && has_word(name, "dimension dimensions resolution"))
        };
        bounds.chain(sources.filter(is_extent))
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
        let by_use =
            |axis| self.texture_extents(axis).find_map(|it| size_in(it, settings, uniforms));
        // With a small value, such a name is the number of dimensions.
        let by_short_name = named("dim dims", "").filter(|&it| it >= 16);
        let width = named(WIDTH, "").or(by_use(0)).or(by_short_name);
        let height = named(HEIGHT, "").or(named(WIDTH, ".y")).or(by_use(1));
        let main = self.main_buffer(settings);
        let holds_particles = main.is_some_and(|main| self.buffers[main].is_texture());
        for texture in self.buffers.iter().filter(|it| it.is_texture() && !it.is_depth) {
            let alike = settings.sizes.iter().find(|(name, _)| {
                self.buffer_named(name)
                    .is_some_and(|it| self.buffers[it].dimensions == texture.dimensions)
            });
            let usual = match texture.dimensions {
                _ if holds_particles => side(settings.capacity, texture.dimensions),
                3 => VOLUME_SIDE,
                _ => FLAT_SIDE,
            };
            // A larger side is that of a screen, or of a volume that would take gigabytes.
            let [width, height] = [width, height]
                .map(|it| it.filter(|&it| texture.dimensions < 3 || it <= FLAT_SIDE));
            let width = width.unwrap_or(usual);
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
