//! TrustyAI, and the ConfigMap that says what its evaluation jobs may do.

use dsc_operator_api::{
    components::{self, Permission, TrustyAiSpec},
    dsc::DataScienceCluster,
    status::Releases,
};
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::{Params, Tree};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::ApiResource;

use super::kserve::InferenceService;
use crate::platform::{
    Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, release, unsupported,
};

/// Each release's manifests have only some of these.
const IMAGES: &[(&str, &str)] = &[
    ("trustyaiServiceImage", "ODH_TRUSTYAI_SERVICE"),
    ("trustyaiOperatorImage", "ODH_TRUSTYAI_SERVICE_OPERATOR"),
    ("lmes-driver-image", "ODH_TA_LMES_DRIVER"),
    ("lmes-pod-image", "ODH_TA_LMES_JOB"),
    ("guardrails-orchestrator-image", "ODH_FMS_GUARDRAILS_ORCHESTRATOR"),
    ("guardrails-sidecar-gateway-image", "ODH_TRUSTYAI_VLLM_ORCHESTRATOR_GATEWAY"),
    ("guardrails-built-in-detector-image", "ODH_BUILT_IN_DETECTOR"),
    ("oauthProxyImage", "OSE_OAUTH_PROXY"),
    ("ragas-provider-image", "ODH_PYTHON_312"),
    ("garak-provider-image", "ODH_TRUSTYAI_GARAK_LLS_PROVIDER_DSP"),
    ("nemo-guardrails-image", "ODH_TRUSTYAI_NEMO_GUARDRAILS_SERVER"),
    ("evalHubImage", "ODH_EVAL_HUB"),
    ("kube-rbac-proxy", "ODH_KUBE_RBAC_PROXY"),
];

const MCP_GUARDRAILS: &[Tree] = &[Tree::new(
    "overlays/mcp-guardrails",
    &[Params { file: "overlays/mcp-guardrails/params.env", images: IMAGES, planned: &[] }],
)];

const DEFINITION: Definition = Definition {
    requires: &[ApiResource::erase::<InferenceService>],
    trees: &[Tree::new("overlays/odh", &[Params { file: "overlays/odh/params.env", images: IMAGES, planned: &[] }])],
    ..Definition::new("trustyai")
};

const IN_3_5: Definition =
    Definition { folder: "odh-3.5/trustyai", other_folders: &[("odh-3.5/trustyai", &MCP_GUARDRAILS[0])], ..DEFINITION };

pub struct TrustyAi;

impl Component for TrustyAi {
    type Parent = DataScienceCluster;
    type Resource = components::TrustyAI;
    type Spec = TrustyAiSpec;
    type Details = Releases;
    type Facts = ();

    fn definition(&self, release: OdhRelease) -> Definition {
        match release {
            OdhRelease::V2_35 => DEFINITION,
            OdhRelease::V3_5 => IN_3_5,
        }
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<TrustyAiSpec>> {
        Ok(Request::of(&dsc.spec.components.trustyai))
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<((), Source), Condition> {
        let is_for_mcp = resource.spec.mcp_guardrails_mode == Some(true) && release::is_3_5(view)?;
        Ok(((), Source { trees: is_for_mcp.then_some(MCP_GUARDRAILS), ..Source::new(&resource.spec.common) }))
    }

    fn plan(&self, spec: &TrustyAiSpec, (): &(), manifests: &Manifests) -> Result<Plan<Releases>, Condition> {
        let permissions = [
            ("eval.lmeval.permitCodeExecution", spec.eval.lmeval.permit_code_execution),
            ("eval.lmeval.permitOnline", spec.eval.lmeval.permit_online),
        ];
        let data = permissions.map(|(key, permission)| (key.into(), (permission == Permission::Allow).to_string()));
        let metadata = namespaced(&manifests.namespace, "trustyai-dsc-config");
        let config = ConfigMap { metadata, data: Some(data.into()), ..ConfigMap::default() };
        Ok(manifests.deploy([vec![config.into()], manifests.objects(&[])?].concat(), &spec.common))
    }
}

impl Offline for TrustyAi {
    fn unsupported_settings(&self, dsc: &DataScienceCluster, release: OdhRelease) -> Vec<&'static str> {
        let spec = dsc.spec.components.trustyai.clone().unwrap_or_default().spec;
        unsupported::asked_for([(
            "mcpGuardrailsMode",
            spec.mcp_guardrails_mode == Some(true) && release == OdhRelease::V2_35,
        )])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn permissions_reach_the_config_map() {
        assert_plan!(planned(&TrustyAi, json!({"eval": {"lmeval": {"permitOnline": "allow"}}}), &(), "").unwrap());
    }
}
