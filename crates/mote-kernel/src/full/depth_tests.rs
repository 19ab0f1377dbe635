//! Finds the comparisons of a particle's depth with the scene's.

use naga::BinaryOperator;

use super::tracer::{Formula, Sources, Term, Tracer, Value};

/// A comparison that holds on the way to a store.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct DepthTest {
    /// Whether it holds as the particle's side grows.
    pub is_greater: bool,
    /// Whether something is added to a side, as a surface's thickness is.
    pub has_offset: bool,
    /// What the particle's side is worked out from.
    pub particle: Sources,
    /// The scene's side, with the depth buffer's name as a uniform for the texel that is read.
    pub scene: Option<Formula>,
}

impl DepthTest {
    pub fn new(
        tracer: &Tracer<'_>,
        op: BinaryOperator,
        [left, right]: [Value; 2],
        outcome: bool,
    ) -> Option<Self> {
        use BinaryOperator::*;
        let depth = tracer.depth_buffer()?;
        let sign = match op {
            Greater | GreaterEqual if outcome => 1.0,
            Less | LessEqual if !outcome => 1.0,
            Greater | GreaterEqual | Less | LessEqual => -1.0,
            _ => return None,
        };
        let terms =
            tracer.sum(left).into_iter().chain(tracer.sum(right).into_iter().map(Term::negated));
        let (fixed, terms): (Vec<_>, Vec<_>) = terms.partition(|it| it.variables.is_empty());
        let sources = |term: &Term| tracer.trace(term.variables.iter().copied());
        let (of_scene, others): (Vec<_>, Vec<_>) =
            terms.iter().partition(|it| sources(it).iter().any(|it| it.member() == Some(depth)));
        let own = others.iter().find(|it| sources(it).iter().any(|it| it.member().is_some()))?;
        let scene = of_scene.first()?;
        Some(Self {
            is_greater: own.coefficient.constant()? * sign > 0.0,
            has_offset: others.len() > 1
                || fixed.iter().any(|it| it.coefficient.constant() != Some(0.0)),
            particle: sources(own),
            scene: scene.variables.first().and_then(|&it| tracer.formula_of_depth(it)),
        })
    }
}
