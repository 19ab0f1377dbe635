//! Finds a program's uniforms, and writes the code that loads them.

use std::collections::BTreeSet;

use mote_effect::{Described, Texture, TextureFile};
use naga::{ArraySize, Handle, ImageClass, ImageDimension, ScalarKind, Type, TypeInner};

use super::{
    Annotations, Binding, RAMP_SAMPLES, RANDOM_TEXTURE, Sampling, Uniform, UniformAccess,
    UniformLayout, UniformType,
    arrays::{Reader, needs_variable},
};
use crate::{
    KernelKind, Label,
    checked::{CheckedModule, SLOT},
    source::SourceFault,
    wgsl::{Lanes, constant_numbers},
};

/// Rows of one kernel: the 64 KiB that a constant buffer holds.
const MAX_ROWS: usize = 4096;
const MAX_BINDINGS: usize = 12;

/// A part of a uniform variable that is one row of the inspector.
struct Leaf {
    name: String,
    /// How the program's code reaches it.
    path: String,
    shape: UniformType,
    /// Set so that the elements of an array are evenly spaced.
    starts_row: bool,
}

/// The leaves that one comment describes: a variable, a member, or the elements of an array.
struct LeafGroup {
    label: Label,
    leaves: Vec<Leaf>,
}

impl UniformType {
    /// How many scalars its type has.
    fn scalars(self) -> usize {
        match self {
            Self::Lanes(lanes) => lanes.width,
            Self::Matrix { count, vector } => count * vector.width,
            Self::Curve | Self::Gradient | Self::Texture { .. } => 1,
        }
    }
}

impl UniformLayout {
    /// Adds the program's uniforms. Those that an earlier program has are shared with it.
    pub fn reflect(
        &mut self,
        checked: &CheckedModule<'_>,
        warnings: &mut Vec<SourceFault>,
    ) -> Result<UniformAccess, SourceFault> {
        let mut access = UniformAccess::default();
        let mut names = BTreeSet::new();
        let (items, writes) = (checked.items(), checked.writes(|_| true));
        for (name, handle) in checked.globals() {
            let (global, label) = (&checked.module.global_variables[handle], checked.label(name));
            let inner = &checked.module.types[global.ty].inner;
            if matches!(inner, TypeInner::Image { dim: ImageDimension::D3, .. })
                && checked.kind == KernelKind::Material
            {
                return Err(label.fault("a material can read only 2D textures"));
            } else if global.space == naga::AddressSpace::Handle {
                access.bindings.insert(name.to_owned(), self.bind(&label, inner)?);
            }
            if !checked.is_uniform(name) {
                continue;
            }
            let mut groups = Vec::new();
            let is_opened = label.transparent
                && matches!(inner, TypeInner::Struct { .. })
                && ramp(checked, global.ty).is_none();
            let shown = if is_opened { "" } else { &label.name };
            flatten(
                checked,
                global.ty,
                &label,
                shown,
                &CheckedModule::linked_name(name),
                &mut groups,
            )?;
            let initial = global.init.and_then(|init| constant_numbers(&checked.module, init));
            let mut initial = initial.as_deref();
            let mut placed = Vec::new();
            for LeafGroup { label, leaves } in groups {
                let annotations = Annotations::read(&label)?;
                warn_of_unknown(&annotations, &label, warnings);
                let count = leaves.iter().map(|leaf| leaf.shape.scalars()).sum();
                let is_numeric =
                    matches!(leaves[0].shape, UniformType::Lanes(_) | UniformType::Matrix { .. });
                let annotated = if is_numeric { annotations.default_numbers(count)? } else { None };
                let own = initial.as_mut().and_then(|numbers| numbers.split_off(..count));
                let mut defaults = annotated.as_deref().or(own);
                for leaf in leaves {
                    if !names.insert(leaf.name.clone()) {
                        return Err(label.fault(format!("two uniforms are named `{}`", leaf.name)));
                    }
                    let numbers = defaults
                        .as_mut()
                        .and_then(|numbers| numbers.split_off(..leaf.shape.scalars()));
                    if leaf.starts_row && self.find(&leaf.name).is_none() {
                        self.words = self.words.next_multiple_of(4);
                    }
                    let index = self.add(
                        &label,
                        annotations.field(&leaf.name, leaf.shape, numbers)?,
                        leaf.shape,
                    )?;
                    placed.push((index, leaf.path));
                }
            }
            let leaves: Vec<&Uniform> = placed.iter().map(|(at, _)| &self.list[*at]).collect();
            let Some(reader) = Reader::of_variable(checked, name, global.ty, &leaves) else {
                let loads = placed.iter().map(|(index, path)| self.list[*index].load(path));
                access.loads.insert(name.to_owned(), loads.collect());
                continue;
            };
            if writes.iter().any(|write| write.global == Some(handle))
                || items.iter().any(|item| needs_variable(item, name))
            {
                let copy =
                    format!("    {} = {};\n", CheckedModule::linked_name(name), reader.whole());
                access.loads.insert(name.to_owned(), copy);
            }
            access.readers.insert(name.to_owned(), reader);
        }
        Ok(access)
    }

