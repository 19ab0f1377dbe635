//! Copying emitters between effects together with all that they depend on: their parents, the fluids
//! that carry them with those fluids' sources, the parameters that drive them
//! and the colliders and actors that they use.

use std::collections::BTreeSet;

use mote_effect::{
    Collider, Comments, Described, Drive, DriveMode, Effect, Emitter, EmitterName, Fluid, Force,
    Parameter, Value,
};

use super::names::free_name;

/// Emitters on their way from one effect to another.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The copied emitters and their ancestors, with the parameters and colliders that they use.
    pub effect: Effect,
    /// The names of the emitters and fluids that were asked for. The others are only what those depend on.
    pub selected: BTreeSet<String>,
    /// The comments on `effect`.
    pub comments: Comments,
}

/// Where an excerpt is being inserted, relative to where it was taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// Parents and parameters of the same name are the originals, even if they have been edited since.
    SameDocument,
    OtherDocument,
}

impl Excerpt {
    pub fn whole(effect: Effect) -> Self {
        let selected = item_names(&effect).cloned().collect();
        Self { effect, selected, comments: Comments::default() }
    }

    pub fn of(source: &Effect, indices: impl IntoIterator<Item = usize>) -> Self {
        let selected =
            indices.into_iter().filter_map(|index| item_names(source).nth(index).cloned());
        let mut excerpt = Self {
            effect: source.clone(),
            selected: selected.collect(),
            comments: Comments::default(),
        };
        excerpt.prune(|_| false, |_| false);
        excerpt
    }

    /// Inserts the emitters at `index`, so that they and those already there all look as they did.
    /// Returns the indices of those that were asked for.
    pub fn insert_into(mut self, effect: &mut Effect, index: usize, to: Destination) -> Vec<usize> {
        self.fit_to(effect, to);
        let asked: Vec<_> = item_names(&self.effect).map(|it| self.selected.contains(it)).collect();
        let mut incoming = self.effect;
        make_unique(&mut incoming, effect);
        merge_parameters(effect, &incoming, to);
        if to == Destination::OtherDocument {
            incoming.colliders.retain(|collider| !effect.colliders.contains(collider));
            effect.colliders.append(&mut incoming.colliders);
            // Emitters that are pasted where an actor has the name of theirs take that one.
            incoming.actors.retain(|actor| effect.actor_named(&actor.name).is_none());
            effect.actors.append(&mut incoming.actors);
        }
        let index = index.min(effect.emitters.len());
        let emitters = index..index + incoming.emitters.len();
        effect.emitters.splice(index..index, incoming.emitters);
        let first_fluid = effect.emitters.len() + effect.fluids.len();
        effect.fluids.append(&mut incoming.fluids);
        // A child that was pasted as bare text may name a parent or a fluid that is nowhere.
        let names: BTreeSet<_> = effect.emitters.iter().map(|it| it.name.clone()).collect();
        for emitter in &mut effect.emitters {
            let is_known = |parent: &str| parent.is_empty() || names.contains(parent);
            emitter.emission.retain(|emission| emission.parent().is_none_or(is_known));
            let is_known =
                |fluid: &str| fluid.is_empty() || effect.fluids.iter().any(|it| it.name == fluid);
            emitter.forces.retain(|force| carrier(force).is_none_or(is_known));
        }
        emitters
            .chain(first_fluid..)
            .zip(asked)
            .filter_map(|(index, is_asked)| is_asked.then_some(index))
            .collect()
    }

    /// Moves the emitters to the clock of `effect`, and leaves out the ancestors that it already has.
    pub(super) fn fit_to(&mut self, effect: &mut Effect, to: Destination) {
        if effect.emitters.is_empty() {
            effect.prewarm = effect.prewarm.max(self.effect.prewarm);
        }
        // Starts are on the effect's clock, which a prewarm sets ahead of the playhead.
        let delay = effect.prewarm - self.effect.prewarm;
        for emitter in &mut self.effect.emitters {
            emitter.start = (emitter.start + delay).max(0.0);
        }
        let of_emitters = self.effect.emitters.iter_mut().flat_map(|it| it.keyframes.values_mut());
        let of_parameters = self.effect.parameters.iter_mut().flat_map(|it| &mut it.keyframes);
        let keys = of_emitters.chain(of_parameters).flat_map(|track| &mut track.keys);
        keys.for_each(|key| key.time += delay);
        let is_own = to == Destination::SameDocument;
        self.prune(
            |parent| {
                effect
                    .emitter_named(&parent.name)
                    .is_some_and(|it| is_own || effect.emitters[it] == *parent)
            },
            |fluid| {
                effect
                    .fluid_named(&fluid.name)
                    .is_some_and(|it| is_own || effect.fluids[it] == *fluid)
            },
        );
    }

