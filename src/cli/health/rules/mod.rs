//! Health in Argo CD's terms. The scripts in `config/argocd` must say the same of any input, word for word, so these
//! rules read plain JSON as those do.

mod llm;
mod model;
mod platform;
mod verdict;

use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization};
use dsc_operator_engine::json::JsonExt;
use serde::Serialize;
use serde_json::Value;

pub use self::verdict::Health;
use crate::{
    cli::input::key_of,
    components::kserve::{InferenceService, LLMInferenceService},
};

#[derive(Debug, Serialize)]
pub struct Assessment {
    pub kind: String,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    pub name: String,
    pub health: Health,
    pub message: String,
}

/// `None` for a kind that has no check.
pub fn assess(object: &Value) -> Option<Assessment> {
    let key = key_of(object);
    let check = match &key {
        key if key.is::<InferenceService>() => model::check,
        key if key.is::<LLMInferenceService>() => llm::check,
        key if key.is::<DataScienceCluster>() || key.is::<DSCInitialization>() => platform::check,
        _ => return None,
    };
    let (health, message) = match object.at("/metadata/deletionTimestamp") {
        Value::Null => check(object),
        _ => (Health::Progressing, "it is being deleted".into()),
    };
    Some(Assessment { kind: key.kind, namespace: key.namespace.unwrap_or_default(), name: key.name, health, message })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{verdict::condition, *};
    use crate::cli::arbitrary::{nearly_ready, seeded};

    fn is_healthy(object: &Value) -> bool {
        assess(object).is_some_and(|assessment| assessment.health == Health::Healthy)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_healthy_dsc_is_ready(dsc in nearly_ready::<DataScienceCluster>()) {
            prop_assert!(!is_healthy(&dsc) || condition(&dsc, "Ready")["status"] == "True");
        }

        #[test]
        fn a_healthy_model_has_no_false_condition(model in nearly_ready::<InferenceService>()) {
            let is_false = |each: &Value| each["status"] == "False" && !each.text("/type").is_empty();
            prop_assert!(!is_healthy(&model) || !model.items("/status/conditions").iter().any(is_false));
        }
    }
}
