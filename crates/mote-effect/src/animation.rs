//! Applies keyframes to emitters, parameters and instances.
//!
//! A track on an emitter's field plays as one more parameter, after the effect's own, which sets that
//! field before any drive applies. So all that follows a parameter follows a track too.

use std::borrow::Cow;

use crate::{
    Described, DriveMode, DrivenField, Effect, Emitter, Fault, FieldPath, Instance, Keyframes,
    Overrides, Parameter, ParameterNumbers, Scene, Step, Track, Uniforms, Value, check_field,
    drive::{numbers_of, store, target},
    driven_field::ResolvedDrive,
    tweak::whole_value,
};

/// What the name of an instance's track starts with, if it animates a parameter.
const OVERRIDE_PREFIX: &str = "overrides.";

/// The track that gives one of an effect's [parameter numbers](Effect::parameter_numbers).
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterTrack {
    pub index: usize,
    track: Track,
    /// The time on the effect's clock at which the track's own is 0.
    origin: f64,
    width: usize,
    limits: [f64; 2],
}

impl ParameterTrack {
    /// `time` is on the effect's clock, here and below.
    pub fn sample(&self, time: f64) -> ParameterNumbers {
        let (numbers, [low, high]) = (self.track.sample(time - self.origin), self.limits);
        std::array::from_fn(|at| if at < self.width { numbers[at].clamp(low, high) } else { 0.0 })
    }

    pub fn jumps_between(&self, from: f64, to: f64) -> bool {
        self.track.jumps_between(from - self.origin, to - self.origin)
    }

    pub fn end_time(&self) -> f64 {
        self.track.end_time() + self.origin
    }
}

/// The path that a track's name stands for. A uniform's name is one step, whatever dots or brackets it has.
pub fn animated_path(name: &str) -> Result<FieldPath, String> {
    if let Some(parameter) = name.strip_prefix(OVERRIDE_PREFIX) {
        return Ok(FieldPath::default().then("overrides").then(parameter));
    }
    match name.split_once(".values.") {
        Some((kernel, uniform)) => Ok(kernel.parse::<FieldPath>()?.then("values").then(uniform)),
        None => name.parse(),
    }
}

impl Effect {
    /// The tracks that play in a copy with these overrides and keyframes of its own, which take the place of the effect's.
    pub fn parameter_tracks(&self, overrides: &Overrides, own: &Keyframes) -> Vec<ParameterTrack> {
        let of_parameter = |(index, parameter): (usize, &Parameter)| {
            let fits = |value: &Value| parameter.held(value).is_ok();
            let placed = own.get(&format!("{OVERRIDE_PREFIX}{}", parameter.name));
            let (track, origin) = match placed.filter(|it| it.keys.iter().all(|it| fits(&it.value)))
            {
                Some(track) => (track, self.prewarm),
                None if overrides.get(&parameter.name).is_some_and(fits) => return None,
                None => (parameter.keyframes.as_ref()?, 0.0),
            };
            let field = parameter.field();
            let (width, limits) =
                (numbers_of(&field.default).len(), field.limits.into_inner().into());
            Some(ParameterTrack { index, track: track.clone(), origin, width, limits })
        };
        let of_emitters = self.emitters.iter().flat_map(|emitter| emitter.keyframes.values());
        let of_emitters = (self.parameters.len()..).zip(of_emitters).map(|(index, track)| {
            let limits = [f64::MIN, f64::MAX];
            ParameterTrack { index, track: track.clone(), origin: 0.0, width: 4, limits }
        });
        self.parameters.iter().enumerate().filter_map(of_parameter).chain(of_emitters).collect()
    }

    /// Each parameter's value at a time of the effect's clock, and then that of each emitter's tracks.
    pub fn parameter_numbers_at(
        &self,
        overrides: &Overrides,
        own: &Keyframes,
        time: f64,
    ) -> Vec<ParameterNumbers> {
        let numbers = |parameter: &Parameter| {
            let given = numbers_of(&parameter.value_in(overrides));
            std::array::from_fn(|index| given.get(index).copied().unwrap_or(0.0))
        };
        let mut all: Vec<_> = self.parameters.iter().map(numbers).collect();
        for track in self.parameter_tracks(overrides, own) {
            all.resize(all.len().max(track.index + 1), [0.0; 4]);
            all[track.index] = track.sample(time);
        }
        all
    }

    /// The fields that the emitters' own tracks set.
    pub(crate) fn animated_fields(&self, uniforms: &impl Uniforms) -> Vec<DrivenField> {
        let (mut fields, mut parameters) = (Vec::new(), self.parameters.len()..);
        for (index, emitter) in self.emitters.iter().enumerate() {
            let tree = std::cell::LazyCell::new(|| emitter.to_value());
            for (name, parameter) in emitter.keyframes.keys().zip(&mut parameters) {
                fields.extend(animated_field((index, emitter), &tree, name, parameter, uniforms));
            }
        }
        fields
    }

