//! The operator's binary, driven through its command line.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};

use crate::{
    Process, Proxy, Sandbox, control_plane::write_kubeconfig, free_port, parse_yaml, process::Nursery, tools::run,
};

pub const OPERATOR_NAMESPACE: &str = "dsc-operator-system";

/// How the operator is to be run. Made by [`Sandbox::operator`].
#[must_use]
pub struct Launch<'a> {
    sandbox: &'a Sandbox,
    binary: PathBuf,
    name: String,
    server: String,
    token: String,
    args: Vec<String>,
    env: BTreeMap<String, OsString>,
}

impl<'a> Launch<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox, binary: &Path) -> Self {
        Self {
            sandbox,
            // The operator runs in the sandbox's folder.
            binary: std::path::absolute(binary).unwrap_or_else(|_| binary.into()),
            name: "operator".into(),
            server: sandbox.control_plane.url.clone(),
            token: sandbox.control_plane.operator_token.clone(),
            args: Vec::new(),
            env: BTreeMap::new(),
        }
    }

    /// Installs what `crds` prints, and starts to watch for the mark `dsc ready`.
    pub fn install_crds(self) -> Result<Self> {
        let printed = run(Command::new(&self.binary).arg("crds"))?;
        self.sandbox.install_crds(&parse_yaml(str::from_utf8(&printed)?)?)?;
        self.sandbox.mark_dsc_ready()?;
        Ok(self)
    }

    /// Gives a second replica a log of its own, `operator-<name>.log`.
    pub fn replica(self, name: &str) -> Self {
        Self { name: format!("operator-{name}"), ..self }
    }

    /// A flag as `--name=value`. It replaces the sandbox's default for that flag.
    pub fn arg(mut self, arg: impl Into<String>) -> Self {
        self.args.push(arg.into());
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    pub fn manifests(self, folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        self.env("DEFAULT_MANIFESTS_PATH", std::path::absolute(folder).unwrap_or_else(|_| folder.into()))
    }

    pub fn through(self, proxy: &Proxy) -> Self {
        Self { server: proxy.url().into(), ..self }
    }

    /// Runs as another user than the all-powerful `operator`; see [`Sandbox::token_for`].
    pub fn token(self, token: String) -> Self {
        Self { token, ..self }
    }

    /// Runs it and waits until `/readyz` passes.
    pub fn start(self) -> Result<Operator> {
        let mut operator = self.spawn()?;
        operator.until_ready()?;
        Ok(operator)
    }

    /// Runs it without waiting.
    pub fn spawn(self) -> Result<Operator> {
        let (sandbox, probe_port, metrics_port) = (self.sandbox, free_port()?, free_port()?);
        let defaults = [
            ("--health-probe-bind-address", format!("127.0.0.1:{probe_port}")),
            ("--metrics-bind-address", format!("127.0.0.1:{metrics_port}")),
            ("--webhook-bind-address", "0".into()),
            ("--cache-dir", sandbox.lasting_dir().join("render-cache").display().to_string()),
        ];
        let defaults = defaults.iter().filter(|(flag, _)| !self.args.iter().any(|arg| arg.starts_with(flag)));
        let mut command = Command::new(&self.binary);
        command.arg("run").args(defaults.map(|(flag, value)| format!("{flag}={value}"))).args(&self.args);
        command
            .env_clear()
            .env("PATH", sandbox.tools().search_path()?)
            .env("HOME", sandbox.dir())
            .env("KUBECONFIG", write_kubeconfig(sandbox.dir(), &self.name, &self.server, &self.token)?)
            .env("OPERATOR_NAMESPACE", OPERATOR_NAMESPACE)
            .env("DISABLE_DSC_CONFIG", "true")
            .envs(self.env);
        Operator::spawn(sandbox, self.name, command, probe_port, metrics_port)
    }
}

/// A running operator. It is a [`Process`] too, with its log, memory and signals, and is killed when dropped.
pub struct Operator {
    process: Process,
    name: String,
    command: Command,
    probe_port: u16,
    metrics_port: u16,
    nursery: Arc<Nursery>,
}

impl Operator {
    pub(crate) fn spawn(
        sandbox: &Sandbox,
        name: String,
        mut command: Command,
        probe_port: u16,
        metrics_port: u16,
    ) -> Result<Self> {
        let nursery = sandbox.control_plane.nursery.clone();
        let process = nursery.spawn(&name, &mut command)?;
        Ok(Self { process, name, command, probe_port, metrics_port, nursery })
    }

    pub fn until_ready(&mut self) -> Result<()> {
        self.process.until_up(|| Ok(fetch(self.probe_port, "/readyz")?.0 == 200))
    }

    /// The HTTP status of `/healthz` or `/readyz`.
    pub fn probe(&self, path: &str) -> Result<u16> {
        Ok(fetch(self.probe_port, path)?.0)
    }

    pub fn metrics(&self) -> Result<String> {
        Ok(fetch(self.metrics_port, "/metrics")?.1)
    }

    /// Sends SIGTERM and waits for the exit.
    pub fn terminate(&mut self) -> Result<ExitStatus> {
        self.signal("TERM")?;
        self.until_exit()
    }

    /// Kills it if it runs, starts it again, and waits until `/readyz` passes.
    pub fn restart(&mut self) -> Result<()> {
        self.kill();
        self.process = self.nursery.spawn(&self.name, &mut self.command)?;
        self.until_ready()
    }
}

impl Deref for Operator {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Operator {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}

/// HTTP/1.0, so that the body is simply all that follows the head.
fn fetch(port: u16, path: &str) -> Result<(u16, String)> {
    let mut connection = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    connection.set_read_timeout(Some(Duration::from_secs(30)))?;
    connection.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())?;
    let mut reply = String::new();
    connection.read_to_string(&mut reply)?;
    let (head, body) = reply.split_once("\r\n\r\n").context("the reply is not HTTP")?;
    Ok((head.split(' ').nth(1).unwrap_or_default().parse()?, body.into()))
}
