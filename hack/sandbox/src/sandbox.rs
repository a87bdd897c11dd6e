//! The control plane and the stand-ins as one thing, and waits that explain themselves when they fail.

use std::{
    env, fs,
    net::SocketAddr,
    ops::Deref,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use crate::{
    Api, Change, Found, Id, Launch, Marks, OPERATOR_NAMESPACE, Object, Process, Proxy, Request, StandIn, Task, Tools,
    audit,
    control_plane::{ControlPlane, write_kubeconfig},
    followers::Follower,
    kinds::{DSC, DSCI},
    network::{self, Backend, Routes},
    process::tail,
    stand_ins::roles::Kubelet,
};

/// A cluster of one's own. It is also an administrator's [`Api`]. Dropping it ends every process and removes its files.
pub struct Sandbox {
    pub mesh: StandIn,
    pub member: StandIn,
    pub knative: StandIn,
    pub authorino: StandIn,
    /// Makes Deployments ready.
    pub kubelet: StandIn,
    pub service_ca: StandIn,
    pub marks: Marks,
    routes: Arc<Mutex<Routes>>,
    tasks: Mutex<Vec<Task>>,
    pub(crate) followers: Mutex<Vec<Follower>>,
    pub(crate) audit: Mutex<audit::Log>,
    pub(crate) control_plane: ControlPlane,
}

impl Sandbox {
    /// Plain Kubernetes, with the kubelet's stand-in and the operator's namespace.
    pub fn start() -> Result<Self> {
        let (mesh, member, knative, authorino, kubelet, service_ca, marks, routes, tasks, audit) = Default::default();
        let control_plane = ControlPlane::start()?;
        let sandbox = Self {
            mesh,
            member,
            knative,
            authorino,
            kubelet,
            service_ca,
            marks,
            routes,
            tasks,
            followers: Mutex::default(),
            audit,
            control_plane,
        };
        sandbox.keep(network::start(sandbox.dir(), Api::clone(&sandbox), sandbox.routes.clone())?);
        sandbox.kubelet.play(Kubelet, &sandbox, &sandbox.marks)?;
        sandbox.create_namespaces(&[OPERATOR_NAMESPACE])?;
        Ok(sandbox)
    }

    /// Adds the garbage collector, namespace deletion and ClusterRole aggregation.
    /// The collector finds new kinds only every 30 s, so install CRDs first, or call this again to restart it.
    pub fn start_controller_manager(&self) -> Result<()> {
        self.control_plane.start_controller_manager()
    }

    pub fn api_server_cpu_time(&self) -> Result<Duration> {
        self.control_plane.api_server_cpu_time()
    }

    pub fn stop_api_server(&self) {
        self.control_plane.stop_api_server();
    }

    /// Kills the API server if it runs, and starts it again on the same port and data.
    pub fn restart_api_server(&self) -> Result<()> {
        self.control_plane.start_api_server()
    }

    /// Copies etcd's files, for one [`Sandbox::restore_etcd`].
    pub fn back_up_etcd(&self) -> Result<()> {
        self.control_plane.back_up_etcd()
    }

    /// Takes the cluster back to the backup, resource versions too, and restarts the API server on it.
    pub fn restore_etcd(&self) -> Result<()> {
        self.control_plane.restore_etcd()
    }

    pub fn operator(&self, binary: impl AsRef<Path>) -> Launch<'_> {
        Launch::new(self, binary.as_ref())
    }

    /// A proxy whose requests count as the operator's; see [`Launch::through`].
    pub fn proxy(&self) -> Result<Proxy> {
        Proxy::start(Api::connect(&self.operator_kubeconfig()?)?)
    }

    /// Runs any other program under the sandbox's care, with its output in `<name>.log`.
    pub fn spawn(&self, name: &str, command: &mut Command) -> Result<Process> {
        self.control_plane.nursery.spawn(name, command)
    }

    /// Lets background work run for as long as the sandbox does.
    pub fn keep(&self, task: Task) {
        self.tasks.lock().push(task);
    }

    /// Has a stand-in allow every admission call to this Service while a Deployment behind it is available.
    /// Otherwise nothing answers, so a fail-closed webhook refuses what it guards.
    pub fn answer_webhooks(&self, service: Id) {
        self.route(service, Backend::StandIn);
    }

    /// [`Sandbox::answer_webhooks`] for every Service, present and future.
    pub fn answer_all_webhooks(&self) {
        self.routes.lock().fallback = Some(Backend::StandIn);
    }

    /// Sends the API server's calls to this Service to a real server on loopback.
    pub fn forward(&self, service: Id, address: SocketAddr) {
        self.route(service, Backend::Address(address));
    }

    fn route(&self, service: Id, backend: Backend) {
        self.routes.lock().services.insert((service.namespace.into(), service.name.into()), backend);
    }

    /// Marks `dsc ready` from now on. The DSC's CRD must be installed.
    pub fn mark_dsc_ready(&self) -> Result<()> {
        let marks = self.marks.clone();
        self.keep(self.watch(DSC, move |change| {
            if matches!(change, Change::Applied(dsc) if dsc.is_ready()) {
                marks.mark("dsc ready");
            }
        })?);
        Ok(())
    }

    /// The folder with the logs and kubeconfigs. It goes with the sandbox.
    pub fn dir(&self) -> &Path {
        self.control_plane.nursery.dir()
    }

    /// A folder that sandboxes share, inside cargo's target folder when the running program is.
    pub fn lasting_dir(&self) -> PathBuf {
        let program = env::current_exe().unwrap_or_default();
        let target = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
        target.unwrap_or(self.dir()).join("sandbox")
    }

    /// The real kubectl, as the admin and with none of the user's settings.
    pub fn kubectl(&self) -> Result<Command> {
        let mut kubectl = Command::new(self.tools().path("kubectl")?);
        kubectl.env("KUBECONFIG", self.kubeconfig()).env("HOME", self.dir());
        Ok(kubectl)
    }

    pub fn tools(&self) -> &Tools {
        &self.control_plane.tools
    }

    /// The administrator's kubeconfig.
    pub fn kubeconfig(&self) -> &Path {
        &self.control_plane.admin_kubeconfig
    }

    /// A kubeconfig whose requests count as the operator's.
    pub fn operator_kubeconfig(&self) -> Result<PathBuf> {
        self.kubeconfig_for("audited", &self.control_plane.operator_token)
    }

    pub fn kubeconfig_for(&self, name: &str, token: &str) -> Result<PathBuf> {
        write_kubeconfig(self.dir(), name, &self.control_plane.url, token)
    }

    /// The operator's finished requests, oldest first.
    pub fn requests(&self) -> Result<Vec<Request>> {
        self.requests_since(0)
    }

    /// [`Sandbox::requests`] without the first `count`, which a long run cannot afford to copy at each look.
    pub fn requests_since(&self, count: usize) -> Result<Vec<Request>> {
        let mut log = self.audit.lock();
        Ok(log.read(self.dir())?.iter().filter(|it| it.user != crate::kserve::USER).skip(count).cloned().collect())
    }

    /// Those of [`Sandbox::requests`] that tried to change the platform.
    pub fn writes(&self) -> Result<Vec<Request>> {
        Ok(self.requests()?.into_iter().filter(Request::is_write).collect())
    }

    /// [`crate::until`], with the [diagnosis](Sandbox::diagnosis) in its error.
    pub fn until<F: Found>(&self, what: &str, probe: impl FnMut() -> Result<F>) -> Result<F::Value> {
        crate::until(what, probe).map_err(|late| anyhow!("{late}\n{}", self.diagnosis()))
    }

    /// Waits until the object exists and `holds` of it. `what` follows its name in the error, as in "to be Ready".
    pub fn until_it(&self, id: Id, what: &str, mut holds: impl FnMut(&Object) -> bool) -> Result<Object> {
        self.until(&format!("{id} {what}"), || Ok(Some(self.get(id)?).filter(&mut holds)))
    }

    pub fn until_there(&self, id: Id) -> Result<Object> {
        self.until_it(id, "to exist", |_| true)
    }

    pub fn until_ready(&self, id: Id) -> Result<Object> {
        self.until_it(id, "to be Ready", Object::is_ready)
    }

    pub fn until_gone(&self, id: Id) -> Result<()> {
        self.until(&format!("{id} to go"), || Ok(!self.has(id)?))
    }

    pub fn until_marked(&self, mark: &str) -> Result<Instant> {
        self.until(&format!("the mark {mark:?}"), || Ok(self.marks.at(mark)))
    }

    /// The conditions of each DSC and DSCI, the marks, and the end of the operator's log. It saves all the logs too.
    pub fn diagnosis(&self) -> String {
        let mut lines = Vec::new();
        for object in [DSC, DSCI].into_iter().flat_map(|kind| self.list(kind).unwrap_or_default()) {
            let observed = object.at("/status/observedGeneration");
            lines.push(format!("{} (generation {}, observed {observed})", object.id(), object.generation()));
            lines.extend(object.items("/status/conditions").iter().map(|condition| {
                let field = |name: &str| condition[name].as_str().unwrap_or_default();
                format!("  {}={} {}: {}", field("type"), field("status"), field("reason"), field("message"))
            }));
        }
        let marks: Vec<_> = self.marks.all().into_iter().map(|mark| mark.name).collect();
        lines.push(format!("marks: {}", marks.join(", ")));
        let stand_ins = [&self.mesh, &self.member, &self.knative, &self.authorino, &self.kubelet, &self.service_ca];
        lines.extend(stand_ins.iter().filter_map(|it| Some(format!("a stand-in's last error: {}", it.last_error()?))));
        lines.push(format!("the end of the operator's log:\n{}", tail(&self.dir().join("operator.log"))));
        lines.extend(self.save_logs().map(|folder| format!("all logs: {}", folder.display())));
        lines.join("\n")
    }

    fn save_logs(&self) -> Result<PathBuf> {
        let folder = self.lasting_dir().join("logs").join(self.dir().file_name().unwrap_or_default());
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(self.dir())?.flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "log") {
                fs::copy(entry.path(), folder.join(entry.file_name()))?;
            }
        }
        Ok(folder)
    }
}

impl Deref for Sandbox {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.control_plane.admin
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", self.diagnosis());
        }
    }
}
