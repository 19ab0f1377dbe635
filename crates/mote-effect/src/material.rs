//! A look's material: a kernel of the artist's own, or the standard one that needs no code.

use std::collections::BTreeMap;

use crate::{Color, Curve, Gradient, KernelFile, KernelValue, Key, TextureFile, choice, record};

choice! {
    /// What works out the colour of each pixel. The look's light, fades and blend then apply.
    pub enum Material {
        /// The look's colour and texture, as they are.
        Plain,
        /// Layers of texture, noise, dissolve and glow, with no code. Each part is off until it is set.
        Standard {
            /// Tiles and slides the look's texture. Without it, the texture lies as it is.
            mapping: Option<Mapping> = None,
            /// A second texture, combined with the look's.
            second_texture: Option<SecondTexture> = None,
            /// A texture that stays in place, and hides all else where it is dark or clear.
            mask: Option<Mask> = None,
            /// A panning noise, which can fade, distort, dissolve and offset the surface.
            noise: Option<Noise> = None,
            /// Another panning noise. The mean of the two is used, which hides their repeats.
            second_noise: Option<Noise> = None,
            /// Fades the surface where the noise is dark.
            noise_fade: Option<NoiseFade> = None,
            /// Pushes the textures about by the noises.
            uv_distortion: Option<UvDistortion> = None,
            /// Colours the surface by its brightness, from clear or black at 0 to solid white at 1.
            gradient_map: Option<Gradient> = None,
            /// Burns the surface away over life, with a hot edge.
            dissolve: Option<Dissolve> = None,
            /// Changes the surface toward its outline.
            fresnel: Option<Fresnel> = None,
            /// A glow where the surface meets the level.
            intersection: Option<Intersection> = None,
            /// Moves the vertices of a mesh or strip along their normals.
            vertex_offset: Option<VertexOffset> = None,
            /// What a mesh's vertex colours do.
            vertex_color: VertexColor = VertexColor::Multiply,
        },
        /// A pixel shader of your own, in WGSL or HLSL.
        Kernel {
            /// Looked up beside the effect, then in the kernel folder, then among the built-in kernels.
            file: KernelFile = KernelFile::default(),
            /// The kernel's uniforms, by name. Those left out keep the kernel's defaults.
            values: BTreeMap<String, KernelValue> = BTreeMap::new(),
        },
    }
}

fn rising() -> Curve {
    Curve { keys: vec![Key::new(0.0, 0.0), Key::new(1.0, 1.0)], ..Curve::default() }
}

fn built_in_noise() -> TextureFile {
    TextureFile("builtin:textures/noise.png".to_owned())
}

record! {
    /// How a look's texture lies on its surface.
    pub struct Mapping {
        /// Wraps the textures and noises around the middle: their left to right runs clockwise from the top, and their top to bottom runs outward.
        polar: bool = false,
        /// Repeats across the surface, and down it.
        tiling: [f64; 2] = [1.0; 2] => slider(0.0, 8.0),
        /// Moves the texture right and up, in repeats.
        offset: [f64; 2] = [0.0; 2] => slider(-1.0, 1.0),
        /// Moves it further right and up, by this times `slide_over_life`.
        slide: [f64; 2] = [0.0; 2] => slider(-2.0, 2.0),
        /// How much of the slide is done, from birth at 0 to death at 1.
        slide_over_life: Curve = rising(),
        /// What lies beyond the texture's edges.
        wrap: Wrap = Wrap::Repeat,
    }
}

choice! {
    /// What lies beyond a texture's edges.
    pub enum Wrap {
        /// More copies of it.
        Repeat,
        /// Its outermost texels, drawn out.
        Clamp,
        /// Nothing, so a texture that slides passes just once.
        Once,
    }
}

record! {
    /// A texture that is combined with the look's.
    pub struct SecondTexture {
        /// A tiling image.
        texture: TextureFile = built_in_noise(),
        /// How it joins the look's texture.
        combine: Combine = Combine::Multiply,
        /// How strongly it counts.
        amount: f64 = 1.0 => non_negative(2.0),
        /// Repeats across the surface, and down it.
        tiling: [f64; 2] = [1.0; 2] => slider(0.0, 8.0),
        /// Slides it right and up, in repeats a second.
        scroll: [f64; 2] = [0.0; 2] => unit("/s").slider(-2.0, 2.0),
    }
}

