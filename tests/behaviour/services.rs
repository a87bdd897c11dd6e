//! The services that are resources of their own, and the DSCI's small duties.

use crate::support::*;

const WATCHTOWER: &str = "watchtower";
const SERVICES: &str = "services.platform.opendatahub.io/v1alpha1";
const THE_AUTH: Id = Kind::new(SERVICES, "Auth").named("auth");
const THE_MONITORING: Id = Kind::new(SERVICES, "Monitoring").named("default-monitoring");
const ADMINS: Id = CLUSTER_ROLE_BINDING.named("admingroupcluster-rolebinding");
const POLICY: Id = NETWORK_POLICY.at(APP, APP);

const STACK: Id =
    Kind::new("monitoring.rhobs/v1alpha1", "MonitoringStack").at(WATCHTOWER, "data-science-monitoringstack");
const RULES: Kind = Kind::new("monitoring.rhobs/v1", "PrometheusRule");
const TEMPO: Id =
    Kind::new("tempo.grafana.com/v1alpha1", "TempoMonolithic").at(WATCHTOWER, "data-science-tempomonolithic");
const COLLECTOR: Id =
    Kind::new("opentelemetry.io/v1beta1", "OpenTelemetryCollector").at(WATCHTOWER, "data-science-collector");

fn edit(cluster: &Cluster, spec: Value) -> Result<()> {
    cluster.merge(THE_DSCI, json!({"spec": spec})).map(drop)
}

#[test]
fn services_are_ready_on_plain_kubernetes_and_wait_only_for_what_is_asked() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().start()?;
    let monitoring = json!({"managementState": "Managed", "namespace": WATCHTOWER, "metrics": {}});
    cluster.apply(&THE_DSCI.with_spec(json!({"monitoring": monitoring})))?;
    cluster.until_ready(THE_DSCI)?;
    assert!(cluster.get(THE_AUTH)?.is_ready() && cluster.get(THE_MONITORING)?.is_ready());
    assert_eq!(
        cluster.get(NAMESPACE.named(WATCHTOWER))?["metadata"]["labels"]["openshift.io/cluster-monitoring"],
        "true"
    );

    let policy = cluster.get(POLICY)?;
    let webhooks = json!({"ports": [{"protocol": "TCP", "port": 8443}, {"protocol": "TCP", "port": 9443}]});
    for rule in [json!({"from": [{"podSelector": {}}]}), webhooks] {
        assert!(policy.items("/spec/ingress").contains(&rule), "{rule} is missing");
    }

    // Auth is the user's to edit, and returns when it is deleted.
    cluster.merge(THE_AUTH, json!({"spec": {"adminGroups": ["ops"]}}))?;
    cluster.until_field(ADMINS, "/subjects/0/name", json!("ops"))?;
    cluster.delete(THE_AUTH)?;
    cluster.until_field(ADMINS, "/subjects/0/name", json!("odh-admins"))?;

    monitoring_waits_for_its_operators(&cluster)?;
    cluster.settle(&operator)?;
    let written = cluster.writes()?.len();
    operator.restart()?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.writes()?[written..].iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);

    the_log_level_is_live(&cluster, &operator)?;

    edit(&cluster, json!({"monitoring": state("Removed")}))?;
    cluster.until_all_gone(&[THE_MONITORING, STACK, TEMPO, COLLECTOR])?;
    cluster.remove(&[THE_DSCI])?;
    assert_eq!(cluster.existing(&[POLICY, THE_AUTH])?, [THE_AUTH.to_string()]);
    Ok(())
}

