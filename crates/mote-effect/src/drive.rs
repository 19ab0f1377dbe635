//! Applies parameters to the fields that they drive, and keeps their paths true through edits.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use crate::{
    Described, Drive, DriveMode, DrivenField, Effect, Emitter, EmitterName, Fault, Field,
    FieldPath, Gradient, Kind, Overrides, Parameter, ParameterNumbers, Step, Value, check_field,
    color_fields, driven_field::ResolvedDrive, limits,
};

/// What only an emitter's kernels know: the uniform that a path such as `kernels[0].values.strength` names.
pub trait Uniforms {
    /// `Err` says why there is none. `Ok(None)` is for a kernel that is not at hand.
    fn uniform(&self, emitter: &Emitter, path: &[Step]) -> Result<Option<&Field>, String>;
}

/// For work on a document alone. Drives of uniforms pass unchecked, and do nothing.
impl Uniforms for () {
    fn uniform(&self, _: &Emitter, _: &[Step]) -> Result<Option<&Field>, String> {
        Ok(None)
    }
}

/// The numbers that a drive or a tweak reaches in one emitter.
pub(crate) struct Target<'a> {
    /// From the emitter to the whole value.
    pub path: &'a [Step],
    pub field: &'a Field,
    /// Without any `Optional` around it.
    pub kind: &'a Kind,
    /// One of the value's numbers, or all of them.
    pub component: Option<usize>,
}

