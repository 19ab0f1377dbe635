//! The size of a sheet of cloth. `shaders/full/sheet.wgsl` lists its edges and triangles.

use mote_effect::Start;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub width: u32,
    /// The rows that are whole. The slots of a shorter last one are in no edge or triangle.
    pub rows: u32,
    pub spacing: f64,
}

impl Sheet {
    /// The first that is among the starting values.
    pub fn among<'a>(mut start: impl Iterator<Item = &'a Start>, capacity: u32) -> Option<Self> {
        start.find_map(|it| {
            let &Start::Sheet { width, spacing } = it else { return None };
            let width = width.clamp(1, capacity.max(1));
            Some(Self { width, rows: (capacity / width).max(1), spacing })
        })
    }

    /// The length of a list whose elements start with this value, if that is of an edge or a triangle.
    pub fn list_length(self, value: &Start) -> Option<u32> {
        let quads = (self.width - 1) * (self.rows - 1);
        // Edges lie along the rows and across them, and on both diagonals of each quad.
        let edges = (self.width - 1) * self.rows + self.width * (self.rows - 1) + 2 * quads;
        match value {
            Start::Edge { .. } | Start::EdgeLength => Some(edges),
            Start::Triangle { .. } => Some(2 * quads),
            _ => None,
        }
    }
}
