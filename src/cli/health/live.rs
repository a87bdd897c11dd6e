//! What a cluster tells beyond an object's status: a model's pods, what it rests on, and whether anything checks who
//! calls it.

use std::collections::HashMap;

use dsc_operator_api::{components::Kserve, dsc::DataScienceCluster, dsci::DSCInitialization};
use dsc_operator_engine::{Client, Role, object::Kind, prelude::*, status::pods::is_ready};
use k8s_openapi::api::core::v1::{Event, Namespace, Pod};
use kube::api::ListParams;
use serde_json::json;

use super::{
    reads::{get, if_permitted, list},
    rules::{Assessment, Health, assess},
    support::Support,
};
use crate::{
    cli::{
        models::{cause_in_pods, cause_in_status, first_bytes, storage_uris},
        status::is_behind_initialization,
    },
    components::kserve::{
        InferenceService, LLMInferenceService,
        auth::authentication::{Check, Protection},
        guard::GUARDED,
        models,
    },
};

/// By the namespace and the name of their model.
type Pods = HashMap<(String, String), Vec<Pod>>;

/// The message of the latest error, by the UID of its model.
type Events = HashMap<String, String>;

/// Each part is `None` for a user who may not read it, and then changes no verdict.
pub struct Surroundings {
    client: Client,
    pods: Option<Pods>,
    kserve: Option<Kserve>,
    dsci: Option<DynamicObject>,
    protection: Option<Protection>,
    namespaces: HashMap<String, Namespace>,
    events: Events,
    support: Support,
}

impl Surroundings {
    pub async fn read(client: &Client, namespace: Option<&str>) -> Fact<Self> {
        let (pods, namespaces, events, kserve, dsci, support) = tokio::try_join!(
            pods(client, namespace),
            namespaces(client, namespace),
            events(client, namespace),
            active::<Kserve>(client),
            active::<DSCInitialization>(client),
            Support::read(client, namespace),
        )?;
        let kserve = kserve.and_then(|kserve| kserve.parse::<Kserve>().ok());
        let initialization = dsci.as_ref().and_then(|dsci| dsci.parse::<DSCInitialization>().ok());
        let mesh = initialization.map(|dsci| dsci.spec.service_mesh.management_state).unwrap_or_default();
        let protection = kserve.as_ref().map(|kserve| Protection::of(kserve, mesh));
        Ok(Self { client: client.clone(), pods, kserve, dsci, protection, namespaces, events, support })
    }

    /// `None` for a kind that has no check.
    pub async fn assess(&mut self, object: &DynamicObject) -> Fact<Option<Assessment>> {
        let Some(mut assessment) = assess(&json!(object)) else { return Ok(None) };
        if object.is::<DataScienceCluster>() && is_behind_initialization(object, self.dsci.as_ref()) {
            assessment.health = Health::Progressing;
            assessment.message = "the operator has not seen the DSCInitialization's present spec yet".into();
        }
        let is_model = object.is::<InferenceService>();
        let own_pods =
            self.pods.as_ref().and_then(|all| all.get(&(assessment.namespace.clone(), assessment.name.clone())));
        let has_open_pod = own_pods.into_iter().flatten().any(|pod| is_ready(pod) && pod.label(GUARDED).is_none());
        let was_healthy = assessment.health == Health::Healthy;
        if is_model {
            self.amend(&mut assessment, object).await?;
        }
        if was_healthy
            && (is_model || object.is::<LLMInferenceService>())
            && let Some((health, message)) = self.support.lack(object, self.kserve.as_ref()).await?
        {
            assessment.health = health;
            assessment.message = message;
        }
        if is_model && let Some(gap) = self.authentication_gap(object, has_open_pod) {
            assessment.message += &format!("; warning: it needs a token and is open, as {gap}");
        }
        Ok(Some(assessment))
    }

