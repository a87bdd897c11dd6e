//! Which KServe is to run and which one does, and the objects that lead from the one to the other.

use dsc_operator_api::components::{
    Distribution::{BuiltIn, Community},
    Kserve, KserveDetails, KserveSpec,
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::apps::v1::Deployment;

use super::{
    builtin, certificates,
    certificates::Certificate,
    choice::Choice,
    community,
    community::{AddOns, Release, llm},
    controllers,
    controllers::MODELS,
    open_data_hub, optional_kinds, rollout, version,
};
use crate::{
    components::kserve::{
        config::Config,
        lifecycle::{adoption, foreign},
    },
    platform::{Context, Manifests, release, selectors, status},
};

pub struct Installation {
    pub choice: Choice,
    /// Present for the distribution `Community`.
    pub release: Option<Release>,
    pub llm: llm::Facts,
    /// Present for Open Data Hub's KServe in release 3.5.
    pub of_3_5: Option<Plan>,
    /// The Deployments of the controllers that run.
    pub controllers: Vec<Deployment>,
    /// Present while the spec says `adopt`.
    pub adoption: Option<adoption::Facts>,
    /// The certificates of KServe's webhooks, when the manifests leave them to us.
    pub certificates: Vec<Certificate>,
    /// Report a controller that still waits for its lease, a second KServe, and a model cache without a node.
    pub conditions: Vec<Condition>,
    pub running_version: Option<String>,
    pub optional_kinds: optional_kinds::Served,
}

/// The installation's share of KServe's plan.
pub struct Planned<'a> {
    pub choice: Choice,
    /// The distribution's objects, fit to replace those that run. Their ConfigMap lacks the edits in `config`.
    pub objects: Vec<Desired>,
    pub config: Config,
    /// Conditions, and the cleanup after an LLM controller that was removed.
    pub plan: Plan,
    /// The status fields that name the distribution and its version.
    pub details: KserveDetails,
    pub adoption: Option<&'a adoption::Facts>,
}

impl Installation {
    pub fn observe(
        view: &View,
        context: &Context,
        resource: &Kserve,
        choice: Choice,
        namespace: &str,
    ) -> Result<Self, Condition> {
        let spec = &resource.spec;
        let recorded = status(resource).details;
        let is_community = choice.is(Community);
        let foreign = foreign::refuse(view, spec.adopts());
        let adoption = spec.adopts().then(|| adoption::observe(view, namespace));
        let is_of_3_5 = choice.is_of_3_5(release::in_force(view)?.unwrap_or_default());
        let llm = if is_of_3_5 { Ok(llm::Facts::deployed()) } else { llm::observe(view, resource, is_community) };
        let add_ons = AddOns {
            llm: llm.as_ref().is_ok_and(|llm| llm.is_deployed),
            model_cache: is_community && AddOns::asked(spec).model_cache,
        };
        let certified = add_ons.controllers().filter(|_| choice.is_plain());
        let certificates =
            Vec::from_iter(certified.map(|it| certificates::observe(view, &context.issuer, namespace, it)));
        let controllers = controllers::live(view, namespace, spec.adopts());
        let rival = foreign?;

        let controllers = controllers?;
        let running = controllers.iter().find(|live| live.name_any() == MODELS.name);
        let release = is_community.then(|| community::observe(view, context, spec, &recorded, running, add_ons));
        Ok(Self {
            choice,
            release: release.transpose()?,
            llm: llm?,
            of_3_5: is_of_3_5.then(|| open_data_hub::observe(view, resource, namespace)).transpose()?,
            adoption: adoption.transpose()?,
            certificates: certificates.into_iter().collect::<Fact<_>>()?,
            conditions: add_ons
                .controllers()
                .filter_map(|it| rollout::awaited_lease(view, namespace, it))
                .chain(rival)
                .chain(add_ons.model_cache.then(|| community::model_cache::without_nodes(view, namespace)).flatten())
                .collect(),
            running_version: version::running(running, &recorded),
            optional_kinds: optional_kinds::observe(view)?,
            controllers,
        })
    }

    pub fn plan(
        &self,
        spec: &KserveSpec,
        manifests: &Manifests,
        is_uid_assigned: bool,
    ) -> Result<Planned<'_>, Condition> {
        let (mut objects, mut config) = self.shipped(spec, manifests, is_uid_assigned)?;
        if let Some(controller) = MODELS.find_in(&mut objects) {
            version::mark(controller, self.choice.distribution, self.wanted_version(manifests).as_deref());
        }
        if self.choice.is_plain() || spec.adopts() {
            selectors::keep(&mut objects, &self.controllers);
        }
        rollout::allow_for_the_service(&mut objects);
        optional_kinds::mark(&mut objects, &self.optional_kinds);
        self.certificates.iter().for_each(|certificate| certificates::add(&mut objects, certificate));
        // The router of an InferenceGraph has no runtime to take pull secrets from.
        let pull_secrets = Some(manifests.images.pull_secrets.clone()).filter(|names| !names.is_empty());
        config.router.edit(|router| router.image_pull_secrets.set_if_some(pull_secrets))?;

        let mut plan = llm::plan(&self.llm);
        self.of_3_5.iter().for_each(|part| plan.merge(part.clone()));
        plan.conditions.extend(self.conditions.clone());
        plan.conditions.extend(community::ignored_cache(spec).filter(|_| self.release.is_none()));
        let details = self.details(manifests);
        Ok(Planned { choice: self.choice, objects, config, plan, details, adoption: self.adoption.as_ref() })
    }

    /// The objects and the configuration of the chosen distribution. Fails if the spec asks for what that one lacks.
    fn shipped(
        &self,
        spec: &KserveSpec,
        manifests: &Manifests,
        is_uid_assigned: bool,
    ) -> Result<(Vec<Desired>, Config), Condition> {
        if let Some(release) = &self.release {
            return community::objects(spec, release, manifests, is_uid_assigned);
        }
        let mut objects = manifests.objects(&[])?;
        if !self.choice.is_downloaded {
            version::refuse_another(spec, self.wanted_version(manifests).as_deref())?;
            if self.of_3_5.is_none() {
                community::refuse_llm(spec)?;
            }
        }
        if self.choice.is(BuiltIn) {
            builtin::yield_to_full_schemas(&mut objects);
        }
        let mut config = Config::find(&mut objects)?;
        if self.of_3_5.is_some() {
            open_data_hub::fit(&mut objects, &mut config, spec)?;
        }
        Ok((objects, config))
    }

    fn details(&self, manifests: &Manifests) -> KserveDetails {
        let mut state = KserveDetails::default();
        self.choice.record(&mut state);
        state.version = self.running_version.clone();
        state.common = manifests.releases();
        if self.release.is_some() {
            let version = state.version.clone().or(self.wanted_version(manifests));
            state.common.releases = Vec::from_iter(version.map(version::release));
        }
        state
    }

    fn wanted_version(&self, manifests: &Manifests) -> Option<String> {
        let stated = || manifests.releases().releases.into_iter().next()?.version;
        self.release.as_ref().map(|release| release.version.to_string()).or_else(stated)
    }
}
