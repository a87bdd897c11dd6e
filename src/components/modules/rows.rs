//! One row for each module.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{self, CommonSpec, ComponentSpecs},
    services::GATEWAY_NAME,
};
use dsc_operator_manifests::{Chart, Params, Tree};
use kube::api::ApiResource;
use serde_json::{Value, json};

use super::{Input, Module};
use crate::platform::{
    Definition, ModuleNames, OdhRelease, Product,
    capabilities::Route,
    unsupported::{asked_for, is_managed},
};

pub const ALL: [Module; 6] = [AI_GATEWAY, DASHBOARD, FEAST, MCP, MLFLOW, WORKBENCHES];

const CHARTS: &str = "odh-3.5/charts";
/// The objects of a chart are moved from here into the applications namespace.
const ANY: &str = "opendatahub";

const AI_GATEWAY: Module = Module {
    definition: Definition {
        folder: "odh-3.5/aigateway",
        trees: &[Tree::new("manifests/ai-gateway-operator/overlays/odh", &[])],
        images: &[
            "ODH_AI_GATEWAY_OPERATOR",
            "ODH_MAAS_CONTROLLER",
            "ODH_MAAS_API",
            "ODH_AI_GATEWAY_PAYLOAD_PROCESSING",
            "UBI_MINIMAL",
            "ODH_PYTHON_312",
            "ODH_LLM_D_ASYNC",
            "ODH_LLM_D_BATCH_GATEWAY_OPERATOR",
            "ODH_LLM_D_BATCH_GATEWAY_APISERVER",
            "ODH_LLM_D_BATCH_GATEWAY_PROCESSOR",
            "ODH_LLM_D_BATCH_GATEWAY_GC",
        ],
        exports: &["ModelsAsAServiceReady", "BatchGatewayReady"],
        ..named("aigateway", "aigateway-module", "AIGateway")
    },
    parts: &["modelsAsAService", "batchGateway"],
    ..row("default-aigateway", ai_gateway)
};

const DASHBOARD: Module = Module {
    definition: Definition {
        folder: CHARTS,
        trees: &[Tree {
            folder: "dashboard-operator",
            ..Tree::chart(Chart { values: &["namePrefix="], ..Chart::new("dashboard-operator", ANY) })
        }],
        images: &[
            "ODH_DASHBOARD_OPERATOR",
            "ODH_DASHBOARD",
            "ODH_CORE_BFF",
            "ODH_MOD_ARCH_MODEL_REGISTRY",
            "ODH_MOD_ARCH_GEN_AI",
            "ODH_MOD_ARCH_MLFLOW",
            "ODH_MOD_ARCH_MAAS",
            "ODH_MOD_ARCH_EVAL_HUB",
            "ODH_MOD_ARCH_AUTOML",
            "ODH_MOD_ARCH_AUTORAG",
            "ODH_MOD_ARCH_AGENT_OPS",
            "ODH_AUTOML",
            "ODH_AUTORAG",
            "ODH_MODEL_REGISTRY_JOB_ASYNC_UPLOAD",
            "POSTGRESQL_16",
            "ODH_KUBE_RBAC_PROXY",
        ],
        requires: &[ApiResource::erase::<Route>],
        ..named("dashboard", "dashboard-module", "Dashboard")
    },
    needs_gateway: true,
    ..row("default-dashboard", |input @ Input { all, .. }| {
        let pipelines = if is_managed(&all.aipipelines) { &all.aipipelines } else { &all.datasciencepipelines };
        let others = json!({
            "aipipelines": block(pipelines),
            "mlflowoperator": block(&all.modules.mlflowoperator),
            "modelregistry": block(&all.modelregistry),
            "trustyai": block(&all.trustyai),
        });
        let settings = json!({
            "managementState": Managed,
            "deploymentMode": "Standalone",
            "components": others,
            "gateway": gateway(input),
        });
        Some((settings, managed(&all.dashboard)?.clone()))
    })
};

