//! The command `health`, and the checks that give Argo CD its verdicts.

mod command;
mod verdicts;

use std::process::Command;

use crate::support::*;

const LLM: Id = Kind::new("serving.kserve.io/v1alpha2", "LLMInferenceService").at("default", "llama");
const OLDER_LLM: Id = Kind::new("serving.kserve.io/v1alpha1", "LLMInferenceService").at("default", "llama");

fn health() -> Command {
    let mut command = Command::new(BINARY);
    command.arg("health").env("KUBECONFIG", "/dev/null");
    command
}

fn printed(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