impl Effect {
    pub fn parameter_named(&self, name: &str) -> Result<&Parameter, String> {
        self.parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
            let names: Vec<_> = self.parameters.iter().map(|it| it.name.as_str()).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            format!("the effect has no parameter {name:?}; it has {names}")
        })
    }

    /// The effect as it plays: each parameter, set or not, applied to its fields.
    pub fn driven(&self, overrides: &Overrides, uniforms: &impl Uniforms) -> Cow<'_, Self> {
        let numbers = self.parameter_numbers(overrides);
        let mut driven = self.driven_by(&self.driven_fields(uniforms), &numbers);
        for (index, fluid) in self.fluids.iter().enumerate() {
            let fields = self.driven_fluid_fields(index);
            if !fields.is_empty() {
                driven.to_mut().fluids[index] = fluid.driven_by(&fields, &numbers);
            }
        }
        driven
    }

    /// [`Effect::parameter_numbers_at`] time 0, for a copy with no keyframes of its own.
    pub fn parameter_numbers(&self, overrides: &Overrides) -> Vec<ParameterNumbers> {
        self.parameter_numbers_at(overrides, &crate::Keyframes::new(), 0.0)
    }

    /// Every field that a drive or a track reaches, in the order of the emitters.
    pub fn driven_fields(&self, uniforms: &impl Uniforms) -> Vec<DrivenField> {
        let mut trees = vec![None; self.emitters.len()];
        let mut fields = self.animated_fields(uniforms);
        let keys = fields.iter().map(|field| (field.emitter, field.path.to_string()));
        let mut by_path: HashMap<_, usize> = keys.zip(0..).collect();
        for (parameter, declared) in self.parameters.iter().enumerate() {
            let parameter_width = numbers_of(&declared.field().default).len();
            for drive in &declared.drives {
                let Ok(path) = drive.field.parse::<FieldPath>() else { continue };
                for (index, emitter) in self.reached_by(&drive.emitter) {
                    let tree = trees[index].get_or_insert_with(|| emitter.to_value());
                    let path = with_whole_uniform_name(&path, emitter, uniforms);
                    let found = target(emitter, tree, &path, uniforms).ok().flatten();
                    let reached = found.map(|it| it.reached(tree, parameter_width, &drive.how));
                    for path in reached.unwrap_or_default() {
                        let Ok(Some(target)) = target(emitter, tree, &path, uniforms) else {
                            continue;
                        };
                        let key = (index, FieldPath(target.path.to_vec()).to_string());
                        if !by_path.contains_key(&key) {
                            let Some(field) = target.driven(index, tree, &drive.how) else {
                                continue;
                            };
                            by_path.insert(key.clone(), fields.len());
                            fields.push(field);
                        }
                        let (component, Drive { how, amount, .. }) = (target.component, drive);
                        let resolved = ResolvedDrive {
                            parameter,
                            parameter_width,
                            component,
                            how: how.clone(),
                            amount: *amount,
                        };
                        fields[by_path[&key]].push(resolved);
                    }
                }
            }
        }
        fields.sort_by_key(|field| field.emitter);
        fields
    }

    /// The effect with its [driven fields](Self::driven_fields) set for these parameter values.
    pub fn driven_by(
        &self,
        fields: &[DrivenField],
        parameters: &[ParameterNumbers],
    ) -> Cow<'_, Self> {
        let mut trees = vec![None; self.emitters.len()];
        for field in fields {
            let tree =
                trees[field.emitter].get_or_insert_with(|| self.emitters[field.emitter].to_value());
            store(tree, &field.path, field.value(parameters));
        }
        let mut driven = Cow::Borrowed(self);
        for (index, tree) in trees.iter().enumerate() {
            if let Some(mut emitter) = tree.as_ref().and_then(Emitter::from_value) {
                keep_periods_playable(&mut emitter);
                driven.to_mut().emitters[index] = emitter;
            }
        }
        driven
    }

    /// Every parameter has a sound range, and every drive and track reaches a field that it can set.
    pub fn check_parameters(&self, uniforms: &impl Uniforms) -> Result<(), Fault> {
        let (mut names, mut trees) = (HashSet::new(), vec![None; self.emitters.len()]);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let at = FieldPath::default().then("parameters").then(index);
            if parameter.name.is_empty() || !names.insert(&parameter.name) {
                let problem = format!("needs a name of its own, not {:?}", parameter.name);
                return Err(Fault::new(at.then("name"), problem));
            }
            let field = parameter.field();
            if field.limits.is_empty() {
                return Err(Fault::new(at.then("value").then("min"), "is above the maximum"));
            }
            check_field(&field, &field.default)
                .map_err(|fault| Fault::new(at.then("value").then("default"), fault.problem))?;
            for (entry, drive) in parameter.drives.iter().enumerate() {
                self.check_drive(parameter, drive, uniforms, &mut trees).map_err(
                    |(name, problem)| Fault::new(at.then("drives").then(entry).then(name), problem),
                )?;
            }
        }
        self.check_keyframes(uniforms)
    }

    /// Removes the drives whose field an edit has taken away.
    pub fn drop_dangling_drives(&mut self) {
        let (mut parameters, mut trees) =
            (std::mem::take(&mut self.parameters), vec![None; self.emitters.len()]);
        for parameter in &mut parameters {
            let mut drives = std::mem::take(&mut parameter.drives);
            drives.retain(|drive| self.check_drive(parameter, drive, &(), &mut trees).is_ok());
            parameter.drives = drives;
        }
        self.parameters = parameters;
    }

    /// Keeps drives and tracks on their fields when the entries of a list inside an emitter or a fluid move. `list` starts
    /// at the effect. `new_index` gives an entry's new place, or `None` if it was removed.
    pub fn follow_list_edit(&mut self, list: &[Step], new_index: impl Fn(usize) -> Option<usize>) {
        let [Step::Name(root), Step::Index(emitter), list @ ..] = list else { return };
        let name = match root.as_str() {
            "emitters" => self.emitters.get_mut(*emitter).map(|it| {
                it.follow_list_edit(list, &new_index);
                &it.name
            }),
            "fluids" => self.fluids.get(*emitter).map(|it| &it.name),
            _ => None,
        };
        let Some(name) = name else { return };
        for parameter in &mut self.parameters {
            parameter.drives.retain_mut(|drive| {
                let mut path: FieldPath = drive.field.parse().unwrap_or_default();
                let inside = drive.emitter.0 == *name && path.starts_with(list);
                let Some(Step::Index(index)) = path.0.get_mut(list.len()).filter(|_| inside) else {
                    return true;
                };
                let Some(moved) = new_index(*index) else { return false };
                *index = moved;
                drive.field = path.to_string();
                true
            });
        }
    }

    /// The emitter of this name, or every emitter if the name is empty.
    pub(crate) fn reached_by(&self, name: &EmitterName) -> impl Iterator<Item = (usize, &Emitter)> {
        let name = &name.0;
        self.emitters.iter().enumerate().filter(move |(_, it)| name.is_empty() || it.name == *name)
    }

    /// The error names the drive's field that is at fault. `trees` caches the emitters' values.
    fn check_drive(
        &self,
        parameter: &Parameter,
        drive: &Drive,
        uniforms: &impl Uniforms,
        trees: &mut [Option<Value>],
    ) -> Result<(), (&'static str, String)> {
        let path: FieldPath = drive.field.parse().map_err(|problem| ("field", problem))?;
        let width = numbers_of(&parameter.field().default).len();
        if let Some(fluid) = self.fluid_reached_by(&drive.emitter.0) {
            return self
                .check_fluid_drive(fluid, &path, width, &drive.how)
                .map_err(|it| ("field", it));
        }
        let mut first_problem = None;
        for (index, emitter) in self.reached_by(&drive.emitter) {
            let tree = trees[index].get_or_insert_with(|| emitter.to_value());
            let path = with_whole_uniform_name(&path, emitter, uniforms);
            match target(emitter, tree, &path, uniforms) {
                Ok(Some(target)) if target.reached(tree, width, &drive.how).is_empty() => {
                    let holds = target.kind.in_words();
                    first_problem.get_or_insert(match drive.how {
                        DriveMode::ShiftHue if width > 1 => {
                            "only a number can shift a hue".to_owned()
                        }
                        DriveMode::ShiftHue => format!("`{path}` holds {holds}, which has no hue"),
                        _ => format!("`{path}` holds {holds}, which this parameter cannot drive"),
                    });
                }
                Ok(_) => return Ok(()),
                Err(problem) => drop(first_problem.get_or_insert(problem)),
            }
        }
        match first_problem {
            Some(problem) => Err(("field", problem)),
            None if drive.emitter.0.is_empty() => Ok(()),
            None => Err(("emitter", self.no_such_emitter(&drive.emitter.0))),
        }
    }
}

