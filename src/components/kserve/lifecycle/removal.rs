//! What the users' models mean for the removal of the controllers that serve them.

use dsc_operator_engine::{
    object::{Kind, gvk},
    ownership,
    prelude::*,
};
use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{Namespace, Pod},
};
use kube::api::ObjectMeta;
use serde_json::json;

use crate::{components::kserve::models, prerequisites::evidence};

/// The last step in the removal of the Deployment `controller`: takes its `finalizer` off the models. Nothing else
/// would, and then neither the models nor their namespaces could be deleted.
pub fn release<K: Kind>(view: &View, owner: &ObjectMeta, controller: &str, finalizer: &str) -> Fact<Plan> {
    let fields = &["/metadata/finalizers", "/metadata/resourceVersion"];
    let mut models = view.list_dynamic(&gvk::<K>(), Query::all().keeping(fields))?;
    models.retain(|model| model.finalizers().iter().any(|name| name == finalizer));
    let Some(names) = models::names(&models) else { return Ok(Plan::default()) };
    let deployments = evidence::list::<Deployment>(view, Query::all().named(controller))?;
    // A controller that is not ours belongs to another installation, which still looks after the models.
    if !deployments.iter().all(|deployment| deployment.is_owned_by(owner)) {
        return Ok(Plan::default());
    }
    // A pod that is still running would put the finalizer back.
    if !deployments.is_empty() || has_pods(view, controller)? {
        let message = format!("once the pods of {controller} have gone, its finalizer is taken off {names}");
        return Ok(Plan { conditions: vec![Condition::waiting(Reason::NotReady, message)], ..Plan::default() });
    }
    Ok(Plan { patches: models.iter().map(|model| without(model, finalizer)).collect(), ..Plan::default() })
}

pub fn without(object: &DynamicObject, finalizer: &str) -> Patch {
    let kept: Vec<_> = object.finalizers().iter().filter(|name| *name != finalizer).collect();
    Patch::new(object, json!({"metadata": {"finalizers": kept}}))
}

/// Whether pods of the controller are left. The DSCI that names their namespace may have gone already, so pods in any
/// namespace that the platform made count too.
fn has_pods(view: &View, controller: &str) -> Fact<bool> {
    let pods = evidence::find::<Pod>(view, Query::all().labelled("control-plane", controller))?;
    let is_generated = |pod: &ObjectKey| {
        let namespace = view.get_managed::<Namespace>(None, pod.namespace.as_deref().unwrap_or_default());
        namespace.is_ok_and(|found| found.is_some_and(|found| found.label(ownership::GENERATED_NAMESPACE).is_some()))
    };
    Ok(!pods.counted.is_empty() || pods.candidates.iter().any(is_generated))
}
