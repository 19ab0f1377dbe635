//! The library's browser, dragging out of it, and renaming and relinking files.

use glam::Vec3;

use super::*;

const FIRE: &str = r#"// Ours.
Effect(version: 1, emitters: [
  Emitter(name: "flames", speed: 2.0, look: Look(texture: "../art/flame.png")), // hot
])
"#;
const CAMP: &str =
    "Scene(version: 1, instances: [Instance(name: \"one\", effect: \"fx/fire.ron\")])";

fn project() -> Project {
    let project = Project::new();
    for (name, text) in
        [("mote.project", ""), ("fx/fire.ron", FIRE), ("fx/torch.ron", FIRE), ("camp.ron", CAMP)]
    {
        project.write(name, text);
    }
    project.write("kernels/push.wgsl", &push_kernel(1));
    fs::create_dir(project.path("art")).unwrap();
    for name in ["art/flame.png", "art/ash.png"] {
        image::RgbaImage::new(2, 2).save(project.path(name)).unwrap();
    }
    project
}

impl App {
    fn listed(&self) -> Vec<String> {
        let items = self.harness.query_all_by_role(Role::ListItem);
        items.filter_map(|it| it.accesskit_node().label()).collect()
    }

    #[track_caller]
    pub(super) fn asset(&mut self, name: &str) -> Pos2 {
        self.until(name, |app| app.listed().iter().any(|it| it == name));
        let mut items = self.harness.query_all_by_role_and_label(Role::ListItem, name);
        items.next().unwrap().rect().center()
    }

    pub(super) fn open_asset(&mut self, name: &str) {
        let place = self.asset(name);
        self.clicks_at(place, PointerButton::Primary, 2);
    }

    fn drag_asset(&mut self, name: &str, to: Pos2) {
        let from = self.asset(name);
        self.drag_from(from, to - from);
    }

    fn texture(&self) -> &str {
        self.emitter().look.texture.as_deref().unwrap()
    }
}

#[test]
fn folders_are_browsed_searched_filtered_and_kept_up_to_date() {
    let mut app = project().start(Some("camp.ron"));
    app.open_asset("art");
    assert_eq!(app.listed(), ["ash.png", "flame.png"]);
    app.project.write("art/deep/new.fga", "");
    app.open_asset("deep");
    app.asset("new.fga");
    app.click("Go to art");
    app.choose("Filter by kind", "Vector fields");
    assert_eq!(app.listed(), ["new.fga"]);
    app.choose("Filter by kind", "All files");
    app.enter("Search the library", "fx tor");
    assert_eq!(app.listed(), ["Torch"]);
    app.open_asset("Torch");
    assert_eq!(app.tabs(), ["camp.ron", "torch.ron"]);
}

#[test]
fn ten_thousand_files_are_all_found_and_only_those_in_sight_are_laid_out() {
    let project = project();
    (0..10_000)
        .for_each(|index| project.write(&format!("lots/{}/puff_{index}.png", index % 50), ""));
    let mut app = project.start(Some("camp.ron"));
    app.enter("Search the library", "puff");
    app.asset("puff_0.png");
    assert_eq!(app.session().library.sections()[0].assets.len(), 10_000);
    assert!(app.listed().len() < 100 && app.listed()[2] == "puff_2.png");
    app.enter("Search the library", "puff 9876");
    assert_eq!(app.listed(), ["puff_9876.png"]);
}

#[test]
fn an_effect_is_dragged_to_its_place_in_a_scene_and_esc_cancels() {
    let mut app = project().start(Some("camp.ron"));
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.click("Snap");
    app.open_asset("fx");
    let (from, to) = (app.asset("Torch"), app.place_of(Vec3::X));
    app.hold(from, to - from);
    assert!(app.shows("Place Torch"));
    app.press(Key::Escape);
    app.button(to, PointerButton::Primary, false);
    assert!(!app.is_modified());
    app.drag_asset("Torch", to);
    let placed = &app.session().tab.document.instances()[1];
    assert_eq!((&*placed.effect, placed.position), ("fx/torch.ron", [1.0, 0.0, 0.0]));
}

#[test]
fn a_field_takes_a_dragged_file_of_its_own_kind_only() {
    let mut app = project().start(Some("fx/fire.ron"));
    app.enter("Search the library", "push");
    for wrong in ["Texture", "Material"] {
        app.drag_asset("push.wgsl", app.rect(wrong).center());
    }
    assert!(!app.is_modified());
    app.drag_asset("push.wgsl", app.rect("Add to kernels").center());
    assert_eq!(&*app.emitter().kernels[0].file, "push.wgsl");
    app.enter("Search the library", "ash.png");
    app.drag_asset("ash.png", app.rect("Texture").center());
    assert_eq!(app.texture(), "../art/ash.png");
    app.enter("Search the library", "glow.png");
    app.drag_asset("glow.png", app.rect("Picture").center());
    assert_eq!(app.texture(), "builtin:textures/glow.png");
    app.press_with(CTRL, Key::Z);
    assert_eq!(app.texture(), "../art/ash.png");
}

#[test]
fn a_fields_list_searches_the_whole_project() {
    let mut app = project().start(Some("fx/fire.ron"));
    app.click("Texture");
    app.write_line("ash");
    assert_eq!(app.texture(), "../art/ash.png");
    app.choose("Texture", "Show in the library");
    assert_eq!(app.listed(), ["ash.png", "flame.png"]);
}

