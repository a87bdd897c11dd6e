use std::process::ExitCode;

use crate::yaml;

pub fn print() -> anyhow::Result<ExitCode> {
    for crd in dsc_operator_api::crds::all() {
        super::print(&format!("---\n{}", yaml::to_string(&crd)?))?;
    }
    Ok(ExitCode::SUCCESS)
}
