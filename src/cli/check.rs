use std::process::ExitCode;

use clap::{Args, builder::styling::AnsiColor};

use super::{Format, Output};
use crate::{
    check::{Problem, Report, Severity, check},
    input::Files,
    overview::text::Look,
};

const AFTER_HELP: &str = "\
Errors, which give exit status 1, are what the API server would refuse.
Warnings are what it would store, but may not do what you meant.
Objects of other kinds are passed over.

Examples:
  dsc-operator check -f dsci.yaml dsc.yaml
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
    let report = check(&options.files.read().collect::<Vec<_>>());
    let text = match options.output.format {
        Format::Json => serde_json::to_string_pretty(&report)?,
        Format::Text => {
            report.problems.iter().map(|problem| line(problem, super::look())).collect::<String>() + &summary(&report)
        }
    };
    super::print(&(text + "\n"))?;
    Ok(if report.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// In the form of a compiler's message, which editors can jump to.
pub fn line(Problem { severity, file, line, path, message }: &Problem, look: Look) -> String {
    let (word, colour) = match severity {
        Severity::Error => ("error", AnsiColor::Red),
        Severity::Warning => ("warning", AnsiColor::Yellow),
    };
    let word = look.paint(colour, word);
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let separator = if path.is_empty() { "" } else { ": " };
    format!("{file}{line}: {word}: {path}{separator}{message}\n")
}

fn summary(report: &Report) -> String {
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let errors = report.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let warnings = report.problems.len() - errors;
    format!("{} checked: {}, {}", count(report.checked, "resource"), count(errors, "error"), count(warnings, "warning"))
}
