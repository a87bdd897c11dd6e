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
use crate::platform::{Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, unsupported};

const DEFINITION: Definition = Definition {
    requires: &[ApiResource::erase::<InferenceService>],
    trees: &[Tree::new(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("trustyaiServiceImage", "ODH_TRUSTYAI_SERVICE"),
                ("trustyaiOperatorImage", "ODH_TRUSTYAI_SERVICE_OPERATOR"),
                ("lmes-driver-image", "ODH_TA_LMES_DRIVER"),
                ("lmes-pod-image", "ODH_TA_LMES_JOB"),
                ("guardrails-orchestrator-image", "ODH_FMS_GUARDRAILS_ORCHESTRATOR"),
                ("guardrails-sidecar-gateway-image", "ODH_TRUSTYAI_VLLM_ORCHESTRATOR_GATEWAY"),
                ("guardrails-built-in-detector-image", "ODH_BUILT_IN_DETECTOR"),
                ("oauthProxyImage", "OSE_OAUTH_PROXY"),
            ],
            planned: &[],
        }],
    )],
    ..Definition::new("trustyai")
};

pub struct TrustyAi;

impl Component for TrustyAi {
    type Parent = DataScienceCluster;
    type Resource = components::TrustyAI;
    type Spec = TrustyAiSpec;
    type Details = Releases;
    type Facts = ();

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<TrustyAiSpec>> {
        Ok(Request::of(&dsc.spec.components.trustyai))
    }

    fn observe(&self, _: &View, _: &Context, resource: &Self::Resource) -> Result<((), Source), Condition> {
        Ok(((), Source::new(&DEFINITION, &resource.spec.common)))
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
    fn unsupported_settings(&self, dsc: &DataScienceCluster) -> Vec<&'static str> {
        let spec = dsc.spec.components.trustyai.clone().unwrap_or_default().spec;
        unsupported::asked_for([("mcpGuardrailsMode", spec.mcp_guardrails_mode == Some(true))])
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
