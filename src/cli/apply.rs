//! `apply`: what the Helm chart's Job runs, as the image has no kubectl.

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use dsc_operator_api::{dsc, dsci};
use dsc_operator_engine::{Backoff, Client, json::JsonExt, object::parse_gvk};
use kube::{
    Api,
    api::{ApiResource, DynamicObject, Patch, PatchParams},
};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{connect, input::Files, options, output::print};

/// Not the operator's own, so that these fields count as the user's.
const FIELD_MANAGER: &str = "dsc-operator-chart";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    files: Files,
    /// How long to try again after a refusal, such as 90s or 10m
    #[arg(long, value_name = "DURATION", value_parser = options::duration, default_value = "30s")]
    timeout: Duration,
    #[command(flatten)]
    cluster: connect::Options,
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let resources = read(&options.files)?;
    let client = options.cluster.client().await?;
    let start = Instant::now();
    let mut backoff = Backoff::default();
    // Every refusal is retried: for a moment after a CRD is updated, the server still validates by the old schema.
    while let Err(error) = apply_all(&client, &resources).await {
        let is_refusal = !connect::is_silence(&error.root_cause().to_string());
        let Some(left) = options.timeout.checked_sub(start.elapsed()).filter(|_| is_refusal) else { return Err(error) };
        sleep(backoff.next_delay().min(left)).await;
    }
    resources.iter().try_for_each(|it| print(&format!("{} is applied\n", it.title())))?;
    Ok(ExitCode::SUCCESS)
}

fn read(files: &Files) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    for (file, entries) in files.read() {
        for entry in entries.with_context(|| file.clone())? {
            let place = format!("{file}:{}", entry.line(""));
            resources.push(Resource::new(entry.object).context(place)?);
        }
    }
    ensure!(!resources.is_empty(), "there is nothing to apply: name a file with -f");
    Ok(resources)
}

/// Dry runs go first, so that one refused resource leaves the other unchanged too.
async fn apply_all(client: &Client, resources: &[Resource]) -> Result<()> {
    let for_real = PatchParams::apply(FIELD_MANAGER).force().validation_strict();
    for params in [for_real.clone().dry_run(), for_real] {
        for resource in resources {
            resource.apply(client, &params).await.with_context(|| format!("cannot apply {}", resource.title()))?;
        }
    }
    Ok(())
}

struct Resource {
    api: ApiResource,
    name: String,
    object: Value,
}

impl Resource {
    fn new(object: Value) -> Result<Self> {
        let gvk = parse_gvk(object.text("/apiVersion"), object.text("/kind"));
        let definition = [dsci::DEFINITION, dsc::DEFINITION]
            .into_iter()
            .find(|it| it.group == gvk.group && it.kind == gvk.kind && it.versions.contains(&gvk.version.as_str()))
            .context("this is no DSCInitialization or DataScienceCluster of a known version")?;
        // The name is put into the request's URL without escaping.
        let name = object.text("/metadata/name").to_owned();
        let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '.');
        ensure!(!name.is_empty() && name.chars().all(is_allowed), "it needs a name of a-z, 0-9, - and .");
        Ok(Self { api: ApiResource::from_gvk_with_plural(&gvk, definition.plural), name, object })
    }

    fn title(&self) -> String {
        format!("{} {}", self.api.kind, self.name)
    }

    async fn apply(&self, client: &Client, params: &PatchParams) -> Result<()> {
        let api = Api::<DynamicObject>::all_with(client.kube(), &self.api);
        let stored = connect::promptly(api.patch(&self.name, params, &Patch::Apply(&self.object))).await;
        let stored = stored.map_err(|failure| anyhow!(failure.message))?;
        // The server accepts a write to an object that is being deleted, but the change would vanish with the object.
        ensure!(stored.metadata.deletion_timestamp.is_none(), "it is being deleted; try again when it has gone");
        Ok(())
    }
}
