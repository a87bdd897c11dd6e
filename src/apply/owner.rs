//! The resource on whose behalf objects are written, and the marks that it leaves on them.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    digest,
    kinds::{CLUSTER_ROLE, CONFIG_MAP, CRD, DEPLOYMENT, SECRET},
    marks::{self, PART_OF, PLATFORM_MANAGER},
    object::{Kind, Object},
    plan::{Desired, Policy},
    settings::Release,
};

/// A kind of ours.
#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: Kind,
    /// Its name in labels, logs and metrics.
    pub key: &'static str,
    pub manager: &'static str,
    /// Empty for a resource that outlives the operator, and whose objects are left to the garbage collector.
    pub finalizer: &'static str,
}

impl Resource {
    /// The finalizer of every resource that the operator makes itself.
    pub const CHILD_FINALIZER: &str = "platform.opendatahub.io/finalizer";

    pub const fn child(kind: Kind, key: &'static str) -> Self {
        Self { kind, key, manager: key, finalizer: Self::CHILD_FINALIZER }
    }
}

#[derive(Clone)]
pub struct Owner {
    pub resource: Resource,
    pub object: Object,
    pub release: Release,
}

impl Owner {
    pub fn owns(&self, live: &Object) -> bool {
        live.is_owned_by(&self.object)
    }

    pub fn is(&self, reference: &Value) -> bool {
        reference["uid"] == self.object.uid()
    }

    pub fn manager_of(&self, object: &Object) -> &'static str {
        if object.is(&CRD) { PLATFORM_MANAGER } else { self.resource.manager }
    }

    /// The object as it is to be applied.
    pub fn stamp(&self, desired: &Desired) -> Object {
        let mut object = without_fields_of_others(desired.object.clone());
        match desired.policy {
            Policy::Namespace => return object.with_annotation(marks::CREATED, "true"),
            _ if object.is(&CRD) => object = object.with_label(PART_OF, "platform"),
            _ if object.label(PART_OF).is_none() => object = object.with_label(PART_OF, self.resource.key),
            _ => {}
        }
        if desired.policy.is_owned() {
            object = self.claim(object);
        }
        if object.is(&DEPLOYMENT) {
            let size = super::size::record(&object, &desired.pinned);
            object = object.with_annotation(marks::PLANNED_SIZE, &size);
        }
        let versions = desired.versions.as_ref().map_or("", |versions| versions.digest());
        let digest = digest::of(format!("{}{versions}", object.0));
        object.with_annotation(marks::DIGEST, &digest)
    }

    /// No `blockOwnerDeletion`: the finalizer orders the removal, and admission may refuse it for a kind under 30 s old.
    pub fn reference(&self) -> Value {
        let (kind, name, uid) = (&self.resource.kind, self.object.name(), self.object.uid());
        json!({"apiVersion": kind.api_version, "kind": kind.name, "name": name, "uid": uid, "controller": true})
    }

    /// Upstream also stamps the owner's generation. That would rewrite every object at every change of the spec.
    fn claim(&self, mut object: Object) -> Object {
        object.set(&["metadata", "ownerReferences"], [self.reference()]);
        object
            .with_annotation("platform.opendatahub.io/instance.name", self.object.name())
            .with_annotation("platform.opendatahub.io/instance.uid", self.object.uid())
            .with_annotation("platform.opendatahub.io/type", self.release.name)
            .with_annotation("platform.opendatahub.io/version", self.release.version)
    }
}

/// Leaves out what the API server or another controller fills in, since two writers of one field never rest.
fn without_fields_of_others(mut object: Object) -> Object {
    object.remove(&["status"]);
    object.remove(&["metadata", "resourceVersion"]);
    if object.is(&CLUSTER_ROLE) && object.at("/aggregationRule").is_object() {
        object.remove(&["rules"]);
    }
    let injectors = ["service.beta.openshift.io/inject-cabundle", "cert-manager.io/inject-ca-from"];
    if injectors.iter().any(|key| object.annotation(key).is_some()) {
        object.remove(&["spec", "conversion", "webhook", "clientConfig", "caBundle"]);
        for client in
            object.items_mut("/webhooks").iter_mut().filter_map(|hook| hook.get_mut("clientConfig")?.as_object_mut())
        {
            client.remove("caBundle");
        }
        if object.is(&CONFIG_MAP) {
            object.remove(&["data"]);
        }
    }
    // `stringData` is never stored, so an edit to it could not be seen.
    if object.is(&SECRET)
        && let Some(Value::Object(texts)) = object.remove(&["stringData"])
    {
        for (key, text) in texts {
            object.set(&["data", &key], text.as_str().map_or(text.clone(), |text| BASE64_STANDARD.encode(text).into()));
        }
    }
    object
}
