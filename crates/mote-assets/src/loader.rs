//! Turns the files that a document names into what the engine plays.
//!
//! Loading never fails. It gives all that could be read, and says what could not: the editor plays
//! on with placeholders, and the commands stop at the first error.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec2;
use mote_effect::{
    Canonical, Content, Diagnostic, Document, Effect, Fault, FieldPath, FileFinder, FileKind,
    FileReference, Form, Scene, Severity,
};
use mote_kernel::{Compiler, SearchPath};
use mote_runtime::{
    Rig,
    authoring::{Bundle, EffectBundle, Image, Model, Resources, VectorField},
};

use crate::{
    LoadedAssets, TextureError, built_in,
    cache::Cache,
    decode_texture,
    kernels::KernelCache,
    load_texture,
    location::{Location, explain_case_ambiguity},
    model, vector_field,
};

/// The decoded content of any file but a kernel.
#[derive(Clone)]
enum Asset {
    Texture(Image),
    Model(Arc<Model>),
    Rig(Arc<Rig>),
    Field(Arc<VectorField>),
    Document(Arc<Document>),
}

/// Reads each file once, so that loading again after an edit costs next to nothing.
pub struct Assets {
    kernel_folder: Option<PathBuf>,
    kernels: KernelCache,
    /// The flag tells an actor's model from the same file at rest.
    files: Cache<(FileKind, bool, Location), Result<Asset, Diagnostic>>,
    /// Holds folders' listings for the length of one load.
    finder: FileFinder,
    /// Effects that a scene plays in place of what their files hold, by those files' real paths.
    pub unsaved_effects: HashMap<PathBuf, Arc<Effect>>,
}

impl Assets {
    /// Without a `kernel_folder`, each effect has its default one.
    pub fn new(compiler: Compiler, kernel_folder: Option<PathBuf>) -> Self {
        Self {
            kernel_folder,
            kernels: KernelCache::new(compiler),
            files: Cache::default(),
            finder: FileFinder::default(),
            unsaved_effects: HashMap::new(),
        }
    }

    /// Reads an effect or scene: a path, or a built-in name.
    pub fn open(file: &Path) -> Result<Document, Diagnostic> {
        match file.to_str().map(|name| locate(Path::new(""), name)) {
            Some(Location::BuiltIn(name)) => built_in::document(&name),
            _ => Document::load(file),
        }
    }

    /// Loads what `content` names from `folder`. Files that it no longer names leave the cache.
    pub fn load(&mut self, content: &Content, folder: &Path) -> LoadedAssets {
        let mut loaded = LoadedAssets::default();
        loaded.bundle = match content {
            Content::Effect(effect) => Bundle::single(self.effect(effect, folder, &mut loaded)),
            Content::Scene(scene) => self.scene(scene, folder, &mut loaded),
        };
        self.files.sweep(&mut loaded.watched);
        self.kernels.compiled.sweep(&mut loaded.watched);
        loaded.watched.sort();
        loaded.watched.dedup();
        // A file that is named many times is reported once.
        let mut reported = HashSet::new();
        loaded.diagnostics.retain(|diagnostic| reported.insert(diagnostic.clone()));
        self.finder = FileFinder::default();
        loaded
    }

