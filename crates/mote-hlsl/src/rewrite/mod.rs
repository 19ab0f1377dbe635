//! Repairs to the tokens, before the compiler sees them. Each is one small pass.

mod conversions;
mod expressions;
mod foreign;
mod globals;
mod semicolons;
mod unsupported;

use std::collections::BTreeSet;

pub(crate) use conversions::{may_be_computed_scalar, value_end};
pub(crate) use expressions::{fixed_as_float, is_matrix_type, matrix_names, unsigned_int};
pub(crate) use foreign::{without_effect_syntax, without_unused_foreign_code};
use mote_kernel::source::{SourceFault, Token};
pub(crate) use semicolons::refuse_missing_semicolons;
pub(crate) use unsupported::refuse_unsupported;

/// Starts the new name of an artist's function that the compiler would take for its own.
pub(crate) const RENAMED: &str = "mote_own_";

/// The prelude's variable that marks a product of matrices as one by component.
pub(crate) const PRODUCT_MARK: &str = "mote_one";

/// Runs the passes. The names of the uniforms are added to `uniforms`.
pub(crate) fn rewrite(
    tokens: Vec<Token>,
    declared: &BTreeSet<String>,
    uniforms: &mut BTreeSet<String>,
) -> Result<Vec<Token>, SourceFault> {
    let tokens = globals::uniforms_as_statics(&tokens, uniforms);
    let tokens = globals::constant_texture_parameters(&tokens);
    let tokens = expressions::own_noise(tokens, declared);
    let tokens = expressions::whole_powers(tokens, declared);
    let tokens = expressions::unsigned_literals(tokens);
    let tokens = conversions::whole_factors(tokens, declared);
    let tokens = conversions::integer_updates(&tokens);
    let tokens = conversions::scalars_declared_as_matrices(&tokens);
    let tokens = conversions::scalars_cast_to_matrices(&tokens);
    let tokens = expressions::unfolded_remainders(&tokens);
    let tokens = expressions::marked_matrix_products(&tokens);
    expressions::matrix_swizzles(&tokens)
}
