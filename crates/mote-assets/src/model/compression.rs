//! Opens a glTF file with its geometry decompressed, so that no reader has to know of compression.

use std::path::PathBuf;

use super::{ModelFault, draco, file::File, meshopt};
use crate::location::Location;

impl File {
    /// The files that the model names are added to `watched`, whether or not they come to be read.
    pub fn open(location: &Location, watched: &mut Vec<PathBuf>) -> Result<Self, ModelFault> {
        let mut file = Self::open_as_stored(location, watched)?;
        meshopt::decompress(&mut file)?;
        draco::decompress(&mut file)?;
        Ok(file)
    }
}
