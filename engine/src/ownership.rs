//! The labels, annotations and field managers that say whose an object is. They are stored in clusters, and all but
//! those under `dsc-operator.` are the Open Data Hub operator's ("upstream"), so none may be renamed.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::{Resource, ResourceExt};

use crate::object::MetaExt;

/// Label: the resource that made the object. The operator's caches select on it.
pub const PART_OF: &str = "platform.opendatahub.io/part-of";
/// Label: a namespace that the platform made.
pub const GENERATED_NAMESPACE: &str = "opendatahub.io/generated-namespace";

/// Annotation: `"false"` leaves an object to the user, and `"true"` resets a Deployment's replicas and resources.
pub const MANAGED: &str = "opendatahub.io/managed";
/// Annotation: the digest of the desired object that was last applied.
pub const DIGEST: &str = "dsc-operator.opendatahub.io/digest";
/// Annotation: a Deployment's replicas and resources as last planned, to tell a user's values from ours.
pub const PLANNED_SIZE: &str = "dsc-operator.opendatahub.io/planned-size";
/// Annotation: a namespace that we created. Upstream's label proves nothing, as it also puts it on existing ones.
pub const CREATED: &str = "dsc-operator.opendatahub.io/created";

/// The field manager of CRDs, which belong to no one resource.
pub const PLATFORM_MANAGER: &str = "platform.opendatahub.io";

pub fn is_opted_out(object: &impl Resource) -> bool {
    object.annotation(MANAGED) == Some("false")
}

/// Whether `group` holds the resources of this operator, or of earlier releases of upstream.
pub fn is_platform_group(group: &str) -> bool {
    let own = ["components.platform", "services.platform", "datasciencecluster", "dscinitialization", "features"];
    group.strip_suffix(".opendatahub.io").is_some_and(|prefix| own.contains(&prefix))
}

pub(crate) fn is_platform_owner(owner: &OwnerReference) -> bool {
    owner.api_version.split_once('/').is_some_and(|(group, _)| is_platform_group(group))
}

/// The field managers that wrote the object, its status aside. The latest comes last.
pub fn managers(object: &impl Resource) -> Vec<&str> {
    let mut entries: Vec<_> = object.managed_fields().iter().collect();
    entries.retain(|entry| entry.subresource.as_deref() != Some("status"));
    entries.sort_by_key(|entry| &entry.time);
    entries.iter().filter_map(|entry| entry.manager.as_deref()).collect()
}

/// Whether this operator or upstream made the object. `manager` is the name that either would have written it under.
pub fn is_made_by_platform(object: &impl Resource, manager: &str) -> bool {
    object.label(PART_OF).is_some()
        || object.owner_references().iter().any(is_platform_owner)
        || managers(object).iter().any(|name| *name == manager || name.starts_with(PLATFORM_MANAGER))
}

/// Who made an object that is not ours, as far as it tells.
pub fn creator(object: &impl Resource) -> String {
    let named = object.label("app.kubernetes.io/managed-by").or_else(|| managers(object).first().copied());
    named.unwrap_or("someone else").to_owned()
}
