//! Changes to single fields of an effect, for one placed copy of it.

use std::borrow::Cow;

use crate::{
    Curve, Described, DriveMode, Effect, Emitter, EmitterName, Fault, Field, FieldPath, Gradient,
    Kind, Uniforms, Value, check_field,
    drive::{Target, keep_periods_playable, store, target, with_whole_uniform_name},
    record,
};

record! {
    /// A value that takes the place of a field's own, for one instance. Parameters then apply as usual.
    pub struct Tweak {
        /// The emitter, or a fluid. Without it, every emitter that has the field.
        emitter: EmitterName = EmitterName::default(),
        /// The path to the field from the emitter, as in a drive: `emission[0].count` or `position[1]`.
        field: String = String::new(),
        /// A number, tuple, flag, `Curve` or `Gradient`. Without it, an optional field such as `duration` is left out.
        value: Option<Value> = None,
    }
}

impl Effect {
    /// The effect with `tweaks` applied in order. Those that [do not fit](Self::check_tweak) are skipped.
    pub fn tweaked(&self, tweaks: &[Tweak], uniforms: &impl Uniforms) -> Cow<'_, Self> {
        let mut trees = vec![None; self.emitters.len()];
        let mut tweaked = Cow::Borrowed(self);
        for tweak in tweaks {
            match self.fluid_reached_by(&tweak.emitter.0) {
                Some(index) => drop(tweak.apply_to(&mut tweaked.to_mut().fluids[index])),
                None => drop(self.apply_tweak(tweak, uniforms, &mut trees)),
            }
        }
        for (index, tree) in trees.iter().enumerate() {
            if let Some(mut emitter) = tree.as_ref().and_then(Emitter::from_value) {
                keep_periods_playable(&mut emitter);
                tweaked.to_mut().emitters[index] = emitter;
            }
        }
        tweaked
    }

    /// Says why a tweak does nothing: its emitter or field has gone, or the field cannot hold its value.
    /// The fault's path starts inside the tweak.
    pub fn check_tweak(&self, tweak: &Tweak, uniforms: &impl Uniforms) -> Result<(), Fault> {
        match self.fluid_reached_by(&tweak.emitter.0) {
            Some(index) => tweak.apply_to(&mut self.fluids[index].clone()),
            None => self.apply_tweak(tweak, uniforms, &mut vec![None; self.emitters.len()]),
        }
    }

    /// `trees` holds the values of the emitters that have been reached so far.
    fn apply_tweak(
        &self,
        tweak: &Tweak,
        uniforms: &impl Uniforms,
        trees: &mut [Option<Value>],
    ) -> Result<(), Fault> {
        let fault =
            |name: &str, problem: String| Fault::new(FieldPath::default().then(name), problem);
        let path: FieldPath = tweak.field.parse().map_err(|problem| fault("field", problem))?;
        let (mut first_fault, mut applied) = (None, false);
        for (index, emitter) in self.reached_by(&tweak.emitter) {
            let tree = trees[index].get_or_insert_with(|| emitter.to_value());
            let path = with_whole_uniform_name(&path, emitter, uniforms);
            let outcome = match target(emitter, tree, &path, uniforms) {
                Ok(None) => Ok(()),
                Ok(Some(target)) if !can_tweak(&target) => {
                    let holds = target.kind.in_words();
                    Err(fault("field", format!("`{path}` holds {holds}, which a tweak cannot set")))
                }
                Ok(Some(target)) => whole_value(&target, tree, tweak.value.as_ref())
                    .map(|value| {
                        store(tree, target.path, value);
                        // The value takes the place of the field's keyframes too.
                        if let Some(Value::Map(tracks)) = tree.get_mut(&["keyframes".into()]) {
                            tracks.remove(&FieldPath(target.path.to_vec()).to_string());
                        }
                    })
                    .map_err(|problem| fault("value", format!("`{path}` {problem}"))),
                Err(problem) => Err(fault("field", problem)),
            };
            applied |= outcome.is_ok();
            first_fault = first_fault.or(outcome.err());
        }
        if applied {
            return Ok(());
        }
        Err(first_fault.unwrap_or_else(|| fault("emitter", self.no_such_emitter(&tweak.emitter.0))))
    }
}

impl Tweak {
    fn apply_to(&self, fluid: &mut crate::Fluid) -> Result<(), Fault> {
        let fault =
            |name: &str, problem: String| Fault::new(FieldPath::default().then(name), problem);
        let path: FieldPath = self.field.parse().map_err(|problem| fault("field", problem))?;
        let mut tree = fluid.to_value();
        let target = fluid.target(&tree, &path).map_err(|problem| fault("field", problem))?;
        if !can_tweak(&target) {
            let holds = target.kind.in_words();
            return Err(fault(
                "field",
                format!("`{path}` holds {holds}, which a tweak cannot set"),
            ));
        }
        let value = whole_value(&target, &tree, self.value.as_ref())
            .map_err(|problem| fault("value", format!("`{path}` {problem}")))?;
        store(&mut tree, target.path, value);
        *fluid = Described::from_value(&tree).unwrap_or_else(|| fluid.clone());
        Ok(())
    }
}

/// A tweak changes no file, parent or variant, so its instance needs nothing loaded that the effect does not.
fn can_tweak(target: &Target<'_>) -> bool {
    target.takes(1) || target.kind.is::<Curve>() || target.kind.is::<Gradient>()
}

/// The value of the target's whole field once it is `given`, or why the field cannot hold that.
pub(crate) fn whole_value(
    target: &Target<'_>,
    tree: &Value,
    given: Option<&Value>,
) -> Result<Value, String> {
    let value = match (given, target.component, target.kind) {
        (Some(&Value::Number(number)), Some(component), kind) => {
            let mut numbers = target.own_numbers(tree, &DriveMode::Set).unwrap_or_default();
            numbers[component] = number;
            // One end of a range pushes the other along.
            if *kind == Kind::Ranged && numbers[0] > numbers[1] {
                numbers.fill(number);
            }
            Value::Numbers(numbers)
        }
        (_, Some(_), _) => return Err("must be a number".to_owned()),
        (None, ..) if matches!(target.field.kind, Kind::Optional(_)) => return Ok(Value::Absent),
        (None, ..) => Value::Absent,
        (Some(&Value::Number(number)), _, Kind::Ranged) => Value::Numbers(vec![number; 2]),
        (Some(Value::Numbers(rgb)), _, Kind::Color) if rgb.len() == 3 => {
            Value::Numbers([&rgb[..], &[1.0]].concat())
        }
        (Some(value), ..) => value.clone(),
    };
    let field = Field { kind: target.kind.clone(), ..target.field.clone() };
    check_field(&field, &value).map(|()| value).map_err(|fault| fault.problem)
}
