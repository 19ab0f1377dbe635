// Replaces beam.wgsl in the variants that draw strips but no beam, which then compile faster.

const HAS_BEAMS = false;

struct Branch {
    segments: i32,
    segment: i32,
}

fn find_branch(drawable: Drawable, particle: DrawnParticle, part: u32) -> Branch { return Branch(); }
fn beam_point(segment: Segment, point: i32) -> SpinePoint { return SpinePoint(); }
fn along_beam(branch: Branch, fraction: f32) -> f32 { return 0.0; }
fn beam_metres(branch: Branch, fraction: f32) -> f32 { return 0.0; }
fn beam_taper(branch: Branch, fraction: f32) -> vec2f { return vec2(1.0); }
