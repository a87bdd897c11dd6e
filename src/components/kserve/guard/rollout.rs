//! Brings the guard to models that run already, or takes it from them, without a gap in their service.
//!
//! First the pods are replaced. Then the Service is pointed at the guard, and only then is the server's own port closed.

use std::collections::{BTreeMap, BTreeSet};

use dsc_operator_engine::{Client, object::gvk, prelude::*};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Pod, Service},
        networking::v1::NetworkPolicy,
    },
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{api::ApiResource, core::Selector};
use serde_json::{Value, json};

use super::{
    GUARDED, hook,
    parts::{self, Model, ModelKind},
    policies,
    settings::Settings,
    wiring,
};
use crate::components::kserve::auth::authentication::{self, Check, Protection};

const MANAGER: &str = "dsc-operator-guard";
const PART_FIELDS: &[&str] = &[
    "/metadata/deletionTimestamp",
    "/metadata/labels/app.kubernetes.io~1component",
    "/metadata/labels/app.kubernetes.io~1name",
    "/metadata/labels/app.kubernetes.io~1part-of",
    "/metadata/labels/dsc-operator.opendatahub.io~1guarded",
    "/metadata/labels/serving.kserve.io~1inferencegraph",
    "/metadata/labels/serving.kserve.io~1inferenceservice",
    "/metadata/ownerReferences",
    "/spec/clusterIP",
    "/spec/ports",
    "/status/phase",
];

/// A model that needs a guard, or has some of one left.
#[derive(Default)]
pub struct Progress {
    pub needs_guard: bool,
    parts: Vec<DynamicObject>,
    /// The spec of its NetworkPolicy.
    policy: Option<Value>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// Wires a part, or unwires it.
    Rewire(ApiResource, String),
    /// Deletes a Service of KServe's, which makes it again. That is the only way to change whether it is headless.
    Replace(String),
    Close(Box<NetworkPolicy>),
    Open,
}

/// What the guard has left in the cluster.
pub struct Traces {
    wired: BTreeSet<Model>,
    /// The spec of each NetworkPolicy, by its namespace and name.
    policies: BTreeMap<(Option<String>, String), Value>,
}

impl Traces {
    pub fn observe(view: &View) -> Fact<Self> {
        let closed = view.snapshot(&gvk::<NetworkPolicy>(), policies::guarded().keeping(&["/spec"]).rate_limited());
        let wired = policies::guarded_deployments(view)?.iter().filter_map(Model::behind).collect();
        let policies =
            closed?.objects().map(|mut it| ((it.namespace(), it.name_any()), it.data["spec"].take())).collect();
        Ok(Self { wired, policies })
    }

    pub fn has(&self, model: &Model) -> bool {
        self.wired.contains(model) || !self.policies.is_empty() && self.policy(model).is_some()
    }

    fn policy(&self, model: &Model) -> Option<&Value> {
        self.policies.get(&(Some(model.namespace.clone()), policies::network_policy_name(model)))
    }
}

/// The models among `all` that have to do with a guard. Their parts are watched only while there is such a model.
pub fn observe(view: &View, protection: &Protection, all: &[DynamicObject]) -> Fact<BTreeMap<Model, Progress>> {
    if all.is_empty() {
        return Ok(BTreeMap::new());
    }
    let traces = Traces::observe(view)?;
    let mut found = BTreeMap::new();
    for (model, check) in authentication::checks(view, protection, all)? {
        let needs_guard = check == Check::Guard;
        if let Some(model) = Model::of(model).filter(|model| needs_guard || traces.has(model)) {
            let policy = traces.policy(&model).cloned();
            found.insert(model, Progress { needs_guard, parts: Vec::new(), policy });
        }
    }
    let kinds = BTreeSet::from_iter(found.keys().map(|model| model.kind));
    // All are read before any may fail, so that their watches start together.
    for listed in Vec::from_iter(kinds.into_iter().flat_map(|kind| list_parts(view, kind))) {
        for part in listed? {
            if let Some(progress) = Model::behind(&part).and_then(|model| found.get_mut(&model)) {
                progress.parts.push(part);
            }
        }
    }
    Ok(found)
}

fn list_parts(view: &View, kind: ModelKind) -> Vec<Fact<Vec<DynamicObject>>> {
    let selector = Selector::try_from(kind.selector()).unwrap_or_default();
    let query = selector.into_iter().fold(Query::all(), Query::selecting).keeping(PART_FIELDS).rate_limited();
    kind.parts().iter().map(|api| view.list_dynamic(&parts::gvk_of(api), query.clone())).collect()
}

