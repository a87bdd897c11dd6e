//! Taking over a KServe that Helm, kubectl, Flux or Argo CD installed. Its objects are changed in place, so nothing
//! stops, and nothing is written while that would lose a setting.

mod gitops;
mod helm;
mod kept;
mod losses;
mod message;
mod settings;
mod stock;
mod theirs;

use dsc_operator_api::{components::KserveSpec, patches::ObjectPatch};
use dsc_operator_engine::{ownership, plan::YieldTo, prelude::*};
use serde_json::{Value, json};

pub use self::{kept::Kept, settings::without_defaults};
use self::{
    losses::{Loss, Wanted},
    stock::STOCK,
    theirs::Theirs,
};
use crate::{
    components::kserve::{
        distribution::{controllers::MODELS, runtimes, version::VERSION},
        kinds::ClusterServingRuntime,
        models, network,
    },
    platform::{Manifests, images, patches},
};

const CONDITION: &str = "AdoptionSeamless";

pub struct Facts {
    theirs: Theirs,
    gitops: gitops::Facts,
    helm_records: Vec<DynamicObject>,
    models: Vec<DynamicObject>,
    patches: Vec<ObjectPatch>,
}

/// One of the installer's objects, and what it is to become.
type Pair<'a> = (&'a DynamicObject, &'a DynamicObject);

pub fn observe(view: &View, namespace: &str) -> Fact<Facts> {
    let theirs = Theirs::observe(view, namespace)?;
    let of_kserve = Vec::from_iter(theirs.objects.iter().filter(|object| STOCK.find(object).is_some()));
    let has_runtimes = of_kserve.iter().any(|object| object.is::<ClusterServingRuntime>());
    let list = || models::list(view).map(|all| Vec::from_iter(all.objects()));
    let models = if has_runtimes { view.double_checked(list) } else { Ok(Vec::new()) };
    let gitops = gitops::observe(view, &of_kserve, namespace);
    let helm_records = helm::records(view, &of_kserve);
    Ok(Facts { gitops: gitops?, helm_records: helm_records?, models: models?, patches: patches::read(view)?, theirs })
}

/// The last step of KServe's plan. It takes over only the objects that it has seen and compared.
pub fn complete(plan: &mut Plan, facts: &Facts, spec: &KserveSpec, manifests: &Manifests) -> Result<(), Condition> {
    for desired in &mut plan.objects {
        // What is made for Knative and the mesh is no part of a KServe that someone else installed.
        let is_part_of_kserve = desired.object.label(network::DEPENDENCY).is_none();
        desired.takes_over = is_part_of_kserve && facts.theirs.find(&desired.object).is_some();
    }
    if !plan.objects.iter().any(|desired| desired.takes_over) {
        return Ok(());
    }
    // The mirrors and the patches reach the plan only after this step.
    let mut finished = plan.objects.clone();
    images::apply(&mut finished, &manifests.images);
    patches::apply(&mut finished, &facts.patches)?;
    let version = finished.iter().find(|it| MODELS.is(&it.object)).and_then(|it| it.object.annotation(VERSION));
    let mut pairs = Vec::new();
    let mut left = Vec::new();
    for desired in finished.iter().filter(|desired| desired.takes_over) {
        let Some(live) = facts.theirs.find(&desired.object) else { continue };
        // The built-in KServe uses full CRDs as they are.
        let yields = matches!(desired.policy, Policy::Shared(YieldTo::AllButMarked(_)));
        if yields || ownership::is_opted_out(live) { left.push(live) } else { pairs.push((live, &desired.object)) }
    }
    let used = Vec::from_iter(pairs.iter().map(|(live, _)| *live).chain(left.clone()));

    let accepts_losses = spec.accept_losses == Some(true);
    let lost = lost(&facts.theirs, &pairs, version, spec);
    if let Some(lost) = lost.as_ref().filter(|_| !accepts_losses) {
        let message = format!(
            "the adoption would lose settings, so nothing is changed. Keep them with the fields and patches that \
             `dsc-operator init` prints, or set kserve.acceptLosses: true. They are: {lost}"
        );
        return Err(Condition::stalled(Reason::SettingsLost, message));
    }
    let disowning = helm::disown(&facts.helm_records, &used, &facts.gitops);
    // These checks apply only while objects are left to take over. Afterwards they must not stop KServe's repair.
    if !pairs.is_empty() {
        facts.gitops.require_paused(&used)?;
        disowning.doubt.filter(|_| !accepts_losses).map_or(Ok(()), Err)?;
    }
    let patches = Vec::from_iter(disowning.patches.into_iter().chain(facts.gitops.forbid_pruning(&left)));
    // No object is written until the patches have stopped the installer from deleting it.
    for desired in &mut plan.objects {
        desired.depends_on.extend(patches.iter().map(|patch| patch.live.key()));
    }
    plan.patches.extend(patches);

    // These warnings end with the takeover, so they are mainly seen beforehand, in `dsc-operator plan`.
    let warnings = [
        (
            Reason::ModelsRoll,
            "these models get new pods, by a rolling update, as their runtimes change",
            rolling(&pairs, facts),
        ),
        (Reason::SettingsLost, "acceptLosses gives up these settings", lost),
    ];
    let warning = |(reason, what, list): (_, _, Option<String>)| {
        Some(Condition::warning(CONDITION, reason, format!("{what}: {}", list?)))
    };
    plan.conditions.extend(warnings.into_iter().filter_map(warning));
    Ok(())
}

fn lost(theirs: &Theirs, pairs: &[Pair], version: Option<&str>, spec: &KserveSpec) -> Option<String> {
    let spec = json!(spec);
    let mut all = Vec::new();
    for loss in pairs.iter().flat_map(|&(live, object)| losses::of(theirs, live, Some(Wanted { object, version }))) {
        // While the spec's routing cannot work, the plan has none and leaves the live routing in place. So an
        // `ingress.type` that the spec names is not lost.
        let is_in_spec = matches!(&loss, Loss::Field(path, value) if *path == ["ingress", "type"] && settings::at(&spec, path) == value);
        if !is_in_spec && !all.contains(&loss) {
            all.push(loss);
        }
    }
    all.sort_by_key(|loss| matches!(loss, Loss::Patch(..)));
    (!all.is_empty()).then(|| message::list(&all))
}

fn rolling(pairs: &[Pair], facts: &Facts) -> Option<String> {
    let is_changed = |(live, wanted): &&Pair| live.is::<ClusterServingRuntime>() && pods(live) != pods(wanted);
    let changed = Vec::from_iter(pairs.iter().filter(is_changed));
    models::names(facts.models.iter().filter(|model| changed.iter().any(|(live, _)| runtimes::serves(live, model))))
}

/// What a runtime gives its models' pods.
fn pods(runtime: &DynamicObject) -> Value {
    let mut spec = runtime.data.at("/spec").clone();
    for field in ["/disabled", "/protocolVersions", "/supportedModelFormats"] {
        spec.unset(field);
    }
    spec
}
