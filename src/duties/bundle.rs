//! The trusted CA bundle: one ConfigMap in every namespace that is not the cluster's own.
//!
//! OpenShift adds some 200 KB to each, so only their metadata is ever read. A digest tells which bundle one was
//! written with, and field ownership tells whether it has been edited since.

use std::{sync::Arc, time::Duration};

use dsc_operator_api::{ManagementState, dsci::TrustedCaBundle};
use parking_lot::Mutex;
use serde_json::json;
use tokio::{sync::Notify, time::Instant};

use super::{
    RESYNC,
    queue::{Key, Queue},
    table::Table,
};
use crate::{
    apply::{Rival, is_applied},
    cluster::{Cluster, Endpoint, ONLY_IF_NEW},
    controllers::Context,
    digest,
    kinds::{CONFIG_MAP, NAMESPACE},
    marks::{self, DIGEST},
    object::Object,
    observe::{Observer, View, platform},
    plan::{Finding, Level, child},
    retry::{Class, Failure},
};

const NAME: &str = "odh-trusted-ca-bundle";
const MANAGER: &str = "platform.opendatahub.io/trustedcabundle";
const INJECT: &str = "security.opendatahub.io/inject-trusted-ca-bundle";
const CONDITION: &str = "TrustedCABundleAvailable";

const WRITES_AT_ONCE: usize = 4;
const MOST_NAMED: usize = 3;
/// While thousands of namespaces fail or recover, the DSCI's status follows no faster than this.
const BETWEEN_REPORTS: Duration = Duration::from_secs(1);

/// What the DSCI asks for.
#[derive(Debug, PartialEq)]
enum Wish {
    /// There is no DSCI, or none that can be read.
    None,
    Managed {
        text: String,
        digest: String,
    },
    Unmanaged,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Takes,
    OptsOut,
}

/// A namespace's ConfigMap.
#[derive(Clone, Debug, PartialEq)]
enum Held {
    /// `digest` is missing once a field of ours has been edited.
    Ours {
        uid: Box<str>,
        version: Box<str>,
        digest: Option<Box<str>>,
        editor: Rival,
    },
    Foreign {
        maker: Box<str>,
    },
    /// It is annotated as the user's, or is being deleted.
    Untouchable,
}

#[derive(Debug, PartialEq)]
enum Step {
    Leave,
    Apply(Object),
    Delete(Object),
    Conflict(Box<str>),
}

impl From<TrustedCaBundle> for Wish {
    fn from(spec: TrustedCaBundle) -> Self {
        let text = format!("{}\n", spec.custom_ca_bundle.trim_start_matches('\u{feff}').trim());
        match spec.management_state {
            ManagementState::Managed => Self::Managed { digest: digest::of(&text), text },
            ManagementState::Unmanaged => Self::Unmanaged,
            ManagementState::Removed => Self::Removed,
        }
    }
}

/// It lacks the platform's own label, or the engine's cache would hold each one whole.
fn form(namespace: &str, text: &str, digest: &str) -> Object {
    CONFIG_MAP
        .object(namespace, NAME)
        .with_label("app.kubernetes.io/part-of", "opendatahub-operator")
        .with_label("config.openshift.io/inject-trusted-cabundle", "true")
        .with_annotation(DIGEST, digest)
        .with("data", json!({"odh-ca-bundle.crt": text}))
}

/// `None` for a namespace that is passed over.
fn stance(namespace: &Object) -> Option<Stance> {
    let name = namespace.name();
    let is_reserved =
        ["default", "openshift"].contains(&name) || ["openshift-", "kube-"].iter().any(|it| name.starts_with(it));
    match namespace.annotation(INJECT) {
        _ if is_reserved || namespace.is_terminating() => None,
        Some("false" | "False" | "FALSE" | "f" | "F" | "0") => Some(Stance::OptsOut),
        _ => Some(Stance::Takes),
    }
}

/// Labels prove nothing here: users copy the ConfigMap, labels and all, to keep one of their own.
fn held(live: &Object) -> Held {
    if marks::is_opted_out(live) || live.is_terminating() {
        return Held::Untouchable;
    }
    if !marks::managers(live).contains(&MANAGER) {
        return Held::Foreign { maker: marks::maker(live).into() };
    }
    let is_intact = |digest: &&str| is_applied(&form(live.namespace(), "any text", digest), live, MANAGER);
    let digest = live.annotation(DIGEST).filter(is_intact).map(Into::into);
    let editor = if digest.is_some() { Rival::Edits(None) } else { Rival::editor_of(live, MANAGER) };
    Held::Ours { uid: live.uid().into(), version: live.version().into(), digest, editor }
}

