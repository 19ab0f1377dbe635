//! What the library panel lists for a folder, a search and a kind.

use std::path::Path;
use std::sync::Arc;

use mote_effect::FileKind;

use super::AssetSource;
use super::index::{Asset, Index, searchable};

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// As [`Asset::folder`] spells it.
    pub folder: String,
    /// A search covers the whole project.
    pub query: String,
    /// With a kind, the folders inside are listed through.
    pub kind: Option<FileKind>,
}

pub struct Section {
    pub title: String,
    pub assets: Vec<Arc<Asset>>,
}

impl Filter {
    /// Whether files of several folders are listed together.
    pub fn is_flat(&self) -> bool {
        self.kind.is_some() || !self.query.trim().is_empty()
    }

    /// `placed` is the effects of the front scene. No section is empty.
    pub(super) fn sections(
        &self,
        index: &Index,
        placed: &[AssetSource],
        root: &Path,
    ) -> Vec<Section> {
        let query = searchable(&self.query);
        let words: Vec<_> = query.split_whitespace().collect();
        let in_name = |asset: &Asset| words.iter().all(|word| asset.keys[1].contains(word));
        let matches = |asset: &&Arc<Asset>| {
            (self.kind.is_none() || asset.kind == self.kind) && asset.matches(words.iter().copied())
        };
        let is_here = |asset: &&Arc<Asset>| match asset.folder.strip_prefix(&self.folder) {
            _ if !words.is_empty() => true,
            Some(rest) if self.kind.is_some() => {
                self.folder.is_empty() || rest.is_empty() || rest.starts_with('/')
            }
            rest => rest == Some(""),
        };
        let own = index.assets.iter().filter(is_here).filter(matches).cloned();
        let (mut folders, files): (Vec<_>, Vec<_>) = own.partition(|asset| asset.kind.is_none());
        folders.retain(|asset| in_name(asset));
        // Those that match only by their folder come last.
        let (mut files, by_folder): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|it| in_name(it));
        files.extend(by_folder);

        let is_top = self.folder.is_empty() || !words.is_empty();
        let placed = placed.iter().map(|it| Asset::new(it.clone(), Some(FileKind::Effect), root));
        let is_elsewhere = |asset: &Asset| asset.path().is_some_and(|it| !it.starts_with(root));
        let is_unlisted =
            |asset: &Asset| is_elsewhere(asset) || (!self.is_flat() && !asset.folder.is_empty());
        let placed = placed.filter(|it| is_top && matches(&it) && is_unlisted(it)).collect();
        let built_in = Asset::built_in().iter().filter(|it| {
            is_top && matches(it) && (self.is_flat() || it.kind == Some(FileKind::Effect))
        });
        let count = crate::widgets::counted(files.len() as u64, "file");
        let sections = [
            (String::new(), folders),
            (
                if index.is_cut_short {
                    format!("{count}, of a project too large to list")
                } else {
                    count
                },
                files,
            ),
            ("Placed from other folders".to_owned(), placed),
            ("Built in".to_owned(), built_in.cloned().collect()),
        ];
        let sections = sections.into_iter().filter(|(_, assets)| !assets.is_empty());
        sections.map(|(title, assets)| Section { title, assets }).collect()
    }
}
