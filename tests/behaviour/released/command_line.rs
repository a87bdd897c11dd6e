//! The commands and flags, and what those that need no cluster answer.

use std::{fs, path::Path, process::Command};

use regex::Regex;

use super::{binaries, compare::*};
use crate::support::*;

#[test]
#[ignore = "needs RELEASED"]
fn each_command_keeps_its_flags_with_their_variables_defaults_and_values() -> Result<()> {
    let [old, new] = binaries()?.map(|binary| interface(&binary, &[]));
    let (old, new) = (old?, new?);
    output_of(Command::new(BINARY).args(["--leader-elect", "--metrics-bind-address=0", "--help"]))?;
    let understood = json!({
        "run": {"--leader-elect": {"env": "ODH_MANAGER_LEADER_ELECT", "default": "false", "values": ["true", "false"]}},
        "check": {"--filename": {"short": "-f", "takes": " <>..."}},
        "manifests": {"fetch": {"--lock": {"default": null}}},
    });
    assert_eq!(losses("", &understood, &old), [""; 0], "the release's help was misread");
    ensure_none(&losses("", &old, &new))
}

/// The flags and subcommands that the help of a command lists, by name.
fn interface(binary: &Path, command: &[&str]) -> Result<Value> {
    let help = output_of(Command::new(binary).env_clear().args(command).arg("-h"))?;
    let mut found = flags(&help)?;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        found[name] = interface(binary, &[command, &[name]].concat())?;
    }
    Ok(found)
}

fn flags(help: &str) -> Result<Value> {
    // A flag's line, and the more deeply indented ones that its description is wrapped into.
    let entry = Regex::new(r"(?m)^  (?:(-\w), |    )(--[\w-]+)(\S*(?: <\S+)?)(.*(?:\n {8}.*)*)")?;
    let placeholder = Regex::new(r"<\w+>")?;
    // A default of several words is prose.
    let notes = [r"\[env: (\w+)=", r"\[default: (\S+)\]", r"\[possible values: (.*?)\]"].map(Regex::new);
    let notes = notes.into_iter().collect::<Result<Vec<_>, _>>()?;
    let flag = |entry: regex::Captures| {
        let description = entry[4].split_whitespace().collect::<Vec<_>>().join(" ");
        let [env, default, values] = [0, 1, 2].map(|it| Some(notes[it].captures(&description)?.get(1)?.as_str()));
        let mut flag = json!({"takes": placeholder.replace(&entry[3], "<>"), "default": default});
        let optional = [
            ("short", entry.get(1).map(|it| it.as_str().into())),
            ("env", env.map(Value::from)),
            ("values", values.map(|it| it.split(", ").collect())),
        ];
        optional.into_iter().for_each(|(key, value)| value.into_iter().for_each(|value| flag[key] = value));
        (entry[2].to_owned(), flag)
    };
    Ok(entry.captures_iter(help).map(flag).collect())
}

const DOUBTFUL: &str = "
apiVersion: datasciencecluster.opendatahub.io/v1
kind: DataScienceCluster
metadata: {name: default-dsc}
spec:
  components:
    trainer: {managementState: Managed}
";

const WRONG: &str = "
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata: {name: default-dsci}
spec:
  serviceMesh: {managementState: managed}
  monitorin: {}
";

const MODELS: &str = "
kind: List
items:
- {apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, metadata: {namespace: team, name: new}}
- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {namespace: team, name: serving}
  status: {conditions: [{type: Ready, status: 'True'}], modelStatus: {transitionStatus: UpToDate}}
- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {namespace: team, name: stopped}
  status: {conditions: [{type: Stopped, status: 'True'}]}
- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {namespace: team, name: broken}
  status: {conditions: [{type: Ready, status: 'False'}], modelStatus: {transitionStatus: BlockedByFailedLoad}}
";

#[test]
#[ignore = "needs RELEASED"]
fn the_same_calls_give_the_same_exit_status_and_json() -> Result<()> {
    let (binaries, folder) = (binaries()?, tempfile::tempdir()?);
    let right = documents(&serverless_platform());
    for (file, text) in [("right", &*right), ("doubtful", DOUBTFUL), ("wrong", WRONG), ("models", MODELS)] {
        fs::write(folder.path().join(file), text)?;
    }
    for (call, status) in [
        ("check -o json -f right", 0),
        ("check -o json -f doubtful", 0),
        ("check -o json -f wrong -f absent", 1),
        ("check", 2),
        ("health -o json -f models right", 0),
        ("health -o json -f absent", 1),
        ("completion bash", 0),
        ("completion elvish", 0),
        ("completion fish", 0),
        ("completion powershell", 0),
        ("completion zsh", 0),
    ] {
        let answer = |binary| answer(Command::new(binary).env_clear().current_dir(&folder).args(call.split(' ')));
        let (old, new) = (answer(&binaries[0])?, answer(&binaries[1])?);
        assert_eq!(old["exit status"], status, "{call}");
        ensure_none(&losses(call, &old, &new))?;
    }
    Ok(())
}
