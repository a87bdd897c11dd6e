//! A name that can never work is refused, and a resource that was stored with one stays writable.

use std::{fs, process::Command};

use dsc_operator_engine::json::JsonExt;

use crate::support::*;

const OBJECT: [&str; 2] = ["a.b-c", "data_science"];

/// Each field of the DSCI's spec, with a value that works and one that cannot.
fn of_dsci() -> Vec<(&'static str, [Value; 2])> {
    let fields = [
        ("serviceMesh.controlPlane.name", OBJECT),
        ("serviceMesh.controlPlane.name", ["", "a..b"]),
        ("serviceMesh.controlPlane.name", [&"a".repeat(253), &"a".repeat(254)]),
        ("monitoring.traces.storage.secret", OBJECT),
        ("monitoring.traces.storage.size", ["1e3", "1e3Mi"]),
        ("monitoring.traces.tls.certificateSecret", OBJECT),
        ("monitoring.traces.tls.caConfigMap", OBJECT),
    ]
    .map(|(path, values)| (path, values.map(Value::from)));
    let secrets = [256, 257].map(|count| (0..count).map(|number| format!("pull-{number}")).collect());
    fields.into_iter().chain([("images.pullSecrets", secrets)]).collect()
}

/// The same for the DSC's components.
fn of_dsc() -> Vec<(&'static str, [Value; 2])> {
    let [longest, long] = [63, 64].map(|length| "a".repeat(length));
    let texts = [
        ("kserve.serving.name", OBJECT),
        ("kserve.serving.ingressGateway.domain", ["", "https://example.org"]),
        ("kserve.serving.ingressGateway.domain", ["example.org", "a.*.example.org"]),
        ("kserve.serving.ingressGateway.domain", [&format!("*.{longest}.org"), &format!("*.{long}.org")]),
        ("kserve.serving.ingressGateway.certificate.secretName", OBJECT),
        ("kserve.serving.ingressGateway.service", [&format!("a/{longest}"), &format!("a/{long}")]),
        ("kserve.ingress.domain", [&format!("{longest}.org"), &format!("{long}.org")]),
        ("kueue.defaultClusterQueueName", OBJECT),
        ("kueue.defaultLocalQueueName", ["", "Default"]),
        ("mlflowoperator.gatewayName", OBJECT),
        ("mlflowoperator.gateway.domain", [&longest, &long]),
    ]
    .map(|(path, values)| (path, values.map(Value::from)));
    let lists = [
        ("kserve.modelCache.nodeNames", OBJECT.map(|name| json!([name]))),
        ("kserve.runtimes", [256, 257].map(|count| (0..count).map(|it| json!({"name": format!("a{it}")})).collect())),
        ("kserve.config", [256, 257].map(|count| (0..count).map(|it| (format!("a{it}"), json!({}))).collect())),
        ("ray.deployments", OBJECT.map(|name| json!([{"name": name}]))),
        ("kueue.deployments", ["a-b", "a.b"].map(|name| json!([{"name": "a", "container": name}]))),
    ];
    texts.into_iter().chain(lists).collect()
}

/// A CRD takes effect a moment after it is written.
fn upgrade_crds(sandbox: &Sandbox) -> Result<()> {
    drop(sandbox.operator(BINARY).install_crds()?);
    for (kind, fields) in [(DSCI, of_dsci()), (DSC, of_dsc())] {
        let (path, [_, wrong]) = &fields[0];
        sandbox.until("the new rules", || Ok(!is_accepted(sandbox, &with(kind.named("new"), path, wrong))?))?;
    }
    Ok(())
}

fn with(id: Id, path: &str, value: &Value) -> Object {
    let mut object = id.empty();
    let block = if id.kind.name == DSC.name { "/spec/components" } else { "/spec" };
    if path.starts_with("monitoring.traces") {
        object.0.set("/spec/monitoring/traces/storage", json!({}));
    }
    object.0.set(&format!("{block}/{}", path.replace('.', "/")), value.clone());
    object
}

fn is_accepted(sandbox: &Sandbox, object: &Object) -> Result<bool> {
    let collection = sandbox.path(object.id())?.replace(&format!("/{}", object.name()), "?dryRun=All");
    match sandbox.post(&collection, object) {
        Err(error) if status_code(&error) == Some(422) => Ok(false),
        answer => answer.map(|_| true),
    }
}

