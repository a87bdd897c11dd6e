//! Requests whose answers only add to a verdict, so that a user who may not make them still gets one.

use dsc_operator_engine::{Backoff, Class, Client, object::Kind, prelude::*};
use kube::{
    Api,
    api::{ApiResource, ListParams, ObjectList},
};

use crate::cli::connect::promptly;

const PAGE_SIZE: u32 = 500;
/// How often a page is asked for again after a 429.
const MAX_RETRIES: usize = 5;

/// `None` for what the user may not read. Any other failure stays one, as a verdict without the answer may be wrong.
pub fn if_permitted<T>(read: Fact<T>) -> Fact<Option<T>> {
    match read {
        Err(failure) if failure.class == Class::Forbidden => Ok(None),
        other => other.map(Some),
    }
}

pub async fn get<K: Kind>(client: &Client, namespace: Option<&str>, name: &str) -> Fact<Option<DynamicObject>> {
    let found = promptly(client.get(&ApiResource::erase::<K>(&()), namespace, name)).await;
    let found = found.map_err(|failure| failure.context(format_args!("cannot read a {}", K::kind(&()))))?;
    Ok(found.filter(|object| !object.is_terminating()))
}

/// What `keep` makes of each object. A kind that is not served has none.
pub async fn list<K: Kind, T>(
    client: &Client,
    namespace: Option<&str>,
    params: ListParams,
    keep: impl Fn(DynamicObject) -> Option<T>,
) -> Fact<Vec<T>> {
    let mut pages = Pages::new(client, &ApiResource::erase::<K>(&()), namespace, params);
    let mut kept = Vec::new();
    loop {
        match pages.next().await {
            Ok(Some(page)) => kept.extend(page.into_iter().filter_map(&keep)),
            Err(failure) if failure.code != Some(404) => {
                return Err(failure.context(format_args!("cannot list {}", K::plural(&()))));
            }
            _ => return Ok(kept),
        }
    }
}

pub struct Pages {
    api: Api<DynamicObject>,
    /// `None` after the last page.
    params: Option<ListParams>,
}

impl Pages {
    pub fn new(client: &Client, resource: &ApiResource, namespace: Option<&str>, params: ListParams) -> Self {
        let api = match namespace {
            Some(namespace) => Api::namespaced_with(client.kube(), namespace, resource),
            None => Api::all_with(client.kube(), resource),
        };
        Self { api, params: Some(params.limit(PAGE_SIZE)) }
    }

    pub async fn next(&mut self) -> Fact<Option<Vec<DynamicObject>>> {
        let Some(params) = self.params.take() else { return Ok(None) };
        let page = page(&self.api, &params).await?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.params = token.map(|token| params.continue_token(&token));
        Ok(Some(page.items))
    }
}

async fn page(api: &Api<DynamicObject>, params: &ListParams) -> Fact<ObjectList<DynamicObject>> {
    let mut backoff = Backoff::default();
    for _ in 0..MAX_RETRIES {
        match promptly(api.list(params)).await {
            Err(failure) if failure.code == Some(429) => tokio::time::sleep(backoff.after(&failure)).await,
            result => return result,
        }
    }
    promptly(api.list(params)).await
}
