//! ModelMesh, which serves many models from shared pods.

use dsc_operator_api::{
    components::{self, CommonSpec},
    dsc::DataScienceCluster,
    status::{Releases, STALLED},
};
use dsc_operator_engine::{plan::YieldTo, prelude::*};
use dsc_operator_manifests::component_label;

use super::{
    definitions::{KSERVE, MODEL_CONTROLLER, MODEL_MESH},
    lifecycle::holds,
    model_controller,
};
use crate::{
    admission::Rule,
    platform,
    platform::{
        Component, Context, Definition, Hold, Manifests, OdhRelease, Offline, Removal, Request, Source, overrides,
        status,
    },
    workloads,
};

/// ModelMesh ships older revisions of these CRDs of KServe. They never replace KServe's, which would lose fields of
/// stored models, even after KServe is Removed.
const SHARED_CRDS: [&str; 2] = ["inferenceservices.serving.kserve.io", "servingruntimes.serving.kserve.io"];

pub struct ModelMesh;

pub struct Facts {
    pub(super) kserve_brings_crds: bool,
    pub(super) model_controller_deployments: Vec<String>,
}

impl Component for ModelMesh {
    type Parent = DataScienceCluster;
    type Resource = components::ModelMeshServing;
    type Spec = CommonSpec;
    type Details = Releases;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        MODEL_MESH
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<CommonSpec>> {
        Ok(Request::of(&dsc.spec.components.modelmeshserving))
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let kserve = platform::active_spec::<DataScienceCluster>(view)?.and_then(|dsc| dsc.spec.components.kserve);
        let facts = Facts {
            kserve_brings_crds: kserve.is_some_and(|block| block.is_managed())
                && !view.list_managed::<components::Kserve>()?.iter().any(|kserve| status(kserve).is_true(STALLED)),
            model_controller_deployments: model_controller::deployments(view, &resource.spec),
        };
        Ok((facts, Source { shared_with: MODEL_CONTROLLER.trees, ..Source::new(&resource.spec) }))
    }

    fn plan(&self, spec: &CommonSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<Releases>, Condition> {
        let is_shared =
            |desired: &Desired| SHARED_CRDS.contains(&&*desired.object.name_any()) && !desired.policy.is_owned();
        let mut objects = manifests.objects(&[])?;
        objects.retain(|desired| !facts.kserve_brings_crds || !is_shared(desired));
        for shared in objects.iter_mut().filter(|desired| is_shared(desired)) {
            shared.policy = Policy::Shared(YieldTo::Marked(component_label(KSERVE.legacy_name)));
        }
        let mut plan = manifests.deploy_behind(manifests.required_kinds(), objects);
        overrides::apply(&mut plan, &spec.deployments);
        overrides::report_unknown(&mut plan, &spec.deployments, &facts.model_controller_deployments);
        Ok(plan)
    }

    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>> {
        holds::of_model_mesh(view, removal)
    }

    fn admission_rules(&self, _: &Self::Spec, _: &Self::Details, _: OdhRelease) -> Vec<Rule> {
        workloads::rules_for_models()
    }
}

impl Offline for ModelMesh {}
