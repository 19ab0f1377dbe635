//! The file names in kernels and models: `#include`s, a glTF's buffers and images, and an OBJ's materials.

use std::{
    fs::{self, File},
    io::{self, Read},
    ops::Range,
    path::Path,
};

use mote_effect::FileKind;
use mote_kernel::{KernelPath, SearchPath};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{Relocation, paths::has_extension};

/// The usual extensions of shader files that are only ever included.
const INCLUDE_EXTENSIONS: [&str; 5] = ["hlsli", "cginc", "fxh", "ush", "inc"];
const ESCAPED_IN_URI: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'?');
/// A .glb starts with its magic, version and length, then its JSON chunk's length and type.
const GLB_HEADER: usize = 20;

impl Relocation {
    /// A kernel's or model's bytes before and after the move. `None` for any file that can stay.
    pub(crate) fn new_bytes(&self, file: &Path) -> io::Result<Option<[Vec<u8>; 2]>> {
        let beside = || self.beside(Some(file), file.parent().unwrap_or(file));
        let rename_path = |name: &str| self.rename_path(&name.replace('\\', "/"), &beside());
        let rename_uri = |written: &str| {
            let uri: String = serde_json::from_str(&format!("\"{written}\"")).ok()?;
            let is_file = !uri.starts_with("data:") && !uri.contains("://");
            let new =
                is_file.then(|| rename_path(&percent_decode_str(&uri).decode_utf8_lossy()))??;
            Some(utf8_percent_encode(&new, ESCAPED_IN_URI).to_string())
        };
        let rewrite = |find: fn(&[u8]) -> Vec<Range<usize>>,
                       rename: &dyn Fn(&str) -> Option<String>| {
            fs::read(file).map(|old| replaced(&old, find(&old), rename).map(|new| [old, new]))
        };
        if FileKind::Kernel.is_of(file) || has_extension(file, &INCLUDE_EXTENSIONS) {
            rewrite(includes, &|name| self.rename_include(&name.replace('\\', "/"), file))
        } else if has_extension(file, &["gltf"]) {
            rewrite(uris, &rename_uri)
        } else if has_extension(file, &["glb"]) {
            rewrite_glb(file, &rename_uri)
        } else if has_extension(file, &["mtl"]) {
            rewrite(wavefront_names, &rename_path)
        } else if has_extension(file, &["obj"]) {
            // These are large, and name nothing but .mtl files.
            let may_change = file.starts_with(&self.from)
                || has_extension(&self.from, &["mtl"])
                || self.from.is_dir();
            if may_change { rewrite(wavefront_names, &rename_path) } else { Ok(None) }
        } else {
            Ok(None)
        }
    }

    fn rename_include(&self, name: &str, includer: &Path) -> Option<String> {
        let folder = includer.parent()?;
        let mut lookup = self.with_kernel_folder(&self.beside(Some(includer), folder));
        let search = SearchPath::new(Some(folder), self.kernel_folder.as_deref());
        let Some(found) = search.find_include_of(name, &KernelPath::Disk(includer.to_owned()))
        else {
            return self.rename_missing(name, &lookup);
        };
        let target = found.on_disk()?;
        // Unity writes an include from its project's root, as in "Assets/Shaders/Noise.cginc".
        let mut roots = folder.ancestors().skip(1).filter(|_| name.contains('/'));
        if let Some(root) = roots.find(|root| root.join(name) == target)
            && lookup.after[0].starts_with(root)
        {
            lookup.before.push(root.to_owned());
            lookup.after.push(root.to_owned());
        }
        self.rename(name, target, &lookup)
    }
}

/// `None` if no name changes. Bytes are kept as they are, whatever their encoding.
fn replaced(
    bytes: &[u8],
    names: Vec<Range<usize>>,
    rename: &dyn Fn(&str) -> Option<String>,
) -> Option<Vec<u8>> {
    let (mut new, mut copied) = (Vec::new(), 0);
    for span in names {
        if let Some(name) = str::from_utf8(&bytes[span.clone()]).ok().and_then(rename) {
            new.extend(&bytes[copied..span.start]);
            new.extend(name.as_bytes());
            copied = span.end;
        }
    }
    (copied > 0).then(|| [&new[..], &bytes[copied..]].concat())
}

/// Where `part`, a slice of `whole`, lies in it.
fn span_of(part: &[u8], whole: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii)
}

/// The names in a shader's `#include` lines, in every branch of its conditions.
pub(crate) fn includes(bytes: &[u8]) -> Vec<Range<usize>> {
    let names = lines(bytes).filter_map(|line| {
        let rest = line.strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"include")?;
        let mut parts = rest.split(|byte| matches!(byte, b'"' | b'<' | b'>'));
        parts.nth(1).filter(|name| !name.is_empty() && parts.next().is_some())
    });
    names.map(|name| span_of(name, bytes)).collect()
}

/// The insides of the JSON strings that are values of `"uri"`.
fn uris(json: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut last, mut at) = (Vec::new(), 0..0, 0);
    while at < json.len() {
        if json[at] == b'"' {
            let start = at + 1;
            at = start;
            while at < json.len() && json[at] != b'"' {
                at += if json[at] == b'\\' { 2 } else { 1 };
            }
            if at >= json.len() {
                break;
            }
            if json[last.clone()] == *b"uri" && json[last.end + 1..start - 1].trim_ascii() == b":" {
                found.push(start..at);
            }
            last = start..at;
        }
        at += 1;
    }
    found
}

/// The material libraries of an .obj, and the textures of an .mtl.
fn wavefront_names(bytes: &[u8]) -> Vec<Range<usize>> {
    let names = lines(bytes).filter_map(|line| {
        let (keyword, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
        let names_file = keyword.starts_with(b"map_")
            || matches!(keyword, b"mtllib" | b"bump" | b"norm" | b"disp");
        let rest = names_file.then(|| rest.trim_ascii())?;
        // Options such as `-bm 0.5` stand before the name.
        if rest.starts_with(b"-") {
            rest.rsplit(u8::is_ascii_whitespace).next()
        } else {
            Some(rest)
        }
    });
    names.map(|name| span_of(name, bytes)).collect()
}

/// Reads past the JSON chunk only if that changes.
fn rewrite_glb(
    path: &Path,
    rename: &dyn Fn(&str) -> Option<String>,
) -> io::Result<Option<[Vec<u8>; 2]>> {
    let (mut file, mut old) = (File::open(path)?, Vec::new());
    file.by_ref().take(GLB_HEADER as u64).read_to_end(&mut old)?;
    let [b'g', b'l', b'T', b'F', .., a, b, c, d, b'J', b'S', b'O', b'N'] = old[..] else {
        return Ok(None);
    };
    file.by_ref().take(u32::from_le_bytes([a, b, c, d]).into()).read_to_end(&mut old)?;
    let json = old.get(GLB_HEADER..).unwrap_or_default().trim_ascii_end();
    let Some(mut json) = replaced(json, uris(json), rename) else { return Ok(None) };
    json.resize(json.len().next_multiple_of(4), b' ');
    let json_end = old.len();
    file.read_to_end(&mut old)?;
    let mut new = [&old[..GLB_HEADER], &json, &old[json_end..]].concat();
    for (at, length) in [(8, new.len()), (12, json.len())] {
        let length = u32::try_from(length).map_err(|_| io::ErrorKind::FileTooLarge)?;
        new[at..at + 4].copy_from_slice(&length.to_le_bytes());
    }
    Ok(Some([old, new]))
}
