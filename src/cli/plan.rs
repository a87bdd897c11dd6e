//! `plan`: what files would do to this cluster.

use std::process::ExitCode;

use anyhow::{Context as _, bail};
use clap::{Args, builder::styling::AnsiColor};
use serde::Serialize;
use tokio::{sync::mpsc, task::JoinSet};

use super::{Format, LibraryOptions, Output, connect, print};
use crate::{
    check::{self, Severity},
    cluster::Cluster,
    controllers::Context,
    input::Files,
    kinds::{DSC, DSCI},
    leader::Mandate,
    object::Id,
    observe::{Cache, Observer, issuer::Issuer},
    overview::text::{Look, printable},
    preview::{Action, Change, Preview, Resource},
    settings::{self, Settings},
    webhook::registration,
};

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
    manifests: LibraryOptions,
}

#[derive(Serialize)]
struct Report {
    /// What applying the files does to the DSC and the DSCI themselves.
    files: Vec<Change>,
    resources: Vec<Resource>,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let checked = check::check(&options.files.read().collect::<Vec<_>>());
    for problem in checked.problems.iter().filter(|problem| problem.severity == Severity::Error) {
        eprint!("{}", super::check::line(problem, Look::PLAIN));
    }
    if !checked.valid {
        return Ok(ExitCode::FAILURE);
    }
    if checked.stored.is_empty() {
        bail!("the files have no DataScienceCluster or DSCInitialization");
    }

    // With no mandate, no write could be sent even by mistake.
    let cluster = options.cluster.cluster().await?.under(Mandate::none());
    let (cache, _discovery) = discover(&cluster).await?;
    let webhook_namespace = Observer::new(cache.clone()).observe(registration::namespace).await;
    let settings = Settings {
        webhook_namespace,
        manifests: options.manifests.places.folder(),
        images: settings::related_images(),
        ..Settings::default()
    };
    let library = options.manifests.library();
    let context = Context { cluster, cache, library, issuer: Issuer::default(), bundle: Default::default(), settings };

    let (mut preview, mut files) = (Preview::new(&context), Vec::new());
    for given in checked.stored {
        // Both versions have the same fields, and the operator reads the stored one.
        let version = if given.is(&DSC) { DSC.api_version } else { DSCI.api_version };
        let given = given.with("apiVersion", &*version);
        let live = preview.live(&given).await.map_err(|failure| anyhow::anyhow!(failure.message))?;
        if let Some(refusal) = live.as_ref().and_then(|live| check::refusal_of_update(&given, live)) {
            bail!("the API server would refuse this change to {}: {refusal}", given.id());
        }
        files.extend(preview.imagine(&given, live.as_ref()));
    }
    let report =
        Report { files, resources: preview.resources().await.map_err(|failure| anyhow::anyhow!(failure.message))? };
    match options.output.format {
        Format::Json => print(&format!("{}\n", serde_json::to_string_pretty(&report)?))?,
        Format::Text => print(&text(&report, super::look()))?,
    }
    let is_stalled = report.resources.iter().flat_map(|resource| &resource.notes).any(|note| note.level == "stalled");
    Ok(if is_stalled { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// A cache whose discovery has answered, and the task that keeps it current.
async fn discover(cluster: &Cluster) -> anyhow::Result<(std::sync::Arc<Cache>, JoinSet<()>)> {
    let (cache, mut task, (tell, mut answers)) =
        (Cache::new(cluster.clone()), JoinSet::new(), mpsc::unbounded_channel());
    let discovering = cache.clone();
    task.spawn(async move { discovering.discover(|answer| drop(tell.send(answer))).await });
    let answer = tokio::time::timeout(connect::PATIENCE, answers.recv()).await.ok().flatten();
    answer.context("the API server does not list its kinds")?.map_err(|failure| anyhow::anyhow!(failure.message))?;
    if !Observer::new(cache.clone()).observe(crate::operator::has_crds).await {
        bail!(crate::operator::NO_CRDS);
    }
    Ok((cache, task))
}

fn text(report: &Report, look: Look) -> String {
    let mut lines = Vec::new();
    if !report.files.is_empty() {
        lines.push("Your files".to_owned());
        lines.extend(report.files.iter().flat_map(|it| change(it, look)));
    }
    for resource in &report.resources {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(format!("{} {}", resource.kind, resource.name));
        lines.extend(
            resource
                .notes
                .iter()
                .map(|note| format!("  {}: {}", look.paint(AnsiColor::Yellow, note.level), printable(&note.message))),
        );
        for stage in &resource.stages {
            lines.push(format!("  {}:", stage.name));
            lines.extend(stage.changes.iter().flat_map(|it| change(it, look)));
        }
    }
    let stages = report.resources.iter().flat_map(|resource| &resource.stages);
    let all: Vec<_> = report.files.iter().chain(stages.flat_map(|stage| &stage.changes)).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(
        match [Action::Create, Action::Change, Action::Delete]
            .map(|action| all.iter().filter(|it| it.action == action).count())
        {
            [0, 0, 0] => "No changes.".into(),
            [created, changed, deleted] => format!("{created} to create, {changed} to change, {deleted} to delete."),
        },
    );
    lines.join("\n") + "\n"
}

fn change(change: &Change, look: Look) -> Vec<String> {
    let action = match change.action {
        Action::Create => look.paint(AnsiColor::Green, "+ create"),
        Action::Change => look.paint(AnsiColor::Yellow, "~ change"),
        Action::Delete => look.paint(AnsiColor::Red, "- delete"),
        Action::Skip => "  skip  ".into(),
    };
    let id = Id {
        group: String::new(),
        kind: change.kind.clone(),
        namespace: change.namespace.clone(),
        name: change.name.clone(),
    };
    let diff = change.diff.iter().flat_map(|diff| diff.lines()).map(printable).map(|line| match line.chars().next() {
        Some('+') => look.paint(AnsiColor::Green, &line),
        Some('-') => look.paint(AnsiColor::Red, &line),
        _ => line,
    });
    [format!("    {action} {id}")].into_iter().chain(diff.map(|line| format!("        {line}"))).collect()
}
