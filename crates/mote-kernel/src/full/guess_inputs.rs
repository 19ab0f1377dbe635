//! Guesses what fills each uniform: by its name, and then by what the code does with it.

use mote_effect::{FullKernel, Input, Threads, Value};
use naga::ScalarKind;

use super::{
    Full,
    camera::is_of_camera,
    data_flow::without_component,
    guess_threads::{HEIGHT, WIDTH, number_in},
    inputs::fits,
};
use crate::names::{STEP, has_word, is_step_name, rank, words};
use crate::uniforms::{Uniform, UniformLayout, UniformType};

pub(super) const TIME: &str = "time totaltime currenttime globaltime simtime simulationtime fixedtime gametime systemtime acctime accumtime runtime timer timeseconds t";
/// DirectX's samples mean the step by these, and others the clock.
const ELAPSED: &str = "elapsedtime elapsed timeelapsed";
const STEP_NUMBER: &str = "frame frameindex framecount framenumber framecounter framenum frameid stepindex stepnumber stepn tick";
pub(super) const CAPACITY: &str = "capacity maxparticles particlecount particlescount numparticles particlenum maxparticlecount \
                        maxcount maxparticlenum totalparticles numberofparticles particles count buffersize \
                        numboids boidcount boidscount numbodies bodycount numagents instancecount";
const SPAWN_COUNT: &str = "spawn spawncount emitcount numtoemit numtospawn emitnum numemit numspawn emissioncount \
                           particlestoemit particlestospawn maxparticlesthisframe newparticles birthcount";
const SPAWNED: &str =
    "spawned spawnoffset emitoffset emitindex spawnindex emitstart spawnstart totalspawned";
const RANDOM: &str = "seed randomseed randseed frameseed random randomvector";
/// The words of a name for a random number, unlike those of a setting such as `randomSpeed`.
const RANDOM_WORDS: &str = "seed seeds rand random rnd rng number numbers num value values val int uint float offset emit \
                            global frame noise x y z 0 1 2 3 4";
const POSITION: &str =
    "emitterposition emitterpos emitposition emitpos emitterlocation spawnposition spawnpos";
const TRANSFORM: &str = "transform localtoworld localtoworldmatrix objecttoworld emittertransform emittermatrix \
                         emittertoworld world worldmatrix model modelmatrix";
const INVERSE: &str =
    "worldtolocal worldtolocalmatrix worldtoobject worldtoemitter inversetransform";

const PARTICLES: &str =
    "particle particles boid boids agent agents body bodies fish bird birds instance instances";

impl Full {
    /// Adds an input for each uniform that the effect says nothing of, if one is likely.
    pub(super) fn guess_inputs(&self, settings: &mut FullKernel, uniforms: &UniformLayout) {
        let lists =
            [&settings.dead_list, &settings.alive_lists].map(|it| it.clone().unwrap_or_default());
        let is_open = |uniform: &&Uniform| {
            let name = &uniform.field.name;
            !uniform.is_hidden()
                && (!settings.values.contains_key(name) || uniform.shape.width() > 1)
                && !settings.inputs.keys().any(|key| key == name || without_component(key) == name)
        };
        let open: Vec<&Uniform> = uniforms.list.iter().filter(is_open).collect();
        let mut guesses = Vec::new();
        for uniform in &open {
            let (name, by_name) =
                (&uniform.field.name, self.input_by_name(uniform, &lists[0], &lists[1]));
            // An engine's shared headers may declare thousands of uniforms, of which a kernel reads a few.
            let is_loaded = self.all_flows().any(|flow| flow.loads(name));
            let by_use = |name: &str| {
                is_loaded.then_some(())?;
                let input = self
                    .input_by_use(name, settings)
                    .or_else(|| self.input_by_local_name(name))
                    .filter(|_| is_unset(uniform))?;
                fits(&input, uniforms.input_target(name)?.0).then_some(input)
            };
            let has_value = settings.values.contains_key(name);
            let whole = match by_name {
                _ if has_value => None,
                Some(Input::Time) if uniform.shape.width() == 1 => {
                    by_use(name).filter(|it| *it == Input::Step).or(by_name)
                }
                Some(_) => by_name,
                None => by_use(name).or_else(|| self.input_by_words(uniform, settings)),
            };
            let components = ["x", "y", "z", "w"].map(|axis| format!("{name}.{axis}"));
            let parts =
                components.into_iter().filter_map(|name| Some((name.clone(), by_use(&name)?)));
            // An effect gives a vector whole, with 0 where the host packed its step or a count.
            let is_left =
                |name: &str| whole.is_none() && number_in(name, settings, uniforms) == Some(0.0);
            let mut parts: Vec<_> = parts.filter(|it| is_left(&it.0)).collect();
            let last = format!("{name}.w");
            if parts.is_empty()
                && uniform.shape.width() == 4
                && words(name).ends_with(&["and".into(), "time".into()])
                && is_left(&last)
            {
                parts.push((last, Input::Time));
            }
            // Unity's and other hosts' steps come with their reciprocal.
            if !has_value
                && whole.is_none()
                && parts.is_empty()
                && uniform.shape.width() > 1
                && is_step_name(name)
                && has_word(name, "dt time")
            {
                parts.push((format!("{name}.x"), Input::Step));
            }
            // A clock is often packed beside the step.
            if let [(step, Input::Step)] = &*parts
                && !has_value
                && uniform.shape.width() == 2
                && has_word(name, "time times clock")
                && !is_step_name(name)
            {
                let other = if step.ends_with('x') { "y" } else { "x" };
                parts.push((format!("{name}.{other}"), Input::Time));
            }
            guesses.extend(whole.map(|input| (name.clone(), input)).into_iter().chain(parts));
        }
        // Files often share one constant buffer. A spawn count that no pass reads would keep Mote from
        // giving birth, and such a camera would have each move of the view replay the effect.
        let flows = self.flows(settings);
        guesses.retain(|(name, input)| {
            !(*input == Input::SpawnCount || is_of_camera(input))
                || flows.iter().any(|(flow, _)| flow.loads(name))
        });
        // An array has the settings of many emitters, of which the code may load any.
        guesses.retain(|(name, input)| *input != Input::SpawnCount || !name.contains("]."));
        settings.inputs.extend(guesses);
    }

