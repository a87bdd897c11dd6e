//! The resource on whose behalf objects are written, and the marks that it leaves on them.

use base64::{Engine, prelude::BASE64_STANDARD};
use dsc_operator_api::status::{PlatformRelease, Status};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret},
        rbac::v1::ClusterRole,
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{ResourceExt, api::DynamicObject};
use serde_json::{Value, json};

use super::size;
use crate::{
    Descriptor, anchor, digest,
    json::{JsonExt, pointer},
    object::{DynamicExt, MetaExt, status_of},
    ownership::{self, PART_OF, PLATFORM_MANAGER},
    plan::{Desired, Details, Policy},
};

#[derive(Clone)]
pub struct Owner {
    pub descriptor: Descriptor,
    pub object: DynamicObject,
    pub status: Status<Details>,
    pub release: PlatformRelease,
}

impl Owner {
    pub fn new(descriptor: Descriptor, object: DynamicObject, release: PlatformRelease) -> Self {
        Self { descriptor, status: status_of(&object), object, release }
    }

    pub fn owns(&self, live: &DynamicObject) -> bool {
        live.is_owned_by(&self.object.metadata)
    }

    /// Whether the object was made for this very resource, going by its UID, but no longer has an owner reference to
    /// it.
    pub(super) fn has_lost(&self, live: &DynamicObject) -> bool {
        live.annotation(ownership::INSTANCE_UID) == self.object.metadata.uid.as_deref() && !self.owns(live)
    }

    /// Whether its marks prove that an object without an owner was made for this resource, or for one that this
    /// replaces, as after a restore or `--cascade=orphan`.
    pub fn inherits(&self, live: &DynamicObject) -> bool {
        // A user who takes our owner reference off an object means to keep the object. The exception is an anchored
        // child (see `anchor.rs`), from which the garbage collector takes the reference in a foreground deletion.
        let was_released = self.has_lost(live) && !anchor::is_anchored(live);
        ownership::is_original(live)
            && live.label(PART_OF) == Some(self.descriptor.name)
            && !live.owner_references().iter().any(ownership::is_platform_owner)
            && !was_released
    }

    pub(super) fn is(&self, reference: &OwnerReference) -> bool {
        self.object.metadata.uid.as_ref() == Some(&reference.uid)
    }

    pub fn field_manager_of(&self, object: &DynamicObject) -> &'static str {
        if object.is::<CustomResourceDefinition>() { PLATFORM_MANAGER } else { self.descriptor.field_manager }
    }

    /// The object as it is to be applied.
    pub fn mark(&self, desired: &Desired) -> DynamicObject {
        let mut object = without_fields_of_others(desired.object.clone());
        if desired.policy == Policy::Namespace {
            return object.with_annotation(ownership::CREATED, "true");
        }
        if object.is::<CustomResourceDefinition>() {
            object = object.with_label(PART_OF, "platform");
        }
        object.labels_mut().entry(PART_OF.into()).or_insert(self.descriptor.name.into());
        if desired.policy.is_owned() {
            object = self.claim(object);
        }
        // This mark lets us prune an object that has lost its owner reference. An object that the user may edit, such
        // as a mesh's control plane, does not get it.
        if matches!(desired.policy, Policy::Owned | Policy::OwnedUnlessTheirs) {
            object = object.with_annotation(ownership::MADE_AS, &desired.object.key().to_string());
        }
        if object.is::<Deployment>() {
            let size = size::record(&object, &desired.pinned);
            object = object.with_annotation(ownership::PLANNED_SIZE, &size);
        }
        let versions = desired.crd_versions.as_ref().map_or("", |versions| &versions.digest);
        // A field that kept its live value has not been applied, so the end of such a hold must count as a change.
        let digest = digest::of(format!("{}{versions}{}", json!(object), desired.initial_fields.concat()));
        object.with_annotation(ownership::DIGEST, &digest)
    }

    /// No `blockOwnerDeletion`: the finalizer orders the removal, and admission may refuse it for a kind under 30 s old.
    pub(super) fn reference(&self) -> OwnerReference {
        OwnerReference {
            api_version: self.descriptor.gvk.api_version(),
            kind: self.descriptor.gvk.kind.clone(),
            name: self.object.name_any(),
            uid: self.object.uid().unwrap_or_default(),
            controller: Some(true),
            block_owner_deletion: None,
        }
    }

    /// Adds the owner reference and upstream's annotations. Upstream also records the owner's generation, which we
    /// leave out, as it would rewrite every object at every change of the spec.
    fn claim(&self, mut object: DynamicObject) -> DynamicObject {
        let reference = self.reference();
        *object.owner_references_mut() = vec![reference.clone()];
        object
            .with_annotation("platform.opendatahub.io/instance.name", &reference.name)
            .with_annotation(ownership::INSTANCE_UID, &reference.uid)
            .with_annotation("platform.opendatahub.io/type", &self.release.name)
            .with_annotation("platform.opendatahub.io/version", &self.release.version)
    }
}

/// Leaves out what the API server or another controller fills in, since two writers of one field never rest.
fn without_fields_of_others(mut object: DynamicObject) -> DynamicObject {
    object.data.unset("/status");
    object.metadata.resource_version = None;
    if object.is::<ClusterRole>() && object.data["aggregationRule"].is_object() {
        object.data.unset("/rules");
    }
    let injectors = ["service.beta.openshift.io/inject-cabundle", "cert-manager.io/inject-ca-from"];
    if injectors.iter().any(|key| object.annotation(key).is_some()) {
        object.data.unset("/spec/conversion/webhook/clientConfig/caBundle");
        for webhook in object.data.items_mut("/webhooks") {
            webhook.unset("/clientConfig/caBundle");
        }
        if object.is::<ConfigMap>() {
            object.data.unset("/data");
        }
    }
    // `stringData` is never stored, so an edit to it could not be seen.
    if object.is::<Secret>()
        && let Some(Value::Object(texts)) = object.data.unset("/stringData")
    {
        for (key, text) in texts {
            let encoded = text.as_str().map(|text| BASE64_STANDARD.encode(text).into());
            object.data.set(&pointer("/data", &key), encoded.unwrap_or(text));
        }
    }
    object
}
