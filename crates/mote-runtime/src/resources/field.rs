//! A grid of vectors.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use glam::{UVec3, Vec3};

use crate::gpu::HeapData;

/// A vector for the centre of each cell of a box.
pub struct VectorField {
    resolution: UVec3,
    bounds: [Vec3; 2],
    vectors: Vec<Vec3>,
    /// Built when an effect first needs it.
    pub(crate) heap_data: OnceLock<Arc<HeapData>>,
}

impl VectorField {
    /// The most cells in a field.
    pub const MAX_CELLS: usize = 128 * 128 * 128;

    /// `vectors` run along X first, then Y, then Z. `None` unless there is one for each cell, there
    /// are from 1 to [`Self::MAX_CELLS`] cells, the box has a volume and every number is finite.
    pub fn new(resolution: UVec3, [low, high]: [Vec3; 2], vectors: Vec<Vec3>) -> Option<Self> {
        let cells = resolution.to_array().into_iter().map(u128::from).product::<u128>();
        let fits = (1..=Self::MAX_CELLS).contains(&vectors.len()) && cells == vectors.len() as u128;
        let finite = vectors.iter().chain([&low, &high]).all(|vector| vector.is_finite());
        (fits && finite && low.cmplt(high).all()).then_some(Self {
            resolution,
            bounds: [low, high],
            vectors,
            heap_data: OnceLock::new(),
        })
    }

    pub fn resolution(&self) -> UVec3 {
        self.resolution
    }

    /// The box's lowest and highest corner.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    pub fn vectors(&self) -> &[Vec3] {
        &self.vectors
    }

    /// As `sample_field` in `shaders/simulate/forces.wgsl` reads it: the resolution, the box's two corners, and a row a cell.
    pub(crate) fn to_heap_data(&self) -> Arc<HeapData> {
        let mut data = HeapData::of(&self.resolution.to_array());
        self.bounds.iter().chain(&self.vectors).for_each(|vector| data.push_vector(*vector, 0.0));
        Arc::new(data)
    }
}

impl fmt::Debug for VectorField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VectorField({})", self.resolution)
    }
}
