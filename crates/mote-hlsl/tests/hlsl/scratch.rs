#[test]
fn scratch() {
    let text = std::fs::read_to_string("/tmp/kscratch/cases.txt").unwrap();
    for case in text.split("\n====").filter(|c| !c.trim().is_empty()) {
        let (title, body) = case.split_once('\n').unwrap();
        let source = match body.split_once("----\n") {
            Some((d, b)) => format!("{d}void update(inout Particle p, Context ctx) {{\n{b}\n}}"),
            None => body.to_owned(),
        };
        let start = std::time::Instant::now();
        let c = crate::compiler().compile_source("t.hlsl", &source);
        println!(
            "== {title} {:?} {}",
            start.elapsed().as_millis(),
            if c.kernel.is_some() { "ok" } else { "" }
        );
        for d in &c.diagnostics {
            println!("{d:#}");
        }
        if let (Some(k), true) = (&c.kernel, title.contains('!')) {
            println!(
                "{}",
                mote_kernel::source::spell(&k.portable().translation.programs[0].tokens)
            );
        }
        if let (Some(k), true) = (&c.kernel, title.contains('?')) {
            for f in k.fields() {
                println!("{} {:?} {:?} {}", f.name, f.kind, f.default, f.doc);
            }
        }
    }
}
