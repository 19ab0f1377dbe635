//! Gas on a grid: smoke and fire that flow.

use crate::{
    Color, Curve, EmitterName, FieldPath, Gradient, Kind, Space, choice, limits, record,
    schema::describe,
};

record! {
    /// A box of simulated gas, which particles feed with smoke, heat and fuel.
    pub struct Fluid {
        /// Unique among the effect's fluids.
        name: String = "fluid".to_owned() => section("Fluid").widget(crate::Widget::ItemName).no_reset(),
        /// When off, it holds no gas and carries no particles.
        enabled: bool = true,
        /// The box's centre.
        position: [f64; 3] = [0.0, 2.0, 0.0] => unit("m").slider(-10.0, 10.0),
        /// Turns the box about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
        /// The box's full width, height and depth. Each is rounded to whole cells.
        size: [f64; 3] = [4.0; 3] => unit("m").slider(0.1, 20.0).limits(1e-3, 1e5),
        /// Cells along the longest side. More add detail and keep the motion. Twice as many take eight times the time and memory.
        resolution: u32 = 64 => slider(16.0, 256.0).limits(4.0, 1e6),
        /// The sides of the box that gas cannot pass. It leaves through the others.
        closed_sides: ClosedSides = ClosedSides::Open,
        /// Whether gas stays behind or follows when the effect moves. The box always follows.
        space: Space = Space::World,
        /// The emitters whose particles feed it. The entries add up.
        sources: Vec<Source> = Vec::new() => max_length(limits::FLUID_SOURCES).section("Sources").linked(),
        /// How hard each unit of heat lifts the gas.
        buoyancy: f64 = 3.0 => unit("m/s²").slider(0.0, 20.0).limits(-1e4, 1e4).section("Flow").linked(),
        /// How hard each unit of smoke pulls the gas down.
        weight: f64 = 0.0 => unit("m/s²").slider(0.0, 5.0).limits(-1e4, 1e4),
        /// Keeps the smallest swirls spinning, which makes billows ragged.
        vorticity: f64 = 8.0 => unit("/s").slider(0.0, 40.0).limits(0.0, 200.0),
        /// How hard a shifting noise stirs the gas.
        turbulence: f64 = 1.0 => unit("m/s²").slider(0.0, 40.0).limits(0.0, 1e4),
        /// The width of that noise's largest features.
        turbulence_size: f64 = 0.6 => unit("m").slider(0.05, 5.0).limits(1e-3, 1e5),
        /// The velocity of the air around the box, in the world's axes.
        wind: [f64; 3] = [0.0; 3] => unit("m/s").slider(-10.0, 10.0).limits(-1e3, 1e3),
        /// How fast all the gas slows to the wind's velocity.
        drag: f64 = 0.2 => unit("/s").non_negative(5.0),
        /// How many times each step refines the pressure. More keep the gas's volume better among many walls.
        pressure_cycles: u32 = 1 => between(1.0, 8.0),
        /// After t seconds, exp(-rate × t) of the smoke is left.
        smoke_fade: f64 = 0.0 => unit("/s").non_negative(3.0).section("Fading"),
        /// The same for heat.
        cooling: f64 = 0.8 => unit("/s").non_negative(5.0),
        /// The same for fuel that has not burned.
        fuel_fade: f64 = 0.0 => unit("/s").non_negative(5.0),
        /// How long it runs after its sources' last particle has died. The gas fades out over the last quarter.
        linger: f64 = 10.0 => unit("s").slider(0.1, 20.0).limits(0.1, 1e6),
        /// How fuel burns.
        combustion: Combustion = Combustion::default() => section("Fire").linked(),
        /// How the gas is drawn.
        look: FluidLook = FluidLook::default() => section("Look").linked(),
    }
}

choice! {
    /// Which sides of a fluid's box are walls.
    pub enum ClosedSides {
        /// None of them.
        Open,
        /// The bottom.
        Floor,
        /// All but the top.
        Chimney,
        /// All six.
        All,
    }
}

record! {
    /// Makes each particle of an emitter a ball as wide as its size, which adds to the gas inside it.
    pub struct Source {
        /// The emitter. Its look may be `Hidden`. It is never thinned.
        emitter: EmitterName = EmitterName::default(),
        /// The density of smoke that a ball adds each second.
        smoke: f64 = 1.0 => unit("/s").non_negative(20.0),
        /// The heat that it adds each second.
        heat: f64 = 1.0 => unit("/s").non_negative(20.0),
        /// The fuel that it adds each second.
        fuel: f64 = 0.0 => unit("/s").non_negative(20.0),
        /// How fast the gas inside it takes up the particle's velocity.
        push: f64 = 0.0 => unit("/s").slider(0.0, 60.0).limits(0.0, 600.0),
        /// Multiplies all four, from the particle's birth at 0 to its death at 1.
        over_life: Curve = Curve::default(),
    }
}

