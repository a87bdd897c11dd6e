//! `manifests fetch` and `manifests render`, which need no cluster.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use sandbox::site::{Page, Site};

use crate::support::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

fn manifests(root: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.arg("manifests").args(args).current_dir(root).env("DEFAULT_MANIFESTS_PATH", "out/manifests");
    command.stderr(Stdio::piped());
    command
}

/// Checks the exit status, and returns all that was printed.
fn run(command: &mut Command, succeeds: bool) -> Result<String> {
    let output = command.output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    assert_eq!(output.status.success(), succeeds, "{text}");
    Ok(text)
}

#[test]
fn fetch_replaces_only_its_own_folder_and_only_whole() -> Result<()> {
    let (site, root, tree) = (Site::start()?, tempfile::tempdir()?, Tree::kserve(&[])?);
    let source = |name| json!({"folder": name, "repository": name, "commit": COMMIT, "path": "config"});
    let lock = json!({"archive": site.url("/{repository}/{commit}"), "sources": [source("kserve"), source("a/b")]});
    fs::write(root.path().join("lock"), lock.to_string())?;
    let (first, second) = (format!("/kserve/{COMMIT}"), format!("/a/b/{COMMIT}"));
    let fetch = || manifests(root.path(), &["fetch", "--lock=lock"]);
    let folder = root.path().join("out/manifests");
    let marker = || fs::read_to_string(folder.join("kserve/marker"));
    let publish = |path: &str, marker: &str| -> Result<String> {
        tree.write("kserve/marker", marker)?;
        Ok(site.put(path, tree.archive("kserve")?))
    };

    publish(&first, "1")?;
    publish(&second, "1")?;
    fs::create_dir_all(folder.join("kserve"))?;
    assert!(run(&mut fetch(), false)?.contains("did not put there"));
    fs::remove_dir(folder.join("kserve"))?;
    let printed = run(&mut fetch(), true)?;
    assert!(printed.contains("[2/2] a/b") && !printed.contains('\r'), "{printed}");
    assert!(folder.join("a/b/overlays/odh/params.env").is_file());

    publish(&first, "2")?;
    site.put(&second, Page::Status(500));
    assert!(run(&mut fetch(), false)?.contains("500"));

    site.put(&second, Page::Silence);
    let asked = site.requests_for(&second);
    let stuck = fetch().spawn()?;
    until("the second download", || Ok(site.requests_for(&second) > asked))?;
    run(Command::new("sh").args(["-c", &format!("kill -INT {}", stuck.id())]), true)?;
    assert!(String::from_utf8(stuck.wait_with_output()?.stderr)?.contains("interrupted"));
    assert_eq!((marker()?.as_str(), fs::read_dir(root.path().join("out"))?.count()), ("1", 1));

    publish(&second, "2")?;
    run(&mut fetch(), true)?;
    assert_eq!(marker()?, "2");
    Ok(())
}

#[test]
fn render_fills_the_cache_and_names_what_fails() -> Result<()> {
    let (root, tree) = (tempfile::tempdir()?, Tree::kserve(&[])?);
    let render = |path: &Path| {
        let mut command = manifests(root.path(), &["render", "--cache-dir=cache"]);
        command.env("DEFAULT_MANIFESTS_PATH", tree.as_ref()).env("PATH", path);
        command
    };
    let kustomize = Tools::find()?.path("kustomize")?;
    let (tools, no_tools) = (kustomize.parent().unwrap(), root.path());
    assert!(run(&mut manifests(root.path(), &["render"]), false)?.contains("manifests fetch"));
    assert!(run(&mut render(no_tools), false)?.contains("kustomize is not on PATH"));
    assert_eq!(run(&mut render(tools), true)?, "rendered kserve/overlays/odh\n");
    run(&mut render(no_tools), true)?;

    tree.write("kserve/overlays/odh/objects.yaml", "kind: [")?;
    assert!(run(&mut render(tools), false)?.contains("1 of 1 trees failed: kserve/overlays/odh"));
    Ok(())
}
