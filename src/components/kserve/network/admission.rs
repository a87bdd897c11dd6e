//! The admission hook that gives new Serverless models their mesh annotations. It never denies one.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use dsc_operator_api::{
    ManagementState::{Managed, Unmanaged},
    components::{Kserve, KserveDetails, ServingSpec},
};
use dsc_operator_engine::{object::Kind, prelude::*};
use json_patch::{AddOperation, PatchOperation, jsonptr::PointerBuf};
use kube::api::ApiResource;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use crate::{
    admission::{Admitted, Answer, Calls, Effect, Hook, Request, Rule},
    components::kserve::{
        auth::annotation::ENABLE_AUTH,
        config::live_default_mode,
        kinds::{InferenceGraph, InferenceService},
        models::is_serverless,
        network,
    },
    platform,
    workloads::cel,
};

const MESH_ANNOTATIONS: [&str; 3] = [
    "serving.knative.openshift.io/enablePassthrough",
    "sidecar.istio.io/inject",
    "sidecar.istio.io/rewriteAppHTTPProbers",
];

pub fn hooks() -> [Arc<dyn Hook>; 2] {
    both().map(|hook| Arc::new(hook) as _)
}

pub fn rules(serving: &ServingSpec, details: &KserveDetails) -> Vec<Rule> {
    let has_mesh = match serving.management_state {
        Managed => network::needs_mesh(serving),
        state => details.has_mesh.unwrap_or(state == Unmanaged),
    };
    if !has_mesh {
        return Vec::new();
    }
    let rule = |hook: MeshAnnotations| Rule {
        name: format!("m{}-{}", hook.resource.kind.to_lowercase(), hook.resource.version),
        path: hook.path(),
        resources: vec![hook.resource],
        effect: Effect::Mutates,
        calls: Calls::OnCreate(None),
    };
    // Without its sidecar such a model would be open, so it is not admitted while the operator is down.
    let asks = format!("oldObject == null && {}.lowerAscii() == 'true'", cel::annotation(ENABLE_AUTH)[0]);
    let failing_closed = |open: Rule| Rule {
        name: format!("{}-authenticated", open.name),
        calls: Calls::OnlyIf { condition: asks.clone(), namespaces: None },
        ..open
    };
    let open = both().map(rule);
    [open.clone(), open.map(failing_closed)].concat()
}

fn both() -> [MeshAnnotations; 2] {
    [MeshAnnotations::new::<InferenceService>(), MeshAnnotations::new::<InferenceGraph>()]
}

struct MeshAnnotations {
    resource: ApiResource,
    is_serverless_by_default: AtomicBool,
    /// Knative runs on another network, where the annotations would only get in the way.
    is_off_istio: AtomicBool,
}

/// Only what the answer depends on. kube's `PartialObjectMeta` buffers the whole object while it is parsed.
#[derive(Deserialize)]
struct Model {
    #[serde(default)]
    kind: String,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    annotations: Option<Annotations>,
}

/// Not a map, as a map of many tiny annotations would take over ten times their size in memory.
#[derive(Deserialize)]
struct Annotations {
    #[serde(rename = "serving.kserve.io/deploymentMode")]
    mode: Option<String>,
    #[serde(rename = "serving.knative.openshift.io/enablePassthrough")]
    passthrough: Option<IgnoredAny>,
    #[serde(rename = "sidecar.istio.io/inject")]
    inject: Option<IgnoredAny>,
    #[serde(rename = "sidecar.istio.io/rewriteAppHTTPProbers")]
    rewrite_probes: Option<IgnoredAny>,
}

impl Hook for MeshAnnotations {
    fn path(&self) -> String {
        let ApiResource { group, version, kind, .. } = &self.resource;
        format!("/mutate-{}-{version}-{}", group.replace('.', "-"), kind.to_lowercase())
    }

    /// If a fact cannot be read, the hook keeps its last value.
    fn refresh(&self, view: &View, _: &str) {
        if let Ok(dsci) = platform::initialization(view)
            && let Ok(mode) = live_default_mode(view, &dsci.applications_namespace)
        {
            self.is_serverless_by_default.store(mode.as_deref().is_some_and(is_serverless), Relaxed);
        }
        let is_off_istio = |kserve: Kserve| network::is_off_istio(view, &kserve.spec.serving);
        if let Ok(is_off_istio) = platform::active_spec(view).and_then(|kserve| kserve.map_or(Ok(false), is_off_istio))
        {
            self.is_off_istio.store(is_off_istio, Relaxed);
        }
    }

