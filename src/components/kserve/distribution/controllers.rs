//! The names that belong to each of KServe's controllers.

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::apps::v1::Deployment;

use crate::prerequisites::evidence;

pub struct Controller {
    /// Its Deployment, and the value of its pods' label `control-plane`.
    pub name: &'static str,
    /// The Service of its webhooks.
    pub service: &'static str,
    /// The Secret from which they take their certificate.
    pub secret: &'static str,
    /// One of its ValidatingWebhookConfigurations.
    pub webhooks: &'static str,
    pub lease: Option<&'static str>,
}

pub const MODELS: Controller = Controller {
    name: "kserve-controller-manager",
    service: "kserve-webhook-server-service",
    secret: "kserve-webhook-server-cert",
    webhooks: "inferenceservice.serving.kserve.io",
    lease: Some("kserve-controller-manager-leader-lock"),
};

pub const LLM: Controller = Controller {
    name: "llmisvc-controller-manager",
    service: "llmisvc-webhook-server-service",
    secret: "llmisvc-webhook-server-cert",
    webhooks: "llminferenceservice.serving.kserve.io",
    lease: Some("llminferenceservice-kserve-controller-manager"),
};

pub const MODEL_CACHE: Controller = Controller {
    name: "kserve-localmodel-controller-manager",
    service: "localmodel-webhook-server-service",
    secret: "localmodel-webhook-server-cert",
    webhooks: "localmodelcache.serving.kserve.io",
    lease: None,
};

pub const ALL: [&Controller; 3] = [&MODELS, &LLM, &MODEL_CACHE];

/// The parts of an object that tell whose it is.
pub const MARKS: &[&str] =
    &["/metadata/labels", "/metadata/annotations", "/metadata/ownerReferences", "/metadata/managedFields"];

impl Controller {
    pub fn is(&self, object: &DynamicObject) -> bool {
        object.is::<Deployment>() && object.name_any() == self.name
    }

    pub fn find_in<'a>(&self, objects: &'a mut [Desired]) -> Option<&'a mut DynamicObject> {
        objects.iter_mut().map(|desired| &mut desired.object).find(|object| self.is(object))
    }

    /// The controller's Deployments in any namespace, ours or an admin's.
    pub fn find_all(&self, view: &View) -> Fact<Vec<DynamicObject>> {
        evidence::list::<Deployment>(view, Query::all().named(self.name))
    }
}

/// The Deployments of all the controllers. `another_installers` includes those that are yet to be adopted, which lack
/// our label and so need watches of their own.
pub fn live(view: &View, namespace: &str, another_installers: bool) -> Fact<Vec<Deployment>> {
    let get = if another_installers { View::get } else { View::get_managed };
    ALL.map(|controller| get(view, Some(namespace), controller.name))
        .into_iter()
        .filter_map(Result::transpose)
        .collect()
}