/// A uniform such as `wind.speed` or `points[2]` is one key of `values`, but reads as several steps.
pub(crate) fn with_whole_uniform_name(
    path: &FieldPath,
    emitter: &Emitter,
    uniforms: &impl Uniforms,
) -> FieldPath {
    let values = path.iter().position(|step| matches!(step, Step::Name(name) if name == "values"));
    let joined = values.and_then(|values| {
        let (map, inside) = path.split_at(values + 1);
        (1..=inside.len()).find_map(|length| {
            let (name, rest) = inside.split_at(length);
            let key = [map, &[Step::Name(FieldPath(name.to_vec()).to_string())]].concat();
            uniforms.uniform(emitter, &key).is_ok().then(|| FieldPath([&key, rest].concat()))
        })
    });
    joined.unwrap_or_else(|| path.clone())
}

/// `None` for a uniform of a kernel that is not at hand.
pub(crate) fn target<'a>(
    emitter: &Emitter,
    tree: &Value,
    path: &'a [Step],
    uniforms: &'a impl Uniforms,
) -> Result<Option<Target<'a>>, String> {
    let missing = |length: usize| {
        format!("emitter {:?} has no `{}`", emitter.name, FieldPath(path[..length].to_vec()))
    };
    let (mut value, mut held): (_, Option<(&Field, &Kind)>) = (Some(tree), None);
    for (depth, step) in path.iter().enumerate() {
        held = Some(match (value, step, held) {
            (Some(Value::Record(record)), Step::Name(name), _) => {
                let Some(index) = record.index_of(name) else {
                    let names = record.kind.field_names.join(", ");
                    return Err(format!(
                        "{}; {} has {names}",
                        missing(depth + 1),
                        record.kind.name
                    ));
                };
                let field = &record.kind.fields[index];
                (field, if let Kind::Optional(kind) = &field.kind { kind } else { &field.kind })
            }
            (Some(Value::List(list)), Step::Index(index), Some((field, Kind::List(kind))))
                if *index < list.len() =>
            {
                (field, kind)
            }
            (Some(Value::Map(_)), Step::Name(_), _) => {
                let Some(field) = uniforms.uniform(emitter, &path[..=depth])? else {
                    return Ok(None);
                };
                (field, &field.kind)
            }
            (_, Step::Index(index), Some((field, kind)))
                if depth + 1 == path.len() && *index < width_of(kind) =>
            {
                let component = Some(*index);
                return Ok(Some(Target { path: &path[..depth], field, kind, component }));
            }
            _ => return Err(missing(depth + 1)),
        });
        value = value.and_then(|value| value.get(std::slice::from_ref(step)));
    }
    Ok(held.map(|(field, kind)| Target { path, field, kind, component: None }))
}

