//! The objects that KServe and Knative make for a model, and whose model each is.

use dsc_operator_engine::{external_kinds, object::gvk, prelude::*};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Pod, Service},
    },
    apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
};
use kube::api::{ApiResource, GroupVersionKind};

use crate::components::kserve::{
    kinds::{InferenceGraph, InferenceService, LLMInferenceService},
    models::POD_LABEL,
};

external_kinds! {
    pub InferencePool("inference.networking.k8s.io", "v1", "inferencepools");
    OlderInferencePool("inference.networking.x-k8s.io", "v1alpha2", "inferencepools");
}

const COMPONENT: &str = "app.kubernetes.io/component";
const PART_OF: &str = "app.kubernetes.io/part-of";
/// Begins the `COMPONENT` of an LLM's servers. Its scheduler takes no requests from callers.
const LLM_WORKLOAD: &str = "llminferenceservice-workload";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModelKind {
    Service,
    Graph,
    Llm,
}

impl ModelKind {
    pub const ALL: [Self; 3] = [Self::Service, Self::Graph, Self::Llm];

    pub fn api(self) -> ApiResource {
        match self {
            Self::Service => ApiResource::erase::<InferenceService>(&()),
            Self::Graph => ApiResource::erase::<InferenceGraph>(&()),
            Self::Llm => ApiResource::erase::<LLMInferenceService>(&()),
        }
    }

    fn named(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.api().kind == kind)
    }

    /// The label that holds the model's name on each of its parts.
    fn name_label(self) -> &'static str {
        match self {
            Self::Service => POD_LABEL,
            Self::Graph => "serving.kserve.io/inferencegraph",
            Self::Llm => "app.kubernetes.io/name",
        }
    }

    /// Selects the parts of all models of this kind.
    pub fn selector(self) -> LabelSelector {
        let has_name =
            LabelSelectorRequirement { key: self.name_label().into(), operator: "Exists".into(), values: None };
        LabelSelector {
            match_labels: (self == Self::Llm).then(|| [(PART_OF.into(), "llminferenceservice".into())].into()),
            match_expressions: Some(vec![has_name]),
        }
    }

    /// The kinds of its parts that the guard changes.
    pub fn parts(self) -> Vec<ApiResource> {
        let mut all = vec![ApiResource::erase::<Deployment>(&()), ApiResource::erase::<Pod>(&())];
        all.push(ApiResource::erase::<Service>(&()));
        if self == Self::Llm {
            all.extend([ApiResource::erase::<InferencePool>(&()), ApiResource::erase::<OlderInferencePool>(&())]);
        }
        all
    }
}

/// An InferenceService, an InferenceGraph or an LLMInferenceService.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Model {
    pub kind: ModelKind,
    pub namespace: String,
    pub name: String,
}

impl Model {
    pub fn of(model: &DynamicObject) -> Option<Self> {
        Some(Self { kind: ModelKind::named(&model.gvk().kind)?, namespace: model.namespace()?, name: model.name_any() })
    }

    /// The model that `part` serves requests for. A Service or an InferencePool counts only if the model owns it, as
    /// Knative's Services and the user's own can have the same labels.
    pub fn behind(part: &DynamicObject) -> Option<Self> {
        let is_llm = part.label(PART_OF) == Some("llminferenceservice");
        let is_server = is_pool(part) || part.label(COMPONENT).is_some_and(|it| it.starts_with(LLM_WORKLOAD));
        let (kind, name) = if runs(part) {
            let kinds = ModelKind::ALL.into_iter().filter(|kind| *kind != ModelKind::Llm || is_llm);
            kinds.filter_map(|kind| Some((kind, part.label(kind.name_label())?))).next()?
        } else {
            let owners = part.owner_references().iter().filter(|it| it.api_version.starts_with("serving.kserve.io/"));
            owners.filter_map(|owner| Some((ModelKind::named(&owner.kind)?, &*owner.name))).next()?
        };
        let model = Self { kind, namespace: part.namespace()?, name: name.into() };
        (kind != ModelKind::Llm || is_server).then_some(model)
    }

    /// Selects its parts.
    pub fn selector(&self) -> LabelSelector {
        let mut labels = self.kind.selector().match_labels.unwrap_or_default();
        labels.insert(self.kind.name_label().into(), self.name.clone());
        LabelSelector { match_labels: Some(labels), match_expressions: None }
    }
}

/// Whether it is a pod or makes pods. Any other part leads requests to them.
pub fn runs(part: &DynamicObject) -> bool {
    part.is::<Deployment>() || part.is::<Pod>()
}

fn is_pool(part: &DynamicObject) -> bool {
    part.gvk().kind == gvk::<InferencePool>().kind
}

pub fn gvk_of(api: &ApiResource) -> GroupVersionKind {
    GroupVersionKind::gvk(&api.group, &api.version, &api.kind)
}
