use crate::project::Project;

const TYPED: &str = "\u{feff}( seed:3.0,\nversion:1,emitters:[])";
const SAVED: &[u8] = b"Effect(\n    version: 1,\n    seed: 3,\n)\n";

#[test]
fn a_file_is_rewritten_as_saved_and_a_faulty_one_is_left_alone() {
    let project = Project::new();
    project.write("a.ron", TYPED).write("bad.ron", "Effect(version: 2)");
    project.expect("fmt --check a.ron", 1, &["a.ron:1:1", "not formatted"]);
    assert_eq!(project.read("a.ron"), TYPED.as_bytes());

    project.expect("fmt bad.ron a.ron", 1, &["bad.ron:1:17", "version 2"]);
    assert_eq!(project.read("a.ron"), SAVED);
    assert_eq!(project.read("bad.ron"), b"Effect(version: 2)");
    assert_eq!(project.list("."), ["a.ron", "bad.ron"]);
    project.run("fmt --check a.ron", 0);
}

#[test]
fn comments_and_line_endings_are_kept_and_nothing_is_left_beside_the_file() {
    let typed = "// Mine.\n(seed:3.0, // lucky\nversion:1)";
    let saved = "// Mine.\nEffect(\n    version: 1,\n    seed: 3, // lucky\n)\n";
    for ending in ["\n", "\r\n", "\r"] {
        let project = Project::new();
        assert_eq!(project.write("a.ron", typed.replace('\n', ending)).run("fmt a.ron", 0).1, "");
        assert_eq!(project.read("a.ron"), saved.replace('\n', ending).as_bytes());
        assert_eq!(project.list("."), ["a.ron"]);
        project.run("fmt --check a.ron", 0);
    }
}
