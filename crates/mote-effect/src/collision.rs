//! What particles meet, and what happens then.

use crate::{ModelFile, Space, Widget, choice, limits, record};

choice! {
    /// A surface that colliding particles cannot cross, from either side.
    pub enum Collider {
        /// An endless plane.
        Plane {
            /// How far it lies from the origin, along its normal.
            height: f64 = 0.0 => unit("m").slider(-10.0, 10.0),
            /// The way that it faces.
            normal: [f64; 3] = [0.0, 1.0, 0.0] => slider(-1.0, 1.0),
            /// `Local` moves, turns and scales with its instance. `World` stays where it is.
            space: Space = Space::Local,
            /// It stands in for a level: it is drawn solid, and left out wherever a scene or a game gives one.
            stand_in: bool = true,
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
        /// A sphere.
        Sphere {
            /// Its centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Its radius.
            radius: f64 = 1.0 => unit("m").non_negative(10.0),
            /// `Local` moves, turns and scales with its instance. `World` stays where it is.
            space: Space = Space::Local,
            /// It stands in for a level: it is drawn solid, and left out wherever a scene or a game gives one.
            stand_in: bool = false,
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
        /// A box.
        Box {
            /// Its centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Turns it about X, then Y, then Z.
            rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
            /// Its full width, height and depth.
            size: [f64; 3] = [1.0; 3] => unit("m").non_negative(20.0),
            /// `Local` moves, turns and scales with its instance. `World` stays where it is.
            space: Space = Space::Local,
            /// It stands in for a level: it is drawn solid, and left out wherever a scene or a game gives one.
            stand_in: bool = false,
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
        /// An upright cylinder with round ends.
        Capsule {
            /// Its centre.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Turns it about X, then Y, then Z.
            rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
            /// Its radius.
            radius: f64 = 0.5 => unit("m").non_negative(5.0),
            /// The length of the cylinder, without the ends.
            length: f64 = 1.0 => unit("m").non_negative(10.0),
            /// `Local` moves, turns and scales with its instance. `World` stays where it is.
            space: Space = Space::Local,
            /// It stands in for a level: it is drawn solid, and left out wherever a scene or a game gives one.
            stand_in: bool = false,
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
        /// The triangles of a model, such as a level.
        Mesh {
            /// A glTF, FBX or OBJ model.
            file: ModelFile = ModelFile::default(),
            /// Where the model's origin stands.
            position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
            /// Turns it about X, then Y, then Z.
            rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
            /// Multiplies its size.
            scale: f64 = 1.0 => slider(0.1, 10.0).limits(1e-6, 1e6),
            /// `Local` moves, turns and scales with its instance. `World` stays where it is.
            space: Space = Space::Local,
            /// It stands in for a level: it is drawn solid, and left out wherever a scene or a game gives one.
            stand_in: bool = false,
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
        /// The posed triangles of an actor.
        Actor {
            /// The actor's name.
            name: String = String::new() => widget(Widget::ActorName).no_reset(),
            /// It also stops and pushes the colliding particles of every other instance.
            shared: bool = false,
        },
    }
}

impl Collider {
    /// The stand-in floor at the effect's origin, which `Plane()` is in a file.
    pub const GROUND: Self = Self::Plane {
        height: 0.0,
        normal: [0.0, 1.0, 0.0],
        space: Space::Local,
        stand_in: true,
        shared: false,
    };

    /// Whether it follows its instance or stays in the world.
    pub fn space(&self) -> &Space {
        match self {
            Self::Plane { space, .. }
            | Self::Sphere { space, .. }
            | Self::Box { space, .. }
            | Self::Capsule { space, .. }
            | Self::Mesh { space, .. } => space,
            Self::Actor { .. } => &Space::Local,
        }
    }

    /// Whether it is left out where there is a level.
    pub fn is_stand_in(&self) -> bool {
        match self {
            Self::Plane { stand_in, .. }
            | Self::Sphere { stand_in, .. }
            | Self::Box { stand_in, .. }
            | Self::Capsule { stand_in, .. }
            | Self::Mesh { stand_in, .. } => *stand_in,
            Self::Actor { .. } => false,
        }
    }

    /// Whether the particles of other instances meet it.
    pub fn is_shared(&self) -> bool {
        match self {
            Self::Plane { shared, .. }
            | Self::Sphere { shared, .. }
            | Self::Box { shared, .. }
            | Self::Capsule { shared, .. }
            | Self::Mesh { shared, .. }
            | Self::Actor { shared, .. } => *shared,
        }
    }
}

record! {
    /// How an emitter's particles meet the effect's colliders.
    pub struct Collision {
        /// The share of the speed into a surface that a hit gives back.
        bounce: f64 = 0.0 => slider(0.0, 1.0).limits(0.0, 10.0),
        /// The share of the speed along a surface that a hit takes away. It also brakes a slide.
        friction: f64 = 0.0 => between(0.0, 1.0),
        /// How far a particle's centre keeps from a surface.
        radius: f64 = 0.0 => unit("m").non_negative(1.0),
        /// A particle dies at its first hit.
        kill: bool = false,
    }
}

record! {
    /// How an emitter's particles meet each other.
    pub struct Neighbors {
        /// How far a particle sees, for flocking and in kernels.
        radius: f64 = 0.5 => unit("m").slider(0.01, 5.0).limits(1e-4, limits::MAGNITUDE),
        /// How hard each close neighbour pushes it away.
        separation: f64 = 0.0 => unit("m/s²").slider(0.0, 20.0),
        /// How fast it takes up its neighbours' mean velocity.
        alignment: f64 = 0.0 => unit("/s").non_negative(10.0),
        /// How hard it is drawn to the middle of its neighbours.
        cohesion: f64 = 0.0 => unit("m/s²").slider(0.0, 20.0),
        /// Particles collide with each other as balls of this radius. They see at least twice as far.
        collision_radius: f64 = 0.0 => unit("m").non_negative(1.0),
        /// The share of the closing speed that a collision between particles gives back.
        bounce: f64 = 0.0 => between(0.0, 1.0),
    }
}
