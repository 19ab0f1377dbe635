//! Finds and compiles an effect's kernels, and checks its values against them.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::Arc,
};

use mote_effect::{
    Content, Effect, Emission, Fault, FieldPath, FileFinder, FileKind, FileReference, FullKernel,
    KERNEL_TEXTURE_PREFIX, Material, Overrides, Severity, Value,
};
use mote_kernel::{
    Compilation, Compiler, Kernel, KernelKind, KernelPath, SearchPath, TextureUse, Values,
};
use mote_runtime::authoring::Resources;

use crate::{KernelState, LoadedAssets, cache::Cache, location::explain_case_ambiguity};

type Defines = BTreeMap<String, String>;

pub(crate) struct KernelCache {
    compiler: Compiler,
    pub compiled: Cache<(KernelPath, SearchPath, Defines), Compilation>,
    last_good: HashMap<(SearchPath, String, Defines), Arc<Kernel>>,
    /// By their compiled names, each with the kernels that it was joined from.
    joined: HashMap<(SearchPath, String), Joined>,
}

type Joined = (Vec<Arc<Kernel>>, Result<Arc<Kernel>, String>);

/// A texture that a kernel samples, and the field that uses the kernel.
pub(crate) type Sampled = (FieldPath, String);

impl KernelCache {
    pub fn new(compiler: Compiler) -> Self {
        Self {
            compiler,
            compiled: Cache::default(),
            last_good: HashMap::new(),
            joined: HashMap::new(),
        }
    }

    /// Adds the effect's kernels to `resources`, and gives the textures that they need.
    pub fn prepare(
        &mut self,
        effect: &Effect,
        search: &SearchPath,
        finder: &mut FileFinder,
        resources: &mut Resources,
        loaded: &mut LoadedAssets,
    ) -> Vec<Sampled> {
        let mut sampled = Vec::new();
        for (index, emitter) in effect.emitters.iter().enumerate() {
            for (slot, used) in emitter.kernels.iter().enumerate() {
                let at = FieldPath::emitter(index).then("kernels").then(slot);
                let Some(kernel) =
                    self.get(&at, &used.file, &Defines::new(), search, finder, loaded)
                else {
                    continue;
                };
                if kernel.kind() != KernelKind::Hook {
                    loaded.error(at.then("file"), misplaced(&kernel));
                    continue;
                }
                if kernel.walks_neighbors() && emitter.neighbors.is_none() {
                    let problem = "it finds no neighbours, since the emitter has no `neighbors`";
                    loaded.warn(at.then("file"), problem);
                }
                sampled.extend(check_values(&at, &kernel, &used.values, loaded));
                resources.kernels.insert(used.file.0.clone(), kernel);
            }
            for (place, material) in emitter.materials() {
                let Material::Kernel { file, values } = material else { continue };
                let at = FieldPath([&*FieldPath::emitter(index), &*place].concat());
                let Some(kernel) = self.get(&at, file, &Defines::new(), search, finder, loaded)
                else {
                    continue;
                };
                let Some(packed) = kernel.pack_material(values, &resources.hook_stack(emitter))
                else {
                    loaded.error(at.then("file"), misplaced(&kernel));
                    continue;
                };
                packed.warnings.into_iter().for_each(|it| loaded.warn(at.then("file"), it));
                sampled.extend(check_values(&at, &kernel, values, loaded));
                resources.kernels.insert(file.0.clone(), kernel);
            }
            let Some(used) = &emitter.full_kernel else { continue };
            let at = FieldPath::emitter(index).then("full_kernel");
            if let Some(kernel) = self.get_joined(&at, used, search, finder, loaded) {
                check_plan(index, effect, &kernel, used, loaded);
                sampled.extend(check_values(&at, &kernel, &used.values, loaded));
                resources.kernels.insert(used.compiled_name(), kernel);
            }
        }
        // A uniform that a parameter drives has a value.
        let driven = effect.driven(&Overrides::default(), &*resources);
        for (index, emitter) in driven.emitters.iter().enumerate() {
            let Some(used) = &emitter.full_kernel else { continue };
            let kernel = resources.kernels.get(&used.compiled_name());
            for Fault { field, problem } in kernel.iter().flat_map(|kernel| kernel.advice(used)) {
                let at = FieldPath::emitter(index).then("full_kernel");
                loaded.warn(FieldPath([&*at, &*field].concat()), problem);
            }
        }
        sampled
    }

