//! `health`: a verdict on each model, DSC and DSCI of some files or of the cluster.

use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use kube::{
    Api,
    api::{DynamicObject, ListParams, ObjectList},
};

use super::{Format, Output, connect};
use crate::{
    cluster::{Cluster, Endpoint, within_deadline},
    health::{Judgement, judge},
    input::Files,
    kinds::{DSC, DSCI, INFERENCE_SERVICE},
    object::Object,
    overview::text::printable,
    retry::{Backoff, Failure},
};

const AFTER_HELP: &str = "\
Without -f it reads the cluster. Objects of other kinds are passed over.
The exit status is 0 whenever all could be read, whatever the verdicts.

Examples:
  dsc-operator health
  dsc-operator health -n fraud-detection
  kubectl get isvc -A -o yaml | dsc-operator health -f -
  dsc-operator health -o json | jq -e 'all(.health == \"Healthy\")'";

const PAGE: u32 = 500;
/// For a page that the API server is too busy for.
const RETRIES: usize = 5;

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Options {
    #[command(flatten)]
    files: Files,
    /// Judge only the models of this namespace of the cluster
    #[arg(short, long, value_name = "NAME", conflicts_with = "paths", value_parser = namespace)]
    namespace: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
}

/// The name goes into a URL as it is.
fn namespace(name: &str) -> Result<String> {
    let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-');
    ensure!(!name.is_empty() && name.chars().all(is_allowed), "a namespace has only a-z, 0-9 and -");
    Ok(name.into())
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let judgements = match options.files.paths.is_empty() {
        true => of_cluster(&options.cluster.cluster().await?, options.namespace.as_deref()).await?,
        false => of_files(&options.files)?,
    };
    match options.output.format {
        Format::Json => super::print(&(serde_json::to_string_pretty(&judgements)? + "\n"))?,
        Format::Text if judgements.is_empty() => {
            eprintln!("No InferenceService, DataScienceCluster or DSCInitialization found.");
        }
        Format::Text => super::print(&table(&judgements))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn of_files(files: &Files) -> Result<Vec<Judgement>> {
    let mut judgements = Vec::new();
    for (name, entries) in files.read() {
        let entries = entries.map_err(|error| anyhow!("{name}: {error}"))?;
        judgements.extend(entries.iter().filter_map(|entry| judge(&entry.object)));
    }
    Ok(judgements)
}

async fn of_cluster(cluster: &Cluster, namespace: Option<&str>) -> Result<Vec<Judgement>> {
    let at = |kind, plural: &str, namespaced| Endpoint { kind, plural: plural.into(), namespaced };
    let endpoints = [
        at(DSCI, "dscinitializations", false),
        at(DSC, "datascienceclusters", false),
        at(INFERENCE_SERVICE, "inferenceservices", true),
    ];
    let (mut judgements, mut serves_any) = (Vec::new(), false);
    for at in endpoints.iter().filter(|at| at.namespaced || namespace.is_none()) {
        let api = match namespace {
            Some(namespace) => Api::namespaced_with(cluster.client(), namespace, &at.resource()),
            None => Api::all_with(cluster.client(), &at.resource()),
        };
        let mut params = ListParams::default().limit(PAGE);
        loop {
            let page = match page(&api, &params).await {
                Err(failure) if failure.code == Some(404) => break,
                page => page.map_err(|failure| anyhow!("cannot list {}: {}", at.plural, failure.message))?,
            };
            serves_any = true;
            for item in page.items {
                judgements.extend(judge(&Object(serde_json::to_value(item)?)));
            }
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                break;
            }
        }
    }
    ensure!(serves_any, "the cluster has no CRD for what is to be judged: install the operator and KServe, or pass -f");
    Ok(judgements)
}

async fn page(api: &Api<DynamicObject>, params: &ListParams) -> Result<ObjectList<DynamicObject>, Failure> {
    let mut backoff = Backoff::default();
    for _ in 0..RETRIES {
        match within_deadline("list", api.list(params)).await {
            Err(failure) if failure.code == Some(429) => tokio::time::sleep(backoff.next_delay()).await,
            result => return result,
        }
    }
    within_deadline("list", api.list(params)).await
}

fn table(judgements: &[Judgement]) -> String {
    let row = |Judgement { kind, namespace, name, health, message }: &Judgement| {
        let namespace = if namespace.is_empty() { "-" } else { namespace };
        // A container's log gets into messages, and must neither break the row nor drive the terminal.
        [kind, namespace, name, &format!("{health:?}"), message].map(printable)
    };
    let heading = ["KIND", "NAMESPACE", "NAME", "HEALTH", "MESSAGE"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(judgements.iter().map(row)).collect();
    // No real name is longer, and one that is only pushes its own row.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(253);
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    let line = |[kind, namespace, name, health, message]: &[String; 5]| {
        format!("{kind:a$}   {namespace:b$}   {name:c$}   {health:d$}   {message}").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
