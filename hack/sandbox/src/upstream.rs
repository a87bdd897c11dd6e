//! The Open Data Hub operator 2.35, for taking over from it and for comparing with it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{OPERATOR_NAMESPACE, Operator, Sandbox, crds, free_port, isolation, kinds::CSV, parse_yaml};

/// No flag binds its webhook server to loopback. So it is built with the tag `nowebhook`, unless it runs isolated.
pub struct Upstream {
    binary: PathBuf,
    crds: PathBuf,
    manifests: PathBuf,
}

impl Upstream {
    pub(crate) const WEBHOOK_PORT: u16 = 9443;

    /// `crds` is a folder of its CRDs, and `manifests` is laid out as for `DEFAULT_MANIFESTS_PATH`.
    pub fn new(binary: &Path, crds: &Path, manifests: &Path) -> Result<Self> {
        ensure!(binary.is_file(), "there is no upstream operator at {}", binary.display());
        Ok(Self { binary: std::path::absolute(binary)?, crds: crds.into(), manifests: manifests.into() })
    }

    /// Installs its CRDs, the further kinds that it watches, and the CSV that it reads its version from.
    /// It needs [`Sandbox::become_openshift`] first.
    pub fn install(&self, sandbox: &Sandbox) -> Result<()> {
        let mut all = crds::of(&[crds::OPENSHIFT_EXTRAS])?;
        for file in fs::read_dir(&self.crds).with_context(|| format!("cannot read {}", self.crds.display()))? {
            all.extend(parse_yaml(&fs::read_to_string(file?.path())?)?);
        }
        sandbox.install_crds(&all)?;
        let spec =
            json!({"version": "2.35.0", "customresourcedefinitions": {"owned": [{"kind": "DataScienceCluster"}]}});
        sandbox.apply(&CSV.at(OPERATOR_NAMESPACE, "opendatahub-operator.v2.35.0").with_spec(spec))?;
        sandbox.mark_dsc_ready()
    }

    /// Runs it and waits until `/readyz` passes.
    pub fn start(&self, sandbox: &Sandbox) -> Result<Operator> {
        let mut operator = self.spawn(sandbox)?;
        operator.until_ready()?;
        Ok(operator)
    }

    /// The same for a build with webhooks, which serves them with the certificate in `folder`.
    pub(crate) fn start_serving(&self, sandbox: &Sandbox, folder: &Path) -> Result<Operator> {
        isolation::require()?;
        copy(folder, &sandbox.dir().join("k8s-webhook-server/serving-certs"))?;
        self.start(sandbox)
    }

    /// Runs it without waiting. Its log is `upstream.log`, and its requests count as the operator's.
    pub fn spawn(&self, sandbox: &Sandbox) -> Result<Operator> {
        // It writes into its manifests.
        let manifests = tempfile::tempdir_in(sandbox.dir())?.keep();
        copy(&self.manifests, &manifests).with_context(|| format!("cannot copy {}", self.manifests.display()))?;
        let (probe_port, metrics_port) = (free_port()?, free_port()?);
        let mut command = Command::new(&self.binary);
        command
            .arg(format!("--health-probe-bind-address=127.0.0.1:{probe_port}"))
            .arg(format!("--metrics-bind-address=127.0.0.1:{metrics_port}"))
            .env_clear()
            .env("HOME", sandbox.dir())
            // A build with webhooks looks for its certificate here. Without one, it exits before it listens.
            .env("TMPDIR", sandbox.dir())
            .env("KUBECONFIG", sandbox.operator_kubeconfig()?)
            .env("OPERATOR_NAMESPACE", OPERATOR_NAMESPACE)
            .env("ODH_PLATFORM_TYPE", "OpenDataHub")
            .env("DISABLE_DSC_CONFIG", "true")
            .env("DEFAULT_MANIFESTS_PATH", manifests);
        Operator::spawn(sandbox, "upstream".into(), command, probe_port, metrics_port)
    }
}

/// Follows links, and makes writable files out of read-only ones.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::write(to, fs::read(from)?)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}