    /// A full kernel, with the other files that its passes come from.
    fn get_joined(
        &mut self,
        at: &FieldPath,
        used: &FullKernel,
        search: &SearchPath,
        finder: &mut FileFinder,
        loaded: &mut LoadedAssets,
    ) -> Option<Arc<Kernel>> {
        let others =
            used.other_files().into_iter().map(|(pass, file)| (at.then("passes").then(pass), file));
        let files: Vec<_> = [(at.clone(), &*used.file)].into_iter().chain(others).collect();
        let earlier = loaded.diagnostics.len();
        let get = |(at, file): &(FieldPath, &str)| {
            self.get(at, file, &used.defines, search, finder, loaded)
        };
        let parts: Vec<_> = files.iter().map(get).collect();
        let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
        let own = loaded.diagnostics.split_off(earlier).into_iter();
        loaded
            .diagnostics
            .extend(own.filter(|it| mote_kernel::full::warning_holds(&it.message, used)));
        let (first, others) = parts.split_first()?;
        if others.is_empty() {
            return Some(first.clone());
        }
        let key = (search.clone(), used.compiled_name());
        let is_current = |(known, _): &&(Vec<Arc<Kernel>>, _)| {
            known.iter().zip(&parts).all(|(a, b)| Arc::ptr_eq(a, b))
        };
        let joined = match self.joined.get(&key).filter(is_current) {
            Some((_, joined)) => joined.clone(),
            None => first.joined(others).map(Arc::new),
        };
        self.joined.insert(key, (parts, joined.clone()));
        joined.map_err(|problem| loaded.error(at.then("passes"), problem)).ok()
    }

    /// The kernel, or its last good version. `at` is the record whose `file` is `name`.
    fn get(
        &mut self,
        at: &FieldPath,
        name: &str,
        defines: &Defines,
        search: &SearchPath,
        finder: &mut FileFinder,
        loaded: &mut LoadedAssets,
    ) -> Option<Arc<Kernel>> {
        if name.is_empty() {
            loaded.error(at.then("file"), "no kernel is chosen");
            return None;
        }
        let mut missed = Vec::new();
        let file = search.find_with(name, finder, &mut missed);
        let fresh = if let Some(file) = &file {
            let key = (file.clone(), search.clone(), defines.clone());
            let compiled = self.compiled.get(key, |watched| {
                let compiled = self.compiler.compile(file, search, defines);
                watched.clone_from(&compiled.watched);
                compiled
            });
            compiled.diagnostics.into_iter().for_each(|diagnostic| loaded.report(diagnostic));
            compiled.kernel
        } else {
            let places: String = missed.iter().map(|it| format!("{}, ", it.display())).collect();
            let mut folders = search.effect_folder.iter().chain(&search.kernel_folder);
            let cause = folders
                .find_map(|folder| explain_case_ambiguity(finder, folder, name))
                .unwrap_or_else(|| format!("looked at {places}and among the built-in ones"));
            let problem = format!("cannot find the kernel {name:?}; {cause}");
            loaded.error(at.then("file"), problem);
            None
        };
        loaded.watched.extend(missed);

        let key = (search.clone(), name.to_owned(), defines.clone());
        if let Some(kernel) = &fresh {
            self.last_good.insert(key.clone(), kernel.clone());
        }
        let kernel = self.last_good.get(&key).cloned();
        let state = KernelState {
            stale: fresh.is_none() && kernel.is_some(),
            kernel: kernel.clone(),
            path: file.as_ref().and_then(KernelPath::on_disk).map(PathBuf::from),
        };
        loaded.kernels.insert(name.to_owned(), state);
        kernel
    }
}

/// Says where a kernel belongs.
fn misplaced(kernel: &Kernel) -> String {
    let advice = match kernel.kind() {
        KernelKind::Hook => "a hook kernel; use it in `kernels`",
        KernelKind::Full => "a full kernel; use it as `full_kernel`",
        KernelKind::Material => "a material; use it as the look's `material`",
    };
    format!("{} is {advice}", kernel.name())
}

