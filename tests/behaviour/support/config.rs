//! The files that the operator is installed from.

use std::{fs, process::Command};

use anyhow::{Context, ensure};

use super::*;

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn text_of(path: &str) -> Result<String> {
    fs::read_to_string(in_repository(path)).with_context(|| format!("cannot read {path}"))
}

pub fn objects_in(path: &str) -> Result<Vec<Object>> {
    parse_yaml(&text_of(path)?)
}

pub fn kustomized(folder: &str) -> Result<Vec<Object>> {
    parse_yaml(&output_of(Command::new(Tools::find()?.path("kustomize")?).arg("build").arg(in_repository(folder)))?)
}

/// What a program prints, if it succeeds.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let (printed, complaint) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    ensure!(output.status.success(), "{command:?} failed:\n{printed}{complaint}");
    Ok(printed)
}

/// A denied Event or watch can go unnoticed in the status, but not in the audit log.
pub fn assert_nothing_was_denied(sandbox: &Sandbox) -> Result<()> {
    let requests = sandbox.requests()?;
    assert!(requests.iter().any(Request::is_write), "the operator's requests are not in the audit log");
    let denied: Vec<_> = requests.iter().filter(|request| request.code == 403).map(ToString::to_string).collect();
    assert_eq!(denied, [""; 0]);
    Ok(())
}

/// Helm with none of the user's settings, plugins or clusters.
pub fn bare_helm(home: &Path) -> Result<Command> {
    let mut helm = Command::new(Tools::find()?.path("helm")?);
    helm.env_clear().env("HOME", home);
    Ok(helm)
}