    /// Keeps only what the selected emitters need. An emitter or a fluid that is present already is not needed.
    fn prune(&mut self, is_present: impl Fn(&Emitter) -> bool, has_fluid: impl Fn(&Fluid) -> bool) {
        let effect = &mut self.effect;
        let commented = (!self.comments.is_empty()).then(|| effect.to_value());
        let (mut needed, mut pending) = (self.selected.clone(), Vec::from_iter(&self.selected));
        while let Some(name) = pending.pop() {
            let child = effect.emitter_named(name).map(|index| &effect.emitters[index]);
            let carriers = child.into_iter().flat_map(|it| &it.forces).filter_map(carrier);
            for fluid in carriers.filter_map(|name| effect.fluid_named(name)) {
                let fluid = &effect.fluids[fluid];
                if !has_fluid(fluid) && needed.insert(fluid.name.clone()) {
                    pending.push(&fluid.name);
                }
            }
            let parents =
                child.into_iter().flat_map(|it| &it.emission).filter_map(|it| it.parent());
            let sources =
                effect.fluid_named(name).into_iter().flat_map(|it| &effect.fluids[it].sources);
            for parent in parents
                .chain(sources.map(|it| &*it.emitter.0))
                .filter_map(|name| effect.emitter_named(name))
            {
                let parent = &effect.emitters[parent];
                if !is_present(parent) && needed.insert(parent.name.clone()) {
                    pending.push(&parent.name);
                }
            }
        }
        effect.emitters.retain(|emitter| needed.contains(&emitter.name));
        effect.fluids.retain(|fluid| needed.contains(&fluid.name));
        effect.drop_dangling_drives();
        effect.parameters.retain(|parameter| !parameter.drives.is_empty());
        if effect.fluids.is_empty()
            && effect.emitters.iter().all(|emitter| emitter.collision.is_none())
        {
            effect.colliders.clear();
        }
        effect.actors.retain(|actor| {
            let is_met =
                |it: &Collider| matches!(it, Collider::Actor { name, .. } if *name == actor.name);
            let mut named = effect.emitters.iter().flat_map(Emitter::actor_names);
            named.any(|(_, name)| name == actor.name) || effect.colliders.iter().any(is_met)
        });
        if let Some(before) = commented {
            self.comments.follow(&before, &effect.to_value());
        }
    }
}

/// Those of its emitters, and then of its fluids.
fn item_names(effect: &Effect) -> impl Iterator<Item = &String> {
    effect.emitters.iter().map(|it| &it.name).chain(effect.fluids.iter().map(|it| &it.name))
}

/// The name of the fluid that a force carries particles on.
fn carrier(force: &Force) -> Option<&str> {
    if let Force::Fluid { name, .. } = force { Some(&name.0) } else { None }
}

/// Gives each incoming emitter and fluid a name, and each emitter a seed, that none of the effect's has.
fn make_unique(incoming: &mut Effect, effect: &Effect) {
    let new_name = |name: &str, incoming: &Effect| {
        effect.emitter_or_fluid_named(name)?;
        Some(free_name(name, |name| {
            item_names(effect).chain(item_names(incoming)).any(|it| it == name)
        }))
    };
    for index in 0..incoming.fluids.len() {
        if let Some(name) = new_name(&incoming.fluids[index].name, incoming) {
            incoming.rename_fluid(index, &name);
        }
    }
    let mut seeds: BTreeSet<_> = effect.emitters.iter().map(Emitter::effective_seed).collect();
    for index in 0..incoming.emitters.len() {
        if let Some(name) = new_name(&incoming.emitters[index].name, incoming) {
            incoming.rename_emitter(index, &name);
        }
        let emitter = &mut incoming.emitters[index];
        emitter.seed.take_if(|seed| seeds.contains(seed));
        // A unique name is not enough, since a renamed emitter keeps the seed of its old name.
        while !seeds.insert(emitter.effective_seed()) {
            emitter.seed = Some(emitter.effective_seed().wrapping_add(1));
        }
    }
}

