//! The kinds that KServe's controllers look for only when they start. A controller is restarted when one comes or goes.

use dsc_operator_engine::{json::pointer, object::parse_gvk, prelude::*};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::GroupVersionKind;

use super::controllers::{Controller, LLM, MODELS};

/// Annotation of a controller's pod: those of its kinds that the cluster serves.
const SERVED: &str = "dsc-operator.opendatahub.io/optional-kinds";

/// Knative's kinds and the Gateway API's are not here, as a controller that needs them waits for them.
const ALL: [(&Controller, &str, &str); 8] = [
    (&MODELS, "keda.sh/v1alpha1", "ScaledObject"),
    (&MODELS, "networking.istio.io/v1beta1", "VirtualService"),
    (&MODELS, "opentelemetry.io/v1beta1", "OpenTelemetryCollector"),
    (&LLM, "inference.networking.k8s.io/v1", "InferencePool"),
    (&LLM, "inference.networking.x-k8s.io/v1alpha2", "InferencePool"),
    (&LLM, "keda.sh/v1alpha1", "ScaledObject"),
    (&LLM, "leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet"),
    (&LLM, "llmd.ai/v1alpha1", "VariantAutoscaling"),
];

/// The kinds that the cluster serves, each with the controller that looks for it.
pub type Served = Vec<(&'static Controller, GroupVersionKind)>;

pub fn observe(view: &View) -> Fact<Served> {
    let served = |(controller, api_version, kind)| {
        let kind = parse_gvk(api_version, kind);
        view.api_resource(&kind).map(|found| found.map(|_| (controller, kind))).transpose()
    };
    ALL.into_iter().filter_map(served).collect()
}

/// A kind whose CRD is among the `objects` is there before the controller is.
pub fn mark(objects: &mut [Desired], served: &Served) {
    let crds = objects.iter().map(|desired| &desired.object).filter(|it| it.is::<CustomResourceDefinition>());
    let own_groups = Vec::from_iter(crds.map(|crd| crd.data.text("/spec/group").to_owned()));
    for controller in [&MODELS, &LLM] {
        let kinds =
            served.iter().filter(|(wants, kind)| wants.name == controller.name && !own_groups.contains(&kind.group));
        let kinds = Vec::from_iter(kinds.map(|(_, kind)| format!("{}.{}", kind.kind, kind.group))).join(",");
        if let Some(deployment) = controller.find_in(objects).filter(|_| !kinds.is_empty()) {
            deployment.data.set(&pointer("/spec/template/metadata/annotations", SERVED), kinds);
        }
    }
}
