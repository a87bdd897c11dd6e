//! Only an admin steers the platform. This module decides which objects are an admin's, for the operator and every command.
//!
//! A tenant can make any object in their own namespace, with any name and label. So an object that a search finds
//! counts only if the spec names its namespace, or if something that only an admin can write points to it.

use std::collections::BTreeSet;

use dsc_operator_api::{ManagementState::Managed, dsci::DSCInitializationSpec};
use dsc_operator_engine::{
    object::{Kind, gvk},
    prelude::*,
};
use k8s_openapi::api::{
    admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
    apps::v1::Deployment,
    rbac::v1::{ClusterRole, ClusterRoleBinding, PolicyRule},
};

use super::{
    kinds::{COPIED, ClusterServiceVersion, KNATIVE_NAMESPACE, KnativeServing, ServiceMeshControlPlane},
    table,
};
use crate::platform::{self, capabilities};

const MAX_OFFERED: usize = 3;

/// What a search in all namespaces has found.
#[derive(Default)]
pub struct Found {
    pub counted: Vec<ObjectKey>,
    /// A tenant may have made these, so they are only offered for the admin to name.
    pub candidates: Vec<ObjectKey>,
}

impl Found {
    /// Ends a sentence that asks the admin for a name. Empty if there is no candidate.
    pub fn offer(&self) -> String {
        let names = self.candidates.iter().take(MAX_OFFERED).map(ObjectKey::to_string);
        let names = Vec::from_iter(names).join(", ");
        if names.is_empty() { names } else { format!(" (not used, as a tenant could have made it: {names})") }
    }
}

/// Only the names of what `query` selects are kept, so tenants' look-alikes cost little memory and no further watch.
pub fn find<K: Kind>(view: &View, query: Query) -> Fact<Found> {
    let mut found = Found::default();
    for key in view.list_dynamic(&gvk::<K>(), query.keeping(&[]))?.iter().map(DynamicExt::key) {
        if counts(view, &key)? { found.counted.push(key) } else { found.candidates.push(key) }
    }
    Ok(found)
}

/// The objects that `query` selects and that count as an admin's, with all their fields.
pub fn list<K: Kind>(view: &View, query: Query) -> Fact<Vec<DynamicObject>> {
    let whole = |key: &ObjectKey| {
        let namespace = key.namespace.as_deref();
        view.find_dynamic(&gvk::<K>(), Query::all().within(namespace).named(&key.name), namespace, &key.name)
            .transpose()
    };
    // All are read before any may fail, so that their watches start together.
    Vec::from_iter(find::<K>(view, query)?.counted.iter().filter_map(whole)).into_iter().collect()
}

pub fn counts(view: &View, key: &ObjectKey) -> Fact<bool> {
    let Some(namespace) = key.namespace.as_deref() else { return Ok(true) };
    if is_trusted_namespace(view, namespace)? {
        return Ok(true);
    }
    if key.is::<Deployment>() {
        Ok(has_cluster_rights(view, namespace, &key.name)? || serves_a_webhook(view, namespace)?)
    } else if key.is::<KnativeServing>() || key.is::<ServiceMeshControlPlane>() {
        serves_a_webhook(view, namespace)
    } else if key.group == gvk::<ClusterServiceVersion>().group {
        Ok(olm_versions(view)?.iter().any(|csv| csv.metadata.namespace == key.namespace))
    } else {
        Ok(false)
    }
}

/// The ClusterServiceVersions of the installed operators, without OLM's copies in other namespaces.
pub(super) fn olm_versions(view: &View) -> Fact<Vec<ClusterServiceVersion>> {
    view.list(Query::all().without_label(COPIED).keeping(&["/status/phase", "/status/reason", "/status/message"]))
}

/// The namespaces that the DSCInitialization names.
pub fn platform_namespaces(view: &View) -> Fact<BTreeSet<String>> {
    Ok(platform::all_initializations(view)?.into_iter().flat_map(named_by).collect())
}

