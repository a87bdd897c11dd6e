//! Alerts on the operator's own metrics, which tell of every component alike.

use dsc_operator_engine::{external_kinds, prelude::*};
use serde_json::{Value, json};

external_kinds! {
    pub PrometheusRule("monitoring.rhobs", "v1", "prometheusrules");
}

pub fn name(subject: &str) -> String {
    format!("{subject}-prometheusrules")
}

pub fn objects(namespace: &str, components: &[&str]) -> impl Iterator<Item = DynamicObject> {
    let groups =
        [("operator", of_operator())].into_iter().chain(components.iter().map(|&key| (key, of_component(key))));
    groups.map(move |(subject, rules)| {
        let spec = json!({"groups": [{"name": subject, "rules": rules}]});
        PrometheusRule::manifest(namespaced(namespace, &name(subject)), spec)
    })
}

fn of_operator() -> Vec<Value> {
    vec![
        alert(
            "PlatformOperatorSilent",
            "absent(dsc_leader == 1)",
            ("15m", "warning"),
            "No acting operator is scraped, so no other alert of the platform can fire.",
        ),
        alert(
            "PlatformResourceStalled",
            "max by (component) (dsc_component_stalled) == 1",
            ("5m", "warning"),
            "{{ $labels.component }} cannot go on until an input changes. Its Stalled condition says which.",
        ),
    ]
}

fn of_component(key: &str) -> Vec<Value> {
    let unready = format!("max by (component) (dsc_component_ready{{component=\"{key}\"}}) == 0");
    let summary = format!("{key} is not Ready. The DataScienceCluster's Ready condition says what it waits for.");
    vec![
        alert("PlatformComponentNotReady", &unready, ("5m", "warning"), &summary),
        alert("PlatformComponentDown", &unready, ("30m", "critical"), &summary),
    ]
}

fn alert(name: &str, expression: &str, (after, severity): (&str, &str), summary: &str) -> Value {
    json!({
        "alert": name,
        "expr": expression,
        "for": after,
        "labels": {"severity": severity},
        "annotations": {"summary": summary},
    })
}
