//! Fluids through the commands.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3};

use crate::project::Project;

/// A ball of smoke that rises from (1, 1, 0), and burns a little.
const PUFF: &str = r#"Effect(version: 1,
    emitters: [Emitter(name: "ball", position: (1, 1, 0), emission: [Burst(count: 1)], speed: 0, lifetime: 0.2, look: Look(form: Hidden, size: 1.4))],
    fluids: [Fluid(name: "puff", position: (0.5, 2, 0), size: (3, 4, 2), resolution: 20, sources: [Source(emitter: "ball", smoke: 8, heat: 5, fuel: 2)])])"#;

fn point(json: &serde_json::Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| json[axis].as_f64().unwrap()))
}

/// Reads back what `mote export` writes of OpenVDB.
struct VdbReader<'a>(&'a [u8]);

impl<'a> VdbReader<'a> {
    fn take(&mut self, bytes: usize) -> &'a [u8] {
        self.0.split_off(..bytes).unwrap()
    }

    fn word(&mut self) -> u32 {
        u32::from_le_bytes(self.take(4).try_into().unwrap())
    }

    fn counted(&mut self) -> String {
        let length = self.word() as usize;
        String::from_utf8_lossy(self.take(length)).into()
    }

    fn skip_metadata(&mut self) {
        (0..3 * self.word()).for_each(|_| drop(self.counted()));
    }

    /// The coordinates of the set bits of a node's mask.
    fn mask(&mut self, bits: u32) -> Vec<DVec3> {
        let mask = self.take(1 << (3 * bits - 3));
        let set = (0..mask.len() * 8).filter(|bit| mask[bit / 8] >> (bit % 8) & 1 == 1);
        set.map(|bit| {
            DVec3::from([2, 1, 0].map(|axis| (bit >> (axis * bits) & ((1 << bits) - 1)) as f64))
        })
        .collect()
    }

    fn children(&mut self, bits: u32) -> Vec<DVec3> {
        let children = self.mask(bits);
        assert_eq!((self.mask(bits).len(), self.take(1)), (0, &[0][..]));
        children
    }

    /// Each grid's voxels, as their centres in the world and their first numbers.
    fn grids(file: &'a [u8]) -> BTreeMap<String, Vec<(DVec3, f64)>> {
        let mut reader = Self(file);
        assert_eq!(reader.take(12), b" BDV\0\0\0\0\xe0\0\0\0");
        reader.take(8 + 1 + 36);
        reader.skip_metadata();
        let grids = (0..reader.word()).map(|_| {
            let [name, tree, _] = [(); 3].map(|()| reader.counted());
            let offsets: Vec<u64> = reader
                .take(24)
                .chunks(8)
                .map(|it| u64::from_le_bytes(it.try_into().unwrap()))
                .collect();
            let voxels = reader.voxels(if tree.contains("vec3s") { 12 } else { 4 });
            assert_eq!(offsets[2] as usize, file.len() - reader.0.len());
            (name, voxels)
        });
        grids.collect()
    }

    fn voxels(&mut self, value_bytes: usize) -> Vec<(DVec3, f64)> {
        self.word();
        self.skip_metadata();
        assert_eq!(self.counted(), "AffineMap");
        let matrix = std::array::from_fn(|_| f64::from_le_bytes(self.take(8).try_into().unwrap()));
        self.take(4 + value_bytes + 4);
        let mut leaves = Vec::new();
        for _ in 0..self.word() {
            self.take(12);
            for lower in self.children(5) {
                let origins = self.children(4).into_iter().map(|leaf| lower * 128.0 + leaf * 8.0);
                leaves.extend(origins.inspect(|_| _ = self.take(64)));
            }
        }
        let mut voxels = Vec::new();
        for origin in leaves {
            let (active, _) = (self.mask(3), self.take(1));
            voxels.extend(active.into_iter().map(|voxel| {
                let value = f32::from_le_bytes(self.take(value_bytes)[..4].try_into().unwrap());
                (DMat4::from_cols_array(&matrix).transform_point3(origin + voxel), f64::from(value))
            }));
        }
        voxels
    }
}