const FEAST: Module = Module {
    definition: Definition {
        folder: CHARTS,
        trees: &[Tree { folder: "feastoperator", ..Tree::chart(Chart::new("opendatahub-feast-operator", ANY)) }],
        images: &["ODH_FEAST_MODULE_OPERATOR", "ODH_FEAST_OPERATOR", "ODH_FEATURE_SERVER"],
        ..named("feastoperator", "feastoperator-module", "FeastOperator")
    },
    ..row("default-feastoperator", |Input { all, entrance, .. }| {
        let oidc = entrance.spec.oidc.as_ref().filter(|oidc| oidc.issuer_url.starts_with("https://"));
        Some((
            json!({"oidc": oidc.map(|oidc| json!({"issuerURL": oidc.issuer_url}))}),
            managed(&all.feastoperator)?.clone(),
        ))
    })
};

const MCP: Module = Module {
    definition: Definition {
        folder: "odh-3.5/mcplifecycleoperator",
        trees: &[Tree::new("default", &[])],
        images: &["ODH_MCP_LIFECYCLE_MODULE_OPERATOR", "ODH_MCP_LIFECYCLE_OPERATOR"],
        ..named("mcplifecycleoperator", "mcplifecycleoperator-module", "MCPLifecycleOperator")
    },
    ..row("default", |input| {
        managed(&input.all.modules.mcplifecycleoperator).map(|_| (json!({}), CommonSpec::default()))
    })
};

const MLFLOW: Module = Module {
    definition: Definition {
        folder: "odh-3.5/mlflowoperator",
        trees: &[Tree::new(
            "overlays/odh",
            &[Params {
                file: "base/params.env",
                images: &[("MLFLOW_IMAGE", "ODH_MLFLOW")],
                planned: &["gateway-name", "mlflow-url", "section-title"],
            }],
        )],
        images: &["ODH_MLFLOW_OPERATOR", "ODH_MLFLOW", "ODH_KUBE_RBAC_PROXY"],
        operand_services: &["mlflow"],
        ..named("mlflowoperator", "mlflowoperator-module", "MLflowOperator")
    },
    variables: &[("ENABLE_MLFLOW_OPERATOR_MODULE_CONTROLLER", "true")],
    ..row("default-mlflowoperator", |input| {
        let spec = managed(&input.all.modules.mlflowoperator)?;
        let settings = json!({
            "gateway": spec.gateway.as_ref().map_or_else(|| gateway(input), |given| json!(given)),
            "gatewayName": spec.gateway_name.as_deref().unwrap_or(GATEWAY_NAME),
            "sectionTitle": spec.section_title.as_deref().unwrap_or("OpenShift Open Data Hub"),
        });
        Some((settings, CommonSpec::default()))
    })
};

