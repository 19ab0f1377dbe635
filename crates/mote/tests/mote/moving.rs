//! `mote mv` and `mote relink`.

use std::process::Stdio;

use crate::project::Project;

const USERS: usize = 50;

fn effect(texture: &str) -> String {
    format!(
        "// By hand.\nEffect(version: 1, emitters: [\n  Emitter(look: Look(texture: \"{texture}\")), // soft\n])\n"
    )
}

fn user(index: usize) -> String {
    format!("fx/{index:02}.ron")
}

fn project() -> Project {
    let project = Project::new();
    (0..USERS).for_each(|index| _ = project.write(&user(index), effect("../old.png")));
    project.swatch("old.png", [255; 4]);
    project
}

fn naming(project: &Project, texture: &str) -> usize {
    (0..USERS).filter(|&index| project.read(&user(index)) == effect(texture).as_bytes()).count()
}

#[test]
fn a_move_and_a_relink_update_every_user() {
    let project = project();
    assert_eq!(project.run("mv old.png art/ --dry-run", 0).0.lines().count(), USERS);
    assert_eq!(naming(&project, "../old.png"), USERS);
    project.expect("mv old.png art/", 0, &["Updated 50 files"]);
    assert_eq!(naming(&project, "../art/old.png"), USERS);
    project.expect("mv old.png new.png", 1, &["old.png does not exist"]);

    std::fs::rename(project.path("art"), project.path("textures")).unwrap();
    project.run("check .", 1);
    project.expect("relink other.png textures/old.png", 1, &["nothing in"]);
    project.run("relink art textures", 0);
    project.run("check .", 0);
    assert_eq!(project.list("."), ["fx", "textures"]);
}

#[test]
fn a_move_that_is_killed_midway_changes_all_or_none() {
    let mut caught = 0;
    for attempt in 0..200 {
        let project = project();
        let mut command = project.command("mv old.png art/new.png");
        let mut mover = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let watched = user(attempt * 7 % USERS);
        while project.read(&watched) == effect("../old.png").as_bytes()
            && mover.try_wait().unwrap().is_none()
        {}
        mover.kill().unwrap();
        mover.wait().unwrap();
        let is_midway = (1..USERS).contains(&naming(&project, "../art/new.png"));

        let (_, said) = project.run(&format!("check {}", user(0)), 0);
        assert!(!is_midway || said.contains("interrupted move has been undone"), "{said}");
        let (texture, top) = match project.path("old.png").exists() {
            true => ("../old.png", ["fx", "old.png"]),
            false => ("../art/new.png", ["art", "fx"]),
        };
        assert_eq!(naming(&project, texture), USERS);
        assert_eq!(
            (project.list("."), project.list("fx").len()),
            (top.map(String::from).into(), USERS)
        );
        caught += usize::from(is_midway);
        if caught == 8 {
            return;
        }
    }
    panic!("only {caught} moves were caught midway");
}
