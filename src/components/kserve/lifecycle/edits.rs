//! Edits of the DataScienceCluster's `kserve` block that must wait, because they would take away something that models
//! use. Until then KServe is handed the earlier values of those fields, so that all of it is still repaired.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{Distribution::Community, Kserve, KserveSpec, WhenModelsExist},
    dsc::DataScienceCluster,
};
use dsc_operator_engine::prelude::*;

use super::holds::{self, PROTECTS, Part, WAITS};
use crate::{
    components::kserve::{
        distribution::{choice::Choice, community::AddOns, open_data_hub::NO_SERVERLESS, runtimes},
        network,
        network::certificate,
    },
    platform::{Context, OdhRelease, Request, release, status},
};

/// What the DataScienceCluster asks of KServe, less the edits that must wait.
pub fn request(view: &View, context: &Context, dsc: &DataScienceCluster) -> Fact<Request<KserveSpec>> {
    let request = Request::of(&dsc.spec.components.kserve);
    let running = holds::running(view)?;
    if let Request::Enabled(_, asked) = &request
        && asked.serving.management_state != Removed
        && release::is_3_5(view)?
    {
        let recorded = running.as_ref().map(status).unwrap_or_default().details;
        if Choice::observe(view, context, asked, &recorded)?.is_of_3_5(OdhRelease::V3_5) {
            return Ok(Request::Invalid(Managed, Condition::stalled(Reason::NotSupported, NO_SERVERLESS)));
        }
    }
    let (Request::Enabled(_, asked), Some(kserve)) = (&request, running) else { return Ok(request) };
    let mut edit =
        Edit { view, kserve: &kserve, present: &kserve.spec.0, asked, allowed: asked.clone(), causes: Vec::new() };
    edit.keep_knative()?;
    edit.keep_distribution(context)?;
    edit.keep_runtimes()?;
    edit.keep_certificate()?;

    let Edit { allowed, causes, .. } = edit;
    let message = Vec::from_iter(causes.iter().map(|cause| &*cause.message)).join("; ");
    Ok(causes.into_iter().next().map_or(request, |first| Request::Held(allowed, Condition { message, ..first })))
}

/// The change from the `present` spec of the running KServe to the one that is `asked` for.
struct Edit<'a> {
    view: &'a View<'a>,
    kserve: &'a Kserve,
    present: &'a KserveSpec,
    asked: &'a KserveSpec,
    /// Starts as `asked`. Each step puts back the present value of the fields that must wait, and adds to the `causes`.
    allowed: KserveSpec,
    causes: Vec<Condition>,
}

impl Edit<'_> {
    fn keep_knative(&mut self) -> Fact<()> {
        if replaces_knative(self.present, self.asked) && self.must_wait("Knative", Part::Knative)? {
            self.allowed.serving = self.present.serving.clone();
            self.allowed.default_deployment_mode = self.present.default_deployment_mode;
        }
        Ok(())
    }

    /// Not every KServe runs LLMs, and only Open Data Hub's checks a model's callers.
    fn keep_distribution(&mut self, context: &Context) -> Fact<()> {
        let Self { view, present, asked, .. } = *self;
        let recorded = status(self.kserve).details;
        let from = Choice::observe(view, context, present, &recorded)?;
        let to = Choice::observe(view, context, asked, &recorded)?;
        let release = release::in_force(view)?.unwrap_or_default();
        let has_llm =
            |spec, choice: Choice| AddOns::asked(spec).llm && choice.is(Community) || choice.is_of_3_5(release);
        let keeps_llm = has_llm(present, from) && !has_llm(asked, to) && self.must_wait("llm", Part::Llm)?;
        if keeps_llm {
            self.allowed.llm = present.llm.clone();
        }
        let loses_protection = from.has_model_controller && !to.has_model_controller;
        if keeps_llm && !to.is(from.distribution)
            || loses_protection && self.must_wait("Open Data Hub's KServe", Part::Protection)?
        {
            self.allowed.distribution = present.distribution;
            self.allowed.version = present.version.clone();
            self.allowed.common.dev_flags = present.common.dev_flags.clone();
        }
        Ok(())
    }

    fn keep_runtimes(&mut self) -> Fact<()> {
        for (index, runtime) in self.asked.runtimes.iter().enumerate() {
            let name = &runtime.name;
            let is_due = runtimes::is_removed(self.asked, name) && !runtimes::is_removed(self.present, name);
            if is_due && self.must_wait(&format!("the runtime {name}"), Part::Runtime(name))? {
                self.allowed.runtimes[index].management_state = None;
            }
        }
        Ok(())
    }

    /// The gateway keeps a working certificate until the new one exists.
    fn keep_certificate(&mut self) -> Fact<()> {
        let present = &self.present.serving;
        let allowed = &mut self.allowed.serving;
        let are_managed = present.management_state == Managed && allowed.management_state == Managed;
        if let Some(namespace) = status(self.kserve).details.gateway_namespace.filter(|_| are_managed)
            && let Some(cause) = certificate::premature_change(self.view, present, allowed, &namespace)?
        {
            allowed.ingress_gateway.certificate = present.ingress_gateway.certificate.clone();
            self.causes.push(cause);
        }
        Ok(())
    }

    /// Whether models keep `part` from going, and if so records the cause. `what` names the part in the message.
    /// Authentication is kept whatever `whenModelsExist` says.
    fn must_wait(&mut self, what: &str, part: Part) -> Fact<bool> {
        let why = match part {
            Part::Protection => PROTECTS,
            _ if self.asked.when_models_exist.unwrap_or_default() == WhenModelsExist::Wait => WAITS,
            _ => return Ok(false),
        };
        let users = self.view.double_checked(|| holds::users(self.view, self.kserve, part))?;
        let is_needed = !users.is_empty();
        self.causes.extend(holds::stays(what, why, users));
        Ok(is_needed)
    }
}

/// Handing Knative to the user replaces nothing.
fn replaces_knative(present: &KserveSpec, asked: &KserveSpec) -> bool {
    let shape = |spec: &KserveSpec| (spec.serving.network.unwrap_or_default(), network::knative_name(&spec.serving));
    match (present.serving.management_state, asked.serving.management_state) {
        (from, Removed) => from != Removed,
        (Managed, Managed) => shape(present) != shape(asked),
        _ => false,
    }
}