#[test]
fn simulate_a_pack_and_an_exported_volume_all_have_the_same_smoke() {
    let project = Project::new();
    project.write("a.ron", PUFF);
    let state = project.simulate("a.ron --time 0.5");
    let fluid = &state["fluids"][0];
    assert_eq!(
        (&fluid["name"], &fluid["cells"]),
        (&"puff".into(), &serde_json::json!([15, 20, 10]))
    );
    let [low, center, high] = ["low", "center", "high"].map(|key| point(&fluid[key]));
    assert!(low.cmplt(center).all() && center.cmplt(high).all() && center.y > 1.05, "{fluid}");
    project.run("pack a.ron -o a.motepack", 0);
    assert_eq!(project.simulate("a.motepack --time 0.5 --fps 17")["fluids"], state["fluids"]);

    project.run("export a.ron --frames 0..2 --fps 2 --out cache/puff_##.vdb", 0);
    assert_eq!(project.list("cache"), ["puff_00.vdb", "puff_01.vdb"]);
    assert!(VdbReader::grids(&project.read("cache/puff_00.vdb")).values().all(Vec::is_empty));
    let grids = VdbReader::grids(&project.read("cache/puff_01.vdb"));
    assert_eq!(
        Vec::from_iter(grids.keys()),
        ["density", "flame", "fuel", "temperature", "velocity"]
    );
    assert!(grids.values().all(|voxels| !voxels.is_empty()));
    let sum: f64 = grids["density"].iter().map(|(_, density)| density).sum();
    let moment: DVec3 = grids["density"].iter().map(|(at, density)| at * density).sum();
    assert!((sum * 0.2_f64.powi(3) / fluid["smoke"].as_f64().unwrap() - 1.0).abs() < 1e-5);
    assert!((moment / sum).distance(center) < 1e-5);
}

#[test]
fn what_cannot_be_simulated_or_exported_is_refused_with_its_cause() {
    let project = Project::new();
    project.write("huge.ron", PUFF.replace("resolution: 20", "resolution: 4000"));
    project.expect(
        "simulate huge.ron --time 1",
        1,
        &["\"puff\" has 3000 × 4000 × 2000 cells", "would fit"],
    );
    project.write("lost.ron", PUFF.replace("emitter: \"ball\"", "emitter: \"bal\""));
    project.expect("check lost.ron", 1, &["lost.ron:3:", "no emitter is named \"bal\""]);
    project.write("force.ron", PUFF.replace("speed: 0,", "forces: [Fluid(name: \"plume\")],"));
    project.expect("check force.ron", 1, &["force.ron:2:", "no fluid is named \"plume\""]);
    project.write("none.ron", crate::project::still("")).write("a.ron", PUFF);
    project.expect("export none.ron --time 1 --out a.vdb", 1, &["no fluid"]);
    project.expect("export a.ron --time 1 --out a.ron", 2, &[".vdb"]);
    project.expect("export a.ron --time 1 --out nowhere/a.vdb", 1, &["folder does not exist"]);
}

#[test]
fn a_baked_fluid_is_lit_from_each_side_glows_and_moves() {
    let project = Project::new();
    project.write("a.ron", PUFF.replace("fuel: 2", "fuel: 12"));
    project.run("bake a.ron --out s.png --grid 1x1 --cell 32 --start 0.3 --end 0.4 --six-way --emissive --motion-vectors", 0);
    let [color, first, second, emissive, motion] = ["", "_six_a", "_six_b", "_emissive", "_motion"]
        .map(|it| project.image(&format!("s{it}.png")).to_rgba8());
    let width = (0..32).filter(|&x| color.get_pixel(x, 16)[3] > 12).count();
    assert!(width > 22, "it spans only {width} pixels of its cell");
    assert!(first.get_pixel(25, 16)[0] / 2 > second.get_pixel(25, 16)[0], "lit from the right");
    assert!(second.get_pixel(16, 16)[2] / 2 > first.get_pixel(16, 16)[2], "lit from the front");
    assert!(first.get_pixel(16, 6)[1] / 2 > second.get_pixel(16, 6)[1]);
    assert!(emissive.pixels().any(|it| it[0] > 100 && it[0] > it[2]));
    assert!(motion.get_pixel(16, 16)[1] < 110, "it rises");
}
