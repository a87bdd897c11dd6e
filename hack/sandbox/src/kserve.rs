//! KServe's own controller, run as a kubelet would run the Deployment that the operator made.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr, TcpStream},
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde_json::Value;

use crate::{
    Api, Id, Kind, Object, Process, Request, Role, Sandbox, Stage,
    control_plane::write_kubeconfig,
    free_port, isolation,
    kinds::{DEPLOYMENT, LEASE, SECRET, SERVICE},
    process::Nursery,
    stand_ins::roles::Kubelet,
};

const NAMESPACE: &str = "opendatahub";
const CONTROLLER: Id = DEPLOYMENT.at(NAMESPACE, "kserve-controller-manager");
pub(crate) const USER: &str = "system:serviceaccount:opendatahub:kserve-controller-manager";

/// Leader election reads the pod's namespace from a fixed path, so the program gets a `/var/run` of its own.
const ENTRYPOINT: &str = r#"account=/var/run/secrets/kubernetes.io/serviceaccount
mount -n -t tmpfs pod /var/run && mkdir -p $account && printf %s "$POD_NAMESPACE" >$account/namespace && exec "$@""#;

impl Sandbox {
    /// From now on, KServe's Deployment in `opendatahub` is ready when `manager` runs for its pod template, and that
    /// answers its webhooks. No flag binds those to loopback, so call this inside [`crate::isolated`].
    pub fn run_kserve(&self, manager: &Path) -> Result<()> {
        isolation::require()?;
        ensure!(manager.is_file(), "there is no KServe manager at {}", manager.display());
        let webhooks = SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?));
        self.forward(SERVICE.at(NAMESPACE, "kserve-webhook-server-service"), webhooks);
        let (nursery, server) = (self.control_plane.nursery.clone(), self.control_plane.url.clone());
        let node = Node { manager: std::path::absolute(manager)?, nursery, server, webhooks, pod: Mutex::default() };
        self.kubelet.play(node, self, &self.marks)
    }

    /// The finished requests of KServe's service account, oldest first.
    pub fn kserve_requests(&self) -> Result<Vec<Request>> {
        Ok(self.audit.lock().read(self.dir())?.iter().filter(|request| request.user == USER).cloned().collect())
    }
}

/// The kubelet's stand-in, but for one pod that really runs.
struct Node {
    manager: PathBuf,
    nursery: Arc<Nursery>,
    server: String,
    webhooks: SocketAddr,
    /// The running process, and the template that it is of.
    pod: Mutex<Option<(Process, Value)>>,
}

impl Role for Node {
    fn kinds(&self) -> Vec<Kind<'static>> {
        Kubelet.kinds()
    }

    fn subject(&self, deployment: &Object) -> Option<String> {
        Kubelet.subject(deployment)
    }

    fn show(&self, api: &Api, deployment: &Object, stage: Stage) -> Result<()> {
        let (mut pod, template) = (self.pod.lock(), deployment.at("/spec/template"));
        let is_running = pod.as_ref().is_some_and(|(_, running)| running == template);
        if deployment.id() == CONTROLLER && stage == Stage::Ready && !is_running {
            *pod = None;
            // The new pod would otherwise wait for the old one's lease to run out.
            api.delete(LEASE.at(NAMESPACE, "kserve-controller-manager-leader-lock"))?;
            *pod = Some((self.start(api, &Object(template["spec"].clone()))?, template.clone()));
        }
        Kubelet.show(api, deployment, stage)
    }
}

impl Node {
    fn start(&self, api: &Api, pod: &Object) -> Result<Process> {
        let (dir, root) = (self.nursery.dir(), self.nursery.dir().join("kserve"));
        mount_secrets(api, pod, &root)?;
        let token = api.token_for(NAMESPACE, pod.text("/serviceAccountName"))?;
        let mut command = Command::new("unshare");
        command
            .args(["--mount", "sh", "-c", ENTRYPOINT, "sh"])
            .arg(&self.manager)
            .args(pod.items("/containers/0/args").iter().filter_map(Value::as_str))
            .arg(format!("--webhook-port={}", self.webhooks.port()))
            .args(["--metrics-addr=0", "--health-probe-addr=0"])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("KUBECONFIG", write_kubeconfig(dir, "kserve", &self.server, &token)?)
            .env("TMPDIR", root.join("tmp"))
            .envs(pod.items("/containers/0/env").iter().filter_map(variable));
        let mut process = self.nursery.spawn("kserve", &mut command)?;
        process.until_up(|| Ok(TcpStream::connect(self.webhooks).is_ok()))?;
        Ok(process)
    }
}

fn variable(entry: &Value) -> Option<(&str, &str)> {
    let is_namespace = entry["valueFrom"]["fieldRef"]["fieldPath"] == "metadata.namespace";
    Some((entry["name"].as_str()?, entry["value"].as_str().or(is_namespace.then_some(NAMESPACE))?))
}

fn mount_secrets(api: &Api, pod: &Object, root: &Path) -> Result<()> {
    for mount in pod.items("/containers/0/volumeMounts") {
        let volume = pod.items("/volumes").iter().find(|volume| volume["name"] == mount["name"]);
        let Some(name) = volume.and_then(|volume| volume["secret"]["secretName"].as_str()) else { continue };
        let secret = api.get(SECRET.at(NAMESPACE, name))?;
        let folder = root.join(mount["mountPath"].as_str().unwrap_or_default().trim_start_matches('/'));
        fs::create_dir_all(&folder)?;
        for key in secret["data"].as_object().into_iter().flat_map(|data| data.keys()) {
            fs::write(folder.join(key), secret.secret(key).with_context(|| format!("{key} is not text"))?)?;
        }
    }
    Ok(())
}
