//! `health`: the health of each model, DSC and DSCI in some files or in the cluster.

mod list;
mod live;
mod reads;
mod rules;
mod support;

use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::Args;

pub use self::rules::assess;
use self::{list::Survey, rules::Assessment};
use super::{connect, input::Files, options, output::Output};
use crate::terminal::{printable, report_line};

const AFTER_HELP: &str = "\
Without -f it reads the cluster, pods too. Objects of other kinds are passed over.
The exit status is 0 whenever all could be read, whatever the verdicts.

Examples:
  dsc-operator health
  dsc-operator health -n fraud-detection
  kubectl get isvc -A -o yaml | dsc-operator health -f -
  dsc-operator health -o json | jq -e 'all(.health == \"Healthy\")'";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Options {
    #[command(flatten)]
    files: Files,
    /// Judge only the models of this namespace of the cluster
    #[arg(short, long, value_name = "NAME", conflicts_with = "paths", value_parser = options::namespace)]
    namespace: Option<String>,
    /// Judge the models of all namespaces, as is the default. As for kubectl, it overrides --namespace
    #[arg(short = 'A', long, conflicts_with = "paths")]
    all_namespaces: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let namespace = options.namespace.as_deref().filter(|_| !options.all_namespaces);
    let Survey { assessments, unlisted } = match options.files.paths.is_empty() {
        true => list::assess_cluster(&options.cluster.client().await?, namespace).await?,
        false => Survey { assessments: assess_files(&options.files)?, unlisted: None },
    };
    if assessments.is_empty() && options.output.is_text() {
        report_line("No model, DataScienceCluster or DSCInitialization found.");
    } else {
        options.output.print(&assessments, |_| table(&assessments))?;
    }
    let Some(failure) = unlisted else { return Ok(ExitCode::SUCCESS) };
    // A 403 is only a warning: a user whose role omits LLMInferenceServices gets one even if the cluster does not serve
    // that kind.
    ensure!(failure.code == Some(403), failure.message);
    report_line(&format!("warning: {}", failure.message));
    Ok(ExitCode::SUCCESS)
}

fn assess_files(files: &Files) -> Result<Vec<Assessment>> {
    let mut assessments = Vec::new();
    for (name, entries) in files.read() {
        let entries = entries.map_err(|error| anyhow!("{name}: {error}"))?;
        assessments.extend(entries.iter().filter_map(|entry| assess(&entry.object)));
    }
    Ok(assessments)
}

fn table(assessments: &[Assessment]) -> String {
    let row = |Assessment { kind, namespace, name, health, message }: &Assessment| {
        let namespace = if namespace.is_empty() { "-" } else { namespace };
        // A container's log gets into messages, and must neither break the row nor drive the terminal.
        [kind, namespace, name, &format!("{health:?}"), message].map(printable)
    };
    let heading = ["KIND", "NAMESPACE", "NAME", "HEALTH", "MESSAGE"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(assessments.iter().map(row)).collect();
    // No valid name is longer than 253 characters. A longer cell shifts only its own row.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(253);
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    let line = |[kind, namespace, name, health, message]: &[String; 5]| {
        format!("{kind:a$}   {namespace:b$}   {name:c$}   {health:d$}   {message}").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
