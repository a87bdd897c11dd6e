//! Gives a workload the resources that it lacks, and its nodes or its queue, from the HardwareProfile that it names.

use anyhow::{Context, Result, anyhow, bail};
use dsc_operator_api::infrastructure::{HardwareIdentifier, HardwareProfile, HardwareProfileSpec, NodeScheduling};
use dsc_operator_engine::{Client, prelude::*, quantity};
use k8s_openapi::Resource;
use kube::api::ApiResource;
use serde_json::{Value, json};

use super::{InferenceService, Notebook, QUEUE, Workload, cel};
use crate::admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule, Verdict};

const PATH: &str = "/mutate-hardware-profile";
const NAME: &str = "opendatahub.io/hardware-profile-name";
const NAMESPACE: &str = "opendatahub.io/hardware-profile-namespace";

/// Other updates are not reviewed, so that a mere label does not restart a workload whose profile was edited.
pub fn rule(resource: ApiResource) -> Rule {
    let changes = [cel::annotation(NAME), cel::annotation(NAMESPACE), cel::label(QUEUE)];
    let changes = changes.map(|[new, old]| format!("{new} != {old}")).join(" || ");
    let [name, _] = cel::annotation(NAME);
    let condition = format!("{name} != '' && ({changes} || {})", cel::SPEC_CHANGES);
    Rule {
        name: format!("hardware-profile-{}", resource.kind.to_lowercase()),
        path: PATH.into(),
        resources: vec![resource],
        effect: Effect::Mutates,
        calls: Calls::OnlyIf { condition, namespaces: None },
    }
}

/// A profile's namespace and name.
type Key = (String, String);

pub struct HardwareProfiles;

impl Hook for HardwareProfiles {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        Workload::review(request, &[InferenceService::KIND, Notebook::KIND], |workload| {
            let [Some(key), _] = keys(&workload) else { return Answer::unchanged() };
            // Not from a cache, as it may have come or changed in the same file as the workload, a moment ago.
            Answer::later(|client| async move { admit(&workload, &key, read(&client, &key).await) })
        })
    }
}

/// The profile that the workload names, and the one that it named before.
fn keys(workload: &Workload) -> [Option<Key>; 2] {
    let (names, namespaces) = (workload.annotation(NAME), workload.annotation(NAMESPACE));
    [0, 1].map(|side| {
        let namespace = Some(namespaces[side]).filter(|given| !given.is_empty()).unwrap_or(&workload.namespace);
        (!names[side].is_empty()).then(|| (namespace.into(), names[side].into()))
    })
}

async fn read(client: &Client, (namespace, name): &Key) -> Fact<Option<HardwareProfileSpec>> {
    let found = client.get(&ApiResource::erase::<HardwareProfile>(&()), Some(namespace), name).await?;
    found.map(|found| Ok(found.parse::<HardwareProfile>()?.spec)).transpose()
}

/// Trouble with a profile that the workload had already does not block its update.
fn admit(workload: &Workload, key: &Key, profile: Fact<Option<HardwareProfileSpec>>) -> Verdict {
    let applied = match profile {
        Ok(Some(profile)) => apply(workload, &key.0, &profile),
        Ok(None) => Err(anyhow!("it does not exist")),
        Err(failure) => Err(failure.into()),
    };
    let [_, old] = keys(workload);
    match applied.with_context(|| format!("cannot apply the HardwareProfile {:.63}/{:.253}", key.0, key.1)) {
        Err(why) if old.as_ref() == Some(key) => {
            Ok(Admitted { warnings: vec![format!("{why:#}")], ..Admitted::default() })
        }
        verdict => verdict,
    }
}

