//! The limits that a draw can run into.

/// Why a view was not drawn exactly as its effects ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawShortage {
    /// The texture atlas is full.
    #[error(
        "the textures do not fit in the atlas, so the largest are drawn at a lower resolution; use fewer or smaller textures"
    )]
    Atlas,
    /// The store of mesh particles' vertices is full.
    #[error(
        "the mesh particles' models do not fit on this GPU, so the largest are not drawn; use fewer triangles"
    )]
    Meshes,
    /// There is no room for another look or curve.
    #[error(
        "there are more distinct looks or curves than this GPU holds, so some emitters are not drawn"
    )]
    Looks,
    /// Everything is drawn, but it took more than one sort.
    #[error(
        "the view has more blended sprites, segments and triangles than this GPU sorts at once, so some are drawn out of depth order"
    )]
    DepthOrder,
    /// A view or a ribbon is past the most that is drawn at all.
    #[error(
        "the view has more sprites, segments and triangles than can be drawn, or a ribbon has too many particles, so some are left out"
    )]
    Geometry,
    /// The colour target cannot be read.
    #[error(
        "distortion is not drawn, because the colour target allows neither COPY_SRC nor TEXTURE_BINDING, or is multisampled and its depth buffer lacks TEXTURE_BINDING"
    )]
    ColorUsage,
    /// The depth buffer cannot be read.
    #[error(
        "soft edges and decals are off and nothing hides fluids, because the depth buffer allows neither TEXTURE_BINDING nor, with one sample, COPY_SRC"
    )]
    DepthUsage,
}
