//! Reads a glTF accessor's numbers. The gltf crate's own reader trusts the file's sizes, and panics.

use std::collections::HashMap;

use super::{MAX_VERTICES, ModelFault, file::File, list, schema};

/// An accessor whose elements have been checked to lie inside their buffers.
pub struct AccessorReader<'a> {
    pub count: usize,
    /// The numbers in an element.
    width: usize,
    /// `None` where all are zero.
    dense: Option<Array<'a>>,
    /// The sparse values, and the place among them of each element that they replace.
    sparse: Option<(Array<'a>, HashMap<usize, usize>)>,
}

impl<'a> AccessorReader<'a> {
    /// `widths` are the numbers of components that its use allows.
    pub fn open(file: &'a File, index: usize, widths: &[usize]) -> Result<Self, ModelFault> {
        let fault = |problem| ModelFault::Accessor(index, problem);
        if index >= list(&file.json["accessors"]).len() {
            return Err(fault("does not exist"));
        }
        let stored: schema::Accessor = file.get("accessors", index, "a mesh")?;
        let types = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = types.into_iter().find(|(name, _)| *name == stored.element_type);
        let width = width.map(|(_, width)| width).filter(|width| widths.contains(width));
        let width = width.ok_or_else(|| fault("has the wrong type for its use"))?;
        if stored.count > MAX_VERTICES {
            return Err(ModelFault::TooLarge);
        }

        let array = |view: usize, offset: usize, code: u32, width: usize, count: usize| {
            let component =
                Component::of(code).ok_or_else(|| fault("has no valid componentType"))?;
            let schema::BufferView { buffer, byte_offset, byte_length, byte_stride } =
                file.get("bufferViews", view, format_args!("accessors[{index}]"))?;
            let size = component.size() * width;
            let stride = byte_stride.filter(|stride| *stride > 0).unwrap_or(size);
            let needed = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let within = |buffer: &'a [u8]| {
                buffer.get(byte_offset..)?.get(..byte_length)?.get(offset..)?.get(..needed)
            };
            let bytes = within(file.buffer(buffer, view)?);
            let bytes = bytes.ok_or_else(|| fault("reaches outside its buffer"))?;
            Ok::<_, ModelFault>(Array { bytes, stride, component, normalized: stored.normalized })
        };
        let (code, count) = (stored.component_type, stored.count);
        let dense = stored.buffer_view.map(|it| array(it, stored.byte_offset, code, width, count));
        let sparse = stored.sparse.as_ref().map(|schema::Sparse { count, indices: at, values }| {
            let mut indices = array(at.buffer_view, at.byte_offset, at.component_type, 1, *count)?;
            indices.normalized = false;
            let places: HashMap<_, _> =
                (0..*count).map(|place| (indices.number(place, 0) as usize, place)).collect();
            if places.keys().any(|element| *element >= stored.count) {
                return Err(fault("replaces an element that it does not have"));
            }
            Ok((array(values.buffer_view, values.byte_offset, code, width, *count)?, places))
        });
        Ok(Self { count, width, dense: dense.transpose()?, sparse: sparse.transpose()? })
    }

    /// An element's numbers. `absent` gives those that it lacks, and all of one past the end.
    pub fn get<const N: usize>(&self, index: usize, absent: [f64; N]) -> [f64; N] {
        let replaced = self.sparse.as_ref().and_then(|(all, at)| Some((all, *at.get(&index)?)));
        let source = replaced.or(self.dense.as_ref().map(|all| (all, index)));
        std::array::from_fn(|lane| match source {
            _ if index >= self.count || lane >= self.width => absent[lane],
            Some((array, element)) => array.number(element, lane),
            None => 0.0,
        })
    }
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

struct Array<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
    normalized: bool,
}

impl Array<'_> {
    fn number(&self, element: usize, lane: usize) -> f64 {
        let size = self.component.size();
        let bytes = &self.bytes[element * self.stride + lane * size..][..size];
        let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u32::from(*byte));
        let (number, highest) = match self.component {
            Component::F32 => return f32::from_bits(bits).into(),
            Component::U32 => return bits.into(),
            Component::I8 => (f64::from(bits as i8), 127.0),
            Component::U8 => (bits.into(), 255.0),
            Component::I16 => (f64::from(bits as i16), 32767.0),
            Component::U16 => (bits.into(), 65535.0),
        };
        if self.normalized { (number / highest).max(-1.0) } else { number }
    }
}
