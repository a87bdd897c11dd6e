//! Stand-ins for the CRDs of other projects.

use anyhow::Result;
use serde_json::json;

use self::Scope::{Cluster, Namespaced};
use crate::{Object, kinds::CRD, real_crds};

#[derive(Clone, Copy, Debug)]
pub enum Scope {
    Cluster,
    Namespaced,
}

/// Group, kind, served versions with the stored one first, and scope.
#[derive(Clone, Copy)]
pub struct Crd(pub &'static str, pub &'static str, pub &'static [&'static str], pub Scope);

pub const OLM: &[Crd] = &[
    Crd("operators.coreos.com", "ClusterServiceVersion", &["v1alpha1"], Namespaced),
    Crd("operators.coreos.com", "OperatorCondition", &["v2"], Namespaced),
    Crd("operators.coreos.com", "OperatorGroup", &["v1"], Namespaced),
    Crd("operators.coreos.com", "Subscription", &["v1alpha1"], Namespaced),
];

pub const OPENSHIFT: &[Crd] = &[
    Crd("config.openshift.io", "Authentication", &["v1"], Cluster),
    Crd("config.openshift.io", "ClusterVersion", &["v1"], Cluster),
    Crd("config.openshift.io", "Ingress", &["v1"], Cluster),
    Crd("operator.openshift.io", "IngressController", &["v1"], Namespaced),
    Crd("route.openshift.io", "Route", &["v1"], Namespaced),
    Crd("security.openshift.io", "SecurityContextConstraints", &["v1"], Cluster),
];

/// The kinds of OpenShift that KServe does without. Each CRD costs start-up time, so they are installed on request.
pub const OPENSHIFT_EXTRAS: &[Crd] = &[
    Crd("config.openshift.io", "Infrastructure", &["v1"], Cluster),
    Crd("console.openshift.io", "ConsoleLink", &["v1"], Cluster),
    Crd("image.openshift.io", "ImageStream", &["v1"], Namespaced),
    Crd("monitoring.coreos.com", "PrometheusRule", &["v1"], Namespaced),
    Crd("oauth.openshift.io", "OAuthClient", &["v1"], Cluster),
    Crd("template.openshift.io", "Template", &["v1"], Namespaced),
    Crd("user.openshift.io", "Group", &["v1"], Cluster),
];

pub const MONITORING: &[Crd] = &[
    Crd("monitoring.coreos.com", "PodMonitor", &["v1"], Namespaced),
    Crd("monitoring.coreos.com", "ServiceMonitor", &["v1"], Namespaced),
];

pub const MAISTRA: &[Crd] = &[
    Crd("maistra.io", "ServiceMeshControlPlane", &["v2"], Namespaced),
    Crd("maistra.io", "ServiceMeshMember", &["v1"], Namespaced),
];

pub const SAIL: &[Crd] = &[
    Crd("sailoperator.io", "Istio", &["v1"], Cluster),
    Crd("sailoperator.io", "IstioCNI", &["v1"], Cluster),
    Crd("sailoperator.io", "IstioRevision", &["v1"], Cluster),
];

pub const ISTIO: &[Crd] = &[
    Crd("networking.istio.io", "EnvoyFilter", &["v1alpha3"], Namespaced),
    Crd("networking.istio.io", "Gateway", &["v1beta1", "v1"], Namespaced),
    Crd("networking.istio.io", "VirtualService", &["v1beta1", "v1"], Namespaced),
    Crd("security.istio.io", "AuthorizationPolicy", &["v1beta1", "v1"], Namespaced),
];

pub const KNATIVE_OPERATOR: &[Crd] = &[Crd("operator.knative.dev", "KnativeServing", &["v1beta1"], Namespaced)];

/// These arrive with a KnativeServing, not with its operator.
pub const KNATIVE_SERVING: &[Crd] = &[Crd("serving.knative.dev", "Service", &["v1"], Namespaced)];

pub const AUTHORINO: &[Crd] = &[Crd("operator.authorino.kuadrant.io", "Authorino", &["v1beta1"], Namespaced)];

/// What the monitoring service needs for metrics.
pub const OBSERVABILITY: &[Crd] = &[
    Crd("monitoring.rhobs", "MonitoringStack", &["v1alpha1"], Namespaced),
    Crd("monitoring.rhobs", "PrometheusRule", &["v1"], Namespaced),
    Crd("monitoring.rhobs", "ServiceMonitor", &["v1"], Namespaced),
    Crd("opentelemetry.io", "Instrumentation", &["v1alpha1"], Namespaced),
    Crd("opentelemetry.io", "OpenTelemetryCollector", &["v1beta1"], Namespaced),
];

pub const TEMPO: &[Crd] = &[Crd("tempo.grafana.com", "TempoMonolithic", &["v1alpha1"], Namespaced)];

pub const KUEUE: &[Crd] = &[
    Crd("kueue.x-k8s.io", "ClusterQueue", &["v1beta1"], Cluster),
    Crd("kueue.x-k8s.io", "LocalQueue", &["v1beta1"], Namespaced),
    Crd("kueue.x-k8s.io", "ResourceFlavor", &["v1beta1"], Cluster),
];

/// The CustomResourceDefinitions for some of the tables above, with the real schemas that `../shared/data/crds` has.
pub fn of(tables: &[&[Crd]]) -> Result<Vec<Object>> {
    tables.concat().into_iter().map(|crd| real_crds::in_place_of(crd.object())).collect()
}

impl Crd {
    fn plural(self) -> String {
        match self.1.to_lowercase() {
            kind if kind.ends_with("ss") => kind + "es",
            kind if kind.ends_with("cy") => format!("{}ies", kind.trim_end_matches('y')),
            kind if kind.ends_with('s') => kind,
            kind => kind + "s",
        }
    }

    /// A CRD that keeps every field and checks none.
    pub fn object(self) -> Object {
        let Self(group, kind, versions, scope) = self;
        let version = |name: &&str| {
            json!({
                "name": name,
                "served": true,
                "storage": Some(name) == versions.first(),
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            })
        };
        CRD.named(&format!("{}.{group}", self.plural())).with_spec(json!({
            "group": group,
            "names": {"kind": kind, "plural": self.plural()},
            "scope": format!("{scope:?}"),
            "versions": versions.iter().map(version).collect::<Vec<_>>(),
        }))
    }
}
