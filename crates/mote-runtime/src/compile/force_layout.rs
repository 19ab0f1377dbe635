//! Forces on the GPU. Their layout, their WGSL structs and the loops that apply them are all derived
//! from the declaration of [`Force`], so a new force needs no code here.

use std::sync::LazyLock;

use mote_effect::{Curve, Field, Force, Kind, RecordKind};

use super::encoding::Encoding;
use crate::{
    gpu::{HeapField, heap_loader},
    gpu_util::files,
};

/// The prefixes of the functions in `shaders/simulate/forces.wgsl`, in the order in which they run.
const STAGES: [&str; 3] = ["accelerate", "constrain", "cull"];

/// How one field of a force is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Numbers(Encoding),
    /// The address of its samples, and then its scale.
    Curve,
    /// The address of a vector field.
    VectorField,
    /// An unused word, since the CPU resolves names.
    Name,
}

pub(super) struct ForceLayout {
    pub kind: &'static RecordKind,
    /// Its name in snake case.
    name: String,
    /// An index into [`STAGES`]. A fluid's force has none, since it is a pass of its own.
    pub stage: Option<usize>,
    pub fields: Vec<(Storage, HeapField)>,
}

impl ForceLayout {
    fn new(kind: &'static RecordKind) -> Self {
        let mut name = String::new();
        for letter in kind.name.chars() {
            name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_lowercase());
        }
        let source = files!["simulate/forces"][0];
        let stage = STAGES.iter().position(|stage| source.contains(&format!("fn {stage}_{name}(")));
        assert!(stage.is_some() || name == "fluid", "forces.wgsl has no function for {name}");
        // Word 0 holds the force's kind. No field straddles two rows.
        let mut next_word = 1;
        let fields = kind.fields.iter().map(|field| {
            let (storage, wgsl_type, words) = storage_of(field);
            if next_word % 4 + words > 4 {
                next_word = next_word.next_multiple_of(4);
            }
            next_word += words;
            (storage, HeapField { wgsl_type, word: next_word - words, words })
        });
        Self { kind, name, stage, fields: fields.collect() }
    }

    fn rows(&self) -> usize {
        self.fields.last().map_or(1, |(_, last)| last.word / 4 + 1)
    }

    /// The struct, its loader and the constant for its kind.
    fn wgsl(&self, number: usize) -> String {
        let (mut members, mut loads) = (String::new(), Vec::new());
        for (field, (storage, stored)) in self.kind.fields.iter().zip(&self.fields) {
            let (wgsl_type, load) = match storage {
                Storage::Curve => {
                    let samples = HeapField::of::<u32>(stored.word).load();
                    let scale = HeapField::of::<f32>(stored.word + 1).load();
                    ("f32", format!("heap_curve({samples}, life) * {scale}"))
                }
                _ if field.kind == Kind::Flag => ("bool", format!("{} != 0u", stored.load())),
                _ => (stored.wgsl_type, stored.load()),
            };
            members += &format!("    {}: {wgsl_type},\n", field.name);
            loads.push(load);
        }
        let (name, type_name) = (&self.name, format!("{}Force", self.kind.name));
        let signature = format!("load_{name}_force(address: u32, life: f32)");
        format!(
            "const FORCE_{} = {number}u;\nstruct {type_name} {{\n{members}}}\n",
            name.to_uppercase()
        ) + &heap_loader(&signature, &type_name, loads.into_iter())
    }
}

fn storage_of(field: &Field) -> (Storage, &'static str, usize) {
    match (&field.kind, field.name.as_str()) {
        (Kind::Vector(3), "rotation") => (Storage::Numbers(Encoding::Rotation), "vec4f", 4),
        (Kind::Vector(3), "axis") => (Storage::Numbers(Encoding::Direction), "vec3f", 3),
        (Kind::Vector(3), _) => (Storage::Numbers(Encoding::Floats), "vec3f", 3),
        (Kind::Integer | Kind::Flag, _) => (Storage::Numbers(Encoding::Integer), "u32", 1),
        (Kind::FluidName, _) => (Storage::Name, "u32", 1),
        (Kind::File(_), _) => (Storage::VectorField, "u32", 1),
        (kind, _) if kind.is::<f64>() || kind.is::<Option<f64>>() => {
            (Storage::Numbers(Encoding::Floats), "f32", 1)
        }
        (kind, _) if kind.is::<Curve>() => (Storage::Curve, "vec2u", 2),
        (kind, name) => panic!("a force's `{name}` holds {kind:?}, which has no form on the GPU"),
    }
}

pub(super) static LAYOUTS: LazyLock<Vec<ForceLayout>> =
    LazyLock::new(|| Force::choice_kind().variants.iter().map(ForceLayout::new).collect());

/// Every force takes as many rows as the largest.
pub(super) fn force_rows() -> usize {
    LAYOUTS.iter().map(ForceLayout::rows).max().unwrap_or(1)
}

pub(super) struct ForceWgsl {
    pub structs: String,
    /// A function for each stage, which loops over an emitter's forces.
    pub stages: String,
}

pub(super) static WGSL: LazyLock<ForceWgsl> = LazyLock::new(|| {
    let mut structs = format!("const FORCE_ROWS = {}u;\n", force_rows());
    structs.extend(LAYOUTS.iter().enumerate().map(|(number, layout)| layout.wgsl(number)));
    let stages = STAGES.iter().enumerate().map(|(index, stage)| {
        let case = |ForceLayout { name, .. }: &ForceLayout| {
            let call = format!("{stage}_{name}(load_{name}_force(address, state.life), state);");
            format!("            case FORCE_{}: {{ {call} }}\n", name.to_uppercase())
        };
        let cases: String = LAYOUTS.iter().filter(|it| it.stage == Some(index)).map(case).collect();
        format!(
            "fn {stage}(state: ptr<function, ForceState>) {{
    let settings = &emitters[state.emitter].settings;
    for (var index = settings.force_ends[{index}]; index < settings.force_ends[{index} + 1]; index++) {{
        let address = settings.forces + index * FORCE_ROWS;
        switch heap[address].x {{
{cases}            default: {{}}
        }}
    }}
}}
"
        )
    });
    ForceWgsl { structs, stages: stages.collect() }
});
