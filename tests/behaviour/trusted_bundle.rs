//! The trusted CA bundle, in every namespace.

use crate::support::*;

const KEY: &str = "/data/odh-ca-bundle.crt";
const CONDITION: &str = "TrustedCABundleAvailable";

const fn bundle(namespace: &str) -> Id<'_> {
    CONFIG_MAP.at(namespace, "odh-trusted-ca-bundle")
}

#[test]
fn it_reaches_every_namespace_is_repaired_and_never_takes_a_users_own() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let ask = |state: &str, text: &str| {
        let spec = json!({"trustedCABundle": {"managementState": state, "customCABundle": text}});
        cluster.apply(&THE_DSCI.with_spec(spec))
    };
    let until_warned = |words| cluster.until_it(THE_DSCI, "to warn", |it| it.message(CONDITION).contains(words));
    let own = || json!({"data": {"mine": "kept"}});
    cluster.create_namespaces(&["before", "own"])?;
    let theirs = cluster.apply(&bundle("own").with(own()))?;
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().through(&proxy).start()?;

    ask("Managed", " first ")?;
    cluster.create_namespaces(&["after"])?;
    for namespace in ["before", "after", APP] {
        cluster.until_field(bundle(namespace), KEY, json!("first\n"))?;
    }
    until_warned("own/odh-trusted-ca-bundle")?;
    cluster.until_ready(THE_DSCI)?;

    // OpenShift's key stays through an edit, a removal and a new bundle.
    for edit in
        [json!({"ca-bundle.crt": "injected", "odh-ca-bundle.crt": "edited"}), json!({"odh-ca-bundle.crt": null})]
    {
        cluster.merge(bundle("before"), json!({"data": edit}))?;
        cluster.until_field(bundle("before"), KEY, json!("first\n"))?;
    }
    cluster.delete(bundle("after"))?;
    cluster.until_there(bundle("after"))?;

    cluster.settle(&operator)?;
    let written = cluster.writes()?.len();
    operator.restart()?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.writes()?[written..].iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);

    // One namespace refuses, and holds up no other.
    proxy.fail(|call| (call.is_write() && call.path.contains("/after/")).then_some(Fault::Status(403)));
    ask("Managed", "second")?;
    cluster.until_field(
        bundle("before"),
        "/data",
        json!({"odh-ca-bundle.crt": "second\n", "ca-bundle.crt": "injected"}),
    )?;
    until_warned("after/odh-trusted-ca-bundle: 403")?;
    proxy.heal();
    cluster.until_field(bundle("after"), KEY, json!("second\n"))?;

    // A user's ConfigMap that comes just before our write is not merged into.
    let (api, mut racer) = (Api::clone(&cluster), Some(bundle("race").with(own())));
    proxy.fail(move |call| {
        racer.take_if(|_| call.is_write() && call.path.contains("/race/")).map(|it| api.apply(&it));
        None
    });
    cluster.create_namespaces(&["race"])?;
    until_warned("race/odh-trusted-ca-bundle")?;

    ask("Unmanaged", "third")?;
    let opt_out = json!({"metadata": {"annotations": {"security.opendatahub.io/inject-trusted-ca-bundle": "false"}}});
    cluster.until_it(THE_DSCI, "to warn no more", |it| it.condition(CONDITION).is_null())?;
    cluster.merge(NAMESPACE.named("after"), opt_out)?;
    cluster.until_gone(bundle("after"))?;
    assert_eq!(cluster.get(bundle("before"))?.at(KEY), "second\n");

    ask("Removed", "")?;
    cluster.until_all_gone(&[bundle("before"), bundle(APP)])?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.get(bundle("own"))?.version(), theirs.version());
    assert_eq!(cluster.get(bundle("race"))?["data"], own()["data"]);
    assert!(!cluster.writes()?.iter().any(|it| ["default", "kube-system"].contains(&&*it.namespace)));
    Ok(())
}
