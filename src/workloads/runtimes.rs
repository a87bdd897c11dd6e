//! The ServingRuntimes that a model may run on. KServe gives a model its runtime's requests and limits wherever the
//! model sets none.

use dsc_operator_engine::{Client, external_kinds, prelude::*, with_timeout};
use kube::{
    Api,
    api::{ApiResource, ListParams},
};
use serde_json::Value;

use super::workload::Workload;

external_kinds! {
    ClusterServingRuntime("serving.kserve.io", "v1alpha1", "clusterservingruntimes");
    pub ServingRuntime("serving.kserve.io", "v1alpha1", "servingruntimes");
}

/// A tenant can make any number of runtimes, and each can be large.
const PAGE_SIZE: u32 = 20;

/// The model server of each runtime that KServe might choose for the model, cut down to `{"resources": ...}`.
pub async fn servers(client: &Client, workload: &Workload) -> Fact<Vec<Value>> {
    let Some(model) = workload.object.pointer("/spec/predictor/model") else { return Ok(Vec::new()) };
    let own = Api::namespaced_with(client.kube(), &workload.namespace, &ApiResource::erase::<ServingRuntime>(&()));
    let shared = Api::all_with(client.kube(), &ApiResource::erase::<ClusterServingRuntime>(&()));
    let (own, shared) = tokio::try_join!(servers_in(own, model), servers_in(shared, model))?;
    // KServe prefers the runtimes in the model's namespace to the cluster's.
    Ok(if own.is_empty() { shared } else { own })
}

async fn servers_in(runtimes: Api<DynamicObject>, model: &Value) -> Fact<Vec<Value>> {
    let mut params = ListParams::default().limit(PAGE_SIZE);
    let mut servers = Vec::new();
    loop {
        let page = match with_timeout("list", runtimes.list(&params)).await {
            Err(failure) if failure.code == Some(404) => return Ok(servers),
            page => page.map_err(|failure| failure.context("cannot read the model's runtime"))?,
        };
        let containers = page.iter().filter(|it| may_run(it, model)).flat_map(|it| it.data.items("/spec/containers"));
        let found = containers.filter(|container| container["name"] == "kserve-container");
        servers.extend(found.map(|server| serde_json::json!({"resources": server["resources"]})));
        match page.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => params = params.continue_token(&token),
            None => return Ok(servers),
        }
    }
}

fn may_run(runtime: &DynamicObject, model: &Value) -> bool {
    let is_chosen_for =
        |format: &Value| format["name"] == *model.at("/modelFormat/name") && format["autoSelect"] == true;
    match model["runtime"].as_str() {
        Some(named) => runtime.name_any() == named,
        None => {
            *runtime.data.at("/spec/disabled") != true
                && runtime.data.items("/spec/supportedModelFormats").iter().any(is_chosen_for)
        }
    }
}
