//! What is measured. A new case is a row in [`CASES`] and a function.

use std::{process::Command, thread, time::Duration};

use anyhow::{Result, ensure};
use sandbox::{
    COMPONENTS, KueueCertificate, Object, Operator, Request, Sandbox, StandIn, crds, kinds::DSC, parse_yaml,
};

use super::{
    Options, admission, floor, judge, large,
    results::Sample,
    subject::{Subject, time_of},
    traffic,
};
use crate::{PREREQUISITES, SAMPLE};

const MESH_DELAY: Duration = Duration::from_secs(6);
const KNATIVE_DELAY: Duration = Duration::from_secs(3);
const POD_DELAY: Duration = Duration::from_secs(1);

pub const CASES: &[Case] = &[
    Case { name: "start", measures: "process start to /readyz", class: Class::Alone, play: start },
    Case { name: "instant", measures: "apply to Ready, instant prerequisites", class: Class::Alone, play: instant },
    Case { name: "admission", measures: "creates of models, with our webhook", class: Class::Alone, play: admit },
    Case { name: "slow", measures: "apply to Ready, prerequisites take 10 s", class: Class::Compared, play: slow },
    Case { name: "late", measures: "arrival of late operators to Ready", class: Class::Compared, play: late },
    Case { name: "all", measures: "apply to Ready, all 14 components", class: Class::Complete, play: all },
    Case { name: "busy", measures: "apply to Ready among busy namespaces", class: Class::Busy, play: large::busy },
    Case { name: "bundle", measures: "a new CA bundle to every namespace", class: Class::Wide, play: large::bundle },
];

pub struct Case {
    pub name: &'static str,
    pub measures: &'static str,
    pub class: Class,
    play: fn(&Trial) -> Result<Sample>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Alone,
    /// The peer runs it too.
    Compared,
    /// The peer runs it too, and it needs every component's manifests.
    Complete,
    /// On request, with no namespaces and with the first of `--namespaces`.
    Busy,
    /// On request, with each of `--namespaces`.
    Wide,
}

/// One run of a case, on a new cluster that looks like OpenShift.
pub struct Trial<'a> {
    pub sandbox: Sandbox,
    pub subject: &'a Subject,
    pub options: &'a Options,
    pub namespaces: usize,
}

impl Case {
    pub fn run(&self, subject: &Subject, options: &Options, namespaces: usize) -> Result<Sample> {
        let sandbox = Sandbox::start()?;
        sandbox.become_openshift()?;
        if options.manifests.is_some() {
            sandbox.install_crds(&crds::of(&[crds::OPENSHIFT_EXTRAS])?)?;
            sandbox.answer_all_webhooks();
        }
        (self.play)(&Trial { sandbox, subject, options, namespaces })
    }
}

impl Trial<'_> {
    /// Installs the prerequisites, then starts the operator.
    pub fn start(&self) -> Result<Operator> {
        self.sandbox.install(&PREREQUISITES)?;
        Ok(self.subject.start(&self.sandbox)?.0)
    }

    /// Only the peer may miss the limit or claim Ready too soon. From ours, either is a failure.
    pub fn time_to_ready(&self, operator: &Operator, cause: impl FnOnce() -> Result<()>) -> Result<Sample> {
        let (sandbox, limit) = (&self.sandbox, self.options.limit());
        let cpu_times = || [operator.cpu_time().ok(), sandbox.api_server_cpu_time().ok()];
        let (before, finish, after) = (cpu_times(), judge::time_to_ready(sandbox, limit, cause)?, cpu_times());
        let [operator_cpu_seconds, server_cpu_seconds] =
            [0, 1].map(|who| Some((after[who]? - before[who]?).as_secs_f64()));
        if !self.subject.is_peer() {
            ensure!(finish.early_claim.is_none(), "Ready came before it was true\n{}", sandbox.diagnosis());
            ensure!(finish.time.is_some(), "not Ready after {limit:?}\n{}", sandbox.diagnosis());
        } else if finish.time.is_none() {
            eprintln!("{}", sandbox.diagnosis());
        }
        Ok(Sample {
            seconds: finish.time.unwrap_or(limit).as_secs_f64(),
            is_unfinished: finish.time.is_none(),
            early_claim_seconds: finish.early_claim.map(|at| at.as_secs_f64()),
            operator_cpu_seconds,
            server_cpu_seconds,
            ..Sample::default()
        })
    }

    pub fn apply(&self, operator: &Operator, platform: &[Object]) -> Result<Sample> {
        self.time_to_ready(operator, || self.sandbox.apply_all(platform))
    }

    /// Adds what the operator has cost so far.
    pub fn with_costs(&self, operator: &Operator, sample: Sample) -> Result<Sample> {
        Ok(costs(operator, &self.sandbox.requests()?, sample))
    }

    /// Adds what the whole install cost, with whatever follows Ready, and then what a restart does.
    fn with_restart(&self, mut operator: Operator, sample: Sample) -> Result<Sample> {
        if sample.is_unfinished {
            return self.with_costs(&operator, sample);
        }
        let sample = costs(&operator, &traffic::when_quiet(&self.sandbox)?, sample);
        operator.kill();
        let before = self.sandbox.writes()?.len();
        operator.restart()?;
        Ok(Sample { restart_writes: Some(traffic::writes(&traffic::when_quiet(&self.sandbox)?) - before), ..sample })
    }
}

