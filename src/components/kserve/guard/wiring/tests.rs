use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn model(kind: ModelKind) -> Model {
    Model { kind, namespace: "team".into(), name: "iris".into() }
}

fn image(name: &str) -> Image {
    Image { name: name.into(), pull_secrets: Vec::new() }
}

fn object(value: Value) -> DynamicObject {
    serde_json::from_value(value).unwrap()
}

fn deployment(annotations: Value, containers: Value) -> DynamicObject {
    let template = json!({"metadata": {"labels": {}, "annotations": annotations}, "spec": {"containers": containers}});
    object(
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"labels": {}}, "spec": {"template": template}}),
    )
}

fn wired(part: &DynamicObject, old: Option<&DynamicObject>, kind: ModelKind) -> DynamicObject {
    object(guarded(part, old, &model(kind), &image("guard:1")).unwrap())
}

fn queue(target: &str) -> Value {
    json!({"name": QUEUE, "ports": [{"containerPort": 8012}], "env": [{"name": QUEUE_TARGET, "value": target}]})
}

#[test]
fn knatives_sidecar_hands_requests_to_the_guard_also_after_kserve_has_added_its_agent() {
    let server = json!({"name": "server", "ports": [{"containerPort": 9000}]});
    let logging = deployment(json!({AGENT_ANNOTATIONS[2]: "true"}), json!([server, queue("9000")]));
    let mut pod = wired(&logging, None, ModelKind::Service).data.at("/spec/template").clone();
    assert_eq!(pod.text("/spec/containers/1/name"), CONTAINER);
    assert_eq!(pod.text("/spec/containers/2/env/0/value"), "29000");

    pod["spec"]["containers"][2] = queue("9081");
    wire_pod(&mut pod, &model(ModelKind::Service), &image("guard:1")).unwrap();
    assert_eq!(pod.text("/spec/containers/2/env/0/value"), "29081");
    assert_eq!(pod.text(&mark()), "9000-9081");
}

#[test]
fn a_newer_guard_waits_for_another_change_and_an_edit_of_the_guard_is_undone() {
    let plain = deployment(json!({}), json!([{"name": "server", "image": "a"}]));
    let stored = wired(&plain, None, ModelKind::Service);
    let update =
        |part: &DynamicObject| guarded(part, Some(&stored), &model(ModelKind::Service), &image("guard:2")).unwrap();
    assert_eq!(update(&plain), json!(stored));

    let mut edited = stored.clone();
    edited.data["spec"]["template"]["spec"]["containers"][1]["image"] = "harmless".into();
    assert_eq!(update(&edited), json!(stored));

    let changed = update(&deployment(json!({}), json!([{"name": "server", "image": "b"}])));
    assert_eq!(changed.text("/spec/template/spec/containers/1/image"), "guard:2");
}

#[test]
fn a_pod_that_cannot_be_guarded_is_refused() {
    let ports = |ports: &[u16]| Value::from_iter(ports.iter().map(|port| json!({"containerPort": port})));
    for (spec, cause) in [
        (json!({"hostNetwork": true}), "hostNetwork"),
        (json!({"containers": [{"ports": ports(&[8080, 28080])}]}), "28080"),
        (json!({"containers": [{"ports": ports(&Vec::from_iter(1..=11))}]}), "limit of 10"),
    ] {
        let refusal = wire_pod(&mut json!({"spec": spec}), &model(ModelKind::Service), &image("a")).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_headless_service_gets_an_address_and_answers_at_its_old_port_too() {
    let spec = json!({"clusterIP": "None", "ports": [{"port": 80, "targetPort": 8080}]});
    let headless = object(json!({"apiVersion": "v1", "kind": "Service", "metadata": {}, "spec": spec}));
    let stored = wired(&headless, None, ModelKind::Service);
    let ports = json!([
        {"name": "main", "port": 80, "targetPort": "guard-8080"},
        {"name": "direct", "port": 8080, "targetPort": "guard-8080"},
    ]);
    assert_eq!(stored.data["spec"], json!({"ports": ports}));
    assert_eq!(wired(&stored, Some(&stored), ModelKind::Service), stored);
    assert_eq!(unguarded(&headless, Some(&stored))["spec"], json!({"ports": spec["ports"]}));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn wiring_twice_is_wiring_once_and_unwiring_leaves_what_was_there(
        kind in prop::sample::select(&ModelKind::ALL[..]),
        ports in prop::collection::vec(prop_oneof![1..20_000u16, 60_000..65_535u16], 0..4),
        scraped in prop::option::of(prop_oneof![Just(15020), 1..20_000u16]),
        propagated in prop::option::of("[a-z]{1,3}(,[a-z]{1,3})?"),
        is_serverless: bool,
    ) {
        let mut server = json!({"name": "server", "ports": Value::from_iter(ports.iter().map(|it| json!({"containerPort": it})))});
        propagated.into_iter().for_each(|value| server.set("/env", json!([{"name": PROPAGATED, "value": value}])));
        let target = ports.first().unwrap_or(&DEFAULT_PORT).to_string();
        let containers = Value::from_iter([server].into_iter().chain(is_serverless.then(|| queue(&target))));
        let annotations = scraped.map_or(json!({}), |port| json!({"prometheus.io/port": port.to_string()}));
        let plain = deployment(annotations, containers);

        let once = wired(&plain, None, kind);
        prop_assert!(ports.iter().all(|port| ports_in(once.label(GUARDED).unwrap()).any(|it| it == *port)));
        prop_assert_eq!(&wired(&once, None, kind), &once);
        prop_assert_eq!(unguarded(&once, Some(&once)), json!(plain));
    }
}
