//! Reads a glTF model as an actor: unposed, with its nodes, skins, morph targets and clips.

use std::{collections::HashMap, ops::Range, path::PathBuf};

use glam::{Affine3A, DMat4, DQuat, DVec3, Vec3};
use mote_effect::{Diagnostic, list_names};
use mote_runtime::{
    NodeTransform, Rig,
    authoring::{Displacement, Influence, Joint, Model, MorphTarget, RigData, RigNode, Vertex},
};

use super::{
    ModelFault,
    accessor::AccessorReader,
    animation::{self, name_of},
    file::{File, list},
    material::PartList,
    nodes::{self, MeshNode},
    primitive::{self, Triangles},
    schema::{Mesh, Node, Primitive, Skin},
};
use crate::location::Location;

/// The most vertices that are read for morph targets, displaced or not.
const MAX_MORPH_READS: usize = 1 << 27;

/// The model's external buffers are added to `watched`.
pub(crate) fn read(location: &Location, watched: &mut Vec<PathBuf>) -> Result<Rig, Diagnostic> {
    let rig = match File::open(location, watched) {
        Err(ModelFault::NotGltf) => Err(ModelFault::ActorFormat),
        file => file.and_then(|file| RigBuilder::new(&file)?.build()),
    };
    rig.map_err(|fault| Diagnostic::error(location.path(), fault))
}

struct RigBuilder<'a> {
    file: &'a File,
    nodes: Vec<RigNode>,
    joints: Vec<Joint>,
    /// By the skin's index, its range of `joints`.
    skins: HashMap<usize, Range<u32>>,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    parts: PartList<'a>,
    influences: Vec<Influence>,
    morph_targets: Vec<MorphTarget>,
    /// By the node's index, its range of `morph_targets`.
    node_targets: HashMap<u32, Range<u32>>,
    displacements: Vec<Displacement>,
    morph_reads: usize,
}

fn affine(matrix: DMat4) -> Affine3A {
    Affine3A::from_mat4(matrix.as_mat4())
}

fn too_many(what: &str, limit: usize) -> ModelFault {
    ModelFault::Rig(format!("it is over the limit of {limit} {what}"))
}

fn read_nodes(file: &File) -> Result<Vec<RigNode>, ModelFault> {
    let count = list(&file.json["nodes"]).len();
    if count > RigData::MAX_NODES {
        return Err(too_many("nodes", RigData::MAX_NODES));
    }
    let (mut nodes, mut parents) = (Vec::new(), vec![None; count]);
    for index in 0..count {
        let node: Node = file.get("nodes", index, "the file")?;
        for child in node.children.into_iter().filter(|child| *child < count) {
            if parents[child].replace(index as u32).is_some() {
                return Err(ModelFault::NotATree(child));
            }
        }
        let rest = match node.matrix {
            Some(matrix) => NodeTransform::from_matrix(affine(DMat4::from_cols_array(&matrix))),
            None => NodeTransform {
                translation: DVec3::from(node.translation).as_vec3(),
                rotation: node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array).as_quat(),
                scale: node.scale.map_or(DVec3::ONE, DVec3::from).as_vec3(),
            },
        };
        nodes.push(RigNode { name: name_of(file, "nodes", index, "node"), parent: None, rest });
    }
    nodes.iter_mut().zip(parents).for_each(|(node, parent)| node.parent = parent);
    Ok(nodes)
}

