use serde_json::Value;

use super::{
    kind, model,
    problem::{
        Problem,
        Severity::{self, Error, Warning},
    },
    validate, validate_platform,
};
use crate::cli::input;

const DSC: &str = "apiVersion: datasciencecluster.opendatahub.io/v1\nkind: DataScienceCluster\nmetadata: {name: a}\n";
const DSCI: &str = "apiVersion: dscinitialization.opendatahub.io/v1\nkind: DSCInitialization\nmetadata: {name: a}\n";
const MODEL: &str = "apiVersion: serving.kserve.io/v1beta1\nkind: InferenceService\nmetadata: {name: a}\n";

fn problems(text: &str) -> Vec<Problem> {
    validate(&[("file".into(), input::parse("file", text))]).problems
}

#[track_caller]
fn assert_only(text: &str, severity: Severity, wanted: &str) {
    let found = problems(text);
    let [only] = &found[..] else { panic!("{text}\n{found:#?}") };
    let found = format!("{} {}: {}", only.line.unwrap_or_default(), only.path, only.message);
    assert!(only.severity == severity && wanted.split('*').all(|part| found.contains(part)), "{severity:?} {found}");
}

fn components(blocks: &str) -> String {
    format!("{DSC}spec:\n  components:\n    {blocks}\n")
}

fn knative(settings: &str) -> String {
    components(&format!("kserve: {{managementState: Managed, serving: {{knative: {{{settings}}}}}}}"))
}

#[test]
fn knatives_settings_pass_if_they_are_right_or_unused_or_stored() {
    let right = knative("workloads: [{name: a, replicas: 3}], config: {features: null, network: {a: b}}");
    let unused = knative("workload: []").replace("serving: {", "serving: {managementState: Removed, ");
    assert_eq!([right, unused].map(|text| problems(&text).len()), [0, 0]);
    let newer = input::parse("file", &knative("newer: 1"));
    let live = newer.as_ref().unwrap()[0].object.clone();
    assert!(validate_platform(&[("file".into(), newer)], &[live]).valid);
}

