//! Gives a workload the resources that it lacks, and its nodes or its queue, from the HardwareProfile that it names.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use dsc_operator_api::{
    Quantity,
    infrastructure::{HardwareIdentifier, HardwareProfile, HardwareProfileSpec},
};
use dsc_operator_engine::{
    Client,
    json::{pointer, pointer_to},
    prelude::*,
    quantity,
};
use k8s_openapi::Resource;
use kube::api::ApiResource;
use serde_json::{Value, json};

use super::{
    additions::Additions,
    amounts::{self, Amounts},
    cel, runtimes,
    workload::{InferenceService, LLMInferenceService, Notebook, QUEUE, Workload},
};
use crate::admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule, Verdict};

pub const PATH: &str = "/mutate-hardware-profile";
pub const NAME: &str = "opendatahub.io/hardware-profile-name";
pub const NAMESPACE: &str = "opendatahub.io/hardware-profile-namespace";

/// The hook is called only if the workload names a profile, and its profile, queue or spec changes. Otherwise adding a
/// mere label would restart a workload whose profile has been edited since. It is also called when the profile is
/// dropped, which must stay possible while the operator is down.
pub fn rules(name: &str, resources: &[ApiResource]) -> [Rule; 2] {
    let changes = [cel::annotation(NAME), cel::annotation(NAMESPACE), cel::label(QUEUE)];
    let changes = changes.map(|[new, old]| format!("{new} != {old}")).join(" || ");
    let [new, old] = cel::annotation(NAME);
    let condition = format!("{new} != '' && ({changes} || {})", cel::SPEC_CHANGES);
    let rule =
        |name, calls| Rule { name, path: PATH.into(), resources: resources.into(), effect: Effect::Mutates, calls };
    [
        rule(format!("hardware-profile-{name}"), Calls::OnlyIf { condition, namespaces: None }),
        rule(format!("dropped-profile-{name}"), Calls::OnUpdate(format!("{new} == '' && {old} != ''"))),
    ]
}

/// The container of an LLM's server.
const MAIN: &str = "main";

/// A profile's namespace and name.
type Key = (String, String);

#[derive(Clone)]
struct Profile {
    spec: HardwareProfileSpec,
    /// The model servers of the runtimes. A model inherits a limit from its runtime if neither the model nor the
    /// profile sets one.
    servers: Vec<Value>,
}

pub struct HardwareProfiles;

impl Hook for HardwareProfiles {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        Workload::review(request, &[InferenceService::KIND, LLMInferenceService::KIND, Notebook::KIND], |workload| {
            // Profiles are read from the API server and not from a cache, as the same `kubectl apply` may have created
            // or changed one a moment ago.
            match keys(&workload) {
                [None, None] => Answer::unchanged(),
                [new, old] => Answer::later(|client| async move {
                    let earlier = earlier_additions(&client, &workload, old.as_ref()).await;
                    match new {
                        Some(key) => admit(&workload, &key, read(&client, &workload, &key).await, earlier),
                        None => Ok(without_profile(&workload, earlier)),
                    }
                }),
            }
        })
    }
}

/// The profile that the workload names, and the one that it named before.
fn keys(workload: &Workload) -> [Option<Key>; 2] {
    let names = workload.annotation(NAME);
    let namespaces = workload.annotation(NAMESPACE);
    [0, 1].map(|side| {
        let namespace = Some(namespaces[side]).filter(|given| !given.is_empty()).unwrap_or(&workload.namespace);
        (!names[side].is_empty()).then(|| (namespace.into(), names[side].into()))
    })
}

async fn read(client: &Client, workload: &Workload, (namespace, name): &Key) -> Fact<Option<Profile>> {
    let found = client.get(&ApiResource::erase::<HardwareProfile>(&()), Some(namespace), name).await?;
    let Some(found) = found else { return Ok(None) };
    let spec = found.parse::<HardwareProfile>()?.spec;
    let has_no_limit = |it: &HardwareIdentifier| it.max_count.is_none() && !amounts::is_exact(&it.identifier);
    let servers = match spec.identifiers.iter().any(has_no_limit) {
        true => runtimes::servers(client, workload).await?,
        false => Vec::new(),
    };
    Ok(Some(Profile { spec, servers }))
}

/// With no record, what equals the placement of the `old` profile counts as added.
async fn earlier_additions(client: &Client, workload: &Workload, old: Option<&Key>) -> Additions {
    if let Some(recorded) = Additions::recorded(workload) {
        return recorded;
    }
    let Some(old) = old else { return Additions::default() };
    let scheduling = read(client, workload, old).await.ok().flatten().and_then(|profile| profile.spec.scheduling);
    Additions::of(&scheduling.unwrap_or_default(), pod(workload))
}

