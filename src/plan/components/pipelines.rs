//! Data Science Pipelines, which brings Argo Workflows or uses the cluster's, and never both.

use dsc_operator_api::{ManagementState::Managed, components::PipelinesSpec};
use serde_json::json;

use super::Particulars;
use crate::{
    catalog::PIPELINES,
    object::Object,
    plan::{Finding, Level},
    settings::Release,
};

pub const ARGO_CRD: &str = "workflows.argoproj.io";
const ARGO: &str = "ArgoWorkflowAvailable";

pub struct Facts {
    pub argo_crd: Option<Object>,
    pub fips: bool,
}

pub fn particulars(spec: &PipelinesSpec, facts: &Facts, release: &Release) -> Result<Particulars, Finding> {
    let controllers = &spec.argo_workflows_controllers;
    let argo = match (controllers.management_state == Managed, &facts.argo_crd) {
        (true, Some(crd)) if !PIPELINES.made(crd) => {
            let message = format!(
                "someone else installed {ARGO_CRD}: set argoWorkflowsControllers to Removed to use their Argo Workflows"
            );
            Finding::new(Level::Stalled, ARGO, "DataSciencePipelinesDoesntOwnArgoCRD", message)
        }
        (true, _) => Finding::fine(ARGO, "the pipelines bring their own Argo Workflows"),
        (false, Some(_)) => Finding::fine(ARGO, "the cluster's Argo Workflows is used")
            .because("DataSciencePipelinesArgoWorkflowsNotManaged"),
        (false, None) => {
            let message = format!(
                "there is no CRD {ARGO_CRD}: install Argo Workflows, or set argoWorkflowsControllers to Managed"
            );
            Finding::new(Level::Waiting, ARGO, "DataSciencePipelinesArgoWorkflowsCRDMissing", message)
        }
    };
    if argo.blocks() {
        return Err(argo);
    }
    let parameters = vec![
        ("PLATFORMVERSION", release.version.into()),
        ("FIPSENABLED", facts.fips.to_string()),
        ("ARGOWORKFLOWSCONTROLLERS", json!(controllers).to_string()),
    ];
    let mut own = Particulars { parameters, ..Particulars::default() };
    own.plan.findings.push(argo);
    Ok(own)
}
