//! The members and uniforms that an entry point uses directly as divisors, factors, angles, bounds and the like.

use naga::{BinaryOperator, Expression, MathFunction, TypeInner};

use super::strides::counts_threads;
use super::tracer::{Formula, Source, Sources, Tracer, Value};
use crate::uniforms::NORMALS_ARE_UNSIGNED;

#[derive(Debug, Default)]
pub(super) struct Operands {
    pub divisors: Sources,
    pub factors: Sources,
    pub halved: Sources,
    /// All that goes into a number whose remainder is taken.
    pub wrapped: Sources,
    /// What the thread's id is divided by, as it is by the width of a grid.
    pub divides_id: Vec<Formula>,
    /// What is added up in the argument of a sine or a cosine.
    pub angles: Sources,
    /// The uniforms that go into such an argument.
    pub phases: Sources,
    /// What is converted from degrees.
    pub degrees: Sources,
    /// What is taken from a distance between members, as a spring's rest length is.
    pub rest_lengths: Vec<Formula>,
    /// What such a distance is compared with.
    pub radii: Sources,
    /// What the thread's id is compared with.
    pub thread_bounds: Sources,
    /// What the id itself, with nothing added, must stay below.
    pub id_limits: Vec<Formula>,
    /// Pairs of members of which one is compared with the other, or divided by it.
    pub ratios: Vec<[String; 2]>,
    /// What gives a bitonic sort's partner, as in `id ^ stride`.
    pub flips_id: Sources,
    /// What gives its direction, as in `id & size`.
    pub masks_id: Sources,
    /// Members that are tested for being equal in two elements, as sorted keys are.
    pub run_keys: Vec<String>,
    /// Each member that is tested for being equal to a computed value, and the originals of that value.
    pub matched: Vec<(String, Vec<Value>)>,
    /// Whether it reaches into the fourth of a matrix's vectors, and into the fourth component of the others.
    pub uses_last_vector: bool,
    pub uses_last_components: bool,
    /// Whether it takes the scene's normals from the range 0 to 1, as in `n * 2 - 1`.
    pub decodes_normals: bool,
}

impl Operands {
    pub fn note(&mut self, tracer: &Tracer<'_>, value: Value) {
        match *tracer.expression(value) {
            Expression::Binary { op, left, right } => {
                self.note_operation(tracer, op, value.with(left), value.with(right));
            }
            Expression::Math { fun: MathFunction::Sin | MathFunction::Cos, arg, .. } => {
                self.angles.extend(tracer.terms(value.with(arg)));
                self.phases.extend(
                    tracer.trace([value.with(arg)]).into_iter().filter(|it| it.uniform().is_some()),
                );
            }
            Expression::Math { fun: MathFunction::Pow, arg, .. } => {
                let base = tracer.original(value.with(arg)).map(|it| (it, tracer.expression(it)));
                let base = match base {
                    Some((it, &Expression::Math { fun: MathFunction::Abs, arg, .. })) => {
                        it.with(arg)
                    }
                    _ => value.with(arg),
                };
                self.factors.extend(tracer.copied(base));
            }
            Expression::Math { fun: MathFunction::Radians, arg, .. } => {
                self.degrees.extend(tracer.copied(value.with(arg)));
            }
            Expression::AccessIndex { base, index: 3 } if tracer.is_matrix(value.with(base)) => {
                self.uses_last_vector = true;
            }
            Expression::AccessIndex { base, index: 3 } => {
                self.uses_last_components |= matches!(*tracer.expression(value.with(base)),
                    Expression::AccessIndex { base, index: 0..3 } if tracer.is_matrix(value.with(base)));
            }
            Expression::Compose { ty, ref components } => {
                if let TypeInner::Matrix { .. } = tracer.checked.module.types[ty].inner
                    && let Some(&last) = components.get(3)
                {
                    let sources = tracer.trace([value.with(last)]);
                    self.uses_last_vector |= sources.iter().any(Source::varies);
                }
            }
            _ => {}
        }
    }

