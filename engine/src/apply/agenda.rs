//! Which of a diff's writes, patches and prunes go ahead, and which are held because of another object. Pure.
//!
//! The applier asks an [`Agenda`] before each request, and `dsc-operator plan` prints a [`Forecast`] made from the same
//! answers. The holds are:
//!
//! - An indivisible resource that finds someone else's object in the place of one of its own writes nothing.
//! - A patch is dropped if the user has opted its object out.
//! - A stale object is not deleted while its successor is missing, refused or someone else's.

use std::collections::HashMap;

use kube::api::{ApiResource, DynamicObject};

use super::{
    Action, Diff, Outcome, Outcomes, Owner, Stale, Target,
    decide::{decide, decide_prune, is_foreign, must_let_go},
    removal::{self, Step},
};
use crate::{
    object::{DynamicExt, ObjectKey},
    ownership,
    plan::{Patch, Plan, Policy},
};

/// Live objects that the caches lack, and that were fetched from the API server.
pub type Fetched = HashMap<ObjectKey, DynamicObject>;

pub struct Agenda<'a> {
    owner: &'a Owner,
    plan: &'a Plan,
    diff: &'a Diff,
    fetched: &'a Fetched,
    /// An [`Outcome::Foreign`] for each object of someone else's that stops all writing.
    pub(super) blockers: Outcomes,
}

/// What applying a diff comes to, if every gate opens and the API server accepts every request.
#[derive(Default)]
pub struct Forecast<'a> {
    /// The objects that Ready depends on and that someone else has made, each with the name of its creator.
    pub foreign: Vec<(&'a ObjectKey, String)>,
    /// Each with the live object, if there is one.
    pub writes: Vec<(&'a Target, Action, Option<&'a DynamicObject>)>,
    pub patches: Vec<&'a Patch>,
    pub prunes: Vec<(Action, &'a DynamicObject)>,
}

/// Whether the resource writes nothing at all if someone else has made `target`.
pub(super) fn is_indispensable(owner: &Owner, target: &Target) -> bool {
    owner.descriptor.is_indivisible && target.desired.policy == Policy::Owned && target.is_essential()
}

impl<'a> Agenda<'a> {
    pub fn new(owner: &'a Owner, plan: &'a Plan, diff: &'a Diff, fetched: &'a Fetched) -> Self {
        let blockers = diff.targets.iter().filter(|target| is_indispensable(owner, target)).filter_map(|target| {
            let live = target.live().or(fetched.get(&target.key))?;
            is_foreign(owner, &target.desired, live)
                .then(|| (target.key.clone(), Outcome::Foreign(ownership::creator(live))))
        });
        Self { owner, plan, diff, fetched, blockers: blockers.collect() }
    }

    pub(super) fn is_blocked(&self) -> bool {
        !self.blockers.is_empty()
    }

    /// A blocked resource still takes its owner reference off an object that has become someone else's, or the garbage
    /// collector would delete that object with the resource.
    pub(super) fn may_write(&self, target: &Target, live: Option<&DynamicObject>) -> bool {
        !self.is_blocked()
            || live.is_some_and(|live| self.owner.owns(live) && must_let_go(self.owner, &target.desired, live))
    }

    /// The patches that are to be sent.
    pub(super) fn patches(&self) -> impl Iterator<Item = &'a (ApiResource, Patch)> {
        let is_allowed = |live: &DynamicObject| !ownership::is_opted_out(live) || self.owner.owns(live);
        self.diff.patches.iter().filter(move |(_, patch)| !self.is_blocked() && is_allowed(&patch.live))
    }

    /// The stale objects of one step. Each comes with the outcome of holding it, or with `None` if it is pruned now.
    /// `outcomes` are those of the targets and of the earlier steps, and `unsettled` those of the unfinished patches.
    pub(super) fn prunes(
        &self,
        step: Step,
        outcomes: &Outcomes,
        unsettled: &Outcomes,
    ) -> Vec<(&'a Stale, Option<Outcome>)> {
        let Diff { stale: all, targets, .. } = self.diff;
        let of_step = |step: Step| all.iter().filter(move |stale| Step::of(stale, all) == step);
        let mut earlier = Step::all().take_while(|earlier| *earlier != step).flat_map(of_step);
        let is_awaited = |patch: &Patch| patch.warns_as.is_none() && unsettled.contains_key(&patch.live.key());
        let may_delete = !self.is_blocked()
            && removal::is_order_known(all)
            && !self.plan.patches.iter().any(is_awaited)
            && earlier.all(|stale| outcomes.get(&stale.key).is_some_and(Outcome::is_settled));
        let hold = |stale: &'a Stale| match removal::missing_successor(stale, targets, outcomes) {
            // Handing an object to the user breaks nothing, and must not wait.
            _ if matches!(self.prune_action(stale), Some((Action::Patch(_), _))) => None,
            Some(successor) if successor.key.kind == stale.key.kind => {
                Some(Outcome::Waiting(format!("{} is kept until {} is in place", stale.key, successor.key)))
            }
            None if may_delete => None,
            _ => Some(Outcome::Held),
        };
        of_step(step).map(|stale| (stale, hold(stale))).collect()
    }

    fn prune_action(&self, stale: &'a Stale) -> Option<(Action, &'a DynamicObject)> {
        let live = stale.live().or(self.fetched.get(&stale.key))?;
        Some((decide_prune(self.owner, &self.plan.orphan, live), live))
    }

    /// `fetched` must hold every object of the diff that exists and that the caches lack.
    pub fn forecast(&self) -> Forecast<'a> {
        let mut forecast =
            Forecast { patches: self.patches().map(|(_, patch)| patch).collect(), ..Forecast::default() };
        let mut outcomes = self.blockers.clone();
        for target in &self.diff.targets {
            let live = target.live().or(self.fetched.get(&target.key));
            let action = decide(self.owner, &target.desired, live);
            if let Action::Conflict(creator) = &action {
                outcomes.insert(target.key.clone(), Outcome::Foreign(creator.clone()));
            }
            if let Some(Outcome::Foreign(creator)) = outcomes.get(&target.key).filter(|_| target.is_essential()) {
                forecast.foreign.push((&target.key, creator.clone()));
            }
            if self.may_write(target, live) {
                forecast.writes.push((target, action, live));
            }
        }
        for step in Step::all() {
            for (stale, hold) in self.prunes(step, &outcomes, &Outcomes::new()) {
                outcomes.insert(stale.key.clone(), hold.unwrap_or(Outcome::Gone));
            }
        }
        let pruned = self.diff.stale.iter().filter(|stale| matches!(outcomes.get(&stale.key), Some(Outcome::Gone)));
        forecast.prunes.extend(pruned.filter_map(|stale| self.prune_action(stale)));
        forecast
    }
}
