//! The sandbox itself: what the operator's tests take on trust.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result};
use sandbox::{Api, Fault, Id, Package, Proxy, Sandbox, kinds::*, status_code, until, workload};
use serde_json::json;

#[test]
fn one_cluster_shows_stages_webhooks_faults_and_a_restart() -> Result<()> {
    let sandbox = Sandbox::start()?;
    sandbox.become_openshift()?;
    sandbox.install(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
    stand_ins_follow_their_controls(&sandbox)?;
    a_webhook_answers_only_while_its_pod_is_available(&sandbox)?;
    the_proxy_fails_requests(&sandbox)?;

    sandbox.restart_api_server()?;
    let serving = sandbox.apply(&KNATIVE_SERVING.at("knative-serving", "after-restart").with_spec(json!({})))?;
    sandbox.until_ready(serving.id())?;

    sandbox.start_controller_manager()?;
    let servers = json!({"listener": {"tls": {}}, "oidcServer": {"tls": {}}});
    let authorino = sandbox.apply(&AUTHORINO.at("default", "authorino").with_spec(servers))?;
    sandbox.until_there(DEPLOYMENT.at("default", "authorino"))?;
    sandbox.delete(authorino.id())?;
    sandbox.until_gone(DEPLOYMENT.at("default", "authorino"))
}

fn stand_ins_follow_their_controls(sandbox: &Sandbox) -> Result<()> {
    let mesh = CONTROL_PLANE.at("default", "mesh");
    sandbox.mesh.stop();
    sandbox.apply(&mesh.with_spec(json!({})))?;
    sandbox.until_marked("mesh created")?;
    assert!(sandbox.get(mesh)?["status"].is_null());

    sandbox.mesh.hold();
    sandbox.until_it(mesh, "to be starting", |it| it.reason("Ready") == "PausingInstall")?;
    assert_eq!(sandbox.marks.at("mesh ready"), None);
    sandbox.mesh.release();
    sandbox.until_ready(mesh)?;
    sandbox.mesh.degrade();
    sandbox.until_it(mesh, "to degrade", |it| it.reason("Ready") == "ComponentsNotReady").map(drop)
}

fn a_webhook_answers_only_while_its_pod_is_available(sandbox: &Sandbox) -> Result<()> {
    const GUARD: Id = SERVICE.at("default", "guard");
    let mut pod = workload("default", "guard");
    pod["spec"]["template"]["spec"]["volumes"] = json!([{"name": "tls", "secret": {"secretName": "guard-tls"}}]);
    let service = GUARD.with(json!({
        "metadata": {"annotations": {"service.beta.openshift.io/serving-cert-secret-name": "guard-tls"}},
        "spec": {"selector": {"app": "guard"}, "ports": [{"port": 443}]},
    }));
    let webhooks = VALIDATING_WEBHOOKS.named("guard").with(json!({
        "metadata": {"annotations": {"service.beta.openshift.io/inject-cabundle": "true"}},
        "webhooks": [{
            "name": "guard.example.org", "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"service": {"namespace": "default", "name": "guard"}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["serviceaccounts"], "operations": ["*"]}],
        }],
    }));
    sandbox.apply_all(&[pod, service, webhooks])?;
    let guarded = || sandbox.apply(&SERVICE_ACCOUNT.at("default", "guarded").empty());
    let refusal = |cause: &str| Ok(guarded().is_err_and(|error| format!("{error:#}").contains(cause)));

    sandbox.until("a refusal, as nothing answers", || refusal("failed calling webhook"))?;
    sandbox.answer_webhooks(GUARD);
    sandbox.until("the webhook to allow it", || guarded().map(Some))?;
    sandbox.kubelet.degrade_only("guard");
    sandbox.until("a refusal, as the pod is gone", || refusal("no pod is available"))?;
    sandbox.delete(VALIDATING_WEBHOOKS.named("guard"))
}

fn through(sandbox: &Sandbox, proxy: &Proxy) -> Result<Api> {
    let mut config: serde_json::Value = serde_json::from_slice(&fs::read(sandbox.kubeconfig())?)?;
    config["clusters"][0]["cluster"]["server"] = proxy.url().into();
    let path = sandbox.dir().join("proxy.kubeconfig");
    fs::write(&path, config.to_string())?;
    Api::connect(&path)
}

fn the_proxy_fails_requests(sandbox: &Sandbox) -> Result<()> {
    let proxy = sandbox.proxy()?;
    let client = through(sandbox, &proxy)?;
    let note = CONFIG_MAP.at("default", "note");
    for (fault, code, stored) in [
        (Fault::Status(503), Some(503), false),
        (Fault::RetryAfter(1), Some(429), false),
        (Fault::Reset, None, false),
        (Fault::LostReply, None, true),
    ] {
        proxy.fail(move |call| call.is_write().then_some(fault));
        let error = client.apply(&note.empty()).err().context("the write went through")?;
        assert_eq!((status_code(&error), sandbox.has(note)?), (code, stored), "{fault:?}");
    }
    proxy.heal();
    let write = sandbox.until("the audit log", || Ok(sandbox.writes()?.pop()))?;
    assert_eq!((write.object_path(), proxy.faults()), (sandbox.path(note)?, 4));

    let (seen, watches) = mpsc::channel();
    proxy.after_each(move |call, _| _ = seen.send(call.is_watch()));
    let _watch = client.watch(CONFIG_MAP, drop)?;
    until("a watch", || Ok(watches.try_iter().any(|is_watch| is_watch)))?;
    proxy.cut_watches();
    until("another watch", || Ok(watches.try_iter().any(|is_watch| is_watch)))
}

/// The test runs itself again as the parent that is killed.
#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_killed_parent() -> Result<()> {
    if env::var_os("SANDBOX_PARENT").is_some() {
        let sandbox = Sandbox::start()?;
        eprintln!("in {}", sandbox.dir().display());
        loop {
            thread::park();
        }
    }
    let mut parent = Command::new(env::current_exe()?);
    parent.args(["nothing_outlives_a_killed_parent", "--nocapture"]).env("SANDBOX_PARENT", "1");
    let mut parent = parent.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut printed = BufReader::new(parent.stderr.take().context("no pipe")?).lines().map_while(Result::ok);
    let dir = printed.find_map(|line| Some(line.strip_prefix("in ")?.to_owned())).context("it did not start")?;
    let working_there = || -> Result<usize> {
        let folders = fs::read_dir("/proc")?.flatten().filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
        Ok(folders.filter(|folder| folder.to_string_lossy().starts_with(&dir)).count())
    };
    let before = working_there()?;

    parent.kill()?;
    parent.wait()?;
    assert_eq!(before, 2, "etcd and the API server");
    until("its processes and files to go", || Ok(working_there()? == 0 && !Path::new(&dir).exists()))
}
