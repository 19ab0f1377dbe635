//! The standard material, which is a kernel of Mote's own with its values taken from a look.

use std::sync::{Arc, LazyLock};

use mote_effect::{
    Blend, Color, Combine, Described, Material, Noise, Texture, TextureFile, Value, VertexColor,
    Wrap,
};
use mote_kernel::{Kernel, MaterialNeeds, Values};

pub static KERNEL: LazyLock<Arc<Kernel>> = LazyLock::new(|| {
    let text = include_str!("../../../../shaders/materials/standard.wgsl");
    Arc::new(Kernel::from_wgsl("standard.wgsl", text).expect("the standard material is valid"))
});

/// The narrowest cut of a dissolve, which the shader divides by.
const LEAST_SOFTNESS: f64 = 1e-3;

#[derive(Default)]
struct Uniforms(Values);

impl Uniforms {
    fn set(&mut self, name: &str, value: &impl Described) -> &mut Self {
        self.0.insert(name.to_owned(), value.to_value());
        self
    }

    fn flag(&mut self, name: &str, is_on: bool) -> &mut Self {
        self.set(name, &u32::from(is_on))
    }

    fn color(&mut self, name: &str, Color(color): Color) -> &mut Self {
        self.0.insert(name.to_owned(), Value::Numbers(color.into()));
        self
    }

    fn texture(&mut self, name: &str, file: &TextureFile) -> &mut Self {
        self.set(&format!("{name}_texture"), &Texture { file: file.clone() })
    }

    fn layer(&mut self, name: &str, layer: &Noise) -> &mut Self {
        self.texture(name, &layer.texture)
            .flag(&format!("{name}.is_set"), true)
            .flag(&format!("{name}.random_start"), layer.random_start)
            .set(&format!("{name}.tiling"), &layer.tiling)
            .set(&format!("{name}.scroll"), &layer.scroll)
    }
}

/// The values of [`KERNEL`], and what it needs with them. `None` for another kind of material.
pub fn values(
    material: &Material,
    blend: &Blend,
    is_mesh: bool,
) -> Option<(Values, MaterialNeeds)> {
    let Material::Standard {
        mapping,
        second_texture,
        mask,
        noise,
        second_noise,
        noise_fade,
        uv_distortion,
        gradient_map,
        dissolve,
        fresnel,
        intersection,
        vertex_offset,
        vertex_color,
    } = material
    else {
        return None;
    };
    let mut all = Uniforms::default();
    let vertex_mode: u32 = match vertex_color {
        VertexColor::Multiply => 0,
        VertexColor::Dissolve => 1,
        VertexColor::Ignore => 2,
    };
    all.flag("premultiplied", *blend == Blend::Premultiplied)
        .flag("is_mesh", is_mesh)
        .set("vertex_mode", &vertex_mode);
    if let Some(it) = mapping {
        let wrap: u32 = match it.wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1,
            Wrap::Once => 2,
        };
        all.flag("polar", it.polar)
            .set("wrap", &wrap)
            .set("tiling", &it.tiling)
            .set("offset", &it.offset)
            .set("slide", &it.slide)
            .set("slide_over_life", &it.slide_over_life);
    }
    if let Some(it) = second_texture {
        let (texture, tiling, scroll) = (it.texture.clone(), it.tiling, it.scroll);
        all.layer("second", &Noise { texture, tiling, scroll, random_start: false })
            .flag("second_adds", it.combine == Combine::Add)
            .set("second_amount", &it.amount);
    }
    if let Some(it) = mask {
        all.texture("mask", &it.texture).flag("has_mask", true).flag("inverts_mask", it.invert);
    }
    // A second noise alone counts as the first.
    for (name, it) in ["noise", "second_noise"].into_iter().zip(noise.iter().chain(second_noise)) {
        all.layer(name, it);
    }
    if let Some(it) = noise_fade {
        all.flag("has_fade", true).set("fade_range", &[it.low, it.high]);
    }
    if let Some(it) = uv_distortion {
        all.set("distortion", &it.strength).set("distortion_over_life", &it.over_life);
    }
    if let Some(it) = gradient_map {
        all.flag("has_gradient", true).set("gradient", it);
    }
    if let Some(it) = dissolve {
        all.flag("has_dissolve", true)
            .set("dissolve_over_life", &it.over_life)
            .set("direction", &it.direction)
            .set("roughness", &it.roughness)
            .set("softness", &it.softness.max(LEAST_SOFTNESS))
            .set("edge_width", &it.edge_width)
            .color("edge", it.edge_color);
    }
    if let Some(it) = fresnel {
        all.set("rim_power", &it.power)
            .set("rim_alphas", &[it.center_alpha, it.rim_alpha])
            .color("rim", it.color.unwrap_or(Color([0.0; 4])));
    }
    if let Some(it) = intersection {
        all.set("contact_width", &it.width).color("contact", it.color);
    }
    if let Some(it) = vertex_offset {
        all.set("vertex_offset", &it.distance).set("offset_over_life", &it.over_life);
    }
    let (reads_depth, displaces) = (intersection.is_some(), vertex_offset.is_some());
    Some((all.0, MaterialNeeds { reads_color: false, reads_depth, displaces }))
}

#[test]
fn the_kernel_takes_every_value_of_a_material_with_all_its_parts() {
    let text = "Effect(version: 1, emitters: [Emitter(look: Look(material: Standard(mapping: Mapping(),
        second_texture: SecondTexture(), mask: Mask(), noise: Noise(), second_noise: Noise(),
        noise_fade: NoiseFade(), uv_distortion: UvDistortion(), gradient_map: Gradient(), dissolve: Dissolve(),
        fresnel: Fresnel(), intersection: Intersection(), vertex_offset: VertexOffset())))])";
    let effect = mote_effect::Effect::from_ron(text).unwrap();
    let (values, _) = values(&effect.emitters[0].look.material, &Blend::Alpha, true).unwrap();
    assert_eq!(KERNEL.pack(&values).faults, []);
    assert_eq!(values.len(), KERNEL.fields().count());
}
