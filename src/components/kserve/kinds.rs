//! The kinds that users make: models, what they run on, and what is in front of them.

use dsc_operator_engine::external_kinds;
use serde_json::Value;

pub use crate::{
    prerequisites::gateway_api::{Gateway, HTTPRoute},
    workloads::{InferenceService, LLMInferenceService},
};

external_kinds! {


    pub InferenceGraph("serving.kserve.io", "v1alpha1", "inferencegraphs");
    pub LLMInferenceServiceConfig("serving.kserve.io", "v1alpha2", "llminferenceserviceconfigs");
    pub ClusterServingRuntime("serving.kserve.io", "v1alpha1", "clusterservingruntimes");
    pub ClusterStorageContainer("serving.kserve.io", "v1alpha1", "clusterstoragecontainers");
    pub LocalModelNodeGroup("serving.kserve.io", "v1alpha1", "localmodelnodegroups"), spec: Value;

}