fn is_wired(part: &DynamicObject) -> bool {
    part.label(GUARDED).is_some()
}

fn is_headless(part: &DynamicObject) -> bool {
    part.data.text("/spec/clusterIP") == "None"
}

impl Progress {
    /// Those that could take a request past the guard.
    fn open_parts(&self) -> impl Iterator<Item = &DynamicObject> {
        self.parts.iter().filter(|part| {
            let has_ended = matches!(part.data.text("/status/phase"), "Succeeded" | "Failed");
            let has_no_port = part.is::<Service>() && part.data.items("/spec/ports").is_empty();
            (!is_wired(part) || is_headless(part)) && !has_ended && !has_no_port
        })
    }

    /// `None` while no pod has a guard, or is about to.
    fn wanted_policy(&self, model: &Model) -> Option<NetworkPolicy> {
        let labels = self.parts.iter().filter(|part| parts::runs(part)).filter_map(|part| part.label(GUARDED));
        let ports = BTreeSet::from_iter(labels.flat_map(wiring::ports_in));
        (!ports.is_empty()).then(|| policies::network_policy(model, &ports))
    }

    fn lacks(&self, policy: &NetworkPolicy) -> bool {
        self.policy != Some(json!(policy.spec))
    }

    /// Whether it needs a guard, and a caller may still get past it.
    pub fn is_open(&self) -> bool {
        let has_pod = self.parts.iter().any(DynamicExt::is::<Pod>);
        self.needs_guard && (self.open_parts().next().is_some() || has_pod && self.policy.is_none())
    }

    /// Whether its pods are yet to be replaced.
    pub fn restarts(&self) -> bool {
        self.parts.iter().any(|part| part.is::<Deployment>() && is_wired(part) != self.needs_guard)
    }

    /// What can be done now, in this order.
    pub fn steps(&self, model: &Model) -> Vec<Step> {
        let change = |part: &DynamicObject| {
            let api = model.kind.parts().into_iter().find(|api| parts::gvk_of(api) == part.gvk())?;
            let must_be_new =
                if self.needs_guard { is_headless(part) } else { part.label(GUARDED) == Some(wiring::WAS_HEADLESS) };
            let step = if must_be_new { Step::Replace(part.name_any()) } else { Step::Rewire(api, part.name_any()) };
            (!part.is::<Pod>() && !part.is_terminating()).then_some(step)
        };
        if !self.needs_guard {
            // The parts are watched only as long as a Deployment or the policy is left, so those go last.
            let (running, fronts): (Vec<_>, Vec<_>) =
                self.parts.iter().filter(|it| is_wired(it)).partition(|it| parts::runs(it));
            let opening = self.policy.is_some().then_some(Step::Open);
            return fronts
                .into_iter()
                .filter_map(change)
                .chain(opening)
                .chain(running.into_iter().filter_map(change))
                .collect();
        }
        let (running, fronts): (Vec<_>, Vec<_>) =
            self.open_parts().filter(|part| !part.is_terminating()).partition(|part| parts::runs(part));
        let is_served_by_guard = fronts.is_empty();
        let due = if running.is_empty() { fronts } else { running };
        let closing = self.wanted_policy(model).filter(|policy| is_served_by_guard && self.lacks(policy));
        due.into_iter().filter_map(change).chain(closing.map(|policy| Step::Close(policy.into()))).collect()
    }
}

