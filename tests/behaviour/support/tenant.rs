//! A tenant who makes a look-alike of everything that the operator searches for.

use super::*;

pub const TENANT: &str = "tenant";

/// Those of kinds that the cluster does not serve are left out.
pub fn make_look_alikes(cluster: &Cluster) -> Result<Vec<Object>> {
    cluster.create_namespaces(&[TENANT])?;
    let labelled = |mut object: Object, labels: &Value| {
        object["metadata"]["labels"] = labels.clone();
        object
    };
    let service =
        |name| SERVICE.at(TENANT, name).with_spec(json!({"selector": {"app": "edge"}, "ports": [{"port": 443}]}));
    let ours = json!({"platform.opendatahub.io/part-of": "kserve", "app.kubernetes.io/name": "knative-serving"});
    let controllers = [
        CONTROLLER.name,
        "activator",
        "authorino-operator",
        "edge",
        "istio-operator",
        "knative-openshift",
        "knative-operator",
        "llmisvc-controller-manager",
        "odh-model-controller",
        "sail-operator",
    ];
    let mut all = Vec::from_iter(controllers.map(|name| workload(TENANT, name)));
    all[1] = labelled(all[1].clone(), &ours);
    let pod = json!({"containers": [{"name": "main", "image": "web"}]});
    let listener =
        json!({"name": "http", "protocol": "HTTP", "port": 80, "allowedRoutes": {"namespaces": {"from": "All"}}});
    all.extend([
        labelled(workload(TENANT, "istiod"), &json!({"app": "istiod"})),
        labelled(
            service("edge"),
            &json!({"istio": "ingressgateway", "platform.opendatahub.io/part-of": "servicemesh"}),
        ),
        service("knative-local-gateway"),
        SERVICE_ACCOUNT.at(TENANT, "default").empty(),
        labelled(POD.at(TENANT, "manager").with_spec(pod), &json!({"control-plane": CONTROLLER.name})),
        KNATIVE_SERVING.at(TENANT, KNATIVE.name).with_spec(json!({})),
        AUTHORIZATION_POLICY
            .at(TENANT, "kserve-predictor")
            .with_spec(json!({"action": "CUSTOM", "provider": {"name": "a"}})),
        EDGE.kind.at(TENANT, "edge").with_spec(json!({"gatewayClassName": "envoy", "listeners": [listener]})),
    ]);
    for package in ["serverless-operator", "servicemeshoperator3", "authorino-operator", "kueue-operator"] {
        let spec = json!({"name": package, "source": "catalog", "sourceNamespace": "openshift-marketplace"});
        all.push(SUBSCRIPTION.at(TENANT, package).with_spec(spec));
    }
    // Components bind tenants' accounts to this role, so it proves nothing.
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "system:auth-delegator"});
    let subjects = json!([{"kind": "ServiceAccount", "namespace": TENANT, "name": "default"}]);
    cluster.apply(&CLUSTER_ROLE_BINDING.named(TENANT).with(json!({"roleRef": role, "subjects": subjects})))?;
    all.retain(|object| cluster.path(object.id()).is_ok());
    all.iter().map(|object| cluster.apply(object)).collect()
}

/// Fails if the operator has written anything in the tenant's namespace.
pub fn assert_tenant_got_nothing(cluster: &Cluster) -> Result<()> {
    let writes = cluster.writes()?.into_iter().filter(|write| write.namespace == TENANT);
    assert_eq!(Vec::from_iter(writes.map(|write| write.to_string())), [""; 0]);
    Ok(())
}

impl Cluster {
    /// What tells an admin's install from a tenant's look-alike: its pods may write in the whole cluster.
    pub fn grant_cluster_rights(&self, namespace: &str) -> Result<()> {
        let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"});
        let subjects = json!([{"kind": "ServiceAccount", "namespace": namespace, "name": "default"}]);
        let name = format!("admin-{namespace}");
        self.apply(&CLUSTER_ROLE_BINDING.named(&name).with(json!({"roleRef": role, "subjects": subjects}))).map(drop)
    }
}
