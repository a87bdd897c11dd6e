//! Whether another operator is installed. Its CRDs outlive it, and OLM is only one way to install it.

use dsc_operator_engine::{
    object::{Kind, external::Conditions},
    prelude::*,
};
use k8s_openapi::api::apps::v1::Deployment;

use super::{evidence, olm, table::Package};

impl Package {
    /// The operator's readiness according to OLM. `None` if OLM knows none of its packages.
    pub fn in_olm(&self, view: &View) -> Fact<Option<Readiness>> {
        let known: Fact<Vec<_>> = self.names.iter().map(|name| olm::readiness(view, name, self.title)).collect();
        Ok(known?.into_iter().flatten().next())
    }

    /// The operator's Deployments, whether the platform or an admin installed them. Every check of whether it runs, or
    /// of who installed it, goes through here: separate watches could lag behind each other and disagree.
    pub fn running(&self, view: &View) -> Fact<Vec<DynamicObject>> {
        let named = self.deployments.iter().map(|name| Query::all().named(name));
        let labelled = self.label.map(|(key, value)| Query::all().labelled(key, value));
        // All are read before any may fail, so that their watches start together.
        let lists = Vec::from_iter(named.chain(labelled).map(|query| evidence::list::<Deployment>(view, query)));
        Ok(lists.into_iter().collect::<Fact<Vec<_>>>()?.concat())
    }

    /// `K` is the kind through which the operator is used.
    pub fn observe<K: Kind>(&self, view: &View) -> Operator {
        let title = self.title;
        let olm = self.in_olm(view);
        let readiness = view.serves::<K>().map(|is_served| match (olm.clone(), is_served) {
            (Ok(Some(unready)), _) if !unready.is_ready() => unready,
            (_, true) => Readiness::Ready(format!("{title} is installed")),
            (Ok(Some(_)), false) => Readiness::Progressing(format!("{title} does not serve {} yet", K::kind(&()))),
            (_, false) => Readiness::Absent(format!(
                "{title} is not installed: install it (OLM package {})",
                self.names.join(" or ")
            )),
        });
        let is_deployed = || Ok::<_, Failure>(view.serves::<K>()? && !self.running(view)?.is_empty());
        let is_present = olm.and_then(|known| Ok(known.is_some() || is_deployed()?));
        Operator { readiness: readiness.into(), is_present, title }
    }
}

#[derive(Clone, Debug)]
pub struct Operator {
    /// Ready means that the operator's custom resource, such as a KnativeServing, may be created.
    pub readiness: Readiness,
    /// Whether OLM knows of the operator, or it has a Deployment. CRDs alone do not count, as an uninstall leaves them.
    pub is_present: Fact<bool>,
    pub title: &'static str,
}

impl Operator {
    /// The readiness of a resource that this operator reconciles. `name` is what messages call it. Until the resource
    /// has a Ready condition, a missing or unready operator is reported as the cause.
    pub fn readiness_of<K: Kind>(
        &self,
        resource: &Fact<Option<K>>,
        name: impl std::fmt::Display,
        conditions: impl Fn(&K) -> &Conditions,
        judge: impl Fn(&K) -> Readiness,
    ) -> Readiness {
        match resource {
            Err(failure) => failure.into(),
            Ok(Some(live)) if conditions(live).get("Ready").is_some() => judge(live),
            _ if !self.readiness.is_ready() => self.readiness.clone(),
            Ok(None) => Readiness::Progressing(format!("{name} does not exist yet")),
            Ok(Some(live)) if self.is_present == Ok(false) => {
                let key = ObjectKey::of(live);
                let title = self.title;
                Readiness::Progressing(format!("{key} has no status yet: check that {title} is running"))
            }
            Ok(Some(live)) => judge(live),
        }
    }
}
