//! Whether another operator is installed. Its CRDs outlive it, and OLM is only one way to install it.

use dsc_operator_engine::{
    object::{Kind, external::Conditions},
    prelude::*,
};
use k8s_openapi::api::apps::v1::Deployment;

use super::olm;

pub struct Package {
    pub title: &'static str,
    /// Its name in OLM.
    pub name: &'static str,
    /// Its Deployment when it is installed in another way.
    pub deployment: &'static str,
}

impl Package {
    /// What OLM says of it, if it knows of it.
    pub fn in_olm(&self, view: &View) -> Fact<Option<Readiness>> {
        olm::readiness(view, self.name, self.title)
    }

    /// `K` is the kind through which the operator is used.
    pub fn observe<K: Kind>(&self, view: &View) -> Operator {
        let (Self { title, name, deployment }, olm) = (self, self.in_olm(view));
        let readiness = view.serves::<K>().map(|is_served| match (olm.clone(), is_served) {
            (Ok(Some(unready)), _) if !unready.is_ready() => unready,
            (_, true) => Readiness::Ready(format!("{title} is installed")),
            (Ok(Some(_)), false) => Readiness::Progressing(format!("{title} does not serve {} yet", K::kind(&()))),
            (_, false) => Readiness::Absent(format!("{title} is not installed: install it (OLM package {name})")),
        });
        let is_deployed = || Ok::<_, Failure>(view.serves::<K>()? && !deployments(view, deployment)?.is_empty());
        let is_present = olm.and_then(|known| Ok(known.is_some() || is_deployed()?));
        Operator { readiness: readiness.into(), is_present, title }
    }
}

/// One watch tells both that an operator is there and whose it is. Of two, either could be ahead of the other.
pub(super) fn deployments(view: &View, name: &str) -> Fact<Vec<Deployment>> {
    view.list(Query::all().named(name))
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
                let (key, title) = (ObjectKey::of(live), self.title);
                Readiness::Progressing(format!("{key} has no status yet: check that {title} is running"))
            }
            Ok(Some(live)) => judge(live),
        }
    }
}
