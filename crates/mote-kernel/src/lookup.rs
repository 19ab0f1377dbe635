//! Where kernels and their includes are found.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use mote_effect::{
    BUILT_IN_PREFIX, Canonical, Diagnostic, FileFinder, link_target_folder, nearest_kernel_folder,
    refuse_lfs_pointer,
};

use crate::project_search;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../shaders/kernels");

const MAX_FILE_BYTES: u64 = 4 << 20;

/// A kernel file or an include.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KernelPath {
    Disk(PathBuf),
    /// A path within the kernels that are compiled into Mote.
    BuiltIn(PathBuf),
}

impl KernelPath {
    /// How messages name it.
    pub fn path(&self) -> PathBuf {
        match self {
            Self::Disk(path) => path.clone(),
            Self::BuiltIn(path) => Path::new("built-in").join(path),
        }
    }

    pub fn on_disk(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path),
            Self::BuiltIn(_) => None,
        }
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's text. Bytes that are not UTF-8 are harmless in a comment, and are named anywhere else.
    pub fn read(&self) -> Result<String, Diagnostic> {
        let mut bytes = Vec::new();
        let read = match self {
            Self::Disk(path) => fs::File::open(path)
                .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)),
            Self::BuiltIn(path) => BUILT_IN
                .get_file(path)
                .ok_or(io::ErrorKind::NotFound.into())
                .and_then(|file| file.contents().read_to_end(&mut bytes)),
        };
        match read.and_then(|length| refuse_lfs_pointer(&bytes).map(|()| length)) {
            Err(error) => {
                Err(Diagnostic::error(self.path(), format!("cannot read the file: {error}")))
            }
            Ok(length) if length as u64 > MAX_FILE_BYTES => Err(Diagnostic::error(
                self.path(),
                format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            )),
            Ok(_) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
        }
    }

    pub(crate) fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.canonical().unwrap_or_else(|_| path.clone())),
            built_in => built_in.clone(),
        }
    }

    fn built_in(path: &Path) -> Option<Self> {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => plain.pop().then_some(())?,
                _ => plain.push(component),
            }
        }
        BUILT_IN.get_file(&plain).map(|file| Self::BuiltIn(file.path().to_owned()))
    }
}

/// The nearest `shaders/kernels` above the effect's folder, else above the working folder.
pub fn default_kernel_folder(effect_folder: Option<&Path>) -> Option<PathBuf> {
    effect_folder.into_iter().chain([Path::new(".")]).find_map(nearest_kernel_folder)
}

/// The folders that a name is looked up in, before the built-in kernels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SearchPath {
    pub effect_folder: Option<PathBuf>,
    pub kernel_folder: Option<PathBuf>,
}

impl SearchPath {
    /// With the default kernel folder, unless one is given.
    pub fn new(effect_folder: Option<&Path>, kernel_folder: Option<&Path>) -> Self {
        Self {
            effect_folder: effect_folder.map(PathBuf::from),
            kernel_folder: kernel_folder
                .map(PathBuf::from)
                .or_else(|| default_kernel_folder(effect_folder)),
        }
    }

    /// Finds a kernel. Each place where it is not is added to `missed`.
    pub fn find(&self, name: &str, missed: &mut Vec<PathBuf>) -> Option<KernelPath> {
        self.find_with(name, &mut FileFinder::default(), missed)
    }

    /// Like [`find`](Self::find), with a finder that serves many names.
    pub fn find_with(
        &self,
        name: &str,
        finder: &mut FileFinder,
        missed: &mut Vec<PathBuf>,
    ) -> Option<KernelPath> {
        let folders = self.effect_folder.iter().chain(&self.kernel_folder).map(PathBuf::as_path);
        let name = name.replace('\\', "/");
        if let Some(name) = name.strip_prefix(BUILT_IN_PREFIX) {
            return KernelPath::built_in(Path::new(name));
        }
        first_file(folders.clone(), &name, missed)
            .or_else(|| in_any_case_or_built_in(folders, &name, finder))
    }

    /// The file that `#include "name"` in `includer` leads to, whatever has included that.
    pub fn find_include_of(&self, name: &str, includer: &KernelPath) -> Option<KernelPath> {
        self.find_include(name, includer, std::iter::empty(), &mut Vec::new())
    }

