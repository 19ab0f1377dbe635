//! The conventions in which engines differ for the camera and the depth buffer.

use crate::choice;

choice! {
    /// Which way a full kernel's camera looks.
    pub enum Handedness {
        /// Along its −Z, as in Unity's view matrix.
        Right,
        /// Along its +Z, as in DirectX's samples.
        Left,
    }
}

choice! {
    /// Which way depth runs for a full kernel.
    pub enum DepthConvention {
        /// It is 1 at the near plane and 0 far away.
        Reversed,
        /// It is 0 at the near plane and 1 far away.
        Standard,
    }
}

choice! {
    /// Where the textures of the scene start.
    pub enum FirstRow {
        /// At the top of the view, as in DirectX.
        Top,
        /// At its bottom, as in Unity.
        Bottom,
    }
}

choice! {
    /// How a full kernel expects the scene's normals.
    pub enum NormalEncoding {
        /// From −1 to 1.
        MinusOneToOne,
        /// From 0 to 1, for a kernel that works out `n * 2 - 1`.
        ZeroToOne,
    }
}
