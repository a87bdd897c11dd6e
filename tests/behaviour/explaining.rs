//! `status` and `plan` explain the platform, and change nothing.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
};

use crate::support::*;

fn command(kubeconfig: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command
        .args(args)
        .arg("--kubeconfig")
        .arg(kubeconfig)
        .env_remove("DEFAULT_MANIFESTS_PATH")
        .env_remove("CLICOLOR_FORCE");
    command
}

/// The exit status, and all that was printed.
fn run(kubeconfig: &Path, args: &[&str]) -> Result<(Option<i32>, String)> {
    let output = command(kubeconfig, args).output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    // These tests use the built-in KServe on purpose.
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("warning: no manifests folder"));
    Ok((output.status.code(), lines.collect()))
}

/// The objects for which a plan gives `action`, as `Kind name`.
fn planned(plan: &Value, action: &str) -> BTreeSet<String> {
    let each = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
    let stages = each(plan, "resources").into_iter().flat_map(|it| each(&it, "stages"));
    let changes = stages.flat_map(|it| each(&it, "changes")).filter(|it| it["action"] == action).map(Object);
    changes.map(|it| format!("{} {}", it.text("/kind"), it.text("/name"))).collect()
}

fn inventory(cluster: &Cluster) -> Result<BTreeSet<String>> {
    let entries = cluster.get(THE_KSERVE)?.items("/status/inventory").to_vec().into_iter().map(Object);
    Ok(entries.map(|it| format!("{} {}", it.text("/kind"), it.text("/name"))).collect())
}

#[test]
fn plan_foretells_an_install_and_status_follows_it() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    let admin = cluster.kubeconfig();
    // These requests are audited as the operator's, which is not running yet.
    let (launch, audited) = (cluster.operator(), cluster.operator_kubeconfig()?);
    let file = cluster.save(&serverless_platform())?;
    let (code, text) = run(&audited, &["plan", "-f", &file])?;
    assert_eq!(code, Some(0), "{text}");
    let place = |words: &str| text.find(words).unwrap_or_else(|| panic!("no {words} in {text}"));
    assert!(
        place("member ready:") < place("+ create KnativeServing")
            && place("+ create KnativeServing") < place("Knative ready:")
    );
    let install: Value = serde_json::from_str(&run(&audited, &["plan", "-f", &file, "-o", "json"])?.1)?;
    assert!(cluster.writes()?.is_empty(), "plan wrote");
    assert_eq!(run(admin, &["status"])?.0, Some(1));

    let operator = launch.start()?;
    cluster.mesh.hold();
    cluster.apply_all(&serverless_platform())?;
    cluster.until_awaiting(&[SMCP.name, "not ready ("])?;
    let (code, text) = run(admin, &["status", "--wait", "--timeout=0"])?;
    assert!(
        code == Some(1) && text.contains(SMCP.name) && text.contains("Next: Wait") && text.contains("timed out"),
        "{text}"
    );

    let mut waiting = command(admin, &["status", "--wait", "--timeout=5m"]).stdout(Stdio::piped()).spawn()?;
    let (mut lines, mut text) = (BufReader::new(waiting.stdout.take().unwrap()), String::new());
    lines.read_line(&mut text)?;
    cluster.mesh.release();
    lines.read_to_string(&mut text)?;
    assert!(waiting.wait()?.success() && cluster.get(THE_DSC)?.is_ready(), "{text}");
    assert!(text.contains("Kserve: mesh") && text.contains('█') && !text.contains('\x1b'), "{text}");
    assert_eq!(serde_json::from_str::<Value>(&run(admin, &["status", "-o", "json"])?.1)?["ready"], true);

    cluster.settle(&operator)?;
    let before = inventory(&cluster)?;
    assert!(before.is_subset(&planned(&install, "create")), "the plan missed some of {before:?}");
    assert_eq!(run(admin, &["plan", "-f", &file])?, (Some(0), "No changes.\n".into()));

    // A new certificate is a change to a Secret.
    let own = json!({"serving": {"ingressGateway": {"domain": "*.other.example.org", "certificate": {"type": "SelfSigned"}}}});
    let (_, text) = run(admin, &["plan", "-f", &cluster.save(&[kserve_dsc(own)])?])?;
    assert!(
        text.contains("~ change Secret") && text.contains("*.other.example.org") && !text.contains("LS0tLS1"),
        "{text}"
    );

    let raw = [kserve_dsc(json!({"serving": state("Removed")}))];
    let to_raw: Value = serde_json::from_str(&run(admin, &["plan", "-f", &cluster.save(&raw)?, "-o", "json"])?.1)?;
    assert!(planned(&to_raw, "change").contains("ConfigMap inferenceservice-config"));
    cluster.deploy(&raw)?;
    assert_eq!(planned(&to_raw, "delete"), &before - &inventory(&cluster)?);

    let mut moved = dsci(state("Removed"));
    moved.0["spec"]["applicationsNamespace"] = "elsewhere".into();
    let (code, text) = run(admin, &["plan", "-f", &cluster.save(&[moved])?])?;
    assert!(code == Some(1) && text.contains("would refuse"), "{text}");

    cluster.edit_kserve(json!({"defaultDeploymentMode": "Serverless"}))?;
    let (code, text) = run(admin, &["status", "--wait", "--timeout=5m"])?;
    assert!(code == Some(1) && text.contains("Stalled") && text.contains("serving is Removed"), "{text}");
    Ok(())
}

