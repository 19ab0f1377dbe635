//! The node hierarchy at rest: which meshes show, and the transforms of nodes, joints and instances.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use glam::{DMat4, DQuat, DVec3, DVec4};

use super::{
    ModelFault,
    accessor::AccessorReader,
    file::File,
    list,
    schema::{Node, Scene, Skin},
};

/// A mesh as one node shows it.
#[derive(Default)]
pub struct MeshNode {
    /// The property that names the mesh, for messages.
    pub user: String,
    /// `None` in a file with no scene.
    pub node: Option<usize>,
    pub mesh: usize,
    pub transform: DMat4,
    pub morph_weights: Option<Vec<f64>>,
    /// Each joint's transform times its inverse bind matrix, if the node has a skin.
    pub joints: Option<Rc<[DMat4]>>,
    /// The accessors of `EXT_mesh_gpu_instancing`: translation, rotation and scale.
    pub instancing: [Option<usize>; 3],
}

impl MeshNode {
    /// Each instance's transform within the node. Without instancing there is one, the identity.
    pub fn instances(&self, file: &File) -> Result<Vec<DMat4>, ModelFault> {
        let open = |index: usize, width| {
            self.instancing[index].map(|it| AccessorReader::open(file, it, &[width])).transpose()
        };
        let parts = [open(0, 3)?, open(1, 4)?, open(2, 3)?];
        let count = parts.iter().flatten().map(|it| it.count).max().unwrap_or(1);
        let [translation, rotation, scale] = &parts;
        let instance = |index| {
            compose(
                translation.as_ref().map_or([0.0; 3], |it| it.get(index, [0.0; 3])),
                rotation.as_ref().map(|it| it.get(index, [0.0; 4])),
                scale.as_ref().map(|it| it.get(index, [1.0; 3])),
            )
        };
        Ok((0..count).map(instance).collect())
    }
}

/// The meshes of the default scene, or else of the first that is not empty. A file with no scene shows all its meshes.
pub fn placements(file: &File) -> Result<Vec<MeshNode>, ModelFault> {
    let scenes = list(&file.json["scenes"]);
    if scenes.is_empty() {
        let meshes = 0..list(&file.json["meshes"]).len();
        return Ok(meshes.map(|mesh| MeshNode { mesh, ..MeshNode::default() }).collect());
    }
    let chosen = file.json["scene"].as_u64().map(|index| index as usize);
    let chosen = chosen.or_else(|| scenes.iter().position(|it| !list(&it["nodes"]).is_empty()));
    let Scene { nodes: mut pending } = file.get("scenes", chosen.unwrap_or(0), "`scene`")?;

    let mut hierarchy = Hierarchy::new(file);
    let (mut seen, mut placed) = (HashSet::new(), Vec::new());
    while let Some(index) = pending.pop() {
        if !seen.insert(index) {
            return Err(ModelFault::NotATree(index));
        }
        let node: Node = file.get("nodes", index, "the scene")?;
        let (instancing, visibility) =
            node.extensions.map_or((None, None), |it| (it.instancing, it.visibility));
        if visibility.is_some_and(|it| it.visible == Some(false)) {
            continue;
        }
        pending.extend(node.children);
        let Some(mesh) = node.mesh else { continue };
        let instancing = instancing.unwrap_or_default().attributes;
        placed.push(MeshNode {
            user: format!("nodes[{index}].mesh"),
            node: Some(index),
            mesh,
            transform: hierarchy.world_transform(index)?,
            morph_weights: node.weights,
            joints: node.skin.map(|skin| hierarchy.joints(skin, index)).transpose()?,
            instancing: ["TRANSLATION", "ROTATION", "SCALE"].map(|it| instancing.get(it).copied()),
        });
    }
    Ok(placed)
}

/// Works out each node's and skin's transforms once.
struct Hierarchy<'a> {
    file: &'a File,
    parents: HashMap<usize, usize>,
    transforms: HashMap<usize, DMat4>,
    skins: HashMap<usize, Rc<[DMat4]>>,
}

impl<'a> Hierarchy<'a> {
    fn new(file: &'a File) -> Self {
        let parents = list(&file.json["nodes"]).iter().enumerate().flat_map(|(parent, node)| {
            let children = list(&node["children"]).iter().filter_map(|child| child.as_u64());
            children.map(move |child| (child as usize, parent))
        });
        Self { file, parents: parents.collect(), transforms: HashMap::new(), skins: HashMap::new() }
    }

    fn world_transform(&mut self, node: usize) -> Result<DMat4, ModelFault> {
        let (mut unknown, mut next) = (Vec::new(), Some(node));
        while let Some(index) = next.filter(|index| !self.transforms.contains_key(index)) {
            if unknown.len() > self.parents.len() {
                return Err(ModelFault::NotATree(index));
            }
            unknown.push(index);
            next = self.parents.get(&index).copied();
        }
        let mut transform = next.map_or(DMat4::IDENTITY, |known| self.transforms[&known]);
        for index in unknown.into_iter().rev() {
            let node: Node = self.file.get("nodes", index, "a skin")?;
            transform *= match node.matrix {
                Some(matrix) => DMat4::from_cols_array(&matrix),
                None => compose(node.translation, node.rotation, node.scale),
            };
            self.transforms.insert(index, transform);
        }
        Ok(transform)
    }

    fn joints(&mut self, index: usize, node: usize) -> Result<Rc<[DMat4]>, ModelFault> {
        if let Some(known) = self.skins.get(&index) {
            return Ok(known.clone());
        }
        let (file, identity) = (self.file, DMat4::IDENTITY.to_cols_array());
        let skin: Skin = file.get("skins", index, format_args!("nodes[{node}].skin"))?;
        let inverses = skin.inverse_bind_matrices.map(|it| AccessorReader::open(file, it, &[16]));
        let inverses = inverses.transpose()?;
        let joints = skin.joints.iter().enumerate().map(|(place, joint)| {
            let inverse = inverses.as_ref().map_or(identity, |all| all.get(place, identity));
            Ok(self.world_transform(*joint)? * DMat4::from_cols_array(&inverse))
        });
        let joints: Rc<[_]> = joints.collect::<Result<_, ModelFault>>()?;
        self.skins.insert(index, joints.clone());
        Ok(joints)
    }
}

fn compose(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // A quantized quaternion is only nearly of length 1.
    let rotation = rotation.and_then(|it| DVec4::from(it).try_normalize());
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.into(),
    )
}
