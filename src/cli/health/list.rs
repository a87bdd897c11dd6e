//! Assesses what a cluster holds, a page at a time.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use dsc_operator_api::{dsc, dsci};
use dsc_operator_engine::{Backoff, Client, Fact, prelude::*};
use k8s_openapi::api::core::v1::Pod;
use kube::{
    Api,
    api::{ApiResource, ListParams, ObjectList},
};
use serde_json::json;

use super::{
    live::Surroundings,
    rules::{Assessment, assess},
};
use crate::{
    cli::connect::promptly,
    components::kserve::{InferenceService, LLMInferenceService, models::POD_LABEL},
};

const PAGE_SIZE: u32 = 500;
/// For a page that the API server is too busy for.
const MAX_RETRIES: usize = 5;

/// By the namespace and the name of their model.
pub type Pods = HashMap<(String, String), Vec<Pod>>;

pub struct Survey {
    pub assessments: Vec<Assessment>,
    /// Why the LLMInferenceServices are missing. Their list can need KServe's conversion webhook.
    pub unlisted: Option<Failure>,
}

/// With a namespace, only its models.
pub async fn assess_cluster(client: &Client, namespace: Option<&str>) -> Result<Survey> {
    let platform = [dsci::DEFINITION.api_resource(), dsc::DEFINITION.api_resource()];
    let models = ApiResource::erase::<InferenceService>(&());
    let mut surroundings = Surroundings::read(client, pods(client, namespace).await).await;
    let (mut assessments, mut serves_any) = (Vec::new(), false);
    for resource in platform.into_iter().filter(|_| namespace.is_none()).chain([models]) {
        let mut pages = Pages::new(client, &resource, namespace, ListParams::default());
        loop {
            let page = match pages.next().await {
                Ok(Some(page)) => page,
                Err(failure) if failure.code != Some(404) => {
                    return Err(anyhow!("cannot list {}: {}", resource.plural, failure.message));
                }
                _ => break,
            };
            serves_any = true;
            for object in &page {
                let Some(mut assessment) = assess(&json!(object)) else { continue };
                if object.is::<InferenceService>() {
                    surroundings.amend(&mut assessment, object).await;
                }
                assessments.push(assessment);
            }
        }
    }
    let llms = assess_llms(client, namespace).await;
    serves_any |= !matches!(llms, Ok(None));
    ensure!(serves_any, "the cluster has no CRD for what is to be judged: install the operator and KServe, or pass -f");
    let unlisted = llms.map(|llms| assessments.extend(llms.unwrap_or_default())).err();
    Ok(Survey { assessments, unlisted })
}

/// `None` if the kind is not served. Open Data Hub 2.35 has only its older version.
async fn assess_llms(client: &Client, namespace: Option<&str>) -> Fact<Option<Vec<Assessment>>> {
    let newer = ApiResource::erase::<LLMInferenceService>(&());
    let older =
        ApiResource { version: "v1alpha1".into(), api_version: format!("{}/v1alpha1", newer.group), ..newer.clone() };
    for resource in [newer, older] {
        let (mut pages, mut assessments) =
            (Pages::new(client, &resource, namespace, ListParams::default()), Vec::new());
        loop {
            match pages.next().await {
                Ok(Some(page)) => assessments.extend(page.iter().filter_map(|object| assess(&json!(object)))),
                Ok(None) => return Ok(Some(assessments)),
                Err(failure) if failure.code == Some(404) => break,
                Err(failure) => return Err(failure),
            }
        }
    }
    Ok(None)
}

/// `None` for a user who may not list them.
async fn pods(client: &Client, namespace: Option<&str>) -> Option<Pods> {
    let of_models = ListParams::default().labels(POD_LABEL);
    let (mut pages, mut all) = (Pages::new(client, &ApiResource::erase::<Pod>(&()), namespace, of_models), Pods::new());
    while let Some(page) = pages.next().await.ok()? {
        for pod in page.iter().filter_map(|pod| pod.parse::<Pod>().ok()) {
            all.entry((pod.namespace()?, pod.label(POD_LABEL)?.into())).or_default().push(pod);
        }
    }
    Some(all)
}

struct Pages {
    api: Api<DynamicObject>,
    /// `None` after the last page.
    params: Option<ListParams>,
}

impl Pages {
    fn new(client: &Client, resource: &ApiResource, namespace: Option<&str>, params: ListParams) -> Self {
        let api = match namespace {
            Some(namespace) => Api::namespaced_with(client.kube(), namespace, resource),
            None => Api::all_with(client.kube(), resource),
        };
        Self { api, params: Some(params.limit(PAGE_SIZE)) }
    }

    async fn next(&mut self) -> Fact<Option<Vec<DynamicObject>>> {
        let Some(params) = self.params.take() else { return Ok(None) };
        let page = page(&self.api, &params).await?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.params = token.map(|token| params.continue_token(&token));
        Ok(Some(page.items))
    }
}

async fn page(api: &Api<DynamicObject>, params: &ListParams) -> Fact<ObjectList<DynamicObject>> {
    let mut backoff = Backoff::default();
    for _ in 0..MAX_RETRIES {
        match promptly(api.list(params)).await {
            Err(failure) if failure.code == Some(429) => tokio::time::sleep(backoff.next_delay()).await,
            result => return result,
        }
    }
    promptly(api.list(params)).await
}