/// The pointer to the workload's pod.
fn pod(workload: &Workload) -> &'static str {
    match &*workload.kind {
        Notebook::KIND => "/spec/template/spec",
        LLMInferenceService::KIND => "/spec/template",
        _ => "/spec/predictor",
    }
}

/// The pointers to the containers in `object` that a profile gives resources to.
fn containers(workload: &Workload, object: &Value) -> Vec<String> {
    let pod = pod(workload);
    let listed = object.items(&pointer(pod, "containers")).iter().enumerate();
    let listed = listed.filter(|(_, container)| workload.kind == Notebook::KIND || container["name"] == MAIN);
    let all = match &*workload.kind {
        InferenceService::KIND => vec![pointer(pod, "model")],
        _ => listed.map(|(index, _)| format!("{pod}/containers/{index}")).collect(),
    };
    all.into_iter().filter(|at| object.at(at).is_object()).collect()
}

/// Its requests and limits stay, as it would otherwise have none.
fn without_profile(workload: &Workload, mut earlier: Additions) -> Admitted {
    let mut edited = workload.object.clone();
    earlier.take_back_placement(&mut edited, pod(workload));
    Additions::forget(&mut edited);
    workload.admitted_as(&edited)
}

/// An error for requests or limits that the workload's author is setting now, and that Kubernetes would refuse in a
/// pod.
#[derive(Debug)]
struct Unfit(String);

impl fmt::Display for Unfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no pod could start, as {}", self.0)
    }
}

/// Applies the profile. If that fails and the stored workload named the same profile, the update is admitted with a
/// warning, so that a deleted profile does not block edits. Only [`Unfit`] amounts are refused even then.
fn admit(workload: &Workload, key: &Key, profile: Fact<Option<Profile>>, earlier: Additions) -> Verdict {
    let applied = match profile {
        Ok(Some(profile)) => apply(workload, &key.0, &profile, earlier),
        Ok(None) => Err(anyhow!("it does not exist")),
        Err(failure) => Err(failure.into()),
    };
    let [_, old] = keys(workload);
    match applied.with_context(|| format!("cannot apply the HardwareProfile {:.63}/{:.253}", key.0, key.1)) {
        Err(why) if old.as_ref() == Some(key) && !why.is::<Unfit>() => {
            Ok(Admitted { warnings: vec![format!("{why:#}")], ..Admitted::default() })
        }
        verdict => verdict,
    }
}

fn apply(
    workload: &Workload,
    namespace: &str,
    Profile { spec: profile, servers }: &Profile,
    mut added: Additions,
) -> Verdict {
    if *profile == HardwareProfileSpec::default() && added == Additions::default() {
        return Ok(Admitted::default());
    }
    let mut edited = workload.object.clone();
    let mut warnings = Vec::new();
    edited.set(&pointer("/metadata/annotations", NAMESPACE), namespace);
    let pod = pod(workload);
    let [new, old] = keys(workload);
    added.take_back_placement(&mut edited, pod);
    if new != old {
        added.take_back_amounts(&mut edited);
    }
    // An LLM that names no server gets the one of its preset, with which this one is merged.
    if workload.kind == LLMInferenceService::KIND
        && !profile.identifiers.is_empty()
        && containers(workload, &edited).is_empty()
    {
        let at = pointer(pod, "containers");
        edited.set(&at, [edited.items(&at), &[json!({"name": MAIN})]].concat());
    }
    let stored = containers(workload, &workload.old).into_iter().filter(|_| new == old);
    let stored = Vec::from_iter(stored.map(|at| workload.old.at(&at).clone()));
    for at in containers(workload, &edited) {
        let Some(container) = edited.pointer_mut(&at) else { continue };
        let before = container.clone();
        for identifier in &profile.identifiers {
            warnings.extend(fill(container, identifier, &stored, servers)?);
            for bound in ["requests", "limits"].map(|bound| pointer_to(["resources", bound, &identifier.identifier])) {
                if before.at(&bound).is_null() && !container.at(&bound).is_null() {
                    added.amounts.insert(format!("{at}{bound}"), container.at(&bound).clone());
                }
            }
        }
        let has = |resource: &str| Amounts::of(container, resource) != Amounts::default();
        let has_pages = profile.identifiers.iter().any(|it| amounts::is_huge_pages(&it.identifier));
        ensure!(!has_pages || has("cpu") || has("memory"), "a container with huge pages needs cpu or memory too");
    }
    added.place(&mut edited, pod, &profile.scheduling.clone().unwrap_or_default());
    added.record(&mut edited);
    warnings.dedup();
    Ok(Admitted { warnings, ..workload.admitted_as(&edited) })
}

