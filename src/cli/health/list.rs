//! Assesses what a cluster holds, a page at a time.

use anyhow::{Result, anyhow, ensure};
use dsc_operator_api::{dsc, dsci};
use dsc_operator_engine::{Backoff, Client, Fact};
use kube::{
    Api,
    api::{ApiResource, DynamicObject, ListParams, ObjectList},
};
use serde_json::json;

use super::rules::{Assessment, assess};
use crate::{cli::connect::promptly, components::kserve::InferenceService};

const PAGE_SIZE: u32 = 500;
/// For a page that the API server is too busy for.
const MAX_RETRIES: usize = 5;

/// With a namespace, only its models.
pub async fn assess_cluster(client: &Client, namespace: Option<&str>) -> Result<Vec<Assessment>> {
    let platform = [dsci::DEFINITION.api_resource(), dsc::DEFINITION.api_resource()];
    let models = ApiResource::erase::<InferenceService>(&());
    let (mut assessments, mut serves_any) = (Vec::new(), false);
    for resource in platform.into_iter().filter(|_| namespace.is_none()).chain([models]) {
        let api = match namespace {
            Some(namespace) => Api::namespaced_with(client.kube(), namespace, &resource),
            None => Api::all_with(client.kube(), &resource),
        };
        let mut params = ListParams::default().limit(PAGE_SIZE);
        loop {
            let page = match page(&api, &params).await {
                Err(failure) if failure.code == Some(404) => break,
                page => page.map_err(|failure| anyhow!("cannot list {}: {}", resource.plural, failure.message))?,
            };
            serves_any = true;
            assessments.extend(page.items.iter().filter_map(|object| assess(&json!(object))));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                break;
            }
        }
    }
    ensure!(serves_any, "the cluster has no CRD for what is to be judged: install the operator and KServe, or pass -f");
    Ok(assessments)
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
