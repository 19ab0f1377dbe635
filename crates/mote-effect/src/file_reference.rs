//! Lists and rewrites the file names in a document.

use std::path::Path;

use crate::{
    BUILT_IN_PREFIX, Canonical, Content, FieldPath, FileKind, KERNEL_TEXTURE_PREFIX, Kind, Step,
    Value,
};

/// A place where a document names a file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileReference {
    pub field: FieldPath,
    pub kind: FileKind,
    pub name: String,
}

impl Content {
    pub fn file_references(&self) -> Vec<FileReference> {
        let mut found = self.references();
        found.retain(|it| !it.name.starts_with(KERNEL_TEXTURE_PREFIX));
        found
    }

    /// The places that name a full kernel's texture rather than a file.
    pub fn kernel_texture_references(&self) -> Vec<FileReference> {
        let mut found = self.references();
        found.retain(|it| it.name.starts_with(KERNEL_TEXTURE_PREFIX));
        found
    }

    fn references(&self) -> Vec<FileReference> {
        let mut found = Vec::new();
        collect(&self.kind(), &self.to_value(), &mut Vec::new(), &mut found);
        found
    }

    /// The content with each file renamed for which `rename` gives a name.
    pub fn with_files_renamed(
        &self,
        mut rename: impl FnMut(&FileReference) -> Option<String>,
    ) -> Self {
        let mut value = self.to_value();
        for reference in self.file_references() {
            if let (Some(name), Some(slot)) = (rename(&reference), value.get_mut(&reference.field))
            {
                *slot = Value::Text(name);
            }
        }
        Self::from_value(&value).expect("only texts were replaced, with texts")
    }

    /// The content as it must be saved in `new_folder` to name the files it names from `old_folder`.
    /// A kernel that is not beside the effect is found by lookup, so its name stays.
    pub fn moved(&self, old_folder: &Path, new_folder: &Path) -> Self {
        self.with_files_renamed(|FileReference { kind, name, .. }| {
            let file = old_folder.join(name);
            let stays = name.is_empty()
                || name.starts_with(BUILT_IN_PREFIX)
                || (*kind == FileKind::Kernel && !file.is_file());
            (!stays).then(|| relative_path(&file, new_folder))
        })
    }
}

/// How a document in `folder` names `file`. Absolute where no relative path exists.
pub fn relative_path(file: &Path, folder: &Path) -> String {
    // `..` leads out of a link's target, so only real locations give a path that works.
    let real = |path: &Path| {
        let path = Path::new(".").join(path);
        path.canonical().or_else(|_| std::path::absolute(&path)).unwrap_or(path)
    };
    let file = match (file.parent(), file.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => real(file),
    };
    let path = pathdiff::diff_paths(&file, real(folder)).unwrap_or(file);
    path.to_string_lossy().replace('\\', "/")
}

fn collect(kind: &Kind, value: &Value, path: &mut Vec<Step>, found: &mut Vec<FileReference>) {
    let mut descend = |step: Step, kind: &Kind, value: &Value| {
        path.push(step);
        collect(kind, value, path, found);
        path.pop();
    };
    match (kind, value) {
        (_, Value::Record(record)) => {
            for (field, value) in record.fields() {
                if !matches!(value, Value::Number(_) | Value::Numbers(_) | Value::Flag(_)) {
                    descend(field.name.as_str().into(), &field.kind, value);
                }
            }
        }
        (Kind::List(kind), Value::List(list)) => {
            list.iter().enumerate().for_each(|(index, value)| descend(index.into(), kind, value));
        }
        (Kind::Map(kind), Value::Map(map)) => {
            map.iter().for_each(|(name, value)| descend(name.as_str().into(), kind, value));
        }
        (Kind::Optional(kind), _) => collect(kind, value, path, found),
        (Kind::File(kind), Value::Text(name)) => {
            found.push(FileReference {
                field: FieldPath(path.clone()),
                kind: *kind,
                name: name.clone(),
            });
        }
        (Kind::Any, Value::Text(name)) => {
            if let Some(kind) = FileKind::of_uniform(name) {
                collect(&Kind::File(kind), value, path, found);
            }
        }
        _ => {}
    }
}
