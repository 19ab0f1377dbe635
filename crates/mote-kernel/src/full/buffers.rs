//! A full kernel's buffers, and the members of their elements.

use naga::{ArraySize, GlobalVariable, Handle, ScalarKind, Type, TypeInner};

use crate::{
    Normalized,
    checked::CheckedModule,
    source::{Origin, SourceFault},
    wgsl::Lanes,
};

/// Members that are listed for one buffer. Structs of structs can multiply without end.
const MAX_MEMBERS: usize = 1024;
/// Elements that are listed for an array in a struct.
const MAX_ELEMENTS: u32 = 16;

const FLOAT: Lanes = Lanes { scalar: ScalarKind::Float, width: 1 };

// Parts of a matrix, as HLSL's swizzles name them. Its rows are naga's columns.
pub(super) const LAST_COLUMN: &str = "_m03_m13_m23";
pub(super) const LAST_ROW: &str = "_m30_m31_m32";
pub(super) const DIAGONALS: [&str; 3] = ["_m00_m11", "_m00_m11_m22", "_m00_m11_m22_m33"];

/// The kind of structured buffer that is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BufferKind {
    Plain,
    Append,
    Consume,
}

/// A number or vector in each element of a buffer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct BufferMember {
    /// Such as `state.position`. Empty if it is the whole element.
    pub path: String,
    pub first_word: u32,
    /// The words from one component to the next. It is 1 but in a part of a matrix, and 0 if each has a buffer of its own.
    pub lane_stride: u32,
    pub lanes: Lanes,
}

impl BufferMember {
    /// Whether each component has a buffer of its own. The path then lists their names.
    pub fn spans_buffers(&self) -> bool {
        self.lane_stride == 0
    }

    /// Whether it has all the words of `other`, as `x,y` has those of `y`. A vector's fourth component counts as a member of its own.
    pub fn covers(&self, other: &Self) -> bool {
        let words = |it: &Self| it.first_word..it.first_word + it.lanes.width as u32;
        let is_within =
            self.lane_stride == 1 && words(other).all(|word| words(self).contains(&word));
        self == other
            || (is_within && !(self.lanes.width == 4 && other.first_word == self.first_word + 3))
    }
}

#[derive(Clone, Debug)]
pub(super) struct BufferDeclaration {
    pub name: String,
    pub origin: Origin,
    pub purpose: BufferKind,
    pub has_counter: bool,
    /// The coordinates of a texel, if it is a texture in the source, and otherwise 0.
    pub dimensions: u32,
    /// Whether it stands for the scene's depth buffer.
    pub is_depth: bool,
    /// The range that a texture's values are declared to have.
    pub normalized: Option<Normalized>,
    /// The bytes before the array, or all of them if it has none.
    pub header_bytes: u32,
    /// The bytes of each element. It is 0 in a buffer of fixed size.
    pub stride: u32,
    pub members: Vec<BufferMember>,
    /// The diagonal of each transform matrix in an element, and the places where its translation may be.
    pub matrix_parts: Vec<BufferMember>,
    /// The vector whose X it holds, if the buffers beside it hold the other components.
    pub spanning_vector: Option<BufferMember>,
}

