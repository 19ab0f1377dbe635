//! Lays textures out in the atlas.
//!
//! Each flipbook cell gets sides that are powers of two, and lies at a multiple of its shorter side.
//! A mip level of the whole atlas then never mixes two cells until one is a texel thin.

use std::cmp::Reverse;

use glam::UVec2;

/// Layers are larger than this only for a texture that is.
const USUAL_SIDE: u32 = 4096;
/// With its mip levels this is 1.4 GB, and some drivers refuse a texture of over 2 GB.
const MAX_TEXELS: u64 = 8 * (USUAL_SIDE as u64).pow(2);
/// A small cell that must be resampled grows to this, so that it stays as sharp as it was.
const MIN_RESAMPLED_SIDE: u32 = 64;

/// A texture's size in pixels, and its grid of at most 256 cells a side.
#[derive(Debug, Clone, Copy)]
pub struct TextureShape {
    pub size: UVec2,
    pub grid: UVec2,
}

/// Where one texture's cells go, in rows and columns as in the texture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Placement {
    pub origin: UVec2,
    pub cell_size: UVec2,
    pub layer: u32,
}

#[derive(Debug)]
pub struct AtlasLayout {
    pub size: UVec2,
    pub layers: u32,
    pub placements: Vec<Placement>,
    /// Whether some texture has fewer texels here than it came with.
    pub loses_detail: bool,
}

impl AtlasLayout {
    /// Where the textures do not all fit, the largest are halved until they do.
    pub fn new(textures: &[TextureShape], limits: &wgpu::Limits) -> Self {
        let max_side = 1 << limits.max_texture_dimension_2d.min(2 * USUAL_SIDE).ilog2();
        let full_size = |it: &TextureShape| {
            let side = |axis| cell_side(it.size[axis], it.grid[axis], max_side);
            UVec2::new(side(0), side(1))
        };
        let mut cells: Vec<_> = textures.iter().map(full_size).collect();
        loop {
            let mut layout = Self::smallest(textures, &cells, max_side);
            let layer_texels = texels(layout.size);
            let room = MAX_TEXELS.min(layer_texels * u64::from(limits.max_texture_array_layers));
            let fits = layer_texels * u64::from(layout.layers) <= room;
            if fits || !halve_largest(textures, &mut cells, room) {
                let shrinks = |(texture, cell): (&TextureShape, &UVec2)| !holds(texture, *cell);
                layout.loses_detail = textures.iter().zip(&cells).any(shrinks);
                layout.layers = layout.layers.min(limits.max_texture_array_layers);
                return layout;
            }
        }
    }

    fn smallest(textures: &[TextureShape], cells: &[UVec2], max_side: u32) -> Self {
        let longest = textures.iter().zip(cells).map(|(it, cell)| (it.grid * cell).max_element());
        let mut side = longest.fold(1, u32::max).next_power_of_two();
        loop {
            let layout = Self::in_shelves(textures, cells, side);
            if layout.layers == 1 || side >= USUAL_SIDE.min(max_side) {
                return layout;
            }
            side *= 2;
        }
    }

    fn in_shelves(textures: &[TextureShape], cells: &[UVec2], side: u32) -> Self {
        let mut tallest_first: Vec<_> = (0..textures.len()).collect();
        tallest_first.sort_by_key(|&index| Reverse(cells[index].y * textures[index].grid.y));
        let mut placements = vec![Placement::default(); textures.len()];
        let (mut next, mut next_shelf, mut layer, mut height) = (UVec2::ZERO, 0, 0, 1);
        for index in tallest_first {
            let (cell_size, size) = (cells[index], cells[index] * textures[index].grid);
            let aligned = |at: UVec2| at.map(|it| it.next_multiple_of(cell_size.min_element()));
            if aligned(next).x + size.x > side {
                next = UVec2::new(0, next_shelf);
            }
            if aligned(next).y + size.y > side {
                (next, next_shelf, layer) = (UVec2::ZERO, 0, layer + 1);
            }
            let origin = aligned(next);
            placements[index] = Placement { origin, cell_size, layer };
            (next.x, next_shelf) = (origin.x + size.x, next_shelf.max(origin.y + size.y));
            height = height.max(next_shelf);
        }
        let size = UVec2::new(side, height.next_power_of_two());
        Self { size, layers: layer + 1, placements, loses_detail: false }
    }
}

