//! Tells of a changed status: one log line, an Event, and how long the waits took.

use std::{collections::HashMap, time::Duration};

use dsc_operator_api::{
    Reason,
    status::{READY, STALLED, Status},
};
use k8s_openapi::api::core::v1::ObjectReference;
use kube::{
    ResourceExt,
    api::DynamicObject,
    runtime::events::{self, Event, EventType},
};
use tokio::time::Instant;

use crate::{Client, Descriptor, Severity, apply::Owner, metrics, object::DynamicExt, plan::Details, with_timeout};

/// The API server's limit on an Event's note.
const MAX_NOTE_BYTES: usize = 1024;

#[derive(Default)]
pub struct Recorder {
    /// By the condition's type. A condition's own time has whole seconds only.
    waiting_since: HashMap<&'static str, Instant>,
    /// The types of the warnings in each resource's last status, written or not.
    warned: HashMap<String, Vec<String>>,
}

impl Recorder {
    /// Measures how long waits take. Call it for every new status, even one whose write is put off.
    pub fn time_waits(&mut self, descriptor: &Descriptor, status: &Status<Details>) {
        if let Some(took) = self.time(READY, status) {
            metrics::became_ready(descriptor.name, took);
        }
        for prerequisite in descriptor.prerequisites {
            if let Some((metric, took)) = prerequisite.metric.zip(self.time(prerequisite.condition, status)) {
                metrics::waited(metric, took);
            }
        }
    }

    /// Publishes an Event for each new warning, as an Event outlasts a resource that is about to go. Only the resource
    /// that mirrors its children does so, as its status repeats their warnings.
    pub fn announce_warnings(&mut self, client: &Client, owner: &Owner, status: &Status<Details>) {
        if !owner.descriptor.mirrors_children {
            return;
        }
        let warnings = |status: &Status<Details>| -> Vec<_> {
            status.conditions.iter().filter(|stored| Severity::of(stored) == Severity::Warning).cloned().collect()
        };
        let types = |status| warnings(status).into_iter().map(|warning| warning.type_).collect();
        let known = self.warned.insert(owner.object.name_any(), types(status)).unwrap_or_else(|| types(&owner.status));
        for warning in warnings(status).iter().filter(|warning| !known.contains(&warning.type_)) {
            publish_event(client, &owner.object, EventType::Warning, &Reason::from(&*warning.reason), &warning.message);
        }
    }

    /// Logs a change of `Ready` and publishes its Event. Call it when `status` has been written, and `owner` still has
    /// the old one.
    pub fn written(&self, client: &Client, owner: &Owner, status: &Status<Details>) {
        let [old, new] = [&owner.status, status].map(|status| status.condition(READY).cloned().unwrap_or_default());
        let ready = status.is_true(READY);
        let stalled = status.is_true(STALLED);
        if (&old.reason, &old.message) != (&new.reason, &new.message) {
            let kind = &owner.descriptor.gvk.kind;
            let name = owner.object.name_any();
            tracing::info!(kind, name, ready, stalled, reason = new.reason, detail = new.message, "state changed");
        }
        let reason = Reason::from(&*new.reason);
        if old.reason != new.reason && reason != Reason::Applying {
            let is_bad = stalled || matches!(reason, Reason::Error | Reason::AccessDenied);
            let type_ = if is_bad { EventType::Warning } else { EventType::Normal };
            publish_event(client, &owner.object, type_, &reason, &new.message);
        }
    }

    /// How long the wait on a condition took, if it has just ended.
    fn time(&mut self, type_: &'static str, status: &Status<Details>) -> Option<Duration> {
        let severity = status.condition(type_).map(Severity::of);
        if severity == Some(Severity::Waiting) {
            self.waiting_since.entry(type_).or_insert_with(Instant::now);
            return None;
        }
        self.waiting_since.remove(type_).filter(|_| severity == Some(Severity::Ok)).map(|since| since.elapsed())
    }
}

/// In the background and only once: the status is the record, and an Event must never delay it.
pub fn publish_event(client: &Client, about: &DynamicObject, type_: EventType, reason: &Reason, note: &str) {
    let reference = ObjectReference {
        api_version: Some(about.gvk().api_version()),
        kind: Some(about.gvk().kind),
        name: about.metadata.name.clone(),
        namespace: about.namespace(),
        uid: about.uid(),
        ..ObjectReference::default()
    };
    let note = Some(note[..note.floor_char_boundary(MAX_NOTE_BYTES)].into());
    let event = Event { type_, reason: reason.to_string(), note, action: "Reconcile".into(), secondary: None };
    // Each Event gets a new recorder, as kube's recorder drops the note of an Event whose reason it has seen before.
    let recorder = events::Recorder::new(client.kube(), "dsc-operator".into());
    let fence = client.fence().clone();
    tokio::spawn(async move {
        let Some(_permit) = fence.permit() else { return };
        if let Err(failure) = with_timeout("event", recorder.publish(&event, &reference)).await {
            tracing::debug!(%failure, "an Event was lost");
        }
    });
}