impl BufferDeclaration {
    fn new(checked: &CheckedModule<'_>, name: &str, ty: Handle<Type>) -> Self {
        let (label, types) = (checked.label(name), &checked.module.types);
        let purpose = match label.buffer_type.as_str() {
            "AppendStructuredBuffer" => BufferKind::Append,
            "ConsumeStructuredBuffer" => BufferKind::Consume,
            _ => BufferKind::Plain,
        };
        let dimensions = match label.buffer_type.trim_start_matches("RW") {
            "Texture1D" => 1,
            "Texture2D" => 2,
            "Texture3D" | "Texture2DArray" => 3,
            _ => 0,
        };
        let (offset, last) = match &types[ty].inner {
            TypeInner::Struct { members, .. } => {
                members.last().map_or((0, ty), |last| (last.offset, last.ty))
            }
            _ => (0, ty),
        };
        let mut members = Vec::new();
        let (header_bytes, stride) = match types[last].inner {
            TypeInner::Array { base, size: ArraySize::Dynamic, stride } => {
                list_members(checked, base, "", 0, &mut members);
                (offset, stride)
            }
            _ => (types[ty].inner.size(checked.module.to_ctx()), 0),
        };
        let (matrix_parts, members) =
            members.into_iter().partition(|it| matrix_of(&it.path).is_some());
        Self {
            name: label.name,
            origin: label.origin,
            purpose,
            has_counter: false,
            dimensions,
            is_depth: label.is_depth,
            normalized: label.normalized,
            header_bytes,
            stride,
            members,
            matrix_parts,
            spanning_vector: None,
        }
    }

    /// Whether the two have one layout, and so can alias the same memory.
    pub fn has_same_layout(&self, other: &Self) -> bool {
        let places = |buffer: &Self| -> Vec<_> {
            buffer.members.iter().map(|member| (member.first_word, member.lanes.width)).collect()
        };
        (self.header_bytes, self.stride, self.dimensions, places(self))
            == (other.header_bytes, other.stride, other.dimensions, places(other))
    }

    pub fn is_texture(&self) -> bool {
        self.dimensions > 0
    }

    /// Whether it is a texture of the kernel's own, with floats in it.
    pub fn is_float_texture(&self) -> bool {
        let holds_floats = self.members.iter().all(|it| it.lanes.scalar == ScalarKind::Float);
        self.is_texture() && !self.is_depth && holds_floats
    }

    pub fn holds_indices(&self) -> bool {
        let is_index = |member: &BufferMember| member.lanes.scalar != ScalarKind::Float;
        !self.is_texture()
            && self.header_bytes == 0
            && self.stride == 4
            && self.members.iter().all(is_index)
    }

    /// The name under which the data flow has one of its members.
    pub fn source_name<'a>(&'a self, member: &'a BufferMember) -> &'a str {
        let path = matrix_of(&member.path).unwrap_or(&member.path);
        Some(last_name(path)).filter(|it| !it.is_empty()).unwrap_or(&self.name)
    }

    /// Whether its elements are nothing but integers, as those of a list or a grid of cells are.
    pub fn holds_integers(&self) -> bool {
        let is_integer = |member: &BufferMember| member.lanes.scalar != ScalarKind::Float;
        !self.is_texture() && !self.members.is_empty() && self.members.iter().all(is_integer)
    }

    /// Each integer in its elements, as in `cells.z`.
    pub fn integer_names(&self) -> Vec<String> {
        let integers = self.members.iter().filter(|it| it.lanes.scalar != ScalarKind::Float);
        let names = |member: &BufferMember| {
            let whole = joined(&self.name, &member.path);
            match member.lanes.width {
                1 => vec![whole],
                width => {
                    ["x", "y", "z", "w"][..width].iter().map(|it| joined(&whole, it)).collect()
                }
            }
        };
        integers.flat_map(names).collect()
    }

    pub fn holds_structs(&self) -> bool {
        self.members.iter().any(|member| !member.path.is_empty())
    }

    /// The vectors whose components are members of their own, one after the other, such as `vx,vy,vz`, or buffers of their own.
    pub fn split_vectors(&self) -> Vec<BufferMember> {
        let vector = |(at, first): (usize, &BufferMember)| {
            let stem = first.path.strip_suffix(['x', 'X'])?;
            let parts = self.members[at..].iter().zip(["x", "y", "z"]).take_while(|(it, axis)| {
                it.lanes == FLOAT
                    && it.path.strip_prefix(stem).is_some_and(|it| it.eq_ignore_ascii_case(axis))
            });
            let parts: Vec<&str> = parts.map(|(it, _)| it.path.as_str()).collect();
            let lanes = Lanes { width: parts.len(), ..FLOAT };
            (parts.len() > 1).then(|| BufferMember {
                path: parts.join(","),
                lanes,
                ..first.clone()
            })
        };
        self.members
            .iter()
            .enumerate()
            .filter_map(vector)
            .chain(self.spanning_vector.clone())
            .collect()
    }

