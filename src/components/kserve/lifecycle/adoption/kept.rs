//! The fields and patches that keep all settings of a running KServe, for `init` to print.

use dsc_operator_api::{
    components::KserveSpec,
    patches::{ObjectPatch, Target},
};
use dsc_operator_engine::{
    json::{merge_by_name, pointer_to},
    ownership,
    prelude::*,
};
use serde_json::{Value, json};

use super::{
    losses,
    losses::Loss,
    settings,
    settings::CONFIG,
    stock::{Part, STOCK},
    theirs::Theirs,
};
use crate::{components::kserve::distribution::community::AddOns, platform::patches::DIRECTIVE};

#[derive(Default)]
pub struct Kept {
    /// Fields of the DSC's `kserve`.
    pub fields: Value,
    /// Entries of the DSCI's `images.mirrors`.
    pub mirrors: Vec<Value>,
    pub patches: Vec<ObjectPatch>,
    /// Roles and webhooks whose rules differ from those of the release in `stock.json`, while another release runs. No
    /// patch is made for them, as an older release's rules would break a newer one.
    pub unkept_rules: Vec<Target>,
}

impl Kept {
    /// `spec` says which add-ons would be taken over too.
    pub fn observe(view: &View, namespace: &str, spec: &KserveSpec) -> Fact<Self> {
        let theirs = Theirs::observe(view, namespace)?;
        let add_ons = AddOns::asked(spec);
        let is_taken = |live: &&DynamicObject| match STOCK.find(live).filter(|_| !ownership::is_opted_out(*live)) {
            Some((Part::Core, _)) => true,
            Some((Part::Llm, _)) => add_ons.llm,
            Some((Part::ModelCache, _)) => add_ons.model_cache,
            None => false,
        };
        let is_known_release = theirs.version.as_ref() == Some(&STOCK.version);
        let mut kept = Self { fields: json!({}), ..Self::default() };
        for loss in theirs.objects.iter().filter(is_taken).flat_map(|live| losses::of(&theirs, live, None)) {
            match loss {
                Loss::Field(path, value) => kept.fields.set(&pointer_to(settings::steps(&path)), value),
                Loss::Mirror { source, .. } if kept.mirrors.iter().any(|known| known["source"] == source) => {}
                Loss::Mirror { source, mirror } => kept.mirrors.push(json!({"source": source, "mirror": mirror})),
                Loss::Patch(target, path, _) if settings::last(&path) == "rules" && !is_known_release => {
                    kept.unkept_rules.push(target);
                }
                Loss::Patch(target, path, value) => kept.patch(target, nested(&path, value)),
            }
        }
        // A null in `config` is stored only within JSON text.
        for document in
            kept.fields.get_mut(CONFIG).and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut())
        {
            if has_null(document) {
                *document = document.to_string().into();
            }
        }
        kept.unkept_rules.dedup();
        Ok(kept)
    }

    fn patch(&mut self, target: Target, part: Value) {
        let mut whole = self.patches.pop_if(|last| last.target == target).map_or(json!({}), |last| last.patch.into());
        merge_by_name(&mut whole, part);
        self.patches.push(ObjectPatch { target, patch: serde_json::from_value(whole).unwrap_or_default() });
    }
}

/// The patch that puts the value at this path.
fn nested(path: &[String], value: Value) -> Value {
    let value = match value {
        // Unlike a null, this survives every tool that may apply the file.
        Value::Null => json!({DIRECTIVE: "delete"}),
        Value::Array(items) if items.iter().all(|item| item["name"].is_string()) => {
            [json!({DIRECTIVE: "replace"})].into_iter().chain(items).collect()
        }
        value => value,
    };
    path.iter().rfold(value, |mut inner, step| match step.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(name) => {
            inner.set("/name", name);
            json!([inner])
        }
        None => json!({step: inner}),
    })
}

fn has_null(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|fields| fields.values().any(has_null))
}
