//! The real Helm on a real API server. No pod runs, so the binary is run as the chart's Job would run it.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, ensure};

use super::{bare_helm, generated::chart, helm};
use crate::support::*;

const HOME: &str = "ml-operator";
const OWN_DEPLOYMENT: Id = DEPLOYMENT.at(HOME, "dsc-operator");
const JOB: Id = Kind::new("batch/v1", "Job").at(HOME, "dsc-operator-platform");
const DSC_CRD: Id = CRD.named("datascienceclusters.datasciencecluster.opendatahub.io");
const NEW_FIELD: &str = "whenModelsExist";

#[test]
fn a_release_is_installed_upgraded_uninstalled_and_installed_again_around_one_platform() -> Result<()> {
    let sandbox = Sandbox::start()?;
    sandbox.answer_webhooks(WEBHOOK_SERVICE);
    let (earlier, current) = (sandbox.dir().join("earlier"), chart()?);
    copy_without_the_new_field(&current, &earlier)?;
    let knows_the_field = || anyhow::Ok(sandbox.get(DSC_CRD)?["spec"].to_string().contains(NEW_FIELD));

    release(&sandbox, "install", &earlier, json!({"rawDeploymentServiceConfig": "Headed"}))?;
    assert!(!knows_the_field()?);
    let operator = start_operator(&sandbox)?;
    let first = sandbox.until_ready(THE_DSC)?;
    sandbox.until("a model to be admitted", || sandbox.create(&model()).map(Some))?;
    let platform = || {
        let mut objects = sandbox.list(CRD)?;
        for id in [THE_DSCI, THE_DSC, CONTROLLER, MODEL] {
            objects.push(sandbox.get(id)?);
        }
        anyhow::Ok(objects.iter().map(|it| (it.uid().to_owned(), it.is_terminating())).collect::<Vec<_>>())
    };
    let at_first = platform()?;

    // What the server refuses changes neither resource.
    let refused = sandbox.dir().join("refused.json");
    let items =
        [THE_DSCI.with(json!({"metadata": {"labels": {"changed": "yes"}}})), kserve_dsc(json!({NEW_FIELD: "Wait"}))];
    fs::write(&refused, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string())?;
    let mut apply = Command::new(BINARY);
    apply.env("KUBECONFIG", sandbox.kubeconfig()).args(["apply", "--timeout=0", "-f"]).arg(refused);
    assert_fails_with_one_line(&mut apply, NEW_FIELD)?;
    assert_eq!(sandbox.get(THE_DSCI)?.label("changed"), None);

    release(&sandbox, "upgrade", &current, json!({NEW_FIELD: "Wait"}))?;
    let upgraded = sandbox.until_ready(THE_DSC)?;
    assert_eq!(upgraded["spec"]["components"]["kserve"][NEW_FIELD], "Wait");
    let dropped = "/spec/components/kserve/rawDeploymentServiceConfig";
    assert_ne!(upgraded.at(dropped), first.at(dropped), "a field that left the values stayed");
    assert_eq!(platform()?, at_first);
    let stored = sandbox.get(SECRET.at(HOME, "sh.helm.release.v1.ml.v2"))?.secret("release").context("no release")?;
    assert!(stored.len() < 900 << 10, "the release has {} bytes, and a Secret holds 1 MiB", stored.len());

    let mut uninstall = bare_helm(sandbox.dir())?;
    output_of(uninstall.args(["uninstall", "ml", "--wait", "-n", HOME]).env("KUBECONFIG", sandbox.kubeconfig()))?;
    drop(operator);
    assert!(!sandbox.has(OWN_DEPLOYMENT)? && !sandbox.has(JOB)?);
    assert!(!sandbox.list(CLUSTER_ROLE_BINDING)?.iter().any(|it| it.text("/subjects/0/namespace") == HOME));
    assert_eq!(platform()?, at_first);

    // Of another version, as the kept CRDs must follow the chart too.
    release(&sandbox, "install", &earlier, json!({"rawDeploymentServiceConfig": "Headed"}))?;
    assert!(!knows_the_field()?);
    let _operator = start_operator(&sandbox)?;
    assert_eq!(sandbox.until_ready(THE_DSC)?.at(dropped), "Headed");
    assert_eq!(platform()?, at_first);
    Ok(())
}

fn copy_without_the_new_field(chart: &Path, copy: &Path) -> Result<()> {
    output_of(Command::new("cp").arg("-R").args([chart, copy]))?;
    let crds = copy.join("generated/crds.yaml");
    Ok(fs::write(&crds, fs::read_to_string(&crds)?.replace(NEW_FIELD, "anEarlierField"))?)
}

/// Installs or upgrades, with KServe in RawDeployment mode and these further fields of it.
fn release(sandbox: &Sandbox, verb: &str, chart: &Path, mut kserve: Value) -> Result<()> {
    kserve["serving"] = state("Removed");
    let values = json!({"dsci": {"spec": dsci(state("Removed"))["spec"]}, "dsc": {"spec": kserve_dsc(kserve)["spec"]}});
    let mut command = helm(sandbox.dir(), &[verb, "ml"], chart, &values)?;
    command.args(["-n", HOME]).args((verb == "install").then_some("--create-namespace"));
    let mut helm = sandbox.spawn("helm", command.env("KUBECONFIG", sandbox.kubeconfig()))?;
    sandbox.until("Helm to make the Job", || Ok(!helm.is_running() || sandbox.has(JOB)?))?;
    run_job(sandbox, &sandbox.get(JOB).with_context(|| helm.log())?)?;
    ensure!(helm.until_exit()?.success(), "{}", helm.log());
    Ok(())
}

/// With the account, the arguments and the files of its pod.
fn run_job(sandbox: &Sandbox, job: &Object) -> Result<()> {
    let pod = Object(job.at("/spec/template/spec").clone());
    let files = sandbox.get(CONFIG_MAP.at(HOME, pod.text("/volumes/0/configMap/name")))?;
    let volume = tempfile::tempdir()?;
    for (name, text) in files["data"].as_object().context("no files")? {
        fs::write(volume.path().join(name), text.as_str().unwrap_or_default())?;
    }
    let (mount, folder) = (pod.text("/containers/0/volumeMounts/0/mountPath"), volume.path().display().to_string());
    let words = pod.items("/containers/0/command").iter().filter_map(Value::as_str);
    let token = sandbox.token_for(HOME, pod.text("/serviceAccountName"))?;
    let mut command = Command::new(BINARY);
    command.env_clear().env("KUBECONFIG", sandbox.kubeconfig_for("job", &token)?);
    output_of(command.args(words.skip(1).map(|word| word.replace(mount, &folder))))?;

    let now = jiff::Timestamp::now();
    let conditions = ["SuccessCriteriaMet", "Complete"].map(|name| json!({"type": name, "status": "True"}));
    let status = json!({"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions});
    sandbox.set_status(job, status).map(drop)
}

fn start_operator(sandbox: &Sandbox) -> Result<Operator> {
    let token = sandbox.token_for(HOME, sandbox.get(OWN_DEPLOYMENT)?.text("/spec/template/spec/serviceAccountName"))?;
    sandbox.operator(BINARY).token(token).env("OPERATOR_NAMESPACE", HOME).start()
}
