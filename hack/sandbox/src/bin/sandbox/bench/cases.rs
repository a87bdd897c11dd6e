//! What is measured. A new case is a row in [`CASES`] and a function.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use sandbox::{COMPONENTS, Operator, Sandbox, crds, kinds::DSC, parse_yaml};
use serde::Serialize;

use super::{
    admission::{self, Creates},
    subject::Subject,
};
use crate::{PREREQUISITES, SAMPLE};

const MESH_DELAY: Duration = Duration::from_secs(6);
const KNATIVE_DELAY: Duration = Duration::from_secs(3);
const POD_DELAY: Duration = Duration::from_secs(1);
const LATENESS: Duration = Duration::from_secs(30);

/// The one case that needs a folder of manifests.
pub const ALL_COMPONENTS: &str = "all";
/// The one case that goes on to create models.
const ADMISSION: &str = "admission";

pub const CASES: &[Case] = &[
    Case { name: "start", measures: "process start to /readyz", reference: None, play: start },
    Case { name: "instant", measures: "apply to Ready, instant prerequisites", reference: None, play: instant },
    Case {
        name: "slow",
        measures: "apply to Ready, prerequisites take 10 s",
        reference: Some(MESH_DELAY.saturating_add(KNATIVE_DELAY).saturating_add(POD_DELAY)),
        play: slow,
    },
    Case { name: "late", measures: "arrival to Ready, operators 30 s late", reference: Some(LATENESS), play: late },
    Case { name: ADMISSION, measures: "apply to Ready, with our webhook", reference: None, play: with_webhook },
    Case { name: ALL_COMPONENTS, measures: "apply to Ready, all 14 components", reference: None, play: all },
];

pub struct Case {
    pub name: &'static str,
    pub measures: &'static str,
    /// The wait that the case imposes, which the measured time is compared with.
    pub reference: Option<Duration>,
    /// Gets a new cluster that looks like OpenShift. Returns the operator, still running, and the measured time.
    play: fn(&Sandbox, &Subject) -> Result<(Operator, Duration)>,
}

/// One run. The counts and the peak are over the operator's whole life.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    pub seconds: f64,
    pub requests: usize,
    pub writes: usize,
    /// Only Linux tells it.
    #[serde(rename = "peakMemoryMiB")]
    pub peak_memory_mib: Option<f64>,
    #[serde(rename = "createMilliseconds", skip_serializing_if = "Option::is_none")]
    pub creates: Option<Creates>,
}

impl Case {
    pub fn run(&self, subject: &Subject) -> Result<Sample> {
        let sandbox = Sandbox::start()?;
        sandbox.become_openshift()?;
        let (operator, time) = (self.play)(&sandbox, subject)?;
        let creates = (self.name == ADMISSION).then(|| admission::measure(&sandbox)).transpose()?;
        let requests = sandbox.requests()?;
        Ok(Sample {
            seconds: time.as_secs_f64(),
            requests: requests.len(),
            writes: requests.iter().filter(|request| request.is_write()).count(),
            peak_memory_mib: operator.peak_memory().ok().map(|bytes| bytes as f64 / f64::from(1 << 20)),
            creates,
        })
    }
}

fn start(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    sandbox.install(&PREREQUISITES)?;
    subject.start(sandbox)
}

fn instant(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    let (operator, _) = start(sandbox, subject)?;
    Ok((operator, time_to_ready(sandbox, || apply_sample(sandbox))?))
}

fn slow(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    sandbox.mesh.set_delay(MESH_DELAY);
    sandbox.knative.set_delay(KNATIVE_DELAY);
    sandbox.kubelet.set_delay(POD_DELAY);
    instant(sandbox, subject)
}

fn late(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    let (operator, _) = subject.start(sandbox)?;
    apply_sample(sandbox)?;
    // The outage is the point: it is when an operator's back-off grows.
    thread::sleep(LATENESS);
    Ok((operator, time_to_ready(sandbox, || sandbox.install(&PREREQUISITES))?))
}

fn with_webhook(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    sandbox.install(&PREREQUISITES)?;
    let (operator, _) = subject.start_with_webhook(sandbox, &sandbox.route_operator_webhook()?.to_string())?;
    Ok((operator, time_to_ready(sandbox, || apply_sample(sandbox))?))
}

fn all(sandbox: &Sandbox, subject: &Subject) -> Result<(Operator, Duration)> {
    sandbox.install_crds(&crds::of(&[crds::OPENSHIFT_EXTRAS]))?;
    sandbox.answer_all_webhooks();
    let (operator, _) = start(sandbox, subject)?;
    let mut platform = parse_yaml(SAMPLE)?;
    for dsc in platform.iter_mut().filter(|it| it.id().kind == DSC) {
        COMPONENTS.iter().for_each(|key| dsc["spec"]["components"][key]["managementState"] = "Managed".into());
    }
    Ok((operator, time_to_ready(sandbox, || sandbox.apply_all(&platform))?))
}

fn apply_sample(sandbox: &Sandbox) -> Result<()> {
    sandbox.apply_all(&parse_yaml(SAMPLE)?)
}

/// From the start of `cause` until a watch sees the DataScienceCluster Ready.
fn time_to_ready(sandbox: &Sandbox, cause: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    cause()?;
    let ready = sandbox.until_marked("dsc ready")?;
    let served = sandbox.marks.at("deployment kserve-controller-manager ready");
    ensure!(served.is_some_and(|at| start < at && at < ready), "Ready came before KServe\n{}", sandbox.diagnosis());
    Ok(ready - start)
}
