//! The shaders, translated for each graphics API with no GPU. It needs only the feature `_shaders`.

use std::fs;

use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

fn modules() -> Vec<(naga::Module, ModuleInfo)> {
    let load = |source: String| {
        let parsed = naga::front::wgsl::parse_str(&source);
        let module = parsed.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        assert!(module.entry_points.len() >= 2);
        (module, info)
    };
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    let modules: Vec<_> = files.map(|file| load(fs::read_to_string(file.unwrap().path()).unwrap())).collect();
    assert!(!modules.is_empty());
    modules
}

#[test]
fn every_entry_point_translates_for_webgl2() {
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    for (module, info) in modules() {
        for entry in &module.entry_points {
            let stage =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            let writer = glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default());
            writer.unwrap().write().unwrap();
        }
    }
}

#[test]
fn every_entry_point_translates_to_the_hlsl_that_fxc_takes() {
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    for (module, info) in modules() {
        let written = hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None);
        let names: Result<Vec<_>, _> = written.unwrap().entry_point_names.into_iter().collect();
        assert_eq!(names.unwrap().len(), module.entry_points.len());
    }
}

#[test]
fn every_entry_point_translates_to_msl() {
    // The version of macOS 10.13.
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    for (module, info) in modules() {
        let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let names: Result<Vec<_>, _> = written.entry_point_names.into_iter().collect();
        assert_eq!(names.unwrap().len(), module.entry_points.len());
    }
}