/// Adds the drives of the incoming emitters, which are not yet in `effect`.
///
/// A parameter is shared with one of the same name only if that gives the same values. Drives apply
/// in order, so the order of the incoming ones is kept unless they all multiply.
fn merge_parameters(effect: &mut Effect, incoming: &Effect, to: Destination) {
    let mut drives = incoming.parameters.iter().flat_map(|parameter| &parameter.drives);
    let commute = drives.all(|drive| drive.how == DriveMode::Multiply);
    let mut earliest = 0;
    let shared = incoming.parameters.iter().map(|parameter| {
        let index = effect.parameters.iter().position(|it| it.name == parameter.name)?;
        let own = &effect.parameters[index].value;
        let agrees = match to {
            Destination::SameDocument => {
                std::mem::discriminant(own) == std::mem::discriminant(&parameter.value)
            }
            Destination::OtherDocument => {
                *own == parameter.value && effect.parameters[index].keyframes == parameter.keyframes
            }
        };
        (agrees && (commute || index >= earliest)).then(|| {
            earliest = index;
            index
        })
    });
    let shared: Vec<_> = shared.collect();

    for (index, own) in effect.parameters.iter_mut().enumerate() {
        let namesake = shared.iter().position(|shared| *shared == Some(index));
        let drives = namesake.map_or(&[][..], |at| &incoming.parameters[at].drives);
        own.drives = merge_drives(own, &effect.emitters, drives, &incoming.emitters, to);
    }

    // A new parameter goes before the next shared one. Going backward keeps the indices true.
    let mut before = effect.parameters.len();
    for (parameter, shared) in incoming.parameters.iter().zip(shared).rev() {
        match shared {
            Some(_) if commute => {}
            Some(index) => before = index,
            None => {
                let is_taken = |name: &str| {
                    effect.parameter_named(name).is_ok()
                        || (name != parameter.name && incoming.parameter_named(name).is_ok())
                };
                let name = free_name(&parameter.name, is_taken);
                let drives = parameter.drives.iter();
                let drives = drives.flat_map(|it| by_name(parameter, it, &incoming.emitters));
                let added = Parameter { name, drives: drives.collect(), ..parameter.clone() };
                effect.parameters.insert(before, added);
            }
        }
    }
}

/// The drives of `own`, which reach `emitters`, together with `drives`, which reach `incoming`.
fn merge_drives(
    own: &Parameter,
    emitters: &[Emitter],
    mut drives: &[Drive],
    incoming: &[Emitter],
    to: Destination,
) -> Vec<Drive> {
    let is_shared = !drives.is_empty();
    let mut merged = Vec::new();
    let is_own = to == Destination::SameDocument;
    for drive in &own.drives {
        // In its own document, the drive may have been edited since the copy was made.
        let is_same = |it: &Drive| {
            it == drive || (is_own && it.emitter == drive.emitter && it.field == drive.field)
        };
        if !drive.emitter.0.is_empty() || by_name(own, drive, incoming).is_empty() {
            merged.push(drive.clone());
        } else if let Some(same) = drives.iter().position(is_same) {
            // Both sides have this drive of every emitter, so one serves them both.
            merged.extend(drives[..same].iter().flat_map(|it| by_name(own, it, incoming)));
            merged.push(drive.clone());
            drives = &drives[same + 1..];
        } else if is_own || (!is_shared && is_neutral(own, drive)) {
            merged.push(drive.clone());
        } else {
            merged.extend(by_name(own, drive, emitters));
        }
    }
    merged.extend(drives.iter().flat_map(|it| by_name(own, it, incoming)));
    merged
}

