use std::process::ExitCode;

use serde_json::json;

use crate::yaml;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Yaml,
    Json,
}

pub fn print(format: Format) -> anyhow::Result<ExitCode> {
    let crds = dsc_operator_api::crds::all();
    let text = match format {
        Format::Json => format!("{:#}\n", json!({"apiVersion": "v1", "kind": "List", "items": crds})),
        Format::Yaml => {
            crds.iter().map(|crd| Ok(format!("---\n{}", yaml::to_string(crd)?))).collect::<anyhow::Result<_>>()?
        }
    };
    super::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
