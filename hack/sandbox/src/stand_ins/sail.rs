//! What the Sail operator would cause.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Role, Stage, roles::conditions};
use crate::{Api, Kind, Object, kinds::*};

pub struct Sail;

impl Role for Sail {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![ISTIO, ISTIO_CNI]
    }

    fn subject(&self, object: &Object) -> Option<String> {
        Some(if object.id().kind == ISTIO { "mesh" } else { "cni" }.into())
    }

    fn show(&self, api: &Api, object: &Object, stage: Stage) -> Result<()> {
        let namespace = NAMESPACE.named(object.text("/spec/namespace"));
        ensure!(api.has(namespace)?, "there is no {namespace}");
        let is_istio = object.id().kind == ISTIO;
        let (ready, reason, state) = match (stage, is_istio) {
            (Stage::Ready, _) => ("True", "", "Healthy"),
            (_, true) => ("False", "IstiodNotReady", "IstiodNotReady"),
            (_, false) => ("False", "DaemonSetNotReady", "DaemonSetNotReady"),
        };
        let conditions = conditions(&[("Reconciled", "True", ""), ("Ready", ready, reason)]);
        let mut status = json!({"state": state, "conditions": conditions, "observedGeneration": object.generation()});
        if is_istio {
            let name = if object.name() == "default" { "" } else { object.name() };
            let values = json!({"revision": name, "global": {"istioNamespace": namespace.name}});
            let spec = json!({"namespace": namespace.name, "version": object["spec"]["version"], "values": values});
            let mut revision = ISTIO_REVISION.named(object.name()).with_spec(spec);
            revision["metadata"]["ownerReferences"] = json!([object.as_owner()]);
            let revision = api.apply_as("sail-operator", &revision)?;
            api.set_status(&revision, json!({"state": state, "observedGeneration": revision.generation()}))?;
            status["activeRevisionName"] = object.name().into();
        }
        api.set_status(object, status).map(drop)
    }
}