    /// The member at `path`, which may end in components that follow each other, such as `.xyz` or `.w`.
    pub fn member(&self, path: &str) -> Option<BufferMember> {
        let whole = |path: &str| self.members.iter().find(|member| member.path == path).cloned();
        let of_matrix = || self.matrix_parts.iter().find(|part| part.path == path).cloned();
        let of_floats = || self.split_vectors().into_iter().find(|it| it.path == path);
        whole(path).or_else(of_matrix).or_else(of_floats).or_else(|| {
            let (vector, letters) = path.rsplit_once('.').unwrap_or(("", path));
            let vector = whole(vector).filter(|_| !letters.is_empty())?;
            let mut spellings = ["xyzw", "rgba"].into_iter();
            let first = spellings.find_map(|all| all[..vector.lanes.width].find(letters))?;
            let lanes = Lanes { width: letters.len(), ..vector.lanes };
            Some(BufferMember {
                path: path.to_owned(),
                first_word: vector.first_word + first as u32,
                lane_stride: 1,
                lanes,
            })
        })
    }
}

/// The vector with one component in each of these buffers, if they hold nothing but floats.
pub(super) fn split_vector(parts: &[&BufferDeclaration]) -> Option<BufferMember> {
    let holds_floats = |it: &&BufferDeclaration| {
        matches!(&*it.members, [only] if only.path.is_empty() && only.lanes == FLOAT)
            && !it.is_texture()
    };
    ((2..=4).contains(&parts.len()) && parts.iter().all(holds_floats)).then(|| BufferMember {
        path: parts.iter().map(|it| &*it.name).collect::<Vec<_>>().join(","),
        first_word: 0,
        lane_stride: 0,
        lanes: Lanes { width: parts.len(), ..FLOAT },
    })
}

/// Finds the vectors whose buffers are named for their components, as `posX`, `posY` and `posZ` are.
pub(super) fn find_split_vectors(buffers: &mut [BufferDeclaration]) {
    for index in 0..buffers.len() {
        let Some(stem) = buffers[index].name.strip_suffix(['x', 'X']) else { continue };
        let of_axis = |axis| {
            let is_it = |it: &str| it.eq_ignore_ascii_case(axis);
            buffers.iter().find(|it| it.name.strip_prefix(stem).is_some_and(is_it))
        };
        let parts: Vec<_> = ["x", "y", "z"].into_iter().map_while(of_axis).collect();
        buffers[index].spanning_vector = split_vector(&parts);
    }
}

