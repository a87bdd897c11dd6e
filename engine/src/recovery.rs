//! Finding a resource's objects again when its inventory is lost, as with its status or in a restore from a backup.

use std::{collections::HashSet, sync::Arc};

use futures::future::join_all;
use kube::api::{ApiResource, DynamicObject};
use tokio::time::Instant;

use crate::{
    Backoff, Class, Failure, Role,
    apply::{Diff, Owner, Writer},
    object::{DynamicExt, MetaExt, ObjectKey},
    ownership::{self, DIGEST, MADE_AS, PART_OF},
};

/// The kinds that the operator may delete, each as its API group and its plural.
pub type OwnableKinds = Arc<[(String, String)]>;

pub struct Recovery {
    kinds: OwnableKinds,
    /// The kinds that the last search could not list, and why.
    failed: Vec<(ApiResource, Failure)>,
    backoff: Backoff,
    retry_at: Option<Instant>,
    /// What the last search found has yet to reach the status.
    is_unrecorded: bool,
}

impl Recovery {
    pub fn new(kinds: OwnableKinds) -> Self {
        Self { kinds, failed: Vec::new(), backoff: Backoff::default(), retry_at: None, is_unrecorded: false }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.failed.first().map(|(_, failure)| failure)
    }

    /// Says whether the inventory lacked some of the resource's objects. `diff` then has them. A search takes a request
    /// for each kind, so it is made only when there is a sign of a loss.
    pub async fn run(&mut self, writer: &Writer, role: &Role, diff: &mut Diff) -> bool {
        let has_new_signs = writer.state.lock().note_signs(signs_of_loss(&writer.owner, role, diff));
        let kinds = if has_new_signs || self.is_unrecorded {
            self.backoff = Backoff::default();
            self.kinds.iter().filter_map(|(group, plural)| writer.cache.api_resource(group, plural)).collect()
        } else if self.retry_at.is_some_and(|due| !writer.state.lock().wait_for(due)) {
            // Only these: a flaky server may never answer for all kinds at once.
            self.failed.iter().map(|(api, _)| api.clone()).collect()
        } else {
            return false;
        };
        self.is_unrecorded = diff.recover(&self.search(writer, kinds).await);
        self.is_unrecorded
    }

    pub fn recorded(&mut self) {
        self.is_unrecorded = false;
    }

    /// The metadata of all that is provably the resource's, among `kinds`.
    async fn search(&mut self, writer: &Writer, kinds: Vec<ApiResource>) -> Vec<DynamicObject> {
        let Writer { client, owner, state, .. } = writer;
        let labelled = format!("{PART_OF}={}", owner.descriptor.name);
        let lists = join_all(kinds.iter().map(|api| client.list_metadata(api, &labelled))).await;
        let mut found = Vec::new();
        self.failed.clear();
        for (api, list) in kinds.into_iter().zip(lists) {
            match list {
                Ok(objects) => found.extend(objects.into_iter().filter(|live| is_proven(owner, live))),
                // If an admin has taken a kind out of the operator's role, we cannot have made objects of it either.
                Err(failure) if matches!(failure.class, Class::NotFound | Class::Forbidden) => {}
                Err(failure) => {
                    let failure = failure.context(format_args!("cannot look for {} objects", api.kind));
                    self.failed.push((api, failure));
                }
            }
        }
        self.retry_at = self.failed.first().map(|(_, failure)| Instant::now() + self.backoff.after(failure));
        if let Some(due) = self.retry_at {
            state.lock().wait_for(due);
        }
        found
    }
}

/// The objects which suggest that the inventory was lost: it is written before any object is made, so it should list
/// every planned object that has our label. The resource's own key is included if its status looks wiped.
fn signs_of_loss(owner: &Owner, role: &Role, diff: &Diff) -> HashSet<ObjectKey> {
    let is_suspect = match role {
        Role::Active => owner.status.conditions.is_empty() && owner.object.metadata.generation > Some(1),
        Role::Deleting => owner.status.inventory.iter().all(|entry| entry.pending),
        Role::Duplicate(_) => false,
    };
    diff.unaccounted(owner).chain(is_suspect.then(|| owner.object.key())).collect()
}

/// Whether the object is provably the resource's. An owner reference alone is no proof: a user's copy of an object
/// often keeps it, and what upstream left behind is not ours to prune.
fn is_proven(owner: &Owner, live: &DynamicObject) -> bool {
    let is_applied = ownership::has_applied(live, owner.field_manager_of(live), "annotations", DIGEST);
    let is_original = ownership::is_original(live) || is_applied && live.annotation(MADE_AS).is_none();
    owner.owns(live) && is_original || owner.inherits(live)
}
