//! Which release of Open Data Hub runs, and what must go before the platform can move to the other.
//!
//! The DSCI records the release in its status once nothing is in the way, and all else follows that record.

use dsc_operator_api::{
    dsc::DataScienceCluster,
    dsci::{DSCInitialization, DSCInitializationSpec, OdhRelease},
};
use dsc_operator_engine::{external_kinds, object::gvk, prelude::*};
use k8s_openapi::{
    api::networking::v1::NetworkPolicy, apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde::Deserialize;

use super::{
    Components, Context, Definition, Manifests, Source, active_spec, dsci_in_force, status, with_default_names,
};

external_kinds! {
    Platform("config.opendatahub.io", "v1alpha1", "platforms");
}

const CONDITION: &str = "ReleaseInForce";
/// Annotation of the DSCI's NetworkPolicy in release 3.5. Unlike a status, it outlasts a restore from a backup.
pub(super) const MARK: &str = "dsc-operator.opendatahub.io/release";

/// `None` while the platform has never had a DSCI.
pub fn in_force(view: &View) -> Fact<Option<OdhRelease>> {
    match dsci_in_force(view)? {
        Some(dsci) => running(view, &dsci).map(Some),
        None => of_dsc(view),
    }
}

pub fn is_3_5(view: &View) -> Fact<bool> {
    Ok(in_force(view)? == Some(OdhRelease::V3_5))
}

fn of_dsc(view: &View) -> Fact<Option<OdhRelease>> {
    Ok(active_spec::<DataScienceCluster>(view)?.and_then(|dsc| status(&dsc).details.platform.odh_release))
}

pub(super) fn running(view: &View, dsci: &DSCInitialization) -> Fact<OdhRelease> {
    let details = status(dsci).details;
    if let Some(recorded) = details.odh_release {
        return Ok(recorded);
    }
    // Upstream records only its own version, as did the operator before it had two releases.
    if let Some(version) = details.release.map(|it| it.version) {
        // Without OLM, upstream does not know its version. Only that of release 3 brings the kind Platform.
        let is_3 = version.starts_with("3.") || version == "0.0.0" && view.serves::<Platform>()?;
        return Ok(if is_3 { OdhRelease::V3_5 } else { OdhRelease::V2_35 });
    }
    let namespace = with_default_names(dsci.spec.clone()).applications_namespace;
    let policy = view.get_managed::<NetworkPolicy>(Some(&namespace), &namespace)?;
    let marked = policy.filter(|policy| policy.annotation(MARK).is_some()).map(|_| OdhRelease::V3_5);
    Ok(of_dsc(view)?.or(marked).or(dsci.spec.release).unwrap_or_default())
}

/// The release that the spec asks for, if another one runs.
pub(super) fn asked(view: &View, dsci: &DSCInitialization) -> Fact<Option<OdhRelease>> {
    let running = running(view, dsci)?;
    Ok(dsci.spec.release.filter(|asked| *asked != running))
}

/// How the releases stand, for the two parents.
#[derive(Default)]
pub(super) struct Releases {
    pub running: OdhRelease,
    /// The other release, if the spec asks for it.
    pub asked: Option<OdhRelease>,
    obstacles: Vec<Condition>,
}

impl Releases {
    pub fn observe(view: &View, context: &Context, components: &Components, dsci: &DSCInitialization) -> Fact<Self> {
        let running = running(view, dsci)?;
        let Some(to) = dsci.spec.release.filter(|asked| *asked != running) else { return Ok(Self::at(running)) };
        let step = Move { view, context, dsci: &with_default_names(dsci.spec.clone()), to };
        let mut obstacles = Vec::new();
        for component in components.iter().filter(|it| it.definition(running).is_in(running)) {
            let Some(live) = component.resource(view)? else { continue };
            let name = component.definition(running).name;
            let heir = components.iter().find(|it| it.definition(to).name == name && it.definition(to).is_in(to));
            let obstacle = match heir {
                Some(heir) => heir.may_move(&step, &live).err(),
                None if live.is_terminating() => Some(Condition::waiting(Reason::Removing, "it is being removed")),
                None => Some(held(format!("release {to} has no such component: set it to Removed"))),
            };
            obstacles.extend(obstacle.map(|why| {
                let message = format!("release {running} stays, because of {name}: {}", why.message);
                Condition { message, ..why.with_type(CONDITION) }
            }));
        }
        Ok(Self { running, asked: Some(to), obstacles })
    }

    pub fn at(running: OdhRelease) -> Self {
        Self { running, ..Self::default() }
    }

    /// What the DSCI is to record.
    pub fn next(&self) -> OdhRelease {
        self.asked.filter(|_| self.obstacles.is_empty()).unwrap_or(self.running)
    }

    /// Neither parent is Ready during a move.
    pub fn conditions(&self) -> Vec<Condition> {
        let beginning = |to| Condition::waiting(Reason::Applying, format!("the move to release {to} is beginning"));
        let beginning = self.asked.filter(|_| self.obstacles.is_empty()).map(|to| beginning(to).with_type(CONDITION));
        self.obstacles.iter().cloned().chain(beginning).collect()
    }
}

pub fn held(why: impl Into<String>) -> Condition {
    Condition::waiting(Reason::MoveHeld, why)
}

/// A move that is asked for.
pub struct Move<'a> {
    pub view: &'a View<'a>,
    context: &'a Context,
    dsci: &'a DSCInitializationSpec,
    pub to: OdhRelease,
}

impl Move<'_> {
    /// Fails unless the component's manifests are there, and have each version in which the cluster has stored its kinds.
    /// The API server could not read such objects any more, and refuses the CRD.
    pub fn fits(&self, definition: Definition) -> Result<(), Condition> {
        #[derive(Deserialize)]
        struct Version {
            name: String,
        }
        let manifests = Manifests::load(self.view, self.context, definition, self.dsci, Source::default())?;
        let stored = Query::all().keeping(&["/status/storedVersions"]);
        let live = self.view.list_dynamic(&gvk::<CustomResourceDefinition>(), stored)?;
        for Desired { object, crd_versions, .. } in manifests.objects(&[])? {
            let Some(live) = live.iter().find(|live| live.key() == object.key()) else { continue };
            let versions: Vec<Version> = match crd_versions {
                Some(versions) => versions.read().ok().and_then(|text| serde_json::from_str(text.get()).ok()),
                None => Vec::deserialize(object.data.at("/spec/versions")).ok(),
            }
            .ok_or_else(|| Failure::transient(format!("cannot read the versions of {}", object.key())))?;
            let stored = live.data.items("/status/storedVersions").iter().filter_map(|name| name.as_str());
            if let Some(lost) = stored.into_iter().find(|name| versions.iter().all(|known| known.name != *name)) {
                let (name, to) = (object.name_any(), self.to);
                let message = format!("the cluster stores {name} as {lost}, which release {to} cannot read");
                return Err(Condition::stalled(Reason::MoveHeld, message));
            }
        }
        Ok(())
    }
}
