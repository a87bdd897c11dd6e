//! Data Science Pipelines, which brings Argo Workflows or uses the cluster's, and never both.

use dsc_operator_api::{
    ManagementState::Managed,
    components::{self, PipelinesSpec},
    dsc::DataScienceCluster,
    dsci::DSCInitializationSpec,
    status::Releases,
};
use dsc_operator_engine::{object::gvk, prelude::*};
use dsc_operator_manifests::{Params, Tree, component_label};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ApiResource, PartialObjectMeta};
use serde_json::json;

use crate::platform::{
    self, Component, Context, Definition, Manifests, OdhRelease, Offline, Remark, Request, Source, capabilities::Route,
};

/// Its name in `v2` of the DataScienceCluster.
const ALIAS: &str = "aipipelines";
const ARGO_CRD: &str = "workflows.argoproj.io";
const ARGO: &str = "ArgoWorkflowAvailable";

const DEFINITION: Definition = Definition {
    alias: Some((ALIAS, "AIPipelinesReady")),
    legacy_name: "data-science-pipelines-operator",
    trees: &[Tree::new(
        "overlays/odh",
        &[Params {
            file: "base/params.env",
            images: &[
                ("IMAGES_DSPO", "ODH_DATA_SCIENCE_PIPELINES_OPERATOR_CONTROLLER"),
                ("IMAGES_APISERVER", "ODH_ML_PIPELINES_API_SERVER_V2"),
                ("IMAGES_PERSISTENCEAGENT", "ODH_ML_PIPELINES_PERSISTENCEAGENT_V2"),
                ("IMAGES_SCHEDULEDWORKFLOW", "ODH_ML_PIPELINES_SCHEDULEDWORKFLOW_V2"),
                ("IMAGES_DRIVER", "ODH_ML_PIPELINES_DRIVER"),
                ("IMAGES_LAUNCHER", "ODH_ML_PIPELINES_LAUNCHER"),
                ("IMAGES_PIPELINESRUNTIMEGENERIC", "ODH_ML_PIPELINES_RUNTIME_GENERIC"),
                ("IMAGES_ARGO_EXEC", "ODH_DATA_SCIENCE_PIPELINES_ARGO_ARGOEXEC"),
                ("IMAGES_ARGO_WORKFLOWCONTROLLER", "ODH_DATA_SCIENCE_PIPELINES_ARGO_WORKFLOWCONTROLLER"),
                ("IMAGES_MLMDGRPC", "ODH_MLMD_GRPC_SERVER"),
                ("IMAGES_MLMDENVOY", "DSP_PROXYV2"),
                ("IMAGES_MARIADB", "DSP_MARIADB"),
                ("IMAGES_OAUTHPROXY", "OSE_OAUTH_PROXY"),
                ("kube-rbac-proxy", "ODH_KUBE_RBAC_PROXY"),
                ("IMAGES_TOOLBOX", "DSP_TOOLBOX"),
                ("IMAGES_RHELAI", "DSP_INSTRUCTLAB_NVIDIA"),
            ],
            planned: &["PLATFORMVERSION", "FIPSENABLED", "ARGOWORKFLOWSCONTROLLERS"],
        }],
    )],
    ..Definition::new("datasciencepipelines")
};

const IN_3_5: Definition =
    Definition { folder: "odh-3.5/datasciencepipelines", requires: &[ApiResource::erase::<Route>], ..DEFINITION };

pub struct Pipelines;

pub struct Facts {
    argo_crd: Option<PartialObjectMeta<CustomResourceDefinition>>,
    fips: bool,
    platform_version: String,
}

impl Component for Pipelines {
    type Parent = DataScienceCluster;
    type Resource = components::DataSciencePipelines;
    type Spec = PipelinesSpec;
    type Details = Releases;
    type Facts = Facts;

    fn definition(&self, release: OdhRelease) -> Definition {
        match release {
            OdhRelease::V2_35 => DEFINITION,
            OdhRelease::V3_5 => IN_3_5,
        }
    }

