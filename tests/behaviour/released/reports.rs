//! Both binaries live through the same story, each in its own cluster, and must report it alike: in conditions, in
//! metrics, and in the JSON of `status`, `health` and `plan`.

use std::{fs, path::PathBuf, process::Command};

use anyhow::Context;

use super::{PACKAGES, binaries, compare::*, metrics};
use crate::support::*;

#[test]
#[ignore = "needs RELEASED"]
fn the_same_story_is_reported_alike() -> Result<()> {
    let tree = manifests()?;
    let [released, current] = binaries()?;
    let both = Both { old: Side::start(released, &tree)?, new: Side::start(current, &tree)? };
    prerequisites_arrive(&both)?;
    both.compare("the plan of a change", |it| {
        let kserve = json!({"managementState": "Managed", "serving": state("Removed")});
        it.plan(dsc(json!({"kserve": kserve, "ray": state("Managed")})))
    })?;
    both.compare("the plan of a contradiction", |it| it.plan(kserve_dsc(contradiction())))?;
    requests_fail(&both)?;
    much_is_amiss(&both)?;
    both.compare("the metrics", |it| Ok(metrics::promises_in(&it.operator.metrics()?)))
}

fn manifests() -> Result<Tree> {
    let tree = Tree::kserve(&[])?;
    let unserved = Kind::new("console.openshift.io/v1", "ConsoleLink").named("ray").empty();
    tree.add("ray/openshift", "", &[unserved])?;
    tree.write("ray/component_metadata.yaml", "releases: [{name: KubeRay, version: v1}]")?;
    for overlay in ["dashboard/odh", "trainingoperator/rhoai", "trustyai/overlays/odh"] {
        tree.add(overlay, "", &[])?;
    }
    tree.add_pipelines(&[])?;
    tree.add("codeflare/default", "", &[CONFIG_MAP.at(APP, "theirs").empty()])?;
    tree.write("llamastackoperator/overlays/odh/kustomization.yaml", "resources: [missing.yaml]")?;
    Ok(tree)
}

fn contradiction() -> Value {
    json!({"defaultDeploymentMode": "Serverless", "serving": state("Removed")})
}

fn prerequisites_arrive(both: &Both) -> Result<()> {
    let [initialization, platform] = serverless_platform();
    both.step("with no DSCI", |it| {
        it.apply(&platform)?;
        it.until_reason(THE_DSC, "Ready", "MissingDSCInitialization")
    })?;
    both.step("with the mesh Removed", |it| {
        it.apply(&dsci(state("Removed")))?;
        it.until_reason(THE_DSC, "Ready", "ServiceMeshNotConfigured")
    })?;
    both.step("with no operators", |it| {
        it.apply(&initialization)?;
        it.until_reason(THE_MESH, "Ready", "MissingOperator")
    })?;
    both.step("while the mesh starts", |it| {
        [&it.mesh, &it.authorino, &it.knative].into_iter().for_each(StandIn::hold);
        it.install(PACKAGES)?;
        it.until_awaiting(&["PausingInstall"])
    })?;
    both.step("while Knative and Authorino start", |it| {
        it.mesh.release();
        it.until_reason(KNATIVE, "Ready", "NotReady")
    })?;
    both.step("when all is ready", |it| {
        [&it.authorino, &it.knative].into_iter().for_each(StandIn::release);
        it.until_reason(THE_DSCI, "CapabilityServiceMeshAuthorization", "Ready")?;
        it.until_ready(THE_DSC)
    })
}

/// An operator that retries never falls silent, so here the reasons are only awaited.
fn requests_fail(both: &Both) -> Result<()> {
    for (round, (code, reason)) in [(503, "Error"), (403, "AccessDenied"), (422, "Refused")].into_iter().enumerate() {
        for Side { cluster, proxy, .. } in [&both.old, &both.new] {
            let is_target = |call: &Call| call.is_write() && call.path.ends_with(KSERVE_CONFIG.name);
            proxy.fail(move |call| is_target(call).then_some(Fault::Status(code)));
            cluster.edit_kserve(json!({"config": {"service": {"round": round}}}))?;
            cluster.until_reason(THE_DSC, "KserveReady", reason)?;
            proxy.heal();
            cluster.edit_kserve(json!({"config": null}))?;
            cluster.until_ready(THE_DSC)?;
        }
    }
    Ok(())
}