/// The exit status, and all that was printed.
fn run_on(sandbox: &Sandbox, command: &str, object: &Object) -> Result<(Option<i32>, String)> {
    let file = sandbox.dir().join("object.json");
    fs::write(&file, object.0.to_string())?;
    let output =
        Command::new(BINARY).env("KUBECONFIG", sandbox.kubeconfig()).args([command, "-f"]).arg(file).output()?;
    Ok((output.status.code(), String::from_utf8([output.stdout, output.stderr].concat())?))
}

#[test]
fn each_is_refused_when_new_and_kept_when_stored() -> Result<()> {
    let sandbox = Sandbox::start()?;
    install_lax_crds(&sandbox)?;
    let second = [DSCI, DSC].map(|kind| kind.api_version.replace("/v1", "/v2"));
    let (dsci_v2, dsc_v2) = (Kind::new(&second[0], DSCI.name), Kind::new(&second[1], DSC.name));
    let mut cases = Vec::new();
    for (kind, fields) in [(DSCI, of_dsci()), (dsci_v2, of_dsci()), (DSC, of_dsc()), (dsc_v2, of_dsc())] {
        for (path, values) in fields {
            let name = format!("case-{}", cases.len());
            sandbox.apply(&with(kind.named(&name), path, &values[1]))?;
            cases.push((kind, name, path, values));
        }
    }
    upgrade_crds(&sandbox)?;

    for (kind, name, path, [right, wrong]) in &cases {
        for (value, works) in [(right, true), (wrong, false)] {
            let new = with(kind.named("new"), path, value);
            assert_eq!(is_accepted(&sandbox, &new)?, works, "{path}: {value}");
            if kind.api_version.ends_with("v1") {
                let (code, printed) = run_on(&sandbox, "check", &new)?;
                assert!(
                    if works { code == Some(0) } else { code == Some(1) && printed.contains(path) },
                    "{path}: {printed}"
                );
            }
        }

        let id = kind.named(name);
        let held = sandbox.merge(id, json!({"metadata": {"finalizers": ["example.org/hold"]}}))?;
        sandbox.set_status(&held, json!({"phase": "Ready"}))?;
        let neighbours = match kind.name == DSC.name {
            true => json!({"components": {"kserve": {"serving": state("Unmanaged")}, "kueue": state("Removed")}}),
            false => json!({"serviceMesh": {"controlPlane": {"namespace": "a"}}, "monitoring": state("Removed")}),
        };
        sandbox.merge(id, json!({"spec": neighbours}))?;
        sandbox.apply(&with(id, path, wrong))?;
        sandbox.delete(id)?;
        sandbox.merge(id, json!({"metadata": {"finalizers": null}}))?;
        assert!(!sandbox.has(id)?, "{path}");
    }
    Ok(())
}

#[test]
fn a_stored_name_reaches_its_component_and_can_be_planned_over_and_mended() -> Result<()> {
    let sandbox = Sandbox::start()?;
    install_lax_crds(&sandbox)?;
    let unused = |name: &str, deployments: Value| {
        let gateway = json!({"service": "a".repeat(64)});
        let serving = json!({"managementState": "Removed", "name": name, "ingressGateway": gateway});
        kserve_dsc(json!({"serving": serving, "deployments": deployments}))
    };
    sandbox.apply_all(&[dsci(state("Removed")), unused("my_knative", json!([{"name": "Typo"}]))])?;
    upgrade_crds(&sandbox)?;
    let _operator = sandbox.operator(BINARY).start()?;
    sandbox.until_ready(THE_DSC)?;
    assert_eq!(sandbox.get(THE_KSERVE)?.text("/spec/serving/name"), "my_knative");

    let longer = json!([{"name": CONTROLLER.name, "replicas": 2}, {"name": "Typo"}]);
    for (name, passes) in [("my_knative", true), ("other_knative", false), ("knative", true), ("my_knative", false)] {
        let edited = unused(name, longer.clone());
        let (code, printed) = run_on(&sandbox, "plan", &edited)?;
        assert_eq!((code == Some(0), printed.contains("serving.name: \"")), (passes, !passes), "{name}: {printed}");
        assert_eq!(sandbox.apply(&edited).is_ok(), passes, "{name}");
    }
    sandbox.until_ready(THE_DSC)?;

    let mut second = DSC.named("second").empty();
    second.0.set("/metadata/namespace", "default");
    let (code, printed) = run_on(&sandbox, "plan", &second)?;
    assert!(code == Some(1) && printed.contains("ignored, as a cluster has one"), "{printed}");
    Ok(())
}