    fn add(
        &mut self,
        label: &Label,
        field: mote_effect::Field,
        shape: UniformType,
    ) -> Result<usize, SourceFault> {
        if let Some(&index) = self.indices.get(&field.name) {
            let differs =
                || label.fault(format!("`{}` is declared with two different types", field.name));
            return (self.list[index].shape == shape).then_some(index).ok_or_else(differs);
        }
        let mut whole_rows = |rows: usize| {
            let first = self.words.next_multiple_of(4);
            self.words = first + rows * 4;
            first
        };
        let first_word = match shape {
            UniformType::Matrix { count, .. } => whole_rows(count),
            UniformType::Curve => whole_rows(RAMP_SAMPLES.div_ceil(4)),
            UniformType::Gradient => whole_rows(RAMP_SAMPLES),
            UniformType::Lanes(lanes) => lanes.place(&mut self.words),
            UniformType::Texture { .. } => 0,
        };
        if self.rows() > MAX_ROWS {
            return Err(too_many(label));
        }
        self.indices.insert(field.name.clone(), self.list.len());
        self.list.push(Uniform { field, shape, first_word });
        Ok(self.list.len() - 1)
    }

    /// Gives the library's random numbers to a two-dimensional texture that has no default.
    pub fn default_to_random(&mut self, name: &str) {
        if let Some(&index) = self.indices.get(name).filter(|it| self.blank_textures.contains(it)) {
            self.list[index].field.default =
                Texture { file: TextureFile(RANDOM_TEXTURE.to_owned()) }.to_value();
        }
    }

    /// Gives a scalar or a vector the first of these numbers as its default.
    pub fn default_to_numbers(&mut self, name: &str, numbers: [f64; 4]) {
        match self.indices.get(name).map(|&index| &mut self.list[index].field.default) {
            Some(mote_effect::Value::Number(default)) => *default = numbers[0],
            Some(mote_effect::Value::Numbers(default)) => {
                default.iter_mut().zip(numbers).for_each(|(it, number)| *it = number)
            }
            _ => {}
        }
    }

    fn bind(&mut self, label: &Label, inner: &TypeInner) -> Result<usize, SourceFault> {
        let annotations = Annotations::read(label)?;
        let binding = match inner {
            TypeInner::Image {
                dim: dim @ (ImageDimension::D2 | ImageDimension::D3),
                arrayed: false,
                class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            } => {
                let shape = UniformType::Texture { raw: annotations.has("raw") };
                let index = self.add(label, annotations.field(&label.name, shape, None)?, shape)?;
                if *dim == ImageDimension::D2 && !annotations.has("default") {
                    self.blank_textures.insert(index);
                }
                if *dim == ImageDimension::D3 {
                    Binding::Volume(index)
                } else {
                    Binding::Texture(index)
                }
            }
            TypeInner::Sampler { comparison: false } => {
                Binding::Sampler(label.name.clone(), Sampling::of(&label.name, &label.comment))
            }
            _ => {
                let problem = "is not supported: a kernel can read 3D or 2D textures of floats, with plain samplers";
                return Err(label.fault(format!("the type of `{}` {problem}", label.name)));
            }
        };
        if let Some(index) = self.bindings.iter().position(|known| *known == binding) {
            return Ok(index);
        }
        if self.bindings.len() == MAX_BINDINGS {
            return Err(label
                .fault(format!("a kernel may have at most {MAX_BINDINGS} textures and samplers")));
        }
        self.bindings.push(binding);
        Ok(self.bindings.len() - 1)
    }
}