    fn review(&self, request: &Request) -> anyhow::Result<Answer> {
        let Some(object) = request.object.filter(|_| request.operation == "CREATE") else {
            return Ok(Answer::unchanged());
        };
        Ok(Answer::Now(Ok(Admitted { patch: self.patch(serde_json::from_str(object.get())?), ..Admitted::default() })))
    }
}

impl MeshAnnotations {
    fn new<K: Kind>() -> Self {
        Self {
            resource: ApiResource::erase::<K>(&()),
            is_serverless_by_default: false.into(),
            is_off_istio: false.into(),
        }
    }

    fn patch(&self, model: Model) -> Vec<PatchOperation> {
        let Some(Metadata { annotations }) = model.metadata.filter(|_| model.kind == self.resource.kind) else {
            return Vec::new();
        };
        let by_default = self.is_serverless_by_default.load(Relaxed);
        let mode = annotations.as_ref().and_then(|all| all.mode.as_deref());
        if !mode.map_or(by_default, is_serverless) || self.is_off_istio.load(Relaxed) {
            return Vec::new();
        }
        let Some(Annotations { passthrough, inject, rewrite_probes, .. }) = annotations else {
            return vec![add(
                &["metadata", "annotations"],
                MESH_ANNOTATIONS.into_iter().map(|key| (key, "true")).collect(),
            )];
        };
        let given = MESH_ANNOTATIONS.into_iter().zip([passthrough, inject, rewrite_probes]);
        given
            .filter(|(_, value)| value.is_none())
            .map(|(key, _)| add(&["metadata", "annotations", key], "true".into()))
            .collect()
    }
}

fn add(path: &[&str], value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path: PointerBuf::from_tokens(path.iter().copied()), value })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    const MODE: &str = "serving.kserve.io/deploymentMode";

    fn model(annotations: Value) -> Value {
        json!({"kind": "InferenceService", "metadata": {"generateName": "a-", "annotations": annotations}, "spec": {}})
    }

    /// The object as the API server would store it.
    fn admitted(mut object: Value, by_default: bool) -> Value {
        let hook = MeshAnnotations {
            is_serverless_by_default: by_default.into(),
            ..MeshAnnotations::new::<InferenceService>()
        };
        let steps = hook.patch(serde_json::from_value(object.clone()).unwrap());
        json_patch::patch(&mut object, &steps).unwrap();
        object
    }

    #[test]
    fn the_annotation_decides_the_mode_and_then_the_default() {
        let is_changed =
            |annotations: Value, by_default| admitted(model(annotations.clone()), by_default) != model(annotations);
        for by_default in [true, false] {
            assert_eq!(is_changed(Value::Null, by_default), by_default);
            assert_eq!(is_changed(json!({}), by_default), by_default);
            for mode in ["Serverless", "Knative"] {
                assert!(is_changed(json!({MODE: mode}), by_default), "{mode}");
            }
            for mode in ["RawDeployment", "Standard", "ModelMesh", "serverless", ""] {
                assert!(!is_changed(json!({MODE: mode}), by_default), "{mode}");
            }
        }
    }

    #[test]
    fn only_a_create_is_patched() {
        let serverless = model(json!({MODE: "Serverless"}));
        for (operation, object, is_patched) in
            [("CREATE", serverless.clone(), true), ("UPDATE", serverless, false), ("DELETE", Value::Null, false)]
        {
            let review = json!({"request": {"uid": "1", "operation": operation, "object": object}}).to_string();
            let hook = MeshAnnotations::new::<InferenceService>();
            let Ok((_, Answer::Now(Ok(admitted)))) = crate::admission::answer(&hook, review.as_bytes()) else {
                panic!("{operation} is not admitted at once");
            };
            assert_eq!(!admitted.patch.is_empty(), is_patched, "{operation}");
        }
    }

    #[test]
    fn another_kind_passes_unchanged() {
        let pod = json!({"kind": "Pod", "metadata": {}});
        assert_eq!(admitted(pod.clone(), true), pod);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn only_what_is_missing_is_added(
            given in prop::collection::btree_map(
                prop_oneof![prop::sample::select(&MESH_ANNOTATIONS[..]).prop_map(String::from), "[a~/01\"]{0,4}"],
                "(true|false|)",
                0..6,
            ),
        ) {
            let mut wanted = BTreeMap::from(MESH_ANNOTATIONS.map(|key| (key.to_owned(), "true".to_owned())));
            wanted.extend(given.clone());
            prop_assert_eq!(admitted(model(json!(given)), true), model(json!(wanted)));
        }
    }
}