    /// For a uniform with a name such as `g_float_0`, which the code copies to a variable with a telling one.
    fn input_by_local_name(&self, name: &str) -> Option<Input> {
        let locals = self.all_flows().flat_map(|flow| &flow.local_names).filter(|it| it.0 == name);
        let mut locals = locals
            .map(|it| &it.1)
            .filter(|it| it.len() > 1 && rank(it, "delta count timer").is_none());
        locals.find_map(|local| {
            let lists = [
                (STEP, Input::Step),
                (TIME, Input::Time),
                (CAPACITY, Input::Capacity),
                (SPAWN_COUNT, Input::SpawnCount),
            ];
            lists.into_iter().find(|(list, _)| rank(local, list).is_some()).map(|it| it.1)
        })
    }

    /// The last resort, for a name that only has telling words in it.
    fn input_by_words(&self, uniform: &Uniform, settings: &FullKernel) -> Option<Input> {
        let name =
            uniform.field.name.rsplit('.').next().filter(|it| !has_word(it, "pad padding"))?;
        let is_count = has_word(name, "count num number amount total")
            && !has_word(
                name,
                "per neighbor neighbors neighbour neighbours cell cells iteration step steps group groups",
            );
        let texture = self.buffers.iter().find(|it| it.is_texture()).map(|it| it.name.clone());
        let takes_count = settings.passes.iter().any(|pass| pass.threads == Threads::SpawnCount);
        let is_integer =
            matches!(uniform.shape, UniformType::Lanes(it) if it.scalar != ScalarKind::Float);
        let is_scalar = uniform.shape.width() == 1;
        let is_rate = is_integer && has_word(name, "per") && has_word(name, "frame step");
        let input = match texture {
            _ if let Some(of) = name.strip_suffix("_TexelSize") => {
                self.buffer_named(of).map(|_| Input::TexelSize { of: of.to_owned() })?
            }
            _ if let Some(input) = self.camera_input(&uniform.field.name) => input,
            Some(of) if rank(name, WIDTH).is_some() => Input::Width { of },
            Some(of) if rank(name, HEIGHT).is_some() => Input::Height { of },
            _ if (is_count && takes_count || is_rate) && has_word(name, "emit spawn emission") => {
                Input::SpawnCount
            }
            _ if is_count && has_word(name, "emit spawn emission dead alive") => return None,
            _ if is_count
                && (has_word(name, PARTICLES) || (is_integer && has_word(name, "max"))) =>
            {
                Input::Capacity
            }
            _ if has_word(name, "delta dt") && has_word(name, "time dt") => Input::Step,
            // Verlet integration divides by the last step, and all of Mote's are alike.
            _ if has_word(name, "last prev previous old")
                && (is_step_name(&words(name)[1..].concat())
                    || (has_word(name, "elapsed") && has_word(name, "time"))) =>
            {
                Input::Step
            }
            _ if has_word(name, "time")
                && has_word(
                    name,
                    "since total global elapsed current app game absolute real engine scene world play",
                ) =>
            {
                Input::Time
            }
            _ if is_integer
                && has_word(name, "capacity length len")
                && has_word(name, PARTICLES)
                && words(name).len() == 2 =>
            {
                Input::Capacity
            }
            _ if has_word(name, "seeds seed rand random rnd")
                && words(name).iter().all(|it| rank(it, RANDOM_WORDS).is_some()) =>
            {
                Input::Random
            }
            _ if is_scalar && self.is_used_as_clock(&uniform.field.name) => Input::Time,
            _ if is_integer && self.is_used_as_length(&uniform.field.name, settings) => {
                Input::Capacity
            }
            _ => return None,
        };
        (is_unset(uniform) && fits(&input, uniform.shape)).then_some(input)
    }

