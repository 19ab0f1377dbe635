//! Repairs to the tokens, before the compiler sees them. Each is one small pass.

mod atomic_vectors;
mod bindless;
mod buffer_sizes;
mod comparisons;
mod expressions;
mod foreign;
mod globals;
mod initializer_calls;
mod resources;
mod scopes;
mod semantics;
mod switches;
mod texture_shapes;
mod textures;
mod typed_loads;
mod types;
mod unsupported;
mod unused;
mod vector_stores;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use bindless::as_globals as resources_as_globals;
pub(crate) use expressions::{plain_literals, swizzled_elements, value_end, variable_start};
pub(crate) use initializer_calls::anchored as anchored_initializer_calls;
use mote_kernel::source::{SourceFault, Token};
use mote_kernel::{KernelKind, Label};
pub(crate) use resources::COPY_MARK;
pub(crate) use scopes::{lasting_for_variables, statement_end};
pub(crate) use typed_loads::buffers_of_one_type;
pub(crate) use unsupported::{refuse_unsupported, warn_of_stand_ins};
pub(crate) use unused::{without_unused_code, without_unused_functions, without_unused_members};

/// Starts the new name of an artist's function that the compiler would take for another.
pub(crate) const RENAMED: &str = "mote_own_";

/// What the artist called a function that a pass has renamed or copied.
pub(crate) fn original_name(name: &str) -> &str {
    name.trim_start_matches(RENAMED).split(COPY_MARK).next().unwrap_or(name)
}

/// The passes after which the file is a flat list of declarations.
pub(crate) fn flatten(tokens: &[Token]) -> Vec<Token> {
    let tokens = globals::static_before_const(foreign::without_effect_syntax(tokens));
    let tokens = scopes::without_repeated_includes(&scopes::aliases_as_typedefs(tokens));
    let tokens = scopes::enums_as_constants(&scopes::separate_structs(tokens));
    scopes::flattened_namespaces(&tokens)
}

/// The passes that follow the prelude's macros, after which each uniform stands alone and each scalar has one name.
pub(crate) fn plain_declarations(
    tokens: Vec<Token>,
    warnings: &mut Vec<SourceFault>,
) -> Vec<Token> {
    let tokens =
        semantics::without_repeats(&comparisons::as_samples(expressions::unsigned_int(tokens)));
    types::plain_scalars(&globals::opened_blocks(&tokens), warnings)
}

/// The passes that follow the lowering by type. The names of the uniforms are added to `uniforms`.
pub(crate) fn rewrite(
    tokens: Vec<Token>,
    kind: KernelKind,
    declared: &BTreeSet<String>,
    labels: &mut BTreeMap<String, Label>,
    uniforms: &mut BTreeSet<String>,
) -> Result<Vec<Token>, SourceFault> {
    let tokens = texture_shapes::as_plain_textures(&resources::specialised_functions(&tokens)?)?;
    let tokens = typed_loads::typed_loads(&resources::texture_lengths(&tokens))?;
    let mut tokens = buffer_sizes::buffer_sizes(&vector_stores::through_functions(&tokens));
    if kind == KernelKind::Full {
        tokens = textures::as_buffers(&tokens, labels)?;
    }
    let tokens = atomic_vectors::as_structs(tokens);
    let tokens = globals::uniforms_as_statics(&tokens, uniforms);
    let tokens = globals::long_tables_as_variables(&tokens);
    let tokens = switches::plain_switches(tokens);
    expressions::matrix_swizzles(expressions::own_noise(tokens, declared))
}
