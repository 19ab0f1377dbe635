//! A kernel that has passed every check.

use std::hash::{DefaultHasher, Hash, Hasher};

use mote_effect::{Diagnostic, Field};

use crate::{
    DebugSite, KernelKind, KernelPath, Language, Packed, Portable, Program, Row, SearchPath,
    Translation, Values,
    full::Full,
    guard::catching_panics,
    hooks::Hooks,
    material::{MaterialNeeds, MaterialShader},
    source::{Origin, SourceFault, Sources},
    uniforms::UniformLayout,
    wgsl::Lanes,
};

#[derive(Debug)]
pub(crate) enum Body {
    Hooks(Hooks),
    Full(Full),
    Material(MaterialShader),
}

#[derive(Debug)]
pub struct Kernel {
    file: KernelPath,
    portable: Portable,
    hash: u64,
    pub(crate) uniforms: UniformLayout,
    pub(crate) body: Body,
}

impl Kernel {
    /// Checks and reflects the translated code. Returns the kernel and its warnings.
    pub(crate) fn build(
        file: KernelPath,
        mut portable: Portable,
    ) -> Result<(Self, Vec<SourceFault>), SourceFault> {
        let mut warnings = std::mem::take(&mut portable.translation.warnings);
        let mut uniforms = UniformLayout::default();
        let kind_of = |program: &Program| KernelKind::of(&program.tokens, Language::Wgsl);
        let is_full = |program: &Program| kind_of(program) == Some(KernelKind::Full);
        let body = match portable.translation.programs.as_slice() {
            programs if programs.iter().any(is_full) => {
                Body::Full(Full::new(programs, portable.language, &mut uniforms, &mut warnings)?)
            }
            [program] if kind_of(program) == Some(KernelKind::Material) => {
                Body::Material(MaterialShader::new(program, &mut uniforms, &mut warnings)?)
            }
            [program] => Body::Hooks(Hooks::new(program, &mut uniforms, &mut warnings)?),
            _ => return Err(SourceFault::new(Origin::TOP, "a hook kernel is one program")),
        };
        let mut hasher = DefaultHasher::new();
        match &body {
            Body::Hooks(hooks) => hooks.text.hash(&mut hasher),
            Body::Material(material) => material.text.hash(&mut hasher),
            Body::Full(full) => full.entries.hash(&mut hasher),
        }
        Ok((Self { file, portable, hash: hasher.finish(), uniforms, body }, warnings))
    }

    /// Rebuilds a kernel that was stored as its [`portable`](Self::portable) form. It starts no thread.
    pub fn from_portable(portable: Portable) -> Result<Self, Diagnostic> {
        let name = portable.name.clone();
        let built =
            catching_panics(|| Self::build(KernelPath::BuiltIn(name.as_str().into()), portable));
        built.map(|(kernel, _)| kernel).map_err(|fault| Diagnostic::error(name, fault.message))
    }

    /// Builds WGSL of Mote's own, which has no includes. It starts no thread.
    pub fn from_wgsl(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let file = KernelPath::BuiltIn(name.into());
        let mut sources =
            Sources::new(file, text.to_owned(), Language::Wgsl, SearchPath::default());
        let translation =
            Translation::from_wgsl(&mut sources, &[]).map_err(|fault| sources.locate(&fault))?;
        let (name, description) = (name.to_owned(), sources.description());
        let portable = Portable { name, language: Language::Wgsl, description, translation };
        let built = Self::build(KernelPath::BuiltIn(portable.name.as_str().into()), portable);
        built.map(|(kernel, _)| kernel).map_err(|fault| sources.locate(&fault))
    }

    pub fn portable(&self) -> &Portable {
        &self.portable
    }

    pub fn file(&self) -> &KernelPath {
        &self.file
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        &self.portable.name
    }

    pub fn language(&self) -> Language {
        self.portable.language
    }

    pub fn kind(&self) -> KernelKind {
        match self.body {
            Body::Hooks(_) => KernelKind::Hook,
            Body::Full(_) => KernelKind::Full,
            Body::Material(_) => KernelKind::Material,
        }
    }

    /// The comment at the top of the file.
    pub fn description(&self) -> &str {
        &self.portable.description
    }

    /// Changes with the code, initial values included, but not with a uniform's `@default` or tooltip.
    pub fn code_hash(&self) -> u64 {
        self.hash
    }

    /// The uniforms, in the order of the source: one inspector row each.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.uniforms.list.iter().filter(|it| !it.is_hidden()).map(|uniform| &uniform.field)
    }

    /// The uniforms for the GPU. A value that is left out or refused gives way to the default.
    pub fn pack(&self, values: &Values) -> Packed {
        self.uniforms.pack(values, self.name())
    }

    /// Where [`Kernel::pack`] puts a uniform that is a scalar or a vector: its first word, and its type.
    pub fn uniform_words(&self, name: &str) -> Option<(usize, Lanes)> {
        let uniform = self.uniforms.find(name)?;
        let crate::uniforms::UniformType::Lanes(lanes) = uniform.shape else { return None };
        Some((uniform.first_word, lanes))
    }

    /// The rows that its uniforms take in [`pack_stack`](crate::pack_stack).
    pub fn stack_rows(&self) -> usize {
        self.hooks().map_or(0, |_| self.uniforms.rows())
    }

    /// How many of a particle's attribute rows are this kernel's. A stack's kernels take theirs in order.
    pub fn attribute_rows(&self) -> usize {
        self.hooks().map_or(0, |hooks| hooks.attribute_rows)
    }

    /// Each attribute's name and components, from a particle's rows, starting at this kernel's first.
    pub fn attributes(&self, rows: &[Row]) -> Vec<(&str, Vec<f64>)> {
        let all = self.hooks().into_iter().flat_map(|hooks| &hooks.attributes);
        all.filter_map(|attribute| Some((attribute.name.as_str(), attribute.read(rows)?))).collect()
    }

    pub fn walks_neighbors(&self) -> bool {
        let call = crate::library::linked_name("first_neighbor");
        self.hooks().is_some_and(|hooks| hooks.text.contains(&call))
    }

    /// The calls of `debug`, in the order of their words.
    pub fn debug_sites(&self) -> &[DebugSite] {
        &self.portable.translation.debug_sites
    }

    /// What selects this material among those that are [linked](crate::link_materials) together.
    pub fn material_id(&self) -> u32 {
        self.hash as u32
    }

    /// `None` if this is not a material.
    pub fn material_needs(&self) -> Option<MaterialNeeds> {
        self.material().map(|material| material.needs)
    }

    pub(crate) fn material(&self) -> Option<&MaterialShader> {
        match &self.body {
            Body::Material(material) => Some(material),
            _ => None,
        }
    }

    pub(crate) fn hooks(&self) -> Option<&Hooks> {
        match &self.body {
            Body::Hooks(hooks) => Some(hooks),
            _ => None,
        }
    }

    pub(crate) fn full(&self) -> Option<&Full> {
        match &self.body {
            Body::Full(full) => Some(full),
            _ => None,
        }
    }
}
