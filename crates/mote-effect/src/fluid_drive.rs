//! Lets parameters and tweaks reach a fluid's fields. Their `emitter` then holds the fluid's name.

use crate::{
    Described, DriveMode, DrivenField, Effect, Emitter, FieldPath, Fluid, ParameterNumbers, Step,
    Value,
    drive::{Target, numbers_of, store, target},
    driven_field::ResolvedDrive,
};

impl Fluid {
    /// The field at `path` in `tree`, which is the fluid's own value.
    pub(crate) fn target<'a>(&self, tree: &Value, path: &'a [Step]) -> Result<Target<'a>, String> {
        // An emitter gives the search only its kernels and a name for messages.
        let named = Emitter { name: self.name.clone(), ..Emitter::default() };
        let found =
            target(&named, tree, path, &()).map_err(|it| it.replacen("emitter", "fluid", 1))?;
        found.ok_or_else(|| "needs the path to a field".to_owned())
    }

    /// The fluid with its [driven fields](Effect::driven_fluid_fields) set for these parameter values.
    pub fn driven_by(&self, fields: &[DrivenField], parameters: &[ParameterNumbers]) -> Self {
        let mut tree = self.to_value();
        fields.iter().for_each(|field| store(&mut tree, &field.path, field.value(parameters)));
        Self::from_value(&tree).unwrap_or_else(|| self.clone())
    }
}

impl Effect {
    /// Every field of one fluid that a drive reaches. Their `emitter` is the fluid's index.
    pub fn driven_fluid_fields(&self, index: usize) -> Vec<DrivenField> {
        let (fluid, mut fields) = (&self.fluids[index], Vec::<DrivenField>::new());
        if self.emitter_named(&fluid.name).is_some() {
            return fields;
        }
        let tree = fluid.to_value();
        for (parameter, declared) in self.parameters.iter().enumerate() {
            let parameter_width = numbers_of(&declared.field().default).len();
            for drive in declared.drives.iter().filter(|it| it.emitter.0 == fluid.name) {
                let Ok(path) = drive.field.parse::<FieldPath>() else { continue };
                let found = fluid.target(&tree, &path).ok();
                let reached = found.map(|it| it.reached(&tree, parameter_width, &drive.how));
                for path in reached.unwrap_or_default() {
                    let Ok(target) = fluid.target(&tree, &path) else { continue };
                    let Some(field) = target.driven(index, &tree, &drive.how) else { continue };
                    let at =
                        fields.iter().position(|it| it.path == field.path).unwrap_or_else(|| {
                            fields.push(field);
                            fields.len() - 1
                        });
                    let (component, how, amount) =
                        (target.component, drive.how.clone(), drive.amount);
                    fields[at].push(ResolvedDrive {
                        parameter,
                        parameter_width,
                        component,
                        how,
                        amount,
                    });
                }
            }
        }
        fields
    }

    /// The index of the fluid that a drive or a tweak means by `name`. An emitter of that name comes first.
    pub(crate) fn fluid_reached_by(&self, name: &str) -> Option<usize> {
        self.fluid_named(name).filter(|_| self.emitter_named(name).is_none())
    }

    /// Says why a parameter of `width` numbers cannot drive a fluid's field.
    pub(crate) fn check_fluid_drive(
        &self,
        index: usize,
        path: &FieldPath,
        width: usize,
        how: &DriveMode,
    ) -> Result<(), String> {
        let fluid = &self.fluids[index];
        let tree = fluid.to_value();
        let target = fluid.target(&tree, path)?;
        let holds = target.kind.in_words();
        match !target.reached(&tree, width, how).is_empty() {
            true => Ok(()),
            false => Err(format!("`{path}` holds {holds}, which this parameter cannot drive")),
        }
    }
}
