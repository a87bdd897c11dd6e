//! `run` as a process: its probes, its signals, and what it says when it cannot work.

use std::process::Command;

use crate::support::*;

#[test]
fn without_a_kubeconfig_it_exits_with_one_line() -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut run = Command::new(BINARY);
    run.args(["run", "--health-probe-bind-address=127.0.0.1:0", "--metrics-bind-address=127.0.0.1:0"]);
    let output = run.arg("--webhook-bind-address=0").env_clear().env("HOME", home.path()).output()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert_eq!(output.status.code(), Some(1), "{printed}");
    assert!(printed.lines().count() == 1 && printed.to_lowercase().contains("kubeconfig"), "{printed}");
    Ok(())
}

#[test]
fn it_waits_for_the_server_and_the_crds_and_stops_cleanly() -> Result<()> {
    let sandbox = Sandbox::start()?;
    let proxy = sandbox.proxy()?;
    let until_it_says = |operator: &Operator, advice: &str| -> Result<()> {
        sandbox.until(&format!("the log to say {advice:?}"), || Ok(operator.log().contains(advice)))?;
        assert_eq!(operator.probe("/healthz")?, 200);
        assert_ne!(operator.probe("/readyz")?, 200);
        Ok(())
    };

    proxy.fail(|_| Some(Fault::Reset));
    let mut operator = sandbox.operator(BINARY).through(&proxy).spawn()?;
    until_it_says(&operator, "check that the API server is reachable")?;
    assert!(operator.terminate()?.success(), "SIGTERM during the wait");

    let mut operator = sandbox.operator(BINARY).replica("second").through(&proxy).spawn()?;
    until_it_says(&operator, "check that the API server is reachable")?;
    proxy.heal();
    until_it_says(&operator, "dsc-operator crds")?;

    drop(sandbox.operator(BINARY).install_crds()?);
    operator.until_ready()?;
    assert!(sandbox.list(DSCI)?.is_empty(), "it made a DSCI that would shadow the user's");
    sandbox.apply_all(&raw_platform())?;
    sandbox.until_ready(THE_DSC)?;
    assert!(operator.metrics()?.contains("# TYPE dsc_reconcile_total counter"));

    assert!(operator.terminate()?.success());
    assert!(sandbox.get(THE_DSC)?.is_ready() && sandbox.has(CONTROLLER)?, "stopping disturbed the platform");
    Ok(())
}
