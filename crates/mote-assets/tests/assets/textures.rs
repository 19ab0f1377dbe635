use std::path::Path;

use image::{DynamicImage, Rgba};
use mote_assets::{decode_texture, load_texture};
use mote_runtime::authoring::{Channels, Image};

pub fn stored(image: &Image, x: u32, y: u32) -> [f32; 4] {
    let first = (y * image.size()[0] + x) as usize * 4;
    std::array::from_fn(|channel| match image.channels() {
        Channels::Bytes(all) => all[first + channel].into(),
        Channels::Words(all) => all[first + channel].into(),
        Channels::Floats(all) => all[first + channel],
        _ => unreachable!(),
    })
}

#[test]
fn each_format_loads_with_its_stored_values() {
    let folder = tempfile::tempdir().unwrap();
    let through = |name, image: DynamicImage| {
        let path = folder.path().join(name);
        image.save(&path).unwrap();
        stored(&load_texture(&path).unwrap(), 2, 1)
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
    assert_eq!(decode_texture(Path::new("a.png"), &misnamed).unwrap().size(), [3, 2]);
}

#[test]
fn a_bad_texture_is_refused_by_name_and_cause() {
    let mut wide = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8193, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    let wide = wide.into_inner();
    for (name, bytes, cause) in [
        ("wide.png", &wide[..], "8193×1"),
        ("cut.png", &wide[..20], "cannot decode"),
        ("empty.tga", &[], "cannot decode"),
        ("notes.txt", b"hello", "not a PNG"),
        ("a.gif", b"GIF89a", "not a PNG"),
        ("a.dds", b"DDS |", "cannot decode"),
        ("a.tif", b"II*\0", "cannot decode"),
        ("misnamed.png", b"RIFF\0\0\0\0WEBP", "cannot decode"),
        ("a.psd", b"8BPS", "a Photoshop image"),
        ("a.ktx", b"\xabKTX 11\xbb", "a KTX 1 image"),
    ] {
        let message = decode_texture(Path::new(name), bytes).unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains(cause), "{message}");
    }
    let message = load_texture(Path::new("absent.png")).unwrap_err().to_string();
    assert!(message.starts_with("absent.png: cannot read"), "{message}");
}

#[test]
#[ignore = "needs the PngSuite samples beside the workspace"]
fn png_suite_reads_as_independent_readers_do() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/png");
    let load = |name| load_texture(&samples.join(name).with_extension("png")).unwrap();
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
        let image = load(name);
        let [width, height] = image.size();
        assert_eq!(stored(&image, width / 2, height / 2), centre.map(f32::from), "{name}");
    }
    assert_eq!(stored(&load("tbbn3p08"), 0, 0)[3], 0.0);
}

fn tga(descriptor: u8, pixels: [[u8; 4]; 2], attributes_type: Option<u8>) -> [[f32; 4]; 2] {
    let mut bytes = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, descriptor];
    bytes.extend(pixels.iter().flat_map(|[r, g, b, a]| [b, g, r, a]));
    if let Some(kind) = attributes_type {
        let area = (bytes.len() as u32).to_le_bytes();
        bytes.extend([&[0; 494][..], &[kind], &area, &[0; 4], b"TRUEVISION-XFILE.\0"].concat());
    }
    let image = decode_texture(Path::new("a.tga"), &bytes).unwrap();
    [0, 1].map(|x| stored(&image, x, 0))
}

#[test]
fn a_tga_with_no_alpha_is_opaque_and_one_with_alpha_keeps_it() {
    let alphas = |descriptor, stored: [u8; 2], attributes| {
        tga(descriptor, stored.map(|it| [255, 0, 0, it]), attributes).map(|pixel| pixel[3])
    };
    assert_eq!(alphas(0, [0, 0], None), [255.0; 2]);
    assert_eq!(alphas(0, [7, 90], Some(0)), [255.0; 2]);
    assert_eq!(alphas(8, [0, 0], Some(1)), [255.0; 2]);
    assert_eq!(alphas(0, [7, 90], None), [7.0, 90.0]);
    assert_eq!(alphas(8, [0, 0], None), [0.0; 2]);
    assert_eq!(tga(8, [[51, 10, 0, 51]; 2], Some(4))[0], [255.0, 50.0, 0.0, 51.0]);
}

