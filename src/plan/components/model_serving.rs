//! ModelMesh, and the controller that it shares with KServe.

use dsc_operator_api::{
    ManagementState::{self, Managed},
    components::ModelControllerSpec,
};
use serde_json::Value;

use super::{Edit, Particulars};
use crate::{
    catalog::KSERVE,
    kinds::CRD,
    plan::{Desired, Policy},
};

pub fn controller(spec: &ModelControllerSpec) -> Particulars {
    let state = |state: Option<ManagementState>| if state == Some(Managed) { "managed" } else { "removed" }.to_owned();
    let nim = spec
        .kserve
        .management_state
        .filter(|&kserve| kserve == Managed)
        .map(|_| spec.kserve.settings.nim.management_state);
    let parameters = vec![
        ("kserve-state", state(spec.kserve.management_state)),
        ("modelmeshserving-state", state(spec.model_mesh_serving.management_state)),
        ("modelregistry-state", state(spec.model_registry.management_state)),
        ("nim-state", state(nim)),
    ];
    let mut own = Particulars { parameters, ..Particulars::default() };
    own.plan.detail("releases", Value::Null);
    own
}

/// ModelMesh ships older revisions of two of KServe's CRDs. They never replace KServe's, which would lose fields of
/// stored models, even after KServe is Removed.
pub fn mesh(kserve_brings_crds: bool) -> Particulars {
    let edit: Edit = match kserve_brings_crds {
        true => |objects, _| objects.retain(|it| !is_shared(it)),
        false => |objects, _| {
            for shared in objects.iter_mut().filter(|it| is_shared(it)) {
                shared.policy = Policy::Shared { yields_to: |live| KSERVE.made(live) };
            }
        },
    };
    Particulars { edit: Some(edit), ..Particulars::default() }
}

fn is_shared(desired: &Desired) -> bool {
    let names = ["inferenceservices.serving.kserve.io", "servingruntimes.serving.kserve.io"];
    desired.object.is(&CRD) && names.contains(&desired.object.name())
}