fn texels(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// Whether cells of this size have a texel for each of the texture's.
fn holds(texture: &TextureShape, cell: UVec2) -> bool {
    (cell * texture.grid).cmpge(texture.size).all()
}

fn cell_side(pixels: u32, cells: u32, max_side: u32) -> u32 {
    let cell = pixels.div_ceil(cells);
    let exact = cell.is_power_of_two() && cell * cells == pixels;
    let wanted = if exact { cell } else { cell.next_power_of_two().max(MIN_RESAMPLED_SIDE) };
    wanted.min(1 << (max_side / cells).max(1).ilog2())
}

/// Halves at least one texture, and more while their area exceeds `room`. Those that were enlarged and
/// so lose nothing go first. Returns false if none can shrink.
fn halve_largest(textures: &[TextureShape], cells: &mut [UVec2], room: u64) -> bool {
    let area = |index: usize, cells: &[UVec2]| texels(cells[index] * textures[index].grid);
    let halved = |cell: UVec2| (cell / 2).max(UVec2::ONE);
    let mut total: u64 = (0..cells.len()).map(|index| area(index, cells)).sum();
    let mut order: Vec<_> = (0..cells.len()).filter(|&index| cells[index] != UVec2::ONE).collect();
    let priority = |index: usize, cells: &[UVec2]| {
        (holds(&textures[index], halved(cells[index])), area(index, cells))
    };
    order.sort_by_key(|&index| Reverse(priority(index, cells)));
    let Some(first) = order.first().map(|&index| priority(index, cells)) else { return false };
    for index in order {
        if priority(index, cells) != first {
            break;
        }
        total -= area(index, cells);
        cells[index] = halved(cells[index]);
        total += area(index, cells);
        if total <= room {
            break;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn square(side: u32, cells: u32) -> TextureShape {
        TextureShape { size: UVec2::splat(side), grid: UVec2::splat(cells) }
    }

    fn lay_out(textures: &[TextureShape]) -> AtlasLayout {
        AtlasLayout::new(textures, &Default::default())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn textures_are_aligned_inside_the_atlas_and_apart(
            shapes in prop::collection::vec((1..=8192u32, 1..=8192u32, 0..8u32, 1..=9u32, 1..=256u32), 0..40),
        ) {
            let shape = |&(width, height, smaller, columns, rows): &(u32, u32, u32, u32, u32)| TextureShape {
                size: (UVec2::new(width, height) >> smaller).max(UVec2::ONE),
                grid: UVec2::new(columns, rows),
            };
            let shapes: Vec<_> = shapes.iter().map(shape).collect();
            let AtlasLayout { size, layers, placements, .. } = lay_out(&shapes);
            prop_assert!(size.max_element() <= 8192 && texels(size) * u64::from(layers) <= MAX_TEXELS);
            let end = |index: usize| placements[index].origin + placements[index].cell_size * shapes[index].grid;
            for (index, placement) in placements.iter().enumerate() {
                prop_assert!(end(index).cmple(size).all() && placement.layer < layers);
                prop_assert_eq!(placement.origin % placement.cell_size.min_element(), UVec2::ZERO);
                for (before, other) in placements[..index].iter().enumerate() {
                    let overlap = placement.origin.cmplt(end(before)).all() && other.origin.cmplt(end(index)).all();
                    prop_assert!(!overlap || placement.layer != other.layer);
                }
            }
        }
    }

    #[test]
    fn power_of_two_cells_are_kept_texel_for_texel() {
        let layout = lay_out(&[TextureShape { size: [384, 256].into(), grid: [3, 2].into() }]);
        assert_eq!(layout.size, UVec2::new(512, 256));
        assert_eq!(layout.placements[0].cell_size, UVec2::splat(128));
    }

    #[test]
    fn a_full_atlas_halves_only_as_many_of_the_largest_textures_as_it_must() {
        let mut textures = vec![square(4096, 1); 9];
        textures.push(square(256, 1));
        let layout = lay_out(&textures);
        let sides: Vec<_> = layout.placements.iter().map(|it| it.cell_size.x).collect();
        assert_eq!(sides, [2048, 2048, 4096, 4096, 4096, 4096, 4096, 4096, 4096, 256]);
        assert!(layout.loses_detail);
    }

    #[test]
    fn enlarged_textures_give_up_their_room_first() {
        let mut textures = vec![square(4096, 1); 7];
        textures.extend([square(100, 64); 3]);
        assert!(!lay_out(&textures).loses_detail);
    }
}
