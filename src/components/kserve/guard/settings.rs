//! What the platform says about guards: which models get one, and from which image.

use anyhow::Context as _;
use dsc_operator_api::{components::Kserve, images::Images};
use dsc_operator_engine::{Client, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::Namespace};
use kube::api::ApiResource;

use super::parts::Model;
use crate::{
    components::kserve::{
        auth::authentication::{Check, Protection},
        lifecycle::holds,
    },
    platform::{self, OPERATOR_IMAGE, images::Reference},
};

const OPERATOR: &str = "dsc-operator";

#[derive(Clone)]
pub struct Settings {
    /// The name of KServe's resource.
    kserve: String,
    pub protection: Protection,
    pub image: Image,
}

#[derive(Clone, Default)]
pub struct Image {
    pub name: String,
    pub pull_secrets: Vec<String>,
}

impl Settings {
    /// `None` while no KServe runs. `own_namespace` is the operator's.
    pub fn observe(view: &View, own_namespace: &str) -> Fact<Option<Self>> {
        let Some(kserve) = holds::running(view)? else { return Ok(None) };
        let images = platform::dsci_in_force(view)?.and_then(|dsci| dsci.spec.images).unwrap_or_default();
        Ok(Some(Self {
            kserve: kserve.name_any(),
            protection: Protection::recorded(view, &kserve)?,
            image: image(view, own_namespace, images)?,
        }))
    }

    /// Whether `model` needs a guard. It is asked of the API server, as a cache that is behind could take a guard away.
    /// `None` for a model that does not exist, where no rule for all of its namespace decides.
    pub async fn needs_guard(&self, client: &Client, model: &Model) -> anyhow::Result<Option<bool>> {
        let apis = (model.kind.api(), ApiResource::erase::<Namespace>(&()), ApiResource::erase::<Kserve>(&()));
        let (live, namespace) = tokio::try_join!(
            client.get(&apis.0, Some(&model.namespace), &model.name),
            client.get(&apis.1, None, &model.namespace),
        )
        .context("cannot read whether the model needs a token")?;
        let namespace = namespace.map(|namespace| namespace.parse::<Namespace>()).transpose()?;
        let unknown = DynamicObject::new(&model.name, &apis.0);
        let check = |protection: &Protection| protection.check(live.as_ref().unwrap_or(&unknown), namespace.as_ref());
        let mut protection = self.protection.clone();
        if check(&protection) == Check::Nobody {
            let kserve = client.get(&apis.2, None, &self.kserve).await.context("cannot read KServe's resource")?;
            protection.is_required =
                kserve.is_some_and(|kserve| kserve.data.text("/spec/authentication") == "Required");
        }
        let is_needed = check(&protection) == Check::Guard;
        Ok((is_needed || live.is_some()).then_some(is_needed))
    }
}

/// The operator's own image, which its Deployment names in whatever way it was installed.
fn image(view: &View, own_namespace: &str, Images { mirrors, pull_secrets, .. }: Images) -> Fact<Image> {
    let query = Query::all().within(own_namespace).named(OPERATOR).keeping(&["/spec/template/spec/containers"]);
    let own =
        view.find_dynamic(&dsc_operator_engine::object::gvk::<Deployment>(), query, Some(own_namespace), OPERATOR)?;
    let containers = own.iter().flat_map(|own| own.data.items("/spec/template/spec/containers"));
    let name =
        containers.filter(|it| it["name"] == "manager").find_map(|it| it["image"].as_str()).unwrap_or(OPERATOR_IMAGE);
    let mirrored = Reference::parse(name).and_then(|image| image.mirrored(&mirrors));
    Ok(Image { name: mirrored.map_or(name.into(), |image| image.to_string()), pull_secrets })
}
