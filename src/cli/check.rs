use std::{io, process::ExitCode};

use clap::{
    Args, ValueEnum,
    builder::styling::{AnsiColor, Style},
};

use crate::{
    check::{Problem, Report, Severity, check},
    input::Files,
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
    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let report = check(&options.files.read().collect::<Vec<_>>());
    let text = match options.output {
        Format::Json => serde_json::to_string_pretty(&report)?,
        Format::Text => {
            let coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            report.problems.iter().map(|problem| line(problem, coloured)).collect::<String>() + &summary(&report)
        }
    };
    super::print(&(text + "\n"))?;
    Ok(if report.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// In the form of a compiler's message, which editors can jump to.
fn line(Problem { severity, file, line, path, message }: &Problem, coloured: bool) -> String {
    let (word, colour) = match severity {
        Severity::Error => ("error", AnsiColor::Red),
        Severity::Warning => ("warning", AnsiColor::Yellow),
    };
    let style = if coloured { colour.on_default().bold() } else { Style::new() };
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let separator = if path.is_empty() { "" } else { ": " };
    format!("{file}{line}: {style}{word}{style:#}: {path}{separator}{message}\n")
}

fn summary(report: &Report) -> String {
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let errors = report.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let warnings = report.problems.len() - errors;
    format!("{} checked: {}, {}", count(report.checked, "resource"), count(errors, "error"), count(warnings, "warning"))
}
