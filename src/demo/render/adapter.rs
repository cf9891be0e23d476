//! Which GPU draws, and what compiles its shaders. wgpu's environment variables have the last word.

use anyhow::{Result, bail};

/// `descriptor`, for these `backends`.
pub fn instance_descriptor(
    mut descriptor: wgpu::InstanceDescriptor,
    backends: wgpu::Backends,
) -> wgpu::InstanceDescriptor {
    descriptor.backends = backends;
    // By default wgpu loads any `dxcompiler.dll` on the PATH, and an old one fails every shader.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::from_env().unwrap_or(wgpu::Dx12Compiler::Fxc);
    descriptor
}

/// `None` if the instance has no adapter for the surface, and an error if it has none of the name that is asked for.
pub async fn choose_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<Option<wgpu::Adapter>> {
    let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") else {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or_default();
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        return Ok(instance.request_adapter(&options).await.ok());
    };
    // wgpu's own function for this panics when nothing matches.
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(Some(adapters.swap_remove(index))),
        None if names.is_empty() => Ok(None),
        None => bail!("WGPU_ADAPTER_NAME={wanted}: no adapter has that in its name. There is: {}", names.join("; ")),
    }
}
