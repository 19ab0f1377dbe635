//! Reads RON into a [`Value`], led by its [`Kind`].

use std::{collections::BTreeMap, fmt};

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{Outline, SyntaxError, tokens::tokens, typos};
use crate::{
    Effect, FileKind, Kind, Place, Record, RecordKind, Scene, Value,
    kernel_use::kernel_value_records,
};

/// Reads the syntax only. The result still has to be checked against its kind and limits.
pub(crate) fn read(kind: &Kind, text: &str, outline: &Outline) -> Result<Value, SyntaxError> {
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let read = with_brackets(&with_plain_spaces(&with_forward_slashes(text, outline)), outline);
    options.from_str_seed(&read, Reader(kind)).map_err(|error| {
        use ron::Error::*;
        // ron's span is the last thing that it consumed: the culprit itself where that was read
        // and refused, and otherwise whatever came before it.
        let position = match error.code {
            NoSuchEnumVariant { .. }
            | NoSuchStructField { .. }
            | DuplicateStructField { .. }
            | ExpectedDifferentStructName { .. } => error.span.start,
            _ => error.span.end,
        };
        let offset = offset_without_brackets(&read, position, outline);
        if let Some((offset, message)) = typos::explain(text, offset) {
            return SyntaxError { place: Place::at_byte(text, offset), message };
        }
        let place = Place::at_byte(text, offset);
        let mut message = error.code.to_string();
        if let Some(initial) = message.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        if let Some(stray) = place.source_line.chars().nth(place.column - 1)
            && (!stray.is_ascii() || stray.is_control())
        {
            message += &format!(" (the character here is U+{:04X})", u32::from(stray));
        }
        SyntaxError { place, message }
    })
}

/// People type `"art\new.png"`, where RON would see a newline. In a path a backslash is a
/// separator, unless it escapes a quote or starts `\u{`. Every character keeps its place.
fn with_forward_slashes(text: &str, outline: &Outline) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for path in &outline.paths {
        let mut index = path.start;
        while index < path.end {
            match &text.as_bytes()[index..path.end] {
                [b'\\', b'\\', ..] => {
                    bytes[index..index + 2].fill(b'/');
                    index += 1;
                }
                [b'\\', b'"', ..] | [b'\\', b'u', b'{', ..] => {}
                [b'\\', ..] => bytes[index] = b'/',
                _ => {}
            }
            index += 1;
        }
    }
    String::from_utf8(bytes).expect("only ASCII was replaced, with ASCII")
}

/// Text from a web page or a chat is often indented with no-break spaces, which ron refuses. Every byte keeps its place.
fn with_plain_spaces(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for token in tokens(text).chain(std::iter::once(text.len()..text.len())) {
        let gap = text[plain.len()..token.start].bytes();
        plain.extend(gap.map(|byte| if byte.is_ascii() { char::from(byte) } else { ' ' }));
        plain.push_str(&text[token]);
    }
    plain
}

/// People type `Drag` for `Drag()`, and ron cannot look ahead to tell them apart. So every name gets brackets.
fn with_brackets(text: &str, outline: &Outline) -> String {
    let starts = [0].into_iter().chain(outline.bare_names.iter().copied());
    let ends = outline.bare_names.iter().copied().chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end]).collect::<Vec<_>>().join("()")
}

/// The byte offset in the original text of a position in `read`, its form [`with_brackets`].
fn offset_without_brackets(read: &str, position: ron::error::Position, outline: &Outline) -> usize {
    let line_start: usize = read.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
    let before = read[line_start..].chars().take(position.col - 1);
    let mut offset = line_start + before.map(char::len_utf8).sum::<usize>();
    for &end in &outline.bare_names {
        offset -= offset.saturating_sub(end).min("()".len());
    }
    offset
}

/// Makes each run of separators one forward slash, or two where a network path starts.
fn tidy_path(path: &str) -> String {
    let parts: Vec<_> = path.split(['/', '\\']).collect();
    let leading = parts.iter().take(parts.len() - 1).take_while(|part| part.is_empty()).count();
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    "/".repeat(leading.min(2)) + &parts.join("/")
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Kind);

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        match self.0 {
            Kind::Record(kind) => {
                source.deserialize_struct(kind.name, kind.field_names, RecordReader(kind))
            }
            Kind::Choice(choice) => {
                source.deserialize_enum(choice.name, choice.variant_names, self)
            }
            Kind::Optional(_) => source.deserialize_option(self),
            Kind::List(_) => source.deserialize_seq(self),
            Kind::Map(_) => source.deserialize_map(self),
            _ => source.deserialize_any(self),
        }
    }
}

