//! Builds the pipeline that a key names.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction};

use super::{
    layouts::*,
    material::SPLAT_FEATURES,
    shaders::{self, FormLevel, Module},
    variants::{ComputeKey, LightPass, QuadKey, RenderKey, RenderQueue, ShadingLevel},
};
use crate::gpu_util::{self, Raster};

pub struct PipelineBuilder<'a> {
    pub device: &'a wgpu::Device,
    pub layouts: &'a Layouts,
    pub module: &'a dyn Fn(Module) -> wgpu::ShaderModule,
}

impl PipelineBuilder<'_> {
    pub fn compute(&self, key: ComputeKey) -> wgpu::ComputePipeline {
        let Layouts { particles, empty, common, splat_buffer, .. } = self.layouts;
        let wide = self.layouts.wide_atomics;
        let build = |module, entry, groups: &[_], constants: &[_]| {
            gpu_util::compute(self.device, "draw", &(self.module)(module), entry, groups, constants)
        };
        let geometry = |module, entry| {
            build(module, entry, &[particles, common, &self.layouts.work_and_output], &[])
        };
        let compaction =
            |entry| build(Module::Compact, entry, &[empty, common, &self.layouts.compact], &[]);
        let splatting = |forms, entry, features: u32| {
            let groups = [particles, common, &self.layouts.work, splat_buffer];
            build(Module::Splat { forms, wide }, entry, &groups, &[("FEATURES", features.into())])
        };
        let resolving = |entry| {
            let groups = [empty, common, &self.layouts.resolve_splats, splat_buffer];
            build(Module::ResolveSplats { wide }, entry, &groups, &[])
        };
        let gathering = |entry| {
            build(
                Module::GatherLights,
                entry,
                &[particles, common, &self.layouts.gather_lights],
                &[],
            )
        };
        match key {
            ComputeKey::ListRibbonPoints => {
                geometry(Module::Cull(FormLevel::Strips), "list_ribbon_points")
            }
            ComputeKey::Cull(forms) => geometry(Module::Cull(forms), "cull"),
            ComputeKey::SumClusters => compaction("sum_clusters"),
            ComputeKey::SumBlocks => compaction("sum_blocks"),
            ComputeKey::Compact => compaction("compact"),
            ComputeKey::CopyBatchItems => compaction("copy_batch_items"),
            ComputeKey::BuildQuads(forms) => geometry(Module::BuildQuads(forms), "build_quads"),
            ComputeKey::BuildMovingQuads => geometry(Module::BuildMovingQuads, "build_quads"),
            ComputeKey::WriteMaterialInputs => {
                geometry(Module::MaterialInputs, "write_material_inputs")
            }
            ComputeKey::MapOccluders(forms) => splatting(forms, "map_occluders", 0),
            ComputeKey::Splat { only_dots, forms } => {
                splatting(forms, "splat", if only_dots { 0 } else { SPLAT_FEATURES })
            }
            ComputeKey::CopyTiles => resolving("copy_tiles"),
            ComputeKey::ResolveSplats => resolving("resolve_splats"),
            ComputeKey::Light(LightPass::Weigh) => gathering("weigh_sources"),
            ComputeKey::Light(LightPass::ChooseThreshold) => gathering("choose_threshold"),
            ComputeKey::Light(LightPass::Count) => gathering("count_sources"),
            ComputeKey::Light(LightPass::Write) => gathering("write_sources"),
            ComputeKey::Light(LightPass::Cluster) => build(
                Module::ClusterLights,
                "cluster_sources",
                &[&self.layouts.cluster_lights],
                &[],
            ),
            ComputeKey::Light(LightPass::Quads) => build(
                Module::LightQuads,
                "light_quads",
                &[empty, common, &self.layouts.light_quads],
                &[],
            ),
        }
    }

    pub fn render(&self, key: RenderKey) -> wgpu::RenderPipeline {
        let Layouts { common, distort, half_resolution, one_texture, atlas_copy, .. } =
            self.layouts;
        let (module, label, format, groups) = match key {
            RenderKey::Quads(key) => return self.quads(key, None),
            RenderKey::CopyColor(format) => {
                (Module::Distort, "copy_color", format, vec![one_texture])
            }
            RenderKey::Distort(format) => (Module::Distort, "distort", format, vec![distort]),
            RenderKey::DownsampleDepth => (
                Module::HalfResolution,
                "downsample_depth",
                HALF_COLOR_FORMAT,
                vec![half_resolution, common],
            ),
            RenderKey::Upsample(format) => {
                (Module::HalfResolution, "upsample", format, vec![half_resolution, common])
            }
            RenderKey::AtlasCopy => (Module::Atlas, "copy_texture", ATLAS_FORMAT, vec![atlas_copy]),
            RenderKey::AtlasDownsample => {
                (Module::Atlas, "downsample", ATLAS_FORMAT, vec![one_texture])
            }
        };
        let replace_depth = gpu_util::depth_test(HALF_DEPTH_FORMAT, CompareFunction::Always, true);
        let blends = matches!(key, RenderKey::Upsample(_));
        Raster {
            label,
            module: &(self.module)(module),
            entries: ["fullscreen_triangle", label],
            groups: &groups,
            constants: &[],
            format,
            blend: blends.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth: (key == RenderKey::DownsampleDepth).then_some(replace_depth),
        }
        .build(self.device)
    }

    /// `linked` is the WGSL of the material kernels that it has.
    pub fn quads(&self, key: QuadKey, linked: Option<&str>) -> wgpu::RenderPipeline {
        use BlendFactor::*;
        let QuadKey { formats, queue, shading, show, dual_source } = key;
        let sum = |src_factor, dst_factor| BlendComponent {
            src_factor,
            dst_factor,
            operation: BlendOperation::Add,
        };
        let blend = |color, alpha| Some(BlendState { color, alpha });
        let over = sum(One, OneMinusSrcAlpha);
        let (fragment, blend) = match queue {
            _ if show.is_geometry() => ("geometry_fragment", blend(over, over)),
            RenderQueue::OpaqueMeshes | RenderQueue::Cutouts => ("opaque_fragment", None),
            RenderQueue::Multiply => {
                ("blended_fragment", blend(sum(Dst, OneMinusSrcAlpha), sum(Zero, One)))
            }
            RenderQueue::Decals | RenderQueue::Blended if dual_source => {
                ("dual_source_fragment", blend(sum(One, Src1), over))
            }
            RenderQueue::Decals | RenderQueue::Blended => ("blended_fragment", blend(over, over)),
            RenderQueue::Distortion => ("distortion_fragment", blend(sum(One, One), sum(One, One))),
        };
        let vertex =
            if queue == RenderQueue::OpaqueMeshes { "opaque_mesh_vertex" } else { "quad_vertex" };
        let constants = [("FEATURES", shading.features().into()), ("SHOW", show.code().into())];
        let (module, entries, constants): (_, _, &[_]) = match shading {
            ShadingLevel::Dots => (Module::Dots, ["dot_vertex", "dot_fragment"], &[]),
            _ => (Module::Raster { dual_source }, [vertex, fragment], &constants),
        };
        let Layouts { quads, common, material_kernels, .. } = self.layouts;
        let (module, groups): (_, &[_]) = match linked {
            Some(linked) => {
                let files = shaders::with_materials(dual_source, linked);
                (
                    gpu_util::module(self.device, "materials", &files),
                    &[quads, common, material_kernels],
                )
            }
            None => ((self.module)(module), &[quads, common]),
        };
        Raster {
            label: &format!("{queue:?} particles, {shading:?}"),
            module: &module,
            entries,
            groups,
            constants,
            format: if queue == RenderQueue::Distortion {
                DISPLACEMENT_FORMAT
            } else {
                formats.color
            },
            blend,
            depth: Some(gpu_util::depth_test(
                formats.depth,
                formats.depth_compare,
                blend.is_none(),
            )),
        }
        .build(self.device)
    }
}
