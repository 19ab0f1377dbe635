//! Where particles are born.

use crate::{ModelFile, SkinMask, Widget, choice};

choice! {
    /// Where particles are born, and which way they head.
    pub enum Shape {
        /// At the centre, heading every way alike.
        Point,
        /// In a ball, heading outward.
        Sphere {
            /// The ball's radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// Only on the surface.
            surface: bool = false,
        },
        /// In the upper half of a ball, heading outward.
        Hemisphere {
            /// The ball's radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// Only on the dome.
            surface: bool = false,
        },
        /// On a flat disc, heading up.
        Disc {
            /// The disc's radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
        },
        /// On a flat disc, heading within an angle of up.
        Cone {
            /// The widest angle between a heading and up.
            angle: f64 = 25.0 => unit("°").between(0.0, 180.0),
            /// The disc's radius.
            radius: f64 = 0.0 => unit("m").non_negative(10.0),
        },
        /// In a box, heading up.
        Box {
            /// The box's full width, height and depth.
            size: [f64; 3] = [1.0; 3] => unit("m").non_negative(20.0),
            /// Only on the faces.
            surface: bool = false,
        },
        /// On a flat ring or arc, heading outward.
        Ring {
            /// The radius at the middle of the band.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// The band's width.
            width: f64 = 0.0 => unit("m").non_negative(5.0),
            /// How much of the circle is used, turning about +Y from +X.
            arc: f64 = 360.0 => unit("°").between(0.0, 360.0),
        },
        /// On a line along X, heading up.
        Line {
            /// The line's full length.
            length: f64 = 1.0 => unit("m").non_negative(20.0),
        },
        /// Between two points, heading from the first to the second.
        Segment {
            /// One end.
            from: [f64; 3] = [-1.0, 0.0, 0.0] => unit("m").slider(-10.0, 10.0),
            /// The other end.
            to: [f64; 3] = [1.0, 0.0, 0.0] => unit("m").slider(-10.0, 10.0),
            /// How far from the line a birth may be.
            radius: f64 = 0.0 => unit("m").non_negative(2.0),
            /// Births take this many evenly spaced places in turn. Without it, random places.
            places: Option<u32> = None => slider(1.0, 200.0).limits(1.0, 1e6).starts_at(32.0),
            /// Heads away from the line instead.
            outward: bool = false,
        },
        /// Evenly by length on the emitter's `path`, heading along it.
        Path {
            /// How far from the path a birth may be.
            radius: f64 = 0.0 => unit("m").non_negative(2.0),
            /// Births take this many evenly spaced places in turn. Without it, random places.
            places: Option<u32> = None => slider(1.0, 200.0).limits(1.0, 1e6).starts_at(32.0),
            /// Heads away from the path instead.
            outward: bool = false,
        },
        /// In a flat-lying torus, heading out of its tube.
        Torus {
            /// From the centre to the middle of the tube.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// The tube's radius.
            tube_radius: f64 = 0.25 => unit("m").non_negative(2.0),
            /// Only on the surface.
            surface: bool = false,
        },
        /// Evenly by area on a model's surface, heading along the normal.
        Mesh {
            /// A glTF, FBX or OBJ model.
            file: ModelFile = ModelFile::default(),
        },
        /// Evenly by area on an actor's posed surface, heading along the normal. `inherit_velocity` adds the skin's own.
        Skin {
            /// The actor's name. The emitter's own position, rotation and scale do not move these births.
            actor: String = String::new() => widget(Widget::ActorName).no_reset(),
            /// Which parts give births. Several multiply.
            masks: Vec<SkinMask> = Vec::new() => max_length(8),
            /// Multiplies each particle's colour by the skin's: its material, texture and vertex colour.
            take_color: bool = false,
            /// The share of its life for which a particle rides on its spot. It then leaves as if it had just been born there.
            stick: f64 = 0.0 => between(0.0, 1.0),
            /// How far above the surface particles are born and ride.
            offset: f64 = 0.0 => unit("m").slider(-0.1, 0.1),
        },
    }
}
