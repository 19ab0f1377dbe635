//! SPIR-V as a list of instructions, each with the source line that it came from.

mod arithmetic;
mod atomics;
mod checks;
mod globals;
mod powers;
mod structure;

use std::collections::HashMap;

use mote_kernel::source::{Origin, SourceFault};
use spirv::Op;

pub(crate) use self::arithmetic::NON_FINITE;
use self::globals::Globals;
use crate::unit::TranslationUnit;

const HEADER_WORDS: usize = 5;
/// The header's word that holds the first unused id.
const BOUND: usize = 3;

/// Makes the module mean what the HLSL means, in a form that naga reads.
pub(crate) fn repair(
    module: &mut Module,
    unit: &TranslationUnit,
    warnings: &mut Vec<SourceFault>,
) -> Result<(), SourceFault> {
    checks::check_group_size(module, unit)?;
    checks::warn_of_truncation(module, unit, warnings);
    atomics::refuse_misplaced(module, unit)?;
    atomics::split_struct_copies(module);
    structure::merge_default_cases(module);
    structure::zero_undefined_values(module);
    structure::strip_layout(module);
    structure::hoist_initial_values(module);
    arithmetic::truncate_remainders(module);
    arithmetic::copy_scalar_any(module);
    arithmetic::compare_flags(module);
    arithmetic::negate_unsigned(module);
    arithmetic::match_signedness(module);
    arithmetic::cast_shifts(module);
    powers::multiply_whole_powers(module);
    powers::saturate_division_by_zero(module);
    powers::replace_zero_divisors(module);
    arithmetic::stand_in_for_non_finite(module);
    Ok(())
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    op: Op,
    operands: Vec<u32>,
    line: u32,
}

impl Instruction {
    /// Another instruction from the same line.
    fn beside(&self, op: Op, operands: impl Into<Vec<u32>>) -> Self {
        Self { op, operands: operands.into(), line: self.line }
    }
}

pub(crate) struct Module {
    header: [u32; HEADER_WORDS],
    instructions: Vec<Instruction>,
}

impl Module {
    /// Reads the words, keeping the debug lines apart from the instructions.
    pub fn parse(words: &[u32]) -> Result<Self, SourceFault> {
        let damaged = || SourceFault::new(Origin::TOP, "the HLSL compiler's output is damaged");
        let (header, mut rest) = words.split_first_chunk().ok_or_else(damaged)?;
        let (mut instructions, mut line) = (Vec::new(), 0);
        while let Some(first) = rest.first() {
            let words = rest.split_off(..((first >> 16) as usize).max(1)).ok_or_else(damaged)?;
            match (Op::from_u32(first & 0xffff).ok_or_else(damaged)?, &words[1..]) {
                (Op::Line, &[_, number, _]) => line = number,
                (
                    Op::NoLine
                    | Op::String
                    | Op::Source
                    | Op::SourceContinued
                    | Op::ModuleProcessed,
                    _,
                ) => {}
                (op, operands) => {
                    instructions.push(Instruction { op, operands: operands.to_vec(), line })
                }
            }
        }
        Ok(Self { header: *header, instructions })
    }

    /// Each word, with its line.
    pub fn words(&self) -> Vec<(u32, u32)> {
        let mut words: Vec<_> = self.header.iter().map(|&word| (word, 0)).collect();
        for Instruction { op, operands, line } in &self.instructions {
            let first = ((operands.len() as u32 + 1) << 16) | *op as u32;
            words.extend([first].iter().chain(operands).map(|&word| (word, *line)));
        }
        words
    }

    /// Replaces each instruction for which `replace` gives others. It may take new ids from its second argument.
    fn rewrite(
        &mut self,
        mut replace: impl FnMut(&Instruction, &mut dyn FnMut() -> u32) -> Option<Vec<Instruction>>,
    ) {
        let bound = &mut self.header[BOUND];
        let mut fresh = || std::mem::replace(bound, *bound + 1);
        let mut rewritten = Vec::with_capacity(self.instructions.len());
        for instruction in self.instructions.drain(..) {
            match replace(&instruction, &mut fresh) {
                Some(mut replacement) => rewritten.append(&mut replacement),
                None => rewritten.push(instruction),
            }
        }
        self.instructions = rewritten;
    }

    /// Like [`Module::rewrite`], for replacements that need new types or constants.
    fn rewrite_with_globals(
        &mut self,
        mut replace: impl FnMut(
            &Instruction,
            &mut dyn FnMut() -> u32,
            &mut Globals,
        ) -> Option<Vec<Instruction>>,
    ) {
        let mut globals = Globals::default();
        self.rewrite(|instruction, fresh| replace(instruction, fresh, &mut globals));
        let functions = self.instructions.iter().position(|it| it.op == Op::Function).unwrap_or(0);
        self.instructions.splice(functions..functions, globals.0);
    }

    /// The bits of each constant that is a scalar, or has one value in all its components.
    fn splat_constants(&self) -> HashMap<u32, u32> {
        let mut constants = HashMap::new();
        for instruction in &self.instructions {
            let known = match (instruction.op, &*instruction.operands) {
                (Op::Constant, &[_, id, bits]) => Some((id, bits)),
                (Op::ConstantComposite | Op::CompositeConstruct, [_, id, first, rest @ ..]) => {
                    let bits = constants.get(first).filter(|_| rest.iter().all(|it| it == first));
                    bits.map(|bits| (*id, *bits))
                }
                _ => None,
            };
            constants.extend(known);
        }
        constants
    }

    fn types(&self) -> Types {
        let mut types = Types::default();
        for instruction in &self.instructions {
            let is_type =
                (Op::TypeVoid as u32..=Op::TypeFunction as u32).contains(&(instruction.op as u32));
            match *instruction.operands {
                [id, ..] if is_type => drop(types.declared.insert(id, instruction.clone())),
                // After the types, only an instruction with a result starts with a type's id.
                [ty, id, ..] if types.declared.contains_key(&ty) => {
                    types.of_value.insert(id, ty);
                }
                _ => {}
            }
        }
        types
    }
}

#[derive(Default)]
struct Types {
    declared: HashMap<u32, Instruction>,
    of_value: HashMap<u32, u32>,
}

impl Types {
    /// The operands of the type `id` after that id, if it is declared with `op`.
    fn get(&self, id: u32, op: Op) -> Option<&[u32]> {
        self.declared
            .get(&id)
            .filter(|declaration| declaration.op == op)
            .map(|declaration| &declaration.operands[1..])
    }

    fn of(&self, value: u32) -> Option<u32> {
        self.of_value.get(&value).copied()
    }

    fn pointee(&self, pointer: u32) -> Option<u32> {
        self.get(self.of(pointer)?, Op::TypePointer)?.get(1).copied()
    }

    /// The type of a vector's components, or a scalar type itself.
    fn scalar(&self, id: u32) -> u32 {
        self.get(id, Op::TypeVector).map_or(id, |vector| vector[0])
    }

    /// `None` for a type that is not made of integers.
    fn is_signed(&self, id: u32) -> Option<bool> {
        self.get(self.scalar(id), Op::TypeInt).map(|int| int[1] == 1)
    }
}