fn much_is_amiss(both: &Both) -> Result<()> {
    both.step("with warnings", |it| {
        let traces = json!({"storage": {"backend": "pv"}});
        let monitoring = json!({"managementState": "Managed", "metrics": {"storage": {}}, "traces": traces});
        let misplaced = json!({"name": "dashboard", "container": "absent", "resources": {}});
        it.merge(THE_DSCI, json!({"spec": {"devFlags": {"logLevel": "loud"}, "monitoring": monitoring}}))?;
        it.edit_components(json!({
            "kserve": { "wva": state("Managed")},
            "ray": {"managementState": "Managed", "deployments": [{"name": "absent", "replicas": 2}]},
            "dashboard": {"managementState": "Managed", "deployments": [misplaced]},
        }))?;
        it.until_reason(THE_DSCI, "Ready", "MissingOperator")?;
        it.until_ready(THE_DSC)
    })?;
    both.step("with each component in other trouble", |it| {
        it.kubelet.hold_only("trainingoperator");

        it.apply_all(&[CONFIG_MAP.at(APP, "theirs").empty(), DSC.named("second").empty()])?;
        let mut components =
            managed(&["codeflare", "feastoperator", "llamastackoperator", "trainer", "trainingoperator", "trustyai"]);
        components["kserve"] = contradiction();
        components["kueue"] = state("Unmanaged");
        components["datasciencepipelines"] =
            json!({"managementState": "Managed", "argoWorkflowsControllers": state("Removed")});
        components["ray"] = json!({"devFlags": {"manifests": [{"uri": "https://127.0.0.1/not-allowed.tar.gz"}]}});
        it.edit_components(components)?;
        for (condition, reason) in [
            ("CodeFlareReady", "OwnedByAnother"),
            ("DataSciencePipelinesReady", "DataSciencePipelinesArgoWorkflowsCRDMissing"),
            ("FeastOperatorReady", "NoManifests"),
            ("KserveReady", "InvalidSpec"),
            ("KueueReady", "MissingOperator"),
            ("LlamaStackOperatorReady", "BadManifests"),
            ("RayReady", "DownloadRefused"),
            ("TrainingOperatorReady", "DeploymentsNotReady"),
            ("TrustyAIReady", "MissingKind"),
        ] {
            it.until_reason(THE_DSC, condition, reason)?;
        }
        it.until_reason(DSC.named("second"), "Ready", "Duplicate")
    })
}

struct Both {
    old: Side,
    new: Side,
}

impl Both {
    /// Does the same in both clusters, and compares what is reported then.
    fn step(&self, name: &str, act: impl Fn(&Cluster) -> Result<Object>) -> Result<()> {
        for side in [&self.old, &self.new] {
            act(&side.cluster).with_context(|| format!("{}, {name}", side.binary.display()))?;
        }
        self.compare(name, Side::report)
    }

    fn compare(&self, name: &str, look: impl Fn(&Side) -> Result<Value>) -> Result<()> {
        let released = self.old.cluster.until(&format!("the release to come to rest: {name}"), || {
            let before = look(&self.old)?;
            self.old.cluster.settle(&self.old.operator)?;
            Ok((look(&self.old)? == before).then_some(before))
        })?;
        self.new.cluster.until(&format!("the release's report: {name}"), || {
            ensure_none(&losses("", &released, &look(&self.new)?)).map(|()| true)
        })
    }
}

struct Side {
    operator: Operator,
    proxy: Proxy,
    cluster: Cluster,
    binary: PathBuf,
    manifests: PathBuf,
    /// The `apiVersion` and `kind` of each of the binary's CRDs.
    kinds: Vec<(String, String)>,
}

impl Side {
    fn start(binary: PathBuf, tree: &Tree) -> Result<Self> {
        let cluster = Cluster::openshift_for(&binary, &[])?;
        let proxy = Sandbox::proxy(&cluster)?;
        let operator = Sandbox::operator(&cluster, &binary).manifests(tree).through(&proxy).start()?;
        let crds = parse_yaml(&output_of(Command::new(&binary).arg("crds"))?)?;
        let kind = |crd: &Object| {
            let api_version = format!("{}/{}", crd.text("/spec/group"), crd.text("/spec/versions/0/name"));
            (api_version, crd.text("/spec/names/kind").to_owned())
        };
        let kinds = crds.iter().map(kind).collect();
        Ok(Self { operator, proxy, cluster, binary, manifests: tree.as_ref().into(), kinds })
    }

    fn report(&self) -> Result<Value> {
        let mut report = json!({"status": self.ask(&["status"])?, "health": self.ask(&["health"])?});
        for (api_version, kind) in &self.kinds {
            for mut resource in self.cluster.list(Kind::new(api_version, kind))? {
                let mut status = resource["status"].take();
                blur(&mut status, &["message", "errorMessage", "lastTransitionTime", "lastHeartbeatTime", "version"]);
                forget_generations(&mut status);
                // Which objects a release makes is no promise. `upgrade` tests that stored inventories are understood.
                status["inventory"].take();
                report[resource.id().to_string()] = status;
            }
        }
        Ok(report)
    }

    fn plan(&self, file: Object) -> Result<Value> {
        fs::write(self.cluster.dir().join("planned.json"), file.to_string())?;
        self.ask(&["plan", "-f", "planned.json"])
    }

    fn ask(&self, args: &[&str]) -> Result<Value> {
        let mut command = Command::new(&self.binary);
        command.args(args).args(["-o", "json"]).current_dir(self.cluster.dir()).env_clear();
        command.env("KUBECONFIG", self.cluster.kubeconfig()).env("HOME", self.cluster.dir());
        command.env("PATH", self.cluster.tools().search_path()?).env("DEFAULT_MANIFESTS_PATH", &self.manifests);
        let answer = answer(&mut command)?;
        anyhow::ensure!(!answer["output"].is_null(), "{args:?} printed no JSON");
        Ok(answer)
    }
}

/// How often a child resource was rewritten is no promise.
fn forget_generations(status: &mut Value) {
    let forget = |it: &mut Value| it["observedGeneration"] = it["observedGeneration"].is_i64().into();
    forget(status);
    status["conditions"].as_array_mut().into_iter().flatten().for_each(forget);
}
