//! A KServe that someone else installed.

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{object::gvk, ownership, prelude::*};
use k8s_openapi::api::{admissionregistration::v1::MutatingWebhookConfiguration, apps::v1::Deployment};

use super::{
    config::CONTROLLER,
    definitions::{KSERVE, WEBHOOKS},
};
use crate::platform::status;

/// Fails if there is one, in any namespace.
pub fn refuse(view: &View) -> Result<(), Condition> {
    let marks = &["/metadata/labels", "/metadata/annotations", "/metadata/ownerReferences", "/metadata/managedFields"];
    let signs = [(gvk::<Deployment>(), CONTROLLER), (gvk::<MutatingWebhookConfiguration>(), WEBHOOKS)];
    let [deployments, webhooks] =
        signs.map(|(gvk, name)| view.list_dynamic(&gvk, Query::all().named(name).keeping(marks)));
    let is_recorded = |sign: &DynamicObject| {
        let resources = view.list_managed::<Kserve>().unwrap_or_default();
        resources.iter().any(|kserve| ownership::is_recorded(sign, KSERVE.name, &status(kserve).inventory))
    };
    let is_foreign = |sign: &DynamicObject| {
        let is_ours =
            (ownership::is_marked(sign) || is_recorded(sign)) && !ownership::is_claimed(sign, KSERVE.name, None);
        !is_ours && !ownership::is_opted_out(sign)
    };
    let Some(sign) = deployments?.into_iter().chain(webhooks?).find(is_foreign) else { return Ok(()) };
    let (creator, key) = (ownership::creator(&sign), sign.key());
    let message = format!(
        "KServe is already installed by {creator} ({key}) and is left alone: uninstall it, or set kserve to Removed"
    );
    Err(Condition::stalled(Reason::OwnedByAnother, message))
}