fn apply(workload: &Workload, namespace: &str, profile: &HardwareProfileSpec) -> Verdict {
    if *profile == HardwareProfileSpec::default() {
        return Ok(Admitted::default());
    }
    let (mut edited, mut warnings) = (workload.object.clone(), Vec::new());
    edited.set(&["metadata", "annotations", NAMESPACE], namespace);
    let (pod, containers): (&[&str], _) = match workload.kind == Notebook::KIND {
        true => (&["spec", "template", "spec"], edited.items_mut("/spec/template/spec/containers")),
        false => (
            &["spec", "predictor"],
            edited.pointer_mut("/spec/predictor/model").map_or(&mut [][..], std::slice::from_mut),
        ),
    };
    for container in containers.iter_mut().filter(|container| container.is_object()) {
        for identifier in &profile.identifiers {
            warnings.extend(fill(container, identifier)?);
        }
    }
    let scheduling = profile.scheduling.clone().unwrap_or_default();
    if let Some(queue) = scheduling.kueue.filter(|queue| !queue.local_queue_name.is_empty()) {
        edited.set(&["metadata", "labels", QUEUE], queue.local_queue_name);
    }
    let NodeScheduling { node_selector, tolerations } = scheduling.node.unwrap_or_default();
    if !node_selector.is_empty() {
        edited.set(&[pod, &["nodeSelector"]].concat(), json!(node_selector));
    }
    if !tolerations.is_empty() {
        let mut tolerations = json!(tolerations);
        let fields = tolerations.items_mut("").iter_mut().filter_map(Value::as_object_mut);
        fields.for_each(|fields| fields.retain(|_, value| value != ""));
        edited.set(&[pod, &["tolerations"]].concat(), tolerations);
    }
    warnings.dedup();
    Ok(Admitted { warnings, ..workload.admitted_as(&edited) })
}

/// The default becomes the request, and the maximum the limit. It warns if Kubernetes would refuse a pod with the two.
fn fill(container: &mut Value, identifier: &HardwareIdentifier) -> Result<Option<String>> {
    let (name, mut is_filled) = (&identifier.identifier, false);
    for (bound, count) in [("requests", Some(&identifier.default_count)), ("limits", identifier.max_count.as_ref())] {
        if !container["resources"][bound].is_object() {
            container.set(&["resources", bound], json!({}));
        }
        let Some(count) = count.filter(|_| container["resources"][bound].get(name).is_none()) else { continue };
        let Some(amount) = quantity::canonical(count) else { bail!("{count} is no amount of {name}") };
        container.set(&["resources", bound, name], amount);
        is_filled = true;
    }
    let [request, limit] =
        ["requests", "limits"].map(|bound| quantity::thousandths(&container["resources"][bound][name]));
    let fault = match limit {
        _ if !is_filled => None,
        _ if name.contains('/') && request != limit => Some("must equal"),
        Some(limit) if request > Some(limit) => Some("must not exceed"),
        _ => None,
    };
    Ok(fault.map(|fault| format!("no pod can start: the request for {name} {fault} its limit, so set both")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(identifiers: &[(&str, Value, Value)]) -> HardwareProfileSpec {
        let identifier = |(name, usual, max): &(&str, Value, Value)| json!({"displayName": name, "identifier": name, "minCount": 0, "defaultCount": usual, "maxCount": max});
        serde_json::from_value(json!({"identifiers": Value::from_iter(identifiers.iter().map(identifier))})).unwrap()
    }

    fn model(resources: Value) -> Value {
        let spec = json!({"predictor": {"model": {"resources": resources}}});
        json!({"metadata": {"annotations": {NAME: "small"}}, "spec": spec})
    }

    #[test]
    fn only_missing_amounts_are_filled_and_an_impossible_pair_is_warned_of() {
        let workload = Workload::of(InferenceService::KIND, model(json!({"limits": {"cpu": "1"}})), Value::Null);
        let identifiers = [
            ("cpu", json!(2), json!(4)),
            ("memory", json!("1024Mi"), Value::Null),
            ("amd.com/gpu", json!(1), json!(2)),
        ];
        let admitted = apply(&workload, "team", &profile(&identifiers)).unwrap();
        let resources = workload.stored(&admitted).at("/spec/predictor/model/resources").clone();
        assert_eq!(resources["requests"], json!({"cpu": "2", "memory": "1Gi", "amd.com/gpu": "1"}));
        assert_eq!(resources["limits"], json!({"cpu": "1", "amd.com/gpu": "2"}));
        let [cpu, gpu] = &admitted.warnings[..] else { panic!("{admitted:?}") };
        assert!(cpu.contains("cpu must not exceed") && gpu.contains("gpu must equal"));
    }

    #[test]
    fn a_profile_that_is_lost_or_wrong_stops_only_a_workload_that_is_new_to_it() {
        let key = ("team".to_owned(), "small".to_owned());
        let wrong = profile(&[("cpu", json!("lots"), Value::Null)]);
        for found in [Ok(None), Ok(Some(wrong)), Err(Failure::transient("down"))] {
            let admitted =
                |old| admit(&Workload::of(InferenceService::KIND, model(json!({})), old), &key, found.clone());
            assert!(admitted(Value::Null).unwrap_err().to_string().contains("team/small"));
            let Admitted { patch, warnings } = admitted(model(Value::Null)).unwrap();
            assert_eq!((patch.len(), warnings.len()), (0, 1));
        }
    }
}
