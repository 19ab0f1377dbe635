use std::path::Path;

use image::{DynamicImage, Rgba};
use mote_runtime::authoring::{Channels, Image};
use mote_stage::{decode_picture, load_picture};

fn stored(picture: &Image, x: u32, y: u32) -> [f32; 4] {
    let first = (y * picture.size()[0] + x) as usize * 4;
    std::array::from_fn(|channel| match picture.channels() {
        Channels::Bytes(all) => all[first + channel].into(),
        Channels::Words(all) => all[first + channel].into(),
        Channels::Floats(all) => all[first + channel],
        _ => unreachable!(),
    })
}

#[test]
fn each_format_loads_with_its_stored_values() {
    let folder = tempfile::tempdir().unwrap();
    let through = |name, picture: DynamicImage| {
        let path = folder.path().join(name);
        picture.save(&path).unwrap();
        stored(&load_picture(&path).unwrap(), 2, 1)
    };
    let bytes = image::RgbaImage::from_fn(3, 2, |x, y| Rgba([x as u8, y as u8, 200, 100]));
    assert_eq!(through("a.png", bytes.clone().into()), [2.0, 1.0, 200.0, 100.0]);
    assert_eq!(through("火 花.TGA", bytes.into()), [2.0, 1.0, 200.0, 100.0]);
    let grey = image::GrayImage::from_pixel(3, 2, image::Luma([128]));
    assert_eq!(through("a.jpg", grey.into()), [128.0, 128.0, 128.0, 255.0]);
    let deep = image::ImageBuffer::from_pixel(3, 2, image::LumaA([45056u16, 7]));
    assert_eq!(through("deep.png", deep.into()), [45056.0, 45056.0, 45056.0, 7.0]);
    let light = image::Rgba32FImage::from_pixel(3, 2, Rgba([4.0, 0.5, 0.0, 0.25]));
    assert_eq!(through("a.exr", light.into()), [4.0, 0.5, 0.0, 0.25]);

    let misnamed = std::fs::read(folder.path().join("a.jpg")).unwrap();
    assert_eq!(decode_picture(Path::new("a.png"), &misnamed).unwrap().size(), [3, 2]);
}

#[test]
fn a_bad_picture_is_refused_by_name_and_cause() {
    let mut wide = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8193, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    let wide = wide.into_inner();
    for (name, bytes, cause) in [
        ("wide.png", &wide[..], "8193×1"),
        ("cut.png", &wide[..20], "cannot decode"),
        ("empty.tga", &[], "cannot decode"),
        ("notes.txt", b"hello", "not a PNG"),
        ("a.gif", b"GIF89a", "not a PNG"),
    ] {
        let message = decode_picture(Path::new(name), bytes).unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains(cause), "{message}");
    }
    let message = load_picture(Path::new("absent.png")).unwrap_err().to_string();
    assert!(message.starts_with("absent.png: cannot read"), "{message}");
}

#[test]
#[ignore = "needs the PngSuite samples beside the workspace"]
fn png_suite_reads_as_independent_readers_do() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/png");
    let load = |name| load_picture(&samples.join(name).with_extension("png")).unwrap();
    for (name, centre) in [
        ("basn6a08", [4u16, 255, 0, 131]),
        ("basi6a08", [4, 255, 0, 131]),
        ("basn2c08", [239, 255, 255, 255]),
        ("basn4a08", [123, 123, 123, 131]),
        ("basn3p08", [1, 255, 1, 255]),
        ("basn3p01", [238, 255, 34, 255]),
        ("tbbn3p08", [158, 158, 158, 255]),
        ("basn0g16", [45056, 45056, 45056, 65535]),
        ("basn6a16", [0, 0, 65535, 63421]),
        ("s01n3p01", [0, 0, 255, 255]),
        ("s39i3p04", [0, 119, 255, 255]),
    ] {
        let picture = load(name);
        let [width, height] = picture.size();
        assert_eq!(stored(&picture, width / 2, height / 2), centre.map(f32::from), "{name}");
    }
    assert_eq!(stored(&load("tbbn3p08"), 0, 0)[3], 0.0);
}