#[test]
fn each_kind_of_trouble_is_one_line_and_a_failure() -> Result<()> {
    let sandbox = Sandbox::start()?;
    sandbox.apply(&SERVICE_ACCOUNT.at("default", "nobody").empty())?;
    let forbidden = sandbox.kubeconfig_for("nobody", &sandbox.token_for("default", "nobody")?)?;
    let stranger = sandbox.kubeconfig_for("stranger", "no such token")?;
    let (missing, garbled) = (sandbox.dir().join("missing"), sandbox.dir().join("garbled"));
    fs::write(&garbled, "clusters: [\n  token: secret\n")?;
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/config/samples/raw.yaml");
    let expect = |kubeconfig: &Path, words: &str| {
        for args in [&["status"][..], &["status", "--wait"], &["plan", "-f", sample]] {
            let (code, text) = run(kubeconfig, args)?;
            assert!(
                code == Some(1) && text.lines().count() == 1 && text.contains(words),
                "{args:?} with {kubeconfig:?}: {text}"
            );
        }
        anyhow::Ok(())
    };
    expect(sandbox.kubeconfig(), "CRDs are not installed")?;
    expect(&forbidden, "forbidden")?;
    expect(&stranger, "Unauthorized")?;
    expect(&missing, "kubeconfig")?;
    expect(&garbled, "kubeconfig")?;
    fs::write(&garbled, format!("extensions:\n- name: a\n  extension:\n    {}", "- ".repeat(100)))?;
    expect(&garbled, "over a limit on size or nesting")?;
    sandbox.stop_api_server();
    expect(sandbox.kubeconfig(), "cannot use the cluster at")
}

#[test]
fn status_warns_of_a_lease_that_nobody_holds() -> Result<()> {
    const LEASE_ID: Id = LEASE.at(OPERATOR_NAMESPACE, "07ed84f7.opendatahub.io");
    let cluster = Cluster::kubernetes()?;
    let mut operator = cluster.operator().arg("--leader-elect").start()?;
    cluster.deploy(&raw_platform())?;
    cluster.settle(&operator)?;
    // The operator's own account, as in its pod, reads leases only in its namespace.
    let own = cluster.kubeconfig_for("own", &cluster.token_for(OPERATOR_NAMESPACE, "dsc-operator")?)?;
    let as_json = || command(&own, &["status", "-o", "json"]).output();
    let expect = |words: Option<&str>| {
        for (kubeconfig, args) in [(cluster.kubeconfig(), &["status"][..]), (&own, &["status", "--wait"])] {
            let (code, text) = run(kubeconfig, args)?;
            assert!(code == Some(0) && words.map_or(!text.contains("lease"), |it| text.contains(it)), "{text}");
        }
        anyhow::Ok(())
    };
    expect(None)?;
    let before = as_json()?;

    operator.terminate()?;
    expect(Some("was given up"))?;
    let after = as_json()?;
    assert_eq!((after.status, after.stdout), (before.status, before.stdout));
    assert!(String::from_utf8(after.stderr)?.contains("was given up"));
    cluster.merge(LEASE_ID, json!({"spec": {"holderIdentity": "a", "renewTime": "2020-01-01T00:00:00.000000Z"}}))?;
    expect(Some("ran out at 2020-01-01T00:00:15Z"))?;

    let proxy = cluster.proxy()?;
    proxy.fail(|call| call.path.contains("/leases").then_some(Fault::Status(403)));
    let (code, text) = run(&through(&cluster, &proxy)?, &["status"])?;
    assert!(code == Some(0) && !text.contains("lease"), "{text}");
    cluster.delete(LEASE_ID)?;
    expect(None)
}

