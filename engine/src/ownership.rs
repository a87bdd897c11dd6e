//! The labels, annotations and field managers that say whose an object is. They are stored in clusters, and all but
//! those under `dsc-operator.` are the Open Data Hub operator's ("upstream"), so none may be renamed.

use dsc_operator_api::status::InventoryEntry;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::{Resource, ResourceExt, api::DynamicObject};
use serde_json::Value;

use crate::{
    object::{DynamicExt, MetaExt},
    plan::Desired,
};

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
/// Annotation: the kind, namespace and name under which an object was made. It tells a restored object from a copy.
pub const MADE_AS: &str = "dsc-operator.opendatahub.io/made-as";
/// Annotation: the resource is in use, so that its parent would put its removal off. The garbage collector must then
/// not delete it ahead of the parent's finalizer.
pub const HELD: &str = "dsc-operator.opendatahub.io/held";
/// Annotation: the UID of the resource that made the object.
pub const INSTANCE_UID: &str = "platform.opendatahub.io/instance.uid";

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
/// Annotations: the Helm release that an object belongs to.
pub const HELM_NAMESPACE: &str = "meta.helm.sh/release-namespace";
pub const HELM_RELEASE: &str = "meta.helm.sh/release-name";

/// The field manager of CRDs, which belong to no one resource.
pub const PLATFORM_MANAGER: &str = "platform.opendatahub.io";

/// Whose an object is. This is the one definition of "ours". Anyone who may write an object can forge every mark on it,
/// so ask only about an object whose namespace and name the operator or an admin chose, and not a tenant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    Ours,
    /// It bears our marks, but has neither our label nor an owner of ours, as after it was handed to the user.
    Released,
    /// It is ours, but someone has since applied a whole manifest of their own over it.
    Reinstalled,
    /// It is annotated `opendatahub.io/managed: "false"`.
    OptedOut,
    /// It bears no mark of ours, or Helm or another controller claims it.
    Theirs,
}

impl Ownership {
    /// `manager` is the field manager that would have applied it. `inventory` can vouch for an object that has lost
    /// its marks, and `wanted` is the object as it is planned, if it is.
    pub fn of(live: &DynamicObject, manager: &str, inventory: &[InventoryEntry], wanted: Option<&Desired>) -> Self {
        let has_upstreams_annotation =
            wanted.and_then(|wanted| wanted.adopt_if_annotated).is_some_and(|key| live.annotation(key).is_some());
        let is_known = is_marked(live) || has_upstreams_annotation || is_recorded(live, manager, inventory);
        if is_opted_out(live) {
            Self::OptedOut
        } else if !is_known || is_claimed(live, manager, wanted.map(|wanted| &wanted.object)) {
            Self::Theirs
        } else if live.label(PART_OF).is_none() && !live.owner_references().iter().any(is_platform_owner) {
            Self::Released
        } else if is_reinstalled(live) {
            Self::Reinstalled
        } else {
            Self::Ours
        }
    }
}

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

/// The field set that `manager` owns through its last apply.
pub fn applied_fields<'a>(object: &'a impl Resource, manager: &str) -> Option<&'a Value> {
    let entry = object.managed_fields().iter().find(|entry| {
        (entry.manager.as_deref(), entry.operation.as_deref(), &entry.subresource)
            == (Some(manager), Some("Apply"), &None)
    });
    Some(&entry?.fields_v1.as_ref()?.0)
}

/// Whether `manager` applied the entry `key` of the object's `labels` or `annotations`.
pub fn has_applied(object: &impl Resource, manager: &str, section: &str, key: &str) -> bool {
    let entry = |fields: &Value| !fields["f:metadata"][format!("f:{section}")][format!("f:{key}")].is_null();
    applied_fields(object, manager).is_some_and(entry)
}

