//! A platform that the last release installed from a sample goes through the upgrade with every model's way in.

use anyhow::Context;

use super::binaries;
use crate::{models::add_model, support::*};

const INGRESS: Id = Kind::new("networking.k8s.io/v1", "Ingress").at(MODEL.namespace, MODEL.name);

#[test]
#[ignore = "needs RELEASED"]
fn without_a_mesh_no_model_loses_its_way_in() -> Result<()> {
    ["raw", "ingress", "gateway-api", "kourier"].into_iter().try_for_each(|sample| upgrade(sample).context(sample))
}

#[test]
#[ignore = "needs RELEASED"]
fn on_a_mesh_no_model_loses_its_way_in() -> Result<()> {
    ["istio", "sail", "platform"].into_iter().try_for_each(|sample| upgrade(sample).context(sample))
}

fn upgrade(sample: &str) -> Result<()> {
    let [released, current] = binaries()?;
    let packages: &[_] = match sample {
        "platform" => PREREQUISITES,
        "sail" => &[Package::Sail, Package::Serverless],
        _ => &[],
    };
    let cluster = if packages.is_empty() {
        Cluster::kubernetes_for(&released)?
    } else {
        Cluster::openshift_for(&released, packages)?
    };
    cluster.answer_all_webhooks();
    let file = format!("config/samples/{sample}.yaml");
    let mut platform = objects_in(&file)?;
    match sample {
        "ingress" => {
            let class = Kind::new(INGRESS.kind.api_version, "IngressClass").named("traefik");
            let metadata = json!({"annotations": {"ingressclass.kubernetes.io/is-default-class": "true"}});
            cluster.apply(&class.with(json!({"metadata": metadata, "spec": {"controller": "example.org/traefik"}})))?;
        }
        "gateway-api" => cluster.install_gateway_api()?,
        "kourier" => {
            platform[0]["spec"]["prerequisites"] = state("Unmanaged");
            cluster.install_knative_operator()?;
        }
        "istio" => {
            cluster.install_knative_operator()?;
            cluster.install_istiod()?;
            // Where Istio's own manual puts it, and where nothing shows that it is an admin's.
            cluster.install_gateway(SERVICE.at("istio-ingress", "istio-ingress"))?;
        }
        _ => {}
    }
    let mut operator = Sandbox::operator(&cluster, &released).start()?;
    cluster.deploy(&platform)?;
    let model = add_model(&cluster, json!({}))?;
    let [makes_none, on_gateway_api] = ["disableIngressCreation", "enableGatewayApi"]
        .map(|key| cluster.kserve_setting("ingress").is_ok_and(|it| it[key] == true));
    let route = if on_gateway_api { HTTP_ROUTE.at(MODEL.namespace, MODEL.name) } else { INGRESS };
    let route = route.with(
        json!({"metadata": {"ownerReferences": [model.as_owner()]}, "spec": {"rules": [{"host": "iris.example.org"}]}}),
    );
    if !makes_none {
        cluster.apply(&route)?;
    }
    cluster.settle(&operator)?;
    assert!(operator.terminate()?.success());
    let earlier = cluster.writes()?.len();
    let gateway =
        |cluster: &Cluster| cluster.find(KNATIVE).ok().flatten().map(|it| it.at("/spec/config/istio").clone());
    let before = gateway(&cluster);

    let planned = output_of(&mut cluster.command(&["plan", "-f", &cluster.save(&platform)?]))?;
    assert!(planned.contains("ValidatingAdmissionPolicy") && planned.contains("--metrics-addr"), "{planned}");
    assert!(before.is_none() || planned.contains("disableIngressCreation"), "{planned}");

    drop(Sandbox::operator(&cluster, current).install_crds()?);
    let mut operator = cluster.operator().start()?;
    cluster.until_it(THE_DSC, "to be Ready under the new version", |dsc| {
        dsc.is_ready() && dsc.at("/status/release/version") == env!("CARGO_PKG_VERSION")
    })?;
    cluster.assert_restart_writes_nothing(&mut operator)?;
    cluster.until_ready(THE_DSC)?;
    let deletions = cluster.writes()?.split_off(earlier).into_iter().filter(|it| it.verb.starts_with("delete"));
    assert_eq!(Vec::from_iter(deletions.map(|it| it.to_string())), [""; 0]);
    assert_eq!(gateway(&cluster), before);
    if sample == "istio" {
        cluster.until_warned(&["istio-ingress/istio-ingress stays in use"])?;
    }
    Ok(())
}
