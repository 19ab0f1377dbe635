//! The committed files are what the recipes make, but for rounding, which differs between systems.

use std::fs;

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::{
    catalog::{CATALOG, Recipe},
    mesh::Mesh,
    repository,
    sheet::Sheet,
};

fn check_texture(path: &str, file: &[u8], sheet: &Sheet) {
    // A prime, so that the samples fall all over the cells.
    const STRIDE: usize = 101;
    let image = image::load_from_memory(file).expect(path).into_rgba32f();
    assert_eq!(UVec2::from(image.dimensions()), sheet.size(), "{path}");
    let samples = || image.enumerate_pixels().step_by(STRIDE);
    let wrong = samples()
        .filter(|(x, y, pixel)| {
            !sheet.stored(UVec2::new(*x, *y)).abs_diff_eq(Vec4::from(pixel.0), 1.5 / 255.0)
        })
        .count();
    // Rounding can put a rare texel on the other side of a hard edge.
    assert!(wrong <= samples().count() / 500, "{wrong} sampled texels of {path} are out of date");
}

fn check_model(path: &str, file: &[u8], mesh: &Mesh) {
    let (document, buffers, _) = gltf::import_slice(file).expect(path);
    assert_eq!(document.images().count(), mesh.textures.iter().flatten().count(), "{path}");
    for (image, sheet) in document.images().zip(mesh.textures.into_iter().flatten()) {
        let gltf::image::Source::View { view, .. } = image.source() else { panic!("{path}") };
        check_texture(path, &buffers[0][view.offset()..][..view.length()], sheet);
    }
    let primitive = document.meshes().flat_map(|it| it.primitives()).next().expect(path);
    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    let indices = mesh.triangles.as_flattened().iter().map(|&it| u32::from(it));
    assert!(reader.read_indices().expect(path).into_u32().eq(indices), "{path} is out of date");
    let colors: Vec<_> =
        reader.read_colors(0).into_iter().flat_map(|it| it.into_rgb_f32()).collect();
    let is_same = |(stored, made): (&[f32; 3], &Vec3)| made.abs_diff_eq(Vec3::from(*stored), 1e-3);
    assert!(
        colors.len() == mesh.colors.len() && colors.iter().zip(&mesh.colors).all(is_same),
        "{path} is out of date"
    );
    let stored =
        reader.read_positions().expect(path).zip(reader.read_tex_coords(0).expect(path).into_f32());
    for ((position, uv), (made, made_uv)) in stored.zip(mesh.positions.iter().zip(&mesh.uvs)) {
        let is_same = made.abs_diff_eq(Vec3::from(position), 1e-3)
            && made_uv.abs_diff_eq(Vec2::from(uv), 1e-3);
        assert!(is_same, "{path} is out of date");
    }
}

fn check_actor(path: &str, file: &[u8], made: &[u8]) {
    let [stored, made]: [Vec<u32>; 2] = [file, made]
        .map(|bytes| bytemuck::pod_collect_to_vec(&gltf::import_slice(bytes).expect(path).1[0]));
    let is_float = |bits: u32| f32::from_bits(bits).is_normal() || bits << 1 == 0;
    let differs = |(a, b): &(&u32, &u32)| {
        let is_near = (f32::from_bits(**a) - f32::from_bits(**b)).abs() < 1e-3;
        a != b && !(is_float(**a) && is_float(**b) && is_near)
    };
    // Rounding can move a rare weight by one step.
    let wrong = stored.iter().zip(&made).filter(differs).count();
    assert!(stored.len() == made.len() && wrong <= made.len() / 5000, "{path} is out of date");
}

fn check_field(path: &str, file: &[u8], made: &str) {
    let numbers = |text: &str| -> Vec<f32> {
        text.split(',').filter_map(|it| it.trim().parse().ok()).collect()
    };
    let (stored, made) = (numbers(&String::from_utf8_lossy(file)), numbers(made));
    assert_eq!(stored.len(), made.len(), "{path}");
    assert!(stored.iter().zip(made).all(|(a, b)| (a - b).abs() < 0.015), "{path} is out of date");
}

#[test]
fn the_committed_files_are_what_the_recipes_make() {
    for (path, recipe) in CATALOG {
        let file = fs::read(repository().join("effects").join(path)).expect(path);
        match recipe {
            Recipe::Texture(sheet) => check_texture(path, &file, sheet),
            Recipe::Model(build) => check_model(path, &file, &build()),
            Recipe::Actor(build) => check_actor(path, &file, &build()),
            Recipe::Field(field) => check_field(path, &file, &field.fga()),
        }
    }
}

#[test]
fn every_committed_file_has_a_recipe() {
    for folder in ["fields", "models", "textures"] {
        for entry in fs::read_dir(repository().join("effects").join(folder)).expect(folder) {
            let path = format!("{folder}/{}", entry.expect(folder).file_name().display());
            assert!(CATALOG.iter().any(|(made, _)| *made == path), "nothing makes {path}");
        }
    }
}
