//! The HardwareProfiles of release 3.5: a default one, and one for each accelerator and size that the dashboard of release
//! 2.35 offered. Those are made once, so that one which an admin deletes does not come back.

use dsc_operator_api::infrastructure::HardwareProfile;
use dsc_operator_engine::{
    external_kinds,
    object::{Kind, gvk},
    prelude::*,
};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::TypeMeta;
use serde_json::{Value, json};

use crate::{
    components::kserve::models,
    workloads::{
        InferenceService, Notebook, ServingRuntime,
        hardware_profile::{NAME, NAMESPACE},
    },
};

external_kinds! {
    AcceleratorProfile("dashboard.opendatahub.io", "v1", "acceleratorprofiles"), spec: Value;
    OdhDashboardConfig("opendatahub.io", "v1alpha", "odhdashboardconfigs"), spec: Value;
}

/// The ConfigMap that is made when all is done. Until then the work is taken up again, also after a crash.
const RECORD: &str = "dsc-operator-profiles-migrated";
/// Appears only as a warning, as one tenant's profile must not take Ready from the platform.
const CONDITION: &str = "HardwareProfilesMigrated";
const ACCELERATOR: &str = "opendatahub.io/accelerator-name";
const CUSTOM: &str = "custom-serving";

/// Whom a profile is for: the end of its name, its list of sizes in the dashboard's settings, and the dashboard's
/// word for it.
type Use = (&'static str, &'static str, &'static str);
const NOTEBOOKS: Use = ("notebooks", "/notebookSizes", "workbench");
const SERVING: Use = ("serving", "/modelServerSizes", "model-serving");

pub fn plan(view: &View, namespace: &str) -> Plan {
    let amounts = [range("cpu", 1, 2, 4), range("memory", "2Gi", "4Gi", "8Gi")];
    let usual = profile(namespace, "default-profile", "default-profile", &amounts, &[]);
    let mut plan = migration(view, namespace).unwrap_or_else(|failure| {
        let warning = Condition::from(failure).with_type(CONDITION).with_severity(Severity::Warning);
        Plan { conditions: vec![warning], ..Plan::default() }
    });
    plan.add([handed_over(usual)]);
    plan
}

fn migration(view: &View, namespace: &str) -> Fact<Plan> {
    let mut plan = Plan::default();
    if !view.serves::<AcceleratorProfile>()? || view.get::<ConfigMap>(Some(namespace), RECORD)?.is_some() {
        return Ok(plan);
    }
    let settings = view.get::<OdhDashboardConfig>(Some(namespace), "odh-dashboard-config")?.unwrap_or_default().spec;
    let mut wanted = of_sizes(namespace, &settings);
    wanted.extend(view.list::<AcceleratorProfile>(Query::all())?.iter().flat_map(|old| of_accelerator(old, &settings)));
    let existing = view.list_dynamic(&gvk::<HardwareProfile>(), Query::all().keeping(&[]))?;
    let existing = Vec::from_iter(existing.iter().map(DynamicExt::key));
    plan.add(wanted.into_iter().filter(|profile| !existing.contains(&profile.key())).map(handed_over));
    if plan.objects.is_empty() {
        plan.patches = annotations(view, namespace, &settings, &existing)?;
    }
    if plan.objects.is_empty() && plan.patches.is_empty() {
        plan.add([Desired::with_policy(
            Policy::CreateAndOrphan,
            ConfigMap { metadata: namespaced(namespace, RECORD), ..ConfigMap::default() },
        )]);
    }
    Ok(plan)
}

fn handed_over(profile: DynamicObject) -> Desired {
    Desired { warns_as: Some(CONDITION), ..Desired::with_policy(Policy::CreateAndOrphan, profile) }
}

fn range(name: &str, least: impl Into<Value>, usual: impl Into<Value>, most: impl Into<Value>) -> Value {
    let (title, type_) = match name {
        "cpu" => ("CPU", "CPU"),
        "memory" => ("Memory", "Memory"),
        other => (other, "Accelerator"),
    };
    let mut range = json!({
        "identifier": name,
        "displayName": title,
        "resourceType": type_,
        "minCount": least.into(),
        "defaultCount": usual.into(),
    });
    Some(most.into()).filter(|most| !most.is_null()).into_iter().for_each(|most| range.set("/maxCount", most));
    range
}

fn profile(namespace: &str, name: &str, title: &str, amounts: &[Value], tolerations: &[Value]) -> DynamicObject {
    let mut data = json!({"spec": {"identifiers": amounts}});
    if !tolerations.is_empty() {
        data.set("/spec/scheduling", json!({"type": "Node", "node": {"tolerations": tolerations}}));
    }
    DynamicObject { types: Some(TypeMeta::resource::<HardwareProfile>()), metadata: namespaced(namespace, name), data }
        .with_annotation("opendatahub.io/display-name", title)
        .with_annotation("opendatahub.io/disabled", "false")
}

fn shown_for((.., word): Use, profile: DynamicObject) -> DynamicObject {
    profile.with_annotation("opendatahub.io/dashboard-feature-visibility", &json!([word]).to_string())
}

/// The toleration that the dashboard gave every notebook, if it did.
fn tolerations_for(use_: Use, settings: &Value) -> Vec<Value> {
    let given = settings.at("/notebookController/notebookTolerationSettings");
    let is_on = use_ == NOTEBOOKS && given["enabled"] == true && !given.text("/key").is_empty();
    Vec::from_iter(is_on.then(|| json!({"key": given["key"], "operator": "Exists", "effect": "NoSchedule"})))
}

/// The CPU and memory of one of the dashboard's sizes. What it leaves out is 1 CPU and 1 GiB, with no limit.
fn amounts(size: &Value) -> [Value; 2] {
    [("cpu", "1"), ("memory", "1Gi")].map(|(name, usual)| {
        let request =
            Some(size["resources"]["requests"][name].clone()).filter(|it| !it.is_null()).unwrap_or(usual.into());
        range(name, request.clone(), request, size["resources"]["limits"][name].clone())
    })
}

fn size_name(size: &str, (suffix, ..): Use) -> String {
    format!("containersize-{}-{suffix}", size.to_lowercase().replace(' ', "-"))
}

fn of_sizes(namespace: &str, settings: &Value) -> Vec<DynamicObject> {
    let mut all = vec![shown_for(SERVING, profile(namespace, CUSTOM, CUSTOM, &amounts(&Value::Null), &[]))];
    for use_ @ (_, sizes, _) in [NOTEBOOKS, SERVING] {
        for (title, size) in settings.items(sizes).iter().map(|size| (size.text("/name"), size)) {
            all.push(shown_for(
                use_,
                profile(namespace, &size_name(title, use_), title, &amounts(size), &tolerations_for(use_, settings)),
            ));
        }
    }
    all
}

/// A notebook gets from the smallest size's requests to the largest's limits.
fn of_accelerator(old @ AcceleratorProfile { spec, .. }: &AcceleratorProfile, settings: &Value) -> [DynamicObject; 2] {
    let sizes = settings.items(NOTEBOOKS.1);
    let bound = |bound: &str, name: &str| {
        let given = sizes.iter().map(|size| &size["resources"][bound][name]);
        let given = given.filter_map(|amount| Some((dsc_operator_engine::quantity::thousandths(amount)?, amount)));
        if bound == "requests" { given.min_by_key(|it| it.0) } else { given.max_by_key(|it| it.0) }.map(|it| it.1)
    };
    let [requests, limits] =
        ["requests", "limits"].map(|side| json!({"cpu": bound(side, "cpu"), "memory": bound(side, "memory")}));
    [(NOTEBOOKS, json!({"resources": {"requests": requests, "limits": limits}})), (SERVING, Value::Null)].map(
        |(use_, size)| {
            let amounts = [&[range(spec.text("/identifier"), 1, 1, Value::Null)][..], &amounts(&size)].concat();
            let tolerations = [spec.items("/tolerations"), &tolerations_for(use_, settings)].concat();
            let name = format!("{}-{}", old.name_any(), use_.0);
            shown_for(
                use_,
                profile(&old.namespace().unwrap_or_default(), &name, spec.text("/displayName"), &amounts, &tolerations),
            )
            .with_annotation("opendatahub.io/description", spec.text("/description"))
            .with_annotation("opendatahub.io/disabled", &(spec["enabled"] != true).to_string())
        },
    )
}

/// Gives each workload without a profile the one that stands for its accelerator or its size.
fn annotations(view: &View, applications: &str, settings: &Value, existing: &[ObjectKey]) -> Fact<Vec<Patch>> {
    fn list<K: Kind>(view: &View) -> Fact<Vec<DynamicObject>> {
        let fields = &[
            "/metadata/annotations",
            "/metadata/labels",
            "/metadata/resourceVersion",
            "/spec/predictor/model/resources",
            "/spec/predictor/model/runtime",
            "/status/deploymentMode",
        ];
        view.list_dynamic(&gvk::<K>(), Query::all().keeping(fields).rate_limited())
    }
    let (notebooks, models, runtimes) =
        (list::<Notebook>(view), list::<InferenceService>(view), list::<ServingRuntime>(view)?);
    let of_notebook = |notebook: &DynamicObject| match notebook.annotation(ACCELERATOR).filter(|name| !name.is_empty())
    {
        Some(accelerator) => Some(format!("{accelerator}-{}", NOTEBOOKS.0)),
        None => Some(size_name(notebook.annotation("notebooks.opendatahub.io/last-size-selection")?, NOTEBOOKS)),
    };
    let of_model = |model: &DynamicObject| {
        let (runtime, resources) =
            (model.data.text("/spec/predictor/model/runtime"), model.data.at("/spec/predictor/model/resources"));
        let runtime = runtimes.iter().find(|it| it.name_any() == runtime && it.namespace() == model.namespace());
        let accelerator = runtime.and_then(|it| it.annotation(ACCELERATOR)).filter(|name| !name.is_empty());
        let size = settings.items(SERVING.1).iter().find(|size| size["resources"] == *resources);
        // A profile would fill in what the model leaves to its runtime, and only the dashboard needs every
        // model to have one.
        let is_custom = !resources["requests"].is_null() && model.label("opendatahub.io/dashboard").is_some();
        let name = accelerator
            .map(|name| format!("{name}-{}", SERVING.0))
            .or(size.map(|size| size_name(size.text("/name"), SERVING)));
        name.or(is_custom.then(|| CUSTOM.into())).filter(|_| !models::mode(model).is_some_and(models::is_serverless))
    };
    let (notebooks, models) = (notebooks?, models?);
    let named = notebooks.iter().map(|it| (it, of_notebook(it))).chain(models.iter().map(|it| (it, of_model(it))));
    let patch = |(workload, name): (&DynamicObject, Option<String>)| {
        let name = name.filter(|_| workload.annotation(NAME).is_none_or(str::is_empty))?;
        let own = workload.namespace()?;
        let namespace = [&*own, applications]
            .into_iter()
            .find(|it| existing.contains(&ObjectKey::new::<HardwareProfile>(Some(it), &name)))?;
        Some(Patch {
            warns_as: Some(CONDITION),
            ..Patch::new(workload, json!({"metadata": {"annotations": {NAME: name, NAMESPACE: namespace}}}))
        })
    };
    Ok(named.filter_map(patch).collect())
}