record! {
    /// How a fluid's fuel burns. Each unit that does becomes a unit of flame.
    pub struct Combustion {
        /// The heat above which fuel burns.
        ignition: f64 = 0.1 => non_negative(2.0),
        /// After t seconds alight, exp(-rate × t) of the fuel is left.
        rate: f64 = 5.0 => unit("/s").non_negative(30.0),
        /// The heat that a unit of fuel gives.
        heat: f64 = 2.0 => slider(0.0, 10.0).limits(0.0, 1e4),
        /// The smoke that it leaves.
        smoke: f64 = 0.5 => slider(0.0, 5.0).limits(0.0, 1e4),
        /// How much it swells the gas, as a share of its volume. This is an explosion's blast.
        expansion: f64 = 0.5 => slider(0.0, 5.0).limits(0.0, 1e4),
        /// After t seconds, exp(-rate × t) of a flame is left. A lower rate makes taller flames.
        flame_fade: f64 = 4.0 => unit("/s").non_negative(20.0),
    }
}

record! {
    /// How a fluid is drawn.
    pub struct FluidLook {
        /// The smoke's colour in white light. Its alpha multiplies `opacity`.
        smoke_color: Color = Color([0.5, 0.5, 0.5, 1.0]),
        /// A metre of smoke of density 1 lets exp(-opacity) of the light through.
        opacity: f64 = 4.0 => unit("/m").slider(0.0, 30.0).limits(0.0, 1e4),
        /// How much sunlight and ambient light the smoke keeps from itself, the stage and lit particles.
        shadow: f64 = 1.0 => slider(0.0, 2.0).limits(0.0, 100.0),
        /// The share of the light that scatters on into the smoke, which softens its shadows.
        scattering: f64 = 0.35 => between(0.0, 1.0),
        /// The colours of the flames.
        flame: FlameColor = FlameColor::Blackbody { coolest: 1200.0, hottest: 2900.0 },
        /// The light that a metre of the hottest flame gives.
        brightness: f64 = 20.0 => unit("/m").slider(0.0, 200.0).limits(0.0, 1e4),
        /// Multiplies the flames' light on the fluid's own smoke.
        glow: f64 = 1.0 => slider(0.0, 5.0).limits(0.0, 1e3),
        /// Multiplies their light on the stage, lit particles and other fluids.
        light: f64 = 1.0 => slider(0.0, 5.0).limits(0.0, 1e3),
        /// Gas fades out over this distance from the box's open sides and top, so that the box does not show.
        edge_fade: f64 = 0.3 => unit("m").non_negative(3.0),
    }
}

choice! {
    /// The colour of a flame. An amount of flame `f` stands at 1 − exp(-f) between the faintest and the hottest.
    pub enum FlameColor {
        /// The colours of glowing soot.
        Blackbody {
            /// The temperature of the faintest flame.
            coolest: f64 = 1200.0 => unit("K").slider(800.0, 3000.0).limits(500.0, 40_000.0),
            /// That of the hottest.
            hottest: f64 = 2900.0 => unit("K").slider(1500.0, 8000.0).limits(500.0, 40_000.0),
        },
        /// Any colours.
        Gradient {
            /// From the faintest flame at 0 to the hottest at 1. Its alpha multiplies the light.
            colors: Gradient = Gradient {
                colors: vec![[0.0, 0.02, 0.1, 1.0], [0.6, 0.1, 0.6, 1.0], [1.0, 0.7, 0.95, 1.0]],
                alphas: vec![[0.1, 0.0], [1.0, 1.0]],
            },
        },
    }
}

/// The name of a fluid of the same effect. Empty until one is chosen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FluidName(pub String);

describe!(FluidName, Kind::FluidName, Text, |name| name.0.clone(), |text| {
    Some(Self(text.clone()))
});

impl Fluid {
    /// The side of a cell, in metres.
    pub fn cell_side(&self) -> f64 {
        self.size.into_iter().fold(0.0, f64::max) / f64::from(self.resolution)
    }

    /// How many cells it has along each axis.
    pub fn cells(&self) -> [u32; 3] {
        self.size.map(|side| ((side / self.cell_side()).round() as u32).max(1))
    }
}

impl FieldPath {
    pub fn fluid(index: usize) -> Self {
        Self::default().then("fluids").then(index)
    }
}
