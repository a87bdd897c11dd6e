//! Workbenches, and the namespace that they run in.

use dsc_operator_api::{
    components::{self, WorkbenchesDetails, WorkbenchesSpec},
    dsc::DataScienceCluster,
};
use dsc_operator_engine::{ownership::GENERATED_NAMESPACE, prelude::*};
use dsc_operator_manifests::{Params, Tree};
use kube::api::ApiResource;

use crate::{
    admission::Rule,
    platform::{
        Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, capabilities::Route,
        or_default_name, unsupported,
    },
    workloads,
};

const DEFINITION: Definition = Definition {
    only_in: Some(OdhRelease::V2_35),
    requires: &[ApiResource::erase::<Route>],
    trees: &[
        Tree {
            folder: "odh-notebook-controller",
            takes: |entry| entry.context_dir.contains("components/odh-notebook-controller"),
            ..Tree::new(
                "base",
                &[Params {
                    file: "base/params.env",
                    images: &[
                        ("odh-notebook-controller-image", "ODH_NOTEBOOK_CONTROLLER"),
                        ("oauth-proxy-image", "OSE_OAUTH_PROXY"),
                    ],
                    planned: &[],
                }],
            )
        },
        Tree {
            folder: "kf-notebook-controller",
            takes: |entry| entry.context_dir.contains("components/notebook-controller"),
            ..Tree::new(
                "overlays/openshift",
                &[Params {
                    file: "overlays/openshift/params.env",
                    images: &[("odh-kf-notebook-controller-image", "ODH_KF_NOTEBOOK_CONTROLLER")],
                    planned: &[],
                }],
            )
        },
        Tree {
            folder: "notebooks",
            takes: |entry| entry.uri.contains("notebooks"),
            ..Tree::new(
                "overlays/additional",
                &[Params { file: "base/params-latest.env", images: NOTEBOOK_IMAGES, planned: &[] }],
            )
        },
    ],
    ..Definition::new("workbenches")
};

#[rustfmt::skip]
const NOTEBOOK_IMAGES: &[(&str, &str)] = &[
    ("odh-workbench-codeserver-datascience-cpu-py312-ubi9-n", "ODH_WORKBENCH_CODESERVER_DATASCIENCE_CPU_PY312"),
    ("odh-workbench-jupyter-datascience-cpu-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_DATASCIENCE_CPU_PY312"),
    ("odh-workbench-jupyter-minimal-cpu-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_CPU_PY312"),
    ("odh-workbench-jupyter-minimal-cuda-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_CUDA_PY312"),
    ("odh-workbench-jupyter-minimal-rocm-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_MINIMAL_ROCM_PY312"),
    ("odh-workbench-jupyter-pytorch-cuda-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_PYTORCH_CUDA_PY312"),
    ("odh-workbench-jupyter-pytorch-rocm-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_PYTORCH_ROCM_PY312"),
    ("odh-workbench-jupyter-tensorflow-cuda-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_TENSORFLOW_CUDA_PY312"),
    ("odh-workbench-jupyter-tensorflow-rocm-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_TENSORFLOW_ROCM_PY312"),
    ("odh-workbench-jupyter-trustyai-cpu-py312-ubi9-n", "ODH_WORKBENCH_JUPYTER_TRUSTYAI_CPU_PY312"),
    ("odh-workbench-jupyter-pytorch-llmcompressor-cuda-py312-ubi9-n",
        "ODH_WORKBENCH_JUPYTER_PYTORCH_LLMCOMPRESSOR_CUDA_PY312"),
    ("odh-pipeline-runtime-datascience-cpu-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_DATASCIENCE_CPU_PY312"),
    ("odh-pipeline-runtime-minimal-cpu-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_MINIMAL_CPU_PY312"),
    ("odh-pipeline-runtime-tensorflow-cuda-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_TENSORFLOW_CUDA_PY312"),
    ("odh-pipeline-runtime-tensorflow-rocm-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_TENSORFLOW_ROCM_PY312"),
    ("odh-pipeline-runtime-pytorch-cuda-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_PYTORCH_CUDA_PY312"),
    ("odh-pipeline-runtime-pytorch-rocm-py312-ubi9-n", "ODH_PIPELINE_RUNTIME_PYTORCH_ROCM_PY312"),
    ("odh-pipeline-runtime-pytorch-llmcompressor-cuda-py312-ubi9-n",
        "ODH_PIPELINE_RUNTIME_PYTORCH_LLMCOMPRESSOR_CUDA_PY312"),
];

pub struct Workbenches;

impl Component for Workbenches {
    type Parent = DataScienceCluster;
    type Resource = components::Workbenches;
    type Spec = WorkbenchesSpec;
    type Details = WorkbenchesDetails;
    type Facts = ();

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<Self::Spec>> {
        Ok(Request::of(&dsc.spec.components.workbenches))
    }

    fn observe(&self, _: &View, _: &Context, resource: &Self::Resource) -> Result<((), Source), Condition> {
        Ok(((), Source::new(&resource.spec.common)))
    }

    fn plan(&self, spec: &Self::Spec, (): &(), manifests: &Manifests) -> Result<Plan<Self::Details>, Condition> {
        let namespace = or_default_name(&spec.workbench_namespace, WorkbenchesSpec::default().workbench_namespace);
        let mut plan = manifests.deploy(manifests.objects(&[])?, &spec.common);
        if namespace != manifests.namespace {
            plan.add([Desired::namespace(&namespace, &[(GENERATED_NAMESPACE, "true")])]);
        }
        Ok(plan.with_details(WorkbenchesDetails { workbench_namespace: Some(namespace), common: manifests.releases() }))
    }

    fn admission_rules(&self, _: &Self::Spec, _: &Self::Details, _: OdhRelease) -> Vec<Rule> {
        workloads::rules_for_notebooks()
    }
}

impl Offline for Workbenches {
    fn unsupported_settings(&self, dsc: &DataScienceCluster, _: OdhRelease) -> Vec<&'static str> {
        let spec = dsc.spec.components.workbenches.clone().unwrap_or_default().spec;
        unsupported::asked_for([("workbenchesV2", unsupported::is_managed(&spec.workbenches_v2))])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn a_namespace_of_their_own_is_made() {
        assert_plan!(planned(&Workbenches, json!({"workbenchNamespace": "notebooks"}), &(), "").unwrap());
    }
}
