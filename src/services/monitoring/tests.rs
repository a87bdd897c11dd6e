use dsc_operator_engine::object::Kind;
use serde_json::{Value, json};

use super::{collector::*, metrics::*, traces::*, *};
use crate::platform::snapshots::{self, assert_plan};

fn planned(spec: Value, is_openshift: bool) -> Result<Plan<Address>, Condition> {
    let operators = Part::ALL.map(|part| (part, (Readiness::Ready("installed".into()), Reason::Ready)));
    let spec = in_effect(serde_json::from_value(spec).unwrap(), "apps");
    let operators = operators.into_iter().filter(|(part, _)| part.is_on(&spec)).collect();
    let alerted = vec!["widgets"];
    let facts = Facts { operators, is_openshift, has_service_ca: is_openshift, alerted, ..Facts::default() };
    snapshots::planned(&Monitoring::of(Vec::new()), json!(spec), &facts, "")
}

fn the<K: Kind>(plan: &Plan<Address>) -> &Value {
    &plan.objects.iter().find(|desired| desired.object.is::<K>()).unwrap().object.data
}

#[test]
fn every_part_on_openshift() {
    assert_plan!(planned(json!({"metrics": {"storage": {}}, "traces": {}, "alerting": {}}), true).unwrap());
}

#[test]
fn nothing_is_published_outside_the_cluster() {
    let plan = planned(json!({"metrics": {"storage": {}}, "traces": {}, "alerting": {}}), true).unwrap();
    assert!(plan.objects.iter().all(|desired| !desired.object.key().kind.ends_with("Route")));
    assert!(the::<MonitoringStack>(&plan).at("/spec/prometheusConfig/enableOtlpHttpReceiver").is_null());
}

#[test]
fn empty_metrics_are_off() {
    let plan = planned(json!({"metrics": {}}), true).unwrap();
    assert_eq!(plan.objects.len(), 0);
    assert!(!plan.conditions.iter().any(Condition::blocks_ready));
}

#[test]
fn a_zero_amount_is_the_default() {
    let plan = planned(json!({"metrics": {"resources": {"cpulimit": "0", "memorylimit": "1Gi"}}}), false).unwrap();
    assert_eq!(the::<MonitoringStack>(&plan).at("/spec/resources/limits"), &json!({"cpu": "500m", "memory": "1Gi"}));
}

#[test]
fn exporters_are_text_or_objects_and_join_their_own_pipeline() {
    let metrics = json!({"storage": {}, "exporters": {"otlp/far": "\u{feff}# ours\r\nendpoint: far:4317\r\n"}});
    let plan = planned(json!({"metrics": metrics, "traces": {"exporters": {"debug": {}}}}), false).unwrap();
    let config = the::<OpenTelemetryCollector>(&plan).at("/spec/config");
    assert_eq!(config["exporters"]["otlp/far"], json!({"endpoint": "far:4317"}));
    assert_eq!(config["service"]["pipelines"]["metrics"]["exporters"], json!(["prometheus", "otlp/far"]));
    assert_eq!(config["service"]["pipelines"]["traces"]["exporters"], json!(["otlp/tempo", "debug"]));
}

#[test]
fn a_spec_that_cannot_work_is_stalled_by_name() {
    let with_metrics = |exporters| json!({"storage": {}, "exporters": exporters});
    for (spec, words) in [
        (json!({"traces": {"exporters": {"prometheus": {}}}}), "reserved"),
        (json!({"traces": {"exporters": {"a b": {}}}}), "\"a b\""),
        (json!({"metrics": with_metrics(json!({"otlp": "a: ["}))}), "invalid YAML"),
        (json!({"metrics": with_metrics(json!({"otlp": "- a"}))}), "one map"),
        (json!({"metrics": with_metrics(json!({"otlp": "a: 1"})), "traces": {"exporters": {"otlp": {}}}}), "namesake"),
        (json!({"traces": {"tls": {"enabled": true}}}), "certificateSecret"),
    ] {
        let refusal = planned(spec, false).unwrap_err();
        assert!(refusal.severity == Severity::Stalled && refusal.message.contains(words), "{refusal:?}");
    }
}

#[test]
fn the_collector_and_tempo_agree_on_tls() {
    let own = json!({"certificateSecret": "cert", "caConfigMap": "ca"});
    let served = json!({"enabled": true, "certName": "cert", "caName": "ca"});
    let volume = json!({});
    let bucket = json!({"backend": "s3", "secret": "bucket"});
    let receiver = "/spec/ingestion/otlp/grpc/tls";
    let distributor = "/spec/template/distributor/tls";
    for (storage, tls, is_openshift, pointer, server, service, client_has) in [
        (&volume, &Value::Null, false, receiver, &Value::Null, "tempomonolithic.", "insecure"),
        (&volume, &Value::Null, true, receiver, &json!({"enabled": true}), "tempomonolithic.", "ca_file"),
        (&volume, &json!({"enabled": false}), true, receiver, &Value::Null, "tempomonolithic.", "insecure"),
        (&volume, &own, false, receiver, &served, "tempomonolithic.", "cert_file"),
        (&bucket, &Value::Null, true, "/spec/template/gateway/enabled", &json!(true), "-gateway.", "ca_file"),
        (&bucket, &Value::Null, false, "/spec/template", &Value::Null, "-distributor.", "insecure"),
        (&bucket, &own, true, distributor, &served, "-distributor.", "cert_file"),
    ] {
        let plan = planned(json!({"traces": {"storage": storage, "tls": tls}}), is_openshift).unwrap();
        let tempo = if *storage == volume { the::<TempoMonolithic>(&plan) } else { the::<TempoStack>(&plan) };
        let exporter = the::<OpenTelemetryCollector>(&plan).at("/spec/config/exporters/otlp~1tempo");
        assert_eq!(tempo.at(pointer), server);
        assert!(exporter.text("/endpoint").contains(service) && !exporter["tls"][client_has].is_null(), "{exporter:?}");
    }
}