impl Target<'_> {
    /// Whether a parameter of `width` numbers can drive it.
    pub fn takes(&self, width: usize) -> bool {
        let own = if self.component.is_some() { 1 } else { width_of(self.kind) };
        own > 0 && (width == 1 || (own.min(width) >= 3 && own <= 4))
    }

    /// The paths of the fields or components that a drive changes. There are none if it does not fit.
    pub fn reached(&self, tree: &Value, width: usize, how: &DriveMode) -> Vec<FieldPath> {
        let whole = FieldPath(self.path.to_vec());
        match (how, self.component) {
            (DriveMode::ShiftHue, None) if width == 1 => {
                color_fields(self.kind, self.own_value(tree), &whole)
            }
            (DriveMode::ShiftHue, _) => Vec::new(),
            _ if !self.takes(width) => Vec::new(),
            (_, component) => vec![component.map_or_else(|| whole.clone(), |it| whole.then(it))],
        }
    }

    /// The field with no drives yet. `None` if it holds nothing to change.
    pub fn driven(&self, emitter: usize, tree: &Value, how: &DriveMode) -> Option<DrivenField> {
        let path = FieldPath(self.path.to_vec());
        let with = |own| DrivenField::new(emitter, path, (self.field, self.kind), own);
        if !self.kind.is::<Gradient>() {
            return self.own_numbers(tree, how).map(with);
        }
        let gradient = Gradient::from_value(self.own_value(tree))?;
        (!gradient.colors.is_empty()).then(|| with(Vec::new()).with_gradient(gradient))
    }

    /// A uniform that the document leaves out has its default.
    fn own_value<'v>(&'v self, tree: &'v Value) -> &'v Value {
        tree.get(self.path).unwrap_or(&self.field.default)
    }

    /// The numbers that the document holds. `None` for an optional field that is left out, unless `how` sets it.
    pub fn own_numbers(&self, tree: &Value, how: &DriveMode) -> Option<Vec<f64>> {
        let mut numbers = numbers_of(self.own_value(tree));
        if numbers.is_empty() && *how != DriveMode::Set {
            return None;
        }
        // A colour may be written without its alpha.
        numbers.resize(width_of(self.kind), if numbers.is_empty() { 0.0 } else { 1.0 });
        Some(numbers)
    }
}

/// Replaces the value at `path`. A uniform that was left at its default gains an entry.
pub(crate) fn store(tree: &mut Value, path: &[Step], value: Value) {
    if let Some(slot) = tree.get_mut(path) {
        *slot = value;
    } else if let [around @ .., Step::Name(name)] = path
        && let Some(Value::Map(map)) = tree.get_mut(around)
    {
        map.insert(name.clone(), value);
    }
}

/// How many numbers a kind holds. 0 if it cannot be driven.
fn width_of(kind: &Kind) -> usize {
    match kind {
        Kind::Flag | Kind::Number | Kind::Integer => 1,
        Kind::Ranged => 2,
        Kind::Vector(length) => *length,
        Kind::Color => 4,
        _ => 0,
    }
}

pub(crate) fn numbers_of(value: &Value) -> Vec<f64> {
    match value {
        Value::Flag(flag) => vec![f64::from(*flag)],
        Value::Number(number) => vec![*number],
        Value::Numbers(numbers) => numbers.clone(),
        _ => Vec::new(),
    }
}

/// The one limit that spans two fields, and so is not held by a field's own.
pub(crate) fn keep_periods_playable(emitter: &mut Emitter) {
    for emission in &mut emitter.emission {
        if let crate::Emission::Burst { period: Some(period), repeat, .. } = emission
            && *repeat != crate::Repeat::Once
        {
            *period = period.max(limits::SHORTEST_PERIOD);
        }
    }
}
