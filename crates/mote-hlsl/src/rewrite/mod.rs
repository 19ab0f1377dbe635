//! Repairs to the tokens, before the compiler sees them. Each is one small pass.

mod atomic_vectors;
mod buffer_sizes;
mod conversions;
mod expressions;
mod foreign;
mod globals;
mod initializers;
mod resources;
mod scopes;
mod semicolons;
mod switches;
mod texture_1d;
mod textures;
mod typed_loads;
mod types;
mod unsupported;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use conversions::may_be_computed_scalar;
pub(crate) use expressions::{is_matrix_type, matrix_names, unsigned_int, value_end};
pub(crate) use foreign::without_unused_foreign_code;
use mote_kernel::source::{SourceFault, Token};
use mote_kernel::{KernelKind, Label};
pub(crate) use semicolons::refuse_missing_semicolons;
pub(crate) use types::plain_scalars;
pub(crate) use unsupported::refuse_unsupported;

/// Starts the new name of an artist's function that the compiler would take for another.
pub(crate) const RENAMED: &str = "mote_own_";

/// The prelude's variable that marks a product of matrices as one by component.
pub(crate) const PRODUCT_MARK: &str = "mote_one";

/// What the artist called a function that a pass has renamed or copied.
pub(crate) fn original_name(name: &str) -> &str {
    name.trim_start_matches(RENAMED).split(resources::COPY_MARK).next().unwrap_or(name)
}

/// The passes after which the file is a flat list of declarations.
pub(crate) fn flatten(tokens: &[Token]) -> Vec<Token> {
    let tokens = globals::static_before_const(foreign::without_effect_syntax(tokens));
    let tokens = scopes::without_repeated_includes(&tokens);
    let tokens = scopes::enums_as_constants(&tokens);
    scopes::flattened_namespaces(&tokens)
}

/// Runs the other passes. The names of the uniforms are added to `uniforms`.
pub(crate) fn rewrite(
    tokens: Vec<Token>,
    kind: KernelKind,
    declared: &BTreeSet<String>,
    labels: &mut BTreeMap<String, Label>,
    uniforms: &mut BTreeSet<String>,
) -> Result<Vec<Token>, SourceFault> {
    let tokens = resources::single_samplers(conversions::vectors_passed_as_scalars(&tokens));
    let tokens = texture_1d::as_rows(&resources::specialised_functions(&tokens)?);
    let tokens = typed_loads::typed_loads(&resources::texture_lengths(&tokens))?;
    let mut tokens = buffer_sizes::buffer_sizes(&tokens);
    if kind == KernelKind::Full {
        tokens = textures::as_buffers(&tokens, labels)?;
    }
    let tokens = atomic_vectors::as_structs(tokens);
    let tokens = globals::without_const_results(&tokens);
    let tokens = globals::uniforms_as_statics(&tokens, uniforms);
    let tokens = initializers::nested_lists(tokens);
    let tokens = globals::long_tables_as_variables(&tokens);
    let tokens = scopes::lasting_for_variables(&tokens, declared);
    let tokens = switches::plain_switches(tokens);
    let tokens = expressions::own_noise(tokens, declared);
    let tokens = expressions::unsigned_literals(tokens);
    let tokens = conversions::bit_casts_of_integer_constants(tokens);
    let tokens = conversions::whole_factors(tokens, declared);
    let tokens = conversions::integer_updates(&tokens);
    let tokens = conversions::indexed_integer_updates(tokens);
    let tokens = conversions::scalars_declared_as_matrices(&tokens);
    let tokens = conversions::scalars_cast_to_matrices(&tokens);
    let tokens = expressions::unfolded_remainders(&tokens);
    let tokens = expressions::marked_matrix_products(&tokens);
    expressions::matrix_swizzles(tokens)
}
