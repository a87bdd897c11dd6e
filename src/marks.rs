//! The labels, annotations and field managers that say whose an object is. They are stored in clusters, and all but
//! those under `dsc-operator.` are the Open Data Hub operator's, so none may be renamed.

use serde_json::Value;

use crate::object::Object;

/// Label: the resource that made the object. The operator's caches select on it.
pub const PART_OF: &str = "platform.opendatahub.io/part-of";
/// Label: the prerequisite that the object configures.
pub const DEPENDENCY: &str = "platform.opendatahub.io/dependency";
/// Label: a namespace that the platform made.
pub const GENERATED_NAMESPACE: &str = "opendatahub.io/generated-namespace";

/// Annotation: `"false"` leaves an object to the user, and `"true"` resets a Deployment's replicas and resources.
pub const MANAGED: &str = "opendatahub.io/managed";
/// Annotation: the older hardware profile that this one is a copy of. Upstream puts no other mark on its copies.
pub const MIGRATED_FROM: &str = "opendatahub.io/migrated-from";
/// Annotation: the digest of the form in which the object was last applied.
pub const DIGEST: &str = "dsc-operator.opendatahub.io/digest";
/// Annotation: a Deployment's replicas and resources as last planned, to tell a user's values from ours.
pub const PLANNED_SIZE: &str = "dsc-operator.opendatahub.io/planned-size";
/// Annotation: a namespace that we created. Upstream's label proves nothing, as it also puts it on existing ones.
pub const CREATED: &str = "dsc-operator.opendatahub.io/created";
/// Annotation: the Secret, as `namespace/name`, that an OAuthClient was generated for.
pub const SOURCE: &str = "dsc-operator.opendatahub.io/source";
/// Annotation: the mesh revision that we labelled a namespace for, to tell a user's choice from ours.
pub const PLANNED_REVISION: &str = "dsc-operator.opendatahub.io/planned-revision";

/// The field manager of CRDs, which belong to no one resource.
pub const PLATFORM_MANAGER: &str = "platform.opendatahub.io";

/// The label that a component puts on the objects of its manifests.
pub fn component_label(legacy_name: &str) -> String {
    format!("app.opendatahub.io/{legacy_name}")
}

pub fn is_opted_out(object: &Object) -> bool {
    object.annotation(MANAGED) == Some("false")
}

/// Whether `group` holds the resources of this operator, or of earlier releases of upstream.
pub fn is_platform_group(group: &str) -> bool {
    let own = ["components.platform", "services.platform", "datasciencecluster", "dscinitialization", "features"];
    group.strip_suffix(".opendatahub.io").is_some_and(|prefix| own.contains(&prefix))
}

pub fn is_platform_owner(reference: &Value) -> bool {
    reference["apiVersion"].as_str().and_then(|v| v.split_once('/')).is_some_and(|(group, _)| is_platform_group(group))
}

/// The names under which the object's fields, other than its status, were written. The newest comes last.
pub fn managers(object: &Object) -> Vec<&str> {
    let mut entries: Vec<_> =
        object.items("/metadata/managedFields").iter().filter(|entry| entry["subresource"] != "status").collect();
    entries.sort_by_key(|entry| entry["time"].as_str());
    entries.iter().filter_map(|entry| entry["manager"].as_str()).collect()
}

/// Whether this operator or upstream made the object. `manager` is the name that either would have written it under.
pub fn is_made_by_platform(object: &Object, manager: &str) -> bool {
    object.label(PART_OF).is_some()
        || object.annotation(MIGRATED_FROM).is_some()
        || object.items("/metadata/ownerReferences").iter().any(is_platform_owner)
        || managers(object).iter().any(|name| *name == manager || name.starts_with(PLATFORM_MANAGER))
}

/// Who made an object that is not ours, as far as it tells.
pub fn maker(object: &Object) -> String {
    let named = object.label("app.kubernetes.io/managed-by").or_else(|| managers(object).first().copied());
    named.unwrap_or("someone else").to_owned()
}
