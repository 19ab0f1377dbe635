//! DDS, KTX2, TIFF, WebP and Radiance HDR files, each written here from its specification.

use std::{
    io::{Cursor, Write},
    path::Path,
};

use image::{DynamicImage, ImageFormat};
use mote_assets::decode_texture;
use proptest::{prelude::*, test_runner::RngSeed};
use tiff::{
    encoder::{TiffEncoder, colortype},
    tags::Tag,
};

use crate::textures::stored;

fn pixel(bytes: &[u8]) -> [f32; 4] {
    stored(&decode_texture(Path::new("a"), bytes).unwrap(), 0, 0)
}

fn refusal(bytes: &[u8]) -> String {
    decode_texture(Path::new("a"), bytes).unwrap_err().to_string()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// One pixel. `extension` is the DX10 header: format, dimension, flags, array size and alpha mode.
fn dds(four_cc: &[u8; 4], extension: &[u32], data: &[u8]) -> Vec<u8> {
    let mut header = [0; 31];
    header[..4].copy_from_slice(&[124, 0x1007, 1, 1]);
    header[18..21].copy_from_slice(&[32, 4, u32::from_le_bytes(*four_cc)]);
    header[26] = 0x1000;
    [b"DDS ", &words(&header)[..], &words(extension), data].concat()
}

fn dx10(format: u32, data: &[u8]) -> Vec<u8> {
    dds(b"DX10", &[format, 3, 0, 1, 0], data)
}

const RED_BC1: [u8; 8] = [0, 0xf8, 0, 0, 0, 0, 0, 0];

fn flat_bc4(value: u8) -> [u8; 8] {
    [value, 0, 0, 0, 0, 0, 0, 0]
}

/// A block from fields of (value, bits), lowest first.
fn block(fields: &[(u128, u32)]) -> [u8; 16] {
    fields.iter().rev().fold(0u128, |all, (value, bits)| all << bits | value).to_le_bytes()
}

#[test]
fn a_dds_is_read_in_every_block_format() {
    let red_with = |alpha: [u8; 8]| [alpha, RED_BC1].concat();
    assert_eq!(pixel(&dds(b"DXT1", &[], &RED_BC1)), [255.0, 0.0, 0.0, 255.0]);
    assert_eq!(pixel(&dds(b"DXT3", &[], &red_with([0x55; 8]))), [255.0, 0.0, 0.0, 85.0]);
    assert_eq!(pixel(&dds(b"DXT5", &[], &red_with(flat_bc4(90)))), [255.0, 0.0, 0.0, 90.0]);
    assert_eq!(pixel(&dx10(80, &flat_bc4(90))), [90.0, 90.0, 90.0, 255.0]);
    // The normal (0.6, 0, 0.8).
    let normal = [flat_bc4(204), flat_bc4(128)].concat();
    assert_eq!(pixel(&dds(b"ATI2", &[], &normal)), [204.0, 128.0, 229.0, 255.0]);
    // BC6H's mode 11 has plain endpoints of 10 bits. The half float's bits are 31 times that, plus 15.
    let light = pixel(&dx10(95, &block(&[(3, 5), (495 + 66, 10), (495, 10), (0, 10)])));
    assert_eq!(light, [half::f16::from_bits(561 * 31 + 15).to_f32(), 1.0, 0.0, 1.0]);
    // BC7's mode 6 has pairs of endpoints of 7 bits, for each channel in turn.
    let fields = [(64, 7), (100, 14), (50, 14), (25, 14), (60, 14)];
    assert_eq!(pixel(&dx10(99, &block(&fields))), [200.0, 100.0, 50.0, 120.0]);
}

#[test]
fn a_dds_gives_alpha_as_the_runtime_holds_it() {
    assert_eq!(pixel(&dx10(87, &[1, 2, 3, 4])), [3.0, 2.0, 1.0, 4.0]);
    assert_eq!(pixel(&dx10(65, &[9])), [255.0, 255.0, 255.0, 9.0]);
    let mut luminance = dds(&[0; 4], &[], &[7, 9]);
    luminance[80..108].copy_from_slice(&words(&[0x20001, 0, 16, 0xff, 0, 0, 0xff00]));
    assert_eq!(pixel(&luminance), [7.0, 7.0, 7.0, 9.0]);
    let with_mode = |mode| pixel(&dds(b"DX10", &[28, 3, 0, 1, mode], &[51, 10, 0, 51]));
    assert_eq!(with_mode(2), [255.0, 50.0, 0.0, 51.0]);
    assert_eq!(with_mode(3), [51.0, 10.0, 0.0, 255.0]);
    let floats = words(&[4.0, f32::NAN, 1.0, 0.5].map(f32::to_bits));
    assert_eq!(pixel(&dx10(2, &floats)), [2.0, 0.0, 0.5, 0.5]);
}

const LINEAR: u32 = 1;
const SRGB: u32 = 2;

/// One column of pixels, with at most one entry of metadata.
fn ktx2(
    format: u32,
    height: u32,
    transfer: u32,
    scheme: u32,
    entry: &[u8],
    data: &[u8],
) -> Vec<u8> {
    let descriptor = words(&[28, 0, 24 << 16 | 2, transfer << 16 | 0x101, 0, 4, 0]);
    let mut metadata = [&words(&[entry.len() as u32])[..], entry].concat();
    metadata.resize(if entry.is_empty() { 0 } else { metadata.len().next_multiple_of(4) }, 0);
    let (length, start) = (data.len() as u32, 132 + metadata.len() as u32);
    let header = words(&[format, 1, 1, height, 0, 0, 1, 1, scheme]);
    let index = words(&[104, 28, 132, metadata.len() as u32, 0, 0, 0, 0]);
    let level = words(&[start, 0, length, 0, length, 0]);
    [b"\xabKTX 20\xbb\r\n\x1a\n", &header[..], &index, &level, &descriptor, &metadata, data]
        .concat()
}

#[test]
fn a_ktx2_follows_its_transfer_function_metadata_and_supercompression() {
    let rgba = [10, 20, 30, 40];
    let expected = rgba.map(f32::from);
    assert_eq!(pixel(&ktx2(43, 1, SRGB, 0, b"", &rgba)), expected);
    assert_eq!(pixel(&ktx2(37, 1, LINEAR, 0, b"", &rgba)), expected);
    assert_eq!(pixel(&ktx2(37, 1, LINEAR, 0, b"", &[51, 0, 255, 255])), [0.2, 0.0, 1.0, 1.0]);
    assert_eq!(pixel(&ktx2(132, 1, SRGB, 0, b"", &RED_BC1)), [255.0, 0.0, 0.0, 255.0]);
    let flipped = ktx2(43, 2, SRGB, 0, b"KTXorientation\0ru\0", &[[0; 4], rgba].concat());
    assert_eq!(pixel(&flipped), expected);
    assert_eq!(
        pixel(&ktx2(15, 1, SRGB, 0, b"KTXswizzle\x00110r\0", &[7])),
        [255.0, 255.0, 0.0, 7.0]
    );

    // A Zstandard frame of one raw block.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0, 4 << 3 | 1, 0, 0][..], &rgba].concat();
    assert_eq!(pixel(&ktx2(43, 1, SRGB, 2, b"", &zstd)), expected);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&rgba).unwrap();
    assert_eq!(pixel(&ktx2(43, 1, SRGB, 3, b"", &zlib.finish().unwrap())), expected);
}

