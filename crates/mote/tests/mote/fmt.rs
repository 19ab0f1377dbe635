use crate::project::Project;

const TYPED: &str = "\u{feff}( seed:3.0,\r\nversion:1,emitters:[])";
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
fn dropped_comments_are_announced_and_kept_in_a_backup() {
    let (project, typed) = (Project::new(), TYPED.replace("version", "/* old */ version"));
    project.write("a.ron", &typed).expect("fmt a.ron", 0, &["a.ron:2:1: warning", "a.ron.bak"]);
    assert_eq!(project.run("fmt a.ron", 0).1, "");
    assert_eq!([project.read("a.ron"), project.read("a.ron.bak")], [SAVED, typed.as_bytes()]);
}