choice! {
    /// How a second texture joins the first.
    pub enum Combine {
        /// Multiplies its colour and its alpha.
        Multiply,
        /// Adds light within its shape.
        Add,
    }
}

record! {
    /// A texture that limits where a surface shows.
    pub struct Mask {
        /// Its red times its alpha multiplies the surface's alpha.
        texture: TextureFile = TextureFile("builtin:textures/glow.png".to_owned()),
        /// Hides the surface where the mask is bright instead.
        invert: bool = false,
    }
}

record! {
    /// A tiling noise that pans over a surface.
    pub struct Noise {
        /// Its red is read as a number from 0 to 1.
        texture: TextureFile = built_in_noise(),
        /// Repeats across the surface, and down it.
        tiling: [f64; 2] = [1.0; 2] => slider(0.0, 8.0),
        /// Slides it right and up, in repeats a second.
        scroll: [f64; 2] = [0.0; 2] => unit("/s").slider(-2.0, 2.0),
        /// Starts each particle at a random place in it.
        random_start: bool = true,
    }
}

record! {
    /// Fades a surface by its noise.
    pub struct NoiseFade {
        /// Where the noise is below this, nothing shows.
        low: f64 = 0.2 => slider(0.0, 1.0),
        /// Where the noise is above this, all shows.
        high: f64 = 0.8 => slider(0.0, 1.0),
    }
}

record! {
    /// Pushes a surface's textures about by its noises.
    pub struct UvDistortion {
        /// The farthest push across the surface, by the first noise, and down it, by the second.
        strength: [f64; 2] = [0.1; 2] => slider(-0.5, 0.5),
        /// Multiplies the strength, from birth at 0 to death at 1.
        over_life: Curve = Curve::default(),
    }
}

record! {
    /// Burns a surface away. The darkest parts of the noise go first, or with no noise the faintest parts of the texture.
    pub struct Dissolve {
        /// How much is gone, from birth at 0 to death at 1. At 1 nothing is left.
        over_life: Curve = rising(),
        /// The way that the edge travels over the surface, right and up. At (0, 0) only the noise decides.
        direction: [f64; 2] = [0.0; 2] => slider(-1.0, 1.0),
        /// How much the noise tears an edge that has a direction.
        roughness: f64 = 0.3 => between(0.0, 1.0),
        /// How gradual the cut is.
        softness: f64 = 0.02 => between(0.0, 1.0),
        /// How far the hot edge reaches from the cut, as a share of the whole dissolve.
        edge_width: f64 = 0.1 => between(0.0, 1.0),
        /// The colour at the cut. Values above 1 glow, and alpha is its strength.
        edge_color: Color = Color([8.0, 2.4, 0.4, 1.0]),
    }
}

record! {
    /// Changes a surface toward its outline. A sprite counts as a ball, and a strip as a tube.
    pub struct Fresnel {
        /// A higher power makes the rim thinner.
        power: f64 = 3.0 => slider(0.5, 8.0).limits(0.01, 100.0),
        /// The rim's colour. Without it, the surface's own.
        color: Option<Color> = None,
        /// Multiplies the alpha where the surface faces the camera.
        center_alpha: f64 = 0.05 => between(0.0, 1.0),
        /// Multiplies the alpha at the outline. At 0, a beam or a shell has no hard edge.
        rim_alpha: f64 = 1.0 => between(0.0, 1.0),
    }
}

record! {
    /// A glow where a surface meets the level or a cut-out.
    pub struct Intersection {
        /// How far from the level the glow reaches.
        width: f64 = 0.25 => unit("m").non_negative(2.0),
        /// The colour where they meet. Values above 1 glow, and alpha is its strength.
        color: Color = Color([2.0, 2.0, 2.0, 1.0]),
    }
}

record! {
    /// Moves vertices along their normals: out where the noise is bright, and in where it is dark. With no noise, all move out.
    pub struct VertexOffset {
        /// The farthest that a vertex moves.
        distance: f64 = 0.1 => unit("m").slider(-1.0, 1.0),
        /// Multiplies the distance, from birth at 0 to death at 1.
        over_life: Curve = Curve::default(),
    }
}

choice! {
    /// What a mesh's vertex colours do in the standard material.
    pub enum VertexColor {
        /// They multiply the colour and the alpha.
        Multiply,
        /// They multiply the colour, and parts with less alpha dissolve sooner.
        Dissolve,
        /// Nothing.
        Ignore,
    }
}
