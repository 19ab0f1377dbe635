//! Reads a glTF accessor's numbers. The gltf crate's own reader trusts the file's sizes, and panics.

use gltf::{
    Accessor,
    accessor::{DataType, sparse::IndexType},
    buffer::View,
};

use super::{MAX_VERTICES, ModelFault};

/// Each element's `N` numbers, whatever their stored type, with any sparse values in place.
pub fn read<const N: usize>(
    accessor: &Accessor<'_>,
    buffers: &[Vec<u8>],
) -> Result<Vec<[f64; N]>, ModelFault> {
    let fault = |problem| ModelFault::Accessor(accessor.index(), problem);
    if accessor.dimensions().multiplicity() != N {
        return Err(fault("has the wrong type for its use"));
    }
    if accessor.count() > MAX_VERTICES {
        return Err(ModelFault::TooLarge);
    }
    let outside = || fault("reaches outside its buffer");
    let stored = Stored { kind: accessor.data_type(), normalized: accessor.normalized() };
    let mut elements = match accessor.view() {
        Some(view) => stored.read(&view, accessor.offset(), accessor.count(), buffers),
        None => Some(vec![[0.0; N]; accessor.count()]),
    }
    .ok_or_else(outside)?;
    if let Some(sparse) = accessor.sparse() {
        let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count());
        let kind = match indices.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let index = Stored { kind, normalized: false };
        let indices = index.read(&indices.view(), indices.offset(), count, buffers);
        let values = stored.read(&values.view(), values.offset(), count, buffers);
        for ([index], value) in
            indices.ok_or_else(outside)?.into_iter().zip(values.ok_or_else(outside)?)
        {
            *elements.get_mut(index as usize).ok_or_else(outside)? = value;
        }
    }
    Ok(elements)
}

struct Stored {
    kind: DataType,
    normalized: bool,
}

impl Stored {
    fn read<const N: usize>(
        &self,
        view: &View<'_>,
        offset: usize,
        count: usize,
        buffers: &[Vec<u8>],
    ) -> Option<Vec<[f64; N]>> {
        let buffer = buffers.get(view.buffer().index())?;
        let bytes = buffer.get(view.offset()..)?.get(..view.length())?.get(offset..)?;
        let size = self.kind.size();
        let stride = view.stride().unwrap_or(size * N);
        let element = |index: usize| {
            let bytes = bytes.get(index.checked_mul(stride)?..)?.get(..size * N)?;
            Some(std::array::from_fn(|lane| self.number(&bytes[lane * size..][..size])))
        };
        (0..count).map(element).collect()
    }

    fn number(&self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u32::from(*byte));
        let (number, highest) = match self.kind {
            DataType::F32 => return f32::from_bits(bits).into(),
            DataType::U32 => return bits.into(),
            DataType::I8 => (f64::from(bits as i8), 127.0),
            DataType::U8 => (bits.into(), 255.0),
            DataType::I16 => (f64::from(bits as i16), 32767.0),
            DataType::U16 => (bits.into(), 65535.0),
        };
        if self.normalized { (number / highest).max(-1.0) } else { number }
    }
}
