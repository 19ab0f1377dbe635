//! The list of panels, and their dock layout.

use egui_dock::{DockState, Node, NodeIndex, Tree};
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Viewport,
    Outliner,
    Inspector,
    Timeline,
    Problems,
    Statistics,
    Particles,
    Library,
    Stage,
    Export,
}

impl Panel {
    pub const ALL: [Self; 10] = [
        Self::Viewport,
        Self::Outliner,
        Self::Inspector,
        Self::Timeline,
        Self::Problems,
        Self::Statistics,
        Self::Particles,
        Self::Library,
        Self::Stage,
        Self::Export,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::Outliner => "Outliner",
            Self::Inspector => "Inspector",
            Self::Timeline => "Timeline",
            Self::Problems => "Problems",
            Self::Statistics => "Statistics",
            Self::Particles => "Particles",
            Self::Library => "Library",
            Self::Export => "Export",
            Self::Stage => "Stage",
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Viewport => Icon::Video,
            Self::Outliner => Icon::ListTree,
            Self::Inspector => Icon::SlidersHorizontal,
            Self::Timeline => Icon::ChartNoAxesGantt,
            Self::Problems => Icon::TriangleAlert,
            Self::Statistics => Icon::ChartLine,
            Self::Particles => Icon::Table,
            Self::Library => Icon::Library,
            Self::Export => Icon::Film,
            Self::Stage => Icon::Sun,
        }
    }
}

pub type Layout = DockState<Panel>;

pub fn default_layout() -> Layout {
    let mut layout = DockState::new(vec![Panel::Viewport]);
    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_right(
        NodeIndex::root(),
        0.74,
        vec![Panel::Inspector, Panel::Stage, Panel::Export],
    );
    let [middle, left] = tree.split_left(rest, 0.235, vec![Panel::Outliner]);
    tree.split_below(
        middle,
        0.72,
        vec![Panel::Timeline, Panel::Problems, Panel::Statistics, Panel::Particles],
    );
    tree.split_below(left, 0.42, vec![Panel::Library]);
    layout
}

pub fn is_in_front(layout: &Layout, panel: Panel) -> bool {
    layout.iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&panel))
}

/// Brings a panel to the front, opening it if it was closed.
pub fn reveal(layout: &mut Layout, panel: Panel) {
    if layout.find_tab(&panel).is_none() {
        let first = default_layout();
        let together =
            first.iter_leaves().map(|(_, leaf)| &leaf.tabs).find(|tabs| tabs.contains(&panel));
        let neighbour = together.into_iter().flatten().find_map(|other| layout.find_tab(other));
        match neighbour.and_then(|path| layout.leaf_mut(path.node_path()).ok()) {
            Some(leaf) => leaf.append_tab(panel),
            None => layout.push_to_first_leaf(panel),
        }
    }
    if let Some(Err(error)) = layout.find_tab(&panel).map(|path| layout.set_active_tab(path)) {
        tracing::warn!("{} cannot be shown: {error}", panel.title());
    }
}

/// The saved form of a layout. It cannot describe a tree that would make the dock panic,
/// so a damaged file either fails to parse or gives a valid layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SavedLayout {
    Tabs { panels: Vec<Panel>, front: usize },
    Split { stacked: bool, share: f32, parts: Box<[SavedLayout; 2]> },
}

impl SavedLayout {
    pub fn of(layout: &Layout) -> Option<Self> {
        Self::of_node(layout.main_surface(), NodeIndex::root())
    }

    fn of_node(tree: &Tree<Panel>, index: NodeIndex) -> Option<Self> {
        let node = tree.iter().nth(index.0)?;
        match node {
            Node::Empty => None,
            Node::Leaf(leaf) => {
                Some(Self::Tabs { panels: leaf.tabs.clone(), front: leaf.active.0 })
            }
            Node::Vertical(split) | Node::Horizontal(split) => Some(Self::Split {
                stacked: node.is_vertical(),
                share: split.fraction,
                parts: Box::new([
                    Self::of_node(tree, index.left())?,
                    Self::of_node(tree, index.right())?,
                ]),
            }),
        }
    }

    /// `None` if a group is empty or a panel appears twice.
    pub fn build(&self) -> Option<Layout> {
        let groups = self.groups();
        let once = |panel| {
            groups.iter().flat_map(|group| group.iter()).filter(|it| **it == panel).count() <= 1
        };
        if groups.iter().any(|group| group.is_empty()) || !Panel::ALL.into_iter().all(once) {
            return None;
        }
        let mut layout = DockState::new(groups[0].to_vec());
        self.grow(layout.main_surface_mut(), NodeIndex::root())?;
        Some(layout)
    }

    fn groups(&self) -> Vec<&[Panel]> {
        match self {
            Self::Tabs { panels, .. } => vec![panels],
            Self::Split { parts, .. } => parts.iter().flat_map(Self::groups).collect(),
        }
    }

    /// The node at `index` is a leaf that holds this arrangement's first group.
    fn grow(&self, tree: &mut Tree<Panel>, index: NodeIndex) -> Option<()> {
        match self {
            Self::Tabs { front, .. } => tree.set_active_tab(index, *front).ok(),
            Self::Split { stacked, share, parts } => {
                let share = (0.0..=1.0).contains(share).then_some(*share)?;
                let side = if *stacked { egui_dock::Split::Below } else { egui_dock::Split::Right };
                let [first, second] =
                    tree.split_tabs(index, side, share, parts[1].groups()[0].to_vec());
                parts[0].grow(tree, first)?;
                parts[1].grow(tree, second)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrangement_comes_back_as_it_was() {
        let mut layout = default_layout();
        reveal(&mut layout, Panel::Problems);
        let arrangement = SavedLayout::of(&layout).unwrap();
        assert_ne!(Some(&arrangement), SavedLayout::of(&default_layout()).as_ref());
        assert_eq!(SavedLayout::of(&arrangement.build().unwrap()), Some(arrangement));
    }

    #[test]
    fn an_unsound_arrangement_is_refused() {
        let tabs = |panels: &[Panel], front| SavedLayout::Tabs { panels: panels.to_vec(), front };
        let split =
            |share, parts| SavedLayout::Split { stacked: true, share, parts: Box::new(parts) };
        for unsound in [
            tabs(&[], 0),
            tabs(&[Panel::Stage], 3),
            tabs(&[Panel::Stage, Panel::Stage], 0),
            split(0.5, [tabs(&[Panel::Stage], 0), tabs(&[], 0)]),
            split(f32::NAN, [tabs(&[Panel::Stage], 0), tabs(&[Panel::Library], 0)]),
        ] {
            assert!(unsound.build().is_none(), "{unsound:?}");
        }
    }
}
