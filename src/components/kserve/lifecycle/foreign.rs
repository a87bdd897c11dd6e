//! A KServe that someone else installed.

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{object::gvk, ownership, ownership::Ownership, prelude::*};
use k8s_openapi::api::{admissionregistration::v1::MutatingWebhookConfiguration, apps::v1::Deployment};

use crate::{
    components::kserve::{
        config,
        definitions::{KSERVE, WEBHOOKS},
        distribution::controllers::{MARKS, MODELS},
    },
    platform::{initialization, status},
};

/// Another installer's KServe that could be adopted.
pub struct Running {
    pub namespace: String,
    pub is_serverless: bool,
}

impl Running {
    pub fn find(view: &View) -> Fact<Option<Self>> {
        let found = MODELS.find_all(view)?.into_iter().find(ownership::is_installers);
        let Some(namespace) = found.and_then(|controller| controller.namespace()) else { return Ok(None) };
        let mode = config::live_default_mode(view, &namespace)?;
        Ok(Some(Self { namespace, is_serverless: !matches!(mode.as_deref(), Some("RawDeployment" | "Standard")) }))
    }
}

/// Fails if someone else has installed KServe, in any namespace, unless the spec `adopts` that installation. A second
/// controller that comes after our own only gives a warning, so that ours is still repaired.
pub fn refuse(view: &View, adopts: bool) -> Result<Option<Condition>, Condition> {
    let webhooks = Query::all().named(WEBHOOKS).keeping(MARKS);
    let deployments = MODELS.find_all(view);
    let webhooks = view.list_dynamic(&gvk::<MutatingWebhookConfiguration>(), webhooks);
    let inventory = view.list_managed::<Kserve>().unwrap_or_default().first().map(status).unwrap_or_default().inventory;
    let is_foreign = |sign: &DynamicObject| Ownership::of(sign, KSERVE.name, &inventory, None) == Ownership::Theirs;
    let mut warning = None;
    for sign in deployments?.into_iter().chain(webhooks?).filter(is_foreign) {
        let applications = initialization(view)?.applications_namespace;
        let ours = ObjectKey::new::<Deployment>(Some(&applications), MODELS.name);
        let is_installed = inventory.iter().any(|entry| !entry.pending && ours == entry.into());
        if is_installed && sign.is::<Deployment>() && sign.key() != ours {
            let message =
                format!("a second KServe runs ({}), and the two undo each other's work: remove one", sign.key());
            warning = Some(Condition::warning("Uncontested", Reason::InstalledTwice, message));
            continue;
        }
        let way_in = match sign.namespace().filter(|namespace| *namespace != applications) {
            _ if !ownership::is_installers(&sign) => "uninstall it".into(),
            Some(namespace) => format!(
                "to take it over, make {namespace} the DSCInitialization's applicationsNamespace and set adopt: true"
            ),
            None if adopts => continue,
            None => "to take it over with its models, set adopt: true".into(),
        };
        let creator = ownership::creator(&sign);
        let key = sign.key();
        let message = format!(
            "KServe is already installed by {creator} ({key}) and is left alone: {way_in}, or set kserve to Removed. \
             Do not remove its CRDs or their Helm release (kserve-crd), as that deletes every model"
        );
        return Err(Condition::stalled(Reason::OwnedByAnother, message));
    }
    Ok(warning)
}