/// `needs_guard` is what the steps were decided on.
pub async fn take(
    client: &Client,
    settings: &Settings,
    model: &Model,
    needs_guard: bool,
    steps: Vec<Step>,
) -> anyhow::Result<()> {
    if settings.needs_guard(client, model).await? != Some(needs_guard) {
        return Ok(());
    }
    let get = async |api: &ApiResource, name: &str| client.get(api, Some(&model.namespace), name).await;
    let (services, network_policies) = (ApiResource::erase::<Service>(&()), ApiResource::erase::<NetworkPolicy>(&()));
    for step in steps {
        match step {
            Step::Rewire(api, name) => {
                let Some(live) = get(&api, &name).await? else { continue };
                let edited = hook::rewired(client, settings, model, &live, Some(&live)).await?;
                let mut patch = json!({"spec": edited["spec"], "metadata": {"labels": {GUARDED: edited["metadata"]["labels"][GUARDED]}}});
                remove_absent(&mut patch["spec"], &live.data["spec"]);
                client.merge_patch(&api, &live.metadata, patch, MANAGER).await?;
            }
            Step::Replace(name) => {
                if let Some(live) = get(&services, &name).await?.filter(|live| is_headless(live) == needs_guard) {
                    client.delete(&services, &live.metadata).await?;
                }
            }
            Step::Close(mut policy) => {
                let Some(owner) = get(&model.kind.api(), &model.name).await? else { continue };
                let live = get(&network_policies, &policy.name_any()).await?;
                anyhow::ensure!(live.as_ref().is_none_or(is_wired), "{} is someone else's", ObjectKey::of(&*policy));
                // The model owns it, so that it outlives KServe and the operator.
                let ApiResource { api_version, kind, .. } = model.kind.api();
                let uid = owner.uid().unwrap_or_default();
                let owner = OwnerReference { api_version, kind, name: model.name.clone(), uid, ..Default::default() };
                policy.metadata.owner_references = Some(vec![owner]);
                policy.metadata.resource_version =
                    live.map_or(Some(Client::ONLY_IF_NEW.into()), |it| it.resource_version());
                client.apply(&network_policies, &policy.metadata, &policy, MANAGER).await?;
            }
            Step::Open => {
                if let Some(live) =
                    get(&network_policies, &policies::network_policy_name(model)).await?.filter(is_wired)
                {
                    client.delete(&network_policies, &live.metadata).await?;
                }
            }
        }
    }
    Ok(())
}

/// Turns the wanted value into a merge patch for `live`, in which only a null removes a field.
fn remove_absent(wanted: &mut Value, live: &Value) {
    let (Some(wanted), Some(live)) = (wanted.as_object_mut(), live.as_object()) else { return };
    live.iter().for_each(|(key, value)| remove_absent(wanted.entry(key).or_insert(Value::Null), value));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each part is a kind and its label, with `None` for a headless Service.
    fn progress(needs_guard: bool, parts: &[(&str, &str)], has_policy: bool) -> (Vec<String>, bool) {
        let model = Model { kind: ModelKind::Service, namespace: "team".into(), name: "iris".into() };
        let part = |&(kind, label): &(&str, &str)| {
            let version = if kind == "Deployment" { "apps/v1" } else { "v1" };
            let labels = if matches!(label, "" | "None") { json!({}) } else { json!({GUARDED: label}) };
            let spec = json!({"ports": [{}], "clusterIP": label});
            let part = json!({"apiVersion": version, "kind": kind, "metadata": {"name": kind, "labels": labels}, "spec": spec});
            serde_json::from_value(part).unwrap()
        };
        let policy = has_policy.then(|| json!(policies::network_policy(&model, &[8080].into()).spec));
        let progress = Progress { needs_guard, parts: parts.iter().map(part).collect(), policy };
        let word = |step| match step {
            Step::Rewire(_, name) => name,
            Step::Replace(_) => "replace".into(),
            Step::Close(_) => "close".into(),
            Step::Open => "open".into(),
        };
        (progress.steps(&model).into_iter().map(word).collect(), progress.is_open())
    }

    #[test]
    fn pods_come_before_the_service_and_that_before_the_policy() {
        let wired = ("Deployment", "8080");
        for (parts, has_policy, steps, is_open) in [
            (&[("Deployment", ""), ("Pod", ""), ("Service", "")][..], false, &["Deployment"][..], true),
            (&[wired, ("Pod", ""), ("Pod", "8080"), ("Service", "")], false, &[], true),
            (&[wired, ("Pod", "8080"), ("Service", "")], false, &["Service"], true),
            (&[wired, ("Pod", "8080"), ("Service", "None")], false, &["replace"], true),
            (&[wired, ("Pod", "8080"), ("Service", "true")], false, &["close"], true),
            (&[wired, ("Pod", "8080"), ("Service", "true")], true, &[], false),
            (&[("Deployment", "9000"), ("Pod", "8080"), ("Service", "true")], true, &["close"], false),
            (&[], false, &[], false),
        ] {
            assert_eq!(
                progress(true, parts, has_policy),
                (steps.iter().map(|it| it.to_string()).collect(), is_open),
                "{parts:?}"
            );
        }
    }

    #[test]
    fn the_guard_goes_last() {
        let parts = [("Deployment", "8080"), ("Pod", "8080"), ("Service", wiring::WAS_HEADLESS)];
        assert_eq!(progress(false, &parts, true), (["replace", "open", "Deployment"].map(String::from).into(), false));
    }
}
