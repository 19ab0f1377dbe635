//! Reads a glTF file's animations.

use std::{collections::HashMap, ops::Range};

use mote_runtime::authoring::{Channel, ChannelTarget, Clip, Interpolation};

use super::{
    ModelFault,
    accessor::AccessorReader,
    file::{File, list},
    schema::Animation,
};

/// The most numbers in all the keys of a file. Channels may share an accessor, so its size is no bound.
const MAX_NUMBERS: usize = 1 << 26;

/// An object's name, or else its kind and index.
pub fn name_of(file: &File, array: &str, index: usize, kind: &str) -> String {
    let name = file.json[array][index]["name"].as_str().filter(|name| !name.is_empty());
    name.map_or_else(|| format!("{kind} {index}"), str::to_owned)
}

/// `morph_targets` gives each node's range of the rig's. A channel of any other property is left out.
pub fn clips(
    file: &File,
    morph_targets: &HashMap<u32, Range<u32>>,
) -> Result<Vec<Clip>, ModelFault> {
    let (mut clips, mut numbers_left) = (Vec::<Clip>::new(), MAX_NUMBERS);
    for index in 0..list(&file.json["animations"]).len() {
        let Animation { channels: stored, samplers } = file.get("animations", index, "the file")?;
        let (mut name, mut channels) = (name_of(file, "animations", index, "clip"), Vec::new());
        if clips.iter().any(|clip| clip.name == name) {
            name = format!("{name} {index}");
        }
        let fault = |problem: String| ModelFault::Rig(format!("clip {name:?} {problem}"));
        for channel in stored {
            let Some(node) = channel.target.node else { continue };
            let (target, width) = match (&*channel.target.path, morph_targets.get(&node)) {
                ("translation", _) => (ChannelTarget::Translation(node), 3),
                ("rotation", _) => (ChannelTarget::Rotation(node), 4),
                ("scale", _) => (ChannelTarget::Scale(node), 3),
                ("weights", Some(all)) if !all.is_empty() => {
                    (ChannelTarget::Weights { first: all.start, count: all.end - all.start }, 1)
                }
                _ => continue,
            };
            let sampler = samplers.get(channel.sampler).ok_or_else(|| {
                fault(format!("names sampler {}, but has {}", channel.sampler, samplers.len()))
            })?;
            let interpolation = match sampler.interpolation.as_deref() {
                None | Some("LINEAR") => Interpolation::Linear,
                Some("STEP") => Interpolation::Step,
                Some("CUBICSPLINE") => Interpolation::CubicSpline,
                Some(other) => {
                    return Err(fault(format!("is {other:?}, not STEP, LINEAR or CUBICSPLINE")));
                }
            };
            let mut numbers = |accessor: usize, width: usize| {
                let stored = AccessorReader::open(file, accessor, &[width])?;
                numbers_left = numbers_left.checked_sub(stored.count * width).ok_or_else(|| {
                    fault(format!("takes the keys over the limit of {MAX_NUMBERS} numbers"))
                })?;
                let elements = (0..stored.count).map(|at| stored.get(at, [0.0; 4]));
                let numbers = elements.flat_map(|it| it.into_iter().take(width));
                Ok::<_, ModelFault>(numbers.map(|it| it as f32).collect())
            };
            let (times, values) = (numbers(sampler.input, 1)?, numbers(sampler.output, width)?);
            channels.push(Channel { target, interpolation, times, values });
        }
        clips.push(Clip { name, channels });
    }
    Ok(clips)
}
