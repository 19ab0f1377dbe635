//! How an effect's fluids and emitters refer to each other: finding, renaming, removing and checking.

use std::collections::HashSet;

use crate::{Effect, Fault, FieldPath, Fluid, FluidName, Force, Source};

impl Effect {
    pub fn fluid_named(&self, name: &str) -> Option<usize> {
        self.fluids.iter().position(|fluid| fluid.name == name)
    }

    /// The index of the emitter of this name. A fluid's counts on from the last emitter's.
    pub fn emitter_or_fluid_named(&self, name: &str) -> Option<usize> {
        self.emitter_named(name).or_else(|| Some(self.emitters.len() + self.fluid_named(name)?))
    }

    /// The emitters that a fluid carries, each with the index of the force in its list.
    pub fn carried_by<'a>(&'a self, fluid: &'a Fluid) -> impl Iterator<Item = (usize, usize)> + 'a {
        let pooled = self.emitters.iter().enumerate().filter(|(_, it)| it.full_kernel.is_none());
        pooled.flat_map(move |(emitter, it)| {
            let is_carried = move |force: &Force| matches!(force, Force::Fluid { name, .. } if name.0 == fluid.name);
            let forces = it.forces.iter().enumerate().filter(move |(_, force)| is_carried(force));
            forces.map(move |(force, _)| (emitter, force))
        })
    }

    /// The emitters whose particles keep a fluid running: its sources, or without any, those that it carries.
    pub fn feeders_of(&self, fluid: &Fluid) -> Vec<usize> {
        let sources = fluid.sources.iter().filter_map(|it| self.emitter_named(&it.emitter.0));
        match Vec::from_iter(sources) {
            none if none.is_empty() => self.carried_by(fluid).map(|(emitter, _)| emitter).collect(),
            sources => sources,
        }
    }

    /// When a fluid ends, on the effect's clock, given the [last births](Self::last_birth_times). It is 0 if nothing feeds it.
    pub fn fluid_end_time(&self, fluid: &Fluid, last_births: &[f64]) -> f64 {
        let feeders = self.feeders_of(fluid).into_iter().filter(|it| self.emitters[*it].enabled);
        let deaths = feeders.map(|it| self.emitters[it].last_death_time(last_births[it]));
        deaths.map(|death| death + fluid.linger).fold(0.0, f64::max)
    }

    /// Renames a fluid, and leaves the forces and drives that name it as they were.
    pub fn rename_fluid(&mut self, index: usize, name: &str) {
        let old_name = std::mem::replace(&mut self.fluids[index].name, name.to_owned());
        for force in self.emitters.iter_mut().flat_map(|emitter| &mut emitter.forces) {
            if let Force::Fluid { name: mention, .. } = force
                && mention.0 == old_name
            {
                name.clone_into(&mut mention.0);
            }
        }
        if self.emitter_named(&old_name).is_none() {
            let drives = self.parameters.iter_mut().flat_map(|parameter| &mut parameter.drives);
            let mentions = drives.map(|drive| &mut drive.emitter).chain(&mut self.bake.hide);
            mentions.filter(|it| it.0 == old_name).for_each(|it| name.clone_into(&mut it.0));
        }
    }

    /// Removes a fluid, its drives, and the forces by which it carried particles.
    pub fn remove_fluid(&mut self, index: usize) -> Fluid {
        let removed = self.fluids.remove(index);
        for (emitter, force) in Vec::from_iter(self.carried_by(&removed)).into_iter().rev() {
            self.emitters[emitter].forces.remove(force);
            let list = FieldPath::emitter(emitter).then("forces");
            self.follow_list_edit(&list, |old| {
                (old != force).then(|| old - usize::from(old > force))
            });
        }
        // A full kernel's emitter keeps forces that do nothing.
        for emitter in &mut self.emitters {
            emitter
                .forces
                .retain(|it| !matches!(it, Force::Fluid { name, .. } if name.0 == removed.name));
        }
        if self.emitter_named(&removed.name).is_none() {
            self.bake.hide.retain(|name| name.0 != removed.name);
        }
        self.drop_dangling_drives();
        removed
    }

    /// Removes the sources of an emitter that is going. Drives of the other sources stay on them.
    pub(crate) fn remove_sources_of(&mut self, emitter: &str) {
        for index in 0..self.fluids.len() {
            let sources = &mut self.fluids[index].sources;
            let kept =
                Vec::from_iter((0..sources.len()).filter(|&at| sources[at].emitter.0 != emitter));
            sources.retain(|source| source.emitter.0 != emitter);
            let list = FieldPath::fluid(index).then("sources");
            self.follow_list_edit(&list, |old| kept.iter().position(|&at| at == old));
        }
    }

    /// Fluids have names of their own, and all that names an emitter or a fluid finds it.
    pub(crate) fn check_fluids(&self) -> Result<(), Fault> {
        let mut names = HashSet::new();
        for (index, fluid) in self.fluids.iter().enumerate() {
            let at = FieldPath::fluid(index);
            if fluid.name.is_empty() || !names.insert(&fluid.name) {
                let problem = format!("needs a name of its own, not {:?}", fluid.name);
                return Err(Fault::new(at.then("name"), problem));
            }
            for (entry, Source { emitter, .. }) in fluid.sources.iter().enumerate() {
                if !emitter.0.is_empty() && self.emitter_named(&emitter.0).is_none() {
                    let field = at.then("sources").then(entry).then("emitter");
                    return Err(Fault::new(field, self.no_such_emitter(&emitter.0)));
                }
            }
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            for (entry, force) in emitter.forces.iter().enumerate() {
                if let Force::Fluid { name: FluidName(name), .. } = force
                    && !name.is_empty()
                    && !names.contains(name)
                {
                    let known = Vec::from_iter(self.fluids.iter().map(|it| &it.name));
                    let field = FieldPath::emitter(index).then("forces").then(entry).then("name");
                    let problem = format!("no fluid is named {name:?}; there are {known:?}");
                    return Err(Fault::new(field, problem));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn fluid_advice(&self) -> impl Iterator<Item = Fault> {
        self.fluids.iter().enumerate().filter_map(|(index, fluid)| {
            let has = |amount: fn(&Source) -> f64| fluid.sources.iter().any(|it| amount(it) > 0.0);
            let problem = if self.feeders_of(fluid).is_empty() {
                "names no emitter, and the fluid carries none, so it stays empty"
            } else if has(|it| it.fuel) && !has(|it| it.heat) && fluid.combustion.ignition > 0.0 {
                "adds fuel but no heat, so nothing lights it"
            } else {
                return None;
            };
            Some(Fault::new(FieldPath::fluid(index).then("sources"), problem))
        })
    }
}
