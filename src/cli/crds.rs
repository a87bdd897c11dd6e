//! `crds`: prints the CustomResourceDefinitions.

use std::process::ExitCode;

use dsc_operator_manifests::yaml;
use serde_json::json;

use super::output::print;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Yaml,
    Json,
}

pub fn run(format: Format) -> anyhow::Result<ExitCode> {
    let crds = dsc_operator_api::crds::all();
    let text = match format {
        Format::Json => format!("{:#}\n", json!({"apiVersion": "v1", "kind": "List", "items": crds})),
        Format::Yaml => {
            crds.iter().map(|crd| Ok(format!("---\n{}", yaml::to_string(crd)?))).collect::<anyhow::Result<_>>()?
        }
    };
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}
