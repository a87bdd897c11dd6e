//! Finding a resource's objects again when its inventory is lost, as with its status or in a restore from a backup.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures::future::join_all;
use kube::api::DynamicObject;
use tokio::time::Instant;

use crate::{
    Class, Failure, Role,
    apply::{Diff, Owner, Writer},
    object::{DynamicExt, MetaExt, ObjectKey},
    ownership::{self, DIGEST, MADE_AS, PART_OF},
};

const RETRY_DELAY: Duration = Duration::from_secs(5);

/// The kinds that the operator may delete, each as its API group and its plural.
pub type OwnableKinds = Arc<[(String, String)]>;

pub struct Recovery {
    kinds: OwnableKinds,
    /// Why the last search was incomplete, and when the next is due.
    failed: Option<(Failure, Instant)>,
    /// What the last search found has yet to reach the status.
    is_unrecorded: bool,
}

impl Recovery {
    pub fn new(kinds: OwnableKinds) -> Self {
        Self { kinds, failed: None, is_unrecorded: false }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.failed.as_ref().map(|(failure, _)| failure)
    }

    /// Says whether the inventory lacked some of the resource's objects. `diff` then has them. A search takes a request
    /// for each kind, so it is made only when there is a sign of a loss.
    pub async fn run(&mut self, writer: &Writer, role: &Role, diff: &mut Diff) -> bool {
        let has_new_signs = writer.state.lock().note_signs(signs_of_loss(&writer.owner, role, diff));
        let is_retry_due = self.failed.as_ref().is_some_and(|&(_, due)| !writer.state.lock().wait_for(due));
        if has_new_signs || is_retry_due || self.is_unrecorded {
            self.is_unrecorded = diff.recover(&self.search(writer).await);
        }
        self.is_unrecorded
    }

    pub fn recorded(&mut self) {
        self.is_unrecorded = false;
    }

    /// The metadata of all that is provably the resource's.
    async fn search(&mut self, Writer { client, cache, owner, state, .. }: &Writer) -> Vec<DynamicObject> {
        let labelled = format!("{PART_OF}={}", owner.descriptor.name);
        let served = Vec::from_iter(self.kinds.iter().filter_map(|(group, plural)| cache.api_resource(group, plural)));
        let lists = join_all(served.iter().map(|api| client.list_metadata(api, &labelled))).await;
        let (mut found, due) = (Vec::new(), Instant::now() + RETRY_DELAY);
        self.failed = None;
        for (api, list) in served.iter().zip(lists) {
            match list {
                Ok(objects) => found.extend(objects.into_iter().filter(|live| is_proven(owner, live))),
                // A role that was cut down has let us make nothing of the kind either.
                Err(failure) if matches!(failure.class, Class::NotFound | Class::Forbidden) => {}
                Err(failure) => {
                    state.lock().wait_for(due);
                    self.failed = Some((failure.context(format_args!("cannot look for {} objects", api.kind)), due));
                }
            }
        }
        found
    }
}

/// The inventory is written before any object, so each of these says that it may have been lost. The resource's own key
/// stands for a status that is suspect in itself.
fn signs_of_loss(owner: &Owner, role: &Role, diff: &Diff) -> HashSet<ObjectKey> {
    let is_suspect = match role {
        Role::Active => owner.status.conditions.is_empty() && owner.object.metadata.generation > Some(1),
        Role::Deleting => owner.status.inventory.iter().all(|entry| entry.pending),
        Role::Duplicate(_) => false,
    };
    diff.unaccounted(owner).chain(is_suspect.then(|| owner.object.key())).collect()
}

/// A copy of an object often has its owner reference too, and what upstream left behind is not ours to prune.
fn is_proven(owner: &Owner, live: &DynamicObject) -> bool {
    let is_applied = ownership::has_applied(live, owner.field_manager_of(live), "annotations", DIGEST);
    let is_original = ownership::is_original(live) || is_applied && live.annotation(MADE_AS).is_none();
    owner.owns(live) && is_original || owner.inherits(live)
}
