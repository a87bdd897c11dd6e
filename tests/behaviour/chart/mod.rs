//! The Helm chart in `config/chart`.

mod drift;
mod generated;
mod lifecycle;
mod schema;

use std::{fs, path::Path, process::Command};

use crate::support::*;

fn helm(home: &Path, args: &[&str], chart: &Path, values: &Value) -> Result<Command> {
    let file = home.join("values.json");
    fs::write(&file, values.to_string())?;
    let mut helm = bare_helm(home)?;
    helm.args(args).arg(chart).arg("--values").arg(file);
    Ok(helm)
}