const WORKBENCHES: Module = Module {
    definition: Definition {
        folder: CHARTS,
        trees: &[Tree { folder: "workbenches", ..Tree::chart(Chart::new("workbenches-operator", ANY)) }],
        images: &[
            "ODH_WORKBENCHES_OPERATOR",
            "ODH_NOTEBOOK_CONTROLLER",
            "ODH_KF_NOTEBOOK_CONTROLLER",
            "ODH_KUBE_RBAC_PROXY",
            "ODH_WORKBENCH_CODESERVER_DATASCIENCE_CPU_PY312",
            "ODH_WORKBENCH_JUPYTER_DATASCIENCE_CPU_PY312",
            "ODH_WORKBENCH_JUPYTER_MINIMAL_CPU_PY312",
            "ODH_WORKBENCH_JUPYTER_MINIMAL_CUDA_PY312",
            "ODH_WORKBENCH_JUPYTER_MINIMAL_ROCM_PY312",
            "ODH_WORKBENCH_JUPYTER_PYTORCH_CUDA_PY312",
            "ODH_WORKBENCH_JUPYTER_PYTORCH_ROCM_PY312",
            "ODH_WORKBENCH_JUPYTER_TENSORFLOW_CUDA_PY312",
            "ODH_WORKBENCH_JUPYTER_TENSORFLOW_ROCM_PY312",
            "ODH_WORKBENCH_JUPYTER_TRUSTYAI_CPU_PY312",
            "ODH_WORKBENCH_JUPYTER_PYTORCH_LLMCOMPRESSOR_CUDA_PY312",
            "ODH_PIPELINE_RUNTIME_DATASCIENCE_CPU_PY312",
            "ODH_PIPELINE_RUNTIME_MINIMAL_CPU_PY312",
            "ODH_PIPELINE_RUNTIME_TENSORFLOW_CUDA_PY312",
            "ODH_PIPELINE_RUNTIME_TENSORFLOW_ROCM_PY312",
            "ODH_PIPELINE_RUNTIME_PYTORCH_CUDA_PY312",
            "ODH_PIPELINE_RUNTIME_PYTORCH_ROCM_PY312",
            "ODH_PIPELINE_RUNTIME_PYTORCH_LLMCOMPRESSOR_CUDA_PY312",
        ],
        requires: &[ApiResource::erase::<Route>],
        ..named("workbenches", "workbenches-module", "Workbenches")
    },
    needs_gateway: true,
    unsupported: |all| {
        asked_for([("workbenchesV2", all.workbenches.as_ref().is_some_and(|it| is_managed(&it.spec.workbenches_v2)))])
    },
    ..row("default-workbenches", |Input { all, entrance, product, .. }| {
        let spec = managed(&all.workbenches)?;
        let settings = json!({
            "managementState": Managed,
            "workbenchNamespace": Some(&spec.workbench_namespace).filter(|name| !name.is_empty()),
            "gatewayDomain": entrance.host,
            "mlflowEnabled": is_managed(&all.modules.mlflowoperator),
            "platform": if *product == Product::OpenDataHub { "OpenDataHub" } else { "SelfManagedRhoai" },
        });
        Some((settings, spec.common.clone()))
    })
};

/// Where its own states are left out, the older `kserve.modelsAsService` stands in.
fn ai_gateway(Input { all, is_3_5, .. }: &Input) -> Option<(Value, CommonSpec)> {
    // In 2.35 that setting of KServe's gets a warning, and does not keep the DSC from Ready.
    let is_asked = managed(&all.kserve).is_some_and(|kserve| is_managed(&kserve.v3.models_as_service));
    let older = if *is_3_5 && is_asked { Managed } else { Removed };
    let own = all.modules.aigateway.clone().unwrap_or_default();
    let as_a_service = own.spec.models_as_a_service.and_then(|block| block.management_state).unwrap_or(older);
    let settings =
        json!({"modelsAsAService": {"managementState": as_a_service}, "batchGateway": block(&own.spec.batch_gateway)});
    (own.management_state.unwrap_or(older) == Managed).then(|| (settings, CommonSpec::default()))
}

const fn named(name: &'static str, controller: &'static str, kind: &'static str) -> Definition {
    Definition {
        only_in: Some(OdhRelease::V3_5),
        module: Some(ModuleNames { kind, controller }),
        labels_selectors: false,
        is_portable: true,
        needs_ordered_removal: true,
        ..Definition::new(name)
    }
}

const fn row(resource_name: &'static str, request: fn(&Input) -> Option<(Value, CommonSpec)>) -> Module {
    let unsupported = |_: &ComponentSpecs| Vec::new();
    Module {
        definition: Definition::new(""),
        resource_name,
        request,
        parts: &[],
        variables: &[],
        needs_gateway: false,
        unsupported,
    }
}

fn managed<Spec: Default>(block: &Option<components::Component<Spec>>) -> Option<&Spec> {
    block.as_ref().filter(|block| block.is_managed()).map(|block| &block.spec)
}

fn block<Spec: Default>(block: &Option<components::Component<Spec>>) -> Value {
    json!({"managementState": if is_managed(block) { Managed } else { Removed }})
}

fn gateway(input: &Input) -> Value {
    json!(input.entrance.host.as_ref().map(|host| json!({"domain": host})))
}
