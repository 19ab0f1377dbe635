//! Resolves the members that a full kernel's settings name.

use mote_effect::{Fault, FieldPath, Start};
use naga::ScalarKind;

use super::{
    Full, Sheet,
    buffers::{BufferMember, split_vector},
    members::{Drawn, MemberLayout, StartValue},
    plan::{List, Planner, field, unknown},
    roles::{Role, roles},
};

impl Full {
    /// A member of the buffer `main`, or `buffer.member` of any.
    pub(super) fn member(&self, main: usize, name: &str) -> Option<(usize, BufferMember)> {
        let within = |buffer: usize, path| Some((buffer, self.buffers[buffer].member(path)?));
        let (owner, path) = name.split_once('.').unwrap_or((name, ""));
        let of_owner = || within(self.buffer_named(owner)?, path);
        let across_buffers = || {
            let parts: Vec<usize> =
                name.split(',').map(|it| self.buffer_named(it)).collect::<Option<_>>()?;
            Some((
                parts[0],
                split_vector(&parts.iter().map(|&it| &self.buffers[it]).collect::<Vec<_>>())?,
            ))
        };
        let own = || within(main, name);
        // In a buffer of vectors, `x` would otherwise be a component even where it names a buffer.
        match self.buffers[main].holds_structs() {
            true => own().or_else(of_owner),
            false => of_owner().or_else(own),
        }
        .or_else(across_buffers)
    }
}

impl Planner<'_> {
    fn main_buffer(&self) -> Result<Option<usize>, Fault> {
        let name = self.settings.particles.buffer.as_deref().filter(|name| !name.is_empty());
        name.map(|name| self.buffer(name, field("particles").then("buffer"))).transpose()
    }

    fn layout(&self, (buffer, member): (usize, BufferMember)) -> MemberLayout {
        let declared = &self.full.buffers[buffer];
        let mut stores = [self.store_of[buffer]; 4];
        let parts = member.path.split(',').filter(|_| member.spans_buffers());
        for (store, part) in
            stores.iter_mut().zip(parts.filter_map(|it| self.full.buffer_named(it)))
        {
            *store = self.store_of[part];
        }
        MemberLayout {
            stores,
            first_word: declared.header_bytes / 4 + member.first_word,
            stride: declared.stride / 4,
            lane_stride: member.lane_stride,
            width: member.lanes.width as u32,
            scalar: member.lanes.scalar,
        }
    }

    /// The integer that a name such as `cells.z` stands for. It starts with its buffer's.
    pub(super) fn integer(&self, name: &str, place: FieldPath) -> Result<MemberLayout, Fault> {
        let (buffer, path) = name.split_once('.').unwrap_or((name, ""));
        let buffer = self.buffer(buffer, place.clone())?;
        let declared = &self.full.buffers[buffer];
        let member = declared.member(path);
        let member =
            member.filter(|it| it.lanes.scalar != ScalarKind::Float && it.lanes.width == 1);
        let missing = || unknown(place, "integer named", name, &declared.integer_names());
        Ok(self.layout((buffer, member.ok_or_else(missing)?)))
    }

    pub(super) fn drawn(&self) -> Result<Drawn, Fault> {
        let Some(main) = self.main_buffer()? else { return Ok(Drawn::default()) };
        let mut drawn = Drawn { stores: vec![self.store_of[main]], ..Drawn::default() };
        for (source, (role_name, role, name)) in
            drawn.sources.iter_mut().zip(roles(&self.settings.particles))
        {
            let Some(name) = name.filter(|name| !name.is_empty()) else { continue };
            let place = field("particles").then(role_name);
            let found = self.full.member(main, name).filter(|(_, member)| role.accepts(member));
            let what = format!("member for a {role_name} named");
            let missing =
                || unknown(place.clone(), &what, name, &self.full.member_names(main, role));
            let member = self.layout(found.ok_or_else(missing)?);
            for index in member.stores {
                let store = &self.stores[index];
                if store.length < self.settings.capacity {
                    let problem = format!("`{}` is shorter than the capacity", store.name);
                    return Err(Fault::new(place, problem));
                } else if !drawn.stores.contains(&index) {
                    drawn.stores.push(index);
                }
            }
            *source = Some(member);
        }
        Ok(if drawn.sources[0].is_some() { drawn } else { Drawn::default() })
    }

    pub(super) fn start(&self, drawn: &Drawn) -> Result<Vec<StartValue>, Fault> {
        let main = self.main_buffer()?.or((!self.stores.is_empty()).then_some(0));
        let sheet = Sheet::among(
            self.settings.start.iter().flat_map(|it| it.values()),
            self.settings.capacity,
        );
        let one = |(name, value): (&String, &Start)| {
            let place: FieldPath = field("start").then(name.as_str());
            let found = main.and_then(|main| self.full.member(main, name));
            let known = |main| {
                [Role::Place, Role::Number].map(|it| self.full.member_names(main, it)).concat()
            };
            let missing =
                || unknown(place.clone(), "member", name, &main.map(known).unwrap_or_default());
            let found = found.ok_or_else(missing)?;
            let is_slot = matches!(value, Start::Edge { .. } | Start::Triangle { .. });
            if is_slot || *value == Start::EdgeLength {
                let problem = match (sheet, found.1.lanes.scalar == ScalarKind::Float) {
                    (None, _) => Some("it needs a position that starts as a `Sheet`"),
                    (_, true) => is_slot.then_some("a slot needs an integer"),
                    (_, false) => (!is_slot).then_some("a length needs a float"),
                };
                problem.map_or(Ok(()), |problem| Err(Fault::new(place, problem)))?;
            }
            let is_initial_data = self.full.feeds_spawn_pass(found.0, self.settings);
            let member = self.layout(found);
            let is_it = |it: &Option<MemberLayout>| {
                it.is_some_and(|it| {
                    (it.store(), it.first_word) == (member.store(), member.first_word)
                })
            };
            Ok(StartValue {
                member,
                value: value.clone(),
                is_initial_data,
                role: drawn.sources.iter().position(is_it),
            })
        };
        self.settings.start.iter().flatten().map(one).collect()
    }

    /// Finds the lists that start with every slot and that the passes only take from.
    pub(super) fn mark_lists_of_every_slot(&mut self, start: &[StartValue]) {
        for store in start.iter().filter(|it| it.value == Start::Index).map(|it| it.member.store())
        {
            let mut names = (0..self.store_of.len()).filter(|&it| self.store_of[it] == store);
            let is_only_taken_from = names.clone().all(|it| !self.full.is_written(it))
                && names.any(|it| self.full.buffers[it].has_counter);
            if is_only_taken_from && self.stores[store].list == List::None {
                self.stores[store].list = List::EverySlot;
            }
        }
    }
}
