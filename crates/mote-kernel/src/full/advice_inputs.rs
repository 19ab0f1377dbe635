//! Finds the textures and values that keep a kernel from doing what it was written for.

use std::{collections::BTreeSet, f64::consts::PI};

use mote_effect::{Described, FullKernel, Start, Texture};

use super::{Full, aliases::Aliases, guess_threads::number_in, tracer::Source};
use crate::names::names_random_texture;
use crate::uniforms::{RANDOM_TEXTURE, UniformLayout};

/// With fewer neighbours than this on average, nearly every particle is alone.
const MIN_NEIGHBORS: f64 = 0.1;

impl Full {
    /// A message for each texture with no image that a position or a velocity is worked out from.
    pub(super) fn missing_images(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Vec<String> {
        let motion = Aliases::motion(settings);
        let mut names = BTreeSet::new();
        for (flow, _) in self.flows(settings) {
            // Agents steer by what they sense, which reaches their position only by way of a test.
            let sensed = flow.tested.iter().filter(|_| motion[0].are_advanced(flow));
            for source in motion.iter().flat_map(|it| it.assignments(flow)).flatten().chain(sensed)
            {
                if let Source::Texture(name) = source {
                    names.insert(name);
                }
            }
        }
        let written = self.buffers.iter().find(|it| it.is_texture() && !it.is_depth);
        let written = written.filter(|it| !Aliases::particles(settings).has(&it.name));
        let other = written.map_or(String::new(), |it| {
            format!(", or mark it `// @state` and pair it with `{}` in `ping_pong`", it.name)
        });
        let message = |name: &String| {
            let default = Texture::from_value(&uniforms.find(name)?.field.default)?.file.0;
            let (holds, other) = match &*default {
                "" => ("is one white texel", &*other),
                RANDOM_TEXTURE if !names_random_texture(name) => ("holds random numbers", ""),
                _ => return None,
            };
            let problem =
                format!("has no image, so it {holds}, and the particles' motion depends on it");
            Some(format!("`{name}` {problem}: choose one{other}"))
        };
        names
            .into_iter()
            .filter(|&it| !settings.values.contains_key(it))
            .filter_map(message)
            .collect()
    }

    /// A message if particles that act on each other within a radius start too far apart to do so.
    pub(super) fn sparse_start(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Option<String> {
        let start = settings.start.as_ref()?.get(settings.particles.position.as_deref()?)?;
        let &Start::Spread { x, y, z } = start else { return None };
        let particles = Aliases::particles(settings);
        let flows = self.flows(settings);
        let among_all = flows.iter().filter(|(flow, _)| {
            let mut indices = flow.indices.iter().filter(|it| particles.has(&it.buffer));
            indices.any(|it| !it.sources.iter().any(Source::varies))
        });
        let radii = among_all.flat_map(|it| &it.0.operands.radii).filter_map(Source::uniform);
        let radii = radii.filter_map(|name| Some((name, number_in(name, settings, uniforms)?)));
        let (name, radius) = radii.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > 0.0)?;
        let (within_radius, whole) = match z > 0.0 {
            true => (4.0 / 3.0 * PI * radius.powi(3), x * y * z),
            false => (PI * radius * radius, x * y),
        };
        let enough = (whole / within_radius).ceil();
        (f64::from(settings.capacity) < MIN_NEIGHBORS * enough).then(|| {
            format!(
                "the particles start too far apart to come within `{name}` of each other: \
                 raise it, or the capacity to about {enough}, or give them a smaller `Spread`"
            )
        })
    }
}