    /// Invalidates these files, or all the files in these folders, as [`LoadedAssets::watched`] spells them.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        self.files.forget(changed);
        self.kernels.compiled.forget(changed);
    }

    /// One texture, as a document in `folder` would name it. It is not cached.
    pub fn texture(folder: &Path, name: &str) -> Result<Image, Diagnostic> {
        read_texture(&locate(folder, name))
    }

    /// One model, as a document in `folder` would name it. It is not cached.
    pub fn model(folder: &Path, name: &str) -> Result<Model, Diagnostic> {
        model::read(&locate(folder, name), &mut Vec::new())
    }

    fn effect(
        &mut self,
        effect: &Arc<Effect>,
        folder: &Path,
        loaded: &mut LoadedAssets,
    ) -> EffectBundle {
        let mut resources = Resources::default();
        let search = SearchPath::new(Some(folder), self.kernel_folder.as_deref());
        let sampled =
            self.kernels.prepare(effect, &search, &mut self.finder, &mut resources, loaded);

        let mut references = Content::Effect(effect.clone()).file_references();
        references.retain(|it| it.kind != FileKind::Kernel);
        // A kernel takes an empty name as plain white, and itself tells which textures it samples.
        // The others are still the effect's files, which no output may replace.
        for value in references.extract_if(.., |it| it.field.contains(&"values".into())) {
            if !value.name.is_empty() {
                loaded
                    .watched
                    .extend(Location::find(folder, &value.name, &mut self.finder).on_disk());
            }
        }
        let texture = |(field, name): (_, String)| {
            let is_field = FileKind::VectorField.is_of(name.as_ref());
            let kind = if is_field { FileKind::VectorField } else { FileKind::Texture };
            FileReference { field, kind, name }
        };
        for reference in references.into_iter().chain(sampled.into_iter().map(texture)) {
            let (asset, name) = (self.file(&reference, folder, loaded), reference.name);
            match asset {
                Some(Asset::Texture(texture)) => drop(resources.textures.insert(name, texture)),
                Some(Asset::Model(model)) => drop(resources.models.insert(name, model)),
                Some(Asset::Rig(rig)) => drop(resources.rigs.insert(name, rig)),
                Some(Asset::Field(field)) => drop(resources.fields.insert(name, field)),
                Some(Asset::Document(_)) | None => {}
            }
        }
        crate::kernels::check_kernel_textures(effect, &resources, loaded);
        crate::actors::check(effect, &resources, loaded);
        let warnings = effect.check_parameters(&resources).err().into_iter().chain(effect.advice());
        let warnings = warnings.chain(unmapped_meshes(effect, &resources));
        loaded.faults.extend(warnings.map(|fault| (Severity::Warning, fault)));
        EffectBundle { effect: effect.clone(), resources }
    }

    fn scene(&mut self, scene: &Arc<Scene>, folder: &Path, loaded: &mut LoadedAssets) -> Bundle {
        let mut bundle = Bundle { scene: scene.clone(), ..Bundle::default() };
        let mut seen = HashSet::new();
        for reference in Content::Scene(scene.clone()).file_references() {
            if !seen.insert((reference.kind, reference.name.clone())) {
                continue;
            }
            match self.file(&reference, folder, loaded) {
                Some(Asset::Model(model)) => bundle.level = Some(model),
                Some(Asset::Document(document)) => match document.content.effect() {
                    Some(effect) => {
                        let prepared = self.placed_effect(effect, &document, loaded);
                        bundle.effects.insert(reference.name, prepared);
                    }
                    None => {
                        loaded.error(reference.field, "names a scene; only effects can be placed")
                    }
                },
                _ => {}
            }
        }
        check_overrides(&bundle, loaded);
        check_tweaks(&bundle, loaded);
        check_timelines(&bundle, loaded);
        bundle
    }

    /// An effect of a scene. Its faults belong to its own file, not to the scene's.
    fn placed_effect(
        &mut self,
        effect: &Arc<Effect>,
        document: &Document,
        loaded: &mut LoadedAssets,
    ) -> EffectBundle {
        let mut own = LoadedAssets::default();
        let unsaved = document.file.canonical().ok().and_then(|it| self.unsaved_effects.get(&it));
        let effect = unsaved.unwrap_or(effect).clone();
        let prepared = self.effect(&effect, document.folder(), &mut own);
        own.located(document).into_iter().for_each(|diagnostic| loaded.report(diagnostic));
        loaded.kernels.append(&mut own.kernels);
        loaded.watched.append(&mut own.watched);
        prepared
    }

    fn file(
        &mut self,
        reference: &FileReference,
        folder: &Path,
        loaded: &mut LoadedAssets,
    ) -> Option<Asset> {
        let FileReference { field, kind, name } = reference;
        if name.is_empty() {
            loaded.error(field.clone(), "no file is chosen");
            return None;
        }
        let location = Location::find(folder, name, &mut self.finder);
        // A file of just this spelling would take the place of one in another letter case.
        loaded.watched.extend(location.on_disk().map(|_| folder.join(name)));
        if !location.exists() {
            let cause = match &location {
                Location::Disk(path) => explain_case_ambiguity(&mut self.finder, folder, name)
                    .unwrap_or_else(|| format!("there is no file at {}", path.display())),
                Location::BuiltIn(_) => built_in::not_found(*kind),
            };
            loaded.error(field.clone(), format!("cannot find {name:?}: {cause}"));
            return None;
        }
        let is_actor = field.first() == Some(&"actors".into());
        let asset = self.files.get((*kind, is_actor, location.clone()), |watched| {
            watched.extend(location.on_disk());
            Ok(match kind {
                FileKind::Texture => Asset::Texture(read_texture(&location)?),
                FileKind::Model if is_actor => {
                    Asset::Rig(model::read_rig(&location, watched)?.into())
                }
                FileKind::Model => Asset::Model(model::read(&location, watched)?.into()),
                FileKind::VectorField => Asset::Field(vector_field::read(&location)?.into()),
                FileKind::Effect => Asset::Document(Self::open(location.path())?.into()),
                FileKind::Kernel => unreachable!("kernels are found by lookup"),
            })
        });
        asset.map_err(|diagnostic| loaded.report(diagnostic)).ok()
    }
}

