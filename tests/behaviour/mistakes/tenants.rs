//! No tenant steers the platform, or takes Ready from it.

use super::{acts::*, policy::*};
use crate::support::*;

#[test]
fn a_refused_local_queue_is_a_warning_and_holds_up_no_other() -> Result<()> {
    let (cluster, tree) = (Cluster::kubernetes()?, Tree::empty()?);
    tree.add("kueue/rhoai", "", &[])?;
    cluster.install_crds(&crds::of(&[crds::KUEUE])?)?;
    let mut policy = Policy::install(&cluster)?;
    policy.deny(Verb::Create, "localqueues.strict", "this team has no queues")?;
    for team in ["strict", "tolerant"] {
        cluster.apply(&NAMESPACE.named(team).with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})))?;
    }
    let queue = |team| Kind::new(DEFAULT_QUEUE.kind.api_version, "LocalQueue").at(team, "default");
    let mut operator = cluster.operator().manifests(&tree).start()?;

    cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["kueue"]))])?;
    let warned = until_it_says(&cluster, THE_DSC, "this team has no queues")?;
    assert!(warned.is_ready());
    assert_eq!(warned.condition("LocalQueuesAvailable")["severity"], "Warning");
    cluster.until_there(queue("tolerant"))?;

    policy.lift()?;
    operator.restart()?;
    cluster.until_there(queue("strict"))?;
    cluster.until_it(THE_DSC, "to warn no more", |dsc| dsc.is_ready() && !messages(dsc).contains("no queues")).map(drop)
}

#[test]
fn look_alikes_steer_nothing_and_a_gateway_in_use_stays() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    cluster.install_knative_on_gateway_api()?;
    make_look_alikes(&cluster)?;
    let mut operator = cluster.operator().start()?;
    let gateway = json!({"domain": "*.example.org", "certificate": {"type": "SelfSigned"}});
    let serving = json!({"managementState": "Managed", "network": "GatewayAPI", "ingressGateway": gateway});
    cluster.apply_all(&[dsci(state("Removed")), kserve_dsc(json!({"serving": serving}))])?;
    cluster.until_awaiting(&["not used, as a tenant could have made it: Gateway tenant/edge"])?;
    cluster.apply(&Kind::new(HTTP_ROUTE.api_version, "GatewayClass").named("envoy").empty())?;
    cluster.until_ready(THE_DSC)?;
    for id in [KNATIVE, KSERVE_CONFIG] {
        assert!(!cluster.get(id)?.to_string().contains(TENANT), "{id}");
    }
    cluster.delete(WEBHOOK_SERVICE)?;
    cluster.until_there(WEBHOOK_SERVICE)?;

    // More than the cache holds unasked, with the operator's label and sorted before its own ConfigMap.
    let labels = json!({"platform.opendatahub.io/part-of": "kserve"});
    for name in (0..4).map(|number| format!("large-{number}")) {
        let data = json!({"text": "x".repeat(349_000)});
        cluster.create(&CONFIG_MAP.at("default", &name).with(json!({"metadata": {"labels": labels}, "data": data})))?;
    }
    cluster.assert_restart_writes_nothing(&mut operator)?;
    assert_tenant_got_nothing(&cluster)?;

    cluster.edit_kserve(json!({"ingress": {"gateway": "tenant/edge"}}))?;
    cluster.until_there(SECRET.at(TENANT, INGRESS_CERTIFICATE.name))?;
    cluster.until_ready(THE_DSC)?;
    cluster.edit_kserve(json!({"ingress": null}))?;
    cluster.until_warned(&["tenant/edge stays in use", "kserve.ingress.gateway"])?;
    cluster.remove_platform()
}

#[test]
fn a_look_alike_is_not_the_meshs_gateway() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::Sail, Package::Serverless])?;
    make_look_alikes(&cluster)?;
    cluster.create_namespaces(&[MESH_NAMESPACE])?;
    cluster.apply(&ISTIO.named("default").with_spec(json!({"namespace": MESH_NAMESPACE})))?;
    let operator = cluster.operator().start()?;
    cluster.apply_all(&[dsci(state("Unmanaged")), serverless_platform()[1].clone()])?;
    cluster.until_awaiting(&["no ingress gateway", "Service tenant/edge"])?;
    cluster.settle(&operator)?;
    assert_tenant_got_nothing(&cluster)
}
