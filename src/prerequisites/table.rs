//! The one table of other projects' operators: how each is recognised and, if the platform can install it, how.

use dsc_operator_manifests::{Chart, Tree};
use kube::api::ApiResource;

use super::kinds::{
    Istio, IstioCNI, IstioRevision, IstioRevisionTag, JobSet, KnativeEventing, KnativeKafka, KnativeServing,
    LeaderWorkerSet, ServiceMeshControlPlane, ServiceMeshMember, ServiceMeshMemberRoll, ZTunnel,
};

/// Label: the prerequisite that an object is a part of.
pub const ROW: &str = "dsc-operator.opendatahub.io/prerequisite";

/// Label: like [`ROW`], but only on a chart's ClusterRoles and their bindings, which a second install in another
/// namespace would share.
pub const CLUSTER_WIDE: &str = "dsc-operator.opendatahub.io/prerequisite-cluster-wide";

/// The types of the Prerequisites resource's conditions.
pub const KNATIVE_OPERATOR: &str = "KnativeOperatorAvailable";
pub const MESH_OPERATOR: &str = "MeshOperatorAvailable";
pub const GATEWAY_API: &str = "GatewayAPIAvailable";
pub const JOB_SET_AVAILABLE: &str = "JobSetAvailable";
pub const LEADER_WORKER_SET_AVAILABLE: &str = "LeaderWorkerSetAvailable";

pub type Kinds = &'static [fn(&()) -> ApiResource];

/// How an operator is recognised.
pub struct Package {
    pub title: &'static str,
    /// Its names in OLM. On OpenShift, the first is subscribed to.
    pub names: &'static [&'static str],
    /// The names of its Deployment when it is installed in another way.
    pub deployments: &'static [&'static str],
    /// A label of that Deployment, for an operator whose Deployment can be given any name.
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
    /// The operator's name in labels and in the status. Its chart's folder and namespace have this name too.
    pub name: &'static str,
    /// The type of the condition that reports on this operator.
    pub condition: &'static str,

    /// The kinds that are created to use the operator, such as KnativeServing. Their CRDs come with the operator.
    pub used_by: Kinds,
    /// Kinds that the operator itself creates, such as IstioRevision. They can outlast the `used_by` resources, and the
    /// operator must stay to run their finalizers.
    pub finalizes: Kinds,

    /// Empty for one that is installed from its chart on OpenShift too.
    pub olm_namespace: &'static str,
    /// The OperatorGroup to create in `olm_namespace`. `None` if OpenShift already provides one there.
    pub operator_group: Option<&'static str>,
    pub chart: Option<&'static Tree>,
    /// Whether the software that the operator runs must be upgraded one minor version at a time, as Knative must.
    pub is_stepwise: bool,
}

pub const ALL: [&Row; 3] = [&KNATIVE, &SAIL, &MAISTRA];
/// Those that only release 3.5 installs.
pub const OF_3_5: [&Row; 2] = [&JOB_SET, &LEADER_WORKER_SET];

pub const KNATIVE_CHART: Tree = Tree::chart(Chart {
    versioned_by: Some("gcr.io/knative-releases/knative.dev/operator"),
    ..Chart::new("knative-operator", "knative-operator")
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

pub const SAIL_CHART: Tree = Tree::chart(Chart::new("sail-operator", "sail-operator"));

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

pub const JOB_SET_CHART: Tree = Tree::chart(Chart {
    versioned_by: Some("registry.k8s.io/jobset/jobset"),
    values: &["image.repository=registry.k8s.io/jobset/jobset", "image.tag={{ tag }}", "image.pullPolicy=IfNotPresent"],
    ..Chart::new("jobset", "jobset-system")
});

pub const JOB_SET: Row = Row {
    name: "jobset-system",
    package: Package::new(
        "JobSet",
        &["job-set", "jobset-operator"],
        &["jobset-controller", "jobset-controller-manager"],
    ),
    condition: JOB_SET_AVAILABLE,
    used_by: &[ApiResource::erase::<JobSet>],
    finalizes: &[],
    olm_namespace: "",
    chart: Some(&JOB_SET_CHART),
    ..SAIL
};

pub const LEADER_WORKER_SET_CHART: Tree = Tree::chart(Chart {
    versioned_by: Some("registry.k8s.io/lws/lws"),
    values: &["image.manager.tag={{ tag }}", "image.manager.pullPolicy=IfNotPresent"],
    ..Chart::new("lws", "lws-system")
});

pub const LEADER_WORKER_SET: Row = Row {
    name: "lws-system",
    package: Package::new("LeaderWorkerSet", &["leader-worker-set"], &["lws-controller-manager"]),
    condition: LEADER_WORKER_SET_AVAILABLE,
    used_by: &[ApiResource::erase::<LeaderWorkerSet>],
    chart: Some(&LEADER_WORKER_SET_CHART),
    ..JOB_SET
};
