//! The model controller. It has no block in the DSC, and follows KServe and ModelMesh.

use dsc_operator_api::{
    ManagementState::{self, Managed},
    components::{
        self, CommonSpec, Followed, FollowedKserve, ManifestsArchive, ModelControllerDetails, ModelControllerSpec,
    },
    dsc::DataScienceCluster,
    status::NoDetails,
};
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::{dev_flags, download};
use k8s_openapi::api::apps::v1::Deployment;

use super::{
    definitions,
    definitions::MODEL_CONTROLLER,
    distribution::{choice::Choice, open_data_hub},
    kinds::InferenceService,
    lifecycle::{edits, foreign, holds, removal},
};
use crate::platform::{
    Component, Context, Definition, Hold, Manifests, OdhRelease, Offline, Removal, Request, Source, overrides, release,
    status,
};

pub struct ModelController;

impl Component for ModelController {
    type Parent = DataScienceCluster;
    type Resource = components::ModelController;
    type Spec = ModelControllerSpec;
    type Details = ModelControllerDetails;
    type Facts = ();

    fn definition(&self, release: OdhRelease) -> Definition {
        definitions::model_controller(release)
    }

    fn request(&self, view: &View, context: &Context, dsc: &DataScienceCluster) -> Fact<Request<Self::Spec>> {
        let mut all = dsc.spec.components.clone();
        let release = release::in_force(view)?.unwrap_or_default();
        all.modelmeshserving.take_if(|_| release == OdhRelease::V3_5);
        if let (Request::Held(held, _), Some(block)) = (edits::request(view, context, dsc)?, &mut all.kserve) {
            block.spec = held;
        }
        let spec = ModelControllerSpec {
            kserve: follow(&all.kserve, |kserve| FollowedKserve { nim: kserve.nim, common: kserve.common }),
            model_mesh_serving: follow(&all.modelmeshserving, |model_mesh| model_mesh),
            model_registry: follow(&all.modelregistry, |_| NoDetails {}),
        };
        if managed(&spec).is_empty() {
            return Ok(Request::Removed);
        }
        let recorded = view.list_managed::<components::Kserve>()?.first().map(status).unwrap_or_default().details;
        let kserve = Choice::observe(view, context, &all.kserve.clone().unwrap_or_default().spec, &recorded)?;
        let is_downloaded = archive(&spec).is_some();
        // The model controller belongs to Open Data Hub's build of KServe. Beside another build, its webhook would
        // refuse every model.
        let is_beside_another = spec.kserve.management_state == Some(Managed) && !kserve.has_model_controller;
        // If the manifests' folder goes missing, a model controller that was deployed from it must not be removed. It
        // stays enabled, and reports that it has no manifests.
        let runs_from_folder = || {
            let live = view.list_managed::<components::ModelController>()?;
            Ok::<_, Failure>(live.iter().any(|live| !live.is_terminating() && archive(&live.spec).is_none()))
        };
        Ok(if is_beside_another {
            Request::Skipped("only Open Data Hub's KServe uses it")
        } else if !is_downloaded && !context.manifests.ships(self.definition(release).folder) && !runs_from_folder()? {
            Request::Skipped("DEFAULT_MANIFESTS_PATH has no folder for it")
        } else {
            Request::Enabled(Managed, spec)
        })
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<((), Source), Condition> {
        foreign::refuse(view, false)?;
        let archives = Vec::from_iter(archive(&resource.spec));
        Ok(((), Source { archives, ..Source::default() }))
    }

    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        removal::release::<InferenceService>(
            view,
            &resource.metadata,
            "odh-model-controller",
            "odh.inferenceservice.finalizers",
        )
    }

    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>> {
        Ok(holds::of_removal(view, removal)?.into_iter().chain(holds::of_model_mesh(view, removal)?).collect())
    }

