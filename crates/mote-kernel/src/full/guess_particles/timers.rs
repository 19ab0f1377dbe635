//! Guesses which members are the particles' age, life, lifetime and flags.

use std::collections::BTreeSet;

use mote_effect::{FullKernel, Particles};
use naga::ScalarKind;

use super::{Candidate, RoleAssigner, best_of};
use crate::full::{
    Full,
    aliases::Aliases,
    buffers::last_name,
    data_flow::{DataFlow, without_component},
    roles::{AGE, DEAD_FLAG, FLAG, LIFE, LIFETIME, Role},
    tracer::Source,
};
use crate::names::{has_word, is_step_name, rank};

impl Full {
    pub(super) fn guess_timers(&self, particles: &mut Particles, pick: &mut RoleAssigner) {
        let [position, velocity] = [&particles.position, &particles.velocity]
            .map(|name| Aliases::new(name.as_deref(), &FullKernel::default()));
        // `age` counts down in some kernels, and `life` up in others.
        let does = |members: &BTreeSet<String>, name: &str| {
            members.iter().any(|member| name == member || name.ends_with(&format!(".{member}")))
        };
        let direction = |name: &str| {
            let [falls, rises] =
                [&self.usage.decremented, &self.usage.incremented].map(|it| does(it, name));
            let by_any_uniform = || {
                self.counts_down(name, |_| true).filter(|_| falls == rises && has_word(name, LIFE))
            };
            self.counts_down(name, is_step_name)
                .or_else(by_any_uniform)
                .map_or((falls, rises), |it| (it, !it))
        };
        let (falls, rises) = (|name: &str| direction(name).0, |name: &str| direction(name).1);
        let timer = |it: &Candidate| {
            // A timer is often kept in a position's or velocity's fourth component.
            let is_spare = it.name.ends_with(".w")
                && [&position, &velocity]
                    .iter()
                    .any(|vector| vector.has(last_name(without_component(&it.name))))
                && !self
                    .all_flows()
                    .any(|flow| flow.operands.angles.contains(&Source::Member(it.label.clone())));
            let is_span = has_word(&it.label, "duration lifespan").then_some(300);
            // It may also be one of several in a vector of their own.
            let vector = without_component(&it.label);
            let is_packed = (has_word(vector, LIFE) || rank(vector, AGE).is_some()).then_some(400);
            best_of(&it.label, LIFE)
                .or(best_of(&it.label, AGE))
                .or(is_span)
                .or(is_packed)
                .or(is_spare.then_some(usize::MAX))
        };
        let spans: Vec<String> = pick
            .members
            .iter()
            .filter(|it| has_word(&it.label, LIFETIME))
            .map(|it| it.name.clone())
            .collect();
        pick.fill(&mut particles.age, Role::Number, |it| {
            match (rises(&it.name), falls(&it.name)) {
                // Whatever its name, what rises and is measured against a lifetime is the age.
                (true, false) => timer(it).or(spans
                    .iter()
                    .any(|span| self.compares(Some(&it.name), span))
                    .then_some(500)),
                (false, false) => rank(&it.label, "age").filter(|_| self.is_used(&it.aliases())),
                _ => None,
            }
        });
        let is_life_given = particles.life.is_some();
        let has_age = particles.age.as_ref().is_some_and(|age| !age.is_empty());
        pick.fill(&mut particles.life, Role::Number, |it| match falls(&it.name) {
            _ if !self.is_used(&it.aliases()) => None,
            _ if rank(&it.label, FLAG).is_some() => Some(0),
            true => timer(it).map(|rank| rank.saturating_add(1).min(1000)),
            false if self.is_flag(it, &position) && !velocity.has(without_component(&it.name)) => {
                Some(2000)
            }
            false => rank(&it.label, LIFE).filter(|_| !has_age).map(|rank| rank + 1001),
        });
        // Where threads claim births, an age of 0 is all that marks a slot as free.
        if particles.life.as_deref() == Some("") && !is_life_given && has_age {
            let age = Aliases::new(particles.age.as_deref(), &FullKernel::default());
            let claims = |flow: &DataFlow| {
                flow.assignments.iter().any(|it| it.is_decrement) && age.are_set(flow)
            };
            let has_other_end = pick
                .members
                .iter()
                .any(|it| has_word(&it.label, LIFETIME) || rank(&it.label, DEAD_FLAG).is_some());
            if self.all_flows().any(claims) && !has_other_end {
                particles.life.clone_from(&particles.age);
            }
        }
        pick.fill(&mut particles.dead, Role::Number, |it| rank(&it.label, DEAD_FLAG));
        pick.fill(&mut particles.lifetime, Role::Number, |it| {
            // Whatever its name, it is what the age is measured against.
            let ends_age = self.compares(particles.age.as_deref(), &it.name);
            rank(&it.label, LIFETIME)
                .or(ends_age.then_some(usize::MAX))
                .filter(|_| !falls(&it.name))
        });
    }

    /// Whether an integer must not be 0 for the particle to move, and is set to 0 by the pass that moves it.
    fn is_flag(&self, candidate: &Candidate, position: &Aliases) -> bool {
        let flag = candidate.aliases();
        let is_of_pass = |flow: &DataFlow| {
            let mut moves =
                position.stores(flow).filter(|it| position.are_in(&it.sources)).peekable();
            moves.peek().is_some()
                && moves.all(|it| {
                    it.conditions.guards.iter().any(|it| flag.has(&it.member) && it.passing > 0.0)
                })
                && flag.stores(flow).any(|it| it.constant == Some(0.0))
        };
        candidate.member.lanes.scalar != ScalarKind::Float && self.all_flows().any(is_of_pass)
    }

    /// Whether the step is taken from a member or added to it, perhaps by way of a variable. `None` if neither or both.
    fn counts_down(&self, member: &str, is_step: fn(&str) -> bool) -> Option<bool> {
        let member = Aliases::new(Some(member), &FullKernel::default());
        let is_only_source = |it: &Source| match it {
            // A share of life is counted as in `(span * left - dt) / span`.
            Source::Member(name) => {
                member.are_in(&[it.clone()].into())
                    || (rank(name, LIFETIME).is_some() && rank(name, LIFE).is_none())
            }
            _ => true,
        };
        let steps = self.all_flows().flat_map(|flow| &flow.increments).filter(|it| {
            let is_member = member.are_in(&it.copied)
                || (member.are_in(&it.target) && it.target.iter().all(is_only_source));
            is_member
                && self.all_flows().any(|flow| member.are_advanced(flow))
                && it.others.is_empty()
                && is_step(&it.uniform)
        });
        let mut directions = steps.map(|it| it.is_subtracted);
        directions.next().filter(|first| directions.all(|other| other == *first))
    }

    /// Whether an entry point compares one member with just the other, or divides them.
    fn compares(&self, first: Option<&str>, second: &str) -> bool {
        let [first, second] =
            [first, Some(second)].map(|it| Aliases::new(it, &FullKernel::default()));
        let mut ratios = self.all_flows().flat_map(|flow| &flow.operands.ratios);
        ratios.any(|[a, b]| (first.has(a) && second.has(b)) || (first.has(b) && second.has(a)))
    }
}
