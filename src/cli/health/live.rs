//! What a cluster tells beyond an object's status: a model's pods, what it rests on, and whether anything checks who
//! calls it.

use std::collections::HashMap;

use dsc_operator_api::{components::Kserve, dsc::DataScienceCluster, dsci::DSCInitialization};
use dsc_operator_engine::{Client, Role, object::Kind, prelude::*, status::pods::is_ready};
use k8s_openapi::api::core::v1::{Namespace, Pod};
use kube::api::ListParams;
use serde_json::json;

use super::{
    reads::{get, if_permitted, list},
    rules::{Assessment, Health, assess},
    support::Support,
};
use crate::{
    cli::{
        models::{cause_in_pods, cause_in_status},
        status::is_behind_initialization,
    },
    components::kserve::{
        InferenceService, LLMInferenceService,
        auth::{authentication, authentication::Protection},
        models,
    },
};

/// By the namespace and the name of their model.
type Pods = HashMap<(String, String), Vec<Pod>>;

/// Each part is `None` for a user who may not read it, and then changes no verdict.
pub struct Surroundings {
    client: Client,
    pods: Option<Pods>,
    kserve: Option<Kserve>,
    dsci: Option<DynamicObject>,
    protection: Option<Protection>,
    support: Support,
}

impl Surroundings {
    pub async fn read(client: &Client, namespace: Option<&str>) -> Fact<Self> {
        let (pods, kserve, dsci, support) = tokio::try_join!(
            pods(client, namespace),
            active::<Kserve>(client),
            active::<DSCInitialization>(client),
            Support::read(client, namespace),
        )?;
        let kserve = kserve.and_then(|kserve| kserve.parse::<Kserve>().ok());
        let initialization = dsci.as_ref().and_then(|dsci| dsci.parse::<DSCInitialization>().ok());
        let mesh = initialization.map(|dsci| dsci.spec.service_mesh.management_state).unwrap_or_default();
        let protection = kserve.as_ref().map(|kserve| Protection::of(kserve, mesh));
        Ok(Self { client: client.clone(), pods, kserve, dsci, protection, support })
    }

    /// `None` for a kind that has no check.
    pub async fn assess(&mut self, object: &DynamicObject) -> Fact<Option<Assessment>> {
        let Some(mut assessment) = assess(&json!(object)) else { return Ok(None) };
        if object.is::<DataScienceCluster>() && is_behind_initialization(object, self.dsci.as_ref()) {
            assessment.health = Health::Progressing;
            assessment.message = "the operator has not seen the DSCInitialization's present spec yet".into();
        }
        let is_model = object.is::<InferenceService>();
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
        if is_model && let Some(gap) = self.authentication_gap(object).await? {
            assessment.message += &format!("; warning: it asks for authentication and gets none, as {gap}");
        }
        Ok(Some(assessment))
    }

    async fn amend(&mut self, assessment: &mut Assessment, model: &DynamicObject) -> Fact<()> {
        if model.is_terminating() || assessment.health == Health::Suspended {
            return Ok(());
        }
        // ModelMesh's models share pods, which name none of them.
        let all = self.pods.as_mut().filter(|_| models::mode(model) != Some("ModelMesh"));
        let own =
            all.map(|all| all.remove(&(assessment.namespace.clone(), assessment.name.clone())).unwrap_or_default());
        let may_be_zero = *model.data.at("/spec/predictor/minReplicas") == 0;
        let has_no_pod = own.as_ref().is_some_and(|own| !own.iter().any(is_ready));
        let cause = cause_in_pods(&self.client, own.unwrap_or_default()).await?;

        if assessment.health != Health::Healthy {
            let status_alone = std::mem::take(&mut assessment.message);
            assessment.message = cause.or_else(|| cause_in_status(&json!(model))).unwrap_or(status_alone);
        } else if has_no_pod && (cause.is_some() || !may_be_zero) {
            assessment.health = Health::Progressing;
            assessment.message = cause.unwrap_or("it has no ready pod, though its status says that it is ready".into());
        } else if let Some(cause) = cause {
            assessment.message = format!("{cause}, but another pod serves the model");
        }
        Ok(())
    }

    async fn authentication_gap(&self, model: &DynamicObject) -> Fact<Option<&'static str>> {
        let is_asked_for = !model.is_terminating() && authentication::is_asked_for(model);
        let Some(protection) = self.protection.as_ref().filter(|_| is_asked_for) else { return Ok(None) };
        let namespace = get::<Namespace>(&self.client, None, &model.namespace().unwrap_or_default()).await;
        let namespace = if_permitted(namespace)?.flatten().and_then(|namespace| namespace.parse::<Namespace>().ok());
        Ok(protection.gap(model, namespace.as_ref()))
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
