//! The triangles that stand on the stage, made again only when what they come from changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use mote_effect::{Collider, Diagnostic};
use mote_runtime::authoring::{Bundle, Model};
use mote_stage::{Assets, level_triangles};

#[derive(Default)]
pub struct Level {
    /// The model that the user has stood on the stage, which is no part of the document.
    backdrop: Option<(PathBuf, Result<Arc<Model>, Diagnostic>)>,
    colliders: Vec<Collider>,
    models: Vec<Arc<Model>>,
    triangles: Arc<Vec<[Vec3; 3]>>,
}

impl Level {
    pub fn follow(
        &mut self,
        bundle: &Bundle,
        backdrop: Option<&Path>,
        changed: &[PathBuf],
    ) -> (Arc<Vec<[Vec3; 3]>>, Option<Diagnostic>) {
        let lone = bundle.lone_effect();
        self.backdrop = backdrop.filter(|_| lone.is_some()).map(|file| {
            let kept =
                self.backdrop.take().filter(|(was, _)| was == file && !changed.contains(was));
            kept.unwrap_or_else(|| {
                (
                    file.to_owned(),
                    Assets::model(Path::new(""), &file.to_string_lossy()).map(Arc::new),
                )
            })
        });
        let backdrop = self.backdrop.as_ref().map(|(_, read)| read.clone()).transpose();
        let level = bundle.level.clone().or(backdrop.clone().ok().flatten());
        let colliders = lone.map_or(&[][..], |it| &it.effect.colliders);
        let models: Vec<_> = lone
            .iter()
            .flat_map(|it| it.resources.models.values())
            .chain(&level)
            .cloned()
            .collect();
        let same_models = models.iter().map(Arc::as_ptr).eq(self.models.iter().map(Arc::as_ptr));
        if !same_models || colliders != self.colliders {
            let mut triangles =
                lone.map(|it| level_triangles(colliders, &it.resources)).unwrap_or_default();
            triangles.extend(level.iter().flat_map(|model| model.triangles()));
            (self.models, self.colliders, self.triangles) =
                (models, colliders.to_vec(), Arc::new(triangles));
        }
        (self.triangles.clone(), backdrop.err())
    }
}