    /// Like [`Effect::end_time`], for a copy with these overrides and keyframes. It allows for the latest that any key gives.
    pub fn animated_end_time(&self, overrides: &Overrides, own: &Keyframes) -> Option<f64> {
        const TIMING: [&str; 5] = ["enabled", "start", "duration", "emission", "lifetime"];
        let fields = self.driven_fields(&());
        let timing =
            fields.iter().filter(|it| TIMING.iter().any(|name| it.path[0] == (*name).into()));
        let timing: Vec<_> = timing.flat_map(DrivenField::parameters).collect();
        let tracks = self.parameter_tracks(overrides, own);
        let tracks: Vec<_> = tracks.iter().filter(|it| timing.contains(&it.index)).collect();
        let times =
            tracks.iter().flat_map(|it| it.track.keys.iter().map(|key| key.time + it.origin));
        let mut numbers = self.parameter_numbers_at(overrides, own, 0.0);
        times.chain([0.0]).try_fold(0.0, |latest: f64, time| {
            tracks.iter().for_each(|track| numbers[track.index] = track.sample(time));
            Some(latest.max(self.driven_by(&fields, &numbers).end_time()?))
        })
    }

    /// Every track has sound keys, and a field or parameter that can hold them.
    pub(crate) fn check_keyframes(&self, uniforms: &impl Uniforms) -> Result<(), Fault> {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let at = FieldPath::default().then("parameters").then(index).then("keyframes");
            parameter.check_keyframes().map_err(|fault| within(&at, fault))?;
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            let tree = std::cell::LazyCell::new(|| emitter.to_value());
            for (name, track) in &emitter.keyframes {
                let at = FieldPath::emitter(index).then("keyframes").then(name.as_str());
                check_track(emitter, &tree, (name, track), uniforms)
                    .map_err(|it| within(&at, it))?;
            }
        }
        Ok(())
    }

    /// Removes the tracks whose field an edit has taken away, or whose parameter it has given another type.
    pub fn drop_dangling_tracks(&mut self) {
        for parameter in self.parameters.iter_mut().filter(|it| it.check_keyframes().is_err()) {
            parameter.keyframes = None;
        }
        for emitter in self.emitters.iter_mut().filter(|it| !it.keyframes.is_empty()) {
            let (tree, mut tracks) = (emitter.to_value(), std::mem::take(&mut emitter.keyframes));
            tracks.retain(|name, track| check_track(emitter, &tree, (name, track), &()).is_ok());
            emitter.keyframes = tracks;
        }
    }
}

impl Parameter {
    /// A key outside the range is held within it, so that narrowing the range refuses nothing.
    fn check_keyframes(&self) -> Result<(), Fault> {
        self.keyframes.as_ref().map_or(Ok(()), |it| it.check(|value| self.held(value).map(drop)))
    }

    /// Its value at a time of the effect's clock, if nothing sets it.
    pub fn value_at(&self, time: f64) -> Value {
        let animated = self.keyframes.as_ref().and_then(|it| self.held(&it.value_at(time)).ok());
        animated.unwrap_or_else(|| self.field().default)
    }
}

impl Emitter {
    /// The emitter with each animated field as it is at a time of the effect's clock.
    pub fn at_time(&self, time: f64) -> Cow<'_, Self> {
        if self.keyframes.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut tree = self.to_value();
        for (name, track) in &self.keyframes {
            let Ok(path) = animated_path(name) else { continue };
            let value = match animated_field((0, self), &tree, name, 0, &()) {
                Some(field) => field.value(&[track.sample(time)]),
                // Only the kernel knows a uniform's type.
                None => track.value_at(time),
            };
            store(&mut tree, &path, value);
        }
        Self::from_value(&tree).map_or(Cow::Borrowed(self), Cow::Owned)
    }

    /// Keeps tracks on their fields when the entries of its list at `list` move, as [`Effect::follow_list_edit`] does drives.
    pub(crate) fn follow_list_edit(
        &mut self,
        list: &[Step],
        new_index: impl Fn(usize) -> Option<usize>,
    ) {
        let followed =
            std::mem::take(&mut self.keyframes).into_iter().filter_map(|(name, track)| {
                let mut path = animated_path(&name).unwrap_or_default();
                let is_inside = path.starts_with(list);
                let Some(Step::Index(index)) = path.0.get_mut(list.len()).filter(|_| is_inside)
                else {
                    return Some((name, track));
                };
                *index = new_index(*index)?;
                Some((path.to_string(), track))
            });
        self.keyframes = followed.collect();
    }
}

impl Instance {
    /// Whether its position, rotation or scale has keyframes.
    pub fn moves(&self) -> bool {
        self.keyframes.keys().any(|name| !name.starts_with(OVERRIDE_PREFIX))
    }

