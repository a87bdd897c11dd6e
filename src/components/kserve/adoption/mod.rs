//! Taking over a KServe that Helm or kubectl installed. Its objects are changed in place, so nothing stops.

mod helm;
mod losses;

use dsc_operator_api::{components::KserveSettings, images::Images};
use dsc_operator_engine::{object::gvk, ownership, prelude::*};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Namespace, Secret},
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};

use super::{
    config, controllers,
    kinds::{ClusterServingRuntime, ClusterStorageContainer, LLMInferenceServiceConfig},
    models, runtimes,
};
use crate::platform::{Manifests, images};

const CONDITION: &str = "AdoptionSeamless";

pub struct Facts {
    /// The installer's objects, of the kinds that hold settings or that tell a Helm release of KServe.
    theirs: Vec<DynamicObject>,
    /// Helm's records of the releases that those belong to.
    records: Vec<DynamicObject>,
    models: Vec<DynamicObject>,
}

pub fn observe(view: &View, _spec: &KserveSettings, namespace: &str) -> Fact<Facts> {
    let (all, crds) = (Query::all().without_label(ownership::PART_OF), gvk::<CustomResourceDefinition>());
    let queries = [
        (crds.clone(), Query::managed(&crds)),
        (gvk::<ClusterServingRuntime>(), all.clone()),
        (gvk::<ClusterStorageContainer>(), all.clone()),
        (gvk::<ConfigMap>(), all.clone().within(namespace).named(config::CONFIG)),
        (gvk::<Deployment>(), all.clone().within(namespace)),
    ];
    let lists = queries.map(|(kind, query)| view.list_dynamic(&kind, query));
    let mut theirs = lists.into_iter().collect::<Fact<Vec<_>>>()?.concat();
    // Their list fails while no webhook converts them.
    if theirs.iter().any(|object| controllers::LLM.is(object)) {
        theirs.extend(view.list_dynamic(&gvk::<LLMInferenceServiceConfig>(), all.within(namespace).metadata_only())?);
    }
    theirs.retain(|object| ownership::is_installers(object) && may_be_taken(object));
    let has_runtimes = theirs.iter().any(|object| object.is::<ClusterServingRuntime>());
    let models = if has_runtimes { models::list(view)? } else { Vec::new() };
    Ok(Facts { records: helm::records(view, &theirs)?, theirs, models })
}

/// A release brings other projects' CRDs along, which someone else may look after.
fn may_be_taken(object: &DynamicObject) -> bool {
    // A Secret is never taken, as we would write over its key.
    !object.is::<Secret>()
        && !object.is::<Namespace>()
        && (!object.is::<CustomResourceDefinition>() || object.name_any().ends_with(".serving.kserve.io"))
}

/// The last step of KServe's plan.
pub fn complete(
    plan: &mut Plan,
    facts: &Facts,
    _spec: &KserveSettings,
    manifests: &Manifests,
) -> Result<(), Condition> {
    let patches = take_over(&mut plan.objects, facts);
    plan.patches.extend(patches);
    plan.conditions.extend(warnings(&plan.objects, facts, &manifests.images));
    Ok(())
}

/// Returns the patches that must come first.
fn take_over(objects: &mut [Desired], facts: &Facts) -> Vec<Patch> {
    // What is made for Knative and the mesh is no part of a KServe that someone else installed.
    let is_kserves = |desired: &Desired| desired.object.label(super::network::DEPENDENCY).is_none();
    objects.iter_mut().for_each(|desired| desired.takes_over = may_be_taken(&desired.object) && is_kserves(desired));
    helm::disown(&facts.records, pairs(objects, facts).map(|(live, _)| live))
}

/// Each of the installer's objects that is wanted, with what it is to become.
fn pairs<'a>(objects: &'a [Desired], facts: &'a Facts) -> impl Iterator<Item = (&'a DynamicObject, &'a DynamicObject)> {
    // The manifests give a namespace even to a kind that has none.
    let wanted = |live: &'a DynamicObject| {
        let is_same =
            |object: &&DynamicObject| object.gvk().kind == live.gvk().kind && object.name_any() == live.name_any();
        Some((live, objects.iter().map(|desired| &desired.object).find(is_same)?))
    };
    facts.theirs.iter().filter_map(wanted)
}

/// What the takeover changes for the user. There is nothing to say once it is done, so it is for `plan` to show.
fn warnings(objects: &[Desired], facts: &Facts, images: &Images) -> Vec<Condition> {
    if pairs(objects, facts).next().is_none() {
        return Vec::new();
    }
    let mut objects = objects.to_vec();
    images::apply(&mut objects, images);
    let pairs = Vec::from_iter(pairs(&objects, facts));

    let changed =
        pairs.iter().filter(|(live, wanted)| live.is::<ClusterServingRuntime>() && pods(live) != pods(wanted));
    let changed = Vec::from_iter(changed.map(|(live, _)| *live));
    let rolling = facts.models.iter().filter(|model| changed.iter().any(|runtime| runtimes::serves(runtime, model)));
    let rolling = Vec::from_iter(rolling.map(models::name)).join(", ");
    let lost = Vec::from_iter(pairs.iter().flat_map(|(live, wanted)| losses::of(live, wanted))).join("; ");
    let all = [
        (Reason::ModelsRoll, "these models get new pods, by a rolling update, as their runtimes change", rolling),
        (Reason::SettingsLost, "settings are lost unless these fields of kserve keep them", lost),
    ];
    let said = all.into_iter().filter(|(.., list)| !list.is_empty());
    said.map(|(reason, what, list)| Condition::warning(CONDITION, reason, format!("{what}: {list}"))).collect()
}

/// What a runtime gives its models' pods.
fn pods(runtime: &DynamicObject) -> serde_json::Value {
    let mut spec = runtime.data.at("/spec").clone();
    for field in ["disabled", "protocolVersions", "supportedModelFormats"] {
        spec.unset(&[field]);
    }
    spec
}
