//! `check`: what the API server and the operator would say of DSCs, DSCIs and models, without a cluster.

mod kind;
mod knative;
mod metadata;
mod model;
mod problem;
mod schema;
mod validate;
mod warnings;
mod wording;

use std::process::ExitCode;

use clap::Args;

pub use self::validate::{File, Report, refusal_of_update, validate, validate_platform};
use super::{
    input::Files,
    output::{Output, Palette},
};

const AFTER_HELP: &str = "\
Errors, which give exit status 1, are what the API server would refuse.
Warnings are what it would store, but may not do what you meant.
It checks each DataScienceCluster, DSCInitialization and InferenceService, and passes over other kinds.

Examples:
  dsc-operator check -f dsci.yaml dsc.yaml model.yaml
  kustomize build overlays/prod | dsc-operator check -f -
  kubectl get dsci,dsc -o yaml | dsc-operator check -f - -o json";

#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("paths", |files| files.required(true)))]
pub struct Options {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    output: Output,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let report = validate(&options.files.read().collect::<Vec<_>>());
    options.output.print(&report, |palette| text(&report, palette))?;
    Ok(if report.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn text(Report { checked, problems, .. }: &Report, palette: Palette) -> String {
    let lines: String = problems.iter().map(|problem| problem.text(palette)).collect();
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let warnings = count(problems.len() - errors, "warning");
    let errors = count(errors, "error");
    format!("{lines}{} checked: {errors}, {warnings}\n", count(*checked, "resource"))
}

#[cfg(test)]
mod tests;