fn monitoring_waits_for_its_operators(cluster: &Cluster) -> Result<()> {
    let metrics = json!({"storage": {"size": "7Gi"}, "exporters": {"otlp/far": "endpoint: far.example.org:4317"}});
    let traces = json!({"storage": {"backend": "pv"}, "exporters": {"debug": {}}});
    edit(cluster, json!({"monitoring": {"metrics": metrics, "traces": traces, "alerting": {}}}))?;
    let waiting = cluster.until_reason(THE_DSCI, "Ready", "MissingOperator")?;
    assert!(["Cluster Observability", "OpenTelemetry", "Tempo"].iter().all(|it| waiting.message("Ready").contains(it)));
    assert_eq!(waiting["status"]["phase"], "Ready");
    cluster.deploy(&[kserve_dsc(json!({"serving": state("Removed")}))])?;

    cluster.install_crds(&crds::of(&[crds::OBSERVABILITY])?)?;
    cluster.until_field(
        STACK,
        "/spec/prometheusConfig/persistentVolumeClaim/resources/requests/storage",
        json!("7Gi"),
    )?;
    cluster.until_field(COLLECTOR, "/spec/config/exporters/otlp~1far/endpoint", json!("far.example.org:4317"))?;
    cluster.install_crds(&crds::of(&[crds::TEMPO])?)?;
    cluster.until_ready(THE_DSCI)?;
    assert!(cluster.has(TEMPO)?);

    // A component's alerts stay while it is down.
    let alerts = RULES.at(WATCHTOWER, "kserve-prometheusrules");
    let rules = cluster.until_there(alerts)?;
    cluster.kubelet.degrade();
    cluster.until_awaiting(&[CONTROLLER.name])?;
    cluster.kubelet.release();
    cluster.until_ready(THE_DSC)?;
    assert_eq!(cluster.get(alerts)?.uid(), rules.uid());
    cluster.remove(&[THE_DSC])?;
    cluster.until_gone(alerts)
}

fn the_log_level_is_live(cluster: &Cluster, operator: &Operator) -> Result<()> {
    let repair_is_in_the_debug_log = || {
        let before = operator.log().len();
        cluster.delete(POLICY)?;
        cluster.until_there(POLICY)?;
        cluster.settle(operator)?;
        anyhow::Ok(operator.log()[before..].contains("DEBUG"))
    };
    edit(cluster, json!({"devFlags": {"logLevel": "debug"}}))?;
    cluster.until("debug lines", repair_is_in_the_debug_log)?;
    edit(cluster, json!({"devFlags": {"logLevel": null}}))?;
    cluster.until("no debug lines", || Ok(!repair_is_in_the_debug_log()?))?;
    edit(cluster, json!({"devFlags": {"logLevel": "loud"}}))?;
    cluster.until_reason(THE_DSCI, "LogLevelApplied", "InvalidLogLevel")?;
    assert!(cluster.until_ready(THE_DSCI)?.message("LogLevelApplied").contains("loud"));
    Ok(())
}

#[test]
fn uninstall_keeps_a_namespace_whose_label_was_taken_off() -> Result<()> {
    const GENERATED: &str = "opendatahub.io/generated-namespace";
    let cluster = Cluster::kubernetes()?;
    let _operator = cluster.operator().start()?;
    let monitoring = json!({"managementState": "Managed", "namespace": WATCHTOWER});
    cluster.apply(&THE_DSCI.with_spec(json!({"monitoring": monitoring})))?;
    let (kept, ours) = (NAMESPACE.named(APP), NAMESPACE.named(WATCHTOWER));
    [kept, ours].into_iter().try_for_each(|id| cluster.until_there(id).map(drop))?;
    cluster.merge(kept, json!({"metadata": {"labels": {GENERATED: null}}}))?;
    cluster.until_it(kept, "to be labelled again", |it| it.label(GENERATED).is_some())?;

    let trigger = json!({"metadata": {"labels": {"api.openshift.com/addon-managed-odh-delete": "true"}}});
    cluster.apply(&CONFIG_MAP.at(OPERATOR_NAMESPACE, "delete").with(trigger))?;
    cluster.until_it(ours, "to be going", Object::is_terminating)?;
    assert!(!cluster.get(kept)?.is_terminating());
    Ok(())
}

