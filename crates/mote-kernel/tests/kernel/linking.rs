use std::collections::BTreeMap;

use mote_effect::Value;
use mote_kernel::source::{Origin, generated};
use mote_kernel::{Compiler, KernelKind, Language, SearchPath, library, link, pack_stack, wgsl};

use crate::{compile, updating, validated};

#[test]
fn an_empty_stack_has_the_four_functions_and_nothing_else() {
    let linked = link(&[]);
    validated(&linked);
    let tokens = generated(&linked.wgsl, Language::Wgsl, Origin::TOP);
    let names: Vec<&str> =
        wgsl::items(&tokens).iter().map(|item| &*item.name().unwrap().text).collect();
    assert_eq!(names, ["hooks_begin", "hooks_spawn", "hooks_update", "hooks_end"]);
}

#[test]
fn the_built_in_wgsl_kernels_link_twice_over_with_only_hook_names() {
    let search = SearchPath::default();
    let listed = search.list().into_iter();
    let stack: Vec<_> = listed
        .filter(|listed| listed.kind == KernelKind::Hook && listed.name.ends_with(".wgsl"))
        .map(|listed| Compiler::default().compile(&listed.file, &search, &BTreeMap::new()))
        .inspect(|compilation| assert_eq!(compilation.diagnostics, []))
        .map(|compilation| compilation.kernel.unwrap())
        .collect();
    assert!(stack.len() >= 4);
    for kernel in &stack {
        assert!(
            !kernel.description().is_empty() && kernel.fields().all(|field| !field.doc.is_empty())
        );
    }
    let linked = link(&[stack.clone(), stack].concat());
    validated(&linked);
    let tokens = generated(&linked.wgsl, Language::Wgsl, Origin::TOP);
    assert!(wgsl::items(&tokens).iter().all(|item| item.name().unwrap().text.starts_with("hook")));
}

#[test]
fn every_helper_links_even_where_the_artist_shadows_what_it_uses() {
    let mentions: String =
        library::helpers().iter().map(|helper| format!("{{ let {} = 0; }}", helper.name)).collect();
    validated(&link(&[compile(&updating("", &mentions))]));

    let shadows = "fn hash_u32(a: f32) {} const random = 2; fn mix() {} const TAU = true;";
    let body =
        "hash_u32(1.0); mix(); p.position = random_in_sphere(f32(random)); p.size = f32(TAU);";
    validated(&link(&[compile(&updating(shadows, body))]));
}

#[test]
fn only_what_the_hooks_write_is_stored() {
    let facts = |declarations, body| {
        let linked = link(&[compile(&updating(declarations, body))]);
        validated(&linked);
        (
            linked.writes_color,
            linked.writes_size,
            linked.attribute_rows,
            linked.wgsl.contains("host_neighbors_next"),
            linked.debug_sites.len(),
        )
    };
    assert_eq!(
        facts("", "p.velocity = p.color.rgb * p.size; kill(p);"),
        (false, false, 0, false, 0)
    );
    assert_eq!(facts("", "p.color.a = 0.5;"), (true, false, 0, false, 0));
    assert_eq!(
        facts("fn grow(s: ptr<function, f32>) { *s += 1.0; }", "grow(&p.size);"),
        (false, true, 0, false, 0)
    );
    assert_eq!(
        facts("fn unused(p: ptr<function, Particle>) { p.size = 1.0; }", ""),
        (false, false, 0, false, 0)
    );
    assert_eq!(facts("", "var q = *p; q.size = 1.0; *p = q;"), (false, true, 0, false, 0));
    assert_eq!(facts("", "*p = Particle();"), (true, true, 0, false, 0));
    let attributes = "var<private> a: vec3f; // @attribute\nvar<private> b: bool; // @attribute\nvar<private> c: i32; // @attribute";
    assert_eq!(facts(attributes, "a.x = f32(b) + f32(c);"), (false, false, 2, false, 0));
    let walk = "for (var n = first_neighbor(); n.found; n = next_neighbor()) { p.velocity += n.velocity; }";
    assert_eq!(facts("", walk), (false, false, 0, true, 0));
    assert_eq!(
        facts("", "debug(p.id); debug(p.color); debug(-1); debug(p.position > vec3f());"),
        (false, false, 0, false, 4)
    );
}

#[test]
fn a_kernel_that_is_twice_in_a_stack_has_two_sets_of_values() {
    let kernel =
        compile(&updating("var<uniform> push: f32; // @default(2)", "p.velocity.x += push;"));
    let values = BTreeMap::from([
        ("push".to_owned(), Value::Number(5.0)),
        ("pull".to_owned(), Value::Number(1.0)),
    ]);
    let packed = pack_stack([(&*kernel, &BTreeMap::new()), (&*kernel, &values)]);
    assert_eq!(packed.rows, [[2f32.to_bits(), 0, 0, 0], [5f32.to_bits(), 0, 0, 0]]);
    assert_eq!(
        (packed.faults.len(), packed.faults[0].0, packed.faults[0].1.name.as_str()),
        (1, 1, "pull")
    );
    assert_eq!(link(&[kernel.clone(), kernel]).uniform_rows, 2);
}

#[test]
fn the_hash_follows_the_code_and_not_the_comments() {
    let hash = |comment: &str, body| {
        link(&[compile(&updating(&format!("var<uniform> a: f32; // {comment}"), body))]).hash
    };
    assert_eq!(
        hash("@default(1)", "p.size = a;"),
        hash("@default(2) Other.", "p.size = a; // Note.")
    );
    assert_ne!(hash("", "p.size = a;"), hash("", "p.size = -a;"));
}
