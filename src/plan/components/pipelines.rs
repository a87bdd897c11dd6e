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
        (false, Some(crd)) if !crd.is_terminating() => Finding::fine(ARGO, "the cluster's Argo Workflows is used")
            .because("DataSciencePipelinesArgoWorkflowsNotManaged"),
        (false, _) => {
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
    // Their CRD is not ours to make anew, should it go just now.
    if facts.argo_crd.as_ref().is_some_and(|crd| !PIPELINES.made(crd)) {
        own.edit = Some(|objects, _| objects.retain(|it| it.object.name() != ARGO_CRD));
    }
    Ok(own)
}

#[cfg(test)]
mod tests {
    use dsc_operator_api::ManagementState::Removed;

    use super::*;
    use crate::kinds::CRD;

    #[test]
    fn the_users_argo_crd_is_never_planned_and_is_missing_once_it_is_being_deleted() {
        let (mut spec, mut crd) = (PipelinesSpec::default(), CRD.object("", ARGO_CRD));
        spec.argo_workflows_controllers.management_state = Removed;
        let beside =
            |crd: &Object| particulars(&spec, &Facts { argo_crd: Some(crd.clone()), fips: false }, &Release::default());
        let mut shipped = vec![crd.clone().into()];
        beside(&crd).unwrap().edit.unwrap()(&mut shipped, "apps");
        assert!(shipped.is_empty());
        crd.set(&["metadata", "deletionTimestamp"], "2026-01-01T00:00:00Z");
        assert!(beside(&crd).is_err_and(|finding| finding.blocks()));
    }
}
