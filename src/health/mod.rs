//! Verdicts in Argo CD's terms. Pure. The scripts in `config/argocd` say the same, word for word, and tests hold them
//! to it.

mod model;
mod platform;

use serde::Serialize;
use serde_json::Value;

use crate::{
    kinds::{DSC, DSCI, INFERENCE_SERVICE},
    object::Object,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Health {
    Healthy,
    Progressing,
    Degraded,
    Suspended,
}

#[derive(Debug, Serialize)]
pub struct Judgement {
    pub kind: String,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    pub name: String,
    pub health: Health,
    pub message: String,
}

/// `None` for a kind that has no check.
pub fn judge(object: &Object) -> Option<Judgement> {
    let check = match object {
        _ if object.is(&INFERENCE_SERVICE) => model::check,
        _ if object.is(&DSC) || object.is(&DSCI) => platform::check,
        _ => return None,
    };
    let (health, message) =
        if object.is_terminating() { (Health::Progressing, "it is being deleted".into()) } else { check(object) };
    let id = object.id();
    Some(Judgement { kind: id.kind, namespace: id.namespace, name: id.name, health, message })
}

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_default()
}
