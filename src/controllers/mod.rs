//! Controllers only wire an observation to a plan. The [`Worker`] does the rest, alike for all.

mod auth;
mod component;
mod dsc;
mod dsci;
mod kserve;
mod mesh;
mod monitoring;
mod worker;

use std::sync::Arc;

pub use worker::Worker;

use crate::{
    apply::Resource,
    catalog::{COMPONENTS, KSERVE},
    cluster::Cluster,
    duties::bundle,
    object::Object,
    observe::{Cache, View, issuer::Issuer, library::Library},
    plan::{Finding, Plan},
    settings::Settings,
};

/// What all controllers share.
pub struct Context {
    pub cluster: Cluster,
    pub cache: Arc<Cache>,
    pub library: Arc<Library>,
    pub issuer: Issuer,
    pub bundle: bundle::Report,
    pub settings: Settings,
}

pub trait Controller: Send + Sync {
    fn resource(&self) -> Resource;

    /// An error halts the resource: nothing is written or pruned, and the status says why.
    fn plan(&self, view: &View, context: &Context, object: &Object) -> Result<Plan, Finding>;

    /// What is to be done when the resource is deleted, beyond pruning its inventory. A partial plan puts both off.
    fn farewell(&self, _view: &View, _context: &Context, _object: &Object) -> Plan {
        Plan::default()
    }
}

/// Parents come before their children.
pub fn all() -> Vec<Box<dyn Controller>> {
    let mut all: Vec<Box<dyn Controller>> = vec![
        Box::new(dsci::Dsci),
        Box::new(auth::Auth),
        Box::new(monitoring::Monitoring),
        Box::new(mesh::ServiceMesh),
        Box::new(dsc::Dsc),
        Box::new(kserve::Kserve),
    ];
    for component in COMPONENTS.iter().filter(|it| it.key != KSERVE.key) {
        all.push(Box::new(component::Standard(component)));
    }
    all
}
