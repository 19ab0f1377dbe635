use std::{fs, path::Path};

use mote_effect::{Content, Document, Effect, limits};

const SPARKS: &str = r#"Effect(
    version: 1,
    seed: 7,
    colliders: [Plane(height: 0), Mesh(file: "levels/new/roof.glb", position: (0, 3, 0))],
    emitters: [
        Emitter(
            name: "火花",
            duration: 2,
            emission: [Continuous(rate: 5), Burst(count: 300, waves: 3, period: 1.5, repeat: Times(4))],
            shape: Cone(angle: 25, radius: 0.1),
            lifetime: (0.4, 1.5),
            speed: 12,
            kernels: [Kernel(file: "wind.hlsl", values: {"strength": 2, "direction": (1, 0, 0)})],
            look: Look(color: (4, 1.5, 0.3, 1), blend: Alpha, texture: "art/tiny/spark.png"),
        ),
        Emitter(name: "puffs", emission: [OnHit(of: "火花", count: 2)]),
    ],
)
"#;

fn load(bytes: impl AsRef<[u8]>) -> Result<Content, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ron");
    fs::write(&file, bytes).unwrap();
    Document::load(&file).map(|document| document.content).map_err(|mut error| {
        error.file = "a.ron".into();
        error.to_string()
    })
}

