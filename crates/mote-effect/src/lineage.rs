//! The parent and child graph of an effect's emitters.

use std::collections::HashMap;

use crate::{Effect, Fault, FieldPath, limits};

/// Each list but `order` has an entry for each emitter of the effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lineage {
    /// The index of each of its emission entries that has a parent, with that parent's index.
    pub parents: Vec<Vec<(usize, usize)>>,
    /// 0 with no parent, and otherwise one more than any parent's.
    pub generations: Vec<usize>,
    /// The emitters' indices, by generation.
    pub order: Vec<usize>,
}

impl Effect {
    /// Fails at a parent that does not exist, a cycle, or a chain that is too long.
    pub fn lineage(&self) -> Result<Lineage, Fault> {
        let indices: HashMap<_, _> =
            self.emitters.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let mut parents = vec![Vec::new(); self.emitters.len()];
        for (child, emitter) in self.emitters.iter().enumerate() {
            for (entry, emission) in emitter.emission.iter().enumerate() {
                let Some(name) = emission.parent() else { continue };
                match indices.get(name) {
                    Some(parent) => parents[child].push((entry, *parent)),
                    None if name.is_empty() => {}
                    None => {
                        let problem = self.no_such_emitter(name);
                        return Err(Fault::new(parent_field(child, entry), problem));
                    }
                }
            }
        }
        let mut walk = Walk {
            effect: self,
            parents: &parents,
            generations: vec![None; parents.len()],
            chain: Vec::new(),
        };
        let generations = (0..parents.len())
            .map(|index| walk.generation(index))
            .collect::<Result<Vec<_>, _>>()?;
        let mut order: Vec<_> = (0..parents.len()).collect();
        order.sort_by_key(|index| generations[*index]);
        Ok(Lineage { parents, generations, order })
    }
}

fn parent_field(child: usize, entry: usize) -> FieldPath {
    FieldPath::emitter(child).then("emission").then(entry).then("of")
}

struct Walk<'a> {
    effect: &'a Effect,
    parents: &'a [Vec<(usize, usize)>],
    generations: Vec<Option<usize>>,
    /// The emitters being visited, each a child of the next.
    chain: Vec<usize>,
}

impl Walk<'_> {
    fn generation(&mut self, child: usize) -> Result<usize, Fault> {
        if let Some(generation) = self.generations[child] {
            return Ok(generation);
        }
        self.chain.push(child);
        let mut generation = 0;
        for &(entry, parent) in &self.parents[child] {
            let fault = |problem| Err(Fault::new(parent_field(child, entry), problem));
            if let Some(start) = self.chain.iter().position(|index| *index == parent) {
                let cycle = self.chain[start..].iter().chain([&parent]).rev();
                let names: Vec<_> =
                    cycle.map(|index| format!("{:?}", self.effect.emitters[*index].name)).collect();
                return fault(format!(
                    "emitters spawn each other in a cycle: {}",
                    names.join(" → ")
                ));
            }
            if self.chain.len() < limits::GENERATIONS {
                generation = generation.max(self.generation(parent)? + 1);
            }
            if self.chain.len().max(generation) >= limits::GENERATIONS {
                return fault(format!(
                    "the chain of parents is over the limit of {} emitters",
                    limits::GENERATIONS
                ));
            }
        }
        self.chain.pop();
        self.generations[child] = Some(generation);
        Ok(generation)
    }
}
