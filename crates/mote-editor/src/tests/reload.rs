//! Hot loading, under each way that text editors save.

use mote_effect::Value;

use super::*;

const KERNEL: &str = "kernels/push.wgsl";

fn running() -> App {
    let project = Project::new();
    project.write(KERNEL, &push_kernel(1));
    project.write("fire.ron", WITH_KERNEL);
    project.start(Some("fire.ron"))
}

fn kernel(app: &App) -> Arc<mote_kernel::Kernel> {
    app.session().tab.loaded.kernel("push.wgsl").unwrap().clone()
}

fn await_default(app: &mut App, default: u32) {
    let wanted = Value::Number(default.into());
    app.until("the new version", |app| kernel(app).fields().next().unwrap().default == wanted);
}

/// Waits until the watcher has dealt with all that happened before now, by giving it something more to find.
fn catch_up(app: &mut App) {
    let name = format!("marker_{}.wgsl", app.session().tab.loaded.available.kernels.len());
    app.project.write(&format!("kernels/{name}"), &push_kernel(0));
    app.until("the marker", |app| {
        app.session().tab.loaded.available.kernels.iter().any(|it| it.name == name)
    });
}

#[test]
fn each_way_of_saving_reloads_once_and_reading_reloads_nothing() {
    let mut app = running();
    let (file, beside) = (app.project.path(KERNEL), app.project.path("kernels/.push.tmp"));
    let saves: [&dyn Fn(String) -> std::io::Result<()>; 3] = [
        &|text| fs::write(&file, text),
        &|text| fs::write(&beside, text).and_then(|()| fs::rename(&beside, &file)),
        &|text| fs::remove_file(&file).and_then(|()| fs::write(&file, text)),
    ];
    for (default, save) in (2..).zip(saves) {
        save(push_kernel(default)).unwrap();
        await_default(&mut app, default);
        let first = kernel(&app);
        app.project.read(KERNEL);
        catch_up(&mut app);
        assert!(Arc::ptr_eq(&first, &kernel(&app)), "save {default} was compiled twice");
    }
}

#[test]
fn a_file_caught_empty_or_broken_leaves_the_old_kernel_running_and_marked() {
    let mut app = running();
    app.enter("Strength", "5");
    for (default, bad) in [(2, ""), (3, "fn update(")] {
        let good = kernel(&app);
        app.project.write(KERNEL, bad);
        app.until("the mark", |app| app.shows("push.wgsl is stale"));
        assert!(Arc::ptr_eq(&good, &kernel(&app)));
        app.project
            .write(KERNEL, &push_kernel(default).replace("}\nvar", "    added: f32,\n}\nvar"));
        await_default(&mut app, default);
        assert!(!app.shows("stale") && app.shows("Added") && app.shows("No problems"));
    }
    assert_eq!(app.emitter().kernels[0].values["strength"], Value::Number(5.0));
}

#[test]
fn a_folder_deleted_and_made_again_is_still_watched() {
    let mut app = running();
    fs::remove_dir_all(app.project.path("kernels")).unwrap();
    app.until("the mark", |app| app.shows("push.wgsl is stale"));
    for default in [2, 3] {
        app.project.write(KERNEL, &push_kernel(default));
        await_default(&mut app, default);
    }
}

#[test]
fn an_edited_include_reloads_its_user() {
    let mut app = running();
    let include = |factor| format!("fn gain() -> f32 {{ return {factor}.0; }}\n");
    app.project.write("elsewhere/deep/gain.wgsl", &include(1));
    let user = push_kernel(2).replace("ctx.dt", "gain()");
    app.project.write(KERNEL, &format!("#include \"../elsewhere/deep/gain.wgsl\"\n{user}"));
    await_default(&mut app, 2);
    let before = kernel(&app).code_hash();
    app.project.write("elsewhere/deep/gain.wgsl", &include(2));
    app.until("the new code", |app| kernel(app).code_hash() != before);
}

#[test]
fn swap_files_are_never_listed() {
    let mut app = running();
    for name in [
        ".push.wgsl.swp",
        "push.wgsl~",
        ".#push.wgsl",
        "#push.wgsl#",
        "._push.wgsl",
        "push.wgsl.tmp",
    ] {
        app.project.write(&format!("kernels/{name}"), &push_kernel(1));
    }
    catch_up(&mut app);
    let listed = app.session().tab.loaded.available.kernels.iter().map(|it| it.name.as_str());
    assert_eq!(listed.filter(|name| name.contains("push")).collect::<Vec<_>>(), ["push.wgsl"]);
}

#[test]
fn values_pass_to_a_kernel_of_the_same_name_and_to_no_other() {
    let mut app = running();
    app.enter("Strength", "7");
    let hlsl = "float strength; void update(inout Particle p, Context ctx) { p.size = strength; }";
    app.project.write("kernels/push.hlsl", hlsl);
    app.project.write("kernels/shove.wgsl", &push_kernel(1));
    catch_up(&mut app);
    app.choose("Kernels 1", "push.hlsl");
    assert_eq!(app.emitter().kernels[0].file.0, "push.hlsl");
    assert_eq!(app.emitter().kernels[0].values["strength"], Value::Number(7.0));
    app.choose("Kernels 1", "shove.wgsl");
    assert!(app.emitter().kernels[0].values.is_empty());
}

#[test]
#[cfg(unix)]
fn a_linked_effect_uses_the_files_beside_the_real_one_and_is_saved_with_the_same_paths() {
    let project = Project::new();
    project.write("library/push.wgsl", &push_kernel(1));
    project.write("library/fire.ron", WITH_KERNEL);
    std::os::unix::fs::symlink("library/fire.ron", project.path("fire.ron")).unwrap();
    let mut app = project.start(Some("fire.ron"));
    await_default(&mut app, 1);
    app.enter("Lifetime", "7");
    app.press_with(CTRL, Key::S);
    let saved = app.project.read("library/fire.ron");
    assert!(saved.contains("\"push.wgsl\"") && saved.contains("lifetime: 7"), "{saved}");
}
