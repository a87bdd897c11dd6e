//! What the API server accepts, but the operator would not do as it is written.

use dsc_operator_api::{
    ManagementState::Managed,
    dsc::{DataScienceCluster, DataScienceClusterSpec},
    dsci::{DSCInitialization, DSCInitializationSpec},
};
use dsc_operator_engine::json::JsonExt;
use serde::Deserialize;
use serde_json::Value;

use super::problem::{Problem, Severity::Warning};
use crate::{
    cli::input::{Entry, key_of, pointer},
    platform,
    platform::{Remark, unsupported},
    registry,
};

const COMPONENTS: &str = "/spec/components";

/// An object that the API server would accept.
pub struct Accepted<'a> {
    pub entry: &'a Entry,
    /// With its defaults.
    pub stored: Value,
}

pub fn of(accepted: &[Accepted]) -> Vec<Problem> {
    let (dscis, dscs): (Vec<_>, Vec<_>) =
        accepted.iter().partition(|object| key_of(&object.stored).is::<DSCInitialization>());
    let mut problems: Vec<_> = duplicates(&dscs).chain(duplicates(&dscis)).collect();
    for Accepted { entry, stored } in dscs {
        let dsci = dscis.iter().find(|dsci| dsci.entry.file == entry.file).or(dscis.first());
        let dsci = dsci.map(|dsci| DSCInitializationSpec::deserialize(&dsci.stored["spec"]).unwrap_or_default());
        let dsc = DataScienceCluster::new("", DataScienceClusterSpec::deserialize(&stored["spec"]).unwrap_or_default());
        let of_components = registry::components().into_iter().flat_map(|each| each.check(&dsc, dsci.as_ref()));
        let remarks = of_components.chain(downloads(stored)).chain(without_effect(&dsc, stored, dsci.as_ref()));
        problems.extend(remarks.map(|remark| Problem::new(Warning, entry, remark)));
    }
    problems
}

/// kubectl keeps the last value and sends only that, so the server has nothing to refuse.
pub fn repeated_keys(entry: &Entry) -> impl Iterator<Item = Problem> {
    let remark = |(at, line)| Remark::new(at, format!("duplicate key: the value on line {line} is lost"));
    entry.repeated_keys().into_iter().map(remark).map(|remark| Problem::new(Warning, entry, remark))
}

fn duplicates(of_one_kind: &[&Accepted]) -> impl Iterator<Item = Problem> {
    of_one_kind.iter().skip(1).map(|later| {
        let Accepted { entry, stored } = of_one_kind[0];
        let first = key_of(stored);
        let is_namesake = first.name == key_of(&later.stored).name;
        let outcome = if is_namesake { "this one replaces it" } else { "only the oldest acts" };
        let message = format!("{first} is already at {}:{}, and {outcome}", entry.file, entry.line(""));
        Problem::new(Warning, later.entry, Remark::new("/metadata/name", message))
    })
}

fn without_effect(dsc: &DataScienceCluster, stored: &Value, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
    let release = dsci.and_then(|dsci| dsci.release).unwrap_or_default();
    let components = platform::for_release(&registry::components(), release);
    let is_managed = |name| stored.at(COMPONENTS)[name]["managementState"] == Managed.to_string();
    let absent = components.iter().map(|it| it.names()).filter(|it| !it.is_in(release) && is_managed(it.name));
    let absent = absent.map(|it| Remark::new(pointer(COMPONENTS, it.name), unsupported::component(&it)));
    let setting = format!("this setting is stored, and has no effect in release {release}");
    let settings = unsupported::settings(dsc, &components, release).into_iter();
    absent.chain(settings.map(|path| Remark::new(format!("/{}", path.replace('.', "/")), &setting))).collect()
}

fn downloads(dsc: &Value) -> impl Iterator<Item = Remark> {
    let message = "these are downloaded only if the operator's --allow-manifests-from allows each uri";
    let blocks = dsc.at(COMPONENTS).as_object().into_iter().flatten();
    blocks
        .filter(|(_, block)| block["managementState"] == Managed.to_string())
        .filter(|(_, block)| !block.items("/devFlags/manifests").is_empty())
        .map(move |(name, _)| Remark::new(format!("{COMPONENTS}/{name}/devFlags/manifests"), message))
}
