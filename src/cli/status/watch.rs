//! The operator's resources, kept current. This takes no permission but to list and watch them.

use anyhow::{Result, bail};
use dsc_operator_api::{crds, dsc, dsci};
use dsc_operator_engine::{
    Class, Client,
    cache::{Events, Query, watch},
    object::DynamicExt,
    ownership::is_platform_group,
};
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream::SelectAll};
use kube::{
    api::{ApiResource, DynamicObject},
    runtime::{
        reflector::{Store, store::Writer},
        watcher::Event,
    },
};

use crate::cli::reader::NOT_INSTALLED;

pub struct Watches {
    stores: Vec<Store<DynamicObject>>,
    events: SelectAll<Events>,
}

impl Watches {
    /// Returns when every kind has been listed.
    pub async fn start(client: &Client) -> Result<Self> {
        let kinds = crds::definitions().filter(|crd| is_platform_group(crd.group));
        let listed = try_join_all(kinds.map(|crd| reflect(client, crd.api_resource()))).await?;
        let (stores, events) = listed.into_iter().unzip();
        Ok(Self { stores, events })
    }

    /// Takes in the next event. A failure is passed over, so that a wait outlasts a restart of the API server.
    pub async fn changed(&mut self) {
        self.events.next().await;
    }

    pub fn resources(&self) -> Vec<DynamicObject> {
        let mut resources: Vec<_> = self.stores.iter().flat_map(Store::state).map(|each| (*each).clone()).collect();
        resources.sort_by_cached_key(DynamicExt::key);
        resources
    }
}

/// A store with the first list in it, and the stream that updates it while it is polled.
async fn reflect(client: &Client, api: ApiResource) -> Result<(Store<DynamicObject>, Events)> {
    let mut writer = Writer::new(api.clone());
    let store = writer.as_reader();
    let mut events = watch(client, &api, &Query::all()).inspect_ok(move |event| writer.apply_watcher_event(event));
    // The statuses of the DSC and the DSCI sum up all others, so only these two kinds must be readable.
    let is_required = [dsc::DEFINITION.kind, dsci::DEFINITION.kind].contains(&api.kind.as_str());
    while let Some(event) = events.next().await {
        match event {
            Err(failure) if is_required && failure.class == Class::NotFound => bail!(NOT_INSTALLED),
            Err(failure) if is_required => bail!(failure.message),
            // A list that fails for any other cause is unknown, and must not show as empty.
            Err(failure) if !matches!(failure.class, Class::NotFound | Class::Forbidden) => bail!(failure.message),
            Err(_) | Ok(Event::InitDone) => break,
            Ok(_) => {}
        }
    }
    Ok((store, events.boxed()))
}