fn list_members(
    checked: &CheckedModule<'_>,
    ty: Handle<Type>,
    path: &str,
    offset: u32,
    found: &mut Vec<BufferMember>,
) {
    let Type { name, inner } = &checked.module.types[ty];
    let lanes = match *inner {
        TypeInner::Atomic(scalar) => Some(Lanes { scalar: scalar.kind, width: 1 }),
        _ => Lanes::of(inner),
    };
    found.extend(lanes.map(|lanes| BufferMember {
        path: path.to_owned(),
        first_word: offset / 4,
        lane_stride: 1,
        lanes,
    }));
    if let TypeInner::Matrix { columns, rows, .. } = *inner {
        // A vector of three or four floats takes four words.
        let parts = match (columns as u8, rows as u8) {
            (4, 4) => &[(LAST_COLUMN, 3, 4), (LAST_ROW, 12, 1), (DIAGONALS[2], 0, 5)][..],
            (3, 4) => &[(LAST_COLUMN, 3, 4), (DIAGONALS[1], 0, 5)],
            (4, 3) => &[(LAST_ROW, 12, 1), (DIAGONALS[1], 0, 5)],
            (3, 3) => &[(DIAGONALS[1], 0, 5)],
            (2, 2) => &[(DIAGONALS[0], 0, 3)],
            _ => &[],
        };
        found.extend(parts.iter().map(|&(name, first_word, lane_stride)| BufferMember {
            path: joined(path, name),
            first_word: offset / 4 + first_word,
            lane_stride,
            lanes: Lanes { scalar: ScalarKind::Float, width: name.matches('m').count() },
        }));
    }
    if let TypeInner::Array { base, size: ArraySize::Constant(length), stride } = *inner
        && !path.is_empty()
    {
        for index in 0..length.get().min(MAX_ELEMENTS) {
            if found.len() < MAX_MEMBERS {
                list_members(
                    checked,
                    base,
                    &format!("{path}[{index}]"),
                    offset + index * stride,
                    found,
                );
            }
        }
    }
    let TypeInner::Struct { members, .. } = inner else { return };
    for member in members {
        if found.len() < MAX_MEMBERS {
            let [owner, own] = [name, &member.name].map(|name| name.as_deref().unwrap_or_default());
            let own = checked.label(&format!("{owner}.{own}")).name;
            list_members(checked, member.ty, &joined(path, &own), offset + member.offset, found);
        }
    }
}

/// The path of the matrix, if `path` is that of one of its parts.
pub(super) fn matrix_of(path: &str) -> Option<&str> {
    let (matrix, part) = path.rsplit_once('.').unwrap_or(("", path));
    ([LAST_COLUMN, LAST_ROW].contains(&part) || DIAGONALS.contains(&part)).then_some(matrix)
}

/// The last part of a member's path, without any index.
pub(super) fn last_name(path: &str) -> &str {
    let last = path.rsplit('.').next().unwrap_or(path);
    last.split('[').next().unwrap_or(last)
}

/// `outer.inner`, or whichever of the two is not empty.
pub(super) fn joined(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() { "" } else { "." };
    format!("{outer}{dot}{inner}")
}

/// The buffer that a storage variable stands for, which is added to `buffers` if it is new, and
/// whether the variable is that buffer's counter.
pub(super) fn register(
    checked: &CheckedModule<'_>,
    variable: &GlobalVariable,
    buffers: &mut Vec<BufferDeclaration>,
) -> Result<(usize, bool), SourceFault> {
    let name = variable.name.as_deref().unwrap_or_default();
    let counted = counted_by(checked, name, variable);
    let is_counter = counted.is_some();
    let buffer = counted.unwrap_or_else(|| BufferDeclaration::new(checked, name, variable.ty));
    let index = buffers.iter().position(|known| known.name == buffer.name).unwrap_or(buffers.len());
    match buffers.get(index) {
        None => buffers.push(buffer),
        Some(known) if known.has_same_layout(&buffer) => {}
        Some(_) => {
            let problem =
                format!("`{}` has other elements in one entry point than in another", buffer.name);
            return Err(SourceFault::new(buffer.origin, problem));
        }
    }
    buffers[index].has_counter |= is_counter;
    Ok((index, is_counter))
}

/// The list whose counter this is: HLSL's hidden `NAME@count`, or a lone integer `NAME_count` in WGSL.
fn counted_by(
    checked: &CheckedModule<'_>,
    name: &str,
    variable: &GlobalVariable,
) -> Option<BufferDeclaration> {
    let own = checked.label(name).name;
    let is_integer = match checked.module.types[variable.ty].inner {
        TypeInner::Atomic(scalar) | TypeInner::Scalar(scalar) => scalar.kind != ScalarKind::Float,
        _ => false,
    };
    let list = own.strip_suffix("@count").or(own.strip_suffix("_count").filter(|_| is_integer))?;
    let (name, handle) =
        checked.globals().into_iter().find(|(name, _)| checked.label(name).name == list)?;
    Some(BufferDeclaration::new(checked, name, checked.module.global_variables[handle].ty))
        .filter(|list| list.stride > 0)
}
