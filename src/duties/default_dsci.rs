//! The optional default DSCInitialization. It is made once at the start, so it does not return when it is deleted.

use serde_json::json;

use super::uninstall;
use crate::{
    controllers::Context,
    kinds::DSCI,
    observe::{Fact, Observer, Query, View},
    retry::{Backoff, Failure},
};

const NAME: &str = "default-dsci";
const MANAGER: &str = "dsc-operator";

pub async fn run(context: &Context) {
    let Some(monitoring_namespace) = &context.settings.default_dsci else { return };
    let (mut observer, mut backoff) = (Observer::new(context.cache.clone()), Backoff::default());
    loop {
        context.cluster.mandate().granted().await;
        let Err(failure) = create(context, &mut observer, monitoring_namespace).await else { return };
        tracing::warn!(%failure, "cannot make the default DSCInitialization");
        if !failure.is_worth_retrying() {
            return;
        }
        tokio::time::sleep(backoff.after(&failure)).await;
    }
}

async fn create(context: &Context, observer: &mut Observer, monitoring_namespace: &str) -> Result<(), Failure> {
    let read = |view: &View| -> Fact<_> {
        let is_wanted = view.list(&Query::platform(&DSCI))?.is_empty() && !uninstall::is_asked_for(view, context)?;
        Ok(view.endpoint(&DSCI)?.filter(|_| is_wanted))
    };
    let Some(at) = observer.observe(read).await? else { return Ok(()) };
    let spec = json!({
        "monitoring": {"managementState": "Managed", "namespace": monitoring_namespace, "metrics": {}},
        "serviceMesh": {"managementState": "Managed"},
        "trustedCABundle": {"managementState": "Managed"},
    });
    context.cluster.create(&at, &DSCI.object("", NAME).with("spec", spec), MANAGER).await?;
    tracing::info!(name = NAME, "made the default DSCInitialization");
    Ok(())
}
