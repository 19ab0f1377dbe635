//! The kernels' pages of the manual say what is so.

use crate::{
    compile,
    play::{Play, assert_near},
};

const TUTORIAL: &str = include_str!("../../../../docs/first-kernel.md");
const REFERENCE: &str = include_str!("../../../../docs/kernels.md");
const LIBRARY: &str = include_str!("../../../../docs/kernel-library.md");

pub fn listings<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn every_listing_compiles_and_the_tutorial_ends_alike_in_both_languages() {
    let effect = listings(TUTORIAL, "ron")[0];
    let emitters = &effect[effect.find("Emitter(").unwrap()..effect.rfind(']').unwrap()];
    let [hlsl, wgsl] = ["hlsl", "wgsl"].map(|language| {
        let name = format!("whirl.{language}");
        let all = [listings(REFERENCE, language), listings(TUTORIAL, language)].concat();
        all.iter().for_each(|listing| _ = compile(&name, listing));
        Play::new(&emitters.replace("whirl.hlsl", &name), &[(&name, all.last().unwrap())]).at(0.25)
    });
    assert_eq!((hlsl.len(), wgsl.len()), (1500, 1500));
    hlsl.iter().zip(wgsl).for_each(|(a, b)| assert_near(a.position, b.position.to_array()));
}

#[test]
fn every_helper_and_built_in_kernel_is_listed() {
    for helper in mote_kernel::library::helpers() {
        let is_its_row =
            |row: &str| row.starts_with(&format!("| `{}", helper.name)) && row.contains(helper.doc);
        assert!(LIBRARY.lines().any(is_its_row), "{}", helper.name);
    }
    for listed in mote_kernel::SearchPath::default().list() {
        assert!(REFERENCE.contains(&format!("`{}`", listed.name)), "{}", listed.name);
    }
}
