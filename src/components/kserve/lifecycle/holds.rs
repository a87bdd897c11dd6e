//! Which models need each part of KServe, so that no part is removed while it is in use.
//!
//! A removal is put off by the parent that would delete the resource. `edits.rs` puts off changes of the spec.

use dsc_operator_api::{
    ManagementState::Removed,
    components::{Kserve, ModelMeshServing, WhenModelsExist},
    dsc::DataScienceCluster,
};
use dsc_operator_engine::{object::gvk, ownership, prelude::*};

use crate::{
    components::kserve::{
        auth::{authentication, authorization, authorization::AuthorizationPolicy},
        distribution::{controllers::MODELS, runtimes},
        kinds::ClusterServingRuntime,
        models,
        models::MODEL_MESH,
        network,
    },
    platform::{Hold, Removal, status},
};

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Controller,
    /// Knative, and the network that it runs on.
    Knative,
    Llm,
    Runtime(&'a str),
    /// What checks the callers of a model that asks for authentication.
    Protection,
}

/// The names of the models, graphs and LLMs that need `part` of this KServe.
pub fn users(view: &View, kserve: &Kserve, part: Part) -> Fact<Vec<String>> {
    let mut runtime = None;
    let all = match part {
        Part::Llm => models::list_llms(view, kserve)?,
        Part::Runtime(name) => {
            let kind = gvk::<ClusterServingRuntime>();
            runtime = view.find_dynamic(&kind, Query::managed(&kind), None, name)?;
            models::list(view)?
        }
        _ => models::list_all(view, models::list_llms(view, kserve))?,
    };
    let default_mode = status(kserve).details.default_deployment_mode.unwrap_or("Serverless".into());
    let needs = |model: &DynamicObject| match part {
        Part::Controller | Part::Llm => true,
        Part::Knative => {
            kserve.spec.serving.management_state != Removed && models::runs_serverless(model, &default_mode)
        }
        Part::Protection => authentication::is_asked_for(model),
        Part::Runtime(_) => runtime.as_ref().is_some_and(|runtime| runtimes::serves(runtime, model)),
    };
    // ModelMesh's models need nothing of KServe.
    Ok(models::select(&all, |model| models::mode(model) != Some(MODEL_MESH) && needs(model)))
}

/// KServe's resource, unless it is being deleted.
pub fn running(view: &View) -> Fact<Option<Kserve>> {
    Ok(view.list_managed::<Kserve>()?.pop().filter(|kserve| !kserve.is_terminating()))
}

/// The condition that says why `what` is not removed. `None` if it has no `users`.
pub fn stays(what: &str, why: &str, users: Vec<String>) -> Option<Condition> {
    let names = models::first_few(users)?;
    Some(Condition::waiting(Reason::ModelsExist, format!("{what} stays, as {why}: {names}")))
}

pub const WAITS: &str = "whenModelsExist is Wait and these models exist";
pub const PROTECTS: &str = "without it anyone could call these models, which ask for authentication";

/// Holds KServe while it has models, and the mesh while it carries or checks their requests.
pub fn of_removal(view: &View, removal: Removal) -> Fact<Vec<Hold>> {
    let kserve = running(view)?;
    // The first list of models costs the API server up to a second, which would delay an install.
    if removal == Removal::Begun || removal == Removal::Possible && !kserve.as_ref().is_some_and(has_controller) {
        return Ok(Vec::new());
    }
    let waiting = match &kserve {
        Some(kserve) if waits(view, Some(kserve))? => Some(kserve),
        _ => None,
    };
    let of_kserve = match waiting {
        Some(kserve) => stays("KServe", WAITS, users(view, kserve, Part::Controller)?),
        None => None,
    };
    let of_mesh = mesh_stays(view, waiting)?;
    let holds = [(of_kserve, None), (of_mesh, Some("servicemesh"))];
    Ok(holds.into_iter().filter_map(|(why, service)| Some(Hold { why: why?, service })).collect())
}

