use serde_json::{Value, json};

use super::*;
use crate::{object::Object, plan::Level};

fn planned(spec: Value, is_openshift: bool) -> Result<Plan, Finding> {
    let spec = in_effect(serde_json::from_value(spec).unwrap(), "apps");
    let parts = Part::ALL.into_iter().filter(|part| part.kind(&spec).is_some());
    let operators = parts.map(|part| (part, Verdict::Ready("installed".into()))).collect();
    plan(&spec, &Facts { operators, is_openshift, ..Facts::default() })
}

fn the(plan: &Plan, kind: Kind) -> &Object {
    plan.objects().map(|it| &it.object).find(|it| it.is(&kind)).unwrap()
}

#[test]
fn empty_metrics_are_off() {
    let plan = planned(json!({"metrics": {}}), true).unwrap();
    assert_eq!(plan.objects().count(), 0);
    assert!(!plan.findings.iter().any(Finding::blocks));
}

#[test]
fn a_zero_amount_is_the_default() {
    let plan = planned(json!({"metrics": {"resources": {"cpulimit": "0", "memorylimit": "1Gi"}}}), false).unwrap();
    assert_eq!(the(&plan, MONITORING_STACK).at("/spec/resources/limits"), &json!({"cpu": "500m", "memory": "1Gi"}));
}

#[test]
fn exporters_are_text_or_objects_and_join_their_own_pipeline() {
    let metrics = json!({"storage": {}, "exporters": {"otlp/far": "\u{feff}# ours\r\nendpoint: far:4317\r\n"}});
    let plan = planned(json!({"metrics": metrics, "traces": {"exporters": {"debug": {}}}}), false).unwrap();
    let config = the(&plan, COLLECTOR).at("/spec/config");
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
        let finding = planned(spec, false).unwrap_err();
        assert!(finding.level == Level::Stalled && finding.message.contains(words), "{finding:?}");
    }
}

#[test]
fn the_collector_and_tempo_agree_on_tls() {
    let own = json!({"certificateSecret": "cert", "caConfigMap": "ca"});
    let served = json!({"enabled": true, "certName": "cert", "caName": "ca"});
    let (volume, bucket) = (json!({}), json!({"backend": "s3", "secret": "bucket"}));
    let (receiver, distributor) = ("/spec/ingestion/otlp/grpc/tls", "/spec/template/distributor/tls");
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
        let tempo = the(&plan, if *storage == volume { TEMPO_MONOLITHIC } else { TEMPO_STACK });
        let exporter = Object(the(&plan, COLLECTOR).at("/spec/config/exporters/otlp~1tempo").clone());
        assert_eq!(tempo.at(pointer), server);
        assert!(
            exporter.text("/endpoint").contains(service) && !exporter.0["tls"][client_has].is_null(),
            "{exporter:?}"
        );
    }
}
