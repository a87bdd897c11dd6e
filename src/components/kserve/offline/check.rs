//! What `check` warns of in KServe's block.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{DeploymentMode, Distribution, KserveSpec},
    dsci::DSCInitializationSpec,
};
use dsc_operator_engine::Condition;
use dsc_operator_manifests::{Version, download::lock};

use crate::{
    components::kserve::{
        config,
        definitions::COMMUNITY,
        distribution::{builtin, choice::Choice, community, version},
        network,
    },
    platform::{LOCK, Remark},
};

const BLOCK: &str = "/spec/components/kserve";

pub fn remarks(spec: &KserveSpec, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
    let at = |field: &str, message: String| Remark::new(format!("{BLOCK}{field}"), message);
    let mode = match config::mode(spec) {
        Ok(mode) => mode,
        Err(refusal) => return vec![at("/defaultDeploymentMode", refusal.message)],
    };
    // Without a DSCI among the files, nothing is known of the mesh.
    let mesh = dsci.map(|dsci| dsci.service_mesh.management_state);
    let mut remarks = Vec::new();
    if let Some(Err(refusal)) = mesh.map(|mesh| network::require_mesh(&spec.serving, mesh)) {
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
    remarks.extend(require_version(spec).err().map(|refusal| at("/version", refusal.message)));
    let field = match (spec.ingress.is_some(), spec.config.is_empty()) {
        (true, true) => "/ingress",
        (false, false) => "/config",
        _ => "",
    };
    remarks.extend(config::review(spec, mode).into_iter().map(|condition| at(field, condition.message)));
    remarks
}

/// Checks `version` against the releases in the operator's image. A KServe that `devFlags` download is not checked.
fn require_version(spec: &KserveSpec) -> Result<(), Condition> {
    let distribution = spec.distribution.unwrap_or(Distribution::Community);
    if spec.version.is_none() || Choice::new(distribution, &spec.common).is_downloaded {
        return Ok(());
    }
    match distribution {
        Distribution::Community => {
            let pins = lock::parse(LOCK).unwrap_or_default();
            let release = |pin: &lock::Pin| Version::parse(pin.folder.strip_prefix(COMMUNITY.parent).ok()?.to_str()?);
            version::choose(spec.version.as_deref(), None, &Vec::from_iter(pins.iter().filter_map(release))).map(drop)
        }
        Distribution::BuiltIn => {
            let only = builtin::manifests().releases().first().and_then(|release| release.version.clone());
            version::refuse_another(spec, only.as_deref())
        }
        _ => version::refuse_another(spec, None),
    }
}
