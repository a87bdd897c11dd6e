//! Whether another operator is installed. Its CRDs outlive it, and OLM is only one way to install it.

use dsc_operator_engine::{
    object::{Kind, external::Conditions},
    prelude::*,
};
use k8s_openapi::api::apps::v1::Deployment;

use super::{evidence, olm, table::Package};

impl Package {
    /// What OLM says of it, if it knows of it.
    pub fn in_olm(&self, view: &View) -> Fact<Option<Readiness>> {
        let known: Fact<Vec<_>> = self.names.iter().map(|name| olm::readiness(view, name, self.title)).collect();
        Ok(known?.into_iter().flatten().next())
    }

    /// Its Deployments, ours or an admin's. All who ask whether it runs, or whose it is, read these same watches, so their answers agree.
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
    /// Ready means that its resource may be created.
    pub readiness: Readiness,
    /// More than its CRDs is there.
    pub is_present: Fact<bool>,
    pub title: &'static str,
}

impl Operator {
    /// Where its resource, called `name`, stands. While that has no status, the operator's own state says more.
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
