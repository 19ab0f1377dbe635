//! The methods and subscripts of buffers and textures.

use mote_kernel::source::Token;

use super::cursor::take_angle_list;
use super::functions::parameter_list;
use super::intrinsics::atomic_inputs;
use super::signatures::plain_call;
use super::{Lowering, Value};
use crate::prelude::hlsl;
use crate::types::{Scalar, Shape, Type};

/// How many coordinates a texture of this `kind` is sampled at. `None` for a buffer or a sampler.
fn coordinates(kind: &str) -> Option<usize> {
    let shape = kind.trim_start_matches("RW").strip_prefix("Texture")?;
    let axes = ["1D", "2D"].iter().position(|it| shape.starts_with(it)).unwrap_or(2) + 1;
    Some(axes + usize::from(shape.ends_with("Array")))
}

pub(super) fn length_type(kind: &str) -> Type {
    Type::vector(Scalar::Uint, coordinates(kind).unwrap_or(1))
}

impl Lowering {
    pub(super) fn resource_index(&mut self, kind: &str, index: Value) -> Value {
        match (coordinates(kind), &index.ty) {
            (None, _) => self.whole_number(index, Scalar::Uint),
            (Some(count), &Type::Numeric(scalar, Shape::Vector(width))) if width != count => {
                self.coerced(index, &Type::vector(scalar, count))
            }
            _ => index,
        }
    }

    /// Takes the rest of the call of the method `name` of a `resource`, or of something of unknown type.
    pub(super) fn resource_method(
        &mut self,
        resource: Value,
        name: &Token,
        rest: &mut &[Token],
    ) -> Option<Value> {
        let stated = match take_angle_list(rest) {
            Some(types) => Some(self.whole_type(types.first()?)?),
            None => None,
        };
        let mut arguments = self.arguments(rest)?;
        let (kind, element) = match &resource.ty {
            Type::Resource(kind, element) => (&**kind, element.as_deref().cloned()),
            _ => ("", None),
        };
        if let Some(ty) = stated.as_ref().filter(|it| it.is_aggregate() || it.is_matrix())
            && !self.buffers_of_one_type.contains(&resource.tokens[0].text)
        {
            return self.word_by_word(resource, name, ty, arguments);
        } else if name.is("GetDimensions") {
            arguments.iter().for_each(|it| self.note_write(it));
            let is_mixed = arguments
                .iter()
                .any(|it| it.ty != arguments[0].ty || it.ty == Type::scalar(Scalar::Int));
            if is_mixed
                && kind.starts_with("Texture")
                && arguments.iter().all(|it| it.ty.is_scalar())
            {
                let has_level =
                    arguments.len() > 3 || (arguments.len() == 3 && kind == "Texture1D");
                return self.texture_size(resource, name, has_level, arguments);
            }
        }
        if name.text.starts_with("Interlocked") {
            let original = arguments.get(atomic_inputs(name).end);
            original.into_iter().for_each(|it| self.note_write(it));
        }
        let (parameter, ty) = match element {
            None if kind.ends_with("ByteAddressBuffer") => word_method(&name.text, stated.as_ref()),
            None => (None, Type::Unknown),
            Some(element) => element_method(kind, &name.text, element),
        };
        if let Some((index, wanted)) = parameter.filter(|it| it.0 < arguments.len()) {
            arguments[index] = self.coerced(arguments[index].clone(), &wanted);
        } else if name.text.starts_with("Interlocked")
            && arguments.iter().any(|it| it.ty == Type::scalar(Scalar::Float))
        {
            arguments = self.atomic_operands(name, arguments, &Type::scalar(Scalar::Uint));
        }
        // glslang evaluates a texel's address twice: for its coordinates, and for its mip level.
        if name.is("Load")
            && kind.starts_with("Texture")
            && arguments.iter().any(|it| self.has_side_effect(it))
        {
            let body = format!("return a0.Load({});", parameter_list(1..arguments.len() + 1));
            let all = [vec![resource.clone()], arguments.clone()].concat();
            if let Some(call) = self.call_generated(all, &[], &ty, &body, name) {
                return Some(call);
            }
        }
        let code = |text: &str| hlsl(text, name.origin);
        let mut call = plain_call(name, arguments, ty);
        if let Some(stated) = stated {
            call.tokens.splice(1..1, [code("<"), self.spelt(&stated, name), code(">")].concat());
        }
        let unwrapping = code(if call.ty.is_array() { ".items" } else { "" });
        Some(Value {
            tokens: [resource.tokens, code("."), call.tokens, unwrapping].concat(),
            ..call
        })
    }

