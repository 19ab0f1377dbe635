//! The macros that declare a document type and its description together.

/// Declares a struct, its `Default` and its [`Described`](crate::Described).
///
/// A field is `name: Type = default`, then optionally `=>` and [`Field`](crate::Field)'s builder
/// calls. Its doc comment is the inspector's tooltip and the reference page's text.
///
/// ```
/// mote_effect::record! {
///     /// A lamp.
///     pub struct Lamp {
///         /// How far the light reaches.
///         range: f64 = 5.0 => unit("m").non_negative(20.0),
///     }
/// }
/// assert_eq!(Lamp::default().range, 5.0);
/// ```
#[macro_export]
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident {
            $(
                $(#[doc = $field_doc:literal])*
                $field:ident: $type:ty = $default:expr $(=> $($hint:ident $arguments:tt).+)?
            ),* $(,)?
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $field_doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            pub fn record_kind() -> &'static $crate::RecordKind {
                static KIND: std::sync::LazyLock<$crate::RecordKind> = std::sync::LazyLock::new(|| {
                    $crate::record_kind!($name [$($doc)*] $(
                        $field [$($field_doc)*] $type = $default, [$($($hint $arguments)+)?]
                    )*)
                });
                &KIND
            }
        }

        impl $crate::Described for $name {
            fn kind() -> $crate::Kind {
                $crate::Kind::Record(Self::record_kind())
            }

            fn to_value(&self) -> $crate::Value {
                let values = vec![$($crate::Described::to_value(&self.$field)),*];
                $crate::Value::Record($crate::Record { kind: Self::record_kind(), values })
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                let $crate::Value::Record(record) = value else { return None };
                let mut values = (record.kind == Self::record_kind()).then(|| record.values.iter())?;
                Some(Self { $($field: $crate::Described::from_value(values.next()?)?,)* })
            }
        }
    };
}

/// Declares an enum and its [`Described`](crate::Described). Variants have no fields, or fields as
/// in [`record!`]. A variant with one field, marked `as tuple`, is written `Name(value)` in files.
#[macro_export]
macro_rules! choice {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident {
            $(
                $(#[doc = $variant_doc:literal])*
                $variant:ident $({
                    $(
                        $(#[doc = $field_doc:literal])*
                        $field:ident: $type:ty = $default:expr $(=> $($hint:ident $arguments:tt).+)?
                    ),* $(,)?
                } $(as $style:ident)?)?
            ),* $(,)?
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "a variant's fields are its form in files")]
        pub enum $name {
            $(
                $(#[doc = $variant_doc])*
                $variant $({ $($(#[doc = $field_doc])* $field: $type,)* })?,
            )*
        }

        impl $name {
            pub fn choice_kind() -> &'static $crate::ChoiceKind {
                static KIND: std::sync::LazyLock<$crate::ChoiceKind> = std::sync::LazyLock::new(|| {
                    $crate::ChoiceKind {
                        name: stringify!($name),
                        doc: concat!($($doc),*).trim().to_owned(),
                        variant_names: &[$(stringify!($variant)),*],
                        variants: vec![$($crate::RecordKind {
                            positional: stringify!($($($style)?)?) == "tuple",
                            ..$crate::record_kind!($variant [$($variant_doc)*] $($(
                                $field [$($field_doc)*] $type = $default, [$($($hint $arguments)+)?]
                            )*)?)
                        }),*],
                    }
                });
                &KIND
            }
        }

        impl $crate::Described for $name {
            fn kind() -> $crate::Kind {
                $crate::Kind::Choice(Self::choice_kind())
            }

            fn to_value(&self) -> $crate::Value {
                enum Ordinal { $($variant),* }
                let (position, values) = match self {
                    $(Self::$variant $({ $($field),* })? => {
                        (Ordinal::$variant, vec![$($($crate::Described::to_value($field)),*)?])
                    })*
                };
                let kind = &Self::choice_kind().variants[position as usize];
                $crate::Value::Record($crate::Record { kind, values })
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                let $crate::Value::Record(record) = value else { return None };
                match (record.kind.name, record.values.as_slice()) {
                    $((stringify!($variant), [$($($field),*)?]) => {
                        Some(Self::$variant $({
                            $($field: $crate::Described::from_value($field)?,)*
                        })?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! record_kind {
    (
        $name:ident [$($doc:literal)*] $(
            $field:ident [$($field_doc:literal)*] $type:ty = $default:expr,
            [$($hint:ident $arguments:tt)*]
        )*
    ) => {
        $crate::RecordKind {
            name: stringify!($name),
            doc: concat!($($doc),*).trim().to_owned(),
            fields: vec![$(
                $crate::Field::of::<$type>(stringify!($field), concat!($($field_doc),*), &$default)
                    $(.$hint $arguments)*
            ),*],
            field_names: &[$(stringify!($field)),*],
            positional: false,
        }
    };
}
