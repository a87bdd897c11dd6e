//! The operator gives way to a writer that keeps undoing its work, and to a server that asks for a pause.

use crate::support::*;

const BUNDLE: Id = CONFIG_MAP.at(APP, "odh-trusted-ca-bundle");

#[test]
fn it_slows_down_names_the_cause_and_goes_on_with_the_rest() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;
    cluster.apply_all(&raw_platform())?;
    cluster
        .merge(THE_DSCI, json!({"spec": {"trustedCABundle": {"managementState": "Managed", "customCABundle": "a"}}}))?;
    cluster.until_there(BUNDLE)?;
    let undisturbed = Snapshot::when_ready(&cluster, &operator)?;

    let edit = || cluster.set(KSERVE_CONFIG, "/data/deploy", json!("{}")).map(drop);
    fight(&cluster, edit, THE_DSC, &[("Uncontested", "sandbox-edit keeps changing ConfigMap"), ("Ready", "put off")])?;
    let delete = || cluster.delete(WEBHOOK_SERVICE);
    let put_off = format!("the repair of {WEBHOOK_SERVICE} is put off");
    fight(&cluster, delete, THE_DSC, &[("Uncontested", "keeps deleting Service"), ("Ready", &put_off)])?;
    let security = "pod-security.kubernetes.io/enforce";
    let unlabel = || cluster.merge(NAMESPACE.named(APP), json!({"metadata": {"labels": {security: null}}})).map(drop);
    fight(&cluster, unlabel, THE_DSCI, &[("Uncontested", "keeps changing Namespace"), ("Ready", "put off")])?;
    let edit = || cluster.merge(BUNDLE, json!({"data": {"odh-ca-bundle.crt": "theirs"}})).map(drop);
    fight(&cluster, edit, THE_DSCI, &[("TrustedCABundleAvailable", "sandbox-edit keeps changing ConfigMap")])?;

    // The repairs that were put off come by themselves. The warnings would stay for a minute.
    cluster.until_field(BUNDLE, "/data/odh-ca-bundle.crt", json!("a\n"))?;
    cluster.until("the label to return", || Ok(cluster.get(NAMESPACE.named(APP))?.label(security).is_some()))?;
    Snapshot::when_ready(&cluster, &operator)?;
    operator.restart()?;
    cluster.until_it(THE_DSCI, "to warn no more", |it| it.condition("TrustedCABundleAvailable").is_null())?;
    Snapshot::when_ready(&cluster, &operator)?.assert_same(&undisturbed);

    retry_after_is_honoured(&cluster, &proxy)
}

/// Keeps doing `damage` until each of these conditions of the resource has these words.
fn fight(cluster: &Cluster, damage: impl Fn() -> Result<()>, resource: Id, messages: &[(&str, &str)]) -> Result<()> {
    cluster.until(&format!("{resource} to say {messages:?}"), || {
        damage()?;
        let resource = cluster.get(resource)?;
        Ok(messages.iter().all(|(condition, words)| resource.message(condition).contains(words)))
    })
}

fn retry_after_is_honoured(cluster: &Cluster, proxy: &Proxy) -> Result<()> {
    let refuse = |end: &'static str, seconds| {
        proxy.fail(move |call| (call.is_write() && call.path.ends_with(end)).then_some(Fault::RetryAfter(seconds)));
    };
    let until_refused = |count| cluster.until("a refusal", || Ok(proxy.faults() >= count));

    // A short pause ends by itself.
    refuse(KSERVE_CONFIG.name, 1);
    cluster.delete(KSERVE_CONFIG)?;
    until_refused(1)?;
    proxy.heal();
    cluster.until_there(KSERVE_CONFIG)?;
    cluster.until_ready(THE_DSC)?;

    // A long one holds for that object even against a new spec, which ends any other back-off.
    let refused = proxy.faults() + 1;
    refuse(KSERVE_CONFIG.name, 60);
    cluster.delete(KSERVE_CONFIG)?;
    cluster.until_awaiting(&["429", KSERVE_CONFIG.name])?;
    cluster.edit_kserve(json!({"rawDeploymentServiceConfig": "Headed"}))?;
    cluster.until_awaiting(&["429", KSERVE_CONFIG.name])?;
    assert_eq!(proxy.faults(), refused);

    // So it does for a status, while the other controllers go on.
    refuse("/default-dsc/status", 60);
    for config in ["Headless", "Headed"] {
        cluster.edit_kserve(json!({"rawDeploymentServiceConfig": config}))?;
        until_refused(refused + 1)?;
        cluster.delete(BUNDLE)?;
        cluster.until_there(BUNDLE)?;
    }
    assert_eq!(proxy.faults(), refused + 1);
    Ok(())
}