    async fn amend(&mut self, assessment: &mut Assessment, model: &DynamicObject) -> Fact<()> {
        if model.is_terminating() || assessment.health == Health::Suspended {
            return Ok(());
        }
        // ModelMesh's models share pods, which name none of them.
        let all = self.pods.as_mut().filter(|_| models::mode(model) != Some("ModelMesh"));
        let mut own =
            all.map(|all| all.remove(&(assessment.namespace.clone(), assessment.name.clone())).unwrap_or_default());
        own.iter_mut().for_each(|own| own.retain(|pod| !is_abandoned(pod, model)));
        let may_be_zero = *model.data.at("/spec/predictor/minReplicas") == 0;
        let has_no_pod = own.as_ref().is_some_and(|own| !own.iter().any(is_ready));
        // An Event outlasts its cause, so it counts only for the present URI, or while KServe has got no further.
        let event = model.uid().and_then(|uid| self.events.get(&uid));
        let uri = storage_uris(&json!(model))
            .find(|(_, uri)| event.is_some_and(|event| event.contains(&format!("[{uri}] is not supported"))));
        let unsupported = uri.map(|(_, uri)| first_bytes(&format!("KServe does not support its storageUri: {uri}")));
        let has_none = own.as_ref().is_none_or(Vec::is_empty);
        let cause = unsupported.or(cause_in_pods(&self.client, own.unwrap_or_default()).await?);

        if assessment.health != Health::Healthy {
            let status_alone = std::mem::take(&mut assessment.message);
            let in_event = || {
                event.filter(|event| has_none && !event.contains("] is not supported")).map(|event| first_bytes(event))
            };
            assessment.message =
                cause.or_else(|| cause_in_status(&json!(model))).or_else(in_event).unwrap_or(status_alone);
        } else if has_no_pod && (cause.is_some() || !may_be_zero) {
            assessment.health = Health::Progressing;
            assessment.message = cause.unwrap_or("it has no ready pod, though its status says that it is ready".into());
        } else if let Some(cause) = cause {
            assessment.message = format!("{cause}, but another pod serves the model");
        }
        Ok(())
    }

    fn authentication_gap(&self, model: &DynamicObject, has_open_pod: bool) -> Option<&'static str> {
        let protection = self.protection.as_ref().filter(|_| !model.is_terminating())?;
        match protection.check(model, self.namespaces.get(&model.namespace().unwrap_or_default())) {
            Check::Impossible(cause) => Some(cause),
            Check::Guard if has_open_pod => Some("a pod without the guard has not been replaced yet"),
            _ => None,
        }
    }
}

async fn active<K: Kind>(client: &Client) -> Fact<Option<DynamicObject>> {
    Ok(if_permitted(list::<K, _>(client, None, ListParams::default(), Some).await)?.and_then(Role::active))
}

async fn pods(client: &Client, namespace: Option<&str>) -> Fact<Option<Pods>> {
    let of_models = ListParams::default().labels(models::POD_LABEL);
    let listed = list::<Pod, Pod>(client, namespace, of_models, |pod| pod.parse().ok()).await;
    let Some(listed) = if_permitted(listed)? else { return Ok(None) };
    let mut all = Pods::new();
    for pod in listed {
        let model = (pod.namespace().unwrap_or_default(), pod.label(models::POD_LABEL).unwrap_or_default().into());
        all.entry(model).or_default().push(pod);
    }
    Ok(Some(all))
}

async fn namespaces(client: &Client, only: Option<&str>) -> Fact<HashMap<String, Namespace>> {
    let found = match only {
        Some(name) => get::<Namespace>(client, None, name).await.map(Vec::from_iter),
        None => list::<Namespace, _>(client, None, ListParams::default(), Some).await,
    };
    let found = if_permitted(found)?.into_iter().flatten();
    Ok(found.filter_map(|namespace| Some((namespace.name_any(), namespace.parse().ok()?))).collect())
}

/// KServe reports a spec that it cannot act on, such as an unsupported `storageUri`, only in an Event.
async fn events(client: &Client, namespace: Option<&str>) -> Fact<Events> {
    let errors = ListParams::default().fields("involvedObject.kind=InferenceService,reason=InternalError");
    let keep = |DynamicObject { data, .. }| {
        let message = data.text("/message").trim_start_matches("fails to reconcile predictor: ");
        let is_passing = message.contains("the object has been modified");
        let key = (data.text("/involvedObject/uid").to_owned(), data.text("/lastTimestamp").to_owned());
        (!is_passing).then(|| (key, message.to_owned()))
    };
    let mut all = if_permitted(list::<Event, _>(client, namespace, errors, keep).await)?.unwrap_or_default();
    all.sort();
    Ok(all.into_iter().map(|((uid, _), message)| (uid, message)).collect())
}

/// Whether the pod is of a revision that a rollback has left behind. Knative keeps it until its deadline has passed.
fn is_abandoned(pod: &Pod, model: &DynamicObject) -> bool {
    let Some(revision) = pod.label("serving.knative.dev/revision") else { return false };
    let component = &model.data["status"]["components"][pod.label("component").unwrap_or("predictor")];
    let serving = component.items("/traffic").iter().filter(|target| target["percent"] != 0);
    let current = [&component["latestCreatedRevision"], &component["latestReadyRevision"]];
    !current[0].is_null() && !serving.map(|target| &target["revisionName"]).chain(current).any(|name| name == revision)
}
