//! What the commands print is safe for a terminal, and a stream that takes nothing is no crash.

use std::{
    fs::{self, File},
    process::Command,
};

use crate::support::*;

const HOSTILE: &str = "a\u{1b}[2J\u{7}\r\u{9b}\u{7f}\u{202e}z";

#[track_caller]
fn assert_harmless(command: &mut Command) -> Result<()> {
    // As on a terminal, where nothing strips escape sequences.
    let output = command.env("CLICOLOR_FORCE", "1").output()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    let printed = regex::Regex::new("\x1b\\[[0-9;]*m")?.replace_all(&printed, "");
    let is_harmful = |letter: char| letter != '\n' && letter.is_control() || letter == '\u{202e}';
    assert!(!printed.is_empty() && !printed.contains(is_harmful), "{command:?}: {printed:?}");
    Ok(())
}

#[test]
fn no_text_of_a_user_or_a_cluster_drives_the_terminal() -> Result<()> {
    let sandbox = Sandbox::start()?;
    drop(sandbox.operator(BINARY).install_crds()?);
    let condition = |type_| json!({"type": type_, "status": "False", "reason": "A", "message": HOSTILE});
    let status =
        json!({"observedGeneration": 1, "conditions": [condition("Ready"), condition("A")], "skipped": [HOSTILE]});
    sandbox.set_status(&sandbox.apply(&dsc(json!({})))?, status)?;
    let faulty = DSC.named(HOSTILE).with_spec(json!({HOSTILE: 1}));
    let sound = kserve_dsc(json!({"serving": state("Removed"), "config": {HOSTILE: {HOSTILE: 1}, "agent": HOSTILE}}));
    for (file, object) in [(HOSTILE, faulty), ("sound", sound)] {
        // YAML takes only some control characters unescaped.
        let text = object.0.to_string().replace('\u{9b}', "\\u009b").replace('\u{7f}', "\\u007f");
        fs::write(sandbox.dir().join(file), text)?;
    }

    let command = |args: &[&str]| {
        let mut command = Command::new(BINARY);
        command.current_dir(sandbox.dir()).env("KUBECONFIG", sandbox.kubeconfig()).args(args);
        command
    };
    let absent = format!("absent{HOSTILE}");
    for format in ["text", "json"] {
        for name in ["check", "plan", "health"] {
            for file in [HOSTILE, "sound", &absent] {
                assert_harmless(&mut command(&[name, "-o", format, "-f", file]))?;
            }
        }
        for args in [&["health"][..], &["status"], &["status", "--wait", "--timeout=1s"]] {
            assert_harmless(command(args).args(["-o", format]))?;
        }
    }
    for args in [
        &[HOSTILE][..],
        &["status", "--timeout", HOSTILE],
        &["status", "--context", HOSTILE],
        &["status", "--kubeconfig", &absent],
        &["manifests", "render", "--manifests-path", &absent],
        &["manifests", "fetch", "--manifests-path", "any", "--lock", &absent],
        &["run", "--zap-devel", "--webhook-bind-address=0", "--health-probe-bind-address", HOSTILE],
        &["run", "--help"],
        &["manifests", "fetch", "--help"],
    ] {
        assert_harmless(command(args).env("OPERATOR_NAMESPACE", HOSTILE).env("DEFAULT_MANIFESTS_PATH", HOSTILE))?;
    }
    let printed: Value = serde_json::from_slice(&command(&["status", "-o", "json"]).output()?.stdout)?;
    assert_eq!(printed["resources"][0]["message"], HOSTILE);
    Ok(())
}

#[test]
fn a_full_standard_error_changes_no_exit_status() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("other"), "kind: Pod")?;
    let kubeconfig = json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": "http://127.0.0.1:1"}}],
    });
    fs::write(folder.path().join("kubeconfig"), kubeconfig.to_string())?;
    for (args, code) in [
        (&["nonsense"][..], 2),
        (&["status"], 1),
        (&["plan", "-f", "absent"], 1),
        (&["health", "-f", "other"], 0),
        (&["run", "--kubeconfig=kubeconfig", "--webhook-bind-address=0", "--health-probe-bind-address=bad"], 1),
    ] {
        let mut command = Command::new(BINARY);
        command.args(args).env_clear().env("HOME", folder.path()).current_dir(&folder);
        assert_eq!(command.stderr(File::create("/dev/full")?).status()?.code(), Some(code), "{args:?}");
    }
    Ok(())
}
