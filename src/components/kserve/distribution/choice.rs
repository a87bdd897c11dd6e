//! Which KServe is deployed: the built-in one, a release of the project, Open Data Hub's, or a download.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{
        CommonSpec,
        Distribution::{self, BuiltIn, Community, OpenDataHub},
        KserveDetails, KserveSpec, ManifestsSource,
    },
    dsci::DSCInitialization,
    services::MeshProvider,
};
use dsc_operator_engine::{ownership, prelude::*};
use dsc_operator_manifests::dev_flags;

use super::{builtin, community, community::Release, controllers::MODELS, version};
use crate::{
    components::kserve::{
        definitions,
        definitions::{COMMUNITY, KSERVE, MODEL_CONTROLLER},
        network,
    },
    platform,
    platform::{Context, OdhRelease, Source, capabilities, release},
    prerequisites::mesh,
};

#[derive(Clone, Copy)]
pub struct Choice {
    /// The distribution that is deployed unless `devFlags` download another KServe.
    pub distribution: Distribution,
    pub is_downloaded: bool,
    /// This is Open Data Hub's build, whose model controller makes each model's Route and AuthConfig.
    pub has_model_controller: bool,
}

impl Choice {
    /// A distribution is chosen once and `recorded`, so that a passing change of the cluster never swaps one KServe
    /// for another.
    pub fn observe(view: &View, context: &Context, spec: &KserveSpec, recorded: &KserveDetails) -> Fact<Self> {
        let distribution = match spec.distribution.or(recorded_distribution(recorded)) {
            Some(distribution) => distribution,
            None => first_choice(view, context, spec)?,
        };
        Ok(Self::new(distribution, &spec.common))
    }

    pub fn recorded(spec: &CommonSpec, recorded: &KserveDetails) -> Self {
        Self::new(recorded_distribution(recorded).unwrap_or(BuiltIn), spec)
    }

    pub fn new(distribution: Distribution, spec: &CommonSpec) -> Self {
        let downloads = |trees| dev_flags::used(trees, &Source::new(spec).archives).next().is_some();
        let is_downloaded = downloads(KSERVE.trees);
        let has_model_controller = distribution == OpenDataHub || is_downloaded && downloads(MODEL_CONTROLLER.trees);
        Self { distribution, is_downloaded, has_model_controller }
    }

    /// Whether this is the build that `open_data_hub.rs` is about.
    pub fn is_of_3_5(self, release: OdhRelease) -> bool {
        self.distribution == OpenDataHub && release == OdhRelease::V3_5
    }

    pub fn is(self, distribution: Distribution) -> bool {
        self.distribution == distribution && !self.is_downloaded
    }

    /// Whether this is KServe as its own project builds it, which knows nothing of OpenShift and gets its certificates
    /// from us.
    pub fn is_plain(self) -> bool {
        self.is(BuiltIn) || self.is(Community)
    }

    /// Where the manifests come from. `release` is present for the distribution `Community`.
    pub fn manifests(self, spec: &CommonSpec, release: Option<&Release>) -> Source {
        let source = Source { shared_with: MODEL_CONTROLLER.trees, ..Source::new(spec) };
        match release {
            Some(Release { version, add_ons, .. }) => {
                let release = Some((COMMUNITY.folder(version), community::trees(*add_ons)));
                Source { trees: Some(&[]), release, embedded: Some(builtin::user_roles()), ..source }
            }
            None if self.is(BuiltIn) => Source { trees: Some(&[]), embedded: Some(builtin::manifests()), ..source },
            None => source,
        }
    }

    pub fn record(self, state: &mut KserveDetails) {
        let shipped = if self.distribution == BuiltIn { ManifestsSource::BuiltIn } else { ManifestsSource::Folder };
        state.distribution = Some(self.distribution);
        state.manifests_source = Some(if self.is_downloaded { ManifestsSource::Download } else { shipped });
        state.shipped_manifests_source = self.is_downloaded.then_some(shipped);
    }
}

/// A status written by the first release has no distribution, so that is derived from its `manifestsSource`.
fn recorded_distribution(state: &KserveDetails) -> Option<Distribution> {
    state.distribution.or(match state.shipped_manifests_source.or(state.manifests_source) {
        Some(ManifestsSource::BuiltIn) => Some(BuiltIn),
        Some(ManifestsSource::Folder) => Some(OpenDataHub),
        _ => None,
    })
}

/// The distribution for a spec and a status that name none. A restore from a backup loses the status, so the annotation
/// on a controller that we deployed counts first. Open Data Hub's build cannot start without OpenShift's Routes and
/// service CA.
fn first_choice(view: &View, context: &Context, spec: &KserveSpec) -> Fact<Distribution> {
    let running = MODELS.find_all(view)?.into_iter().find(ownership::is_marked);
    if let Some(distribution) = running.as_ref().and_then(version::distribution) {
        return Ok(distribution);
    }
    if spec.version.is_some() && running.is_none() {
        return Ok(Community);
    }
    let store = &context.manifests;
    let release = release::in_force(view)?.unwrap_or_default();
    if store.ships(definitions::kserve(release).folder)
        && capabilities::has_routes(view)?
        && capabilities::has_service_ca(view)?
        && suits_open_data_hub(view, spec, release)?
    {
        return Ok(OpenDataHub);
    }
    Ok(if running.is_some() || store.versions(COMMUNITY.parent).is_empty() { BuiltIn } else { Community })
}

/// Open Data Hub's model controller works only with Service Mesh 2. If no mesh is installed yet, it may still be that
/// one.
fn suits_open_data_hub(view: &View, spec: &KserveSpec, release: OdhRelease) -> Fact<bool> {
    if release == OdhRelease::V3_5 {
        return Ok(spec.serving.management_state == Removed);
    }
    if spec.serving.management_state != Managed {
        return Ok(true);
    }
    let dsci = platform::active_spec::<DSCInitialization>(view)?.map(|dsci| dsci.spec).unwrap_or_default();
    let mesh = platform::with_default_mesh_names(dsci.service_mesh);
    Ok(network::needs_mesh(&spec.serving)
        && mesh::existing(view, &mesh)?.is_none_or(|kind| kind == MeshProvider::Maistra))
}
