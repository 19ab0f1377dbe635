use std::{collections::BTreeMap, fs};

use mote_kernel::{Compilation, Compiler, KernelPath, SearchPath};
use tempfile::TempDir;

use crate::updating;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn compile_main(folder: &TempDir) -> Compilation {
    let file = KernelPath::Disk(folder.path().join("main.wgsl"));
    Compiler::default().compile(&file, &SearchPath::default(), &BTreeMap::new())
}

#[test]
fn a_fault_in_an_include_is_placed_there_and_every_file_is_watched() {
    let main = updating("#include \"lib\\a.wgsl\"", "p.size = a();");
    let folder = folder(&[
        ("main.wgsl", main.as_bytes()),
        ("lib/a.wgsl", b"#include \"b.wgsl\"\nfn a() -> f32 { return b(); }"),
        ("lib/b.wgsl", b"\r\nfn b() -> f32 { return oops; }\r\n"),
    ]);
    let compiled = compile_main(&folder);
    let error = &compiled.diagnostics[0];
    let place = error.place.as_ref().unwrap();
    assert!(error.file.ends_with("lib/b.wgsl"));
    assert_eq!(
        (place.line, place.column, place.source_line.as_str()),
        (2, 24, "fn b() -> f32 { return oops; }")
    );
    assert_eq!(
        compiled.watched,
        ["lib/a.wgsl", "lib/b.wgsl", "main.wgsl"].map(|name| folder.path().join(name))
    );
}

#[test]
fn a_missing_include_is_named_and_watched_for() {
    let folder = folder(&[("main.wgsl", updating("#include \"gone.wgsl\"", "").as_bytes())]);
    let compiled = compile_main(&folder);
    assert!(
        compiled.diagnostics[0]
            .to_string()
            .contains("main.wgsl:1:10: error: cannot find the include \"gone.wgsl\"")
    );
    assert!(compiled.watched.contains(&folder.path().join("gone.wgsl")));
}

#[test]
fn a_circle_is_spelt_out() {
    let main = updating("#include \"a.wgsl\"", "");
    let folder = folder(&[
        ("main.wgsl", main.as_bytes()),
        ("a.wgsl", b"#include \"b.wgsl\""),
        ("b.wgsl", b"#include \"a.wgsl\""),
    ]);
    let message = &compile_main(&folder).diagnostics[0].message;
    assert_eq!(message, "circular include: a.wgsl includes b.wgsl includes a.wgsl");
}

#[test]
fn an_include_is_not_read_in_a_comment_or_a_branch_that_is_left_out() {
    let main = updating(
        "// #include \"x\"\n/*\n#include \"y\"\n*/\n#if 2 < 1 || defined(NO)\n#include \"z\"\n#endif",
        "",
    );
    assert_eq!(compile_main(&folder(&[("main.wgsl", main.as_bytes())])).diagnostics, []);
}

#[test]
fn a_condition_may_take_defined_from_a_macro() {
    let lines = "#define YES 0\n#define HAS_ONLY_YES (defined(YES) && !defined NO)\n#define NOT(x) !x\n\
        #if !HAS_ONLY_YES || NOT(defined(YES))\n#include \"missing\"\n#endif";
    let main = updating(lines, "");
    assert_eq!(compile_main(&folder(&[("main.wgsl", main.as_bytes())])).diagnostics, []);
}

#[test]
fn a_file_loads_alike_however_it_was_saved() {
    let text = updating("var<uniform> a: f32; // @unit(m/s²)", "p.size = a;");
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        text.clone().into_bytes(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ];
    let read = forms.map(|bytes| {
        let kernel = compile_main(&folder(&[("main.wgsl", &bytes)])).into_result().unwrap();
        (kernel.code_hash(), kernel.fields().next().unwrap().unit.clone())
    });
    assert!(read.iter().all(|one| *one == (read[0].0, "m/s²".to_owned())));
}

#[test]
fn a_listing_has_kernels_and_neither_includes_nor_swap_files() {
    let kernel = updating("", "");
    let names =
        ["mine.wgsl", "deep/er.wgsl", ".mine.wgsl.swp", ".#mine.wgsl", "mine.wgsl~", "#mine.wgsl#"];
    let mut files = names.map(|name| (name, kernel.as_bytes())).to_vec();
    files.push(("noise.wgsl", b"fn noise() {}"));
    let folder = folder(&files);
    let listed = SearchPath::new(None, Some(folder.path())).list().into_iter();
    let on_disk: Vec<String> =
        listed.filter(|it| it.file.on_disk().is_some()).map(|it| it.name).collect();
    assert_eq!(on_disk, ["deep/er.wgsl", "mine.wgsl"]);
}
