//! The orbiting perspective camera of the editor and the commands.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, camera::rh::proj::directx};

const MIN_DISTANCE: f32 = 1e-3;
const MAX_DISTANCE: f32 = 1e6;

/// A camera that looks at `target` from `distance` metres away.
///
/// It is held as angles, not as an up vector, so looking straight up or down is nothing special.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    /// What rounding has taken from `target`. 100 km out, an `f32` moves in steps of 8 mm, and a slow pan would stutter.
    pub target_remainder: Vec3,
    pub distance: f32,
    /// Degrees about +Y. At 0 the camera stands on the target's +Z side, at 90 on its +X side.
    pub yaw: f32,
    /// Degrees above the target's horizon, from -90 to 90.
    pub pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: Vec3::Y,
            target_remainder: Vec3::ZERO,
            distance: 7.0,
            yaw: 30.0,
            pitch: 15.0,
        }
    }
}

impl Camera {
    /// The vertical field of view, in degrees.
    pub const FIELD_OF_VIEW: f32 = 45.0;

    /// A camera at `eye` that looks at `target`, or along -Z if the two are one point.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let back = eye - target;
        if back.length() < MIN_DISTANCE {
            return Self {
                target: eye - Vec3::Z,
                distance: 1.0,
                yaw: 0.0,
                pitch: 0.0,
                ..Self::default()
            };
        }
        let level = back.x.hypot(back.z);
        let yaw = if level > 0.0 { back.x.atan2(back.z).to_degrees() } else { 0.0 };
        Self {
            target,
            distance: back.length(),
            yaw,
            pitch: back.y.atan2(level).to_degrees(),
            ..Self::default()
        }
    }

    /// The view that a document has saved, if it has one.
    pub fn saved_in(stage: &mote_effect::Stage) -> Option<Self> {
        let saved = stage.camera.as_ref()?;
        let [eye, target] =
            [saved.position, saved.target].map(|it| glam::DVec3::from(it).as_vec3());
        Some(Self::looking_at(eye, target)).filter(|it| it.distance <= MAX_DISTANCE)
    }

    /// This view as a document saves it, to a thousandth of its distance.
    pub fn to_saved(&self) -> mote_effect::StageCamera {
        let scale = 10f64.powi(3 - self.distance.log10().floor().min(3.0) as i32);
        let rounded = |point: Vec3| ((point.as_dvec3() * scale).round() / scale).to_array();
        mote_effect::StageCamera { position: rounded(self.eye()), target: rounded(self.target) }
    }

    /// Turns the camera's own axes (+X right, +Y up, -Z ahead) into the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), -self.pitch.to_radians(), 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.eye_offset()
    }

    /// From `target` to the eye. Unlike [`Camera::eye`], it stays precise far from the origin.
    pub fn eye_offset(&self) -> Vec3 {
        self.target_remainder + self.rotation() * Vec3::Z * self.distance
    }

    /// From positions relative to the target to the camera's own space.
    pub fn view_from_target(&self) -> Mat4 {
        Mat4::from_quat(self.rotation().inverse()) * Mat4::from_translation(-self.eye_offset())
    }

    /// From the world to the camera's own space.
    pub fn view(&self) -> Mat4 {
        Mat4::from_quat(self.rotation().inverse()) * Mat4::from_translation(-self.eye())
    }

    /// From the camera's space to clip space, with depth 1 at the near plane and 0 at infinity.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let near = (self.distance * 0.01).min(0.02);
        directx::perspective_infinite_reverse(Self::FIELD_OF_VIEW.to_radians(), aspect, near)
    }

    /// The metres that the view's height covers at the target.
    pub fn height_at_target(&self) -> f32 {
        2.0 * self.distance * half_height()
    }

    /// Circles the target. Positive angles move the eye to its right and up.
    pub fn orbit(&mut self, yaw_degrees: f32, pitch_degrees: f32) {
        self.yaw = (self.yaw + yaw_degrees).rem_euclid(360.0);
        self.pitch = (self.pitch + pitch_degrees).clamp(-90.0, 90.0);
    }

    /// Like [`Camera::orbit`], but the eye stays and the target moves.
    pub fn look_around(&mut self, yaw_degrees: f32, pitch_degrees: f32) {
        let before = self.eye_offset();
        self.orbit(yaw_degrees, pitch_degrees);
        self.translate(before - self.eye_offset());
    }

    /// Slides so that the target follows a pointer dragged by `drag` (+Y down) in a view `height` high.
    pub fn pan(&mut self, drag: Vec2, height: f32) {
        let metres = drag / height.max(1.0) * self.height_at_target();
        self.fly(Vec3::new(-metres.x, metres.y, 0.0));
    }

    /// Multiplies the distance to the target.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
    }

    /// Moves eye and target by `metres` along the camera's own axes (+X right, +Y up, -Z ahead).
    pub fn fly(&mut self, metres: Vec3) {
        self.translate(self.rotation() * metres);
    }

    fn translate(&mut self, offset: Vec3) {
        let exact = self.target.as_dvec3() + (self.target_remainder + offset).as_dvec3();
        self.target = exact.as_vec3();
        self.target_remainder = (exact - self.target.as_dvec3()).as_vec3();
    }

    /// Fits a box in the view, keeping the direction. An empty or endless box changes nothing.
    pub fn frame(&mut self, min: Vec3, max: Vec3, aspect: f32) {
        const MARGIN: f32 = 1.08;
        const LEAST_HALF_SIZE: f32 = 0.05;
        if !(min.is_finite() && max.is_finite() && min.cmple(max).all()) {
            return;
        }
        let half = (max * 0.5 - min * 0.5).max(Vec3::splat(LEAST_HALF_SIZE));
        let slope = Vec2::new(aspect, 1.0) * half_height() / MARGIN;
        let to_camera = self.rotation().inverse();
        let needed = (0..8).map(|corner| {
            let sign =
                Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            let corner = to_camera * (half * sign);
            corner.z + (corner.truncate().abs() / slope).max_element()
        });
        (self.target, self.target_remainder) = (min * 0.5 + max * 0.5, Vec3::ZERO);
        self.distance = needed.fold(MIN_DISTANCE, f32::max).min(MAX_DISTANCE);
    }

    /// Where a point shows in a view of `size`, from its top left. `None` behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let seen = self.view_from_target().transform_point3(point - self.target);
        let scale = size.y / (2.0 * half_height() * -seen.z);
        (seen.z < 0.0).then(|| size / 2.0 + Vec2::new(seen.x, -seen.y) * scale)
    }

    /// The unit direction from the eye through a place in a view of `size`.
    pub fn ray(&self, place: Vec2, size: Vec2) -> Vec3 {
        let across = (place - size / 2.0) / size.y.max(1.0) * 2.0 * half_height();
        self.rotation() * Vec3::new(across.x, -across.y, -1.0).normalize()
    }
}

