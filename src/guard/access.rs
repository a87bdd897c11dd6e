//! Who may call the model. The API server is asked with the caller's own token, so the model's account needs no rights.

use std::{collections::HashMap, sync::Arc, time::Duration};

use http::{HeaderValue, Request, StatusCode, header};
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::client::Body;
use parking_lot::Mutex;
use ring::digest::{SHA256, digest};
use serde_json::json;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout},
};

/// The API server remembers a token for 10 s itself, so with this a revoked right ends within a minute.
const ALLOWED_FOR: Duration = Duration::from_secs(45);
/// From this age on an answer is renewed in the background, so that a steady caller never waits for the API server.
const RENEWED_AFTER: Duration = Duration::from_secs(20);
/// Short, so that a new right is soon in force.
const DENIED_FOR: Duration = Duration::from_secs(5);
const REVIEW_TIMEOUT: Duration = Duration::from_secs(5);
/// The least time between two reviews of one token while the API server fails.
const RETRY_AFTER: Duration = Duration::from_secs(1);
const MAX_CALLERS: usize = 4096;
const MAX_CONCURRENT_REVIEWS: usize = 4;
/// Reviews of false tokens are allowed in a burst of this many, and then one in each interval.
const FAILURE_BURST: u32 = 20;
const FAILURE_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Allowed,
    Unauthenticated,
    Forbidden,
    /// So many false tokens are arriving that this unknown one was not looked at.
    Throttled,
    /// The API server gave no answer.
    Unavailable,
}

pub struct Access {
    /// It has no credentials of its own.
    client: kube::Client,
    review: Vec<u8>,
    /// By the digest of the token, so that no token stays in memory.
    callers: Mutex<HashMap<Vec<u8>, Arc<Caller>>>,
    reviews: Semaphore,
    /// One for JSON web tokens and one for all others, so that a flood of plain junk does not keep out the cluster's
    /// service accounts.
    budgets: [Mutex<Budget>; 2],
}

#[derive(Default)]
struct Caller {
    memory: Mutex<Memory>,
    /// Held during a review, so that the requests of one caller share it.
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// What the API server said of one token. Each time is that at which it was asked.
#[derive(Clone, Copy, Default)]
struct Memory {
    answer: Option<(Instant, Verdict)>,
    failed_at: Option<Instant>,
}

impl Memory {
    /// The verdict that still holds at `now`.
    fn verdict(self, now: Instant) -> Option<Verdict> {
        let life = |verdict| if verdict == Verdict::Allowed { ALLOWED_FOR } else { DENIED_FOR };
        let current = self.answer.filter(|&(asked, verdict)| now < asked + life(verdict));
        current.map(|(_, verdict)| verdict).or(self.has_just_failed(now).then_some(Verdict::Unavailable))
    }

    fn has_just_failed(self, now: Instant) -> bool {
        self.failed_at.is_some_and(|failed| now < failed + RETRY_AFTER)
    }

    fn is_due_for_renewal(self, now: Instant) -> bool {
        !self.has_just_failed(now) && self.answer.is_some_and(|(asked, _)| now >= asked + RENEWED_AFTER)
    }

    fn was_allowed(self) -> bool {
        matches!(self.answer, Some((_, Verdict::Allowed)))
    }
}

/// A rate limit. It holds the time at which all that was spent will have been earned back.
struct Budget(Instant);

impl Budget {
    fn is_spent(&self, now: Instant) -> bool {
        self.0 >= now + FAILURE_INTERVAL * FAILURE_BURST
    }

    fn spend(&mut self, now: Instant) {
        self.0 = self.0.max(now) + FAILURE_INTERVAL;
    }
}

impl Access {
    /// `model` says what a caller must be allowed to do.
    pub fn new(client: kube::Client, model: ResourceAttributes) -> Self {
        let spec = SelfSubjectAccessReviewSpec { resource_attributes: Some(model), non_resource_attributes: None };
        Self {
            client,
            review: json!(SelfSubjectAccessReview { spec, ..Default::default() }).to_string().into(),
            callers: Mutex::default(),
            reviews: Semaphore::new(MAX_CONCURRENT_REVIEWS),
            budgets: [(); 2].map(|()| Budget(Instant::now()).into()),
        }
    }

    /// Judges a request by its `Authorization` header.
    pub async fn judge(self: &Arc<Self>, authorization: Option<&HeaderValue>) -> Verdict {
        let Some(token) = authorization.and_then(bearer_token) else { return Verdict::Unauthenticated };
        let Some(caller) = self.caller(token) else { return Verdict::Throttled };
        let now = Instant::now();
        let memory = *caller.memory.lock();
        let Some(verdict) = memory.verdict(now) else {
            let _turn = caller.turn.lock().await;
            let meanwhile = caller.memory.lock().verdict(Instant::now());
            return if let Some(verdict) = meanwhile { verdict } else { self.review(&caller, token).await };
        };
        if memory.is_due_for_renewal(now)
            && let Ok(turn) = caller.turn.clone().try_lock_owned()
        {
            let (access, token) = (self.clone(), token.to_owned());
            tokio::spawn(async move {
                access.review(&caller, &token).await;
                drop(turn);
            });
        }
        verdict
    }

