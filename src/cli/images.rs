//! `images`: what a platform pulls, told without a cluster.

use std::{collections::BTreeSet, process::ExitCode};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization};
use dsc_operator_engine::{
    Client,
    cache::{Cache, Observer},
    object::Kind,
    prelude::*,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    check,
    input::{Files, key_of},
    options::PlatformOptions,
    output::{Output, Palette},
};
use crate::{
    platform::{OPERATOR_IMAGE, OfflineInput, images::Reference},
    registry,
    terminal::{report, report_line},
};

#[derive(Args)]
#[command(mut_arg("paths", |files| files.required(true)), after_help = "Each line is an image, and then its name in the \
DSCInitialization's mirror, if it has one. Give this command the operator's own DEFAULT_MANIFESTS_PATH and \
RELATED_IMAGE_* variables.

Examples:
  dsc-operator images -f platform.yaml | xargs -L1 crane copy
  dsc-operator images -f platform.yaml | sed 's,[^ ]*,docker://&,g' | xargs -L1 skopeo copy --all")]
pub struct Options {
    #[command(flatten)]
    files: Files,
    /// The operator's own image, which is also that of the models' guard
    #[arg(long, value_name = "IMAGE", default_value = OPERATOR_IMAGE)]
    operator_image: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    platform: PlatformOptions,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Image {
    #[serde(rename = "source")]
    original: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mirror: Option<String>,
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let checked = check::validate(&options.files.read().collect::<Vec<_>>());
    if !checked.valid {
        checked.problems.iter().filter(|it| it.is_error()).for_each(|problem| report(&problem.text(Palette::Plain)));
        return Ok(ExitCode::FAILURE);
    }
    let dsc: DataScienceCluster = first(&checked.stored)?.context("the files have no DataScienceCluster")?;
    let dsci = first(&checked.stored)?.unwrap_or_else(|| DSCInitialization::new("", Default::default()));

    // Components read through a `View`, which needs a client. This one is never used: a cache without discovery knows
    // no kind, and so sends no request.
    let mut nowhere = kube::Config::new(http::Uri::from_static("http://localhost"));
    // Otherwise the client would load the system's CA certificates, and a container image may have none.
    nowhere.root_cert = Some(Vec::new());
    let unused = Client::new(nowhere)?;
    let mut observer = Observer::new(Cache::new(unused));
    options.platform.warn_unless_manifests();
    let context = options.platform.context(None);
    let read = |view: &View| {
        let offline = OfflineInput {
            view,
            context: &context,
            dsci: &dsci.spec,
            dsc: &dsc,
            operator_image: &options.operator_image,
        };
        let services = registry::services();
        let components = registry::components();
        let of_services = services.iter().map(|each| (each.names().name, each.images(&offline, &dsci)));
        Vec::from_iter(of_services.chain(components.iter().map(|it| (it.names().name, it.images(&offline, &dsc)))))
    };
    let mut images = BTreeSet::new();
    for (name, found) in observer.observe(read).await {
        for (original, pulled) in found.map_err(|why| anyhow!("{name}: {}", why.message))? {
            images
                .insert(Image { mirror: (pulled != original).then(|| copyable(pulled)), original: copyable(original) });
        }
    }
    if dsci.spec.images.is_some_and(|settings| !settings.mirrors.is_empty()) {
        let public = images.iter().filter(|image| image.mirror.is_none());
        public.for_each(|image| report_line(&format!("warning: no mirror has {}", image.original)));
    }
    let line = |Image { original, mirror }: &Image| match mirror {
        Some(mirror) => format!("{original} {mirror}\n"),
        None => format!("{original}\n"),
    };
    options.output.print(&json!({"images": images}), |_| images.iter().map(line).collect())?;
    Ok(ExitCode::SUCCESS)
}

fn first<K: Kind>(stored: &[Value]) -> Result<Option<K>> {
    Ok(stored.iter().find(|object| key_of(object).is::<K>()).map(K::deserialize).transpose()?)
}

/// skopeo refuses a name that has both a tag and a digest, and a pull goes by the digest.
fn copyable(image: Reference) -> String {
    Reference { tag: image.tag.clone().filter(|_| image.digest.is_none()), ..image }.to_string()
}
