//! The engine's calls for one playing pack. Those for an id that has been removed do nothing.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use mote_runtime::{Stop, Transform, TriggerPayload, authoring::PackPlayer};
use wasm_bindgen::prelude::*;

use crate::{effect::Effect, engine::Engine};

/// From a position, a quaternion and a scale.
pub fn transform(numbers: &[f32]) -> Transform {
    Transform {
        translation: Vec3::from_slice(numbers),
        rotation: Quat::from_slice(&numbers[3..]),
        scale: numbers[7],
    }
}

impl Engine {
    fn with_player<T>(
        &mut self,
        id: u32,
        call: impl FnOnce(&mut PackPlayer, &mut mote_runtime::Engine) -> T,
    ) -> Option<T> {
        self.players.get_mut(&id).map(|player| call(player, &mut self.runtime))
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn spawn(&mut self, id: u32, effect: &Effect, place: &[f32], seed: u32) {
        let player = PackPlayer::start(&mut self.runtime, &effect.scene, transform(place), seed);
        self.players.insert(id, player);
    }

    pub fn remove(&mut self, id: u32) {
        self.players.remove(&id).into_iter().for_each(|it| it.remove(&mut self.runtime));
    }

    pub fn reload(&mut self, id: u32, effect: &Effect) {
        self.with_player(id, |player, engine| player.reload(engine, &effect.scene));
    }

    pub fn restart(&mut self, id: u32) {
        self.with_player(id, PackPlayer::restart);
    }

    pub fn set_transform(&mut self, id: u32, place: &[f32]) {
        self.with_player(id, |player, engine| player.set_transform(engine, transform(place)));
    }

    pub fn teleport(&mut self, id: u32, place: &[f32]) {
        self.with_player(id, |player, engine| player.teleport(engine, transform(place)));
    }

    /// A toggle is 0 or 1.
    pub fn set_parameter(&mut self, id: u32, name: &str, numbers: &[f64]) -> Result<(), JsError> {
        let value = match *numbers {
            [number] => number.into(),
            [x, y, z] => [x, y, z].map(|it| it as f32).into(),
            [r, g, b, a] => [r, g, b, a].map(|it| it as f32).into(),
            _ => return Err(JsError::new(&format!("{name} was given {} numbers", numbers.len()))),
        };
        self.with_player(id, |player, engine| player.set_parameter(engine, name, value))
            .transpose()?;
        Ok(())
    }

    /// `numbers` are a position, a normal and a colour. The runtime ignores a part that is NaN.
    pub fn trigger(&mut self, id: u32, name: &str, numbers: &[f32]) {
        let payload = TriggerPayload::at(Vec3::from_slice(numbers))
            .with_normal(Vec3::from_slice(&numbers[3..]))
            .with_color(Vec4::from_slice(&numbers[6..]));
        self.with_player(id, |player, engine| {
            player.for_each(engine, |it| it.trigger_with(name, payload))
        });
    }

    /// `nodes` has a world matrix for each node. One that starts with NaN, like a weight that is NaN, is left out.
    pub fn set_pose(
        &mut self,
        id: u32,
        actor: &str,
        nodes: &[f32],
        weights: &[f32],
    ) -> Result<(), JsError> {
        let node = |index: usize, _: &str| {
            let matrix = nodes.as_chunks::<16>().0.get(index).filter(|it| !it[0].is_nan())?;
            Some(Affine3A::from_mat4(Mat4::from_cols_array(matrix)))
        };
        let weight = |index: usize| weights.get(index).copied().filter(|it| !it.is_nan());
        self.with_player(id, |player, engine| player.pose_actor(engine, actor, node, weight))
            .transpose()?;
        Ok(())
    }

    pub fn clear_pose(&mut self, id: u32, actor: &str) {
        self.with_player(id, |player, engine| player.for_each(engine, |it| it.clear_pose(actor)));
    }

    pub fn stop(&mut self, id: u32, clears: bool) {
        let how = if clears { Stop::Clear } else { Stop::Drain };
        self.with_player(id, |player, engine| player.stop(engine, how));
    }

    pub fn set_visible(&mut self, id: u32, is_visible: bool) {
        self.with_player(id, |player, engine| player.set_visible(engine, is_visible));
    }

    pub fn is_finished(&self, id: u32) -> bool {
        self.players.get(&id).is_none_or(|player| player.is_finished(&self.runtime))
    }

    pub fn alive(&self, id: u32) -> f64 {
        self.players.get(&id).map_or(0, |player| player.alive(&self.runtime)) as f64
    }
}