fn check_plan(
    index: usize,
    effect: &Effect,
    kernel: &Kernel,
    used: &FullKernel,
    loaded: &mut LoadedAssets,
) {
    let (at, emitter) = (FieldPath::emitter(index), &effect.emitters[index]);
    let mut emissions = effect.emitters.iter().flat_map(|it| &it.emission);
    let reports_deaths =
        emissions.any(|it| matches!(it, Emission::OnDeath { of, .. } if of.0 == emitter.name));
    let parent = emitter.emission.iter().position(|emission| emission.parent().is_some());
    match kernel.plan(used) {
        Err(Fault { field, problem }) => {
            loaded.error(FieldPath([&*at.then("full_kernel"), &*field].concat()), problem);
        }
        Ok(plan) if plan.drawn.stores.is_empty() && plan.textures.is_empty() => {
            let problem = "no position is chosen, so nothing is drawn";
            loaded.warn(at.then("full_kernel").then("particles"), problem);
        }
        Ok(plan) if plan.takes_spawn_count() && emitter.emission.is_empty() => {
            let problem = "it spawns what the emitter asks for, but there is no `emission`";
            loaded.warn(at.then("full_kernel").then("file"), problem);
        }
        Ok(plan) => {
            if reports_deaths && !plan.keeps_slots() && !plan.drawn.has_timer() {
                let problem = "its particles are in a list, so `OnDeath` sees only the deaths that a collision \
                               or a timer causes: choose a float `life`, or an `age` and a `lifetime`";
                loaded.warn(at.then("full_kernel").then("particles"), problem);
            }
            if let Some(entry) =
                parent.filter(|_| !plan.has_spawn_pass() && !plan.starts_particles())
            {
                let problem = "to be born from another emitter, a full kernel needs a pass over `SpawnCount`, \
                               or a position in `start`";
                loaded.error(at.then("emission").then(entry), problem);
            }
        }
    }
}

/// Checks that a full kernel writes each texture that is named as a kernel's.
pub(crate) fn check_kernel_textures(
    effect: &Arc<Effect>,
    resources: &Resources,
    loaded: &mut LoadedAssets,
) {
    let mut references = Content::Effect(effect.clone()).kernel_texture_references();
    references.extend(material_references(effect));
    let used = effect
        .emitters
        .iter()
        .filter_map(|it| it.full_kernel.as_ref())
        .filter(|_| !references.is_empty());
    let plans = used.map(|it| resources.kernels.get(&it.compiled_name())?.plan(it).ok());
    // A kernel that is broken has an error of its own, and its textures are unknown.
    let Some(plans) = plans.collect::<Option<Vec<_>>>() else { return };
    let known: Vec<_> = plans.iter().flat_map(|plan| plan.drawable_textures()).collect();
    // A kernel with no particles is only of use if a look shows its texture.
    for (index, emitter) in effect.emitters.iter().enumerate().filter(|_| references.is_empty()) {
        let Some(used) = &emitter.full_kernel else { continue };
        let plan = resources.kernels.get(&used.compiled_name()).and_then(|it| it.plan(used).ok());
        let blank = plan.filter(|plan| plan.drawn.stores.is_empty());
        if let Some((name, _)) = blank.as_ref().and_then(|plan| plan.textures.first()) {
            let problem = format!(
                "no position is chosen, and no look has `texture: \"{KERNEL_TEXTURE_PREFIX}{name}\"`, so nothing is drawn"
            );
            loaded.warn(FieldPath::emitter(index).then("full_kernel").then("particles"), problem);
        }
    }
    for unknown in references.into_iter().filter(|it| !known.contains(&it.name)) {
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        loaded.error(
            unknown.field,
            format!(
                "no full kernel of this effect writes such a texture of floats; there are {known}"
            ),
        );
    }
}

/// The values of material kernels that name a full kernel's texture.
fn material_references(effect: &Effect) -> Vec<FileReference> {
    let mut found = Vec::new();
    for (index, emitter) in effect.emitters.iter().enumerate() {
        for (at, material) in emitter.materials() {
            let Material::Kernel { values, .. } = material else { continue };
            let at = FieldPath([&*FieldPath::emitter(index), &*at].concat()).then("values");
            found.extend(values.iter().filter_map(|(uniform, value)| match value {
                Value::Text(name) if name.starts_with(KERNEL_TEXTURE_PREFIX) => {
                    let (field, name) = (at.then(uniform.as_str()), name.clone());
                    Some(FileReference { field, kind: FileKind::Texture, name })
                }
                _ => None,
            }));
        }
    }
    found
}

fn check_values(
    at: &FieldPath,
    kernel: &Kernel,
    values: &Values,
    loaded: &mut LoadedAssets,
) -> Vec<Sampled> {
    let packed = kernel.pack(values);
    for fault in packed.faults {
        // A uniform that the artist has removed or renamed must not stop the effects that set it.
        let severity = if fault.unknown { Severity::Warning } else { Severity::Error };
        let field = at.then("values").then(fault.name.as_str());
        loaded.faults.push((severity, Fault::new(field, fault.problem)));
    }
    let files = packed.textures.into_iter().filter_map(|texture| match texture {
        TextureUse::Texture { file, .. } | TextureUse::Volume { file, .. }
            if !file.is_empty() && !file.starts_with(KERNEL_TEXTURE_PREFIX) =>
        {
            Some((at.then("values"), file))
        }
        _ => None,
    });
    files.collect()
}
