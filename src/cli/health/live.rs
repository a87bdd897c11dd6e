//! What a cluster tells of a model beyond its status: its pods, and whether anything checks who calls it.

use dsc_operator_api::{components::Kserve, dsci::DSCInitialization};
use dsc_operator_engine::{Client, Role, object::Kind, prelude::*, status::pods::is_ready};
use k8s_openapi::api::core::v1::Namespace;
use kube::{Api, api::ListParams};
use serde_json::json;

use super::{
    list::Pods,
    rules::{Assessment, Health},
};
use crate::{
    cli::{
        connect::promptly,
        models::{cause_in_pods, cause_in_status},
    },
    components::kserve::{
        authentication::{self, Protection},
        models,
    },
};

/// Each part is `None` for a user who may not read it, and then changes no verdict.
pub struct Surroundings {
    client: Client,
    pods: Option<Pods>,
    protection: Option<Protection>,
}

impl Surroundings {
    pub async fn read(client: &Client, pods: Option<Pods>) -> Self {
        let (kserve, dsci) = tokio::join!(active::<Kserve>(client), active::<DSCInitialization>(client));
        let mesh = dsci.map(|dsci| dsci.spec.service_mesh.management_state).unwrap_or_default();
        Self { client: client.clone(), pods, protection: kserve.map(|kserve| Protection::of(&kserve, mesh)) }
    }

    pub async fn amend(&mut self, assessment: &mut Assessment, model: &DynamicObject) {
        if model.is_terminating() || assessment.health == Health::Suspended {
            return;
        }
        // ModelMesh's models share pods, which name none of them.
        let all = self.pods.as_mut().filter(|_| models::mode(model) != Some("ModelMesh"));
        let own =
            all.map(|all| all.remove(&(assessment.namespace.clone(), assessment.name.clone())).unwrap_or_default());
        let may_be_zero = *model.data.at("/spec/predictor/minReplicas") == 0;
        let has_no_pod = own.as_ref().is_some_and(|own| !own.iter().any(is_ready));
        let cause = cause_in_pods(&self.client, own.unwrap_or_default()).await;

        if assessment.health != Health::Healthy {
            let status_alone = std::mem::take(&mut assessment.message);
            assessment.message = cause.or_else(|| cause_in_status(&json!(model))).unwrap_or(status_alone);
        } else if has_no_pod && (cause.is_some() || !may_be_zero) {
            assessment.health = Health::Progressing;
            assessment.message = cause.unwrap_or("it has no ready pod, though its status says that it is ready".into());
        } else if let Some(cause) = cause {
            assessment.message = format!("{cause}, but another pod serves the model");
        }
        if let Some(gap) = self.authentication_gap(model).await {
            assessment.message += &format!("; warning: it asks for authentication and gets none, as {gap}");
        }
    }

    async fn authentication_gap(&self, model: &DynamicObject) -> Option<&'static str> {
        let protection = self.protection.as_ref().filter(|_| authentication::is_asked_for(model))?;
        let namespace = promptly(Api::<Namespace>::all(self.client.kube()).get(&model.namespace()?)).await.ok();
        protection.gap(model, namespace.as_ref())
    }
}

async fn active<K: Kind + Clone + std::fmt::Debug>(client: &Client) -> Option<K> {
    Role::active(promptly(Api::<K>::all(client.kube()).list(&ListParams::default())).await.ok()?.items)
}
