//! Effects placed in a level.

use crate::{
    BakeSettings, Color, EffectFile, Keyframes, ModelFile, Overrides, Stage, Thinning, Tweak,
    Widget, limits, record,
};

record! {
    /// A level, and the effects placed in it.
    pub struct Scene {
        /// A glTF, FBX or OBJ model. It hides the particles behind it, and colliding particles meet it.
        level: Option<ModelFile> = None,
        /// How instances thin out with distance, unless their effect says.
        thinning: Thinning = Thinning::default(),
        /// The surroundings, light and camera that the editor and `mote render` use.
        stage: Stage = Stage::default() => widget(Widget::Stage),
        /// How `mote bake` and the editor's export panel make its flipbook sheets.
        bake: BakeSettings = BakeSettings::default() => widget(Widget::ExportPanel),
        /// The placed effects.
        instances: Vec<Instance> = Vec::new() => max_length(limits::INSTANCES).widget(Widget::Outliner),
    }
}

record! {
    /// One placed copy of an effect.
    pub struct Instance {
        /// A label for people. It need not be unique.
        name: String = String::new() => section("Instance").widget(Widget::ItemName).no_reset(),
        /// The effect's file.
        effect: EffectFile = EffectFile::default() => no_reset(),
        /// The outliner lists instances with the same group together. It changes nothing in how they play.
        group: String = String::new(),
        /// When off, the instance does not play.
        enabled: bool = true,
        /// Leaves it out of the editor's viewport. Games and commands still play it.
        hidden: bool = false => widget(Widget::Outliner),
        /// Keeps it from being picked, dragged or deleted in the editor.
        locked: bool = false => widget(Widget::Outliner),
        /// Where the effect's origin stands.
        position: [f64; 3] = [0.0; 3] => unit("m").slider(-50.0, 50.0),
        /// Turns it about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
        /// Multiplies the effect's size.
        scale: f64 = 1.0 => slider(0.1, 10.0).limits(1e-6, 1e6),
        /// Makes this copy's random choices its own. Without it, its position in the list is the seed.
        seed: Option<u32> = None,
        /// When it begins, on the scene's clock.
        start: f64 = 0.0 => unit("s").non_negative(10.0),
        /// When the pool is full, a lower priority yields first.
        priority: i32 = 0 => slider(-5.0, 5.0).limits(-100.0, 100.0),
        /// Values for the effect's parameters, by name. Those left out keep their defaults.
        overrides: Overrides = Overrides::new() => section("Parameters").widget(Widget::Overrides),
        /// Fields of the effect's emitters that differ in this copy.
        tweaks: Vec<Tweak> = Vec::new() => section("Tweaks").widget(Widget::Tweaks),
        /// The triggers that it fires by itself.
        triggers: Vec<Trigger> = Vec::new() => section("Triggers").max_length(limits::KEYFRAMES),
        /// What changes with time: `position`, `rotation`, `scale`, or a parameter, as in `overrides.Intensity`.
        keyframes: Keyframes = Keyframes::new() => widget(Widget::Timeline),
    }
}

record! {
    /// A trigger that a placed effect fires at a time.
    pub struct Trigger {
        /// The name that the effect's `OnTrigger` entries answer to.
        name: String = "fire".to_owned() => no_reset(),
        /// Counted from the instance's start.
        time: f64 = 0.0 => unit("s").non_negative(10.0),
        /// Where it happens, in the instance's space. Without it, at each emitter.
        position: Option<[f64; 3]> = None => unit("m").slider(-10.0, 10.0),
        /// The way that the surface faces there, in the instance's space. Without it, each emitter's up.
        normal: Option<[f64; 3]> = None => slider(-1.0, 1.0),
        /// Tints the emitters that take it. Without it, white.
        color: Option<Color> = None,
    }
}

impl Scene {
    /// The seed that the instance at `index` plays with.
    pub fn seed_of(&self, index: usize) -> u32 {
        self.instances[index].seed.unwrap_or(index as u32)
    }

    /// Adds an instance with a seed that no other has, and gives its index.
    pub fn place(&mut self, instance: Instance) -> usize {
        let seeds = (0..self.instances.len()).map(|index| self.seed_of(index));
        let seed = Some(seeds.max().map_or(0, |highest| highest.wrapping_add(1)));
        self.instances.push(Instance { seed, ..instance });
        self.instances.len() - 1
    }

    /// Writes out every instance's seed, so that reordering or removing leaves their particles alone.
    pub fn pin_seeds(&mut self) {
        for index in 0..self.instances.len() {
            self.instances[index].seed = Some(self.seed_of(index));
        }
    }
}
