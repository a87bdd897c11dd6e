//! Work that is no plan of one resource: it spans every namespace, concerns the process, or outlasts the resources.

pub mod bundle;
mod default_dsci;
mod queue;
mod secrets;
mod table;
mod uninstall;

use std::sync::Arc;

use tokio::task::JoinSet;

use crate::{
    controllers::Context,
    kinds::DSCI,
    logging::Verbosity,
    observe::{Observer, RESYNC, View, platform},
    plan::dsci,
};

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

async fn follow_log_level(context: Arc<Context>, verbosity: Verbosity) {
    let read = |view: &View| platform::acting_spec(view, &DSCI);
    Observer::new(context.cache.clone())
        .keep_reading(read, |dsci| {
            if let Ok(dsci) = dsci {
                verbosity.set(dsci.and_then(|it| dsci::log_level(&platform::dsci_spec(&it).ok()?).ok()?));
            }
        })
        .await;
}
