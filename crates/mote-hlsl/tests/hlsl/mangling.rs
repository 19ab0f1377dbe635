//! Whatever is done to a kernel's text, the compiler answers with a kernel or a placed error.

use std::{collections::BTreeMap, fs};

use mote_kernel::{KernelPath, SearchPath};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::compiler;

const SCRAPS: [&str; 40] = [
    "/*",
    "*/",
    "//",
    "\"",
    "\\\n",
    "\r",
    "#",
    "#if ",
    "\n#else\n",
    "\n#endif\n",
    "\n#define A(x) A(x) x##\n",
    "A(",
    "(",
    ")",
    "{",
    "}",
    "[",
    "<",
    ">",
    ";",
    ",",
    ":",
    "@",
    "@default(",
    "@range(",
    "@attribute",
    "\u{200b}",
    "火",
    "\0",
    "0x",
    "1e999",
    "4294967296",
    " struct ",
    " static ",
    " debug(",
    " fn ",
    "%",
    "._m00_m11",
    "\n#include \"part\"\n",
    "\n#pragma kernel ",
];

#[derive(Clone, Debug)]
enum Damage {
    Insert(Index),
    Delete(usize),
    Repeat(usize),
    SwapWord(Index),
    Truncate,
    /// The rest becomes an include.
    Split,
}

fn damage() -> impl Strategy<Value = (Index, Damage)> {
    let kind = prop_oneof![
        4 => any::<Index>().prop_map(Damage::Insert),
        2 => (1..60usize).prop_map(Damage::Delete),
        2 => (1..200usize).prop_map(Damage::Repeat),
        6 => any::<Index>().prop_map(Damage::SwapWord),
        1 => Just(Damage::Truncate),
        1 => Just(Damage::Split),
    ];
    (any::<Index>(), kind)
}

/// The damaged text, and the include that was split from it.
fn mangle(mut text: String, damages: &[(Index, Damage)]) -> (String, String) {
    let mut part = String::new();
    for (place, damage) in damages {
        let at = text.floor_char_boundary(place.index(text.len() + 1));
        let up_to = |length: usize| at..text.floor_char_boundary(at + length);
        match damage {
            Damage::Insert(scrap) => text.insert_str(at, SCRAPS[scrap.index(SCRAPS.len())]),
            Damage::Delete(length) => text.replace_range(up_to(*length), ""),
            Damage::Repeat(length) => text.insert_str(at, &String::from(&text[up_to(*length)])),
            Damage::SwapWord(other) => {
                let mut words: Vec<&str> = text.split(' ').collect();
                let (to, from) = (place.index(words.len()), other.index(words.len()));
                words[to] = words[from];
                text = words.join(" ");
            }
            Damage::Truncate => text.truncate(at),
            Damage::Split => {
                part = text.split_off(at);
                text += "\n#include \"part\"\n";
            }
        }
    }
    (text, part)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mangled_kernel_never_panics_or_hangs(which in any::<Index>(), damages in prop::collection::vec(damage(), 1..4)) {
        let search = SearchPath::default();
        let built_in = search.list();
        let original = &which.get(&built_in).file;
        let (text, part) = mangle(original.read().unwrap(), &damages);
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(original.name());
        fs::write(&file, &text).unwrap();
        fs::write(folder.path().join("part"), part).unwrap();

        let compiled = compiler().compile(&KernelPath::Disk(file), &search, &BTreeMap::new());
        prop_assert_eq!(compiled.kernel.is_none(), compiled.diagnostics.iter().any(|it| it.is_error()));
        for diagnostic in &compiled.diagnostics {
            // These stand for a panic and a hang that were caught.
            let gave_up = ["the shader compiler failed", "did not finish"].iter().any(|words| diagnostic.message.contains(words));
            prop_assert!(diagnostic.place.is_some() && !gave_up, "{diagnostic:#}\n{text}");
        }
        if let Some(kernel) = compiled.kernel {
            prop_assert_eq!(kernel.pack(&BTreeMap::new()).faults, []);
            if !kernel.entries().is_empty() {
                prop_assert_eq!(kernel.plan(&Default::default()).err(), None);
            }
        }
    }
}