/// A pixel of an EXR whose channels each hold one value. `space` is the xy of red, green, blue and white.
fn exr(channels: &[(&str, f32)], space: Option<[(f32, f32); 4]>) -> [f32; 4] {
    use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
    let channel = |(name, it): &(&str, f32)| AnyChannel::new(*name, FlatSamples::F32(vec![*it; 6]));
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    let mut image = exr::prelude::Image::from_channels((3, 2), channels);
    image.attributes.chromaticities = space.map(|space| {
        let [red, green, blue, white] = space.map(Into::into);
        exr::meta::attribute::Chromaticities { red, green, blue, white }
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes).unwrap();
    stored(&decode_texture(Path::new("a.exr"), bytes.get_ref()).unwrap(), 2, 1)
}

#[test]
fn an_exr_loads_whatever_its_channels_are_called() {
    let read = |channels: &[(&str, f32)]| exr(channels, None);
    assert_eq!(read(&[("Y", 0.5)]), [0.5, 0.5, 0.5, 1.0]);
    assert_eq!(read(&[("R", 0.5), ("A", 0.75)]), [0.5, 0.5, 0.5, 0.75]);
    assert_eq!(read(&[("R", 0.5), ("G", -2.0)]), [0.5, -2.0, 0.0, 1.0]);
    assert_eq!(read(&[("A", 0.25), ("Z", 9.0)]), [0.25; 4]);
    assert_eq!(read(&[("density", 3.0)]), [3.0, 3.0, 3.0, 1.0]);
    assert_eq!(read(&[("N.X", 1.0), ("N.Y", 2.0), ("N.Z", 3.0)]), [1.0, 2.0, 3.0, 1.0]);
    assert_eq!(read(&[("R", f32::NAN), ("G", f32::INFINITY)]), [0.0, 65504.0, 0.0, 1.0]);
    let layers = [
        [("View.AO.R", 9.0), ("View.AO.G", 9.0), ("View.AO.B", 9.0), ("View.Depth.Z", 9.0)],
        [("R", 1.0), ("G", 2.0), ("B", 3.0), ("A", 0.5)],
        [("View.Combined.R", 4.0), ("View.Combined.G", 5.0), ("View.Combined.B", 6.0), ("Z", 9.0)],
    ];
    assert_eq!(read(&layers.concat()), [1.0, 2.0, 3.0, 0.5]);
    assert_eq!(read(&[layers[0], layers[2]].concat()), [4.0, 5.0, 6.0, 1.0]);
}

#[test]
fn an_exr_in_another_colour_space_is_converted() {
    let xyz = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0 / 3.0, 1.0 / 3.0)];
    let aces_cg = [(0.713, 0.293), (0.165, 0.83), (0.128, 0.044), (0.32168, 0.33767)];
    let rgb = |[red, green, blue]: [f32; 3]| [("R", red), ("G", green), ("B", blue)];
    for (found, expected) in [
        (exr(&rgb([0.4124, 0.2126, 0.0193]), Some(xyz)), [1.0, 0.0, 0.0]),
        (exr(&rgb([0.6131, 0.0702, 0.0206]), Some(aces_cg)), [1.0, 0.0, 0.0]),
        (exr(&rgb([2.0; 3]), Some(aces_cg)), [2.0; 3]),
        (exr(&rgb([0.1, 0.2, 0.3]), Some([(0.0, 0.0); 4])), [0.1, 0.2, 0.3]),
        (exr(&[("Y", 0.2126), ("RY", 3.7037), ("BY", -1.0)], None), [1.0, 0.0, 0.0]),
    ] {
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }
}
