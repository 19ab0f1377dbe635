//! The types and constants that a repair adds to a module.

use spirv::{Op, StorageClass};

use super::{Instruction, Types};

/// naga merges equal types, so none is looked for among those that the module has.
#[derive(Default)]
pub(super) struct Globals(pub Vec<Instruction>);

type Fresh<'a> = &'a mut dyn FnMut() -> u32;

impl Globals {
    fn add(&mut self, op: Op, before_id: &[u32], after_id: &[u32], fresh: Fresh<'_>) -> u32 {
        let id = fresh();
        self.0.push(Instruction { op, operands: [before_id, &[id], after_id].concat(), line: 0 });
        id
    }

    /// A scalar or vector of type `ty` with `bits` in each component.
    pub fn constant(&mut self, types: &Types, ty: u32, bits: u32, fresh: Fresh<'_>) -> u32 {
        let scalar = self.add(Op::Constant, &[types.scalar(ty)], &[bits], fresh);
        let Some(&[_, width]) = types.get(ty, Op::TypeVector) else { return scalar };
        self.add(Op::ConstantComposite, &[ty], &vec![scalar; width as usize], fresh)
    }

    pub fn index(&mut self, index: u32, fresh: Fresh<'_>) -> u32 {
        let ty = self.add(Op::TypeInt, &[], &[32, 1], fresh);
        self.add(Op::Constant, &[ty], &[index], fresh)
    }

    /// The boolean type with as many components as `ty`.
    pub fn flags_like(&mut self, types: &Types, ty: u32, fresh: Fresh<'_>) -> u32 {
        let flag = self.add(Op::TypeBool, &[], &[], fresh);
        let Some(&[_, width]) = types.get(ty, Op::TypeVector) else { return flag };
        self.add(Op::TypeVector, &[], &[flag, width], fresh)
    }

    pub fn pointer(&mut self, class: StorageClass, ty: u32, fresh: Fresh<'_>) -> u32 {
        self.add(Op::TypePointer, &[], &[class as u32, ty], fresh)
    }
}