fn locate(folder: &Path, name: &str) -> Location {
    Location::find(folder, name, &mut FileFinder::default())
}

fn read_texture(location: &Location) -> Result<Image, Diagnostic> {
    let texture = match location {
        Location::Disk(path) => load_texture(path),
        Location::BuiltIn(name) => {
            decode_texture(location.path(), built_in::bytes(name).unwrap_or_default())
        }
    };
    texture.map_err(|TextureError { path, fault }| Diagnostic::error(path, fault))
}

/// A texture on a model with no UVs shows as its corner's one colour, which is often clear or black.
fn unmapped_meshes(effect: &Effect, resources: &Resources) -> impl Iterator<Item = Fault> {
    effect.emitters.iter().enumerate().filter_map(|(index, emitter)| {
        let (Form::Mesh { file, .. }, Some(_)) = (&emitter.look.form, &emitter.look.texture) else {
            return None;
        };
        let is_unmapped = resources.model(file)?.vertices().iter().all(|it| it.uv == Vec2::ZERO);
        let problem = format!("{:?} has no UVs, so all of it takes one texel's colour", file.0);
        let texture = FieldPath::emitter(index).then("look").then("texture");
        is_unmapped.then(|| Fault::new(texture, problem))
    })
}

/// An artist may rename a parameter or narrow its range, and the scenes that set it must still play.
/// Such a change affects every instance alike, so only the first gets a warning.
fn check_overrides(bundle: &Bundle, loaded: &mut LoadedAssets) {
    let mut reported = HashSet::new();
    for (index, instance, prepared) in bundle.playing() {
        for (name, value) in &instance.overrides {
            let checked = prepared.effect.parameter_named(name).and_then(|it| it.check(value));
            if let Err(problem) = checked
                && reported.insert((&instance.effect, name))
            {
                let at = FieldPath::default().then("instances").then(index).then("overrides");
                loaded.warn(at.then(name.as_str()), problem);
            }
        }
    }
}

/// Like an override, a track or a trigger may outlive what it names. Only the first instance with each gets a warning.
fn check_timelines(bundle: &Bundle, loaded: &mut LoadedAssets) {
    let mut reported = HashSet::new();
    for (index, instance, prepared) in bundle.playing() {
        let mut warn = |list: &str, entry: mote_effect::Step, problem: String| {
            if reported.insert((&instance.effect, problem.clone())) {
                let at = FieldPath::default().then("instances").then(index);
                loaded.warn(at.then(list).then(entry), problem);
            }
        };
        for (name, track) in instance.parameter_tracks() {
            let checked = prepared.effect.parameter_named(name).and_then(|parameter| {
                track.keys.iter().try_for_each(|key| parameter.check(&key.value))
            });
            if let Err(problem) = checked {
                warn("keyframes", format!("overrides.{name}").as_str().into(), problem);
            }
        }
        let names = std::cell::LazyCell::new(|| prepared.effect.trigger_names());
        for (entry, trigger) in instance.triggers.iter().enumerate() {
            if !names.contains(&trigger.name.as_str()) {
                let (name, names) = (&trigger.name, &*names);
                let problem = format!("the effect has no trigger {name:?}; it has {names:?}");
                warn("triggers", entry.into(), problem);
            }
        }
    }
}

/// A tweak that no longer fits its effect stays in the scene, in case the artist's change is taken back.
/// Of the instances that share one, only the first gets a warning.
fn check_tweaks(bundle: &Bundle, loaded: &mut LoadedAssets) {
    let mut checked = HashSet::new();
    for (index, instance, prepared) in bundle.playing() {
        for (entry, tweak) in instance.tweaks.iter().enumerate() {
            if checked.insert((&instance.effect, format!("{tweak:?}")))
                && let Err(fault) = prepared.effect.check_tweak(tweak, &prepared.resources)
            {
                let at = FieldPath::default().then("instances").then(index).then("tweaks");
                let at = FieldPath([&at.then(entry)[..], &fault.field[..]].concat());
                loaded.warn(at, format!("this tweak is ignored: {}", fault.problem));
            }
        }
    }
}
