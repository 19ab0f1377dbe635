//! FBX and OBJ models.

use std::fs;

use glam::{Vec2, Vec3};
use mote_assets::Assets;
use mote_runtime::authoring::Model;

use super::{area, faces};

fn read(name: &str, text: &str) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    Assets::model(folder.path(), name).map_err(|error| error.to_string())
}

#[test]
fn an_obj_gives_its_polygons_uvs_and_colours() {
    // A concave polygon, which a fan from its first vertex would cover wrongly.
    let corners = ["2 0 0", "2 1 0", "1 1 0", "1 2 0", "0 2 0", "0 0 0"];
    let vertices = corners.map(|it| format!("v {it} 1 0.5 0\n")).concat();
    let text =
        format!("mtllib gone.mtl\n{vertices}vt 0.25 0.25\nf 1/1 2/1 3/1 4/1 5/1 6/1\nl 1 2\n");
    let model = read("a.OBJ", &text).unwrap();
    assert_eq!((model.triangle_count(), area(&model)), (4, 3.0));
    assert!(faces(&model, Vec3::Z));
    let vertex = model.vertices()[0];
    assert_eq!(vertex.uv, Vec2::new(0.25, 0.75));
    assert!(vertex.color.abs_diff_eq([1.0, 0.214, 0.0, 1.0].into(), 1e-3), "{vertex:?}");
}

/// In centimetres with +Z up, as from 3ds Max: a floor tile a metre wide, raised by half a metre.
const TILE: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,100,0,0,100,100,0,0,100,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 2, "Model::tile", "Mesh" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,0,50
        }
    }
    Model: 3, "Model::UCX_tile", "Mesh" {
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,0
    C: "OO",1,3
}
"#;

#[test]
fn an_fbx_is_converted_to_metres_with_y_up_and_its_collision_hulls_are_left_out() {
    let model = read("a.fbx", TILE).unwrap();
    let [low, high] = model.bounds();
    assert!(low.abs_diff_eq(Vec3::new(0.0, 0.5, -1.0), 1e-5), "{low}");
    assert!(high.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 1e-5), "{high}");
    assert!(model.triangle_count() == 2 && faces(&model, Vec3::Y));
}

#[test]
fn what_is_no_fbx_or_obj_is_refused_by_name_and_cause() {
    for (name, text, cause) in [
        ("a.fbx", &TILE[..TILE.len() - 220], "a.fbx"),
        ("a.fbx", "", "FBX data"),
        ("a.obj", "v 0 0 0\n", "no triangles"),
        ("a.blend", "BLENDER", "a Blender file"),
    ] {
        let message = read(name, text).unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
