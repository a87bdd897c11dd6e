//! What the files in `config` must agree on, with each other, the code and the manual.

use std::{collections::BTreeSet, time::Duration};

use dsc_operator_api::crds::definitions;
use dsc_operator_engine::{Class, metrics};
use regex::Regex;

use crate::support::*;

#[test]
fn the_account_has_named_rights_that_cover_our_own_kinds() -> Result<()> {
    let roles = [objects_in("config/rbac/cluster_role.yaml")?, objects_in("config/rbac/role.yaml")?].concat();
    let rules: Vec<_> = roles.iter().flat_map(|role| role.items("/rules")).cloned().map(Object).collect();
    let allows = |verb: &str, group: &str, resource: &str| {
        let wanted = [("/verbs", verb), ("/apiGroups", group), ("/resources", resource)];
        rules.iter().any(|rule| wanted.iter().all(|(list, item)| rule.items(list).contains(&json!(item))))
    };
    assert!(!json!(rules).to_string().contains('*'), "a rule has a wildcard");
    assert!(!allows("delete", "apiextensions.k8s.io", "customresourcedefinitions"));
    for kind in definitions() {
        assert!(allows("watch", kind.group, kind.plural), "{} cannot be watched", kind.kind);
        assert!(kind.namespaced || allows("patch", kind.group, &format!("{}/status", kind.plural)), "{}", kind.kind);
    }
    Ok(())
}

#[test]
fn the_images_have_the_version_of_the_crate() -> Result<()> {
    let image = Regex::new(r"dsc-operator(?:-bundle|-catalog)?:([0-9][0-9.]*)")?;
    for file in ["config/manager/deployment.yaml", "config/olm/subscription.yaml", "docs/install.md"] {
        let text = text_of(file)?;
        let versions: BTreeSet<_> = image.captures_iter(&text).map(|found| found[1].to_owned()).collect();
        assert_eq!(Vec::from_iter(versions), [env!("CARGO_PKG_VERSION")], "in {file}");
    }
    Ok(())
}

#[test]
fn the_monitor_selects_the_metrics_service_alone() -> Result<()> {
    let monitor = kustomized("config/prometheus")?.into_iter().find(|it| it.id().kind == SERVICE_MONITOR).unwrap();
    let labels = monitor.at("/spec/selector/matchLabels").as_object().unwrap();
    let mut selected = kustomized("config/default")?;
    selected.retain(|it| it.id().kind == SERVICE && labels.iter().all(|(key, value)| it.label(key) == value.as_str()));
    let ports: Vec<_> = selected.iter().map(|it| (it.namespace(), it.text("/spec/ports/0/name"))).collect();
    assert_eq!(ports, [(monitor.namespace(), monitor.text("/spec/endpoints/0/port"))]);
    Ok(())
}

#[test]
fn the_alerts_the_dashboard_and_the_manual_name_the_real_metrics() -> Result<()> {
    metrics::leading(true);
    metrics::reconciled("kserve", true, false);
    metrics::became_ready("kserve", Duration::ZERO);
    metrics::waited("mesh", Duration::ZERO);
    metrics::requested("get", None);
    metrics::retried(Class::Transient);

    let metric = Regex::new(r"\b(dsc_[a-z_]+?)(?:_bucket|_count|_sum)?\b")?;
    let named = |text: &str| metric.captures_iter(text).map(|found| found[1].to_owned()).collect::<BTreeSet<_>>();
    let served = named(&metrics::exposition());
    let dashboard: Value = serde_json::from_str(&text_of("config/prometheus/dashboard.json")?)?;
    assert_eq!(named(&text_of("docs/troubleshooting.md")?), served);
    assert_eq!(named(&dashboard.to_string()), served);
    assert!(named(&text_of("config/prometheus/alerts.yaml")?).is_subset(&served));
    Ok(())
}

#[test]
fn each_alert_has_a_test_and_a_runbook_entry() -> Result<()> {
    let (manual, tests) = (text_of("docs/troubleshooting.md")?, text_of("config/prometheus/alerts_test.yaml")?);
    let alerts = objects_in("config/prometheus/alerts.yaml")?.remove(0);
    let mut names = Vec::new();
    for rule in alerts.items("/spec/groups/0/rules") {
        let name = rule["alert"].as_str().unwrap();
        assert_eq!(rule["annotations"]["runbook"], format!("docs/troubleshooting.md#{}", name.to_lowercase()));
        assert!(tests.contains(&format!("alertname: {name}")), "{name} has no test");
        names.push(name);
    }
    assert_eq!(manual.lines().filter_map(|line| line.strip_prefix("### ")).collect::<Vec<_>>(), names);
    Ok(())
}