    /// DirectX 9's `tex2Dlod` or `tex3Dlod`, whose coordinates `at` end with the mip level.
    pub(super) fn sample_at_level(
        &mut self,
        name: &Token,
        texture: Value,
        at: Value,
    ) -> Option<Value> {
        let Type::Resource(kind, Some(element)) = texture.ty.clone() else { return None };
        let axes = "xyz".get(..coordinates(&kind)?)?;
        let body = format!("return a0.SampleLevel(mote_sampler, a1.{axes}, a1.w);");
        let at = self.cast(at, &Type::vector(Scalar::Float, 4));
        self.call_generated(vec![texture, at], &[], &element, &body, name)
    }

    /// `Load<T>` or `Store<T>` of a struct, an array or a matrix.
    fn word_by_word(
        &mut self,
        buffer: Value,
        name: &Token,
        ty: &Type,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        self.scalar_count(ty)?;
        let is_load = name.is("Load");
        let access = |(index, (path, scalar)): (usize, (String, Scalar))| {
            let (word, at) = (Type::scalar(scalar.max(Scalar::Int)), 4 * index);
            match is_load {
                true => format!("a0.Load<{word}>(a1 + {at})"),
                false => format!("a0.Store<{word}>(a1 + {at}, {path});"),
            }
        };
        let words: Vec<String> =
            self.typed_scalars("a2", ty).into_iter().enumerate().map(access).collect();
        let types = [&Type::scalar(Scalar::Uint), ty];
        (arguments.len() == 2 - usize::from(is_load)).then_some(())?;
        let arguments = arguments.into_iter().zip(types).map(|(it, ty)| self.coerced(it, ty));
        let arguments = [buffer].into_iter().chain(arguments).collect();
        match is_load {
            true => self.of_scalars(arguments, ty, &words, name),
            false => self.call_generated(arguments, &[], &Type::Void, &words.concat(), name),
        }
    }

    /// `GetDimensions` into variables of any types. glslang wants all `uint` or all `float`.
    fn texture_size(
        &mut self,
        texture: Value,
        name: &Token,
        has_level: bool,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        let all = 1..=arguments.len();
        let is_output = |index: usize| index > usize::from(has_level);
        let modes: Vec<&str> =
            (0..=arguments.len()).map(|at| if is_output(at) { "out" } else { "in" }).collect();
        let start = |at| {
            if is_output(at) {
                format!("uint size{at};")
            } else {
                format!("uint size{at} = a{at};")
            }
        };
        let before: String = all.clone().map(start).collect();
        let sizes: Vec<String> = all.clone().map(|at| format!("size{at}")).collect();
        let after: String =
            all.filter(|&at| is_output(at)).map(|at| format!("a{at} = size{at};")).collect();
        let body = format!("{before} a0.GetDimensions({}); {after}", sizes.join(", "));
        self.call_generated([vec![texture], arguments].concat(), &modes, &Type::Void, &body, name)
    }
}

/// The index and the type of the argument that needs a conversion, and the type of the result.
type Method = (Option<(usize, Type)>, Type);

/// A method of a byte-address buffer. `stated` is the type in `Load<T>`.
fn word_method(name: &str, stated: Option<&Type>) -> Method {
    let words = |verb| {
        let width = name.strip_prefix(verb)?.parse().unwrap_or(1);
        Some(stated.cloned().unwrap_or(Type::vector(Scalar::Uint, width)))
    };
    (words("Store").map(|ty| (1, ty)), words("Load").unwrap_or(Type::Void))
}

/// A method of a texture or a structured buffer.
fn element_method(kind: &str, name: &str, element: Type) -> Method {
    let place = coordinates(kind).map(|count| (1, Type::vector(Scalar::Float, count)));
    match name {
        "Load" if kind.starts_with("Texture") && !kind.contains("MS") => {
            (coordinates(kind).map(|count| (0, Type::vector(Scalar::Int, count + 1))), element)
        }
        "Load" | "Consume" => (None, element),
        "Append" => (Some((0, element)), Type::Void),
        "IncrementCounter" | "DecrementCounter" => (None, Type::scalar(Scalar::Uint)),
        _ if name.starts_with("Sample") => (place, element),
        _ if name.starts_with("Gather") => {
            (place, element.as_numeric().map_or(Type::Unknown, |it| Type::vector(it.0, 4)))
        }
        _ => (None, Type::Unknown),
    }
}
