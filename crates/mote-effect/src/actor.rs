//! Animated models, and the ways in which emitters use them.

use crate::{ModelFile, TextureFile, Widget, choice, record};

record! {
    /// An animated glTF model. Emitters are born on it, attach to it, collide with it and draw it.
    pub struct Actor {
        /// Unique in the effect. A game poses the actor by this name.
        name: String = "actor".to_owned() => no_reset(),
        /// A glTF model, with any skins, morph targets and clips.
        file: ModelFile = ModelFile::default(),
        /// The animation that it plays until a game poses it. Without it, the rest pose.
        clip: Option<String> = None => widget(Widget::Clip),
        /// How fast the clip plays. A negative one plays it backwards.
        speed: f64 = 1.0 => unit("×").slider(0.0, 3.0).limits(-1000.0, 1000.0),
        /// How far into the clip it is at the effect's time 0.
        clip_start: f64 = 0.0 => unit("s").non_negative(5.0),
        /// When off, the clip plays once and holds its last pose.
        repeat: bool = true,
        /// Where the model's origin stands.
        position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
        /// Turns it about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
        /// Multiplies its size. A model in centimetres needs 0.01.
        scale: f64 = 1.0 => slider(0.01, 10.0).limits(1e-6, 1e6),
        /// Whether the stage shows it, with its own materials. Turn it off where an emitter of the `Actor` form takes its place.
        visible: bool = true,
    }
}

record! {
    /// Makes a node of an actor the emitter's parent.
    pub struct Attach {
        /// The actor's name.
        actor: String = String::new() => widget(Widget::ActorName).no_reset(),
        /// The node that carries the emitter's position and rotation. Sizes and speeds keep the instance's scale.
        node: String = String::new() => widget(Widget::Node).no_reset(),
        /// Births spread along the line to this node, and a ribbon spans it, as a blade's trail does. Without it, one node.
        to_node: Option<String> = None => widget(Widget::Node),
    }
}

choice! {
    /// Makes births on some parts of a skin rarer. Where it is 0 there are none.
    pub enum SkinMask {
        /// The parts that some bones move, by their skinning weights.
        Bones {
            /// The bones' nodes.
            nodes: Vec<String> = Vec::new() => widget(Widget::Node),
            /// The bones below them count too, as a hand's fingers.
            children: bool = true,
            /// Keeps the rest of the skin instead.
            invert: bool = false,
        },
        /// A texture in the model's own UVs.
        Texture {
            /// The image, whose values are used as they are stored.
            file: TextureFile = TextureFile::default(),
            /// What is read of each texel.
            channel: MaskChannel = MaskChannel::Brightness,
            /// Keeps the dark parts instead.
            invert: bool = false,
        },
        /// The model's vertex colours.
        VertexColor {
            /// What is read of each colour.
            channel: MaskChannel = MaskChannel::Brightness,
            /// Keeps the dark parts instead.
            invert: bool = false,
        },
    }
}

choice! {
    /// What a mask reads of a colour.
    pub enum MaskChannel {
        /// The greatest of red, green and blue, times alpha.
        Brightness,
        /// Red.
        Red,
        /// Green.
        Green,
        /// Blue.
        Blue,
        /// Alpha.
        Alpha,
    }
}