    fn note_operation(
        &mut self,
        tracer: &Tracer<'_>,
        op: BinaryOperator,
        left: Value,
        right: Value,
    ) {
        use BinaryOperator::*;
        let sides = [(left, right), (right, left)];
        let is_id = |value| {
            let sources = tracer.trace([value]);
            sources.iter().any(Source::is_id)
                && sources.iter().all(|it| it.is_id() || !it.varies())
                && counts_threads(tracer, value)
        };
        let beside_id = || sides.iter().filter(|it| is_id(it.1)).flat_map(|it| tracer.copied(it.0));
        let is_ordering = matches!(op, Less | LessEqual | Greater | GreaterEqual);
        if (is_ordering || op == Divide)
            && let Some(first) = only_member(tracer.copied(left))
            && let Some(second) = only_member(tracer.copied(right))
        {
            self.ratios.push([first, second]);
        }
        match (op, tracer.constant(left), tracer.constant(right)) {
            (Divide, _, Some(2.0)) | (Multiply, _, Some(0.5)) => {
                self.halved.extend(tracer.copied(left))
            }
            (Multiply, Some(0.5), _) => self.halved.extend(tracer.copied(right)),
            _ => {}
        }
        if matches!(op, Modulo | And) && tracer.is_integer(left) {
            self.wrapped.extend(tracer.trace([left]));
        }
        if matches!(op, Multiply | Divide) && !tracer.is_integer(left) {
            let is_conversion = |it: f64| {
                [it, 1.0 / it].iter().any(|it| (it.to_degrees() - 1.0).abs() < 0.01 || *it == 180.0)
            };
            let converted =
                sides.iter().filter(|it| tracer.constant(it.1).is_some_and(is_conversion));
            self.degrees.extend(converted.flat_map(|it| tracer.trace([it.0])));
        }
        self.decodes_normals |= matches!(op, Add | Subtract) && decodes_normal(tracer, left, right);
        if op == Divide && is_id(left) {
            self.divides_id.extend(tracer.formula(right));
        }
        match op {
            Subtract if is_distance(tracer, left) => {
                let lengths = tracer.originals(right).into_iter();
                self.rest_lengths.extend(lengths.filter_map(|it| tracer.formula(it)));
            }
            Divide | Modulo => self.divisors.extend(tracer.copied(right)),
            Multiply => self.factors.extend(sides.iter().flat_map(|it| tracer.copied(it.0))),
            ExclusiveOr => self.flips_id.extend(beside_id()),
            And => self.masks_id.extend(beside_id()),
            Equal | NotEqual if tracer.is_integer(left) => {
                let [first, second] = [left, right].map(|it| only_member(tracer.trace([it])));
                self.run_keys.extend(first.filter(|it| Some(it) == second.as_ref()));
                for (member, other) in sides {
                    let member = only_member(tracer.copied(member));
                    self.matched.extend(member.map(|it| (it, tracer.originals(other))));
                }
            }
            _ if is_ordering => {
                self.thread_bounds.extend(beside_id());
                for (limit, id) in sides {
                    let is_id = |lane: &Value| {
                        tracer.originals(*lane).iter().all(|it| tracer.thread_axis(*it).is_some())
                    };
                    let lanes = tracer.lanes(id).into_iter().zip(tracer.lanes(limit));
                    self.id_limits.extend(
                        lanes.filter(|it| is_id(&it.0)).filter_map(|it| tracer.formula(it.1)),
                    );
                }
                let distances = sides.iter().filter(|it| is_distance(tracer, it.1));
                self.radii.extend(distances.flat_map(|it| tracer.copied(it.0)));
            }
            _ => {}
        }
    }
}

/// Whether a sum or a difference is `n - 0.5` or `n * 2 - 1`, for a normal that is read from the scene.
fn decodes_normal(tracer: &Tracer<'_>, left: Value, right: Value) -> bool {
    let is_normal = |value: Value| {
        tracer.originals(value).into_iter().all(|it| tracer.is_texture_read(it))
            && tracer
                .trace([value])
                .iter()
                .filter_map(Source::uniform)
                .any(|it| it == NORMALS_ARE_UNSIGNED)
    };
    match tracer.depth_buffer().and_then(|_| tracer.constant(right)).map(f64::abs) {
        Some(0.5) => is_normal(left),
        Some(1.0) => tracer.original(left).is_some_and(|it| {
            matches!(*tracer.expression(it), Expression::Binary { op: BinaryOperator::Multiply, left, right }
                if is_normal(it.with(left)) || is_normal(it.with(right)))
        }),
        _ => false,
    }
}

/// Whether a value is the length of something that is worked out from members alone.
fn is_distance(tracer: &Tracer<'_>, value: Value) -> bool {
    use MathFunction::{Distance, Length};
    tracer.original(value).is_some_and(|it| {
        matches!(tracer.expression(it), Expression::Math { fun: Length | Distance, .. })
            && tracer.trace([it]).iter().all(|it| it.uniform().is_none())
    })
}

fn only_member(sources: Sources) -> Option<String> {
    let mut members = sources.iter().filter_map(Source::member);
    members.next().filter(|_| members.next().is_none()).map(String::from)
}