/// Gives the container the amounts of one resource that it lacks. If no pod can have the result, the request is
/// refused, unless a `stored` container has the same amounts already. That gives only a warning.
fn fill(
    container: &mut Value,
    identifier: &HardwareIdentifier,
    stored: &[Value],
    servers: &[Value],
) -> Result<Option<String>> {
    let name = &identifier.identifier;
    ensure!(amounts::is_resource(name), "{name:.253} is no resource that a container can ask for");
    for bound in ["requests", "limits"] {
        if !container["resources"][bound].is_object() {
            container.set(&pointer("/resources", bound), json!({}));
        }
    }
    let own = Amounts::of(container, name);
    let mut filled = completed(&own, identifier)?;
    let is_too_low = |server: &Value| amounts::exceeds(&filled.request, &Amounts::of(server, name).limit);
    if filled.limit.is_null() && servers.iter().any(is_too_low) {
        filled.limit = filled.request.clone();
    }
    if let Some(fault) = filled.fault(name) {
        ensure!(own != Amounts::default(), fault);
        let is_stored = stored.iter().any(|stored| own.is_part_of(&Amounts::of(stored, name)));
        return if is_stored { Ok(Some(Unfit(fault).to_string())) } else { Err(anyhow::Error::msg(Unfit(fault))) };
    }
    for (bound, amount) in [("requests", filled.request), ("limits", filled.limit)] {
        if !amount.is_null() {
            container.set(&pointer_to(["resources", bound, name]), amount);
        }
    }
    Ok(None)
}

