//! An effect or scene with all its files, as one file for a game.
//!
//! A pack is [`MAGIC`], its version, and then a gzip stream, whose checksum finds damage. That holds
//! the length of the [`Index`](index::Index), the index as RON, and the bytes that it points into.
//! Numbers are little-endian. Documents and kernels are stored as text and prepared when loaded, so
//! a pack depends on nothing inside the engine.

mod index;
mod read;
mod rig;
mod write;

use std::sync::Arc;

use crate::resources::Bundle;

const MAGIC: &[u8; 8] = b"MOTEPACK";

/// What `mote pack` wrote: an effect or a scene, with its textures, meshes and kernels. Clones share it.
///
/// ```no_run
/// let pack = mote_runtime::Pack::from_bytes(&std::fs::read("campfire.motepack")?)?;
/// println!("it has {:?}", pack.parameters());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pack(Arc<Bundle>);

/// Why some bytes are not a pack that can be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// They are some other kind of file.
    #[error("this is not a Mote pack")]
    NotAPack,
    /// A later release of Mote wrote it.
    #[error(
        "the pack is version {version}, but this release reads up to version {}",
        Pack::VERSION
    )]
    Newer {
        /// The pack's version.
        version: u32,
    },
    /// It was cut short or changed. The text says how that showed.
    #[error("the pack is damaged: {0}")]
    Damaged(String),
    /// It is whole, but holds something that this release does not know, such as a newer kind of force.
    #[error("the pack needs a newer release of Mote: {0}")]
    Unsupported(String),
    /// Its content is over [`Pack::MAX_BYTES`].
    #[error("the pack's content is over the limit of {} GiB", Pack::MAX_BYTES >> 30)]
    TooLarge,
}

impl Pack {
    /// The latest version that this release reads. A pack gets the earliest version that can hold it.
    pub const VERSION: u32 = 2;
    /// The most that a pack may hold, uncompressed.
    pub const MAX_BYTES: u64 = 4 << 30;

    /// Decodes a pack and checks its kernels. That takes some milliseconds for each, and needs no GPU.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        read::read(bytes).map(Self::from)
    }

    /// The names of its effects' parameters, sorted.
    pub fn parameters(&self) -> Vec<&str> {
        self.names(|effect| effect.parameters.iter().map(|it| it.name.as_str()).collect())
    }

    /// The names of the triggers that its effects answer to, sorted.
    pub fn triggers(&self) -> Vec<&str> {
        self.names(mote_effect::Effect::trigger_names)
    }

    /// The names of its effects' actors, sorted.
    pub fn actors(&self) -> Vec<&str> {
        self.names(|effect| effect.actors.iter().map(|it| it.name.as_str()).collect())
    }

    fn names(&self, of: impl Fn(&mote_effect::Effect) -> Vec<&str>) -> Vec<&str> {
        let mut names: Vec<_> = self.0.effects.values().flat_map(|it| of(&it.effect)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    #[doc(hidden)]
    pub fn bundle(&self) -> &Bundle {
        &self.0
    }

    /// The same bundle always gives the same bytes.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, PackError> {
        write::write(&self.0)
    }
}

#[doc(hidden)]
impl From<Bundle> for Pack {
    fn from(bundle: Bundle) -> Self {
        Self(Arc::new(bundle))
    }
}