impl<'a> RigBuilder<'a> {
    fn new(file: &'a File) -> Result<Self, ModelFault> {
        Ok(Self {
            file,
            nodes: read_nodes(file)?,
            joints: Vec::new(),
            skins: HashMap::new(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            parts: PartList::new(file),
            influences: Vec::new(),
            morph_targets: Vec::new(),
            node_targets: HashMap::new(),
            displacements: Vec::new(),
            morph_reads: 0,
        })
    }

    fn build(mut self) -> Result<Rig, ModelFault> {
        self.check_joints()?;
        let mut placements = nodes::placements(self.file)?;
        placements.sort_by_key(|it| it.node);
        placements.iter().try_for_each(|placement| self.add_mesh(placement))?;
        if self.triangles.is_empty() {
            return Err(ModelFault::Empty);
        }
        let model = Model::new(self.vertices, self.triangles).ok_or(ModelFault::NotFinite)?;
        let data = RigData {
            clips: animation::clips(self.file, &self.node_targets)?,
            nodes: self.nodes,
            joints: self.joints,
            model: model.with_parts(self.parts.parts),
            influences: self.influences,
            morph_targets: self.morph_targets,
            displacements: self.displacements,
        };
        Rig::new(data).map_err(ModelFault::Rig)
    }

    fn node_names(&self, nodes: impl Iterator<Item = usize>) -> String {
        list_names(nodes.map(|node| self.nodes[node].name.as_str()))
    }

    /// Posing at rest would find a missing joint too, but could not say what the file has.
    fn check_joints(&self) -> Result<(), ModelFault> {
        let count = self.nodes.len();
        for (index, skin) in list(&self.file.json["skins"]).iter().enumerate() {
            let mut joints = list(&skin["joints"]).iter().filter_map(|joint| joint.as_u64());
            if let Some(joint) = joints.find(|joint| *joint >= count as u64) {
                let (skin, names) =
                    (name_of(self.file, "skins", index, "skin"), self.node_names(0..count));
                let problem =
                    format!("{skin:?} has node {joint} as a joint, but the file has {count}");
                return Err(ModelFault::Rig(format!("{problem}: {names}")));
            }
        }
        Ok(())
    }

    fn add_joint(&mut self, node: usize, inverse_bind: DMat4) -> Result<u32, ModelFault> {
        if self.joints.len() == RigData::MAX_NODES {
            return Err(too_many("joints", RigData::MAX_NODES));
        }
        self.joints.push(Joint { node: node as u32, inverse_bind: affine(inverse_bind) });
        Ok(self.joints.len() as u32 - 1)
    }

    /// The range of joints of a node's skin, if it has one.
    fn skin_of(&mut self, node: usize) -> Result<Option<Range<u32>>, ModelFault> {
        let file = self.file;
        let Some(index) = file.json["nodes"][node]["skin"].as_u64().map(|it| it as usize) else {
            return Ok(None);
        };
        if !self.skins.contains_key(&index) {
            let skin: Skin = file.get("skins", index, format_args!("nodes[{node}].skin"))?;
            let inverses =
                skin.inverse_bind_matrices.map(|it| AccessorReader::open(file, it, &[16]));
            let (inverses, joints) = (inverses.transpose()?, skin.joints.len());
            let matrices = inverses.as_ref().map_or(joints, |it| it.count);
            if joints == 0 || matrices < joints {
                return Err(ModelFault::Rig(format!(
                    "{:?} has {matrices} inverse bind matrices for its {joints} joints: {}",
                    name_of(file, "skins", index, "skin"),
                    self.node_names(skin.joints.iter().copied())
                )));
            }
            let (first, identity) = (self.joints.len() as u32, DMat4::IDENTITY.to_cols_array());
            for (place, joint) in skin.joints.iter().enumerate() {
                let inverse = inverses.as_ref().map_or(identity, |all| all.get(place, identity));
                self.add_joint(*joint, DMat4::from_cols_array(&inverse))?;
            }
            self.skins.insert(index, first..self.joints.len() as u32);
        }
        Ok(self.skins.get(&index).cloned())
    }

    fn add_mesh(&mut self, placement: &MeshNode) -> Result<(), ModelFault> {
        let file = self.file;
        let mesh: Mesh = file.get("meshes", placement.mesh, &placement.user)?;
        let node = placement.node.unwrap_or_else(|| {
            let name = name_of(file, "meshes", placement.mesh, "mesh");
            self.nodes.push(RigNode { name, parent: None, rest: NodeTransform::IDENTITY });
            self.nodes.len() - 1
        });
        let (skin, first_target) =
            (self.skin_of(node)?, self.add_morph_targets(placement, &mesh, node)?);
        for primitive in &mesh.primitives {
            let part = primitive::read(file, primitive, &[], None)?;
            if part.triangles.is_empty() {
                continue;
            }
            let skin = skin.clone().filter(|_| primitive.attributes.contains_key("JOINTS_0"));
            let instances =
                if skin.is_some() { vec![DMat4::IDENTITY] } else { placement.instances(file)? };
            if part.triangles.len().saturating_mul(instances.len())
                > Model::MAX_TRIANGLES - self.triangles.len()
            {
                return Err(ModelFault::TooLarge);
            }
            for instance in instances {
                let first = self.vertices.len() as u32;
                let at_rest = match (&skin, &placement.joints) {
                    (Some(skin), Some(joints)) => {
                        let joint = self.add_influences(primitive, &part, skin.clone(), node)?;
                        joints[(joint - skin.start) as usize]
                    }
                    _ => {
                        let joint = self.add_joint(node, instance)?;
                        let vertices = first..first + part.vertices.len() as u32;
                        self.influences.extend(vertices.map(|vertex| Influence {
                            vertex,
                            joint,
                            weight: 1.0,
                        }));
                        placement.transform * instance
                    }
                };
                self.add_displacements(primitive, &part, first_target)?;
                let mirrors = at_rest.determinant() < 0.0;
                let triangles = part.triangles.iter().map(|it| it.map(|at| first + at));
                self.triangles
                    .extend(triangles.map(|it| if mirrors { primitive::flip(it) } else { it }));
                self.vertices.extend(&part.vertices);
            }
            self.parts.extend_to(self.triangles.len(), primitive.material);
        }
        Ok(())
    }

    /// Gives the index of the first.
    fn add_morph_targets(
        &mut self,
        placement: &MeshNode,
        mesh: &Mesh,
        node: usize,
    ) -> Result<u32, ModelFault> {
        let counts = mesh.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len));
        let (first, count) = (self.morph_targets.len(), counts.max().unwrap_or(0));
        if first + count > RigData::MAX_NODES {
            return Err(too_many("morph targets", RigData::MAX_NODES));
        }
        let weights = placement.morph_weights.as_ref().or(mesh.weights.as_ref());
        // glTF has no names for morph targets, but most exporters put them here.
        let names = &self.file.json["meshes"][placement.mesh]["extras"]["targetNames"];
        for index in 0..count {
            let unnamed = || format!("{} {index}", self.nodes[node].name);
            let name = names[index].as_str().map_or_else(unnamed, str::to_owned);
            let weight = weights.and_then(|it| it.get(index)).map_or(0.0, |it| *it as f32);
            self.morph_targets.push(MorphTarget { name, weight });
        }
        self.node_targets.insert(node as u32, first as u32..(first + count) as u32);
        Ok(first as u32)
    }

    /// For the vertices of `part`, which are added next. Gives one of the joints that move them.
    fn add_influences(
        &mut self,
        primitive: &Primitive,
        part: &Triangles,
        skin: Range<u32>,
        node: usize,
    ) -> Result<u32, ModelFault> {
        let sets = primitive::influence_sets(self.file, primitive)?;
        let mesh = &self.nodes[node].name;
        if sets.is_empty() {
            let mut names: Vec<_> = primitive.attributes.keys().map(String::as_str).collect();
            names.sort_unstable();
            let names = list_names(names);
            return Err(ModelFault::Rig(format!(
                "{mesh:?} has joints but no WEIGHTS_0; it has {names}"
            )));
        }
        for (source, vertex) in part.sources.iter().zip(self.vertices.len() as u32..) {
            let pairs = sets.iter().flat_map(|(_, joints, weights)| {
                joints.get(*source, [0.0; 4]).into_iter().zip(weights.get(*source, [0.0; 4]))
            });
            let mut pairs: Vec<_> = pairs.filter(|it| it.1 > 0.0 || it.1.is_nan()).collect();
            // Quantized weights only nearly sum to 1. A vertex with none follows the first joint.
            pairs.extend(pairs.is_empty().then_some((0.0, 1.0)));
            let total: f64 = pairs.iter().map(|it| it.1).sum();
            for (joint, weight) in pairs {
                if !(0.0..skin.len() as f64).contains(&joint) {
                    let nodes = skin.clone().map(|it| self.joints[it as usize].node as usize);
                    return Err(ModelFault::Rig(format!(
                        "vertex {source} of {mesh:?} names joint {joint}, but its skin has {}: {}",
                        skin.len(),
                        self.node_names(nodes)
                    )));
                }
                let (joint, weight) = (skin.start + joint as u32, (weight / total) as f32);
                self.influences.push(Influence { vertex, joint, weight });
            }
        }
        Ok(self.influences.last().map_or(skin.start, |it| it.joint))
    }

    /// For the vertices of `part`, which are added next.
    fn add_displacements(
        &mut self,
        primitive: &Primitive,
        part: &Triangles,
        first_target: u32,
    ) -> Result<(), ModelFault> {
        for (attributes, target) in primitive.targets.iter().flatten().zip(first_target..) {
            let open = |name: &str| {
                let accessor =
                    attributes.get(name).filter(|_| primitive.attributes.contains_key(name));
                accessor.map(|it| AccessorReader::open(self.file, *it, &[3])).transpose()
            };
            let accessors = [open("POSITION")?, open("NORMAL")?];
            for (source, vertex) in part.sources.iter().zip(self.vertices.len() as u32..) {
                let [position, normal] = accessors.each_ref().map(|stored| {
                    stored
                        .as_ref()
                        .map_or(Vec3::ZERO, |it| DVec3::from(it.get(*source, [0.0; 3])).as_vec3())
                });
                if position != Vec3::ZERO || normal != Vec3::ZERO {
                    self.displacements.push(Displacement { vertex, target, position, normal });
                }
            }
            self.morph_reads += part.sources.len();
            if self.displacements.len() > RigData::MAX_DISPLACEMENTS
                || self.morph_reads > MAX_MORPH_READS
            {
                return Err(too_many(
                    "vertices moved by morph targets",
                    RigData::MAX_DISPLACEMENTS,
                ));
            }
        }
        Ok(())
    }
}
