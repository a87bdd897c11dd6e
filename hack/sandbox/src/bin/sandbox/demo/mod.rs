//! From one YAML file to Ready, told as it happens.

mod input;
mod screen;
mod story;

use std::{
    path::PathBuf,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use sandbox::{
    Change, Object, Operator, Package, Sandbox,
    kinds::{DSC, DSCI, SERVICE},
};

use self::{input::Input, screen::Screen, story::Story};
use crate::{PREREQUISITES, built, ensure_writable, manifests_folder, save};

/// Long enough to watch the operator wait, and far shorter than on a real cluster.
const MESH_DELAY: Duration = Duration::from_secs(2);
const KNATIVE_DELAY: Duration = Duration::from_secs(2);
const POD_DELAY: Duration = Duration::from_secs(1);

/// How often the screen catches up with the stand-ins. The times on it are not rounded to this.
const REFRESH: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mesh {
    /// Service Mesh 2, on OpenShift
    Maistra,
    /// Service Mesh 3, on OpenShift
    Sail,
    /// Istio from Helm and the Knative Operator, on plain Kubernetes
    Istio,
}

#[derive(clap::Args)]
pub struct Options {
    /// Your own DSCInitialization and DataScienceCluster, in place of config/samples/platform.yaml. Repeatable; `-` is
    /// standard input
    #[arg(short, long = "filename", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The mesh that the cluster offers [default: istio if the file's mesh is Unmanaged, else maistra]
    #[arg(long)]
    mesh: Option<Mesh>,
    /// Keep the cluster running until Ctrl-C, and print its kubeconfig
    #[arg(long)]
    keep: bool,
    /// A folder of component manifests, laid out as for DEFAULT_MANIFESTS_PATH. Without it there is only the built-in
    /// KServe
    #[arg(long, value_name = "PATH", value_parser = manifests_folder)]
    manifests: Option<PathBuf>,
    /// Give up when the platform is not Ready this long after the apply
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u64,
    /// Save the output as an SVG picture of a terminal, if the platform becomes Ready
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let input = Input::read(&options.files)?;
    options.picture.as_deref().map(ensure_writable).transpose()?;
    let screen = &Screen::default();
    let sandbox = timed(screen, "Started etcd and kube-apiserver", Sandbox::start)?;
    let mesh = options.mesh.unwrap_or(if input.brings_own_mesh() { Mesh::Istio } else { Mesh::Maistra });
    let mut operator = prepare(screen, &sandbox, mesh, options)?;
    let outcome = install(screen, &sandbox, &mut operator, &input, Duration::from_secs(options.timeout));
    print_cast(screen);
    if let (Some(file), Ok(())) = (&options.picture, &outcome) {
        save(file, &screen.picture())?;
    }
    if !options.keep {
        return outcome;
    }

    if let Err(error) = outcome {
        eprintln!("\nerror: {error:#}");
    }
    println!("\nThe cluster runs until you press Ctrl-C. In another terminal:\n");
    println!("  export KUBECONFIG={}", sandbox.kubeconfig().display());
    println!("  {} get dsci,dsc", sandbox.tools().path("kubectl").unwrap_or("kubectl".into()).display());
    println!("  tail -f {}", sandbox.dir().join("operator.log").display());
    loop {
        thread::park();
    }
}

fn prepare(screen: &Screen, sandbox: &Sandbox, mesh: Mesh, options: &Options) -> Result<Operator> {
    timed(screen, "Installed stand-ins for the service mesh and Knative", || {
        sandbox.mesh.set_delay(MESH_DELAY);
        sandbox.knative.set_delay(KNATIVE_DELAY);
        sandbox.kubelet.set_delay(POD_DELAY);
        sandbox.answer_all_webhooks();
        let openshift_with = |packages| sandbox.become_openshift().and_then(|()| sandbox.install(packages));
        match mesh {
            Mesh::Maistra => openshift_with(&PREREQUISITES),
            Mesh::Sail => openshift_with(&[Package::Sail, Package::Serverless]),
            Mesh::Istio => {
                sandbox.install_istiod()?;
                sandbox.install_gateway(SERVICE.at("istio-ingress", "istio-ingress"))?;
                sandbox.install_knative_operator()
            }
        }
    })?;
    let mut launch =
        timed(screen, "Installed the operator's CRDs", || sandbox.operator(built("dsc-operator")?).install_crds())?;
    timed(screen, "Started kube-controller-manager", || sandbox.start_controller_manager())?;
    if let Some(folder) = &options.manifests {
        launch = launch.manifests(folder);
    }
    timed(screen, "Started the operator", || launch.start())
}

fn timed<T>(screen: &Screen, what: &str, step: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let value = step()?;
    screen.print(&format!("{what} in {:.1} s", start.elapsed().as_secs_f64()));
    Ok(value)
}

/// Applies the input, and follows it until it is Ready or cannot become so.
fn install(
    screen: &Screen,
    sandbox: &Sandbox,
    operator: &mut Operator,
    input: &Input,
    timeout: Duration,
) -> Result<()> {
    let (sender, reports) = mpsc::channel();
    for kind in [DSCI, DSC] {
        let sender = sender.clone();
        sandbox.keep(sandbox.watch(kind, move |change| {
            if let Change::Applied(object) = change {
                let _ = sender.send((Instant::now(), object));
            }
        })?);
    }

    screen.print("");
    let mut story = Story::begin(screen, sandbox.marks.clone());
    apply(sandbox, &story, &input.objects)?;

    while story.age() < timeout {
        ensure!(operator.is_running(), "the operator exited\n{}", sandbox.diagnosis());
        let Ok((at, object)) = reports.recv_timeout(REFRESH) else {
            story.catch_up(Instant::now());
            continue;
        };
        story.catch_up(at);
        if !object.is_current() {
            continue;
        }
        ensure!(!object.is_true("Stalled"), "{} is Stalled: {}", object.id(), object.message("Stalled"));
        if object.is_ready() {
            story.ready(at, &object);
        }
        if input.is_goal(&object) {
            if object.is_ready() {
                apply(sandbox, &story, &input.models)?;
                story.end(at);
                return Ok(());
            }
            story.awaited = object.message("Ready").into();
        }
    }
    bail!("not Ready after {} s: {}", timeout.as_secs(), story.awaited)
}

fn apply(sandbox: &Sandbox, story: &Story, objects: &[(String, Object)]) -> Result<()> {
    for (source, object) in objects {
        sandbox.apply(object).map_err(refusal).with_context(|| format!("{source}: cannot apply {}", object.id()))?;
        story.tell(Instant::now(), "you", &format!("applied {} from {source}", object.id()));
    }
    Ok(())
}

/// The API server's own words, without the request around them.
fn refusal(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(kube::Error::Api(status)) => anyhow::anyhow!("{}", status.message),
        _ => error,
    }
}

fn print_cast(screen: &Screen) {
    let [mesh, knative, pod] = [MESH_DELAY, KNATIVE_DELAY, POD_DELAY].map(|delay| delay.as_secs());
    screen.print(&format!(
        "
Real:       etcd, kube-apiserver, kube-controller-manager and the operator.
Stand-ins:  OpenShift, OLM, the service mesh (takes {mesh} s), Knative ({knative} s), the kubelet ({pod} s) and KServe's webhooks.
            They write what the real ones would. No container runs, so no model can be served here."
    ));
}