/// Fills in what the container's `own` amounts lack: the profile's default becomes the request, and its maximum the
/// limit. Both are adjusted where Kubernetes demands it. For example, a GPU's limit must equal its request.
fn completed(own: &Amounts, identifier: &HardwareIdentifier) -> Result<Amounts> {
    let name = &identifier.identifier;
    let read = |count: Option<&Quantity>| match count.map(|count| (count, quantity::canonical(count))) {
        Some((count, None)) => bail!("{:.64} is no amount of {name}", count.to_string()),
        other => Ok(json!(other.and_then(|(_, amount)| amount))),
    };
    let default = || read(Some(&identifier.default_count));
    let most = || read(identifier.max_count.as_ref());
    let is_exact = amounts::is_exact(name);
    let request = match &own.request {
        Value::Null if !own.limit.is_null() && (is_exact || amounts::exceeds(&default()?, &own.limit)) => {
            own.limit.clone()
        }
        Value::Null => default()?,
        given => given.clone(),
    };
    // A workload that an earlier release or upstream admitted may have the default as its request and the maximum as
    // its limit even for a GPU. No pod can have that, so the limit is lowered to the request.
    let is_profiles_range = || default().is_ok_and(|it| it == own.request) && most().is_ok_and(|it| it == own.limit);
    let limit = match &own.limit {
        Value::Null if is_exact && !amounts::exceeds(&request, &most()?) => request.clone(),
        Value::Null => most()?,
        _ if is_exact && is_profiles_range() => request.clone(),
        given => given.clone(),
    };
    Ok(Amounts { request, limit })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(identifiers: &[(&str, Value, Value)]) -> Profile {
        let identifier = |(name, usual, max): &(&str, Value, Value)| json!({"displayName": name, "identifier": name, "minCount": 0, "defaultCount": usual, "maxCount": max});
        let spec = json!({"identifiers": Value::from_iter(identifiers.iter().map(identifier))});
        Profile { spec: serde_json::from_value(spec).unwrap(), servers: Vec::new() }
    }

    fn model(resources: Value) -> Value {
        let spec = json!({"predictor": {"model": {"resources": resources}}});
        json!({"metadata": {"annotations": {NAME: "small"}}, "spec": spec})
    }

    const GPU: &str = "amd.com/gpu";

    /// `request/limit` as the container's resources. Either may be blank.
    fn resources(name: &str, amounts: &str) -> Value {
        let bounds = ["requests", "limits"].into_iter().zip(amounts.split('/'));
        bounds
            .map(|(bound, amount)| (bound, if amount.is_empty() { json!({}) } else { json!({name: amount}) }))
            .collect()
    }

    /// What a model with the amounts `own` is stored with, under a profile with this `default/maximum`.
    fn outcome(name: &str, range: &str, own: &str, stored: Option<&str>) -> Result<(Value, usize), String> {
        let (default, most) = range.split_once('/').unwrap();
        let profile = profile(&[(name, json!(default), json!(Some(most).filter(|most| !most.is_empty())))]);
        let old = stored.map(|stored| model(resources(name, stored))).unwrap_or_default();
        let workload = Workload::of(InferenceService::KIND, model(resources(name, own)), old);
        let admitted = admit(&workload, &("team".into(), "small".into()), Ok(Some(profile)), Additions::default());
        let admitted = admitted.map_err(|why| format!("{why:#}"))?;
        Ok((workload.stored(&admitted).at("/spec/predictor/model/resources").clone(), admitted.warnings.len()))
    }

    #[test]
    fn missing_amounts_are_filled_so_that_a_pod_can_have_them() {
        for (name, range, own, wanted) in [
            ("cpu", "2/4", "/", "2/4"),
            ("cpu", "2/4", "3/", "3/4"),
            ("cpu", "2/4", "/1", "1/1"),
            ("cpu", "2/4", "/8", "2/8"),
            ("memory", "1024Mi/", "/", "1Gi/"),
            (GPU, "1/4", "/", "1/1"),
            (GPU, "1/", "/", "1/1"),
            (GPU, "1/4", "2/", "2/2"),
            (GPU, "1/4", "/3", "3/3"),
            (GPU, "1/4", "1/4", "1/1"),
            ("kubernetes.io/widget", "500m/2", "/", "500m/2"),
        ] {
            assert_eq!(outcome(name, range, own, None), Ok((resources(name, wanted), 0)), "{name} {range} {own}");
        }
    }

    #[test]
    fn amounts_that_no_pod_can_have_are_refused_with_the_cause() {
        for (name, range, own, words) in [
            ("cpu", "2/4", "8/", "cpu, 8, must not exceed its limit, 4"),
            ("cpu", "8/4", "/", "must not exceed"),
            ("cpu", "-1/4", "/", "-1 of cpu is negative"),
            (GPU, "1/4", "8/", "must equal"),
            (GPU, "1/4", "1/2", "must equal"),
            (GPU, "0.5/4", "/", "no whole number"),
            ("hugepages-2Mi", "3Mi/", "/", "no whole number of pages"),
            ("hugepages-2Mi", "4Mi/8Mi", "/", "needs cpu or memory"),
            ("hugepages-0", "1/", "/", "no resource"),
            ("gpu", "1/", "/", "no resource"),
            ("requests.amd.com/gpu", "1/", "/", "no resource"),
            ("AMD.com/gpu", "1/", "/", "no resource"),
        ] {
            let refusal = outcome(name, range, own, None).unwrap_err();
            assert!(refusal.contains(words), "{name} {range} {own}: {refusal}");
        }
    }

    #[test]
    fn an_update_is_refused_only_for_amounts_that_it_brings() {
        assert_eq!(outcome("cpu", "2/4", "8/4", Some("8/4")), Ok((resources("cpu", "8/4"), 1)));
        assert_eq!(outcome("cpu", "2/4", "8/", Some("8/4")), Ok((resources("cpu", "8/"), 1)));
        assert_eq!(outcome("cpu", "8/4", "/", Some("2/4")), Ok((resources("cpu", "/"), 1)));
        assert!(outcome("cpu", "2/4", "8/4", Some("2/4")).is_err());
        assert!(outcome(GPU, "1/4", "1/2", Some("1/1")).is_err());
    }

    #[test]
    fn a_profile_that_is_lost_or_wrong_stops_only_a_workload_that_is_new_to_it() {
        let key = ("team".to_owned(), "small".to_owned());
        let wrong = profile(&[("cpu", json!("lots"), Value::Null)]);
        for found in [Ok(None), Ok(Some(wrong)), Err(Failure::transient("down"))] {
            let admitted = |old| {
                admit(
                    &Workload::of(InferenceService::KIND, model(json!({})), old),
                    &key,
                    found.clone(),
                    Additions::default(),
                )
            };
            assert!(admitted(Value::Null).unwrap_err().to_string().contains("team/small"));
            let Admitted { patch, warnings } = admitted(model(Value::Null)).unwrap();
            assert_eq!((patch.len(), warnings.len()), (0, 1));
        }
    }
}
