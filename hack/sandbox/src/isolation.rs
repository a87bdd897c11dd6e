//! A network with nothing but loopback, for programs that listen on every interface.

use std::{env, process::Command, thread};

use anyhow::{Context, Result, ensure};

use crate::Tools;

const INSIDE: &str = "SANDBOX_ISOLATED";

/// Runs the calling test again in a network namespace of its own, and `test` only there. It needs Linux, `unshare`
/// and `ip`, and user namespaces.
pub fn isolated(test: impl FnOnce() -> Result<()>) -> Result<()> {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    // Nothing can be downloaded inside.
    Tools::find()?;
    let caller = thread::current();
    let name = caller.name().context("only a test's own thread can be isolated")?;
    let output = Command::new("unshare")
        .args([
            "--user",
            "--map-root-user",
            "--net",
            "sh",
            "-c",
            r#"PATH=$PATH:/sbin ip link set lo up && exec "$@""#,
            "sh",
        ])
        .arg(env::current_exe()?)
        .args(["--exact", name, "--include-ignored"])
        .env(INSIDE, "1")
        .output()
        .context("cannot run unshare")?;
    let printed = [output.stdout, output.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    ensure!(
        output.status.success() && printed.contains(" 1 passed"),
        "in a network of its own, {name} said:\n{printed}"
    );
    Ok(())
}

/// Fails if any interface but loopback is up.
pub fn require() -> Result<()> {
    let links = Command::new("sh").args(["-c", "PATH=$PATH:/sbin ip -oneline link show up"]).output()?;
    let links = String::from_utf8_lossy(&links.stdout);
    let is_alone = links.lines().count() == 1 && links.contains("LOOPBACK");
    ensure!(is_alone, "this would listen beyond loopback: run it in sandbox::isolated");
    Ok(())
}
