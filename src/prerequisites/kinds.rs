//! The kinds and names of other projects that the table, the evidence rules and the detectors share.

use dsc_operator_engine::{
    external_kinds,
    object::external::{Cause, Conditions},
};
use serde::Deserialize;
use serde_json::Value;

external_kinds! {
    pub KnativeServing("operator.knative.dev", "v1beta1", "knativeservings"), spec: Value, status: Conditions;
    pub ClusterServiceVersion("operators.coreos.com", "v1alpha1", "clusterserviceversions"), status: CsvStatus;
    pub ServiceMeshControlPlane("maistra.io", "v2", "servicemeshcontrolplanes"), spec: Value, status: Conditions;
    pub ServiceMeshMember("maistra.io", "v1", "servicemeshmembers"), status: Conditions;
    pub Istio("sailoperator.io", "v1", "istios"), spec: Value, status: SailStatus;
    pub IstioCNI("sailoperator.io", "v1", "istiocnis"), spec: Value, status: SailStatus;
    pub IstioRevision("sailoperator.io", "v1", "istiorevisions"), status: Conditions;
    pub KnativeEventing("operator.knative.dev", "v1beta1", "knativeeventings");
    pub KnativeKafka("operator.serverless.openshift.io", "v1alpha1", "knativekafkas");
    pub IstioRevisionTag("sailoperator.io", "v1", "istiorevisiontags");
    pub JobSet("jobset.x-k8s.io", "v1alpha2", "jobsets");
    pub LeaderWorkerSet("leaderworkerset.x-k8s.io", "v1", "leaderworkersets");
    pub ZTunnel("sailoperator.io", "v1", "ztunnels");
    pub ServiceMeshMemberRoll("maistra.io", "v1", "servicemeshmemberrolls");
}

pub const KNATIVE_NAMESPACE: &str = "knative-serving";

/// OLM copies an operator's ClusterServiceVersion into every namespace that it serves, with this label.
pub const COPIED: &str = "olm.copiedFrom";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct CsvStatus {
    pub phase: String,
    #[serde(flatten)]
    pub cause: Cause,
}

/// The status of an Istio or an IstioCNI.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SailStatus {
    pub state: String,
    pub active_revision_name: Option<String>,
    #[serde(flatten)]
    pub conditions: Conditions,
}
