//! What the fourth channel of a TGA means. The image crate always takes it for straight alpha.

use std::io::{self, Read, Seek, SeekFrom};

use image::RgbaImage;

/// Where the "attributes type" stands in a TGA 2.0 extension area.
const ATTRIBUTES_TYPE: u64 = 494;
const PREMULTIPLIED: u8 = 4;

/// Turns the decoded image's fourth channel into straight alpha.
pub fn resolve_alpha(image: &mut RgbaImage, file: &mut (impl Read + Seek)) -> io::Result<()> {
    let [descriptor] = read_at(file, SeekFrom::Start(17))?;
    let attributes = attributes_type(file);
    let denials = [descriptor & 0x0f == 0, matches!(attributes, Some(0..=2))];
    // Many tools write real alpha and leave one of those two fields at 0. So a single 0
    // counts only against a channel that carries no information.
    let is_flat = || image.pixels().all(|pixel| pixel.0[3] == image.as_raw()[3]);
    if denials == [true; 2] || (denials.contains(&true) && is_flat()) {
        image.pixels_mut().for_each(|pixel| pixel.0[3] = u8::MAX);
    } else if attributes == Some(PREMULTIPLIED) {
        super::pixels::unpremultiply(image, u8::MAX);
    }
    Ok(())
}

/// `None` for a file with no extension area.
fn attributes_type(file: &mut (impl Read + Seek)) -> Option<u8> {
    let footer: [u8; 26] = read_at(file, SeekFrom::End(-26)).ok()?;
    let area = u64::from(u32::from_le_bytes(*footer.first_chunk()?));
    if area == 0 || !footer.ends_with(b"TRUEVISION-XFILE.\0") {
        return None;
    }
    read_at(file, SeekFrom::Start(area + ATTRIBUTES_TYPE)).ok().map(|[value]| value)
}

fn read_at<const N: usize>(file: &mut (impl Read + Seek), at: SeekFrom) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(at)?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
