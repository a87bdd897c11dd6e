//! The part of an install that no operator can shorten: the API server taking in the CRDs.

use std::{cmp::Reverse, time::Instant};

use anyhow::Result;
use http::Method;
use sandbox::{Object, Sandbox, kinds::CRD};
use serde_json::json;

use super::parallel;

/// The API server establishes CRDs one by one, so a third writer makes it no faster.
const WRITERS: usize = 2;

/// The seconds until a new cluster serves the CRDs that the operator has made in `installed`, with nothing else to do.
pub fn crds_alone(installed: &Sandbox) -> Result<f64> {
    let made = installed.list(CRD)?.into_iter().filter(|crd| crd.label("platform.opendatahub.io/part-of").is_some());
    let anew = |crd: Object| {
        CRD.named(crd.name())
            .with(json!({"metadata": {"annotations": crd["metadata"]["annotations"]}, "spec": crd["spec"]}))
    };
    let mut crds: Vec<_> = made.map(anew).collect();
    crds.sort_by_cached_key(|crd| Reverse(crd.0.to_string().len()));

    let sandbox = Sandbox::start()?;
    let start = Instant::now();
    parallel::for_each(WRITERS, crds.len(), |index| {
        let path = sandbox.path(crds[index].id())? + "?fieldManager=floor&fieldValidation=Ignore";
        sandbox.call(Method::PATCH, &path, "application/apply-patch+yaml", Some(&crds[index])).map(drop)
    })?;
    crds.iter().try_for_each(|crd| sandbox.until_served(crd))?;
    Ok(start.elapsed().as_secs_f64())
}
