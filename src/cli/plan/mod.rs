//! `plan`: what files would do to this cluster.

mod diff;
mod preview;
mod report;
mod text;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;
use dsc_operator_api::{dsc, dsci};
use dsc_operator_engine::prelude::*;
use kube::{Api, api::ListParams};
use serde_json::{Value, json};

use self::{
    preview::Preview,
    report::{Report, Restarts},
};
use super::{
    check, connect,
    input::Files,
    options::PlatformOptions,
    output::{Output, Palette},
    reader::{NOT_INSTALLED, Reader, message_only},
};
use crate::{admission::registration, components::kserve::models, operator, registry, terminal};

#[derive(Args)]
#[command(mut_arg("paths", |files| files.required(true)), after_help = "It writes nothing, and prints no Secret's data. Give it the \
operator's own DEFAULT_MANIFESTS_PATH and RELATED_IMAGE_* variables, if it has any.

Examples:
  dsc-operator plan -f platform.yaml
  kustomize build overlays/prod | dsc-operator plan -f - -o json
  kubectl exec -i -n dsc-operator-system deploy/dsc-operator -- dsc-operator plan -f - < platform.yaml")]
pub struct Options {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
    #[command(flatten)]
    platform: PlatformOptions,
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let checked = validate(&options.files.read().collect::<Vec<_>>(), &options.cluster).await;
    for problem in checked.problems.iter().filter(|problem| problem.is_error()) {
        terminal::report(&problem.text(Palette::Plain));
    }
    if !checked.valid {
        return Ok(ExitCode::FAILURE);
    }
    ensure!(!checked.stored.is_empty(), "the files have no DataScienceCluster or DSCInitialization");

    let Reader { client, mut observer, discovery: _discovery } = Reader::connect(&options.cluster).await?;
    ensure!(observer.observe(operator::has_crds).await, NOT_INSTALLED);
    let context = options.platform.context(observer.observe(registration::endpoint).await);

    let mut preview = Preview::new(client, observer, context.settings.release());
    let mut files = Vec::new();
    for stored in checked.stored {
        let given: DynamicObject = serde_json::from_value(stored.clone())?;
        let live = preview.live(&given).await.map_err(message_only)?;
        if let Some(refusal) = live.as_ref().and_then(|live| check::refusal_of_update(&stored, &json!(live))) {
            bail!("the API server would refuse this change to {}: {refusal}", given.key());
        }
        files.extend(preview.overlay(&given, live.as_ref()));
    }
    let resources = preview.resources(&registry::controllers(&context, Vec::new())).await.map_err(message_only)?;
    let is_stalled = resources.iter().flat_map(|each| &each.notes).any(|note| note.severity == Severity::Stalled);
    let restarted = preview.restarted_models().await.unwrap_or_else(|unknown| {
        terminal::report_line(&format!("warning: cannot tell which models restart: {}", unknown.message));
        Vec::new()
    });
    let restarts = models::names(&restarted).map(|names| Restarts { count: restarted.len(), names });
    let report = Report { files, resources, restarts };
    options.output.print(&report, |palette| text::of(&report, palette))?;
    options.platform.warn_unless_manifests();
    Ok(if is_stalled { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Validates the files as the API server would: a value that is refused in a new resource passes if the stored resource
/// has it already. The cluster is asked only when that could change the result.
async fn validate(files: &[check::File], cluster: &connect::Options) -> check::Report {
    let as_new = check::validate_platform(files, &[]);
    let entries = files.iter().flat_map(|(_, entries)| entries.iter().flatten());
    if as_new.valid || !check::validate_platform(files, &Vec::from_iter(entries.map(|it| it.object.clone()))).valid {
        return as_new;
    }
    stored(cluster).await.map_or(as_new, |live| check::validate_platform(files, &live))
}

/// The cluster's DSCs and DSCIs.
async fn stored(cluster: &connect::Options) -> Result<Vec<Value>> {
    let client = cluster.client().await?;
    let mut stored = Vec::new();
    for definition in [dsc::DEFINITION, dsci::DEFINITION] {
        let api = Api::<DynamicObject>::all_with(client.kube(), &definition.api_resource());
        stored.extend(connect::promptly(api.list(&ListParams::default())).await?.iter().map(|object| json!(object)));
    }
    Ok(stored)
}
