//! Lays sheets out in the atlas.
//!
//! Each cell of a sheet becomes a tile whose sides are powers of two, at a multiple of its shorter
//! side. Halving the whole atlas then never mixes two tiles until one is a texel thin.

use glam::UVec2;

/// Larger pictures are reduced to fit.
const MAX_SIDE: u32 = 4096;
/// With more pictures than this holds, all are reduced.
const MAX_LAYERS: u32 = 8;
/// A small cell that must be resampled grows to this, so that it stays as crisp as it was.
const LEAST_RESAMPLED: u32 = 64;

/// Where one sheet's tiles go, in rows and columns as in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub origin: UVec2,
    pub tile: UVec2,
    pub layer: u32,
}

#[derive(Debug)]
pub struct Packing {
    pub side: u32,
    pub layers: u32,
    pub places: Vec<Place>,
}

/// Packs sheets, each a size in pixels and a grid of at most 256 cells a side.
pub fn pack(sheets: &[(UVec2, UVec2)]) -> Packing {
    let mut halvings = 0;
    loop {
        let tile = |&(size, grid): &(UVec2, UVec2)| {
            UVec2::new(tile_side(size.x, grid.x), tile_side(size.y, grid.y))
                .map(|side| (side >> halvings).max(1))
        };
        let blocks: Vec<_> = sheets.iter().map(|sheet| (tile(sheet), sheet.1)).collect();
        let mut side = blocks
            .iter()
            .map(|(tile, grid)| (tile * grid).max_element())
            .fold(1, u32::max)
            .next_power_of_two();
        let mut packing = shelve(&blocks, side);
        while packing.layers > 1 && side < MAX_SIDE {
            side *= 2;
            packing = shelve(&blocks, side);
        }
        if packing.layers <= MAX_LAYERS || halvings == MAX_SIDE.ilog2() {
            return packing;
        }
        halvings += 1;
    }
}

fn tile_side(pixels: u32, cells: u32) -> u32 {
    let cell = pixels.div_ceil(cells);
    let exact = cell.is_power_of_two() && cell * cells == pixels;
    let wanted = if exact { cell } else { cell.next_power_of_two().max(LEAST_RESAMPLED) };
    wanted.min(1 << (MAX_SIDE / cells).ilog2())
}

fn shelve(blocks: &[(UVec2, UVec2)], side: u32) -> Packing {
    let mut tallest_first: Vec<_> = blocks.iter().enumerate().collect();
    tallest_first.sort_by_key(|(_, (tile, grid))| std::cmp::Reverse(tile.y * grid.y));
    let mut places = vec![Place { origin: UVec2::ZERO, tile: UVec2::ONE, layer: 0 }; blocks.len()];
    let (mut next, mut next_shelf, mut layer) = (UVec2::ZERO, 0, 0);
    for (index, &(tile, grid)) in tallest_first {
        let aligned = |at: UVec2| at.map(|it| it.next_multiple_of(tile.min_element()));
        let size = tile * grid;
        if aligned(next).x + size.x > side {
            next = UVec2::new(0, next_shelf);
        }
        if aligned(next).y + size.y > side {
            (next, next_shelf, layer) = (UVec2::ZERO, 0, layer + 1);
        }
        let origin = aligned(next);
        places[index] = Place { origin, tile, layer };
        (next.x, next_shelf) = (origin.x + size.x, next_shelf.max(origin.y + size.y));
    }
    Packing { side, layers: layer + 1, places }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn sheets_are_aligned_inside_the_atlas_and_apart(
            sheets in prop::collection::vec((1..=8192u32, 1..=8192u32, 0..8u32, 1..=9u32, 1..=256u32), 0..40),
        ) {
            let sheet = |&(width, height, smaller, columns, rows): &(u32, u32, u32, u32, u32)| {
                ((UVec2::new(width, height) >> smaller).max(UVec2::ONE), UVec2::new(columns, rows))
            };
            let sheets: Vec<_> = sheets.iter().map(sheet).collect();
            let Packing { side, layers, places } = pack(&sheets);
            prop_assert!(side <= MAX_SIDE && layers <= MAX_LAYERS);
            let end = |index: usize| places[index].origin + places[index].tile * sheets[index].1;
            for (index, place) in places.iter().enumerate() {
                prop_assert!(end(index).max_element() <= side && place.layer < layers);
                prop_assert_eq!(place.origin % place.tile.min_element(), UVec2::ZERO);
                for (before, other) in places[..index].iter().enumerate() {
                    let overlap = place.origin.cmplt(end(before)).all() && other.origin.cmplt(end(index)).all();
                    prop_assert!(!overlap || place.layer != other.layer);
                }
            }
        }
    }

    #[test]
    fn power_of_two_cells_are_kept_texel_for_texel() {
        let packing = pack(&[(UVec2::new(384, 256), UVec2::new(3, 2))]);
        assert_eq!((packing.side, packing.places[0].tile), (512, UVec2::splat(128)));
    }
}