    /// `None` for an unknown token that there is no budget for.
    fn caller(&self, token: &str) -> Option<Arc<Caller>> {
        let key = digest(&SHA256, token.as_bytes());
        let mut callers = self.callers.lock();
        if let Some(known) = callers.get(key.as_ref()) {
            return Some(known.clone());
        }
        let now = Instant::now();
        if self.budget(token).lock().is_spent(now) {
            return None;
        }
        if callers.len() >= MAX_CALLERS {
            callers.retain(|_, caller| caller.memory.lock().was_allowed());
            if callers.len() >= MAX_CALLERS / 2 {
                callers.clear();
            }
        }
        Some(callers.entry(key.as_ref().into()).or_default().clone())
    }

    fn budget(&self, token: &str) -> &Mutex<Budget> {
        &self.budgets[usize::from(token.starts_with("eyJ"))]
    }

    async fn review(&self, caller: &Caller, token: &str) -> Verdict {
        // A token that was let through before is never kept waiting by a flood of others.
        let is_stranger = !caller.memory.lock().was_allowed();
        let _slot = if is_stranger { self.reviews.acquire().await.ok() } else { None };
        let asked = Instant::now();
        if is_stranger && self.budget(token).lock().is_spent(asked) {
            return Verdict::Throttled;
        }
        let answer = timeout(REVIEW_TIMEOUT, self.ask(token)).await.unwrap_or_else(|late| Err(late.into()));
        let verdict = answer.unwrap_or_else(|error| {
            tracing::warn!("cannot ask the API server who is calling: {error:#}");
            Verdict::Unavailable
        });
        let now = Instant::now();
        if is_stranger && matches!(verdict, Verdict::Unauthenticated | Verdict::Unavailable) {
            self.budget(token).lock().spend(now);
        }
        match verdict {
            Verdict::Unavailable => caller.memory.lock().failed_at = Some(now),
            _ => *caller.memory.lock() = Memory { answer: Some((asked, verdict)), failed_at: None },
        }
        verdict
    }

    async fn ask(&self, token: &str) -> anyhow::Result<Verdict> {
        let mut authorization = HeaderValue::try_from(format!("Bearer {token}"))?;
        authorization.set_sensitive(true);
        let request = Request::post("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews")
            .header(header::AUTHORIZATION, authorization)
            .header(header::CONTENT_TYPE, "application/json")
            .body(Body::from(self.review.clone()))?;
        let response = self.client.send(request).await?;
        let status = response.status();
        let body = response.into_body().collect_bytes().await?;
        Ok(match status {
            StatusCode::UNAUTHORIZED => Verdict::Unauthenticated,
            StatusCode::FORBIDDEN => Verdict::Forbidden,
            _ => {
                anyhow::ensure!(status.is_success(), "it answers {status}");
                let review: SelfSubjectAccessReview = serde_json::from_slice(&body)?;
                if review.status.is_some_and(|status| status.allowed) { Verdict::Allowed } else { Verdict::Forbidden }
            }
        })
    }
}

fn bearer_token(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, token) = authorization.to_str().ok()?.split_once(' ')?;
    // Without a token, the API server would answer for the anonymous user.
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bearer_token_counts() {
        for (header, token) in [
            ("Bearer a.b", Some("a.b")),
            ("bearer  a ", Some("a")),
            ("Bearer ", None),
            ("Bearer", None),
            ("Basic YTpi", None),
            ("", None),
        ] {
            assert_eq!(bearer_token(&HeaderValue::from_static(header)), token, "{header}");
        }
    }

    #[test]
    fn a_right_ends_in_time_also_while_the_api_server_is_down() {
        let asked = Instant::now();
        let after = |seconds| asked + Duration::from_secs(seconds);
        let allowed = Memory { answer: Some((asked, Verdict::Allowed)), failed_at: None };
        assert_eq!([19, 20].map(|age| allowed.is_due_for_renewal(after(age))), [false, true]);
        assert_eq!([44, 45].map(|age| allowed.verdict(after(age))), [Some(Verdict::Allowed), None]);

        let failing = |age| Memory { failed_at: Some(after(age)), ..allowed };
        assert_eq!(failing(44).verdict(after(44)), Some(Verdict::Allowed));
        assert!(!failing(44).is_due_for_renewal(after(44)));
        assert_eq!(failing(45).verdict(after(45)), Some(Verdict::Unavailable));
        assert_eq!(failing(45).verdict(after(46)), None);
    }

    #[test]
    fn a_budget_allows_a_burst_and_then_a_steady_rate() {
        let start = Instant::now();
        let mut budget = Budget(start);
        let mut granted = |now| std::iter::from_fn(|| (!budget.is_spent(now)).then(|| budget.spend(now))).count();
        assert_eq!([0, 0, 1, 3600].map(|second| granted(start + Duration::from_secs(second))), [20, 0, 5, 20]);
    }
}