fn through(sandbox: &Sandbox, proxy: &Proxy) -> Result<PathBuf> {
    let mut config: Value = serde_json::from_slice(&fs::read(sandbox.kubeconfig())?)?;
    config["clusters"][0]["cluster"]["server"] = proxy.url().into();
    let path = sandbox.dir().join(proxy.url().replace('/', ""));
    fs::write(&path, config.to_string())?;
    Ok(path)
}

#[test]
fn each_command_gives_up_on_a_server_that_falls_silent() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/config/samples/raw.yaml");
    let (plan, mut running) = (["plan", "-f", sample], Vec::new());
    for (args, silent_at, words) in [
        (&["status"][..], "/version", "no answer in 10 s"),
        (&["status", "--wait"], "/datascienceclusters", "does not list the resources"),
        (&["health"], "/datascienceclusters", "no answer in 10 s"),
        (&["health"], "/pods", "no answer in 10 s"),
        (&["health"], "/kserves", "no answer in 10 s"),
        (&["verify"], "/namespaces", "no answer in 10 s"),
        (&["apply", "--timeout=1h", "-f", sample], "/dscinitializations", "no answer in 10 s"),
        (&plan, "/apis", "does not list its kinds"),
        (&plan, "/datascienceclusters", "has not listed"),
        (&plan, "/deployments", "has not listed"),
        (&["init"], "/ingressclasses", "has not listed"),
        (&plan, "/namespaces/opendatahub/networkpolicies/", "no answer in 10 s"),
    ] {
        // The request is held until the sender is dropped.
        let (proxy, (hold, held)) = (cluster.proxy()?, mpsc::channel::<Fault>());
        proxy.fail(move |call| call.path.contains(silent_at).then(|| held.recv().ok()).flatten());
        let mut command = command(&through(&cluster, &proxy)?, args);
        running.push((thread::spawn(move || assert_fails_with_one_line(&mut command, words)), hold, proxy));
    }
    running.into_iter().try_for_each(|(command, _hold, _proxy)| command.join().unwrap())
}

#[test]
fn every_command_has_examples_and_completes() -> Result<()> {
    let printed = |args: &[&str]| anyhow::Ok(String::from_utf8(Command::new(BINARY).args(args).output()?.stdout)?);
    let script = printed(&["completion", "bash"])?;
    for name in ["run", "crds", "check", "status", "plan", "health", "manifests", "completion"] {
        assert!(printed(&[name, "--help"])?.contains("Example") && script.contains(name), "{name}");
        assert!(printed(&[name, "--version"])?.contains(env!("CARGO_PKG_VERSION")), "{name}");
    }
    Ok(())
}

#[test]
fn an_empty_variable_counts_as_unset() -> Result<()> {
    let empty = ["ZAP_LOG_LEVEL", "ZAP_ENCODER", "ZAP_DEVEL", "ODH_PLATFORM_TYPE", "ODH_MANAGER_LEADER_ELECT"];
    for args in [&["run"][..], &[]] {
        let output = command(Path::new("/no/such/kubeconfig"), args).envs(empty.map(|name| (name, ""))).output()?;
        assert!(String::from_utf8(output.stderr)?.contains("failed to read kubeconfig"), "{args:?}");
    }
    Ok(())
}