/// Whether the object bears a sign of this operator or of upstream. A field manager named after a component is none,
/// as the component's own controller and its other installers write under that name too.
pub fn is_marked(object: &impl Resource) -> bool {
    let is_platforms = |name: &&str| name.starts_with(PLATFORM_MANAGER) || name.ends_with(".opendatahub.io");
    object.label(PART_OF).or(object.annotation(DIGEST)).or(object.annotation(INSTANCE_UID)).is_some()
        || object.owner_references().iter().any(is_platform_owner)
        || managers(object).iter().any(is_platforms)
}

/// Whether a tool made the object and left it: it is not ours, and no controller owns it.
pub fn is_installers(object: &impl Resource) -> bool {
    !is_marked(object) && !object.owner_references().iter().any(|owner| owner.controller == Some(true))
}

/// For an object that was stripped of its marks: whether we made one of this name, and `manager` has applied this one.
fn is_recorded(object: &DynamicObject, manager: &str, inventory: &[InventoryEntry]) -> bool {
    let key = object.key();
    applied_fields(object, manager).is_some() && inventory.iter().any(|entry| !entry.pending && key == entry.into())
}

/// Whether this is the very object that was marked, or its restored self, and no copy under another name.
pub fn is_original(object: &DynamicObject) -> bool {
    object.annotation(MADE_AS) == Some(&object.key().to_string())
}

/// Whether Helm or another controller says that the object is theirs, which outweighs all our marks. Manifests that
/// were rendered from a chart name Helm themselves, so what `manager` applied, or `wanted` holds, is no claim.
pub fn is_claimed(live: &DynamicObject, manager: &str, wanted: Option<&DynamicObject>) -> bool {
    let is_controller = |owner: &OwnerReference| owner.controller == Some(true) && !is_platform_owner(owner);
    let release = live.annotation(HELM_RELEASE).filter(|release| {
        wanted.and_then(|wanted| wanted.annotation(HELM_RELEASE)) != Some(release)
            && !has_applied(live, manager, "annotations", HELM_RELEASE)
    });
    let tool = live.label(MANAGED_BY).filter(|tool| {
        wanted.and_then(|wanted| wanted.label(MANAGED_BY)) != Some(tool)
            && !has_applied(live, manager, "labels", MANAGED_BY)
    });
    // A tool may put `managed-by` on objects that it only tracks. So a tool other than Helm counts as a claimant only
    // on a planned object that has no owner reference of ours.
    let is_ownerless = wanted.is_some() && !live.owner_references().iter().any(is_platform_owner);
    live.owner_references().iter().any(is_controller)
        || release.is_some()
        || tool.is_some_and(|tool| tool == "Helm" || is_ownerless)
}

/// Whether an installer has applied a manifest of its own over the object, and not merely changed some fields.
fn is_reinstalled(live: &DynamicObject) -> bool {
    let has_installed = |manager: &str| {
        // A whole manifest has `spec.selector` (a workload) or `spec.group` (a CRD). Both are immutable, so a mere edit
        // has no reason to apply them.
        let is_whole = |fields: &Value| ["f:selector", "f:group"].iter().any(|key| !fields["f:spec"][key].is_null());
        applied_fields(live, manager).is_some_and(is_whole) && !has_applied(live, manager, "annotations", DIGEST)
    };
    managers(live).into_iter().any(|manager| manager == "kubectl-client-side-apply" || has_installed(manager))
}

/// Who made an object that is not ours, as far as it tells.
pub fn creator(object: &impl Resource) -> String {
    let controller = object.owner_references().iter().find(|owner| owner.controller == Some(true));
    let controller = controller.filter(|owner| !is_platform_owner(owner));
    let named = object.annotation(HELM_RELEASE).map(|_| "Helm").or(object.label(MANAGED_BY));
    match (named, controller) {
        (None, Some(owner)) => format!("{} {}", owner.kind, owner.name),
        _ => named.or(managers(object).first().copied()).unwrap_or("someone else").to_owned(),
    }
}
