//! etcd, kube-apiserver and kube-controller-manager.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use serde_json::json;

use crate::{Api, Authority, Process, Tools, audit, free_port, network, process::Nursery, tools::run};

/// The API server dials a Service's cluster IP to call a webhook, so the range is on loopback.
const SERVICE_RANGE: &str = "127.96.0.0/16";

pub struct ControlPlane {
    pub admin: Api,
    pub admin_kubeconfig: PathBuf,
    pub operator_token: String,
    pub tools: Tools,
    pub url: String,
    etcd_url: String,
    api_server_flags: Vec<String>,
    api_server: Mutex<Option<Process>>,
    controller_manager: Mutex<Option<Process>>,
    etcd: Mutex<Option<Process>>,
    pub nursery: Arc<Nursery>,
}

impl ControlPlane {
    pub fn start() -> Result<Self> {
        let (tools, nursery) = (Tools::find()?, Arc::new(Nursery::new()?));
        let (port, admin_token, operator_token) = (free_port()?, token()?, token()?);
        let url = format!("https://127.0.0.1:{port}");
        write_server_files(nursery.dir(), &admin_token, &operator_token)?;
        let admin_kubeconfig = write_kubeconfig(nursery.dir(), "admin", &url, &admin_token)?;

        let etcd = format!("http://127.0.0.1:{}", free_port()?);
        let control_plane = Self {
            admin: Api::connect(&admin_kubeconfig)?,
            admin_kubeconfig,
            operator_token,
            tools,
            url,
            api_server_flags: vec![format!("--secure-port={port}"), format!("--etcd-servers={etcd}")],
            etcd_url: etcd,
            api_server: Mutex::default(),
            controller_manager: Mutex::default(),
            etcd: Mutex::default(),
            nursery,
        };
        control_plane.start_etcd()?;
        control_plane.start_api_server()?;
        Ok(control_plane)
    }

    fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(self.tools.path(program)?);
        // Go's collector is much of these programs' start-up; a short life can spend memory instead.
        command.env_clear().env("GOGC", "400");
        Ok(command)
    }

    fn start_etcd(&self) -> Result<()> {
        let (url, peer) = (self.etcd_url.as_str(), format!("http://127.0.0.1:{}", free_port()?));
        let mut command = self.command("etcd")?;
        command
            .args(["--data-dir=etcd", "--listen-client-urls", url, "--advertise-client-urls", url])
            .args(["--listen-peer-urls", &peer, "--initial-advertise-peer-urls", &peer])
            .args([format!("--initial-cluster=default={peer}"), "--election-timeout=500".into()])
            // As a variable, since a version without the flag passes over it.
            .env("ETCD_UNSAFE_NO_FSYNC", "true");
        let mut etcd = self.nursery.spawn("etcd", &mut command)?;
        // The API server backs off for a second if its first connection is refused.
        etcd.until_up(|| Ok(std::net::TcpStream::connect(url.trim_start_matches("http://")).is_ok()))?;
        *self.etcd.lock() = Some(etcd);
        Ok(())
    }

    pub fn back_up_etcd(&self) -> Result<()> {
        let mut etcd = self.etcd.lock();
        let etcd = etcd.as_mut().context("etcd is stopped")?;
        etcd.signal("STOP")?;
        let copied = run(Command::new("cp").args(["-R", "etcd", "etcd-backup"]).current_dir(self.nursery.dir()));
        etcd.signal("CONT")?;
        copied.map(drop)
    }

    pub fn restore_etcd(&self) -> Result<()> {
        self.stop_api_server();
        self.etcd.lock().take();
        let dir = self.nursery.dir();
        fs::remove_dir_all(dir.join("etcd"))?;
        fs::rename(dir.join("etcd-backup"), dir.join("etcd"))?;
        self.start_etcd()?;
        self.start_api_server()
    }

    pub fn start_api_server(&self) -> Result<()> {
        self.stop_api_server();
        let mut command = self.command("kube-apiserver")?;
        command.args(&self.api_server_flags).arg(format!("--service-cluster-ip-range={SERVICE_RANGE}")).args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.pub",
            "--service-account-signing-key-file=accounts.key",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--audit-policy-file=audit-policy.json",
            "--audit-log-path=audit.log",
            "--audit-log-maxsize=4096",
            "--egress-selector-config-file=egress.json",
            "--enable-priority-and-fairness=false",
            "--profiling=false",
        ]);
        let mut server = self.nursery.spawn("kube-apiserver", &mut command)?;
        server.until_up(|| Ok(self.admin.read("/readyz")? == "ok"))?;
        *self.api_server.lock() = Some(server);
        Ok(())
    }

    pub fn api_server_cpu_time(&self) -> Result<Duration> {
        self.api_server.lock().as_ref().context("the API server is stopped")?.cpu_time()
    }

    pub fn stop_api_server(&self) {
        self.api_server.lock().take();
    }

    pub fn start_controller_manager(&self) -> Result<()> {
        self.controller_manager.lock().take();
        let mut command = self.command("kube-controller-manager")?;
        command.arg("--kubeconfig").arg(&self.admin_kubeconfig).args([
            "--controllers=garbagecollector,namespace,clusterrole-aggregation",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
        ]);
        let mut manager = self.nursery.spawn("kube-controller-manager", &mut command)?;
        // The built-in role `view` has only the rules that this process gathers for it.
        let view = crate::kinds::CLUSTER_ROLE.named("view");
        manager.until_up(|| Ok(!self.admin.get(view)?.items("/rules").is_empty()))?;
        *self.controller_manager.lock() = Some(manager);
        Ok(())
    }
}

fn token() -> Result<String> {
    let bytes = ring::rand::generate::<[u8; 16]>(&ring::rand::SystemRandom::new());
    Ok(hex::encode(bytes.map_err(|_| anyhow!("the system gave no random bytes"))?.expose()))
}

fn write_server_files(dir: &Path, admin_token: &str, operator_token: &str) -> Result<()> {
    let authority = Authority::new("sandbox")?;
    let server = authority.issue(&["127.0.0.1", "localhost"])?;
    let accounts = rcgen::KeyPair::generate()?;
    let user = |token, name| format!("{token},{name},{name},system:masters\n");
    let files = [
        ("ca.crt", authority.pem()),
        ("server.crt", server.certificate),
        ("server.key", server.key),
        ("accounts.key", accounts.serialize_pem()),
        ("accounts.pub", accounts.public_key_pem()),
        ("tokens.csv", user(admin_token, "admin") + &user(operator_token, audit::USER)),
        ("audit-policy.json", audit::policy().to_string()),
        ("egress.json", network::egress_configuration(dir).to_string()),
    ];
    Ok(files.into_iter().try_for_each(|(name, content)| fs::write(dir.join(name), content))?)
}

pub fn write_kubeconfig(dir: &Path, name: &str, server: &str, token: &str) -> Result<PathBuf> {
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "sandbox",
        "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": name}}],
        "clusters": [{"name": "sandbox", "cluster": {"server": server, "certificate-authority": dir.join("ca.crt")}}],
        "users": [{"name": name, "user": {"token": token}}],
    });
    let path = dir.join(format!("{name}.kubeconfig"));
    fs::write(&path, config.to_string())?;
    Ok(path)
}
