//! Repairs to types, variables and control flow.

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, Op, StorageClass};

use super::Module;

/// naga sends a `case` that shares its statements with `default` to the wrong ones. The default covers it.
pub(super) fn merge_default_cases(module: &mut Module) {
    module.rewrite(|instruction, _| {
        let (Op::Switch, [selector, default, cases @ ..]) =
            (instruction.op, instruction.operands.as_slice())
        else {
            return None;
        };
        let others = cases.chunks(2).filter(|case| case.last() != Some(default)).flatten();
        Some(vec![instruction.beside(
            Op::Switch,
            [selector, default].into_iter().chain(others).copied().collect::<Vec<_>>(),
        )])
    });
}

/// A function that can reach its end without a `return` gives an undefined value, which naga misplaces.
pub(super) fn zero_undefined_values(module: &mut Module) {
    let undefined = module.instructions.extract_if(.., |instruction| instruction.op == Op::Undef);
    let zeros: Vec<_> =
        undefined.map(|it| it.beside(Op::ConstantNull, it.operands.clone())).collect();
    let functions = module
        .instructions
        .iter()
        .position(|instruction| instruction.op == Op::Function)
        .unwrap_or(0);
    module.instructions.splice(functions..functions, zeros);
}

/// HLSL packs buffers in ways that WGSL cannot spell. No buffer comes from the CPU, so naga may lay them out.
pub(super) fn strip_layout(module: &mut Module) {
    use Decoration::*;
    module.instructions.retain(|instruction| {
        let decoration = match instruction.op {
            Op::Decorate => instruction.operands.get(1),
            Op::MemberDecorate => instruction.operands.get(2),
            _ => None,
        };
        let decoration = decoration.and_then(|&decoration| Decoration::from_u32(decoration));
        !matches!(
            decoration,
            Some(
                Offset
                    | ArrayStride
                    | MatrixStride
                    | RowMajor
                    | ColMajor
                    | NonWritable
                    | Coherent
                    | Volatile
            )
        )
    });
}

/// Moves each constant that the entry point stores in a `static` into the variable's declaration,
/// where it is a uniform's default or an attribute's value at birth.
pub(super) fn hoist_initial_values(module: &mut Module) {
    let entry = module
        .instructions
        .iter()
        .find(|instruction| instruction.op == Op::EntryPoint)
        .map(|entry| entry.operands[1]);
    let (mut constants, mut statics) = (HashSet::new(), HashSet::new());
    let mut stores: HashMap<u32, Vec<(usize, u32)>> = HashMap::new();
    let mut function = None;
    for (index, instruction) in module.instructions.iter().enumerate() {
        match (instruction.op, instruction.operands.as_slice()) {
            (
                Op::Constant
                | Op::ConstantComposite
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantNull,
                &[_, id, ..],
            ) => {
                constants.insert(id);
            }
            (Op::Variable, &[_, id, class]) if class == StorageClass::Private as u32 => {
                statics.insert(id);
            }
            (Op::Function, &[_, id, ..]) => function = Some(id),
            (Op::Store, &[target, value, ..]) if function == entry => {
                stores.entry(target).or_default().push((index, value))
            }
            _ => {}
        }
    }
    stores.retain(|target, stores| {
        statics.contains(target) && matches!(**stores, [(_, value)] if constants.contains(&value))
    });
    let hoisted: HashSet<usize> = stores.values().map(|stores| stores[0].0).collect();

    // A variable must follow the constant that it names, so these go after all the others.
    let (mut rewritten, mut moved) = (Vec::new(), Vec::new());
    for (index, mut instruction) in module.instructions.drain(..).enumerate() {
        if instruction.op == Op::Function {
            rewritten.append(&mut moved);
        }
        match instruction
            .operands
            .get(1)
            .and_then(|id| stores.get(id))
            .filter(|_| instruction.op == Op::Variable)
        {
            Some(stores) => {
                instruction.operands.push(stores[0].1);
                moved.push(instruction);
            }
            None if hoisted.contains(&index) => {}
            None => rewritten.push(instruction),
        }
    }
    module.instructions = rewritten;
}