/// A drive of every emitter as one for each of `emitters` that has its field. Any other stays as it is.
fn by_name(parameter: &Parameter, drive: &Drive, emitters: &[Emitter]) -> Vec<Drive> {
    if !drive.emitter.0.is_empty() {
        return vec![drive.clone()];
    }
    let named = |it: &Emitter| Drive { emitter: EmitterName(it.name.clone()), ..drive.clone() };
    let parameter = Parameter { drives: emitters.iter().map(named).collect(), ..parameter.clone() };
    let mut probe =
        Effect { parameters: vec![parameter], emitters: emitters.to_vec(), ..Effect::default() };
    probe.drop_dangling_drives();
    probe.parameters.remove(0).drives
}

/// Whether the drive changes nothing while its parameter is at its default.
fn is_neutral(parameter: &Parameter, drive: &Drive) -> bool {
    let identity = match drive.how {
        DriveMode::Multiply => 1.0,
        DriveMode::Add | DriveMode::ShiftHue => 0.0,
        DriveMode::Set => return false,
    };
    match parameter.field().default {
        _ if parameter.keyframes.is_some() => false,
        Value::Flag(on) => f64::from(on) == identity,
        Value::Number(number) => number == identity,
        Value::Numbers(numbers) => numbers.iter().all(|number| *number == identity),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use mote_effect::Overrides;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Few names, fields and values, so that two effects often clash.
    fn effects() -> impl Strategy<Value = Effect> {
        let drive = (
            select(&["", "a", "b"][..]),
            select(&["look.size", "speed", "forces[0].rate"][..]),
            select(&[DriveMode::Multiply, DriveMode::Add, DriveMode::Set][..]),
        );
        let drive = drive.prop_map(|(emitter, field, how)| Drive {
            emitter: EmitterName(emitter.to_owned()),
            field: field.to_owned(),
            how,
            amount: 1.0,
        });
        let parameter = (select(&[1.0, 2.0][..]), prop::collection::vec(drive, 0..4));
        let names = Just(["P", "Q", "P 2"]).prop_shuffle();
        (names, prop::collection::vec(parameter, 0..4)).prop_map(|(names, parameters)| {
            let text = r#"Effect(version: 1, emitters: [
                Emitter(name: "a", forces: [Drag(rate: 3)]), Emitter(name: "b", speed: 5)])"#;
            let mut effect = Effect::from_ron(text).unwrap();
            for (name, (default, drives)) in names.into_iter().zip(parameters) {
                let value = mote_effect::ParameterValue::Number { default, min: 0.0, max: 2.0 };
                let name = name.to_owned();
                effect.parameters.push(Parameter { name, value, drives, ..Parameter::default() });
            }
            effect.drop_dangling_drives();
            effect
        })
    }

    fn as_played(effect: &Effect, overrides: &Overrides) -> Vec<Emitter> {
        let anonymous = |it: &Emitter| Emitter { name: String::new(), seed: None, ..it.clone() };
        effect.driven(overrides, &()).emitters.iter().map(anonymous).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

        #[test]
        fn both_sides_play_as_they_did(
            source in effects(), before in effects(), copied in select(&[0..1, 1..2, 0..2][..]),
        ) {
            let mut after = before.clone();
            Excerpt::of(&source, copied.clone()).insert_into(&mut after, 2, Destination::OtherDocument);
            prop_assert_eq!(after.check(), Ok(()));
            let defaults = Overrides::new();
            let played = as_played(&after, &defaults);
            prop_assert_eq!(&played[2..], &as_played(&source, &defaults)[copied]);
            prop_assert_eq!(&played[..2], as_played(&before, &defaults));
            let tuned = before.parameters.iter().map(|it| (it.name.clone(), Value::Number(0.5))).collect();
            prop_assert_eq!(&as_played(&after, &tuned)[..2], as_played(&before, &tuned));
        }

        #[test]
        fn a_duplicate_follows_the_same_parameters(before in effects(), index in 0..2usize) {
            let mut after = before.clone();
            Excerpt::of(&before, [index]).insert_into(&mut after, 2, Destination::SameDocument);
            prop_assert_eq!(after.parameters.len(), before.parameters.len());
            let tuned = before.parameters.iter().map(|it| (it.name.clone(), Value::Number(0.5))).collect();
            let played = as_played(&after, &tuned);
            prop_assert_eq!(&played[2], &played[index]);
        }
    }
}
