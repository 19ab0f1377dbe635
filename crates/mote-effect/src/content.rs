//! What a `.ron` file holds.

use std::sync::Arc;

use crate::{
    BakeSettings, Comments, Described, Effect, Fault, Field, Kind, LineEnding, Scene, Value,
    check_field, text,
};

/// An effect or a scene. Clones share it.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Effect(Arc<Effect>),
    Scene(Arc<Scene>),
}

impl Content {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Effect(_) => Effect::kind(),
            Self::Scene(_) => Scene::kind(),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Effect(effect) => effect.to_value(),
            Self::Scene(scene) => scene.to_value(),
        }
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        let effect = Effect::from_value(value).map(Self::from);
        effect.or_else(|| Scene::from_value(value).map(Self::from))
    }

    pub fn effect(&self) -> Option<&Arc<Effect>> {
        if let Self::Effect(effect) = self { Some(effect) } else { None }
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        if let Self::Scene(scene) = self { Some(scene) } else { None }
    }

    pub fn bake_settings(&self) -> &BakeSettings {
        match self {
            Self::Effect(effect) => &effect.bake,
            Self::Scene(scene) => &scene.bake,
        }
    }

    pub fn stage(&self) -> &crate::Stage {
        match self {
            Self::Effect(effect) => &effect.stage,
            Self::Scene(scene) => &scene.stage,
        }
    }

    /// Content that passes can be played, and saved and read again.
    pub fn check(&self) -> Result<(), Fault> {
        check_field(&Field::new("", "", self.kind(), Value::Absent), &self.to_value())?;
        self.check_relations()
    }

    pub(crate) fn check_relations(&self) -> Result<(), Fault> {
        match self {
            Self::Effect(effect) => effect.check_relations(),
            Self::Scene(scene) => scene.check_relations(),
        }
    }

    /// The saved form: the house layout, with defaults left out.
    pub fn to_ron(&self) -> String {
        self.to_commented_ron(&Comments::default(), LineEnding::Lf)
    }

    /// The saved form, with each comment beside its value. A field with a comment is written even at its default.
    pub fn to_commented_ron(&self, comments: &Comments, line_ending: LineEnding) -> String {
        line_ending.apply(text::write_document(&self.kind(), &self.to_value(), comments))
    }
}

impl From<Effect> for Content {
    fn from(effect: Effect) -> Self {
        Self::Effect(Arc::new(effect))
    }
}

impl From<Scene> for Content {
    fn from(scene: Scene) -> Self {
        Self::Scene(Arc::new(scene))
    }
}

impl Effect {
    /// The saved form: the house layout, with defaults left out.
    pub fn to_ron(&self) -> String {
        text::write_document(&Self::kind(), &self.to_value(), &Comments::default())
    }
}