fn tiff<C: colortype::ColorType>(samples: &[C::Inner], tags: &[(Tag, &[u16])]) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(1, 1).unwrap();
    for (tag, values) in tags {
        image.encoder().write_tag::<&[u16]>(*tag, values).unwrap();
    }
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

#[test]
fn a_tiff_keeps_its_depth_and_the_meaning_of_its_alpha() {
    let with_extra =
        |kind| pixel(&tiff::<colortype::RGBA8>(&[51, 10, 0, 51], &[(Tag::ExtraSamples, &[kind])]));
    assert_eq!(with_extra(0), [51.0, 10.0, 0.0, 51.0]);
    assert_eq!(with_extra(1), [255.0, 50.0, 0.0, 51.0]);
    assert_eq!(with_extra(2), [51.0, 10.0, 0.0, 51.0]);
    assert_eq!(pixel(&tiff::<colortype::Gray16>(&[4097], &[])), [4097.0, 4097.0, 4097.0, 65535.0]);
    assert_eq!(pixel(&tiff::<colortype::RGB32Float>(&[4.0, 0.5, 0.0], &[])), [4.0, 0.5, 0.0, 1.0]);
    assert_eq!(pixel(&tiff::<colortype::CMYK8>(&[255, 0, 0, 0], &[])), [0.0, 255.0, 255.0, 255.0]);

    let mut palette = [0; 768];
    palette[256 + 7] = u16::MAX;
    let tags = [(Tag::PhotometricInterpretation, &[3][..]), (Tag::ColorMap, &palette)];
    assert_eq!(pixel(&tiff::<colortype::Gray8>(&[7], &tags)), [0.0, 255.0, 0.0, 255.0]);
}

fn webp() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_pixel(2, 2, image::Rgba([1, 2, 3, 4]));
    DynamicImage::from(image).write_to(&mut bytes, ImageFormat::WebP).unwrap();
    bytes.into_inner()
}

const HDR: &[u8] = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\0\x83";

#[test]
fn a_webp_is_srgb_and_a_radiance_file_is_linear() {
    assert_eq!(pixel(&webp()), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(pixel(HDR), [4.0, 2.0, 0.0, 1.0]);
    let renamed = decode_texture(Path::new("a.hdr"), &[b"#?RGBE", &HDR[10..]].concat());
    assert_eq!(stored(&renamed.unwrap(), 0, 0), [4.0, 2.0, 0.0, 1.0]);
}

#[test]
fn what_a_container_holds_and_mote_cannot_read_is_named() {
    for (bytes, cause) in [
        (dds(b"DX10", &[28, 3, 4, 1, 0], &[0; 24]), "a cube map"),
        (dds(b"DX10", &[28, 3, 0, 5, 0], &[0; 20]), "an array of 5 images"),
        (dx10(30, &[0; 4]), "R8G8B8A8_UINT"),
        (dx10(98, &[0; 3]), "cannot decode"),
        (ktx2(147, 1, SRGB, 0, b"", &[0; 8]), "ETC2_R8G8B8"),
        (ktx2(43, 9000, SRGB, 0, b"", &[0; 8]), "1×9000"),
        (tiff::<colortype::GrayI16>(&[0], &[]), "Int samples"),
    ] {
        assert!(refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mangled_texture_is_read_or_refused(kind in 0..5usize, place: prop::sample::Index, byte: u8) {
        let ktx2 = ktx2(43, 1, SRGB, 0, b"KTXswizzle\0rgba\0", &[0; 4]);
        let tiff = tiff::<colortype::RGB8>(&[0; 3], &[]);
        let mut bytes = [dx10(98, &[64; 16]), ktx2, tiff, webp(), HDR.into()][kind].clone();
        *place.get_mut(&mut bytes) = byte;
        if let Err(error) = decode_texture(Path::new("a"), &bytes) {
            prop_assert!(error.to_string().starts_with("a: "));
        }
    }
}
