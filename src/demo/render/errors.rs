//! What goes wrong on a device. wgpu would panic, or go on drawing nothing.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

/// The first error, of which the later ones are only consequences.
pub struct DeviceErrors(Arc<OnceLock<String>>);

impl DeviceErrors {
    pub fn watch(device: &wgpu::Device) -> Self {
        let first = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first.clone(), first.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, why| drop(on_loss.set(format!("it was lost. {why}"))));
        Self(first)
    }

    pub fn check(&self) -> Result<()> {
        match self.0.get() {
            Some(error) => bail!("the GPU failed: {}", error.trim_end()),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn a_pipeline_that_cannot_be_built_is_an_error() {
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
        let (device, _) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let errors = DeviceErrors::watch(&device);
        let source = wgpu::ShaderSource::Wgsl("".into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        errors.check().unwrap();
        let _ = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("no entry point"),
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        assert!(errors.check().unwrap_err().to_string().contains("no entry point"));
    }
}
