//! What the users' models mean for the removal of the controllers that serve them.

use dsc_operator_api::components::Kserve;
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

use crate::{
    components::kserve::{
        distribution::{community::llm, controllers::MODELS},
        models,
    },
    platform::Hold,
    prerequisites::evidence,
};

/// Names the models that a removal leaves with no controller.
pub fn leftovers(view: &View) -> Fact<Vec<Hold>> {
    let has_llms = view.list_managed::<Kserve>()?.iter().any(llm::was_deployed);
    let mut served = models::list_all(view, || if has_llms { models::list_llms(view) } else { Ok(Vec::new()) })?;
    served.retain(|model| models::mode(model) != Some("ModelMesh"));
    let Some(names) = models::names(&served) else { return Ok(Vec::new()) };
    let has_heir = deployments(view, MODELS.name)?.iter().any(|live| live.label(ownership::PART_OF).is_none());
    let message = format!("without KServe, nothing repairs these models or gives them new pods: {names}");
    Ok(Vec::from_iter(
        (!has_heir).then(|| Hold { why: Condition::waiting(Reason::ModelsLeft, message), service: None }),
    ))
}

/// The last step in the removal of the Deployment `controller`. Only it would take its `finalizer` off a model, so
/// neither the models nor their namespaces could be deleted if that stayed.
pub fn release<K: Kind>(view: &View, owner: &ObjectMeta, controller: &str, finalizer: &str) -> Fact<Plan> {
    let fields = &["/metadata/finalizers", "/metadata/resourceVersion"];
    let mut models = view.list_dynamic(&gvk::<K>(), Query::all().keeping(fields))?;
    models.retain(|model| model.finalizers().iter().any(|name| name == finalizer));
    let Some(names) = models::names(&models) else { return Ok(Plan::default()) };
    let deployments = deployments(view, controller)?;
    // The models are then another installation's.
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

fn deployments(view: &View, name: &str) -> Fact<Vec<DynamicObject>> {
    evidence::list::<Deployment>(view, Query::all().named(name))
}

/// The DSCI may have gone already, so a namespace that the platform made counts too.
fn has_pods(view: &View, controller: &str) -> Fact<bool> {
    let pods = evidence::find::<Pod>(view, Query::all().labelled("control-plane", controller))?;
    let is_generated = |pod: &ObjectKey| {
        let namespace = view.get_managed::<Namespace>(None, pod.namespace.as_deref().unwrap_or_default());
        namespace.is_ok_and(|found| found.is_some_and(|found| found.label(ownership::GENERATED_NAMESPACE).is_some()))
    };
    Ok(!pods.counted.is_empty() || pods.candidates.iter().any(is_generated))
}
