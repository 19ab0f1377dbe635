//! Passes light both ways between Bevy and Mote.
//!
//! Bevy's lights are photometric, and each camera exposes them. A Mote light's colour is what a white matte surface gives back.

use std::f32::consts::PI;

use bevy::{
    camera::visibility::RenderLayers, ecs::entity::EntityHashMap, prelude::*,
    render::view::ExtractedView,
};
use mote_runtime::{Lighting, glam};

use crate::convert;

/// What a white matte surface gives back for each lux, and for each lumen of a point light 1 m away, at an exposure of 1.
const PER_LUX: f32 = 1.0 / PI;
const PER_LUMEN: f32 = PER_LUX / (4.0 * PI);
/// The same for ambient light, which Bevy puts through its environment BRDF at full roughness.
const PER_AMBIENT: f32 = 0.45;

/// Marks the `PointLight`s that follow the particles' own lights, a few frames late. The plug-in spawns and despawns them.
#[derive(Component, Clone, Copy, Debug)]
pub struct ParticleLight;

/// In the main world: what the [`ParticleLight`]s should be.
#[derive(Resource, Default)]
pub struct LatestLights(Vec<(Vec3, PointLight)>);

/// In the render world: Bevy's lights at an exposure of 1, and the particles' lights on their way back.
#[derive(Default)]
pub struct SceneLights {
    /// The camera that the particles' lights are chosen for.
    pub reader: Option<Entity>,
    max_particle_lights: usize,
    from_particles: Vec<(Vec3, PointLight)>,
    /// The direction toward each, and its colour.
    suns: Vec<([glam::Vec3; 2], RenderLayers)>,
    points: Vec<(mote_runtime::PointLight, RenderLayers)>,
    /// By camera.
    ambient: EntityHashMap<glam::Vec3>,
}

impl SceneLights {
    pub fn new(max_particle_lights: usize) -> Self {
        Self { max_particle_lights, ..default() }
    }

    /// The brightest directional light on the camera's layers is its sun.
    pub fn for_camera(
        &self,
        camera: Entity,
        exposure: f32,
        layers: &RenderLayers,
    ) -> (Lighting, Vec<mote_runtime::PointLight>) {
        let suns = self.suns.iter().filter(|(_, on)| on.intersects(layers)).map(|(sun, _)| *sun);
        let brightest = suns.max_by(|[_, a], [_, b]| a.element_sum().total_cmp(&b.element_sum()));
        let [to_sun, sun] = brightest.unwrap_or([glam::Vec3::Y, glam::Vec3::ZERO]);
        let ambient = self.ambient.get(&camera).copied().unwrap_or_default();
        let points =
            self.points.iter().filter(|(_, on)| on.intersects(layers)).map(|&(mut light, _)| {
                light.color *= exposure;
                light
            });
        (Lighting::new(to_sun, sun * exposure, ambient * exposure), points.collect())
    }

    pub fn keep_brightest(
        &mut self,
        lights: &[mote_runtime::PointLight],
        view: &ExtractedView,
        exposure: f32,
    ) {
        let eye = convert::vec3(view.world_from_view.translation());
        let weight = |it: &mote_runtime::PointLight| {
            it.color.max_element() / (1.0 + it.position.distance_squared(eye))
        };
        let mut lights = lights.to_vec();
        if lights.len() > self.max_particle_lights {
            lights.select_nth_unstable_by(self.max_particle_lights, |a, b| {
                weight(b).total_cmp(&weight(a))
            });
            lights.truncate(self.max_particle_lights);
        }
        let in_bevy = |it: mote_runtime::PointLight| {
            let color = LinearRgba::from_f32_array_no_alpha(it.color.to_array()).into();
            // Bevy's radius only widens highlights, and does not level the inverse square off as Mote's does.
            let light = PointLight {
                color,
                intensity: 1.0 / (PER_LUMEN * exposure),
                range: it.range,
                ..default()
            };
            (Vec3::from_array(it.position.to_array()), light)
        };
        self.from_particles = lights.into_iter().map(in_bevy).collect();
    }
}

type Placed<Light> = (
    &'static Light,
    &'static GlobalTransform,
    &'static ViewVisibility,
    Option<&'static RenderLayers>,
);

pub fn exchange(
    InMut(lights): InMut<SceneLights>,
    mut latest: ResMut<LatestLights>,
    suns: Query<Placed<DirectionalLight>>,
    // Particles have their own lights already.
    points: Query<Placed<PointLight>, Without<ParticleLight>>,
    cameras: Query<(Entity, &Camera, Option<&AmbientLight>), With<Camera3d>>,
    global: Option<Res<GlobalAmbientLight>>,
) {
    latest.0 = std::mem::take(&mut lights.from_particles);
    let active =
        cameras.iter().filter(|(_, camera, _)| camera.is_active && lights.max_particle_lights > 0);
    lights.reader = active.min_by_key(|(_, camera, _)| camera.order).map(|(entity, ..)| entity);

    let suns = suns.iter().filter(|(_, _, seen, _)| seen.get()).map(|(light, place, _, layers)| {
        let color = convert::rgb(light.color) * light.illuminance * PER_LUX;
        ([convert::vec3(*place.back()), color], layers.cloned().unwrap_or_default())
    });
    lights.suns = suns.collect();
    let points =
        points.iter().filter(|(_, _, seen, _)| seen.get()).map(|(light, place, _, layers)| {
            let color = convert::rgb(light.color) * light.intensity * PER_LUMEN;
            let mut point = mote_runtime::PointLight::new(
                convert::vec3(place.translation()),
                color,
                light.range,
            );
            point.radius = point.radius.max(light.radius);
            (point, layers.cloned().unwrap_or_default())
        });
    lights.points = points.collect();
    let global = global.map_or(glam::Vec3::ZERO, |it| convert::rgb(it.color) * it.brightness);
    let ambient = cameras.iter().map(|(entity, _, own)| {
        (entity, own.map_or(global, |it| convert::rgb(it.color) * it.brightness) * PER_AMBIENT)
    });
    lights.ambient = ambient.collect();
}

pub fn place_particle_lights(
    mut commands: Commands,
    latest: Res<LatestLights>,
    mut placed: Query<(Entity, &mut Transform, &mut PointLight), With<ParticleLight>>,
) {
    let mut wanted = latest.0.iter().copied();
    for (entity, mut transform, mut light) in &mut placed {
        match wanted.next() {
            Some(next) => (transform.translation, *light) = next,
            None => commands.entity(entity).despawn(),
        }
    }
    for (position, light) in wanted {
        commands.spawn((ParticleLight, light, Transform::from_translation(position)));
    }
}
