//! What `check` warns of in KServe's block.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{DeploymentMode, Distribution, KserveSettings},
    dsci::DSCInitializationSpec,
};

use super::{community, config, network, plan::require_mesh};
use crate::platform::Remark;

const BLOCK: &str = "/spec/components/kserve";

pub fn remarks(spec: &KserveSettings, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
    let at = |field: &str, message: String| Remark::new(format!("{BLOCK}{field}"), message);
    let mode = match config::mode(spec) {
        Ok(mode) => mode,
        Err(refusal) => return vec![at("/defaultDeploymentMode", refusal.message)],
    };
    // Without a DSCI among the files, nothing is known of the mesh.
    let mesh = dsci.map(|dsci| dsci.service_mesh.management_state);
    let mut remarks = Vec::new();
    if let Some(Err(refusal)) = mesh.map(|mesh| require_mesh(&spec.serving, mesh)) {
        remarks.push(at("/serving/managementState", refusal.message));
    } else if mode == DeploymentMode::Serverless && mesh == Some(Removed) && spec.serving.management_state != Managed {
        let message =
            "the mode is Serverless but the service mesh is Removed: your Knative needs an ingress of its own";
        remarks.push(at("/defaultDeploymentMode", message.into()));
    }
    remarks.extend(
        network::bare_domain(&spec.serving).map(|warning| at("/serving/ingressGateway/domain", warning.message)),
    );
    if spec.distribution.is_some_and(|distribution| distribution != Distribution::Community) {
        remarks.extend(community::refuse_llm(spec).err().map(|refusal| at("/llm", refusal.message)));
        remarks.extend(community::ignored_cache(spec).map(|warning| at("/modelCache", warning.message)));
    }
    let field = match (spec.ingress.is_some(), spec.config.is_empty()) {
        (true, true) => "/ingress",
        (false, false) => "/config",
        _ => "",
    };
    remarks.extend(config::review(spec, mode).into_iter().map(|condition| at(field, condition.message)));
    remarks
}
