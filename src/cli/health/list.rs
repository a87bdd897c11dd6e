//! Assesses what a cluster holds, a page at a time.

use anyhow::{Result, ensure};
use dsc_operator_api::{dsc, dsci};
use dsc_operator_engine::{Client, prelude::*};
use kube::api::{ApiResource, ListParams};

use super::{live::Surroundings, reads::Pages, rules::Assessment};
use crate::{
    cli::reader::message_only,
    components::kserve::{InferenceService, LLMInferenceService},
};

pub struct Survey {
    pub assessments: Vec<Assessment>,
    /// Why the LLMInferenceServices are missing. Their list can need KServe's conversion webhook.
    pub unlisted: Option<Failure>,
}

/// Assesses the platform and all models, or with a `namespace` only the models in it.
pub async fn assess_cluster(client: &Client, namespace: Option<&str>) -> Result<Survey> {
    let platform = [dsci::DEFINITION.api_resource(), dsc::DEFINITION.api_resource()];
    let models = ApiResource::erase::<InferenceService>(&());
    let mut surroundings = Surroundings::read(client, namespace).await.map_err(message_only)?;
    let mut found = Vec::new();
    for resource in platform.into_iter().filter(|_| namespace.is_none()).chain([models]) {
        found.extend(assess_kind(client, &resource, namespace, &mut surroundings).await.map_err(message_only)?);
    }
    let llms = assess_llms(client, namespace, &mut surroundings).await;
    let serves_any = !found.is_empty() || !matches!(llms, Ok(None));
    ensure!(serves_any, "the cluster has no CRD for what is to be judged: install the operator and KServe, or pass -f");
    let unlisted = llms.map(|llms| found.extend(llms)).err();
    Ok(Survey { assessments: found.into_iter().flatten().collect(), unlisted })
}

/// Open Data Hub 2.35 has only the older version.
async fn assess_llms(
    client: &Client,
    namespace: Option<&str>,
    surroundings: &mut Surroundings,
) -> Fact<Option<Vec<Assessment>>> {
    let newer = ApiResource::erase::<LLMInferenceService>(&());
    let older =
        ApiResource { version: "v1alpha1".into(), api_version: format!("{}/v1alpha1", newer.group), ..newer.clone() };
    match assess_kind(client, &newer, namespace, surroundings).await? {
        None => assess_kind(client, &older, namespace, surroundings).await,
        found => Ok(found),
    }
}

/// `None` if the kind is not served.
async fn assess_kind(
    client: &Client,
    resource: &ApiResource,
    namespace: Option<&str>,
    surroundings: &mut Surroundings,
) -> Fact<Option<Vec<Assessment>>> {
    let mut pages = Pages::new(client, resource, namespace, ListParams::default());
    let mut assessments = Vec::new();
    loop {
        let page = match pages.next().await {
            Ok(Some(page)) => page,
            Ok(None) => return Ok(Some(assessments)),
            Err(failure) if failure.code == Some(404) => return Ok(None),
            Err(failure) => return Err(failure.context(format_args!("cannot list {}", resource.plural))),
        };
        for object in &page {
            assessments.extend(surroundings.assess(object).await?);
        }
    }
}
