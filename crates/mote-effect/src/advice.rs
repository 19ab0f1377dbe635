//! Lints an effect: finds settings that are valid, but unlikely to be what the artist meant.

use std::collections::HashSet;

use crate::{
    Blend, Effect, Emission, Emitter, Fault, FieldPath, Force, Form, Look, MeshFacing, Shape, Space,
};

const NOWHERE: [f64; 3] = [0.0; 3];
const POINTS_NOWHERE: &str = "points nowhere, so +Y is used";

impl Effect {
    /// The warnings about this effect.
    pub fn advice(&self) -> Vec<Fault> {
        let passing: HashSet<_> =
            self.emitters.iter().filter(|it| it.collision.is_none()).map(|it| &it.name).collect();
        let mut advice = Vec::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let path = FieldPath::emitter(index);
            for (entry, emission) in emitter.emission.iter().enumerate() {
                if let Emission::OnHit { of, .. } = emission
                    && passing.contains(&of.0)
                {
                    let problem =
                        format!("{:?} has no `collision`, so it never hits anything", of.0);
                    advice.push(Fault::new(path.then("emission").then(entry).then("of"), problem));
                }
            }
            for (entry, force) in emitter.forces.iter().enumerate() {
                if let Force::Vortex { axis: NOWHERE, .. } | Force::Orbit { axis: NOWHERE, .. } =
                    force
                {
                    let axis = path.then("forces").then(entry).then("axis");
                    advice.push(Fault::new(axis, POINTS_NOWHERE));
                }
            }
            advice.extend(on_path(emitter, &path));
            advice.extend(on_form(emitter, path.then("look").then("form")));
            advice.extend(on_flipbook(&emitter.look, path.then("look").then("flipbook")));
        }
        advice.extend(self.fluid_advice());
        advice
    }
}

fn on_path(emitter: &Emitter, at: &FieldPath) -> Option<Fault> {
    let is_born_on_path = matches!(emitter.shape, Shape::Path { .. });
    let Some(path) = &emitter.path else {
        let problem = "the emitter has no `path`, so all are born at its centre";
        return is_born_on_path.then(|| Fault::new(at.then("shape"), problem));
    };
    let at = at.then("path");
    Some(match &path.follow {
        _ if path.points.len() < 2 => Fault::new(at.then("points"), "a path needs two points"),
        Some(_) if emitter.full_kernel.is_some() => {
            Fault::new(at.then("follow"), "does nothing, since a full kernel moves the particles")
        }
        None if !is_born_on_path && emitter.kernels.is_empty() => Fault::new(
            at,
            "does nothing until the shape is `Path`, `follow` is set, or a kernel reads it",
        ),
        _ => return None,
    })
}

fn on_form(emitter: &Emitter, form: FieldPath) -> Option<Fault> {
    Some(match &emitter.look.form {
        Form::Axis { axis: NOWHERE } => Fault::new(form.then("axis"), POINTS_NOWHERE),
        Form::Flat { normal: NOWHERE } => Fault::new(form.then("normal"), POINTS_NOWHERE),
        Form::Surface
        | Form::Mesh { facing: MeshFacing::Surface, .. }
        | Form::GeneratedMesh { facing: MeshFacing::Surface, .. }
            if !emitter.emission.iter().any(Emission::takes_normal)
                && !matches!(emitter.shape, Shape::Skin { .. }) =>
        {
            Fault::new(form, "has no surface to follow, since no emission inherits the normal")
        }
        Form::Ribbon { .. }
            if emitter.space == Space::Local
                && emitter.attach.as_ref().is_some_and(|it| it.to_node.is_some()) =>
        {
            Fault::new(form, "moves with its node in `Local` space, so it leaves no trail")
        }
        Form::Decal { .. } if matches!(emitter.look.blend, Blend::Cutout { .. }) => {
            Fault::new(form, "has no depth of its own to cut out, so the `Alpha` blend is used")
        }
        _ => return None,
    })
}

fn on_flipbook(look: &Look, path: FieldPath) -> Option<Fault> {
    let flipbook = look.flipbook.as_ref()?;
    let cells = flipbook.columns.saturating_mul(flipbook.rows);
    if flipbook.frames.is_some_and(|frames| frames > cells) {
        let problem = format!("the sheet has only {cells} frames, so those are played");
        return Some(Fault::new(path.then("frames"), problem));
    }
    // A normal map is cut into frames too, and may be the only sheet.
    let normal_map = match &look.blend {
        Blend::Distortion { normal_map, .. } => normal_map.as_ref(),
        _ => look.light.as_ref().and_then(|light| light.normal_map.as_ref()),
    };
    let has_light_maps = look.light.as_ref().is_some_and(|light| light.six_way.is_some());
    (look.texture.is_none() && normal_map.is_none() && !has_light_maps)
        .then(|| Fault::new(path, "has no frames to play, since the look has no `texture`"))
}