fn decide(namespace: &str, wish: &Wish, stance: Stance, held: Option<Held>) -> Step {
    let at_version = |mut object: Object, version: &str| {
        object.set(&["metadata", "resourceVersion"], version);
        object
    };
    match (wish, stance, held) {
        (Wish::None, ..) => Step::Leave,
        (Wish::Removed, _, Some(Held::Ours { uid, version, .. }))
        | (_, Stance::OptsOut, Some(Held::Ours { uid, version, .. })) => {
            let mut live = at_version(CONFIG_MAP.object(namespace, NAME), &version);
            live.set(&["metadata", "uid"], &*uid);
            Step::Delete(live)
        }
        (Wish::Managed { text, digest }, Stance::Takes, held) => match held {
            None => Step::Apply(at_version(form(namespace, text, digest), ONLY_IF_NEW)),
            Some(Held::Ours { version, digest: written, .. }) if written.as_deref() != Some(digest) => {
                Step::Apply(at_version(form(namespace, text, digest), &version))
            }
            Some(Held::Foreign { maker }) => Step::Conflict(maker),
            Some(_) => Step::Leave,
        },
        _ => Step::Leave,
    }
}

struct Spreader {
    cluster: Cluster,
    /// `None` until the DSCI has been read.
    wish: Mutex<Option<Arc<Wish>>>,
    namespaces: Table<Stance>,
    config_maps: Table<Held>,
    queue: Queue,
}

pub(super) async fn run(context: Arc<Context>) {
    let spreader = Spreader {
        cluster: context.cluster.with_own_queue(WRITES_AT_ONCE).metadata_only(),
        wish: Mutex::default(),
        namespaces: Table::new(Endpoint { kind: NAMESPACE, plural: "namespaces".into(), namespaced: false }),
        config_maps: Table::new(Endpoint { kind: CONFIG_MAP, plural: "configmaps".into(), namespaced: true }),
        queue: Queue::default(),
    };
    let Spreader { cluster, namespaces, config_maps, queue, .. } = &spreader;
    let sweep = || queue.add_all(namespaces.keys());
    let read_wish = |view: &View| platform::initialization(view).map_or(Wish::None, |it| it.trusted_ca_bundle.into());
    let take_wish = |wish: Wish| {
        let wish = Some(Arc::new(wish));
        if std::mem::replace(&mut *spreader.wish.lock(), wish.clone()) != wish {
            sweep();
        }
    };
    tokio::join!(
        Observer::new(context.cache.clone()).keep_reading(read_wish, take_wish),
        namespaces.follow(cluster, "", |it| (it.name().into(), stance(it)), queue, sweep),
        config_maps.follow(cluster, NAME, |it| (it.namespace().into(), Some(held(it))), queue, sweep),
        queue.work(cluster.mandate(), WRITES_AT_ONCE, sweep, |namespace| spreader.reconcile(namespace)),
        spreader.keep_reporting(&context.bundle),
    );
}

impl Spreader {
    /// Does nothing while a table is out of date, as a sweep follows its next list.
    async fn reconcile(&self, namespace: Key) -> Result<(), Failure> {
        let wish = self.wish.lock().clone().filter(|_| self.namespaces.is_current() && self.config_maps.is_current());
        let (Some(wish), Some(stance)) = (wish, self.namespaces.get(&namespace)) else { return Ok(()) };
        let (at, id) = (self.config_maps.at(), CONFIG_MAP.id(&namespace, NAME));
        let held = self.config_maps.get(&namespace);
        let rival = if let Some(Held::Ours { editor, .. }) = &held { editor.clone() } else { Rival::Deletes };
        let result = match decide(&namespace, &wish, stance, held) {
            Step::Leave => Ok(()),
            Step::Apply(form) => {
                let (aim, write) = (form.annotation(DIGEST), self.cluster.apply(at, &form, &form, MANAGER));
                self.queue.insist(&id, aim.unwrap_or_default(), rival, write).await.map(drop)
            }
            Step::Delete(live) => self.cluster.delete(at, &live).await.map(|_| self.queue.removed(&id)),
            Step::Conflict(maker) => Err(Failure::new(
                Class::Impossible,
                format!("made by {maker} and left alone: delete it, or annotate it {}=false", marks::MANAGED),
            )),
        };
        result.map_err(|failure| failure.during(id))
    }

