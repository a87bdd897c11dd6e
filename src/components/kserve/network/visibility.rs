//! Private models. Each mode reads only its own label, so a model that has the other one gets a copy.

use anyhow::Result;
use dsc_operator_engine::{Client, json::pointer, prelude::*};
use kube::api::ApiResource;
use serde_json::{Value, json};

use crate::{
    admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule},
    components::kserve::{
        kinds::{InferenceGraph, InferenceService, LLMInferenceService},
        models::{self, PRIVATE, VISIBILITY},
    },
    workloads::{self, cel},
};

const PATH: &str = "/private-models";
/// Annotation: the label that the operator added, which goes when the user removes the other.
const COPY: &str = "dsc-operator.opendatahub.io/copied-label";
const MANAGER: &str = "dsc-operator-visibility";

pub fn rule() -> Rule {
    let [[knative, old_knative], [kserve, old_kserve]] = VISIBILITY.map(cel::label);
    let differ = format!("({knative} == '{PRIVATE}') != ({kserve} == '{PRIVATE}')");
    let condition = format!("{differ} && ({knative} != {old_knative} || {kserve} != {old_kserve})");
    Rule {
        name: "private-models".into(),
        path: PATH.into(),
        resources: vec![ApiResource::erase::<InferenceService>(&()), ApiResource::erase::<InferenceGraph>(&())],
        effect: Effect::Mutates,
        calls: Calls::OnlyIf { condition, namespaces: None },
    }
}

pub struct PrivateModels;

impl Hook for PrivateModels {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        let Some(model) = request.object.map(workloads::parse).transpose()? else { return Ok(Answer::unchanged()) };
        let old = request.old_object.map(workloads::parse).transpose()?;
        Ok(Answer::Now(Ok(admit(&model, old.as_ref()))))
    }
}

fn admit(model: &DynamicObject, old: Option<&DynamicObject>) -> Admitted {
    let mut edited = json!(model);
    let mut warnings = Vec::new();
    if let Some(copy) = leftover_copy(model, old) {
        edited.unset(&pointer("/metadata/labels", copy));
        edited.unset(&pointer("/metadata/annotations", COPY));
        warnings
            .push(format!("the model is no longer private: its label {copy} was a copy of the one that you removed"));
    } else if let Some(label) = missing_label(model, None) {
        json_patch::merge(&mut edited, &with_copy(label));
    }
    Admitted { patch: json_patch::diff(&json!(model), &edited).0, warnings }
}

fn has(model: &DynamicObject, label: &str) -> bool {
    model.label(label) == Some(PRIVATE)
}

/// Our copy, if this update removes its original and the user has not written the copy themselves since.
fn leftover_copy(model: &DynamicObject, old: Option<&DynamicObject>) -> Option<&'static str> {
    let copy = VISIBILITY.into_iter().find(|label| model.annotation(COPY) == Some(label))?;
    let had_both = old.is_some_and(|old| VISIBILITY.iter().all(|label| has(old, label)));
    let is_alone = VISIBILITY.iter().all(|label| has(model, label) == (*label == copy));
    let writers = model.managed_fields().iter().filter(|entry| entry.manager.as_deref() != Some(MANAGER));
    let mut written = writers.filter_map(|entry| entry.fields_v1.as_ref());
    let is_users = written.any(|fields| !fields.0["f:metadata"]["f:labels"][format!("f:{copy}")].is_null())
        || model.annotation("kubectl.kubernetes.io/last-applied-configuration").is_some_and(|file| file.contains(copy));
    (had_both && is_alone && !is_users).then_some(copy)
}

/// The label that a private model lacks, and that its mode reads. A new label restarts the model, so the other mode's is
/// added only while the mode is not known.
pub fn missing_label(model: &DynamicObject, default_mode: Option<&str>) -> Option<&'static str> {
    let [knative, kserve] = VISIBILITY;
    let missing = match (has(model, knative), has(model, kserve)) {
        (true, false) => kserve,
        (false, true) => knative,
        _ => return None,
    };
    let is_read = |mode| mode != models::MODEL_MESH && models::is_serverless(mode) == (missing == knative);
    (!model.is::<LLMInferenceService>() && models::mode(model).or(default_mode).is_none_or(is_read)).then_some(missing)
}

fn with_copy(label: &str) -> Value {
    json!({"metadata": {"labels": {label: PRIVATE}, "annotations": {COPY: label}}})
}

/// Gives a stored model the label that it lacks.
pub async fn mend(client: &Client, cached: &DynamicObject, default_mode: &str) -> Fact<()> {
    let api = ApiResource::from_gvk(&cached.gvk());
    let Some(live) = client.get(&api, cached.metadata.namespace.as_deref(), &cached.name_any()).await? else {
        return Ok(());
    };
    let Some(label) = missing_label(&live, Some(default_mode)) else { return Ok(()) };
    client.merge_patch(&api, &live.metadata, with_copy(label), MANAGER).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNATIVE: &str = VISIBILITY[0];
    const KSERVE: &str = VISIBILITY[1];

    fn labelled(label: &str) -> DynamicObject {
        DynamicObject::new("iris", &ApiResource::erase::<InferenceService>(&())).with_label(label, PRIVATE)
    }

    fn stored(model: &DynamicObject, old: Option<&DynamicObject>) -> DynamicObject {
        let mut object = json!(model);
        json_patch::patch(&mut object, &admit(model, old).patch).unwrap();
        serde_json::from_value(object).unwrap()
    }

    #[test]
    fn a_model_gets_only_the_label_that_its_mode_reads() {
        for (given, mode, added) in [
            (KSERVE, Some("Knative"), Some(KNATIVE)),
            (KSERVE, Some("Standard"), None),
            (KNATIVE, Some("RawDeployment"), Some(KSERVE)),
            (KNATIVE, Some("Serverless"), None),
            (KNATIVE, Some("ModelMesh"), None),
            (KNATIVE, None, Some(KSERVE)),
        ] {
            assert_eq!(missing_label(&labelled(given), mode), added, "{given} {mode:?}");
        }
    }

    #[test]
    fn the_copy_goes_with_its_original_unless_the_user_has_written_it() {
        let old = stored(&labelled(KSERVE), None);
        let without = |label: &str| {
            let mut new = old.clone();
            new.labels_mut().remove(label);
            new
        };
        assert!(stored(&without(KSERVE), Some(&old)).labels().is_empty());
        assert_eq!(stored(&without(KNATIVE), Some(&old)), old);

        let file = json!({"metadata": {"labels": {KNATIVE: PRIVATE}}}).to_string();
        let swapped = without(KSERVE).with_annotation("kubectl.kubernetes.io/last-applied-configuration", &file);
        assert_eq!(stored(&swapped, Some(&old)).labels(), old.labels());
    }
}
