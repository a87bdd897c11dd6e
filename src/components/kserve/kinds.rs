//! The kinds of the models that users make.

use dsc_operator_engine::external_kinds;

external_kinds! {
    pub InferenceService("serving.kserve.io", "v1beta1", "inferenceservices");
    pub InferenceGraph("serving.kserve.io", "v1alpha1", "inferencegraphs");
}