    fn input_by_name(&self, uniform: &Uniform, dead: &[String], alive: &[String]) -> Option<Input> {
        let whole = uniform.field.name.as_str();
        let name = whole.rsplit('.').next().unwrap_or(whole);
        // A uniform with a range is meant for the inspector.
        if uniform.field.slider.is_some() {
            return None;
        }
        let transform = if self.usage.transposed.contains(whole) {
            Input::TransposedTransform
        } else {
            Input::Transform
        };
        let by_name = [
            (STEP, Input::Step),
            (
                ELAPSED,
                if self.usage.names_step || !self.advances_members(whole) {
                    Input::Time
                } else {
                    Input::Step
                },
            ),
            (TIME, Input::Time),
            (STEP_NUMBER, Input::StepNumber),
            // An integer that is called a time counts frames.
            ("time", Input::StepNumber),
            ("firstframe isfirstframe firststep isfirststep firstrun isfirstrun", Input::FirstStep),
            (CAPACITY, Input::Capacity),
            (SPAWN_COUNT, Input::SpawnCount),
            (SPAWNED, Input::Spawned),
            (RANDOM, Input::Random),
            (POSITION, Input::EmitterPosition),
            (TRANSFORM, transform),
            (INVERSE, Input::InverseTransform),
        ];
        let named = by_name
            .into_iter()
            .find(|(list, input)| rank(name, list).is_some() && fits(input, uniform.shape))
            .map(|(_, input)| input);
        let counted = || {
            let is_of_living =
                has_word(name, "alive live active") && has_word(name, "count num nb");
            if is_of_living && self.walks_every_slot() {
                return Some(Input::Capacity);
            }
            let lists = [(dead, "dead free pool"), (alive, "alive live active")];
            let (lists, _) = lists
                .into_iter()
                .find(|(_, words)| has_word(name, words) && has_word(name, "count num"))?;
            Some(Input::Counter { of: lists.first()?.clone() })
        };
        named
            .or_else(|| power_of_step(name))
            .or_else(counted)
            .filter(|input| fits(input, uniform.shape))
    }
}

/// The input for a name such as `oneOverDt` or `deltaTimeSq`.
fn power_of_step(name: &str) -> Option<Input> {
    let whole = words(name).concat();
    let is_beside_step = |marks: &str| {
        let rests =
            marks.split(' ').flat_map(|mark| [whole.strip_prefix(mark), whole.strip_suffix(mark)]);
        rests.flatten().any(|rest| rest != "delta" && is_step_name(rest))
    };
    match () {
        _ if whole == "idt" || is_beside_step("inv inverse rcp recip reciprocal oneover") => {
            Some(Input::InverseStep)
        }
        _ => is_beside_step("2 sq sqr square squared").then_some(Input::StepSquared),
    }
}

/// Makes no turn at all the default of each quaternion, since zeros would take every vector to 0.
pub(super) fn default_quaternions(uniforms: &mut UniformLayout) {
    let is_quaternion = |it: &&Uniform| {
        let last = words(&it.field.name).pop().unwrap_or_default();
        it.shape.width() == 4
            && is_unset(it)
            && has_word(&last, "rotation orientation quaternion quat")
    };
    let names: Vec<String> =
        uniforms.list.iter().filter(is_quaternion).map(|it| it.field.name.clone()).collect();
    names.iter().for_each(|name| uniforms.default_to_numbers(name, [0.0, 0.0, 0.0, 1.0]));
}

/// Whether a host would set a uniform of this name for its first dispatch only.
pub(super) fn is_reset_flag(name: &str) -> bool {
    has_word(
        name,
        "reset init initialize initialise initialized initialised restart first firstframe",
    )
}

pub(super) fn is_clock(name: &str) -> bool {
    let name = without_component(name).rsplit('.').next().unwrap_or(name);
    rank(name, TIME).or(rank(name, STEP_NUMBER)).is_some()
}

pub(super) fn names_step(uniform: &Uniform) -> bool {
    is_step_name(&uniform.field.name)
}

/// Whether the code gives a uniform neither a value nor a range, and so counts on its host.
pub(super) fn is_unset(uniform: &Uniform) -> bool {
    uniform.field.slider.is_none()
        && match (&uniform.field.default, uniform.shape) {
            (_, UniformType::Matrix { .. }) => true,
            (Value::Number(number), _) => *number == 0.0,
            (Value::Numbers(numbers), _) => numbers.iter().all(|number| *number == 0.0),
            (Value::Flag(flag), _) => !flag,
            _ => false,
        }
}
