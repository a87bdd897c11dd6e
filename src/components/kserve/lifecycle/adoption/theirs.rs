//! The objects of a KServe that someone else installed.

use dsc_operator_engine::{object::gvk, ownership, prelude::*};
use k8s_openapi::{
    api::{
        admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
        apps::v1::{DaemonSet, Deployment},
        core::v1::{ConfigMap, PersistentVolume, PersistentVolumeClaim, Service, ServiceAccount},
        networking::v1::{IngressClass, NetworkPolicy},
        rbac::v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding},
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::api::GroupVersionKind;

use crate::{
    components::kserve::{
        distribution::{
            controllers::{LLM, MODELS},
            version,
        },
        kinds::{ClusterServingRuntime, ClusterStorageContainer, LLMInferenceServiceConfig, LocalModelNodeGroup},
    },
    prerequisites::knative,
};

/// The IngressClass that KServe names unless it is told another.
pub const STOCK_CLASS: &str = "istio";

// Only these kinds are compared, and so only these are taken over. A Secret never is, as we would write over its key.
const NAMESPACED: [fn() -> GroupVersionKind; 9] = [
    gvk::<ConfigMap>,
    gvk::<DaemonSet>,
    gvk::<Deployment>,
    gvk::<NetworkPolicy>,
    gvk::<PersistentVolumeClaim>,
    gvk::<Role>,
    gvk::<RoleBinding>,
    gvk::<Service>,
    gvk::<ServiceAccount>,
];
const CLUSTER_SCOPED: [fn() -> GroupVersionKind; 8] = [
    gvk::<ClusterRole>,
    gvk::<ClusterRoleBinding>,
    gvk::<ClusterServingRuntime>,
    gvk::<ClusterStorageContainer>,
    gvk::<LocalModelNodeGroup>,
    gvk::<MutatingWebhookConfiguration>,
    gvk::<PersistentVolume>,
    gvk::<ValidatingWebhookConfiguration>,
];

pub struct Theirs {
    pub namespace: String,
    /// Every object that an installer made, of the kinds that KServe consists of. The plan tells which are KServe's.
    pub objects: Vec<DynamicObject>,
    /// The release that their controller runs.
    pub version: Option<String>,
    pub has_knative: bool,
    pub has_stock_class: bool,
}

impl Theirs {
    pub fn observe(view: &View, namespace: &str) -> Fact<Self> {
        let anywhere = Query::all().without_label(ownership::PART_OF).rate_limited();
        let within = anywhere.clone().within(namespace);
        let crds = gvk::<CustomResourceDefinition>();
        let mut lists = vec![view.list_dynamic(&crds, Query::managed(&crds))];
        lists.extend(NAMESPACED.map(|kind| view.list_dynamic(&kind(), within.clone())));
        lists.extend(CLUSTER_SCOPED.map(|kind| view.list_dynamic(&kind(), anywhere.clone())));
        let stock_class = view.get::<IngressClass>(None, STOCK_CLASS);
        let mut objects = lists.into_iter().collect::<Fact<Vec<_>>>()?.concat();

        // The presets' list fails while no webhook converts them, which must not stop the repair of that webhook.
        let presets = || view.list_dynamic(&gvk::<LLMInferenceServiceConfig>(), within.clone());
        let has_llm = objects.iter().any(|object| LLM.is(object));
        objects.extend(if has_llm { presets()? } else { view.without_waiting(presets).unwrap_or_default() });
        objects.retain(|object| ownership::is_installers(object) && may_be_taken(object));

        let controller = objects.iter().find(|object| MODELS.is(object)).map(DynamicExt::parse).transpose()?;
        Ok(Self {
            namespace: namespace.into(),
            version: controller.as_ref().and_then(version::of).map(|version| version.to_string()),
            has_knative: knative::is_served(view)?,
            has_stock_class: stock_class?.is_some(),
            objects,
        })
    }

    /// The installer's object that a planned object would replace.
    pub fn find(&self, wanted: &DynamicObject) -> Option<&DynamicObject> {
        let wanted = wanted.key();
        self.objects.iter().find(|live| {
            // The manifests give a namespace even to a kind that has none.
            let namespace = live.metadata.namespace.as_ref().and(wanted.namespace.clone());
            live.metadata.name.as_ref() == Some(&wanted.name) && live.key() == ObjectKey { namespace, ..wanted.clone() }
        })
    }
}

/// A release brings other projects' CRDs along, which someone else may look after.
pub fn may_be_taken(object: &DynamicObject) -> bool {
    let is_its_crd = object.is::<CustomResourceDefinition>() && object.name_any().ends_with(".serving.kserve.io");
    let is_listed = NAMESPACED.iter().chain(&CLUSTER_SCOPED).any(|kind| kind() == object.gvk());
    is_its_crd || is_listed || object.is::<LLMInferenceServiceConfig>()
}
