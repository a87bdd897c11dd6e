//! The objects of the cluster. They are watched, as listing them after each step would be most of a sequence's time.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;

use super::subjects::{THE_KUEUE, THE_REGISTRY};
use crate::{
    mistakes::acts::{PART_OF, is_owned},
    support::*,
};

const RBAC: &str = "rbac.authorization.k8s.io/v1";
pub const LOCAL_QUEUE: Kind = Kind::new(DEFAULT_QUEUE.kind.api_version, "LocalQueue");

/// The operator's own resources, each before its parent.
pub const RESOURCES: [Id; 9] = [
    THE_KSERVE,
    THE_RAY,
    THE_KUEUE,
    THE_REGISTRY,
    THE_MESH,
    Kind::new(SERVICE_MESH.api_version, "Auth").named("auth"),
    Kind::new(SERVICE_MESH.api_version, "Monitoring").named("default-monitoring"),
    THE_DSC,
    THE_DSCI,
];

/// In the order that a restore needs.
const KINDS: [Kind; 28] = [
    MUTATING_WEBHOOKS,
    VALIDATING_WEBHOOKS,
    Kind::new("serving.kserve.io/v1alpha1", "ClusterServingRuntime"),
    Kind::new("serving.kserve.io/v1alpha1", "ClusterStorageContainer"),
    INFERENCE_SERVICE,
    DEPLOYMENT,
    SERVICE,
    SECRET,
    CONFIG_MAP,
    SERVICE_ACCOUNT,
    NETWORK_POLICY,
    CLUSTER_ROLE_BINDING,
    CLUSTER_ROLE,
    Kind::new(RBAC, "RoleBinding"),
    Kind::new(RBAC, "Role"),
    KNATIVE_SERVING,
    GATEWAY,
    AUTHORIZATION_POLICY,
    ENVOY_FILTER,
    AUTHORINO,
    MEMBER,
    CONTROL_PLANE,
    POD_MONITOR,
    SERVICE_MONITOR,
    LOCAL_QUEUE,
    DEFAULT_QUEUE.kind,
    Kind::new(DEFAULT_QUEUE.kind.api_version, "ResourceFlavor"),
    NAMESPACE,
];

/// By the place of the kind in the order of a restore, the namespace and the name.
type Objects = BTreeMap<(usize, String, String), Object>;

#[derive(Clone, Default)]
pub struct Survey(Arc<Mutex<Objects>>);

impl Survey {
    pub fn start(cluster: &Cluster) -> Result<Self> {
        let survey = Self::default();
        for (place, kind) in KINDS.into_iter().chain(RESOURCES.map(|id| id.kind)).enumerate() {
            let objects = survey.0.clone();
            let key = move |object: &Object| (place, object.namespace().to_owned(), object.name().to_owned());
            cluster.follow(kind, move |change| match change {
                Change::Applied(mut object) if is_of_interest(&object) => {
                    object["metadata"]["managedFields"].take();
                    objects.lock().insert(key(&object), object);
                }
                Change::Applied(object) | Change::Deleted(object) => drop(objects.lock().remove(&key(&object))),
            })?;
        }
        Ok(survey)
    }

    pub fn objects(&self) -> Vec<Object> {
        self.0.lock().values().cloned().collect()
    }

    pub fn find(&self, id: Id) -> Option<Object> {
        self.0.lock().values().find(|object| object.name() == id.name && object.id() == id).cloned()
    }

    /// Waits until the watch has told of the object as it is now.
    pub fn catch_up(&self, cluster: &Cluster, id: Id) -> Result<()> {
        let version = |found: Option<Object>| found.filter(is_of_interest).map(|object| object.version().to_owned());
        cluster.until(&format!("news of {id}"), || Ok(version(cluster.find(id)?) == version(self.find(id))))
    }
}

/// What a stand-in has made comes and goes with its owner. The tenant's objects are judged by the operator's writes.
fn is_of_interest(object: &Object) -> bool {
    object.namespace() != TENANT
        && object.name() != TENANT
        && (family(object).is_some() || !is_owned(object))
        && object.label("kubernetes.io/bootstrapping").is_none()
}

pub fn is_resource(object: &Object) -> bool {
    RESOURCES.contains(&object.id())
}

/// The resource that the object is, or is marked as a part of: its kind, in lower case.
pub fn family(object: &Object) -> Option<String> {
    if is_resource(object) { Some(family_of(object.id())) } else { object.label(PART_OF).map(Into::into) }
}

pub fn family_of(resource: Id) -> String {
    resource.kind.name.to_lowercase()
}

/// All but the metadata and the status.
pub fn content(object: &Object) -> Value {
    let fields = object.as_object().into_iter().flatten();
    fields.filter(|(key, _)| *key != "metadata" && *key != "status").map(|(key, value)| (key, value.clone())).collect()
}