    fn plan(&self, spec: &Self::Spec, (): &(), manifests: &Manifests) -> Result<Plan<Self::Details>, Condition> {
        let word = |state: Option<ManagementState>| if state == Some(Managed) { "managed" } else { "removed" };
        let kserve = &spec.kserve;
        let nim = (kserve.management_state == Some(Managed)).then_some(kserve.settings.nim.management_state);
        let mut objects = manifests.objects(&[
            ("kserve-state", word(kserve.management_state)),
            ("modelmeshserving-state", word(spec.model_mesh_serving.management_state)),
            ("modelregistry-state", word(spec.model_registry.management_state)),
            ("nim-state", word(nim)),
        ])?;
        open_data_hub::drop_fast_variants(&mut objects);
        let mut plan = manifests.deploy_behind(manifests.required_kinds(), objects);
        // The later override wins, and that is to be KServe's.
        let wanted: Vec<_> = managed(spec).iter().rev().flat_map(|followed| followed.deployments.clone()).collect();
        overrides::apply(&mut plan, &wanted);
        let location =
            archive(spec).and_then(|archive| download::Location::new(&archive.uri, &archive.context_dir).ok());
        Ok(plan.with_details(ModelControllerDetails { uri: location.map(|location| location.to_string()) }))
    }
}

impl Offline for ModelController {}

fn follow<Spec: Clone + Default, Settings: Default>(
    block: &Option<components::Component<Spec>>,
    settings: impl Fn(Spec) -> Settings,
) -> Followed<Settings> {
    let block = block.clone().unwrap_or_default();
    Followed { management_state: Some(block.management_state.unwrap_or_default()), settings: settings(block.spec) }
}

/// The settings of whichever of KServe and ModelMesh are Managed, KServe's first.
fn managed(ModelControllerSpec { kserve, model_mesh_serving: mesh, .. }: &ModelControllerSpec) -> Vec<&CommonSpec> {
    let both = [(kserve.management_state, &kserve.settings.common), (mesh.management_state, &mesh.settings)];
    both.into_iter().filter_map(|(state, settings)| (state == Some(Managed)).then_some(settings)).collect()
}

/// The model controller has no `devFlags` of its own. Its archive is among KServe's, or among ModelMesh's if KServe has
/// none.
fn archive(spec: &ModelControllerSpec) -> Option<ManifestsArchive> {
    let mut lists = managed(spec).into_iter().filter_map(|settings| Some(&settings.dev_flags.as_ref()?.manifests));
    dev_flags::used(MODEL_CONTROLLER.trees, lists.find(|list| !list.is_empty())?).next().cloned()
}

/// The names of the model controller's Deployments, which KServe's and ModelMesh's `deployments` may override too.
pub fn deployments(view: &View, followed: &CommonSpec) -> Vec<String> {
    if followed.deployments.is_empty() {
        return Vec::new();
    }
    let resources = view.list_managed::<components::ModelController>().unwrap_or_default();
    let keys = resources.iter().flat_map(|resource| status(resource).inventory).map(|entry| ObjectKey::from(&entry));
    keys.filter(ObjectKey::is::<Deployment>).map(|key| key.name).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::platform::snapshots::{WORKLOAD, assert_plan, planned};

    fn block(state: &str, uris: &[&str]) -> Value {
        let entries: Vec<_> = uris.iter().map(|uri| json!({"uri": uri})).collect();
        json!({"managementState": state, "devFlags": {"manifests": entries}})
    }

    #[test]
    fn it_reads_one_list_of_archives() {
        let mesh = block("Managed", &["modelmesh", "mesh/odh-model-controller"]);
        let uri = |kserve| {
            let spec = serde_json::from_value(json!({"kserve": kserve, "modelMeshServing": mesh})).unwrap();
            archive(&spec).map(|entry| entry.uri)
        };
        assert_eq!(uri(block("Managed", &["kserve", "modelcontroller"])).unwrap(), "modelcontroller");
        assert_eq!(uri(block("Managed", &["kserve"])), None);
        assert_eq!(uri(block("Managed", &[])).unwrap(), "mesh/odh-model-controller");
        assert_eq!(uri(block("Removed", &["modelcontroller"])).unwrap(), "mesh/odh-model-controller");
    }

    #[test]
    fn kserves_override_wins_over_model_meshs() {
        let with = |replicas| json!({"managementState": "Managed", "deployments": [{"name": "manager", "replicas": replicas}]});
        let spec = json!({"kserve": with(3), "modelMeshServing": with(2)});
        assert_plan!(planned(&ModelController, spec, &(), WORKLOAD).unwrap());
    }
}
