//! Nothing goes from under a model. This module says which models need each part, whichever edit or deletion asks for it.
//!
//! A removal is put off by the parent that would delete the resource. An edit is put off by the DataScienceCluster,
//! which goes on handing KServe the earlier values, so that all of it is still repaired.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{Kserve, KserveSpec, WhenModelsExist},
    dsc::DataScienceCluster,
};
use dsc_operator_engine::{object::gvk, prelude::*};

use crate::{
    components::kserve::{
        auth::{authentication, authorization, authorization::AuthorizationPolicy},
        distribution::{
            choice::Choice,
            community::{AddOns, llm},
            controllers::MODELS,
            runtimes,
        },
        kinds::ClusterServingRuntime,
        models, network,
        network::certificate,
    },
    platform::{Context, Hold, Removal, Request, status},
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

/// The models, graphs and LLMs that need `part` of this KServe.
pub fn users(view: &View, kserve: &Kserve, part: Part) -> Fact<Vec<DynamicObject>> {
    let llms = || if llm::was_deployed(kserve) { models::list_llms(view) } else { Ok(Vec::new()) };
    let mut all = match part {
        Part::Llm => return llms(),
        Part::Runtime(_) => models::list(view)?,
        _ => models::list_all(view, llms)?,
    };
    // ModelMesh's models need nothing of KServe.
    all.retain(|model| models::mode(model) != Some("ModelMesh"));
    match part {
        Part::Controller | Part::Llm => {}
        Part::Knative => all.retain(|model| runs_on_knative(kserve, model)),
        Part::Protection => all.retain(authentication::is_asked_for),
        Part::Runtime(name) => {
            let kind = gvk::<ClusterServingRuntime>();
            let runtime = view.find_dynamic(&kind, Query::managed(&kind), None, name)?;
            all.retain(|model| runtime.as_ref().is_some_and(|runtime| runtimes::serves(runtime, model)));
        }
    }
    Ok(all)
}

fn runs_on_knative(kserve: &Kserve, model: &DynamicObject) -> bool {
    let default = status(kserve).details.default_deployment_mode.unwrap_or("Serverless".into());
    kserve.spec.serving.management_state != Removed && models::runs_serverless(model, &default)
}

/// The KServe that runs, with what the holds need of its status.
pub fn running(view: &View) -> Fact<Option<Kserve>> {
    Ok(view.list_managed::<Kserve>()?.pop().filter(|kserve| !kserve.is_terminating()))
}

/// Why `what` stays, if it has `users`.
fn stays(what: &str, why: &str, users: &[DynamicObject]) -> Option<Condition> {
    let names = models::names(users)?;
    Some(Condition::waiting(Reason::ModelsExist, format!("{what} stays, as {why}: {names}")))
}

const WAITS: &str = "whenModelsExist is Wait and these models exist";
const PROTECTS: &str = "without it anyone could call these models, which ask for authentication";

/// Holds KServe while it has models, and the mesh while it carries or checks their requests.
pub fn of_removal(view: &View, removal: Removal) -> Fact<Vec<Hold>> {
    let kserve = running(view)?;
    // The first list of models costs the API server up to a second, which would delay an install.
    let has_controller = |kserve: &Kserve| {
        status(kserve).inventory.iter().any(|it| it.name == MODELS.name && it.kind == "Deployment" && !it.pending)
    };
    if removal == Removal::Begun || removal == Removal::Possible && !kserve.as_ref().is_some_and(has_controller) {
        return Ok(Vec::new());
    }
    let (mut of_kserve, mut of_mesh) = (None, None);
    if let Some(kserve) = &kserve
        && waits(view, kserve)?
    {
        of_kserve = stays("KServe", WAITS, &users(view, kserve, Part::Controller)?);
        if !network::is_off_istio(view, &kserve.spec.serving)? {
            of_mesh = stays("the mesh", WAITS, &users(view, kserve, Part::Knative)?);
        }
    }
    if of_mesh.is_none() && authorization::has_policies(view)? {
        of_mesh = stays("the mesh", PROTECTS, &under_policies(view)?);
    }
    let holds = [(of_kserve, None), (of_mesh, Some("servicemesh"))];
    Ok(holds.into_iter().filter_map(|(why, service)| Some(Hold { why: why?, service })).collect())
}

/// What the DSC says now wins. If it says nothing, as when the whole block was deleted, KServe's last spec counts.
fn waits(view: &View, kserve: &Kserve) -> Fact<bool> {
    let parents = view.list::<DataScienceCluster>(Query::all().keeping(&["/spec"]))?;
    let asked = parents.into_iter().find_map(|dsc| dsc.spec.components.kserve?.spec.when_models_exist);
    Ok(asked.or(kserve.spec.when_models_exist).unwrap_or_default() == WhenModelsExist::Wait)
}

/// The models whose callers the mesh's policies check. Their pods outlive KServe.
pub fn under_policies(view: &View) -> Fact<Vec<DynamicObject>> {
    let all = models::list_all(view, || Ok(Vec::new()))?.into_iter();
    Ok(all
        .filter(|model| authentication::is_asked_for(model) && models::runs_serverless(model, "Serverless"))
        .collect())
}

/// What the DataScienceCluster asks of KServe, less the edits that must wait.
pub fn request(view: &View, context: &Context, dsc: &DataScienceCluster) -> Fact<Request<KserveSpec>> {
    let request = Request::of(&dsc.spec.components.kserve);
    let (Request::Enabled(_, asked), Some(kserve)) = (&request, running(view)?) else { return Ok(request) };
    let present = &kserve.spec.0;
    let mut spec = asked.clone();
    let mut causes = Vec::new();
    let waits = asked.when_models_exist.unwrap_or_default() == WhenModelsExist::Wait;
    let mut must_wait = |what: &str, part| {
        let why = if matches!(part, Part::Protection) { PROTECTS } else { WAITS };
        let cause = stays(what, why, &view.double_checked(|| users(view, &kserve, part))?);
        causes.extend(cause.clone());
        Ok::<_, Failure>(cause.is_some())
    };

    if waits && replaces_knative(present, asked) && must_wait("Knative", Part::Knative)? {
        spec.serving = present.serving.clone();
        spec.default_deployment_mode = present.default_deployment_mode;
    }
    let recorded = status(&kserve).details;
    let from = Choice::observe(view, context, present, &recorded)?;
    let to = Choice::observe(view, context, asked, &recorded)?;
    let has_llm = |spec, source: Choice| {
        AddOns::asked(spec).llm && source.is(dsc_operator_api::components::Distribution::Community)
    };
    let keeps_llm = waits && has_llm(present, from) && !has_llm(asked, to) && must_wait("llm", Part::Llm)?;
    if keeps_llm {
        spec.llm = present.llm.clone();
    }
    let loses_protection = from.has_model_controller && !to.has_model_controller;
    if keeps_llm && !to.is(from.distribution)
        || loses_protection && must_wait("Open Data Hub's KServe", Part::Protection)?
    {
        spec.distribution = present.distribution;
        spec.version = present.version.clone();
        spec.common.dev_flags = present.common.dev_flags.clone();
    }
    for (wanted, runtime) in asked.runtimes.iter().zip(&mut spec.runtimes).filter(|_| waits) {
        let is_due = runtimes::is_removed(asked, &wanted.name) && !runtimes::is_removed(present, &wanted.name);
        if is_due && must_wait(&format!("the runtime {}", wanted.name), Part::Runtime(&wanted.name))? {
            runtime.management_state = None;
        }
    }

    let are_managed = [&present.serving, &spec.serving].iter().all(|serving| serving.management_state == Managed);
    if let Some(namespace) = recorded.gateway_namespace.filter(|_| are_managed)
        && let Some(cause) = certificate::premature_change(view, &present.serving, &spec.serving, &namespace)?
    {
        spec.serving.ingress_gateway.certificate = present.serving.ingress_gateway.certificate.clone();
        causes.push(cause);
    }
    let message = Vec::from_iter(causes.iter().map(|cause| &*cause.message)).join("; ");
    Ok(causes.into_iter().next().map_or(request.clone(), |first| Request::Held(spec, Condition { message, ..first })))
}

/// Handing Knative to the user replaces nothing.
fn replaces_knative(present: &KserveSpec, asked: &KserveSpec) -> bool {
    let shape = |spec: &KserveSpec| (spec.serving.network.unwrap_or_default(), network::knative_name(&spec.serving));
    match (present.serving.management_state, asked.serving.management_state) {
        (from, Removed) => from != Removed,
        (Managed, Managed) => shape(present) != shape(asked),
        _ => false,
    }
}

/// What is about to drop out of the plan although no edit of KServe's block named it, and stays while it is used or that is
/// unknown: a runtime that is not among those that are `shipped`, and the policies of a mesh that no longer `has_policies`.
pub fn still_needed(view: &View, kserve: &Kserve, shipped: &[String], has_policies: bool) -> Vec<Selection> {
    let is_used = |search: &dyn Fn() -> Fact<Vec<DynamicObject>>| {
        !view.double_checked(search).is_ok_and(|users| users.is_empty())
    };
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
