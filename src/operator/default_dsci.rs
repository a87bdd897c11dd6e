//! The optional default DSCInitialization. It is made once at the start, so it does not return when it is deleted.

use std::sync::Arc;

use dsc_operator_api::dsci::DSCInitialization;
use dsc_operator_engine::{
    Backoff, Client,
    cache::{Cache, Observer},
    object::gvk,
    prelude::*,
};
use kube::api::ApiResource;
use serde_json::json;

use super::uninstall;

const NAME: &str = "default-dsci";
const MANAGER: &str = "dsc-operator";

/// Does nothing without a `monitoring_namespace`.
pub async fn create(client: &Client, cache: Arc<Cache>, own_namespace: &str, monitoring_namespace: Option<String>) {
    let Some(monitoring_namespace) = monitoring_namespace else { return };
    let api = ApiResource::erase::<DSCInitialization>(&());
    // As a user would write it, so that the CRD's defaults give the rest.
    let dsci = DynamicObject::new(NAME, &api).data(json!({"spec": {
        "monitoring": {"managementState": "Managed", "namespace": monitoring_namespace, "metrics": {}},
        "serviceMesh": {"managementState": "Managed"},
        "trustedCABundle": {"managementState": "Managed"},
    }}));
    let mut observer = Observer::new(cache);
    let mut backoff = Backoff::default();
    loop {
        client.fence().opened().await;
        let failure = match observer.observe(|view| is_wanted(view, own_namespace)).await {
            Ok(false) => return,
            Ok(true) => match client.create(&api, &dsci, MANAGER).await {
                Ok(_) => return tracing::info!(name = NAME, "made the default DSCInitialization"),
                Err(failure) => failure,
            },
            Err(failure) => failure,
        };
        tracing::warn!(%failure, "cannot make the default DSCInitialization");
        tokio::time::sleep(backoff.after(&failure)).await;
    }
}

fn is_wanted(view: &View, own_namespace: &str) -> Fact<bool> {
    let is_missing = view.list_dynamic(&gvk::<DSCInitialization>(), Query::all())?.is_empty();
    Ok(is_missing && !uninstall::is_asked_for(view, own_namespace)? && view.serves::<DSCInitialization>()?)
}