#[test]
fn an_error_has_its_line_its_path_and_the_right_spelling() {
    for (text, wanted) in [
        (components("kserv: {}"), "6 spec.components.kserv: unknown field; did you mean \"kserve\"?"),
        (components("ray:\n      managementState: managed"), "7 spec.components.ray.managementState*mean \"Managed\"?"),
        (components("ray: {managementState: on}"), "must be text, not true; use one of \"Managed\""),
        (components("ray: {colour: red}"), "the fields here are *managementState"),
        (components("ray: {devFlags: {manifests: [{url: a}]}}"), "manifests[0].url*\"uri\""),
        (components("ray: {deployments: [{name: a}, {name: a}]}"), "deployments[1]*same name"),
        (components("ray: {deployments: [{name: a, replicas: 3000000000}]}"), "replicas*more than 2147483647"),
        (format!("{DSC}spec:\n  kserve: {{}}"), "5 spec.kserve*under \"components\""),
        (format!("{DSCI}spec:\n  monitoring:\n    alerting: {{}}"), "5 spec.monitoring: *alerting needs"),
        (format!("{DSCI}spec: {{applicationsNamespace: ML}}"), "did you mean \"ml\"?"),
        (format!("{DSCI}spec: {{serviceMesh: {{controlPlane: {{name: a_b}}}}}}"), "\"a_b\" is not a valid name: lower"),
        (components(&format!("kserve: {{ingress: {{domain: {}.org}}}}", "a".repeat(64))), "domain*at most 63"),
        (DSC.replace("/v1", "/v1alpha1"), "1 apiVersion*v1alpha1\" is not served*io/v1\"?"),
        (DSC.replace("hub.io/v1", "hub.com/v2"), "mean \"datasciencecluster.opendatahub.io/v2\"?"),
        (DSCI.replace("DSCInitialization", "DSCI"), "2 kind*mean \"DSCInitialization\"?"),
        (DSC.replace("name: a", "name: a, labels: {a.b/c: 1}"), "3 metadata.labels[\"a.b/c\"]*in quotes"),
        (DSC.replace("metadata: {name: a}", ""), "1 metadata.name: is required"),
        (components("\"\\e[2J\\n\": {}"), r#"spec.components["\u{1b}[2J\n"]"#),
        (
            components(&format!("ray: {{deployments: [{}]}}", "{nme: A},".repeat(50_000))),
            "deployments: has 50000 items*256",
        ),
        (knative("workload: []"), "6 spec.components.kserve.serving.knative.workload*mean \"workloads\"?"),
        (knative("workloads: [{name: a, replicas: two}]"), "workloads[0].replicas: must be a whole number"),
        (knative("workloads: [{replicas: 2}]"), "workloads[0].name: is required"),
        (knative("config: {autoscaler: {min-scale: 1}}"), "min-scale*in quotes"),
        ("a: 1".into(), "1 kind: is required"),
        (format!("{DSC}spec: a: b"), "4 : invalid YAML"),
    ] {
        assert_only(&text, Error, wanted);
    }
}

#[test]
fn what_is_stored_but_may_not_do_what_was_meant_is_a_warning() {
    let kserve = |more: &str| components(&format!("kserve: {{managementState: Managed, {more}}}"));
    let serverless =
        |serving| kserve(&format!("defaultDeploymentMode: Serverless, serving: {{managementState: {serving}}}"));
    for (text, wanted) in [
        (format!("{}---\n{DSCI}", kserve("")), "6 spec.components.kserve.serving*needs a service mesh"),
        (format!("{}---\n{DSCI}", serverless("Unmanaged")), "service mesh is Removed"),
        (
            components("trainer: {managementState: Managed}"),
            "6 spec.components.trainer: *Open Data Hub 3*release: \"3.5\"",
        ),
        (kserve("ingress: {pathTemplate: '/{{ .Nmae }}'}"), "6 spec.components.kserve.ingress*.Nmae is none of"),
        (kserve("config: {agent: {cpuLimit: 2}}"), "6 spec.components.kserve.config*agent.cpuLimit must be"),
        (kserve("config: {storageInitializer: {memoryLimit: 1e3Mi}}"), "memoryLimit must be a quantity"),
        (kserve("nim: {airGapped: true}, deployments: [{name: a, replicas: 2.0}]"), "nim.airGapped*no effect"),
        (kserve("nim: {airGapped: true}"), "spec.components.kserve.nim.airGapped*no effect"),
        (
            components("aipipelines: {managementState: Managed}\n    datasciencepipelines: {managementState: Removed}"),
            "6 spec.components.aipipelines*one component",
        ),
        (kserve("distribution: BuiltIn, llm: {managementState: Managed}"), "6 spec.components.kserve.llm*Community"),
        (kserve("distribution: BuiltIn, version: v0.19.0"), "kserve.version*needs the distribution Community"),
        (kserve("distribution: OpenDataHub, version: v0.19.0"), "kserve.version*needs the distribution Community"),
        (kserve("version: v0.2.0"), "kserve.version*is unknown*v0.19.0"),
        (serverless("Removed"), "Serverless but serving is Removed"),
        (kserve("devFlags: {manifests: [{uri: a}]}"), "--allow-manifests-from"),
        (format!("{DSC}---\n{DSC}"), "7 metadata.name: DataScienceCluster a is already at file:1*replaces"),
        (format!("{DSCI}---\n{}", DSCI.replace("name: a", "name: b")), "only the oldest acts"),
        (components("ray: {}\n    ray: {}"), "7 spec.components.ray: duplicate key*line 6"),
        ("kind: ConfigMap".into(), "has no DataScienceCluster"),
        (String::new(), "has no DataScienceCluster"),
    ] {
        assert_only(&text, Warning, wanted);
    }
    for sound in [
        kserve(""),
        kserve("version: 0.19.0"),
        format!("{}---\n{DSCI}---\nkind: Pod", kserve("").replace("/v1", "/v2")),
    ] {
        assert_eq!(problems(&sound).len(), 0, "{sound}");
    }
}

fn predictor(fields: &str) -> String {
    format!("{MODEL}spec:\n  predictor:\n    {fields}\n")
}

#[test]
fn a_models_typo_has_its_line_and_the_right_spelling() {
    for (text, wanted) in [
        (predictor("minReplica: 0"), "6 spec.predictor.minReplica: unknown field; did you mean \"minReplicas\"?"),
        (predictor("model:\n      storageURI: a"), "7 spec.predictor.model.storageURI*mean \"storageUri\"?"),
        (predictor("storageUri: a"), "6 spec.predictor.storageUri*under \"model\""),
        (predictor("containers: [{name: a, imag: b}]"), "containers[0].imag*mean \"image\"?"),
        (predictor("model: {modelFormat: sklearn}"), "modelFormat: must be a block of fields"),
        (predictor("model: {modelFormat: {version: 1}}"), "version*in quotes"),
        (predictor("model: {env: [A=b]}"), "env[0]: must be a block of fields"),
        (format!("{MODEL}spec: {{minReplicas: 1}}"), "4 spec.minReplicas*under \"predictor\""),
        (MODEL.replace("v1beta1", "v1"), "1 apiVersion*mean \"serving.kserve.io/v1beta1\"?"),
        (MODEL.replace("kserve", "ksrve"), "1 apiVersion*mean \"serving.kserve.io/v1beta1\"?"),
        (MODEL.replace("Service", "Servce"), "2 kind*mean \"InferenceService\"?"),
        (MODEL.replace("name: a", "namespace: a"), "3 metadata.name: is required"),
    ] {
        assert_only(&text, Error, wanted);
    }
    assert_only(&predictor("timeout: 1\n    timeout: 2"), Warning, "duplicate key");
    for other in [MODEL.replace("serving.kserve.io", "example.org"), MODEL.replace("kind: ", "kind: LLM")] {
        assert_only(&other, Warning, "has no DataScienceCluster");
    }
}

#[test]
fn models_are_counted_but_are_no_part_of_the_platform() {
    let files = |text: &str| [("file".into(), input::parse("file", text))];
    let exported = predictor("model: {resources: {limits: {cpu: 0.5}}, name: null}") + "status: {url: a}\n";
    let report = validate(&files(&format!("{exported}---\n{}", MODEL.replace("name: a", "generateName: a-"))));
    assert_eq!((report.checked, report.problems.len(), report.stored.len()), (2, 0, 0), "{report:?}");

    let report = validate_platform(&files(&format!("{DSC}---\n{}", predictor("minReplica: 0"))), &[]);
    assert_eq!((report.checked, report.problems.len(), report.stored.len()), (1, 0, 1), "{report:?}");
}

/// A constraint that is added to the API, and that the walk would pass over, fails here.
#[test]
fn the_schemas_use_only_keywords_that_are_checked() {
    fn visit(schema: &Value) {
        for (keyword, value) in schema.as_object().unwrap() {
            match keyword.as_str() {
                "properties" => value.as_object().unwrap().values().for_each(visit),
                "items" | "additionalProperties" | "propertyNames" => visit(value),
                "allOf" => value.as_array().unwrap().iter().for_each(visit),
                "pattern" => drop(regex::Regex::new(value.as_str().unwrap()).unwrap()),
                "format" => assert!(["int32", "int64", "date-time"].contains(&value.as_str().unwrap())),
                "not" => assert!(value["anyOf"].as_array().unwrap().iter().all(|one| one["required"][1].is_null())),
                "x-kubernetes-list-type" => assert_ne!(value, "set"),
                "x-kubernetes-list-map-keys" | "x-kubernetes-map-type" => {}
                "type" | "description" | "default" | "enum" | "required" | "x-expected" => {}
                "minimum" | "maximum" | "minLength" | "maxLength" | "maxItems" | "maxProperties" => {}
                "x-kubernetes-validations" | "x-kubernetes-int-or-string" | "x-kubernetes-preserve-unknown-fields" => {}
                other => panic!("{other} is not checked"),
            }
        }
    }
    for schema in kind::SCHEMAS.iter().map(|(_, schema)| schema).chain([&*model::SCHEMA]) {
        visit(&schema["properties"]["spec"]);
        visit(&schema["properties"]["metadata"]);
    }
}
