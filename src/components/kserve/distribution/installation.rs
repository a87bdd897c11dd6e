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
    rollout, version,
};
use crate::{
    components::kserve::{
        config,
        lifecycle::{adoption, foreign},
    },
    platform::{Context, Manifests, status},
};

pub struct Installation {
    pub source: Choice,
    /// Present for the distribution `Community`.
    pub release: Option<Release>,
    pub llm: llm::Facts,
    /// The Deployments of the controllers that run.
    pub controllers: Vec<Deployment>,
    /// Present while the spec says `adopt`.
    pub adoption: Option<adoption::Facts>,
    /// Those of KServe's webhooks, when the manifests leave them to us.
    pub certificates: Vec<Certificate>,
    /// Of a controller that cannot have begun its work, or that has a rival.
    pub conditions: Vec<Condition>,
    pub running_version: Option<String>,
}

impl Installation {
    pub fn observe(
        view: &View,
        context: &Context,
        resource: &Kserve,
        source: Choice,
        namespace: &str,
    ) -> Result<Self, Condition> {
        let (spec, recorded, is_community) = (&resource.spec, status(resource).details, source.is(Community));
        let foreign = foreign::refuse(view, spec.adopts());
        let adoption = spec.adopts().then(|| adoption::observe(view, namespace));
        let llm = llm::observe(view, resource, is_community);
        let add_ons = AddOns {
            llm: llm.as_ref().is_ok_and(|llm| llm.is_deployed),
            model_cache: is_community && AddOns::asked(spec).model_cache,
        };
        let certified = add_ons.controllers().filter(|_| source.is_plain());
        let certificates =
            Vec::from_iter(certified.map(|it| certificates::observe(view, &context.issuer, namespace, it)));
        let controllers = controllers::live(view, namespace, spec.adopts());
        let rival = foreign?;

        let controllers = controllers?;
        let running = controllers.iter().find(|live| live.name_any() == MODELS.name);
        let release = is_community.then(|| community::observe(view, context, spec, &recorded, running, add_ons));
        Ok(Self {
            source,
            release: release.transpose()?,
            llm: llm?,
            adoption: adoption.transpose()?,
            certificates: certificates.into_iter().collect::<Fact<_>>()?,
            conditions: add_ons
                .controllers()
                .filter_map(|it| rollout::awaited_lease(view, namespace, it))
                .chain(rival)
                .collect(),
            running_version: version::running(running, &recorded),
            controllers,
        })
    }

    /// The distribution's objects, fit to replace those that run.
    pub fn objects(
        &self,
        spec: &KserveSpec,
        manifests: &Manifests,
        is_uid_assigned: bool,
    ) -> Result<Vec<Desired>, Condition> {
        let mut objects = match &self.release {
            Some(release) => community::objects(spec, release, manifests, is_uid_assigned)?,
            None => manifests.objects(&[])?,
        };
        let wanted = self.wanted_version(manifests);
        if self.release.is_none() && !self.source.is_downloaded {
            version::refuse_another(spec, wanted.as_deref())?;
            community::refuse_llm(spec)?;
        }
        if self.source.is(BuiltIn) {
            builtin::yield_to_full_schemas(&mut objects);
        }
        if let Some(controller) = MODELS.find_in(&mut objects) {
            version::mark(controller, self.source.distribution, wanted.as_deref());
        }
        if self.source.is_plain() || spec.adopts() {
            rollout::keep_selectors(&mut objects, &self.controllers);
        }
        rollout::pause_before_stopping(&mut objects);
        config::add_pull_secrets(&mut objects, &manifests.images.pull_secrets)?;
        Ok(objects)
    }

    /// For `objects` that hold the finished configuration. Returns the rest of its plan.
    pub fn complete(&self, objects: &mut Vec<Desired>, spec: &KserveSpec) -> Plan {
        let mut plan = llm::plan(&self.llm);
        plan.conditions.extend(self.conditions.clone());
        plan.conditions.extend(community::ignored_cache(spec).filter(|_| self.release.is_none()));

        self.certificates.iter().for_each(|certificate| certificates::add(objects, certificate));
        plan
    }

    /// Its part of the status.
    pub fn state(&self, manifests: &Manifests) -> KserveDetails {
        let mut state = KserveDetails::default();
        self.source.record(&mut state);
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
