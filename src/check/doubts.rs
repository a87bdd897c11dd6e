//! What the API server accepts, but the operator would not do as it is written. The rules are the operator's own.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed},
    components::{DeploymentMode, KserveSpec},
    dsc, dsci,
};
use serde::Deserialize;

use super::{Accepted, Problem, Remark, Severity};
use crate::{
    input::{Entry, pointer},
    object::{Object, items},
    plan::{dsc::pipelines_conflict, kserve, unsupported},
};

const COMPONENTS: &str = "/spec/components";
const KSERVE: &str = "/spec/components/kserve";

pub fn of(accepted: &[Accepted]) -> Vec<Problem> {
    let all = |kind: &str| accepted.iter().filter(|it| it.stored.text("/kind") == kind).collect::<Vec<_>>();
    let (dscs, dscis) = (all(dsc::DEFINITION.kind), all(dsci::DEFINITION.kind));
    let mut problems: Vec<_> = seconds(&dscs).chain(seconds(&dscis)).collect();
    for Accepted { entry, stored } in dscs {
        let dsci = dscis.iter().find(|dsci| dsci.entry.file == entry.file).or(dscis.first());
        let pipelines =
            pipelines_conflict(stored).map(|it| Remark::new(pointer(COMPONENTS, "aipipelines"), it.message));
        let serving = serving(stored, dsci.map(|dsci| &dsci.stored));
        let doubts = serving.into_iter().chain(pipelines).chain(downloads(stored)).chain(without_effect(stored));
        problems.extend(doubts.chain(configuration(stored)).map(|doubt| doubt.about(entry, Severity::Warning)));
    }
    problems
}

/// kubectl keeps the last value and sends only that, so the server has nothing to refuse.
pub fn repeated_keys(entry: &Entry) -> impl Iterator<Item = Remark> {
    let doubt = |(at, line)| Remark::new(at, format!("duplicate key: the value on line {line} is lost"));
    entry.repeated_keys().into_iter().map(doubt)
}

fn seconds(of_a_kind: &[&Accepted]) -> impl Iterator<Item = Problem> {
    of_a_kind.iter().skip(1).map(|second| {
        let Accepted { entry, stored: first } = of_a_kind[0];
        let outcome =
            if first.name() == second.stored.name() { "this one replaces it" } else { "only the oldest acts" };
        let message = format!("{} is already at {}:{}, and {outcome}", first.id(), entry.file, entry.line(""));
        Remark::new("/metadata/name", message).about(second.entry, Severity::Warning)
    })
}

fn managed_kserve(dsc: &Object) -> Option<KserveSpec> {
    let block = Some(dsc.at(KSERVE)).filter(|block| block["managementState"] == Managed.to_string())?;
    KserveSpec::deserialize(block).ok()
}

fn configuration(dsc: &Object) -> Vec<Remark> {
    let Some(spec) = managed_kserve(dsc) else { return Vec::new() };
    let at = match (spec.ingress.is_some(), spec.config.is_empty()) {
        (true, true) => pointer(KSERVE, "ingress"),
        (false, false) => pointer(KSERVE, "config"),
        _ => KSERVE.into(),
    };
    let findings = kserve::mode(&spec).map(|mode| kserve::config::review(&spec, mode)).unwrap_or_default();
    findings.into_iter().map(|finding| Remark::new(&at, finding.message)).collect()
}

/// Without a DSCI among the files, the mesh is unknown, and no doubt.
fn serving(dsc: &Object, dsci: Option<&Object>) -> Option<Remark> {
    let spec = managed_kserve(dsc)?;
    let at_mode = |message: String| Remark::new(pointer(KSERVE, "defaultDeploymentMode"), message);
    let mode = match kserve::mode(&spec) {
        Ok(mode) => mode,
        Err(finding) => return Some(at_mode(finding.message)),
    };
    let mesh = ManagementState::deserialize(dsci?.at("/spec/serviceMesh/managementState")).unwrap_or_default();
    if let Err(finding) = kserve::require_mesh(spec.serving.management_state, mesh) {
        return Some(Remark::new(format!("{KSERVE}/serving/managementState"), finding.message));
    }
    let message = "the mode is Serverless but the service mesh is Removed: your Knative needs an ingress of its own";
    (mode == DeploymentMode::Serverless && mesh == Removed).then(|| at_mode(message.into()))
}

fn without_effect(dsc: &Object) -> Vec<Remark> {
    let component = "only Open Data Hub 3 has this component: while it is Managed, the DataScienceCluster is not Ready";
    let setting = "only Open Data Hub 3 acts on this setting: it is stored and has no effect";
    let components =
        unsupported::components(dsc).into_iter().map(|key| Remark::new(pointer(COMPONENTS, key), component));
    let settings = unsupported::settings(dsc).into_iter().map(|path| format!("/{}", path.replace('.', "/")));
    components.chain(settings.map(|at| Remark::new(at, setting))).collect()
}

fn downloads(dsc: &Object) -> impl Iterator<Item = Remark> {
    let blocks = dsc.at(COMPONENTS).as_object().into_iter().flatten();
    let is_on = |block: &serde_json::Value| block["managementState"] == Managed.to_string();
    blocks.filter(move |(_, block)| is_on(block) && !items(&block["devFlags"]["manifests"]).is_empty()).map(
        |(name, _)| {
            let message = "these are downloaded only if the operator's --allow-manifests-from allows each uri";
            Remark::new(format!("{COMPONENTS}/{name}/devFlags/manifests"), message)
        },
    )
}