    /// Its position, rotation and scale, `seconds` after it begins.
    pub fn placement_at(&self, seconds: f64) -> ([f64; 3], [f64; 3], f64) {
        let sample = |name| self.keyframes.get(name).map(|track: &Track| track.sample(seconds));
        let vector = |name| sample(name).map(|[x, y, z, _]| [x, y, z]);
        (
            vector("position").unwrap_or(self.position),
            vector("rotation").unwrap_or(self.rotation),
            sample("scale").map_or(self.scale, |[scale, ..]| scale),
        )
    }

    /// The instance with each animated field as it is `seconds` after it begins.
    pub fn at_time(&self, seconds: f64) -> Cow<'_, Self> {
        if self.keyframes.is_empty() {
            return Cow::Borrowed(self);
        }
        let (position, rotation, scale) = self.placement_at(seconds);
        let mut posed = Self { position, rotation, scale, ..self.clone() };
        let values = self.parameter_tracks().map(|(name, it)| (name.into(), it.value_at(seconds)));
        posed.overrides.extend(values);
        Cow::Owned(posed)
    }

    /// The tracks of its effect's parameters, by the parameters' names.
    pub fn parameter_tracks(&self) -> impl Iterator<Item = (&str, &Track)> {
        self.keyframes
            .iter()
            .filter_map(|(name, it)| Some((name.strip_prefix(OVERRIDE_PREFIX)?, it)))
    }

    /// Gives a parameter one value for all time.
    pub fn set_override(&mut self, name: &str, value: Value) {
        self.keyframes.remove(&format!("{OVERRIDE_PREFIX}{name}"));
        self.overrides.insert(name.to_owned(), value);
    }

    /// Whether its effect has the parameters is for the loader to say. The fault's path starts inside the instance.
    fn check_keyframes(&self) -> Result<(), Fault> {
        for (name, track) in &self.keyframes {
            let at = FieldPath::default().then("keyframes").then(name.as_str());
            let field = Self::record_kind().fields.iter().find(|it| it.name == *name);
            let checked = match (name.as_str(), field) {
                ("position" | "rotation" | "scale", Some(field)) => {
                    track.check(|value| check_field(field, value).map_err(|it| it.problem))
                }
                _ if name.starts_with(OVERRIDE_PREFIX) => track.check(|_| Ok(())),
                _ => {
                    let problem = "an instance animates only \"position\", \"rotation\", \"scale\" \
                                   and its parameters, as in \"overrides.Intensity\"";
                    return Err(Fault::new(at, problem));
                }
            };
            checked.map_err(|fault| within(&at, fault))?;
        }
        Ok(())
    }
}

impl Scene {
    /// The rules that span several fields.
    pub(crate) fn check_relations(&self) -> Result<(), Fault> {
        self.instances.iter().enumerate().try_for_each(|(index, instance)| {
            let at = ["instances".into(), index.into()];
            instance.check_keyframes().map_err(|fault| within(&at, fault))
        })
    }
}

fn within(outer: &[Step], fault: Fault) -> Fault {
    Fault::new(FieldPath([outer, &fault.field[..]].concat()), fault.problem)
}

/// The field that the track `name` sets, from the parameter numbers at `parameter`. `None` if it is not at hand.
fn animated_field(
    (index, emitter): (usize, &Emitter),
    tree: &Value,
    name: &str,
    parameter: usize,
    uniforms: &impl Uniforms,
) -> Option<DrivenField> {
    let path = animated_path(name).ok()?;
    let target = target(emitter, tree, &path, uniforms).ok()??;
    let own = target.own_numbers(tree, &DriveMode::Set)?;
    let parameter_width = Some(own.len()).filter(|width| (1..=4).contains(width))?;
    let mut field = DrivenField::new(index, path.clone(), (target.field, target.kind), own);
    let (component, how) = (None, DriveMode::Set);
    field.push(ResolvedDrive { parameter, parameter_width, component, how, amount: 1.0 });
    Some(field)
}

/// The fault's path starts inside the track.
fn check_track(
    emitter: &Emitter,
    tree: &Value,
    (name, track): (&str, &Track),
    uniforms: &impl Uniforms,
) -> Result<(), Fault> {
    let refuse = |problem: String| Fault::new(FieldPath::default(), problem);
    let path = animated_path(name).map_err(refuse)?;
    if path.to_string() != name {
        return Err(refuse(format!("write this name as \"{path}\"")));
    }
    match target(emitter, tree, &path, uniforms).map_err(refuse)? {
        None => track.check(|_| Ok(())),
        Some(target) if target.component.is_some() => {
            let whole = FieldPath(target.path.to_vec());
            Err(refuse(format!("keyframes hold a field's whole value, so animate `{whole}`")))
        }
        Some(target) if !target.takes(1) || path[0] == "keyframes".into() => Err(refuse(format!(
            "`{path}` holds {}, which cannot be animated",
            target.kind.in_words()
        ))),
        Some(target) => track.check(|value| whole_value(&target, tree, Some(value)).map(drop)),
    }
}
