//! Converts between world space and the viewport's screen points.

use egui::{Painter, Pos2, Rect, Stroke};
use glam::{DVec3, Mat4, Quat, Vec2, Vec3};
use mote_runtime::Transform;
use mote_stage::{Camera, Scenery};

#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    pub rect: Rect,
    /// From positions relative to the camera's target. It is made once, for thousands of points.
    to_clip: Mat4,
    /// Turns the camera's directions into the space that points are in.
    to_local: Quat,
}

impl Projection {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        let to_clip = camera.projection(rect.aspect_ratio()) * camera.view_from_target();
        Self { camera, rect, to_clip, to_local: Quat::IDENTITY }
    }

    /// The same view of points in the space of an instance or a node that stands at `transform`.
    pub fn inside(mut self, Transform { translation, rotation, scale }: Transform) -> Self {
        self.to_local = rotation.inverse() * self.to_local;
        self.camera.target = rotation.inverse() * (self.camera.target - translation) / scale;
        self.camera.distance /= scale;
        self.to_clip *=
            Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, Vec3::ZERO);
        self
    }

    fn eye_offset(&self) -> Vec3 {
        self.to_local * self.camera.eye_offset()
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    /// `None` behind the camera, or so near its plane that the place has no meaning.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.to_clip * (point - self.camera.target).extend(1.0);
        let offset = egui::vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0;
        (clip.w > 0.0 && offset.abs().max_elem() < 1e5).then(|| self.rect.center() + offset)
    }

    pub fn ahead(&self) -> Vec3 {
        self.to_local * self.camera.rotation() * Vec3::NEG_Z
    }

    /// The length that one point of the screen covers at `point`.
    pub fn metres_per_point(&self, point: Vec3) -> f32 {
        let depth = self.eye_to(point).dot(self.ahead());
        depth * 2.0 * (Camera::FIELD_OF_VIEW / 2.0).to_radians().tan() / self.rect.height().max(1.0)
    }

    pub fn ray(&self, place: Pos2) -> Vec3 {
        self.to_local
            * self
                .camera
                .ray(Vec2::new(place.x - self.rect.left(), place.y - self.rect.top()), self.size())
    }

    /// The point of a plane that lies under `place`.
    pub fn on_plane(&self, place: Pos2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(place);
        let distance = self.eye_to(origin).dot(normal) / ray.dot(normal);
        let offset = self.eye_offset() + ray * distance;
        (distance.is_finite() && distance > 0.0).then(|| self.camera.target + offset)
    }

    /// The point of the solid scenery under `place`, not counting that of instance `ignored`.
    pub fn on_scenery(
        &self,
        place: Pos2,
        scenery: &Scenery,
        ignored: Option<usize>,
    ) -> Option<DVec3> {
        scenery.raycast(self.eye(), self.ray(place).as_dvec3(), ignored)
    }

    pub fn eye(&self) -> DVec3 {
        self.camera.target.as_dvec3() + self.eye_offset().as_dvec3()
    }

    /// The vector from the eye to `point`, which stays precise far from the origin.
    pub fn eye_to(&self, point: Vec3) -> Vec3 {
        point - self.camera.target - self.eye_offset()
    }

    /// How many times `axis`, from `origin`, comes nearest to lying under `place`.
    pub fn along(&self, place: Pos2, origin: Vec3, axis: Vec3) -> Option<f32> {
        let facing = self.eye_to(origin).reject_from(axis).try_normalize()?;
        Some((self.on_plane(place, origin, facing)? - origin).dot(axis) / axis.length_squared())
    }

    /// The segments of a line through `points` that are in front of the camera.
    pub fn segments(&self, points: &[Vec3]) -> Vec<[Pos2; 2]> {
        points
            .windows(2)
            .filter_map(|pair| Some([self.project(pair[0])?, self.project(pair[1])?]))
            .collect()
    }

    pub fn paint_line(&self, painter: &Painter, points: &[Vec3], stroke: Stroke) {
        let places: Vec<_> = points.iter().map(|point| self.project(*point)).collect();
        for run in places.split(Option::is_none).filter(|run| run.len() > 1) {
            painter.line(run.iter().flatten().copied().collect(), stroke);
        }
    }
}

/// Points on an arc about `center`, from the end of `first` toward that of `second`.
pub fn arc(center: Vec3, first: Vec3, second: Vec3, degrees: f32) -> Vec<Vec3> {
    const STEPS: u16 = 48;
    let angles = (0..=STEPS).map(|step| degrees.to_radians() * f32::from(step) / f32::from(STEPS));
    angles.map(|angle| center + first * angle.cos() + second * angle.sin()).collect()
}

pub fn distance_to_segment(place: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (place - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    place.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