pub fn platform() -> Result<Vec<Object>> {
    parse_yaml(SAMPLE)
}

fn costs(operator: &Operator, requests: &[Request], sample: Sample) -> Sample {
    Sample {
        requests: requests.len(),
        writes: traffic::writes(requests),
        objects_made: traffic::objects_made(requests),
        peak_memory_mib: operator.peak_memory().ok().map(|bytes| bytes as f64 / f64::from(1 << 20)),
        ..sample
    }
}

fn start(trial: &Trial) -> Result<Sample> {
    trial.sandbox.install(&PREREQUISITES)?;
    let (operator, time) = trial.subject.start(&trial.sandbox)?;
    let mut sample = Sample { seconds: time.as_secs_f64(), ..Sample::default() };
    if let Some(folder) = &trial.options.manifests {
        let mut kustomize = Command::new(trial.sandbox.tools().path("kustomize")?);
        let render = time_of(kustomize.arg("build").arg(folder.join("kserve/overlays/odh")))?;
        sample.cold_render_seconds = Some(render.as_secs_f64());
    }
    trial.with_costs(&operator, sample)
}

fn instant(trial: &Trial) -> Result<Sample> {
    let operator = trial.start()?;
    trial.with_costs(&operator, trial.apply(&operator, &platform()?)?)
}

fn admit(trial: &Trial) -> Result<Sample> {
    trial.sandbox.install(&PREREQUISITES)?;
    let webhook = format!("--webhook-bind-address={}", trial.sandbox.route_operator_webhook()?);
    let (operator, _) = trial.subject.start_with(&trial.sandbox, &[webhook])?;
    let sample = trial.apply(&operator, &platform()?)?;
    trial.with_costs(
        &operator,
        Sample { create_milliseconds: Some(admission::measure(&trial.sandbox, &operator)?), ..sample },
    )
}

fn slow(trial: &Trial) -> Result<Sample> {
    trial.sandbox.mesh.set_delay(MESH_DELAY);
    trial.sandbox.knative.set_delay(KNATIVE_DELAY);
    trial.sandbox.kubelet.set_delay(POD_DELAY);
    let operator = trial.start()?;
    let wait_seconds = Some((MESH_DELAY + KNATIVE_DELAY + POD_DELAY).as_secs_f64());
    let sample = trial.apply(&operator, &platform()?)?;
    trial.with_restart(operator, Sample { wait_seconds, ..sample })
}

fn late(trial: &Trial) -> Result<Sample> {
    let (operator, _) = trial.subject.start(&trial.sandbox)?;
    trial.sandbox.apply_all(&platform()?)?;
    // The outage is the point: it is when an operator's back-off grows.
    let outage = Duration::from_secs(trial.options.late.into());
    thread::sleep(outage);
    let sample = trial.time_to_ready(&operator, || trial.sandbox.install(&PREREQUISITES))?;
    trial.with_costs(&operator, Sample { wait_seconds: Some(outage.as_secs_f64()), ..sample })
}

fn all(trial: &Trial) -> Result<Sample> {
    let mut platform = platform()?;
    for dsc in platform.iter_mut().filter(|it| it.id().kind == DSC) {
        COMPONENTS.iter().for_each(|key| dsc["spec"]["components"][key]["managementState"] = "Managed".into());
    }
    let kueue = StandIn::default();
    kueue.play(KueueCertificate::new()?, &trial.sandbox, &trial.sandbox.marks)?;
    let operator = trial.start()?;
    let sample = trial.apply(&operator, &platform)?;
    let sample = trial.with_restart(operator, sample)?;
    let crds_alone_seconds = (!trial.subject.is_peer()).then(|| floor::crds_alone(&trial.sandbox)).transpose()?;
    Ok(Sample { crds_alone_seconds, ..sample })
}