// A plain value of the wrong kind is kept, for the check to refuse by its field's name.
impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.in_words())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(if *self.0 == Kind::Ranged {
            Value::Numbers(vec![number; 2])
        } else {
            Value::Number(number)
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        let is_path = match self.0 {
            Kind::Any => FileKind::of_uniform(text).is_some(),
            kind => matches!(kind, Kind::File(_)),
        };
        Ok(Value::Text(if is_path { tidy_path(text) } else { text.to_owned() }))
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Absent)
    }

    /// A bare word, as where the quotes were forgotten.
    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::List(Vec::new()))
    }

    fn visit_some<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        match self.0 {
            Kind::Optional(kind) => Reader(kind).deserialize(source),
            _ => self.deserialize(source),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let entry_kind = if let Kind::List(kind) = self.0 { kind } else { &Kind::Number };
        let mut entries = Vec::new();
        while let Some(entry) = source.next_element_seed(Reader(entry_kind))? {
            entries.push(entry);
        }
        let number =
            |entry: &Value| if let Value::Number(number) = entry { Some(*number) } else { None };
        Ok(match (self.0, entries.iter().map(number).collect::<Option<Vec<_>>>()) {
            (Kind::List(_), _) | (_, None) => Value::List(entries),
            (Kind::Color, Some(rgb)) if rgb.len() == 3 => {
                Value::Numbers([&rgb[..], &[1.0]].concat())
            }
            (_, Some(numbers)) => Value::Numbers(numbers),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        match self.0 {
            Kind::Map(kind) => {
                let mut map = BTreeMap::new();
                while let Some(name) = source.next_key::<String>()? {
                    if map.contains_key(&name) {
                        return Err(de::Error::custom(format!("{name:?} is given twice")));
                    }
                    map.insert(name, source.next_value_seed(Reader(kind))?);
                }
                Ok(Value::Map(map))
            }
            // ron does not pass on the name of a record that it was not told to expect.
            Kind::Any => {
                let first = source.next_key_seed(Identifier)?.unwrap_or_default();
                let mut kinds = kernel_value_records().into_iter();
                let Some(kind) = kinds.find(|kind| kind.field_names.contains(&first.as_str()))
                else {
                    let problem = format!("`{first}` is no field of Curve, Gradient or Texture");
                    return Err(de::Error::custom(problem));
                };
                RecordReader(kind).read_fields(Some(first), source)
            }
            _ => Err(de::Error::invalid_type(de::Unexpected::Other("named fields"), &self)),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, source: A) -> Result<Value, A::Error> {
        let Kind::Choice(choice) = self.0 else {
            return Err(de::Error::invalid_type(de::Unexpected::Enum, &self));
        };
        let (index, variant) = source.variant_seed(Variant(choice.variant_names))?;
        let kind = &choice.variants[index];
        match kind.fields.as_slice() {
            [field] if kind.positional => {
                let values = vec![variant.newtype_variant_seed(Reader(&field.kind))?];
                Ok(Value::Record(Record { kind, values }))
            }
            _ => variant.struct_variant(kind.field_names, RecordReader(kind)),
        }
    }
}

struct RecordReader(&'static RecordKind);

impl RecordReader {
    fn read_fields<'de, A: MapAccess<'de>>(
        self,
        mut name: Option<String>,
        mut source: A,
    ) -> Result<Value, A::Error> {
        let mut record = self.0.default_record();
        let mut given = Vec::new();
        while let Some(current) = name {
            let (known, index) = match record.index_of(&current) {
                Some(index) => (self.0.field_names[index], Some(index)),
                // The document has checked its version already.
                None if current == "version"
                    && [Effect::record_kind(), Scene::record_kind()].contains(&self.0) =>
                {
                    ("version", None)
                }
                None => return Err(de::Error::unknown_field(&current, self.0.field_names)),
            };
            if given.contains(&known) {
                return Err(de::Error::duplicate_field(known));
            }
            given.push(known);
            match index {
                Some(index) => {
                    record.values[index] =
                        source.next_value_seed(Reader(&self.0.fields[index].kind))?;
                }
                None => drop(source.next_value::<IgnoredAny>()?),
            }
            name = source.next_key_seed(FieldName(self.0))?;
        }
        Ok(Value::Record(record))
    }
}

impl<'de> Visitor<'de> for RecordReader {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}(...)", self.0.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let first = source.next_key_seed(FieldName(self.0))?;
        self.read_fields(first, source)
    }
}

struct Identifier;

impl<'de> DeserializeSeed<'de> for Identifier {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<String, D::Error> {
        source.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Identifier {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_str<E>(self, name: &str) -> Result<String, E> {
        Ok(name.to_owned())
    }
}

/// Reads the name of one of this record's fields.
struct FieldName(&'static RecordKind);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<String, D::Error> {
        Identifier.deserialize(source).map_err(|_| {
            let RecordKind { name, field_names, .. } = self.0;
            let fields =
                if field_names.is_empty() { "none".into() } else { field_names.join(", ") };
            de::Error::custom(format!(
                "expected `field: value` or `)`; the fields of {name} are {fields}"
            ))
        })
    }
}

/// Reads a variant's name, and gives its index among these.
struct Variant(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Variant {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<usize, D::Error> {
        let nameless = |_| de::Error::custom(format!("expected one of {}", self.0.join(", ")));
        let name = Identifier.deserialize(source).map_err(nameless)?;
        let index = self.0.iter().position(|variant| *variant == name);
        index.ok_or_else(|| de::Error::unknown_variant(&name, self.0))
    }
}
