//! How particles are drawn.

use crate::{
    Blend, Color, Curve, Erosion, Flipbook, Form, Gradient, Light, Material, PointLight, Ranged,
    RotationByAxis, SizeByAxis, TextureFile, Trail, choice, record,
};

/// The forms that give a particle no shape of its own to stretch or turn.
const WITHOUT_AXES: &[&str] = &["Ribbon", "Beam", "Actor", "Hidden"];

record! {
    /// How an emitter's particles are drawn.
    pub struct Look {
        /// What each particle is drawn as.
        form: Form = Form::Billboard,
        /// The width of a particle. A negative one mirrors it left to right.
        size: Ranged = Ranged::exactly(0.1) => unit("m").slider(0.0, 2.0),
        /// The height of a sprite or mesh, as a multiple of what it would be. A negative one mirrors it top to bottom.
        aspect: f64 = 1.0 => slider(0.0, 4.0).unused_by("form", WITHOUT_AXES),
        /// Multiplies the size, from birth at 0 to death at 1.
        size_over_life: Curve = Curve::default(),
        /// Each particle takes a random curve between `size_over_life` and this one.
        other_size_over_life: Option<Curve> = None,
        /// Stretches a sprite, mesh or decal on each axis. Without it, the same on all axes.
        size_by_axis: Option<SizeByAxis> = None => unused_by("form", WITHOUT_AXES),
        /// Anything thinner is drawn this wide and fainter, so that it does not flicker. Meshes and cut-outs stay as they are.
        min_pixels: f64 = 1.0 => unit("px").slider(0.0, 4.0).limits(0.0, 1024.0),
        /// The base colour. Values above 1 glow.
        color: Color = Color::WHITE => section("Color").linked(),
        /// Each particle takes a random colour between `color` and this one.
        other_color: Option<Color> = None,
        /// Multiplies the colour, from birth at 0 to death at 1.
        color_over_life: Gradient = Gradient::default(),
        /// Each particle takes a random gradient between `color_over_life` and this one.
        other_color_over_life: Option<Gradient> = None,
        /// How a particle combines with what is behind it.
        blend: Blend = Blend::Additive => section("Material").linked(),
        /// The texture on each particle. Without it, a soft round dot; a ribbon or beam is a soft line, and a mesh is plain.
        texture: Option<TextureFile> = None => absent_by("form", &[("Ribbon", "a soft line"), ("Beam", "a soft line"), ("Mesh", "plain color"), ("GeneratedMesh", "plain color"), ("Actor", "the actor's own"), ("Hidden", "none")]),
        /// Plays the texture as a sheet of frames.
        flipbook: Option<Flipbook> = None,
        /// Slides the texture right and up, in repeats a second. It wraps around.
        scroll: [f64; 2] = [0.0; 2] => unit("/s").slider(-2.0, 2.0),
        /// Eats a particle away from its thinnest parts.
        erosion: Option<Erosion> = None,
        /// What works out each pixel's colour from the settings above.
        material: Material = Material::Plain,
        /// Shades particles by the sun, the ambient light and point lights. Without it, they show their own colour.
        light: Option<Light> = None,
        /// Makes each particle a light, whatever its form. Without it, they light nothing.
        point_light: Option<PointLight> = None,
        /// Fades a particle within this distance of the level behind it, which hides where they cross.
        soft_edge: f64 = 0.0 => unit("m").non_negative(2.0),
        /// Fades a particle nearer to the camera than this. It is gone at half the distance.
        near_fade: f64 = 0.0 => unit("m").non_negative(5.0),
        /// How far a sprite or mesh is turned at birth, anticlockwise.
        angle: Ranged = Ranged::exactly(0.0) => unit("°").slider(-180.0, 180.0).section("Rotation").unused_by("form", WITHOUT_AXES),
        /// How fast it turns.
        spin: Ranged = Ranged::exactly(0.0) => unit("°/s").slider(-360.0, 360.0).unused_by("form", WITHOUT_AXES),
        /// Multiplies the spin, from birth at 0 to death at 1.
        spin_over_life: Curve = Curve::default() => unused_by("form", WITHOUT_AXES),
        /// Tilts and turns a sprite, mesh or decal on three axes. Without it, no tilt.
        rotation_by_axis: Option<RotationByAxis> = None => unused_by("form", WITHOUT_AXES),
        /// The point that sits on the particle and that it turns about. (0, -0.5) is a sprite's foot.
        pivot: [f64; 2] = [0.0; 2] => slider(-0.5, 0.5).unused_by("form", WITHOUT_AXES),
        /// A strip along each particle's recent path.
        trail: Option<Trail> = None => section("Trail"),
        /// A higher layer is drawn over a lower one, however far away it is.
        layer: i32 = 0 => slider(-5.0, 5.0).limits(-100.0, 100.0).section("Order"),
        /// Which of this emitter's particles cover which.
        order: Order = Order::Depth,
    }
}

choice! {
    /// Which of an emitter's particles cover which.
    pub enum Order {
        /// Nearer ones cover farther ones, whichever emitter made them.
        Depth,
        /// Newer ones cover older ones. Among other emitters, all stand at the emitter's depth.
        NewestInFront,
        /// Older ones cover newer ones. Among other emitters, all stand at the emitter's depth.
        OldestInFront,
    }
}
