//! Writes fluids as OpenVDB: file version 224, with 5-4-3 trees that hold only the cells with any gas.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufWriter, Seek, Write},
    path::Path,
};

use glam::{DMat4, UVec3, Vec4};
use mote_runtime::authoring::FluidCells;

use crate::ExportError;

const MAGIC: u64 = 0x5644_4220;
const FILE_VERSION: u32 = 224;
const LIBRARY_VERSION: [u32; 2] = [9, 0];
/// A node stores its active values alone, and the others are the background.
const COMPRESS_ACTIVE_MASK: u32 = 2;
const ONLY_ACTIVE_VALUES: u8 = 0;
/// The bits of a coordinate that a leaf, a lower node and the upper node take. One upper node holds any fluid.
const LEAF_BITS: u32 = 3;
const LOWER_BITS: u32 = 4;
const UPPER_BITS: u32 = 5;

/// The names that other programs expect for the channels of the gas.
const CHANNELS: [&str; 4] = ["density", "temperature", "fuel", "flame"];

#[derive(Default)]
struct Leaf {
    mask: [u64; 8],
    values: Vec<f32>,
}

/// One named field.
struct Grid {
    name: String,
    /// The floats in a value: 1 or 3.
    width: usize,
    to_world: DMat4,
    /// The leaves, by their lower node's place in the upper one and then their own in that.
    nodes: BTreeMap<u32, BTreeMap<u32, Leaf>>,
    bounds: Option<[UVec3; 2]>,
}

/// A child's place in a node of `bits`, where Z changes fastest.
fn child_index(coordinate: UVec3, bits: u32) -> u32 {
    let UVec3 { x, y, z } = coordinate & ((1 << bits) - 1);
    (x << bits | y) << bits | z
}

/// Every coordinate below `size`, in the order of a node's children.
fn in_node_order(UVec3 { x, y, z }: UVec3) -> impl Iterator<Item = UVec3> {
    (0..x).flat_map(move |i| (0..y).flat_map(move |j| (0..z).map(move |k| UVec3::new(i, j, k))))
}

impl Grid {
    fn add(&mut self, cell: UVec3, value: &[f32]) {
        let lower = self
            .nodes
            .entry(child_index(cell >> (LEAF_BITS + LOWER_BITS), UPPER_BITS))
            .or_default();
        let leaf = lower.entry(child_index(cell >> LEAF_BITS, LOWER_BITS)).or_default();
        let bit = child_index(cell, LEAF_BITS);
        leaf.mask[bit as usize / 64] |= 1 << (bit % 64);
        leaf.values.extend(value);
        self.bounds =
            Some(self.bounds.map_or([cell; 2], |[low, high]| [low.min(cell), high.max(cell)]));
    }

    fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.nodes.values().flat_map(BTreeMap::values)
    }

    /// All that precedes the leaves' values.
    fn head(&self) -> Vec<u8> {
        let mut out = COMPRESS_ACTIVE_MASK.to_le_bytes().to_vec();
        let corner = |at: UVec3| at.to_array().map(u32::to_le_bytes).concat();
        let voxels = self.leaves().map(|leaf| leaf.values.len() / self.width).sum::<usize>() as u64;
        let mut metadata = vec![
            ("name", "string", self.name.clone().into_bytes()),
            ("file_voxel_count", "int64", voxels.to_le_bytes().into()),
            match self.width {
                1 => ("class", "string", b"fog volume".into()),
                _ => ("vector_type", "string", b"contravariant relative".into()),
            },
        ];
        if let Some([low, high]) = self.bounds {
            metadata.extend([
                ("file_bbox_min", "vec3i", corner(low)),
                ("file_bbox_max", "vec3i", corner(high)),
            ]);
        }
        push_metadata(&mut out, &metadata);
        push_counted(&mut out, b"AffineMap");
        out.extend(self.to_world.to_cols_array().map(f64::to_le_bytes).concat());

        // One buffer for each leaf, the background, no tiles, and the upper node if there is any.
        out.extend(1_u32.to_le_bytes());
        out.extend(vec![0; 4 * self.width + 4]);
        out.extend(u32::from(!self.nodes.is_empty()).to_le_bytes());
        if !self.nodes.is_empty() {
            out.extend(corner(UVec3::ZERO));
            push_node(&mut out, self.nodes.keys(), UPPER_BITS);
        }
        for leaves in self.nodes.values() {
            push_node(&mut out, leaves.keys(), LOWER_BITS);
            out.extend(leaves.values().flat_map(|leaf| leaf.mask).flat_map(u64::to_le_bytes));
        }
        out
    }

    fn write(&self, out: &mut (impl Write + Seek)) -> io::Result<()> {
        let mut descriptor = Vec::new();
        let tree = if self.width == 1 { "Tree_float_5_4_3" } else { "Tree_vec3s_5_4_3" };
        // The last names the grid that it shares its tree with.
        for text in [&self.name, tree, ""] {
            push_counted(&mut descriptor, text.as_bytes());
        }
        let head = self.head();
        let start = out.stream_position()? + descriptor.len() as u64 + 3 * 8;
        let values = start + head.len() as u64;
        let leaf_bytes = |leaf: &Leaf| (size_of_val(&leaf.mask) + 1 + 4 * leaf.values.len()) as u64;
        let end = values + self.leaves().map(leaf_bytes).sum::<u64>();
        out.write_all(
            &[descriptor, [start, values, end].map(u64::to_le_bytes).concat(), head].concat(),
        )?;
        for Leaf { mask, values } in self.leaves() {
            out.write_all(&mask.map(u64::to_le_bytes).concat())?;
            out.write_all(&[ONLY_ACTIVE_VALUES])?;
            out.write_all(&Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes())))?;
        }
        Ok(())
    }
}

