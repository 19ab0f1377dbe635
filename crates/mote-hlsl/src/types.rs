//! HLSL's types.

use std::{fmt, sync::Arc};

pub(crate) type Name = Arc<str>;
/// In the order in which arithmetic promotes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

const SCALARS: [(&str, Scalar); 5] = [
    ("bool", Scalar::Bool),
    ("int", Scalar::Int),
    ("uint", Scalar::Uint),
    ("float", Scalar::Float),
    ("dword", Scalar::Uint),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A width of 1 is a scalar.
    Vector(usize),
    /// Rows and columns.
    Matrix(usize, usize),
}

impl Shape {
    pub const SCALAR: Self = Self::Vector(1);

    pub fn count(self) -> usize {
        match self {
            Self::Vector(width) => width,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }

    /// The shape of an operation on both: a single number is spread, and the larger of two others is truncated.
    pub fn common(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::SCALAR, shape) | (shape, Self::SCALAR) => Some(shape),
            (Self::Matrix(1, 1), shape) | (shape, Self::Matrix(1, 1)) => Some(shape),
            (Self::Vector(a), Self::Vector(b)) => Some(Self::Vector(a.min(b))),
            (Self::Matrix(a, b), Self::Matrix(c, d)) => Some(Self::Matrix(a.min(c), b.min(d))),
            _ => (self.count() == other.count()).then_some(self),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Type {
    #[default]
    Unknown,
    Void,
    Numeric(Scalar, Shape),
    /// The length is `None` if it is left out, or could not be folded.
    Array(Box<Type>, Option<usize>),
    Struct(Name),
    /// A parameter of this type takes the type of its argument.
    Interface,
    /// A buffer, texture or sampler, with the type of its elements if it has any.
    Resource(Name, Option<Box<Type>>),
}

/// Whether `name` is a scalar, vector or matrix type such as `float3`.
pub(crate) fn is_numeric_type(name: &str) -> bool {
    Type::numeric(name).is_some()
}

impl Type {
    pub fn vector(scalar: Scalar, width: usize) -> Self {
        Self::Numeric(scalar, Shape::Vector(width))
    }

    pub fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    pub fn numeric(name: &str) -> Option<Self> {
        SCALARS.iter().find_map(|&(prefix, scalar)| {
            let size = |digit: u8| usize::from(digit - b'0');
            let shape = match *name.strip_prefix(prefix)?.as_bytes() {
                [] => Shape::SCALAR,
                [width @ b'1'..=b'4'] => Shape::Vector(size(width)),
                [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                    Shape::Matrix(size(rows), size(columns))
                }
                _ => return None,
            };
            Some(Self::Numeric(scalar, shape))
        })
    }

    pub fn as_numeric(&self) -> Option<(Scalar, Shape)> {
        if let Self::Numeric(scalar, shape) = *self { Some((scalar, shape)) } else { None }
    }

    /// Whether the types are equal, but for array lengths that are not known.
    pub fn may_equal(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(a, a_length), Self::Array(b, b_length)) => {
                a.may_equal(b) && a_length.zip(*b_length).is_none_or(|(a, b)| a == b)
            }
            _ => self == other,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Numeric(_, Shape::SCALAR))
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Numeric(_, Shape::Matrix(..)))
    }

    /// WGSL has only matrices of floats, with two rows and columns or more. Others become arrays of their rows.
    pub fn is_emulated_matrix(&self) -> bool {
        matches!(*self, Self::Numeric(scalar, Shape::Matrix(rows, columns))
            if scalar != Scalar::Float || rows == 1 || columns == 1)
    }

    /// Whether it is an array once it is lowered.
    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(..)) || self.is_emulated_matrix()
    }

    pub fn is_aggregate(&self) -> bool {
        self.is_array() || matches!(self, Self::Struct(_))
    }

    /// The type and the number of what `[]` selects.
    pub fn elements(&self) -> Option<(Self, Option<usize>)> {
        match *self {
            Self::Array(ref element, length) => Some(((**element).clone(), length)),
            Self::Numeric(scalar, Shape::Vector(width)) => {
                Some((Self::scalar(scalar), Some(width)))
            }
            Self::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                Some((Self::vector(scalar, columns), Some(rows)))
            }
            _ => None,
        }
    }

    /// The type that a declaration of it starts with once it is lowered, and the lengths that follow the name.
    pub fn declared(&self) -> (Self, String) {
        let Some((element, length)) = self.elements().filter(|_| self.is_array()) else {
            return (self.clone(), String::new());
        };
        let (base, inner) = element.declared();
        (base, format!("[{}]{inner}", length.map(|it| it.to_string()).unwrap_or_default()))
    }
}

/// As HLSL names a numeric type or a struct. Other types have only a description that tells them apart.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Struct(name) => f.write_str(name),
            Self::Numeric(scalar, shape) => {
                f.write_str(SCALARS[*scalar as usize].0)?;
                match *shape {
                    Shape::SCALAR => Ok(()),
                    Shape::Vector(width) => write!(f, "{width}"),
                    Shape::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
                }
            }
            other => write!(f, "{other:?}"),
        }
    }
}
