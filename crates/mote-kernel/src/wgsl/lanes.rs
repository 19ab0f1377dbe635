//! Scalars and vectors, and the WGSL that moves them in and out of rows of words.

use naga::{Expression, Handle, Literal, Module, ScalarKind, TypeInner};

/// The type of a scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub scalar: ScalarKind,
    pub width: usize,
}

impl Lanes {
    pub fn of(inner: &TypeInner) -> Option<Self> {
        match *inner {
            TypeInner::Scalar(scalar) => Some(Self { scalar: scalar.kind, width: 1 }),
            TypeInner::Vector { size, scalar } => {
                Some(Self { scalar: scalar.kind, width: size as usize })
            }
            _ => None,
        }
    }

    pub fn with_scalar(self, scalar: ScalarKind) -> Self {
        Self { scalar, ..self }
    }

    pub fn wgsl(self) -> String {
        let scalar = match self.scalar {
            ScalarKind::Sint => "i32",
            ScalarKind::Uint => "u32",
            ScalarKind::Bool => "bool",
            _ => "f32",
        };
        if self.width == 1 { scalar.to_owned() } else { format!("vec{}<{scalar}>", self.width) }
    }

    /// Takes the next free place for this value that lies within one row, and gives its first word.
    pub fn place(self, words: &mut usize) -> usize {
        let first = if *words % 4 + self.width > 4 { words.next_multiple_of(4) } else { *words };
        *words = first + self.width;
        first
    }

    /// The value that starts at word `lane` of the `vec4u` expression `row`.
    pub fn load(self, row: &str, lane: usize) -> String {
        let words = format!("{row}.{}", &"xyzw"[lane..lane + self.width]);
        match self.scalar {
            ScalarKind::Uint => words,
            ScalarKind::Bool => format!("{}({words})", self.wgsl()),
            _ => format!("bitcast<{}>({words})", self.wgsl()),
        }
    }

    /// The words of the expression `value`.
    pub fn words(self, value: &str) -> String {
        let unsigned = self.with_scalar(ScalarKind::Uint).wgsl();
        match self.scalar {
            ScalarKind::Uint | ScalarKind::Bool => format!("{unsigned}({value})"),
            _ => format!("bitcast<{unsigned}>({value})"),
        }
    }

    /// The number in one component's word.
    pub fn decode(self, word: u32) -> f64 {
        match self.scalar {
            ScalarKind::Sint => word.cast_signed().into(),
            ScalarKind::Uint | ScalarKind::Bool => word.into(),
            _ => shortest(f32::from_bits(word)),
        }
    }

    /// One component's word.
    pub fn encode(self, number: f64) -> u32 {
        match self.scalar {
            ScalarKind::Sint => number as i32 as u32,
            ScalarKind::Uint => number as u32,
            ScalarKind::Bool => u32::from(number != 0.0),
            _ => (number as f32).to_bits(),
        }
    }
}

/// The float by way of its shortest text, so that 0.1 does not show as 0.10000000149.
pub(crate) fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

/// The scalars of a constant, in order. `None` if it is not spelt out in the module.
pub(crate) fn constant_numbers(module: &Module, constant: Handle<Expression>) -> Option<Vec<f64>> {
    Some(match module.global_expressions[constant] {
        Expression::Literal(Literal::F32(number)) => vec![shortest(number)],
        Expression::Literal(Literal::I32(number)) => vec![number.into()],
        Expression::Literal(Literal::U32(number)) => vec![number.into()],
        Expression::Literal(Literal::Bool(flag)) => vec![u8::from(flag).into()],
        Expression::Constant(named) => constant_numbers(module, module.constants[named].init)?,
        Expression::Splat { size, value } => constant_numbers(module, value)?.repeat(size as usize),
        Expression::ZeroValue(ty) => {
            vec![0.0; scalar_count(module, ty).filter(|&count| count <= 1 << 16)?]
        }
        Expression::Compose { ref components, .. } => components
            .iter()
            .map(|&part| constant_numbers(module, part))
            .collect::<Option<Vec<_>>>()?
            .concat(),
        _ => return None,
    })
}

fn scalar_count(module: &Module, ty: Handle<naga::Type>) -> Option<usize> {
    match module.types[ty].inner {
        TypeInner::Matrix { columns, rows, .. } => Some(columns as usize * rows as usize),
        TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            scalar_count(module, base)?.checked_mul(length.get() as usize)
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| scalar_count(module, member.ty)).sum()
        }
        ref inner => Lanes::of(inner).map(|lanes| lanes.width),
    }
}