    async fn keep_reporting(&self, report: &Report) {
        let mut calm_at = None;
        loop {
            tokio::time::timeout_at(calm_at.take().unwrap_or(Instant::now() + RESYNC), self.queue.drained()).await.ok();
            let has_wish = self.wish.lock().is_some();
            let (true, Some(namespaces), Some(config_maps)) =
                (has_wish, self.namespaces.health(), self.config_maps.health())
            else {
                continue;
            };
            let ((failures, failing), fights) = (self.queue.troubles(MOST_NAMED), self.queue.fights());
            calm_at = fights.iter().map(|fight| fight.until).min();
            let named = failures.iter().map(ToString::to_string).chain(fights.iter().map(ToString::to_string));
            let unreadable = namespaces.and(config_maps).err().map(|failure| failure.to_string());
            let mut causes: Vec<_> = unreadable.into_iter().chain(named.take(MOST_NAMED)).collect();
            let more = (failing + fights.len()).saturating_sub(MOST_NAMED);
            causes.extend((more > 0).then(|| format!("and {more} more")));
            let message = format!("the trusted CA bundle is not as asked in every namespace: {}", causes.join("; "));
            report.write((!causes.is_empty()).then(|| Finding::new(Level::Warning, CONDITION, "Incomplete", message)));
            tokio::time::sleep(BETWEEN_REPORTS).await;
        }
    }
}

/// The failures that persist, for the DSCI's status. They are a warning, as one tenant's quota must not stop the platform.
#[derive(Default)]
pub struct Report(Mutex<Latest>);

#[derive(Default)]
struct Latest {
    /// `None` until every namespace has been looked at.
    finding: Option<Option<Finding>>,
    reader: Option<Arc<Notify>>,
}

impl Report {
    /// After a restart, what the status says stands until more is known.
    pub fn read(&self, view: &View, dsci: &Object) -> Option<Finding> {
        let mut latest = self.0.lock();
        latest.reader = Some(view.reader());
        latest.finding.clone().unwrap_or_else(|| child::repeat(dsci, CONDITION))
    }

    fn write(&self, finding: Option<Finding>) {
        let mut latest = self.0.lock();
        if latest.finding.replace(finding.clone()) != Some(finding) {
            latest.reader.iter().for_each(|reader| reader.notify_one());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn managed(text: &str) -> Wish {
        TrustedCaBundle { management_state: ManagementState::Managed, custom_ca_bundle: text.into() }.into()
    }

    #[test]
    fn the_text_ends_in_one_newline_however_it_was_saved() {
        for (given, stored) in [("", "\n"), ("\u{feff} pem\r\n\n", "pem\n")] {
            assert_eq!(managed(given), Wish::Managed { text: stored.into(), digest: digest::of(stored) });
        }
    }

    #[test]
    fn reserved_namespaces_are_passed_over_and_only_a_false_value_opts_out() {
        let of = |name, value| stance(&NAMESPACE.object("", name).with_annotation(INJECT, value));
        assert_eq!(
            ["default", "openshift", "openshift-ingress", "kube-system"].map(|name| of(name, "true")),
            [None; 4]
        );
        assert_eq!(["false", "F", "0"].map(|value| of("kubeflow", value)), [Some(Stance::OptsOut); 3]);
        assert_eq!(["true", "no", ""].map(|value| of("openshifty", value)), [Some(Stance::Takes); 3]);
    }

    #[test]
    fn only_our_own_is_ever_deleted_or_rewritten() {
        let ours = Held::Ours { uid: "u".into(), version: "7".into(), digest: None, editor: Rival::Edits(None) };
        for wish in [Wish::None, managed("pem"), Wish::Unmanaged, Wish::Removed] {
            for stance in [Stance::Takes, Stance::OptsOut] {
                for theirs in [Held::Foreign { maker: "kubectl".into() }, Held::Untouchable] {
                    assert!(matches!(decide("a", &wish, stance, Some(theirs)), Step::Leave | Step::Conflict(_)));
                }
                let goes = wish == Wish::Removed || (stance == Stance::OptsOut && wish != Wish::None);
                assert_eq!(matches!(decide("a", &wish, stance, Some(ours.clone())), Step::Delete(_)), goes);
            }
        }
    }
}
