//! What Mote can put in a full kernel's uniforms.

use crate::choice;

choice! {
    /// What Mote puts in a full kernel's uniform.
    pub enum Input {
        /// Nothing: it keeps the value that the effect gives it.
        Value,
        /// The length of a step or substep, in seconds.
        Step,
        /// 1 divided by that.
        InverseStep,
        /// The square of that length.
        StepSquared,
        /// The effect's clock, in seconds.
        Time,
        /// The number of the step, from 0.
        StepNumber,
        /// 1 the first time that a step's passes run, and then 0.
        FirstStep,
        /// 0 the first time that a step's passes run, and then 1.
        LaterStep,
        /// The capacity.
        Capacity,
        /// The particles to make in this step. It never exceeds what the dead list holds.
        SpawnCount,
        /// The sum of the spawn counts before this step.
        Spawned,
        /// The entries in a list when the pass starts.
        Counter {
            /// The list.
            of: String = String::new(),
        } as tuple,
        /// The elements in a buffer.
        ElementCount {
            /// The buffer.
            of: String = String::new(),
        } as tuple,
        /// New in each step: a float from 0 up to 1, or an integer of random bits.
        Random,
        /// Where the emitter is.
        EmitterPosition,
        /// From the emitter's space to simulation space, for `mul(matrix, point)`.
        Transform,
        /// The same, for `mul(point, matrix)`.
        TransposedTransform,
        /// From simulation space to the emitter's, for `mul(matrix, point)`.
        InverseTransform,
        /// The width of a writable texture or of a pass's grid. A vector gets the height and depth too.
        Width {
            /// The texture, or the pass's entry point.
            of: String = String::new(),
        } as tuple,
        /// The height of a writable texture or of a pass's grid.
        Height {
            /// The texture, or the pass's entry point.
            of: String = String::new(),
        } as tuple,
        /// The reciprocals of such a texture's width and height, and then those two, as in Unity's `_TexelSize`.
        TexelSize {
            /// The texture, or the pass's entry point.
            of: String = String::new(),
        } as tuple,
        /// Unity's `_ScreenParams` for the scene's depth: its width and height, and 1 plus the reciprocal of each.
        ScreenParams,
        /// The groups along X in a pass's grid. A vector gets those along Y and Z too.
        GroupCount {
            /// The pass's entry point.
            of: String = String::new(),
        } as tuple,
        /// How far apart the two elements are that a bitonic sort compares. A pass that reads it runs once for each stage of the sort.
        SortStride,
        /// The length of the runs that a bitonic sort is merging into.
        SortSize,
        /// Where the camera is.
        CameraPosition,
        /// From simulation space to the camera's.
        View,
        /// From the camera's space to clip space.
        Projection,
        /// From simulation space to clip space.
        ViewProjection,
        /// From the camera's space to simulation space.
        InverseView,
        /// From clip space to the camera's.
        InverseProjection,
        /// From clip space to simulation space.
        InverseViewProjection,
        /// The distance to the camera's near plane.
        NearPlane,
        /// The distance to its far plane, or 100 km if it has none.
        FarPlane,
        /// Unity's `_ProjectionParams`: 1, the near plane, the far plane and its reciprocal.
        ProjectionParams,
        /// Unity's `_ZBufferParams`, which turn a depth into a distance.
        ZBufferParams,
    }
}