#[test]
fn a_file_as_people_save_or_type_it_loads_like_a_clean_one() {
    let marked = format!("\u{feff}{SPARKS}");
    let texts = [
        marked.clone(),
        SPARKS.replace('\n', "\r\n"),
        SPARKS.replace("7,", "7, // lucky").replace('\n', "\r"),
        SPARKS.replace("    ", "\t"),
        SPARKS.replace("    ", "\u{a0}\u{3000}").replace(": ", ":\u{a0}"),
        SPARKS.replace("rate: 5", "rate: 5.0").replace("count: 2", "count: 2.0"),
        SPARKS.replace('/', "\\"),
        SPARKS.replace('/', "\\\\"),
        SPARKS.replace("duration: 2", "duration: Some(2)"),
        SPARKS.replace("speed: 12", "speed: (12, 12)"),
        SPARKS.replace("0.3, 1)", "0.3)").replace("0.4", ".4"),
        SPARKS.replace("seed: 7,", "/* a ( */ seed: 7, // \"lucky"),
        SPARKS.replace("Look(", "("),
        SPARKS.replace("Plane(height: 0)", "Plane").replace("Alpha", "Alpha()"),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| marked.encode_utf16().flat_map(order).collect::<Vec<_>>());
    let clean = load(SPARKS).unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain(utf16) {
        assert_eq!(load(&bytes).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_fault_is_refused_with_its_place_and_cause() {
    for (from, to, place, causes) in [
        ("speed:", "sped:", "12:13", &["sped", "speed", "lifetime"][..]),
        ("Cone", "Kone", "10:20", &["Kone", "Cone", "Sphere"]),
        ("Alpha, texture", "Cutout, order: Depth, textur", "14:78", &["textur"]),
        ("angle: 25", "25", "10:25", &["field: value", "angle, radius"]),
        ("Times(4)", "4", "9:94", &["Once, Times, Forever"]),
        ("Alpha", "alpha", "14:56", &["alpha", "Additive"]),
        ("speed: 12", "speed: NaN", "12:20", &["speed", "finite"]),
        ("speed: 12", "speed: 1e999", "12:20", &["speed", "finite"]),
        ("speed: 12", "speed: \"12\"", "12:20", &["speed", "a number or (min, max)"]),
        ("speed: 12,", "speed: 12，", "12:22", &["U+FF0C"]),
        ("speed: 12,", "speed: 12\u{1b}[0m,", "12:22", &["U+001B"]),
        ("speed: 12,", "speed: 12, speed: 1,", "12:24", &["speed", "duplicate"]),
        ("(0.4, 1.5)", "-1", "11:23", &["lifetime", "at least 0"]),
        ("(0.4, 1.5)", "(2, 1)", "11:23", &["lifetime", "above the maximum"]),
        ("rate: 5", "rate: 1e12", "9:41", &["rate", "at most 1000000000"]),
        ("count: 2", "count: 2.5", "16:66", &["count", "whole number"]),
        ("(0, 3, 0)", "(0, 3)", "4:79", &["position", "3 numbers"]),
        ("\"puffs\"", "\"火花\"", "16:23", &["already named"]),
        ("of: \"火花\"", "of: \"fire\"", "16:53", &["no emitter is named \"fire\"", "puffs"]),
        ("of: \"火花\"", "of: \"puffs\"", "16:53", &["cycle"]),
        ("period: 1.5", "period: 0", "9:81", &["period", "0.001"]),
        ("version: 1,", "", "1:1", &["version", "missing"]),
        ("version: 1,", "version: 2, novelty: <>,", "2:14", &["version 2", "newer Mote"]),
        (SPARKS, "", "1:1", &["empty"]),
    ] {
        let message = load(SPARKS.replacen(from, to, 1)).unwrap_err();
        let is_located = message.starts_with(&format!("a.ron:{place}: error: "));
        assert!(
            is_located && causes.iter().all(|cause| message.contains(cause)),
            "{to}: {message}"
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_by_that_limit() {
    let emitters: String = (0..=limits::EMITTERS).map(|n| format!("(name: \"{n}\"),")).collect();
    for (text, limit) in [
        (format!("Effect(version: 1, emitters: {}", "[".repeat(10_000)), "limit of 32"),
        (format!("Effect(version: 1, emitters: [{emitters}])"), "limit of 4096"),
        (" ".repeat(limits::FILE_BYTES as usize + 1), "limit of 8 MiB"),
    ] {
        let message = load(text).unwrap_err();
        assert!(message.contains(limit), "{message}");
    }
    assert!(
        load(b"Effect(\n// caf\xe9")
            .unwrap_err()
            .starts_with("a.ron:2:7: error: this is not UTF-8")
    );
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for (end, _) in SPARKS.trim_end().char_indices() {
        assert!(Effect::from_ron(&SPARKS[..end]).is_err(), "{end}");
    }
}

#[test]
fn a_habit_of_another_language_or_locale_is_named() {
    for (from, to, place, cause) in [
        ("speed: 12", "speed: 1.0f", "12:20", "write `1.0` without `f`"),
        ("(0.4, 1.5)", "(0.4, 15F)", "11:29", "write `15` without `F`"),
        ("(0.4, 1.5)", "2s", "11:23", "write `2` without `s`"),
        ("speed: 12", "speed: 12 m/s", "12:23", "takes no unit"),
        ("angle: 25", "angle: 25°", "10:34", "without `°`"),
        ("speed: 12", "speed: 1,5", "12:22", "`1,5` is not one number"),
        ("count: 300", "count: 3,000", "9:60", "thousands"),
        ("speed: 12", "speed: 1/3", "12:21", "arithmetic"),
        ("speed: 12", "speed: −12", "12:20", "minus sign"),
        ("(0.4, 1.5)", "0.4..1.5", "11:23", "`(0.4, 1.5)`"),
        ("speed: 12", "speed = 12", "12:19", "not `=`"),
        ("speed: 12,", "speed: 12;", "12:22", "not `;`"),
        ("speed: 12,", "speed: 12, # fast", "12:24", "starts with `//`"),
        ("speed: 12,", "speed: 12, /* fast", "12:24", "no closing `*/`"),
        ("\"puffs\"", "'puffs'", "16:23", "double quotes"),
        ("\"puffs\"", "“puffs”", "16:23", "double quotes"),
        ("\"火花\",", "\"火花,", "7:19", "no closing `\"`"),
        ("Times(4))]", "Times(4)]", "9:102", "close the `(` on line 9"),
        ("    ],\n)", "    ],", "18:1", "the `(` on line 1"),
        ("    ],\n)", "    ],\n))", "18:2", "one bracket too many"),
        (SPARKS, "{\"version\": 1}", "1:1", "JSON"),
        (SPARKS, "version https://git-lfs.github.com/spec/v1\nsize 9", "1:1", "Git LFS pointer"),
        (
            "    seed: 7,",
            "<<<<<<< HEAD\nseed: 7,\n=======\nseed: 8,\n>>>>>>> b",
            "3:1",
            "merge conflict",
        ),
        ("    seed: 7,", "seed: 8,\n>>>>>>> bob's", "4:1", "merge conflict"),
        ("Effect(", "<<<<<<< ours\nEffect(", "1:1", "merge conflict"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let message = load(SPARKS.replacen(from, to, 1).replace('\n', ending)).unwrap_err();
            let is_located = message.starts_with(&format!("a.ron:{place}: error: "));
            assert!(is_located && message.contains(cause), "{to}: {message}");
        }
    }
    assert_eq!(load(format!("/*\n=======\n*/{SPARKS}")), load(SPARKS));
}

#[test]
fn a_kernels_texture_is_a_path_however_it_is_typed() {
    let with = |value: &str| load(SPARKS.replace("\"strength\": 2", &format!("\"t\": {value}")));
    let clean = with(r#""tex/noise/up.PNG""#).unwrap();
    for typed in [r#""tex\noise\up.PNG""#, r#""tex\\noise\\up.PNG""#, r#"r"tex\noise\up.PNG""#] {
        assert_eq!(with(typed).as_ref(), Ok(&clean), "{typed}");
    }
    assert!(
        clean.moved(Path::new("fx"), Path::new(".")).to_ron().contains("\"fx/tex/noise/up.PNG\"")
    );
    assert_eq!(with(r#""fields\new.fga""#).unwrap(), with(r#""fields/new.fga""#).unwrap());
    assert!(with(r#""two\nlines""#).unwrap().to_ron().contains(r#""two\u{a}lines""#));
}

#[test]
fn a_rename_keeps_the_seed_and_the_children() {
    let mut effect = Effect::from_ron(SPARKS).unwrap();
    let seed = effect.emitters[0].effective_seed();
    effect.rename_emitter(0, "sparks");
    let effect = Effect::from_ron(&effect.to_ron()).unwrap();
    assert_eq!(effect.emitters[0].effective_seed(), seed);
    assert_eq!(effect.emitters[1].emission[0].parent(), Some("sparks"));
}

#[test]
fn moving_a_document_keeps_its_references_whole() {
    let root = tempfile::tempdir().unwrap();
    let (old, new) = (root.path().join("fx"), root.path().join("火 花"));
    [&old, &new].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    let names = |content: Content| -> Vec<_> {
        content.moved(&old, &new).file_references().into_iter().map(|it| it.name).collect()
    };
    let effect = load(SPARKS.replace("art/", "builtin:")).unwrap();
    assert_eq!(names(effect), ["../fx/levels/new/roof.glb", "wind.hlsl", "builtin:tiny/spark.png"]);
    let scene = load(r#"Scene(version: 1, level: "a.glb", instances: [(effect: "fire\new.ron")])"#);
    assert_eq!(names(scene.unwrap()), ["../fx/a.glb", "../fx/fire/new.ron"]);
}