fn push_counted(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend(bytes);
}

/// Each entry is a name, a type and a value.
fn push_metadata(out: &mut Vec<u8>, entries: &[(&str, &str, Vec<u8>)]) {
    out.extend((entries.len() as u32).to_le_bytes());
    for (name, kind, value) in entries {
        [name.as_bytes(), kind.as_bytes(), value].into_iter().for_each(|it| push_counted(out, it));
    }
}

/// An inner node that has children and no tiles: the mask of each, and no values.
fn push_node<'a>(out: &mut Vec<u8>, children: impl Iterator<Item = &'a u32>, bits: u32) {
    let mut masks = vec![0_u8; 2 << (3 * bits - 3)];
    children.for_each(|child| masks[*child as usize / 8] |= 1 << (child % 8));
    out.extend(masks);
    out.push(ONLY_ACTIVE_VALUES);
}

/// A grid for each channel of the gas, and one for its velocity.
fn grids_of(prefix: &str, fluid: &FluidCells) -> Vec<Grid> {
    let grid = |name: &str, width| Grid {
        name: format!("{prefix}{name}"),
        width,
        to_world: fluid.to_world.into(),
        nodes: BTreeMap::new(),
        bounds: None,
    };
    let (mut channels, mut velocity) = (CHANNELS.map(|name| grid(name, 1)), grid("velocity", 3));
    let side = 1 << LEAF_BITS;
    for first in in_node_order(fluid.cells.map(|it| it.div_ceil(side))).map(|leaf| leaf * side) {
        for cell in
            in_node_order((fluid.cells - first).min(UVec3::splat(side))).map(|it| first + it)
        {
            let gas = fluid.gas(cell);
            if gas != Vec4::ZERO {
                velocity.add(cell, &fluid.velocity(cell).to_array());
                let amounts = channels.iter_mut().zip(gas.to_array()).filter(|(_, it)| *it != 0.0);
                amounts.for_each(|(grid, amount)| grid.add(cell, &[amount]));
            }
        }
    }
    channels.into_iter().chain([velocity]).collect()
}

/// Readers cache by it, so it is a hash of the contents, and the same file comes out each time.
fn uuid(grids: &[Grid]) -> String {
    let mut hasher = DefaultHasher::new();
    for leaf in grids.iter().flat_map(Grid::leaves) {
        leaf.mask.hash(&mut hasher);
        leaf.values.iter().for_each(|value| value.to_bits().hash(&mut hasher));
    }
    let first = hasher.finish();
    grids.iter().for_each(|grid| {
        (&grid.name, grid.to_world.to_cols_array().map(f64::to_bits)).hash(&mut hasher)
    });
    let digits = format!("{first:016x}{:016x}", hasher.finish());
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}

/// Writes the fluids, which were read with their velocities. Each comes with what its grids' names start with.
pub fn save_vdb(path: &Path, fluids: &[(String, FluidCells)]) -> Result<(), ExportError> {
    let grids: Vec<_> = fluids.iter().flat_map(|(prefix, fluid)| grids_of(prefix, fluid)).collect();
    let mut header = MAGIC.to_le_bytes().to_vec();
    header.extend(
        [FILE_VERSION, LIBRARY_VERSION[0], LIBRARY_VERSION[1]].map(u32::to_le_bytes).concat(),
    );
    // It has the offsets of its grids, so a reader can load one alone.
    header.push(1);
    header.extend(uuid(&grids).bytes());
    push_metadata(&mut header, &[("creator", "string", b"Mote".into())]);
    header.extend((grids.len() as u32).to_le_bytes());
    let written = mote_effect::write_atomically(path, |file| {
        let mut out = BufWriter::new(file);
        out.write_all(&header)?;
        grids.iter().try_for_each(|grid| grid.write(&mut out))?;
        out.flush()
    });
    written.map_err(|cause| ExportError::write(path, cause))
}