impl Uniform {
    /// The statements that fill `path` from the packed rows.
    fn load(&self, path: &str) -> String {
        let row =
            |offset: usize| format!("hooks{SLOT}_first_row + {}u", self.first_word / 4 + offset);
        let assign = |path: &str, lanes: Lanes, offset| {
            format!(
                "    {path} = {};\n",
                lanes.load(&format!("host_uniform({})", row(offset)), self.first_word % 4)
            )
        };
        match self.shape {
            UniformType::Lanes(lanes) => assign(path, lanes, 0),
            UniformType::Matrix { count, vector } => {
                (0..count).map(|at| assign(&format!("{path}[{at}]"), vector, at)).collect()
            }
            UniformType::Curve | UniformType::Gradient => {
                format!("    {path}.first_row = {};\n", row(0))
            }
            UniformType::Texture { .. } => String::new(),
        }
    }
}

fn warn_of_unknown(annotations: &Annotations<'_>, label: &Label, warnings: &mut Vec<SourceFault>) {
    for name in &annotations.unknown {
        let warning = label.fault(format!(
            "`@{name}` is not an annotation; there are @range, @default, @unit and @choices"
        ));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

fn too_many(label: &Label) -> SourceFault {
    label.fault(format!(
        "with `{}`, the uniforms pass the limit of {} KiB",
        label.name,
        (MAX_ROWS * 16) >> 10
    ))
}

/// The shape of the library's `Curve` or `Gradient`.
fn ramp(checked: &CheckedModule<'_>, ty: Handle<Type>) -> Option<UniformType> {
    match checked.module.types[ty].name.as_deref().filter(|name| !checked.declares(name))? {
        "Curve" => Some(UniformType::Curve),
        "Gradient" => Some(UniformType::Gradient),
        _ => None,
    }
}

fn flatten(
    checked: &CheckedModule<'_>,
    ty: Handle<Type>,
    label: &Label,
    name: &str,
    path: &str,
    groups: &mut Vec<LeafGroup>,
) -> Result<(), SourceFault> {
    let Type { name: type_name, inner } = &checked.module.types[ty];
    let shape = match (ramp(checked, ty).or(Lanes::of(inner).map(UniformType::Lanes)), inner) {
        (Some(shape), _) => shape,
        (_, &TypeInner::Matrix { columns, rows, scalar }) => UniformType::Matrix {
            count: columns as usize,
            vector: Lanes { scalar: scalar.kind, width: rows as usize },
        },
        (_, &TypeInner::Array { base, size: ArraySize::Constant(length), .. }) => {
            let first = groups.len();
            let is_packed = Lanes::of(&checked.module.types[base].inner).is_some();
            for index in 0..length.get() {
                let element = groups.len();
                flatten(
                    checked,
                    base,
                    label,
                    &format!("{name}[{index}]"),
                    &format!("{path}[{index}]"),
                    groups,
                )?;
                groups[element].leaves[0].starts_row |= index == 0 || !is_packed;
                if groups.len() > MAX_ROWS {
                    return Err(too_many(label));
                }
            }
            if groups[first..].iter().all(|group| group.label.name == label.name) {
                let leaves = groups.drain(first..).flat_map(|group| group.leaves).collect();
                groups.push(LeafGroup { label: label.clone(), leaves });
            }
            return Ok(());
        }
        (_, TypeInner::Struct { members, .. }) => {
            for member in members {
                let code_name = member.name.as_deref().unwrap_or_default();
                let label = checked
                    .label(&format!("{}.{code_name}", type_name.as_deref().unwrap_or_default()));
                let shown = if name.is_empty() {
                    label.name.clone()
                } else {
                    format!("{name}.{}", label.name)
                };
                flatten(
                    checked,
                    member.ty,
                    &label,
                    &shown,
                    &format!("{path}.{code_name}"),
                    groups,
                )?;
            }
            return Ok(());
        }
        _ => return Err(label.fault(format!("the type of `{}` cannot be a uniform's", label.name))),
    };
    groups.push(LeafGroup {
        label: label.clone(),
        leaves: vec![Leaf {
            name: name.to_owned(),
            path: path.to_owned(),
            shape,
            starts_row: false,
        }],
    });
    Ok(())
}
