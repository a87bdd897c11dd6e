//! Work that is no plan of one resource: it spans every namespace, concerns the process, or outlasts the resources.

pub mod bundle;
mod default_dsci;
mod queue;
mod secrets;
mod table;
mod uninstall;

use std::{sync::Arc, time::Duration};

use tokio::{task::JoinSet, time::Instant};

use crate::{
    controllers::Context,
    kinds::DSCI,
    logging::Verbosity,
    observe::{Observer, View, platform},
    plan::dsci,
};

/// Only a safety net: every duty is woken by its watches.
const RESYNC: Duration = Duration::from_secs(600);

/// Each runs for ever, on every replica, and writes only under the mandate.
pub fn start(tasks: &mut JoinSet<()>, context: &Arc<Context>, verbosity: Verbosity) {
    tasks.spawn(bundle::run(context.clone()));
    tasks.spawn(secrets::run(context.clone()));
    tasks.spawn(follow_log_level(context.clone(), verbosity));
    let context = context.clone();
    tasks.spawn(async move {
        tokio::join!(default_dsci::run(&context), uninstall::run(&context));
    });
}

/// Tells what `read` gives, and again whenever something that it read has changed.
async fn keep_reading<T>(context: &Context, read: impl Fn(&View) -> T, mut tell: impl FnMut(T)) {
    let mut observer = Observer::new(context.cache.clone());
    loop {
        tell(observer.observe(&read).await);
        observer.release_unread();
        observer.changed(Instant::now() + RESYNC).await;
    }
}

async fn follow_log_level(context: Arc<Context>, verbosity: Verbosity) {
    let read = |view: &View| platform::acting_spec(view, &DSCI);
    keep_reading(&context, read, |dsci| {
        if let Ok(dsci) = dsci {
            verbosity.set(dsci.and_then(|it| dsci::log_level(&platform::dsci_spec(&it).ok()?).ok()?));
        }
    })
    .await;
}