/// Holds ModelMesh while it has models. They run in its shared pods, so they would stop answering at once.
pub fn of_model_mesh(view: &View, removal: Removal) -> Fact<Vec<Hold>> {
    let has_pods = |it: &ModelMeshServing| {
        !it.is_terminating() && status(it).inventory.iter().any(|entry| entry.kind == "Deployment" && !entry.pending)
    };
    if removal == Removal::Begun || !view.list_managed()?.iter().any(has_pods) || !waits(view, None)? {
        return Ok(Vec::new());
    }
    let users = models::select(&models::list(view)?, |model| models::mode(model) == Some(MODEL_MESH));
    Ok(Vec::from_iter(stays(MODEL_MESH, WAITS, users).map(|why| Hold { why, service: None })))
}

pub fn has_controller(kserve: &Kserve) -> bool {
    status(kserve).inventory.iter().any(|it| it.name == MODELS.name && it.kind == "Deployment" && !it.pending)
}

/// Why the mesh cannot be removed yet. `waiting` is the running KServe, if its `whenModelsExist` is `Wait`.
fn mesh_stays(view: &View, waiting: Option<&Kserve>) -> Fact<Option<Condition>> {
    if let Some(kserve) = waiting
        && !network::is_off_istio(view, &kserve.spec.serving)?
        && let Some(why) = stays("the mesh", WAITS, users(view, kserve, Part::Knative)?)
    {
        return Ok(Some(why));
    }
    Ok(if authorization::has_policies(view)? { stays("the mesh", PROTECTS, under_policies(view)?) } else { None })
}

/// Whether `whenModelsExist` is `Wait`. The DSC's value wins. If the DSC has none, as when the whole block was deleted,
/// KServe's last spec counts.
fn waits(view: &View, kserve: Option<&Kserve>) -> Fact<bool> {
    let parents = view.list::<DataScienceCluster>(Query::all().keeping(&["/spec"]))?;
    let asked = parents.into_iter().find_map(|dsc| dsc.spec.components.kserve?.spec.when_models_exist);
    Ok(asked.or(kserve.and_then(|kserve| kserve.spec.when_models_exist)).unwrap_or_default() == WhenModelsExist::Wait)
}

/// The models whose callers the mesh's policies check. Their pods outlive KServe.
pub fn under_policies(view: &View) -> Fact<Vec<String>> {
    let all = models::list_all(view, Ok(Default::default()))?;
    Ok(models::select(&all, |model| {
        authentication::is_asked_for(model) && models::runs_serverless(model, "Serverless")
    }))
}

/// Names the models that a removal leaves with no controller.
pub fn leftovers(view: &View) -> Fact<Vec<Hold>> {
    let llms = view.list_managed::<Kserve>()?.iter().map(|kserve| models::list_llms(view, kserve)).collect();
    let served = models::select(&models::list_all(view, llms)?, |model| models::mode(model) != Some(MODEL_MESH));
    let Some(names) = models::first_few(served) else { return Ok(Vec::new()) };
    let has_heir = MODELS.find_all(view)?.iter().any(|live| live.label(ownership::PART_OF).is_none());
    let message = format!("without KServe, nothing repairs these models or gives them new pods: {names}");
    Ok(Vec::from_iter(
        (!has_heir).then(|| Hold { why: Condition::waiting(Reason::ModelsLeft, message), service: None }),
    ))
}

/// Objects that leave the plan without the user having removed them: a runtime that is no longer `shipped`, and the
/// AuthorizationPolicies once `has_policies` is false. They are kept while models use them, or while that is unknown.
pub fn still_needed(view: &View, kserve: &Kserve, shipped: &[String], has_policies: bool) -> Vec<Selection> {
    let is_used =
        |search: &dyn Fn() -> Fact<Vec<String>>| !view.double_checked(search).is_ok_and(|users| users.is_empty());
    let made = Vec::from_iter(status(kserve).inventory.iter().map(ObjectKey::from));
    let is_dropped = |key: &&ObjectKey| {
        key.is::<ClusterServingRuntime>()
            && !shipped.contains(&key.name)
            && !runtimes::is_removed(&kserve.spec, &key.name)
    };
    let needed =
        made.iter().filter(is_dropped).filter(|key| is_used(&|| users(view, kserve, Part::Runtime(&key.name))));
    let mut kept = Vec::from_iter(needed.cloned().map(Selection::Object));
    if !has_policies && made.iter().any(ObjectKey::is::<AuthorizationPolicy>) && is_used(&|| under_policies(view)) {
        kept.push(authorization::OBJECTS);
    }
    kept
}
