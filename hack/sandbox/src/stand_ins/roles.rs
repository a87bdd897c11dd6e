//! The status that Maistra, Knative's operator, Authorino's operator and a kubelet would cause.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Role, Stage};
use crate::{Api, Kind, Object, crds, kinds::*};

/// Conditions from `(type, status, reason)`. An empty reason is left out, as the real controllers do.
pub(super) fn conditions(rows: &[(&str, &str, &str)]) -> Value {
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let condition = |(name, status, reason): &(&str, &str, &str)| {
        let mut condition = json!({"type": name, "status": status, "lastTransitionTime": now});
        if !reason.is_empty() {
            condition["reason"] = json!(reason);
        }
        condition
    };
    rows.iter().map(condition).collect()
}

pub struct Mesh;

impl Role for Mesh {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![CONTROL_PLANE]
    }

    fn subject(&self, _: &Object) -> Option<String> {
        Some("mesh".into())
    }

    fn show(&self, api: &Api, control_plane: &Object, stage: Stage) -> Result<()> {
        let parts = ["istio-discovery", "istio-ingress", "mesh-config"];
        let (first, rest, none) = (&parts[..1], &parts[1..], &parts[..0]);
        let readiness = |ready: &[&str], unready: &[&str], pending: &[&str]| json!({"components": {"ready": ready, "unready": unready, "pending": pending}});
        let (created, pausing, done) =
            (("False", "ResourceCreated"), ("False", "PausingInstall"), ("True", "InstallSuccessful"));
        let (installed, reconciled, ready, readiness) = match stage {
            Stage::Accepted => (created, created, created, json!({})),
            Stage::Starting => (created, pausing, pausing, readiness(none, first, rest)),
            Stage::Ready => (done, done, ("True", "ComponentsReady"), readiness(&parts, none, none)),
            Stage::Degraded => (done, done, ("False", "ComponentsNotReady"), readiness(rest, first, none)),
        };
        let rows = [("Installed", installed), ("Reconciled", reconciled), ("Ready", ready)];
        let rows = rows.map(|(name, (status, reason))| (name, status, reason));
        let mut status = json!({"conditions": conditions(&rows), "readiness": readiness});
        // Maistra records a generation only when a whole pass has succeeded.
        if reconciled == done {
            status["observedGeneration"] = control_plane.generation().into();
        }
        api.set_status(control_plane, status).map(drop)
    }
}

pub struct Member;

impl Role for Member {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![MEMBER]
    }

    fn subject(&self, member: &Object) -> Option<String> {
        Some(format!("member {}", member.namespace()))
    }

    fn show(&self, api: &Api, member: &Object, stage: Stage) -> Result<()> {
        let report = |status, reason| {
            let conditions = conditions(&[("Reconciled", status, reason), ("Ready", status, reason)]);
            api.set_status(member, json!({"conditions": conditions, "observedGeneration": member.generation()}))
        };
        let reference = |field| member.text(&format!("/spec/controlPlaneRef/{field}"));
        let mesh = CONTROL_PLANE.at(reference("namespace"), reference("name"));
        match stage {
            Stage::Accepted | Stage::Starting => Ok(()),
            Stage::Degraded => report("False", "ErrorConfiguringNamespace").map(drop),
            Stage::Ready if !api.has(mesh)? => {
                report("False", "ErrorControlPlaneMissing")?;
                bail!("there is no {mesh}")
            }
            Stage::Ready => {
                let joined = json!({"metadata": {"labels": {"maistra.io/member-of": mesh.namespace}}});
                api.merge(NAMESPACE.named(member.namespace()), joined)?;
                report("True", "").map(drop)
            }
        }
    }
}

pub struct Knative;

impl Role for Knative {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![KNATIVE_SERVING]
    }

    fn subject(&self, _: &Object) -> Option<String> {
        Some("knative".into())
    }

    fn show(&self, api: &Api, serving: &Object, stage: Stage) -> Result<()> {
        if stage != Stage::Accepted && !api.has(CRD.named("services.serving.knative.dev"))? {
            api.install_crds(&crds::of(&[crds::KNATIVE_SERVING])?)?;
        }
        let (available, reason, installed) = match stage {
            Stage::Accepted => ("Unknown", "", "Unknown"),
            Stage::Starting => ("False", "NotReady", "Unknown"),
            Stage::Ready => ("True", "", "True"),
            Stage::Degraded => ("False", "NotReady", "True"),
        };
        let conditions = conditions(&[
            ("DependenciesInstalled", installed, ""),
            ("DeploymentsAvailable", available, reason),
            ("InstallSucceeded", installed, ""),
            ("Ready", available, reason),
            ("VersionMigrationEligible", "True", ""),
        ]);
        let mut status = json!({"conditions": conditions, "observedGeneration": serving.generation()});
        if installed == "True" {
            status["version"] = "1.17.0".into();
        }
        api.set_status(serving, status).map(drop)
    }
}

pub struct Authorino;

impl Role for Authorino {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![AUTHORINO]
    }

    fn subject(&self, _: &Object) -> Option<String> {
        Some("authorino".into())
    }

    fn show(&self, api: &Api, authorino: &Object, stage: Stage) -> Result<()> {
        if stage == Stage::Accepted {
            return Ok(());
        }
        let mut workload = crate::workload(authorino.namespace(), authorino.name());
        workload["metadata"]["ownerReferences"] = json!([authorino.as_owner()]);
        api.apply_as("authorino-operator", &workload)?;
        let (status, reason) =
            if stage == Stage::Ready { ("True", "Provisioned") } else { ("False", "DeploymentNotReady") };
        api.set_status(authorino, json!({"conditions": conditions(&[("Ready", status, reason)])})).map(drop)
    }
}

pub struct Kubelet;

impl Role for Kubelet {
    fn kinds(&self) -> Vec<Kind<'static>> {
        vec![DEPLOYMENT]
    }

    fn subject(&self, deployment: &Object) -> Option<String> {
        Some(format!("deployment {}", deployment.name()))
    }

    fn show(&self, api: &Api, deployment: &Object, stage: Stage) -> Result<()> {
        let wanted = deployment["spec"]["replicas"].as_i64().unwrap_or(1);
        let (pods, available, progress) = match stage {
            Stage::Accepted => (0, 0, "NewReplicaSetCreated"),
            Stage::Starting => (wanted, 0, "ReplicaSetUpdated"),
            Stage::Ready => (wanted, wanted, "NewReplicaSetAvailable"),
            Stage::Degraded => (wanted, 0, "NewReplicaSetAvailable"),
        };
        let availability = match available == wanted {
            true => ("Available", "True", "MinimumReplicasAvailable"),
            false => ("Available", "False", "MinimumReplicasUnavailable"),
        };
        let status = json!({
            "observedGeneration": deployment.generation(),
            "replicas": pods,
            "updatedReplicas": pods,
            "readyReplicas": available,
            "availableReplicas": available,
            "unavailableReplicas": wanted - available,
            "conditions": conditions(&[availability, ("Progressing", "True", progress)]),
        });
        api.set_status(deployment, status).map(drop)
    }
}
