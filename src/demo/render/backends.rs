//! Which graphics APIs are tried, in which order, and what the user is told when none works.

use anyhow::{Result, anyhow, bail};
use wgpu::Backends;

/// Tried in turn, since starting a back end that is not used costs time and memory. Only DX12 has stamps on Windows.
const USUAL: &[Backends] = if cfg!(target_family = "wasm") {
    &[Backends::all()]
} else if cfg!(windows) {
    &[Backends::DX12, Backends::VULKAN, Backends::GL]
} else {
    &[Backends::PRIMARY, Backends::GL]
};

/// Those that `WGPU_BACKEND` lists, or else the usual ones.
pub fn to_try() -> Result<Vec<Backends>> {
    parse(&chosen())
}

fn chosen() -> String {
    std::env::var_os("WGPU_BACKEND").unwrap_or_default().to_string_lossy().trim().to_owned()
}

fn parse(list: &str) -> Result<Vec<Backends>> {
    let mut listed = Vec::new();
    for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let backend = Backends::from_comma_list(name);
        if backend.is_empty() {
            bail!("WGPU_BACKEND={list}: there is no back end {name:?}; the back ends are vulkan, dx12, metal and gl");
        }
        listed.push(backend);
    }
    Ok(if listed.is_empty() { USUAL.to_vec() } else { listed })
}

/// The first thing that `open` gets from a back end. `None` if no back end has an adapter.
pub async fn first_working<T>(
    backends: &[Backends],
    mut open: impl AsyncFnMut(Backends) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let mut failures = Vec::new();
    for &backend in backends {
        match open(backend).await {
            Ok(Some(opened)) => {
                for failure in failures {
                    log::warn!("{failure}; another back end is used");
                }
                return Ok(Some(opened));
            }
            Ok(None) => {}
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    if failures.is_empty() { Ok(None) } else { Err(anyhow!(failures.join("; "))) }
}

/// What to do when no back end has an adapter.
pub fn advice() -> String {
    advice_for(std::env::consts::OS, &chosen())
}

fn advice_for(system: &str, chosen: &str) -> String {
    match system {
        _ if !chosen.is_empty() => format!("try without WGPU_BACKEND={chosen}"),
        "windows" => "install the graphics driver from the GPU's maker".into(),
        "macos" => "it takes a Mac that has Metal".into(),
        _ => "install a Vulkan driver, such as Mesa's (mesa-vulkan-drivers on Debian), which needs no GPU".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Backends; 3] = [Backends::DX12, Backends::VULKAN, Backends::GL];

    #[test]
    fn back_ends_are_tried_as_listed() {
        assert_eq!(parse("GL, d3d12,").unwrap(), [Backends::GL, Backends::DX12]);
        assert_eq!(parse("").unwrap(), USUAL);
        assert!(parse("gl,vulcan").unwrap_err().to_string().contains("no back end \"vulcan\""));
    }

    #[test]
    fn a_back_end_whose_device_fails_gives_way_to_the_next() {
        let open = async |backend| match backend {
            Backends::DX12 => bail!("Parent device is lost"),
            _ => Ok(Some(backend)),
        };
        assert_eq!(pollster::block_on(first_working(&ALL, open)).unwrap(), Some(Backends::VULKAN));
    }

    #[test]
    fn when_all_fail_each_failure_is_told() {
        let open = async |backend| match backend {
            Backends::DX12 => bail!("dx12 is lost"),
            Backends::GL => bail!("gl is too old"),
            _ => Ok(None::<()>),
        };
        assert_eq!(
            pollster::block_on(first_working(&ALL, open)).unwrap_err().to_string(),
            "dx12 is lost; gl is too old"
        );
    }

    #[test]
    fn the_advice_fits_the_system() {
        let names_debian = |system| advice_for(system, "").contains("Debian");
        assert_eq!(["linux", "windows", "macos"].map(names_debian), [true, false, false]);
        assert_eq!(advice_for("linux", "dx12"), "try without WGPU_BACKEND=dx12");
    }
}
