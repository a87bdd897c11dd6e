//! Tells of a changed status: one log line, an Event, and how long the waits took.

use std::{collections::HashMap, time::Duration};

use k8s_openapi::api::core::v1::ObjectReference;
use kube::runtime::events::{Event, EventType, Recorder};
use serde_json::Value;
use tokio::time::Instant;

use super::{READY, STALLED};
use crate::{
    cluster::{Cluster, within_deadline},
    metrics,
    object::Object,
};

/// The API server's limit on an Event's note.
const LONGEST_NOTE: usize = 1024;
/// The conditions that stand for a prerequisite, with its name in metrics.
const PREREQUISITES: [(&str, &str); 3] =
    [("MeshAvailable", "mesh"), ("KnativeAvailable", "knative"), ("CapabilityServiceMeshAuthorization", "authorino")];

pub struct Announcer {
    key: &'static str,
    cluster: Cluster,
    /// Conditions keep whole seconds only.
    waiting_since: HashMap<&'static str, Instant>,
}

impl Announcer {
    pub fn new(key: &'static str, cluster: Cluster) -> Self {
        Self { key, cluster, waiting_since: HashMap::new() }
    }

    /// For every new status, also one that is not written yet.
    pub fn time_waits(&mut self, after: &Object) {
        if let Some(took) = self.time(READY, after) {
            metrics::became_ready(self.key, took);
        }
        for (condition, prerequisite) in PREREQUISITES {
            // The DSCI repeats what its mesh says.
            if let Some(took) = self.time(condition, after).filter(|_| !after.is(&crate::kinds::DSCI)) {
                metrics::waited(prerequisite, took);
            }
        }
    }

    pub fn changed(&self, before: &Object, after: &Object) {
        let (old, new) = (before.condition(READY), after.condition(READY));
        let text = |field: &str| new[field].as_str().unwrap_or_default();
        if old["message"] != new["message"] || old["reason"] != new["reason"] {
            let (ready, stalled) = (after.is_true(READY), after.is_true(STALLED));
            let (kind, name) = (after.text("/kind"), after.name());
            tracing::info!(
                kind,
                name,
                ready,
                stalled,
                reason = text("reason"),
                detail = text("message"),
                "state changed"
            );
        }
        if old["reason"] != new["reason"] && text("reason") != "Applying" {
            let is_bad = after.is_true(STALLED) || ["Error", "AccessDenied"].contains(&text("reason"));
            self.publish(after, is_bad, text("reason"), text("message"));
        }
    }

    /// How long the wait on `condition` took, if it has just ended.
    fn time(&mut self, condition: &'static str, object: &Object) -> Option<Duration> {
        let found: &Value = object.condition(condition);
        if found["status"] == "False" && found["severity"].is_null() {
            self.waiting_since.entry(condition).or_insert_with(Instant::now);
            return None;
        }
        self.waiting_since.remove(condition).filter(|_| found["status"] == "True").map(|since| since.elapsed())
    }

    /// In the background and only once: the status is the record, and an Event must never delay it.
    pub fn publish(&self, about: &Object, is_bad: bool, reason: &str, message: &str) {
        let field = |pointer| Some(about.text(pointer).to_owned());
        let reference = ObjectReference {
            api_version: field("/apiVersion"),
            kind: field("/kind"),
            name: field("/metadata/name"),
            namespace: field("/metadata/namespace").filter(|name| !name.is_empty()),
            uid: field("/metadata/uid"),
            ..ObjectReference::default()
        };
        let event = Event {
            type_: if is_bad { EventType::Warning } else { EventType::Normal },
            reason: reason.into(),
            note: Some(message[..message.floor_char_boundary(LONGEST_NOTE)].into()),
            action: "Reconcile".into(),
            secondary: None,
        };
        // A recorder of its own, as one that has seen the reason before drops the new note.
        let recorder = Recorder::new(self.cluster.client(), "dsc-operator".into());
        let mandate = self.cluster.mandate();
        tokio::spawn(async move {
            let Some(_permit) = mandate.permit() else { return };
            if let Err(failure) = within_deadline("event", recorder.publish(&event, &reference)).await {
                tracing::debug!(%failure, "an Event was lost");
            }
        });
    }
}