/// Half the view's height, one metre from the eye.
fn half_height() -> f32 {
    (Camera::FIELD_OF_VIEW / 2.0).to_radians().tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(400.0, 200.0);

    #[test]
    fn looks_at_its_target_from_anywhere() {
        for eye in [Vec3::Y * 5.0, Vec3::NEG_Y * 5.0, Vec3::NEG_Z, Vec3::new(3.0, -2.0, 1.0)] {
            let camera = Camera::looking_at(eye, Vec3::ZERO);
            assert!(camera.eye().abs_diff_eq(eye, 1e-5), "{eye}");
            assert!(camera.project(Vec3::ZERO, SIZE).unwrap().abs_diff_eq(SIZE / 2.0, 1e-3));
        }
        assert!(Camera::looking_at(Vec3::ONE, Vec3::ONE).view().is_finite());
    }

    #[test]
    fn projecting_agrees_with_the_matrices_and_with_rays() {
        let (camera, point) = (Camera::default(), Vec3::new(0.7, 1.9, -0.4));
        let place = camera.project(point, SIZE).unwrap();
        let clip = (camera.projection(2.0) * camera.view()).project_point3(point);
        assert!(place.abs_diff_eq((Vec2::new(clip.x, -clip.y) + 1.0) / 2.0 * SIZE, 1e-2));
        assert!(camera.ray(place, SIZE).abs_diff_eq((point - camera.eye()).normalize(), 1e-5));
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer() {
        let mut camera = Camera::default();
        let (grabbed, drag) = (camera.target, Vec2::new(30.0, -12.0));
        camera.pan(drag, SIZE.y);
        assert!(camera.project(grabbed, SIZE).unwrap().abs_diff_eq(SIZE / 2.0 + drag, 1e-2));
    }

    #[test]
    fn a_slow_pan_is_smooth_a_hundred_kilometres_out() {
        let point = Vec3::splat(100_000.0);
        let mut camera = Camera { target: point, distance: 0.5, ..Camera::default() };
        for step in 1..=20 {
            camera.pan(Vec2::X, SIZE.y);
            let wanted = SIZE / 2.0 + Vec2::X * step as f32;
            assert!(camera.project(point, SIZE).unwrap().abs_diff_eq(wanted, 0.01), "{step}");
        }
    }

    #[test]
    fn looking_around_leaves_the_eye() {
        let mut camera = Camera::default();
        camera.look_around(40.0, 500.0);
        assert!(camera.eye().abs_diff_eq(Camera::default().eye(), 1e-4));
        assert_eq!(camera.pitch, 90.0);
    }

    #[test]
    fn a_framed_box_fills_the_view_and_stays_inside_it() {
        let (min, max) = (Vec3::new(-9.0, 0.0, 2.0), Vec3::new(4.0, 3.0, 5.0));
        let mut camera = Camera::default();
        camera.frame(min, max, 2.0);
        let reach = (0..8).map(|corner| {
            let upper = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let place = camera.project(Vec3::select(upper, max, min), SIZE).unwrap();
            (place / SIZE * 2.0 - 1.0).abs().max_element()
        });
        assert!((0.9..1.0).contains(&reach.fold(0.0, f32::max)));

        let before = camera;
        camera.frame(Vec3::INFINITY, Vec3::NEG_INFINITY, 2.0);
        assert_eq!(camera, before);
    }
}