#[test]
fn a_rename_reaches_closed_files_and_open_tabs_with_their_history_and_unsaved_work() {
    let mut app = project().start(Some("fx/fire.ron"));
    app.enter("Speed", "7");
    app.open_asset("art");
    let flame = app.asset("flame.png");
    app.click_at(flame);
    app.press(Key::F2);
    app.until("the users", |app| app.shows("2 files will be updated"));
    app.write_line("ash");
    assert!(app.shows("already exists"));
    app.enter("New name", "blaze");
    let renamed = FIRE.replace("flame.png", "blaze.png");
    assert_eq!([app.project.read("fx/fire.ron"), app.project.read("fx/torch.ron")], [&*renamed; 2]);
    assert_eq!((app.texture(), app.is_modified()), ("../art/blaze.png", true));
    app.asset("blaze.png");
    app.press_with(CTRL, Key::Z);
    assert_eq!((app.texture(), app.is_modified()), ("../art/blaze.png", false));
    app.press_with(CTRL, Key::Y);

    let project = app.project.clone();
    drop(app);
    let mut app = project.start(None);
    app.click("Recover");
    app.press_with(CTRL, Key::S);
    assert_eq!(project.read("fx/fire.ron"), renamed.replace("2.0", "7"));
}

#[test]
fn an_open_effect_is_dragged_to_another_folder_and_its_scene_and_backups_follow() {
    let mut app = project().start(Some("camp.ron"));
    app.click("one");
    app.press(Key::P);
    app.enter("Speed", "7");
    app.press_with(CTRL, Key::S);
    app.open_asset("fx");
    let top = format!("Go to {}", crate::paths::name_of(&app.project.path("")));
    app.drag_asset("Fire", app.rect(&top).center());
    assert_eq!(app.project.read("fire.ron"), FIRE.replace("../", "").replace("2.0", "7"));
    assert_eq!(app.project.read("camp.ron"), CAMP.replace("fx/", ""));
    assert_eq!(app.tabs(), ["camp.ron", "fire.ron"]);
    assert_eq!(app.session().tab.document.path(), Some(&*app.project.path("fire.ron")));
    assert_eq!(&*app.session().level().unwrap().1.effect, "fire.ron");
    app.choose("File", "Restore Backup…");
    assert!(!app.shows("There are none yet"));
}

#[test]
fn a_rename_that_cannot_update_a_file_asks_first() {
    let mut app = project().start(Some("fx/fire.ron"));
    app.project.write("merged.ron", &format!("<<<<<<< HEAD\n{CAMP}"));
    for (answer, name) in [("Cancel", "fire.ron"), ("Go On", "blaze.ron")] {
        app.command("Rename or Move File");
        app.write_line("blaze");
        assert!(app.shows("merged.ron"));
        app.click(answer);
        assert_eq!(app.tabs(), [name]);
    }
}

#[test]
fn a_missing_file_is_relinked_here_or_everywhere() {
    let project = project();
    fs::rename(project.path("art/flame.png"), project.path("fx/flame_v2.png")).unwrap();
    let mut app = project.start(Some("fx/fire.ron"));
    app.asset("art");
    app.click("Relink…");
    app.click("Only in this document, as an edit");
    app.press(Key::Enter);
    assert_eq!((app.texture(), project.read("fx/torch.ron")), ("flame_v2.png", FIRE.into()));
    app.press_with(CTRL, Key::Z);

    app.drop_file("camp.ron");
    app.until("the banner", |app| app.shows("flame.png is missing"));
    app.click("Relink…");
    app.write_line("ash");
    assert_eq!(project.read("fx/torch.ron"), FIRE.replace("flame.png", "ash.png"));
    app.until("the reload", |app| app.session().tab.problems().count() == 0);
    app.show_tab("fire.ron");
    assert_eq!((app.texture(), app.is_modified()), ("../art/ash.png", false));
}

#[test]
fn a_move_that_was_interrupted_is_rolled_back_before_the_editor_reads_anything() {
    let project = project();
    let half_done = FIRE.replace("flame.png", "blaze.png");
    let header = serde_json::json!({
        "rename": ["art/flame.png", "art/blaze.png"],
        "new_folders": [],
        "files": [["fx/fire.ron", FIRE.len(), half_done.len()]],
    });
    project.write(".mote-move", &format!("{header}\n{FIRE}{half_done}"));
    project.write("fx/fire.ron", &half_done);
    let app = project.start(Some("fx/fire.ron"));
    assert!(app.shows("interrupted move has been undone") && app.texture() == "../art/flame.png");
}

#[test]
fn a_folder_is_made_and_a_file_duplicated_from_the_librarys_menu() {
    let mut app = project().start(Some("camp.ron"));
    for (entry, name) in [("Duplicate…", "night"), ("New Folder…", "levels")] {
        let camp = app.asset("Camp");
        app.clicks_at(camp, PointerButton::Secondary, 1);
        app.click(entry);
        app.write_line(name);
    }
    app.asset("Night");
    let folder = app.asset("levels");
    app.drag_asset("Night", folder);
    assert_eq!(app.project.read("levels/night.ron"), CAMP.replace("fx/", "../fx/"));
}

#[test]
fn deleting_from_a_typed_scene_leaves_the_instances_above_untouched() {
    let scene = |rest: &str| {
        format!(
            "Scene(version: 1, instances: [\n  (name: \"a\",  effect: \"builtin:sparks.ron\"),\n{rest}])"
        )
    };
    let mut app = App::on(&scene("  (name: \"b\"), // gone\n  (name: \"c\"),\n"));
    app.click("b");
    app.press(Key::Delete);
    app.press_with(CTRL, Key::S);
    assert_eq!(app.project.read("fire.ron"), scene("  (name: \"c\", seed: 2),\n"));
}
