//! A Deployment's selector cannot be changed. Replacing the Deployment would stop its controller and its webhooks, so it
//! keeps the selector that it has.

use dsc_operator_engine::{json::pointer, prelude::*};
use k8s_openapi::api::apps::v1::Deployment;
use serde_json::{Value, json};

const POD_LABELS: &str = "/spec/template/metadata/labels";
/// Where a Service, a PodDisruptionBudget and a NetworkPolicy select pods.
const SELECTORS: [(&str, &str); 3] = [
    ("NetworkPolicy", "/spec/podSelector/matchLabels"),
    ("PodDisruptionBudget", "/spec/selector/matchLabels"),
    ("Service", "/spec/selector"),
];

pub(super) fn keep_all(view: &View, objects: &mut [Desired]) -> Fact<()> {
    let planned = objects.iter().map(|desired| desired.object.key()).filter(ObjectKey::is::<Deployment>);
    let live = planned.filter_map(|key| view.get_managed(key.namespace.as_deref(), &key.name).transpose());
    let live: Vec<_> = live.collect::<Fact<_>>()?;
    keep(objects, &live);
    Ok(())
}

/// The pods keep the labels that the `live` selectors ask for. What would then miss them selects by those labels too.
pub fn keep(objects: &mut [Desired], live: &[Deployment]) {
    for live in live {
        let key = ObjectKey::of(live);
        let Some(Desired { object, .. }) = objects.iter_mut().find(|it| it.object.key() == key) else { continue };
        let Some(selector) = live.spec.as_ref().map(|spec| &spec.selector) else { continue };
        let planned = object.data.at(POD_LABELS).clone();
        for (label, value) in selector.match_labels.iter().flatten() {
            object.data.set(&pointer(POD_LABELS, label), &**value);
        }
        object.data.set("/spec/selector", json!(selector));
        let kept = object.data.at(POD_LABELS).clone();
        for Desired { object, .. } in objects.iter_mut() {
            let Some((_, at)) = SELECTORS.iter().find(|(kind, _)| *kind == object.gvk().kind) else { continue };
            if selects(object.data.at(at), &planned) && !selects(object.data.at(at), &kept) {
                object.data.set(at, json!(selector.match_labels));
            }
        }
    }
}

fn selects(selector: &Value, labels: &Value) -> bool {
    selector.as_object().is_some_and(|wanted| wanted.iter().all(|(key, value)| labels[key] == *value))
}
