//! `mote pack --watch`.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Child, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use crate::project::{Project, WIND, emitter};

const PATIENCE: Duration = Duration::from_secs(60);

/// The running command, and the lines of both its outputs.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project, file: &str) -> Self {
        let mut command = project.command(&format!("pack {file} --watch --out live.motepack"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        let outputs: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for (output, sender) in outputs.into_iter().zip(std::iter::repeat(sender)) {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        }
        Self(child, lines)
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        while !self.1.recv_timeout(PATIENCE).expect(text).contains(text) {}
    }

    /// Waits until the pack is what packing `file` afresh gives, and checks that this is a change.
    #[track_caller]
    fn follows(&self, project: &Project, file: &str, before: &mut Vec<u8>) {
        project.run(&format!("pack {file} --out fresh.motepack"), 0);
        let wanted = project.read("fresh.motepack");
        assert!(std::mem::replace(before, wanted) != *before);
        while std::fs::read(project.path("live.motepack")).ok().as_ref() != Some(before) {
            self.wait_for("live.motepack");
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

const USES_ALL: &str = r#"kernels: [Kernel(file: "wind.wgsl")], look: Look(texture: "art/a.png")"#;

#[test]
fn a_change_to_any_source_is_packed() {
    let (project, mut pack) = (Project::new(), Vec::new());
    let scene = r#"Scene(version: 1, instances: [Instance(effect: "a.ron")])"#;
    project.write("yard.ron", scene).write("a.ron", emitter(USES_ALL)).write("wind.wgsl", WIND);
    project.write("art/a.png", "").swatch("art/a.png", [255; 4]);
    let watch = Watch::start(&project, "yard.ron");
    watch.follows(&project, "yard.ron", &mut pack);

    let edits: [&dyn Fn() -> _; 4] = [
        &|| project.swatch("art/a.png", [255, 0, 0, 255]),
        &|| project.write("wind.wgsl", WIND.replace("velocity.x", "velocity.y")),
        // The editor saves by renaming a new file over the old.
        &|| {
            project.write("new", emitter(&format!("speed: 7, {USES_ALL}")));
            std::fs::rename(project.path("new"), project.path("a.ron")).unwrap();
            &project
        },
        &|| project.write("yard.ron", scene.replace("\")", "\", scale: 2)")),
    ];
    for edit in edits {
        edit();
        watch.follows(&project, "yard.ron", &mut pack);
    }
}

#[test]
fn an_error_keeps_the_last_pack_until_it_is_mended() {
    let (project, mut pack) = (Project::new(), Vec::new());
    project.write("a.ron", emitter(USES_ALL)).write("wind.wgsl", WIND);
    let watch = Watch::start(&project, "a.ron");
    watch.wait_for("a.png");
    project.write("art/a.png", "").swatch("art/a.png", [255; 4]);
    watch.follows(&project, "a.ron", &mut pack);

    project.write("wind.wgsl", WIND.replace("ctx.dt", "nonsense"));
    watch.wait_for("nonsense");
    project.write("a.ron", "Effect(version: 1, gibberish");
    watch.wait_for("a.ron:1:");
    assert!(project.read("live.motepack") == pack);

    // The kernel is mended while the effect cannot be read.
    project.write("wind.wgsl", WIND.replace("ctx.dt", "2.0"));
    watch.wait_for("a.ron:1:");
    project.write("a.ron", emitter(USES_ALL));
    watch.follows(&project, "a.ron", &mut pack);
}

#[test]
fn what_can_never_be_packed_ends_the_command() {
    let project = Project::new();
    project.write("a.ron", emitter(""));
    project.expect("pack none.ron --watch", 1, &["none.ron"]);
    project.expect("pack a.ron --watch --out none/a.motepack", 1, &["its folder does not exist"]);
    project.expect("pack builtin:smoke.ron --watch", 2, &["never changes"]);
}
