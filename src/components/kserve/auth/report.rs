//! What the status says of the models that need a token.

use dsc_operator_engine::prelude::*;

use super::authentication::{self, Check, Protection};
use crate::components::kserve::{
    guard::{parts::Model, rollout},
    models,
};

pub const CONDITION: &str = "ModelsAuthenticated";

/// `None` while no model needs a token. Open models are only a warning, as a tenant must not keep the platform from Ready.
pub fn condition(view: &View, protection: &Protection, all: &[DynamicObject]) -> Option<Condition> {
    judge(view, protection, all).unwrap_or_else(|unknown| {
        Some(Condition::warning(CONDITION, Reason::Unknown, format!("cannot tell which models are open: {unknown}")))
    })
}

fn judge(view: &View, protection: &Protection, all: &[DynamicObject]) -> Fact<Option<Condition>> {
    let mut needing = authentication::checks(view, protection, all)?;
    needing.retain(|(_, check)| *check != Check::Nobody);
    if needing.is_empty() {
        return Ok(None);
    }
    let guards = rollout::observe(view, protection, all)?;
    let cause = |&(model, check): &(&DynamicObject, Check)| match check {
        Check::Impossible(cause) => Some(cause),
        _ => guards.get(&Model::of(model)?)?.is_open().then_some("each is guarded once its pods have been replaced"),
    };
    let open = Vec::from_iter(needing.iter().filter_map(|each| Some((each.0, cause(each)?))));
    let Some(names) = models::names(open.iter().map(|(model, _)| *model)) else {
        return Ok(Some(Condition::ok(CONDITION, "every model that needs a token refuses a caller without one")));
    };
    let causes = Vec::from_iter(std::collections::BTreeSet::from_iter(open.iter().map(|(_, cause)| *cause))).join("; ");
    let message =
        format!("{} of the {} models that need a token are still open: {names} ({causes})", open.len(), needing.len());
    Ok(Some(Condition::warning(CONDITION, Reason::NotAuthenticated, message)))
}