#[test]
fn uninstall_keeps_and_names_a_namespace_while_it_holds_anything_of_a_users_or_cannot_be_searched() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_crds(&[crds::Crd("kubeflow.org", "Notebook", &["v1"], crds::Scope::Namespaced).object()])?;
    let proxy = cluster.proxy()?;
    let _operator = cluster.operator().through(&proxy).start()?;
    let monitoring = json!({"managementState": "Managed", "namespace": WATCHTOWER});
    cluster.apply(&THE_DSCI.with_spec(json!({"monitoring": monitoring, "trustedCABundle": state("Managed")})))?;
    cluster.until_there(CONFIG_MAP.at(WATCHTOWER, "odh-trusted-ca-bundle"))?;
    cluster.until_ready(THE_DSCI)?;
    let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    let users = [
        Kind::new("v1", "PersistentVolumeClaim").at(APP, "thesis").with_spec(claim),
        NOTEBOOK.at(APP, "draft").empty(),
        SECRET.at(APP, "bucket").empty(),
        HARDWARE_PROFILE.at(APP, "small").with_spec(json!({})),
    ];
    cluster.apply_all(&users)?;
    let until_told = |words: &str| {
        cluster.until(words, || Ok(cluster.list(EVENT)?.iter().any(|event| event.text("/note").contains(words))))
    };

    let unlisted = format!("/namespaces/{WATCHTOWER}/persistentvolumeclaims");
    proxy.fail(move |call| call.path.ends_with(&unlisted).then_some(Fault::Status(503)));
    let trigger = json!({"metadata": {"labels": {"api.openshift.com/addon-managed-odh-delete": "true"}}});
    cluster.apply(&CONFIG_MAP.at(OPERATOR_NAMESPACE, "delete").with(trigger))?;
    users.iter().try_for_each(|object| until_told(&format!("{} {APP}/{}", object.id().kind.name, object.name())))?;
    until_told(&format!("{WATCHTOWER}, as what it holds is unknown"))?;
    assert!(!cluster.get(NAMESPACE.named(WATCHTOWER))?.is_terminating());

    proxy.heal();
    cluster.until_it(NAMESPACE.named(WATCHTOWER), "to be going", Object::is_terminating)?;
    assert!(!cluster.get(NAMESPACE.named(APP))?.is_terminating());
    assert_nothing_was_denied(&cluster)
}

#[test]
fn the_default_dsci_comes_once_and_uninstall_takes_only_ours_across_a_restart() -> Result<()> {
    let cluster = Cluster::openshift(&[])?;
    let generated = json!({"metadata": {"labels": {"opendatahub.io/generated-namespace": "true"}}});
    let (theirs, ours) = (NAMESPACE.named(APP), NAMESPACE.named(WATCHTOWER));
    let owner = json!({"customresourcedefinitions": {"owned": [{"kind": "DataScienceCluster"}]}});
    let [version, other_version] = ["dsc-operator.v1", "other.v1"].map(|name| CSV.at(OPERATOR_NAMESPACE, name));
    let subscription = SUBSCRIPTION.at(OPERATOR_NAMESPACE, "any-name");
    cluster.apply_all(&[theirs.with(generated), version.with_spec(owner), other_version.with_spec(json!({}))])?;
    let source = json!({"name": "dsc-operator", "source": "catalog", "sourceNamespace": OPERATOR_NAMESPACE});
    let installed = json!({"installedCSV": version.name, "lastUpdated": jiff::Timestamp::now()});
    cluster.set_status(&cluster.apply(&subscription.with_spec(source))?, installed)?;

    let proxy = cluster.proxy()?;
    let launch = cluster.operator().through(&proxy).env("DISABLE_DSC_CONFIG", "false");
    let mut operator = launch.arg(format!("--dsc-monitoring-namespace={WATCHTOWER}")).start()?;
    cluster.until_field(THE_DSCI, "/spec/trustedCABundle/managementState", json!("Managed"))?;
    cluster.until_there(ours)?;
    cluster.deploy(&[kserve_dsc(json!({"serving": state("Removed")}))])?;

    proxy.fail(|call| (call.is_write() && call.path.ends_with(WATCHTOWER)).then_some(Fault::Status(503)));
    let trigger = json!({"metadata": {"labels": {"api.openshift.com/addon-managed-odh-delete": "true"}}});
    cluster.apply(&CONFIG_MAP.at(OPERATOR_NAMESPACE, "delete").with(trigger))?;
    cluster.until_all_gone(&[THE_DSC, CONTROLLER, THE_DSCI, THE_AUTH])?;
    cluster.until("the deletion of a namespace to fail", || Ok(proxy.faults() > 0))?;
    operator.kill();
    assert_eq!(cluster.existing(&[subscription, version])?.len(), 2, "the operator went before its namespaces");

    proxy.heal();
    operator.restart()?;
    cluster.until_all_gone(&[subscription, version])?;
    assert!(cluster.get(ours)?.is_terminating() && !cluster.get(theirs)?.is_terminating());
    assert_eq!(cluster.existing(&[THE_DSCI, other_version])?, [other_version.to_string()]);
    Ok(())
}
