//! Every shader here takes one texture and reads it unfiltered. This makes and binds those.

use super::gpu;
use crate::demo::map::Image;

pub struct Textures {
    pub layout: wgpu::PipelineLayout,
    texture_layout: wgpu::BindGroupLayout,
    nearest: wgpu::Sampler,
}

impl Textures {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("one texture"),
            entries: &[
                wgpu::BindGroupLayoutEntry {
                    binding: 0,
                    visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                    ty: wgpu::BindingType::Texture {
                        sample_type: wgpu::TextureSampleType::Float { filterable: false },
                        view_dimension: wgpu::TextureViewDimension::D2,
                        multisampled: false,
                    },
                    count: None,
                },
                wgpu::BindGroupLayoutEntry {
                    binding: 1,
                    visibility: wgpu::ShaderStages::FRAGMENT,
                    ty: wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
                    count: None,
                },
            ],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&texture_layout)],
            ..Default::default()
        });
        Self { layout, texture_layout, nearest: device.create_sampler(&Default::default()) }
    }

    pub fn bind(&self, device: &wgpu::Device, view: &wgpu::TextureView) -> wgpu::BindGroup {
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.texture_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.nearest) },
            ],
        })
    }

    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue, image: &Image) -> wgpu::BindGroup {
        let (texture, binding) = self.create(device, image.size());
        Self::write(queue, &texture, [0, 0], image.size(), image.pixels().as_flattened());
        binding
    }

    pub fn create(&self, device: &wgpu::Device, size: [u32; 2]) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = gpu::texture(device, size, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
        let binding = self.bind(device, &texture.create_view(&Default::default()));
        (texture, binding)
    }

    pub fn write(
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        [x, y]: [u32; 2],
        [width, height]: [u32; 2],
        rgba: &[u8],
    ) {
        let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        queue.write_texture(place, rgba, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
    }
}
