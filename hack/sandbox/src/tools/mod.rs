//! Finding or installing the programs that the sandbox runs.

mod releases;

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

const PROGRAMS: [&str; 5] = ["etcd", "helm", "kube-apiserver", "kube-controller-manager", "kustomize"];
const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
const CONDA_PACKAGES: [&str; 5] =
    ["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd", "kustomize", "kubernetes-helm=4"];
/// A finished install is never added to, so other packages need another name.
const CACHE_FOLDER: &str = "dsc-sandbox/tools-1.34-helm-4";

/// Folders that between them hold etcd, helm, kube-apiserver, kube-controller-manager and kustomize.
#[derive(Clone)]
pub struct Tools {
    folders: Vec<PathBuf>,
}

impl Tools {
    /// Looks in `KUBEBUILDER_ASSETS` and `PATH`, and installs into the user's cache if a program is in neither.
    pub fn find() -> Result<Self> {
        let variables = ["KUBEBUILDER_ASSETS", "PATH"].map(|name| env::var_os(name).unwrap_or_default());
        let folders = variables.iter().flat_map(env::split_paths).filter_map(|path| std::path::absolute(path).ok());
        let mut tools = Self { folders: folders.collect() };
        if !tools.is_complete() {
            let cache = dirs::cache_dir().context("no cache folder: set HOME")?.join(CACHE_FOLDER);
            install_once(&cache, |prefix| tools.install(prefix))?;
            tools.folders.push(cache.join("bin"));
        }
        Ok(tools)
    }

    pub fn path(&self, program: &str) -> Result<PathBuf> {
        let found = self.folders.iter().map(|folder| folder.join(program)).find(|path| path.is_file());
        found.with_context(|| format!("{program} is not installed"))
    }

    /// A value for `PATH` under which the programs are found.
    pub fn search_path(&self) -> Result<OsString> {
        Ok(env::join_paths(&self.folders)?)
    }

    fn is_complete(&self) -> bool {
        PROGRAMS.iter().all(|program| self.path(program).is_ok())
    }

    fn install(&self, prefix: &Path) -> Result<()> {
        eprintln!("Installing {} into {} (once)", PROGRAMS.join(", "), prefix.display());
        self.install_from_conda_forge(prefix).or_else(|conda| {
            releases::download(&releases::official(), &prefix.join("bin")).with_context(|| {
                format!("put {} on PATH: conda-forge failed ({conda:#}), and so did the download", PROGRAMS.join(", "))
            })
        })
    }

    fn install_from_conda_forge(&self, prefix: &Path) -> Result<()> {
        let client = CONDA_CLIENTS.iter().find_map(|client| self.path(client).ok());
        let mut create = Command::new(client.context("micromamba, mamba and conda are not installed")?);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        run(create.arg(prefix).args(CONDA_PACKAGES)).map(drop)
    }
}

/// Runs `install` unless it has finished before. Other threads and processes wait, and an unfinished try is redone.
fn install_once(prefix: &Path, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    fs::create_dir_all(prefix.parent().unwrap_or(prefix))?;
    let lock = File::create(prefix.with_added_extension("lock"))?;
    lock.lock()?;
    let finished = prefix.join(".finished");
    if !finished.exists() {
        if prefix.exists() {
            fs::remove_dir_all(prefix)?;
        }
        install(prefix)?;
        File::create(finished)?;
    }
    Ok(())
}

/// The standard output of a command that must succeed.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicU32, Ordering},
        thread,
    };

    use anyhow::bail;

    use super::*;

    #[test]
    fn parallel_callers_install_once_and_a_failed_try_leaves_nothing() {
        let cache = tempfile::tempdir().unwrap();
        let prefix = cache.path().join("tools");
        let broken = install_once(&prefix, |prefix| {
            fs::create_dir_all(prefix.join("half"))?;
            bail!("interrupted")
        });
        assert!(broken.is_err());

        let installs = AtomicU32::new(0);
        let install = |prefix: &Path| {
            installs.fetch_add(1, Ordering::Relaxed);
            Ok(fs::create_dir(prefix)?)
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| install_once(&prefix, install).unwrap()))));
        assert_eq!(installs.into_inner(), 1);
        assert!(!prefix.join("half").exists());
    }
}
