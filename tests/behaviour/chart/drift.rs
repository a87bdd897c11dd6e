//! What the chart renders, without a cluster.

use std::collections::BTreeMap;

use anyhow::Context;
use dsc_operator_api::crds;

use super::{generated::chart, helm};
use crate::support::*;

/// YAML or a template would make something else of each part.
const AWKWARD: &str = "yes: {{ .Release.Name }} # $(HOME) \"\n---\nkind: Secret\n";

fn rendered(flags: &[&str], values: &Value) -> Result<Vec<Object>> {
    let home = tempfile::tempdir()?;
    let args = [&["template", "--kube-version=1.30.2-gke.1", "any-name"], flags].concat();
    parse_yaml(&output_of(&mut helm(home.path(), &args, &chart()?, values)?)?)
}

#[test]
fn by_default_it_renders_config_default() -> Result<()> {
    let mut wanted = default_installation()?;
    wanted.retain(|it| it.id().kind != NAMESPACE);
    // Another test holds `config/crd` to the code, and may not have rewritten it yet.
    let labels = wanted.iter().find(|it| it.id().kind == CRD).context("no CRD")?["metadata"]["labels"].clone();
    wanted.retain(|it| it.id().kind != CRD);
    for mut crd in crds::all().iter().map(|crd| Object(json!(crd))) {
        crd["metadata"]["labels"] = labels.clone();
        wanted.push(crd);
    }

    let mut got = rendered(&["--namespace", OPERATOR_NAMESPACE], &json!({}))?;
    for crd in got.iter_mut().filter(|it| it.id().kind == CRD) {
        assert_eq!(crd.annotation("helm.sh/resource-policy"), Some("keep"), "{}", crd.id());
        crd["metadata"].as_object_mut().context("no metadata")?.remove("annotations");
    }
    let by_id = |all: Vec<Object>| all.into_iter().map(|it| (it.id().to_string(), it)).collect::<BTreeMap<_, _>>();
    let (got, wanted) = (by_id(got), by_id(wanted));
    assert_eq!(Vec::from_iter(got.keys()), Vec::from_iter(wanted.keys()));
    got.values().zip(wanted.values()).for_each(|(got, wanted)| assert_eq!(got, wanted, "{}", got.id()));
    Ok(())
}

#[test]
fn each_value_arrives_as_it_was_written() -> Result<()> {
    let digest = format!("sha256:{}", "0".repeat(64));
    let apart = json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]});
    let values = json!({
        "image": {"repository": "mirror.example.org:5000/operator", "tag": "1.10", "digest": digest, "pullPolicy": "Never"},
        "imagePullSecrets": [{"name": "007"}],
        "replicas": 0,
        "resources": {"limits": {"cpu": null, "memory": 2_147_483_648_u64}},
        "nodeSelector": {"infra": "true"},
        "tolerations": [{"key": "no", "operator": "Exists", "tolerationSeconds": 1_000_000}],
        "affinity": {"podAntiAffinity": apart},
        "priorityClassName": "1e3",
        "env": [{"name": "TEXT", "value": AWKWARD}],
        "extraArgs": [AWKWARD],
        "dsci": {"spec": {}},
        "dsc": {"name": "123", "version": "v2", "spec": {"components": {"kserve": {"config": {"logger": {"defaultUrl": AWKWARD}}}}}},
    });
    let flags = ["--namespace=2024", "--show-only=templates/operator.yaml", "--show-only=templates/platform.yaml"];
    let objects = rendered(&flags, &values)?;
    for object in &objects {
        let is_namespaced = !object.id().kind.name.starts_with("Cluster");
        assert_eq!(object.namespace(), if is_namespaced { "2024" } else { "" }, "{}", object.id());
        assert!(object.items("/subjects").iter().all(|it| it["namespace"] == "2024"), "{}", object.id());
    }

    let the = |kind: &str| objects.iter().find(|it| it.id().kind.name == kind).context(format!("no {kind}"));
    let (deployment, job) = (the("Deployment")?, the("Job")?);
    let [pod, job_pod] = [deployment, job].map(|it| Object(it.at("/spec/template/spec").clone()));
    for pod in [&pod, &job_pod] {
        for key in ["imagePullSecrets", "nodeSelector", "tolerations", "priorityClassName"] {
            assert_eq!(pod[key], values[key], "{key}");
        }
        for container in [pod.items("/initContainers"), pod.items("/containers")].concat() {
            assert_eq!(container["image"], format!("mirror.example.org:5000/operator:1.10@{digest}"));
            assert_eq!(container["imagePullPolicy"], "Never");
        }
        assert_eq!(*pod.at("/containers/0/resources/limits"), json!({"memory": 2_147_483_648_u64}));
        assert!(pod.at("/affinity/nodeAffinity").is_object());
    }
    assert_eq!([&pod, &job_pod].map(|it| it.at("/affinity/podAntiAffinity")), [&apart, &Value::Null]);
    assert_eq!(deployment["spec"]["replicas"], 0);
    assert_eq!(container(deployment)["args"], json!(["--leader-elect", AWKWARD]));
    assert_eq!(container(deployment)["env"][1], values["env"][0]);

    let dsc = Kind::new("datasciencecluster.opendatahub.io/v2", DSC.name).named("123");
    let platform = parse_yaml(the("ConfigMap")?.text("/data/platform.yaml"))?;
    assert_eq!(platform, [THE_DSCI.with_spec(json!({})), dsc.with_spec(values["dsc"]["spec"].clone())]);
    Ok(())
}

#[test]
fn a_mistyped_value_is_refused_at_any_depth() -> Result<()> {
    let values = json!({
        "replicaCount": 1,
        "image": {"tag": 1.1},
        "tolerations": [{"efect": "NoSchedule"}],
        "dsci": {"spec": {"applicationNamespace": "ml"}},
        "dsc": {"spec": {"components": {"dashbord": {}, "ray": state("managed")}}},
    });
    let error = rendered(&[], &values).err().context("the values were accepted")?.to_string();
    for word in ["replicaCount", "tag", "efect", "applicationNamespace", "dashbord", "managementState"] {
        assert!(error.contains(word), "{word}: {error}");
    }
    Ok(())
}
