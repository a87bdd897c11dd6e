//! The one table of other projects' operators: how each is recognised and, if the platform can install it, how.

use dsc_operator_manifests::{Chart, Tree};
use kube::api::ApiResource;

use super::kinds::{
    Istio, IstioCNI, IstioRevision, IstioRevisionTag, KnativeEventing, KnativeKafka, KnativeServing,
    ServiceMeshControlPlane, ServiceMeshMember, ServiceMeshMemberRoll, ZTunnel,
};

/// Label: the prerequisite that an object is a part of.
pub const ROW: &str = "dsc-operator.opendatahub.io/prerequisite";

/// Label: the same, on an object that a second install in another namespace would share.
pub const CLUSTER_WIDE: &str = "dsc-operator.opendatahub.io/prerequisite-cluster-wide";

/// The types of the Prerequisites resource's conditions.
pub const KNATIVE_OPERATOR: &str = "KnativeOperatorAvailable";
pub const MESH_OPERATOR: &str = "MeshOperatorAvailable";
pub const GATEWAY_API: &str = "GatewayAPIAvailable";

pub type Kinds = &'static [fn(&()) -> ApiResource];

/// How an operator is recognised.
pub struct Package {
    pub title: &'static str,
    /// Its names in OLM. On OpenShift, the first is subscribed to.
    pub names: &'static [&'static str],
    /// The names of its Deployment when it is installed in another way.
    pub deployments: &'static [&'static str],
    /// A label of that Deployment, where an installer may choose the name.
    pub label: Option<(&'static str, &'static str)>,
}

impl Package {
    const fn new(title: &'static str, names: &'static [&'static str], deployments: &'static [&'static str]) -> Self {
        Self { title, names, deployments, label: None }
    }
}

pub const AUTHORINO: Package = Package::new("the Authorino operator", &["authorino-operator"], &["authorino-operator"]);
pub const OBSERVABILITY: Package = Package::new(
    "the Cluster Observability operator",
    &["cluster-observability-operator"],
    &["observability-operator"],
);
pub const OPEN_TELEMETRY: Package = Package::new(
    "the OpenTelemetry operator",
    &["opentelemetry-operator"],
    &["opentelemetry-operator-controller-manager"],
);
pub const TEMPO: Package = Package::new("the Tempo operator", &["tempo-operator"], &["tempo-operator-controller"]);

/// An operator that the platform can install.
pub struct Row {
    pub package: Package,
    /// Its name in labels and in the status, and its chart's folder, namespace and Deployment.
    pub name: &'static str,
    /// The type of the condition that tells how it stands.
    pub condition: &'static str,

    /// The kinds through which it is used. Their CRDs are its own.
    pub used_by: Kinds,
    /// Kinds that it makes for those, and whose finalizers it runs after they have gone.
    pub finalizes: Kinds,

    pub olm_namespace: &'static str,
    /// `None` in a namespace that comes with an OperatorGroup.
    pub operator_group: Option<&'static str>,
    pub chart: Option<&'static Tree>,
    /// What it runs cannot skip a minor version.
    pub is_stepwise: bool,
}

pub const ALL: [&Row; 3] = [&KNATIVE, &SAIL, &MAISTRA];

pub const KNATIVE_CHART: Tree = Tree::chart(Chart {
    release: "knative-operator",
    namespace: "knative-operator",
    versioned_by: Some("gcr.io/knative-releases/knative.dev/operator"),
});

pub const KNATIVE: Row = Row {
    name: "knative-operator",
    package: Package::new(
        "Knative's operator",
        &["serverless-operator", "knative-operator"],
        &["knative-operator", "knative-openshift"],
    ),
    condition: KNATIVE_OPERATOR,
    used_by: &[
        ApiResource::erase::<KnativeServing>,
        ApiResource::erase::<KnativeEventing>,
        ApiResource::erase::<KnativeKafka>,
    ],
    finalizes: &[],
    olm_namespace: "openshift-serverless",
    operator_group: Some("serverless-operators"),
    chart: Some(&KNATIVE_CHART),
    is_stepwise: true,
};

pub const SAIL_CHART: Tree =
    Tree::chart(Chart { release: "sail-operator", namespace: "sail-operator", versioned_by: None });

pub const SAIL: Row = Row {
    name: "sail-operator",
    package: Package {
        label: Some(("app.kubernetes.io/component", "sail-operator")),
        ..Package::new(
            "the Sail mesh operator",
            &["servicemeshoperator3", "sailoperator"],
            &["sail-operator", "servicemesh-operator3"],
        )
    },
    condition: MESH_OPERATOR,
    used_by: &[
        ApiResource::erase::<Istio>,
        ApiResource::erase::<IstioCNI>,
        ApiResource::erase::<IstioRevisionTag>,
        ApiResource::erase::<ZTunnel>,
    ],
    finalizes: &[ApiResource::erase::<IstioRevision>],
    olm_namespace: "openshift-operators",
    operator_group: None,
    chart: Some(&SAIL_CHART),
    is_stepwise: false,
};

pub const MAISTRA: Row = Row {
    name: "maistra-operator",
    package: Package::new("the Service Mesh 2 operator", &["servicemeshoperator"], &["istio-operator"]),
    used_by: &[ApiResource::erase::<ServiceMeshControlPlane>, ApiResource::erase::<ServiceMeshMember>],
    finalizes: &[ApiResource::erase::<ServiceMeshMemberRoll>],
    chart: None,
    ..SAIL
};