    fn request(&self, view: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<PipelinesSpec>> {
        let all = &dsc.spec.components;
        let (Some(_), Some(alias)) = (&all.datasciencepipelines, &all.aipipelines) else {
            return Ok(Request::of(&all.aipipelines.clone().or(all.datasciencepipelines.clone())));
        };
        if let Some(conflict) = conflict(dsc) {
            return Ok(Request::Invalid(alias.management_state.unwrap_or_default(), conflict));
        }
        // Each field that the alias gives wins. Only the stored JSON tells an omitted field from a default value.
        let stored = view.find_dynamic(&gvk::<DataScienceCluster>(), Query::all(), None, &dsc.name_any())?;
        let blocks = stored.map(|stored| stored.data.at("/spec/components").clone()).unwrap_or_default();
        let mut merged = blocks[DEFINITION.name].clone();
        json_patch::merge(&mut merged, &blocks[ALIAS]);
        let merged =
            serde_json::from_value(merged).map_err(|_| Failure::transient("the DataScienceCluster has changed"))?;
        Ok(Request::of(&Some(merged)))
    }

    fn observe(&self, view: &View, context: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let install = platform::yaml_in_config_map(view, "kube-system", "cluster-config-v1", "install-config");
        let facts = Facts {
            argo_crd: view.get_managed(None, ARGO_CRD)?,
            fips: install?["fips"] == true,
            platform_version: if platform::release::is_3_5(view)? {
                super::modules::PLATFORM_VERSION.into()
            } else {
                context.settings.release().version
            },
        };
        Ok((facts, Source::new(&resource.spec.common)))
    }

    fn plan(&self, spec: &PipelinesSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<Releases>, Condition> {
        let label = component_label(DEFINITION.legacy_name);
        let is_theirs = facts.argo_crd.as_ref().is_some_and(|crd| crd.label(&label) != Some("true"));
        let argo = argo(spec, facts, is_theirs)?;
        let mut objects = manifests.objects(&[
            ("PLATFORMVERSION", &facts.platform_version),
            ("FIPSENABLED", &facts.fips.to_string()),
            ("ARGOWORKFLOWSCONTROLLERS", &json!(spec.argo_workflows_controllers).to_string()),
        ])?;
        // When the cluster's own Argo is used, its CRD is left out of the plan, so that we do not create ours if that
        // one is deleted.
        let uses_theirs = is_theirs || argo.blocks_ready();
        objects.retain(|desired| !uses_theirs || desired.object.name_any() != ARGO_CRD);
        let mut plan = manifests.deploy(objects, &spec.common);
        if argo.blocks_ready() {
            plan.close_gates(argo)
        } else {
            plan.conditions.push(argo)
        }
        Ok(plan)
    }
}

impl Offline for Pipelines {
    fn check(&self, dsc: &DataScienceCluster, _: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        Vec::from_iter(conflict(dsc).map(|conflict| Remark::new(format!("/spec/components/{ALIAS}"), conflict.message)))
    }
}

/// `datasciencepipelines` and `aipipelines` are one component, so their management states must not differ.
fn conflict(dsc: &DataScienceCluster) -> Option<Condition> {
    let all = &dsc.spec.components;
    let [old, new] = [&all.datasciencepipelines, &all.aipipelines].map(|block| block.as_ref()?.management_state);
    let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
    let message =
        format!("{} is {old} but {ALIAS} is {new}: they are one component, so give only one", DEFINITION.name);
    Some(Condition::stalled(Reason::InvalidSpec, message))
}

/// Whose Argo Workflows is used, or that it is missing. Fails if ours would be a second one.
fn argo(spec: &PipelinesSpec, facts: &Facts, is_theirs: bool) -> Result<Condition, Condition> {
    match (spec.argo_workflows_controllers.management_state == Managed, &facts.argo_crd) {
        (true, _) if is_theirs => {
            let message = format!(
                "someone else installed {ARGO_CRD}: set argoWorkflowsControllers to Removed to use their Argo Workflows"
            );
            Err(Condition::stalled(Reason::DataSciencePipelinesDoesntOwnArgoCRD, message).with_type(ARGO))
        }
        (true, _) => Ok(Condition::ok(ARGO, "the pipelines bring their own Argo Workflows")),
        (false, Some(crd)) if !crd.is_terminating() => Ok(Condition::ok(ARGO, "the cluster's Argo Workflows is used")
            .with_reason(Reason::DataSciencePipelinesArgoWorkflowsNotManaged)),
        (false, _) => {
            let message = format!(
                "there is no CRD {ARGO_CRD}: install Argo Workflows, or set argoWorkflowsControllers to Managed"
            );
            Ok(Condition::waiting(Reason::DataSciencePipelinesArgoWorkflowsCRDMissing, message).with_type(ARGO))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn the_users_argo_crd_is_never_planned_and_is_missing_once_it_is_being_deleted() {
        let shipped = format!(
            "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {ARGO_CRD}}}}}"
        );
        let beside = |metadata| {
            let argo_crd = serde_json::from_value(json!({"metadata": metadata})).unwrap();
            let spec = json!({"argoWorkflowsControllers": {"managementState": "Removed"}});
            planned(&Pipelines, spec, &Facts { argo_crd, fips: false, platform_version: "1".into() }, &shipped)
        };
        assert_plan!(beside(json!({})).unwrap());
        let without = beside(json!({"deletionTimestamp": "2026-01-01T00:00:00Z"})).unwrap();
        assert_eq!(without.conditions[0].reason, Reason::DataSciencePipelinesArgoWorkflowsCRDMissing);
        assert_eq!((without.objects, without.keep), (vec![], vec![Selection::All]));
    }
}
