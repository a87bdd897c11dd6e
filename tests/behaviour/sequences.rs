//! Seeded sequences of specs: where the platform ends does not depend on how it got there. `hack/soak` runs many.

use std::env;

use crate::support::*;

const SEEDS_IN_ONE_SANDBOX: u64 = 2;
const CHANGES: usize = 3;

/// The same choices for the same seed, on every machine.
struct Dice(u64);

impl Dice {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        choices[(self.0 >> 33) as usize % choices.len()].clone()
    }

    /// A DSCI and a DSC that agree. Unmanaged is left out, as it keeps what went before on purpose.
    fn platform(&mut self) -> [Object; 2] {
        const MOSTLY: &[&str] = &["Managed", "Managed", "Managed", "Removed"];
        const EITHER: &[&str] = &["Managed", "Removed"];
        let mesh = self.pick(MOSTLY);
        let serving = if mesh == "Managed" { self.pick(MOSTLY) } else { "Removed" };
        let initialization = THE_DSCI.with_spec(json!({
            "serviceMesh": {
                "managementState": mesh,
                "controlPlane": {
                    "name": self.pick(&[SMCP.name, "other"]),
                    "metricsCollection": self.pick(&["Istio", "None"]),
                },
                "auth": {"namespace": self.pick(&["auth", "other-auth"]), "audiences": [self.pick(&["a", "b"])]},
            },
            "trustedCABundle": {"managementState": self.pick(EITHER), "customCABundle": self.pick(&["one", "two"])},
        }));
        let gateway = json!({
            "domain": self.pick(&["*.a.example.org", "*.b.example.org"]),
            "certificate": {
                "type": self.pick(&["SelfSigned", "OpenshiftDefaultIngress"]),
                "secretName": self.pick(&[INGRESS_CERTIFICATE.name, "other"]),
            },
        });
        let mut kserve = json!({
            "managementState": self.pick(MOSTLY),
            // The user's model is there all along, and would hold up every removal.
            "whenModelsExist": "Proceed",
            "rawDeploymentServiceConfig": self.pick(&["Headless", "Headed"]),
            "serving": {"managementState": serving, "name": self.pick(&[KNATIVE.name, "other"]), "ingressGateway": gateway},
        });
        if self.pick(&[true, false]) {
            kserve["defaultDeploymentMode"] = "RawDeployment".into();
        }
        [initialization, dsc(json!({"kserve": kserve, "ray": state(self.pick(EITHER))}))]
    }

    /// The same platform with a mistake that the API server lets through.
    fn spoil(&mut self, [mut initialization, mut cluster]: [Object; 2]) -> [Object; 2] {
        let components = &mut cluster["spec"]["components"];
        match self.pick(&["contradiction", "no mesh", "no manifests", "refused"]) {
            "contradiction" => {
                components["kserve"] = json!({"managementState": "Managed", "serving": state("Removed"), "defaultDeploymentMode": "Serverless"});
            }
            "no mesh" => {
                components["kserve"] = json!({"managementState": "Managed", "serving": state("Managed")});
                initialization["spec"]["serviceMesh"] = state("Removed");
            }
            "no manifests" => components["trainingoperator"] = state("Managed"),
            _ => {
                let resources = json!({"requests": {"cpu": "2"}, "limits": {"cpu": "1"}});
                let deployments = json!([{"name": CONTROLLER.name, "resources": resources}]);
                components["kserve"] =
                    json!({"managementState": "Managed", "serving": state("Removed"), "deployments": deployments});
            }
        }
        cluster["spec"]["components"]["kserve"]["whenModelsExist"] = "Proceed".into();
        [initialization, cluster]
    }
}

/// Things of a user's, in the operator's own places and with its labels.
fn belongings() -> Vec<Object> {
    let copied = json!({"metadata": {"labels": {"platform.opendatahub.io/part-of": "kserve"}}});
    vec![
        NAMESPACE.named(APP).empty(),
        NAMESPACE.named(MESH_NAMESPACE).empty(),
        NAMESPACE.named("auth").empty(),
        NAMESPACE.named("other-auth").empty(),
        CONFIG_MAP.at(APP, "copy").with(copied.clone()),
        SECRET.at(MESH_NAMESPACE, "copy").with(copied),
        GATEWAY.at(KNATIVE.namespace, "theirs").with_spec(json!({})),
        CONTROL_PLANE.at(MESH_NAMESPACE, "theirs").with_spec(json!({})),
        model_crd("the user"),
    ]
}

#[test]
fn any_way_to_a_spec_ends_as_a_fresh_install_of_it() -> Result<()> {
    let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    let tree = Tree::kserve(&[])?;
    tree.add("ray/openshift", "", &[])?;
    let mut theirs = belongings().iter().map(|it| cluster.apply(it)).collect::<Result<Vec<_>>>()?;
    theirs.push(cluster.until("a model to be admitted", || cluster.apply(&model()).map(Some))?);
    let proxy = cluster.proxy()?;
    let mut operator = cluster.operator().manifests(&tree).through(&proxy).start()?;

    let first = env::var("FIRST_SEED").map_or(Ok(1), |seed| seed.parse::<u64>())?;
    for seed in (0..SEEDS_IN_ONE_SANDBOX).map(|step| first.wrapping_add(step)) {
        println!("seed {seed}");
        run(&cluster, &proxy, &mut operator, &mut Dice(seed))?;
        for object in &theirs {
            let now = cluster.get(object.id())?;
            assert!(now.uid() == object.uid() && !now.is_terminating(), "{} was deleted", object.id());
        }
    }
    Ok(())
}

fn run(cluster: &Cluster, proxy: &Proxy, operator: &mut Operator, dice: &mut Dice) -> Result<()> {
    let apply = |platform: &[Object; 2]| {
        println!("  {} {}", platform[0]["spec"], platform[1]["spec"]);
        cluster.apply_all(platform)
    };
    let mut platform = dice.platform();
    apply(&platform)?;
    for _ in 0..CHANGES {
        match dice.pick(&["wait", "wait", "hurry", "crash", "expire"]) {
            "wait" => drop(cluster.until_ready(THE_DSC)?),
            "crash" => operator.restart()?,
            "expire" => proxy.expire_watches(),
            _ => {}
        }
        platform = dice.platform();
        apply(&platform)?;
    }
    let changed = Snapshot::when_ready(cluster, operator)?;

    apply(&dice.spoil(platform.clone()))?;
    cluster.until_stalled(&[])?;
    apply(&platform)?;
    let reverted = Snapshot::when_ready(cluster, operator)?;

    // The bundles would outlast the DSCI, and so be no part of the fresh install.
    let remove = || {
        cluster.merge(THE_DSCI, json!({"spec": {"trustedCABundle": state("Removed")}}))?;
        let is_a_bundle = |it: &Object| it.name() == "odh-trusted-ca-bundle";
        cluster.until("the bundles to go", || Ok(!cluster.list(CONFIG_MAP)?.iter().any(is_a_bundle)))?;
        cluster.remove_platform()
    };
    remove()?;
    apply(&platform)?;
    let fresh = Snapshot::when_ready(cluster, operator)?.without_what_stays();
    changed.without_what_stays().assert_same(&fresh);
    reverted.without_what_stays().assert_same(&fresh);
    remove()
}
