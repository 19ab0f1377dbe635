//! Reads the names of types, and writes them in their plainest form.

use mote_kernel::source::{Token, is_at};

use super::cursor::{take, take_angle_list, take_brackets, take_name, take_words};
use super::{Lowering, Symbol};
use crate::declarations::{MODIFIERS, is_buffer, is_texture_or_sampler};
use crate::prelude::hlsl;
use crate::types::{Scalar, Shape, Type};

impl Lowering {
    /// Takes a type's name off `rest`, if one is there.
    pub(super) fn type_name(&mut self, rest: &mut &[Token]) -> Option<Type> {
        let mut after = *rest;
        take_words(&mut after, &["struct", "class", "typename", "unorm", "snorm"]);
        let name = take_name(&mut after)?;
        let mut ty = match self.symbol(&name.text) {
            Some(Symbol::Variable(_)) => return None,
            Some(Symbol::Type(ty)) if !is_at(after, 0, "<") => ty.clone(),
            _ => self.nested(name, |this| this.built_in_or_template(name, &mut after))?,
        };
        while let (Type::Struct(outer), [colons, inner, tail @ ..]) = (&ty, after)
            && colons.is("::")
            && let Some(Symbol::Type(inner)) = self.structs.get(outer)?.scope.get(&inner.text)
        {
            (ty, after) = (inner.clone(), tail);
        }
        *rest = after;
        Some(ty)
    }

    /// The type that `tokens` name with nothing left over, as in a cast.
    pub(super) fn whole_type(&mut self, mut tokens: &[Token]) -> Option<Type> {
        take_words(&mut tokens, &MODIFIERS);
        let base = self.type_name(&mut tokens)?;
        let (ty, _) = self.array_lengths(base, &mut tokens)?;
        tokens.is_empty().then_some(ty)
    }

    /// Takes any `[N]` off `rest`. Gives the array of `element` that they make, and their lowered tokens.
    pub(super) fn array_lengths(
        &mut self,
        element: Type,
        rest: &mut &[Token],
    ) -> Option<(Type, Vec<Token>)> {
        let (mut lengths, mut tokens) = (Vec::new(), Vec::new());
        while let Some((open, inside, close)) = take_brackets(rest, "[") {
            let length =
                if inside.is_empty() { None } else { Some(self.whole_expression(inside)?) };
            let count = length.as_ref().and_then(|it| usize::try_from(it.integer()?).ok());
            lengths.push(count.filter(|&count| count > 0));
            tokens.push(open.clone());
            // The compiler cannot fold every length that is known here.
            match count {
                Some(count) => tokens.extend(hlsl(&count.to_string(), open.origin)),
                None => tokens.extend(length.into_iter().flat_map(|it| it.tokens)),
            }
            tokens.push(close.clone());
        }
        let array = |element, length| Type::Array(Box::new(element), length);
        Some((lengths.into_iter().rfold(element, array), tokens))
    }

    fn built_in_or_template(&mut self, name: &Token, rest: &mut &[Token]) -> Option<Type> {
        match &*name.text {
            "void" => Some(Type::Void),
            _ if self.struct_templates.contains_key(&name.text) => {
                let arguments = self.template_arguments(rest)?;
                self.struct_instance(name, arguments)
            }
            "vector" | "Vector" | "matrix" | "Matrix" => self.spelt_out_numeric(name, rest),
            _ if is_buffer(name) || is_texture_or_sampler(name) || name.is("ConstantBuffer") => {
                let has_elements =
                    name.text.contains("Texture") || name.text.contains("Structured");
                let element = match take_angle_list(rest) {
                    Some(arguments) => Some(self.whole_type(arguments.first()?)?),
                    None => has_elements.then(|| Type::vector(Scalar::Float, 4)),
                };
                Some(Type::Resource(name.text.clone(), element.map(Box::new)))
            }
            other => Type::numeric(other),
        }
    }

    /// `vector<float, 3>` or `matrix<float, 3, 4>`. Each size that is left out is 4.
    fn spelt_out_numeric(&mut self, name: &Token, rest: &mut &[Token]) -> Option<Type> {
        let arguments = take_angle_list(rest).unwrap_or_default();
        let scalar = match arguments.first() {
            Some(first) => self.whole_type(first)?.as_numeric()?.0,
            None => Scalar::Float,
        };
        let mut size = |index: usize| {
            let Some(size) = arguments.get(index) else { return Some(4) };
            self.whole_expression(size)?
                .integer()
                .filter(|it| (1..=4).contains(it))
                .map(|it| it as _)
        };
        let shape = match name.text.eq_ignore_ascii_case("vector") {
            true => Shape::Vector(size(1)?),
            false => Shape::Matrix(size(1)?, size(2)?),
        };
        Some(Type::Numeric(scalar, shape))
    }

    /// The name of `ty`, for the source at `place`.
    pub(super) fn spelt(&mut self, ty: &Type, place: &Token) -> Vec<Token> {
        let code = |text: &str| hlsl(text, place.origin);
        match ty {
            _ if ty.is_array() => self.named_array(ty, "typedef BASE NAME LENGTHS;", place),
            Type::Resource(name, None) => code(name),
            Type::Resource(name, Some(element)) => {
                // glslang has no buffers of arrays.
                let element = match element.is_array() {
                    true => {
                        self.named_array(element, "struct NAME { BASE items LENGTHS; };", place)
                    }
                    false => self.spelt(element, place),
                };
                [code(&format!("{name}<")), element, code(">")].concat()
            }
            _ => code(&ty.to_string()),
        }
    }

    /// The name that a declaration of this `form` gives to an array. It is added to the output once.
    fn named_array(&mut self, array: &Type, form: &str, place: &Token) -> Vec<Token> {
        let (base, lengths) = array.declared();
        let key = form.replace("LENGTHS", &lengths).replace("BASE", &base.to_string());
        let fresh = format!("mote_array_{}", self.generated_types.len());
        let name = self.generated_types.entry(key).or_insert_with(|| {
            let own = form.replace("LENGTHS", &lengths).replace("NAME", &fresh);
            self.output.extend(hlsl(&own.replace("BASE", &base.to_string()), place.origin));
            fresh.into()
        });
        hlsl(name, place.origin)
    }

    /// Takes the type in `(TYPE)` off `rest`, if a cast is there.
    pub(super) fn cast_type(&mut self, rest: &mut &[Token]) -> Option<Type> {
        let mut after = *rest;
        let ty = self.whole_type(take_brackets(&mut after, "(")?.1)?;
        take(&mut after, ".").is_none().then_some(())?;
        *rest = after;
        Some(ty)
    }
}
