//! The browser's GPU, and the page's textures on it.

use mote_stage::Gpu;
use wasm_bindgen::prelude::*;
use wgpu::{TextureFormat, TextureUsages};

/// wgpu cannot adopt a page's `GPUDevice`, so the page adopts this one.
#[wasm_bindgen]
pub struct Device {
    pub(crate) gpu: Gpu,
}

#[wasm_bindgen]
impl Device {
    pub async fn open() -> Result<Device, JsError> {
        Ok(Self { gpu: Gpu::in_browser().await.map_err(|cause| JsError::new(&cause))? })
    }

    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn handle(&self) -> JsValue {
        self.gpu.device.as_webgpu().map_or(JsValue::UNDEFINED, JsValue::from)
    }
}

#[wasm_bindgen]
extern "C" {
    /// A `GPUTexture` that the page owns.
    #[wasm_bindgen(typescript_type = "GPUTexture")]
    pub type PageTexture;
    #[wasm_bindgen(method, getter)]
    fn width(this: &PageTexture) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &PageTexture) -> u32;
    #[wasm_bindgen(method, getter, js_name = sampleCount)]
    fn sample_count(this: &PageTexture) -> u32;
    #[wasm_bindgen(method, getter)]
    fn usage(this: &PageTexture) -> u32;
    #[wasm_bindgen(method, getter)]
    fn format(this: &PageTexture) -> String;
}

impl PageTexture {
    /// wgpu never destroys the texture that this gives.
    pub fn wrap(self, device: &wgpu::Device) -> Result<wgpu::Texture, JsError> {
        let format = match self.format().as_str() {
            "rgba8unorm" => TextureFormat::Rgba8Unorm,
            "rgba8unorm-srgb" => TextureFormat::Rgba8UnormSrgb,
            "bgra8unorm" => TextureFormat::Bgra8Unorm,
            "bgra8unorm-srgb" => TextureFormat::Bgra8UnormSrgb,
            "rgb10a2unorm" => TextureFormat::Rgb10a2Unorm,
            "rg11b10ufloat" => TextureFormat::Rg11b10Ufloat,
            "rgba16float" => TextureFormat::Rgba16Float,
            "rgba32float" => TextureFormat::Rgba32Float,
            "depth16unorm" => TextureFormat::Depth16Unorm,
            "depth24plus" => TextureFormat::Depth24Plus,
            "depth24plus-stencil8" => TextureFormat::Depth24PlusStencil8,
            "depth32float" => TextureFormat::Depth32Float,
            "depth32float-stencil8" => TextureFormat::Depth32FloatStencil8,
            other => return Err(JsError::new(&format!("Mote cannot draw into {other} textures"))),
        };
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: self.width(),
                height: self.height(),
                ..Default::default()
            },
            mip_level_count: 1,
            sample_count: self.sample_count(),
            dimension: wgpu::TextureDimension::D2,
            format,
            // wgpu gives WebGPU's usages the same bits.
            usage: TextureUsages::from_bits_truncate(self.usage()),
            view_formats: &[],
        };
        Ok(device.create_texture_from_webgpu_handle(self.unchecked_into(), &descriptor, None))
    }
}
