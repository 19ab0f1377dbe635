//! Forces, as `shaders/simulate/forces.wgsl` reads them.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use mote_effect::{Curve, Force};

use super::{LoadError, Work, direction, vector};
use crate::{Transform, memory::Blob, resources::VectorField};

const PULL: u32 = 0;
const WIND: u32 = 1;
const CURL_NOISE: u32 = 2;
const NOISE: u32 = 3;
const ATTRACTOR: u32 = 4;
const VORTEX: u32 = 5;
const VECTOR_FIELD: u32 = 6;
const ORBIT: u32 = 7;
const SPEED_LIMIT: u32 = 8;
const KILL_SPHERE: u32 = 9;
const KILL_BOX: u32 = 10;

/// An emitter's forces. Those that are the same for every particle are summed, and cost nothing.
#[derive(Default)]
pub(super) struct PackedForces {
    pub acceleration: DVec3,
    pub drag: f64,
    pub varying: Blob,
    pub varying_count: u32,
}

type Row = (Vec3, f64);

pub(super) fn pack(forces: &[Force], work: &Work<'_>) -> Result<PackedForces, LoadError> {
    let mut packed = PackedForces::default();
    for force in forces {
        packed.add(force, work)?;
    }
    Ok(packed)
}

impl PackedForces {
    fn add(&mut self, force: &Force, work: &Work<'_>) -> Result<(), LoadError> {
        let pair = |x: f64, y: f64| (vector([x, y, 0.0]), 0.0);
        let inverse = |range: &Option<f64>| range.map_or(0.0, |range| 1.0 / range.max(1e-9));
        match force {
            Force::Gravity { acceleration, over_life } if over_life.is_flat() => {
                self.acceleration += DVec3::from(*acceleration) * over_life.scale;
            }
            Force::Gravity { acceleration, over_life } => {
                self.push(PULL, over_life, 0, None, &[(vector(*acceleration), 0.0)]);
            }
            Force::Drag { rate, over_life } => self.add_wind([0.0; 3], *rate, over_life),
            Force::Wind { velocity, rate, over_life } => self.add_wind(*velocity, *rate, over_life),
            Force::CurlNoise { strength, size, octaves, roughness, scroll, over_life }
            | Force::Noise { strength, size, octaves, roughness, scroll, over_life } => {
                let kind = if matches!(force, Force::Noise { .. }) { NOISE } else { CURL_NOISE };
                let rows = [(vector(*scroll), 1.0 / size), pair(*strength, *roughness)];
                self.push(kind, over_life, *octaves, None, &rows);
            }
            Force::Attractor { position, strength, range, core, over_life } => {
                let rows = [(vector(*position), *strength), pair(inverse(range), *core)];
                self.push(ATTRACTOR, over_life, 0, None, &rows);
            }
            Force::Vortex { position, axis, strength, pull, range, core, over_life } => {
                let (centre, axis) = ((vector(*position), *strength), (direction(*axis), *pull));
                self.push(VORTEX, over_life, 0, None, &[centre, axis, pair(inverse(range), *core)]);
            }
            Force::Orbit { position, axis, rate, over_life } => {
                let rows = [(vector(*position), rate.to_radians()), (direction(*axis), 0.0)];
                self.push(ORBIT, over_life, 0, None, &rows);
            }
            Force::VectorField {
                file,
                position,
                rotation,
                scale,
                z_up,
                strength,
                follow,
                over_life,
            } => {
                let Some(field) = work.resources.fields.get(&file.0) else { return Ok(()) };
                let table = work.haste.once(&field.table, || Arc::new(field_table(field)))?.clone();
                let upright = |corner: Vec3| if *z_up { corner.xzy() } else { corner };
                let [low, high] = field.bounds().map(|corner| upright(corner) * *scale as f32);
                let place = Transform::from_document(*position, *rotation, 1.0);
                let rows = [
                    (place.point(low), *strength),
                    ((high - low).recip(), *follow),
                    turn(*rotation),
                ];
                self.push(VECTOR_FIELD, over_life, (*z_up).into(), Some(table), &rows);
            }
            Force::SpeedLimit { speed, over_life } => {
                self.push(SPEED_LIMIT, over_life, 0, None, &[pair(*speed, 0.0)]);
            }
            Force::KillSphere { position, radius, outside } => {
                let rows = [(vector(*position), 0.0), pair(*radius, 0.0)];
                self.push(KILL_SPHERE, &Curve::default(), (*outside).into(), None, &rows);
            }
            Force::KillBox { position, rotation, size, outside } => {
                let rows = [(vector(*position), 0.0), (vector(*size) / 2.0, 0.0), turn(*rotation)];
                self.push(KILL_BOX, &Curve::default(), (*outside).into(), None, &rows);
            }
        }
        Ok(())
    }

    fn add_wind(&mut self, velocity: [f64; 3], rate: f64, over_life: &Curve) {
        if over_life.is_flat() {
            let rate = rate * over_life.scale.max(0.0);
            self.acceleration += DVec3::from(velocity) * rate;
            self.drag += rate;
        } else {
            self.push(WIND, over_life, 0, None, &[(vector(velocity), rate)]);
        }
    }

    fn push(
        &mut self,
        kind: u32,
        curve: &Curve,
        option: u32,
        table: Option<Arc<Blob>>,
        rows: &[Row],
    ) {
        self.varying.push_words([kind, 0, option, 0]);
        self.varying.point_from_lane(1, Blob::of_curve(curve));
        self.varying.point_from_lane(3, table);
        for index in 0..3 {
            let (vector, last) = rows.get(index).copied().unwrap_or_default();
            self.varying.push_vector(vector, last as f32);
        }
        self.varying_count += 1;
    }
}

fn turn(degrees: [f64; 3]) -> Row {
    let rotation = Transform::from_document([0.0; 3], degrees, 1.0).rotation;
    (rotation.xyz(), rotation.w.into())
}

fn field_table(field: &VectorField) -> Blob {
    let mut blob = Blob::default();
    blob.push_words(field.resolution().extend(0).to_array());
    field.vectors().iter().for_each(|vector| blob.push_vector(*vector, 0.0));
    blob
}