    /// Looks from the including file, then from the `earlier` ones, then among the stand-ins for an engine's files,
    /// and last all through the project.
    pub(crate) fn find_include<'a>(
        &self,
        name: &str,
        from: &KernelPath,
        mut earlier: impl Iterator<Item = &'a KernelPath>,
        missed: &mut Vec<PathBuf>,
    ) -> Option<KernelPath> {
        let name = name.replace('\\', "/");
        // A file that was copied out of its project may still name its includes from that project's root.
        let mut tails = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
        self.find_from(&name, from, missed)
            .or_else(|| earlier.find_map(|file| self.find_from(&name, file, &mut Vec::new())))
            .or_else(|| engine_stand_in(&name))
            .or_else(|| {
                let file = std::path::absolute(from.on_disk()?).ok()?;
                let above = |tail| {
                    let mut folders = file.ancestors().skip(1);
                    folders.find_map(|folder| FileFinder::default().find(folder, tail))
                };
                let effect_folder = self
                    .effect_folder
                    .as_ref()
                    .and_then(|it| std::path::absolute(Path::new(".").join(it)).ok());
                project_search::find(&name, &file, effect_folder.as_deref())
                    .or_else(|| tails.find_map(above))
                    .map(KernelPath::Disk)
            })
    }

    fn find_from(
        &self,
        name: &str,
        from: &KernelPath,
        missed: &mut Vec<PathBuf>,
    ) -> Option<KernelPath> {
        let file = match from {
            KernelPath::BuiltIn(path) => return KernelPath::built_in(&path.parent()?.join(name)),
            KernelPath::Disk(path) => path,
        };
        let (folder, linked) = (file.parent()?, link_target_folder(file));
        // An effect outside a project may name one of its kernels by path, and has no kernel folder for its includes.
        let own_kernels = nearest_kernel_folder(folder);
        // Unity writes an include from its project's root, as in "Assets/Shaders/Noise.cginc".
        let real = Path::new(".").join(folder).canonical().ok();
        let roots = real.iter().chain(&linked).filter(|_| name.contains('/'));
        let roots = roots.flat_map(|folder| folder.ancestors());
        let near = [Some(folder), linked.as_deref(), self.kernel_folder.as_deref()];
        let near = near.into_iter().flatten();
        let far = roots.chain(own_kernels.as_deref());
        first_file(near.clone(), name, missed)
            .or_else(|| first_file(far.clone(), name, &mut Vec::new()))
            .or_else(|| in_any_case_or_built_in(near.chain(far), name, &mut FileFinder::default()))
    }
}

/// Mote's own version of one of Unity's or Unreal's includes.
fn engine_stand_in(name: &str) -> Option<KernelPath> {
    let file = name.rsplit('/').next()?;
    let own = match file {
        "UnityCG.cginc" | "HLSLSupport.cginc" | "UnityShaderVariables.cginc" => "UnityCG.cginc",
        "Platform.ush" if name.starts_with("/Engine/") => "unreal/Platform.hlsli",
        "Common.ush" if name.starts_with("/Engine/") => "unreal/Common.hlsli",
        "ClassicNoise2D.hlsl"
        | "ClassicNoise3D.hlsl"
        | "SimplexNoise2D.hlsl"
        | "SimplexNoise3D.hlsl"
            if name.contains("jp.keijiro.noiseshader") =>
        {
            "unity/Noise.hlsli"
        }
        _ if !name.contains("com.unity.render-pipelines") => return None,
        "Common.hlsl" | "Core.hlsl" | "Macros.hlsl" | "ShaderVariables.hlsl" => {
            "unity/Common.hlsli"
        }
        "DeclareDepthTexture.hlsl" | "DeclareNormalsTexture.hlsl" => "unity/Scene.hlsli",
        "Random.hlsl" => "unity/Random.hlsli",
        "Color.hlsl" => "unity/Color.hlsli",
        _ => return None,
    };
    KernelPath::built_in(Path::new(own))
}

fn first_file<'a>(
    folders: impl Iterator<Item = &'a Path>,
    name: &str,
    missed: &mut Vec<PathBuf>,
) -> Option<KernelPath> {
    for path in folders.map(|folder| folder.join(name)) {
        if path.is_file() {
            return Some(KernelPath::Disk(path));
        }
        missed.push(path);
    }
    None
}

/// For a name that is in no folder as it is spelt. As on Windows, a file in another letter case comes before a built-in one.
fn in_any_case_or_built_in<'a>(
    mut folders: impl Iterator<Item = &'a Path>,
    name: &str,
    finder: &mut FileFinder,
) -> Option<KernelPath> {
    let on_disk = folders.find_map(|folder| finder.find(folder, name)).map(KernelPath::Disk);
    on_disk.or_else(|| KernelPath::built_in(Path::new(name))).or_else(|| {
        let mut built_in = built_in_files().into_iter();
        built_in.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, file)| file)
    })
}

/// The built-in kernels and includes, by name.
pub(crate) fn built_in_files() -> BTreeMap<String, KernelPath> {
    let mut files = BTreeMap::new();
    list_built_in(&BUILT_IN, &mut files);
    files
}

fn list_built_in(folder: &Dir<'_>, files: &mut BTreeMap<String, KernelPath>) {
    for path in folder.files().map(include_dir::File::path) {
        files.insert(
            path.to_string_lossy().replace('\\', "/"),
            KernelPath::BuiltIn(path.to_owned()),
        );
    }
    folder.dirs().for_each(|inner| list_built_in(inner, files));
}
