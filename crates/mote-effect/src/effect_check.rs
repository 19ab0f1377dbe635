//! Validates a whole effect: each field, then the rules that span several.

use std::collections::HashSet;

use crate::{
    Collider, Described, Effect, Emission, Fault, Field, FieldPath, Repeat, check_field, limits,
};

impl Effect {
    /// An effect that passes can be played, and saved and read again.
    pub fn check(&self) -> Result<(), Fault> {
        check_field(&Field::of("", "", self), &self.to_value())?;
        self.check_relations()
    }

    /// The rules that span several fields.
    pub(crate) fn check_relations(&self) -> Result<(), Fault> {
        let mut names = HashSet::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let field = |name| FieldPath::emitter(index).then(name);
            if !names.insert(&emitter.name) {
                let problem = format!("another emitter is already named {:?}", emitter.name);
                return Err(Fault::new(field("name"), problem));
            }
            for (entry, emission) in emitter.emission.iter().enumerate() {
                if let Emission::Burst { period: Some(period), repeat, .. } = emission
                    && *repeat != Repeat::Once
                    && *period < limits::SHORTEST_PERIOD
                {
                    let least = limits::SHORTEST_PERIOD;
                    let problem = format!("a repeating burst needs a period of at least {least} s");
                    return Err(Fault::new(field("emission").then(entry).then("period"), problem));
                }
            }
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            if matches!(collider, Collider::Plane { normal: [0.0, 0.0, 0.0], .. }) {
                let field = FieldPath::default().then("colliders").then(index).then("normal");
                return Err(Fault::new(field, "must point somewhere"));
            }
        }
        self.check_fluids()?;
        self.lineage()?;
        self.check_parameters(&())
    }
}
