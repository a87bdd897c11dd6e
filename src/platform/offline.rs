//! What can be told of a component from the spec alone, which is all that `check` and `images` have.

use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitializationSpec};
use dsc_operator_engine::prelude::*;

use super::{
    Component, Context, Definition, Manifests, OdhRelease, Source,
    images::{self, Reference},
};

pub trait Offline: Component {
    /// The settings in its block that have no effect in this release, by their paths below the block.
    fn unsupported_settings(&self, _parent: &Self::Parent, _: OdhRelease) -> Vec<&'static str> {
        Vec::new()
    }

    /// What `check` warns of without a cluster. `dsci` is there if the files hold one.
    fn check(&self, _parent: &Self::Parent, _dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        Vec::new()
    }

    /// Its objects as far as they name images, told without a cluster.
    fn offline_objects(&self, input: &OfflineInput, _spec: &Self::Spec) -> Result<Vec<Desired>, Condition> {
        let definition = self.definition(input.dsci.release.unwrap_or_default());
        input.manifests(definition, Source::default())?.objects(&[])
    }

    /// The images that one of those objects causes to run.
    fn images(&self, object: &DynamicObject) -> Vec<Reference> {
        images::list(object)
    }
}

/// What `images` works from.
pub struct OfflineInput<'a> {
    /// Of a cluster that holds nothing.
    pub view: &'a View<'a>,
    pub context: &'a Context,

    pub dsci: &'a DSCInitializationSpec,
    pub dsc: &'a DataScienceCluster,
    /// The operator's own image, which some components put into users' pods.
    pub operator_image: &'a str,
}

impl OfflineInput<'_> {
    /// As on a cluster that lacks nothing.
    pub fn manifests(&self, definition: Definition, source: Source) -> Result<Manifests, Condition> {
        Ok(Manifests::load(self.view, self.context, definition, self.dsci, source)?.assuming_service_ca())
    }
}

/// Something to say of the field at a JSON pointer in a user's file.
#[derive(Debug)]
pub struct Remark {
    pub pointer: String,
    pub message: String,
}

impl Remark {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }
}