fn named_by(spec: DSCInitializationSpec) -> BTreeSet<String> {
    let monitoring = (spec.monitoring.management_state == Some(Managed)).then_some(spec.monitoring.spec.namespace);
    let names = [
        Some(spec.applications_namespace),
        Some(spec.service_mesh.control_plane.namespace),
        spec.service_mesh.auth.namespace,
        monitoring,
    ];
    names.into_iter().flatten().filter(|name| !name.is_empty()).collect()
}

/// Whether the namespace is no tenant's: the DSCI names it, the platform installs into it, or the cluster reserves it.
fn is_trusted_namespace(view: &View, namespace: &str) -> Fact<bool> {
    let named = Some(platform_namespaces(view)?).filter(|named| !named.is_empty());
    // Before there is a DSCI, as for `init`, the defaults stand for it.
    Ok(named.unwrap_or_else(|| named_by(DSCInitializationSpec::default())).contains(namespace)
        || [KNATIVE_NAMESPACE, "kube-system"].contains(&namespace)
        || table::ALL.iter().any(|row| row.chart.is_some() && row.name == namespace)
        || namespace.starts_with("openshift-") && capabilities::is_openshift(view)?)
}

/// Whether a ClusterRoleBinding lets the Deployment's account change objects in the whole cluster.
fn has_cluster_rights(view: &View, namespace: &str, name: &str) -> Fact<bool> {
    let bindings = view.list::<ClusterRoleBinding>(Query::all().keeping(&["/roleRef", "/subjects"]))?;
    for binding in &bindings {
        let subjects = binding.subjects.iter().flatten();
        for account in subjects.filter(|it| it.kind == "ServiceAccount" && it.namespace.as_deref() == Some(namespace)) {
            if may_write(view, &binding.role_ref.name)?
                && account_of(view, namespace, name)?.as_ref() == Some(&account.name)
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn account_of(view: &View, namespace: &str, name: &str) -> Fact<Option<String>> {
    const ACCOUNT: &str = "/spec/template/spec/serviceAccountName";
    let query = Query::all().within(namespace).keeping(&[ACCOUNT]);
    let live = view.find_dynamic(&gvk::<Deployment>(), query, Some(namespace), name)?;
    Ok(live.map(|live| live.data.at(ACCOUNT).as_str().unwrap_or("default").into()))
}

/// Whether the ClusterRole lets its holder change objects. A binding alone proves nothing, as components bind tenants'
/// accounts to roles that only read or review tokens, such as `system:auth-delegator`. A role that does not exist yet
/// is not one of those, and so counts as writing.
fn may_write(view: &View, role: &str) -> Fact<bool> {
    let writes = |rule: &PolicyRule| {
        let is_review = |group: &String| ["authentication.k8s.io", "authorization.k8s.io"].contains(&&**group);
        !rule.api_groups.iter().flatten().all(is_review)
            && rule.verbs.iter().any(|verb| !["get", "list", "watch"].contains(&&**verb))
    };
    Ok(view.get::<ClusterRole>(None, role)?.is_none_or(|role| role.rules.iter().flatten().any(writes)))
}

/// Whether an admission webhook points to a Service in the namespace. Whoever answers the cluster's admission reviews
/// has an admin's power already.
fn serves_a_webhook(view: &View, namespace: &str) -> Fact<bool> {
    let kinds = [gvk::<MutatingWebhookConfiguration>(), gvk::<ValidatingWebhookConfiguration>()];
    let [mutating, validating] = kinds.map(|kind| view.list_dynamic(&kind, Query::all().keeping(&["/webhooks"])));
    let all = [mutating?, validating?].concat();
    Ok(all
        .iter()
        .flat_map(|it| it.data.items("/webhooks"))
        .any(|it| it.text("/clientConfig/service/namespace") == namespace))
}
